/// Migrating arrays, containers, pointers and values.
#include "core/builtin.h"
#include "module/migration.h"
#include "value/init.h"
#include "value/storage.h"

#include <string.h>

static bool owns(const refl_type *type)
{
    return type->kind == REFL_KIND_ARRAY || (type->flags & REFL_FLAG_OWNED);
}

static bool is_inline(const refl_type *type)
{
    return type->kind == REFL_KIND_ARRAY || refl_recipe_of(type)->layout == REFL_LAYOUT_INLINE;
}

bool refl_holders_match(const refl_type *from, const refl_type *to)
{
    const refl_kind kind = from->kind == REFL_KIND_ARRAY ? REFL_KIND_SEQUENCE : from->kind;
    return kind >= REFL_KIND_POINTER && kind <= REFL_KIND_VALUE && owns(from) == owns(to) &&
           kind == (to->kind == REFL_KIND_ARRAY ? REFL_KIND_SEQUENCE : to->kind);
}

/// Has instances on the heap migrated once their holder is done.
static refl_status move_later(refl_migration *m, refl_transfer run)
{
    REFL_TRY(refl_transfer_add(&m->moved, run));
    return refl_transfer_add(&m->waiting, run);
}

static refl_status copy_count(const refl_pairing *how, char *to, const char *from)
{
    const refl_recipe *recipe = refl_recipe_of(how->to);
    return refl_number_store(recipe->count_tag, to + recipe->count_offset,
                             refl_number_of_uint(refl_storage_length(how->from, from)));
}

/// The address is rewritten at the end, with every other reference.
static refl_status migrate_reference(refl_migration *m, const refl_pairing *how, char *to,
                                     const char *from)
{
    const refl_type *old = how->from_plan->element;
    const refl_type *wanted = how->to_plan->element;
    void *target = refl_load_pointer(from);
    refl_store_pointer(to, target);
    if (refl_is_counted(how->to))
        REFL_TRY(copy_count(how, to, from));
    if (!target || old->detail.storage == wanted->detail.storage ||
        wanted == refl_builtin(REFL_TAG_VOID) ||
        (old->kind == REFL_KIND_OPAQUE && wanted->kind == REFL_KIND_OPAQUE))
        return REFL_OK;
    refl_ref *stray = refl_pile_push(&m->strays, sizeof *stray);
    if (stray)
        *stray = (refl_ref){wanted, target};
    return stray ? REFL_OK : REFL_ERROR_MEMORY;
}

/// Gives a child, or a value's instance, a new block, unless it can stay as it is.
static refl_status migrate_single(refl_migration *m, refl_ref old, refl_ref *new)
{
    refl_pairing *how = refl_pair(&m->pairings, old.type, new->type);
    if (!how)
        return refl_failure();
    if (how->as_is) {
        new->ptr = old.ptr;
        return REFL_OK;
    }
    REFL_TRY(refl_disposal_add(&m->dropped, (refl_disposal){REFL_DISPOSE_BLOCK, NULL, old.ptr}));
    if (!(new->ptr = refl_allocate_instance(new->type)))
        return refl_failure();
    if (refl_disposal_add(&m->created, (refl_disposal){REFL_DISPOSE_BLOCK, NULL, new->ptr}) !=
        REFL_OK) {
        refl_free(new->ptr);
        return REFL_ERROR_MEMORY;
    }
    return move_later(m, (refl_transfer){how, old.ptr, new->ptr, 1});
}

static refl_status migrate_child(refl_migration *m, const refl_pairing *how, char *to,
                                 const char *from)
{
    refl_ref old = {how->from_plan->element, refl_load_pointer(from)};
    refl_ref new = {how->to_plan->element, NULL};
    if (!old.ptr)
        return REFL_OK;
    const refl_type *real = refl_real_type(old.type, old.ptr);
    if (real != old.type) {
        const refl_type *heir = refl_heir_of(real);
        if (!refl_is_a(heir, new.type) || !refl_hook_of(new.type, REFL_HOOK_DYNAMIC_TYPE))
            return refl_fail(REFL_ERROR_TYPE, "it holds a %s, which is no longer a kind of %s",
                             real->name, new.type->name);
        old.type = real;
        new.type = heir;
    }
    REFL_TRY(migrate_single(m, old, &new));
    refl_store_pointer(to, new.ptr);
    return REFL_OK;
}

/// An instance of a type that has been removed keeps that type, whose code stays mapped.
static refl_status migrate_variant(refl_migration *m, refl_value *to, const refl_value *from)
{
    *to = *from;
    const bool has_instance = from->owned && from->kind >= REFL_VALUE_LIST;
    const refl_type *heir = NULL;
    if (has_instance || from->kind == REFL_VALUE_TYPE)
        heir = refl_heir_of(has_instance ? from->ref.type : from->type);
    if (heir)
        *(has_instance ? &to->ref.type : &to->type) = heir;
    return heir && has_instance ? migrate_single(m, from->ref, &to->ref) : REFL_OK;
}

static refl_status exchange_storage(refl_migration *m, const refl_pairing *how, char *to,
                                    char *from)
{
    if (!is_inline(how->from))
        REFL_TRY(
            refl_disposal_add(&m->dropped, (refl_disposal){REFL_DISPOSE_STORAGE, how->from, from}));
    return is_inline(how->to)
               ? REFL_OK
               : refl_disposal_add(&m->created, (refl_disposal){REFL_DISPOSE_STORAGE, how->to, to});
}

