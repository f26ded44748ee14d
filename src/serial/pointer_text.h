/// The text of JSON Pointers (RFC 6901).
#ifndef REFL_SERIAL_POINTER_TEXT_H
#define REFL_SERIAL_POINTER_TEXT_H

#include <refl/value.h>

/// Append one step to a pointer.
refl_status refl_pointer_add_key(refl_buffer *pointer, refl_string key);
refl_status refl_pointer_add_index(refl_buffer *pointer, size_t index);

/// Takes a pointer back to an earlier size.
REFL_INLINE void refl_pointer_cut(refl_buffer *pointer, size_t size)
{
    pointer->size = size;
    if (pointer->data)
        pointer->data[size] = '\0';
}

/// Takes the first step off `pointer`, which is not empty, and leaves it unescaped in `step`.
refl_status refl_pointer_take(refl_string *pointer, refl_buffer *step);

/// A step as an index: digits with no zero in front. One that overflows is SIZE_MAX.
bool refl_pointer_index(refl_string step, size_t *index);

REFL_INLINE refl_string refl_buffer_text(const refl_buffer *buffer)
{
    return (refl_string){buffer->data ? buffer->data : "", buffer->size};
}

#endif
