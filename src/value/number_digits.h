/// Finds and converts runs of digits many at a time. Each function states how far it reads, which
/// does not depend on where the digits stop.
#ifndef REFL_VALUE_NUMBER_DIGITS_H
#define REFL_VALUE_NUMBER_DIGITS_H

#include "value/number_lanes.h"

#include <stdint.h>

/// The number whose eight digits are the low halves of the bytes of `word`, lowest byte first.
REFL_INLINE uint64_t refl_gather_digits(uint64_t word)
{
    const uint64_t twos = ((word & UINT64_C(0x0f0f0f0f0f0f0f0f)) * (10 * 0x100 + 1)) >> 8;
    const uint64_t fours = ((twos & UINT64_C(0x00ff00ff00ff00ff)) * (100 * 0x10000 + 1)) >> 16;
    return ((fours & UINT64_C(0x0000ffff0000ffff)) * ((UINT64_C(10000) << 32) + 1)) >> 32;
}

/// The value of the 1 to 8 digits at `at`. Reads 8 bytes.
REFL_INLINE uint64_t refl_few_digits(const char *at, unsigned count)
{
    return refl_gather_digits(refl_load64_little(at) << (64 - 8 * count));
}

/// The value of the 1 to 16 digits at `at`. Reads those, and at least 8 bytes.
REFL_INLINE uint64_t refl_many_digits(const char *at, unsigned count)
{
    if (count <= 8)
        return refl_few_digits(at, count);
    return refl_few_digits(at, count - 8) * REFL_TEN_TO_8 + refl_few_digits(at + count - 8, 8);
}

/// The top bit of each of the 8 bytes at `at` that is not a digit, lowest byte first.
REFL_INLINE uint64_t refl_non_digit_bytes(const char *at)
{
    const uint64_t tops = UINT64_C(0x8080808080808080);
    const uint64_t values = refl_load64_little(at) ^ REFL_EIGHT_ZEROS;
    return (((values & ~tops) + UINT64_C(0x7676767676767676)) | values) & tops;
}

// refl_non_digits has bit i set if at[i] is not a digit. It reads 16 bytes.
//
// refl_sixteen_digits is the value of the first 16 of `count` digits, padded with zeros on the
// right, passing over the one byte that follows the first `whole` of them. It reads 17 bytes.
#ifdef __SSE2__

REFL_INLINE uint32_t refl_non_digits(const char *at)
{
    // The first sum brings the digits to 0..9, and the second sets the top bit of all else.
    const __m128i values = _mm_sub_epi8(refl_load128(at), _mm_set1_epi8('0'));
    return (uint32_t)_mm_movemask_epi8(_mm_adds_epu8(values, _mm_set1_epi8(0x76)));
}

REFL_INLINE uint64_t refl_sixteen_digits(const char *at, unsigned whole, unsigned count)
{
    const __m128i before = refl_load128(refl_mask_of_first(whole));
    const __m128i text = _mm_or_si128(_mm_and_si128(before, refl_load128(at)),
                                      _mm_andnot_si128(before, refl_load128(at + 1)));
    const __m128i ones = _mm_and_si128(_mm_sub_epi8(text, _mm_set1_epi8('0')),
                                       refl_load128(refl_mask_of_first(count)));
    const __m128i twos =
        _mm_srli_epi16(_mm_mullo_epi16(ones, refl_load128(refl_lane_factors.join_tens)), 8);
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(0x10000 + 100));
    const __m128i eights =
        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(0x10000 + 10000));
    const uint64_t pair = refl_load64(&eights);
    return (pair & UINT32_MAX) * REFL_TEN_TO_8 + (pair >> 32);
}

#else

REFL_INLINE uint32_t refl_non_digits(const char *at)
{
    return refl_top_bits(refl_non_digit_bytes(at)) | refl_top_bits(refl_non_digit_bytes(at + 8))
                                                         << 8;
}

REFL_INLINE uint64_t refl_sixteen_digits(const char *at, unsigned whole, unsigned count)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < 16; i += 8) {
        const uint64_t before = refl_load64(refl_mask_of_first(whole) + i);
        const uint64_t text = (refl_load64(at + i) & before) | (refl_load64(at + i + 1) & ~before);
        const uint64_t kept = text & refl_load64(refl_mask_of_first(count) + i);
        value = value * REFL_TEN_TO_8 + refl_gather_digits(refl_load64_little(&kept));
    }
    return value;
}

#endif

/// The value of the 3 digits that follow those of refl_sixteen_digits. Reads 25 bytes.
REFL_INLINE uint64_t refl_three_more_digits(const char *at, unsigned count)
{
    const uint64_t kept =
        refl_load64_little(at + 17) & refl_load64_little(refl_mask_of_first(count) + 16);
    // The product sums 100 and 10 times the first two digits in bits 16 to 25.
    return ((((kept & 0x0f0f) * (100 * 0x10000 + 10 * 0x100)) >> 16) & 0x3ff) +
           ((kept >> 16) & 0x0f);
}

#endif
