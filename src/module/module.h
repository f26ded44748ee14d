/// The insides of a module. They change only in turn (see refl_library_lock), except where noted.
#ifndef REFL_MODULE_MODULE_H
#define REFL_MODULE_MODULE_H

#include "module/library.h"
#include "object/origin.h"

#include <refl/module.h>

/// One build of a plugin.
typedef struct refl_build {
    refl_library library;
    refl_image *image;         // a stand-in if it declares nothing
    const refl_origin *origin; // of the image
} refl_build;

/// Opens the module's file as `build`, which is all zero, and leaves it staged. After a failure it
/// is still to be retired.
refl_status refl_build_open(refl_build *build, refl_module *module);

/// Retires `old` and publishes `next`, which may be NULL. The first needs the registry's lock; the
/// second follows it, and must not have the lock.
void refl_build_replace(const refl_build *old, const refl_build *next);
void refl_build_forget(refl_build *old, const refl_build *next);

/// Whether a callback with that origin came from the build.
bool refl_build_has_origin(const refl_build *build, const refl_origin *origin);

struct refl_module {
    struct refl_module *next; // under the registry's lock
    const char *path;
    refl_build build;
    refl_stamp stamp; // under the registry's lock
    refl_pile kept;   // of refl_ref *
    bool is_loaded;
};

/// Names an heir for each type that only `old` declares: the one that `next` has in its place. Both
/// may be NULL. It fails if a type that changes is still needed as it is. `heirs` gets those types.
refl_status refl_name_heirs(const refl_image *old, const refl_image *next, refl_pile *heirs);

/// Makes the heirs successors, or drops them, and empties the pile.
void refl_settle_heirs(refl_pile *heirs, bool succeed);

/// Fails if a type in `heirs` has objects that are not in `world`, which may be NULL.
refl_status refl_check_no_other_objects(const refl_pile *heirs, const refl_world *world);

/// Replaces one build by the next, which is staged, and moves the instances. All or nothing.
refl_status refl_swap_builds(refl_module *module, refl_build *next, refl_world *world);

/// Points callbacks into `old` at the functions of the same names in `next`, and ends those for
/// which there is none. `next` may be NULL. The first is for overrides, the second for a world's
/// connections and tasks, whose user pointers follow the migration.
void refl_redirect_overrides(const refl_build *old, const refl_build *next);
struct refl_migration;
void refl_redirect_callbacks(refl_world *world, const refl_build *old, const refl_build *next,
                             struct refl_migration *migration);

/// Runs the listeners whose code is still in use.
void refl_announce(refl_module *module, refl_module_event event);

/// Adds a module to the list, or takes it out. It needs the registry's lock.
void refl_list_module(refl_module *module, bool is_listed);

#endif
