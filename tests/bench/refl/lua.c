// Scripts over refl, and over a binding written by hand for each type. Both sides run the same Lua.
#include "types.h"

#ifdef BENCH_HAS_LUA

#include <lauxlib.h>
#include <lua.h>
#include <refl/lua.h>
#include <stdio.h>

#define WIDE_PROPERTY(type, name) REFL_PROPERTY(type, name);
REFL_DESCRIBE_STRUCT(Wide, WIDE_MEMBERS(WIDE_PROPERTY));
REFL_STRUCT(Sentry, REFL_BASE(refl_object, object); REFL_PROPERTY(float, health););

/* ---- By hand ---- */

// As in the quickest bindings, one table gives a name's number or its method, no metamethod checks
// its own userdata, and a method compares the metatable with an upvalue.

enum {
#define NUMBERED(type, name) AT_##name,
    ACTOR_MEMBERS(NUMBERED)
};

enum {
    NAMES = 1, // upvalues
    INNER_METATABLE,
};

static void *self_of(lua_State *L)
{
    return *(void **)lua_touserdata(L, 1);
}

/// Leaves a method on the stack, and gives -1 for it.
static lua_Integer look_up(lua_State *L)
{
    lua_pushvalue(L, 2);
    const int type = lua_rawget(L, lua_upvalueindex(NAMES));
    if (type == LUA_TNUMBER)
        return lua_tointeger(L, -1);
    return type == LUA_TNIL ? luaL_error(L, "no such member") : -1;
}

/// Pushes a userdata for a part, which keeps its owner alive.
static int push_part(lua_State *L, void *part)
{
    *(void **)lua_newuserdatauv(L, sizeof part, 1) = part;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, lua_upvalueindex(INNER_METATABLE));
    lua_setmetatable(L, -2);
    return 1;
}

static int32_t check_int32(lua_State *L, int index)
{
    const lua_Integer x = luaL_checkinteger(L, index);
    luaL_argcheck(L, x == (int32_t)x, index, "out of range");
    return (int32_t)x;
}

// clang-format off
#define GET(name, push) case AT_##name: push(L, actor->name); return 1;
#define SET(name, value) case AT_##name: actor->name = (value); return 0;

static int actor_index(lua_State *L)
{
    Actor *actor = self_of(L);
    switch (look_up(L)) {
    case AT_id: lua_pushinteger(L, (lua_Integer)actor->id); return 1;
    case AT_position: return push_part(L, &actor->position);
    case AT_velocity: return push_part(L, &actor->velocity);
    GET(name, lua_pushstring) GET(visible, lua_pushboolean) GET(invulnerable, lua_pushboolean)
    GET(spawn_time, lua_pushnumber) GET(last_damage_time, lua_pushnumber)
    GET(health, lua_pushnumber) GET(max_health, lua_pushnumber)
    GET(move_speed, lua_pushnumber) GET(armor, lua_pushnumber)
    GET(level, lua_pushinteger) GET(score, lua_pushinteger)
    GET(team_index, lua_pushinteger) GET(ammo_count, lua_pushinteger)
    default: return 1;
    }
}

static char *replace_text(lua_State *L, char *old)
{
    char *copy = refl_string_new(luaL_checkstring(L, 3));
    luaL_argcheck(L, copy, 3, "out of memory");
    refl_free(old);
    return copy;
}

static int actor_newindex(lua_State *L)
{
    Actor *actor = self_of(L);
    switch (look_up(L)) {
    SET(id, (uint64_t)luaL_checkinteger(L, 3)) SET(name, replace_text(L, actor->name))
    SET(visible, lua_toboolean(L, 3)) SET(invulnerable, lua_toboolean(L, 3))
    SET(spawn_time, luaL_checknumber(L, 3)) SET(last_damage_time, luaL_checknumber(L, 3))
    SET(health, (float)luaL_checknumber(L, 3)) SET(max_health, (float)luaL_checknumber(L, 3))
    SET(move_speed, (float)luaL_checknumber(L, 3)) SET(armor, (float)luaL_checknumber(L, 3))
    SET(level, check_int32(L, 3)) SET(score, check_int32(L, 3))
    SET(team_index, check_int32(L, 3)) SET(ammo_count, check_int32(L, 3))
    default: return luaL_error(L, "it cannot be set");
    }
}
// clang-format on

