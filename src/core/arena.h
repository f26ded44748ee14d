/// Memory for things that are built all or nothing and then last for ever, such as descriptors.
#ifndef REFL_CORE_ARENA_H
#define REFL_CORE_ARENA_H

#include "core/memory.h"

/// Starts as `{0}`.
typedef struct refl_arena {
    struct refl_chunk *chunks;
    char *free;
    size_t room;
} refl_arena;

/// Zeroed memory for `count` items, or NULL with the error recorded.
void *refl_arena_array(refl_arena *arena, size_t count, size_t size);

#define REFL_ARENA_NEW(arena, T) ((T *)refl_arena_array(arena, 1, sizeof(T)))

/// A copy of `size` bytes with a zero after them, or NULL with the error recorded.
void *refl_arena_copy(refl_arena *arena, const void *bytes, size_t size);

/// Ends the arena: keeps its memory for ever, where leak checkers can see it, or frees it.
void refl_arena_close(refl_arena *arena, bool keep);

#endif
