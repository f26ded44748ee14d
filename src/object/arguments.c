#include "object/arguments.h"

#include "object/signals.h"

#include <float.h>

static refl_quick_check any(refl_value_kind kind)
{
    return (refl_quick_check){.kind = (int)kind};
}

static refl_quick_check between(int64_t low, int64_t high)
{
    return (refl_quick_check){UINT64_MAX, (uint64_t)low, (uint64_t)high - (uint64_t)low,
                              REFL_VALUE_INT};
}

static refl_quick_check integer_check(const refl_type *type)
{
    const bool is_signed = refl_tag_is_signed(type->detail.tag);
    const size_t bits = 8 * type->size - is_signed;
    const int64_t high = bits < 63 ? ((int64_t)1 << bits) - 1 : INT64_MAX;
    return between(is_signed ? -high - 1 : 0, high);
}

/// The constants that count up from 0, as most do.
static refl_quick_check enum_check(const refl_type *type)
{
    int64_t end = 0;
    while (end < INT8_MAX && refl_find_constant_by_value(type, end))
        end++;
    return end > 0 ? between(0, end - 1) : (refl_quick_check){.kind = -1};
}

static refl_quick_check check_of(const refl_type *type)
{
    const refl_value largest_float = refl_value_float(FLT_MAX);
    switch (type->kind) {
    case REFL_KIND_BOOL:
        return any(REFL_VALUE_BOOL);
    case REFL_KIND_INT:
    case REFL_KIND_UINT:
        return integer_check(type);
    case REFL_KIND_ENUM:
        return enum_check(type);
    case REFL_KIND_FLOAT: // without their signs, doubles are ordered as their bits are
        return type->detail.tag == REFL_TAG_FLOAT
                   ? (refl_quick_check){INT64_MAX, 0, largest_float.natural, REFL_VALUE_FLOAT}
                   : any(REFL_VALUE_FLOAT);
    case REFL_KIND_STRING:
        return any(REFL_VALUE_STRING);
    default:
        return (refl_quick_check){.kind = -1};
    }
}

refl_status refl_quick_check_for(const refl_property *parameter, refl_quick_check *check)
{
    const refl_type *type = parameter->detail.member->provisional;
    if (type->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(type);
    if (type->flags & REFL_FLAG_IDENTITY)
        return refl_fail(REFL_ERROR_DECLARATION, "an object is passed as a pointer");
    if (parameter->flags & (REFL_FLAG_OUT | REFL_FLAG_COUNT) || refl_is_counted(type))
        return refl_fail(REFL_ERROR_DECLARATION, "a signal has no outputs or counted arrays");
    *check = parameter->range || (parameter->flags & REFL_FLAG_REQUIRED)
                 ? (refl_quick_check){.kind = -1}
                 : check_of(type);
    return REFL_OK;
}

static refl_status bind(refl_arguments *out, const refl_world *world, const refl_signal *signal,
                        const refl_value *args, size_t count)
{
    if (!signal->detail.signature)
        return count == 0 ? REFL_OK : refl_fail(REFL_ERROR_ARGUMENT, "it takes no arguments");
    REFL_TRY(refl_frame_open(&out->frame, signal->detail.signature, args, NULL, count));
    for (size_t i = 0; i < signal->parameter_count; i++) {
        const refl_property *parameter = &signal->parameters[i];
        const refl_type *type = refl_property_type(parameter);
        out->values[i] =
            refl_value_view((refl_ref){type, out->frame.arguments + parameter->offset});
        if (!type || refl_check_native(world, &out->values[i]) != REFL_OK)
            return refl_error_in_name(parameter->name);
    }
    return REFL_OK;
}

refl_status refl_arguments_open(refl_arguments *out, const refl_object *sender,
                                const refl_signal *signal, const refl_value *args, size_t count)
{
    out->frame.temporaries = NULL;
    out->frame.allocated = NULL;
    if (bind(out, sender->detail.home->world, signal, args, count) != REFL_OK)
        return refl_error_in_signal(sender, signal);
    return REFL_OK;
}
