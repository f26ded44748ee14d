/// A Lua state with `hero`, a world, and an allocator that can fail.
#ifndef REFL_TESTS_LUA_HARNESS_H
#define REFL_TESTS_LUA_HARNESS_H

#include "game.h"
#include "support/testing.h"

#include <lauxlib.h>
#include <lua.h>
#include <refl/lua.h>

extern lua_State *L;
extern refl_world *world;

/// The messages that the failure handler has had, each followed by a newline.
extern char reports[1024];

/// A state with Lua's own libraries and nothing else.
lua_State *new_state(void);

/// Fixtures. Scripts get `hero`, and these globals:
///
///     fails(text, function, ...)    asserts that the call raises an error with that text in it
///     flush(), collect()            the world's
///     free_world()                  frees it and makes another
///     reported()                    gives and clears `reports`
int set_up(void **state);
int tear_down(void **state);

/// Makes Lua's allocation number `nth` from now fail, with its retry, or with `and_later` all from
/// then on. With 0, it ends that and says whether any did fail.
bool starve_lua(size_t nth, bool and_later);

/// Assert that a chunk, or a file of scripts/, runs without an error.
#define run(code) check_run(luaL_dostring(L, code), __FILE__, __LINE__)
#define run_file(name) \
    check_run(luaL_dofile(L, REFL_TEST_SOURCE "/lua/scripts/" name), __FILE__, __LINE__)
void check_run(int failed, const char *file, int line);

#define TEST(name) static void name(REFL_UNUSED void **state)
#define IN_LUA(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

#endif
