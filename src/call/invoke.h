/// Runs thunks.
#ifndef REFL_CALL_INVOKE_H
#define REFL_CALL_INVOKE_H

#include "call/frame.h"
#include "call/version.h"

/// Runs a thunk that may fail, as a reflected call. If it does not say why,
/// the error says that it refused.
refl_status refl_run_thunk(refl_thunk *thunk, void *user, void *self, void *arguments,
                           void *result);

/// Calls a function on a frame that is open for its signature. The error has no subject.
refl_status refl_invoke(const refl_function *function, const refl_version *version, void *self,
                        const refl_frame *frame, const refl_out *out);

#endif
