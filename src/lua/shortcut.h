/// Plain loads and stores between Lua's stack and memory, for members, elements and arguments.
#ifndef REFL_LUA_SHORTCUT_H
#define REFL_LUA_SHORTCUT_H

#include "lua/binding.h"

#include <float.h>

/// How a member is read or written. The first leaves it to refl.
typedef enum shortcut {
    BY_REFL,
    AS_FLOAT,
    AS_DOUBLE,
    AS_BOOL,
    AS_INT8,
    AS_INT16,
    AS_INT32,
    AS_INT64,
    AS_UINT8,
    AS_UINT16,
    AS_UINT32,
    AS_UINT64,
    AS_STRING,
    AS_ENUM,
    AS_PART,   // a struct or a container at a fixed offset
    AS_METHOD, // `slot` is its closure's place in METHODS
} shortcut;

/// The shortcut that loads an instance of `type`.
shortcut refl_lua_shortcut(const refl_type *type);

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LOAD(T, at) (*(T *)memcpy(&(T){0}, at, sizeof(T)))

/// Pushes a number, a bool or a string, or gives false.
REFL_INLINE bool load(lua_State *L, shortcut how, const char *at)
{
    if (how == AS_FLOAT) // the commonest are spared the jump through a table
        return lua_pushnumber(L, LOAD(float, at)), true;
    if (how == AS_INT32)
        return lua_pushinteger(L, LOAD(int32_t, at)), true;
    if (how == AS_STRING)
        return lua_pushstring(L, LOAD(const char *, at)), true;
    switch (how) {
    case AS_DOUBLE:
        return lua_pushnumber(L, LOAD(double, at)), true;
    case AS_BOOL:
        return lua_pushboolean(L, *at), true;
    case AS_INT8:
        return lua_pushinteger(L, LOAD(int8_t, at)), true;
    case AS_INT16:
        return lua_pushinteger(L, LOAD(int16_t, at)), true;
    case AS_UINT8:
        return lua_pushinteger(L, LOAD(uint8_t, at)), true;
    case AS_UINT16:
        return lua_pushinteger(L, LOAD(uint16_t, at)), true;
    case AS_UINT32:
        return lua_pushinteger(L, LOAD(uint32_t, at)), true;
    case AS_INT64:
    case AS_UINT64:
        if (how == AS_UINT64 && LOAD(int64_t, at) < 0)
            return false;
        return lua_pushinteger(L, LOAD(int64_t, at)), true;
    default:
        return false;
    }
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define STORE_IF(fits, T, at, x) ((fits) && (memcpy(at, &(T){(T)(x)}, sizeof(T)), true))

/// A double may not hold a bound exactly, so a value that equals one is left to refl.
REFL_INLINE bool is_in_range(const refl_range *range, double x)
{
    return REFL_LIKELY(!range) || (x > range->minimum && x < range->maximum);
}

REFL_INLINE bool store_integer(shortcut how, char *at, lua_Integer x)
{
    if (REFL_LIKELY(how == AS_INT32))
        return STORE_IF(x == (int32_t)x, int32_t, at, x);
    switch (how) {
    case AS_INT8:
        return STORE_IF(x == (int8_t)x, int8_t, at, x);
    case AS_INT16:
        return STORE_IF(x == (int16_t)x, int16_t, at, x);
    case AS_UINT8:
        return STORE_IF(x == (uint8_t)x, uint8_t, at, x);
    case AS_UINT16:
        return STORE_IF(x == (uint16_t)x, uint16_t, at, x);
    case AS_UINT32:
        return STORE_IF(x == (uint32_t)x, uint32_t, at, x);
    default:
        return STORE_IF(how == AS_INT64 || x >= 0, int64_t, at, x);
    }
}

/// Stores the number or boolean at `index` if it plainly fits, or else gives false.
REFL_INLINE bool store_number(lua_State *L, int index, shortcut how, const refl_range *range,
                              char *at)
{
    if (how >= AS_INT8) {
        if (!lua_isinteger(L, index))
            return false;
        const lua_Integer x = lua_tointeger(L, index);
        return is_in_range(range, (double)x) && store_integer(how, at, x);
    }
    if (how == AS_BOOL)
        return STORE_IF(!range && lua_isboolean(L, index), bool, at, lua_toboolean(L, index));
    if (lua_type(L, index) != LUA_TNUMBER)
        return false;
    const double x = lua_tonumber(L, index);
    if (how == AS_DOUBLE)
        return STORE_IF(is_in_range(range, x), double, at, x);
    return STORE_IF(__builtin_fabs(x) <= FLT_MAX && is_in_range(range, (float)x), float, at, x);
}

#endif
