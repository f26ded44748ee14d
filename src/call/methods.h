/// The tables that find a type's methods, and the plain functions, by name without the lock.
#ifndef REFL_CALL_METHODS_H
#define REFL_CALL_METHODS_H

#include "call/registry.h"
#include "core/index.h"

/// The table of `type`, or for NULL of the plain functions; NULL with an error. It takes the lock.
const refl_methods *refl_methods_build(const refl_type *type);

REFL_INLINE const refl_methods *refl_methods_of(const refl_type *type)
{
    const refl_methods *methods = refl_methods_ready(type);
    return REFL_LIKELY(methods) ? methods : refl_methods_build(type);
}

/// What a table has under that name, or NULL. It may be unbuilt, or stand for an ambiguous name.
REFL_INLINE const refl_function *refl_methods_find(const refl_methods *methods,
                                                   const refl_name *name)
{
    const refl_name *stored = REFL_LOAD_ACQUIRE(refl_index_slot(&methods->index, name));
    return refl_name_equal(stored, name) ? (const refl_function *)stored : NULL;
}

/// Brings the tables up to date with a function that has become live or retired. It needs the lock.
void refl_methods_changed(const refl_handle *handle);

/// Has every table built afresh. It needs the lock.
void refl_methods_drop_all(void);

#endif