static int add_score(lua_State *L)
{
    Actor **self = lua_touserdata(L, 1);
    if (!self || !lua_getmetatable(L, 1) || !lua_rawequal(L, -1, lua_upvalueindex(1)))
        return luaL_typeerror(L, 1, "Actor");
    lua_pushinteger(L, actor_add_score(*self, check_int32(L, 2)));
    return 1;
}

/// For Vec3 and Wide.
static int floats_index(lua_State *L)
{
    lua_pushnumber(L, ((float *)self_of(L))[look_up(L)]);
    return 1;
}

static int floats_newindex(lua_State *L)
{
    ((float *)self_of(L))[look_up(L)] = (float)luaL_checknumber(L, 3);
    return 0;
}

static int actors_index(lua_State *L)
{
    Scene *scene = self_of(L);
    const lua_Unsigned index = (lua_Unsigned)luaL_checkinteger(L, 2) - 1;
    return index < scene->count ? push_part(L, &scene->actors[index]) : 0;
}

static refl_world *world;

static Sentry *check_sentry(lua_State *L)
{
    Sentry *sentry = refl_find_object(world, *(refl_id *)self_of(L));
    luaL_argcheck(L, sentry && look_up(L) == 0, 1, "destroyed");
    return sentry;
}

static int sentry_index(lua_State *L)
{
    lua_pushnumber(L, check_sentry(L)->health);
    return 1;
}

static int sentry_newindex(lua_State *L)
{
    check_sentry(L)->health = (float)luaL_checknumber(L, 3);
    return 0;
}

/// Pushes a table of the type's names, and a metatable. Its parts get the metatable at `inner`.
static int push_class(lua_State *L, const refl_type *type, lua_CFunction index,
                      lua_CFunction newindex, int inner)
{
    lua_createtable(L, 0, 2 * (int)type->property_count);
    for (size_t i = 0; i < type->property_count; i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, type->properties[i].name);
    }
    lua_createtable(L, 0, 32);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, inner);
    luaL_setfuncs(L, (luaL_Reg[]){{"__index", index}, {"__newindex", newindex}, {NULL, NULL}}, 2);
    return lua_gettop(L);
}

static void bind(lua_State *L, const char *name, void *instance, int metatable)
{
    *(void **)lua_newuserdatauv(L, sizeof instance, 0) = instance;
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, -2);
    lua_setglobal(L, name);
}

/* ---- The rows ---- */

static Actor actor;
static Wide wide;
static Scene scene;
static refl_id sentry;

static void bind_by_hand(lua_State *L)
{
    const int vec3 = push_class(L, refl_typeof(Vec3), floats_index, floats_newindex, 1);
    const int of_actor = push_class(L, refl_typeof(Actor), actor_index, actor_newindex, vec3);
    lua_pushvalue(L, of_actor);
    lua_pushcclosure(L, add_score, 1);
    lua_setfield(L, of_actor - 1, "add_score");
    bind(L, "actor", &actor, of_actor);
    bind(L, "wide", &wide, push_class(L, refl_typeof(Wide), floats_index, floats_newindex, 1));
    bind(L, "actors", &scene, push_class(L, refl_typeof(Scene), actors_index, NULL, of_actor));
    bind(L, "sentry", &sentry,
         push_class(L, refl_typeof(Sentry), sentry_index, sentry_newindex, 1));
}

static void bind_with_refl(lua_State *L)
{
    refl_lua_open(L);
    refl_lua_set_global(L, "actor", refl_ref_of(Actor, &actor));
    refl_lua_set_global(L, "wide", refl_ref_of(Wide, &wide));
    refl_lua_set_global(L, "sentry", refl_object_ref(refl_resolve(world, sentry)));
    refl_lua_push_part(L, refl_ref_of(Scene, &scene),
                       refl_at(refl_ref_of(Scene, &scene), "actors"));
    lua_setglobal(L, "actors");
}

