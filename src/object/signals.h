/// Which signals a type and an object have.
#ifndef REFL_OBJECT_SIGNALS_H
#define REFL_OBJECT_SIGNALS_H

#include "object/world.h"

/// Lets the name index find a signal.
typedef struct refl_signal_entry {
    refl_name key;
    const refl_signal *signal;
} refl_signal_entry;

/// A type's signals, inherited ones first. It is never freed.
typedef struct refl_signal_table {
    uint32_t generation; // of the declarations, when it was last found right; changes atomically
    refl_index index;
    const refl_signal_entry *entries;
    size_t count;
} refl_signal_table;

/// The table, or NULL with an error. Safe from any thread that does not hold the lock.
const refl_signal_table *refl_signals_of(const refl_type *type);

/// A new signal, for refl_free, that lies `front` bytes into its block; NULL with an error.
/// `signature` has passed refl_check_signature, or is NULL. It needs the lock.
refl_signal *refl_signal_new(size_t front, const char *name, const refl_type *signature);

/// Fails unless a signal can have that name and those parameters. It needs the lock.
refl_status refl_check_new_signal(const char *name, const refl_type *signature);

/// The signal of a living object, or NULL with an error that says why not.
const refl_signal *refl_signal_named(const refl_object *object, const char *name);

/// Makes `Type.signal` the subject of the last error.
REFL_COLD refl_status refl_error_in_signal(const refl_object *object, const refl_signal *signal);

#endif
