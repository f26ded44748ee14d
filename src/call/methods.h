/// The tables that find a type's methods, and the plain functions, by name without the lock.
#ifndef REFL_CALL_METHODS_H
#define REFL_CALL_METHODS_H

#include "call/registry.h"
#include "core/index.h"

enum {
    REFL_KNOWN_CLAIMS = 4
};

/// Readers may still be in a table that has been dropped, so none is ever freed. To keep that
/// cheap, a table has room for as many names again as it starts with.
typedef struct refl_method_table {
    refl_methods methods;
    const refl_type *type;
    size_t count;
    struct refl_method_table *next;
    const refl_function **constructors; // in the order of their registration; ends with NULL
    const refl_type *claims[REFL_KNOWN_CLAIMS]; // some of its interfaces; each changes atomically
} refl_method_table;

REFL_INLINE refl_method_table *refl_table_of(const refl_methods *methods)
{
    return refl_unconst(methods);
}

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