static void reset(void)
{
    if (!world) {
        world = refl_world_new();
        sentry = refl_id_of(refl_spawn(world, Sentry));
        scene = scene_clone();
        for (size_t i = 0; i < scene.count; i++)
            scene.actors[i].level = 3;
    }
    refl_free(actor.name);
    actor = sample_actor();
    actor.name = refl_string_new("Wandering merchant");
    actor.score = 0;
    actor.level = 3;
    wide = (Wide){.headYaw = 1, .leftKneeMass = 2, .spineRoll = 3, .rightFootStiffness = 4};
    ((Sentry *)refl_resolve(world, sentry))->health = 2;
}

/// Runs `body` for each i up to n, with x from 0. Then `check` must be true.
static bool time_script(void (*bind_all)(lua_State *L), int n, const char *body, const char *check)
{
    char code[512];
    (void)snprintf(code, sizeof code,
                   "local actor, wide, actors, sentry, n, x = actor, wide, actors, sentry, %d, 0\n"
                   "for i = 1, n do %s end return %s",
                   n, body, check);
    reset();
    lua_State *L = luaL_newstate();
    bind_all(L);
    bool is_right = luaL_loadstring(L, code) == LUA_OK;
    bench_start();
    is_right = is_right && lua_pcall(L, 0, 1, 0) == LUA_OK;
    bench_stop();
    is_right = is_right && lua_toboolean(L, -1);
    lua_close(L);
    return is_right;
}

/// `body` makes `each` of the operations that the row counts.
#define SCRIPT_ROW(id, name, each, body, check)                          \
    BENCH_ROW(id, name, BATCH, by_hand, 1);                              \
    BENCH(id, refl)                                                      \
    {                                                                    \
        return time_script(bind_with_refl, BATCH / (each), body, check); \
    }                                                                    \
    BENCH(id, by_hand)                                                   \
    {                                                                    \
        return time_script(bind_by_hand, BATCH / (each), body, check);   \
    }

SCRIPT_ROW(lua_get, "Lua: get", 4,
           "x = x + actor.health + actor.armor + actor.level + actor.move_speed", "x == 94.5 * n")
SCRIPT_ROW(lua_set, "Lua: set", 4,
           "actor.health = i; actor.armor = 0.5; actor.level = i; actor.visible = true",
           "actor.health == n and actor.armor == 0.5 and actor.level == n and actor.visible")
SCRIPT_ROW(lua_call, "Lua: call a method", 1, "x = actor:add_score(1)", "x == n")
SCRIPT_ROW(
    lua_call_and_get, "Lua: call a method and get 4", 1,
    "actor:add_score(1); x = x + actor.health + actor.armor + actor.level + actor.move_speed",
    "x == 94.5 * n and actor.score == n")
SCRIPT_ROW(lua_nested, "Lua: get and set position.x", 2, "actor.position.x = actor.position.x + 1",
           "actor.position.x == 75 + n")
SCRIPT_ROW(lua_get_text, "Lua: get a string", 1, "x = x + #actor.name", "x == 18 * n")
SCRIPT_ROW(lua_set_text, "Lua: set a string", 1, "actor.name = 'Gate guard'",
           "actor.name == 'Gate guard'")
SCRIPT_ROW(lua_wide, "Lua: get of Wide", 4,
           "x = x + wide.headYaw + wide.leftKneeMass + wide.spineRoll + wide.rightFootStiffness",
           "x == 10 * n")
SCRIPT_ROW(lua_get_element, "Lua: get actors[i].level", 1, "x = x + actors[i % 10000 + 1].level",
           "x == 3 * n")
SCRIPT_ROW(lua_set_element, "Lua: set actors[i].armor", 1, "actors[i % 10000 + 1].armor = i",
           "actors[n % 10000 + 1].armor == n")
SCRIPT_ROW(lua_get_object, "Lua: get of an object", 1, "x = x + sentry.health", "x == 2 * n")
SCRIPT_ROW(lua_set_object, "Lua: set of an object", 1, "sentry.health = i", "sentry.health == n")

#endif
