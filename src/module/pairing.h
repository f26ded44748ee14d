/// How the instances of one type become those of another, worked out once for each pair.
#ifndef REFL_MODULE_PAIRING_H
#define REFL_MODULE_PAIRING_H

#include "core/table.h"
#include "value/plan.h"

/// Bytes that move as they are.
typedef struct refl_stretch {
    size_t from, to, size;
} refl_stretch;

/// A property that is added (`from` is NULL), removed (`to` is NULL) or kept.
typedef struct refl_field_move {
    const refl_property *from, *to;
    struct refl_pairing *how; // of one that is kept
    bool owns;                // the added or removed one may hold memory
} refl_field_move;

typedef struct refl_pairing {
    refl_keyed link;
    const refl_type *from, *to; // the key
    const refl_plan *from_plan, *to_plan;
    bool as_is;                   // the same type, with nothing in it that could change
    struct refl_pairing *element; // found on first use

    // Of structs.
    refl_stretch *stretches;
    refl_field_move *fields; // first those that the stretches do not serve, tags before members
    size_t stretch_count, work_count, field_count;
    bool overlaid; // a stretch of plain members covers properties too
} refl_pairing;

/// Starts as `{0}`.
typedef struct refl_pairings {
    refl_arena arena;
    refl_keyed *table;
} refl_pairings;

/// NULL, with an error, if memory runs out or plain members would be lost.
refl_pairing *refl_pair(refl_pairings *pairings, const refl_type *from, const refl_type *to);

/// The pairing of two arrays', containers' or pointers' elements.
refl_pairing *refl_pair_elements(refl_pairings *pairings, refl_pairing *holders);

void refl_pairings_free(refl_pairings *pairings);

/// What takes the place of `type` once the reload in progress, if any, is done. NULL if that reload
/// removes it.
const refl_type *refl_heir_of(const refl_type *type);

/// Whether `notes` has `name` as a REFL_FORMERLY.
bool refl_was_named(const refl_note *notes, const char *name);

#endif
