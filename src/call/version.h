/// Builds and describes the versions of functions.
#ifndef REFL_CALL_VERSION_H
#define REFL_CALL_VERSION_H

#include "call/registry.h"

/// The descriptor of the struct that REFL_SIGNATURE_ declared, or NULL with an error. It needs the
/// lock and an updated registry.
const refl_type *refl_describe_signature(const refl_node *node);

/// A declaration's version, still to be finished, or NULL with an error. It is read only once, and
/// needs the lock and an updated registry.
refl_version *refl_version_draft(refl_function_node *node);

/// Fails unless calls can fill that struct. It needs the lock.
refl_status refl_check_signature(const refl_type *signature);

/// A copy of `draft` with room for its inlets, or NULL with an error.
refl_version *refl_version_new(refl_arena *arena, refl_version draft);

/// Sets the thunk and the keys of a version whose other members are set.
void refl_version_finish(refl_version *version, refl_handle *handle);

/// Whether the two have the same types of parameters and result.
bool refl_versions_agree(const refl_version *a, const refl_version *b);

/// The version that a call would run, built on first use, or NULL with an error. `_locked` is for
/// callers that hold the lock.
const refl_version *refl_version_locked(refl_handle *handle);
const refl_version *refl_version_first(const refl_function *function);
REFL_INLINE const refl_version *refl_version_of(const refl_function *function)
{
    if (REFL_UNLIKELY(!function)) {
        refl_record_null("the function");
        return NULL;
    }
    const refl_version *version = (const refl_version *)REFL_LOAD_ACQUIRE(&function->detail.code);
    return REFL_LIKELY(version->signature) ? version : refl_version_first(function);
}

/// The type of the result of a version that `returns`, or NULL with an error.
REFL_INLINE const refl_type *refl_version_result(const refl_version *version)
{
    return version->declared_result ? refl_property_type(version->declared_result)
                                    : version->given_result;
}

/// Whether a result of that type is the caller's to release.
REFL_INLINE bool refl_gives_away(const refl_version *version, const refl_type *type)
{
    if (type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_POINTER)
        return (type->flags & REFL_FLAG_OWNED) != 0;
    return type->kind >= REFL_KIND_ARRAY && type->kind != REFL_KIND_TYPE && !version->keeps_result;
}

/// Makes the function the subject of the last error.
REFL_COLD refl_status refl_error_of_function(const refl_function *function);

/// The thunk of an overridable function, whose `user` is the function.
refl_status refl_overridable_thunk(void *user, void *self, void *arguments, void *result);

/// Installs or, with NULL, removes an override. It needs the lock.
void refl_set_override(refl_handle *handle, refl_thunk *thunk, void *user);

#endif
