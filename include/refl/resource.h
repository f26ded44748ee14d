/// Resources: objects that are saved to files, and files that refer to each other.
///
/// A world has a root folder, and a cache of the objects that have a path. Paths are relative to
/// the root, with `/` or `\` between their parts. One that is absolute, has a colon, or leads out
/// of the root by `..` or by a symbolic link, fails with REFL_ERROR_ARGUMENT, whether it is passed
/// in or found in a file. Paths are copied, and the cache keeps nothing alive. These functions
/// belong to the world's thread.
#ifndef REFL_RESOURCE_H
#define REFL_RESOURCE_H

#include <refl/object.h>
#include <refl/serial.h>

REFL_BEGIN_DECLARATIONS

/// Sets the root, which must exist. Until then it is the current folder at the first load or save.
/// Objects keep the paths that they have.
refl_status refl_resource_set_root(refl_world *world, const char *folder);

/// What a load does when an object has the path already. The files that the file refers to are
/// always reused.
typedef enum refl_cache_mode {
    REFL_CACHE_REUSE,   ///< gives that object, and reads nothing
    REFL_CACHE_IGNORE,  ///< always gives a new object, which has no path
    REFL_CACHE_REPLACE, ///< reads the file into that object, which then gets REFL_EVENT_RELOADED
} refl_cache_mode;

typedef struct refl_resource_options {
    refl_cache_mode mode;
    bool ignore_unknown; ///< as in refl_read_options, for properties
    size_t max_depth;    ///< of each file; 0 is REFL_DEFAULT_MAX_DEPTH
    size_t max_size;     ///< of each file; 0 is REFL_DEFAULT_MAX_SIZE

    /// With `ignore_unknown`: gets each key that is skipped, as its object's `file`, that object's
    /// `name` in it ("" for the file's own), and a `path` from there. All last for the call.
    void (*on_unknown)(void *user, const char *file, const char *name, const char *path);
    void *user; ///< passed to `on_unknown`
} refl_resource_options;

/// The object in a file, which must be a T or derive from it, with all that it refers to. It is
/// retained once more for the caller to release; the other objects are not retained. When every
/// file has been read, each new object gets REFL_EVENT_SPAWNED: after those that it points to,
/// unless they form a cycle, and the one that is asked for last. Setters and REFL_ON_LOAD hooks run
/// before that, when what they point to may have only its defaults.
///
/// On failure it gives NULL, the error names the file and the place in it, and the world's objects
/// and cache are as they were. `options` may be NULL. For any type, ask for refl_object.
#define refl_resource_load(world, T, path, options) \
    ((T *)refl_resource_load_type(world, refl_typeof(T), path, options))
void *refl_resource_load_type(refl_world *world, const refl_type *type, const char *path,
                              const refl_resource_options *options);

/// Writes an object's type, saved properties and metadata, as refl_save would. A reference to an
/// object that has a path is written as that path, and that object is not saved; any other object
/// is embedded, once. A refl_id is written like a reference, but embeds nothing.
///
/// `path` becomes the object's, and any other object loses it; NULL is the one that it has.
/// `options` may be NULL, and its `encode_object` is not used. On failure nothing changes.
refl_status refl_resource_save(void *object, const char *path, const refl_write_options *options);

/// The object's path, tidied, or NULL if it has none. It lasts until the object loses it.
const char *refl_resource_path(const void *object);

/// Gives the object a path, or none for NULL, without touching any file. Fails with
/// REFL_ERROR_STATE if another object has it.
refl_status refl_resource_set_path(void *object, const char *path);

/// The object that has that path, or NULL. It is not retained.
void *refl_find_resource(const refl_world *world, const char *path);

REFL_END_DECLARATIONS

#endif
