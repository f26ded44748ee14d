// The shortest text of a floating-point number, after Raffaello Giulietti's Schubfach method.
// Measured in the right power of ten, the numbers that round to a value span between 1 and 10
// units. So they include at most one multiple of ten, which is then the shortest text; if there is
// none, the nearest whole unit is.
#include "value/number_write.h"

#include "value/number_everyday.h"

#include <stddef.h>
#include <string.h>

enum {
    DIGITS_MAX = 17,
    /// Text has no exponent while the point is this many places after the start of the digits.
    POINT_MIN = -5,
    POINT_MAX = 21,
};

/// A magnitude equal to digits * 10^exponent.
typedef struct shortest {
    uint64_t digits;
    int exponent;
} shortest;

char *refl_write_uint(char *out, uint64_t value)
{
    return refl_put_uint64(out, value);
}

char *refl_write_int(char *out, int64_t value)
{
    const uint64_t flip = 0 - (uint64_t)(value < 0);
    return refl_write_uint(refl_put_sign(out, value < 0), ((uint64_t)value ^ flip) - flip);
}

REFL_INLINE int larger(int a, int b)
{
    return a > b ? a : b;
}

/// power * factor / 2^128, made odd when inexact so that comparing it with even numbers is exact.
REFL_INLINE uint64_t scale_to_odd(refl_wide power, uint64_t factor)
{
    const refl_wide upper = refl_multiply_wide(power.high, factor);
    const uint64_t middle = upper.low + refl_multiply_wide(power.low, factor).high;
    return (upper.high + (middle < upper.low)) | (middle > 1);
}

/// The shortest decimal for a nonzero `value`. `lopsided` says that the number below is half as
/// far away as the one above.
REFL_INLINE shortest find_shortest(refl_binary value, bool lopsided)
{
    // floor(log10(2^exponent)), or of three quarters of that power.
    const int exponent = (value.exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    const int shift = value.exponent + refl_log2_of_power_of_ten(-exponent) + 1;
    refl_wide power = refl_powers_of_ten[-exponent - REFL_POWER_MIN];
    power.low++; // rounds up; no entry ends in 64 ones

    // All in quarter units. The limits themselves round to the value only if it is even.
    const uint64_t quarters = 4 * value.significand;
    const uint64_t odd = value.significand & 1;
    const uint64_t lowest = scale_to_odd(power, (quarters - 2 + lopsided) << shift) + odd;
    const uint64_t centre = scale_to_odd(power, quarters << shift);
    const uint64_t highest = scale_to_odd(power, (quarters + 2) << shift) - odd;

    const uint64_t round = highest / 40 * 10;
    const uint64_t use_round = refl_mask_if(4 * round >= lowest);
    uint64_t nearest = (centre + 1 + ((centre >> 2) & 1)) / 4;
    nearest += 4 * nearest < lowest;
    return (shortest){(round & use_round) | (nearest & ~use_round), exponent};
}

/// The same magnitude with exactly DIGITS_MAX digits.
REFL_INLINE shortest widen(shortest number, refl_binary_format format)
{
    const bool is_float = format.fraction_bits == REFL_BINARY32.fraction_bits;
    if (is_float) {
        number.digits *= REFL_TEN_TO_8;
        number.exponent -= 8;
    }
    // Normal numbers are short by one digit at most, or floats by two, and unpredictably so.
    for (int round = 0; round < 1 + is_float; round++) {
        const uint64_t is_short = refl_mask_if(number.digits < REFL_TEN_TO_16);
        number.digits += (9 * number.digits) & is_short;
        number.exponent -= (int)(is_short & 1);
    }
    for (; number.digits < REFL_TEN_TO_16; number.exponent--)
        number.digits *= 10;
    return number;
}

/// Writes all DIGITS_MAX digits and returns how many remain without the final zeros.
REFL_INLINE int put_all_digits(char *out, uint64_t digits)
{
    const uint32_t upper = (uint32_t)(digits / REFL_TEN_TO_8);
    const refl_digits rest = refl_spread_sixteen(upper % REFL_TEN_TO_8, digits % REFL_TEN_TO_8);
    out[0] = (char)('0' + upper / REFL_TEN_TO_8);
    refl_put_sixteen_digits(out + 1, rest);
    return 1 + (int)refl_highest_bit(2 * rest.nonzero + 1);
}

REFL_INLINE char *put_exponent(char *out, int exponent)
{
    const uint32_t size = (uint32_t)larger(exponent, -exponent);
    *out = 'e';
    return refl_put_few_digits(refl_put_sign(out + 1, exponent < 0), size);
}

/// Lays out a number of exactly DIGITS_MAX digits.
static char *write_digits(char *out, shortest number)
{
    const int point = DIGITS_MAX + number.exponent;
    if (point < POINT_MIN || point > POINT_MAX) {
        const int count = put_all_digits(out + 1, number.digits);
        out[0] = out[1];
        out[1] = '.';
        return put_exponent(out + count + (count > 1), point - 1);
    }
    if (point <= 0) {
        refl_store64(out, REFL_EIGHT_ZEROS);
        out[1] = '.';
        out += 2 - point;
        return out + put_all_digits(out, number.digits);
    }
    const int count = put_all_digits(out, number.digits);
    refl_store64(out + DIGITS_MAX, REFL_EIGHT_ZEROS);
    if (count > point)
        memmove(out + point + 1, out + point, DIGITS_MAX - 1);
    out[point] = '.';
    return out + 1 + larger(count, point + 1);
}

/// Writes the magnitude of any finite number.
REFL_INLINE char *put_any(char *out, uint64_t bits, refl_binary_format format)
{
    const refl_binary value = refl_binary_unpack(bits, format);
    if (value.significand == 0) {
        refl_store64(out, REFL_EIGHT_ZEROS);
        out[1] = '.';
        return out + 3;
    }
    const bool lopsided = value.significand == UINT64_C(1) << format.fraction_bits &&
                          value.exponent > refl_binary_unpack(0, format).exponent;
    return write_digits(out, widen(find_shortest(value, lopsided), format));
}

REFL_NOINLINE char *refl_write_any_double(char *out, uint64_t bits)
{
    return bits << 1 < UINT64_C(0x7FF) << 53 ? put_any(out, bits, REFL_BINARY64) : NULL;
}

REFL_NOINLINE char *refl_write_any_float(char *out, uint64_t bits)
{
    return (uint32_t)(bits << 1) < UINT32_C(0xFF) << 24 ? put_any(out, bits, REFL_BINARY32) : NULL;
}

char *refl_write_double(char *out, double value)
{
    return refl_put_binary(out, refl_load64(&value), REFL_BINARY64);
}

char *refl_write_float(char *out, float value)
{
    return refl_put_binary(out, refl_load32(&value), REFL_BINARY32);
}
