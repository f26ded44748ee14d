/// The quick conversions that most arguments and results need.
#ifndef REFL_CALL_QUICK_H
#define REFL_CALL_QUICK_H

#include "core/builtin.h"
#include "value/assign.h"

#include <string.h>

/// memcpy that needs no call for the usual sizes.
REFL_INLINE void refl_copy_small(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 12)
        memcpy(to, from, 12);
    else if (size == 16)
        memcpy(to, from, 16);
    else
        memcpy(to, from, size);
}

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

/// Overwrites `*value` with the number at `from`, which has that tag. Setting each member in place
/// spares the caller's first read a wait for the stores.
REFL_INLINE void refl_number_to_value(refl_value *value, unsigned tag, const void *from)
{
    memset(value, 0, sizeof *value);
    if (tag == REFL_TAG_INT) {
        value->kind = REFL_VALUE_INT;
        value->integer = *(int *)memcpy(&(int){0}, from, sizeof(int));
    } else if (tag == REFL_TAG_FLOAT) {
        value->kind = REFL_VALUE_FLOAT;
        value->real = *(float *)memcpy(&(float){0}, from, sizeof(float));
    } else {
        *value = refl_value_view(refl_ref_from(refl_builtin(tag), from));
    }
}

#endif
