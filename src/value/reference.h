/// Borrowed pointers inside values, and pointing them at new addresses.
///
/// A reference is a slot and its type: a pointer, a string or a counted array that is not owned,
/// or a refl_value that borrows an instance.
#ifndef REFL_VALUE_REFERENCE_H
#define REFL_VALUE_REFERENCE_H

#include "value/plan.h"

void *refl_reference_get(const refl_type *type, const void *slot);

/// NULL makes a value nil and a counted array empty.
void refl_reference_set(const refl_type *type, void *slot, void *target);

/// Says that `size` bytes at `from` are now at `to`, or are gone if that is NULL.
typedef struct refl_relocation {
    uintptr_t from;
    size_t size;
    char *to;
} refl_relocation;

REFL_INLINE refl_status refl_relocation_add(refl_pile *relocations, const void *from, size_t size,
                                            void *to)
{
    refl_relocation *added = refl_pile_push(relocations, sizeof *added);
    if (!added)
        return REFL_ERROR_MEMORY;
    *added = (refl_relocation){(uintptr_t)from, size, to};
    return REFL_OK;
}

/// Prepares relocations, which must not overlap, for refl_relocated.
void refl_relocations_sort(refl_pile *relocations);

/// Where `address` is now: itself if no relocation covers it.
void *refl_relocated(const refl_pile *relocations, void *address);

/// What refl_trace tells its caller about. Any function may be NULL.
typedef struct refl_tracer {
    /// Memory that the value owns; it is still to be traced.
    refl_status (*block)(void *context, void *start, size_t size);
    /// A reference that is not NULL. The function may change it.
    refl_status (*reference)(void *context, const refl_type *type, void *slot);
    void *context;
    /// Inline memory that is in use only for now: a union's live member,
    /// or an inline array's elements.
    refl_status (*part)(void *context, void *start, size_t size);
} refl_tracer;

/// Goes through all that `count` instances own, to any depth, without following references. It
/// fails only if the tracer does, or if a type's plan has never been built and cannot be.
refl_status refl_trace(const refl_type *type, void *instances, size_t count,
                       const refl_tracer *tracer);

/// Applies relocations, in any order, to every reference in an instance.
refl_status refl_retarget(refl_ref root, refl_pile *relocations);

/// Moves an instance's bytes, and points the references that led into them at their new address.
void refl_relocate(const refl_type *type, void *to, const void *from);

/// The second half of refl_relocate, for bytes that are in place already.
void refl_follow_move(const refl_type *type, void *moved, const void *from);

/// Adds a relocation to NULL for each block that the instances own.
refl_status refl_doom(refl_pile *relocations, const refl_type *type, void *instances, size_t count);

#endif
