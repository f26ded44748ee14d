/// Adding and removing the elements of containers.
#include "value/direct.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"
#include "value/watch.h"

#include <string.h>

typedef struct edit {
    size_t index; // or a length
    const refl_value *value;
    const refl_type *type;
    refl_ref result;
} edit;

REFL_INLINE refl_status run(refl_errand errand, refl_ref ref, refl_key key, edit *e)
{
    errand.context = e;
    errand.writes = true;
    const refl_status status = refl_walk_run(&errand, ref, key);
    if (status != REFL_OK)
        e->result = (refl_ref){0};
    return status;
}

/// The plan of a container of that kind which can change its length, or NULL with an error.
static const refl_plan *editable(const refl_place *place, refl_kind kind)
{
    const refl_type *type = place->type;
    if (type->kind != kind && !(kind == REFL_KIND_SEQUENCE && refl_is_sequence(type))) {
        refl_fail(REFL_ERROR_TYPE, "%s is not a %s", type->name,
                  kind == REFL_KIND_MAP ? "map" : "sequence");
        return NULL;
    }
    const refl_plan *plan = refl_check_resizable(type) == REFL_OK ? refl_plan_of(type) : NULL;
    return plan && refl_plan_of(plan->element) ? plan : NULL;
}

/// A sequence that is being edited. Addresses are noted before anything moves, so that references
/// can follow.
typedef struct sequence {
    const refl_type *type;
    const refl_plan *plan;
    void *ptr;
    size_t length;
    refl_walk *walk; // NULL if no reference can lead into it
    size_t noted;    // its first relocation
} sequence;

static char *at(const sequence *s, size_t index)
{
    return refl_storage_at(s->type, s->plan, s->ptr, index);
}

static refl_status open_sequence(sequence *s, refl_walk *walk, const refl_place *place)
{
    const refl_plan *plan = editable(place, REFL_KIND_SEQUENCE);
    if (!plan)
        return refl_failure();
    *s = (sequence){place->type,
                    plan,
                    place->ptr,
                    refl_storage_length(place->type, place->ptr),
                    refl_walk_watches(walk, plan->element) ? walk : NULL,
                    0};
    return REFL_OK;
}

/// Notes where the elements from `first` up to `end` are. If they are to stay, `settle` later says
/// where they went; until then `to` holds nothing.
static refl_status note(const sequence *s, size_t first, size_t end)
{
    const size_t run = refl_is_contiguous(s->type) ? end - first : 1;
    for (size_t i = first; s->walk && i < end; i += run)
        REFL_TRY(refl_relocation_add(&s->walk->relocations, at(s, i), run * s->plan->element->size,
                                     NULL));
    return REFL_OK;
}

/// Notes the elements that stay, on both sides of a gap, after any that go.
static refl_status note_kept(sequence *s, size_t gap_start, size_t gap_end)
{
    s->noted = s->walk ? s->walk->relocations.count : 0;
    REFL_TRY(note(s, 0, gap_start));
    return note(s, gap_end, s->length);
}

/// Gives the kept elements their new addresses, past a new gap, and drops those that did not move.
static void settle(const sequence *s, size_t gap_start, size_t gap_end)
{
    if (!s->walk)
        return;
    refl_pile *pile = &s->walk->relocations;
    refl_relocation *moves = pile->items;
    size_t kept = s->noted;
    for (size_t i = s->noted, index = 0; i < pile->count && moves[i].size > 0; i++) {
        index = index == gap_start ? gap_end : index;
        moves[i].to = at(s, index);
        index += moves[i].size / s->plan->element->size;
        if ((uintptr_t)moves[i].to != moves[i].from)
            moves[kept++] = moves[i];
    }
    pile->count = kept;
}

