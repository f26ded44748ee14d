/// The collector: mark and sweep. Its stack runs through the slots, so marking allocates nothing.
#include "object/reclaim.h"
#include "object/search.h"

typedef struct marking {
    refl_world *world;
    const refl_pool *recent;
    uint32_t top;            // the slot of an object that is reached but not searched yet
    const refl_type *holder; // of the object that is being searched, if one is
    refl_failures failures;
} marking;

static void push(marking *m, const refl_object *object)
{
    refl_slot_at(&m->world->objects, object->detail.slot)->next = m->top;
    m->top = object->detail.slot;
}

REFL_COLD static void note_stranger(marking *m, const refl_type *type, const void *slot)
{
    const refl_type *target = type->kind == REFL_KIND_VALUE ? ((const refl_value *)slot)->ref.type
                                                            : refl_recipe_of(type)->element;
    if (!target || !(target->flags & REFL_FLAG_IDENTITY))
        return;
    if (m->failures.count == 0)
        refl_fail(REFL_ERROR_ARGUMENT, "a %s refers to a %s that is not in this world",
                  m->holder ? m->holder->name : "root or a queued argument", target->name);
    refl_failures_add(&m->failures);
}

static refl_status reach(void *context, const refl_type *type, void *slot)
{
    marking *m = context;
    if (type->kind == REFL_KIND_STRING)
        return REFL_OK;
    refl_object *object = refl_object_around(m->world, refl_reference_get(type, slot), &m->recent);
    if (!object) {
        note_stranger(m, type, slot);
    } else if (object->detail.state & REFL_STATE_UNREACHED) {
        refl_object_mark(object, REFL_STATE_UNREACHED, false);
        push(m, object);
    }
    return REFL_OK;
}

static refl_status mark(marking *m)
{
    refl_world *world = m->world;
    for (size_t slot = world->objects.all.count; slot-- > 1;) {
        refl_object *object = refl_world_object(world, slot);
        if (!refl_object_lives(object))
            continue;
        refl_object_mark(object, REFL_STATE_UNREACHED, object->detail.retains == 0);
        if (object->detail.retains > 0)
            push(m, object);
    }
    const refl_tracer tracer = {.reference = reach, .context = m};
    REFL_TRY(refl_search_roots(world, &tracer));
    REFL_TRY(refl_search_queue(world, &tracer));
    while (m->top) {
        refl_object *object = refl_world_object(world, m->top);
        m->top = refl_slot_at(&world->objects, m->top)->next;
        m->holder = object->detail.home->type;
        const refl_plan *plan = refl_plan_of(m->holder);
        if (!plan)
            return refl_failure();
        REFL_TRY(refl_search_members(object, plan, &tracer));
        if (object->detail.extras)
            REFL_TRY(refl_search_metadata(object->detail.extras, &tracer));
    }
    return REFL_OK;
}

/// Objects that are spawned or retained by what this sets off are not marked as unreached.
static void sweep(refl_world *world)
{
    for (size_t slot = 1; slot < world->objects.all.count; slot++) {
        refl_object *object = refl_world_object(world, slot);
        if (object && (object->detail.state & REFL_STATE_UNREACHED))
            refl_destroy(object);
    }
}

refl_status refl_world_collect(refl_world *world)
{
    REFL_TRY(refl_world_begin(world, "collection"));
    marking m = {.world = world};
    refl_status status = mark(&m);
    if (status == REFL_OK) {
        sweep(world);
        status = refl_reclaim(world);
    }
    refl_world_end(world);
    return status == REFL_OK ? refl_failures_end(&m.failures) : status;
}
