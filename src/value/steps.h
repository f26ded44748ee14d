/// The steps of a key, one at a time, whatever form it has.
#ifndef REFL_VALUE_STEPS_H
#define REFL_VALUE_STEPS_H

#include "core/descriptor.h"

#include <refl/access.h>

struct refl_path {
    refl_property entry; // serves the inline paths where the steps are only offsets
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

/// Takes a step, a string or an integer that lasts until the steps are closed. There must be one.
refl_status refl_steps_take(refl_steps_left *steps, refl_value *step);

/// Adds a step to the path of the last error, as it would be written for a value of that kind.
REFL_COLD refl_status refl_error_in_path_step(const refl_value *step, refl_kind kind);

#endif
