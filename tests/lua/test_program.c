// What the program does with a state: pushing, revoking, reading and closing.
#include "harness.h"

static void name_pushed(refl_status status, const char *name)
{
    assert_ok(status);
    assert_int_equal(lua_gettop(L), 1);
    lua_setglobal(L, name);
}

TEST(any_value_can_be_pushed)
{
    const Team team = BLUE;
    const char *text = "hi";
    Vec3 spot = {1, 2, 3};
    const Vec3 *pointer = &spot;
    name_pushed(refl_lua_push(L, refl_ref_of(Team, &team)), "team");
    name_pushed(refl_lua_push(L, refl_ref_of(const char *, &text)), "text");
    name_pushed(refl_lua_push(L, refl_ref_from(refl_typeof(Vec3), NULL)), "nothing");
    name_pushed(refl_lua_push(L, refl_ref_of(const Vec3 *, &pointer)), "constant");
    name_pushed(refl_lua_push(L, refl_ref_of(Vec3, &spot)), "spot");
    name_pushed(refl_lua_push(L, refl_ref_of(Vec3, &spot)), "again");
    name_pushed(refl_lua_push_copy(L, refl_ref_of(Vec3, &spot)), "copy");
    name_pushed(refl_lua_push(L, refl_object_ref(refl_spawn(world, Door))), "door");
    run("assert(team == 'BLUE' and text == 'hi' and nothing == nil and door.health == 100)\n"
        "assert(rawequal(spot, again))\n"
        "spot.x, copy.y = 5, 6\n"
        "assert(constant.x == 5)\n"
        "fails('read-only', function() constant.x = 1 end)");
    assert_true(spot.x == 5 && spot.y == 2);
}

TEST(a_revoked_instance_is_out_of_reach)
{
    Hero *guest = refl_new(refl_typeof(Hero)).ptr;
    assert_ok(refl_lua_set_global(L, "guest", refl_ref_of(Hero, guest)));
    name_pushed(refl_lua_push(L, refl_ref_of(Sizes, &guest->sizes)), "sizes");
    run("position, box = guest.position, T.Hero { aim = guest.position }\n"
        "position.x = box.aim.x + sizes.i8 + guest:heal()");
    refl_lua_revoke(L, refl_ref_of(Hero, guest));
    assert_ok(refl_delete(refl_ref_of(Hero, guest)));
    run("fails('Hero.position.x: the program has taken', function() return position.x end)\n"
        "fails('taken', function() sizes.i8 = 1 end)\n"
        "fails('taken', guest.heal, guest)\n"
        "fails('is gone', function() return box.aim end)\n"
        "assert(F.unknown_spot().x == 1 and hero.health == 100)");
}

TEST(a_part_is_pushed_by_its_path)
{
    const refl_ref owner = refl_ref_of(Hero, &hero);
    run("hero.chest = { gold = { inner = { count = 7 } } }");
    name_pushed(refl_lua_push_part(L, owner, refl_at(owner, "chest[\"gold\"].inner")), "inner");
    run("assert(inner.count == 7)");
    assert_ok(refl_clear(owner, "chest"));
    run("fails('no such key', function() return inner.count end)");
    assert_fails(refl_lua_push_part(L, owner, refl_ref_of(Vec3, &(Vec3){0})), REFL_ERROR_NOT_FOUND,
                 "Vec3");
    assert_int_equal(lua_gettop(L), 0);
}

TEST(an_element_that_c_has_moved_is_found_by_its_index)
{
    run("hero.bag = { { name = 'axe' }, { name = 'bow' } }; bow = hero.bag[2]; bow.count = 2");
    assert_ok(refl_vector_resize(Items, &hero.bag, 500));
    run("assert(bow.name == 'bow'); bow.count = 3");
    assert_int_equal(hero.bag.items[1].count, 3);
    assert_ok(refl_vector_resize(Items, &hero.bag, 1));
    run("fails('out of range', function() return bow.count end)\n"
        "fails('out of range', function() bow.count = 4 end)");
}

