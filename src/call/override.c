/// Overrides, and the calls of overridable functions.
#include "call/invoke.h"
#include "core/lock.h"
#include "value/init.h"

#include <string.h>

void refl_set_override(refl_handle *handle, refl_thunk *thunk, void *user)
{
    REFL_ADD(&handle->override_serial, 1);
    REFL_STORE_RELEASE(&handle->override_user, user);
    REFL_STORE_RELEASE(&handle->function.detail.override, thunk);
    REFL_ADD(&handle->override_serial, 1);
}

refl_thunk *refl_override_of(const refl_function *function, void **user)
{
    // After a reload, building the function decides whether its override still fits.
    const refl_handle *handle = refl_version_of(function) ? refl_handle_of(function) : NULL;
    while (handle) { // until the thunk and its user data are of one override
        const uint32_t serial = REFL_LOAD_ACQUIRE(&handle->override_serial);
        refl_thunk *thunk = REFL_LOAD_ACQUIRE(&function->detail.override);
        if (user)
            *user = REFL_LOAD_ACQUIRE(&handle->override_user);
        if (serial % 2 == 0 && serial == REFL_LOAD_ACQUIRE(&handle->override_serial))
            return thunk;
    }
    return NULL;
}

refl_status refl_override_from(refl_image *image, const refl_function *function, refl_thunk *thunk,
                               void *user)
{
    if (!thunk)
        return refl_fail_null("the thunk");
    if (!refl_version_of(function))
        return refl_failure();
    refl_status status = REFL_OK;
    refl_lock();
    if (!(function->flags & REFL_FUNCTION_OVERRIDABLE))
        status = refl_fail(REFL_ERROR_DECLARATION,
                           "it cannot be overridden; declare it with REFL_OVERRIDABLE");
    else if (function->detail.override)
        status = refl_fail(REFL_ERROR_STATE, "it has an override already");
    if (status == REFL_OK) {
        refl_follow_image(image);
        refl_handle_of(function)->overridden_by = image;
        refl_set_override(refl_handle_of(function), thunk, user);
    }
    refl_unlock();
    return status == REFL_OK ? REFL_OK : refl_error_of_function(function);
}

void refl_remove_override(const refl_function *function)
{
    if (!function)
        return;
    refl_lock();
    refl_set_override(refl_handle_of(function), NULL, NULL);
    refl_unlock();
}

/// What a function without a body returns.
static refl_status give_default(const refl_version *version, void *result)
{
    if (!version->returns)
        return REFL_OK;
    const refl_type *type = refl_version_result(version);
    if (!type)
        return refl_failure();
    memset(result, 0, type->size);
    if (version->declared_result && version->declared_result->detail.member->fallback)
        return refl_init_property(version->declared_result, result);
    return refl_gives_away(version, type) ? refl_init_all(type, result, 1) : REFL_OK;
}

refl_status refl_call_original(const refl_function *function, void *self, void *arguments,
                               void *result)
{
    const refl_version *version = refl_version_of(function);
    if (!version)
        return refl_failure();
    return version->body
               ? refl_run_thunk(version->body, version->body_user, self, arguments, result)
               : give_default(version, result);
}

refl_status refl_overridable_thunk(void *user, void *self, void *arguments, void *result)
{
    void *its_user = NULL;
    refl_thunk *override = refl_override_of(user, &its_user);
    return override ? override(its_user, self, arguments, result)
                    : refl_call_original(user, self, arguments, result);
}

/// The node's function, or NULL if it cannot be entered.
static const refl_function *function_of(const refl_function_node *node)
{
    if (!REFL_LOAD_ACQUIRE(&node->function)) {
        refl_lock();
        refl_functions_update();
        refl_unlock();
    }
    return REFL_LOAD_ACQUIRE(&node->function);
}

void refl_run_overridable(const refl_function_node *node, const void *self, void *arguments,
                          void *result, size_t result_size)
{
    const refl_function *function = function_of(node);
    const refl_version *version = function ? refl_version_of(function) : NULL;
    memset(result, 0, result_size);
    // Code that a reload has replaced may pack other arguments than the override now takes.
    if (!version || version != REFL_LOAD_ACQUIRE(&node->draft)) {
        if (node->thunk)
            node->thunk(NULL, refl_unconst(self), arguments, result);
        return;
    }
    if (refl_run_thunk(refl_overridable_thunk, refl_unconst(function), refl_unconst(self),
                       arguments, version->returns ? result : NULL) != REFL_OK) {
        refl_error_of_function(function);
        give_default(version, result);
    }
}
