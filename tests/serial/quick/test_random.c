// The fast paths against the rules, on random types.
#include "mutations.h"

static void writers_agree(void **state)
{
    (void)state;
    size_t good = 0;
    for (uint64_t seed = 1; seed <= scaled(100); seed++) {
        randomness r = {.seed = seed, .saveable = seed % 4 > 0};
        const refl_ref instance = random_instance(&r, random_type(&r));
        good += write_both_ways(false, instance, (refl_write_options){0}) == REFL_OK;
        write_both_ways(false, instance, (refl_write_options){.indent = (unsigned)(1 + seed % 16)});
        write_both_ways(true, instance, (refl_write_options){0});
        write_both_ways(seed % 2, instance,
                        (refl_write_options){.max_depth = (size_t)(1 + seed % 5)});
        refl_delete(instance);
    }
    assert_in_range(good, scaled(75), scaled(99));
}

static void readers_agree_on_mutations(void **state)
{
    (void)state;
    size_t good = 0;
    for (uint64_t seed = 1; seed <= scaled(60); seed++) {
        randomness r = {.seed = seed, .saveable = true};
        const refl_ref instance = random_instance(&r, random_type(&r));
        good += compare_on_mutations(&r, instance, 20);
        refl_delete(instance);
    }
    assert_in_range(good, scaled(200), scaled(1000));
}

static void readers_agree_on_truncations(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= scaled(6); seed++) {
        randomness r = {.seed = seed, .saveable = true};
        const refl_ref instance = random_instance(&r, random_type(&r));
        compare_on_truncations(&r, seed % 2, instance, 0);
        refl_delete(instance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writers_agree),
        cmocka_unit_test(readers_agree_on_mutations),
        cmocka_unit_test(readers_agree_on_truncations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
