/// The steps of a key, one at a time, whatever form it has.
#ifndef REFL_VALUE_STEPS_H
#define REFL_VALUE_STEPS_H

#include "core/descriptor.h"

#include <refl/access.h>

/// These make a value where it is wanted. One that is returned gets copied there at once, which
/// stalls the processor.
REFL_INLINE void refl_put_text(refl_value *to, const char *text, size_t length, bool unterminated)
{
    *to = (refl_value){.kind = text ? REFL_VALUE_STRING : REFL_VALUE_NIL,
                       .unterminated = unterminated,
                       .string = {text, length}};
}

REFL_INLINE void refl_put_number(refl_value *to, refl_number number)
{
    const refl_value_kind kind = number.kind == REFL_NUMBER_REAL   ? REFL_VALUE_FLOAT
                                 : number.kind == REFL_NUMBER_UINT ? REFL_VALUE_UINT
                                                                   : REFL_VALUE_INT;
    *to = (refl_value){.kind = kind, .natural = number.natural};
}

enum {
    REFL_MAX_HOPS = 4
};

/// A step from an instance to one element of the vector at `offset` in it.
typedef struct refl_hop {
    size_t offset, index, stride;
} refl_hop;

struct refl_path {
    refl_property entry; // serves the inline paths where the steps are only offsets
    refl_property tail;  // the same from where the hops lead
    refl_hop hops[REFL_MAX_HOPS];
    size_t hop_count; // 0 unless they serve
    const refl_type *type;
    size_t count;
    refl_value steps[];
};

/// The steps that are left. Text is read as they are taken.
typedef struct refl_steps_left {
    const char *text, *at; // NULL unless the key is text
    const refl_value *next, *end;
    refl_value single;
    char *unescaped; // quoted keys that had escapes, each at its own offset in the text
} refl_steps_left;

/// Fails if the key is NULL or belongs to another type. Close the steps either way.
refl_status refl_steps_open(refl_steps_left *steps, refl_key key, const refl_type *type);

REFL_INLINE void refl_steps_close(refl_steps_left *steps)
{
    if (steps->unescaped)
        refl_free(steps->unescaped);
}

REFL_INLINE bool refl_steps_done(const refl_steps_left *steps)
{
    return steps->at ? *steps->at == '\0' : steps->next == steps->end;
}

/// Reads the next step of a key that is text.
refl_status refl_steps_read(refl_steps_left *steps, refl_value *step);

/// Takes a step, which there must be: a string or an integer, in `room` or in the key. NULL with an
/// error. A name's `property`, if it has one, is what it stands for in that property's holder.
REFL_INLINE const refl_value *refl_steps_next(refl_steps_left *steps, refl_value *room)
{
    if (!steps->at)
        return steps->next++;
    return refl_steps_read(steps, room) == REFL_OK ? room : NULL;
}

/// The same, as a copy.
REFL_INLINE refl_status refl_steps_take(refl_steps_left *steps, refl_value *step)
{
    if (steps->at)
        return refl_steps_read(steps, step);
    *step = *steps->next++;
    return REFL_OK;
}

/// Adds a step to the path of the last error, as it would be written for a value of that kind.
REFL_COLD refl_status refl_error_in_path_step(const refl_value *step, refl_kind kind);

#endif
