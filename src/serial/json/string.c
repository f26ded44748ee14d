/// Reads JSON strings.
#include "serial/json/syntax.h"

#include <string.h>

enum {
    UNICODE_ESCAPE = sizeof "\\u0000" - 1,
    LONGEST_CHARACTER = 4,
};

/// The code unit of the \u escape at `at`, or -1.
static int32_t code_unit(const char *at, const char *end)
{
    if (end - at < UNICODE_ESCAPE || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < UNICODE_ESCAPE; i++) {
        const int letter = (at[i] | 0x20) - 'a';
        if (!refl_is_digit(at[i]) && (letter < 0 || letter > 5))
            return -1;
        unit = unit * 16 + (refl_is_digit(at[i]) ? at[i] - '0' : letter + 10);
    }
    return unit;
}

static char *put_character(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = (unsigned)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

/// Gives the character of the escape at `*at`, and moves past it.
static refl_status unescape(refl_reader *r, const char **at, uint32_t *code)
{
    static const char meanings['t' + 1] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                           ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    const unsigned char letter = r->end - *at > 1 ? (unsigned char)(*at)[1] : 0;
    if (letter < sizeof meanings && meanings[letter]) {
        *code = (uint32_t)meanings[letter];
        *at += 2;
        return REFL_OK;
    }
    const int32_t unit = code_unit(*at, r->end);
    const int32_t low = unit >> 10 == 0x36 ? code_unit(*at + UNICODE_ESCAPE, r->end) : -1;
    const bool paired = low >= 0 && low >> 10 == 0x37;
    if (unit >= 0 && (paired || unit >> 11 != 0x1B)) {
        *code = (uint32_t)(paired ? 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF) : unit);
        *at += paired ? 2 * UNICODE_ESCAPE : UNICODE_ESCAPE;
        return REFL_OK;
    }
    r->mark = *at;
    return refl_fail(REFL_ERROR_SYNTAX, "%s",
                     unit >= 0       ? "this escape is half of a surrogate pair, and no character"
                     : letter == 'u' ? "\\u needs four hexadecimal digits"
                                     : "this is no escape; write a backslash as \\\\");
}

REFL_COLD static refl_status fail_in_string(refl_reader *r, const char *start, const char *stop)
{
    const size_t valid = refl_utf8_prefix(start, (size_t)(stop - start));
    if (start + valid < stop) {
        r->mark = start + valid;
        return refl_fail(REFL_ERROR_SYNTAX, "the text is not UTF-8: it has the byte 0x%02X",
                         (unsigned char)start[valid]);
    }
    if (stop == r->end || *stop == '\n' || *stop == '\r')
        return refl_fail(REFL_ERROR_SYNTAX, "the string has no closing quote%s",
                         stop == r->end ? "" : " on its line");
    r->mark = stop;
    return refl_fail(REFL_ERROR_SYNTAX, "a string cannot hold a raw %s; write \\u%04X",
                     *stop == '\t' ? "tab" : "control character", (unsigned)*stop);
}

/// Finds the quote or backslash that ends a run of text.
REFL_INLINE refl_status find_run(refl_reader *r, const char *start, const char **stop)
{
    bool high = false;
    *stop = refl_json_find_stop(start, r->end, &high);
    if (*stop == r->end || (unsigned char)**stop < ' ' ||
        (high && !refl_is_utf8(start, (size_t)(*stop - start))))
        return fail_in_string(r, start, *stop);
    return REFL_OK;
}

static refl_status take_escaped(refl_reader *r, const char *start, const char *stop,
                                refl_string *text)
{
    refl_buffer *out = &r->text;
    for (out->size = 0;;) {
        const size_t length = (size_t)(stop - start);
        uint32_t code = 0;
        if (length + LONGEST_CHARACTER >= out->capacity - out->size)
            REFL_TRY(refl_buffer_reserve(out, length + LONGEST_CHARACTER));
        memcpy(out->data + out->size, start, length);
        out->size += length;
        if (*stop == '"')
            break;
        REFL_TRY(unescape(r, &stop, &code));
        out->size = (size_t)(put_character(out->data + out->size, code) - out->data);
        start = stop;
        REFL_TRY(find_run(r, start, &stop));
    }
    r->at = stop + 1;
    *text = (refl_string){out->data, out->size};
    return REFL_OK;
}

refl_status refl_json_take_string(refl_reader *r, refl_string *text)
{
    const char *start = r->at + 1;
    const char *stop = NULL;
    REFL_TRY(find_run(r, start, &stop));
    if (*stop != '"')
        return take_escaped(r, start, stop, text);
    r->at = stop + 1;
    *text = (refl_string){start, (size_t)(stop - start)};
    return REFL_OK;
}
