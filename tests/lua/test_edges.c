// The rarer kinds of members, arguments and mistakes.
#include "harness.h"

#include <stdio.h>

typedef struct Tree Tree;
REFL_VECTOR(Trees, Tree);
REFL_STRUCT(Tree, REFL_PROPERTY(Tree *, child, REFL_OWNED); REFL_PROPERTY(Trees, boughs););
REFL_STRUCT(Slab, REFL_PROPERTY(double[256], cells););
REFL_MAP(Tally, uint64_t, int);

typedef struct Shed Shed;
static Item shed_sample(const Shed *self);

REFL_STRUCT(Shed,
    REFL_PROPERTY(size_t, spot_count);
    REFL_PROPERTY(const Vec3 *, spots, REFL_COUNT(spot_count));
    REFL_PROPERTY(int *, number);
    REFL_PROPERTY(int, own_number);
    REFL_PROPERTY(Item *, pet, REFL_OWNED, REFL_READONLY);
    REFL_PROPERTY(Item *, tool, REFL_OWNED);
    REFL_PROPERTY(Hero *, owner);
    REFL_PROPERTY(Vec3 *, aim);
    REFL_PROPERTY(Vec3[2], corners);
    REFL_PROPERTY(Tally, tally);
    REFL_PROPERTY(Team, side, REFL_RANGE(0, 1));
    REFL_PROPERTY(Items, a_list_whose_name_is_too_long_for_lua_to_share);
    REFL_GETTER(Item, sample, shed_sample);

);

static Item shed_sample(REFL_UNUSED const Shed *self)
{
    static int marks[] = {3, 4};
    return (Item){.count = 2, .marks = {marks, 2, 2}};
}

static Shed shed;

static REFL_METHOD(Shed, Vec3 *, corner, REFL_PARAM(int, index))
{
    return &self->corners[index];
}

static REFL_CONST_METHOD(Shed, const Shed *, view)
{
    return self;
}

static REFL_FUNCTION(int, count_of, REFL_PARAM(const Item *, item))
{
    return item ? item->count : -1;
}

static REFL_FUNCTION(Vec3 *, spot_of, REFL_PARAM(Vec3 *, near), REFL_PARAM(Entity *, entity))
{
    return entity ? &entity->position : near;
}

static REFL_FUNCTION(void, name_it, REFL_PARAM(refl_value *, name, REFL_OUT))
{
    refl_value_set(name, "Ann");
}

static REFL_FUNCTION(int, nine, REFL_PARAM(int, a), REFL_PARAM(int, b), REFL_PARAM(int, c),
                     REFL_PARAM(int, d), REFL_PARAM(int, e), REFL_PARAM(int, f), REFL_PARAM(int, g),
                     REFL_PARAM(int, h), REFL_PARAM(int, i))
{
    return a + b + c + d + e + f + g + h + i;
}

static REFL_FUNCTION(int, count_all, REFL_PARAM(refl_value, values))
{
    return (int)refl_length(values.ref, "");
}

int total(const int *numbers, size_t count);
REFL_OVERRIDABLE(int, total, REFL_PARAM(const int *, numbers, REFL_COUNT(count)),
                 REFL_PARAM(size_t, count))
{
    return count > 0 ? numbers[0] : 0;
}

void locate(int *floor, Entity **who);
// NOLINTNEXTLINE(readability-non-const-parameter): only its overrides write
REFL_EVENT(void, locate, REFL_PARAM(int *, floor, REFL_OUT), REFL_PARAM(Entity **, who, REFL_OUT));

TEST(scripts_meet_them)
{
    static const Vec3 spots[] = {{1, 2, 3}, {4, 5, 6}};
    shed = (Shed){.spot_count = 2, .spots = spots, .owner = &hero};
    hero.rights = (Rights)64;
    hero.team = (Team)3;
    shed.number = &shed.own_number;
    shed.pet = refl_new(refl_typeof(Item)).ptr;
    assert_ok(refl_lua_set_global(L, "shed", refl_ref_of(Shed, &shed)));
    run_file("edges.lua");

    int floor = 0;
    run("door = T.Door(); refl.override(F.locate, function() return 3, door end)");
    locate(&floor, NULL);
    assert_int_equal(floor, 3);
    run("assert(select(2, F.locate()) == door)");
    refl_lua_revoke(L, refl_ref_of(Shed, &shed));
    run("fails('taken the value back', F.count_of, pet); fails('taken', refl.equal, shed, hero)\n"
        "fails('taken', function() return shed.aim end); assert(F.unknown_spot().x == 1)");
    assert_ok(refl_fini(refl_ref_of(Shed, &shed)));
}

