/// Making, flushing and freeing worlds.
#include "object/world.h"

#include "object/life.h"
#include "object/origin.h"
#include "object/queue.h"
#include "object/reclaim.h"
#include "object/reload.h"

#include <stdio.h>
#include <string.h>

refl_world *refl_world_new(void)
{
    refl_link_objects();
    refl_world *world = refl_allocate(sizeof *world, REFL_ALIGNOF(refl_world));
    if (!world)
        return NULL;
    *world = (refl_world){.depth_limit = REFL_MAX_NESTING};
    if (refl_world_enrol(world) == REFL_OK)
        return world;
    refl_free(world);
    return NULL;
}

refl_status refl_check_depth(refl_world *world)
{
    refl_world_catch_up(world);
    if (world->depth < REFL_MAX_NESTING)
        return REFL_OK;
    return refl_fail(REFL_ERROR_LIMIT,
                     "emits and notifications are nested more than %d deep; defer one",
                     REFL_MAX_NESTING);
}

refl_status refl_world_begin(refl_world *world, const char *task)
{
    if (!world)
        return refl_fail_null("the world");
    if (refl_call_is_running())
        return refl_fail(REFL_ERROR_STATE, "a %s cannot run during a call", task);
    if (world->task || world->depth > 0)
        return refl_fail(REFL_ERROR_STATE, "a %s cannot run during %s%s", task,
                         world->task ? "a " : "an emit or a notification",
                         world->task ? world->task : "");
    world->task = task;
    return REFL_OK;
}

void refl_watch_world(refl_world_watch *watch, refl_world *world)
{
    if (watch->world) {
        *watch->detail.at = watch->detail.next;
        if (watch->detail.next)
            watch->detail.next->detail.at = watch->detail.at;
    }
    *watch = (refl_world_watch){.world = world};
    if (!world)
        return;
    watch->detail.next = world->watches;
    watch->detail.at = &world->watches;
    if (world->watches)
        world->watches->detail.at = &watch->detail.next;
    world->watches = watch;
}

refl_status refl_world_free(refl_world *world)
{
    if (!world)
        return REFL_OK;
    REFL_TRY(refl_world_begin(world, "world's freeing"));
    world->closing = true;
    for (size_t slot = 1; slot < world->objects.all.count; slot++)
        if (refl_object_lives(refl_world_object(world, slot)))
            refl_destroy(refl_world_object(world, slot));
    refl_queue_clear(world);
    refl_clear_roots(world);
    refl_reclaim_unreferenced(world);
    refl_queue_clear(world); // of the tasks that fini hooks posted
    if (world->resources)
        world->resources->end(world->resources);
    while (world->watches)
        refl_watch_world(world->watches, NULL);
    refl_kins_free(world);
    refl_world_withdraw(world);
    refl_pile_free(&world->objects.all);
    refl_pile_free(&world->links.all);
    refl_pile_free(&world->roots);
    refl_pile_free(&world->condemned);
    refl_free(world);
    return REFL_OK;
}

/// The objects that these destructions queue stay queued.
static void destroy_condemned(refl_world *world)
{
    const size_t count = world->condemned.count;
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        void *object = refl_find_object(world, ((refl_id *)world->condemned.items)[i]);
        if (object)
            refl_destroy(object);
    }
    refl_id *ids = world->condemned.items;
    world->condemned.count -= count;
    memmove(ids, ids + count, world->condemned.count * sizeof *ids);
}

refl_status refl_world_flush(refl_world *world)
{
    REFL_TRY(refl_world_begin(world, "flush"));
    refl_failures failures;
    failures.count = 0;
    if (!refl_world_is_open(world) || world->needs_rebinding)
        refl_world_rebind(world);
    refl_queue_run(world, &failures);
    destroy_condemned(world);
    if (refl_reclaim(world) != REFL_OK)
        refl_failures_add(&failures);
    refl_world_end(world);
    return refl_failures_end(&failures);
}

void refl_world_on_failure(refl_world *world, refl_failure_handler *handler, void *user)
{
    if (world) {
        world->on_failure = handler;
        world->failure_user = user;
    }
}

void refl_failures_add(refl_failures *failures)
{
    if (failures->count++ == 0) {
        failures->code = refl_failure();
        (void)snprintf(failures->message, sizeof failures->message, "%s",
                       refl_last_error()->message);
    }
}

void refl_failures_report(refl_failures *failures, refl_world *world)
{
    if (failures)
        refl_failures_add(failures);
    if (world->on_failure && world->depth < REFL_MAX_NESTING) {
        world->depth++;
        world->on_failure(world->failure_user, refl_last_error());
        refl_world_leave(world);
    }
}

refl_status refl_failures_end(const refl_failures *failures)
{
    if (failures->count <= 1)
        return failures->count == 0 ? REFL_OK : refl_fail(failures->code, "%s", failures->message);
    return refl_fail(failures->code, "%s (the first of %zu failures)", failures->message,
                     failures->count);
}
