/// Spawning, destroying, retaining and notifying objects.
#include "object/life.h"

#include "core/registry.h"
#include "core/suggest.h"
#include "object/link.h"
#include "value/init.h"

#include <string.h>

enum {
    MAX_RETAINS = (1 << 27) - 1
};

/// Ends the id and the connections, and leaves the storage to the next flush or collection.
REFL_INLINE void bury(refl_object *object)
{
    refl_pool *pool = refl_pool_of(object);
    refl_world *world = pool->home.world;
    const uint32_t number = object->detail.slot;
    refl_slot *slot = refl_slot_at(&world->objects, number);
    slot->generation++;
    slot->next = 0;
    *(world->first_dead ? &refl_slot_at(&world->objects, world->last_dead)->next
                        : &world->first_dead) = number;
    world->last_dead = number;
    object->detail.state = REFL_STATE_DESTROYED;
    object->detail.retains = 0;
    pool->kin->living--;
    pool->kin->has_dead = true;
    refl_extras *extras = object->detail.extras;
    if (REFL_LIKELY(!extras))
        return;
    world->dead_have_extras = true;
    if (extras->resource)
        extras->resource->end(extras->resource);
    refl_links_end_all(world, extras);
}

REFL_INLINE refl_kin *kin_with_room(refl_world *world, const refl_type *type)
{
    const refl_class *class = refl_class_ready(type);
    refl_kin *kin = class && class->number < world->kin_by_class.count
                        ? ((refl_kin **)world->kin_by_class.items)[class->number]
                        : NULL;
    return REFL_LIKELY(kin && kin->open) ? kin : refl_kin_with_room(world, type);
}

REFL_COLD static refl_object *refuse_spawn(const refl_world *world)
{
    if (world && world->closing)
        refl_fail(REFL_ERROR_STATE, "the world is being freed");
    else
        refl_record_null(world ? "the type" : "the world");
    return NULL;
}

static refl_status check_survived(const refl_object *object)
{
    return refl_object_lives(object)
               ? REFL_OK
               : refl_fail(REFL_ERROR_STATE, "it was destroyed while it was being spawned");
}

REFL_NOINLINE static refl_object *finish_defaults(refl_object *object)
{
    const refl_home *home = object->detail.home;
    refl_status status = refl_world_enter(home->world);
    if (status == REFL_OK) {
        status = refl_finish_instances(home->type, (char *)object, 1);
        refl_world_leave(home->world);
    }
    if (status == REFL_OK && check_survived(object) == REFL_OK)
        return object;
    refl_error_of(home->type->name);
    refl_object_discard(object);
    return NULL;
}

REFL_INLINE refl_object *create(refl_world *world, const refl_type *type, unsigned state)
{
    if (REFL_UNLIKELY(!world || !type || world->closing))
        return refuse_spawn(world);
    refl_kin *kin = kin_with_room(world, type);
    const refl_plan *plan = kin ? refl_plan_of(type) : NULL;
    if (REFL_UNLIKELY(!plan || refl_slots_reserve(&world->objects) != REFL_OK))
        return NULL;
    refl_home *home = &kin->open->home;
    refl_object *object = refl_kin_take(kin);
    kin->living++;
    *object = (refl_object){{.home = home,
                             .slot = refl_slots_take(&world->objects, object),
                             .state = state & REFL_STATE_UNBORN,
                             .retains = 1}};
    if (plan->image)
        memcpy(object + 1, (const refl_object *)plan->image + 1, type->size - sizeof *object);
    else
        memset(object + 1, 0, type->size - sizeof *object);
    if (REFL_LIKELY(!plan->finishes))
        return object;
    refl_object_mark(object, REFL_STATE_UNBORN, true);
    return finish_defaults(object);
}

refl_object *refl_object_create(refl_world *world, const refl_type *type)
{
    return create(world, type, REFL_STATE_UNBORN);
}

/// Runs the hook that the ancestor at `depth` declares, if it does.
static refl_status notify_level(refl_object *object, size_t depth, int event)
{
    const refl_type *level = object->detail.home->type->detail.ancestors[depth];
    const refl_hook *hook = refl_note_hook(level->notes, REFL_HOOK_NOTIFY);
    if (hook && refl_hook_call(hook, object, &event) != REFL_OK)
        return refl_error_of(level->name);
    return REFL_OK;
}

static refl_status notify(refl_object *object, int event, bool reversed)
{
    REFL_TRY(refl_check_alive(object));
    const refl_home *home = object->detail.home;
    const size_t last = home->type->detail.depth;
    if (!refl_hook_of(home->type, REFL_HOOK_NOTIFY))
        return REFL_OK;
    REFL_TRY(refl_world_enter(home->world));
    refl_status status = REFL_OK;
    for (size_t i = 0; i <= last && status == REFL_OK && refl_object_lives(object); i++)
        status = notify_level(object, reversed ? last - i : i, event);
    refl_world_leave(home->world);
    return status;
}

refl_status refl_notify(void *object, int event)
{
    return notify(object, event, false);
}

refl_status refl_notify_reversed(void *object, int event)
{
    return notify(object, event, true);
}

