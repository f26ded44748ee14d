#include "lua/convert.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_DEPTH = 64,
    SLOTS_PER_LEVEL = 6
};

typedef struct conversion {
    lua_State *L;
    binding *binding;
    const destination *to;
    unsigned depth;
} conversion;

static refl_status convert(conversion *c, int index, const refl_type *type, refl_value *value);

static bool is_reference(const refl_type *type)
{
    return type && type->kind == REFL_KIND_POINTER && !(type->flags & REFL_FLAG_OWNED);
}

static refl_status box_id(refl_id id, refl_value *value)
{
    *value = (refl_value){0};
    return refl_value_set(value, refl_ref_of(refl_id, &id));
}

static refl_status fail_no_address(void)
{
    return refl_fail(
        REFL_ERROR_OWNERSHIP,
        "a pointer cannot lead into what a getter returns or another pointer leads to");
}

static refl_status admit(const conversion *c, const handle *h, const refl_value *value,
                         bool keeps_address)
{
    if (!keeps_address)
        return refl_lua_admit_copy(c->to, h->root->anchor, value->ref);
    if (h->reach == REACH_BEYOND && !is_object(value->ref))
        return fail_no_address();
    return refl_lua_admit_reference(c->to, h->root->anchor, value->ref);
}

/// What is passed by value shares what it owns with the function, as does a vector for an array.
/// What is in a table is copied, and then shares only what it points to.
static refl_status lend(const conversion *c, const handle *h, const refl_type *type,
                        const refl_value *value)
{
    const bool is_its_address =
        is_object(value->ref) ||
        (is_reference(type) && refl_is_a(value->ref.type, refl_element_type(type)));
    if (c->depth > 0 &&
        (is_object(value->ref) ||
         (!is_reference(type) && refl_lua_check_self_contained(value->ref) == REFL_OK)))
        return REFL_OK;
    return refl_lua_pin_handle(c->to->borrower, h, is_its_address ? PIN_PLACE : PIN_WHOLE, value);
}

static refl_status convert_handle(const conversion *c, int index, const refl_type *type,
                                  refl_value *value)
{
    const handle *h = lua_touserdata(c->L, index);
    TRY(refl_lua_resolve(c->L, index, value));
    const bool has_identity = is_object(value->ref);
    if (has_identity && type == refl_typeof(refl_id))
        return box_id(refl_id_of(value->ref.ptr), value);
    const bool keeps_address =
        is_reference(type) || (has_identity && (!type || type->kind == REFL_KIND_VALUE));
    if (keeps_address && value->owned && (c->depth > 0 || !c->to->borrower))
        return fail_no_address();
    TRY(c->to->borrower ? lend(c, h, type, value) : admit(c, h, value, keeps_address));
    if (c->depth == 0 || keeps_address || value->owned)
        return REFL_OK;
    // In a list, a borrowed instance would be taken for a reference.
    const refl_value borrowed = *value;
    *value = (refl_value){0};
    return refl_value_copy(value, &borrowed);
}

/// Names the table's key in an error that comes from its value.
static refl_status fail_in(const refl_value *key)
{
    const refl_error *error = refl_last_error();
    if (key->kind == REFL_VALUE_STRING)
        return refl_fail(error->code, "%.60s: %s", key->string.text, error->cause);
    return refl_fail(error->code, "[%" PRId64 "]: %s", key->integer, error->cause);
}

/// Converts the value at the top of the stack into a slot of a list or a dictionary.
static refl_status fill(conversion *c, refl_ref slot, const refl_type *type, const refl_value *key)
{
    if (!slot.ptr)
        return last_failure();
    refl_value *value = slot.ptr;
    if (convert(c, lua_gettop(c->L), type, value) != REFL_OK)
        return fail_in(key);
    return value->kind == REFL_VALUE_STRING ? refl_value_copy(value, value) : REFL_OK;
}

static size_t count_entries(lua_State *L, int table)
{
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

static bool is_list(lua_State *L, int table)
{
    const lua_Unsigned length = lua_rawlen(L, table);
    lua_Unsigned count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++) {
        if (!lua_isinteger(L, -2) || (lua_Unsigned)lua_tointeger(L, -2) - 1 >= length) {
            lua_pop(L, 2);
            return false;
        }
    }
    return count == length;
}

static refl_status convert_list(conversion *c, int table, const refl_type *element,
                                refl_value *value)
{
    if (!is_list(c->L, table))
        return refl_fail(REFL_ERROR_TYPE, "the table must have the keys 1 to %zu and no others",
                         count_entries(c->L, table));
    const size_t length = (size_t)lua_rawlen(c->L, table);
    TRY(refl_value_new_list(value));
    TRY(refl_resize(value->ref, "", length));
    for (size_t i = 0; i < length; i++) {
        const refl_value key = refl_value_of(i + 1);
        lua_rawgeti(c->L, table, key.integer);
        TRY(fill(c, refl_at(value->ref, i), element, &key));
        lua_pop(c->L, 1);
    }
    return REFL_OK;
}

