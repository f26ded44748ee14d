/// What the code that handles several digits in one word or vector register has in common.
#ifndef REFL_VALUE_NUMBER_LANES_H
#define REFL_VALUE_NUMBER_LANES_H

#include <refl/detail/compiler.h>

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// The character '0' in every byte of a word.
#define REFL_EIGHT_ZEROS UINT64_C(0x3030303030303030)

enum {
    REFL_TEN_TO_8 = 100000000
};
#define REFL_TEN_TO_16 UINT64_C(10000000000000000)

enum {
    REFL_MASK_LENGTH = 24
};

/// REFL_MASK_LENGTH bytes of ones, then as many of zeros.
extern const uint64_t refl_byte_masks[2 * REFL_MASK_LENGTH / 8];

/// REFL_MASK_LENGTH bytes, of which the first `count` are ones and the rest zeros.
REFL_INLINE const char *refl_mask_of_first(unsigned count)
{
    return (const char *)refl_byte_masks + REFL_MASK_LENGTH - count;
}

/// The top bit of each byte of `word`, side by side.
REFL_INLINE uint32_t refl_top_bits(uint64_t word)
{
    return (uint32_t)(((word & UINT64_C(0x8080808080808080)) * UINT64_C(0x0002040810204081)) >> 56);
}

/// Factors for eight 16-bit lanes. Where GCC can see their values it replaces each multiplication
/// with a slower chain of shifts.
extern const struct refl_lane_factors {
    _Alignas(16) uint16_t hundred[8];
    uint16_t split_tens[8]; ///< 10 * 256 - 1
    uint16_t join_tens[8];  ///< 10 * 256 + 1
} refl_lane_factors;

#ifdef __SSE2__
REFL_INLINE __m128i refl_load128(const void *from)
{
    return _mm_loadu_si128(from);
}
#endif

#endif
