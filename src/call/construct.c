/// Constructors.
#include "call/invoke.h"
#include "call/methods.h"

#include <refl/lifetime.h>

/// A constructor whose arguments have been converted.
typedef struct prepared {
    const refl_function *function;
    const refl_version *version;
    refl_frame frame;
} prepared;

/// On success the frame is open.
static refl_status prepare(prepared *it, const refl_function *function, const refl_value *arguments,
                           size_t count)
{
    it->function = function;
    if (!(it->version = refl_version_of(function)))
        return refl_failure();
    if (refl_frame_open(&it->frame, it->version->signature, arguments, NULL, count) == REFL_OK)
        return REFL_OK;
    refl_frame_close(&it->frame);
    refl_error_of_function(function);
    return refl_failure();
}

static refl_status prepare_any(prepared *it, const refl_type *type, const refl_value *arguments,
                               size_t count)
{
    const refl_methods *methods = refl_methods_of(type);
    if (!methods)
        return refl_failure();
    const refl_function *const *constructors = refl_table_of(methods)->constructors;
    size_t tried = 0;
    for (; constructors[tried]; tried++) {
        const refl_status status = prepare(it, constructors[tried], arguments, count);
        if (status == REFL_OK || status == REFL_ERROR_MEMORY)
            return status;
    }
    if (tried == 0)
        refl_fail(REFL_ERROR_NOT_FOUND, "%s has no constructor", type->name);
    if (tried > 1)
        refl_fail(refl_failure(), "none of the %zu constructors of %s takes these arguments; %s",
                  tried, type->name, refl_last_error()->message);
    return refl_failure();
}

static refl_status choose(prepared *it, const refl_type *type, const char *name,
                          const refl_value *arguments, size_t count)
{
    if (!name)
        return prepare_any(it, type, arguments, count);
    const refl_function *function = refl_require_function(type, name);
    if (function && (function->flags & REFL_FUNCTION_CONSTRUCTOR))
        return prepare(it, function, arguments, count);
    if (function) {
        refl_fail(REFL_ERROR_TYPE, "it is not a constructor");
        refl_error_of_function(function);
    }
    return refl_failure();
}

static refl_status finish(const prepared *it, void *self)
{
    return refl_invoke(it->function, it->version, self, &it->frame, &(refl_out){0}) == REFL_OK
               ? REFL_OK
               : refl_error_of_function(it->function);
}

refl_status refl_construct_values_in(refl_ref self, const char *name, const refl_value *arguments,
                                     size_t count)
{
    prepared it;
    REFL_TRY(refl_check_ref(self));
    REFL_TRY(choose(&it, refl_real(self).type, name, arguments, count));
    const refl_status status = finish(&it, self.ptr);
    refl_frame_close(&it.frame);
    return status;
}

refl_ref refl_construct_values(const refl_type *type, const char *name, const refl_value *arguments,
                               size_t count)
{
    prepared it;
    if (type ? choose(&it, type, name, arguments, count) : refl_fail_null("the type"))
        return (refl_ref){type, NULL};
    refl_ref made = refl_new(type);
    if (made.ptr && finish(&it, made.ptr) != REFL_OK) {
        refl_delete(made);
        made.ptr = NULL;
    }
    refl_frame_close(&it.frame);
    return made;
}
