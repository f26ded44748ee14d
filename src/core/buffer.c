#include "core/memory.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 256
};

refl_status refl_buffer_reserve(refl_buffer *buffer, size_t extra)
{
    if (!buffer)
        return refl_fail_null("the buffer");
    if (extra < buffer->capacity - buffer->size)
        return REFL_OK;
    if (extra >= PTRDIFF_MAX - buffer->size)
        return refl_fail_memory();
    size_t capacity = buffer->capacity * 2 + FIRST_CAPACITY;
    if (capacity <= buffer->size + extra)
        capacity = buffer->size + extra + 1;
    char *data = refl_reallocate(buffer->data, buffer->capacity, capacity, 1, 1);
    if (!data)
        return REFL_ERROR_MEMORY;
    data[buffer->size] = '\0';
    buffer->data = data;
    buffer->capacity = capacity;
    return REFL_OK;
}

refl_status refl_buffer_append(refl_buffer *buffer, const void *bytes, size_t size)
{
    if (!bytes && size > 0)
        return refl_fail_null("the data to append");
    REFL_TRY(refl_buffer_reserve(buffer, size));
    if (size > 0)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return REFL_OK;
}

void refl_buffer_free(refl_buffer *buffer)
{
    if (buffer) {
        refl_free(buffer->data);
        *buffer = (refl_buffer){0};
    }
}
