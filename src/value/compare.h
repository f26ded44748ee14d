/// What equal and hash must agree on.
#ifndef REFL_VALUE_COMPARE_H
#define REFL_VALUE_COMPARE_H

#include "value/plan.h"

#include <refl/value.h>
#include <string.h>

/// A `char[N]` counts only up to its terminator, which a full one lacks.
REFL_INLINE size_t refl_chars_length(const char *text, size_t size)
{
    const char *end = memchr(text, '\0', size);
    return end ? (size_t)(end - text) : size;
}

/// A borrowed array counts by its contents, unless those could lead back to it:
/// then it counts as a reference.
REFL_INLINE bool refl_slice_has_contents(const refl_type *type)
{
    const refl_plan *plan = refl_plan_of(refl_recipe_of(type)->element);
    return plan && plan->flat;
}

/// The payload of a value that is neither a string nor an instance.
REFL_INLINE uint64_t refl_value_bits(const refl_value *value)
{
    if (value->kind == REFL_VALUE_BOOL || value->kind == REFL_VALUE_NIL)
        return value->kind == REFL_VALUE_BOOL && value->boolean;
    return value->kind == REFL_VALUE_TYPE ? (uintptr_t)value->type : value->natural;
}

/// The bits of plain data among the eight bytes at `offset`, for a plan with a mask.
REFL_INLINE uint64_t refl_masked_word(const refl_plan *plan, const char *instance, size_t offset)
{
    return refl_load64(instance + offset) & refl_load64(plan->mask + offset);
}

#endif
