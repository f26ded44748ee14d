/// CBOR for the fast reader: definite lengths, no tags, and floats of the member's own width.
#include "serial/cbor/syntax.h"
#include "serial/quick/reading.h"

#define READY REFL_READY_CBOR
#define QUICK(name) refl_cbor_quick_##name
#define read_by_pattern(r, fields, to, p) true // lengths make skipping quick enough

/// The argument of the head at `at`, whatever its major type.
REFL_INLINE const char *take_head(const refl_reader *r, const char *at, uint64_t *argument)
{
    // Without a branch, since the sizes of numbers follow no pattern.
    const unsigned info = (unsigned char)*at & ~(unsigned)REFL_CBOR_MAJOR;
    const unsigned size = 1U << (info & 3);
    uint64_t follows = 0 - (uint64_t)(info >= REFL_CBOR_FOLLOWS);
    REFL_OPAQUE(follows);
    *argument =
        ((refl_big64(refl_load64(at + 1)) >> (64 - 8 * size)) & follows) | (info & ~follows);
    at += 1 + (size & follows);
    return REFL_LIKELY(info <= REFL_CBOR_FOLLOWS + 3 && at <= r->end) ? at : NULL;
}

/// The same for a string, list or map, whose length the rest of the input must bear out.
REFL_INLINE const char *take_length(const refl_reader *r, const char *at, unsigned major,
                                    size_t *length)
{
    uint64_t argument = (unsigned char)*at ^ major;
    if (REFL_LIKELY(argument < REFL_CBOR_FOLLOWS))
        at++;
    else if ((argument & REFL_CBOR_MAJOR) || !(at = take_head(r, at, &argument)))
        return NULL;
    *length = (size_t)argument;
    return REFL_LIKELY(argument <= (size_t)(r->end - at) >> (major == REFL_CBOR_MAP)) ? at : NULL;
}

REFL_INLINE const char *open_items(const refl_reader *r, const char *at, bool is_map, size_t *count)
{
    return take_length(r, at, is_map ? REFL_CBOR_MAP : REFL_CBOR_LIST, count);
}

/// Items of indefinite length end with a byte that no shortcut takes for a key or a value.
REFL_INLINE const char *next_item(const refl_reader *r, const char *at, size_t index, size_t count,
                                  size_t depth)
{
    (void)depth;
    return REFL_LIKELY(index < count && at < r->limit) ? at : NULL;
}

REFL_INLINE const char *close_items(const refl_reader *r, const char *at, bool is_map, size_t index,
                                    size_t count, size_t depth)
{
    (void)depth;
    (void)r;
    (void)is_map;
    return index == count ? at : NULL;
}

REFL_INLINE const char *close_at_once(const char *at, size_t count)
{
    return count == 0 ? at : NULL;
}

REFL_INLINE bool ends_input(const refl_reader *r, const char *at)
{
    return at == r->end;
}

REFL_INLINE const char *after_key(const char *at)
{
    return at;
}

REFL_INLINE bool starts_value(const char *at)
{
    return (unsigned char)*at != REFL_CBOR_BREAK;
}

REFL_INLINE const char *take_null(const char *at)
{
    return (unsigned char)*at == REFL_CBOR_NULL ? at + 1 : NULL;
}

REFL_INLINE const char *take_bool(const refl_reader *r, const char *at, char *to)
{
    (void)r;
    const unsigned value = (unsigned char)*at ^ (unsigned)REFL_CBOR_FALSE;
    if (REFL_UNLIKELY(value > 1))
        return NULL;
    *to = (char)value;
    return at + 1;
}

REFL_INLINE const char *take_integer(const refl_reader *r, const char *at, uint64_t below,
                                     uint64_t above, uint64_t *value)
{
    // The arguments of a signed type's negative numbers have the range of its others.
    const unsigned initial = (unsigned char)*at;
    uint64_t argument = 0;
    const char *stop = take_head(r, at, &argument);
    if (REFL_UNLIKELY(initial >= (below ? REFL_CBOR_BYTES : REFL_CBOR_NEGATIVE) ||
                      argument > above))
        return NULL;
    *value = argument ^ (0 - (uint64_t)(initial / REFL_CBOR_NEGATIVE));
    return stop;
}

REFL_INLINE const char *take_float(const refl_reader *r, const char *at, char *to)
{
    const uint32_t bits = refl_big32(refl_load32(at + 1));
    const bool is_nan = bits << 1 > UINT32_C(0xFF) << 24;
    if (REFL_UNLIKELY((unsigned char)*at != REFL_CBOR_SINGLE || is_nan || r->end - at < 5))
        return NULL;
    refl_store32(to, bits);
    return at + 5;
}

REFL_INLINE const char *take_double(const refl_reader *r, const char *at, char *to)
{
    const uint64_t bits = refl_big64(refl_load64(at + 1));
    const bool is_nan = bits << 1 > UINT64_C(0x7FF) << 53;
    if (REFL_UNLIKELY((unsigned char)*at != REFL_CBOR_DOUBLE || is_nan || r->end - at < 9))
        return NULL;
    refl_store64(to, bits);
    return at + 9;
}

REFL_NOINLINE static bool is_c_text(const char *text, size_t length)
{
    return refl_is_utf8(text, length) && !memchr(text, '\0', length);
}

REFL_INLINE const char *take_text(const refl_reader *r, const char *at, refl_raw_text *text)
{
    size_t length = 0;
    if (!(at = take_length(r, at, REFL_CBOR_TEXT, &length)))
        return NULL;
    *text = (refl_raw_text){at, length, false};
    const bool is_plain =
        length <= REFL_SHORT_TEXT && !refl_check_short(at, length, refl_nul_or_high);
    return REFL_LIKELY(is_plain) || is_c_text(at, length) ? at + length : NULL;
}

REFL_INLINE char *own_text(const refl_reader *r, const refl_raw_text *text)
{
    (void)r;
    return refl_new_text(text);
}

/// The contents of what may be a short string, with nothing checked.
REFL_INLINE refl_string guess_text(const char *at)
{
    return (refl_string){at + 1, (unsigned char)*at & ~(unsigned)REFL_CBOR_MAJOR};
}

REFL_INLINE const char *end_of_text(refl_string text)
{
    return text.text + text.length;
}

REFL_INLINE const char *take_key(const refl_reader *r, const char *at, refl_string *name)
{
    refl_raw_text text;
    const char *stop = take_text(r, at, &text);
    if (!stop || stop >= r->limit)
        return NULL;
    *name = (refl_string){text.start, text.length};
    return stop;
}

static const char *skip_value(const refl_reader *r, const char *at, size_t depth)
{
    const unsigned major = (unsigned char)*at & REFL_CBOR_MAJOR;
    refl_raw_text text;
    uint64_t argument = 0;
    size_t count = 0;
    if (major == REFL_CBOR_TEXT)
        return take_text(r, at, &text);
    if (major == REFL_CBOR_TAG || (unsigned char)*at == REFL_CBOR_SIMPLE + REFL_CBOR_FOLLOWS)
        return NULL;
    if (major < REFL_CBOR_BYTES || major == REFL_CBOR_SIMPLE)
        return take_head(r, at, &argument);
    if (!(at = take_length(r, at, major, &count)))
        return NULL;
    if (major == REFL_CBOR_BYTES)
        return at + count;
    if (depth >= r->options.max_depth)
        return NULL;
    for (count <<= major == REFL_CBOR_MAP; at && count > 0; count--)
        at = at < r->limit ? skip_value(r, at, depth + 1) : NULL;
    return at;
}

#include "serial/quick/keys.h"
// Only after it:
#include "serial/quick/read.h"
