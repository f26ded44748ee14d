/// Just enough big-integer arithmetic to compare a decimal with a binary fraction exactly.
#ifndef REFL_VALUE_NUMBER_BIG_H
#define REFL_VALUE_NUMBER_BIG_H

#include <stdint.h>

/// Room for 900 decimal digits. No result may need more.
enum {
    REFL_BIG_LIMBS = 96
};

/// An unsigned integer.
typedef struct refl_big {
    unsigned count;                 ///< limbs in use, of which the last is not zero
    uint32_t limbs[REFL_BIG_LIMBS]; ///< lowest first
} refl_big;

void refl_big_set(refl_big *big, uint64_t value);

/// big = big * factor + addend, where `factor` is not zero.
void refl_big_multiply_add(refl_big *big, uint32_t factor, uint32_t addend);

/// The sign of a * 10^tens - b * 2^twos. Changes both numbers.
int refl_big_compare_scaled(refl_big *a, int tens, refl_big *b, int twos);

#endif
