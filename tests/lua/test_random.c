// Seeded random scripts. AddressSanitizer and the test allocator are the judges; set REFL_SEEDS to
// run more of them.
#include "harness.h"

#include <stdlib.h>

enum {
    STEPS = 600
};

static void run_seed(long seed)
{
    set_up(NULL);
    if (seed % 2)
        assert_ok(refl_world_add_root(world, refl_ref_of(Hero, &hero)));
    if (seed % 3 == 0)
        lua_gc(L, LUA_GCGEN, 0, 0);
    assert_int_equal(luaL_loadfile(L, REFL_TEST_SOURCE "/lua/scripts/random.lua"), LUA_OK);
    lua_pushinteger(L, seed);
    lua_pushinteger(L, STEPS);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK)
        fail_msg("seed %ld: %s", seed, lua_tostring(L, -1));
    assert_true(lua_tointeger(L, -1) > STEPS / 3);
    tear_down(NULL);
}

TEST(random_scripts_reach_no_freed_memory_and_leak_nothing)
{
    const char *wanted = getenv("REFL_SEEDS");
    const long seeds = wanted ? strtol(wanted, NULL, 10) : 12;
    for (long seed = 1; seed <= seeds; seed++) {
        size_t before = live_blocks();
        run_seed(seed);
        if (live_blocks() != before) { // it may have been the first to use a type
            before = live_blocks();
            run_seed(seed);
            assert_int_equal(live_blocks(), before);
        }
    }
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scripts_reach_no_freed_memory_and_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
