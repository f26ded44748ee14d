/// Finding the order that a script's comparison gives. It is a merge sort of indices, so it is
/// stable, ends whatever the comparison says, and has changed nothing if that raises an error.
#include "lua/library.h"

enum {
    COMPARISON = 2,
    ELEMENTS
};

static bool comes_before(lua_State *L, size_t a, size_t b)
{
    lua_pushvalue(L, COMPARISON);
    lua_rawgeti(L, ELEMENTS, (lua_Integer)a + 1);
    lua_rawgeti(L, ELEMENTS, (lua_Integer)b + 1);
    bool is_before = false;
    if (lua_isnil(L, COMPARISON)) {
        is_before = lua_compare(L, -2, -1, LUA_OPLT);
        lua_pop(L, 3);
    } else {
        lua_call(L, 2, 1);
        is_before = lua_toboolean(L, -1);
        lua_pop(L, 1);
    }
    return is_before;
}

static void merge_sort(lua_State *L, size_t *order, size_t *room, size_t count)
{
    if (count < 2)
        return;
    const size_t half = count / 2;
    merge_sort(L, order, room, half);
    merge_sort(L, order + half, room, count - half);
    memcpy(room, order, half * sizeof *order);
    for (size_t left = 0, right = half, at = 0; left < half; at++)
        order[at] = right < count && comes_before(L, order[right], room[left]) ? order[right++]
                                                                               : room[left++];
}

/// The order would be wrong if the comparison had moved an element.
static void check_unmoved(lua_State *L, size_t count)
{
    for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
        lua_rawgeti(L, ELEMENTS, i);
        lua_geti(L, 1, i);
        const bool is_nan = !lua_compare(L, -1, -1, LUA_OPEQ);
        if (!is_nan && !lua_compare(L, -2, -1, LUA_OPEQ) &&
            !((const handle *)lua_touserdata(L, 1))->is_computed)
            luaL_error(L, "the sequence has changed while it was being sorted");
        lua_pop(L, 2);
    }
}

const size_t *refl_lua_push_sorted_places(lua_State *L, size_t count)
{
    luaL_argcheck(L, count < INT_MAX / (2 * sizeof(size_t)), 1, "it is too long to sort");
    lua_settop(L, COMPARISON);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
        lua_geti(L, 1, i);
        lua_rawseti(L, ELEMENTS, i);
    }
    size_t *places = lua_newuserdatauv(L, 2 * count * sizeof *places, 0), *order = places + count;
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    merge_sort(L, order, places, count);
    check_unmoved(L, count);
    for (size_t i = 0; i < count; i++)
        places[order[i]] = i;
    return places;
}
