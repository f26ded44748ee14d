// The shortest text of a floating-point number, after Raffaello Giulietti's Schubfach method.
// Measured in the right power of ten, the numbers that round to a value span between 1 and 10
// units. So they include at most one multiple of ten, which is then the shortest text; if there is
// none, the nearest whole unit is.
#include "value/number_write.h"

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

/// All ones if `condition`, else zero: selects where a branch would be unpredictable.
REFL_INLINE uint64_t mask_if(bool condition)
{
    uint64_t mask = 0 - (uint64_t)condition;
    REFL_OPAQUE(mask);
    return mask;
}

REFL_INLINE int larger(int a, int b)
{
    return a > b ? a : b;
}

/// The number of zeros that end the nonzero result of refl_spread_digits.
REFL_INLINE int final_zeros(uint64_t digits)
{
    return (int)(refl_leading_zeros64(digits) / 8);
}

/// The same for sixteen digits.
REFL_INLINE int final_zeros_of_pair(uint64_t first, uint64_t second)
{
    const uint64_t empty = mask_if(second == 0);
    return final_zeros(second | (first & empty)) + (int)(empty & 8);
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
    const uint64_t use_round = mask_if(4 * round >= lowest);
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
        const uint64_t is_short = mask_if(number.digits < REFL_TEN_TO_16);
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
    const uint64_t first = refl_spread_digits(upper % REFL_TEN_TO_8);
    const uint64_t second = refl_spread_digits((uint32_t)(digits % REFL_TEN_TO_8));
    out[0] = (char)('0' + upper / REFL_TEN_TO_8);
    refl_store64_little(out + 1, first | REFL_EIGHT_ZEROS);
    refl_store64_little(out + 9, second | REFL_EIGHT_ZEROS);
    return (first | second) ? DIGITS_MAX - final_zeros_of_pair(first, second) : 1;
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

static REFL_NOINLINE char *write_any_double(char *out, uint64_t bits)
{
    return put_any(out, bits, REFL_BINARY64);
}

static REFL_NOINLINE char *write_any_float(char *out, uint64_t bits)
{
    return put_any(out, bits, REFL_BINARY32);
}

/// A magnitude equal to (10 * tens + last) / 10^places.
typedef struct everyday {
    uint64_t tens;
    uint64_t last;
    int places;
} everyday;

/// The shortest decimal for significand * 2^-shift. For the shifts in refl_steps one product is
/// exact, no limit of the rounding interval is a candidate, and powers of two need no special care.
REFL_INLINE everyday find_everyday(uint64_t significand, unsigned shift)
{
    const refl_step step = refl_steps[shift - REFL_STEP_MIN];
    const refl_wide tens = refl_multiply_wide(significand, step.size);
    const uint64_t highest = tens.low + step.size / 2;
    // The last digit has 60 bits of fraction here, and rounds half to even.
    const uint64_t units = (tens.low >> 4) * 10;
    const uint64_t last = (units + ((UINT64_C(1) << 59) - 1) + ((units >> 60) & 1)) >> 60;
    return (everyday){tens.high + (highest < tens.low), last & ~mask_if(highest < step.size),
                      (int)step.places};
}

/// Lays out a number without a branch. Its `tens` have about `width` digits, 8 or 16, of which
/// fewer than eight come before the point.
REFL_INLINE char *put_everyday(char *out, everyday number, int width)
{
    const uint32_t upper = (uint32_t)(width == 8 ? number.tens : number.tens / REFL_TEN_TO_8);
    const uint64_t first = refl_spread_digits(upper);
    const int unused = (int)(refl_trailing_zeros64(first) / 8);
    const int point = width + 1 - number.places;
    const int skipped = larger(point, 0);

    // Below 1 this stores zeros, which also fill the gap between the point and the digits.
    const uint64_t whole = (first >> (8 * unused)) & mask_if(point > unused);
    refl_store64_little(out, whole | REFL_EIGHT_ZEROS);
    out += larger(point - unused, 1);
    *out = '.';
    refl_store64_little(out + 1 + (skipped - point), (first | REFL_EIGHT_ZEROS) >> (8 * skipped));

    int zeros = final_zeros(first);
    if (width == 16) {
        const uint64_t second = refl_spread_digits((uint32_t)number.tens - upper * REFL_TEN_TO_8);
        refl_store64_little(out + number.places - 8, second | REFL_EIGHT_ZEROS);
        zeros = final_zeros_of_pair(first, second);
    }
    out[number.places] = (char)('0' + number.last);
    zeros = (int)((uint64_t)(zeros + 1) & mask_if(number.last == 0));
    return out + 1 + larger(number.places - zeros, 1);
}

/// Writes a finite number, the short way if it is from 2^-19 to about a million (floats) or eight
/// million (doubles).
REFL_INLINE char *put_binary(char *out, uint64_t bits, refl_binary_format format)
{
    const bool is_float = format.fraction_bits == REFL_BINARY32.fraction_bits;
    const unsigned least_shift = is_float ? REFL_STEP_MIN : 30;
    const unsigned most_shift = format.fraction_bits + 19;
    const refl_binary value = refl_binary_unpack(bits, format);
    const unsigned shift = (unsigned)-value.exponent;

    out = refl_put_sign(out, bits >> refl_binary_sign(format));
    if (REFL_UNLIKELY(shift < least_shift || shift > most_shift))
        return is_float ? write_any_float(out, bits) : write_any_double(out, bits);
    return put_everyday(out, find_everyday(value.significand, shift), is_float ? 8 : 16);
}

char *refl_write_double(char *out, double value)
{
    return put_binary(out, refl_load64(&value), REFL_BINARY64);
}

char *refl_write_float(char *out, float value)
{
    return put_binary(out, refl_load32(&value), REFL_BINARY32);
}
