/// Finalising instances, and moving their reflected members.
#ifndef REFL_VALUE_RELEASE_H
#define REFL_VALUE_RELEASE_H

#include "value/plan.h"

/// How much of an instance an operation concerns.
typedef enum refl_extent {
    REFL_EXTENT_INSTANCE, // all of it, with its hooks
    REFL_EXTENT_MEMBERS,  // its reflected members; hooks run only for what those hold
    REFL_EXTENT_SAVED,    // the same, without transient members
} refl_extent;

/// Frees what `count` instances own, leaving those members empty. It fails, and then leaks, only if
/// a type's plan has never been built and cannot be.
refl_status refl_release_all(const refl_type *type, void *instances, size_t count,
                             refl_extent extent);

REFL_INLINE refl_status refl_release_instance(const refl_type *type, void *instance)
{
    return refl_release_all(type, instance, 1, REFL_EXTENT_INSTANCE);
}

/// Copies the bytes of the reflected members, or zeroes them if `from` is NULL. The type's plan
/// must have been built.
void refl_move_members(const refl_type *type, void *to, const void *from, refl_extent extent);

/// Frees the strings of an instance of a flat type.
REFL_INLINE void refl_release_flat(const refl_plan *plan, char *instance)
{
    for (const refl_step *step = plan->strings; step < plan->end; step++) {
        void *text = refl_load_pointer(instance + step->offset);
        if (text) {
            refl_store_pointer(instance + step->offset, NULL);
            refl_free_inline(text);
        }
    }
}

#endif
