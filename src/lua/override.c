/// Scripts' overrides of overridable functions.
#include "lua/callback.h"
#include "lua/library.h"

/// It stays until the state closes, since a script may remove an override from inside it.
typedef struct override {
    ring listed;
    binding *binding;
    const refl_function *function;
    refl_value kept; // what the last result borrows from
} override;

typedef struct invocation {
    override *override;
    const refl_type *signature;
    void *self, *arguments, *result;
} invocation;

static refl_ref argument_of(const invocation *it, size_t number)
{
    return refl_argument(it->override->function, it->arguments, number);
}

/// Unlike a caller, an override is lent an array that it is to fill.
static bool is_returned(const invocation *it, size_t number)
{
    const refl_property *parameter = &it->signature->properties[number];
    return refl_lua_is_result(it->signature, parameter) &&
           refl_property_type(parameter)->kind == REFL_KIND_POINTER;
}

static void push_invocation(lua_State *L, callback *c)
{
    const invocation *it = c->user;
    const refl_function *function = it->override->function;
    if (function->flags & REFL_FUNCTION_METHOD) {
        refl_value self = refl_value_of(refl_real(refl_ref_from(function->owner, it->self)));
        self.read_only = (function->flags & REFL_FUNCTION_CONST) != 0;
        self.kind = it->self ? self.kind : REFL_VALUE_NIL;
        refl_lua_lend(L, c, &self, NULL);
    }
    for (size_t i = 0; i < it->signature->property_count; i++) {
        if (is_returned(it, i) && !(it->signature->properties[i].flags & REFL_FLAG_IN))
            continue;
        const refl_ref argument = argument_of(it, i);
        if (!argument.ptr)
            refl_lua_raise(L, NULL);
        refl_value value = refl_value_view(argument);
        const bool is_buffer = argument.type->kind == REFL_KIND_STRING &&
                               (it->signature->properties[i].flags & REFL_FLAG_OUT);
        if (is_buffer) // it may hold no text yet
            value = (refl_value){0};
        refl_lua_lend(L, c, &value, argument.type);
    }
}

static refl_status take_output(lua_State *L, const invocation *it, size_t number, int index)
{
    refl_value variable = refl_value_view(argument_of(it, number)), given;
    if (variable.kind == REFL_VALUE_NIL || index > lua_gettop(L) || lua_isnil(L, index))
        return REFL_OK;
    const refl_property *parameter = &it->signature->properties[number];
    const destination to = {.binding = it->override->binding};
    refl_value made = {0};
    TRY(refl_lua_convert(L, index, variable.ref.type, &to, &given));
    // The caller's variable may be uninitialised, unless the function also reads it.
    const bool is_read = (parameter->flags & REFL_FLAG_IN) != 0;
    refl_status status = is_read ? REFL_OK : refl_value_new(&made, variable.ref.type);
    refl_value target = refl_value_of(is_read ? variable.ref : made.ref);
    target.property = parameter;
    if (status == REFL_OK)
        status = refl_value_set(&target, given);
    if (status == REFL_OK && !is_read) {
        memset(variable.ref.ptr, 0, variable.ref.type->size);
        status = refl_move(variable.ref, made.ref);
    }
    refl_value_fini(&made);
    refl_value_fini(&given);
    return status;
}

/// A result that the caller does not own borrows from a copy, until the next call.
static refl_status take_borrowed(lua_State *L, const invocation *it, const refl_type *type)
{
    const destination to = {.binding = it->override->binding};
    const bool is_text = type->kind == REFL_KIND_STRING;
    refl_value copy = {0};
    const refl_type *kept = is_text ? refl_owned_pointer_to(refl_typeof(char)) : type;
    refl_status status = kept ? refl_value_new(&copy, kept) : last_failure();
    if (status == REFL_OK)
        status = refl_lua_store(L, 1, &to, copy.ref, refl_steps(NULL, 0), kept);
    if (status == REFL_OK)
        memcpy(it->result, copy.ref.ptr, type->size);
    refl_value_fini(status == REFL_OK ? &it->override->kept : &copy);
    if (status == REFL_OK)
        it->override->kept = copy;
    return status;
}

