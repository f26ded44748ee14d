/// Connecting to signals, and emitting them.
#include "lua/callback.h"
#include "lua/library.h"

#include <stdio.h>

/// It may outlive the state, as a run that is deferred cannot be dropped once its sender has gone.
typedef struct listener {
    ring listed;
    binding *binding; // NULL once the state has closed
    const known_world *world;
    refl_id sender;
    refl_connection connection;
    bool is_deferred;
    const refl_type *types[REFL_MAX_SIGNAL_PARAMETERS]; // of the parameters, as last seen
    char signal[];
} listener;

/// An emit by a script, which gets the first failure of a script's listener as its error.
typedef struct emission {
    refl_status status;
    char message[512];
} emission;

typedef struct delivery {
    listener *listener;
    void *sender;
    const refl_value *values;
    size_t count;
} delivery;

static void note_types(listener *l, const refl_signal *signal)
{
    for (size_t i = 0; signal && i < signal->parameter_count; i++)
        l->types[i] = refl_property_type(&signal->parameters[i]);
}

/// What the arguments point to is likely to lie in the sender, where loans can be looked for.
static void pin_sender(lua_State *L, callback *c, void *sender)
{
    refl_lua_push_object(L, c->binding, sender);
    const handle *root = refl_lua_context(L);
    if (root)
        refl_lua_pin(c->binding, &c->pins, PIN_ANCHOR, root->anchor, (refl_ref){0});
}

static void push_delivery(lua_State *L, callback *c)
{
    const delivery *d = c->user;
    for (size_t i = 0; i < d->count; i++) {
        const refl_value *value = &d->values[i];
        if (d->listener->is_deferred &&
            refl_lua_check_self_contained(refl_value_ref(value)) != REFL_OK)
            refl_lua_raise(L, NULL);
        refl_lua_lend(L, c, value, d->listener->types[i]);
    }
    if (c->pins.count > 0)
        pin_sender(L, c, d->sender);
}

static void fail_delivery(const binding *b)
{
    emission *e = b->emission;
    if (!e || e->status != REFL_OK) {
        refl_lua_report(b);
        return;
    }
    e->status = last_failure();
    (void)snprintf(e->message, sizeof e->message, "%s", refl_last_error()->message);
}

static void deliver(void *user, const refl_value *values, size_t count)
{
    listener *l = user;
    binding *b = l->binding;
    if (!b)
        return;
    delivery d = {l, refl_find_object(l->world->watch.world, l->sender), values, count};
    if (d.sender && count > 0) // a reload may have changed them
        note_types(l, refl_find_object_signal(d.sender, l->signal));
    // An object is told last of a write, which by then is done with what it wrote to.
    pin *write = b->pins;
    if (write && write->kind == PIN_WRITE && refl_id_equal(write->anchor->id, l->sender) &&
        strcmp(l->signal, "property_changed") == 0)
        write->kind = PIN_ANCHOR;
    callback c;
    c.binding = b;
    c.key = l;
    c.push = push_delivery;
    c.take = NULL;
    c.user = &d;
    if (refl_lua_run(&c) != REFL_OK)
        fail_delivery(b);
}

static void release(void *user)
{
    listener *l = user;
    if (l->binding)
        refl_lua_forget(l->binding, l);
    ring_remove(&l->listed);
    refl_free(l);
}

void refl_lua_end_listeners(binding *b)
{
    while (b->listeners.next != &b->listeners) {
        listener *l = (listener *)b->listeners.next;
        void *sender = refl_find_object(l->world->watch.world, l->sender);
        ring_remove(&l->listed);
        l->binding = NULL;
        if (sender)
            refl_disconnect(sender, l->connection);
    }
}

static unsigned check_flags(lua_State *L, int index)
{
    static const char *const names[] = {"once", "deferred", NULL};
    static const unsigned bits[] = {REFL_ONE_SHOT, REFL_DEFERRED};
    unsigned flags = 0;
    for (; index <= lua_gettop(L); index++)
        flags |= bits[luaL_checkoption(L, index, NULL, names)];
    return flags;
}

