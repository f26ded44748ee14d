#include "lua/layout.h"

enum {
    LONGEST_SHARED_STRING = 40, // Lua keeps one copy only of strings up to this length
    SPARE_MEMBERS = 7           // for built-in methods, and for those that register later
};

static shortcut by_size(shortcut first, size_t size)
{
    for (unsigned i = 0; i < 4; i++)
        if (size == (size_t)1 << i)
            return (shortcut)(first + i);
    return BY_REFL;
}

shortcut refl_lua_shortcut(const refl_type *type)
{
    switch (type->kind) {
    case REFL_KIND_BOOL:
        return AS_BOOL;
    case REFL_KIND_INT:
        return by_size(AS_INT8, type->size);
    case REFL_KIND_UINT:
        return by_size(AS_UINT8, type->size);
    case REFL_KIND_FLOAT:
        if (type->size == sizeof(float))
            return AS_FLOAT;
        return type->size == sizeof(double) ? AS_DOUBLE : BY_REFL;
    case REFL_KIND_ENUM:
    case REFL_KIND_FLAGS:
        return AS_ENUM;
    case REFL_KIND_STRING:
        return AS_STRING;
    case REFL_KIND_STRUCT:
        return type == refl_typeof(refl_id) ? BY_REFL : AS_PART;
    default:
        return is_container(type) ? AS_PART : BY_REFL;
    }
}

static shortcut store_for(const refl_type *type)
{
    const shortcut how = refl_lua_shortcut(type);
    return how == AS_PART || (how == AS_STRING && !(type->flags & REFL_FLAG_OWNED)) ? BY_REFL : how;
}

layout *refl_lua_layout(lua_State *L, const binding *b, const refl_type *type)
{
    if (!refl_lua_recall(L, b, KEPT, type)) {
        const size_t names =
            type->property_count + refl_list_methods(type, NULL, 0) + SPARE_MEMBERS;
        size_t capacity = 16;
        while (capacity < 4 * names)
            capacity *= 2;
        const size_t size = sizeof(layout) + capacity * sizeof(member);
        layout *made = memset(lua_newuserdatauv(L, size, 0), 0, size);
        made->type = type;
        made->mask = capacity - 1;
        made->element = is_sequence(type) ? refl_element_type(type) : NULL;
        if (made->element) {
            made->element_load = (uint8_t)refl_lua_shortcut(made->element);
            made->element_store =
                (uint8_t)(type->flags & REFL_FLAG_CONST ? BY_REFL : store_for(made->element));
        }
        if (refl_lua_recall(L, b, KEPT, type)) // a finalizer got there first
            lua_remove(L, -2);
        else
            refl_lua_remember(L, b, KEPT, type);
    }
    return refl_lua_context(L);
}

/// The empty entry for the string at `name`, which is kept from now on, or NULL.
static member *add_member(lua_State *L, const binding *b, layout *l, int name)
{
    const void *key = lua_topointer(L, name);
    if (lua_rawlen(L, name) > LONGEST_SHARED_STRING || find_member(l, key)->key ||
        l->count > l->mask / 2)
        return NULL;
    lua_pushvalue(L, name);
    refl_lua_remember(L, b, NAMES, key);
    lua_pop(L, 1);
    member *added = &l->members[find_member(l, key) - l->members];
    added->key = key;
    l->count++;
    return added;
}

void refl_lua_learn_property(lua_State *L, const binding *b, layout *l, int name,
                             const refl_property *property)
{
    const refl_type *type = refl_property_type(property);
    member *added =
        property && type && type->kind != REFL_KIND_OPAQUE ? add_member(L, b, l, name) : NULL;
    if (!added)
        return;
    const unsigned direct = property->offset <= UINT32_MAX ? refl_direct_access(property) : 0;
    added->property = property;
    added->offset = (uint32_t)property->offset;
    added->slot = (int)(property - l->type->properties) + 1;
    if (direct & REFL_DIRECT_READ)
        added->load = (uint8_t)refl_lua_shortcut(type);
    if (direct & REFL_DIRECT_WRITE)
        added->store = (uint8_t)store_for(type);
}

void refl_lua_learn_method(lua_State *L, const binding *b, layout *l, int name)
{
    member *added = add_member(L, b, l, name);
    if (!added)
        return;
    push_table(L, b, METHODS);
    added->slot = (int)lua_rawlen(L, -1) + 1;
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, added->slot);
    lua_pop(L, 1);
    added->load = AS_METHOD;
}
