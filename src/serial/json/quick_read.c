/// JSON for the fast reader.
#include "serial/json/syntax.h"
#include "serial/quick/reading.h"
#include "value/number_read.h"

#define READY REFL_READY_JSON
#define QUICK(name) refl_json_quick_##name

REFL_INLINE uint32_t find_in_two_blocks(const char *at, char byte)
{
    return refl_json_find(at, byte) | refl_json_find(at + REFL_JSON_BLOCK, byte) << REFL_JSON_BLOCK;
}

/// Moves on by `length`. Going by the last such gap at that depth, and branching if it differs,
/// lets what follows start before this one has been measured.
REFL_INLINE const char *pass_gap(const refl_reader *r, const char *at, size_t length, size_t depth)
{
    uint8_t *gap = &r->quick->gaps[depth % sizeof r->quick->gaps];
    size_t guess = *gap;
    size_t difference = length ^ guess;
    REFL_OPAQUE(difference);
    if (REFL_UNLIKELY(difference))
        *gap = (uint8_t)(guess ^= difference);
    return at + guess;
}

REFL_NOINLINE static const char *skip_any_space(const refl_reader *r, const char *at, size_t depth)
{
    const uint32_t found = at < r->limit ? refl_json_non_blanks(at) : 0;
    at = found ? pass_gap(r, at, refl_trailing_zeros32(found), depth)
               : refl_json_skip_space(at, r->end);
    return at < r->limit ? at : NULL;
}

/// The next byte that is not white space, if that is not past the limit, as `at` must not be.
/// `depth` is that of the line.
REFL_INLINE const char *skip_space(const refl_reader *r, const char *at, size_t depth)
{
    if (REFL_LIKELY((unsigned char)*at > ' '))
        return at;
    if (REFL_LIKELY(*at == '\n')) {
        const uint64_t others = ~(uint64_t)find_in_two_blocks(at + 1, ' ');
        const char *next = pass_gap(r, at + 1, refl_trailing_zeros64(others), depth);
        if (REFL_LIKELY(next < r->limit && (unsigned char)*next > ' '))
            return next;
    }
    return skip_any_space(r, at, depth + sizeof r->quick->gaps / 2);
}

REFL_INLINE const char *open_items(const refl_reader *r, const char *at, bool is_map, size_t *count)
{
    (void)r;
    *count = REFL_UNCOUNTED;
    return *at == (is_map ? '{' : '[') ? at + 1 : NULL;
}

REFL_INLINE const char *next_item(const refl_reader *r, const char *at, size_t index, size_t count,
                                  size_t depth)
{
    (void)count;
    if (REFL_UNLIKELY(at >= r->limit) || (REFL_LIKELY(index > 0) && REFL_UNLIKELY(*at++ != ',')))
        return NULL;
    return skip_space(r, at, depth);
}

REFL_INLINE const char *close_items(const refl_reader *r, const char *at, bool is_map, size_t index,
                                    size_t count, size_t depth)
{
    (void)index;
    (void)count;
    at = at < r->limit ? skip_space(r, at, depth - 1) : NULL;
    return at && *at == (is_map ? '}' : ']') ? at + 1 : NULL;
}

REFL_INLINE const char *close_at_once(const char *at, size_t count)
{
    (void)count;
    return *at == ']' ? at + 1 : NULL;
}