refl_status refl_object_announce(refl_object *object)
{
    const char *name = object->detail.home->type->name;
    refl_object_mark(object, REFL_STATE_UNBORN, false);
    if (refl_object_lives(object))
        REFL_TRY(notify(object, REFL_EVENT_SPAWNED, false));
    return check_survived(object) == REFL_OK ? REFL_OK : refl_error_of(name);
}

void refl_object_discard(refl_object *object)
{
    if (!refl_object_lives(object))
        return;
    const unsigned serial = refl_error_serial();
    refl_failures cause;
    cause.count = 0;
    refl_failures_add(&cause);
    if (object->detail.state & REFL_STATE_UNBORN || refl_destroy(object) != REFL_OK)
        bury(object);
    if (refl_error_serial() != serial)
        refl_failures_end(&cause);
}

REFL_NOINLINE static void *announce_or_discard(refl_object *object)
{
    if (refl_object_announce(object) == REFL_OK)
        return object;
    refl_object_discard(object);
    return NULL;
}

void *refl_spawn_type(refl_world *world, const refl_type *type)
{
    refl_object *object = create(world, type, 0);
    if (REFL_LIKELY(!object || (!object->detail.state && !refl_hook_of(type, REFL_HOOK_NOTIFY))))
        return object;
    return announce_or_discard(object);
}

REFL_COLD static void record_no_type(const char *name)
{
    const refl_type *root = refl_typeof(refl_object);
    refl_pile types = {0};
    if (root && refl_gather_types(root, &types) == REFL_OK) {
        refl_suggestion suggestion = {.wanted = name, .length = strlen(name)};
        for (size_t i = 0; i < types.count; i++)
            refl_suggest(&suggestion, ((const refl_type **)types.items)[i]->name);
        refl_fail(REFL_ERROR_NOT_FOUND, "no one type is named \"%.*s\"",
                  refl_quoted_length(name, suggestion.length), name);
        refl_fail_suggesting(&suggestion, refl_last_error()->cause);
    }
    refl_pile_free(&types);
}

const refl_type *refl_type_named(const char *name)
{
    const unsigned serial = refl_error_serial();
    const refl_type *type = name ? refl_find_type(name) : NULL;
    if (!name)
        refl_record_null("the type's name");
    else if (!type && refl_error_serial() == serial)
        record_no_type(name);
    return type;
}

void *refl_spawn_named(refl_world *world, const char *type_name)
{
    const refl_type *type = refl_type_named(type_name);
    return type ? refl_spawn_type(world, type) : NULL;
}

/// Every level and listener is told, whatever the others say.
REFL_NOINLINE static refl_status destroy_and_tell(refl_object *object)
{
    const refl_home *home = object->detail.home;
    if (object->detail.state & REFL_STATE_DESTROYING)
        return refl_fail(REFL_ERROR_STATE, "the %s is being destroyed already", home->type->name);
    REFL_TRY(refl_world_enter(home->world));
    refl_object_mark(object, REFL_STATE_DESTROYING, true);
    for (size_t depth = home->type->detail.depth; depth > 0; depth--)
        if (notify_level(object, depth, REFL_EVENT_DESTROYING) != REFL_OK)
            refl_failures_report(NULL, home->world);
    refl_emit_builtin(object, "destroying", NULL, 0);
    bury(object);
    refl_world_leave(home->world);
    return REFL_OK;
}

refl_status refl_destroy(void *object)
{
    refl_object *header = object;
    REFL_TRY(refl_check_alive(header));
    if (REFL_UNLIKELY(refl_destroying_runs_code(header)))
        return destroy_and_tell(header);
    bury(header);
    return REFL_OK;
}

refl_status refl_destroy_later(void *object)
{
    REFL_TRY(refl_check_alive(object));
    if (refl_is_queued_for_destruction(object))
        return REFL_OK;
    refl_id *id = refl_pile_push(&refl_world_of(object)->condemned, sizeof *id);
    if (!id)
        return REFL_ERROR_MEMORY;
    *id = refl_id_of(object);
    refl_object_mark(object, REFL_STATE_QUEUED, true);
    return REFL_OK;
}

bool refl_is_queued_for_destruction(const void *object)
{
    const refl_object *header = object;
    return refl_object_lives(header) && (header->detail.state & REFL_STATE_QUEUED);
}

refl_status refl_retain(void *object)
{
    refl_object *header = object;
    REFL_TRY(refl_check_alive(header));
    if (header->detail.retains == MAX_RETAINS)
        return refl_fail(REFL_ERROR_LIMIT, "the %s is retained %d times already",
                         header->detail.home->type->name, MAX_RETAINS);
    header->detail.retains++;
    refl_object_mark(header, REFL_STATE_UNREACHED, false);
    return REFL_OK;
}

refl_status refl_release(void *object)
{
    refl_object *header = object;
    REFL_TRY(refl_check_alive(header));
    if (header->detail.retains == 0)
        return refl_fail(REFL_ERROR_STATE, "the %s is not retained",
                         header->detail.home->type->name);
    header->detail.retains--;
    return REFL_OK;
}

size_t refl_retain_count(const void *object)
{
    const refl_object *header = object;
    return refl_object_lives(header) ? header->detail.retains : 0;
}
