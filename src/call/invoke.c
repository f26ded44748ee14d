/// The calls that the inline path does not serve.
#include "call/invoke.h"

#include "call/bind.h"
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

refl_status refl_run_thunk(refl_thunk *thunk, void *user, void *self, void *arguments, void *result)
{
    const unsigned serial = refl_error_serial();
    const refl_status status = refl_run(thunk, user, self, arguments, result);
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
    if (REFL_UNLIKELY(!version->code.thunk))
        return refl_fail(REFL_ERROR_STATE, "it is an interface's method, and has no body");
    if (REFL_LIKELY(!version->is_fallible))
        return refl_run(version->code.thunk, version->user, self, arguments, result);
    return refl_run_thunk(version->code.thunk, version->user,
                          function->flags & REFL_FUNCTION_METHOD ? self : NULL, arguments, result);
}

REFL_COLD static refl_status fail_after_call(void)
{
    refl_fail(refl_failure(), "%s; the function has run", refl_last_error()->cause);
    return refl_error_in_name("result");
}

/// Whether a generated thunk can store a struct of that type where the caller wants it.
static bool goes_straight_out(const refl_type *type, const refl_out *out)
{
    if (out->tag != REFL_OUT_INSTANCE || out->type != type || !out->pointer ||
        type->kind != REFL_KIND_STRUCT || refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE))
        return false;
    const refl_plan *plan = refl_plan_ready(type);
    return plan && plan->flat && !plan->owns;
}

refl_status refl_invoke(const refl_function *function, const refl_version *version, void *self,
                        const refl_frame *frame, const refl_out *out)
{
    const refl_type *type = version->returns ? refl_version_result(version) : NULL;
    if (version->returns && !type)
        return refl_failure();
    const bool is_owned = type && refl_gives_away(version, type);
    if (is_owned && !version->is_fallible && goes_straight_out(type, out))
        return run_version(function, version, self, frame->arguments, out->pointer);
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

/// Ends a call whose arguments needed no temporaries, but which may fail or convert its result.
REFL_NOINLINE static refl_status finish_call(const refl_function *function,
                                             const refl_version *version, void *self,
                                             refl_frame *frame, const refl_out *out)
{
    const unsigned tag = version->code.result_tag;
    refl_scalar number = {.bits = 0};
    if (!tag || !refl_out_takes(*out, tag) ||
        (tag >= REFL_TAG_LDOUBLE && out->tag == REFL_TAG_VALUE)) {
        frame->arguments = (char *)frame->room;
        frame->temporaries = NULL;
        return refl_invoke(function, version, self, frame, out) == REFL_OK
                   ? REFL_OK
                   : refl_error_of_function(function);
    }
    if (run_version(function, version, self, frame->room, &number) != REFL_OK)
        return refl_error_of_function(function);
    if (out->pointer && out->tag == REFL_TAG_VALUE)
        refl_number_to_value_inline(out->pointer, tag, &number);
    else if (out->pointer)
        refl_copy_small(out->pointer, &number, refl_builtin(tag)->size);
    return REFL_OK;
}

/// Most calls need no temporaries and cannot fail once their arguments are in.
REFL_INLINE refl_status call(const refl_function *function, void *self, const refl_out *out,
                             const refl_value *arguments, const char *const *names, size_t count)
{
    refl_frame frame;
    char *pack = (char *)frame.room;
    const refl_version *version =
        function ? (const refl_version *)REFL_LOAD_ACQUIRE(&function->detail.code) : NULL;
    if (REFL_UNLIKELY(!version || !version->code.inlets ||
                      count > version->signature->property_count || (!arguments && count > 0) ||
                      !(names ? refl_bind_named(version, pack, arguments, names, count)
                              : refl_bind_positional(version, pack, arguments, count))))
        return call_fully(function, self, out, arguments, names, count);
    if (REFL_UNLIKELY(!version->is_quick || !refl_out_takes(*out, version->code.result_tag)))
        return finish_call(function, version, self, &frame, out);
    refl_run_into(&version->code, self, pack, *out);
    return REFL_OK;
}

refl_status refl_call_selected(const refl_function *function, void *self, const refl_out *out,
                               const refl_value *arguments, size_t count)
{
    return call(function, self, out, arguments, NULL, count);
}

static refl_status call_for_value(const refl_function *function, void *self, refl_value *result,
                                  const refl_value *arguments, const char *const *names,
                                  size_t count)
{
    const refl_out out = refl_out_pointer(REFL_TAG_VALUE, result);
    return call(function, self, &out, arguments, names, count);
}

refl_status refl_call_named(const refl_function *function, refl_ref self, refl_value *result,
                            const refl_value *arguments, const char *const *names, size_t count)
{
    return call_for_value(refl_function_for(self, function), self.ptr, result, arguments, names,
                          count);
}

refl_status refl_call_exact(const refl_function *function, refl_ref self, refl_value *result,
                            const refl_value *arguments, const char *const *names, size_t count)
{
    return call_for_value(refl_function_for(self, function) ? function : NULL, self.ptr, result,
                          arguments, names, count);
}

REFL_NOINLINE static refl_status call_packed_fully(const refl_function *function, void *self,
                                                   void *arguments, void *result)
{
    const refl_version *version = refl_version_of(function);
    if (!version)
        return refl_failure();
    return run_version(function, version, self, arguments, result) == REFL_OK
               ? REFL_OK
               : refl_error_of_function(function);
}

refl_status refl_call_packed(const refl_function *function, void *self, void *arguments,
                             void *result)
{
    const refl_version *version =
        function ? (const refl_version *)REFL_LOAD_ACQUIRE(&function->detail.code) : NULL;
    if (REFL_UNLIKELY(!version || !version->is_quick))
        return call_packed_fully(function, self, arguments, result);
    return refl_run(version->code.thunk, NULL, self, arguments, result);
}
