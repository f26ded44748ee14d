/// Masks for two blocks at once: for any processor, and for those that have wider registers.
#ifndef REFL_SERIAL_JSON_WIDE_H
#define REFL_SERIAL_JSON_WIDE_H

#include "serial/json/scan.h"
#include "value/number_digits.h"

enum {
    REFL_JSON_WIDE = 2 * REFL_JSON_BLOCK
};

/// The first three give a bit for each of REFL_JSON_WIDE bytes.
typedef struct refl_json_masks {
    uint32_t (*same)(const char *a, const char *b);
    uint32_t (*commas)(const char *at);
    uint32_t (*non_digits)(const char *at);
    size_t (*lowest32)(uint32_t bits); // the place of the lowest bit, or the width if none is set
    size_t (*lowest64)(uint64_t bits);
} refl_json_masks;

static inline size_t refl_json_lowest32(uint32_t bits)
{
    return bits ? refl_trailing_zeros32(bits) : 32;
}

static inline size_t refl_json_lowest64(uint64_t bits)
{
    return bits ? refl_trailing_zeros64(bits) : 64;
}

static inline uint32_t refl_json_same_twice(const char *a, const char *b)
{
    return refl_json_same(a, b) | refl_json_same(a + REFL_JSON_BLOCK, b + REFL_JSON_BLOCK) << 16;
}

static inline uint32_t refl_json_commas_twice(const char *at)
{
    return refl_json_find(at, ',') | refl_json_find(at + REFL_JSON_BLOCK, ',') << 16;
}

static inline uint32_t refl_json_non_digits_twice(const char *at)
{
    return (uint32_t)(refl_non_digits(at) | refl_non_digits(at + REFL_JSON_BLOCK) << 16);
}

#define REFL_JSON_PORTABLE_MASKS                                                                 \
    ((refl_json_masks){refl_json_same_twice, refl_json_commas_twice, refl_json_non_digits_twice, \
                       refl_json_lowest32, refl_json_lowest64})

#ifdef REFL_FOR_AVX2
#include <immintrin.h>

/// Each has one byte throughout. Where GCC can see that, it builds the register anew at each use.
extern const struct refl_json_rows {
    _Alignas(REFL_JSON_WIDE) uint64_t commas[4];
    uint64_t digits_to_least[4], tenth_least[4]; // of the signed bytes
} refl_json_rows;

REFL_FOR_AVX2 static inline __m256i refl_load256(const void *from)
{
    return _mm256_loadu_si256(from);
}

REFL_FOR_AVX2 static inline uint32_t refl_json_same_avx2(const char *a, const char *b)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(refl_load256(a), refl_load256(b)));
}

REFL_FOR_AVX2 static inline uint32_t refl_json_commas_avx2(const char *at)
{
    return refl_json_same_avx2(at, (const char *)refl_json_rows.commas);
}

REFL_FOR_AVX2 static inline uint32_t refl_json_non_digits_avx2(const char *at)
{
    const __m256i moved =
        _mm256_add_epi8(refl_load256(at), refl_load256(refl_json_rows.digits_to_least));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpgt_epi8(moved, refl_load256(refl_json_rows.tenth_least)));
}

REFL_FOR_AVX2 static inline size_t refl_json_lowest32_bmi(uint32_t bits)
{
    return _tzcnt_u32(bits);
}

REFL_FOR_AVX2 static inline size_t refl_json_lowest64_bmi(uint64_t bits)
{
    return (size_t)_tzcnt_u64(bits);
}

#define REFL_JSON_AVX2_MASKS                                                                  \
    ((refl_json_masks){refl_json_same_avx2, refl_json_commas_avx2, refl_json_non_digits_avx2, \
                       refl_json_lowest32_bmi, refl_json_lowest64_bmi})
#endif

#endif
