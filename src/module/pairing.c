#include "module/pairing.h"

#include "value/reach.h"

#include <refl/module.h>
#include <string.h>

const refl_type *refl_heir_of(const refl_type *type)
{
    type = refl_successor(type);
    const refl_type *heir = REFL_LOAD_ACQUIRE(&type->detail.traits->heir);
    if (!heir)
        return type;
    return heir == type ? NULL : heir;
}

bool refl_was_named(const refl_note *notes, const char *name)
{
    for (const refl_note *note = notes; note; note = note->next)
        if (note->kind == REFL_NOTE_FORMERLY && strcmp(note->text, name) == 0)
            return true;
    return false;
}

/// Whether instances can hold types, or instances of types, that their own type does not fix.
static refl_status check_settled(const refl_type *type, bool *is_settled)
{
    const refl_reach *reach = refl_reach_of(type);
    if (!reach)
        return refl_failure();
    *is_settled = !reach->open;
    for (size_t i = 0; i < reach->owned_count; i++)
        *is_settled &=
            reach->owned[i]->kind != REFL_KIND_VALUE && reach->owned[i]->kind != REFL_KIND_TYPE;
    return REFL_OK;
}

static size_t base_size(const refl_type *type)
{
    return type->base ? type->base->size : 0;
}

/// Whether what two versions of a struct add to their bases lies alike, plain members included.
static bool add_the_same(const refl_type *a, const refl_type *b)
{
    const size_t count = a->property_count - a->inherited_count;
    if (a->detail.traits->plain_members != b->detail.traits->plain_members ||
        a->size - base_size(a) != b->size - base_size(b) ||
        base_size(a) % a->align != base_size(b) % a->align ||
        count != b->property_count - b->inherited_count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const refl_property *x = &a->properties[a->inherited_count + i];
        const refl_property *y = &b->properties[b->inherited_count + i];
        if (!(x->flags & y->flags & REFL_FLAG_ACCESSOR) &&
            (x->size != y->size || x->offset - base_size(a) != y->offset - base_size(b)))
            return false;
    }
    return true;
}

static void add_stretch(refl_pairing *p, size_t from, size_t to, size_t size)
{
    refl_stretch *last = p->stretch_count > 0 ? &p->stretches[p->stretch_count - 1] : NULL;
    if (last && last->from + last->size == from && last->to + last->size == to)
        last->size += size;
    else
        p->stretches[p->stretch_count++] = (refl_stretch){from, to, size};
}

static refl_status fail_plain(const refl_pairing *p, const refl_type *level)
{
    if (refl_hook_of(p->to, REFL_HOOK_RELOAD))
        return REFL_OK;
    return refl_fail(REFL_ERROR_DECLARATION,
                     "the layout of %s has changed, and refl cannot tell where its plain members "
                     "went; give it a REFL_ON_RELOAD, or make them properties",
                     level->name);
}

/// Carries the plain members of each level of inheritance whose layout has not changed.
static refl_status pair_plain_members(refl_pairing *p)
{
    size_t carried = 0;
    for (const refl_type *old = p->from; old; old = old->base) {
        if (!old->detail.traits->plain_members)
            continue;
        const refl_type *level = old == p->from ? p->to : refl_heir_of(old);
        if (!refl_is_a(p->to, level) || !add_the_same(old, level)) {
            REFL_TRY(fail_plain(p, old));
            continue;
        }
        add_stretch(p, base_size(old), base_size(level), old->size - base_size(old));
        p->overlaid |= old->property_count > old->inherited_count;
        carried++;
    }
    for (const refl_type *level = p->to; level; level = level->base)
        if (level->detail.traits->plain_members && carried-- == 0)
            return fail_plain(p, level);
    return REFL_OK;
}

static const refl_property *stored(const refl_property *property)
{
    return property && !(property->flags & REFL_FLAG_ACCESSOR) ? property : NULL;
}

/// A former name counts only if the new type does not still have a property of that name.
static const refl_property *predecessor(const refl_pairing *p, const refl_property *property)
{
    const refl_property *old = stored(refl_find_property(p->from, property->name));
    for (const refl_note *note = property->notes; !old && note; note = note->next)
        if (note->kind == REFL_NOTE_FORMERLY && !stored(refl_find_property(p->to, note->text)))
            old = stored(refl_find_property(p->from, note->text));
    return old;
}

