/// The short way to the text of a float or double of everyday size, for writers that want it
/// inline.
#ifndef REFL_VALUE_NUMBER_EVERYDAY_H
#define REFL_VALUE_NUMBER_EVERYDAY_H

#include "value/number_tables.h"
#include "value/number_write.h"

#include <stddef.h>

/// The long way, for the magnitude alone. NULL if it is not finite.
char *refl_write_any_double(char *out, uint64_t bits);
char *refl_write_any_float(char *out, uint64_t bits);

/// All ones if `condition`, else zero: selects where a branch would be unpredictable.
REFL_INLINE uint64_t refl_mask_if(bool condition)
{
    uint64_t mask = 0 - (uint64_t)condition;
    REFL_OPAQUE(mask);
    return mask;
}

/// The position of the highest set bit.
REFL_INLINE unsigned refl_highest_bit(uint64_t bits)
{
    return 63 ^ refl_leading_zeros64(bits);
}

/// A magnitude equal to (10 * block + last) / 10^places.
typedef struct refl_everyday {
    uint64_t block;
    uint64_t last;
} refl_everyday;

/// The shortest decimal for a number that has a refl_digit_step. For these one product is exact, no
/// limit of the rounding interval is a candidate, and powers of two need no special care.
REFL_INLINE refl_everyday refl_find_everyday(uint64_t significand, const refl_digit_step *step)
{
    const refl_wide tens = refl_multiply_wide(significand, step->size);
    const uint64_t highest = tens.low + step->size / 2;
    // The last digit has 60 bits of fraction here, and rounds half to even.
    const uint64_t units = (tens.low >> 4) * 10;
    const uint64_t last = (units + ((UINT64_C(1) << 59) - 1) + ((units >> 60) & 1)) >> 60;
    return (refl_everyday){tens.high + (highest < tens.low),
                           last & ~refl_mask_if(highest < step->size)};
}

/// Writes the point and all that comes of the block's `first` eight digits. Returns the place of
/// the digit that follows the block.
REFL_INLINE char *refl_put_around_point(char *out, uint64_t first, const refl_digit_step *step)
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

REFL_INLINE char *refl_put_everyday_float(char *out, refl_everyday number,
                                          const refl_digit_step *step)
{
    const uint64_t digits = refl_spread_eight(number.block);
    const uint64_t kept = refl_highest_bit(digits | step->kept_bit) / 8;
    char *last = refl_put_around_point(out, digits, step);
    *last = (char)('0' + number.last);
    return last + 1 - ((8 - kept) & refl_mask_if(number.last == 0));
}

REFL_INLINE char *refl_put_everyday_double(char *out, refl_everyday number,
                                           const refl_digit_step *step)
{
    const refl_digits digits =
        refl_spread_sixteen(number.block / REFL_TEN_TO_8, number.block % REFL_TEN_TO_8);
    // Adding 0xffff carries into bit 16 unless the last digit is zero.
    const uint64_t always = step->kept_bit | ((number.last + 0xffff) & 0x10000);
    char *last = refl_put_around_point(out, digits.first, step);
    refl_store64_little(last - 8, digits.second | REFL_EIGHT_ZEROS);
    *last = (char)('0' + number.last);
    return last + 1 - 16 + refl_highest_bit(digits.nonzero | always);
}

/// refl_write_float or refl_write_double, inline if the number has a refl_digit_step. NULL if it is
/// not finite.
REFL_INLINE char *refl_put_binary(char *out, uint64_t bits, refl_binary_format format)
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
        return is_float ? refl_write_any_float(out, bits) : refl_write_any_double(out, bits);
    const refl_digit_step *step = (is_float ? refl_float_steps : refl_double_steps) + index;
    REFL_OPAQUE(step);
    const refl_everyday number = refl_find_everyday((bits & (hidden - 1)) | hidden, step);
    return is_float ? refl_put_everyday_float(out, number, step)
                    : refl_put_everyday_double(out, number, step);
}

#endif
