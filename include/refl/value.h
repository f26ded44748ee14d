/// refl_value, which holds any value.
///
/// A value that is all zero is nil. One that is `owned` has memory of its own, which
/// refl_value_fini frees; any other borrows what it refers to. Copying the struct itself never
/// copies that memory. Any thread may call these; a value is the user's to lock.
#ifndef REFL_VALUE_H
#define REFL_VALUE_H

#include <refl/variant.h>

REFL_BEGIN_DECLARATIONS

/// A value that borrows `x`: a bool, number, enum constant, string, refl_ref, `const refl_type *`,
/// NULL, or a refl_value or pointer to one. It allocates nothing. `true` is an integer before C23.
#define refl_value_of(x) REFL_VALUE_OF_(x)

/// A value that borrows `length` bytes of text.
REFL_INLINE refl_value refl_value_text(const char *text, size_t length);

/// What is at `ref` as the simplest value that borrows it: numbers and enums as numbers, `char *`
/// and `char[N]` as strings, a pointer as its target or nil, a refl_value as what it holds.
/// It cannot fail: a ref with a NULL in it gives nil.
refl_value refl_value_view(refl_ref ref);

/// Converts `*value` into `out`, which is anything that refl_get takes, by the same rules.
#define refl_value_get(value, out) refl_value_get_inline(value, REFL_OUT_(out))

/// If `*value` borrows an instance, as after refl_bind, this is a checked write of `x` to that
/// instance. Otherwise `*value` becomes an owned copy of `x`. On failure nothing changes.
#define refl_value_set(value, x) refl_value_write(value, refl_value_of(x))
refl_status refl_value_write(refl_value *value, refl_value x);

/// Replaces `*to` with an owned copy of `*from`, which may lie inside it. An instance is copied
/// deeply, except an object, which stays borrowed. On failure nothing changes.
refl_status refl_value_copy(refl_value *to, const refl_value *from);

/// Replace `*value` with an empty list, an empty map, or a new instance with its defaults. Each is
/// owned, and is reached through `value->ref`. On failure nothing changes.
refl_status refl_value_new_list(refl_value *value);
refl_status refl_value_new_map(refl_value *value);
refl_status refl_value_new(refl_value *value, const refl_type *type);

/// A ref to the value itself, for refl_set, refl_append, refl_equal, refl_print and the rest.
refl_ref refl_value_ref(const refl_value *value);

/// Frees what the value owns and makes it nil. NULL is ignored.
void refl_value_fini(refl_value *value);

/// A static name such as "a string", for messages.
const char *refl_value_kind_name(refl_value_kind kind);

REFL_END_DECLARATIONS

#include <refl/detail/arguments.h>

#endif
