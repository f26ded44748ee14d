/// Finding the references that a world holds: in objects, metadata, roots and queued arguments.
/// Marking, clearing references to the dead, and following moved objects are all such a search.
#ifndef REFL_OBJECT_SEARCH_H
#define REFL_OBJECT_SEARCH_H

#include "object/world.h"
#include "value/reference.h"

REFL_INLINE bool refl_is_plain_reference(const refl_step *step)
{
    return step->op == REFL_OP_REFERENCE || step->op == REFL_OP_TEXT;
}

/// Whether all references in a kin's objects are plain pointers, which need no refl_trace.
bool refl_refers_plainly(refl_kin *kin, const refl_plan *plan);

/// Goes through the references in an object's members, with the plan of its type.
REFL_INLINE refl_status refl_search_members(refl_object *object, const refl_plan *plan,
                                            const refl_tracer *tracer)
{
    refl_kin *kin = refl_pool_of(object)->kin;
    if (kin->plain_plan != plan && !refl_refers_plainly(kin, plan))
        return refl_trace(kin->type, object, 1, tracer);
    for (const refl_step *step = plan->strings; step < plan->end; step++) {
        char *slot = (char *)object + step->offset;
        if (refl_is_plain_reference(step) && refl_load_pointer(slot))
            REFL_TRY(tracer->reference(tracer->context, step->type, slot));
    }
    return REFL_OK;
}

/// The addresses from `first` to `last`.
typedef struct refl_window {
    uintptr_t first, last;
} refl_window;

#define REFL_ANYWHERE ((refl_window){1, UINTPTR_MAX})

/// Goes through the members of a kin's living objects. It may leave out references that lead
/// outside the window, which must not have NULL in it.
refl_status refl_search_kin(refl_kin *kin, refl_window window, const refl_tracer *tracer);

refl_status refl_search_metadata(const refl_extras *extras, const refl_tracer *tracer);

/// The arguments of queued work, with what other threads have posted so far.
refl_status refl_search_queue(refl_world *world, const refl_tracer *tracer);

refl_status refl_search_roots(const refl_world *world, const refl_tracer *tracer);

/// All but objects' members: metadata, roots and the queue.
refl_status refl_search_outside(refl_world *world, const refl_tracer *tracer);

#endif
