/// What keeps a script from leaving a pointer dangling: its own, or one that C code is using.
#ifndef REFL_LUA_GUARD_H
#define REFL_LUA_GUARD_H

#include "lua/anchor.h"

typedef enum pin_kind {
    PIN_ANCHOR, // only holds the anchor
    PIN_PLACE,  // `ref` must stay where it is
    PIN_WHOLE,  // and so must all that it owns
    PIN_WRITE,  // like PIN_PLACE, until the write has come to tell an object's listeners
    PIN_LOAN,   // like PIN_PLACE, for an argument that a callback has been lent
} pin_kind;

/// Something that running C code has the address of. Pins lie on the C stack, and end in reverse.
typedef struct pin {
    struct pin *next;
    anchor *anchor;
    refl_ref ref;
    pin_kind kind;
} pin;

REFL_INLINE void pin_begin(binding *b, pin *p, pin_kind kind, anchor *a, refl_ref ref)
{
    *p = (pin){b->pins, a, ref, kind};
    b->pins = p;
    a->holds++;
}

REFL_INLINE void pin_end(binding *b, const pin *p)
{
    b->pins = p->next;
    if (REFL_LIKELY(p->anchor->holds > 1))
        p->anchor->holds--;
    else
        refl_lua_drop(p->anchor);
}

enum {
    MAX_PINS = 96
};

/// The pins of one call. Only `count` needs a start.
typedef struct pin_set {
    size_t count;
    pin pins[MAX_PINS];
} pin_set;

refl_status refl_lua_pin(binding *b, pin_set *set, pin_kind kind, anchor *a, refl_ref ref);

/// Ends them all, and with them any loans.
void refl_lua_unpin(binding *b, pin_set *set);

/// Fails if replacing what is at `edited`, or changing its length, could free what is pinned.
/// With `ends`, its own bytes go too.
refl_status refl_lua_check_pins(const binding *b, refl_ref edited, bool ends);

/// Before a function runs that may change what is pinned or global: has each loan that lies in one
/// of those, or points into it, claim that place.
refl_status refl_lua_secure_loans(binding *b);

/// Fails if the value has a pointer that leads out of it, other than to an object.
refl_status refl_lua_check_self_contained(refl_ref value);

/// Where a value is about to be stored.
typedef struct destination {
    binding *binding;
    anchor *anchor;    // NULL for what the program gets and the script does not keep
    bool is_beyond;    // it lies behind a reference, and so not in the anchor's instance
    pin_set *borrower; // set for an argument, which is pinned and need not outlast the call
} destination;

/// Fails unless a reference to `target`, which a script reached from `source`, may be stored there.
refl_status refl_lua_admit_reference(const destination *to, anchor *source, refl_ref target);

/// The same for each reference that a copy of `value` would have.
refl_status refl_lua_admit_copy(const destination *to, anchor *source, refl_ref value);

/// Makes a new anchor depend on whatever its references lead to: objects, and what lies in the
/// pinned and global instances or in `source`, which may be NULL.
refl_status refl_lua_tie(binding *b, anchor *made, anchor *source);

#endif
