/// Objects: reflected structs with an identity, a real type and a managed lifetime.
///
/// An object's type starts with REFL_BASE(refl_object, ...), directly or through its base, and its
/// instances are spawned in a world. A world and its objects belong to one thread at a time; only
/// the refl_post functions are for other threads.
///
/// A parameter named `object` takes a pointer to an object of any type. Unless its contract says
/// otherwise, a function fails with REFL_ERROR_ARGUMENT if that is NULL or was never spawned, and
/// with REFL_ERROR_STATE if it has been destroyed. Those that only ask something, and give a bool
/// or a count, never fail. The world owns its objects, and other arguments are borrowed.
#ifndef REFL_OBJECT_H
#define REFL_OBJECT_H

#include <refl/call.h>
#include <refl/declare.h>
#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

typedef struct refl_world refl_world;

/// The header of every object. Its members are private.
typedef struct refl_object {
    refl_object_header detail;
} refl_object;

/// A weak reference. It never leads to a later object, in any world; all zero, it leads to none.
/// It may be copied freely, also to other threads. Files never hold its numbers.
typedef struct refl_id {
    uint32_t world, slot, generation;
} refl_id;

enum {
    REFL_MAX_NESTING = 256 ///< how deep a world's emits and notifications may nest
};

/* ---- Worlds ---- */

/// An empty world for refl_world_free to end, or NULL with an error. Safe from any thread.
refl_world *refl_world_new(void);

/// Drops the queued work, destroys every object and frees the world. NULL is ignored. Fails with
/// REFL_ERROR_STATE during its emits, notifications, flushes or collections, or any reflected call.
refl_status refl_world_free(refl_world *world);

/// Runs the work that was queued before this call, in order, and then destroys the objects that are
/// queued for that. Last it sets reflected references to destroyed objects to NULL, finalises those
/// objects and frees them. Work that is queued meanwhile waits for the next flush.
///
/// Work that fails does not stop the rest: the result and the last error are those of the first
/// failure. It is refused whenever refl_world_free would be.
refl_status refl_world_flush(refl_world *world);

/// Destroys every object that cannot be reached from a retained object, a root or the arguments of
/// queued work, and frees destroyed objects as a flush does. It is refused whenever a flush is. A
/// reference to an object that is not in this world is not followed; the collection finishes, and
/// then fails with REFL_ERROR_ARGUMENT and the name of the type that holds it.
refl_status refl_world_collect(refl_world *world);

/// Makes the references in an instance that is not an object keep objects alive, and become NULL
/// when those are destroyed. It must stay at its address until it is removed or the world is freed.
/// Adding an object is REFL_ERROR_TYPE, and removing what is no root REFL_ERROR_NOT_FOUND.
refl_status refl_world_add_root(refl_world *world, refl_ref root);
refl_status refl_world_remove_root(refl_world *world, refl_ref root);

/// Whether the instance is a root of the world, or lies in the bytes of one.
bool refl_world_has_root(const refl_world *world, const void *instance);

/// A weak pointer to a world, for what may outlive it. It starts all zero, and must stay at its
/// address while `world` is set.
typedef struct refl_world_watch {
    refl_world *world; ///< becomes NULL when that has been freed
    struct {
        struct refl_world_watch *next, **at;
    } detail;
} refl_world_watch;

/// Points `watch` at `world`, or with NULL at none. It allocates nothing.
void refl_watch_world(refl_world_watch *watch, refl_world *world);

/// Has `handler`, unless it is NULL, told of each failure that has no caller of its own to go to:
/// of queued work, of a notification from refl_destroy, or of a listener to a built-in signal.
typedef void refl_failure_handler(void *user, const refl_error *error);
void refl_world_on_failure(refl_world *world, refl_failure_handler *handler, void *user);

/// How many living objects have `type` or one derived from it. NULL stands for any type.
size_t refl_world_count(const refl_world *world, const refl_type *type);

