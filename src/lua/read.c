/// Reading members and elements.
#include "lua/library.h"

enum {
    LONG_PATH = 32 // from here on, a reference's target is looked for nearer to the root
};

const char *refl_lua_to_name(lua_State *L, int index)
{
    size_t length = 0;
    const char *name = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    return name && strlen(name) == length ? name : NULL;
}

refl_value refl_lua_check_step(lua_State *L, const handle *h, int index)
{
    const refl_type *type = h->layout->type;
    refl_value step = {0};
    to_simple_value(L, index, &step);
    int is_integer = step.kind == REFL_VALUE_INT;
    if (step.kind == REFL_VALUE_FLOAT)
        step = refl_value_of((int64_t)lua_tointegerx(L, index, &is_integer));
    if (is_integer && is_sequence(type))
        step.natural--;
    if (is_sequence(type) ? is_integer
                          : step.kind == REFL_VALUE_STRING || (is_integer && is_container(type)))
        return step;
    if (step.kind == REFL_VALUE_STRING)
        refl_fail(REFL_ERROR_TYPE, "an element needs an index, not \"%.60s\"", step.string.text);
    else
        refl_fail(REFL_ERROR_TYPE, "this %s is not %s", luaL_typename(L, index),
                  is_container(type) ? "an index or a key" : "a property's name");
    refl_lua_raise_at(L, h, NULL);
    return step;
}

handle *refl_lua_check_current(lua_State *L, const binding *b)
{
    handle *h = refl_lua_check_handle(L, b, 1);
    if (!refl_lua_refresh(L, 1))
        refl_lua_raise_at(L, h, NULL);
    return h;
}

/// What a step has led to.
typedef struct reading {
    const handle *from;
    refl_value step, value;
    const refl_type *declared;
    bool is_computed, is_reference;
} reading;

static int push_reading(lua_State *L, const reading *r)
{
    binding *b = r->from->binding;
    if (refl_lua_push_plain(L, b, &r->value, r->declared))
        return 1;
    if (r->is_reference &&
        (refl_lua_recall_borrowed(L, b, &r->value) ||
         (r->from->count >= LONG_PATH && refl_lua_push_located(L, 1, &r->value))))
        return 1;
    handle *part = refl_lua_new_part(L, 1, &r->step, 1, r->value.ref.type);
    part->is_computed = r->is_computed;
    if (r->is_reference) {
        part->reach = REACH_TARGET;
        part->is_readonly = r->value.read_only;
    }
    return 1;
}

static int push_reading_frozen(lua_State *L)
{
    return push_reading(L, refl_lua_context(L));
}

static refl_status take_reading(lua_State *L, reading *r)
{
    const handle *h = r->from;
    refl_value room[h->count + 1];
    refl_ref root;
    TRY(refl_lua_root_of(L, 1, &root));
    pin held;
    pin_begin(h->binding, &held, PIN_ANCHOR, h->root->anchor, root);
    const refl_status status = refl_lua_look(root, refl_lua_route(h, &r->step, room),
                                             r->is_computed, &r->value, &r->is_reference);
    pin_end(h->binding, &held);
    return status;
}

/// `property` is NULL for an element and for a dynamic property.
static int read_step(lua_State *L, const handle *h, refl_value step, const refl_property *property)
{
    const uint32_t has_no_address = REFL_FLAG_BITS | REFL_FLAG_ACCESSOR | REFL_FLAG_ATOMIC;
    const refl_type *type = h->layout->type;
    reading r = {.from = h, .step = step, .is_computed = h->is_computed};
    if (is_container(type)) {
        r.declared = refl_element_type(type);
    } else {
        r.declared = property ? refl_property_type(property) : NULL;
        r.is_computed |= !property || (property->flags & has_no_address);
    }
    const refl_status status = take_reading(L, &r);
    if (is_container(type) && (status == REFL_ERROR_INDEX || status == REFL_ERROR_NOT_FOUND))
        return 0;
    if (status != REFL_OK)
        return refl_lua_raise_at(L, h, &step);
    if (!r.value.owned && (!r.is_reference || h->count < LONG_PATH))
        return push_reading(L, &r);
    lua_pushvalue(L, 1);
    const int pushed = refl_lua_protect(L, h->binding, push_reading_frozen, &r, 1);
    refl_value_fini(&r.value);
    return pushed == LUA_OK ? 1 : lua_error(L);
}

static bool push_built_in(lua_State *L, const handle *h)
{
    const refl_type *type = h->layout->type;
    const bool has_identity = (type->flags & REFL_FLAG_IDENTITY) != 0;
    if (!has_identity && !is_sequence(type))
        return false;
    push_table(L, h->binding, has_identity ? OBJECT_METHODS : SEQUENCE_METHODS);
    lua_pushvalue(L, 2);
    return lua_rawget(L, -2) != LUA_TNIL;
}

