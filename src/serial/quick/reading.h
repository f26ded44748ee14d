/// What the parts of the fast reader share.
///
/// A position is looked at only if it is not past `r->limit`, and so has REFL_LOOK_AHEAD bytes
/// after it. A value starts at most a block and a byte past such a position.
#ifndef REFL_SERIAL_QUICK_READING_H
#define REFL_SERIAL_QUICK_READING_H

#include "core/index.h"
#include "serial/quick/short_text.h"
#include "serial/quick/steps.h"
#include "serial/reader.h"

#include <string.h>

enum {
    REFL_LOOK_AHEAD = 64,
    REFL_PADDED_INPUT = 1024, // bytes, for an input so short that its tail would matter
    REFL_MOST_PIECES = 80,
    REFL_PATTERN_DEPTH = 20,
};

/// A key that the input has had. The next object at that depth is likely to have it in that place.
typedef struct refl_seen_key {
    refl_ready key;
    const refl_fields *fields;   // of the struct that it was looked up in, if any
    const refl_quick_step *step; // NULL if it is unknown there
    size_t changes;              // in a row
} refl_seen_key;

/// A value in a pattern, with the text that leads up to it.
typedef struct refl_piece {
    uint32_t mask;   // a bit for each byte of that text
    uint16_t offset; // of the text in the sample
    uint8_t length;
    uint8_t kind;
    uint8_t to_comma;  // from the end of the value
    bool opens_window; // it is time to look for more commas
    union {
        uint8_t depth; // of a value that is skipped
        uint8_t field; // of one that is read
    };
    uint8_t index; // of the next member, after one that is read
} refl_piece;

/// JSON: how an object went on from where it left the order of its struct. See json/pattern.h.
typedef struct refl_pattern {
    const refl_quick_step *step; // the first that was out of order; NULL if there is no pattern
    uint64_t missing;            // a bit for each field before it that was left out
    uint64_t unread;             // the same with all from there on
    size_t depth;
    const char *sample;
    unsigned doubt, doublings; // of the wait for a new pattern
} refl_pattern;

/// What the shortcuts keep during a read.
typedef struct refl_quick_state {
    uint8_t gaps[16];            // JSON: the length of the last white space, by depth
    uint64_t has_seen, given_up; // a bit for each of `seen`
    refl_seen_key seen[64];
    union {
        char input[REFL_PADDED_INPUT];
        struct { // only for a longer input
            refl_pattern pattern;
            refl_piece pieces[REFL_MOST_PIECES];
        };
    };
    char text[4096];
} refl_quick_state;

REFL_INLINE bool refl_is_short_input(size_t size)
{
    return size <= REFL_PADDED_INPUT - REFL_LOOK_AHEAD;
}

/// Lets the shortcuts work, if need be on a copy of the input.
REFL_INLINE void refl_allow_shortcuts(refl_reader *r, refl_quick_state *state)
{
    const size_t size = (size_t)(r->end - r->start);
    memset(state, 0, offsetof(refl_quick_state, seen));
    r->quick = state;
    if (!refl_is_short_input(size)) {
        r->limit = r->end - REFL_LOOK_AHEAD;
        state->pattern = (refl_pattern){0};
        return;
    }
    memcpy(state->input, r->start, size);
    memset(state->input + size, 0xFF, REFL_LOOK_AHEAD); // no text or value goes on with this byte
    r->start = r->at = r->mark = state->input;
    r->limit = r->end = state->input + size;
}

/// Whether nobody wants to hear of the keys that a struct does not know.
REFL_INLINE bool refl_skips_unknown(const refl_reader *r, const refl_fields *fields)
{
    return r->options.ignore_unknown && !r->options.on_unknown && !fields->rest;
}

/// A string that lasts until the next: UTF-8, with no NUL.
typedef struct refl_raw_text {
    const char *start;
    size_t length;
    bool is_escaped; // `start` is still in the input, but `length` is that without escapes
} refl_raw_text;

/// A copy, with room for a terminator, of text that is not escaped; or NULL with an error.
REFL_INLINE char *refl_new_text(const refl_raw_text *text)
{
    char *copy = refl_allocate_inline(text->length + 1, 1);
    if (REFL_LIKELY(copy))
        refl_copy_text(copy, text->start, text->length);
    return copy;
}

#endif
