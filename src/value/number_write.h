/// Numbers to decimal text. Every writer needs REFL_NUMBER_TEXT_MAX bytes at `out`, may overwrite
/// any of them, adds no terminator and returns the end of the text.
#ifndef REFL_VALUE_NUMBER_WRITE_H
#define REFL_VALUE_NUMBER_WRITE_H

#include "value/number_spread.h"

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

/// Writes `value`, which is below 10^8, padded with zeros to eight digits.
REFL_INLINE char *refl_put_eight_digits(char *out, uint32_t value)
{
    refl_store64_little(out, refl_spread_eight(value) | REFL_EIGHT_ZEROS);
    return out + 8;
}

REFL_INLINE char *refl_put_sixteen_digits(char *out, refl_digits digits)
{
    refl_store64_little(out, digits.first | REFL_EIGHT_ZEROS);
    refl_store64_little(out + 8, digits.second | REFL_EIGHT_ZEROS);
    return out + 16;
}

/// Writes `value`, which is below 10^8.
REFL_INLINE char *refl_put_few_digits(char *out, uint32_t value)
{
    const uint64_t digits = refl_spread_eight(value);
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
    const uint64_t lower = value % REFL_TEN_TO_8;
    if (upper < REFL_TEN_TO_8)
        return refl_put_eight_digits(refl_put_few_digits(out, (uint32_t)upper), (uint32_t)lower);
    const uint64_t top = value / REFL_TEN_TO_16;
    out = refl_put_few_digits(out, (uint32_t)top);
    return refl_put_sixteen_digits(out, refl_spread_sixteen(upper - top * REFL_TEN_TO_8, lower));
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
