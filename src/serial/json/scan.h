/// Finds the ends of runs of white space and of string contents. Nothing reads at or past `end`.
#ifndef REFL_SERIAL_JSON_SCAN_H
#define REFL_SERIAL_JSON_SCAN_H

#include "serial/quick/short_text.h"
#include "value/number_lanes.h"

enum {
    REFL_JSON_BLOCK = 16
};

/// One bit for each byte of a block.
typedef struct refl_json_block {
    uint32_t stops; // a quote, a backslash or a control character
    uint32_t high;  // beyond ASCII
} refl_json_block;

#ifdef __SSE2__

REFL_INLINE refl_json_block refl_json_classify(const char *at)
{
    const __m128i bytes = refl_load128(at);
    // Flipping bit 1 brings the quote next to the control characters.
    const __m128i flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2));
    const __m128i low = _mm_cmpeq_epi8(_mm_min_epu8(flipped, _mm_set1_epi8(0x20)), flipped);
    const __m128i stops = _mm_or_si128(low, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
    return (refl_json_block){(uint32_t)_mm_movemask_epi8(stops),
                             (uint32_t)_mm_movemask_epi8(bytes)};
}

/// A bit for each byte of a block that is `byte`.
REFL_INLINE uint32_t refl_json_find(const char *at, char byte)
{
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(refl_load128(at), _mm_set1_epi8(byte)));
}

/// A bit for each byte that is the same in two blocks.
REFL_INLINE uint32_t refl_json_same(const char *a, const char *b)
{
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(refl_load128(a), refl_load128(b)));
}

/// A bit for each byte of a block that is not white space.
REFL_INLINE uint32_t refl_json_non_blanks(const char *at)
{
    // A tab and a carriage return differ in one bit.
    const __m128i bytes = refl_load128(at);
    const __m128i rare = _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8(4)), _mm_set1_epi8('\r'));
    const __m128i usual = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' ')),
                                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')));
    return 0xFFFF ^ (uint32_t)_mm_movemask_epi8(_mm_or_si128(usual, rare));
}

#else

/// The top bit of each byte of `word` that is above `most`, which is below 128.
REFL_INLINE uint64_t refl_bytes_above(uint64_t word, unsigned most)
{
    return ((word & ~REFL_TOP_BITS) + REFL_EACH_BYTE(0x7F - most)) | word;
}

REFL_INLINE refl_json_block refl_json_classify(const char *at)
{
    refl_json_block block = {0, 0};
    for (unsigned i = 0; i < REFL_JSON_BLOCK; i += 8) {
        const uint64_t word = refl_load64_little(at + i);
        const uint64_t plain = refl_bytes_above(word ^ REFL_EACH_BYTE(2), 0x20) &
                               refl_bytes_above(word ^ REFL_EACH_BYTE('\\'), 0);
        block.stops |= refl_top_bits(~plain) << i;
        block.high |= refl_top_bits(word) << i;
    }
    return block;
}

REFL_INLINE uint32_t refl_json_find(const char *at, char byte)
{
    return refl_top_bits(~refl_bytes_above(refl_load64_little(at) ^ REFL_EACH_BYTE(byte), 0)) |
           refl_top_bits(~refl_bytes_above(refl_load64_little(at + 8) ^ REFL_EACH_BYTE(byte), 0))
               << 8;
}

REFL_INLINE uint32_t refl_json_same(const char *a, const char *b)
{
    uint32_t bits = 0;
    for (unsigned i = 0; i < REFL_JSON_BLOCK; i += 8)
        bits |= refl_top_bits(
                    ~refl_bytes_above(refl_load64_little(a + i) ^ refl_load64_little(b + i), 0))
                << i;
    return bits;
}

REFL_INLINE uint32_t refl_json_non_blanks(const char *at)
{
    uint32_t bits = 0;
    for (unsigned i = 0; i < REFL_JSON_BLOCK; i += 8) {
        const uint64_t word = refl_load64_little(at + i);
        bits |=
            refl_top_bits(refl_bytes_above(word ^ REFL_EACH_BYTE(' '), 0) &
                          refl_bytes_above(word ^ REFL_EACH_BYTE('\n'), 0) &
                          refl_bytes_above((word | REFL_EACH_BYTE(4)) ^ REFL_EACH_BYTE('\r'), 0))
            << i;
    }
    return bits;
}

#endif

REFL_INLINE bool refl_json_is_stop(char c)
{
    return (unsigned char)c < 0x20 || c == '"' || c == '\\';
}

/// The first quote, backslash or control character, or `end`. Sets `*high` if a byte before it is
/// beyond ASCII.
REFL_INLINE const char *refl_json_find_stop(const char *at, const char *end, bool *high)
{
    uint32_t seen = 0;
    for (; end - at >= REFL_JSON_BLOCK; at += REFL_JSON_BLOCK) {
        const refl_json_block block = refl_json_classify(at);
        if (block.stops) {
            *high |= (seen | (block.high & (block.stops ^ (block.stops - 1)))) != 0;
            return at + refl_trailing_zeros32(block.stops);
        }
        seen |= block.high;
    }
    for (; at < end && !refl_json_is_stop(*at); at++)
        seen |= (unsigned char)*at & 0x80;
    *high |= seen != 0;
    return at;
}

REFL_INLINE bool refl_json_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

REFL_INLINE const char *refl_json_skip_space(const char *at, const char *end)
{
    while (at < end && refl_json_is_space(*at)) {
        if (end - ++at >= REFL_JSON_BLOCK)
            at += refl_trailing_zeros32(refl_json_non_blanks(at) | 1U << REFL_JSON_BLOCK);
    }
    return at;
}

#endif
