/// Building and searching the name index of <refl/detail/name.h>.
#ifndef REFL_CORE_INDEX_H
#define REFL_CORE_INDEX_H

#include "core/arena.h"

#include <refl/type.h>

#define REFL_NO_NAME (&refl_no_entry.detail.key)

extern const refl_name *refl_no_slots[2];
#define REFL_EMPTY_INDEX     \
    {                        \
        refl_no_slots, 0, 63 \
    }

/// Indexes `count` items that lie `stride` bytes apart and each start with a refl_name. Of equal
/// names only the first is indexed, so looking each one up finds the repeats. Takes linear time.
refl_status refl_index_build(refl_index *index, refl_arena *arena, const void *items, size_t count,
                             size_t stride);

/// An empty index with `1 << bits` slots. It must stay at most half full.
refl_status refl_index_init(refl_index *index, refl_arena *arena, unsigned bits);

/// The slot that holds `name`, or else the empty one where it would go.
REFL_INLINE const refl_name **refl_index_slot(const refl_index *index, const refl_name *name)
{
    for (size_t at = refl_index_home(index, name);;
         at = (at + 1) & (size_t)(UINT64_MAX >> index->shift)) {
        const refl_name *stored = REFL_LOAD_ACQUIRE(&index->slots[at]);
        if (REFL_LIKELY(refl_name_equal(stored, name)) || stored == REFL_NO_NAME)
            return &index->slots[at];
    }
}

/// The item with that name, or NULL.
const void *refl_index_find(const refl_index *index, const char *text, size_t length);

/// refl_index_find for hot paths: a short name in its first slot needs no call.
REFL_INLINE const void *refl_index_find_inline(const refl_index *index, const char *text,
                                               size_t length)
{
    if (REFL_LIKELY(length <= REFL_SHORT_NAME)) {
        const refl_name name = refl_name_of(text, length);
        const refl_name *first = REFL_LOAD_ACQUIRE(&index->slots[refl_index_home(index, &name)]);
        if (REFL_LIKELY(refl_name_equal(first, &name)))
            return first;
    }
    return refl_index_find(index, text, length);
}

#endif
