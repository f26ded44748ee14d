/// Writes JSON.
#include "serial/json/layout.h"
#include "serial/json/scan.h"
#include "value/number.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
};

REFL_INLINE refl_status put_word(refl_writer *w, const char *word)
{
    const refl_string text = refl_string_of(word);
    char *out = refl_room(w, text.length);
    if (!out)
        return REFL_ERROR_MEMORY;
    memcpy(out, text.text, text.length);
    return refl_written_to(w, out + text.length);
}

static refl_status put_null(refl_writer *w)
{
    return put_word(w, "null");
}

static refl_status put_boolean(refl_writer *w, bool value)
{
    return value ? put_word(w, "true") : put_word(w, "false");
}

REFL_COLD static refl_status put_not_finite(refl_writer *w, double value)
{
    return put_word(w, isnan(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
}

static refl_status put_number(refl_writer *w, refl_number number)
{
    char *out = refl_room(w, REFL_NUMBER_TEXT_MAX);
    if (!out)
        return REFL_ERROR_MEMORY;
    if (number.kind == REFL_NUMBER_REAL)
        return isfinite(number.real) ? refl_written_to(w, refl_write_double(out, number.real))
                                     : put_not_finite(w, number.real);
    return refl_written_to(w, number.kind == REFL_NUMBER_INT
                                  ? refl_write_int(out, number.integer)
                                  : refl_write_uint(out, number.natural));
}

static refl_status put_single(refl_writer *w, float value)
{
    char *out = refl_room(w, REFL_NUMBER_TEXT_MAX);
    if (!out)
        return REFL_ERROR_MEMORY;
    return isfinite(value) ? refl_written_to(w, refl_write_float(out, value))
                           : put_not_finite(w, value);
}

static char *put_escape(char *out, char c)
{
    static const char letters['\\' + 1] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                           ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    *out++ = '\\';
    if ((*out++ = letters[(unsigned char)c]))
        return out;
    const char escape[] = {'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]};
    return (char *)memcpy(out - 1, escape, sizeof escape) + sizeof escape;
}

/// Copies a block, and gives the bits of its first `left` bytes.
REFL_INLINE refl_json_block copy_block(char *out, const char *at, size_t left, size_t length)
{
    if (REFL_LIKELY(left >= REFL_JSON_BLOCK)) {
        memcpy(out, at, REFL_JSON_BLOCK);
        return refl_json_classify(at);
    }
    refl_copy_text(out, at, left);
    if (length < REFL_JSON_BLOCK) {
        memset(out + left, ' ', REFL_JSON_BLOCK);
        return refl_json_classify(out);
    }
    const size_t done = REFL_JSON_BLOCK - left;
    const refl_json_block last = refl_json_classify(at - done);
    return (refl_json_block){last.stops >> done, last.high};
}

static refl_status put_text(refl_writer *w, refl_string text)
{
    enum {
        SPARE = REFL_JSON_BLOCK + LONGEST_ESCAPE
    };
    uint32_t high = 0;
    char *out = refl_room(w, text.length + SPARE);
    if (!out)
        return REFL_ERROR_MEMORY;
    *out++ = '"';
    for (size_t done = 0; done < text.length;) {
        const size_t left = text.length - done;
        const refl_json_block block = copy_block(out, text.text + done, left, text.length);
        const size_t run = block.stops              ? refl_trailing_zeros32(block.stops)
                           : left < REFL_JSON_BLOCK ? left
                                                    : REFL_JSON_BLOCK;
        high |= block.high;
        out += run;
        done += run;
        if (!block.stops)
            continue;
        refl_written_to(w, out);
        if (!(out = refl_room(w, left + SPARE)))
            return REFL_ERROR_MEMORY;
        out = put_escape(out, text.text[done++]);
    }
    *out++ = '"';
    if (high && !refl_is_utf8(text.text, text.length))
        return refl_fail_utf8(REFL_ERROR_RANGE, text.text, text.length);
    return refl_written_to(w, out);
}

static refl_status open_nest(refl_writer *w, refl_nest *nest)
{
    char *out = refl_room(w, 1);
    return out ? refl_written_to(w, refl_json_put_open(w, out, nest)) : REFL_ERROR_MEMORY;
}

static refl_status next_item(refl_writer *w, refl_nest *nest, refl_string key)
{
    const size_t margin = refl_json_margin(w);
    char *out = refl_room(w, margin + REFL_JSON_GAP_ROOM);
    if (!out)
        return REFL_ERROR_MEMORY;
    refl_written_to(w, refl_json_put_gap(out, nest, margin));
    if (!nest->is_map)
        return REFL_OK;
    REFL_TRY(put_text(w, key));
    return margin > 0 ? put_word(w, ": ") : put_word(w, ":");
}

static refl_status close_nest(refl_writer *w, const refl_nest *nest)
{
    const size_t margin = refl_json_margin(w);
    char *out = refl_room(w, margin + REFL_JSON_GAP_ROOM);
    return out ? refl_written_to(w, refl_json_put_close(w, out, nest, margin)) : REFL_ERROR_MEMORY;
}

const refl_sink refl_json_sink = {
    .null = put_null,
    .boolean = put_boolean,
    .number = put_number,
    .single = put_single,
    .text = put_text,
    .open = open_nest,
    .item = next_item,
    .close = close_nest,
    .quick = refl_json_quick_write,
};

refl_status refl_json_write(refl_ref ref, refl_buffer *out, const refl_write_options *options)
{
    return refl_write_buffer(&refl_json_sink, ref, out, options);
}