TEST(a_ring_of_references_can_be_followed_for_ever)
{
    Chain links[3] = {{0, &links[1]}, {1, &links[2]}, {2, &links[0]}};
    assert_ok(refl_lua_set_global(L, "links", refl_ref_of(Chain[3], &links)));
    run("local at = links[1]\n"
        "for i = 1, 1000 do at = at.next; assert(at.number == i % 3) end");
    refl_lua_revoke(L, refl_ref_of(Chain[3], &links));
}

TEST(values_are_read_back)
{
    Item item = {0};
    assert_int_equal(luaL_dostring(L, "return hero.home, { name = 'map' }, 4, hero.facing"), 0);
    assert_ptr_equal(refl_lua_ref(L, -4).ptr, &hero.home);
    assert_null(refl_lua_ref(L, 2).ptr);
    assert_error(REFL_ERROR_TYPE, "a table");
    assert_null(refl_lua_ref(L, 4).ptr);
    assert_error(REFL_ERROR_TYPE, "getter");
    assert_ok(refl_lua_get(L, -3, refl_ref_of(Item, &item)));
    assert_ok(refl_lua_get(L, 3, refl_at(refl_ref_of(Item, &item), "count")));
    assert_fails(refl_lua_get(L, 1, refl_ref_of(Item, &item)), REFL_ERROR_TYPE, "Vec3");
    assert_true(strcmp(item.name, "map") == 0 && item.count == 4 && lua_gettop(L) == 4);
    assert_ok(refl_fini(refl_ref_of(Item, &item)));
}

TEST(a_root_may_point_to_objects_of_its_world)
{
    refl_world *other = refl_world_new();
    assert_ok(refl_world_add_root(world, refl_ref_of(Hero, &hero)));
    assert_ok(refl_lua_set_global(L, "alien", refl_object_ref(refl_spawn(other, Door))));
    run("local door = T.Door()\n"
        "hero.enemy = door\n"
        "fails('refl_world_add_root', function() hero.enemy = alien end)\n"
        "fails('another world', function() door.twin = alien end)\n"
        "fails('another world', T.Hero, { enemy = door, anything = alien })\n"
        "door.key = alien\n"
        "assert(door.key == alien and hero.enemy == door)\n"
        "free_world()\n"
        "assert(hero.enemy == nil)");
    assert_ok(refl_world_free(other));
    assert_ok(refl_lua_set_world(L, NULL));
    run("fails('no world', T.Door); fails('no world', refl.objects); assert(not alien:is_alive())");
}

TEST(closing_ends_all_that_scripts_have_installed)
{
    Entity *entity = refl_spawn(world, Entity);
    assert_ok(refl_lua_set_global(L, "entity", refl_object_ref(entity)));
    run("entity:connect('hurt', error)\n"
        "entity:connect('hurt', error, 'deferred')\n"
        "refl.override(F.damage, error)\n"
        "local doomed = T.Entity()\n"
        "doomed:connect('hurt', error, 'deferred')\n"
        "doomed:emit('hurt', 1)\n"
        "doomed:destroy()\n"
        "box = T.Finding { who = entity }\n"
        "last = setmetatable({}, { __gc = function() late = T.Item(), T.Door() end })");
    assert_ok(refl_emit(entity, "hurt", 1));
    assert_int_equal(refl_retain_count(entity), 2);
    lua_close(L);
    L = NULL;
    reports[0] = '\0';
    assert_int_equal(refl_retain_count(entity), 1);
    assert_int_equal(refl_connection_count(entity, "hurt"), 0);
    assert_int_equal(damage(2), 4);
    assert_ok(refl_world_collect(world));
    assert_ok(refl_world_flush(world));
    assert_int_equal(refl_world_count(world, NULL), 1);
    assert_string_equal(reports, "");
}

static int refusals;

static int count_refusal(lua_State *in)
{
    refusals += !lua_toboolean(in, 1);
    return 0;
}

