/// What scripts can do with any handle, and with objects.
#include "lua/library.h"

int refl_lua_collect(lua_State *L)
{
    handle *root = lua_touserdata(L, 1);
    anchor *a = root->anchor;
    root->anchor = NULL;
    if (!root->binding->closed)
        refl_lua_drop(a);
    return 0;
}

/// Whether two handles stand for one place; or, for integers too great for Lua, for one number.
static bool are_same(const refl_value *a, const refl_value *b)
{
    return a->ref.type == b->ref.type &&
           (a->ref.ptr == b->ref.ptr ||
            (a->ref.type->kind == REFL_KIND_UINT && refl_equal(a->ref, b->ref)));
}

/// Resolves the handles at 1 and 2, for the caller to finalise.
static refl_status resolve_both(lua_State *L, binding *b, refl_value values[2])
{
    values[1] = (refl_value){0};
    b->frozen++;
    refl_status status = refl_lua_resolve(L, 1, &values[0]);
    if (status == REFL_OK)
        status = refl_lua_resolve(L, 2, &values[1]);
    b->frozen--;
    return status;
}

static int same_place(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    if (!to_handle(L, b, 1) || !to_handle(L, b, 2))
        return 0;
    refl_value values[2];
    lua_pushboolean(L, resolve_both(L, b, values) == REFL_OK && are_same(&values[0], &values[1]));
    refl_value_fini(&values[0]);
    refl_value_fini(&values[1]);
    return 1;
}

static int equal(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    refl_lua_check_handle(L, b, 1);
    refl_lua_check_handle(L, b, 2);
    refl_value values[2];
    bool is_equal = false;
    refl_status status = resolve_both(L, b, values);
    if (status == REFL_OK)
        status = refl_compare(values[0].ref, values[1].ref, &is_equal);
    refl_value_fini(&values[0]);
    refl_value_fini(&values[1]);
    lua_pushboolean(L, is_equal);
    return status == REFL_OK ? 1 : refl_lua_raise(L, NULL);
}

static int push_text(lua_State *L)
{
    const refl_buffer *text = refl_lua_context(L);
    lua_pushlstring(L, text->data, text->size);
    return 1;
}

/// The value as refl_get_text has it; or its path, if it is an object or gone or has no text.
static int to_string(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const handle *h = lua_touserdata(L, 1);
    refl_value place;
    refl_buffer text = {0};
    refl_status status = refl_lua_resolve(L, 1, &place);
    const bool is_there = status == REFL_OK, wants_text = is_there && !is_object(place.ref);
    b->frozen++;
    if (wants_text)
        status = refl_get_text(place.ref, "", &text);
    b->frozen--;
    const bool has_text = wants_text && status == REFL_OK;
    refl_value_fini(&place);
    const int pushed = has_text ? refl_lua_protect(L, b, push_text, &text, 0) : LUA_OK;
    refl_buffer_free(&text);
    if (has_text)
        return pushed == LUA_OK ? 1 : lua_error(L);
    if (status == REFL_ERROR_MEMORY)
        return refl_lua_raise(L, NULL);
    refl_lua_push_path(L, h, NULL);
    lua_pushfstring(L, is_there ? "%s: %p" : "%s (gone)", lua_tostring(L, -1), (const void *)h);
    return 1;
}

typedef struct copying {
    const handle *source;
    refl_value place;
} copying;

static int push_copy(lua_State *L)
{
    const copying *c = refl_lua_context(L);
    if (is_object(c->place.ref))
        return luaL_error(L, "a %s is an object, and cannot be copied", c->place.ref.type->name);
    refl_lua_push_duplicate(L, c->source->binding, c->place.ref, c->source->root->anchor, false);
    return 1;
}

static int copy(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    copying c = {.source = refl_lua_check_handle(L, b, 1)};
    if (refl_lua_resolve(L, 1, &c.place) != REFL_OK)
        return refl_lua_raise_at(L, c.source, NULL);
    pin held;
    pin_begin(b, &held, PIN_ANCHOR, c.source->root->anchor, c.place.ref);
    const int pushed = refl_lua_protect(L, b, push_copy, &c, 0);
    pin_end(b, &held);
    refl_value_fini(&c.place);
    return pushed == LUA_OK ? 1 : lua_error(L);
}

static int is_alive(lua_State *L)
{
    lua_pushboolean(L, to_handle(L, refl_lua_binding(L), 1) && refl_lua_refresh(L, 1));
    return 1;
}

static int type_of(lua_State *L)
{
    const binding *b = refl_lua_binding(L);
    if (to_handle(L, b, 1))
        refl_lua_push_type(L, b, refl_lua_check_current(L, b)->layout->type);
    else
        lua_pushnil(L);
    return 1;
}

static int is_a(lua_State *L)
{
    const binding *b = refl_lua_binding(L);
    const refl_type *base = refl_lua_check_type(L, b, 2);
    const refl_type *type = to_handle(L, b, 1) ? refl_lua_check_current(L, b)->layout->type : NULL;
    lua_pushboolean(L, refl_is_a(type, base) ||
                           (type && refl_is_interface(base) && refl_implements(type, base)));
    return 1;
}

const luaL_Reg refl_lua_handle_metamethods[] = {{"__len", refl_lua_length},
                                                {"__pairs", refl_lua_pairs},
                                                {"__eq", same_place},
                                                {"__tostring", to_string},
                                                {NULL, NULL}};

const luaL_Reg refl_lua_handle_functions[] = {{"copy", copy},
                                              {"equal", equal},
                                              {"is_alive", is_alive},
                                              {"typeof", type_of},
                                              {"is_a", is_a},
                                              {"emplace", refl_lua_emplace},
                                              {"override", refl_lua_override},
                                              {NULL, NULL}};

/* ---- Objects ---- */

void *refl_lua_check_object(lua_State *L, const binding *b, int index)
{
    const handle *h = refl_lua_check_handle(L, b, index);
    luaL_argexpected(L, h == h->root && (!h->anchor || h->anchor->kind == ANCHOR_OBJECT), index,
                     "object");
    refl_ref object;
    if (refl_lua_root_of(L, index, &object) != REFL_OK)
        refl_lua_raise_at(L, h, NULL);
    return object.ptr;
}

static int destroy_by(lua_State *L, refl_status (*how)(void *object))
{
    const binding *b = refl_lua_binding(L);
    void *object = refl_lua_check_object(L, b, 1);
    return refl_lua_check_thawed(b) == REFL_OK && how(object) == REFL_OK ? 0
                                                                         : refl_lua_raise(L, NULL);
}

static int destroy(lua_State *L)
{
    return destroy_by(L, refl_destroy);
}

static int destroy_later(lua_State *L)
{
    return destroy_by(L, refl_destroy_later);
}

const luaL_Reg refl_lua_object_methods[] = {
    {"destroy", destroy}, {"destroy_later", destroy_later}, {"is_alive", is_alive}, {NULL, NULL}};