static void shift(const sequence *s, size_t to, size_t from, size_t count)
{
    const size_t size = s->plan->element->size;
    if (count > 0 && refl_is_contiguous(s->type)) {
        memmove(at(s, to), at(s, from), count * size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t step = to > from ? count - 1 - i : i;
        memcpy(at(s, to + step), at(s, from + step), size);
    }
}

static refl_status remove_range(sequence *s, size_t first, size_t end)
{
    REFL_TRY(note(s, first, end));
    for (size_t i = first; s->walk && i < end; i++)
        REFL_TRY(refl_walk_doom(s->walk, s->plan->element, at(s, i), 1));
    REFL_TRY(note_kept(s, first, end));
    const size_t run = refl_is_contiguous(s->type) ? end - first : 1;
    for (size_t i = first; i < end; i += run)
        refl_release_all(s->plan->element, at(s, i), run, REFL_EXTENT_INSTANCE);
    shift(s, first, end, s->length - end);
    refl_storage_resize(s->type, s->plan, s->ptr, s->length - (end - first));
    settle(s, first, first);
    refl_report_splice((refl_ref){s->type, s->ptr}, (refl_splice){first, end - first, 0});
    return REFL_OK;
}

/// Moves `count` finished elements into the sequence, before `index`.
static refl_status splice(sequence *s, size_t index, const char *elements, size_t count)
{
    const refl_type *element = s->plan->element;
    REFL_TRY(note_kept(s, index, index));
    REFL_TRY(refl_storage_resize(s->type, s->plan, s->ptr, s->length + count));
    shift(s, index + count, index, s->length - index);
    for (size_t i = 0; i < count; i++)
        memcpy(at(s, index + i), elements + i * element->size, element->size);
    settle(s, index, index + count);
    if (index < s->length)
        refl_report_splice((refl_ref){s->type, s->ptr}, (refl_splice){index, 0, count});
    if (s->walk) // first, since the new elements now lie where old ones were
        refl_walk_settle(s->walk);
    for (size_t i = 0; i < count && refl_plan_ready(element)->refers; i++)
        refl_follow_move(element, at(s, index + i), elements + i * element->size);
    return REFL_OK;
}

/// New elements are made aside, so that a failure moves nothing and `value` may be an element.
static refl_status add_elements(sequence *s, size_t index, refl_place made, size_t count,
                                const refl_value *value)
{
    REFL_TRY(refl_init_all(made.type, made.ptr, count));
    refl_status status = value ? refl_assign(&made, value) : REFL_OK;
    if (status == REFL_OK)
        status = splice(s, index, made.ptr, count);
    if (status != REFL_OK)
        refl_release_all(made.type, made.ptr, count, REFL_EXTENT_INSTANCE);
    return status;
}

/// Appending a flat element to a vector with room moves nothing and runs none of the user's code,
/// so it can be made where it will stay. Gives a NULL `ptr` if this is not such a case.
static refl_ref append_in_place(refl_ref container, const refl_property *rules, size_t index,
                                const refl_value *value)
{
    const refl_plan *plan = refl_plan_ready(container.type);
    if (!plan || refl_recipe_of(container.type)->layout != REFL_LAYOUT_VECTOR)
        return (refl_ref){0};
    const refl_plan *of_element = refl_plan_ready(plan->element);
    const refl_vector vector = refl_load_vector(container.ptr);
    if (!of_element || !of_element->usual || vector.count >= vector.capacity ||
        (index != SIZE_MAX && index != vector.count))
        return (refl_ref){0};
    const refl_ref made = {plan->element, vector.items + vector.count * plan->element->size};
    refl_copy_bytes(made.ptr, of_element->image, made.type->size);
    if (value && !(value->kind == REFL_VALUE_INSTANCE && refl_try_copy(made, value->ref, true)) &&
        refl_convert(&(refl_place){.type = made.type, .ptr = made.ptr, .property = rules}, value) !=
            REFL_OK)
        return (refl_ref){0};
    const size_t count = vector.count + 1;
    memcpy((char *)container.ptr + offsetof(refl_vector, count), &count, sizeof count);
    return made;
}

static refl_status visit_insert(refl_walk *walk, const refl_place *place)
{
    edit *e = walk->errand->context;
    sequence s;
    if (!e->value)
        REFL_TRY(refl_check_addressable(place));
    e->result =
        append_in_place((refl_ref){place->type, place->ptr}, place->property, e->index, e->value);
    if (e->result.ptr)
        return REFL_OK;
    REFL_TRY(open_sequence(&s, walk, place));
    const refl_type *element = s.plan->element;
    const size_t index = e->index == SIZE_MAX ? s.length : e->index;
    if (index > s.length)
        return refl_fail(REFL_ERROR_INDEX, "cannot insert at %zu: the length is %zu", index,
                         s.length);
    REFL_TRY(refl_check_creatable(element));
    refl_scratch scratch;
    const refl_place made = {
        .type = element, .ptr = refl_scratch_open(&scratch, element), .property = place->property};
    const refl_status status =
        made.ptr ? add_elements(&s, index, made, 1, e->value) : REFL_ERROR_MEMORY;
    refl_scratch_close(&scratch);
    if (status == REFL_OK)
        e->result = (refl_ref){element, at(&s, index)};
    return status;
}

refl_ref refl_insert_key(refl_ref ref, refl_key key, size_t index, const refl_value *value)
{
    const refl_ref vector = refl_direct_container(ref, key, true);
    const refl_ref made = vector.ptr ? append_in_place(vector, NULL, index, value) : vector;
    if (made.ptr)
        return made;
    edit e = {.index = index, .value = value};
    run((refl_errand){.visit = visit_insert, .opens = true}, ref, key, &e);
    return e.result;
}

static refl_status visit_resize(refl_walk *walk, const refl_place *place)
{
    const size_t length = ((const edit *)walk->errand->context)->index;
    sequence s;
    REFL_TRY(open_sequence(&s, walk, place));
    if (length <= s.length)
        return remove_range(&s, length, s.length);
    const refl_type *element = s.plan->element;
    const size_t added = length - s.length;
    REFL_TRY(refl_check_creatable(element));
    REFL_TRY(refl_check_room(s.type, length));
    const refl_place made = {.type = element,
                             .ptr = refl_reallocate(NULL, 0, added, element->size, element->align)};
    const refl_status status =
        made.ptr ? add_elements(&s, s.length, made, added, NULL) : REFL_ERROR_MEMORY;
    refl_free(made.ptr);
    return status;
}

refl_status refl_resize_key(refl_ref ref, refl_key key, size_t length)
{
    return run((refl_errand){.visit = visit_resize, .opens = true}, ref, key,
               &(edit){.index = length});
}

static refl_status visit_clear(refl_walk *walk, const refl_place *place)
{
    if (!editable(place, place->type->kind == REFL_KIND_MAP ? REFL_KIND_MAP : REFL_KIND_SEQUENCE))
        return refl_failure();
    REFL_TRY(refl_walk_overwrite(walk, place));
    refl_report_splice((refl_ref){place->type, place->ptr},
                       (refl_splice){.removed = refl_storage_length(place->type, place->ptr)});
    return refl_release_instance(place->type, place->ptr);
}

refl_status refl_clear_key(refl_ref ref, refl_key key)
{
    return run((refl_errand){.visit = visit_clear, .opens = true}, ref, key, &(edit){0});
}

static refl_status remove_entry(refl_walk *walk, const refl_place *map, const refl_plan *plan,
                                const refl_map_key *key)
{
    const refl_container_ops *ops = refl_ops_of(map->type);
    void *found = ops->find(map->type, map->ptr, key->bytes, key->size);
    if (!found)
        return refl_fail(REFL_ERROR_NOT_FOUND, "the map has no such key");
    if (refl_walk_watches(walk, plan->element))
        REFL_TRY(refl_relocation_add(&walk->relocations, found, plan->element->size, NULL));
    REFL_TRY(refl_walk_doom(walk, plan->element, found, 1));
    refl_release_instance(plan->element, found);
    ops->erase(map->type, map->ptr, key->bytes, key->size);
    return REFL_OK;
}

static refl_status put_entry(refl_walk *walk, const refl_place *map, const refl_plan *plan,
                             const refl_map_key *key)
{
    const refl_container_ops *ops = refl_ops_of(map->type);
    void *found = ops->find(map->type, map->ptr, key->bytes, key->size);
    if (!found) {
        REFL_TRY(refl_check_creatable(plan->element));
        if (!(found = refl_storage_insert(map->type, plan, map->ptr, key->bytes, key->size)))
            return refl_failure();
        if (refl_init_all(plan->element, found, 1) != REFL_OK) {
            ops->erase(map->type, map->ptr, key->bytes, key->size);
            return refl_failure();
        }
    }
    ((edit *)walk->errand->context)->result = (refl_ref){plan->element, found};
    return REFL_OK;
}

typedef refl_status entry_edit(refl_walk *walk, const refl_place *map, const refl_plan *plan,
                               const refl_map_key *key);

static refl_status edit_entry(refl_walk *walk, const refl_place *map, const refl_value *step,
                              entry_edit *action)
{
    const refl_plan *plan = editable(map, REFL_KIND_MAP);
    if (!plan)
        return refl_failure();
    refl_map_key key;
    refl_status status = refl_map_key_open(&key, plan->key, step);
    if (status == REFL_OK)
        status = action(walk, map, plan, &key);
    refl_map_key_close(&key);
    return status == REFL_OK ? REFL_OK : refl_error_in_path_step(step, REFL_KIND_MAP);
}

static refl_status visit_put(refl_walk *walk, const refl_place *place)
{
    REFL_TRY(refl_check_addressable(place));
    return edit_entry(walk, place, ((const edit *)walk->errand->context)->value, put_entry);
}

refl_ref refl_put_key(refl_ref ref, refl_key key, const refl_value *map_key)
{
    edit e = {.value = map_key};
    run((refl_errand){.visit = visit_put, .opens = true}, ref, key, &e);
    return e.result;
}

static refl_status visit_remove(refl_walk *walk, const refl_place *place)
{
    refl_value room;
    const refl_value *step = refl_steps_next(&walk->steps, &room);
    if (!step)
        return refl_failure();
    if (place->type->kind == REFL_KIND_MAP)
        return edit_entry(walk, place, step, remove_entry);
    sequence s;
    size_t index = 0;
    REFL_TRY(open_sequence(&s, walk, place));
    if (refl_step_index(step, s.length, &index) != REFL_OK)
        return refl_error_in_path_step(step, REFL_KIND_SEQUENCE);
    return remove_range(&s, index, index + 1);
}

refl_status refl_remove_key(refl_ref ref, refl_key key)
{
    return run((refl_errand){.visit = visit_remove, .opens = true, .stops_short = true}, ref, key,
               &(edit){0});
}

static refl_status make_child(const refl_type *target, refl_ref child)
{
    REFL_TRY(refl_init_all(child.type, child.ptr, 1));
    if (refl_real_type(target, child.ptr) == child.type)
        return REFL_OK;
    refl_release_instance(child.type, child.ptr);
    return refl_fail(REFL_ERROR_TYPE,
                     "a new %s does not tell its type through a %s; see REFL_DYNAMIC_TYPE",
                     child.type->name, target->name);
}

static refl_status visit_emplace(refl_walk *walk, const refl_place *place)
{
    edit *e = walk->errand->context;
    if (place->type->kind != REFL_KIND_POINTER || !(place->type->flags & REFL_FLAG_OWNED))
        return refl_fail(REFL_ERROR_OWNERSHIP,
                         "only a pointer with REFL_OWNED can be given a child");
    const refl_type *target = refl_recipe_of(place->type)->element;
    const refl_type *type = e->type ? e->type : target;
    if (!refl_is_a(type, target))
        return refl_fail(REFL_ERROR_TYPE, "%s does not derive from %s", type->name, target->name);
    REFL_TRY(refl_check_addressable(place));
    REFL_TRY(refl_walk_doom(walk, place->type, place->ptr, 1));
    e->result = (refl_ref){type, refl_allocate_instance(type)};
    if (!e->result.ptr || make_child(target, e->result) != REFL_OK) {
        refl_free(e->result.ptr);
        return refl_failure();
    }
    refl_release_instance(place->type, place->ptr);
    refl_store_pointer(place->ptr, e->result.ptr);
    return REFL_OK;
}

refl_ref refl_emplace_key(refl_ref ref, refl_key key, const refl_type *type)
{
    edit e = {.type = type};
    run((refl_errand){.visit = visit_emplace}, ref, key, &e);
    return e.result;
}
