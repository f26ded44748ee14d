// Each allocation of refl's, and each of Lua's, fails in turn. An error that unwound through refl
// would leave a call or an emit open, and the world could then be neither flushed nor freed.
#include "harness.h"

static const char *const scripts[] = {
    "hero.bag = { { name = 'axe', marks = { 1, 2 } }, T.Item(3) }\n"
    "local axe = hero.bag[1]; hero.bag:insert(1); hero.spots = { [2] = { 1 } }\n"
    "hero.chest.gold = axe; hero.rights = 3; hero.kind = 'THING'\n"
    "for key, item in pairs(hero.chest) do assert(item.marks[2] == 2) end\n"
    "assert(hero.rights == 'READ|WRITE' and hero.title == 'Ann' and hero.facing.x == 0)\n"
    "assert(tostring(axe.marks) == '[1, 2]' and refl.equal(refl.copy(axe), axe))\n"
    "hero.chest.gold = nil; assert(#hero.chest == 0)",

    "hero.bag = { { count = 2 }, { count = 1 } }; local two = hero.bag[1]\n"
    "hero.bag:sort(function(a, b) return a.count < b.count end); assert(two == hero.bag[2] or "
    "failed())\n"
    "hero.bag:swap(1, 2); for _ = 1, 260 do hero:heal(0) end; assert(hero.bag[1].count == 2)",

    "hero.bag:append(); local text, squares = F.spell(3)\n"
    "assert((F.shout(text) == 'aa!' or failed()) and F.sum(squares, 3) == 5 and F.divide(7, 2) == "
    "3)\n"
    "assert(refl.copy(hero:search('rope')).item == hero:find('rope'))\n"
    "assert(F.unknown_spot().y == 2 and F.invert(F.invert(0)) == 0 and F.twice(1, {}) == 2)",

    "local door = T.Door { bag = { {} } }; door.key = T.Door(1); local heard = ''\n"
    "door:connect('found', function(item) F.clamp(1); heard = heard .. item.name end)\n"
    "door:connect('told', function(finding) heard = heard .. finding.text end)\n"
    "door:connect('moved', function(to) heard = heard .. to.x end, 'deferred')\n"
    "door:emit('found', door.bag[1]); door:emit('moved', { 1 }); door:rummage(); door:gossip()\n"
    "box = T.Finding { who = door }; flush(); assert(#refl.objects() > 0)\n"
    "assert(heard == 'roperopepsst1.0' or failed())",

    "local use; use = refl.override(T.Item.use, function(self) use(self); self.name = 'x' end)\n"
    "refl.override(F.greeting, function(team) return team:rep(20) end)\n"
    "refl.override(F.forge, function(at) return { name = 'blade' }, 1, { 2 } end)\n"
    "assert(#F.greeting(0) == 60 and F.forge({}).name == 'blade')\n"
    "assert(T.Item(2):use_up() == 1 or failed())",
};

/// Whether a callback has failed, or C code that gives a script no error.
static int failed(lua_State *in)
{
    lua_pushboolean(in, reports[0] || refl_last_error()->code == REFL_ERROR_MEMORY);
    return 1;
}

typedef struct starver {
    void (*start)(size_t nth, bool and_later);
    bool (*stop)(void);
} starver;

static void starve_lua_from(size_t nth, bool and_later)
{
    starve_lua(nth, and_later);
}

static bool feed_lua(void)
{
    return starve_lua(0, false);
}

/// Gives whether an allocation failed.
static bool run_starved(const char *script, const starver *s, size_t nth, bool and_later)
{
    set_up(NULL);
    lua_register(L, "failed", failed);
    assert_int_equal(luaL_loadstring(L, script), LUA_OK);
    refl_fail(REFL_ERROR_STATE, "nothing has failed yet");
    s->start(nth, and_later);
    const int status = lua_pcall(L, 0, 0, 0);
    const bool starved = s->stop();
    const char *message = status == LUA_OK ? "" : lua_tostring(L, -1);
    if (status != LUA_OK && (!starved || !(strstr(message, "memory") || strstr(message, "stack"))))
        fail_msg("allocation %zu: %s", nth, message);
    assert_false(refl_call_is_running());
    assert_ok(refl_world_flush(world));
    run("hero.bag = { {} }; assert(hero:find('rope').count == 1)");
    tear_down(NULL);
    return starved;
}

static void sweep_scripts(starver s)
{
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        run_starved(scripts[i], &s, SIZE_MAX / 2, false); // builds descriptors, which stay
        size_t nth = 1;
        for (bool starved = true; starved; nth++) {
            const size_t before = live_blocks();
            starved = run_starved(scripts[i], &s, nth, nth % 2);
            assert_int_equal(live_blocks(), before);
        }
        assert_true(nth > 10);
    }
}

TEST(scripts_survive_refl_s_allocator_failing)
{
    sweep_scripts((starver){fail_allocation, allocations_recover});
}

TEST(scripts_survive_lua_s_allocator_failing)
{
    sweep_scripts((starver){starve_lua_from, feed_lua});
}

/// Opens a state and pushes in each way. No call may raise an error, as nothing would catch it.
static refl_status open_and_push(REFL_UNUSED void *state)
{
    const refl_ref ref = refl_ref_of(Hero, &hero);
    refl_status status = refl_lua_open(L);
    for (int pushed = 0; status == REFL_OK && pushed < 5; pushed++) {
        static refl_ref variable;
        variable = ref;
        status = pushed == 0   ? refl_lua_push(L, refl_object_ref(state))
                 : pushed == 1 ? refl_lua_push_copy(L, ref)
                 : pushed == 2 ? refl_lua_push_part(L, ref, refl_at(ref, "bag[0]"))
                 : pushed == 3 ? refl_lua_push_variable(L, &variable)
                               : refl_lua_set_global(L, "hero", ref);
        assert_int_equal(lua_gettop(L), pushed + (status == REFL_OK && pushed < 4));
    }
    return status;
}

static void open_state(REFL_UNUSED void *state)
{
    L = new_state();
}

static void check_pushed(void *state, bool succeeded)
{
    if (succeeded)
        run("assert(hero.bag[1].name == 'rope')");
    lua_close(L);
    L = NULL;
    assert_int_equal(refl_retain_count(state), 1);
}

TEST(the_program_s_calls_fail_cleanly)
{
    Door *door = refl_spawn(world, Door);
    run("hero.bag:append()");
    lua_close(L);
    assert_true(run_sweep((sweep){open_state, open_and_push, check_pushed, NULL, door}) > 5);
    const size_t before = live_blocks();
    bool starved = true;
    for (size_t nth = 1; starved; nth++) {
        open_state(NULL);
        starve_lua(nth, true);
        const refl_status status = open_and_push(door);
        if (nth % 2) // it also closes without memory
            lua_close(L);
        starved = feed_lua();
        assert_true(status == REFL_OK || (starved && status == REFL_ERROR_MEMORY));
        if (nth % 2 == 0)
            check_pushed(door, status == REFL_OK);
        L = NULL;
        assert_int_equal(live_blocks(), before);
    }
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_survive_refl_s_allocator_failing),
        cmocka_unit_test(scripts_survive_lua_s_allocator_failing),
        IN_LUA(the_program_s_calls_fail_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
