/// Puts short paths such as `position.x` into a struct's name index, so that they cost one look-up.
#include "core/draft.h"
#include "core/index.h"
#include "core/resolve.h"

#include <string.h>

enum {
    MAX_SHORTCUTS = 192
};

/// The struct that a path may enter without any check, or NULL.
static const refl_type *open_struct(const refl_property *property)
{
    const refl_type *type = property->detail.type;
    if (!type || type->kind != REFL_KIND_STRUCT || !property->detail.storage ||
        (property->flags & (REFL_FLAG_OVERLAPS | REFL_FLAG_ATOMIC)))
        return NULL;
    return type;
}

static size_t entry_count(const refl_type *type)
{
    return type ? type->property_count + type->detail.traits->shortcut_count : 0;
}

static const refl_property *entry_at(const refl_type *type, size_t index)
{
    return index < type->property_count
               ? &type->properties[index]
               : &type->detail.traits->shortcuts[index - type->property_count];
}

static refl_status join(refl_arena *arena, refl_property *shortcut, const refl_property *outer,
                        const refl_property *inner)
{
    const size_t stem = outer->detail.key.length;
    const size_t length = stem + 1 + inner->detail.key.length;
    char *path = refl_arena_array(arena, length + 1, 1);
    if (!path)
        return REFL_ERROR_MEMORY;
    memcpy(path, outer->name, stem);
    path[stem] = '.';
    memcpy(path + stem + 1, inner->name, inner->detail.key.length);
    *shortcut = *inner;
    shortcut->flags |= REFL_FLAG_SHORTCUT_;
    shortcut->offset += outer->offset;
    shortcut->name = path;
    shortcut->detail.key = refl_name_of(path, length);
    shortcut->detail.short_length = UINT8_MAX;
    shortcut->detail.holder = outer->detail.holder;
    // A type that is not settled may yet turn out to be an enum, whose writes are checked.
    if (!refl_writes_plainly(outer) || !inner->detail.type)
        shortcut->detail.set_tag = shortcut->detail.store_tag = 0;
    return REFL_OK;
}

static refl_status index_all(refl_arena *arena, refl_type *type)
{
    const size_t count = entry_count(type);
    refl_name *names = refl_reallocate(NULL, 0, count, sizeof *names, REFL_BASIC_ALIGN);
    if (!names)
        return REFL_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        names[i] = entry_at(type, i)->detail.key;
    refl_index *index = &type->detail.properties;
    const refl_status status = refl_index_build(index, arena, names, count, sizeof *names);
    for (size_t at = 0; status == REFL_OK && at <= UINT64_MAX >> index->shift; at++)
        if (index->slots[at] != REFL_NO_NAME)
            index->slots[at] = &entry_at(type, (size_t)(index->slots[at] - names))->detail.key;
    refl_free(names);
    return status;
}

REFL_COLD refl_status refl_index_shortcuts(refl_arena *arena, refl_type *type)
{
    size_t wanted = 0;
    for (size_t i = 0; i < type->property_count; i++)
        wanted += entry_count(open_struct(&type->properties[i]));
    if (wanted == 0)
        return REFL_OK;
    wanted = wanted < MAX_SHORTCUTS ? wanted : MAX_SHORTCUTS;
    refl_property *shortcuts = refl_arena_array(arena, wanted, sizeof *shortcuts);
    if (!shortcuts)
        return REFL_ERROR_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_type *nested = open_struct(&type->properties[i]);
        for (size_t j = 0; j < entry_count(nested) && count < wanted; j++)
            REFL_TRY(join(arena, &shortcuts[count++], &type->properties[i], entry_at(nested, j)));
    }
    type->detail.traits->shortcuts = shortcuts;
    type->detail.traits->shortcut_count = count;
    return index_all(arena, type);
}
