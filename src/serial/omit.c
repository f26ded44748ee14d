/// What a missing key stands for, and so what a file may leave out.
#include "core/bits.h"
#include "serial/form.h"
#include "value/storage.h"
#include "value/transaction.h"

#include <math.h>
#include <refl/lifetime.h>
#include <string.h>

const void *refl_base_of(const refl_property *property, const void *owner_base)
{
    const bool in_memory = !(property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR));
    if (owner_base && in_memory && refl_property_is_live(property, owner_base))
        return (const char *)owner_base + property->offset;
    // The default of a type-valued property is a name, and no instance.
    return property->kind == REFL_KIND_TYPE ? NULL : property->detail.member->fallback;
}

static bool is_zero(const refl_type *type, const void *at)
{
    if (type->detail.tag == REFL_TAG_LDOUBLE && refl_is_scalar(type)) {
        long double wide = 0; // too small for a double is not zero
        memcpy(&wide, at, sizeof wide);
        return wide == 0 && !signbit(wide);
    }
    if (refl_is_scalar(type))
        return refl_number_load(type->detail.tag, at).natural == 0;
    switch (type->kind) {
    case REFL_KIND_CHARS:
        return type->size > 0 && *(const char *)at == '\0';
    case REFL_KIND_SEQUENCE:
    case REFL_KIND_MAP:
        return refl_storage_length(type, at) == 0;
    case REFL_KIND_VALUE:
        return ((const refl_value *)at)->kind == REFL_VALUE_NIL;
    default:
        return type->kind != REFL_KIND_OPAQUE && !refl_load_pointer(at);
    }
}

static refl_status member_is_default(const refl_property *property, const char *owner,
                                     const char *owner_base, bool *same);

static refl_status struct_is_default(const refl_type *type, const char *at, const char *base,
                                     bool *same)
{
    for (size_t i = 0; *same && i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        const refl_note *present = property->detail.member->present;
        if ((property->flags & REFL_FLAG_TRANSIENT) || !refl_property_is_live(property, at))
            continue;
        *same = !present || at[present->number] == (base ? base[present->number] : 0);
        if (*same)
            REFL_TRY(member_is_default(property, at, base, same));
    }
    return REFL_OK;
}

static refl_status is_default(const refl_type *type, const char *at, const char *base, bool *same)
{
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        return refl_failure();
    *same = true;
    if (type->kind == REFL_KIND_STRUCT) {
        // A codec may save plain members, of which nothing is known.
        *same = plan->whole || !refl_note_hook(type->notes, REFL_HOOK_ENCODE);
        return struct_is_default(type, at, base, same);
    }
    if (type->kind == REFL_KIND_ARRAY) {
        for (size_t i = 0; *same && i < type->size; i += plan->element->size)
            REFL_TRY(is_default(plan->element, at + i, base ? base + i : NULL, same));
        return REFL_OK;
    }
    if (base && type->kind != REFL_KIND_OPAQUE)
        return refl_compare(refl_ref_from(type, at), refl_ref_from(type, base), same);
    *same = is_zero(type, at);
    return REFL_OK;
}

/// A setter is not called for a missing key unless there is a default to give it.
static refl_status accessor_is_default(const refl_property *property, const refl_type *type,
                                       const char *owner, bool *same)
{
    const char *fallback = refl_base_of(property, NULL);
    refl_scratch scratch = {0};
    *same = false;
    if (!fallback)
        return REFL_OK;
    char *got = refl_scratch_open(&scratch, type);
    refl_status status = REFL_ERROR_MEMORY;
    if (got && (status = refl_hook_call(property->detail.member->getter, refl_unconst(owner),
                                        got)) == REFL_OK)
        status = is_default(type, got, fallback, same);
    refl_scratch_close(&scratch);
    return status;
}

static refl_status member_is_default(const refl_property *property, const char *owner,
                                     const char *owner_base, bool *same)
{
    const refl_type *type = refl_property_type(property);
    const char *base = refl_base_of(property, owner_base);
    if (!type)
        return refl_failure();
    if (property->flags & REFL_FLAG_ACCESSOR)
        return accessor_is_default(property, type, owner, same);
    if (property->flags & REFL_FLAG_BITS) {
        refl_number initial = base ? refl_number_load(type->detail.tag, base) : (refl_number){0};
        if (owner_base && refl_property_is_live(property, owner_base))
            initial = refl_property_number(property, owner_base);
        *same = refl_property_number(property, owner).natural == initial.natural;
        return REFL_OK;
    }
    const char *const *name = property->detail.member->fallback;
    if (type->kind == REFL_KIND_TYPE && !base && name && *name) {
        const refl_type *held = refl_load_pointer(owner + property->offset);
        *same = held && held == refl_find_type(*name);
        return REFL_OK;
    }
    // A missing array that shares its count gets as many elements as the others.
    *same = false;
    return property->detail.member->shares_count
               ? REFL_OK
               : is_default(type, owner + property->offset, base, same);
}

/// A file that held such a number would be refused, so an initial one is left out.
static bool is_out_of_range(const refl_field *field, const void *owner)
{
    const refl_form *form = &field->form;
    const unsigned tag = form->type->detail.tag;
    refl_scalar scalar;
    return form->range && refl_is_scalar(form->type) &&
           !(field->property->flags & REFL_FLAG_ACCESSOR) &&
           refl_number_try_store(tag, &scalar, refl_property_number(field->property, owner)) &&
           !refl_in_range(form->range, tag, &scalar);
}

refl_status refl_is_omitted(const refl_field *field, const void *owner, const void *owner_base,
                            bool *omitted)
{
    const refl_property *property = field->property;
    const refl_type *type = field->form.type;
    const refl_note *present = property->detail.member->present;
    *omitted = !refl_is_present(property, owner);
    if (*omitted && (property->flags & REFL_FLAG_REQUIRED))
        return refl_fail(REFL_ERROR_STATE, "it is required, but its flag %s is not set",
                         present->text);
    if (present || (property->flags & REFL_FLAG_REQUIRED))
        return REFL_OK;
    if (field->form.kind == REFL_FORM_CODEC && !field->form.plan->whole)
        return REFL_OK;
    const bool is_null = (type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_POINTER ||
                          type->kind >= REFL_KIND_VALUE) &&
                         !(property->flags & REFL_FLAG_ACCESSOR) &&
                         is_zero(type, (const char *)owner + field->offset);
    return is_null || (property->flags & REFL_FLAG_OMIT_DEFAULT) || is_out_of_range(field, owner)
               ? member_is_default(property, owner, owner_base, omitted)
               : REFL_OK;
}

refl_status refl_check_scalar(const refl_form *form, const void *scalar)
{
    const unsigned tag = form->type->detail.tag;
    if (!form->range && !refl_is_enum(form->type))
        return REFL_OK;
    const refl_number number = refl_number_load(tag, scalar);
    if (refl_is_enum(form->type) && number.integer != 0)
        REFL_TRY(refl_check_constant(form->type, number.integer));
    if (!form->range || (form->starts_as_zero && number.natural == 0))
        return REFL_OK;
    return refl_check_range(form->range, tag, scalar);
}
