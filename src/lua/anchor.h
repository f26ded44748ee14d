/// Anchors: the instances that scripts can reach, and what says whether each is still there.
///
/// An anchor is C memory that the binding lists, because Lua may free a userdata without running
/// its finalizer. Nothing here touches Lua.
#ifndef REFL_LUA_ANCHOR_H
#define REFL_LUA_ANCHOR_H

#include "lua/journal.h"
#include "lua/search.h"

typedef enum anchor_kind {
    ANCHOR_BORROWED, // the program's, until it is revoked
    ANCHOR_OWNED,    // the script's own
    ANCHOR_OBJECT,
    ANCHOR_LOAN, // an argument, until its callback returns
} anchor_kind;

/// What an anchor needs in order to be usable: `within` is, and still has `target` unless that is
/// NULL. A claim holds `within`.
typedef struct claim {
    struct claim *next;
    struct anchor *within;
    refl_ref target;
} claim;

typedef struct anchor {
    ring listed;
    const refl_ref *at; // where its address is kept; NULL for an object, and once it has ended
    claim *claims;
    journal *journals;
    const known_world *world; // an object's, or the one of which an owned instance is a root
    refl_id id;
    anchor_kind kind;
    unsigned holds;
    bool is_steady; // it is at `value.ref`, and has no claims
    bool is_global;
    bool has_met_globals; // a loan that has been looked for in them
    refl_value value;     // its type stays after it has ended, for messages
} anchor;

/// A new anchor that is held once, or NULL with an error. It takes an owned value,
/// even if it fails.
anchor *refl_lua_anchor(binding *b, anchor_kind kind, refl_value *value);

/// Lets go of one hold, and with the last frees the anchor and what it owns. NULL is ignored.
void refl_lua_drop(anchor *a);

/// Frees every anchor, held or not, and forgets the worlds.
void refl_lua_drop_all(binding *b);

/// The binding's record of a world, or NULL with an error.
const known_world *refl_lua_know_world(binding *b, refl_world *world);

/// The living object with that id in any world that the binding knows, or NULL.
void *refl_lua_find_object(const binding *b, refl_id id);

/// Make an anchor usable only while `target` lies in `within`, or while what `from` needs holds.
refl_status refl_lua_claim(anchor *a, anchor *within, refl_ref target);
refl_status refl_lua_inherit_claims(anchor *a, anchor *from);

/// Whether `a` is usable only while `other` is.
bool refl_lua_depends_on(const anchor *a, const anchor *other);

/// The instance, or all zero if it is gone.
refl_ref refl_lua_check_anchor(const anchor *a);

REFL_INLINE refl_ref anchored(const anchor *a)
{
    if (REFL_LIKELY(a->is_steady))
        return a->value.ref;
    return a->kind == ANCHOR_OBJECT
               ? refl_object_ref(refl_find_object(a->world->watch.world, a->id))
               : refl_lua_check_anchor(a);
}

/// Has the address be kept in `*variable` from now on, or with NULL ends the anchor.
REFL_INLINE void redirect(anchor *a, const refl_ref *variable)
{
    a->at = variable;
    a->is_steady = false;
}

/// Records why the instance is gone.
refl_status refl_lua_fail_gone(const anchor *a);

/// Whether a value is a spawned object, living or not.
REFL_INLINE bool is_object(refl_ref ref)
{
    return ref.type && (ref.type->flags & REFL_FLAG_IDENTITY) && refl_world_of(ref.ptr);
}

#endif
