/// The closures that stand for functions, and the calls that need nothing but loads and stores.
#include "lua/library.h"

enum {
    MAX_SIMPLE_PARAMETERS = 8
};

typedef union simple_pack {
    max_align_t aligned;
    char bytes[MAX_SIMPLE_PARAMETERS * sizeof(double)];
} simple_pack;

typedef struct slot {
    shortcut how;
    uint32_t offset;
    const refl_range *range;
} slot;

/// A function is simple if it takes only numbers and strings, and returns a number or nothing.
typedef struct callee {
    binding *binding;
    const refl_function *function;
    call_mode mode;
    const void *studied_revision;
    const void *simple_revision; // the same if it is simple, and the rest describes it
    const refl_type *signature;
    size_t required, optional; // how many of its parameters
    shortcut result;
    slot parameters[MAX_SIMPLE_PARAMETERS];
    char defaults[sizeof(simple_pack)];
} callee;

static bool is_number(shortcut how)
{
    return how != BY_REFL && how < AS_STRING;
}

static bool study_parameter(callee *c, size_t number)
{
    const refl_property *parameter = &c->signature->properties[number];
    const refl_type *type = refl_property_type(parameter);
    const shortcut how = type ? refl_lua_shortcut(type) : BY_REFL;
    if ((parameter->flags & REFL_FLAG_OUT) ||
        !(is_number(how) || (how == AS_STRING && !(type->flags & REFL_FLAG_OWNED))))
        return false;
    c->parameters[number] = (slot){how, (uint32_t)parameter->offset, parameter->range};
    refl_value fallback;
    return !refl_parameter_default(parameter, &fallback) ||
           refl_value_get(&fallback, refl_ref_from(type, c->defaults + parameter->offset)) ==
               REFL_OK;
}

static void study(callee *c)
{
    const void *revision = refl_function_revision(c->function);
    const refl_type *signature = refl_signature(c->function),
                    *result = refl_result_type(c->function);
    c->studied_revision = revision;
    c->simple_revision = NULL;
    if (!signature || c->mode != CALL_VIRTUAL || (c->function->flags & REFL_FUNCTION_ABSTRACT) ||
        signature->property_count > MAX_SIMPLE_PARAMETERS ||
        signature->size > sizeof(simple_pack) || signature->align > REFL_ALIGNOF(simple_pack) ||
        (result && !is_number(refl_lua_shortcut(result))))
        return;
    c->signature = signature;
    c->required = refl_required_count(c->function);
    c->optional = signature->property_count - c->required;
    c->result = result ? refl_lua_shortcut(result) : BY_REFL;
    memset(c->defaults, 0, sizeof c->defaults);
    for (size_t i = 0; i < signature->property_count; i++)
        if (!study_parameter(c, i))
            return;
    c->simple_revision = revision;
}

REFL_NOINLINE static int call_fully(lua_State *L, callee *c)
{
    if (refl_function_revision(c->function) != c->studied_revision)
        study(c);
    return refl_lua_call(L, c->binding, c->function, c->mode);
}

REFL_INLINE bool pack_argument(lua_State *L, int index, const slot *s, simple_pack *pack)
{
    char *at = pack->bytes + s->offset;
    if (REFL_LIKELY(s->how != AS_STRING))
        return store_number(L, index, s->how, s->range, at);
    const char *text = refl_lua_to_name(L, index);
    memcpy(at, &text, sizeof text);
    return text != NULL;
}

/// The address of the handle at 1, if exactly this method runs on it and may.
REFL_INLINE void *simple_self(const handle *h, const refl_function *method)
{
    const refl_ref self = {h->layout->type, fixed_address(h)};
    if (REFL_UNLIKELY(h->is_readonly) && !(method->flags & REFL_FUNCTION_CONST))
        return NULL;
    return REFL_LIKELY(self.type == method->owner) ||
                   (self.ptr && refl_select_method(self, method) == method)
               ? self.ptr
               : NULL;
}

REFL_COLD static int push_huge(lua_State *L, binding *b, const simple_pack *result)
{
    const refl_value huge = refl_value_of(LOAD(uint64_t, result->bytes));
    return refl_lua_push_plain(L, b, &huge, NULL);
}

/// Makes a call with `count` arguments after any `self`. Callers give constants where they can.
REFL_INLINE int call_simply(lua_State *L, callee *c, bool is_method, size_t count)
{
    binding *b = c->binding;
    const refl_function *function = c->function;
    if (REFL_UNLIKELY(refl_function_revision(function) != c->simple_revision ||
                      (b->frozen | b->loans) || count - c->required > c->optional))
        return call_fully(L, c);
    simple_pack pack, result;
    const handle *h = is_method ? to_handle(L, b, 1) : NULL;
    void *self = h ? simple_self(h, function) : NULL;
    if (REFL_UNLIKELY(is_method ? !self : b->closed))
        return call_fully(L, c);
    memcpy(pack.bytes, c->defaults, sizeof c->defaults);
    for (size_t i = 0; i < count; i++)
        if (REFL_UNLIKELY(!pack_argument(L, (int)i + 1 + is_method, &c->parameters[i], &pack)))
            return call_fully(L, c);
    const shortcut how = c->result;
    pin held;
    if (is_method)
        pin_begin(b, &held, PIN_PLACE, anchor_of(h), (refl_ref){h->layout->type, self});
    const refl_status status = refl_call_packed(function, self, &pack, &result);
    if (is_method)
        pin_end(b, &held);
    if (REFL_UNLIKELY(status != REFL_OK))
        return refl_lua_raise(L, NULL);
    if (REFL_LIKELY(load(L, how, result.bytes)))
        return 1;
    return how == BY_REFL ? 0 : push_huge(L, b, &result);
}

REFL_NOINLINE static int call_with(lua_State *L, callee *c, int given)
{
    const bool is_method = (c->function->flags & REFL_FUNCTION_METHOD) != 0;
    return call_simply(L, c, is_method, (size_t)(given - is_method));
}

static int call_function(lua_State *L)
{
    callee *c = lua_touserdata(L, lua_upvalueindex(1));
    return call_with(L, c, lua_gettop(L));
}

/// A call with one argument is spared a loop.
static int call_method(lua_State *L)
{
    callee *c = lua_touserdata(L, lua_upvalueindex(1));
    const int given = lua_gettop(L);
    return given == 2 ? call_simply(L, c, true, 1) : call_with(L, c, given);
}

void refl_lua_push_function(lua_State *L, binding *b, const refl_function *function, call_mode mode)
{
    const void *key = (const char *)function + mode;
    if (refl_lua_recall(L, b, KEPT, key))
        return;
    *(callee *)lua_newuserdatauv(L, sizeof(callee), 0) =
        (callee){.binding = b, .function = function, .mode = mode};
    lua_pushcclosure(L, function->flags & REFL_FUNCTION_METHOD ? call_method : call_function, 1);
    refl_lua_remember(L, b, KEPT, key);
}

const refl_function *refl_lua_to_function(lua_State *L, int index)
{
    if (lua_tocfunction(L, index) != call_function && lua_tocfunction(L, index) != call_method)
        return NULL;
    lua_getupvalue(L, index, 1);
    return ((const callee *)refl_lua_context(L))->function;
}
