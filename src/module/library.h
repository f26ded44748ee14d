/// What plugins need from the operating system.
#ifndef REFL_MODULE_LIBRARY_H
#define REFL_MODULE_LIBRARY_H

#include "module/binary.h"

/// Differs whenever a file has been written or replaced.
typedef struct refl_stamp {
    uint64_t words[4];
} refl_stamp;

/// False if there is no such file.
bool refl_library_stamp(const char *path, refl_stamp *stamp);

/// The absolute form of a path, for refl_free, or NULL with an error. Links are not followed, so
/// that one can be pointed at a new build.
char *refl_library_path(const char *path);

/// One opened version of a plugin. Starts as `{0}`.
typedef struct refl_library {
    void *handle;
    uintptr_t base;
    size_t size;
    refl_functions_by_name functions;
} refl_library;

/// Opens a uniquely named copy of a shared library, and runs its constructors. It fails unless the
/// file is whole and all that it needs is there. `stamp` gets the file's, if that exists.
refl_status refl_library_open(refl_library *library, const char *path, refl_stamp *stamp);

/// Frees what is known of the library. Its code stays mapped.
void refl_library_forget(refl_library *library);

/// The address of a symbol of the library or, except on Windows, of one that it needs; or NULL.
void *refl_library_symbol(const refl_library *library, const char *name);

REFL_INLINE bool refl_library_holds(const refl_library *library, uintptr_t address)
{
    return address - library->base < library->size;
}

/// The address in `next` of the function at `address` in `old`, or 0 if there is none of its name.
uintptr_t refl_library_counterpart(const refl_library *old, const refl_library *next,
                                   uintptr_t address);

/// Loads, reloads and unloads take turns. This is not the registry's lock: user code runs under it.
void refl_library_lock(void);
void refl_library_unlock(void);

/* ---- For each system's refl_library_open ---- */

/// Checks the bytes of a library before it is opened, and notes its functions.
refl_status refl_library_examine(refl_library *library, const refl_buffer *bytes);

/// Fails if `mark`, the refl_registry_mark that an opened library sees, is that of another refl.
refl_status refl_check_mark(const void *mark);

refl_status refl_fail_irregular(void);

/// `is_ours` says that the symbol which the loader cannot find is one of refl's.
refl_status refl_fail_unresolved(const char *reason, bool is_ours);

#endif
