/// Dynamic properties: names that an instance answers to beyond those its type declares.
///
/// refl_get and refl_set ask the hooks for any name that is not a property, a derived type's hook
/// before its base's. For a name that is not its own, a hook returns REFL_ERROR_NOT_FOUND or false.
/// Hooks run on the caller's thread, and instances are the user's to lock.
#ifndef REFL_DYNAMIC_H
#define REFL_DYNAMIC_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// In REFL_TYPE: `f(const T *self, const char *name, refl_value *value)` fills a value that starts
/// as nil. It may borrow from `self`; if it is owned, refl frees it.
#define REFL_DYNAMIC_GET(f) (REFL_HOOK_, REFL_HOOK_DYNAMIC_GET, REFL_CALL_DYNAMIC_, f)

/// In REFL_TYPE: `f(T *self, const char *name, const refl_value *value)` borrows the new value.
#define REFL_DYNAMIC_SET(f) (REFL_HOOK_, REFL_HOOK_DYNAMIC_SET, REFL_CALL_DYNAMIC_, f)

/// In REFL_TYPE: `f(const T *self, refl_value *names)` calls refl_add_name for each name it has.
#define REFL_DYNAMIC_LIST(f) (REFL_HOOK_, REFL_HOOK_DYNAMIC_LIST, REFL_CALL_LISTER_, f)
#define REFL_CALL_LISTER_(type, f) f(refl_it, refl_a)

#define REFL_CALL_DYNAMIC_(type, f) \
    REFL_HANDLED_(f(refl_it, ((refl_dynamic_call *)refl_a)->name, ((refl_dynamic_call *)refl_a)->value))
#define REFL_HANDLED_(call) _Generic(call, bool: refl_handled, default: refl_status_same)(call)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/// This and the next are not part of the API.
REFL_INLINE refl_status refl_handled(bool handled)
{
    return handled ? REFL_OK : REFL_ERROR_NOT_FOUND;
}

REFL_INLINE refl_status refl_status_same(refl_status status)
{
    return status;
}

/// For a REFL_DYNAMIC_LIST hook: adds a copy of `name` to its list, unless memory runs out.
refl_status refl_add_name(refl_value *names, const char *name);

/// Replaces `*names` with an owned list of the instance's dynamic names, a derived type's first and
/// each once. The caller finalises it. On failure nothing changes.
refl_status refl_list_dynamic(refl_ref ref, refl_value *names);

REFL_END_DECLARATIONS

#endif
