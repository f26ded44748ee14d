/// The calls that the inline path does not serve.
#include "call/invoke.h"

#include "call/guard.h"
#include "call/interface.h"
#include "call/methods.h"
#include "call/quick.h"
#include "call/result.h"
#include "value/scratch.h"
#include "value/storage.h"

#ifdef _WIN32
bool *refl_calling_place(void)
{
    static REFL_THREAD_LOCAL bool calling;
    return &calling;
}
#else
REFL_THREAD_LOCAL bool refl_calling;
#endif

refl_status (*refl_object_guard)(void *instance);

REFL_INLINE refl_status run(refl_thunk *thunk, void *user, void *self, void *arguments,
                            void *result)
{
    const bool was_calling = refl_calling;
    refl_calling = true;
    const refl_status status = thunk(user, self, arguments, result);
    refl_calling = was_calling;
    return status;
}

refl_status refl_run_thunk(refl_thunk *thunk, void *user, void *self, void *arguments, void *result)
{
    const unsigned serial = refl_error_serial();
    const refl_status status = run(thunk, user, self, arguments, result);
    if (REFL_LIKELY(status == REFL_OK))
        return REFL_OK;
    if (serial == refl_error_serial() || status != refl_recorded_code())
        return refl_fail(status, "%s",
                         status == REFL_ERROR_REJECTED ? "the function refused"
                                                       : refl_status_text(status));
    return refl_error_wrap();
}

REFL_INLINE refl_status run_version(const refl_function *function, const refl_version *version,
                                    void *self, void *arguments, void *result)
{
    if (REFL_UNLIKELY(!version->thunk))
        return refl_fail(REFL_ERROR_STATE, "it is an interface's method, and has no body");
    if (REFL_LIKELY(!version->is_fallible))
        return run(version->thunk, version->user, self, arguments, result);
    return refl_run_thunk(version->thunk, version->user,
                          function->flags & REFL_FUNCTION_METHOD ? self : NULL, arguments, result);
}

REFL_COLD static refl_status fail_after_call(void)
{
    refl_fail(refl_failure(), "%s; the function has run", refl_last_error()->cause);
    return refl_error_in_name("result");
}

refl_status refl_invoke(const refl_function *function, const refl_version *version, void *self,
                        const refl_frame *frame, const refl_out *out)
{
    const refl_type *type = version->returns ? refl_version_result(version) : NULL;
    if (version->returns && !type)
        return refl_failure();
    const bool is_owned = type && refl_gives_away(version, type);
    if (refl_check_output(type, is_owned, out) != REFL_OK)
        return refl_error_in_name("result");
    if (!type) {
        REFL_TRY(run_version(function, version, self, frame->arguments, NULL));
        if (out->pointer)
            *(refl_value *)out->pointer = (refl_value){0};
        return REFL_OK;
    }
    if (is_owned && !refl_plan_of(type)) // so that releasing the result cannot fail
        return refl_failure();
    refl_scratch scratch;
    const refl_ref result = {type, refl_scratch_open(&scratch, type)};
    refl_status status = result.ptr
                             ? run_version(function, version, self, frame->arguments, result.ptr)
                             : REFL_ERROR_MEMORY;
    if (status == REFL_OK && refl_deliver_result(frame, result, is_owned, out) != REFL_OK)
        status = fail_after_call();
    refl_scratch_close(&scratch);
    return status;
}

REFL_NOINLINE static refl_status call_fully(const refl_function *function, void *self,
                                            const refl_out *out, const refl_value *arguments,
                                            const char *const *names, size_t count)
{
    const refl_version *version = function ? refl_version_of(function) : NULL;
    if (!version)
        return refl_failure();
    refl_frame frame;
    refl_status status = refl_frame_open(&frame, version->signature, arguments, names, count);
    if (status == REFL_OK)
        status = refl_invoke(function, version, self, &frame, out);
    refl_frame_close(&frame);
    return status == REFL_OK ? REFL_OK : refl_error_of_function(function);
}

REFL_NOINLINE static bool take_other(const refl_version *version, const refl_inlet *inlet,
                                     char *pack, const refl_value *value)
{
    if (inlet->takes != REFL_TAKES_TEXT)
        return refl_bind_plainly(&version->signature->properties[inlet - version->inlets], pack,
                                 value);
    if (value->kind != REFL_VALUE_STRING || value->unterminated ||
        memchr(value->string.text, '\0', value->string.length))
        return false;
    refl_store_pointer(pack + inlet->offset, value->string.text);
    return true;
}

