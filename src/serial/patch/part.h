/// The parts of a value, reached by the keys and indices of its file without writing that file.
#ifndef REFL_SERIAL_PATCH_PART_H
#define REFL_SERIAL_PATCH_PART_H

#include "serial/document.h"

typedef enum refl_outline {
    REFL_OUTLINE_LEAF, // or something whose inside only the writer and the reader know
    REFL_OUTLINE_OBJECT,
    REFL_OUTLINE_ARRAY,
} refl_outline;

typedef enum refl_presence {
    REFL_PRESENCE_UNKNOWN, // only the writer can tell
    REFL_PRESENCE_ABSENT,
    REFL_PRESENCE_PRESENT,
} refl_presence;

/// A whole value. Its `form` is NULL, with an error, on failure.
refl_part refl_part_of(refl_ref ref);

/// Goes on through owned pointers and values to the struct or container that they hold.
refl_status refl_part_open(refl_part *part, refl_outline *outline);

/// These take a part that has been opened.
refl_part refl_part_field(const refl_part *owner, const refl_field *field);
refl_part refl_part_element(const refl_part *array, size_t index);
refl_status refl_part_find(const refl_part *object, refl_string key, refl_part *child,
                           refl_presence *presence);

/// A field, whose `at` is NULL unless a file shows it.
refl_status refl_part_member(const refl_part *owner, const refl_field *field, refl_part *member);

/// The map in a struct's REFL_REST member, opened. Its `form` stays NULL if there is none.
refl_status refl_part_rest(const refl_part *owner, refl_part *rest);

/// The live field that is written under `key`, not counting former keys; or NULL.
const refl_field *refl_part_field_at(const refl_part *owner, refl_string key);

/// Turns `*key`, which is terminated, into the bytes of a key of the map, using `room`. `*valid` is
/// false if the writer gives that text to no key.
refl_status refl_part_key(const refl_part *map, refl_string *key, refl_scalar *room, bool *valid);

#endif
