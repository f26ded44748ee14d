/// Programs and shared libraries come and go, and their declarations with them.
///
/// While the module layer opens a plugin, that image is staged: its own files see what it declares,
/// and nothing else does. Replacing one image by another then happens at once, under the lock.
#ifndef REFL_CORE_IMAGE_H
#define REFL_CORE_IMAGE_H

#include "core/descriptor.h"

/// How a layer that keeps nodes of its own learns of images. Both functions run under the lock.
typedef struct refl_image_watcher {
    /// Fails if anything that the staged image declares is wrong. It publishes nothing.
    refl_status (*check)(const refl_image *staged);
    /// Forgets every node of `gone`, pending ones included, since its memory may be about to go,
    /// and takes in those of `next`, which is no longer staged. Either may be NULL. The types of
    /// `gone` already name their successors. It cannot fail;
    /// what finds no memory waits for a later use.
    void (*replace)(const refl_image *gone, const refl_image *next);
    struct refl_image_watcher *next;
    bool is_linked;
} refl_image_watcher;

/// Every registration starts with this. `watcher` is the layer's, or NULL. It takes no lock.
void refl_image_enter(refl_image *image, refl_image_watcher *watcher);

REFL_INLINE bool refl_image_is_staged(const refl_image *image)
{
    return REFL_LOAD_ACQUIRE(&image->is_staged);
}

/// Between these, the images that register on this thread are staged; `replaced` may be NULL. The
/// second gives them, the last to register first, linked by `next_staged`.
void refl_staging_begin(const refl_image *replaced);
refl_image *refl_staging_end(void);

/// Builds all that a staged image declares, and fails with what is wrong. It needs the lock.
refl_status refl_image_check(const refl_image *staged);

/// Retires what `gone` declares and publishes what `next` does; either may be NULL. If `gone` is
/// about to be unmapped, its hooks are disarmed. It needs the lock, and cannot fail.
void refl_image_replace(refl_image *gone, refl_image *next, bool unmaps);

/// The type that a reload has put in this one's place, or NULL. Safe from any thread.
REFL_INLINE const refl_type *refl_direct_successor(const refl_type *type)
{
    return REFL_LOAD_ACQUIRE(&type->detail.traits->successor);
}

#endif
