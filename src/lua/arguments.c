#include "lua/arguments.h"

void refl_lua_arguments_open(arguments *a, binding *b)
{
    a->binding = b;
    a->count = a->pin_count = 0;
    a->keeps_text = false;
    b->frozen++;
}

void refl_lua_arguments_ready(arguments *a)
{
    a->binding->frozen--;
}

void refl_lua_arguments_close(arguments *a)
{
    while (a->pin_count > 0)
        pin_end(a->binding, &a->pins[--a->pin_count]);
    for (size_t i = 0; i < a->count; i++)
        if (a->values[i].owned)
            refl_value_fini(&a->values[i]);
}

void refl_lua_pin_argument(arguments *a, lua_State *L, int index, const refl_value *value,
                           pin_kind kind)
{
    const handle *h = lua_touserdata(L, index);
    pin_begin(a->binding, &a->pins[a->pin_count++], value->owned ? PIN_ANCHOR : kind,
              h->root->anchor, value->ref);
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
    pin_begin(a->binding, &a->pins[a->pin_count++], PIN_ANCHOR, holder, box.ref);
    holder->holds--;
    value->string = copy.string;
    return REFL_OK;
}

/// What is passed by value shares what it owns with the function, as does a vector for an array.
static pin_kind pin_for(const refl_type *type, const refl_value *value)
{
    const bool is_its_address = type && type->kind == REFL_KIND_POINTER &&
                                refl_is_a(value->ref.type, refl_element_type(type));
    return is_its_address || is_object(value->ref) ? PIN_PLACE : PIN_WHOLE;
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
    TRY(refl_lua_convert(L, a->binding, index, type, NULL, value));
    if (to_handle(L, a->binding, index))
        refl_lua_pin_argument(a, L, index, value, pin_for(type, value));
    return REFL_OK;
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
