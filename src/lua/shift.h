/// Lets handles to elements follow them when a script inserts or removes others.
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
    SHIFT_CUT // removes all from the index on
} shift_kind;

typedef struct shift {
    struct shift *next; // also its user value
    uint64_t path_hash; // of the sequence
    size_t depth, index;
    shift_kind kind;
} shift;

/// Has the part at the top of the stack follow edits from now on. Its root must have a list,
/// and its parent must be up to date.
void refl_lua_track(lua_State *L, int parent, handle *part);

/// Gives the root of the handle at `index` its list. May raise an error.
void refl_lua_start_shifts(lua_State *L, int index);

/// Applies the edits that the part at `index` has not followed.
void refl_lua_follow_shifts(lua_State *L, int index);

REFL_INLINE void catch_up(lua_State *L, int index, const handle *h)
{
    if (h->count > 0 && h->shift && REFL_UNLIKELY(h->shift->next))
        refl_lua_follow_shifts(L, index);
}

/// Pushes a blank for refl_lua_note_shift. May raise an error.
void refl_lua_push_blank_shift(lua_State *L, const handle *sequence);

/// Pops that blank and notes an edit of the sequence at `index`, before it is made, as listeners
/// may use handles. Gives the note, to be set to SHIFT_NONE if the edit fails, and leaves it on the
/// stack; or NULL, if no handle needs one.
shift *refl_lua_note_shift(lua_State *L, int index, shift_kind kind, size_t position);

#endif
