// The shortest text of a floating-point number, after Raffaello Giulietti's Schubfach method.
// Measured in the right power of ten, the numbers that round to a value span between 1 and 10
// units. So they include at most one multiple of ten, which is then the shortest text; if there is
// none, the nearest whole unit is.
#include "value/number_write.h"

#include "value/number_tables.h"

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

/// The position of the highest set bit.
REFL_INLINE unsigned highest_bit(uint64_t bits)
{
    return 63 ^ refl_leading_zeros64(bits);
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
    const refl_digits rest = refl_spread_sixteen(upper % REFL_TEN_TO_8, digits % REFL_TEN_TO_8);
    out[0] = (char)('0' + upper / REFL_TEN_TO_8);
    refl_put_sixteen_digits(out + 1, rest);
    return 1 + (int)highest_bit(2 * rest.nonzero + 1);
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

/// A magnitude equal to (10 * block + last) / 10^places.
typedef struct everyday {
    uint64_t block;
    uint64_t last;
} everyday;

/// The shortest decimal for a number that has a refl_digit_step. For these one product is exact, no
/// limit of the rounding interval is a candidate, and powers of two need no special care.
REFL_INLINE everyday find_everyday(uint64_t significand, const refl_digit_step *step)
{
    const refl_wide tens = refl_multiply_wide(significand, step->size);
    const uint64_t highest = tens.low + step->size / 2;
    // The last digit has 60 bits of fraction here, and rounds half to even.
    const uint64_t units = (tens.low >> 4) * 10;
    const uint64_t last = (units + ((UINT64_C(1) << 59) - 1) + ((units >> 60) & 1)) >> 60;
    return (everyday){tens.high + (highest < tens.low), last & ~mask_if(highest < step->size)};
}

/// Writes the point and all that comes of the block's `first` eight digits. Returns the place of
/// the digit that follows the block.
REFL_INLINE char *put_around_point(char *out, uint64_t first, const refl_digit_step *step)
{
    const uint64_t whole = first & step->whole_mask;
    const unsigned unused_bits = refl_trailing_zeros64(whole | step->units_bit) & 56;
    char *point = out + step->whole_length - unused_bits / 8;
    char *last = point + step->places;
    char *fraction = point + 1 + step->gap;
    const uint64_t fraction_text = (first | REFL_EIGHT_ZEROS) >> step->whole_bits;

    // The zeros that follow the whole digits fill any gap after the point.
    refl_store64_little(out, (whole >> unused_bits) | REFL_EIGHT_ZEROS);
    *point = '.';
    refl_store64_little(fraction, fraction_text);
    return last;
}

REFL_INLINE char *put_everyday_float(char *out, everyday number, const refl_digit_step *step)
{
    const uint64_t digits = refl_spread_eight(number.block);
    const uint64_t kept = highest_bit(digits | step->kept_bit) / 8;
    char *last = put_around_point(out, digits, step);
    *last = (char)('0' + number.last);
    return last + 1 - ((8 - kept) & mask_if(number.last == 0));
}

REFL_INLINE char *put_everyday_double(char *out, everyday number, const refl_digit_step *step)
{
    const refl_digits digits =
        refl_spread_sixteen(number.block / REFL_TEN_TO_8, number.block % REFL_TEN_TO_8);
    // Adding 0xffff carries into bit 16 unless the last digit is zero.
    const uint64_t always = step->kept_bit | ((number.last + 0xffff) & 0x10000);
    char *last = put_around_point(out, digits.first, step);
    refl_store64_little(last - 8, digits.second | REFL_EIGHT_ZEROS);
    *last = (char)('0' + number.last);
    return last + 1 - 16 + highest_bit(digits.nonzero | always);
}

/// Writes a finite number, the short way if it has a refl_digit_step.
REFL_INLINE char *put_binary(char *out, uint64_t bits, refl_binary_format format)
{
    const bool is_float = format.fraction_bits == REFL_BINARY32.fraction_bits;
    const size_t least = is_float ? REFL_FLOAT_SHIFT_MIN : REFL_DOUBLE_SHIFT_MIN;
    const size_t most = is_float ? REFL_FLOAT_SHIFT_MAX : REFL_DOUBLE_SHIFT_MAX;
    const uint64_t hidden = UINT64_C(1) << format.fraction_bits;
    const size_t stored =
        (size_t)(bits >> format.fraction_bits) & ((1U << format.exponent_bits) - 1);
    const size_t index = (size_t)refl_binary_bias(format) + format.fraction_bits - least - stored;

    out = refl_put_sign(out, bits >> refl_binary_sign(format));
    if (REFL_UNLIKELY(index > most - least))
        return is_float ? write_any_float(out, bits) : write_any_double(out, bits);
    const refl_digit_step *step = (is_float ? refl_float_steps : refl_double_steps) + index;
    REFL_OPAQUE(step);
    const everyday number = find_everyday((bits & (hidden - 1)) | hidden, step);
    return is_float ? put_everyday_float(out, number, step)
                    : put_everyday_double(out, number, step);
}

char *refl_write_double(char *out, double value)
{
    return put_binary(out, refl_load64(&value), REFL_BINARY64);
}

char *refl_write_float(char *out, float value)
{
    return put_binary(out, refl_load32(&value), REFL_BINARY32);
}
