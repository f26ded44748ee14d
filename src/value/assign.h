/// The conversions behind every checked write.
#ifndef REFL_VALUE_ASSIGN_H
#define REFL_VALUE_ASSIGN_H

#include "value/place.h"

enum {
    REFL_MAX_DEPTH = 512
}; ///< for the traversals that recurse

/// Converts `value` into the place, all or nothing, if that keeps the value and the place's range.
/// Whether the place may be written is the caller's business. The value may lie inside the place.
refl_status refl_assign(const refl_place *place, const refl_value *value);

/// The parts of refl_assign: for a struct, an array or a container, and for a refl_value.
refl_status refl_assign_compound(const refl_place *place, const refl_value *value);
refl_status refl_assign_value(refl_value *to, const refl_value *from);

/// refl_value_view of an instance, which stays `owned` if it dies with the value that it came from.
refl_value refl_value_unwrap(const refl_value *value);

/// The kind of a value that owns an instance of `type`.
refl_value_kind refl_value_kind_of(const refl_type *type);

/// Replaces `*value` with an owned copy of the instance, whatever its type.
refl_status refl_value_box(refl_value *value, refl_ref instance);

/// refl_set for the one step from `place`, with no subject in the error.
refl_status refl_set_within(const refl_place *place, const refl_value *step,
                            const refl_value *value);

/// Converts the value into one of the outputs that refl_get takes.
refl_status refl_deliver(const refl_value *value, const refl_out *out);

/// Fails unless every number in the instance is in its range; `range` holds for the instance
/// itself.
refl_status refl_check_ranges(const refl_type *type, const void *instance, const refl_range *range);

REFL_COLD refl_status refl_fail_mismatch(const refl_type *type, const refl_value *value);

/// The number in a value that is a bool, an integer or a float.
REFL_INLINE refl_number refl_value_number(const refl_value *value)
{
    if (value->kind == REFL_VALUE_FLOAT)
        return refl_number_of_real(value->real);
    if (value->kind == REFL_VALUE_UINT)
        return refl_number_of_uint(value->natural);
    return refl_number_of_int(value->kind == REFL_VALUE_BOOL ? value->boolean : value->integer);
}

REFL_INLINE bool refl_value_is_number(const refl_value *value)
{
    return value->kind >= REFL_VALUE_BOOL && value->kind <= REFL_VALUE_FLOAT;
}

#endif
