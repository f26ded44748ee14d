/// Whole files. These are all the calls to the operating system that saving and loading make.
/// Errors give the cause alone, and the caller adds the file's name. Safe from any thread.
#ifndef REFL_SERIAL_FILE_SYSTEM_H
#define REFL_SERIAL_FILE_SYSTEM_H

#include <refl/memory.h>

/// Appends a file to `out`, which the caller frees whatever the outcome. One of more than `limit`
/// bytes fails with REFL_ERROR_LIMIT: unread if it has a size, and otherwise once it passes that.
refl_status refl_file_read(const char *path, size_t limit, refl_buffer *out);

/// Creates or replaces a file so that, whatever happens, it holds all of its old bytes or all of
/// the new. It keeps its permissions, and links to it stay. A pipe or a device is just written to.
refl_status refl_file_replace(const char *path, const void *bytes, size_t size);

typedef enum refl_file_kind {
    REFL_FILE_MISSING,
    REFL_FILE_REGULAR,
    REFL_FILE_FOLDER,
    REFL_FILE_OTHER,
} refl_file_kind;

/// Says what is at `path` and, unless that is nothing, appends its absolute path, with no links in
/// it and `/` between its parts. A link that leads nowhere is an error.
refl_status refl_file_resolve(const char *path, refl_buffer *out, refl_file_kind *kind);

#endif
