/// JSON for the fast reader.
#include "serial/json/syntax.h"
#include "serial/quick/reading.h"
#include "value/number_read.h"

#define READY REFL_READY_JSON
#define QUICK(name) refl_json_quick_##name

REFL_NOINLINE static const char *skip_much_space(const refl_reader *r, const char *at)
{
    at = refl_json_skip_space(at, r->end);
    return at < r->limit ? at : NULL;
}

/// The next byte that is not white space, if that is before the limit.
REFL_INLINE const char *skip_space(const refl_reader *r, const char *at)
{
    if (REFL_UNLIKELY(at >= r->limit))
        return NULL;
    if ((unsigned char)*at > ' ')
        return at;
    const uint32_t found = refl_json_non_blanks(at) | refl_json_non_blanks(at + REFL_JSON_BLOCK)
                                                          << REFL_JSON_BLOCK;
    if (REFL_UNLIKELY(!found))
        return skip_much_space(r, at);
    at += refl_trailing_zeros32(found);
    return REFL_LIKELY(at < r->limit) ? at : NULL;
}

REFL_INLINE const char *open_items(const refl_reader *r, const char *at, bool is_map, size_t *count)
{
    (void)r;
    *count = REFL_UNCOUNTED;
    return *at == (is_map ? '{' : '[') ? at + 1 : NULL;
}

REFL_INLINE const char *next_item(const refl_reader *r, const char *at, size_t index, size_t count)
{
    (void)count;
    if (REFL_LIKELY(index > 0) && REFL_UNLIKELY(at >= r->limit || *at++ != ','))
        return NULL;
    return skip_space(r, at);
}

REFL_INLINE const char *close_items(const refl_reader *r, const char *at, bool is_map, size_t index,
                                    size_t count)
{
    (void)index;
    (void)count;
    at = skip_space(r, at);
    return at && *at == (is_map ? '}' : ']') ? at + 1 : NULL;
}

REFL_INLINE const char *after_key(const char *at)
{
    if (*at != ' ')
        return at;
    REFL_OPAQUE(at); // a branch, so that the value need not wait for this byte
    return at + 1;
}

REFL_INLINE bool starts_value(const char *at)
{
    return (unsigned char)*at > ' ' && *at != '/' && *at != ']';
}

REFL_INLINE const char *take_null(const char *at)
{
    return refl_load32(at) == refl_load32("null") ? at + 4 : NULL;
}

REFL_INLINE const char *take_bool(const refl_reader *r, const char *at, char *to)
{
    (void)r;
    // Without a branch on which it is.
    const uint64_t word = refl_load64_little(at);
    const unsigned is_true = (unsigned)word >> 4 & 1;
    uint64_t wanted = refl_load64_little("false\0\0");
    wanted ^= (wanted ^ refl_load64_little("true\0\0\0")) & (0 - (uint64_t)is_true);
    if (REFL_UNLIKELY((word ^ wanted) << (24 + 8 * is_true)))
        return NULL;
    *to = (char)is_true;
    return at + 5 - is_true;
}

/// The end of what may be read, which may lie in padding.
REFL_INLINE const char *readable_end(const refl_reader *r)
{
    return r->limit + REFL_LOOK_AHEAD;
}

/// The rules name a hexadecimal number as such.
REFL_INLINE const char *unless_hexadecimal(const char *stop, const refl_reader *r)
{
    return REFL_LIKELY(stop && stop < readable_end(r) && *stop != 'x') ? stop : NULL;
}

REFL_INLINE const char *take_integer(const refl_reader *r, const char *at, uint64_t below,
                                     uint64_t above, uint64_t *value)
{
    return unless_hexadecimal(refl_read_integer(at, readable_end(r), below, above, value), r);
}

REFL_INLINE const char *take_float(const refl_reader *r, const char *at, char *to)
{
    float value = 0;
    const char *stop = unless_hexadecimal(refl_read_float(at, readable_end(r), &value), r);
    memcpy(to, &value, sizeof value);
    return stop;
}

REFL_INLINE const char *take_double(const refl_reader *r, const char *at, char *to)
{
    double value = 0;
    const char *stop = unless_hexadecimal(refl_read_double(at, readable_end(r), &value), r);
    memcpy(to, &value, sizeof value);
    return stop;
}

/// The closing quote of a short string of plain ASCII.
REFL_INLINE const char *find_near_quote(const char *first)
{
    const refl_json_block one = refl_json_classify(first);
    const refl_json_block two = refl_json_classify(first + REFL_JSON_BLOCK);
    const uint64_t stops = one.stops | one.high | (two.stops | two.high) << REFL_JSON_BLOCK;
    const char *stop = first + refl_trailing_zeros64(stops | UINT64_C(1) << 2 * REFL_JSON_BLOCK);
    return *stop == '"' ? stop : NULL;
}

REFL_INLINE const char *take_text(const refl_reader *r, const char *at, refl_raw_text *text)
{
    if (*at++ != '"')
        return NULL;
    const char *stop = find_near_quote(at);
    if (REFL_LIKELY(stop)) {
        *text = (refl_raw_text){at, (size_t)(stop - at), NULL};
        return stop + 1;
    }
    const refl_json_string string = refl_json_measure(at, r->end);
    if (!string.stop || string.has_nul)
        return NULL;
    const bool escaped = string.length < (size_t)(string.stop - at);
    *text = (refl_raw_text){at, string.length, escaped ? string.stop : NULL};
    return string.stop + 1;
}

REFL_INLINE void copy_text(char *to, const refl_raw_text *text)
{
    if (REFL_UNLIKELY(text->escaped_end))
        refl_json_unescape(to, text->length, text->start, text->escaped_end);
    else
        refl_copy_text(to, text->start, text->length);
}

REFL_INLINE const char *take_key(const refl_reader *r, const char *at, refl_string *name)
{
    refl_raw_text text;
    const char *stop = take_text(r, at, &text);
    if (REFL_UNLIKELY(!stop || text.escaped_end || stop >= r->limit || *stop != ':'))
        return NULL;
    *name = (refl_string){text.start, text.length};
    return stop + 1;
}

static const char *skip_items(const refl_reader *r, const char *at, size_t depth);

REFL_INLINE const char *skip_value(const refl_reader *r, const char *at, size_t depth)
{
    refl_decimal number;
    refl_raw_text text;
    char truth = 0;
    if (*at == '"')
        return take_text(r, at, &text);
    if (*at <= '9')
        return unless_hexadecimal(refl_scan_decimal(at, readable_end(r), &number), r);
    if ((*at | 0x20) == '{')
        return skip_items(r, at, depth);
    return *at == 'n' ? take_null(at) : take_bool(r, at, &truth);
}

static const char *skip_items(const refl_reader *r, const char *at, size_t depth)
{
    const bool is_map = *at++ == '{';
    refl_string name;
    if (depth >= r->options.max_depth)
        return NULL;
    for (size_t index = 0;; index++) {
        const char *stop = close_items(r, at, is_map, index, REFL_UNCOUNTED);
        if (stop || !(at = next_item(r, at, index, REFL_UNCOUNTED)))
            return stop;
        if (is_map && !(at = take_key(r, at, &name)))
            return NULL;
        if (!(at = skip_value(r, after_key(at), depth + 1)))
            return NULL;
    }
}

#include "serial/quick/read.h"
