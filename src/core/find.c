/// Finding and listing types by name.
#include "core/declaration.h"
#include "core/index.h"
#include "core/lock.h"
#include "core/record.h"
#include "core/resolve.h"

#include <string.h>

enum {
    FIRST_BITS = 6
};

/// The names that have been found, for searching without the lock. When it fills up, a larger and
/// empty one takes its place; readers may still be in the old one, so that is never freed.
static const refl_index no_names = REFL_EMPTY_INDEX;
static const refl_index *known = &no_names;
static size_t known_count;

static const refl_entry *entry_with(const refl_name *name)
{
    return (const void *)((const char *)name - offsetof(refl_entry, name));
}

static bool make_room(void)
{
    const unsigned bits = 64 - known->shift;
    if (known != &no_names && known_count < (size_t)1 << (bits - 2))
        return true;
    refl_arena arena = {0};
    refl_index *larger = REFL_ARENA_NEW(&arena, refl_index);
    const unsigned more = known == &no_names ? FIRST_BITS : bits + 2;
    const bool made = larger && refl_index_init(larger, &arena, more) == REFL_OK;
    refl_arena_close(&arena, made);
    if (made) {
        known_count = 0;
        REFL_STORE_RELEASE(&known, larger);
    }
    return made;
}

static void remember(refl_entry *entry, const refl_type *type)
{
    if (!make_room())
        return;
    const refl_name **slot = refl_index_slot(known, &entry->name);
    known_count += *slot == REFL_NO_NAME;
    REFL_STORE_RELEASE(&entry->found, type);
    REFL_STORE_RELEASE(slot, &entry->name);
}

REFL_COLD static const refl_type *find_locked(const char *name)
{
    if (refl_registry_update() != REFL_OK)
        return NULL;
    refl_entry *entry = refl_registry_entry(name, strlen(name));
    if (!entry)
        return refl_resolve_spelling(name);
    refl_group *group = refl_only_group(entry);
    if (!group)
        return NULL;
    const refl_type *type = refl_group_type(group);
    if (group->type)
        remember(entry, type);
    return type && type->kind != REFL_KIND_OPAQUE ? type : NULL;
}

const refl_type *refl_find_type(const char *name)
{
    if (REFL_UNLIKELY(!name))
        return NULL;
    const size_t length = strlen(name);
    const refl_name *hit = refl_index_find_inline(REFL_LOAD_ACQUIRE(&known), name, length);
    const refl_type *type = hit ? REFL_LOAD_ACQUIRE(&entry_with(hit)->found) : NULL;
    if (REFL_LIKELY(type && refl_registry_is_current()))
        return type;
    refl_lock();
    type = find_locked(name);
    refl_unlock();
    return type;
}

size_t refl_select_types(refl_type_test *test, const void *context, const refl_type **types,
                         size_t capacity)
{
    size_t count = 0;
    refl_lock();
    refl_group *group = refl_registry_update() == REFL_OK ? refl_registry_groups() : NULL;
    for (; group; group = group->later) {
        const bool is_listed = refl_group_is_public(group) && !refl_group_is_alias(group);
        const refl_type *type = is_listed ? refl_group_type(group) : NULL;
        if (!type || !test(type, context))
            continue;
        if (types && count < capacity)
            types[count] = type;
        count++;
    }
    refl_unlock();
    return count;
}

static bool derives_from(const refl_type *type, const void *base)
{
    return !base || (type != base && refl_is_a(type, base));
}

size_t refl_list_types(const refl_type *base, const refl_type **types, size_t capacity)
{
    return refl_select_types(derives_from, base, types, capacity);
}

refl_status refl_gather_types(const refl_type *base, refl_pile *types)
{
    const unsigned serial = refl_error_serial();
    while ((types->count = refl_list_types(base, types->items, types->capacity)) >
           types->capacity) {
        const size_t capacity = types->count;
        refl_pile_free(types);
        *types = (refl_pile){0};
        if (!(types->items = refl_reallocate(NULL, 0, capacity, sizeof(void *), sizeof(void *))))
            return REFL_ERROR_MEMORY;
        types->capacity = capacity;
        types->allocated = true;
    }
    // A type that could not be built for lack of memory is missing from the list.
    const bool starved = refl_error_serial() != serial && refl_failure() == REFL_ERROR_MEMORY;
    return starved ? REFL_ERROR_MEMORY : REFL_OK;
}

refl_status refl_check_types(void)
{
    refl_lock();
    refl_status status = refl_registry_update();
    for (refl_group *group = refl_registry_groups(); group && !status; group = group->later)
        status = refl_group_is_public(group) ? refl_check_group(group) : REFL_OK;
    refl_unlock();
    return status;
}
