/// Checks arguments against a signature and converts them into an instance of it.
#ifndef REFL_CALL_FRAME_H
#define REFL_CALL_FRAME_H

#include "core/descriptor.h"

#include <refl/value.h>

enum {
    REFL_FRAME_SIZE = 768 // room for the longest list of the widest scalars
};

typedef struct refl_frame {
    char *arguments; // the instance; it borrows from the values, and from `temporaries`
    struct refl_temporary *temporaries; // what conversions had to make
    void *allocated;
    max_align_t room[REFL_FRAME_SIZE / sizeof(max_align_t)];
} refl_frame;

/// Fills `frame->arguments`, giving parameters without an argument their defaults. `names` is NULL
/// or as in refl_call_named. On failure the error has the parameter as its path, and no subject.
/// Close the frame either way. Scalars and strings need no allocation.
refl_status refl_frame_open(refl_frame *frame, const refl_type *signature, const refl_value *values,
                            const char *const *names, size_t count);

void refl_frame_free_temporaries(refl_frame *frame);

REFL_INLINE void refl_frame_close(refl_frame *frame)
{
    if (REFL_UNLIKELY(frame->temporaries))
        refl_frame_free_temporaries(frame);
    if (REFL_UNLIKELY(frame->allocated))
        refl_free(frame->allocated);
}

/// Whether `address` may lie in a temporary or in what one owns, and so not outlast the frame.
bool refl_frame_holds(const refl_frame *frame, void *address, bool is_text);

/// New instances with their defaults that last as long as the frame, or NULL with an error.
void *refl_frame_instance(refl_frame *frame, const refl_type *type, size_t count);

/// Converts one argument of any kind. For a pointer, `*length` gets how many elements it leads to.
refl_status refl_bind_argument(refl_frame *frame, const refl_property *parameter,
                               const refl_value *value, size_t *length);

#endif
