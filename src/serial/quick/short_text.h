/// Checking and copying text of a few bytes, with few branches and no byte touched outside it.
#ifndef REFL_SERIAL_QUICK_SHORT_TEXT_H
#define REFL_SERIAL_QUICK_SHORT_TEXT_H

#include "serial/utf8.h"

enum {
    REFL_SHORT_TEXT = 32
};

#define REFL_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint64_t)(byte))

/// Where the word that should be at `offset` goes in a text of 8 bytes or more.
REFL_INLINE size_t refl_word_place(size_t offset, size_t length)
{
    return offset < length - 8 ? offset : length - 8;
}

/// What `check` gives for words that hold every byte of a short text, and otherwise only letters.
REFL_INLINE uint64_t refl_check_short(const char *text, size_t length, uint64_t (*check)(uint64_t))
{
    if (REFL_LIKELY(length >= 8))
        return check(refl_load64(text)) | check(refl_load64(text + refl_word_place(8, length))) |
               check(refl_load64(text + refl_word_place(16, length))) |
               check(refl_load64(text + length - 8));
    if (length >= 4)
        return check(refl_load32(text) | (uint64_t)refl_load32(text + length - 4) << 32);
    const unsigned char *bytes = (const unsigned char *)text;
    return length == 0 ? 0
                       : check(REFL_EACH_BYTE('a') << 24 | (uint64_t)bytes[0] << 16 |
                               (uint64_t)bytes[length / 2] << 8 | bytes[length - 1]);
}

/// memcpy for text, which is mostly short.
REFL_INLINE void refl_copy_text(char *to, const char *text, size_t length)
{
    if (REFL_LIKELY(length - 8 <= REFL_SHORT_TEXT - 8)) {
        const size_t second = refl_word_place(8, length);
        const size_t third = refl_word_place(16, length);
        refl_store64(to, refl_load64(text));
        refl_store64(to + second, refl_load64(text + second));
        refl_store64(to + third, refl_load64(text + third));
        refl_store64(to + length - 8, refl_load64(text + length - 8));
    } else if (length > REFL_SHORT_TEXT) {
        __builtin_memcpy(to, text, length);
    } else if (length >= 4) {
        refl_store32(to, refl_load32(text));
        refl_store32(to + length - 4, refl_load32(text + length - 4));
    } else if (length > 0) {
        to[0] = text[0];
        to[length / 2] = text[length / 2];
        to[length - 1] = text[length - 1];
    }
}

/// Not zero if a byte of the word is NUL or beyond ASCII.
REFL_INLINE uint64_t refl_nul_or_high(uint64_t word)
{
    return ((word - REFL_EACH_BYTE(1)) | word) & REFL_TOP_BITS;
}

#endif
