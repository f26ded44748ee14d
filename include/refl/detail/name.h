/// An index of names that is read without a lock. Not part of the API.
///
/// A name's first and last eight bytes and its length stand for it, and one multiplication picks
/// its slot. For a literal the compiler folds all but that multiplication into constants.
#ifndef REFL_DETAIL_NAME_H
#define REFL_DETAIL_NAME_H

#include <refl/detail/compiler.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    REFL_SHORT_NAME = 16
}; ///< `head` and `tail` hold the whole of a name up to this long

typedef struct refl_name {
    uint64_t head, tail;
    size_t length;
    const char *text;
} refl_name;

/// Open addressing. An empty slot points to a name of impossible length, so no slot is NULL.
typedef struct refl_index {
    const refl_name **slots;
    uint64_t seed;
    unsigned shift;
} refl_index;

#define REFL_GOLDEN UINT64_C(0x9E3779B97F4A7C15)

REFL_INLINE uint64_t refl_mix(uint64_t x)
{
    x *= REFL_GOLDEN;
    return x ^ (x >> 32);
}

REFL_INLINE refl_name refl_name_of(const char *text, size_t length)
{
    refl_name name = {0, 0, length, text};
    if (REFL_LIKELY(length >= 4)) {
        // Four overlapping loads cover any length from 4 to 16 without a branch.
        const size_t inner = (size_t)(length >= 8) * 4;
        name.head = refl_load32(text) | (uint64_t)refl_load32(text + length - 4) << 32;
        name.tail = refl_load32(text + inner) | (uint64_t)refl_load32(text + length - 4 - inner)
                                                    << 32;
        for (size_t at = 8; REFL_UNLIKELY(at + 8 < length); at += 8)
            name.tail = refl_mix(name.tail) + refl_load64(text + at);
    } else if (length > 0) {
        const unsigned char *bytes = (const unsigned char *)text;
        name.head = bytes[0] | (uint64_t)bytes[length / 2] << 8 | (uint64_t)bytes[length - 1] << 16;
    }
    return name;
}

REFL_INLINE uint64_t refl_name_hash(const refl_name *name)
{
    return name->head + name->tail * REFL_GOLDEN;
}

/// Zero if the names are equal but for the middle of a long one. It takes no branch.
REFL_INLINE uint64_t refl_name_difference(const refl_name *stored, const refl_name *name)
{
    // `head` alone holds a name of up to eight bytes.
    const bool head_is_all = __builtin_constant_p(name->length) && name->length <= 8;
    return (stored->head ^ name->head) | (stored->length ^ name->length) |
           (head_is_all ? 0 : stored->tail ^ name->tail);
}

REFL_INLINE bool refl_name_equal(const refl_name *stored, const refl_name *name)
{
    return REFL_LIKELY(refl_name_difference(stored, name) == 0) &&
           (REFL_LIKELY(name->length <= REFL_SHORT_NAME) ||
            __builtin_memcmp(stored->text, name->text, name->length) == 0);
}

/// The first slot to try, which is the right one for nearly every name.
REFL_INLINE size_t refl_index_home(const refl_index *index, const refl_name *name)
{
    return (size_t)(refl_name_hash(name) * index->seed >> index->shift);
}

#endif
