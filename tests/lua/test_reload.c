// A plugin is reloaded under a script's handles, connections and overrides.
#define LIVE_NAME "live"
#include "harness.h"
#include "module/plugins.h"

TEST(handles_follow_objects_and_kept_instances)
{
    refl_module *plugin = load_version("version1");
    refl_ref kept = refl_new(refl_find_type("Pose"));
    assert_ok(refl_module_keep(plugin, &kept));
    assert_ok(refl_lua_push_variable(L, &kept));
    lua_setglobal(L, "kept");
    run("Troll = T.Troll\n"
        "troll = Troll { health = 5, pose = { x = 1, y = 2 }, trail = { { x = 3, y = 4 } } }\n"
        "pose, trail, step, feed = troll.pose, troll.trail, troll.trail[1], troll.feed\n"
        "own = T.Pose(7, 8)\n"
        "for _ = 1, 2 do\n"
        "    kept.x, pose.x, step.x, troll.health = kept.x + 3, pose.x, step.x, troll:feed(1)\n"
        "end\n"
        "troll:connect('roared', function(at) heard = at.y end)\n"
        "original = refl.override(F.toll, function(goats) return original(goats) + 100 end)");
    install("version2");
    assert_ok(refl_module_reload(plugin, world));
    run("for _ = 1, 2 do\n"
        "    assert(step.x == 3 and pose.x == 1 and pose.y == 2 and #trail == 1 and kept.x == 6)\n"
        "    assert(troll.health == 7 and troll.rank == 3 and troll.pose == pose and own.y == 8)\n"
        "end\n"
        "pose.x, step.y = 0.1, 0.2\n"
        "assert(troll.pose.x == 0.1 and troll.trail[1].y == 0.2)\n"
        "local said, left = feed(troll, 1)\n"
        "assert(said == 'more' and left == 0 and troll:feed(1) == 'more' and troll.health == 9)\n"
        "local second = troll.trail:append { x = 9 }\n"
        "trail:insert(1); assert(second.x == 9 and step.x == 3); trail:remove(1)\n"
        "troll:emit('roared', { y = 5 })\n"
        "assert(heard == 5 and F.toll(1) == 102 and rawequal(refl.objects(Troll)[1], troll))\n"
        "assert(Troll == T.Troll and Troll().rank == 3)\n"
        "free_world()");
    refl_lua_revoke(L, kept);
    refl_module_forget(plugin, &kept);
    assert_ok(refl_delete(kept));
    assert_ok(refl_module_unload(plugin));
    run("assert(not pcall(feed, troll, 1) and not pcall(F.toll, 1) and not refl.is_alive(kept))");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {IN_LUA(handles_follow_objects_and_kept_instances)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
