/// The insides of a world and of its objects.
#ifndef REFL_OBJECT_WORLD_H
#define REFL_OBJECT_WORLD_H

#include "object/pool.h"
#include "object/slots.h"

/// What a higher layer hangs on an object or a world. `end` runs when that is destroyed or freed.
typedef struct refl_attachment {
    void (*end)(struct refl_attachment *self);
} refl_attachment;

/// What only some objects need. It keeps its address until the object is freed.
typedef struct refl_extras {
    struct refl_channel *channels; // the signals that have been connected to or added
    struct refl_link *incoming;    // the connections that have this object as their receiver
    struct refl_keyed *metadata;
    refl_attachment *resource;
    struct refl_extras *next_holder, **holder_at; // in the world's `holders`
} refl_extras;

struct refl_world {
    unsigned depth;          // how many listeners, hooks and notifications are in progress
    unsigned depth_limit;    // 0 after an image has gone; changes atomically; see origin.h
    struct refl_link *ended; // connections to unlink once `depth` is 0
    refl_slots objects, links;
    refl_pile kin_by_class;         // of refl_kin *
    uint32_t first_dead, last_dead; // the slots of the objects that wait to be freed
    uint32_t number;                // no other world has had it
    const char *task;               // "flush" or the like, while one is in progress
    bool closing, needs_rebinding;
    bool dead_have_extras; // one of those that wait to be freed has
    refl_pile kins;        // of refl_kin *, in the order of their first spawn
    refl_pile spans;       // of refl_pool_span
    refl_pile roots;       // of refl_ref
    refl_pile condemned;   // of refl_id, from refl_destroy_later
    refl_extras *holders;  // those whose metadata may hold references
    struct refl_job *first_job, *last_job;
    size_t job_count;
    struct refl_job *posted; // by other threads, newest first; changes atomically
    refl_failure_handler *on_failure;
    void *failure_user;
    refl_attachment *resources;
    refl_world_watch *watches;
    refl_world *next, **listed_at; // under the lock
};

REFL_INLINE refl_kin *refl_world_kin(const refl_world *world, size_t index)
{
    return ((refl_kin **)world->kins.items)[index];
}

/// The object, living or destroyed, that has a slot, or NULL.
REFL_INLINE refl_object *refl_world_object(const refl_world *world, size_t slot)
{
    return refl_slot_at(&world->objects, slot)->item;
}

REFL_INLINE bool refl_object_lives(const refl_object *object)
{
    return object && object->detail.home && !(object->detail.state & REFL_STATE_DESTROYED);
}

REFL_INLINE void refl_object_mark(refl_object *object, unsigned bits, bool set)
{
    object->detail.state = (set ? object->detail.state | bits : object->detail.state & ~bits) & 31;
}

REFL_COLD void refl_record_not_alive(const refl_object *object);

/// Fails unless the object lives, and is no copy of one.
REFL_INLINE refl_status refl_check_alive(const refl_object *object)
{
    if (REFL_LIKELY(refl_object_lives(object) &&
                    refl_world_object(object->detail.home->world, object->detail.slot) == object))
        return REFL_OK;
    refl_record_not_alive(object);
    return refl_failure();
}

/// Fails if the value is an object that is not in `world`.
refl_status refl_check_native(const refl_world *world, const refl_value *value);

/// Fails unless the id is one that `world` gave out. It reads nothing that changes.
refl_status refl_check_id(const refl_world *world, refl_id id);

/// The extras of a living object, made on first use, or NULL with an error.
refl_extras *refl_extras_of(refl_object *object);

/// Ends the connections of the images that have gone since the last time.
void refl_world_catch_up(refl_world *world);

REFL_COLD refl_status refl_check_depth(refl_world *world);
void refl_links_sweep(refl_world *world);

/// Whether refl_world_enter would do nothing but count.
REFL_INLINE bool refl_world_is_open(const refl_world *world)
{
    return world->depth < REFL_LOAD_RELAXED(&world->depth_limit);
}

/// Bracket the user's code. In between, no object or connection is freed.
REFL_INLINE refl_status refl_world_enter(refl_world *world)
{
    if (REFL_UNLIKELY(!refl_world_is_open(world)))
        REFL_TRY(refl_check_depth(world));
    world->depth++;
    return REFL_OK;
}

/// For a caller that remembers the depth from before, which is quicker than reading it again.
REFL_INLINE void refl_world_leave_to(refl_world *world, unsigned depth)
{
    world->depth = depth;
    if (REFL_UNLIKELY(world->ended) && depth == 0)
        refl_links_sweep(world);
}

REFL_INLINE void refl_world_leave(refl_world *world)
{
    refl_world_leave_to(world, world->depth - 1);
}

/// Bracket what frees or moves objects. Beginning fails if the user's code or another task is in
/// progress. `task` is a noun.
refl_status refl_world_begin(refl_world *world, const char *task);

REFL_INLINE void refl_world_end(refl_world *world)
{
    world->task = NULL;
}

/// The failures of steps that do not stop each other. Only `count` needs a start, of 0.
typedef struct refl_failures {
    size_t count;
    refl_status code;
    char message[448];
} refl_failures;

/// Counts the last error. `_report` also passes it to the world's handler; `failures` may be NULL.
REFL_COLD void refl_failures_add(refl_failures *failures);
REFL_COLD void refl_failures_report(refl_failures *failures, refl_world *world);

/// REFL_OK, or the first failure again.
refl_status refl_failures_end(const refl_failures *failures);

#endif