static bool push_method(lua_State *L, const handle *h, const char *name)
{
    layout *l = h->layout;
    const refl_function *method = refl_find_method(l->type, name);
    if (method && (method->flags & REFL_FUNCTION_CONSTANT)) {
        refl_lua_push_function(L, h->binding, method, CALL_VIRTUAL);
        lua_call(L, 0, 1);
        return true;
    }
    if (method)
        refl_lua_push_function(L, h->binding, method, CALL_VIRTUAL);
    else if (!push_built_in(L, h))
        return false;
    refl_lua_learn_method(L, h->binding, l, 2);
    return true;
}

/// Finds a method even of what is gone, so that an object can be asked whether it lives.
REFL_NOINLINE static int read_slowly(lua_State *L, handle *h)
{
    const char *name = refl_lua_to_name(L, 2);
    refl_lua_refresh(L, 1);
    if (name && !h->binding->closed && h->layout->type->kind != REFL_KIND_MAP) {
        const refl_property *property = refl_find_property(h->layout->type, name);
        if (property)
            refl_lua_learn_property(L, h->binding, h->layout, 2, property);
        else if (push_method(L, h, name))
            return 1;
    }
    if (!refl_lua_refresh(L, 1)) {
        refl_value step = {0};
        to_simple_value(L, 2, &step);
        return refl_lua_raise_at(L, h, name ? &step : NULL);
    }
    const member *m = find_member(h->layout, lua_topointer(L, 2));
    if (m->load == AS_PART && !h->is_computed) {
        refl_lua_push_member(L, 1, m);
        return 1;
    }
    return read_step(L, h, refl_lua_check_step(L, h, 2), refl_find_property(h->layout->type, name));
}

/// The address of what is not at a fixed offset, if it is there and has the type of its layout.
REFL_NOINLINE static char *found_address(lua_State *L, const handle *h)
{
    refl_value value;
    return !h->is_computed && h != h->root && refl_lua_resolve(L, 1, &value) == REFL_OK &&
                   value.ref.type == h->layout->type
               ? value.ref.ptr
               : NULL;
}

char *refl_lua_element_at(lua_State *L, const handle *h, size_t *index)
{
    if (!h->layout->element || !lua_isinteger(L, 2))
        return NULL;
    const refl_elements span = refl_elements_of((refl_ref){h->layout->type, fixed_address(h)});
    const lua_Unsigned wanted = (lua_Unsigned)lua_tointeger(L, 2) - 1;
    *index = (size_t)wanted;
    return wanted < span.length ? (char *)span.items + *index * h->layout->element->size : NULL;
}

static bool load_enum(lua_State *L, const handle *h, const refl_type *type, const char *at)
{
    const refl_value value = refl_value_of(refl_ref_from(type, at));
    return refl_lua_push_plain(L, h->binding, &value, NULL);
}

REFL_NOINLINE static int read_element(lua_State *L, handle *h)
{
    const shortcut how = h->layout->element_load;
    size_t index = 0;
    const char *at = how != BY_REFL ? refl_lua_element_at(L, h, &index) : NULL;
    if (at && how == AS_PART)
        refl_lua_push_shared_element(L, h, index);
    else if (!at || !(how == AS_ENUM ? load_enum(L, h, h->layout->element, at) : load(L, how, at)))
        return read_slowly(L, h);
    return 1;
}

int refl_lua_index(lua_State *L)
{
    handle *h = lua_touserdata(L, 1);
    const member *m = find_member(h->layout, lua_topointer(L, 2));
    if (REFL_UNLIKELY(m->load == BY_REFL))
        return read_element(L, h);
    if (m->load == AS_METHOD && h->is_settled) {
        if (REFL_UNLIKELY(h->method_uses < UINT8_MAX && ++h->method_uses == UINT8_MAX) &&
            !h->sequence) // elements are too many to be given a metatable each
            refl_lua_promote(L, h);
        return lua_rawgeti(L, lua_upvalueindex(1), m->slot), 1;
    }
    const char *base = fixed_address(h);
    if (REFL_UNLIKELY(!base) && !(base = found_address(L, h)))
        return read_slowly(L, h);
    if (m->load == AS_METHOD)
        lua_rawgeti(L, lua_upvalueindex(1), m->slot);
    else if (m->load == AS_PART)
        refl_lua_push_member(L, 1, m);
    else if (m->load == AS_ENUM)
        load_enum(L, h, refl_property_type(m->property), base + m->offset);
    else if (!load(L, m->load, base + m->offset))
        return read_slowly(L, h);
    return 1;
}

int refl_lua_length(lua_State *L)
{
    const handle *h = lua_touserdata(L, 1);
    refl_value place;
    if (refl_lua_resolve(L, 1, &place) != REFL_OK)
        return refl_lua_raise_at(L, h, NULL);
    const refl_type *type = place.ref.type;
    const size_t length = is_container(type) ? refl_length(place.ref, "") : 0;
    refl_value_fini(&place);
    if (!is_container(type)) {
        refl_fail(REFL_ERROR_TYPE, "%s is not a container", type->name);
        return refl_lua_raise_at(L, h, NULL);
    }
    lua_pushinteger(L, (lua_Integer)length);
    return 1;
}
