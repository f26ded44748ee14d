/// Which program or library a callback came from, so that it is not called once that has gone.
///
/// A world belongs to its own thread, so the thread that retires an image only trips a flag in
/// each. The world then ends the image's connections before it runs any more of the user's code.
#ifndef REFL_OBJECT_ORIGIN_H
#define REFL_OBJECT_ORIGIN_H

#include "object/world.h"

/// It is never freed. Its members change atomically.
typedef struct refl_origin {
    struct refl_origin *next;
    const refl_image *image; // NULL once that has gone
    bool is_unmapped;
} refl_origin;

/// NULL with an error. Safe from any thread.
const refl_origin *refl_origin_of(refl_image *image);

/// All that there have been, newest first.
const refl_origin *refl_first_origin(void);

REFL_INLINE bool refl_origin_is_gone(const refl_origin *origin)
{
    return origin && !REFL_LOAD_ACQUIRE(&origin->image);
}

/// Calls `release`, unless it is NULL or its code is no longer there.
void refl_origin_release(const refl_origin *origin, void (*release)(void *user), void *user);

/// Enter a new world, which gets its number, among those that are told; and take it out.
refl_status refl_world_enrol(refl_world *world);
void refl_world_withdraw(refl_world *world);

#endif