static refl_status take_result(lua_State *L, const invocation *it, const refl_type *type)
{
    if (lua_gettop(L) == 0)
        lua_pushnil(L);
    if (type->kind >= REFL_KIND_STRING && type->kind != REFL_KIND_POINTER &&
        !refl_result_is_owned(it->override->function))
        return take_borrowed(L, it, type);
    const destination to = {.binding = it->override->binding};
    const refl_ref result = {type, it->result};
    TRY(refl_init(result));
    const refl_status status = refl_lua_store(L, 1, &to, result, refl_steps(NULL, 0), type);
    if (status != REFL_OK)
        refl_fini(result);
    return status;
}

static refl_status take_results(lua_State *L, callback *c)
{
    const invocation *it = c->user;
    const refl_type *type = refl_result_type(it->override->function);
    int index = type ? 2 : 1;
    for (size_t i = 0; i < it->signature->property_count; i++)
        if (is_returned(it, i) && take_output(L, it, i, index++) != REFL_OK)
            return refl_fail(last_failure(), "the override's %s: %s",
                             it->signature->properties[i].name, refl_last_error()->message);
    if (type && take_result(L, it, type) != REFL_OK)
        return refl_fail(last_failure(), "the override's result: %s", refl_last_error()->message);
    return REFL_OK;
}

static refl_status run_override(void *user, void *self, void *pack, void *result)
{
    override *o = user;
    binding *b = o->binding;
    if (b->bypass == o->function) {
        b->bypass = NULL;
        return refl_call_original(o->function, self, pack, result);
    }
    invocation it = {o, refl_signature(o->function), self, pack, result};
    if (!it.signature)
        return last_failure();
    if (it.signature->property_count > MAX_ARGUMENTS)
        return refl_fail(REFL_ERROR_LIMIT, "a script takes at most %d arguments", MAX_ARGUMENTS);
    callback c;
    c.binding = b;
    c.key = o;
    c.push = push_invocation;
    c.take = take_results;
    c.user = &it;
    if (refl_lua_run(&c) == REFL_OK)
        return REFL_OK;
    refl_lua_report(b);
    return last_failure();
}

static bool is_installed(const override *o)
{
    void *user = NULL;
    return refl_override_of(o->function, &user) == run_override && user == o;
}

static override *override_for(binding *b, const refl_function *function)
{
    for (ring *node = b->overrides.next; node != &b->overrides; node = node->next)
        if (((override *)node)->function == function)
            return (override *)node;
    override *made = refl_allocate(sizeof *made, REFL_ALIGNOF(override));
    if (made) {
        *made = (override){.binding = b, .function = function};
        ring_add(&b->overrides, &made->listed);
    }
    return made;
}

static refl_status install(lua_State *L, override *o)
{
    lua_pushvalue(L, 2);
    TRY(refl_lua_keep(L, o->binding, o));
    if (is_installed(o) || refl_override(o->function, run_override, o) == REFL_OK)
        return REFL_OK;
    refl_lua_forget(o->binding, o);
    return last_failure();
}

int refl_lua_override(lua_State *L)
{
    binding *b = refl_lua_binding(L);
    const refl_function *function = refl_lua_to_function(L, 1);
    luaL_argexpected(L, function, 1, "reflected function");
    luaL_argexpected(L, lua_isfunction(L, 2) || lua_isnil(L, 2), 2, "function or nil");
    refl_lua_push_function(L, b, function, CALL_ORIGINAL);
    override *o = override_for(b, function);
    if (!o || (!lua_isnil(L, 2) && install(L, o) != REFL_OK))
        return refl_lua_raise(L, NULL);
    if (lua_isnil(L, 2) && is_installed(o)) {
        refl_remove_override(function);
        refl_lua_forget(b, o);
    }
    return 1;
}

void refl_lua_end_overrides(binding *b)
{
    for (ring *node = b->overrides.next, *next = NULL; node != &b->overrides; node = next) {
        override *o = (override *)node;
        next = node->next;
        if (is_installed(o))
            refl_remove_override(o->function);
        refl_value_fini(&o->kept);
        refl_free(o);
    }
}