REFL_INLINE bool ends_input(const refl_reader *r, const char *at)
{
    return refl_json_skip_space(at, r->end) == r->end;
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

/// The rules name a hexadecimal number as such, and take any that is longer than the window.
REFL_INLINE const char *checked_number(const char *at, const char *stop)
{
    return REFL_LIKELY(stop && stop != at + REFL_SCAN_WINDOW && *stop != 'x') ? stop : NULL;
}

/// Reads up to ten plain digits, which is all that 32 bits need, with few instructions.
REFL_INLINE const char *take_few_digits(const char *at, size_t negative, uint64_t *magnitude)
{
    // By the count of digits. Being below it means a needless zero, or no digit at all.
    static const uint64_t least[] = {UINT64_MAX, 0,       10,       100,       1000,      10000,
                                     100000,     1000000, 10000000, 100000000, 1000000000};
    static const bool goes_on[UINT8_MAX + 1] = {
        ['.'] = true, ['e'] = true, ['E'] = true, ['x'] = true};
    // A carry only spoils the bytes after one that is no digit.
    const uint64_t values = refl_load64_little(at) ^ REFL_EIGHT_ZEROS;
    const uint64_t stops = (((values + REFL_EACH_BYTE(0x76)) | values) & REFL_TOP_BITS) ^ negative
                                                                                              << 7;
    size_t count = 0;
    if (stops) {
        count = refl_trailing_zeros64(stops) / 8 - negative;
        *magnitude = refl_gather_digits(values >> 8 * negative << ((0 - 8 * count) & 63));
    } else {
        const uint32_t more = (uint32_t)refl_load64_little(at + 8) ^ 0x30303030;
        const uint32_t ends = ((more + 0x76767676) | more) & 0x80808080;
        if (REFL_UNLIKELY(!ends) || (count = 8 + refl_trailing_zeros32(ends) / 8 - negative) > 10)
            return NULL;
        // After a sign there may be just seven.
        if (REFL_UNLIKELY(negative && count < 8)) {
            *magnitude = refl_gather_digits(values & ~UINT64_C(0xFF));
        } else {
            const uint32_t top = (uint32_t)(values >> 8 * negative) << 8 * (10 - count) & 0xFFFF;
            *magnitude = ((top * (10 * 0x100 + 1)) >> 8 & 0xFF) * (uint64_t)REFL_TEN_TO_8 +
                         refl_few_digits(at + negative + count - 8, 8);
        }
    }
    at += negative + count;
    return REFL_LIKELY(*magnitude >= least[count] && !goes_on[(unsigned char)*at]) ? at : NULL;
}

REFL_NOINLINE static const char *take_any_integer(const char *at, uint64_t below, uint64_t above,
                                                  uint64_t *value)
{
    return checked_number(at, refl_read_integer(at, at + REFL_SCAN_WINDOW, below, above, value));
}

REFL_INLINE const char *take_integer(const refl_reader *r, const char *at, uint64_t below,
                                     uint64_t above, uint64_t *value)
{
    (void)r;
    if (above > UINT32_MAX)
        return checked_number(at,
                              refl_read_integer(at, at + REFL_SCAN_WINDOW, below, above, value));
    const size_t negative = below > 0 ? refl_is_minus(*at) : 0;
    uint64_t magnitude = 0;
    const char *stop = take_few_digits(at, negative, &magnitude);
    // A signed type reaches one further below zero than above.
    if (REFL_LIKELY(stop && magnitude <= above + negative)) {
        *value = (magnitude ^ (0 - (uint64_t)negative)) + negative;
        return stop;
    }
    uint64_t found = 0; // lets the caller's stay in a register
    stop = take_any_integer(at, below, above, &found);
    *value = found;
    return stop;
}

REFL_INLINE const char *take_float(const refl_reader *r, const char *at, char *to)
{
    (void)r;
    return checked_number(at, refl_read_float(at, at + REFL_SCAN_WINDOW, (void *)to));
}

REFL_INLINE const char *take_double(const refl_reader *r, const char *at, char *to)
{
    (void)r;
    return checked_number(at, refl_read_double(at, at + REFL_SCAN_WINDOW, (void *)to));
}

/// The closing quote of a short string of plain ASCII.
REFL_INLINE const char *find_near_quote(const char *first)
{
    // What follows waits only for the search for a quote, and not for the other checks.
    const refl_json_block one = refl_json_classify(first);
    const refl_json_block two = refl_json_classify(first + REFL_JSON_BLOCK);
    const uint32_t quotes = find_in_two_blocks(first, '"');
    const uint32_t stops = one.stops | one.high | (two.stops | two.high) << REFL_JSON_BLOCK;
    return quotes & (stops ^ (stops - 1)) ? first + refl_trailing_zeros32(quotes) : NULL;
}

REFL_NOINLINE static const char *take_long_text(const refl_reader *r, const char *at,
                                                refl_raw_text *text)
{
    char *room = r->quick->text;
    const refl_json_string string = refl_json_decode(at, r->end, room, sizeof r->quick->text);
    if (!string.stop || string.has_nul)
        return NULL;
    const bool escaped = string.length < (size_t)(string.stop - at);
    const bool decoded = escaped && string.length + REFL_JSON_SPILL <= sizeof r->quick->text;
    *text = (refl_raw_text){decoded ? room : at, string.length, escaped && !decoded};
    return string.stop + 1;
}

REFL_INLINE const char *take_text(const refl_reader *r, const char *at, refl_raw_text *text)
{
    if (*at++ != '"')
        return NULL;
    const char *stop = find_near_quote(at);
    if (REFL_LIKELY(stop)) {
        *text = (refl_raw_text){at, (size_t)(stop - at), false};
        return stop + 1;
    }
    refl_raw_text far = {0}; // lets the caller's stay in registers
    stop = take_long_text(r, at, &far);
    *text = far;
    return stop;
}

REFL_INLINE char *own_text(const refl_reader *r, const refl_raw_text *text)
{
    if (REFL_LIKELY(!text->is_escaped))
        return refl_new_text(text);
    char *copy = refl_allocate(text->length + REFL_JSON_SPILL, 1);
    if (copy)
        refl_json_decode(text->start, r->end, copy, text->length + REFL_JSON_SPILL);
    return copy;
}

/// The contents of what may be a short string, with nothing checked.
REFL_INLINE refl_string guess_text(const char *at)
{
    uint32_t quotes = refl_json_find(at + 1, '"');
    if (REFL_UNLIKELY(!quotes))
        quotes = refl_json_find(at + 1 + REFL_JSON_BLOCK, '"') << REFL_JSON_BLOCK | UINT32_C(1)
                                                                                        << 31;
    return (refl_string){at + 1, refl_trailing_zeros32(quotes)};
}

REFL_INLINE const char *end_of_text(refl_string text)
{
    return text.text + text.length + 1;
}

REFL_INLINE const char *take_key(const refl_reader *r, const char *at, refl_string *name)
{
    refl_raw_text text;
    const char *stop = take_text(r, at, &text);
    if (REFL_UNLIKELY(!stop || text.is_escaped || stop >= r->limit || *stop != ':'))
        return NULL;
    *name = (refl_string){text.start, text.length};
    return stop + 1;
}

#include "serial/quick/keys.h"

static const char *skip_items(const refl_reader *r, const char *at, size_t depth);

REFL_NOINLINE static const char *skip_any_number(const char *at)
{
    refl_decimal number;
    return checked_number(at, refl_scan_any_decimal(at, at + REFL_SCAN_WINDOW, &number));
}

REFL_INLINE const char *skip_number(const char *at)
{
    const unsigned negative = refl_is_minus(*at);
    const uint64_t stops = refl_non_digit_bytes(at) & ~UINT64_C(0xFF);
    const unsigned point = refl_find_digits_end(at, stops);
    unsigned stop = point;
    if (at[point] == '.' && stops)
        stop = refl_find_digits_end(at, stops & (stops - 1));
    const bool is_plain = refl_is_digit(at[negative]) &&
                          (at[negative] != '0' || point == negative + 1) && stop != point + 1 &&
                          (at[stop] == ',' || (at[stop] | 0x20) == '}' || at[stop] == '\n');
    return REFL_LIKELY(is_plain) ? at + stop : skip_any_number(at);
}

REFL_INLINE const char *skip_value(const refl_reader *r, const char *at, size_t depth)
{
    refl_raw_text text;
    char truth = 0;
    if (*at == '"')
        return take_text(r, at, &text);
    if (*at <= '9')
        return skip_number(at);
    if ((*at | 0x20) == '{')
        return depth < r->options.max_depth ? skip_items(r, at, depth + 1) : NULL;
    return *at == 'n' ? take_null(at) : take_bool(r, at, &truth);
}

static const char *skip_items(const refl_reader *r, const char *at, size_t depth)
{
    const bool is_map = *at++ == '{';
    const refl_quick_step *step = NULL;
    size_t index = 0;
    for (const char *item; (item = next_item(r, at, index, REFL_UNCOUNTED, depth)); index++) {
        if (index == 0 && (*item | 0x20) == '}')
            break;
        if (is_map && !(item = find_key(r, item, NULL, depth, index, &step)))
            return NULL;
        if (!(at = skip_value(r, item, depth)))
            return NULL;
    }
    return close_items(r, at, is_map, index, REFL_UNCOUNTED, depth);
}

REFL_NOINLINE static const char *skip_any_value(const refl_reader *r, const char *at, size_t depth)
{
    return skip_value(r, at, depth);
}

struct position;
static bool read_by_pattern(refl_reader *r, const refl_fields *fields, char *to,
                            struct position *p);

#include "serial/quick/read.h"
// Only after it:
#include "serial/json/pattern.h"
