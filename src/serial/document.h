/// Parts of a value as documents. References in a part are pointers from `root`.
#ifndef REFL_SERIAL_DOCUMENT_H
#define REFL_SERIAL_DOCUMENT_H

#include "serial/form.h"

/// A value that parts are written from. While it lasts, the value's references must stay as they
/// are. `blocks` starts as `{0}` and is freed as a pile; see refl_link_to.
typedef struct refl_source {
    refl_ref root;
    const refl_write_options *options;
    refl_pile blocks;
} refl_source;

/// A part of a value.
typedef struct refl_part {
    const refl_form *form;
    char *at;
    const void *base;          // see refl_base_of
    const refl_field *proxied; // a bit-field or an accessor, whose owner is then `at`
} refl_part;

/// Replaces `*document`, or leaves it as it was. A field is written even if a file omits it.
refl_status refl_part_write(refl_source *source, const refl_part *part, refl_value *document);

/// Reads JSON into a document whose numbers later read just as their text would. `decimals` keeps
/// that text, and must outlast the document and its copies, which the user must never see.
refl_status refl_json_read_exactly(refl_value *document, const char *text, size_t size,
                                   const refl_read_options *options, refl_arena *decimals);

/// refl_load, which with `decimals` reads JSON into a refl_value in that way.
refl_status refl_load_exactly(refl_ref ref, const char *path, const refl_read_options *options,
                              refl_arena *decimals);

/// Gives 0.1f as 0.1, as JSON does, unless rounding that once more would miss the float.
double refl_float_as_written(float value);

#endif
