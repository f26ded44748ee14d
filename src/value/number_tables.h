/// The floating-point formats and the tables that reading and writing share.
#ifndef REFL_VALUE_NUMBER_TABLES_H
#define REFL_VALUE_NUMBER_TABLES_H

#include <refl/detail/compiler.h>

#include <stdint.h>

/// An IEEE 754 binary format. The sign is the bit above the exponent.
typedef struct refl_binary_format {
    unsigned fraction_bits;
    unsigned exponent_bits;
} refl_binary_format;

#define REFL_BINARY32 ((refl_binary_format){23, 8})
#define REFL_BINARY64 ((refl_binary_format){52, 11})

/// The stored exponent of 1.0.
REFL_INLINE int refl_binary_bias(refl_binary_format format)
{
    return (1 << (format.exponent_bits - 1)) - 1;
}

/// The position of the sign bit.
REFL_INLINE unsigned refl_binary_sign(refl_binary_format format)
{
    return format.fraction_bits + format.exponent_bits;
}

/// A magnitude equal to significand * 2^exponent.
typedef struct refl_binary {
    uint64_t significand;
    int exponent;
} refl_binary;

/// The magnitude of the finite number stored as `bits`.
REFL_INLINE refl_binary refl_binary_unpack(uint64_t bits, refl_binary_format format)
{
    const uint64_t hidden = UINT64_C(1) << format.fraction_bits;
    const int stored = (int)(bits >> format.fraction_bits) & ((1 << format.exponent_bits) - 1);
    const int offset = refl_binary_bias(format) + (int)format.fraction_bits;
    if (stored == 0)
        return (refl_binary){bits & (hidden - 1), 1 - offset};
    return (refl_binary){(bits & (hidden - 1)) | hidden, stored - offset};
}

enum {
    REFL_POWER_MIN = -342,
    REFL_POWER_MAX = 324
};

/// The leading 128 bits of each power of ten from REFL_POWER_MIN up, rounded down.
extern const refl_wide refl_powers_of_ten[REFL_POWER_MAX - REFL_POWER_MIN + 1];

/// floor(log2(10^exponent)), for the exponents of refl_powers_of_ten.
REFL_INLINE int refl_log2_of_power_of_ten(int exponent)
{
    return (exponent * 217706) >> 16;
}

/// How to write the numbers that are 2^-shift apart. Their digits are a block of 8 (floats) or 16
/// (doubles) and one more. The masks apply to the block's first eight digits, one in each byte.
typedef struct refl_digit_step {
    uint64_t size;        ///< 2^-shift * 10^(places - 1), exactly, as a fraction of 2^64
    uint64_t whole_mask;  ///< the digits before the point
    uint64_t units_bit;   ///< a bit of the last of those, or else of the first digit
    uint64_t kept_bit;    ///< the digit after the point, at a byte (floats) or bit (doubles) each
    uint8_t whole_length; ///< the count of digits before the point, at least 1
    uint8_t gap;          ///< the count of zeros between the point and the block
    uint8_t whole_bits;   ///< the count of bits in whole_mask
    uint8_t places;       ///< the fewest decimal places that are finer than 2^-shift
} refl_digit_step;

/// These shifts cover 2^-19, just above 1e-6, up to 2^20 for floats and 2^23 for doubles.
enum {
    REFL_FLOAT_SHIFT_MIN = 4,
    REFL_FLOAT_SHIFT_MAX = 42,
    REFL_DOUBLE_SHIFT_MIN = 30,
    REFL_DOUBLE_SHIFT_MAX = 71,
};

extern const refl_digit_step refl_float_steps[REFL_FLOAT_SHIFT_MAX - REFL_FLOAT_SHIFT_MIN + 1];
extern const refl_digit_step refl_double_steps[REFL_DOUBLE_SHIFT_MAX - REFL_DOUBLE_SHIFT_MIN + 1];

#endif
