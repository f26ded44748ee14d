/// The closures that stand for functions, and the calls that need nothing but loads and stores.
#include "lua/library.h"

enum {
    MAX_SIMPLE_PARAMETERS = 8
};

typedef union simple_pack {
    max_align_t aligned;
    char bytes[MAX_SIMPLE_PARAMETERS * sizeof(double)];
} simple_pack;

/// A function is simple if it takes only numbers and strings, and returns a number or nothing.
typedef struct callee {
    binding *binding;
    const refl_function *function;
    call_mode mode;
    const void *studied_revision;
    const void *simple_revision; // the same if it is simple, and the rest describes it
    const refl_type *signature;
    size_t required;
    uint8_t result, parameters[MAX_SIMPLE_PARAMETERS]; // shortcuts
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
    c->parameters[number] = (uint8_t)how;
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
    c->result = (uint8_t)(result ? refl_lua_shortcut(result) : BY_REFL);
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

REFL_INLINE bool pack_arguments(lua_State *L, const callee *c, int first, simple_pack *pack)
{
    const size_t count = (size_t)(lua_gettop(L) + 1 - first);
    if (count < c->required || count > c->signature->property_count)
        return false;
    memcpy(pack->bytes, c->defaults, sizeof c->defaults);
    for (size_t i = 0; i < count; i++) {
        const refl_property *parameter = &c->signature->properties[i];
        char *at = pack->bytes + parameter->offset;
        if (c->parameters[i] == AS_STRING) {
            const char *text = refl_lua_to_name(L, first + (int)i);
            if (!text)
                return false;
            memcpy(at, &text, sizeof text);
        } else if (!store_number(L, first + (int)i, c->parameters[i], parameter->range, at)) {
            return false;
        }
    }
    return true;
}

/// The address of the handle at 1, if exactly this method runs on it and may.
REFL_INLINE void *simple_self(const handle *h, const refl_function *method)
{
    const refl_ref self = {h->layout->type, fixed_address(h)};
    const bool may_run = self.ptr && (!h->is_readonly || (method->flags & REFL_FUNCTION_CONST));
    return may_run && (self.type == method->owner || refl_select_method(self, method) == method)
               ? self.ptr
               : NULL;
}

static int call_function(lua_State *L)
{
    callee *c = lua_touserdata(L, lua_upvalueindex(1));
    binding *b = c->binding;
    const refl_function *function = c->function;
    const bool is_method = (function->flags & REFL_FUNCTION_METHOD) != 0;
    simple_pack pack, result;
    if (REFL_UNLIKELY(refl_function_revision(function) != c->simple_revision || b->closed ||
                      (b->frozen | b->loans) || !pack_arguments(L, c, is_method ? 2 : 1, &pack)))
        return call_fully(L, c);
    const shortcut how = c->result;
    refl_status status = REFL_OK;
    if (is_method) {
        const handle *h = to_handle(L, b, 1);
        void *self = h ? simple_self(h, function) : NULL;
        if (REFL_UNLIKELY(!self))
            return call_fully(L, c);
        pin held;
        pin_begin(b, &held, PIN_PLACE, h->root->anchor, (refl_ref){h->layout->type, self});
        status = refl_call_packed(function, self, &pack, &result);
        pin_end(b, &held);
    } else {
        status = refl_call_packed(function, NULL, &pack, &result);
    }
    if (REFL_UNLIKELY(status != REFL_OK))
        return refl_lua_raise(L, NULL);
    if (how == BY_REFL)
        return 0;
    if (REFL_UNLIKELY(!load(L, how, result.bytes))) {
        const refl_value huge = refl_value_of(LOAD(uint64_t, result.bytes));
        refl_lua_push_plain(L, b, &huge, NULL);
    }
    return 1;
}

void refl_lua_push_function(lua_State *L, binding *b, const refl_function *function, call_mode mode)
{
    const void *key = (const char *)function + mode;
    if (refl_lua_recall(L, b, KEPT, key))
        return;
    *(callee *)lua_newuserdatauv(L, sizeof(callee), 0) =
        (callee){.binding = b, .function = function, .mode = mode};
    lua_pushcclosure(L, call_function, 1);
    refl_lua_remember(L, b, KEPT, key);
}

const refl_function *refl_lua_to_function(lua_State *L, int index)
{
    if (lua_tocfunction(L, index) != call_function)
        return NULL;
    lua_getupvalue(L, index, 1);
    return ((const callee *)refl_lua_context(L))->function;
}
