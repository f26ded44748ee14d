/// `pairs`. A loop over a map or a struct goes through the keys that it had at the start, so its
/// body may edit anything.
#include "lua/library.h"

enum {
    UPVALUE_HANDLE = 2,
    UPVALUE_KEYS,
    UPVALUE_POSITION
};

typedef struct listing {
    binding *binding;
    refl_value place, dynamic_names;
} listing;

static void add_key(lua_State *L, const listing *l, const refl_value *key, const refl_type *type)
{
    refl_lua_push_plain(L, l->binding, key, type);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int push_keys(lua_State *L)
{
    const listing *l = refl_lua_context(L);
    const refl_ref place = l->place.ref;
    lua_newtable(L);
    if (place.type->kind == REFL_KIND_MAP) {
        refl_cursor at = refl_iterate(place, "");
        if (!at.container.ptr)
            return refl_lua_raise(L, place.type);
        while (refl_next(&at))
            add_key(L, l, &at.key, refl_key_type(place.type));
        return 1;
    }
    for (size_t i = 0; i < place.type->property_count; i++) {
        const refl_property *property = &place.type->properties[i];
        const refl_value name = refl_value_of(property->name);
        if (!(property->flags & REFL_FLAG_HIDDEN) && refl_is_live(place, property))
            add_key(L, l, &name, NULL);
    }
    const refl_list *names = l->dynamic_names.ref.ptr;
    for (size_t i = 0; names && i < names->count; i++)
        add_key(L, l, &names->items[i], NULL);
    return 1;
}

/// Whether the handle at 1 still has the key at the top of the stack.
static bool still_has(lua_State *L, const handle *h)
{
    const refl_value key = refl_lua_check_step(L, h, -1);
    refl_value place;
    if (refl_lua_resolve(L, 1, &place) != REFL_OK)
        refl_lua_raise_at(L, h, NULL);
    const refl_type *type = place.ref.type;
    const refl_property *property = refl_find_property(type, refl_lua_to_name(L, -1));
    bool has = !property || refl_is_live(place.ref, property);
    if (is_sequence(type))
        has = key.natural < refl_length(place.ref, "");
    else if (type->kind == REFL_KIND_MAP)
        has = refl_find_element(place.ref, "", key, NULL).ptr != NULL;
    refl_value_fini(&place);
    return has;
}

static int next_entry(lua_State *L)
{
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(UPVALUE_HANDLE));
    const handle *h = refl_lua_check_current(L, refl_lua_binding(L));
    const bool has_keys = lua_istable(L, lua_upvalueindex(UPVALUE_KEYS));
    for (;; lua_settop(L, 1)) {
        const lua_Integer position = lua_tointeger(L, lua_upvalueindex(UPVALUE_POSITION)) + 1;
        lua_pushinteger(L, position);
        lua_copy(L, -1, lua_upvalueindex(UPVALUE_POSITION));
        if (has_keys && lua_rawgeti(L, lua_upvalueindex(UPVALUE_KEYS), position) == LUA_TNIL)
            return 0;
        if (still_has(L, h))
            break;
        if (!has_keys)
            return 0;
    }
    lua_pushvalue(L, -1);
    lua_gettable(L, 1);
    return 2;
}

static void push_snapshot(lua_State *L, const handle *h)
{
    listing l = {.binding = h->binding};
    refl_status status = refl_lua_resolve(L, 1, &l.place);
    h->binding->frozen++;
    if (status == REFL_OK && l.place.ref.type->kind == REFL_KIND_STRUCT)
        status = refl_list_dynamic(l.place.ref, &l.dynamic_names);
    h->binding->frozen--;
    const int pushed = status == REFL_OK ? refl_lua_protect(L, h->binding, push_keys, &l, 0) : 0;
    refl_value_fini(&l.place);
    refl_value_fini(&l.dynamic_names);
    if (status != REFL_OK)
        refl_lua_raise_at(L, h, NULL);
    if (pushed != LUA_OK)
        lua_error(L);
}

int refl_lua_pairs(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const handle *h = refl_lua_check_current(L, b);
    lua_pushlightuserdata(L, b);
    lua_pushvalue(L, 1);
    if (is_sequence(h->layout->type))
        lua_pushnil(L);
    else
        push_snapshot(L, h);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_entry, UPVALUE_POSITION);
    return 1;
}
