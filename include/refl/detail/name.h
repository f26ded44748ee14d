/// An index of names that is read without a lock. Not part of the API.
///
/// A name's two ends, its middle and its length stand for it, and one multiplication picks
/// its slot. For a literal the compiler folds all but that multiplication into constants.
#ifndef REFL_DETAIL_NAME_H
#define REFL_DETAIL_NAME_H

#include <refl/detail/compiler.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    REFL_SHORT_NAME = 16 ///< `ends` and `middle` hold the whole of a name up to this long
};

typedef struct refl_name {
    uint64_t ends, middle;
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

/// The four bytes that lie `inset` from the start of a name, and the four as far from its end.
REFL_INLINE uint64_t refl_name_pair(const char *text, size_t length, size_t inset)
{
    return refl_load32(text + inset) | (uint64_t)refl_load32(text + length - 4 - inset) << 32;
}

REFL_INLINE refl_name refl_name_of(const char *text, size_t length)
{
    // GCC would otherwise warn of loads from a short array that its length rules out.
    if (!__builtin_constant_p(length))
        REFL_OPAQUE(text);
    refl_name name = {0, 0, length, text};
    if (REFL_LIKELY(length >= 4)) {
        name.ends = refl_name_pair(text, length, 0);
        // An inset of 0, 4 or 8 covers up to 16 bytes with no branch for mixed lengths to miss.
        name.middle = refl_name_pair(text, length, length / 8 * 4);
        for (size_t at = 4; REFL_UNLIKELY(length > REFL_SHORT_NAME) && at + 8 <= length; at += 8)
            name.middle = refl_mix(name.middle) + refl_load64(text + at);
    } else if (length > 0) {
        const unsigned char *bytes = (const unsigned char *)text;
        name.ends = bytes[0] | (uint64_t)bytes[length / 2] << 8 | (uint64_t)bytes[length - 1] << 16;
    }
    return name;
}

REFL_INLINE uint64_t refl_name_hash(const refl_name *name)
{
    return name->ends + name->middle * REFL_GOLDEN;
}

/// Zero if the names are equal but for the middle of a long one. It takes no branch.
REFL_INLINE uint64_t refl_name_difference(const refl_name *stored, const refl_name *name)
{
    // `ends` alone hold a name of up to eight bytes.
    const bool ends_are_all = __builtin_constant_p(name->length) && name->length <= 8;
    return (stored->ends ^ name->ends) | (stored->length ^ name->length) |
           (ends_are_all ? 0 : stored->middle ^ name->middle);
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
