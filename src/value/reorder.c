/// Changing the order of a sequence's elements.
#include "value/place.h"
#include "value/storage.h"
#include "value/watch.h"

#include <string.h>

/// The element at `from[i]`, or at `i` if that is NULL, is to go to `to[i]`.
typedef struct reordering {
    const size_t *from, *to;
    size_t count;
    refl_ref sequence;
    size_t size; // of an element
} reordering;

static char *element(const reordering *r, size_t index)
{
    return refl_element_at(r->sequence.type, r->size, r->sequence.ptr, index);
}

static size_t origin(const reordering *r, size_t move)
{
    return r->from ? r->from[move] : move;
}

/// `marks` has a byte for each move.
static refl_status check_places(const reordering *r, char *marks)
{
    const size_t length = refl_storage_length(r->sequence.type, r->sequence.ptr);
    if (!r->from && r->count != length)
        return refl_fail(REFL_ERROR_INDEX, "there are %zu places for %zu elements", r->count,
                         length);
    memset(marks, 0, r->count);
    for (size_t i = 0; i < r->count; i++) {
        if (r->to[i] >= length)
            return refl_fail(REFL_ERROR_INDEX, "the index %zu is out of range: the length is %zu",
                             r->to[i], length);
        if (!r->from && marks[r->to[i]]++)
            return refl_fail(REFL_ERROR_ARGUMENT, "two elements have the place %zu", r->to[i]);
    }
    return REFL_OK;
}

static refl_status move_elements(refl_walk *walk, const reordering *r, bool is_watched, char *aside)
{
    REFL_TRY(check_places(r, aside));
    for (size_t i = 0; is_watched && i < r->count; i++)
        if (origin(r, i) != r->to[i])
            REFL_TRY(refl_relocation_add(&walk->relocations, element(r, origin(r, i)), r->size,
                                         element(r, r->to[i])));
    for (size_t i = 0; i < r->count; i++)
        memcpy(aside + i * r->size, element(r, origin(r, i)), r->size);
    size_t first = SIZE_MAX, last = 0;
    for (size_t i = 0; i < r->count; i++) {
        memcpy(element(r, r->to[i]), aside + i * r->size, r->size);
        first = r->to[i] < first ? r->to[i] : first;
        last = r->to[i] > last ? r->to[i] : last;
    }
    if (r->count > 0)
        refl_report_splice(r->sequence, (refl_splice){first, last + 1 - first, last + 1 - first});
    return REFL_OK;
}

static refl_status visit_reorder(refl_walk *walk, const refl_place *place)
{
    reordering *r = walk->errand->context;
    if (!refl_is_sequence(place->type))
        return refl_fail(REFL_ERROR_TYPE, "%s is not a sequence", place->type->name);
    if (place->type->flags & REFL_FLAG_CONST)
        return refl_fail(REFL_ERROR_READONLY, "its elements are const");
    const refl_plan *plan = refl_plan_of(place->type);
    if (!plan)
        return refl_failure();
    if (plan->steps->op == REFL_OP_OPAQUE)
        return refl_fail_step(plan->steps);
    r->sequence = (refl_ref){place->type, place->ptr};
    r->size = plan->element->size;
    if (r->size == 0)
        return refl_fail_opaque(plan->element);
    char *aside = refl_reallocate(NULL, 0, r->count ? r->count : 1, r->size, 1);
    const refl_status status =
        aside ? move_elements(walk, r, refl_walk_watches(walk, plan->element), aside)
              : REFL_ERROR_MEMORY;
    if (status != REFL_OK)
        walk->relocations.count = 0;
    refl_free(aside);
    return status;
}

static refl_status reorder(refl_ref ref, refl_key key, reordering r)
{
    return refl_walk_run(
        &(refl_errand){.visit = visit_reorder, .context = &r, .writes = true, .opens = true}, ref,
        key);
}

refl_status refl_swap_elements_key(refl_ref ref, refl_key key, size_t a, size_t b)
{
    return reorder(ref, key,
                   (reordering){.from = (size_t[]){a, b}, .to = (size_t[]){b, a}, .count = 2});
}

refl_status refl_reorder_key(refl_ref ref, refl_key key, const size_t *places, size_t count)
{
    if (!places && count > 0)
        return refl_fail_null("the list of places");
    return reorder(ref, key, (reordering){.to = places, .count = count});
}
