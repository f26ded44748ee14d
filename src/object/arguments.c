#include "object/arguments.h"

#include "object/signals.h"

refl_status refl_quick_check_for(const refl_property *parameter, refl_quick_check *check)
{
    const refl_type *type = parameter->detail.member->provisional;
    if (type->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(type);
    if (type->flags & REFL_FLAG_IDENTITY)
        return refl_fail(REFL_ERROR_DECLARATION, "an object is passed as a pointer");
    if (parameter->flags & (REFL_FLAG_OUT | REFL_FLAG_COUNT) || refl_is_counted(type))
        return refl_fail(REFL_ERROR_DECLARATION, "a signal has no outputs or counted arrays");
    *check = type->kind == REFL_KIND_STRING ? (refl_quick_check){.kind = REFL_VALUE_STRING}
                                            : refl_number_check(parameter, type);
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
        char *argument = out->frame.arguments + parameter->offset;
        const refl_type *type = refl_property_type(parameter);
        out->values[i] = refl_value_view((refl_ref){type, argument});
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
