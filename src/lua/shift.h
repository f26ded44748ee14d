/// Lets handles to elements follow them when a script inserts, removes or reorders.
///
/// A root has a list of such edits, which ends in a blank. A handle with an index on its path holds
/// the first that it has not followed, so Lua's collector frees those that no handle needs.
#ifndef REFL_LUA_SHIFT_H
#define REFL_LUA_SHIFT_H

#include "lua/handle.h"

typedef enum shift_kind {
    SHIFT_NONE,
    SHIFT_INSERT,
    SHIFT_REMOVE,
    SHIFT_CUT, // removes all from the index on
    SHIFT_SWAP,
    SHIFT_SORT
} shift_kind;

typedef struct shift {
    struct shift *next; // also its user value
    uint64_t path_hash; // of the sequence
    size_t depth, index;
    size_t other;     // what `index` is swapped with, or how many elements are sorted
    journal *journal; // the sequence's, and how many edits by C code came before this one
    uint64_t journal_count;
    shift_kind kind;
    size_t places[]; // where the sort that comes before this one put each element
} shift;

/// Has the part at the top of the stack follow edits from now on. Its root must have a list,
/// and its parent must be up to date.
void refl_lua_track(lua_State *L, int parent, handle *part);

/// Gives the root of the handle at `index` its list. May raise an error.
void refl_lua_start_shifts(lua_State *L, int index);

/// Applies the edits that the part at `index` has not followed.
void refl_lua_follow_shifts(lua_State *L, int index);

/// For a part with an index on its path, whose root still has its anchor.
REFL_INLINE bool is_behind(const handle *h)
{
    return h->shift->next || (h->journal && h->replayed != h->journal->watch.count);
}

REFL_INLINE void catch_up(lua_State *L, int index, const handle *h)
{
    if (h->count > 0 && h->shift && h->root->anchor && !h->binding->closed &&
        REFL_UNLIKELY(is_behind(h)))
        refl_lua_follow_shifts(L, index);
}

/// Gives the handle at `index` its journal, if it is a sequence that can have one.
/// May raise an error.
void refl_lua_start_journal(lua_State *L, int index);

/// Pushes a blank for refl_lua_note_shift, with the places of any sort. May raise an error.
void refl_lua_push_blank_shift(lua_State *L, const handle *sequence, const size_t *places,
                               size_t count);

/// Pops that blank and notes an edit of the sequence at `index`, before it is made, as listeners
/// may use handles. Gives the note, to be set to SHIFT_NONE if the edit fails, and leaves it on the
/// stack; or NULL, if no handle needs one.
shift *refl_lua_note_shift(lua_State *L, int index, const void *sequence, shift_kind kind,
                           size_t position, size_t other);

#endif
