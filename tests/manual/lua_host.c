/// Runs one Lua sample of the manual, with the types, functions and `player` that they all use.
#include <lauxlib.h>
#include <lualib.h>
#include <refl/lua.h>
#include <refl/refl.h>
#include <stdio.h>

REFL_STRUCT(Vec2, REFL_PROPERTY(float, x); REFL_PROPERTY(float, y););
REFL_TYPE_CONSTANT(Vec2, Vec2, UP, ((Vec2){0, 1}));

REFL_STRUCT(Item, REFL_PROPERTY(char *, name, REFL_OWNED); REFL_PROPERTY(int, count););
REFL_VECTOR(Items, Item);
REFL_MAP(Prices, char *, double);

REFL_STRUCT(Entity, REFL_PROPERTY(int, health););
REFL_STRUCT(Player,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(Vec2, position);
    REFL_PROPERTY(Items, bag);
    REFL_PROPERTY(Prices, prices);
);

REFL_STRUCT(Door, REFL_BASE(refl_object, object); REFL_PROPERTY(bool, open););
REFL_SIGNAL(Door, opened, REFL_PARAM(int, by));

REFL_METHOD(Entity, int, heal, REFL_PARAM(int, amount))
{
    return self->health += amount;
}

REFL_METHOD(Player, int, heal, REFL_PARAM(int, amount))
{
    return Entity_heal(&self->entity, 2 * amount);
}

REFL_FUNCTION(int, clamp, REFL_PARAM(int, value), REFL_PARAM(int, high, REFL_DEFAULT(100)))
{
    return value > high ? high : value;
}

REFL_FUNCTION(int, divide, REFL_PARAM(int, a), REFL_PARAM(int, b, REFL_RANGE(1, 1000)),
              REFL_PARAM(int *, rest, REFL_OUT))
{
    *rest = a % b;
    return a / b;
}

REFL_OVERRIDABLE(int, damage, REFL_PARAM(int, force))
{
    return force * 2;
}

/// Gives the reason if it fails, which lasts as long as the state.
static const char *run(lua_State *L, refl_world *world, refl_ref player, const char *file)
{
    luaL_openlibs(L);
    if (refl_set(player, "prices.rope", 2.5) != REFL_OK || refl_lua_open(L) != REFL_OK ||
        refl_lua_set_world(L, world) != REFL_OK ||
        refl_lua_set_global(L, "player", player) != REFL_OK)
        return refl_last_error()->message;
    return luaL_dofile(L, file) ? lua_tostring(L, -1) : NULL;
}

int main(int argc, char **argv)
{
    lua_State *L = argc == 2 ? luaL_newstate() : NULL;
    if (!L)
        return 2;
    Player player = {0};
    refl_world *world = refl_world_new();
    const char *failure = run(L, world, refl_ref_of(Player, &player), argv[1]);
    if (failure)
        fprintf(stderr, "%s\n", failure);
    lua_close(L);
    refl_world_free(world);
    refl_fini(refl_ref_of(Player, &player));
    return failure != NULL;
}
