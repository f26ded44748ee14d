/// Changing the order of a sequence's elements, and learning when their indices change. What
/// container.h says of edits holds here too.
#ifndef REFL_SEQUENCE_H
#define REFL_SEQUENCE_H

#include <refl/container.h>

REFL_BEGIN_DECLARATIONS

/// Exchanges two elements of an array or sequence. They move whole, with their plain members.
#define refl_swap_elements(ref, key, a, b) refl_swap_elements_key(ref, REFL_KEY_OF_(key), a, b)
refl_status refl_swap_elements_key(refl_ref ref, refl_key key, size_t a, size_t b);

/// Moves each element `i` to index `places[i]` in the same way. `places` is borrowed, and must have
/// each index once.
#define refl_reorder(ref, key, places, count) \
    refl_reorder_key(ref, REFL_KEY_OF_(key), places, count)
refl_status refl_reorder_key(refl_ref ref, refl_key key, const size_t *places, size_t count);

/// At `index`, `removed` elements have made way for `added` ones. What is reordered counts as both.
typedef struct refl_splice {
    size_t index, removed, added;
} refl_splice;

enum {
    REFL_WATCHED_SPLICES = 32
};

/// A record of a sequence's latest edits, for what keeps indices into it. It starts all zero, must
/// stay at its address while it watches, and is written by the thread that edits the sequence,
/// before hooks and listeners run.
typedef struct refl_sequence_watch {
    refl_ref sequence;
    bool skips_next; ///< set it to leave out an edit of your own; that edit clears it
    uint64_t count;  ///< edit number `n`, from 0, is at `n % REFL_WATCHED_SPLICES`
    refl_splice splices[REFL_WATCHED_SPLICES];
    struct {
        struct refl_sequence_watch *next, **at;
    } detail;
} refl_sequence_watch;

/// Has `watch` record when refl inserts, removes or reorders elements of the sequence at that
/// address, or with a NULL `ptr` ends it. Appending and assigning are not recorded. It allocates
/// nothing, and is safe from any thread.
void refl_watch_sequence(refl_sequence_watch *watch, refl_ref sequence);

REFL_END_DECLARATIONS

#endif
