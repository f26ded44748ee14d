/// Looking through what an instance owns: for an address, or for the pointers that lead elsewhere.
/// Nothing here touches Lua, runs a getter or follows a reference.
#ifndef REFL_LUA_SEARCH_H
#define REFL_LUA_SEARCH_H

#include "lua/binding.h"

typedef enum whereabouts {
    NOT_FOUND,
    IN_PLACE, // in bytes that last as long as the instance
    MOVABLE,  // where an edit of the instance can move or free it
    TOO_DEEP  // not found, but some of the instance is beyond the longest path
} whereabouts;

/// The steps borrow their text from descriptors and from maps' keys.
typedef struct found_path {
    size_t count;
    refl_value steps[REFL_MAX_PATH_STEPS];
} found_path;

/// Where `wanted` lies in `within`. With a NULL type, any byte will do. `path` may be NULL.
whereabouts refl_lua_locate(refl_ref within, refl_ref wanted, found_path *path);

/// Calls `visit` with the target of each reference, borrowed string and borrowed array that is not
/// NULL, until it fails. A target's type is NULL unless it is a struct's.
typedef refl_status reference_visitor(void *user, refl_ref target);
refl_status refl_lua_each_reference(refl_ref within, reference_visitor *visit, void *user);

/// Whether instances have no pointer of any kind among their properties.
bool refl_lua_is_flat(const refl_type *type);

REFL_INLINE bool holds_address(refl_ref ref, const void *address)
{
    return ref.type && (uintptr_t)address - (uintptr_t)ref.ptr < ref.type->size;
}

REFL_INLINE bool is_sequence(const refl_type *type)
{
    return type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_SEQUENCE;
}

REFL_INLINE bool is_container(const refl_type *type)
{
    return is_sequence(type) || type->kind == REFL_KIND_MAP;
}

#endif
