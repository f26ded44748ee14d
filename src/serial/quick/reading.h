/// What a format supplies to the fast reader in quick/read.h, which it includes after defining
/// these. They record no error: NULL means that the input is not what they read quickly.
///
/// A position is looked at only if it is before `r->limit`, and so has REFL_LOOK_AHEAD bytes after
/// it. A value starts at most a block and a byte past such a position.
#ifndef REFL_SERIAL_QUICK_READING_H
#define REFL_SERIAL_QUICK_READING_H

#include "serial/quick/short_text.h"
#include "serial/quick/steps.h"
#include "serial/reader.h"

#include <string.h>

enum {
    REFL_LOOK_AHEAD = 64,
    REFL_PADDED_INPUT = 1024, // bytes, for an input so short that its tail would matter
};

/// Lets the shortcuts work, if need be on a copy of the input in `room`.
REFL_INLINE void refl_allow_look_ahead(refl_reader *r, char room[REFL_PADDED_INPUT])
{
    const size_t size = (size_t)(r->end - r->start);
    if (size > REFL_PADDED_INPUT - REFL_LOOK_AHEAD) {
        r->limit = r->end - REFL_LOOK_AHEAD;
        return;
    }
    refl_copy_bytes(room, r->start, size);
    memset(room + size, 0xFF, REFL_LOOK_AHEAD); // no text or value goes on with this byte
    r->start = r->at = r->mark = room;
    r->limit = r->end = room + size;
}

/// A string in the input: UTF-8, with no NUL.
typedef struct refl_raw_text {
    const char *start;
    size_t length;           // without escapes
    const char *escaped_end; // NULL if it has none
} refl_raw_text;

#endif
