/// What the tests of number text share.
#ifndef REFL_TEST_NUMBER_H
#define REFL_TEST_NUMBER_H

#include "value/number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// The next number of a fixed sequence.
static inline uint64_t next_random(uint64_t *state)
{
    *state += UINT64_C(0x9e3779b97f4a7c15);
    const refl_wide product = refl_multiply_wide(*state, *state ^ UINT64_C(0xd6e8feb86659fd93));
    return product.high ^ product.low;
}

/// A number whose length in bits is as random as its digits.
static inline uint64_t random_of_any_length(uint64_t *state)
{
    const uint64_t shift = next_random(state) % 64;
    return next_random(state) >> shift;
}

static inline uint64_t double_bits(double value)
{
    return refl_load64(&value);
}

static inline uint32_t float_bits(float value)
{
    return refl_load32(&value);
}

#endif
