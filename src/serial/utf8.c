#include "serial/utf8.h"

#include "value/number_lanes.h"

/// The size of the character beyond ASCII at `at`, or 0 if it is malformed.
static size_t character_size(const unsigned char *at, size_t left)
{
    const unsigned lead = at[0];
    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || left < size)
        return 0;
    // The second byte rules out overlong forms, surrogates and what lies past U+10FFFF.
    const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (at[1] < low || at[1] > high)
        return 0;
    return (at[size - 1] & 0xC0) == 0x80 && (at[size / 2] & 0xC0) == 0x80 ? size : 0;
}

size_t refl_utf8_prefix(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t at = 0;
    while (at < length) {
        size_t size = 1;
        if (bytes[at] >= 0x80)
            size = character_size(bytes + at, length - at);
        else if (length - at >= 8 && !(refl_load64(bytes + at) & REFL_TOP_BITS))
            size = 8;
        if (size == 0)
            break;
        at += size;
    }
    return at;
}

#ifdef __SSE2__

enum {
    BLOCK = 16,
    BATCH = 128,
    CONTEXT = 3, // the bytes before a byte that say what it may be
};

REFL_INLINE __m128i each(unsigned byte)
{
    return _mm_set1_epi8((char)byte);
}

/// Not zero where a byte of `bytes` cannot follow those that are one, two and three places before.
REFL_INLINE __m128i faults(__m128i bytes, __m128i one, __m128i two, __m128i three)
{
    const __m128i led = _mm_or_si128(
        _mm_subs_epu8(one, each(0xBF)),
        _mm_or_si128(_mm_subs_epu8(two, each(0xDF)), _mm_subs_epu8(three, each(0xEF))));
    const __m128i out_of_step =
        _mm_cmpeq_epi8(_mm_cmpeq_epi8(led, _mm_setzero_si128()), _mm_cmplt_epi8(bytes, each(0xC0)));
    // Each second byte rules out E0 or else ED, and F0 or else F4.
    const __m128i of_three = _mm_and_si128(_mm_cmpgt_epi8(bytes, each(0x9F)), each(0xE0 ^ 0xED));
    const __m128i of_four = _mm_and_si128(_mm_cmpgt_epi8(bytes, each(0x8F)), each(0xF0 ^ 0xF4));
    const __m128i out_of_range =
        _mm_or_si128(_mm_cmpeq_epi8(_mm_xor_si128(of_three, one), each(0xE0)),
                     _mm_cmpeq_epi8(_mm_xor_si128(of_four, one), each(0xF0)));
    const __m128i no_lead = _mm_or_si128(_mm_cmpeq_epi8(_mm_or_si128(one, each(1)), each(0xC1)),
                                         _mm_subs_epu8(one, each(0xF4)));
    return _mm_or_si128(out_of_step, _mm_or_si128(out_of_range, no_lead));
}

REFL_INLINE __m128i faults_at(const char *at)
{
    return faults(refl_load128(at), refl_load128(at - 1), refl_load128(at - 2),
                  refl_load128(at - 3));
}

/// Checks the blocks from `at` up to `last` in which, or just before which, a byte is beyond ASCII.
REFL_INLINE __m128i faults_between(const char *at, const char *last)
{
    __m128i found = _mm_setzero_si128();
    while (at < last) {
        // Listing them first takes no branch, where they follow no pattern.
        const char *listed[BATCH];
        const char *stop = last - at > BATCH * BLOCK ? at + BATCH * BLOCK : last;
        size_t count = 0;
        for (; at < stop; at += BLOCK) {
            listed[count] = at;
            count +=
                _mm_movemask_epi8(_mm_or_si128(refl_load128(at), refl_load128(at - CONTEXT))) != 0;
        }
        for (size_t i = 0; i < count; i++)
            found = _mm_or_si128(found, faults_at(listed[i]));
    }
    return found;
}

bool refl_is_utf8(const char *text, size_t length)
{
    if (length < BLOCK + CONTEXT)
        return refl_utf8_prefix(text, length) == length;
    const char *last = text + length - BLOCK;
    const __m128i first = refl_load128(text);
    __m128i found = _mm_or_si128(
        faults(first, _mm_slli_si128(first, 1), _mm_slli_si128(first, 2), _mm_slli_si128(first, 3)),
        faults_between(text + BLOCK, last));
    // No character may be cut short by the end.
    const __m128i most = _mm_set_epi32((int)0xBFDFEFFF, -1, -1, -1);
    found =
        _mm_or_si128(_mm_or_si128(found, faults_at(last)), _mm_subs_epu8(refl_load128(last), most));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(found, _mm_setzero_si128())) == 0xFFFF;
}

#else

bool refl_is_utf8(const char *text, size_t length)
{
    return refl_utf8_prefix(text, length) == length;
}

#endif

refl_status refl_fail_utf8(refl_status code, const char *text, size_t length)
{
    const size_t at = refl_utf8_prefix(text, length);
    return refl_fail(code, "the text is not UTF-8: it has the byte 0x%02X at offset %zu",
                     (unsigned char)text[at], at);
}
