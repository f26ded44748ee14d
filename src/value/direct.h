/// Short cuts past the walk, for members that are only their bytes. None records an error or
/// changes anything unless it succeeds: the walk then finds out what is wrong.
#ifndef REFL_VALUE_DIRECT_H
#define REFL_VALUE_DIRECT_H

#include "core/index.h"
#include "value/assign.h"
#include "value/flat.h"
#include "value/storage.h"

/// The type of an entry that a walk would only step into, or NULL. A compiled path has no name for
/// errors, so it takes the walk.
REFL_INLINE const refl_type *refl_direct_type(const refl_property *entry)
{
    return entry && entry->name && refl_is_direct(entry) ? REFL_LOAD_ACQUIRE(&entry->detail.type)
                                                         : NULL;
}

/// The type of an entry with that `set_tag`, or NULL.
REFL_INLINE const refl_type *refl_type_if_set_as(const refl_property *entry, unsigned set_tag)
{
    return REFL_LOAD_RELAXED(&entry->detail.set_tag) == set_tag
               ? REFL_LOAD_ACQUIRE(&entry->detail.type)
               : NULL;
}

/// `entry`, unless the key is a compiled path through vectors. Then it moves `*holder` along them,
/// and gives the entry for the rest of the way, or NULL.
REFL_INLINE const refl_property *refl_last_entry(const refl_type *type, refl_key key,
                                                 const refl_property *entry, char **holder)
{
    const refl_path *path = key.pointer;
    if (key.form != REFL_BY_PATH || !path || !path->hop_count || path->type != type || !*holder)
        return entry;
    for (const refl_hop *hop = path->hops; hop < path->hops + path->hop_count; hop++) {
        const refl_vector vector = refl_load_vector(*holder + hop->offset);
        if (hop->index >= vector.count)
            return NULL;
        *holder = vector.items + hop->index * hop->stride;
    }
    return &path->tail;
}

REFL_INLINE bool refl_try_get_number(unsigned tag, const void *from, const refl_out *out)
{
    if (tag == REFL_TAG_NONE || tag >= REFL_TAG_LDOUBLE || !out->pointer)
        return false;
    if (out->tag != REFL_TAG_VALUE)
        return out->tag != REFL_TAG_NONE && out->tag <= REFL_TAG_LDOUBLE &&
               refl_number_try_store(out->tag, out->pointer, refl_number_load_quickly(tag, from));
    refl_value_of_scalar(out->pointer, tag, from);
    return true;
}

REFL_INLINE bool refl_try_set_number(const refl_property *entry, char *holder, refl_number number)
{
    const unsigned tag = REFL_LOAD_RELAXED(&entry->detail.store_tag);
    if (tag)
        return refl_number_try_store_within(tag, holder + entry->offset, number, entry->range);
    const refl_type *type = refl_type_if_set_as(entry, REFL_SET_CONSTANT);
    if (!type || type->size != sizeof(uint32_t) || number.kind != REFL_NUMBER_INT ||
        !refl_is_own_index(type, number.integer))
        return false;
    refl_store32(holder + entry->offset, (uint32_t)number.integer);
    return true;
}

/// For text with no NUL in it.
REFL_INLINE bool refl_try_set_text(const refl_property *entry, char *holder, const char *text,
                                   size_t length)
{
    const refl_type *type = refl_type_if_set_as(entry, REFL_SET_CONSTANT);
    const refl_constant *constant =
        type ? refl_index_find_inline(&type->detail.traits->constants, text, length) : NULL;
    if (constant)
        return refl_try_set_number(entry, holder, refl_number_of_int(constant->value));
    type = refl_type_if_set_as(entry, REFL_SET_CONTENTS);
    if (!type || type->kind != REFL_KIND_STRING || !(type->flags & REFL_FLAG_OWNED) ||
        !REFL_LOAD_RELAXED(&refl_uses_malloc))
        return false;
    char *copy = malloc(length + 1);
    if (!copy)
        return false;
    void *old = refl_load_pointer(holder + entry->offset);
    refl_store_pointer(holder + entry->offset, __builtin_memcpy(copy, text, length + 1));
    refl_system_free(old);
    return true;
}

/// Copies a struct of plain data. If it `checks`, only one that has no ranges.
REFL_INLINE bool refl_try_copy(refl_ref to, refl_ref from, bool checks)
{
    const refl_plan *plan =
        to.type && to.type == from.type && to.ptr && from.ptr && to.ptr != from.ptr
            ? refl_plan_ready(to.type)
            : NULL;
    if (!plan || plan->usual != REFL_NO_STRING || to.type->kind != REFL_KIND_STRUCT ||
        (checks && plan->has_ranges))
        return false;
    refl_copy_spans(plan, to.ptr, from.ptr);
    return true;
}

/// The sequence or map that is `ref` itself or one of its entries, or else a NULL `ptr`.
REFL_INLINE refl_ref refl_direct_container(refl_ref ref, refl_key key, bool writes)
{
    if (key.form != REFL_BY_TEXT || !key.pointer || *(const char *)key.pointer != '\0') {
        const refl_property *entry = refl_entry_of(ref, key);
        ref.type = entry && writes ? refl_type_if_set_as(entry, REFL_SET_CONTENTS)
                                   : refl_direct_type(entry);
        ref.ptr = ref.type ? (char *)ref.ptr + entry->offset : NULL;
    }
    const bool is_container = ref.type && (ref.type->kind == REFL_KIND_MAP ||
                                           refl_recipe_of(ref.type)->layout == REFL_LAYOUT_VECTOR);
    const refl_plan *plan = is_container ? refl_plan_ready(ref.type) : NULL;
    return plan && plan->generation == 0 && plan->element->size > 0 ? ref : (refl_ref){0};
}

#endif
