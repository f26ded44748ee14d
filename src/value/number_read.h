/// Decimal text to numbers. A failed function leaves its result as it was. The text that a
/// refl_decimal came from must still be there when it is converted.
#ifndef REFL_VALUE_NUMBER_READ_H
#define REFL_VALUE_NUMBER_READ_H

#include "value/number_scan.h"
#include "value/number_tables.h"

#include <stdbool.h>
#include <stdint.h>

/// The nearest double or float, ties to even, rounded once however many digits there are and in
/// time linear in their number. False if that is infinite; tiny numbers round to zero.
bool refl_decimal_to_double(const refl_decimal *number, double *out);
bool refl_decimal_to_float(const refl_decimal *number, float *out);

/// The magnitude, if it is a whole number below 2^64, however it is written: "3.0" and "1e3" are.
bool refl_decimal_to_integer(const refl_decimal *number, uint64_t *magnitude);

/// refl_read_double, refl_read_float and refl_read_integer for any input, out of line.
const char *refl_read_any_double(const char *at, const char *end, double *out);
const char *refl_read_any_float(const char *at, const char *end, float *out);
const char *refl_read_any_integer(const char *at, const char *end, uint64_t *magnitude);

/// Rounds an untruncated number with one multiplication, after Michael Eisel and Daniel Lemire.
/// False when that cannot settle it: near a tie, or near the ends of the format's range.
REFL_INLINE bool refl_round_quickly(const refl_decimal *number, refl_binary_format format,
                                    uint64_t *bits)
{
    const uint64_t sign = (uint64_t)number->negative << refl_binary_sign(format);
    if (REFL_UNLIKELY(number->digits == 0)) {
        *bits = sign;
        return true;
    }
    if (REFL_UNLIKELY(number->exponent < REFL_POWER_MIN || number->exponent > REFL_POWER_MAX))
        return false;

    // The true product is less than 2 above this one.
    const unsigned zeros = refl_leading_zeros64(number->digits);
    const uint64_t power = refl_powers_of_ten[number->exponent - REFL_POWER_MIN].high;
    const uint64_t product = refl_multiply_wide(number->digits << zeros, power).high;
    const unsigned top = (unsigned)(product >> 63);
    const uint64_t aligned = product >> top; // its highest bit is now bit 62

    const unsigned extra = 62 - format.fraction_bits;
    const uint64_t rounded = aligned + (UINT64_C(1) << (extra - 1));
    if (REFL_UNLIKELY(((rounded + 1) & ((UINT64_C(1) << extra) - 2)) == 0))
        return false;
    // The significand's leading bit adds one more to the exponent, as does any carry.
    const int bias = refl_binary_bias(format);
    const int exponent =
        refl_log2_of_power_of_ten(number->exponent) + bias + 62 + (int)top - (int)zeros;
    if (REFL_UNLIKELY(exponent < 0 || exponent >= 2 * bias - 1))
        return false;
    *bits = sign + ((uint64_t)exponent << format.fraction_bits) + (rounded >> extra);
    return true;
}

/// The same for a float with a small exponent, by a product of doubles. In any rounding mode that
/// is less than 8 units of its last place off, so it settles all but what is near a tie.
REFL_INLINE bool refl_round_float_quickly(const refl_decimal *number, uint64_t *bits)
{
    static const double powers[] = {1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8,
                                    1e-7,  1e-6,  1e-5,  1e-4,  1e-3,  1e-2,  1e-1, 1};
    const uint32_t index = (uint32_t)(number->exponent + 15);
    if (REFL_UNLIKELY(index > 15 || (int64_t)number->digits <= 0))
        return refl_round_quickly(number, REFL_BINARY32, bits);
    const double product = (double)(int64_t)number->digits * powers[index];
    const unsigned extra = REFL_BINARY64.fraction_bits - REFL_BINARY32.fraction_bits;
    const uint64_t rounded = refl_load64(&product) + (UINT64_C(1) << (extra - 1)) + 8;
    const uint32_t rebias =
        (uint32_t)(refl_binary_bias(REFL_BINARY64) - refl_binary_bias(REFL_BINARY32))
        << REFL_BINARY32.fraction_bits;
    *bits = (uint32_t)(rounded >> extra) - rebias + ((uint32_t)number->negative << 31);
    return REFL_LIKELY(rounded & ((UINT64_C(1) << extra) - 16));
}

/// Scans and converts in one step, which is the fastest way, and returns the end of the number.
/// NULL if refl_scan_decimal or the conversion would fail; call those to learn which.
REFL_INLINE const char *refl_read_double(const char *at, const char *end, double *out)
{
    refl_decimal number;
    uint64_t bits = 0;
    if (REFL_UNLIKELY(!refl_scan_short_decimal(at, end, REFL_DECIMAL_DIGITS, &number) ||
                      !refl_round_quickly(&number, REFL_BINARY64, &bits)))
        return refl_read_any_double(at, end, out);
    refl_store64(out, bits);
    return number.end;
}

