#include "object/search.h"

#include "object/metadata.h"
#include "object/queue.h"

bool refl_refers_plainly(refl_kin *kin, const refl_plan *plan)
{
    for (const refl_step *step = plan->strings; step < plan->end; step++)
        if (step->op >= REFL_OP_SLICE && step->op <= REFL_OP_GUARD)
            return false;
    kin->plain_plan = plan;
    return true;
}

/// Looks at one member of each of a pool's objects.
static refl_status search_column(const refl_pool *pool, const refl_step *step, refl_window window,
                                 const refl_tracer *tracer)
{
    const size_t size = pool->cell_size;
    const ptrdiff_t offset = step->offset;
    for (char *cell = pool->cells, *end = cell + pool->touched * size; cell < end; cell += size) {
        if (!((refl_object *)(void *)cell)->detail.home)
            continue;
        const uintptr_t target = (uintptr_t)refl_load_pointer(cell + offset);
        if (REFL_UNLIKELY(target - window.first <= window.last - window.first) &&
            refl_object_lives((refl_object *)(void *)cell))
            REFL_TRY(tracer->reference(tracer->context, step->type, cell + offset));
    }
    return REFL_OK;
}

static refl_status search_plainly(const refl_pool *pool, const refl_plan *plan, refl_window window,
                                  const refl_tracer *tracer)
{
    for (const refl_step *step = plan->strings; step < plan->end; step++)
        if (refl_is_plain_reference(step))
            REFL_TRY(search_column(pool, step, window, tracer));
    return REFL_OK;
}

static refl_status search_fully(const refl_pool *pool, const refl_tracer *tracer)
{
    for (size_t cell = 0; cell < pool->touched; cell++)
        if (refl_object_lives(refl_pool_cell(pool, cell)))
            REFL_TRY(refl_trace(pool->home.type, refl_pool_cell(pool, cell), 1, tracer));
    return REFL_OK;
}

refl_status refl_search_kin(refl_kin *kin, refl_window window, const refl_tracer *tracer)
{
    const refl_plan *plan = refl_plan_of(kin->type);
    if (!plan)
        return refl_failure();
    const bool is_plain = refl_refers_plainly(kin, plan);
    for (size_t i = 0; plan->refers && i < kin->pools.count; i++) {
        const refl_pool *pool = refl_kin_pool(kin, i);
        if (pool)
            REFL_TRY(is_plain ? search_plainly(pool, plan, window, tracer)
                              : search_fully(pool, tracer));
    }
    return REFL_OK;
}

static refl_status search_value(refl_value *value, const refl_tracer *tracer)
{
    return value->kind < REFL_VALUE_LIST ? REFL_OK
                                         : refl_trace(refl_value_ref(value).type, value, 1, tracer);
}

refl_status refl_search_metadata(const refl_extras *extras, const refl_tracer *tracer)
{
    for (refl_datum *datum = refl_first_datum(extras); datum; datum = refl_next_datum(datum))
        REFL_TRY(search_value(&datum->value, tracer));
    return REFL_OK;
}

refl_status refl_search_queue(refl_world *world, const refl_tracer *tracer)
{
    refl_queue_take_posted(world);
    for (refl_job *job = world->first_job; job; job = job->next)
        for (size_t i = 0; i < job->count; i++)
            REFL_TRY(search_value(&job->arguments[i], tracer));
    return REFL_OK;
}

refl_status refl_search_roots(const refl_world *world, const refl_tracer *tracer)
{
    const refl_ref *roots = world->roots.items;
    for (size_t i = 0; i < world->roots.count; i++)
        REFL_TRY(refl_trace(roots[i].type, roots[i].ptr, 1, tracer));
    return REFL_OK;
}

refl_status refl_search_outside(refl_world *world, const refl_tracer *tracer)
{
    for (const refl_extras *extras = world->holders; extras; extras = extras->next_holder)
        REFL_TRY(refl_search_metadata(extras, tracer));
    REFL_TRY(refl_search_roots(world, tracer));
    return refl_search_queue(world, tracer);
}

refl_status refl_world_add_root(refl_world *world, refl_ref root)
{
    if (!world)
        return refl_fail_null("the world");
    REFL_TRY(refl_check_ref(root));
    if (root.type->flags & REFL_FLAG_IDENTITY)
        return refl_fail(REFL_ERROR_TYPE, "%s is an object; keep it with refl_retain",
                         root.type->name);
    if (root.type->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(root.type);
    refl_ref *added = refl_plan_of(root.type) ? refl_pile_push(&world->roots, sizeof root) : NULL;
    if (!added)
        return refl_failure();
    *added = root;
    return REFL_OK;
}

refl_status refl_world_remove_root(refl_world *world, refl_ref root)
{
    if (!world)
        return refl_fail_null("the world");
    refl_ref *roots = world->roots.items;
    for (size_t i = world->roots.count; i-- > 0;) {
        if (roots[i].ptr == root.ptr && roots[i].type == root.type) {
            roots[i] = roots[--world->roots.count];
            return REFL_OK;
        }
    }
    return refl_fail(REFL_ERROR_NOT_FOUND, "the instance is not a root of this world");
}

bool refl_world_has_root(const refl_world *world, const void *instance)
{
    const refl_ref *roots = world ? world->roots.items : NULL;
    for (size_t i = 0; roots && i < world->roots.count; i++)
        if ((uintptr_t)instance - (uintptr_t)roots[i].ptr < roots[i].type->size)
            return true;
    return false;
}
