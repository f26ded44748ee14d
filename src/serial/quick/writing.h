/// What a format needs in order to supply the fast writer in quick/write.h.
#ifndef REFL_SERIAL_QUICK_WRITING_H
#define REFL_SERIAL_QUICK_WRITING_H

#include "serial/quick/short_text.h"
#include "serial/quick/steps.h"
#include "serial/writer.h"

#include <string.h>

enum {
    /// Room for an item's punctuation and one scalar or short text, with what their writers spill.
    REFL_ITEM_ROOM = 128,
    /// The most that a bool or a number adds to the output, with its punctuation.
    REFL_SCALAR_ROOM = 32,
};

/// Copies whole blocks.
REFL_INLINE char *refl_put_ready(char *out, const refl_ready *ready)
{
    const size_t length = ready->length;
    memcpy(out, ready->head, REFL_READY_BLOCK);
    for (size_t at = REFL_READY_BLOCK; REFL_UNLIKELY(at < length); at += REFL_READY_BLOCK) {
        memcpy(out + at, ready->text + at, REFL_READY_BLOCK);
        REFL_OPAQUE(at); // or the loop becomes a call
    }
    return out + length;
}

/// Hands the output to the rules, and takes it back: NULL if they failed.
REFL_INLINE refl_writer *refl_from(refl_writer *w, const char *out)
{
    refl_written_to(w, out);
    return w;
}

REFL_INLINE char *refl_after(const refl_writer *w, refl_status status)
{
    return REFL_LIKELY(status == REFL_OK) ? w->out->data + w->out->size : NULL;
}

#endif
