/// An object's named values.
#ifndef REFL_OBJECT_METADATA_H
#define REFL_OBJECT_METADATA_H

#include "core/table.h"
#include "object/world.h"

/// One whose value has become nil, because it was an object that is gone, counts as absent.
typedef struct refl_datum {
    refl_keyed link;
    refl_value value;
    char name[];
} refl_datum;

/// The first of a table's data, and the one after `datum`, oldest first; NULL after the last.
REFL_INLINE refl_datum *refl_first_datum(const refl_extras *extras)
{
    return extras ? (refl_datum *)extras->metadata : NULL;
}

REFL_INLINE refl_datum *refl_next_datum(const refl_datum *datum)
{
    return datum->link.hh.next;
}

/// Adds a datum to a table that lacks the name. It takes `value`, unless this fails.
refl_status refl_metadata_adopt(refl_keyed **table, const char *name, refl_value value);

/// Exchanges an object's table, which is in its extras, for another. It cannot fail.
void refl_metadata_swap(refl_world *world, refl_extras *extras, refl_keyed **table);

void refl_metadata_free(refl_keyed **table);

/// Frees the metadata of an object that is being freed.
void refl_metadata_end(refl_extras *extras);

#endif
