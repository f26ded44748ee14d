/// Plugins, and reloading them while their objects live.
///
/// A plugin is a shared library that uses its host's refl; see refl_enable_plugins in CMake. Any
/// thread may look things up meanwhile, but none may use instances of a plugin's types, or the
/// world that is passed in, while it is reloaded or unloaded. Any thread may load, reload or
/// unload, and they take turns; doing so from inside another such call is REFL_ERROR_STATE.
#ifndef REFL_MODULE_H
#define REFL_MODULE_H

#include <refl/object.h>

REFL_BEGIN_DECLARATIONS

/// The program or a plugin. It is never freed: after an unload, using it is an error.
typedef struct refl_module refl_module;

/// Opens a copy of the file, so that the file itself can be rebuilt, and publishes what it
/// declares. NULL, with an error and nothing published, if the file is missing, incomplete or
/// loaded already, needs a symbol that the host lacks, brings a refl of its own, or declares
/// something wrong.
refl_module *refl_module_load(const char *path);

/// Replaces the plugin with what its file holds now, and moves the objects of `world`, which may be
/// NULL, and the kept instances to the new layouts. Ids and function handles survive and reflected
/// pointers are rewritten; other pointers into what moved become invalid.
///
/// All or nothing. It fails as a load does, if a value would be lost, if a struct with plain
/// members changes without a REFL_ON_RELOAD, or if a type that changes has objects in another world
/// or is also declared by another module. It is refused whenever refl_world_flush would be.
refl_status refl_module_reload(refl_module *module, refl_world *world);

/// Retires the plugin's types, functions, signals and connections; its code stays mapped. Fails
/// with REFL_ERROR_STATE while any world holds objects of its types.
refl_status refl_module_unload(refl_module *module);

/// Whether the plugin's file exists and differs from the one last loaded or tried, by one stat.
bool refl_module_changed(const refl_module *module);

/// The address of one of the plugin's exported variables or functions, good until its next reload,
/// or NULL with an error.
void *refl_module_symbol(const refl_module *module, const char *name);

/* ---- What there is ---- */

/// The module that has all that no plugin declares, ordinary shared libraries included.
refl_module *refl_program_module(void);

/// The absolute path of a plugin's file, or "" for the program. The module owns it.
const char *refl_module_path(const refl_module *module);

/// These store up to `capacity` items and return how many there are. The program is the first
/// module. Enums are among the types, and methods among the functions.
size_t refl_list_modules(refl_module **modules, size_t capacity);
size_t refl_module_types(const refl_module *module, const refl_type **types, size_t capacity);
size_t refl_module_functions(const refl_module *module, const refl_function **functions,
                             size_t capacity);

/// The module that a type belongs to: of several that declare it, the first. NULL if it is retired.
refl_module *refl_module_of(const refl_type *type);

typedef enum refl_module_event {
    REFL_MODULE_LOADED,
    REFL_MODULE_RELOADED,
    REFL_MODULE_UNLOADED,
} refl_module_event;

/// Runs after the event, on the thread that caused it.
typedef void refl_module_listener(void *user, refl_module *module, refl_module_event event);

/// Adds a listener, until refl_unwatch_modules or the end of the plugin version that added it.
/// `user` stays the caller's. It fails if `listener` is NULL or memory runs out.
#define refl_watch_modules(listener, user) refl_watch_modules_from(&refl_this_image, listener, user)
refl_status refl_watch_modules_from(refl_image *image, refl_module_listener *listener, void *user);
void refl_unwatch_modules(refl_module_listener *listener, void *user);

/* ---- Plain structs ---- */

/// The type that reloads have put in the place of `type`, or `type` itself.
const refl_type *refl_successor(const refl_type *type);

/// Has each reload of `module` migrate `*instance` with the world's objects, and update it. It must
/// come from refl_new, stays the caller's, and must last until refl_module_forget. Fails for an
/// object, which moves with its world, and for a module that is not a loaded plugin.
refl_status refl_module_keep(refl_module *module, refl_ref *instance);
void refl_module_forget(refl_module *module, const refl_ref *instance);

/// Moves the instance `from` into the uninitialised memory `to`, which may have any type, by
/// property name as a reload does. `from` is left all zero; on failure it is as it was.
refl_status refl_migrate(refl_ref to, refl_ref from);

/// On a type: `f(T *self, refl_ref old)` runs when an instance has moved to this version of the
/// type from another, and carries plain members over. It may refuse. A migration is a move, so no
/// init or fini hook runs; and it may still be abandoned, so `f` must leave `old` alone.
#define REFL_ON_RELOAD(f) (REFL_HOOK_, REFL_HOOK_RELOAD, REFL_CALL_WITH_REF_, f)
#define REFL_CALL_WITH_REF_(type, f) f(refl_it, *(const refl_ref *)refl_a)

REFL_END_DECLARATIONS

#endif
