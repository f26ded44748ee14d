/// Assignments that need nothing but a store. Each of these gives false, having changed nothing, to
/// leave one to write.c, which also finds what to say about it.
#include "lua/library.h"

static bool store_string(lua_State *L, const binding *b, char *at)
{
    const char *text = b->pins || b->frozen ? NULL : refl_lua_to_name(L, 3);
    if (!text)
        return false;
    char *copy = refl_string_new(text);
    if (!copy)
        return false;
    refl_free(LOAD(char *, at));
    return STORE_IF(true, char *, at, copy);
}

static bool store_enum(lua_State *L, const refl_type *type, const refl_range *range, char *at)
{
    refl_value value;
    return !range && to_simple_value(L, 3, &value) &&
           refl_set(refl_ref_from(type, at), refl_steps(NULL, 0), value) == REFL_OK;
}

REFL_INLINE bool is_unwatched(const handle *h)
{
    const anchor *a = anchor_of(h);
    return a->kind != ANCHOR_OBJECT || !refl_is_watched(anchored(a).ptr);
}

REFL_NOINLINE static int store_element(lua_State *L, handle *h)
{
    const shortcut how = h->layout->element_store;
    char *at = how != BY_REFL && h->is_direct ? refl_lua_element_at(L, h, &(size_t){0}) : NULL;
    const bool is_stored = at && is_unwatched(h) &&
                           (how == AS_STRING ? store_string(L, h->binding, at)
                            : how == AS_ENUM ? store_enum(L, h->layout->element, h->range, at)
                                             : store_number(L, 3, how, h->range, at));
    return is_stored ? 0 : refl_lua_assign(L, h);
}

int refl_lua_newindex(lua_State *L)
{
    handle *h = lua_touserdata(L, 1);
    const member *m = find_member(h->layout, lua_topointer(L, 2));
    if (REFL_UNLIKELY(m->store == BY_REFL))
        return store_element(L, h);
    char *base = h->is_direct ? fixed_address(h) : NULL;
    if (REFL_UNLIKELY(!base || !is_unwatched(h)))
        return refl_lua_assign(L, h);
    const refl_property *property = m->property;
    char *at = base + m->offset;
    const bool is_stored =
        REFL_LIKELY(m->store < AS_STRING) ? store_number(L, 3, m->store, property->range, at)
        : m->store == AS_STRING           ? store_string(L, h->binding, at)
                                : store_enum(L, refl_property_type(property), property->range, at);
    return is_stored ? 0 : refl_lua_assign(L, h);
}
