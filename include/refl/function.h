/// Descriptors of functions and methods: finding, listing, adding and overriding them.
///
/// A descriptor belongs to the library and is never freed or moved. Everything here is safe from
/// any thread, also while another thread registers functions. Members named `detail` are private.
/// Texts that come back belong to the library, and `user` pointers stay the caller's.
#ifndef REFL_FUNCTION_H
#define REFL_FUNCTION_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

/// The bits of a function's `flags`. One with an owner but without the first is a static method.
enum {
    REFL_FUNCTION_METHOD = 1 << 0,      ///< it takes a `self`
    REFL_FUNCTION_CONST = 1 << 1,       ///< and does not change it
    REFL_FUNCTION_CONSTRUCTOR = 1 << 2, ///< a method that finishes a new instance; not inherited
    REFL_FUNCTION_CONSTANT = 1 << 3,    ///< it only gives a REFL_TYPE_CONSTANT's value
    REFL_FUNCTION_OVERRIDABLE = 1 << 4,
    REFL_FUNCTION_ABSTRACT = 1 << 5, ///< an interface's method
};

/// The code behind a function. `arguments` is an instance of its signature, and is borrowed. `self`
/// is NULL unless it is a method. On success the thunk has stored the result, if there is one, at
/// `result`; a thunk that fails stores nothing, and may say why with refl_fail. It must return:
/// neither longjmp nor an exception may leave it.
typedef refl_status refl_thunk(void *user, void *self, void *arguments, void *result);

typedef struct refl_function {
    struct {
        refl_name key;
        const struct refl_code *code; // replaced atomically, and never NULL
        const refl_type *direct;      // a `self` of this type needs no dispatch
        refl_thunk *override;
        uint64_t hash; // of `key`
    } detail;
    const char *name;
    const refl_type *owner; ///< the type that declares it; NULL for a plain function
    uint32_t flags;
    const refl_note *notes; ///< for refl_doc, refl_category and refl_meta
} refl_function;

/* ---- Finding ---- */

/// The plain function of that name. NULL if there is none, or if several different ones have it. A
/// wrong declaration gives NULL and records the error.
const refl_function *refl_find_function(const char *name);

/// The same for a method, static method, constant or constructor of `type`, inherited or not.
const refl_function *refl_find_method(const refl_type *type, const char *name);

/// refl_find_method, or with a NULL `type` refl_find_function, that says why it gives NULL.
const refl_function *refl_require_function(const refl_type *type, const char *name);

/// Store up to `capacity` of what those would find, and return how many there are. They come in
/// the order of their registration, a base's first.
size_t refl_list_functions(const refl_function **functions, size_t capacity);
size_t refl_list_methods(const refl_type *type, const refl_function **methods, size_t capacity);

/// Builds every function now, and fails with the first wrong declaration, method of a type that is
/// not reflected, or type that lacks a method of an interface that it claims.
refl_status refl_check_functions(void);

/* ---- Describing ---- */

/// The struct whose properties are the parameters, without `self`, or NULL with an error if the
/// function has been removed. REFL_FLAG_OUT and REFL_FLAG_IN among their flags give the direction.
const refl_type *refl_signature(const refl_function *function);

/// The type of the result, or NULL for void.
const refl_type *refl_result_type(const refl_function *function);

/// Something that changes whenever those two may, as after a reload. It is only for comparing.
REFL_INLINE const void *refl_function_revision(const refl_function *function)
{
    return REFL_LOAD_ACQUIRE(&function->detail.code);
}

/// Whether the caller must free the result, or finalise it if it is not a pointer.
bool refl_result_is_owned(const refl_function *function);

/// How many arguments a positional call needs; the remaining parameters have defaults.
size_t refl_required_count(const refl_function *function);

/// Whether the function has REFL_HIDDEN, which asks consoles and editors not to show it.
bool refl_function_is_hidden(const refl_function *function);

/// The file that declares the function, as the compiler named it, or NULL if no file does.
const char *refl_function_source(const refl_function *function);

/// Whether the parameter has a REFL_DEFAULT. If so `*value`, unless that is NULL, borrows it.
bool refl_parameter_default(const refl_property *parameter, refl_value *value);

/// Appends a line such as `float Player.heal(float amount = 10)`. On failure, as for a
/// function that has been removed, `out` keeps its size.
refl_status refl_function_text(const refl_function *function, refl_buffer *out);

/// For thunks: a ref to argument number `index`. Its `ptr` is NULL, with an error, past the last.
refl_ref refl_argument(const refl_function *function, void *arguments, size_t index);

/* ---- Adding at run time ---- */

typedef struct refl_function_options {
    const char *name;
    const refl_type *owner;     ///< NULL for a plain function
    uint32_t flags;             ///< any but REFL_FUNCTION_ABSTRACT
    const refl_type *signature; ///< any struct, declared or built; NULL for no parameters
    const refl_type *result;    ///< NULL for void
    bool result_is_owned;       ///< for a string or a pointer
    refl_thunk *thunk;
    void *user;
    const char *doc; ///< may be NULL
} refl_function_options;

/// Registers a function, copying the strings. NULL with an error if the options do not fit
/// together, or the owner itself already has a function of that name. It is removed when the plugin
/// or library that added it is unloaded, reloaded or closed.
#define refl_add_function(...) refl_add_function_from(&refl_this_image, __VA_ARGS__)
const refl_function *refl_add_function_from(refl_image *image,
                                            const refl_function_options *options);

/// Removes a function that refl_add_function made. From then on it is not found, and calling it is
/// an error until one of its name, owner and flags is added. Calls that have begun run on. Fails
/// with REFL_ERROR_STATE if it was declared, or has been removed already.
refl_status refl_remove_function(const refl_function *function);

/* ---- Overriding ---- */

/// Has every call of an overridable function run `thunk` instead. Fails with REFL_ERROR_STATE if it
/// has an override already. If the thunk fails, so does a checked call; C code that called it as an
/// ordinary function gets the result's default, and the error is left in refl_last_error.
/// The override ends with the library that installed it.
#define refl_override(...) refl_override_from(&refl_this_image, __VA_ARGS__)
refl_status refl_override_from(refl_image *image, const refl_function *function, refl_thunk *thunk,
                               void *user);

/// Removes the override, if there is one. Calls that have begun run on.
void refl_remove_override(const refl_function *function);

/// The override, or NULL. Unless `user` is NULL, it gets the override's user data.
refl_thunk *refl_override_of(const refl_function *function, void **user);

/// For an override: runs the function's own body on what the thunk was given, or gives an event's
/// default. It fails if the function has been removed, or its body is a thunk that fails.
refl_status refl_call_original(const refl_function *function, void *self, void *arguments,
                               void *result);

/* ---- Interfaces ---- */

/// Whether `type` comes from REFL_INTERFACE. False for NULL.
bool refl_is_interface(const refl_type *type);

/// Whether `type`, or a base of it, claims the interface and has all of its methods.
bool refl_implements(const refl_type *type, const refl_type *contract);

/// The same as a status, whose error names the method that is missing or differs.
refl_status refl_check_implements(const refl_type *type, const refl_type *contract);

/// Stores up to `capacity` of the interfaces that `type` claims, and returns how many there are.
size_t refl_list_interfaces(const refl_type *type, const refl_type **interfaces, size_t capacity);

REFL_END_DECLARATIONS

#endif