/// Puts one argument into the pack. False leaves it to a frame, and records no error.
REFL_INLINE bool take(const refl_version *version, const refl_inlet *inlet, char *pack,
                      const refl_value *value)
{
    char *at = pack + inlet->offset;
    if (inlet->takes == REFL_TAKES_INT)
        return refl_store_value(REFL_TAG_INT, at, value);
    if (inlet->takes == REFL_TAKES_FLOAT)
        return refl_store_value(REFL_TAG_FLOAT, at, value);
    if (inlet->takes < REFL_TAKES_STRUCT)
        return take_other(version, inlet, pack, value);
    if (REFL_UNLIKELY(value->kind != REFL_VALUE_INSTANCE || value->ref.type != inlet->type ||
                      !value->ref.ptr))
        return false;
    if (inlet->takes == REFL_TAKES_STRUCT) {
        refl_copy_small(at, value->ref.ptr, inlet->type->size);
        return true;
    }
    refl_store_pointer(at, value->ref.ptr);
    return !value->read_only && ((uintptr_t)value->ref.ptr & (inlet->type->align - 1)) == 0;
}

REFL_INLINE bool bind_quickly(const refl_version *version, char *pack, const refl_value *arguments,
                              size_t count)
{
    const size_t wanted = version->signature->property_count;
    if (REFL_UNLIKELY(count > wanted))
        return false;
    for (size_t i = 0; i < count; i++)
        if (REFL_UNLIKELY(!take(version, &version->inlets[i], pack, &arguments[i])))
            return false;
    for (size_t i = count; REFL_UNLIKELY(i < wanted); i++)
        if (!refl_bind_plain_default(&version->signature->properties[i], pack))
            return false;
    return true;
}

REFL_INLINE bool takes_plainly(const refl_out *out, unsigned tag)
{
    if (!out->pointer)
        return out->tag != REFL_OUT_INSTANCE;
    return tag != REFL_TAG_NONE && (out->tag == tag || out->tag == REFL_TAG_VALUE);
}

/// Most calls need no temporaries and cannot fail once their arguments are in.
REFL_INLINE refl_status call(const refl_function *function, void *self, const refl_out *out,
                             const refl_value *arguments, size_t count)
{
    max_align_t pack[REFL_FRAME_SIZE / sizeof(max_align_t)];
    const refl_version *version =
        function ? (const refl_version *)REFL_LOAD_ACQUIRE(&function->detail.code) : NULL;
    if (REFL_UNLIKELY(!version || !version->is_quick || !takes_plainly(out, version->result_tag) ||
                      !bind_quickly(version, (char *)pack, arguments, count)))
        return call_fully(function, self, out, arguments, NULL, count);
    refl_scalar result;
    const bool is_exact = out->pointer && out->tag != REFL_TAG_VALUE;
    run(version->thunk, NULL, self, pack, is_exact ? out->pointer : &result);
    if (out->pointer && !is_exact)
        refl_number_to_value(out->pointer, version->result_tag, &result);
    return REFL_OK;
}

refl_status refl_call_selected(const refl_function *function, void *self, const refl_out *out,
                               const refl_value *arguments, size_t count)
{
    return call(function, self, out, arguments, count);
}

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

/// The real type of `self`, or NULL with an error if the method of that name cannot run on it.
REFL_INLINE const refl_type *receiver(const refl_type *type, void *self, const char *name)
{
    const refl_type *real =
        refl_check_ref((refl_ref){type, self}) == REFL_OK ? refl_real_type(type, self) : NULL;
    if (REFL_LIKELY(real) && (!(real->flags & REFL_FLAG_IDENTITY) || !refl_object_guard ||
                              refl_object_guard(self) == REFL_OK))
        return real;
    blame_self(type, name);
    return NULL;
}

/// What stands for `method` in a type that does not declare it.
static const refl_function *select_in(const refl_type *type, const refl_function *method)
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
    return real == method->owner ? method : select_in(real, method);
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

REFL_INLINE const refl_function *select_any(const refl_function *function, refl_ref self)
{
    return function && !(function->flags & REFL_FUNCTION_METHOD)
               ? function
               : refl_method_for(self, refl_callee_given(function));
}

refl_status refl_call_values(const refl_function *function, refl_ref self, refl_value *result,
                             const refl_value *arguments, size_t count)
{
    const refl_out out = refl_out_pointer(REFL_TAG_VALUE, result);
    if (REFL_UNLIKELY(!arguments && count > 0))
        return refl_fail_null("the array of arguments");
    return call(select_any(function, self), self.ptr, &out, arguments, count);
}

refl_status refl_call_named(const refl_function *function, refl_ref self, refl_value *result,
                            const refl_value *arguments, const char *const *names, size_t count)
{
    const refl_out out = refl_out_pointer(REFL_TAG_VALUE, result);
    return call_fully(select_any(function, self), self.ptr, &out, arguments, names, count);
}

refl_status refl_call_exact(const refl_function *function, refl_ref self, refl_value *result,
                            const refl_value *arguments, const char *const *names, size_t count)
{
    const refl_out out = refl_out_pointer(REFL_TAG_VALUE, result);
    return call_fully(select_any(function, self) ? function : NULL, self.ptr, &out, arguments,
                      names, count);
}

refl_status refl_call_packed(const refl_function *function, void *self, void *arguments,
                             void *result)
{
    const refl_version *version = refl_version_of(function);
    if (!version)
        return refl_failure();
    return run_version(function, version, self, arguments, result) == REFL_OK
               ? REFL_OK
               : refl_error_of_function(function);
}
