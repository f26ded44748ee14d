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

/// The gap 2^-shift between neighbouring floating-point numbers, in decimal terms.
typedef struct refl_step {
    uint64_t size;   ///< 2^-shift * 10^(places - 1), exactly, as a fraction of 2^64
    unsigned places; ///< the fewest decimal places that are finer than the gap
} refl_step;

enum {
    REFL_STEP_MIN = 4,
    REFL_STEP_MAX = 71
};

/// The step for each shift from REFL_STEP_MIN up.
extern const refl_step refl_steps[REFL_STEP_MAX - REFL_STEP_MIN + 1];

/// The character '0' in every byte of a word.
#define REFL_EIGHT_ZEROS UINT64_C(0x3030303030303030)

enum {
    REFL_TEN_TO_8 = 100000000
};
#define REFL_TEN_TO_16 UINT64_C(10000000000000000)

#endif
