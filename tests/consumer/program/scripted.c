// Built when the package has the Lua binding.
#include <lauxlib.h>
#include <refl/lua.h>

REFL_STRUCT(Lamp, REFL_PROPERTY(int, level););

int main(void)
{
    Lamp lamp = {0};
    lua_State *L = luaL_newstate();
    const bool failed = refl_lua_open(L) ||
                        refl_lua_set_global(L, "lamp", refl_ref_of(Lamp, &lamp)) ||
                        luaL_dostring(L, "lamp.level = 3");
    lua_close(L);
    return failed || lamp.level != 3;
}
