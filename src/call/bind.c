#include "call/bind.h"

#include "core/index.h"
#include "value/storage.h"

enum {
    MOST_NAMED = 64
};

bool refl_take_converted(const refl_inlet *inlet, char *at, int64_t integer)
{
    if (inlet->number.kind != REFL_VALUE_BOOL)
        return integer == (int32_t)integer && refl_take_real(inlet, at, (double)integer);
    *at = (char)(integer != 0);
    return (uint64_t)integer <= 1;
}

static bool take_constant(const refl_inlet *inlet, const refl_type *type, char *at,
                          refl_string name)
{
    const refl_constant *constant =
        refl_index_find_inline(&type->detail.traits->constants, name.text, name.length);
    return constant && refl_take_bits(inlet, at, REFL_VALUE_INT, (uint64_t)constant->value);
}

bool refl_take_other(const refl_inlet *inlet, const refl_property *parameter, char *pack,
                     const refl_value *value)
{
    char *at = pack + parameter->offset;
    if (value->kind == REFL_VALUE_STRING && inlet->is_text) {
        refl_store_pointer(at, value->string.text);
        return !value->unterminated && !memchr(value->string.text, '\0', value->string.length);
    }
    if (value->kind == REFL_VALUE_STRING && inlet->number.kind == REFL_VALUE_INT)
        return refl_is_enum(parameter->detail.type) &&
               take_constant(inlet, parameter->detail.type, at, value->string);
    if (value->kind != REFL_VALUE_INSTANCE)
        return refl_bind_plainly(parameter, pack, value);
    refl_value as_base = *value;
    as_base.ref.type = inlet->type;
    return !inlet->copied && refl_is_a(value->ref.type, inlet->type) &&
           refl_take_given(inlet, at, &as_base);
}

bool refl_bind_named(const refl_version *version, char *pack, const refl_value *values,
                     const char *const *names, size_t count)
{
    const refl_type *signature = version->signature;
    const refl_value *given[MOST_NAMED];
    uint64_t has = 0;
    size_t i = 0;
    if (signature->property_count > MOST_NAMED)
        return false;
    for (; i < count && !names[i]; i++, has = has << 1 | 1)
        given[i] = &values[i];
    for (; i < count; i++) {
        const refl_property *parameter = refl_find_property(signature, names[i]);
        const size_t index = parameter ? (size_t)(parameter - signature->properties) : 0;
        if (!parameter || (has >> index & 1))
            return false;
        has |= UINT64_C(1) << index;
        given[index] = &values[i];
    }
    for (i = 0; i < signature->property_count; i++)
        if (has >> i & 1 ? !refl_bind_one(version, i, pack, given[i])
                         : !refl_bind_plain_default(&signature->properties[i], pack))
            return false;
    return true;
}