TEST(the_program_pushes_plain_values_in_every_way)
{
    const refl_ref ref = refl_ref_of(Hero, &hero), health = refl_at(ref, "health"), none = {0};
    refl_value held = refl_value_of(5);
    assert_ok(refl_lua_push_copy(L, health));
    assert_ok(refl_lua_push_part(L, ref, health));
    assert_ok(refl_lua_push(L, refl_ref_of(refl_value, &held)));
    assert_true(lua_tonumber(L, 1) == 100 && lua_tonumber(L, 2) == 100 && lua_tonumber(L, 3) == 5);
    assert_ok(refl_lua_push_part(L, ref, none));
    assert_true(lua_isnil(L, 4));
    assert_fails(refl_lua_push_part(L, health, ref), REFL_ERROR_NOT_FOUND, "does not lie");
    assert_fails(refl_lua_push_variable(L, &none), REFL_ERROR_ARGUMENT, "refers to nothing");
    assert_ok(refl_lua_set_global(L, "health", health));
    refl_lua_revoke(L, none);
    refl_lua_revoke(L, (refl_ref){NULL, &hero});
    assert_null(refl_lua_ref(NULL, 1).ptr);
    run("assert(health == 100 and hero.health == 100); door = T.Door(); door:destroy()");
    lua_getglobal(L, "door");
    assert_null(refl_lua_ref(L, 1).ptr);
    assert_error(REFL_ERROR_STATE, "destroyed");
}

TEST(a_value_that_is_too_deep_to_search_is_not_copied)
{
    const refl_ref root = refl_new(refl_typeof(Tree));
    Tree *tree = root.ptr;
    for (int i = 0; i <= REFL_MAX_PATH_STEPS; i++)
        tree = tree->child = refl_new(root.type).ptr;
    assert_ok(refl_lua_set_global(L, "tree", root));
    run("fails('nested more than 512', refl.copy, tree)\n"
        "fails('512', function() local t = tree; for _ = 1, 600 do t = t.child end end)");
    refl_lua_revoke(L, root);
    assert_ok(refl_delete(root));
}

static refl_status do_nothing(REFL_UNUSED void *user, REFL_UNUSED void *self,
                              REFL_UNUSED void *arguments, REFL_UNUSED void *result)
{
    return REFL_OK;
}

TEST(a_type_gains_many_methods_after_its_first_use)
{
    run("bough = T.Tree(); assert(bough.child == nil)");
    for (int i = 1; i <= 70; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "m%d", i);
        assert_non_null(refl_add_function(&(refl_function_options){.name = name,
                                                                   .owner = refl_typeof(Tree),
                                                                   .flags = REFL_FUNCTION_METHOD,
                                                                   .thunk = do_nothing}));
    }
    run("for i = 1, 70 do assert(select('#', bough['m' .. i](bough)) == 0) end\n"
        "assert(#T.Tree({}, { {} }).boughs == 1)");
}

static int note_closing(lua_State *in)
{
    *(lua_Integer *)lua_touserdata(in, lua_upvalueindex(1)) = lua_tointeger(in, 1);
    return 0;
}

TEST(a_finalizer_that_outlasts_the_binding_gets_errors)
{
    lua_Integer refusals = 0;
    lua_close(L);
    L = new_state();
    lua_pushlightuserdata(L, &refusals);
    lua_pushcclosure(L, note_closing, 1);
    lua_setglobal(L, "note");
    run("last = setmetatable({}, { __gc = function(uses)\n"
        "    local count = 0\n"
        "    for _, use in ipairs(uses) do count = count + (pcall(use) and 0 or 1) end\n"
        "    note(count)\n"
        "end })");
    assert_ok(refl_lua_open(L));
    run("local own, clamp = refl.new('Hero', { bag = { {} } }), refl.functions.clamp\n"
        "local item = own.bag[1]\n"
        "for _ = 1, 300 do own:heal(0); own:heal(); clamp(item.count) end\n"
        "table.move({ function() return item.count end, function() own.health = 1 end,\n"
        "    function() return own.health end, function() own:heal(1) end,\n"
        "    function() own:heal() end, function() clamp(1) end }, 1, 6, 1, last)");
    lua_close(L);
    L = NULL;
    assert_int_equal(refusals, 6);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_LUA(scripts_meet_them),
        IN_LUA(the_program_pushes_plain_values_in_every_way),
        IN_LUA(a_value_that_is_too_deep_to_search_is_not_copied),
        IN_LUA(a_type_gains_many_methods_after_its_first_use),
        IN_LUA(a_finalizer_that_outlasts_the_binding_gets_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
