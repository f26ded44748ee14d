/// Reads JSON strings.
#include "serial/json/syntax.h"

#include <limits.h>
#include <string.h>

enum {
    RUN = 2 * REFL_JSON_BLOCK,
    UNICODE_ESCAPE = sizeof "\\u0000" - 1,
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

static unsigned size_of_character(uint32_t code)
{
    return 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

static char *put_character(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = size_of_character(code) - 1;
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

static const char *take_unicode_escape(const char *at, const char *end, uint32_t *code)
{
    const int32_t unit = code_unit(at, end);
    if (unit >> 11 != 0x1B) {
        *code = (uint32_t)unit;
        return unit < 0 ? NULL : at + UNICODE_ESCAPE;
    }
    at += UNICODE_ESCAPE;
    const int32_t low = unit >> 10 == 0x36 ? code_unit(at, end) : -1;
    *code = (uint32_t)(0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF));
    return low >> 10 == 0x37 ? at + UNICODE_ESCAPE : NULL;
}

/// The character that a backslash and one letter stand for, or 0.
REFL_INLINE char short_escape(char letter)
{
    static const char meanings[UCHAR_MAX + 1] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    return meanings[(unsigned char)letter];
}

/// Copies up to two blocks, as far as the next stop, and says how far that is.
REFL_INLINE size_t copy_run(char *out, const char *at, const char *end, uint32_t *high,
                            bool *stopped)
{
    if (REFL_UNLIKELY(end - at < RUN)) {
        bool is_high = false;
        const size_t length = (size_t)(refl_json_find_stop(at, end, &is_high) - at);
        memcpy(out, at, length);
        *high |= is_high;
        *stopped = true;
        return length;
    }
    const refl_json_block one = refl_json_classify(at);
    const refl_json_block two = refl_json_classify(at + REFL_JSON_BLOCK);
    const uint32_t stops = one.stops | two.stops << REFL_JSON_BLOCK;
    memcpy(out, at, RUN);
    *high |= one.high | two.high; // perhaps from past the end, which only costs a check
    *stopped = stops != 0;
    return stops ? refl_trailing_zeros32(stops) : RUN;
}

refl_json_string refl_json_decode(const char *at, const char *end, char *room, size_t size)
{
    const refl_json_string malformed = {NULL, 0, false};
    const char *start = at;
    const char *last = room + size - REFL_JSON_SPILL;
    char *out = room;
    size_t dropped = 0;
    uint32_t high = 0;
    bool has_nul = false;
    for (;;) {
        if (REFL_UNLIKELY(out > last)) {
            dropped += (size_t)(out - room);
            out = room;
        }
        bool stopped = false;
        const size_t run = copy_run(out, at, end, &high, &stopped);
        at += run;
        out += run;
        if (!stopped)
            continue;
        if (end - at < 2 || *at != '\\')
            break;
        if (REFL_LIKELY(*out = short_escape(at[1]))) {
            at += 2;
            out++;
            continue;
        }
        uint32_t code = 0;
        if (!(at = take_unicode_escape(at, end, &code)))
            return malformed;
        out = put_character(out, code);
        has_nul |= code == 0;
    }
    if (at == end || *at != '"' || (high && !refl_is_utf8(start, (size_t)(at - start))))
        return malformed;
    return (refl_json_string){at, dropped + (size_t)(out - room), has_nul};
}

REFL_COLD static refl_status fail_escape(refl_reader *r, const char *at)
{
    r->mark = at;
    return refl_fail(
        REFL_ERROR_SYNTAX, "%s",
        code_unit(at, r->end) >= 0 ? "this escape is half of a surrogate pair, and no character"
        : r->end - at > 1 && at[1] == 'u' ? "\\u needs four hexadecimal digits"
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

/// Names the first thing that is wrong with a malformed string.
REFL_COLD static refl_status fail_malformed(refl_reader *r, const char *at)
{
    for (;;) {
        bool high = false;
        uint32_t code = 0;
        const char *stop = refl_json_find_stop(at, r->end, &high);
        if (stop == r->end || *stop != '\\' || !refl_is_utf8(at, (size_t)(stop - at)))
            return fail_in_string(r, at, stop);
        at = r->end - stop > 1 && short_escape(stop[1]) ? stop + 2
                                                        : take_unicode_escape(stop, r->end, &code);
        if (!at)
            return fail_escape(r, stop);
    }
}

refl_status refl_json_take_string(refl_reader *r, refl_string *text)
{
    const char *start = r->at + 1;
    char room[REFL_JSON_SPILL];
    const refl_json_string string = refl_json_decode(start, r->end, room, sizeof room);
    if (!string.stop)
        return fail_malformed(r, start);
    *text = (refl_string){start, string.length};
    if (start + string.length < string.stop) {
        r->text.size = 0;
        REFL_TRY(refl_buffer_reserve(&r->text, string.length + REFL_JSON_SPILL));
        refl_json_decode(start, r->end, r->text.data, r->text.capacity);
        text->text = r->text.data;
    }
    r->at = string.stop + 1;
    return REFL_OK;
}
