/// Handles: the userdata that scripts hold in place of instances.
///
/// A root has an anchor. A part has a path from its root, and never an address, so each use finds
/// what is there now. A part's first user value is the handle that it came from, which keeps its
/// root and the text of its steps alive. See shift.h for its second, and for a root's first; a
/// root's second is a table of its parts at fixed offsets. A sequence with a journal may keep its
/// elements' handles in its third; the root's fourth then has that sequence,
/// by the journal's number.
#ifndef REFL_LUA_HANDLE_H
#define REFL_LUA_HANDLE_H

#include "lua/guard.h"
#include "lua/layout.h"

enum {
    VALUE_PARENT = 1,
    VALUE_LAST_SHIFT = 1,
    VALUE_SEEN_SHIFT = 2,
    VALUE_PARTS = 2,
    VALUE_ELEMENTS = 3,
    VALUE_SHARERS = 4
};

/// Where a handle leads, with regard to its root's instance.
typedef enum reach {
    REACH_INSIDE,
    REACH_TARGET, // to a reference's target
    REACH_BEYOND, // to something in such a target
} reach;

typedef struct handle {
    binding *binding; // also tells a handle from other userdata
    layout *layout;   // of the type that was last found there
    struct handle *root;
    anchor *anchor;                // a root's; NULL once it is finalised
    const refl_type *root_type;    // while the root has this type, it lies at `offset`; or NULL
    const struct handle *sequence; // unless NULL, `offset` counts from an element of this
    size_t offset;
    const refl_range *range; // of the nearest property
    struct shift *shift;     // a root's last; or the first that a part has not followed
    journal *journal;        // of the sequence that it is or lies in; it ends with the anchor
    uint64_t replayed;       // how many of that one's edits an element has followed
    uint16_t count;
    uint8_t reach;
    uint8_t element_uses; // until it shares their handles
    uint8_t method_uses;  // until it is promoted
    bool is_direct;       // at `offset`, and nothing forbids or notices a write
    bool is_readonly;     // for a reason that a walk along its path may not meet
    bool is_computed;     // a getter or a hook is on the way
    bool is_removed;
    bool is_settled;    // no reload can give it another type
    refl_value steps[]; // followed by the text of those that are its own
} handle;

/// The handle at `index`, or NULL. Reading the first word is quicker than comparing metatables.
REFL_INLINE handle *to_handle(lua_State *L, const binding *b, int index)
{
    handle *h = lua_touserdata(L, index);
    return h && lua_rawlen(L, index) >= sizeof *h && h->binding == b ? h : NULL;
}

/// The same, raising an error instead of giving NULL.
handle *refl_lua_check_handle(lua_State *L, const binding *b, int index);

char *refl_lua_address_in_element(const handle *h, char *root);

/// NULL once the root is finalised. A root is spared one of a chain of loads.
REFL_INLINE anchor *anchor_of(const handle *h)
{
    return h->anchor ? h->anchor : h->root->anchor;
}

/// The address of what offsets and indices alone lead to, if it is still there, or else NULL.
REFL_INLINE char *fixed_address(const handle *h)
{
    const anchor *a = anchor_of(h);
    if (REFL_UNLIKELY(h->binding->closed || !a))
        return NULL;
    const refl_ref root = anchored(a);
    if (REFL_UNLIKELY(root.type != h->root_type || !root.ptr))
        return NULL;
    return h->sequence ? refl_lua_address_in_element(h, root.ptr) : (char *)root.ptr + h->offset;
}

/* ---- These raise no error ---- */

/// Pushes the root of the handle at `index`.
void refl_lua_push_root(lua_State *L, int index);

/// Brings the handle at `index` up to date, and gives its root's instance. It needs two free slots.
refl_status refl_lua_root_of(lua_State *L, int index, refl_ref *root);

/// What is at the end of a path, with pointers and values opened, for the caller to finalise. It is
/// borrowed unless `is_computed`. `*is_reference` says whether the last pointer was a reference.
refl_status refl_lua_look(refl_ref root, refl_key path, bool is_computed, refl_value *value,
                          bool *is_reference);

/// The same for the handle at `index`. It is always an instance, with its real type.
refl_status refl_lua_resolve(lua_State *L, int index, refl_value *value);

/// Copies the handle's steps, and `last` unless it is NULL,
/// to where no other script can shift them.
refl_key refl_lua_route(const handle *h, const refl_value *last, refl_value *room);

/* ---- These may ---- */

/// Raises the last error, which is about the handle or about `last` in it.
int refl_lua_raise_at(lua_State *L, const handle *h, const refl_value *last);

/// Pushes the name of the root's type and the path, as in `Hero.bag[1]`.
void refl_lua_push_path(lua_State *L, const handle *h, const refl_value *last);

/// Has the layout of the handle at `index` be that of what is there now. False if that is gone.
bool refl_lua_refresh(lua_State *L, int index);

/// Pushes a root of that type with no anchor yet.
handle *refl_lua_new_root(lua_State *L, binding *b, const refl_type *type);

/// Gives a root its anchor's hold. A NULL anchor raises the last error.
void refl_lua_attach(lua_State *L, handle *root, anchor *a);

/// Pushes a handle to the `type` that some steps lead to from the handle at `parent`.
handle *refl_lua_new_part(lua_State *L, int parent, const refl_value *steps, size_t count,
                          const refl_type *type);

/// Pushes a new handle to the `type` at the end of a path that was found in the handle at `parent`.
handle *refl_lua_descend(lua_State *L, int parent, const found_path *path, const refl_type *type);

/// Pushes a handle to an element of the span that the handle at `parent` has a fixed address for.
void refl_lua_push_element(lua_State *L, int parent, size_t index);

/// The same for `from` at 1, but it may be one that was pushed before, so it must not be changed.
void refl_lua_push_shared_element(lua_State *L, handle *from, size_t index);

/// Pushes the handle to a property of the struct at `parent` that REFL_DIRECT_READ allows.
void refl_lua_push_member(lua_State *L, int parent, const member *m);

#endif