/// A position among a world's objects. It owns nothing, and its members are private.
typedef struct refl_objects {
    const refl_world *world;
    const refl_type *type;
    size_t kin, pool, cell;
} refl_objects;

/// Starts going through the objects that refl_world_count counts. The order depends only on what
/// the program has done. Anything but freeing the world may happen between steps; an object that is
/// spawned meanwhile may or may not be met.
///
///     refl_objects doors = refl_world_objects(world, refl_typeof(Door));
///     for (Door *door; (door = refl_next_object(&doors));)
refl_objects refl_world_objects(const refl_world *world, const refl_type *type);

/// The next object, or NULL, with no error, after the last.
void *refl_next_object(refl_objects *objects);

/* ---- Spawning and destroying ---- */

/// A new object with its defaults, retained once, or NULL with an error: the type is abstract or no
/// object's, a hook refused, or memory ran out. The world owns it. Init hooks may use it as an
/// object already; after them it gets REFL_EVENT_SPAWNED.
#define refl_spawn(world, T) ((T *)refl_spawn_type(world, refl_typeof(T)))
void *refl_spawn_type(refl_world *world, const refl_type *type);
void *refl_spawn_named(refl_world *world, const char *type_name);

/// refl_spawn_with(world, T, constructor, arguments...) also runs a constructor, before that event.
/// As in refl_construct, `constructor` is a name, or NULL for the first that takes the arguments.
#define refl_spawn_with(world, T, ...)                                                \
    ((T *)REFL_WITH_VALUES_(REFL_SPREAD_, (refl_spawn_values, world, refl_typeof(T)), \
                            __VA_ARGS__, ))
void *refl_spawn_values(refl_world *world, const refl_type *type, const char *constructor,
                        const refl_value *args, size_t count);

/// Sends REFL_EVENT_DESTROYING, emits `destroying`, and then ends the object's id and connections,
/// however often it is retained. Its members stay readable until the next flush or collection,
/// which runs its fini hooks and frees it; from then on the pointer must not be used.
refl_status refl_destroy(void *object);

/// Has the next flush destroy the object, after the queued work. Asking again changes nothing.
refl_status refl_destroy_later(void *object);

/// Whether the object lives and is waiting for that.
bool refl_is_queued_for_destruction(const void *object);

/// Whether the object was spawned and has not been destroyed. False for NULL.
bool refl_is_alive(const void *object);

/// An object is never collected while it has been retained more often than released. Releasing one
/// that is not retained fails with REFL_ERROR_STATE; the last release destroys nothing by itself.
refl_status refl_retain(void *object);
refl_status refl_release(void *object);

/// How many releases it would take to leave the object to the collector; 0 unless it lives.
size_t refl_retain_count(const void *object);

/* ---- Identity ---- */

/// The object's id. All zero, with no error, unless it lives.
refl_id refl_id_of(const void *object);

/// The object with that id, or NULL with REFL_ERROR_NOT_FOUND if it has been destroyed or the id is
/// all zero, and with REFL_ERROR_ARGUMENT if it is another world's. `_find_` records no error.
void *refl_resolve(const refl_world *world, refl_id id);
void *refl_find_object(const refl_world *world, refl_id id);

/// Whether the two are one id. Safe from any thread.
REFL_INLINE bool refl_id_equal(refl_id a, refl_id b)
{
    return a.world == b.world && a.slot == b.slot && a.generation == b.generation;
}

/// The world and the real type of an object, also of a destroyed one that has not been freed yet.
/// NULL, with no error, if it is NULL or was never spawned.
REFL_INLINE refl_world *refl_world_of(const void *object);
REFL_INLINE const refl_type *refl_object_type(const void *object);

/// The object as a ref with its real type, for refl_get, refl_call and the rest, and as an
/// argument. As a value, NULL gives nil.
REFL_INLINE refl_ref refl_object_ref(const void *object);
REFL_INLINE refl_value refl_object_value(const void *object);

