/// A handle whose methods are called often gets a metatable of its own. Its __index is a table of
/// those methods, in which Lua finds one without calling C. Other keys take one step more.
#include "lua/library.h"

enum {
    UPVALUE_HANDLE = 2, // the first is what refl_lua_index needs
    METATABLE_SLOTS = 16
};

REFL_NOINLINE static int index_fully(lua_State *L, bool is_method)
{
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    lua_copy(L, lua_upvalueindex(UPVALUE_HANDLE), 1);
    const int count = refl_lua_index(L);
    if (is_method) {
        lua_pushvalue(L, 2);
        lua_pushvalue(L, -2);
        lua_rawset(L, 3);
    }
    return count;
}

/// The __index of the table of methods.
static int index_past_methods(lua_State *L)
{
    const handle *h = lua_touserdata(L, lua_upvalueindex(UPVALUE_HANDLE));
    const member *m = find_member(h->layout, lua_topointer(L, 2));
    const char *base = fixed_address(h);
    return base && load(L, m->load, base + m->offset) ? 1 : index_fully(L, m->load == AS_METHOD);
}

static void push_methods(lua_State *L, const handle *h)
{
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    push_table(L, h->binding, METHODS);
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, index_past_methods, UPVALUE_HANDLE);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

void refl_lua_promote(lua_State *L, const handle *h)
{
    lua_createtable(L, 0, METATABLE_SLOTS);
    const int own = lua_gettop(L);
    lua_getmetatable(L, 1);
    for (lua_pushnil(L); lua_next(L, own + 1); lua_rawset(L, own)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_pop(L, 1);
    push_methods(L, h);
    lua_setfield(L, own, "__index");
    lua_setmetatable(L, 1);
}
