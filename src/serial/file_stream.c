#include "serial/file_stream.h"

#include "core/error.h"

enum {
    STREAM_CHUNK = 1 << 16
};

static refl_status fail_too_large(size_t limit)
{
    return refl_fail(REFL_ERROR_LIMIT, "the file is larger than %zu bytes; see max_size", limit);
}

refl_status refl_read_to_end(refl_read_some *read_some, void *file, uintmax_t known, size_t limit,
                             refl_buffer *out)
{
    if (known > limit)
        return fail_too_large(limit);
    // A spare byte lets the read that finds the end do so without growing the buffer.
    REFL_TRY(refl_buffer_reserve(out, (size_t)known + 1));
    for (const size_t start = out->size; out->size - start <= limit;) {
        if (out->capacity - out->size == 1)
            REFL_TRY(refl_buffer_reserve(out, STREAM_CHUNK));
        const size_t room = refl_one_call(out->capacity - out->size - 1);
        size_t got = 0;
        REFL_TRY(read_some(file, out->data + out->size, room, &got));
        out->size += got;
        out->data[out->size] = '\0';
        if (got == 0)
            return REFL_OK;
    }
    return fail_too_large(limit);
}
