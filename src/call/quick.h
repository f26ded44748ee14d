/// The quick conversions that most arguments and results need.
#ifndef REFL_CALL_QUICK_H
#define REFL_CALL_QUICK_H

#include "core/builtin.h"
#include "value/assign.h"
#include "value/plan.h"
#include "value/reach.h"

#include <string.h>

/// memcpy that needs no call for the usual sizes.
REFL_INLINE void refl_copy_small(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size > 8 && size <= 16)
        memcpy((char *)memcpy(to, from, 8) + size - 8, (const char *)from + size - 8, 8);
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

/// Passes an instance of exactly the struct that a parameter is or points to.
REFL_INLINE bool refl_bind_exact(const refl_property *parameter, char *at, const refl_value *value)
{
    const refl_type *type = REFL_LOAD_ACQUIRE(&parameter->detail.type);
    const refl_ref given = value->ref;
    if (!type || !given.ptr || parameter->range)
        return false;
    if (type->kind == REFL_KIND_POINTER) {
        refl_store_pointer(at, given.ptr);
        return refl_recipe_of(type)->element == given.type && !value->read_only &&
               !(type->flags & REFL_FLAG_OWNED) &&
               ((uintptr_t)given.ptr & (given.type->align - 1)) == 0;
    }
    if (type != given.type || type->kind != REFL_KIND_STRUCT ||
        refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE))
        return false;
    const refl_plan *plan = refl_plan_ready(type); // what is known of a flat type never changes
    const refl_reach *reach = REFL_LOAD_ACQUIRE(refl_cache_slot(type, REFL_CACHE_REACH));
    refl_copy_small(at, given.ptr, type->size);
    return plan && plan->flat && reach && !reach->has_ranges;
}

/// Converts the commonest arguments. False leaves it to refl_bind_argument, and records no error.
REFL_INLINE bool refl_bind_plainly(const refl_property *parameter, char *arguments,
                                   const refl_value *value)
{
    const unsigned tag = REFL_LOAD_RELAXED(&parameter->detail.store_tag);
    char *at = arguments + parameter->offset;
    if (tag)
        return refl_store_value(tag, at, value) &&
               (!parameter->range || refl_in_range(parameter->range, tag, at));
    return value->kind == REFL_VALUE_INSTANCE && refl_bind_exact(parameter, at, value);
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

/// The number at `from`, which has that tag, as refl_value_view gives it.
REFL_INLINE refl_value refl_number_value(unsigned tag, const void *from)
{
    if (tag == REFL_TAG_INT)
        return refl_value_int(*(int *)memcpy(&(int){0}, from, sizeof(int)));
    if (tag == REFL_TAG_FLOAT)
        return refl_value_float(*(float *)memcpy(&(float){0}, from, sizeof(float)));
    return refl_value_view(refl_ref_from(refl_builtin(tag), from));
}

#endif
