/// Splits numbers into decimal digits, eight or sixteen at a time.
#ifndef REFL_VALUE_NUMBER_SPREAD_H
#define REFL_VALUE_NUMBER_SPREAD_H

#include "value/number_lanes.h"

#include <stdint.h>

/// The values of sixteen digits, one in each byte, starting in the lowest byte of `first`.
typedef struct refl_digits {
    uint64_t first;
    uint64_t second;
    uint32_t nonzero; ///< bit i is set if digit i is not zero
} refl_digits;

/// The first four digits of `value`, which is below 10^8, in the low half and the rest in the high.
REFL_INLINE uint64_t refl_split_in_fours(uint64_t value)
{
    const uint64_t upper = (value * 109951163) >> 40;
    return value * (UINT64_C(1) << 32) + upper * (1 - (UINT64_C(10000) << 32));
}

// refl_spread_sixteen gives the digits of `upper` and then of `lower`, each below 10^8.
// refl_spread_eight gives those of one such number, as in refl_digits.first.
#ifdef __SSE2__

REFL_INLINE __m128i refl_spread_fours(__m128i fours)
{
    const __m128i hundreds = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi16(5243)), 3);
    const __m128i rest =
        _mm_sub_epi16(fours, _mm_mullo_epi16(hundreds, refl_load128(refl_lane_factors.hundred)));
    const __m128i twos = _mm_or_si128(hundreds, _mm_slli_epi32(rest, 16));
    const __m128i tens = _mm_mulhi_epu16(twos, _mm_set1_epi16(6554));
    return _mm_sub_epi16(_mm_slli_epi16(twos, 8),
                         _mm_mullo_epi16(tens, refl_load128(refl_lane_factors.split_tens)));
}

REFL_INLINE uint64_t refl_spread_eight(uint64_t value)
{
    const __m128i digits =
        refl_spread_fours(_mm_set_epi64x(0, (long long)refl_split_in_fours(value)));
    return refl_load64(&digits);
}

REFL_INLINE refl_digits refl_spread_sixteen(uint64_t upper, uint64_t lower)
{
    const __m128i digits = refl_spread_fours(_mm_set_epi64x((long long)refl_split_in_fours(lower),
                                                            (long long)refl_split_in_fours(upper)));
    const __m128i second = _mm_unpackhi_epi64(digits, digits);
    const int nonzero = _mm_movemask_epi8(_mm_cmpgt_epi8(digits, _mm_setzero_si128()));
    return (refl_digits){refl_load64(&digits), refl_load64(&second), (uint32_t)nonzero};
}

#else

REFL_INLINE uint64_t refl_spread_eight(uint64_t value)
{
    // Each round leaves a quotient in the low half of every lane and the remainder in the high.
    const uint64_t fours = refl_split_in_fours(value);
    const uint64_t hundreds = ((fours * 10486) >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = (fours << 16) - hundreds * (100 * 0x10000 - 1);
    const uint64_t tens = ((twos * 103) >> 10) & UINT64_C(0x000f000f000f000f);
    return (twos << 8) - tens * (10 * 0x100 - 1);
}

REFL_INLINE refl_digits refl_spread_sixteen(uint64_t upper, uint64_t lower)
{
    const uint64_t carry = UINT64_C(0x7f7f7f7f7f7f7f7f);
    const uint64_t first = refl_spread_eight(upper);
    const uint64_t second = refl_spread_eight(lower);
    return (refl_digits){first, second,
                         refl_top_bits(first + carry) | refl_top_bits(second + carry) << 8};
}

#endif

#endif
