/// The one way to a member that all checked access takes.
///
/// A walk follows a key from a root and calls `visit` with the place at its end. That place is
/// always plain memory: for a bit-field, a getter, a tag, an atomic or a new key of a map, it is a
/// temporary, which the walk writes back if the visit succeeds.
#ifndef REFL_VALUE_PLACE_H
#define REFL_VALUE_PLACE_H

#include "value/reference.h"
#include "value/steps.h"

typedef struct refl_place {
    const refl_type *type;
    void *ptr;
    const refl_property *property; // the nearest on the way, whose range holds here; may be NULL
    const char *read_only;         // why it cannot be written, or NULL
    bool is_member;                // it is `property` itself
    bool temporary;                // its address must not be kept
    bool borrows;                  // a string that is not owned may take the address it is given
} refl_place;

REFL_INLINE const refl_range *refl_place_range(const refl_place *place)
{
    return place->property ? place->property->range : NULL;
}

/// Whether a property, or a path of them, is only its aligned bytes at its offset.
REFL_INLINE bool refl_is_direct(const refl_property *entry)
{
    return REFL_LOAD_RELAXED(&entry->detail.storage) &&
           !(entry->flags & (REFL_FLAG_OVERLAPS | REFL_FLAG_ATOMIC));
}

/// A reference that is to become NULL.
typedef struct refl_orphan {
    const refl_type *type;
    void *slot;
} refl_orphan;

typedef struct refl_walk refl_walk;
typedef refl_status refl_visit_place(refl_walk *walk, const refl_place *place);

/// What a walk is for.
typedef struct refl_errand {
    refl_visit_place *visit;
    void *context;
    bool writes;      // refuse what is read-only, write temporaries back, and notify
    bool adds_keys;   // a map gains a key that it lacks
    bool opens;       // go on through a final pointer or value to what it holds
    bool addresses;   // the visit wants only the address, and reads nothing
    bool stops_short; // leave the last step for the visit to take
} refl_errand;

struct refl_walk {
    const refl_errand *errand;
    refl_ref root;
    refl_steps_left steps;
    unsigned depth, pointers; // how many steps and pointers lie behind
    bool left_owner; // the write went through a reference, so it did not change what led there
    refl_pile relocations; // what the visit moved or freed, for references in the root to follow
    refl_pile orphans;     // of refl_orphan
};

/// Runs a walk. On failure the error has the whole path, and the root's type as its subject.
refl_status refl_walk_run(const refl_errand *errand, refl_ref root, refl_key key);

/// The same from any place, which it uses up, with no subject in the error.
refl_status refl_walk_from(const refl_errand *errand, refl_place *root, refl_key key);

/// Lets references follow what the visit has moved so far.
void refl_walk_settle(refl_walk *walk);

/// Tells an instance that it has changed, once references have followed what the walk moved.
void refl_walk_notify(refl_walk *walk, refl_ref changed, const char *property);

/// Goes on from `place`, which each step changes: a copy just after a change would stall the
/// processor. For the functions that stand in for a member.
refl_status refl_walk_on(refl_walk *walk, refl_place *place);

/// Whether references in the root may lead into instances of `type`, and so need relocations.
bool refl_walk_watches(const refl_walk *walk, const refl_type *type);

/// Before a visit frees what `count` instances own: makes references to that NULL afterwards.
refl_status refl_walk_doom(refl_walk *walk, const refl_type *type, void *instances, size_t count);

/// The same before a visit replaces all of a place, which also ends its unions' live members.
refl_status refl_walk_overwrite(refl_walk *walk, const refl_place *place);

/// The work of refl_walk_settle, when there is any.
void refl_walk_retarget(refl_walk *walk);

/// Walk on through a temporary. `place` has the member's type and flags.
refl_status refl_walk_scalar(refl_walk *walk, refl_place *place, void *owner);
refl_status refl_walk_accessor(refl_walk *walk, refl_place *place, void *owner);
refl_status refl_walk_dynamic(refl_walk *walk, refl_place *owner, const refl_value *name);
refl_status refl_walk_entry(refl_walk *walk, refl_place *map, const refl_value *step);

/// Store a scalar of the property's type into the instance at `owner`. The first only stores it.
refl_status refl_store_scalar(const refl_property *property, char *owner, refl_scalar *value);
refl_status refl_switch_tag(refl_walk *walk, const refl_property *tag, char *owner,
                            refl_scalar *value);

/// A step as a map's key: see refl_map_item. Close it whether or not opening it succeeds.
typedef struct refl_map_key {
    const void *bytes;
    size_t size;
    char *allocated;
    union {
        refl_scalar number;
        char text[64];
    };
} refl_map_key;
refl_status refl_map_key_open(refl_map_key *key, const refl_type *key_type, const refl_value *step);
void refl_map_key_close(refl_map_key *key);

/// A step as an index below `length`.
refl_status refl_step_index(const refl_value *step, size_t length, size_t *index);

/// Whether instances have any pointer in their own bytes, which an untagged union cannot vouch for.
bool refl_holds_pointers(const refl_type *type);

/// Fails unless the place has an address that outlasts the walk.
refl_status refl_check_addressable(const refl_place *place);

#endif