/// The object as a `T *` if its real type is T or derives from it, and otherwise NULL with
/// REFL_ERROR_TYPE. NULL gives NULL and leaves the last error as it is.
#define refl_cast(T, object) ((T *)refl_cast_to(refl_typeof(T), object))
REFL_INLINE void *refl_cast_to(const refl_type *type, const void *object);

/* ---- Notifications ---- */

/// The events that refl sends. A program numbers its own from REFL_EVENT_USER.
enum {
    REFL_EVENT_SPAWNED = 1,    ///< after its defaults, constructor or file; failing fails the spawn
    REFL_EVENT_DESTROYING = 2, ///< in reverse, while it is still whole; it cannot be refused
    REFL_EVENT_RELOADED = 3,   ///< after its file or its code has been replaced
    REFL_EVENT_USER = 1000
};

// clang-format off
/// In REFL_TYPE: `f(T *self, int event)` gets the notifications of T and of types derived from it.
#define REFL_ON_NOTIFY(f) (REFL_HOOK_, REFL_HOOK_NOTIFY, REFL_CALL_WITH_EVENT_, f)
// clang-format on

/// Calls the REFL_ON_NOTIFY hook of each of the object's types, the first base's first or, in
/// reverse, last. It stops at a hook that fails, and at one that destroys the object.
refl_status refl_notify(void *object, int event);
refl_status refl_notify_reversed(void *object, int event);

/* ---- Metadata ---- */

/// Keeps a copy of `value`, which is anything that refl_value_of takes, under a name that is not
/// empty. Nil removes the name. Objects in it are not copied: they are kept alive, and become nil
/// when they are destroyed. Editors hide names that start with an underscore.
#define refl_set_metadata(object, name, value) \
    refl_set_metadata_value(object, name, refl_value_of(value))
refl_status refl_set_metadata_value(void *object, const char *name, refl_value value);

/// The value under that name, or else `fallback`, with no error. It is borrowed and read-only, and
/// lasts until the name is set or removed or the object is freed.
#define refl_get_metadata(object, name, fallback) \
    refl_get_metadata_value(object, name, refl_value_of(fallback))
refl_value refl_get_metadata_value(const void *object, const char *name, refl_value fallback);

/// Whether the object has a value under that name.
bool refl_has_metadata(const void *object, const char *name);

/// Fails with REFL_ERROR_NOT_FOUND if the object has nothing under that name.
refl_status refl_remove_metadata(void *object, const char *name);

/// Stores up to `capacity` of the names, hidden ones too, oldest first, and returns how many there
/// are. Each lasts as long as its value.
size_t refl_list_metadata(const void *object, const char **names, size_t capacity);

/* ---- Listing an instance ---- */

typedef enum refl_feature_kind {
    REFL_FEATURE_PROPERTY, ///< has `property`
    REFL_FEATURE_DYNAMIC,  ///< a dynamic property
    REFL_FEATURE_METADATA,
    REFL_FEATURE_SIGNAL, ///< has `signal`
} refl_feature_kind;

typedef struct refl_feature {
    refl_feature_kind kind;
    const char *name;
    bool hidden; ///< editors should not show it
    const refl_property *property;
    const struct refl_signal *signal;
} refl_feature;

/// Calls `visit` for what this instance has now: its live properties, its dynamic properties, its
/// metadata, and its signals with those that were added to it. The feature is borrowed for the
/// call. The listing stops, with that result, when `visit` returns anything but REFL_OK. `visit`
/// may change the object.
typedef refl_status refl_feature_visitor(void *user, const refl_feature *feature);
refl_status refl_list_features(void *object, refl_feature_visitor *visit, void *user);

REFL_END_DECLARATIONS

#include <refl/deferred.h>
#include <refl/detail/object.h>
#include <refl/signal.h>

#endif
