/// Signals: what an object announces, and who listens. See object.h for what `object` may be.
///
/// Every object has these:
///
/// - `property_changed(const char *name)`, after a checked write; nil if it was to the whole object
/// - `property_list_changed()`, after a union's tag is set, metadata comes or goes, or the object's
///   resource file is read again
/// - `destroying()`, from refl_destroy, while the object is still whole
///
/// What takes an object belongs to its world's thread. Names and arguments are borrowed.
#ifndef REFL_SIGNAL_H
#define REFL_SIGNAL_H

#include <refl/object.h>

REFL_BEGIN_DECLARATIONS

/// REFL_SIGNAL(T, name, REFL_PARAM(type, name, attributes...)...); gives T, and the types derived
/// from it, a signal. It stands at file scope after T, in a header or a source file.
#define REFL_SIGNAL(T, ...) REFL_SIGNAL_(T, __VA_ARGS__, )

enum {
    REFL_MAX_SIGNAL_PARAMETERS = 16
};

/// A type's signals last for ever, and one that is added to an object until that is freed.
typedef struct refl_signal {
    struct {
        refl_name key;
        const struct refl_quick_check *checks; // one for each parameter
        const refl_type *signature;
        refl_image *image; // only to compare: it may have been unmapped
    } detail;
    const char *name;
    const refl_type *owner; ///< the type that declares it; NULL if it was added to one object
    const refl_property *parameters;
    size_t parameter_count;
    const refl_note *notes; ///< for refl_doc and its kin
} refl_signal;

/// The signal of that name that a type declares or inherits, or NULL. Safe from any thread, as are
/// the next two.
const refl_signal *refl_find_signal(const refl_type *type, const char *name);

/// Stores up to `capacity` of a type's signals, inherited ones first, and returns how many there
/// are. 0, with an error, if it is no object's type or one of its signals is declared wrong.
size_t refl_list_signals(const refl_type *type, const refl_signal **signals, size_t capacity);

/// REFL_SIGNAL at run time. The properties of the struct `parameters`, which may be NULL, are the
/// signal's parameters. Fails with REFL_ERROR_DECLARATION if the name is taken.
refl_status refl_declare_signal(const refl_type *type, const char *name,
                                const refl_type *parameters);

/// The same for one object.
refl_status refl_add_signal(void *object, const char *name, const refl_type *parameters);

/// refl_find_signal and refl_list_signals for an object, whose added signals come last.
const refl_signal *refl_find_object_signal(const void *object, const char *name);
size_t refl_list_object_signals(const void *object, const refl_signal **signals, size_t capacity);

/* ---- Emitting ---- */

/// refl_emit(object, "name", arguments...) runs the listeners in the order of their connection.
///
/// The arguments are converted to the parameters' types as refl_set would, ranges and defaults
/// included, and if one does not fit no listener runs. Listeners may do anything but flush or
/// collect. One that is connected meanwhile waits for the next emit; one whose connection ends
/// meanwhile, as all do when the sender is destroyed, does not run. A method that fails does not
/// stop the rest, and the result is the first failure.
///
/// It allocates only for deferred listeners, and to convert a list or a map.
#define refl_emit(object, ...) REFL_WITH_VALUES_(refl_emit_values, object, __VA_ARGS__, )
REFL_INLINE refl_status refl_emit_values(void *object, const char *signal, const refl_value *args,
                                         size_t count);

/* ---- Listening ---- */

/// `args` has one value for each parameter, borrowed until it returns. An enum is its number, and a
/// pointer its target or nil.
typedef void refl_callback(void *user, const refl_value *args, size_t count);

/// Names a connection to its sender. It is never 0, and never names a later one.
typedef uint64_t refl_connection;

enum {
    REFL_ONE_SHOT = 1 << 0, ///< the connection ends as it is first used
    /// The listener runs at the next flush, with copies of the arguments, even if the sender has
    /// been destroyed by then; refl_disconnect, or the receiver's destruction, drops those runs.
    REFL_DEFERRED = 1 << 1,
};

/// What to connect: a `callback`, or else a `receiver` and its `method`.
typedef struct refl_listener {
    refl_callback *callback;
    void *user;
    /// Optional: gets `user` once, after the connection has ended and its last run has returned. It
    /// is not called if connecting fails.
    void (*release)(void *user);
    /// An object of the sender's world, whose destruction ends the connection. It is not kept
    /// alive. A callback may have one too.
    void *receiver;
    /// Looked up on the receiver's real type. It may take fewer arguments than the signal has.
    const char *method;
    unsigned flags;
} refl_listener;

/// Adds a listener to a signal, or gives 0 with an error: the object has no such signal, the
/// receiver no such method, or the method cannot take the signal's arguments. A listener that is
/// connected twice runs twice. The connection ends with its sender, and when the plugin that has
/// its callback is unloaded, or reloaded without that function.
REFL_INLINE refl_connection refl_connect(void *object, const char *signal, refl_callback *callback,
                                         void *user, unsigned flags);
REFL_INLINE refl_connection refl_connect_method(void *object, const char *signal, void *receiver,
                                                const char *method, unsigned flags);
REFL_INLINE refl_connection refl_connect_listener(void *object, const char *signal,
                                                  const refl_listener *listener);

/// Ends a connection and drops its deferred runs. Fails with REFL_ERROR_NOT_FOUND if it has ended
/// and none are left, or is not this object's. The object may be destroyed, but not freed.
refl_status refl_disconnect(void *object, refl_connection connection);

/// Whether the connection is this object's and has not ended.
bool refl_is_connected(const void *object, refl_connection connection);

/// The signal's first connection with that `callback`, `user`, `receiver` and `method`, or 0.
refl_connection refl_find_connection(const void *object, const char *signal,
                                     const refl_listener *listener);

/// How many connections the signal has.
size_t refl_connection_count(const void *object, const char *signal);

/// Whether anything listens to `property_changed`, so that a write must go through refl_set.
bool refl_is_watched(const void *object);

REFL_END_DECLARATIONS

#include <refl/detail/signal.h>

#endif
