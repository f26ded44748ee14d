/// Making a JSON Schema. It is put down as rough JSON, with a comma after every item, and tidied
/// at the end. After a failure nothing more is put down, so callers check `status` only to stop.
#ifndef REFL_SERIAL_SCHEMA_H
#define REFL_SERIAL_SCHEMA_H

#include "serial/form.h"

typedef struct refl_schema {
    refl_status status;
    refl_buffer text;
    refl_pile definitions, type_names;
    size_t depth;
} refl_schema;

/// A value in a file, with all that decides what it may be.
typedef struct refl_slot {
    const refl_form *form;
    const void *base;              // as in form.h
    const refl_property *property; // NULL for an element or the root
} refl_slot;

/// Keeps the first failure, and says whether there has been none.
REFL_INLINE bool refl_schema_ok(refl_schema *s, refl_status status)
{
    if (s->status == REFL_OK)
        s->status = status;
    return s->status == REFL_OK;
}

/// Appends `format`, in which ' stands for " and these take an argument:
///     %s  a string, quoted           %n  a refl_number
///     %p  one for use in a pattern   %v  a `const refl_value *`
///     %r  one as it is               %z  a size_t
void refl_schema_put(refl_schema *s, const char *format, ...);

/// Puts `description`, if there is a REFL_DOC among `notes`.
void refl_schema_doc(refl_schema *s, const refl_note *notes);

/// Appends the finished text to `out`.
refl_status refl_schema_tidy(const refl_schema *s, refl_buffer *out);

/* ---- These put keywords into the object that is open. ---- */

/// What the slot may hold, as a `$ref` if other slots may be the same.
void refl_schema_slot(refl_schema *s, refl_slot slot);

void refl_schema_scalar(refl_schema *s, refl_slot slot);
void refl_schema_struct(refl_schema *s, refl_slot slot);
void refl_schema_child(refl_schema *s, const refl_form *pointer);

/// What the keys of a map may be, if they are integers or constants.
void refl_schema_number_keys(refl_schema *s, const refl_form *key);

/// What a `const refl_type *` may hold. `base` may be NULL.
void refl_schema_type(refl_schema *s, const refl_type *base);

/* ---- These put items into the list that is open. ---- */

/// Every way to write `value` as a bool, an integer or an enum.
void refl_schema_spellings(refl_schema *s, const refl_form *form, int64_t value);

/// The names that lead to `type` among those derived from `base`.
void refl_schema_type_names(refl_schema *s, const refl_type *type, const refl_type *base);

/// The greatest value of an integer with that tag.
uint64_t refl_schema_most(unsigned tag);

#endif
