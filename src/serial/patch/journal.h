/// What a patch has done to a value so far. Nothing that it takes out is freed before the end, so
/// that going back needs no memory and leaves every part at its old address.
#ifndef REFL_SERIAL_PATCH_JOURNAL_H
#define REFL_SERIAL_PATCH_JOURNAL_H

#include "serial/patch/overlay.h"

/// One edit. It is the first member of a struct with whatever the two functions need.
typedef struct refl_deed {
    struct refl_deed *earlier;
    void (*undo)(struct refl_deed *deed); // may be NULL, as may the next
    void (*finish)(struct refl_deed *deed);
    const struct refl_spare *spare; // of the part that it lies in, if that has one
} refl_deed;

/// Starts as `{0}`, but for `watches`.
typedef struct refl_journal {
    refl_arena arena;
    refl_deed *last;
    bool watches;                  // references may lead into what moves or goes
    unsigned depth;                // of the part that is being edited
    refl_pile moves;               // which references have yet to follow
    bool ran_user_code;            // so setters and load hooks have something to take back
    struct refl_spare *spares;     // the last made
    const struct refl_spare *open; // that of the part which is being edited
} refl_journal;

/// Adds a deed of `size` bytes, zero but for its functions; or gives NULL with an error. It must be
/// fit to be undone at every point from then on.
void *refl_journal_add(refl_journal *j, size_t size, void (*undo)(refl_deed *),
                       void (*finish)(refl_deed *));

/// Zeroed room for instances, which lasts as long as the journal; or NULL with an error.
char *refl_journal_room(refl_journal *j, const refl_type *type, size_t count);

/// Undoes every deed or, if `status` is REFL_OK, frees what they took out. The arena stays.
void refl_journal_end(refl_journal *j, refl_ref root, refl_status status);

/* ---- Edits ---- */

/// Initialises all-zero memory as a new element.
refl_status refl_journal_create(refl_journal *j, const refl_type *type, void *at);

/// Notes that a part's load hooks are going to run, so that they run again after a failure if
/// `*needed` by then.
refl_status refl_journal_will_load(refl_journal *j, const refl_part *part, const bool *needed);

/// Take out the saved members of a part, or some fields of a struct, and leave them zero for a
/// read. The list of fields ends in NULL, and lasts as long as the journal. A part that `is_new`
/// has nothing that its hooks would have to restore.
refl_status refl_journal_clear(refl_journal *j, const refl_part *part, bool is_new);
refl_status refl_journal_clear_fields(refl_journal *j, const refl_part *owner,
                                      const refl_field *const *fields);

/// Gives an array the elements that its node has now, and a map its keys, less any that `besides`
/// claims. New elements are initialised.
refl_status refl_journal_rearrange(refl_journal *j, const refl_part *array,
                                   const refl_patch_node *node);
refl_status refl_journal_rekey(refl_journal *j, const refl_part *map, const refl_patch_node *node,
                               const refl_fields *besides);

/* ---- Spares ---- */

// A load hook may edit the saved members of its struct, and free what the deeds there would put
// back. So those members are copied first. If the user's code has edited them by the time of a
// failure, the copy takes their place and those deeds are finished instead of undone.

typedef struct refl_spare refl_spare;

/// Copies a part, which was at `origin` before the patch, and sets `j->open`.
refl_status refl_journal_spare(refl_journal *j, const refl_part *part, char *origin,
                               size_t max_depth);

/// Notes what the parts hold just before the user's code runs, and later whether that has changed.
refl_status refl_spares_seal(refl_journal *j);
void refl_spares_inspect(refl_journal *j);

/// Whether the copy takes the place of the part. False for NULL.
bool refl_spare_is_needed(const refl_spare *spare);

/// Whether going back runs every load hook in the part, so that no deed need. False for NULL.
bool refl_spare_loads_all(const refl_spare *spare);

/// Once all is undone: lets references follow the copies, and runs the load hooks again.
void refl_spares_settle(refl_journal *j, refl_ref root);

/// Remembers what setters and codecs keep in a part's own bytes, to put back if `*needed`.
refl_status refl_journal_remember_unstaged(refl_journal *j, const refl_part *part,
                                           const bool *needed);

/* ---- References ---- */

/// Note that bytes have moved, or are gone if `to` is NULL; and that what an instance owns is gone.
refl_status refl_journal_move(refl_journal *j, const void *from, size_t size, void *to);
refl_status refl_journal_doom(refl_journal *j, const refl_type *type, void *instance);

/// Lets the references in `root` follow all that has been noted.
refl_status refl_journal_follow(refl_journal *j, refl_ref root);

/// Says of some memory that no spare replaces it, so that its references do go back.
refl_status refl_journal_outlasts(void *journal, void *start, size_t size);

/// Points one reference somewhere else.
refl_status refl_journal_point(refl_journal *j, const refl_type *type, void *slot, void *target);

#endif
