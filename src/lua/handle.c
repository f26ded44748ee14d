#include "lua/shift.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_WRAPPINGS = 8
};

handle *refl_lua_check_handle(lua_State *L, const binding *b, int index)
{
    handle *h = to_handle(L, b, index);
    if (!h)
        luaL_typeerror(L, index, "reflected value");
    return h;
}

void refl_lua_push_root(lua_State *L, int index)
{
    lua_pushvalue(L, index);
    for (const handle *h = lua_touserdata(L, -1); h != h->root; h = lua_touserdata(L, -1)) {
        lua_getiuservalue(L, -1, VALUE_PARENT);
        lua_replace(L, -2);
    }
}

/* ---- Finding what a handle stands for ---- */

/// The indices are those of the last handle, as the others may not have followed the latest edits.
static char *address_by(const handle *h, const refl_value *steps, char *root)
{
    const handle *sequence = h->sequence;
    const layout *l = sequence->layout;
    char *container = !sequence->root_type ? NULL
                      : sequence->sequence ? address_by(sequence, steps, root)
                                           : root + sequence->offset;
    const refl_elements span = refl_elements_of((refl_ref){l->type, container});
    const uint64_t index = steps[sequence->count].natural;
    return index < span.length ? (char *)span.items + (size_t)index * l->element->size + h->offset
                               : NULL;
}

char *refl_lua_address_in_element(const handle *h, char *root)
{
    return h->is_removed || is_behind(h) ? NULL : address_by(h, h->steps, root);
}

refl_status refl_lua_root_of(lua_State *L, int index, refl_ref *root)
{
    const handle *h = lua_touserdata(L, index);
    const anchor *a = h->root->anchor;
    *root = (refl_ref){0};
    if (h->binding->closed || !a)
        return refl_fail(REFL_ERROR_STATE, "the value has been collected");
    catch_up(L, index, h);
    if (h->is_removed)
        return refl_fail(REFL_ERROR_STATE,
                         "the element has been removed, or lost track of; index it again");
    *root = anchored(a);
    return root->ptr ? REFL_OK : refl_lua_fail_gone(a);
}

/// Goes on through pointers and values. What a reference leads to has rules of its own.
static void open_up(refl_value *value, bool *is_reference)
{
    for (unsigned i = 0; i < MAX_WRAPPINGS && value->kind >= REFL_VALUE_LIST; i++) {
        const refl_type *type = value->ref.type;
        if (type->kind != REFL_KIND_POINTER && type->kind != REFL_KIND_VALUE)
            return;
        const bool owns = type->kind == REFL_KIND_VALUE ? ((refl_value *)value->ref.ptr)->owned
                                                        : (type->flags & REFL_FLAG_OWNED) != 0;
        const bool inherited = owns && value->read_only;
        *value = refl_value_view(value->ref);
        value->read_only |= inherited;
        *is_reference |= !owns;
    }
}

refl_status refl_lua_look(refl_ref root, refl_key path, bool is_computed, refl_value *value,
                          bool *is_reference)
{
    *value = (refl_value){0};
    *is_reference = false;
    if (is_computed) {
        TRY(refl_get(root, path, value));
        *is_reference = !value->owned;
        value->read_only |= value->owned; // a write to the copy would be lost
    } else {
        TRY(refl_bind(root, path, value));
        open_up(value, is_reference);
    }
    if (value->kind == REFL_VALUE_INSTANCE)
        value->ref = refl_real(value->ref);
    return REFL_OK;
}

refl_status refl_lua_resolve(lua_State *L, int index, refl_value *value)
{
    const handle *h = lua_touserdata(L, index);
    const char *address = fixed_address(h);
    if (address) {
        *value = refl_value_of(refl_ref_from(h->layout->type, address));
        value->read_only = h->is_readonly;
        return REFL_OK;
    }
    refl_ref root;
    refl_value room[h->count + 1];
    bool is_reference = false;
    *value = (refl_value){0};
    TRY(refl_lua_root_of(L, index, &root));
    pin held;
    pin_begin(h->binding, &held, PIN_ANCHOR, h->root->anchor, root);
    const refl_status status =
        refl_lua_look(root, refl_lua_route(h, NULL, room), h->is_computed, value, &is_reference);
    pin_end(h->binding, &held);
    TRY(status);
    value->read_only |= h->is_readonly;
    if (value->kind >= REFL_VALUE_LIST)
        return REFL_OK;
    const char *holds = refl_value_kind_name(value->kind);
    refl_value_fini(value);
    return refl_fail(REFL_ERROR_STATE, "it holds %s now", holds);
}

