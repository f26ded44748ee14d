/// JSON Schema for the files of a type.
#ifndef REFL_SCHEMA_H
#define REFL_SCHEMA_H

#include <refl/type.h>

REFL_BEGIN_DECLARATIONS

/// Appends an indented JSON Schema (2020-12) that accepts what a strict refl_json_read of `type`
/// accepts, with its docs and defaults. It fails for a type that cannot be saved, and then
/// `out->size` is as it was. Safe from any thread.
refl_status refl_json_schema(const refl_type *type, refl_buffer *out);

REFL_END_DECLARATIONS

#endif