TEST(a_finalizer_that_runs_after_the_binding_s_gets_errors)
{
    lua_close(L);
    L = new_state();
    lua_register(L, "count", count_refusal);
    run("early = setmetatable({}, { __gc = function()\n"
        "    count(pcall(function() return spot.x end))\n"
        "    count(pcall(function() spot.x = 1 end))\n"
        "    count(pcall(scale, spot, 2))\n"
        "    count(pcall(refl.new, 'Vec3'))\n"
        "end })");
    assert_ok(refl_lua_open(L));
    run("late = setmetatable({}, { __gc = function()\n"
        "    spot = refl.new('Vec3'); scale = spot.scale; spot.x = spot.x\n"
        "end })");
    lua_close(L);
    L = NULL;
    assert_int_equal(refusals, 4);
}

TEST(two_states_share_objects_but_not_an_override)
{
    lua_State *first = L;
    Entity *entity = refl_spawn(world, Entity);
    assert_ok(refl_lua_set_global(L, "entity", refl_object_ref(entity)));
    run("refl.override(F.damage, function() return 9 end)");
    L = new_state();
    assert_ok(refl_lua_open(L));
    assert_ok(refl_lua_set_global(L, "entity", refl_object_ref(entity)));
    run("entity.health = refl.functions.damage(1)\n"
        "assert(not pcall(refl.override, refl.functions.damage, print))\n"
        "refl.override(refl.functions.damage, nil)");
    lua_close(L);
    L = first;
    run("assert(entity.health == 9 and F.damage(1) == 9)");
}

static void note_warning(void *user, const char *message, REFL_UNUSED int continues)
{
    *(bool *)user = strstr(message, "ouch") != NULL;
}

TEST(without_a_handler_a_failure_is_a_warning)
{
    bool warned = false;
    lua_setwarnf(L, note_warning, &warned);
    assert_ok(refl_lua_on_failure(L, NULL, NULL));
    run("refl.override(F.damage, function() error('ouch') end)");
    assert_int_equal(damage(1), 0);
    assert_true(warned);
    lua_setwarnf(L, NULL, NULL);
}

TEST(misuse_is_named)
{
    const refl_ref ref = refl_ref_of(Hero, &hero);
    lua_State *bare = new_state();
    assert_fails(refl_lua_push(bare, ref), REFL_ERROR_STATE, "refl_lua_open");
    assert_fails(refl_lua_get(bare, 1, ref), REFL_ERROR_STATE, "refl_lua_open");
    assert_fails(refl_lua_set_world(bare, world), REFL_ERROR_STATE, "refl_lua_open");
    assert_fails(refl_lua_on_failure(bare, NULL, NULL), REFL_ERROR_STATE, "refl_lua_open");
    refl_lua_revoke(bare, ref);
    lua_close(bare);
    assert_fails(refl_lua_open(NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_lua_push(L, refl_ref_from(NULL, &hero)), REFL_ERROR_ARGUMENT, "type");
    assert_fails(refl_lua_push_part(L, ref, refl_ref_from(NULL, &hero)), REFL_ERROR_ARGUMENT,
                 "type");
    assert_fails(refl_lua_push_variable(L, NULL), REFL_ERROR_ARGUMENT, "variable");
    assert_fails(refl_lua_set_global(L, NULL, ref), REFL_ERROR_ARGUMENT, "name");
    run("before = refl");
    assert_ok(refl_lua_open(L));
    run("assert(refl == before)");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_LUA(any_value_can_be_pushed),
        IN_LUA(a_revoked_instance_is_out_of_reach),
        IN_LUA(a_part_is_pushed_by_its_path),
        IN_LUA(an_element_that_c_has_moved_is_found_by_its_index),
        IN_LUA(a_ring_of_references_can_be_followed_for_ever),
        IN_LUA(values_are_read_back),
        IN_LUA(a_root_may_point_to_objects_of_its_world),
        IN_LUA(closing_ends_all_that_scripts_have_installed),
        IN_LUA(a_finalizer_that_runs_after_the_binding_s_gets_errors),
        IN_LUA(two_states_share_objects_but_not_an_override),
        IN_LUA(without_a_handler_a_failure_is_a_warning),
        IN_LUA(misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
