/// How the object layer keeps methods from being called on objects that have been destroyed.
#ifndef REFL_CALL_GUARD_H
#define REFL_CALL_GUARD_H

#include <refl/error.h>

/// Asked before a checked call of a method on an instance whose type has REFL_FLAG_IDENTITY. It is
/// NULL unless the object layer is linked, which sets it before main.
extern refl_status (*refl_object_guard)(void *instance);

#endif
