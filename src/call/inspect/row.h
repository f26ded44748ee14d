/// What the files behind <refl/inspect.h> share.
#ifndef REFL_CALL_INSPECT_ROW_H
#define REFL_CALL_INSPECT_ROW_H

#include "core/descriptor.h"

#include <refl/inspect.h>

/// Fills in all that follows from the row's `detail.holder`, rules and place among its parents.
void refl_row_describe(refl_row *row);

/// Runs `action` on the row at `key`, and returns what that does.
typedef refl_status refl_row_action(const refl_row *row, void *context);
refl_status refl_with_row(refl_ref ref, refl_key key, refl_row_action *action, void *context);

/// Records an error whose subject and path are the row's.
REFL_COLD refl_status refl_fail_row(const refl_row *row, refl_status code, const char *cause);

/// Adds text to a label, cutting what does not fit.
void refl_label_append(refl_label *label, const char *text, size_t length);
void refl_label_add(refl_label *label, const char *text);

/// The text by which people know a struct, which is nil if it has none.
refl_value refl_title_of(refl_ref instance);

/// A bit for each word of a search, which may be NULL.
uint32_t refl_search_words(const char *search);

/// Those of `words` that the row's own texts lack.
uint32_t refl_search_missing(const refl_row *row, uint32_t words);

/// refl_row_methods with a status.
refl_status refl_list_buttons(const refl_row *row, const refl_function **methods, size_t capacity,
                              size_t *count);

/// How many channels the type has as a colour, or 0 if it cannot be one.
size_t refl_color_channels(const refl_type *type);

/// A channel from 0 to 1 as the nearest byte.
uint8_t refl_color_byte(float channel);

/// A default is a value that borrows from a descriptor, or nil for that of the type itself. These
/// give a part's default from that of the whole.
refl_value refl_member_default(const refl_type *owner, const refl_value *whole,
                               const refl_property *property);
refl_value refl_element_default(const refl_value *whole, size_t index);

/// Whether a property of that type has a default to go back to. `property` may be NULL.
bool refl_has_default(const refl_property *property, const refl_type *type);

REFL_INLINE bool refl_is_number_type(const refl_type *type)
{
    return type && type->kind >= REFL_KIND_INT && type->kind <= REFL_KIND_FLOAT;
}

REFL_INLINE bool refl_row_has_parts(const refl_row *row)
{
    return row->widget >= REFL_WIDGET_VECTOR;
}

#endif
