// Rounding goes through up to three stages: one 64-bit product (refl_round_quickly), then bounds of
// 128 bits on either side, then an exact comparison with the tie that lies between those bounds.
#include "value/number_read.h"

#include "value/number_big.h"

/// A tie between doubles has at most 768 significant digits, so later ones only count as nonzero.
enum {
    DECIDING_DIGITS = 770
};

/// The significant digits of a nonzero number's text, in order.
typedef struct digit_cursor {
    const char *at;
    const char *end;
} digit_cursor;

static digit_cursor first_digit(const refl_decimal *number)
{
    const char *at = number->start;
    while (*at == '-' || *at == '0' || *at == '.')
        at++;
    return (digit_cursor){at, number->end};
}

/// False after the last digit.
static bool next_digit(digit_cursor *cursor, uint32_t *digit)
{
    if (cursor->at < cursor->end && *cursor->at == '.')
        cursor->at++;
    if (cursor->at == cursor->end || !refl_is_digit(*cursor->at))
        return false;
    *digit = (uint32_t)(*cursor->at++ - '0');
    return true;
}

static bool only_zeros_remain(digit_cursor cursor)
{
    uint32_t digit = 0;
    while (next_digit(&cursor, &digit)) {
        if (digit != 0)
            return false;
    }
    return true;
}

/// A cursor at the first digit that a truncated number dropped.
static digit_cursor first_dropped_digit(const refl_decimal *number)
{
    digit_cursor cursor = first_digit(number);
    uint32_t digit = 0;
    for (int i = 0; i < REFL_DECIMAL_DIGITS; i++)
        next_digit(&cursor, &digit);
    return cursor;
}

/// Appends what a truncated number dropped, as far as it can matter. Returns the count of digits.
static int append_dropped_digits(const refl_decimal *number, refl_big *big)
{
    digit_cursor cursor = first_dropped_digit(number);
    uint32_t digit = 0;
    uint32_t group = 0;
    uint32_t scale = 1;
    int count = 0;
    for (; count < DECIDING_DIGITS - REFL_DECIMAL_DIGITS && next_digit(&cursor, &digit); count++) {
        group = group * 10 + digit;
        scale *= 10;
        if (scale > REFL_TEN_TO_8) {
            refl_big_multiply_add(big, scale, group);
            group = 0;
            scale = 1;
        }
    }
    refl_big_multiply_add(big, scale * 10, group * 10 + !only_zeros_remain(cursor));
    return count + 1;
}

/// Chooses between the number stored as `below` and the next one up.
static REFL_COLD uint64_t round_near_tie(const refl_decimal *number, refl_binary_format format,
                                         uint64_t below)
{
    refl_big digits;
    refl_big_set(&digits, number->digits);
    int exponent = number->exponent;
    if (number->truncated)
        exponent -= append_dropped_digits(number, &digits);

    const refl_binary value = refl_binary_unpack(below, format);
    refl_big tie;
    refl_big_set(&tie, 2 * value.significand + 1);
    const int order = refl_big_compare_scaled(&digits, exponent, &tie, value.exponent - 1);
    return below + (order == 0 ? below & 1 : order > 0);
}

static uint64_t infinity_bits(refl_binary_format format)
{
    return ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
}

/// Rounds a bound a hair below digits * 10^exponent, or a hair `above`, with ties going up.
static uint64_t round_bound(uint64_t digits, int exponent, bool above, refl_binary_format format)
{
    const unsigned zeros = refl_leading_zeros64(digits);
    const refl_wide power = refl_powers_of_ten[exponent - REFL_POWER_MIN];
    const refl_wide upper = refl_multiply_wide(digits << zeros, power.high);
    const uint64_t middle = upper.low + refl_multiply_wide(digits << zeros, power.low).high;
    uint64_t product = upper.high + (middle < upper.low);
    // The true product is less than 2 above `middle`: add 2 or take 1, and keep only the carry.
    if (above)
        product += middle >= UINT64_MAX - 1;
    else
        product -= middle == 0;

    const int top = 63 - (int)refl_leading_zeros64(product);
    int stored =
        refl_log2_of_power_of_ten(exponent) + 1 - (int)zeros + top + refl_binary_bias(format);
    int extra = top - (int)format.fraction_bits;
    if (stored > 2 * refl_binary_bias(format))
        return infinity_bits(format);
    if (stored < 1) {
        extra += 1 - stored;
        stored = 1;
    }
    if (extra > 64)
        return 0;
    return ((uint64_t)(stored - 1) << format.fraction_bits) + ((product >> (extra - 1)) + 1) / 2;
}

