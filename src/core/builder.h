/// What the parts of the builder share. Except where a comment says otherwise, they need the lock.
#ifndef REFL_CORE_BUILDER_H
#define REFL_CORE_BUILDER_H

#include "core/descriptor.h"

#include <refl/builder.h>

/// A list of notes that is being written. After a failure `status` keeps it, and adding to the list
/// does nothing.
typedef struct refl_notes {
    refl_arena *arena;
    refl_note *first, *last;
    refl_status status;
} refl_notes;

/// Adds `note` with copies of its texts and of the `extra` bytes at its `data`.
void refl_notes_add(refl_notes *notes, refl_note note);

/// Adds a note for each text in a list that ends with NULL, and may be NULL itself.
void refl_notes_add_each(refl_notes *notes, refl_note_kind kind, const char *const *texts);

/// Adds what every spec has. `flags` outside `allowed` are an error.
void refl_notes_add_common(refl_notes *notes, const char *doc, const refl_labels *labels,
                           uint32_t flags, uint32_t allowed);

/// Adds the hooks of a member, or of a type. `hooks` may be NULL.
void refl_notes_add_hooks(refl_notes *notes, const refl_hooks *hooks, bool of_member);

/// Add a member's default and its range, if it has them.
void refl_notes_add_default(refl_notes *notes, const refl_type *type, const refl_value *initial);
void refl_notes_add_range(refl_notes *notes, const refl_value *minimum, const refl_value *maximum);

/// Sets the offsets of `own`, which have their sizes and bit widths, and the size and alignment of
/// `type`: from the spec if it gives them, and otherwise as the compiler would.
refl_status refl_lay_out(refl_type *type, refl_property *own, const refl_struct_spec *spec);

/// A vector of `element` if `ops` is NULL, and otherwise a map that they work. It takes the lock.
const refl_type *refl_container_of(const refl_type *element, const refl_type *key,
                                   const struct refl_container_ops *ops);

/// Fails unless a struct or a container can hold `type` by value.
refl_status refl_check_holdable(const refl_type *type);

/// `type` with `self` wherever it has refl_self_type, or NULL with an error.
const refl_type *refl_substitute_self(const refl_type *type, const refl_type *self);

#endif
