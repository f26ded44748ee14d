#include "test_number.h"

#include "value/number_big.h"

/// The sign of 10^tens - value * 2^twos.
static int compare_power(int tens, refl_wide value, int twos)
{
    refl_big one;
    refl_big big;
    refl_big_set(&one, 1);
    refl_big_set(&big, value.high);
    for (int shift = 48; shift >= 0; shift -= 16)
        refl_big_multiply_add(&big, 0x10000, (uint16_t)(value.low >> shift));
    return refl_big_compare_scaled(&one, tens, &big, twos);
}

static void powers_are_the_leading_128_bits(void **state)
{
    (void)state;
    for (int exponent = REFL_POWER_MIN; exponent <= REFL_POWER_MAX; exponent++) {
        refl_wide power = refl_powers_of_ten[exponent - REFL_POWER_MIN];
        const int twos = refl_log2_of_power_of_ten(exponent) - 127;
        assert_int_equal(power.high >> 63, 1);
        assert_true(compare_power(exponent, power, twos) >= 0);
        // The writer rounds up without a carry.
        assert_true(++power.low != 0);
        assert_true(compare_power(exponent, power, twos) < 0);
    }
}

static void check_steps(const refl_digit_step *steps, int least, int most)
{
    for (int shift = least; shift <= most; shift++) {
        const refl_digit_step *step = &steps[shift - least];
        const refl_wide size = {.low = step->size};
        assert_int_equal(compare_power(step->places - 1, size, shift - 64), 0);
        assert_true(step->size > UINT64_MAX / 10);
        assert_int_equal(step->size % 32, 0);
    }
}

static void steps_are_exact(void **state)
{
    (void)state;
    check_steps(refl_float_steps, REFL_FLOAT_SHIFT_MIN, REFL_FLOAT_SHIFT_MAX);
    check_steps(refl_double_steps, REFL_DOUBLE_SHIFT_MIN, REFL_DOUBLE_SHIFT_MAX);
}

static void wide_products_carry(void **state)
{
    (void)state;
    const refl_wide largest = refl_multiply_wide(UINT64_MAX, UINT64_MAX);
    assert_int_equal(largest.high, UINT64_MAX - 1);
    assert_int_equal(largest.low, 1);
    const refl_wide mixed = refl_multiply_wide(0x0123456789abcdef, 0xfedcba9876543210);
    assert_int_equal(mixed.high, 0x0121fa00ad77d742);
    assert_int_equal(mixed.low, 0x2236d88fe5618cf0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_are_the_leading_128_bits),
        cmocka_unit_test(steps_are_exact),
        cmocka_unit_test(wide_products_carry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