/// The bits of the magnitude nearest to `number`, which may be infinite.
static uint64_t round_carefully(const refl_decimal *number, refl_binary_format format)
{
    if (number->digits == 0 || number->exponent < REFL_POWER_MIN)
        return 0;
    if (number->exponent > REFL_POWER_MAX)
        return infinity_bits(format);
    const uint64_t below = round_bound(number->digits, number->exponent, false, format);
    const uint64_t above =
        round_bound(number->digits + number->truncated, number->exponent, true, format);
    return below == above ? below : round_near_tie(number, format, below);
}

REFL_INLINE bool round_to_format(const refl_decimal *number, refl_binary_format format,
                                 uint64_t *bits)
{
    if (REFL_LIKELY(!number->truncated && refl_round_quickly(number, format, bits)))
        return true;
    const uint64_t magnitude = round_carefully(number, format);
    *bits = magnitude | (uint64_t)number->negative << refl_binary_sign(format);
    return magnitude != infinity_bits(format);
}

bool refl_decimal_to_double(const refl_decimal *number, double *out)
{
    uint64_t bits = 0;
    if (!round_to_format(number, REFL_BINARY64, &bits))
        return false;
    refl_store64(out, bits);
    return true;
}

bool refl_decimal_to_float(const refl_decimal *number, float *out)
{
    uint64_t bits = 0;
    if (!round_to_format(number, REFL_BINARY32, &bits))
        return false;
    refl_store32(out, (uint32_t)bits);
    return true;
}

/// A truncated number is a 64-bit integer only if it dropped just its units.
static bool truncated_to_integer(const refl_decimal *number, uint64_t *magnitude)
{
    digit_cursor cursor = first_dropped_digit(number);
    uint32_t units = 0;
    if (number->exponent != 1 || !next_digit(&cursor, &units) || !only_zeros_remain(cursor) ||
        number->digits > (UINT64_MAX - units) / 10)
        return false;
    *magnitude = number->digits * 10 + units;
    return true;
}

bool refl_decimal_to_integer(const refl_decimal *number, uint64_t *magnitude)
{
    if (number->truncated)
        return truncated_to_integer(number, magnitude);
    // Nonzero digits end each loop within 20 rounds.
    uint64_t value = number->digits;
    int exponent = value == 0 ? 0 : number->exponent;
    for (; exponent <= -4 && value % 10000 == 0; exponent += 4)
        value /= 10000;
    for (; exponent < 0 && value % 10 == 0; exponent++)
        value /= 10;
    for (; exponent > 0 && value <= UINT64_MAX / 10; exponent--)
        value *= 10;
    if (exponent != 0)
        return false;
    *magnitude = value;
    return true;
}

const char *refl_read_any_double(const char *at, const char *end, double *out)
{
    refl_decimal number;
    const char *stop = refl_scan_any_decimal(at, end, &number);
    return stop && refl_decimal_to_double(&number, out) ? stop : NULL;
}

const char *refl_read_any_float(const char *at, const char *end, float *out)
{
    // Floats often come with the digits of a double, which the inline scanner still takes.
    refl_decimal number;
    const char *stop = refl_scan_decimal(at, end, &number);
    return stop && refl_decimal_to_float(&number, out) ? stop : NULL;
}

const char *refl_read_any_integer(const char *at, const char *end, uint64_t *magnitude)
{
    refl_decimal number;
    const char *stop = refl_scan_any_decimal(at, end, &number);
    return stop && refl_decimal_to_integer(&number, magnitude) ? stop : NULL;
}