refl_key refl_lua_route(const handle *h, const refl_value *last, refl_value *room)
{
    memcpy(room, h->steps, h->count * sizeof *room);
    if (last)
        room[h->count] = *last;
    return refl_steps(room, (size_t)h->count + (last != NULL));
}

bool refl_lua_refresh(lua_State *L, int index)
{
    handle *h = lua_touserdata(L, index);
    while (!fixed_address(h)) {
        refl_value value;
        if (refl_lua_resolve(L, index, &value) != REFL_OK)
            return false;
        const refl_type *type = h == h->root ? anchored(h->anchor).type : value.ref.type;
        refl_value_fini(&value);
        if (fixed_address(h)) // it had only to follow an edit
            break;
        if (h != h->root)
            h->root_type = NULL;
        if (type == h->layout->type)
            break;
        h->layout = refl_lua_layout(L, h->binding, type);
        if (h == h->root) { // a reload has moved it
            h->root_type = type;
            h->journal = NULL;
            lua_pushnil(L);
            lua_setiuservalue(L, index, VALUE_PARTS);
            lua_pushnil(L);
            lua_setiuservalue(L, index, VALUE_ELEMENTS);
        }
    }
    return true;
}

/* ---- Messages ---- */

static bool is_name(refl_string text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    for (size_t i = 0; i < text.length; i++)
        if (!memchr(letters, text.text[i], sizeof letters - 1))
            return false;
    return text.length > 0;
}

static void append_step(char *path, size_t size, const refl_value *step)
{
    const size_t used = strlen(path);
    if (step->kind == REFL_VALUE_STRING)
        (void)snprintf(path + used, size - used, is_name(step->string) ? ".%.*s" : "[\"%.*s\"]",
                       (int)(step->string.length < size ? step->string.length : size),
                       step->string.text);
    else if (step->kind == REFL_VALUE_UINT)
        (void)snprintf(path + used, size - used, "[%" PRIu64 "]", step->natural);
    else if (step->kind == REFL_VALUE_INT)
        (void)snprintf(path + used, size - used, "[%" PRId64 "]", step->integer);
}

void refl_lua_push_path(lua_State *L, const handle *h, const refl_value *last)
{
    char path[256] = "";
    for (size_t i = 0; i < h->count; i++)
        append_step(path, sizeof path, &h->steps[i]);
    if (last)
        append_step(path, sizeof path, last);
    const refl_type *root = h->root->layout->type;
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    luaL_addstring(&out, root->name);
    refl_lua_add_path(&out, root, path);
    luaL_pushresult(&out);
}

int refl_lua_raise_at(lua_State *L, const handle *h, const refl_value *last)
{
    const refl_error *error = refl_last_error();
    if (error->code == REFL_ERROR_MEMORY || strcmp(error->message, error->cause) != 0)
        return refl_lua_raise(L, h->root->layout->type);
    const char *cause = lua_pushstring(L, error->cause);
    refl_lua_push_path(L, h, last);
    return luaL_error(L, "%s: %s", lua_tostring(L, -1), cause);
}

/* ---- Making roots ---- */

handle *refl_lua_new_root(lua_State *L, binding *b, const refl_type *type)
{
    layout *its_layout = refl_lua_layout(L, b, type);
    handle *h = lua_newuserdatauv(L, sizeof *h, VALUE_SHARERS);
    *h = (handle){.binding = b, .layout = its_layout, .root = h, .root_type = type};
    push_table(L, b, ROOT_METATABLE);
    lua_setmetatable(L, -2);
    return h;
}

void refl_lua_attach(lua_State *L, handle *root, anchor *a)
{
    if (!a) {
        refl_lua_raise(L, NULL);
        return;
    }
    root->anchor = a;
    root->is_readonly = a->value.read_only;
    root->is_direct = !root->is_readonly;
    root->is_settled = a->kind != ANCHOR_OBJECT;
}
