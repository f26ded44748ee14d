/// Writes JSON.
#include "serial/json/scan.h"
#include "serial/writer.h"
#include "value/number.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
    TERSE_ITEMS = 16, // the most numbers that share a line
};

REFL_INLINE refl_status put_word(refl_writer *w, const char *word)
{
    const size_t length = strlen(word);
    char *out = refl_room(w, length);
    return out ? refl_written_to(w, (char *)memcpy(out, word, length) + length) : REFL_ERROR_MEMORY;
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

static refl_status put_text(refl_writer *w, refl_string text)
{
    const char *end = text.text + text.length;
    bool high = false;
    char *out = refl_room(w, text.length + 2);
    if (!out)
        return REFL_ERROR_MEMORY;
    *out++ = '"';
    for (const char *at = text.text;;) {
        const char *stop = refl_json_find_stop(at, end, &high);
        out = (char *)memcpy(out, at, (size_t)(stop - at)) + (stop - at);
        if (stop == end)
            break;
        refl_written_to(w, out);
        if (!(out = refl_room(w, (size_t)(end - stop) + LONGEST_ESCAPE)))
            return REFL_ERROR_MEMORY;
        out = put_escape(out, *stop);
        at = stop + 1;
    }
    *out++ = '"';
    if (high && !refl_is_utf8(text.text, text.length))
        return refl_fail_utf8(REFL_ERROR_RANGE, text.text, text.length);
    return refl_written_to(w, out);
}

/// Whether each item has a line of its own.
static bool is_spread(const refl_writer *w, const refl_nest *nest)
{
    return w->options.indent > 0 && !(nest->is_terse && nest->most <= TERSE_ITEMS);
}

static refl_status put_line(refl_writer *w)
{
    const size_t spaces = w->level * w->options.indent;
    char *out = refl_room(w, spaces + 1);
    if (!out)
        return REFL_ERROR_MEMORY;
    *out++ = '\n';
    return refl_written_to(w, (char *)memset(out, ' ', spaces) + spaces);
}

static refl_status open_nest(refl_writer *w, refl_nest *nest)
{
    w->level++;
    return nest->is_map ? put_word(w, "{") : put_word(w, "[");
}

static refl_status next_item(refl_writer *w, refl_nest *nest, refl_string key)
{
    const bool indents = w->options.indent > 0;
    if (nest->count > 0)
        REFL_TRY(put_word(w, ","));
    if (indents && is_spread(w, nest) && (!nest->is_terse || nest->count % TERSE_ITEMS == 0))
        REFL_TRY(put_line(w));
    else if (indents && nest->count > 0)
        REFL_TRY(put_word(w, " "));
    if (!nest->is_map)
        return REFL_OK;
    REFL_TRY(put_text(w, key));
    return indents ? put_word(w, ": ") : put_word(w, ":");
}

static refl_status close_nest(refl_writer *w, const refl_nest *nest)
{
    w->level--;
    if (nest->count > 0 && is_spread(w, nest))
        REFL_TRY(put_line(w));
    return nest->is_map ? put_word(w, "}") : put_word(w, "]");
}

static const refl_sink sink = {
    .null = put_null,
    .boolean = put_boolean,
    .number = put_number,
    .single = put_single,
    .text = put_text,
    .open = open_nest,
    .item = next_item,
    .close = close_nest,
};

refl_status refl_json_write(refl_ref ref, refl_buffer *out, const refl_write_options *options)
{
    return refl_write_buffer(&sink, ref, out, options);
}
