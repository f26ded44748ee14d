/// Calling functions and methods.
///
/// Arguments are converted by the rules of refl_set and are borrowed. If one is missing, extra or
/// does not fit, the error names the function and the parameter, and the function is not called.
/// Calls are as safe from other threads as the function itself is.
#ifndef REFL_CALL_H
#define REFL_CALL_H

#include <refl/declare_function.h>
#include <refl/dynamic.h>
#include <refl/function.h>

REFL_BEGIN_DECLARATIONS

/// refl_call(self, method, result, arguments...) calls a method of the ref `self`, as its real type
/// has it. `method` is a name or a `const refl_function *`. `result` is NULL or anything that
/// refl_get takes, and each argument anything that refl_value_of takes. A REFL_OWNED result that
/// goes into a `char *` or a refl_ref is the caller's to free; one that is not taken is freed.
#define refl_call(self, method, ...) \
    REFL_CALL_(REFL_UNIQUE_, refl_method_for, self, method, __VA_ARGS__, )

/// refl_call_function(function, result, arguments...) is the same without a `self`.
#define refl_call_function(function, ...) refl_call_static(NULL, function, __VA_ARGS__)

/// refl_call_static(type, method, result, arguments...) calls a static method, or reads a constant.
#define refl_call_static(type, method, ...) \
    REFL_CALL_(REFL_UNIQUE_, refl_static_for, refl_ref_from(type, NULL), method, __VA_ARGS__, )

/// The same calls with an array of arguments. `self` is ignored unless `function` is a method.
/// Unless `result` is NULL, success overwrites it with a value for the caller to finalise.
REFL_INLINE refl_status refl_call_values(const refl_function *function, refl_ref self,
                                         refl_value *result, const refl_value *arguments,
                                         size_t count);

/// The same where `names[i]`, unless it is NULL, says which parameter `arguments[i]` is for. Those
/// without a name come first. `names` may be NULL.
refl_status refl_call_named(const refl_function *function, refl_ref self, refl_value *result,
                            const refl_value *arguments, const char *const *names, size_t count);

/// refl_call_named that runs exactly this method, and not one that the real type of `self` has in
/// its place: how an override reaches its base's.
refl_status refl_call_exact(const refl_function *function, refl_ref self, refl_value *result,
                            const refl_value *arguments, const char *const *names, size_t count);

/// Calls exactly this function, with no checks, for callers that have made their own. `arguments`
/// is laid out as refl_signature says, and `result` has room for a refl_result_type.
refl_status refl_call_packed(const refl_function *function, void *self, void *arguments,
                             void *result);

/// What a call of `method` on `self` runs: itself, or what overrides or implements it in the real
/// type. NULL, with an error, if `self` does not have it.
const refl_function *refl_select_method(refl_ref self, const refl_function *method);

/// refl_construct(type, name, arguments...) is refl_new followed by the constructor of that name.
/// With a NULL name, it is the first that takes the arguments. The caller frees the result with
/// refl_delete; on failure its `ptr` is NULL.
#define refl_construct(type, ...) REFL_WITH_VALUES_(refl_construct_values, type, __VA_ARGS__, )
refl_ref refl_construct_values(const refl_type *type, const char *name, const refl_value *arguments,
                               size_t count);

/// The same on an instance that is initialised already, and stays the caller's to finalise even if
/// the constructor refuses.
#define refl_construct_in(self, ...) \
    REFL_WITH_VALUES_(refl_construct_values_in, self, __VA_ARGS__, )
refl_status refl_construct_values_in(refl_ref self, const char *name, const refl_value *arguments,
                                     size_t count);

/// Whether the calling thread is inside a function that one of these, or an override, is running.
REFL_INLINE bool refl_call_is_running(void);

REFL_END_DECLARATIONS

#include <refl/detail/fast_call.h>

#endif
