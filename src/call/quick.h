/// The quick conversions that most arguments and results need.
#ifndef REFL_CALL_QUICK_H
#define REFL_CALL_QUICK_H

#include "core/builtin.h"
#include "value/assign.h"

#include <refl/detail/inlet.h>
#include <string.h>

/// Stores a number as the scalar with that tag, if that keeps its value. It records no error.
REFL_INLINE bool refl_store_value(unsigned tag, void *to, const refl_value *value)
{
#define STORE_IF_PLAIN(its_tag)                                \
    if (tag == (its_tag) && refl_plainly_fits(its_tag, value)) \
        return refl_store_fitting(its_tag, to, value), true;
    STORE_IF_PLAIN(REFL_TAG_INT)
    STORE_IF_PLAIN(REFL_TAG_FLOAT)
    STORE_IF_PLAIN(REFL_TAG_DOUBLE)
#undef STORE_IF_PLAIN
    if (tag == REFL_TAG_FLOAT && value->kind == REFL_VALUE_INT)
        return memcpy(to, &(float){(float)value->integer}, sizeof(float)), true;
    return refl_value_is_number(value) && refl_number_try_store(tag, to, refl_value_number(value));
}

/// Converts a number for a parameter that takes one. False leaves it to refl_bind_argument.
REFL_INLINE bool refl_bind_plainly(const refl_property *parameter, char *arguments,
                                   const refl_value *value)
{
    const unsigned tag = REFL_LOAD_RELAXED(&parameter->detail.store_tag);
    char *at = arguments + parameter->offset;
    return tag && refl_store_value(tag, at, value) &&
           (!parameter->range || refl_in_range(parameter->range, tag, at));
}

/// The same for a parameter's default.
REFL_INLINE bool refl_bind_plain_default(const refl_property *parameter, char *arguments)
{
    const refl_member *member = parameter->detail.member;
    if (!member->fallback || REFL_LOAD_RELAXED(&parameter->kind) == REFL_KIND_TYPE)
        return false;
    refl_copy_small(arguments + parameter->offset, member->fallback, parameter->size);
    return true;
}

#endif
