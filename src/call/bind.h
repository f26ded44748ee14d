/// Fills a pack through a version's inlets. These record no error: false leaves the call to a
/// frame. The version must have inlets, and at least `count` parameters.
#ifndef REFL_CALL_BIND_H
#define REFL_CALL_BIND_H

#include "call/quick.h"
#include "call/registry.h"

/// For what refl_take refuses: a string, a number to convert, or an instance of a derived type.
bool refl_take_other(const refl_inlet *inlet, const refl_property *parameter, char *pack,
                     const refl_value *value);

REFL_INLINE bool refl_bind_one(const refl_version *version, size_t index, char *pack,
                               const refl_value *value)
{
    const refl_inlet *inlet = &version->code.inlets[index];
    const refl_property *parameter = &version->signature->properties[index];
    return REFL_LIKELY(refl_take_given(inlet, pack + parameter->offset, value)) ||
           refl_take_other(inlet, parameter, pack, value);
}

REFL_INLINE bool refl_bind_positional(const refl_version *version, char *pack,
                                      const refl_value *values, size_t count)
{
    const refl_type *signature = version->signature;
    for (size_t i = 0; i < count; i++)
        if (REFL_UNLIKELY(!refl_bind_one(version, i, pack, &values[i])))
            return false;
    for (size_t i = count; REFL_UNLIKELY(i < signature->property_count); i++)
        if (!refl_bind_plain_default(&signature->properties[i], pack))
            return false;
    return true;
}

bool refl_bind_named(const refl_version *version, char *pack, const refl_value *values,
                     const char *const *names, size_t count);

#endif
