/// What a type can own and refer to at any depth, which lets most writes skip checks that would
/// have to go through a whole value.
#ifndef REFL_VALUE_REACH_H
#define REFL_VALUE_REACH_H

#include "core/descriptor.h"

typedef struct refl_reach {
    uint32_t generation;
    bool has_ranges;
    bool open; // it owns instances whose real types are known only when they exist
    const refl_type *const *owned, *const *targets; // the type itself is among the owned
    size_t owned_count, target_count;
} refl_reach;

/// NULL with an error.
const refl_reach *refl_reach_of(const refl_type *type);

/// Whether a reference inside a `root` may lead into a `part`. When in doubt, it may.
bool refl_may_refer(const refl_type *root, const refl_type *part);

#endif
