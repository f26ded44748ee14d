/// Allocation inside the library. A function that returns NULL has recorded the error.
#ifndef REFL_CORE_MEMORY_H
#define REFL_CORE_MEMORY_H

#include "core/error.h"

#include <refl/memory.h>
#include <stdbool.h>
#include <stdlib.h>

#define REFL_BASIC_ALIGN REFL_ALIGNOF(max_align_t)

/// True once the first allocation has settled on malloc and free.
extern bool refl_uses_malloc;

/// The system's block with more than the basic alignment, and its free, which takes malloc's too.
#ifdef _WIN32
void *refl_system_aligned(size_t size, size_t align);
void refl_system_free(void *block);
#elif defined(_NEWLIB_VERSION) // its aligned_alloc needs a function that only systems provide
#include <malloc.h>
#define refl_system_aligned(size, align) memalign(align, size)
#define refl_system_free free
#else
#define refl_system_aligned(size, align) aligned_alloc(align, refl_align_up(size, align))
#define refl_system_free free
#endif

/// refl_allocate and refl_free for hot paths.
REFL_INLINE void *refl_allocate_inline(size_t size, size_t align)
{
    const bool is_usual = REFL_LIKELY(REFL_LOAD_RELAXED(&refl_uses_malloc)) &&
                          REFL_LIKELY(align <= REFL_BASIC_ALIGN) &&
                          REFL_LIKELY(size - 1 < PTRDIFF_MAX);
    void *block = is_usual ? malloc(size) : NULL;
    return REFL_LIKELY(block) ? block : refl_allocate(size, align);
}

REFL_INLINE void refl_free_inline(void *block)
{
    if (REFL_LIKELY(REFL_LOAD_RELAXED(&refl_uses_malloc)))
        refl_system_free(block);
    else
        refl_free(block);
}

/// Resizes `block`, which may be NULL, from `old_count` to `count` items. On failure, which
/// includes a size that overflows, the block stays as it was.
void *refl_reallocate(void *block, size_t old_count, size_t count, size_t size, size_t align);

/// A terminated copy of `length` bytes.
char *refl_string_copy(const char *text, size_t length);

/// A growing array of items of one size, which may start in the caller's storage.
typedef struct refl_pile {
    void *items;
    size_t count, capacity;
    bool allocated;
} refl_pile;

/// An empty pile that uses `array` until it outgrows it. `{0}` is an empty pile too.
#define REFL_PILE_IN(array) ((refl_pile){array, 0, sizeof(array) / sizeof *(array), false})

bool refl_pile_grow(refl_pile *pile, size_t size);

/// Adds an uninitialised item.
REFL_INLINE void *refl_pile_push(refl_pile *pile, size_t size)
{
    if (REFL_UNLIKELY(pile->count == pile->capacity) && !refl_pile_grow(pile, size))
        return NULL;
    return (char *)pile->items + size * pile->count++;
}

REFL_INLINE void refl_pile_free(refl_pile *pile)
{
    if (pile->allocated)
        refl_free(pile->items);
}

/// Copies `size` bytes as two blocks, which overlap unless `size` is twice `block`.
REFL_INLINE void refl_copy_ends(char *to, const char *from, size_t size, size_t block)
{
    __builtin_memcpy(to, from, block);
    __builtin_memcpy(to + size - block, from + size - block, block);
}

/// memcpy without the call, which costs more than the copy of a typical struct.
REFL_INLINE void refl_copy_bytes(void *to, const void *from, size_t size)
{
    if (size - 64 <= 64)
        refl_copy_ends(to, from, size, 64);
    else if (size - 32 < 32)
        refl_copy_ends(to, from, size, 32);
    else if (size - 16 < 16)
        refl_copy_ends(to, from, size, 16);
    else if (size - 8 < 8)
        refl_copy_ends(to, from, size, 8);
    else if (size - 4 < 4)
        refl_copy_ends(to, from, size, 4);
    else
        __builtin_memcpy(to, from, size);
}

/// memset to zero without the call.
REFL_INLINE void refl_zero_bytes(void *to, size_t size)
{
    static const char zeros[128] = {0};
    if (size - 16 <= 16) {
        __builtin_memset(to, 0, 16);
        __builtin_memset((char *)to + size - 16, 0, 16);
    } else if (size - 8 < 8) {
        refl_store64(to, 0);
        refl_store64((char *)to + size - 8, 0);
    } else if (size <= sizeof zeros) {
        refl_copy_bytes(to, zeros, size);
    } else {
        __builtin_memset(to, 0, size);
    }
}

/// Rounds `size` up to a multiple of `align`, a power of two.
REFL_INLINE size_t refl_align_up(size_t size, size_t align)
{
    return (size + align - 1) & ~(align - 1);
}

/// Drops const from what the library itself created, or what the caller is known not to change.
REFL_INLINE void *refl_unconst(const void *pointer)
{
    return (void *)(uintptr_t)pointer;
}

#endif
