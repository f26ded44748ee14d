/// What replacing a plugin's code needs from a world.
///
/// Work between refl_world_begin and refl_world_end. refl_reclaim first leaves only living objects.
/// Then, for each object that has to change its type: take a cell with refl_cell_new, fill in its
/// members. If anything fails, pass the cells to refl_cell_free. Otherwise call refl_object_replace
/// for each, rewrite the references to them, call refl_world_rebind, and free the old cells.
#ifndef REFL_OBJECT_RELOAD_H
#define REFL_OBJECT_RELOAD_H

#include "object/world.h"

/// Room for an object of `type` with its members all zero, or NULL with an error. It knows its type
/// and world and counts as destroyed: it has no id, and no listing or collection meets it.
refl_object *refl_cell_new(refl_world *world, const refl_type *type);

/// Frees such a cell, or one that refl_object_replace has left. It finalises nothing.
void refl_cell_free(refl_object *cell);

/// Makes `cell` the object that `old` was, with its id, retain count, connections, metadata and
/// queued work. `old` is left as a cell with its members. It cannot fail.
void refl_object_replace(refl_object *old, refl_object *cell);

/// After refl_image_replace: ends the callbacks and drops the tasks of images that have gone. Then
/// it looks up each connection's signal and method again, and ends those for which one is gone or
/// no longer fits. Methods are found by name at each run, so they follow a reload by themselves.
///
/// Other worlds need no call: each stops running such callbacks at once,
/// and rebinds at its next flush.
void refl_world_rebind(refl_world *world);

/// Visits each value that the world holds outside objects' members: metadata and queued arguments.
/// `visit` may replace the value, and a failure ends the walk. Roots are in `world->roots`.
refl_status refl_world_each_value(refl_world *world,
                                  refl_status (*visit)(void *context, refl_value *value),
                                  void *context);

#endif
