// A small game loop whose scene is set up and driven by a Lua file. There is no binding code.
//
//     script scene.lua          runs the scene
//     script --definitions      prints what a Lua language server needs to complete these types
#include <lauxlib.h>
#include <lualib.h>
#include <refl/lua.h>
#include <refl/refl.h>
#include <stdio.h>
#include <string.h>

REFL_ENUM(Weather, REFL_CONSTANT(SUNNY), REFL_CONSTANT(STORMY, REFL_DOC("Halves every speed")));

REFL_STRUCT(Vec2,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
);
REFL_VECTOR(Route, Vec2);

REFL_STRUCT(Ship,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(int, hull, REFL_RANGE(0, 100), REFL_DEFAULT(100));
    REFL_PROPERTY(float, speed, REFL_DEFAULT(1), REFL_DOC("Along each axis, in miles a turn"));
    REFL_PROPERTY(Vec2, position);
    REFL_PROPERTY(Route, route, REFL_DOC("The places that it has yet to reach"));
);
REFL_SIGNAL(Ship, arrived, REFL_PARAM(Vec2, at));

REFL_STRUCT(Sea,
    REFL_PROPERTY(int, turn, REFL_READONLY);
    REFL_PROPERTY(Weather, weather);
    REFL_PROPERTY(bool, over, REFL_DOC("Ends the game"));
);

void on_turn(int turn);
REFL_EVENT(void, on_turn, REFL_PARAM(int, turn), REFL_DOC("Runs after the ships have moved"));

int damage(const Ship *target, int force);
REFL_OVERRIDABLE(int, damage, REFL_PARAM(const Ship *, target), REFL_PARAM(int, force))
{
    return force < target->hull ? force : target->hull;
}

static REFL_METHOD(Ship, int, hit, REFL_PARAM(int, force, REFL_DEFAULT(30), REFL_RANGE(0, 1000)),
                   REFL_PARAM(bool *, sunk, REFL_OUT), REFL_DOC("Gives the damage done"))
{
    const int done = damage(self, force);
    self->hull -= done;
    *sunk = self->hull <= 0;
    if (*sunk)
        refl_destroy_later(self);
    return done;
}

static float approach(float from, float to, float most)
{
    return to > from + most ? from + most : to < from - most ? from - most : to;
}

static void sail(Ship *ship, Weather weather)
{
    if (ship->route.count == 0)
        return;
    const Vec2 goal = ship->route.items[0];
    const float speed = weather == STORMY ? ship->speed / 2 : ship->speed;
    ship->position.x = approach(ship->position.x, goal.x, speed);
    ship->position.y = approach(ship->position.y, goal.y, speed);
    if (ship->position.x == goal.x && ship->position.y == goal.y) {
        refl_vector_remove(Route, &ship->route, 0);
        refl_emit(ship, "arrived", refl_ref_of(Vec2, &goal));
    }
}

static void end_game(void *sea, const refl_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    ((Sea *)sea)->over = true;
}

static bool play(lua_State *L, refl_world *world, Sea *sea, const char *path)
{
    luaL_openlibs(L);
    if (refl_lua_open(L) || refl_lua_set_world(L, world) || refl_lua_on_failure(L, end_game, sea) ||
        refl_lua_set_global(L, "sea", refl_ref_of(Sea, sea))) {
        fprintf(stderr, "%s\n", refl_last_error()->message);
        return false;
    }
    if (luaL_dofile(L, path)) {
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
        return false;
    }
    while (!sea->over && sea->turn < 100) {
        sea->turn++;
        refl_objects ships = refl_world_objects(world, refl_typeof(Ship));
        for (Ship *ship; (ship = refl_next_object(&ships));)
            sail(ship, sea->weather);
        on_turn(sea->turn);
        refl_world_flush(world);
    }
    printf("%zu afloat after %d turns\n", refl_world_count(world, NULL), sea->turn);
    return true;
}

static int print_definitions(void)
{
    refl_buffer text = {0};
    const bool printed = refl_lua_definitions(&text) == REFL_OK && fputs(text.data, stdout) >= 0;
    refl_buffer_free(&text);
    return printed ? 0 : 1;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: script <scene.lua> | --definitions\n", stderr);
        return 2;
    }
    if (strcmp(arguments[1], "--definitions") == 0)
        return print_definitions();
    Sea sea = {0};
    refl_world *world = refl_world_new();
    lua_State *L = luaL_newstate();
    const bool played = world && L && play(L, world, &sea, arguments[1]);
    if (L)
        lua_close(L);
    refl_world_free(world);
    return played ? 0 : 1;
}
