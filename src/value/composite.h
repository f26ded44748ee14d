/// What getting and setting numbers and strings needs only for some types: those with hooks,
/// unions, maps, children or instances in values. Reaching it through this table keeps it out of a
/// program that has none. Whatever declares such a type, or uses anything else in this layer, links
/// assign.c, which fills the table in before main.
#ifndef REFL_VALUE_COMPOSITE_H
#define REFL_VALUE_COMPOSITE_H

#include "value/place.h"
#include "value/release.h"

typedef struct refl_composites {
    refl_status (*assign)(const refl_place *place, const refl_value *value);
    refl_status (*release)(const refl_type *type, void *instances, size_t count,
                           refl_extent extent);
    refl_status (*overwrite)(refl_walk *walk, const refl_place *place);
    void (*retarget)(refl_walk *walk);
    refl_status (*switch_tag)(refl_walk *walk, const refl_property *tag, char *owner,
                              refl_scalar *value);
    refl_status (*walk_accessor)(refl_walk *walk, refl_place *place, void *owner);
    refl_status (*walk_dynamic)(refl_walk *walk, refl_place *owner, const refl_value *name);
    refl_status (*walk_entry)(refl_walk *walk, refl_place *map, const refl_value *key);
} refl_composites;

/// NULL in a program that does not link them.
extern const refl_composites *refl_linked_composites;

#endif
