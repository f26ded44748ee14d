/// Zeroed room for one instance, on the stack if it is small.
#ifndef REFL_VALUE_SCRATCH_H
#define REFL_VALUE_SCRATCH_H

#include "core/descriptor.h"

enum {
    REFL_SCRATCH_SIZE = 128
};

typedef struct refl_scratch {
    void *allocated;
    max_align_t room[REFL_SCRATCH_SIZE / sizeof(max_align_t)];
} refl_scratch;

/// The address for the instance, or NULL with an error. A counted array gets room for its count
/// too. Close the scratch either way.
void *refl_scratch_open(refl_scratch *scratch, const refl_type *type);

REFL_INLINE void refl_scratch_close(refl_scratch *scratch)
{
    if (scratch->allocated)
        refl_free(scratch->allocated);
}

#endif
