#include "serial/utf8.h"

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

refl_status refl_fail_utf8(refl_status code, const char *text, size_t length)
{
    const size_t at = refl_utf8_prefix(text, length);
    return refl_fail(code, "the text is not UTF-8: it has the byte 0x%02X at offset %zu",
                     (unsigned char)text[at], at);
}
