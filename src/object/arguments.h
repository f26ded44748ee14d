/// Making an emit's arguments fit a signal's parameters.
#ifndef REFL_OBJECT_ARGUMENTS_H
#define REFL_OBJECT_ARGUMENTS_H

#include "call/frame.h"
#include "call/inlet.h"
#include "object/world.h"

/// Fails unless a signal can have that parameter, whose type has been resolved. It needs the lock.
refl_status refl_quick_check_for(const refl_property *parameter, refl_quick_check *check);

REFL_INLINE bool refl_arguments_fit(const refl_signal *signal, const refl_value *args, size_t count)
{
    if (REFL_UNLIKELY(count != signal->parameter_count))
        return false;
    if (REFL_LIKELY(count == 1))
        return refl_passes(signal->detail.checks, args);
    for (size_t i = 0; i < count; i++)
        if (REFL_UNLIKELY(!refl_passes(&signal->detail.checks[i], &args[i])))
            return false;
    return true;
}

/// One value for each parameter, which borrows from the frame.
typedef struct refl_arguments {
    refl_value values[REFL_MAX_SIGNAL_PARAMETERS];
    refl_frame frame;
} refl_arguments;

/// Close the frame whether or not this succeeds.
refl_status refl_arguments_open(refl_arguments *out, const refl_object *sender,
                                const refl_signal *signal, const refl_value *args, size_t count);

#endif
