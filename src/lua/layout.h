/// What a state remembers of a type: the names that scripts have used on it, by the address of
/// Lua's string, so that using one again costs a comparison.
#ifndef REFL_LUA_LAYOUT_H
#define REFL_LUA_LAYOUT_H

#include "lua/search.h"
#include "lua/shortcut.h"

typedef struct member {
    const void *key;
    uint32_t offset;
    uint8_t load, store; // shortcuts
    int slot;            // of a part: its place among its root's
    const refl_property *property;
} member;

typedef struct layout {
    const refl_type *type;
    const refl_type *element;      // of a sequence
    struct layout *element_layout; // once it has been needed
    uint8_t element_load, element_store;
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

#endif