static bool is_all_zero(const char *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/// An array may lose only elements that are all zero, and gains ones with their defaults.
static refl_status fit_array(refl_migration *m, const refl_pairing *how, char *to, const char *from,
                             size_t length)
{
    const refl_type *element = how->to_plan->element;
    for (size_t i = how->to->length; i < length; i++)
        if (!is_all_zero(refl_storage_at(how->from, how->from_plan, from, i),
                         how->from_plan->element->size))
            return refl_fail(REFL_ERROR_RANGE, "element %zu would not fit %s", i, how->to->name);
    for (size_t i = length; i < how->to->length; i++) {
        char *added = to + i * element->size;
        REFL_TRY(
            refl_disposal_add(&m->created, (refl_disposal){REFL_DISPOSE_INSTANCE, element, added}));
        REFL_TRY(refl_init_all(element, added, 1));
    }
    return REFL_OK;
}

static refl_status migrate_sequence(refl_migration *m, refl_pairing *how, char *to, char *from)
{
    size_t length = refl_storage_length(how->from, from);
    refl_pairing *elements = length > 0 ? refl_pair_elements(&m->pairings, how) : NULL;
    const refl_layout layout = refl_recipe_of(how->to)->layout;
    if (length > 0 && !elements)
        return refl_failure();
    if (elements && elements->as_is && layout == refl_recipe_of(how->from)->layout &&
        (layout == REFL_LAYOUT_VECTOR || layout == REFL_LAYOUT_COUNTED)) {
        memcpy(to, from, how->to->size);
        return layout == REFL_LAYOUT_COUNTED ? copy_count(how, to, from) : REFL_OK;
    }
    REFL_TRY(exchange_storage(m, how, to, from));
    if (how->to->kind == REFL_KIND_ARRAY) {
        REFL_TRY(fit_array(m, how, to, from, length));
        length = length < how->to->length ? length : how->to->length;
    } else if (length > 0) {
        REFL_TRY(refl_check_room(how->to, length));
        REFL_TRY(refl_storage_resize(how->to, how->to_plan, to, length));
    }
    for (size_t i = 0; i < length; i++) {
        const refl_transfer one = {elements, refl_storage_at(how->from, how->from_plan, from, i),
                                   refl_storage_at(how->to, how->to_plan, to, i), 1};
        if (!is_inline(how->from))
            REFL_TRY(move_later(m, one));
        else if (refl_migrate_value(m, elements, one.to, one.from) != REFL_OK)
            return refl_error_in_index(i);
    }
    return REFL_OK;
}

/// Puts the new map's key for an old entry into `item`, using `room` for a number.
static refl_status migrate_key(refl_migration *m, const refl_pairing *how, refl_map_item *item,
                               refl_scalar *room)
{
    const refl_type *old = how->from_plan->key;
    const refl_type *new = how->to_plan->key;
    if (!refl_is_scalar(old) || !refl_is_scalar(new))
        return refl_is_scalar(old) == refl_is_scalar(new)
                   ? REFL_OK
                   : refl_fail(REFL_ERROR_TYPE, "cannot convert its keys from %s to %s", old->name,
                               new->name);
    const refl_pairing *keys = refl_pair(&m->pairings, old, new);
    REFL_TRY(keys ? refl_migrate_scalar(keys, room, item->key) : refl_failure());
    item->key = room;
    item->key_size = new->size;
    return REFL_OK;
}

/// Adds the keys in the first round, as that may move the values,
/// and moves the values in the second.
static refl_status migrate_entries(refl_migration *m, refl_pairing *how, char *to, char *from,
                                   bool adds_keys)
{
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, how->from, from));
    while (refl_runs_next(&runs)) {
        refl_map_item item = runs.item;
        refl_scalar room;
        REFL_TRY(refl_pair_elements(&m->pairings, how) ? migrate_key(m, how, &item, &room)
                                                       : refl_failure());
        char *value = refl_ops_of(how->to)->find(how->to, to, item.key, item.key_size);
        if (!adds_keys)
            REFL_TRY(move_later(m, (refl_transfer){how->element, runs.at, value, 1}));
        else if (value)
            return refl_fail(REFL_ERROR_RANGE, "two of its keys would become one");
        else if (!refl_storage_insert(how->to, how->to_plan, to, item.key, item.key_size))
            return refl_failure();
    }
    return REFL_OK;
}

refl_status refl_migrate_holder(refl_migration *m, refl_pairing *how, char *to, char *from)
{
    const refl_kind kind = how->to->kind;
    if (kind == REFL_KIND_VALUE)
        return migrate_variant(m, (void *)to, (void *)from);
    if (!owns(how->to))
        return migrate_reference(m, how, to, from);
    if (kind == REFL_KIND_POINTER)
        return migrate_child(m, how, to, from);
    if (kind != REFL_KIND_MAP)
        return migrate_sequence(m, how, to, from);
    REFL_TRY(exchange_storage(m, how, to, from));
    REFL_TRY(migrate_entries(m, how, to, from, true));
    return migrate_entries(m, how, to, from, false);
}
