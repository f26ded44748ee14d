/// A list of what waits for the end of a read. A large file has millions of entries, each much like
/// the one before, so they are packed as differences: most take three or four bytes and their data.
#ifndef REFL_SERIAL_AGENDA_H
#define REFL_SERIAL_AGENDA_H

#include "core/arena.h"

#include <refl/value.h>

typedef struct refl_chore {
    unsigned kind;
    const void *subject; // one of few, such as a type
    void *at;
    const char *mark;
    const struct refl_frame *path; // may be NULL, as may the text of `data`
    refl_string data;
} refl_chore;

/// A place in an agenda. `{0}` is its start.
typedef struct refl_agenda_place {
    struct refl_agenda_page *page;
    size_t offset, index;
    uintptr_t at, mark; // of the chore before
} refl_agenda_place;

/// Starts as `{0}`. Its pages lie in an arena, and `headings` is freed as a pile.
typedef struct refl_agenda {
    struct refl_agenda_page *first;
    refl_agenda_place end;
    refl_pile headings;
} refl_agenda;

/// Copies the chore and its data.
refl_status refl_agenda_add(refl_agenda *agenda, refl_arena *arena, const refl_chore *chore);

/// Gives the chore at a place that is not the end, and moves on. Its data is not aligned.
refl_chore refl_agenda_next(const refl_agenda *agenda, refl_agenda_place *place);

#endif
