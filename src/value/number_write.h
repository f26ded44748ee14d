/// Numbers to decimal text. Every writer needs REFL_NUMBER_TEXT_MAX bytes at `out`, may overwrite
/// any of them, adds no terminator and returns the end of the text.
#ifndef REFL_VALUE_NUMBER_WRITE_H
#define REFL_VALUE_NUMBER_WRITE_H

#include "value/number_tables.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    REFL_NUMBER_TEXT_MAX = 40
};

/// Writes an integer. The refl_put_ functions below do the same inline.
char *refl_write_uint(char *out, uint64_t value);
char *refl_write_int(char *out, int64_t value);

/// Writes a finite `value` as JSON with the fewest digits that read back bit for bit, and of those
/// the closest. Magnitudes below 1e-6 or from 1e21 up have an exponent ("1e21", "2.5e-7"); all
/// others have a point ("100.0", "-0.0").
char *refl_write_double(char *out, double value);
char *refl_write_float(char *out, float value);

/// The eight digits of `value`, which is below 10^8, one in each byte and the first in the lowest.
REFL_INLINE uint64_t refl_spread_digits(uint32_t value)
{
    // Each round splits every lane in two. Adding quotient * (lane size - divisor) moves the
    // quotient to the upper half and leaves the remainder in the lower.
    const uint64_t fours = value + (value / 10000) * ((UINT64_C(1) << 32) - 10000);
    const uint64_t hundreds = ((fours * 10486) >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = fours + hundreds * (0x10000 - 100);
    const uint64_t tens = ((twos * 103) >> 10) & UINT64_C(0x000f000f000f000f);
    return refl_swap64(twos + tens * (0x100 - 10));
}

/// Writes `value`, which is below 10^8, padded with zeros to eight digits.
REFL_INLINE char *refl_put_eight_digits(char *out, uint32_t value)
{
    refl_store64_little(out, refl_spread_digits(value) | REFL_EIGHT_ZEROS);
    return out + 8;
}

/// Writes `value`, which is below 10^8.
REFL_INLINE char *refl_put_few_digits(char *out, uint32_t value)
{
    const uint64_t digits = refl_spread_digits(value);
    const unsigned zeros = refl_trailing_zeros64(digits | (UINT64_C(1) << 56)) / 8;
    refl_store64_little(out, (digits | REFL_EIGHT_ZEROS) >> (8 * zeros));
    return out + (8 - zeros);
}

/// Writes a minus sign if `negative`, without a branch.
REFL_INLINE char *refl_put_sign(char *out, bool negative)
{
    *out = '-';
    return out + negative;
}

REFL_INLINE char *refl_put_uint32(char *out, uint32_t value)
{
    if (value < REFL_TEN_TO_8)
        return refl_put_few_digits(out, value);
    const uint32_t top = value / REFL_TEN_TO_8;
    const uint32_t tens = (top * 103) >> 10;
    *out = (char)('0' + tens);
    out += top >= 10;
    *out = (char)('0' + top - 10 * tens);
    return refl_put_eight_digits(out + 1, value % REFL_TEN_TO_8);
}

REFL_INLINE char *refl_put_uint64(char *out, uint64_t value)
{
    if (value < REFL_TEN_TO_8)
        return refl_put_few_digits(out, (uint32_t)value);
    const uint64_t upper = value / REFL_TEN_TO_8;
    if (upper < REFL_TEN_TO_8) {
        out = refl_put_few_digits(out, (uint32_t)upper);
    } else {
        const uint64_t top = value / REFL_TEN_TO_16;
        out = refl_put_few_digits(out, (uint32_t)top);
        out = refl_put_eight_digits(out, (uint32_t)(upper - top * REFL_TEN_TO_8));
    }
    return refl_put_eight_digits(out, (uint32_t)(value - upper * REFL_TEN_TO_8));
}

REFL_INLINE char *refl_put_int32(char *out, int32_t value)
{
    const uint32_t flip = 0 - (uint32_t)(value < 0);
    return refl_put_uint32(refl_put_sign(out, value < 0), ((uint32_t)value ^ flip) - flip);
}

REFL_INLINE char *refl_put_int64(char *out, int64_t value)
{
    const uint64_t flip = 0 - (uint64_t)(value < 0);
    return refl_put_uint64(refl_put_sign(out, value < 0), ((uint64_t)value ^ flip) - flip);
}

#endif
