/// From Lua to C. Nothing here raises an error or lets a script run.
#ifndef REFL_LUA_CONVERT_H
#define REFL_LUA_CONVERT_H

#include "lua/push.h"

/// Converts nil, a boolean, a number or a string, which it borrows. False for anything else.
REFL_INLINE bool to_simple_value(lua_State *L, int index, refl_value *value)
{
    if (lua_isinteger(L, index)) {
        *value = refl_value_of((int64_t)lua_tointeger(L, index));
        return true;
    }
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        *value = refl_value_of((double)lua_tonumber(L, index));
        return true;
    case LUA_TSTRING:
        *value = (refl_value){.kind = REFL_VALUE_STRING};
        value->string.text = lua_tolstring(L, index, &value->string.length);
        return true;
    case LUA_TBOOLEAN:
        *value = refl_value_of((bool)lua_toboolean(L, index));
        return true;
    case LUA_TNIL:
    case LUA_TNONE:
        *value = (refl_value){0};
        return true;
    default:
        return false;
    }
}

/// Converts the value at `index` into one that refl can store as `type`, which may be NULL, for the
/// caller to finalise. It borrows strings and instances, and refuses pointers that could dangle.
refl_status refl_lua_convert(lua_State *L, int index, const refl_type *type, const destination *to,
                             refl_value *value);

/// Pins what a handle has been resolved to.
REFL_INLINE refl_status refl_lua_pin_handle(pin_set *set, const handle *h, pin_kind kind,
                                            const refl_value *value)
{
    return refl_lua_pin(h->binding, set, value->owned ? PIN_ANCHOR : kind, h->root->anchor,
                        value->ref);
}

/// Converts the value at `index` and writes it as refl_set would.
refl_status refl_lua_store(lua_State *L, int index, const destination *to, refl_ref root,
                           refl_key path, const refl_type *type);

#endif
