/// Chooses the function that a call runs, where the inline path cannot.
#include "call/interface.h"
#include "call/methods.h"
#include "call/version.h"
#include "value/storage.h"

REFL_COLD static const refl_function *wrong_self(const refl_function *method, const refl_type *type)
{
    refl_fail(REFL_ERROR_TYPE, "cannot convert %s to %s", type->name, method->owner->name);
    refl_error_in_name("self");
    refl_error_of_function(method);
    return NULL;
}

REFL_COLD static void blame_self(const refl_type *type, const char *name)
{
    refl_error_in_name("self");
    refl_error_of_function(&(refl_function){.name = name ? name : "", .owner = type});
}

/// An instance that was never spawned is a plain struct, whose methods may be called.
static refl_status check_not_destroyed(const refl_type *type, const refl_object_header *header)
{
    if (!(type->flags & REFL_FLAG_IDENTITY) || !header->home ||
        !(header->state & REFL_STATE_DESTROYED))
        return REFL_OK;
    return refl_fail(REFL_ERROR_STATE, "the %s has been destroyed", header->home->type->name);
}

/// The real type of `self`, or NULL with an error if the method of that name cannot run on it.
REFL_INLINE const refl_type *receiver(const refl_type *type, void *self, const char *name)
{
    if (REFL_LIKELY(refl_check_ref((refl_ref){type, self}) == REFL_OK &&
                    check_not_destroyed(type, self) == REFL_OK))
        return refl_real_type(type, self);
    blame_self(type, name);
    return NULL;
}

/// What stands for `method` in a type that does not declare it.
REFL_NOINLINE static const refl_function *select_in(const refl_type *type,
                                                    const refl_function *method)
{
    if (REFL_UNLIKELY(!method->owner)) {
        refl_fail(REFL_ERROR_TYPE, "it is not a method; use refl_call_function");
        refl_error_of_function(method);
        return NULL;
    }
    if (method->flags & REFL_FUNCTION_ABSTRACT)
        return refl_select_implementation(type, method);
    if (REFL_UNLIKELY(!refl_is_a(type, method->owner)))
        return wrong_self(method, type);
    const refl_methods *methods = refl_methods_of(type);
    if (!methods)
        return NULL;
    const refl_function *found = refl_methods_find(methods, &method->detail.key);
    const bool overrides = found && found->owner != method->owner &&
                           refl_is_a(found->owner, method->owner) &&
                           !((found->flags | method->flags) & REFL_FUNCTION_CONSTRUCTOR);
    return overrides ? found : method;
}

const refl_function *refl_select_for(const refl_type *type, void *self, const refl_function *method)
{
    if (REFL_UNLIKELY(!method)) {
        refl_record_null("the function");
        return NULL;
    }
    const refl_type *real = receiver(type, self, method->name);
    if (REFL_UNLIKELY(!real))
        return NULL;
    if (real == method->owner)
        return method;
    const refl_methods *methods = refl_methods_ready(real);
    return methods && refl_methods_hold(methods, method) ? method : select_in(real, method);
}

const refl_function *refl_select_method(refl_ref self, const refl_function *method)
{
    return refl_select_for(self.type, self.ptr, method);
}

const refl_function *refl_select_named(const refl_type *type, void *self, const char *name)
{
    const refl_type *real = receiver(type, self, name);
    return real ? refl_require_function(real, name) : NULL;
}

const refl_function *refl_select_static(const refl_type *type, refl_callee callee)
{
    const refl_function *function =
        callee.by_name ? refl_require_function(type, callee.pointer) : callee.pointer;
    if (!function && !callee.by_name)
        refl_record_null("the function");
    if (!function || !(function->flags & REFL_FUNCTION_METHOD))
        return function;
    refl_fail(REFL_ERROR_ARGUMENT, "it is a method, and needs an instance");
    refl_error_in_name("self");
    refl_error_of_function(function);
    return NULL;
}

const refl_function *refl_method_for_outline(refl_ref self, refl_callee callee)
{
    return refl_method_for(self, callee);
}

const refl_function *refl_static_for_outline(refl_ref self, refl_callee callee)
{
    return refl_static_for(self, callee);
}
