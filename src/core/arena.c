#include "core/arena.h"

#include <string.h>

enum {
    CHUNK_SIZE = 1024
};

struct refl_chunk {
    _Alignas(max_align_t) struct refl_chunk *next; // the memory follows
};

static struct refl_chunk *kept;

void *refl_arena_array(refl_arena *arena, size_t count, size_t size)
{
    if (size > 0 && count > PTRDIFF_MAX / 2 / size) {
        refl_record_no_memory();
        return NULL;
    }
    const size_t needed = refl_align_up(count * size, REFL_BASIC_ALIGN);
    char *items = arena->free;
    if (!items || needed > arena->room) {
        const size_t room = needed > CHUNK_SIZE ? needed : CHUNK_SIZE;
        struct refl_chunk *chunk = refl_allocate(sizeof *chunk + room, REFL_BASIC_ALIGN);
        if (!chunk)
            return NULL;
        chunk->next = arena->chunks;
        items = (char *)(chunk + 1);
        *arena = (refl_arena){chunk, items, room};
    }
    arena->free += needed;
    arena->room -= needed;
    return memset(items, 0, needed);
}

void *refl_arena_copy(refl_arena *arena, const void *bytes, size_t size)
{
    void *copy = refl_arena_array(arena, size + 1, 1);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

static void keep_chunk(struct refl_chunk *chunk)
{
    chunk->next = REFL_LOAD_RELAXED(&kept);
    while (!REFL_REPLACE(&kept, &chunk->next, chunk)) {
    }
}

void refl_arena_close(refl_arena *arena, bool keep)
{
    while (arena->chunks) {
        struct refl_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        if (keep)
            keep_chunk(chunk);
        else
            refl_free(chunk);
    }
    *arena = (refl_arena){0};
}
