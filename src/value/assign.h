/// The conversions behind every checked write.
#ifndef REFL_VALUE_ASSIGN_H
#define REFL_VALUE_ASSIGN_H

#include "value/place.h"

enum {
    REFL_MAX_DEPTH = 512 ///< for the traversals that recurse
};

enum {
    REFL_MAX_WRAPPINGS = 64 ///< pointers and values around a value, which may form a circle
};

/// Converts `value` into the place, all or nothing, if that keeps the value and the place's range.
/// Whether the place may be written is the caller's business. The value may lie inside the place.
refl_status refl_assign(const refl_place *place, const refl_value *value);

/// refl_assign for callers that pass only numbers and strings, and so need not link the rest.
refl_status refl_convert(const refl_place *place, const refl_value *value);

/// refl_convert as the end of a walk that writes: references and hooks learn of it.
refl_status refl_walk_assign(refl_walk *walk, const refl_place *place, const refl_value *value);

/// Whether a pointer of that type may lead to the value's instance.
bool refl_can_point_to(const refl_type *pointer, const refl_value *value);

/// Replaces `*to` with `*from`, with a copy of its text if it is a string.
refl_status refl_value_store(refl_value *to, const refl_value *from);

/// Replaces `*to`, finalising it only afterwards, as its replacement may have been made from it.
void refl_value_replace(refl_value *to, refl_value with);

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

/// Where a read delivers what it finds.
typedef refl_status refl_deliverer(const refl_value *value, const refl_out *out);

/// refl_get and refl_set, but for the inline paths.
refl_status refl_get_by(refl_deliverer *deliver, refl_ref ref, refl_key key,
                        const refl_property *entry, const refl_out *out);
refl_status refl_set_by(refl_ref ref, refl_key key, const refl_property *entry,
                        const refl_value *value);

/// refl_deliver for a number or a string.
refl_status refl_deliver_simple(const refl_value *value, const refl_out *out);

/// Converts the value into one of the outputs that refl_get takes.
refl_status refl_deliver(const refl_value *value, const refl_out *out);

/// Fails unless every number in the instance is in its range;
/// `range` holds for the instance itself.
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

REFL_INLINE refl_value refl_value_of_number(refl_number number)
{
    refl_value value;
    refl_put_number(&value, number);
    return value;
}

/// Makes `*to` the bool or number at `from`. A long double is rounded.
REFL_INLINE void refl_value_of_scalar(refl_value *to, unsigned tag, const void *from)
{
    const refl_number number = refl_number_load_quickly(tag, from);
    if (tag == REFL_TAG_BOOL)
        *to = (refl_value){.kind = REFL_VALUE_BOOL, .boolean = number.integer != 0};
    else
        refl_put_number(to, number);
}

REFL_INLINE bool refl_value_is_number(const refl_value *value)
{
    return value->kind >= REFL_VALUE_BOOL && value->kind <= REFL_VALUE_FLOAT;
}

#endif
