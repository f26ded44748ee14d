/// Moves instances to other layouts, all or nothing.
///
/// Nothing old is changed until the end. What keeps its type is not copied: the new instance takes
/// over its bytes, and so its memory. Two lists say what to free instead, depending on the outcome.
#ifndef REFL_MODULE_MIGRATION_H
#define REFL_MODULE_MIGRATION_H

#include "module/pairing.h"
#include "value/reference.h"

/// `count` instances on their way from one place to another.
typedef struct refl_transfer {
    refl_pairing *how;
    char *from, *to;
    size_t count;
} refl_transfer;

/// Something to free.
typedef struct refl_disposal {
    enum {
        REFL_DISPOSE_INSTANCE,
        REFL_DISPOSE_BLOCK,
        REFL_DISPOSE_STORAGE
    } what;
    const refl_type *type;
    void *at;
} refl_disposal;

/// Starts as `{0}`.
typedef struct refl_migration {
    refl_pairings pairings;
    refl_pile waiting;          // of refl_transfer: held instances, so that nothing recurses deeply
    refl_pile hooked;           // of refl_transfer: those with a REFL_ON_RELOAD to run
    refl_pile moved;            // of refl_transfer: whole blocks, for references to follow
    refl_pile strays;           // of refl_ref: targets of a changed type, which must be in `moved`
    refl_pile created, dropped; // of refl_disposal: for a failure, and for success
    bool is_sorted;
} refl_migration;

/// Stages one instance at `to`, which is all zero. Unless it is to be copied back over `from`,
/// references will follow it.
refl_status refl_migration_add(refl_migration *m, refl_transfer instance, bool stays);

/// Checks that every reference can follow, and runs the hooks. It is the last step that can fail.
refl_status refl_migration_finish(refl_migration *m);

/// A refl_tracer's function that rewrites a reference. Use it on all that may refer to what moved.
refl_status refl_migration_follow(void *migration, const refl_type *type, void *slot);

/// Frees what was dropped if the migration succeeded, and otherwise what was created.
void refl_migration_end(refl_migration *m, bool succeeded);

/* For the parts of the migration itself. */

refl_status refl_migrate_value(refl_migration *m, refl_pairing *how, char *to, char *from);
refl_status refl_migrate_scalar(const refl_pairing *how, void *to, const void *from);
refl_status refl_migrate_holder(refl_migration *m, refl_pairing *how, char *to, char *from);

/// Whether refl_migrate_holder can carry the one type's contents into the other.
bool refl_holders_match(const refl_type *from, const refl_type *to);

refl_status refl_transfer_add(refl_pile *transfers, refl_transfer transfer);
refl_status refl_disposal_add(refl_pile *disposals, refl_disposal disposal);

/// Where a reference to `target` leads now. The result has a NULL `ptr` if its target is gone, and
/// a NULL `type` if it did not move. `target.type` may be the old type or the new.
refl_ref refl_migrated_target(refl_migration *m, refl_ref target);

#endif
