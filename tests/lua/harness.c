#include "harness.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

lua_State *L;
refl_world *world;
char reports[1024];

static struct {
    size_t countdown, failures;
    bool is_armed, and_later;
} heap;

static void *allocate(REFL_UNUSED void *user, void *block, size_t old_size, size_t size)
{
    if (size == 0) {
        free(block);
        return NULL;
    }
    const bool grows = !block || size > old_size;
    if (heap.is_armed && grows && (heap.countdown == 0 || --heap.countdown == 0) &&
        (heap.and_later || heap.failures < 2)) {
        heap.failures++;
        return NULL;
    }
    return realloc(block, size);
}

bool starve_lua(size_t nth, bool and_later)
{
    const bool failed = heap.failures > 0;
    heap.countdown = nth;
    heap.failures = 0;
    heap.is_armed = nth > 0;
    heap.and_later = and_later;
    return failed;
}

lua_State *new_state(void)
{
    lua_State *made = lua_newstate(allocate, NULL);
    assert_non_null(made);
    luaL_openlibs(made);
    return made;
}

void check_run(int failed, const char *file, int line)
{
    if (failed) {
        print_error("%s\n", lua_tostring(L, -1));
        _fail(file, line);
    }
    lua_settop(L, 0);
}

static void note_failure(REFL_UNUSED void *user, const refl_error *error)
{
    const size_t used = strlen(reports);
    (void)snprintf(reports + used, sizeof reports - used, "%s\n", error->message);
}

static int give(lua_State *in, refl_status status)
{
    return status == REFL_OK ? 0 : luaL_error(in, "%s", refl_last_error()->message);
}

static int flush(lua_State *in)
{
    return give(in, refl_world_flush(world));
}

static int collect(lua_State *in)
{
    return give(in, refl_world_collect(world));
}

static int free_world(lua_State *in)
{
    give(in, refl_world_free(world));
    world = refl_world_new();
    give(in, world ? refl_lua_set_world(in, world) : refl_last_error()->code);
    return 0;
}

static int reported(lua_State *in)
{
    lua_pushstring(in, reports);
    reports[0] = '\0';
    return 1;
}

int set_up(REFL_UNUSED void **state)
{
    reports[0] = '\0';
    world = refl_world_new();
    L = new_state();
    assert_ok(refl_init(refl_ref_of(Hero, &hero)));
    assert_ok(refl_lua_open(L));
    assert_ok(refl_lua_set_world(L, world));
    assert_ok(refl_lua_on_failure(L, note_failure, NULL));
    assert_ok(refl_lua_set_global(L, "hero", refl_ref_of(Hero, &hero)));
    lua_register(L, "flush", flush);
    lua_register(L, "collect", collect);
    lua_register(L, "free_world", free_world);
    lua_register(L, "reported", reported);
    run("T, F = refl.types, refl.functions\n"
        "function fails(text, ...)\n"
        "    local ok, message = pcall(...)\n"
        "    if ok or not message:find(text, 1, true) then\n"
        "        error('expected: ' .. text .. '\\n     got: ' .. tostring(message), 2)\n"
        "    end\n"
        "end");
    return 0;
}

int tear_down(REFL_UNUSED void **state)
{
    if (L)
        lua_close(L);
    L = NULL;
    assert_ok(refl_world_free(world));
    assert_ok(refl_fini(refl_ref_of(Hero, &hero)));
    return 0;
}
