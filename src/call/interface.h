/// Calls through interfaces.
#ifndef REFL_CALL_INTERFACE_H
#define REFL_CALL_INTERFACE_H

#include <refl/function.h>

/// The method of `type` that implements an interface's, or NULL with an error.
const refl_function *refl_select_implementation(const refl_type *type, const refl_function *wanted);

#endif
