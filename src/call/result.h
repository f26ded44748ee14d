/// Hands a function's result to the caller.
#ifndef REFL_CALL_RESULT_H
#define REFL_CALL_RESULT_H

#include "call/frame.h"

/// Before the call: fails if no result of that type, which is NULL for void, could go into `out`.
refl_status refl_check_output(const refl_type *type, bool is_owned, const refl_out *out);

/// Converts the result into `out`, which passed that check. An owned result moves there or is
/// released, whatever the outcome.
refl_status refl_deliver_result(const refl_frame *frame, refl_ref result, bool is_owned,
                                const refl_out *out);

REFL_INLINE bool refl_out_is_wanted(const refl_out *out)
{
    return out->pointer || out->tag == REFL_OUT_INSTANCE;
}

#endif
