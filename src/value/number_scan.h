/// Recognizes numbers in the grammar of JSON (RFC 8259). No scanner reads at or past `end`.
#ifndef REFL_VALUE_NUMBER_SCAN_H
#define REFL_VALUE_NUMBER_SCAN_H

#include "value/number_digits.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /// As many digits as always fit in 64 bits.
    REFL_DECIMAL_DIGITS = 19,
    /// The scanners that work many bytes at a time need this much input left.
    REFL_SCAN_WINDOW = 32,
};

/// A scanned number, whose magnitude is digits * 10^exponent. It refers to the text it came from.
typedef struct refl_decimal {
    uint64_t digits;   ///< the first 19 significant digits at most, perhaps padded with zeros
    int32_t exponent;  ///< saturates far outside the range of a double
    bool negative;     ///< written with a minus sign, even if zero
    bool is_integer;   ///< written with neither point nor exponent
    bool truncated;    ///< a nonzero digit did not fit in `digits`
    const char *start; ///< the text, sign included
    const char *end;
} refl_decimal;

/// refl_scan_decimal for any input, out of line.
const char *refl_scan_any_decimal(const char *at, const char *end, refl_decimal *out);

REFL_INLINE bool refl_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/// 1 or 0. GCC compiles a comparison to a write of one byte of a register, which on x86 makes the
/// scan of each number wait for the conversion of the one before, at half the speed.
REFL_INLINE unsigned refl_is_minus(char c)
{
    unsigned difference = ((unsigned char)c ^ (unsigned)'-') - 1;
    REFL_OPAQUE(difference);
    return difference >> 31;
}

REFL_INLINE bool refl_is_exponent_mark(char c)
{
    return (c | 0x20) == 'e';
}

/// The start of a number: its sign and the digits before any point.
typedef struct refl_whole_part {
    unsigned negative; ///< 1 or 0
    unsigned stop;     ///< the offset of the first byte after the digits
    unsigned count;    ///< of digits
    uint64_t stops;    ///< a bit for each offset from `stop` on that ends a run of digits
} refl_whole_part;

/// Looks at `width` bytes, 16 or 32, and takes all that follows them for non-digits.
REFL_INLINE refl_whole_part refl_find_whole_part(const char *at, unsigned width)
{
    refl_whole_part whole;
    whole.negative = refl_is_minus(*at);
    whole.stops = refl_non_digits(at) | UINT64_MAX << width;
    if (width > 16)
        whole.stops |= refl_non_digits(at + 16) << 16;
    whole.stops ^= whole.negative;
    whole.stop = refl_trailing_zeros64(whole.stops);
    whole.count = whole.stop - whole.negative;
    return whole;
}

/// Whether there are 1 to `most` digits, without a needless leading zero.
REFL_INLINE bool refl_whole_part_fits(const char *at, refl_whole_part whole, unsigned most)
{
    const unsigned limit = at[whole.negative] == '0' ? 1 : most;
    return whole.count - 1 < limit;
}

/// Adds the exponent whose mark is at `at` to `*exponent` and returns its end, or NULL unless it
/// has 1 to 7 digits. Reads 10 bytes.
REFL_INLINE const char *refl_scan_short_exponent(const char *at, int32_t *exponent)
{
    const int32_t negative = (int32_t)refl_is_minus(at[1]);
    at += 1 + (negative | (at[1] == '+'));
    const uint64_t stops = refl_non_digit_bytes(at);
    if (REFL_UNLIKELY(stops == 0 || !refl_is_digit(*at)))
        return NULL;
    const unsigned count = refl_trailing_zeros64(stops) / 8;
    *exponent += ((int32_t)refl_few_digits(at, count) ^ -negative) + negative;
    return at + count;
}

/// Scans a number of at most `most` digits, 13 or 19, with no loop over them. False if the
/// input is anything else or is near its end, which leaves the verdict to refl_scan_any_decimal.
REFL_INLINE bool refl_scan_short_decimal(const char *at, const char *end, unsigned most,
                                         refl_decimal *out)
{
    if (REFL_UNLIKELY(end - at < REFL_SCAN_WINDOW))
        return false;
    const bool is_long = most > 16;
    const refl_whole_part whole = refl_find_whole_part(at, is_long ? 32 : 16);
    if (REFL_UNLIKELY(!refl_whole_part_fits(at, whole, is_long ? 16 : most)))
        return false;

    unsigned stop = whole.stop;
    unsigned count = whole.count;
    if (REFL_LIKELY(at[stop] == '.')) {
        stop = refl_trailing_zeros64(whole.stops & (whole.stops - 1));
        count = stop - whole.negative - 1;
        if (REFL_UNLIKELY(count == whole.count || count > most))
            return false;
    }

    const char *first = at + whole.negative;
    out->digits = refl_sixteen_digits(first, whole.count, count);
    out->exponent = (int32_t)whole.count - 16;
    // Numbers have few digits or nearly all, so a branch well below 16 is easy to predict.
    if (is_long && count > 12) {
        out->digits = out->digits * 1000 + refl_three_more_digits(first, count);
        out->exponent -= REFL_DECIMAL_DIGITS - 16;
    }
    out->negative = whole.negative;
    out->is_integer = stop == whole.stop;
    out->truncated = false;
    out->start = at;
    out->end = at + stop;
    if (REFL_LIKELY(!refl_is_exponent_mark(at[stop])))
        return true;
    out->is_integer = false;
    out->end = refl_scan_short_exponent(at + stop, &out->exponent);
    return out->end != NULL;
}

/// Scans the number at `at` and returns its end. NULL, with `*out` unspecified, if there is none or
/// it is malformed, as "01", "1." and "1e" are. What follows the number is the caller's to judge.
REFL_INLINE const char *refl_scan_decimal(const char *at, const char *end, refl_decimal *out)
{
    if (REFL_LIKELY(refl_scan_short_decimal(at, end, REFL_DECIMAL_DIGITS, out)))
        return out->end;
    // Going through a copy lets the caller's struct stay in registers.
    refl_decimal number;
    const char *stop = refl_scan_any_decimal(at, end, &number);
    *out = number;
    return stop;
}

#endif
