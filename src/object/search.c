#include "object/search.h"

#include "object/metadata.h"
#include "object/queue.h"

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
