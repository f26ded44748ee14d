/// Calls with any kind of arguments and results.
#include "lua/arguments.h"
#include "lua/library.h"

typedef struct call {
    binding *binding;
    const refl_function *function;
    call_mode mode;
    const refl_type *signature, *result_type;
    arguments arguments;
    refl_value self, result;
    int given;                  // how many values the script passed
    int sources[MAX_ARGUMENTS]; // for each parameter: its place on the stack, or 0
} call;

static refl_status blame(const refl_function *function, const char *parameter)
{
    const refl_type *owner = function->owner;
    return refl_fail(last_failure(), "%s%s%s.%s: %s", owner ? owner->name : "", owner ? "." : "",
                     function->name, parameter, refl_last_error()->message);
}

static refl_status take_self(lua_State *L, call *c)
{
    if (!to_handle(L, c->binding, 1))
        return refl_fail(REFL_ERROR_TYPE, "it is %s; call a method with a colon",
                         lua_isnone(L, 1) ? "missing" : "not a reflected value");
    TRY(refl_lua_resolve(L, 1, &c->self));
    TRY(refl_lua_pin_handle(&c->arguments.pins, lua_touserdata(L, 1), PIN_PLACE, &c->self));
    if (c->self.read_only && !(c->function->flags & REFL_FUNCTION_CONST))
        return refl_fail(REFL_ERROR_READONLY, "it is read-only, and the method may change it");
    return REFL_OK;
}

