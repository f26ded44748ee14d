/// What every object starts with. Calls read it, so it lies below object.h. Not part of the API.
#ifndef REFL_DETAIL_OBJECT_HEADER_H
#define REFL_DETAIL_OBJECT_HEADER_H

#include <refl/type.h>

REFL_BEGIN_DECLARATIONS

/// What the objects of one pool share.
typedef struct refl_home {
    const refl_type *type;
    struct refl_world *world;
} refl_home;

/// The bits of a header's `state`.
enum {
    REFL_STATE_QUEUED = 1 << 0,     // by refl_destroy_later
    REFL_STATE_DESTROYING = 1 << 1, // it is being told, and still lives
    REFL_STATE_DESTROYED = 1 << 2,  // only its storage is left
    REFL_STATE_UNREACHED = 1 << 3,  // by the collection in progress
    REFL_STATE_UNBORN = 1 << 4,     // it has not had REFL_EVENT_SPAWNED
};

typedef struct refl_object_header {
    refl_home *home; // NULL in an instance that was never spawned
    struct refl_extras *extras;
    uint32_t slot;
    unsigned state : 5, retains : 27;
} refl_object_header;

/// Whether a ref, neither part of which is NULL, leads to a living object of exactly its type.
REFL_INLINE bool refl_is_whole_object(refl_ref ref)
{
    if (REFL_UNLIKELY(!(ref.type->flags & REFL_FLAG_IDENTITY)))
        return false;
    void *instance = ref.ptr;
    REFL_OPAQUE(instance); // or the compiler warns that other instances are too short for a header
    const refl_object_header *header = (const refl_object_header *)instance;
    return REFL_LIKELY(header->home) && REFL_LIKELY(header->home->type == ref.type) &&
           REFL_LIKELY(!(header->state & REFL_STATE_DESTROYED));
}

REFL_END_DECLARATIONS

#endif
