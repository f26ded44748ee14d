/// Which functions exist, and which declarations are of the same one. Except where a comment says
/// otherwise, these functions need the lock.
#ifndef REFL_CALL_REGISTRY_H
#define REFL_CALL_REGISTRY_H

#include "core/descriptor.h"
#include "core/table.h"

#include <refl/call.h>

/// All that a call needs. It is immutable, so a call that has begun never sees a reload.
typedef struct refl_version {
    refl_code code;
    refl_thunk *body;       // what an override replaces, with `body_user`; NULL if there is none
    void *user, *body_user; // the first goes with `code.thunk`
    const refl_type *signature;
    const refl_property *declared_result; // has the function's attributes; NULL if made at run time
    const refl_type *given_result;
    const refl_note *notes;
    bool returns, keeps_result; // it is not void; a struct that it returns stays its own
    bool is_fallible;
    bool is_quick;           // it cannot fail, and returns nothing or a number
    refl_pack_room defaults; // of the last parameters, for call sites that leave those out
    const char *source;
    refl_inlet *inlets; // room for one for each parameter
} refl_version;

/// The private side of a refl_function.
typedef struct refl_handle {
    refl_function function;
    struct refl_handle *later;  // the next to have registered
    struct refl_handle *rival;  // another of the same name, whatever its owner
    refl_function_node *nodes;  // the first is the one in use; NULL once it is retired
    const refl_image *added_by; // at run time; NULL once it has been removed
    bool is_ambiguous;          // it only stands in a table for several of one name
    uint32_t override_serial;   // odd while the override is changing
    void *override_user;
    const refl_image *overridden_by;
    struct { // what a plugin that is being opened has added
        const refl_image *image;
        const refl_version *version;
    } staged;
    const refl_version *previous; // the last before a reload, for which any override was made
} refl_handle;

/// The code of a function that is not built yet, or is retired.
extern const refl_version refl_no_version;

REFL_INLINE refl_handle *refl_handle_of(const refl_function *function)
{
    return refl_unconst(function);
}

REFL_INLINE bool refl_handle_is_live(const refl_handle *handle)
{
    return handle->nodes || handle->added_by;
}

/// Enters what has registered since. After a failure the next call carries on.
refl_status refl_functions_update(void);

/// The first function to have registered, and the first with that name.
refl_handle *refl_first_handle(void);
refl_handle *refl_handles_named(const char *name, size_t length);

/// A new handle that is not live yet, or NULL with an error.
refl_handle *refl_handle_new(const char *name, size_t length, const refl_type *owner,
                             uint32_t flags);

/// Makes `version`, which may be &refl_no_version, the one that calls run.
void refl_publish_version(refl_handle *handle, const refl_version *version);

/// Makes a function that is added at run time live, or with NULL for both retires it.
void refl_set_added(refl_handle *handle, const refl_image *image, const refl_version *version);

/// Has the registry hear when that image goes. It takes no lock.
void refl_follow_image(refl_image *image);

/// Fails for the first method whose owner is not a reflected type.
refl_status refl_check_owners(void);

/// Stores up to `capacity` of the live functions and methods whose code is in that module, and
/// returns how many there are. NULL is the program. It takes the lock.
size_t refl_functions_of_module(const struct refl_module *module, const refl_function **functions,
                                size_t capacity);

#endif