/// The number of the one parameter that holds a count, or SIZE_MAX.
static size_t only_count(const refl_type *signature)
{
    size_t found = SIZE_MAX, count = 0;
    for (size_t i = 0; i < signature->property_count; i++) {
        if (signature->properties[i].flags & REFL_FLAG_COUNT) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : SIZE_MAX;
}

bool refl_lua_is_result(const refl_type *signature, const refl_property *parameter)
{
    const refl_type *type = refl_property_type(parameter);
    if (!type || !(parameter->flags & REFL_FLAG_OUT))
        return false;
    return type->kind == REFL_KIND_POINTER ||
           (type->kind == REFL_KIND_SEQUENCE && !(parameter->flags & REFL_FLAG_IN) &&
            only_count(signature) != SIZE_MAX);
}

/// Makes the variable that the function writes, with the value that it also reads.
static refl_status make_output(call *c, size_t number)
{
    const refl_property *parameter = &c->signature->properties[number];
    const refl_type *type = refl_property_type(parameter), *target = refl_element_type(type);
    refl_value *value = &c->arguments.values[number], made = {0};
    if (value->kind >= REFL_VALUE_LIST && !value->owned) // the script's own, changed in place
        return REFL_OK;
    const bool is_array = type->kind == REFL_KIND_SEQUENCE;
    size_t length = 0;
    if (is_array)
        TRY(refl_value_get(&c->arguments.values[only_count(c->signature)], &length));
    const refl_type *made_type = is_array ? refl_vector_of(target) : target;
    refl_status status = made_type ? refl_value_new(&made, made_type) : last_failure();
    if (status == REFL_OK && is_array)
        status = refl_resize(made.ref, "", length);
    else if (status == REFL_OK && c->sources[number])
        status = refl_set(made.ref, "", value);
    refl_value_fini(value);
    *value = made;
    return status;
}

static refl_status take_arguments(lua_State *L, call *c)
{
    const refl_function *function = c->function;
    const refl_type *signature = c->signature;
    const size_t count = signature->property_count;
    const int first = function->flags & REFL_FUNCTION_METHOD ? 2 : 1;
    int next = first;
    if (first == 2 && take_self(L, c) != REFL_OK)
        return blame(function, "self");
    for (size_t i = 0; i < count; i++) {
        const refl_property *parameter = &signature->properties[i];
        const bool is_given =
            !refl_lua_is_result(signature, parameter) || (parameter->flags & REFL_FLAG_IN);
        if (is_given && next > c->given && !refl_parameter_default(parameter, NULL)) {
            refl_fail(REFL_ERROR_ARGUMENT, "too few arguments: this one has no default");
            return blame(function, parameter->name);
        }
        const int source = is_given ? next++ : 0;
        if (refl_lua_take(&c->arguments, L, is_given && source <= c->given ? source : c->given + 1,
                          is_given ? parameter : NULL) != REFL_OK)
            return blame(function, parameter->name);
        c->sources[i] = source;
    }
    if (next <= c->given)
        return refl_fail(REFL_ERROR_ARGUMENT, "%s: too many arguments: it takes %d, not %d",
                         function->name, next - first, c->given + 1 - first);
    for (size_t i = 0; i < count; i++)
        if (refl_lua_is_result(signature, &signature->properties[i]) &&
            make_output(c, i) != REFL_OK)
            return blame(function, signature->properties[i].name);
    return REFL_OK;
}

static refl_status invoke(call *c)
{
    binding *b = c->binding;
    const refl_function *function = c->function;
    const arguments *a = &c->arguments;
    if (b->loans && !(function->flags & REFL_FUNCTION_CONST))
        TRY(refl_lua_secure_loans(b));
    if (c->mode == CALL_VIRTUAL)
        return refl_call_values(function, c->self.ref, &c->result, a->values, a->count);
    b->bypass = c->mode == CALL_ORIGINAL ? function : NULL;
    const refl_status status =
        refl_call_exact(function, c->self.ref, &c->result, a->values, NULL, a->count);
    b->bypass = NULL;
    return status;
}

static void push_output(lua_State *L, call *c, size_t number)
{
    refl_value *value = &c->arguments.values[number];
    const refl_type *type = value->ref.type;
    if (!value->owned) {
        lua_pushvalue(L, c->sources[number]);
    } else if (type->kind == REFL_KIND_SEQUENCE && refl_element_type(type) == refl_typeof(char)) {
        const size_t length = refl_length(value->ref, "");
        const char *text = length > 0 ? refl_at(value->ref, 0).ptr : "";
        const char *end = memchr(text, '\0', length);
        lua_pushlstring(L, text, end ? (size_t)(end - text) : length);
    } else if (type->kind == REFL_KIND_VALUE) {
        refl_lua_push_result(L, c->binding, value->ref.ptr, NULL, c->given);
    } else if (type->kind == REFL_KIND_POINTER) {
        refl_value target = refl_value_view(value->ref);
        refl_lua_push_result(L, c->binding, &target, NULL, c->given);
    } else {
        refl_lua_push_result(L, c->binding, value, NULL, c->given);
    }
}

static int push_results(lua_State *L)
{
    call *c = refl_lua_context(L);
    const refl_type *signature = c->signature;
    luaL_checkstack(L, (int)signature->property_count + LUA_MINSTACK, NULL);
    if (c->result_type)
        refl_lua_push_result(L, c->binding, &c->result, c->result_type, c->given);
    for (size_t i = 0; i < signature->property_count; i++)
        if (refl_lua_is_result(signature, &signature->properties[i]))
            push_output(L, c, i);
    return lua_gettop(L) - c->given;
}

int refl_lua_call(lua_State *L, binding *b, const refl_function *function, call_mode mode)
{
    if (b->closed)
        return luaL_error(L, "the Lua state is closing");
    call c;
    if (refl_lua_check_thawed(b) != REFL_OK || !(c.signature = refl_signature(function)))
        return refl_lua_raise(L, NULL);
    c.binding = b;
    c.function = function;
    c.mode = mode;
    c.result_type = refl_result_type(function);
    c.self = c.result = (refl_value){0};
    c.given = lua_gettop(L);
    const refl_type *result = c.result_type;
    refl_lua_arguments_open(&c.arguments, b);
    c.arguments.keeps_text =
        result && result->kind >= REFL_KIND_STRUCT && !refl_lua_is_flat(result);
    refl_status status = take_arguments(L, &c);
    refl_lua_arguments_ready(&c.arguments);
    if (status == REFL_OK)
        status = invoke(&c);
    const int pushed = status == REFL_OK ? refl_lua_protect(L, b, push_results, &c, c.given) : 0;
    refl_value_fini(&c.result);
    refl_lua_arguments_close(&c.arguments);
    refl_value_fini(&c.self);
    if (status != REFL_OK)
        return refl_lua_raise(L, c.signature);
    return pushed == LUA_OK ? lua_gettop(L) : lua_error(L);
}
