/// Reading a file to its end, in the same way on every system.
#ifndef REFL_SERIAL_FILE_STREAM_H
#define REFL_SERIAL_FILE_STREAM_H

#include <refl/memory.h>

/// As much of `size` bytes as every system will read or write in one call.
REFL_INLINE size_t refl_one_call(size_t size)
{
    const size_t most = (size_t)1 << 30;
    return size < most ? size : most;
}

/// Reads up to `room` bytes, and none only at the end.
typedef refl_status refl_read_some(void *file, char *to, size_t room, size_t *got);

/// The work of refl_file_read. `known` is the file's size, or 0 if it has none.
refl_status refl_read_to_end(refl_read_some *read_some, void *file, uintmax_t known, size_t limit,
                             refl_buffer *out);

#endif
