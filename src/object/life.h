/// The stages of an object's life, for code that has to take them one at a time.
#ifndef REFL_OBJECT_LIFE_H
#define REFL_OBJECT_LIFE_H

#include "object/world.h"

/// refl_find_type, with an error that names the nearest type of object when there is none.
const refl_type *refl_type_named(const char *name);

/// A living object with its defaults that has not been told of its spawning, or NULL with an error.
refl_object *refl_object_create(refl_world *world, const refl_type *type);

/// Sends REFL_EVENT_SPAWNED. It fails if a hook does, or if the object has been destroyed.
refl_status refl_object_announce(refl_object *object);

/// Destroys an object, if it still lives, and keeps the last error. Only one that has been
/// announced is told.
void refl_object_discard(refl_object *object);

/// Whether there may be a hook or a listener to tell.
REFL_INLINE bool refl_destroying_runs_code(const refl_object *object)
{
    return object->detail.extras || refl_hook_of(object->detail.home->type, REFL_HOOK_NOTIFY);
}

#endif
