/// References inside a value, as JSON Pointers (RFC 6901) into its document.
#ifndef REFL_SERIAL_LINKS_H
#define REFL_SERIAL_LINKS_H

#include "serial/walk.h"

/// Appends the pointer from `root` to the `target` at `address`. `blocks` starts as `{0}`, keeps a
/// map of the value's memory for later calls, and is freed as a pile.
refl_status refl_link_to(refl_pile *blocks, refl_spot root, size_t max_depth,
                         const refl_type *target, const void *address, refl_buffer *out);

/// The address of the `target` that a pointer leads to. `step` is a buffer to work in.
refl_status refl_link_follow(refl_spot root, refl_string pointer, const refl_type *target,
                             refl_buffer *step, void **address);

/// Appends the text that a map's key has in JSON.
refl_status refl_map_key_text(const refl_form *key, const void *bytes, size_t size,
                              refl_buffer *out);

/// The integer or constant, as a scalar of the key's type, that such text stands for.
refl_status refl_map_key_parse(const refl_form *key, refl_string text, refl_scalar *scalar);

#endif
