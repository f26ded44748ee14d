/// One object as a resource file has it; see format.h. Errors have a path, and no subject.
#ifndef REFL_RESOURCE_ENTRY_H
#define REFL_RESOURCE_ENTRY_H

#include "core/table.h"

#include <refl/serial.h>

/// It borrows from the file's document. What the file leaves out is NULL.
typedef struct refl_resource_entry {
    const refl_type *type;
    const refl_value *properties, *metadata, *embedded;
} refl_resource_entry;

/// Checks an entry's keys and finds its type. Only the file's own entry may embed others. `names`
/// is as in refl_type_of_name.
refl_status refl_entry_open(refl_resource_entry *entry, const refl_value *document, bool may_embed,
                            refl_pile *names);

/// The document of the embedded object with that name, or NULL with an error.
const refl_value *refl_entry_embedded(const refl_resource_entry *entry, refl_string name);

/// Reads the entry's metadata into an empty table, which the caller frees even on failure.
refl_status refl_entry_read_metadata(const refl_resource_entry *entry, refl_keyed **table,
                                     const refl_read_options *options);

/// Reads the entry's properties, all or nothing.
refl_status refl_entry_read_properties(const refl_resource_entry *entry, refl_ref object,
                                       const refl_read_options *options);

#endif