static refl_status attach(lua_State *L, listener *l, void *sender, unsigned flags)
{
    binding *b = l->binding;
    if (!(l->world = refl_lua_know_world(b, refl_world_of(sender))))
        return last_failure();
    lua_pushvalue(L, 3);
    TRY(refl_lua_keep(L, b, l));
    sender = refl_resolve(l->world->watch.world, l->sender);
    const refl_listener how = {.callback = deliver, .user = l, .release = release, .flags = flags};
    if (!sender || !(l->connection = refl_connect_listener(sender, l->signal, &how)))
        return last_failure();
    note_types(l, refl_find_object_signal(sender, l->signal));
    l->is_deferred = (flags & REFL_DEFERRED) != 0;
    ring_add(&b->listeners, &l->listed);
    return REFL_OK;
}

static int connect(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const char *signal = luaL_checkstring(L, 2);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    const unsigned flags = check_flags(L, 4);
    void *sender = refl_lua_check_object(L, b, 1);
    const size_t size = strlen(signal) + 1;
    listener *l = refl_allocate(sizeof *l + size, REFL_ALIGNOF(listener));
    if (!l)
        return refl_lua_raise(L, NULL);
    *l = (listener){.listed = {&l->listed, &l->listed}, .binding = b, .sender = refl_id_of(sender)};
    memcpy(l->signal, signal, size);
    if (attach(L, l, sender, flags) != REFL_OK) {
        release(l);
        return refl_lua_raise(L, NULL);
    }
    lua_pushinteger(L, (lua_Integer)l->connection);
    return 1;
}

/// Gives whether there was such a connection. Those of a destroyed object have all ended.
static int disconnect(lua_State *L)
{
    const binding *b = refl_lua_binding(L);
    const refl_connection connection = (refl_connection)luaL_checkinteger(L, 2);
    const handle *h = refl_lua_check_handle(L, b, 1);
    const refl_ref sender = h->anchor ? anchored(h->anchor) : (refl_ref){0};
    lua_pushboolean(L, is_object(sender) && refl_disconnect(sender.ptr, connection) == REFL_OK);
    return 1;
}

static refl_status emit_taken(binding *b, void *sender, const char *name, const arguments *a)
{
    emission here, *outer = b->emission;
    here.status = REFL_OK;
    if (b->loans)
        TRY(refl_lua_secure_loans(b));
    b->emission = &here;
    const refl_status status = refl_emit_values(sender, name, a->values, a->count);
    b->emission = outer;
    return status != REFL_OK || here.status == REFL_OK ? status
                                                       : refl_fail(here.status, "%s", here.message);
}

static int emit(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const char *name = luaL_checkstring(L, 2);
    const refl_value sender = refl_object_value(refl_lua_check_object(L, b, 1));
    const refl_signal *signal = refl_find_object_signal(sender.ref.ptr, name);
    if (refl_lua_check_thawed(b) != REFL_OK)
        return refl_lua_raise(L, NULL);
    arguments a;
    refl_lua_arguments_open(&a, b);
    const handle *h = lua_touserdata(L, 1);
    refl_lua_pin_handle(&a.pins, h, PIN_ANCHOR, &sender);
    refl_status status =
        signal ? refl_lua_take_all(&a, L, 3, signal->parameters, signal->parameter_count) : REFL_OK;
    refl_lua_arguments_ready(&a);
    if (status == REFL_OK)
        status = emit_taken(b, sender.ref.ptr, name, &a);
    else
        refl_fail(status, "%s.%s: %s", h->layout->type->name, name, refl_last_error()->message);
    refl_lua_arguments_close(&a);
    return status == REFL_OK ? 0 : refl_lua_raise(L, NULL);
}

const luaL_Reg refl_lua_signal_methods[] = {
    {"connect", connect}, {"disconnect", disconnect}, {"emit", emit}, {NULL, NULL}};
