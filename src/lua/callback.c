#include "lua/callback.h"

#include <stdio.h>

/// The pin ends the loan, whether or not the function raises an error.
static void lend_instance(lua_State *L, callback *c, const refl_value *value, bool is_copy)
{
    handle *root = refl_lua_new_root(L, c->binding, value->ref.type);
    refl_value lent = {0};
    if (!is_copy || refl_value_copy(&lent, value) != REFL_OK) { // as with an opaque member
        if (is_copy && last_failure() == REFL_ERROR_MEMORY)
            refl_lua_raise(L, NULL);
        lent = refl_value_of(value->ref); // a deferred run's own value is not the loan's to free
        lent.read_only = value->read_only || is_copy;
    }
    refl_lua_attach(L, root, refl_lua_anchor(c->binding, ANCHOR_LOAN, &lent));
    refl_lua_pin(c->binding, &c->pins, PIN_LOAN, root->anchor, lent.ref); // there is room for all
}

void refl_lua_lend(lua_State *L, callback *c, const refl_value *value, const refl_type *declared)
{
    binding *b = c->binding;
    if (refl_lua_push_plain(L, b, value, declared))
        return;
    const refl_type *type = value->ref.type;
    const bool is_by_value =
        declared && declared->kind != REFL_KIND_POINTER && declared->kind != REFL_KIND_VALUE &&
        (declared->kind != REFL_KIND_SEQUENCE || (declared->flags & REFL_FLAG_OWNED));
    if (is_by_value && type->kind != REFL_KIND_OPAQUE && refl_lua_is_flat(type) &&
        !(type->flags & REFL_FLAG_PARTIAL))
        refl_lua_push_duplicate(L, b, value->ref, NULL, false);
    else if (is_by_value || !refl_lua_recall_borrowed(L, b, value))
        lend_instance(L, c, value, is_by_value);
}

static int run_protected(lua_State *L)
{
    callback *c = refl_lua_context(L);
    luaL_checkstack(L, MAX_ARGUMENTS + LUA_MINSTACK, NULL);
    if (!refl_lua_recall(L, c->binding, KEPT, c->key))
        return 0;
    c->push(L, c);
    c->binding->frozen--;
    lua_call(L, lua_gettop(L) - 1, c->take ? LUA_MULTRET : 0);
    c->binding->frozen++;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    c->status = c->take ? c->take(L, c) : REFL_OK;
    return 0;
}

refl_status refl_lua_run(callback *c)
{
    binding *b = c->binding;
    lua_State *L = b->main;
    TRY(refl_lua_check_thawed(b));
    if (b->closed || lua_status(L) != LUA_OK)
        return refl_fail(REFL_ERROR_STATE, "the Lua state is closing or suspended");
    TRY(refl_lua_reserve(L, 2));
    c->status = REFL_OK;
    c->pins.count = 0;
    const int ran = refl_lua_protect(L, b, run_protected, c, 0);
    refl_lua_unpin(b, &c->pins);
    return ran == LUA_OK ? c->status : refl_lua_record(L, ran);
}

void refl_lua_report(const binding *b)
{
    char message[512];
    (void)snprintf(message, sizeof message, "%s", refl_last_error()->message);
    const refl_error error = {last_failure(), message, "", message, 0, 0};
    if (b->on_failure)
        b->on_failure(b->failure_user, &error);
    else
        lua_warning(b->main, message, 0);
    refl_fail(error.code, "%s", message);
}
