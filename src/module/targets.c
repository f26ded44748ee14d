/// Where references lead after a migration. Only whole blocks are recorded; a reference into one is
/// followed down through the pairings, so the cost is the references', not the members'.
#include "core/builtin.h"
#include "module/migration.h"
#include "value/storage.h"

static int by_old_address(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t)((const refl_transfer *)a)->from;
    const uintptr_t right = (uintptr_t)((const refl_transfer *)b)->from;
    return (left > right) - (left < right);
}

static const refl_transfer *block_around(refl_migration *m, uintptr_t address)
{
    const refl_transfer *first = m->moved.items;
    size_t count = m->moved.count;
    if (!m->is_sorted && count > 1)
        qsort(m->moved.items, count, sizeof *first, by_old_address);
    m->is_sorted = true;
    for (; count > 1; count -= count / 2)
        first += (uintptr_t)first[count / 2].from <= address ? count / 2 : 0;
    return count > 0 && address - (uintptr_t)first->from < first->count * first->how->from->size
               ? first
               : NULL;
}

static bool is_wanted(const refl_pairing *how, const refl_type *wanted)
{
    return wanted->kind == REFL_KIND_OPAQUE || refl_is_a(how->to, wanted) ||
           how->to->detail.storage == wanted->detail.storage;
}

/// Finds what lay at `offset` in an old instance in the new one at `to`.
static refl_ref descend(const refl_pairing *how, char *to, size_t offset, const refl_type *wanted)
{
    const refl_ref gone = {wanted, NULL};
    if (offset == 0 && is_wanted(how, wanted))
        return (refl_ref){how->to, to};
    if (how->as_is || (how->from->kind == REFL_KIND_CHARS && how->to->kind == REFL_KIND_CHARS))
        return offset < how->to->size ? (refl_ref){wanted, to + offset} : gone;
    if (how->element && (how->from->kind == REFL_KIND_ARRAY ||
                         refl_recipe_of(how->from)->layout == REFL_LAYOUT_INLINE)) {
        const size_t stride = how->element->from->size;
        return offset / stride < refl_storage_length(how->to, to)
                   ? descend(how->element,
                             refl_storage_at(how->to, how->to_plan, to, offset / stride),
                             offset % stride, wanted)
                   : gone;
    }
    for (size_t i = 0; i < how->field_count; i++) {
        const refl_field_move *field = &how->fields[i];
        if (field->how && offset - field->from->offset < field->from->size &&
            !(field->from->flags & REFL_FLAG_BITS) &&
            refl_is_live((refl_ref){how->to, to}, field->to))
            return descend(field->how, to + field->to->offset, offset - field->from->offset,
                           wanted);
    }
    for (size_t i = 0; i < how->stretch_count; i++)
        if (offset - how->stretches[i].from < how->stretches[i].size)
            return (refl_ref){wanted,
                              to + how->stretches[i].to + (offset - how->stretches[i].from)};
    return gone;
}

refl_ref refl_migrated_target(refl_migration *m, refl_ref target)
{
    const refl_transfer *block = block_around(m, (uintptr_t)target.ptr);
    if (!block)
        return (refl_ref){NULL, target.ptr};
    const refl_pairing *how = block->how;
    const size_t offset = (uintptr_t)target.ptr - (uintptr_t)block->from;
    const refl_type *heir = refl_heir_of(target.type);
    return descend(how, block->to + offset / how->from->size * how->to->size,
                   offset % how->from->size, heir ? heir : target.type);
}

refl_status refl_migration_follow(void *migration, const refl_type *type, void *slot)
{
    refl_value *value = slot;
    const bool is_value = type->kind == REFL_KIND_VALUE;
    const refl_type *element = is_value ? value->ref.type : refl_recipe_of(type)->element;
    if (!element)
        element = refl_builtin(REFL_TAG_CHAR);
    const refl_ref target = {element, refl_reference_get(type, slot)};
    const refl_ref moved = refl_migrated_target(migration, target);
    if (moved.type && is_value && moved.ptr)
        *value = (refl_value){.kind = value->kind, .read_only = value->read_only, .ref = moved};
    else if (moved.type)
        refl_reference_set(type, slot, moved.ptr);
    return REFL_OK;
}
