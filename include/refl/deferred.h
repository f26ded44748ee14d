/// Work that waits for the next refl_world_flush. See object.h for what `object` may be.
///
/// Queued work owns copies of its name and its arguments. Objects among those are not copied: they
/// are kept alive, and become nil if they are destroyed and freed first. The target is not kept
/// alive, and if it is gone when its turn comes the work is dropped, which is no failure. A call
/// that fails queues nothing. All but the refl_post functions belong to the world's thread.
#ifndef REFL_DEFERRED_H
#define REFL_DEFERRED_H

#include <refl/object.h>

REFL_BEGIN_DECLARATIONS

typedef enum refl_work {
    REFL_WORK_SET,  ///< refl_set of one value to a name or path
    REFL_WORK_CALL, ///< refl_call of a method, whose result is dropped
    REFL_WORK_EMIT,
} refl_work;

/// Queue refl_set, refl_call or refl_emit. An unknown method or signal, and a signal's arguments
/// that do not fit, fail now; anything else fails in the flush.
#define refl_set_later(object, path, value) REFL_LATER_(REFL_WORK_SET, object, path, value)
#define refl_call_later(object, ...) REFL_LATER_(REFL_WORK_CALL, object, __VA_ARGS__)
#define refl_emit_later(object, ...) REFL_LATER_(REFL_WORK_EMIT, object, __VA_ARGS__)
refl_status refl_defer(refl_work work, void *object, const char *name, const refl_value *args,
                       size_t count);

/// The same from any thread, for the object with that id, while the world is not being freed. One
/// thread's posts keep their order. Only the id's world is checked now. No argument may be, or
/// refer to, an object, as another thread may not touch those: pass its id.
#define refl_post_set(world, id, path, value) REFL_POST_(REFL_WORK_SET, world, id, path, value)
#define refl_post_call(world, id, ...) REFL_POST_(REFL_WORK_CALL, world, id, __VA_ARGS__)
#define refl_post_emit(world, id, ...) REFL_POST_(REFL_WORK_EMIT, world, id, __VA_ARGS__)
refl_status refl_post_work(refl_work work, refl_world *world, refl_id id, const char *name,
                           const refl_value *args, size_t count);

/// Queues a function, from any thread. `release`, unless it is NULL or this fails, gets `user`
/// after the function has run or been dropped.
typedef refl_status refl_task(void *user, refl_world *world);
REFL_INLINE refl_status refl_post(refl_world *world, refl_task *task, void *user,
                                  void (*release)(void *user));

/// How much work the next flush would run, posts included; 0 for NULL.
size_t refl_world_pending(refl_world *world);

/* ---- Not part of the API ---- */

refl_status refl_post_from(refl_image *image, refl_world *world, refl_task *task, void *user,
                           void (*release)(void *user));

REFL_INLINE refl_status refl_post(refl_world *world, refl_task *task, void *user,
                                  void (*release)(void *user))
{
    return refl_post_from(&refl_this_image, world, task, user, release);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of an argument list.
#define REFL_LATER_(work, object, ...) REFL_WITH_VALUES_(REFL_SPREAD_, (refl_defer, work, object), __VA_ARGS__, )
#define REFL_POST_(work, world, id, ...) \
    REFL_WITH_VALUES_(REFL_SPREAD_, (refl_post_work, work, world, id), __VA_ARGS__, )
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

REFL_END_DECLARATIONS

#endif