static refl_status describe_field(refl_pairings *pairings, refl_field_move *field)
{
    const refl_type *from = field->from ? refl_property_type(field->from) : NULL;
    const refl_type *to = field->to ? refl_property_type(field->to) : NULL;
    if (from && to)
        return (field->how = refl_pair(pairings, from, to)) ? REFL_OK
                                                            : refl_error_in_name(field->to->name);
    const refl_plan *plan =
        (!field->from || !field->to) && (from || to) ? refl_plan_of(from ? from : to) : NULL;
    field->owns = plan && plan->owns;
    return plan ? REFL_OK : refl_failure();
}

static bool is_only_bytes(const refl_field_move *field)
{
    if (!field->how || !field->how->as_is || refl_is_counted(field->how->to))
        return false;
    const refl_member *from = field->from->detail.member;
    const refl_member *to = field->to->detail.member;
    return !((field->from->flags | field->to->flags) & REFL_FLAG_BITS) && !from->tag && !to->tag &&
           !to->present;
}

static refl_status add_field(refl_pairings *pairings, refl_pairing *p, refl_field_move field,
                             size_t *back)
{
    REFL_TRY(describe_field(pairings, &field));
    if (is_only_bytes(&field)) {
        add_stretch(p, field.from->offset, field.to->offset, field.to->size);
        p->fields[--*back] = field;
    } else if (field.to || field.owns) {
        p->fields[p->work_count++] = field;
    }
    return REFL_OK;
}

static refl_status pair_properties(refl_pairings *pairings, refl_pairing *p, bool *is_kept)
{
    const size_t count = p->to->property_count;
    size_t back = p->field_count;
    for (size_t i = 0; i < 2 * count; i++) {
        const refl_property *property = stored(&p->to->properties[i < count ? i : i - count]);
        if (!property || (property->detail.member->tag != NULL) != (i >= count))
            continue;
        const refl_property *old = predecessor(p, property);
        if (old && is_kept[old - p->from->properties])
            return refl_fail(REFL_ERROR_DECLARATION, "two properties were formerly %s", old->name);
        if (old)
            is_kept[old - p->from->properties] = true;
        REFL_TRY(add_field(pairings, p, (refl_field_move){.from = old, .to = property}, &back));
    }
    for (size_t i = 0; i < p->from->property_count; i++)
        if (!is_kept[i] && stored(&p->from->properties[i]))
            REFL_TRY(
                add_field(pairings, p, (refl_field_move){.from = &p->from->properties[i]}, &back));
    return REFL_OK;
}

static refl_status pair_structs(refl_pairings *pairings, refl_pairing *p)
{
    refl_arena *arena = &pairings->arena;
    if ((p->from->flags | p->to->flags) & REFL_FLAG_FLEXIBLE)
        return refl_fail(REFL_ERROR_OWNERSHIP, "refl cannot make room for a flexible array member");
    p->field_count = p->from->property_count + p->to->property_count;
    p->fields = refl_arena_array(arena, p->field_count, sizeof *p->fields);
    p->stretches =
        refl_arena_array(arena, p->field_count + p->from->detail.depth + 1, sizeof *p->stretches);
    bool *is_kept = refl_arena_array(arena, p->from->property_count, sizeof(bool));
    if (!p->fields || !p->stretches || !is_kept)
        return REFL_ERROR_MEMORY;
    REFL_TRY(pair_plain_members(p));
    return pair_properties(pairings, p, is_kept);
}

refl_pairing *refl_pair(refl_pairings *pairings, const refl_type *from, const refl_type *to)
{
    const refl_type *const key[] = {from, to};
    refl_pairing *p = (refl_pairing *)refl_table_find(pairings->table, key, sizeof key);
    if (p || !(p = REFL_ARENA_NEW(&pairings->arena, refl_pairing)))
        return p;
    *p = (refl_pairing){.from = from, .to = to};
    if (!(p->from_plan = refl_plan_of(from)) || !(p->to_plan = refl_plan_of(to)) ||
        (from == to && check_settled(from, &p->as_is) != REFL_OK))
        return NULL;
    const bool are_structs = from->kind == REFL_KIND_STRUCT && to->kind == REFL_KIND_STRUCT;
    if (are_structs && !p->as_is && pair_structs(pairings, p) != REFL_OK)
        return NULL;
    return refl_table_add(&pairings->table, &p->link, &p->from, sizeof key) == REFL_OK ? p : NULL;
}

refl_pairing *refl_pair_elements(refl_pairings *pairings, refl_pairing *holders)
{
    if (!holders->element)
        holders->element =
            refl_pair(pairings, holders->from_plan->element, holders->to_plan->element);
    return holders->element;
}

void refl_pairings_free(refl_pairings *pairings)
{
    HASH_CLEAR(hh, pairings->table);
    refl_arena_close(&pairings->arena, false);
}