/// A struct's properties go by name or, as in `{1, 2, 3}`, by position.
static refl_status add_property(conversion *c, const refl_type *type, refl_value key,
                                const refl_value *dictionary)
{
    const refl_property *property = NULL;
    if (key.kind == REFL_VALUE_STRING) {
        property = refl_find_property(type, key.string.text);
    } else if (key.kind == REFL_VALUE_INT && key.natural - 1 < type->property_count) {
        property = &type->properties[key.natural - 1];
        key = refl_value_of(property->name);
    } else {
        return refl_fail(REFL_ERROR_INDEX, "a key must be a name, or a position from 1 to %zu",
                         type->property_count);
    }
    if (refl_find_element(dictionary->ref, "", key, NULL).ptr)
        return refl_fail(REFL_ERROR_ARGUMENT, "%s is given twice", key.string.text);
    return fill(c, refl_put(dictionary->ref, "", key),
                property ? refl_property_type(property) : NULL, &key);
}

/// A dictionary has only strings as keys, so a map with others is made as it is.
static refl_status add_numbered(conversion *c, const refl_value *key, const refl_value *map)
{
    refl_value element = {0};
    refl_status status = fill(c, refl_value_ref(&element), refl_element_type(map->ref.type), key);
    if (status == REFL_OK && (status = refl_set(map->ref, refl_steps(key, 1), element)) != REFL_OK)
        status = refl_fail(status, "%s", refl_last_error()->message);
    refl_value_fini(&element);
    return status;
}

static refl_status convert_entries(conversion *c, int table, const refl_type *type,
                                   refl_value *value)
{
    const bool is_map = type && type->kind == REFL_KIND_MAP;
    const refl_type *key_type = is_map ? refl_key_type(type) : NULL;
    const bool is_numbered = key_type && key_type->kind != REFL_KIND_STRING;
    TRY(is_numbered ? refl_value_new(value, type) : refl_value_new_map(value));
    for (lua_pushnil(c->L); lua_next(c->L, table); lua_pop(c->L, 1)) {
        refl_value key;
        if (!to_simple_value(c->L, -2, &key) ||
            (key.kind != REFL_VALUE_STRING && key.kind != REFL_VALUE_INT))
            return refl_fail(REFL_ERROR_TYPE, "a key must be a string or an integer");
        if (is_numbered)
            TRY(add_numbered(c, &key, value));
        else if (type && !is_map)
            TRY(add_property(c, type, key, value));
        else if (key.kind == REFL_VALUE_STRING)
            TRY(fill(c, refl_put(value->ref, "", key), is_map ? refl_element_type(type) : NULL,
                     &key));
        else
            return refl_fail(REFL_ERROR_TYPE, "the table must be a list, or have strings as keys");
    }
    return REFL_OK;
}

static refl_status convert_table(conversion *c, int table, const refl_type *type, refl_value *value)
{
    if (is_reference(type) && (!c->to->borrower || c->depth > 0))
        return refl_fail(REFL_ERROR_TYPE, "a reference cannot lead to a table; add REFL_OWNED");
    while (type && type->kind == REFL_KIND_POINTER)
        type = refl_element_type(type);
    if (type && type->kind == REFL_KIND_VALUE)
        type = NULL;
    if (type && type->kind != REFL_KIND_STRUCT && !is_container(type))
        return refl_fail(REFL_ERROR_TYPE, "cannot convert a table to %s", type->name);
    if (c->depth == MAX_DEPTH)
        return refl_fail(REFL_ERROR_LIMIT, "tables are nested more than %d deep", MAX_DEPTH);
    TRY(refl_lua_reserve(c->L, SLOTS_PER_LEVEL));
    c->depth++;
    const refl_status status =
        (type ? is_sequence(type) : is_list(c->L, table))
            ? convert_list(c, table, type ? refl_element_type(type) : NULL, value)
            : convert_entries(c, table, type, value);
    c->depth--;
    return status;
}

static refl_status convert(conversion *c, int index, const refl_type *type, refl_value *value)
{
    if (to_simple_value(c->L, index, value)) {
        if (value->kind == REFL_VALUE_NIL && type && type->kind == REFL_KIND_STRUCT &&
            type == refl_typeof(refl_id))
            return box_id((refl_id){0}, value);
        return REFL_OK;
    }
    *value = (refl_value){0};
    if (to_handle(c->L, c->binding, index))
        return convert_handle(c, index, type, value);
    if (lua_istable(c->L, index))
        return convert_table(c, index, type, value);
    *value = refl_value_of(refl_lua_to_type(c->L, c->binding, index));
    return value->kind == REFL_VALUE_TYPE
               ? REFL_OK
               : refl_fail(REFL_ERROR_TYPE, "cannot convert a %s to %s", luaL_typename(c->L, index),
                           type ? type->name : "a value");
}

refl_status refl_lua_convert(lua_State *L, int index, const refl_type *type, const destination *to,
                             refl_value *value)
{
    binding *b = to->binding;
    const int top = lua_gettop(L);
    b->frozen++;
    const refl_status status = convert(&(conversion){L, b, to, 0}, index, type, value);
    if (status != REFL_OK)
        refl_value_fini(value);
    b->frozen--;
    lua_settop(L, top);
    return status;
}

refl_status refl_lua_store(lua_State *L, int index, const destination *to, refl_ref root,
                           refl_key path, const refl_type *type)
{
    refl_value value;
    TRY(refl_lua_convert(L, index, type, to, &value));
    const refl_status status = refl_set(root, path, value);
    refl_value_fini(&value);
    return status;
}
