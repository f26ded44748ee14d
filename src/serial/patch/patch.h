/// Applying operations to a value.
#ifndef REFL_SERIAL_PATCH_PATCH_H
#define REFL_SERIAL_PATCH_PATCH_H

#include <refl/patch.h>

/// refl_patch_with for a patch that has been read. It leaves `on_change` to the caller. With
/// `guarded`, an `add` that would overwrite a key fails with REFL_ERROR_STATE.
refl_status refl_patch_apply(refl_ref target, const refl_value *operations, bool guarded,
                             const refl_patch_options *options);

/// Gives `*document`, which is nil, what a file of `target` holds at `*pointer`. Where it holds
/// nothing, the pointer is cut back until it does. Finalise the document whatever the outcome.
refl_status refl_patch_excerpt(refl_ref target, refl_string *pointer, refl_value *document,
                               const refl_write_options *options);

/// Appends a pointer to a part that holds all that writing a number or a string at `key` changes.
refl_status refl_patch_scope(refl_ref target, refl_key key, refl_buffer *pointer);

/// A pointer without its last step.
REFL_INLINE refl_string refl_pointer_parent(refl_string pointer)
{
    while (pointer.length > 0 && pointer.text[--pointer.length] != '/') {
    }
    return pointer;
}

#endif
