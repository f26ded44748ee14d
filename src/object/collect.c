/// The collector: mark and sweep. Its stack runs through the slots, so marking allocates nothing.
#include "object/life.h"
#include "object/reclaim.h"
#include "object/search.h"

typedef struct marking {
    refl_world *world;
    uint32_t top;          // the slot of an object that is reached but not searched yet
    const refl_pool *pool; // of the object that is being searched, if one is
    bool may_dangle;       // a reference may lead to what is about to be freed
    refl_failures failures;
} marking;

REFL_NOINLINE static void note_stranger(marking *m, const refl_type *type, const void *slot)
{
    const refl_type *target = type->kind == REFL_KIND_VALUE ? ((const refl_value *)slot)->ref.type
                                                            : refl_recipe_of(type)->element;
    m->may_dangle = true; // it may lead into what an object owns
    if (!target || !(target->flags & REFL_FLAG_IDENTITY))
        return;
    if (m->failures.count == 0)
        refl_fail(REFL_ERROR_ARGUMENT, "a %s refers to a %s that is not in this world",
                  m->pool ? m->pool->home.type->name : "root or a queued argument", target->name);
    refl_failures_add(&m->failures);
}

REFL_INLINE void reach_cell(marking *m, const refl_pool *pool, size_t index)
{
    if (pool->reached[index])
        return;
    refl_object *object = refl_pool_cell(pool, index);
    if (!refl_object_lives(object)) {
        m->may_dangle = true;
        return;
    }
    pool->reached[index] = true;
    refl_object_mark(object, REFL_STATE_UNREACHED, false);
    refl_slot_at(&m->world->objects, object->detail.slot)->next = m->top;
    m->top = object->detail.slot;
}

static refl_status reach(void *context, const refl_type *type, void *slot)
{
    marking *m = context;
    if (type->kind == REFL_KIND_STRING)
        return REFL_OK;
    const void *target =
        type->kind == REFL_KIND_VALUE ? refl_reference_get(type, slot) : refl_load_pointer(slot);
    const refl_pool *pool =
        m->pool && refl_pool_covers(m->pool, target) ? m->pool : refl_pool_around(m->world, target);
    if (pool)
        reach_cell(m, pool, refl_pool_index(pool, target));
    else
        note_stranger(m, type, slot);
    return REFL_OK;
}

static void reach_retained(marking *m, const refl_pool *pool)
{
    for (size_t i = 0; i < pool->touched; i++) {
        refl_object *object = refl_pool_cell(pool, i);
        pool->reached[i] = false;
        if (!refl_object_lives(object))
            continue;
        if (object->detail.retains > 0)
            reach_cell(m, pool, i);
        else
            refl_object_mark(object, REFL_STATE_UNREACHED, true);
    }
}

static refl_status mark(marking *m)
{
    refl_world *world = m->world;
    for (size_t i = 0; i < world->spans.count; i++)
        reach_retained(m, ((refl_pool_span *)world->spans.items)[i].pool);
    const refl_tracer tracer = {.reference = reach, .context = m};
    REFL_TRY(refl_search_roots(world, &tracer));
    REFL_TRY(refl_search_queue(world, &tracer));
    while (m->top) {
        refl_object *object = refl_world_object(world, m->top);
        m->top = refl_slot_at(&world->objects, m->top)->next;
        m->pool = refl_pool_of(object);
        const refl_plan *plan = refl_plan_of(m->pool->home.type);
        if (!plan)
            return refl_failure();
        REFL_TRY(refl_search_members(object, plan, &tracer));
        if (object->detail.extras)
            REFL_TRY(refl_search_metadata(object->detail.extras, &tracer));
    }
    return REFL_OK;
}

/// Objects that are spawned or retained by what this sets off are not marked as unreached.
static void sweep(marking *m)
{
    const refl_world *world = m->world;
    for (size_t slot = 1; slot < world->objects.all.count; slot++) {
        refl_object *object = refl_world_object(world, slot);
        if (object && (object->detail.state & REFL_STATE_UNREACHED)) {
            m->may_dangle |= refl_destroying_runs_code(object);
            refl_destroy(object);
        }
    }
}

refl_status refl_world_collect(refl_world *world)
{
    REFL_TRY(refl_world_begin(world, "collection"));
    marking m = {.world = world};
    refl_status status = mark(&m);
    if (status == REFL_OK) {
        sweep(&m);
        if (m.may_dangle)
            status = refl_reclaim(world);
        else
            refl_reclaim_unreferenced(world);
    }
    refl_world_end(world);
    return status == REFL_OK ? refl_failures_end(&m.failures) : status;
}
