/// Where owned memory comes from, and a growing buffer for output.
#ifndef REFL_MEMORY_H
#define REFL_MEMORY_H

#include <refl/error.h>

REFL_BEGIN_DECLARATIONS

/// A replacement for malloc and free. Its functions may be called from any thread that uses refl,
/// and must not call refl. `size` is never 0 and `align` is a power of two.
typedef struct refl_allocator {
    void *(*allocate)(void *user, size_t size, size_t align); ///< NULL when there is no memory
    void (*release)(void *user, void *block);                 ///< never given NULL
    /// Optional. Like realloc, keeping the first `old_size` bytes; on failure the block stays.
    void *(*reallocate)(void *user, void *block, size_t old_size, size_t size, size_t align);
    void *user;
} refl_allocator;

/// Copies `allocator` and uses it from now on. Call it before other threads use refl. Fails with
/// REFL_ERROR_STATE once refl has allocated, since those blocks would go to the wrong allocator.
refl_status refl_set_allocator(const refl_allocator *allocator);

/// An uninitialised block that an owned member may hold, or NULL with REFL_ERROR_MEMORY. The
/// caller owns it. Safe from any thread, as are the next two.
void *refl_allocate(size_t size, size_t align);

/// A copy of `text` that an owned member may hold, or NULL with an error. The caller owns it.
char *refl_string_new(const char *text);

/// Frees a block from the allocator. NULL is ignored.
void refl_free(void *block);

/// Output that grows as needed. Start from `{0}`; writers append at `size`, so setting `size` to 0
/// reuses the memory. After a write `data` is NUL-terminated; a failed write leaves `size` alone.
/// A buffer is the user's to lock, and to free with refl_buffer_free.
typedef struct refl_buffer {
    char *data;
    size_t size, capacity;
} refl_buffer;

/// Makes room for `extra` more bytes and a terminator. Fails only with REFL_ERROR_MEMORY.
refl_status refl_buffer_reserve(refl_buffer *buffer, size_t extra);

/// Appends `size` bytes, which must not lie in the buffer. Fails only with REFL_ERROR_MEMORY.
refl_status refl_buffer_append(refl_buffer *buffer, const void *bytes, size_t size);

/// Frees the memory and leaves the buffer empty and usable. NULL is ignored.
void refl_buffer_free(refl_buffer *buffer);

REFL_END_DECLARATIONS

#endif
