/// Going through what a file of a value would hold, where it lies in memory.
#ifndef REFL_SERIAL_WALK_H
#define REFL_SERIAL_WALK_H

#include "serial/form.h"
#include "value/storage.h"

/// An instance, and what it looks like in files.
typedef struct refl_spot {
    const refl_form *form;
    char *at;
} refl_spot;

/// The first member of a struct with whatever `visit` needs.
typedef struct refl_walker {
    refl_status (*visit)(struct refl_walker *walker, refl_spot spot);
    size_t room; // the levels that it may go down; no file holds what lies deeper
    bool leaves; // it wants numbers and text too
} refl_walker;

/// Visits each part after those inside it. A failure gets the part's path.
refl_status refl_walk_saved(refl_walker *walker, refl_spot spot);

/// Whether a field is live in the instance at `owner`, and has bytes of its own there.
REFL_INLINE bool refl_has_address(const refl_field *field, const void *owner)
{
    return !(field->property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)) &&
           refl_property_is_live(field->property, owner);
}

/// Whether the elements of such an array lie in its own bytes.
bool refl_is_inline(const refl_form *form);

/// Whether such an instance owns others that are in files.
bool refl_is_holder(const refl_form *form);

/// The form of an instance of `type` that a holder holds, or NULL with an error.
const refl_form *refl_held_form(const refl_form *holder, const refl_type *type);

/// Moves to the next run of what a holder holds, and gives its form; NULL at the end.
refl_status refl_next_held(refl_runs *runs, const refl_form *holder, const refl_form **form);

#endif
