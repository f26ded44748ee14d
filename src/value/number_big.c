#include "value/number_big.h"

void refl_big_set(refl_big *big, uint64_t value)
{
    for (big->count = 0; value != 0; value >>= 32)
        big->limbs[big->count++] = (uint32_t)value;
}

void refl_big_multiply_add(refl_big *big, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (unsigned i = 0; i < big->count; i++) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry != 0 && big->count < REFL_BIG_LIMBS)
        big->limbs[big->count++] = (uint32_t)carry;
}

/// Multiplies by base^exponent if the exponent is positive. The base is at most 5.
static void multiply_by_power(refl_big *big, uint32_t base, int exponent)
{
    while (exponent > 0) {
        uint32_t factor = 1;
        for (; exponent > 0 && factor <= UINT32_MAX / 5; exponent--)
            factor *= base;
        refl_big_multiply_add(big, factor, 0);
    }
}

int refl_big_compare_scaled(refl_big *a, int tens, refl_big *b, int twos)
{
    multiply_by_power(a, 5, tens);
    multiply_by_power(b, 5, -tens);
    multiply_by_power(a, 2, tens - twos);
    multiply_by_power(b, 2, twos - tens);
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (unsigned i = a->count; i-- > 0;) {
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] < b->limbs[i] ? -1 : 1;
    }
    return 0;
}
