/// Making, copying, comparing and freeing instances.
///
/// These follow owned members to any depth without running out of stack. Copy, equal and hash leave
/// plain members to the hooks, and fail on a member whose type is not reflected. An instance must
/// come from refl_init or refl_new, be all zero, or own only memory from refl's allocator.
/// Any thread may call these; instances are the user's to lock.
#ifndef REFL_LIFETIME_H
#define REFL_LIFETIME_H

#include <refl/type.h>

REFL_BEGIN_DECLARATIONS

/// Zeroes the memory, sets the defaults and runs the init hooks. Whatever it held before is not
/// freed. If that fails the instance is all zero.
refl_status refl_init(refl_ref ref);

/// Runs the fini hooks and frees what the instance owns, leaving those members empty. It needs
/// memory, and so can fail, only the first time that a type is used.
refl_status refl_fini(refl_ref ref);

/// An initialised instance on the heap, for refl_delete to free. Its `ptr` is NULL, with an error,
/// if memory runs out, a hook refuses, or the type is abstract, opaque or an object.
refl_ref refl_new(const refl_type *type);

/// A new deep copy of `source`, with its real type, for refl_delete to free. On failure its `ptr`
/// is NULL, with an error.
refl_ref refl_clone(refl_ref source);

/// Finalises and frees an instance from refl_new. A NULL `ptr` is ignored.
refl_status refl_delete(refl_ref ref);

/// Makes `to` a deep copy of `from`, which has the same type and may overlap it or lie inside it.
/// References that lead inside `from` then lead to the same place in `to`. All or nothing.
refl_status refl_copy(refl_ref to, refl_ref from);

/// Finalises `to`, gives it all of the bytes of `from`, and leaves `from` all zero. References from
/// the value to itself follow it. Fails, changing nothing, if `to` lies inside `from`.
refl_status refl_move(refl_ref to, refl_ref from);

/// Exchanges the bytes of two instances of one type, of which neither may lie inside the other.
/// On failure nothing changes.
refl_status refl_swap(refl_ref a, refl_ref b);

/// Whether the two have the same type and properties. Floats compare by their bits, maps ignore
/// order, and references must lead to one address or to the same place in each. False on an error.
bool refl_equal(refl_ref a, refl_ref b);

/// refl_equal for callers that must tell a difference from an error.
refl_status refl_compare(refl_ref a, refl_ref b, bool *equal);

/// A hash that is the same for equal values. It differs between platforms and releases, so do not
/// store it. It is 0 only on an error.
uint64_t refl_hash(refl_ref ref);

/// The ref with the real type of its instance, as a REFL_DYNAMIC_TYPE hook or an object tells it.
/// It cannot fail: a ref with a NULL in it comes back as it is.
refl_ref refl_real(refl_ref ref);

REFL_END_DECLARATIONS

#endif
