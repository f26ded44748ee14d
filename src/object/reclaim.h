/// Freeing destroyed objects. These functions are for use inside a task.
#ifndef REFL_OBJECT_RECLAIM_H
#define REFL_OBJECT_RECLAIM_H

#include "object/world.h"

/// Sets the references to destroyed objects, and into what they own, to NULL, and then finalises
/// and frees those objects. Any that their fini hooks destroy wait for the next time. After a
/// failure they all do.
refl_status refl_reclaim(refl_world *world);

/// The same, for when nothing is left that could refer to them.
void refl_reclaim_unreferenced(refl_world *world);

/// Sets the roots' references to destroyed objects to NULL. It needs no memory.
void refl_clear_roots(refl_world *world);

#endif
