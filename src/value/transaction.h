/// Replaces an instance's reflected members all or nothing. Copy, load, patch and migration use it.
///
/// The new members are staged in a zeroed buffer. That buffer is never an instance of its own: no
/// hook runs for it, and its plain members mean nothing. What it holds on the heap, and a union's
/// members, are whole instances. At every point it must be fit to be released. Ending the
/// transaction points references at their final addresses, moves the members in without
/// allocating, and runs the actions. A failed one has the old members and setters' values put back.
#ifndef REFL_VALUE_TRANSACTION_H
#define REFL_VALUE_TRANSACTION_H

#include "value/reference.h"
#include "value/release.h"
#include "value/scratch.h"

#include <refl/value.h>

/// A hook or a setter to run once the members are in place.
typedef struct refl_action {
    void *instance;
    const refl_hook *hook;         // called with `argument`; or else
    const refl_property *property; // whose setter gets `value`
    void *argument;
    refl_value value, previous;
    bool undoable;
    bool is_internal; // whoever queued it sees to the path of its error
} refl_action;

typedef struct refl_transaction {
    refl_ref target;
    char *staged; // where the new members go
    refl_extent
        extent; // which members are replaced; set it to REFL_EXTENT_SAVED to keep transients
    unsigned depth;
    unsigned in_union; // above 0 while a union's member, which the target may lack, is staged
    /// The copy is for a merge or a patch, which the user did not ask to copy anything. It leaves
    /// out members whose types are not reflected, and what a fini hook with no copy hook might
    /// close twice: the transient members under it.
    bool is_cautious;
    unsigned under_fini;
    refl_pile relocations, references, actions, deferred;
    refl_relocation relocation_room[16];
    refl_scratch new_members, old_members;
} refl_transaction;

/// Always end the transaction, even if this fails.
refl_status refl_transaction_begin(refl_transaction *t, refl_ref target);

/// Commits if `status` is REFL_OK, and otherwise frees what was staged. Returns the outcome.
refl_status refl_transaction_end(refl_transaction *t, refl_status status);

/// Stages a deep copy of the members of `from` at `to`, where they are zero. With
/// REFL_EXTENT_INSTANCE `to` becomes a whole instance, for which init hooks run. Parts that are
/// very deep are copied when the transaction ends, or at refl_transaction_catch_up.
refl_status refl_stage_copy(refl_transaction *t, const refl_type *type, void *to, const void *from,
                            refl_extent extent);
refl_status refl_transaction_catch_up(refl_transaction *t);

/// Makes `count` all-zero instances whole, by running their init hooks, and leaves their reflected
/// members zero and ready to be staged.
refl_status refl_prepare_instances(const refl_type *type, const refl_plan *plan, void *instances,
                                   size_t count);

/// Registers a staged reference, which must not move again. If it leads into `staged`, or into
/// something that was copied, it is pointed at the final address.
refl_status refl_transaction_refer(refl_transaction *t, const refl_type *type, void *slot);

/// Queue actions for a staged instance, which must not move again. `_set` takes `value`, as made
/// by refl_accessor_read, even if it fails.
refl_status refl_transaction_call(refl_transaction *t, const refl_hook *hook, void *instance,
                                  const void *argument);
refl_status refl_transaction_set(refl_transaction *t, const refl_property *property, void *instance,
                                 refl_value value);

/// Copies `from` over an instance, with no check of types.
refl_status refl_replace(refl_ref to, const void *from);

/// Makes all-zero memory a whole instance that is a deep copy of `from`. On failure it is all zero.
refl_status refl_construct_copy(const refl_type *type, void *to, const void *from);

/// Runs the instance's REFL_ON_CHANGE hooks, a base's last. `property` is a name or NULL.
void refl_notify_changed(refl_ref ref, const char *property);

/// An owned copy of what a getter returns: a string or nil for a `char *`, else an instance of the
/// property's type. `_write` passes such a value to the setter.
refl_status refl_accessor_read(const refl_property *property, const void *owner, refl_value *value);
refl_status refl_accessor_write(const refl_property *property, void *owner,
                                const refl_value *value);

#endif
