// What scripts can do. The assertions are in scripts/.
#include "harness.h"

TEST(members_read_and_write_as_fields)
{
    run_file("members.lua");
    assert_true(hero.position.z == 9 && hero.direction.y == 4 && hero.luck == 4);
    assert_string_equal(hero.word, "hi");
}

TEST(containers_index_iterate_and_grow)
{
    run_file("containers.lua");
    assert_int_equal(hero.grid[1][2], 9);
    assert_string_equal(hero.bag.items[1].name, "bow");
}

TEST(elements_are_reordered_and_followed_but_never_lost)
{
    run_file("order.lua");
}

TEST(functions_take_defaults_and_give_outputs)
{
    run_file("calls.lua");
}

TEST(objects_are_spawned_held_and_listened_to)
{
    run_file("objects.lua");
}

TEST(c_calls_reach_a_script_s_override)
{
    run_file("overrides.lua");
    const char *text = greeting(RED);
    run("collectgarbage()\n"
        "refl.override(F.damage, function(force) return force > 0 and 2 or error('no force') end)");
    assert_string_equal(text, "hi RED");
    assert_int_equal(damage(5), 2);
    reports[0] = '\0';
    assert_int_equal(damage(0), 0);
    assert_error(REFL_ERROR_REJECTED, "damage: [string");
    assert_non_null(strstr(reports, "no force"));
}

TEST(freed_memory_is_out_of_reach)
{
    run_file("dangling.lua");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_LUA(members_read_and_write_as_fields),
        IN_LUA(containers_index_iterate_and_grow),
        IN_LUA(elements_are_reordered_and_followed_but_never_lost),
        IN_LUA(functions_take_defaults_and_give_outputs),
        IN_LUA(objects_are_spawned_held_and_listened_to),
        IN_LUA(c_calls_reach_a_script_s_override),
        IN_LUA(freed_memory_is_out_of_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
