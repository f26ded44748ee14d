#include "lua/arguments.h"

void refl_lua_arguments_open(arguments *a, binding *b)
{
    a->binding = b;
    a->count = a->pins.count = 0;
    a->keeps_text = false;
    b->frozen++;
}

void refl_lua_arguments_ready(arguments *a)
{
    a->binding->frozen--;
}

void refl_lua_arguments_close(arguments *a)
{
    refl_lua_unpin(a->binding, &a->pins);
    for (size_t i = 0; i < a->count; i++)
        if (a->values[i].owned)
            refl_value_fini(&a->values[i]);
}

/// Lua may free its string while a result still points into it, so the function gets a copy that
/// the result can lay claim to.
static refl_status anchor_text(arguments *a, refl_value *value)
{
    refl_value box = {0}, copy = {0};
    TRY(refl_value_copy(&copy, value));
    if (refl_value_new(&box, refl_typeof(refl_value)) != REFL_OK) {
        refl_value_fini(&copy);
        return last_failure();
    }
    *(refl_value *)box.ref.ptr = copy;
    anchor *holder = refl_lua_anchor(a->binding, ANCHOR_OWNED, &box);
    if (!holder)
        return last_failure();
    const refl_status status = refl_lua_pin(a->binding, &a->pins, PIN_ANCHOR, holder, box.ref);
    refl_lua_drop(holder);
    value->string = copy.string;
    return status;
}

refl_status refl_lua_take(arguments *a, lua_State *L, int index, const refl_property *parameter)
{
    if (a->count == MAX_ARGUMENTS)
        return refl_fail(REFL_ERROR_LIMIT, "a script passes at most %d arguments", MAX_ARGUMENTS);
    const refl_type *type = parameter ? refl_property_type(parameter) : NULL;
    refl_value *value = &a->values[a->count++];
    *value = (refl_value){0};
    if (to_simple_value(L, index, value) && value->kind != REFL_VALUE_NIL)
        return a->keeps_text && value->kind == REFL_VALUE_STRING ? anchor_text(a, value) : REFL_OK;
    if (lua_isnoneornil(L, index) && refl_parameter_default(parameter, value))
        return REFL_OK;
    const destination to = {.binding = a->binding, .borrower = &a->pins};
    return refl_lua_convert(L, index, type, &to, value);
}

refl_status refl_lua_take_all(arguments *a, lua_State *L, int first,
                              const refl_property *parameters, size_t count)
{
    for (int index = first; index <= lua_gettop(L); index++) {
        const size_t number = (size_t)(index - first);
        if (refl_lua_take(a, L, index, number < count ? &parameters[number] : NULL) != REFL_OK)
            return refl_fail(last_failure(), "argument %zu: %s", number + 1,
                             refl_last_error()->message);
    }
    return REFL_OK;
}