/// The same for a float.
REFL_INLINE const char *refl_read_float(const char *at, const char *end, float *out)
{
    // With a sign and a point, 13 digits stop within the 16 bytes looked at.
    refl_decimal number;
    uint64_t bits = 0;
    if (REFL_UNLIKELY(!refl_scan_short_decimal(at, end, 13, &number) ||
                      !refl_round_float_quickly(&number, &bits)))
        return refl_read_any_float(at, end, out);
    refl_store32(out, (uint32_t)bits);
    return number.end;
}

/// The offset of the first byte that is no digit, or 24, given the `stops` among the first 8. Words
/// answer in half the time of a vector register, and whatever follows the number waits for this.
REFL_INLINE unsigned refl_find_digits_end(const char *at, uint64_t stops)
{
    if (stops)
        return refl_trailing_zeros64(stops) / 8;
    if ((stops = refl_non_digit_bytes(at + 8)))
        return 8 + refl_trailing_zeros64(stops) / 8;
    stops = refl_non_digit_bytes(at + 16);
    return stops ? 16 + refl_trailing_zeros64(stops) / 8 : 24;
}

/// Reads an integer written as at most `most` plain digits, 14 or 20. NULL for anything else.
REFL_INLINE const char *refl_read_plain_integer(const char *at, const char *end, unsigned most,
                                                bool is_signed, uint64_t *magnitude)
{
    if (REFL_UNLIKELY(end - at < REFL_SCAN_WINDOW))
        return NULL;
    refl_whole_part whole = {
        .negative = is_signed ? refl_is_minus(*at) : 0,
        .stop = refl_find_digits_end(at, refl_non_digit_bytes(at) & ~UINT64_C(0xFF))};
    whole.count = whole.stop - whole.negative;
    const char *first = at + whole.negative;
    const char *stop = at + whole.stop;
    if (REFL_UNLIKELY(!refl_is_digit(*first) || !refl_whole_part_fits(at, whole, most) ||
                      *stop == '.' || refl_is_exponent_mark(*stop)))
        return NULL;
    if (most <= 16 || whole.count <= 16) {
        *magnitude = refl_many_digits(first, whole.count);
        return stop;
    }
    const uint64_t top = refl_few_digits(first, whole.count - 16);
    const uint64_t rest = refl_sixteen_digits(stop - 16, 16, 16);
    const uint64_t sum = top * REFL_TEN_TO_16 + rest;
    if (REFL_UNLIKELY(top > UINT64_MAX / REFL_TEN_TO_16 || sum < rest))
        return NULL;
    *magnitude = sum;
    return stop;
}

/// Reads an integer from -below to `above` as its two's complement. Returns the end of the number,
/// or NULL if it is malformed, not whole or out of range. Fastest with constant limits.
REFL_INLINE const char *refl_read_integer(const char *at, const char *end, uint64_t below,
                                          uint64_t above, uint64_t *out)
{
    uint64_t magnitude = 0;
    const char *stop =
        refl_read_plain_integer(at, end, above <= UINT32_MAX ? 14 : 20, below > 0, &magnitude);
    if (REFL_UNLIKELY(!stop)) {
        uint64_t found = 0;
        stop = refl_read_any_integer(at, end, &found);
        if (!stop || (below == 0 && found > 0 && *at == '-'))
            return NULL;
        magnitude = found;
    }
    const uint64_t flip = below > 0 ? 0 - (uint64_t)refl_is_minus(*at) : 0;
    if (REFL_UNLIKELY(magnitude > (above ^ ((above ^ below) & flip))))
        return NULL;
    *out = (magnitude ^ flip) - flip;
    return stop;
}

/// refl_read_integer for the range of each type.
REFL_INLINE const char *refl_read_uint64(const char *at, const char *end, uint64_t *out)
{
    return refl_read_integer(at, end, 0, UINT64_MAX, out);
}

REFL_INLINE const char *refl_read_int64(const char *at, const char *end, int64_t *out)
{
    return refl_read_integer(at, end, UINT64_C(1) << 63, INT64_MAX, (uint64_t *)out);
}

REFL_INLINE const char *refl_read_uint32(const char *at, const char *end, uint32_t *out)
{
    uint64_t value = 0;
    const char *stop = refl_read_integer(at, end, 0, UINT32_MAX, &value);
    if (REFL_LIKELY(stop))
        *out = (uint32_t)value;
    return stop;
}

REFL_INLINE const char *refl_read_int32(const char *at, const char *end, int32_t *out)
{
    uint64_t value = 0;
    const char *stop = refl_read_integer(at, end, UINT64_C(1) << 31, INT32_MAX, &value);
    if (REFL_LIKELY(stop))
        refl_store32(out, (uint32_t)value);
    return stop;
}

#endif
