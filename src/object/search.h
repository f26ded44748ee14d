/// Finding the references that a world holds: in objects, metadata, roots and queued arguments.
/// Marking, clearing references to the dead, and following moved objects are all such a search.
#ifndef REFL_OBJECT_SEARCH_H
#define REFL_OBJECT_SEARCH_H

#include "object/world.h"
#include "value/reference.h"

/// Goes through the references in an object's members.
REFL_INLINE refl_status refl_search_members(refl_object *object, const refl_plan *plan,
                                            const refl_tracer *tracer)
{
    // Plain pointers are most of what objects have, and need none of refl_trace's setting up.
    const refl_step *step = plan->strings;
    while (step < plan->end && step->op != REFL_OP_SLICE &&
           (step->op < REFL_OP_ARRAY || step->op > REFL_OP_GUARD))
        step++;
    if (step < plan->end)
        return refl_trace(object->detail.home->type, object, 1, tracer);
    for (step = plan->strings; step < plan->end; step++) {
        char *slot = (char *)object + step->offset;
        if ((step->op == REFL_OP_REFERENCE || step->op == REFL_OP_TEXT) && refl_load_pointer(slot))
            REFL_TRY(tracer->reference(tracer->context, step->type, slot));
    }
    return REFL_OK;
}

/// Goes through the members of a kin's living objects.
REFL_INLINE refl_status refl_search_kin(const refl_kin *kin, const refl_tracer *tracer)
{
    const refl_plan *plan = refl_plan_of(kin->type);
    if (!plan)
        return refl_failure();
    for (size_t i = 0; plan->refers && i < kin->pools.count; i++) {
        const refl_pool *pool = refl_kin_pool(kin, i);
        for (size_t cell = 0; pool && cell < pool->touched; cell++) {
            refl_object *object = refl_pool_cell(pool, cell);
            if (refl_object_lives(object))
                REFL_TRY(refl_search_members(object, plan, tracer));
        }
    }
    return REFL_OK;
}

refl_status refl_search_metadata(const refl_extras *extras, const refl_tracer *tracer);

/// The arguments of queued work, with what other threads have posted so far.
refl_status refl_search_queue(refl_world *world, const refl_tracer *tracer);

refl_status refl_search_roots(const refl_world *world, const refl_tracer *tracer);

/// All but objects' members: metadata, roots and the queue.
refl_status refl_search_outside(refl_world *world, const refl_tracer *tracer);

#endif
