/// Migrating numbers and enums, which must come out exactly as they went in.
#include "module/migration.h"
#include "value/assign.h"

#include <math.h>
#include <string.h>

static const refl_constant *successor_of(const refl_type *type, const refl_constant *old)
{
    const refl_constant *constant = refl_find_constant(type, old->name);
    for (size_t i = 0; !constant && i < type->constant_count; i++)
        if (refl_was_named(type->constants[i].notes, old->name))
            constant = &type->constants[i];
    if (!constant)
        refl_fail(REFL_ERROR_NOT_FOUND, "%s no longer has the constant %s", type->name, old->name);
    return constant;
}

/// A value keeps its constants' names. Zero, which zeroed memory has, stays zero if it has no name.
static refl_status translate(const refl_pairing *how, int64_t old, int64_t *value)
{
    const refl_constant *whole = refl_find_constant_by_value(how->from, old);
    *value = 0;
    if (whole) {
        const refl_constant *constant = successor_of(how->to, whole);
        *value = constant ? constant->value : 0;
        return constant ? REFL_OK : refl_failure();
    }
    if (old == 0)
        return REFL_OK;
    REFL_TRY(refl_check_constant(how->from, old));
    for (size_t i = 0; i < how->from->constant_count; i++) {
        const refl_constant *part = &how->from->constants[i];
        if (part->value == 0 || (part->value & ~old) != 0)
            continue;
        const refl_constant *constant = successor_of(how->to, part);
        if (!constant)
            return refl_failure();
        *value |= constant->value;
    }
    return REFL_OK;
}

static long double widened(const refl_type *type, const void *scalar)
{
    long double wide = 0;
    if (type->detail.tag == REFL_TAG_LDOUBLE)
        memcpy(&wide, scalar, sizeof wide);
    else
        refl_number_try_store(REFL_TAG_LDOUBLE, &wide, refl_number_load(type->detail.tag, scalar));
    return wide;
}

static refl_status migrate_real(const refl_pairing *how, void *to, const void *from)
{
    const long double old = widened(how->from, from);
    REFL_TRY(refl_long_double_store(how->to->detail.tag, to, old));
    if (widened(how->to, to) == old || isnan(old))
        return REFL_OK;
    return refl_fail(REFL_ERROR_RANGE, "%.17Lg would be rounded in a %s", old, how->to->name);
}

refl_status refl_migrate_scalar(const refl_pairing *how, void *to, const void *from)
{
    const unsigned from_tag = how->from->detail.tag;
    const unsigned tag = how->to->detail.tag;
    refl_number number = refl_number_load(from_tag, from);
    if (from_tag == REFL_TAG_LDOUBLE ||
        (refl_tag_is_real(tag) &&
         (refl_tag_is_real(from_tag) ? tag < from_tag : how->from->size >= how->to->size)))
        return migrate_real(how, to, from);
    if (refl_is_enum(how->from) && refl_is_enum(how->to) && how->from != how->to) {
        int64_t value = 0;
        REFL_TRY(translate(how, number.integer, &value));
        number = refl_number_of_constant(how->to, value);
    }
    REFL_TRY(refl_number_store(tag, to, number));
    const int64_t stored =
        refl_is_enum(how->to) && !refl_is_enum(how->from) ? refl_number_load(tag, to).integer : 0;
    return stored != 0 ? refl_check_constant(how->to, stored) : REFL_OK;
}
