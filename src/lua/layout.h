/// What a state remembers of a type: the names that scripts have used on it, by the address of
/// Lua's string, so that using one again costs a comparison.
#ifndef REFL_LUA_LAYOUT_H
#define REFL_LUA_LAYOUT_H

#include "lua/search.h"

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
    AS_PART,   // a struct or a container at a fixed offset
    AS_METHOD, // `slot` is its closure's place in the registry
} shortcut;

typedef struct member {
    const void *key;
    uint32_t offset;
    uint8_t load, store; // shortcuts
    int slot;            // of a part: its place among its root's
    const refl_property *property;
} member;

typedef struct layout {
    const refl_type *type;
    size_t mask, count;
    member members[];
} layout;

/// The layout of a type, which lasts as long as the state. May raise an error.
layout *refl_lua_layout(lua_State *L, const binding *b, const refl_type *type);

/// The entry for a key, or an empty one whose shortcuts are BY_REFL.
REFL_INLINE const member *find_member(const layout *l, const void *key)
{
    size_t at = (size_t)((uint64_t)(uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 40) & l->mask;
    while (REFL_UNLIKELY(l->members[at].key != key) && l->members[at].key)
        at = (at + 1) & l->mask;
    return &l->members[at];
}

/// Remember that the string at `name` stands for a property, or for the closure at the top of the
/// stack, if there is room. May raise an error.
void refl_lua_learn_property(lua_State *L, const binding *b, layout *l, int name,
                             const refl_property *property);
void refl_lua_learn_method(lua_State *L, const binding *b, layout *l, int name);

/// The shortcut that loads an instance of `type`.
shortcut refl_lua_shortcut(const refl_type *type);

#endif
