/// Keeps the references in a walk's root from leading to what a write is about to end.
#include "value/place.h"
#include "value/reach.h"

bool refl_walk_watches(const refl_walk *walk, const refl_type *type)
{
    return refl_may_refer(walk->root.type, type);
}

refl_status refl_walk_doom(refl_walk *walk, const refl_type *type, void *instances, size_t count)
{
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        return refl_failure();
    if (!plan->owns || plan->flat || !refl_walk_watches(walk, type))
        return REFL_OK;
    return refl_doom(&walk->relocations, type, instances, count);
}

typedef struct overwrite {
    refl_walk *walk;
    const refl_place *place;
    refl_pile parts; // of refl_relocation, to NULL
} overwrite;

static bool is_in_place(const overwrite *o, const void *address)
{
    return (uintptr_t)address - (uintptr_t)o->place->ptr < o->place->type->size;
}

/// Parts are met from the outside in, so one that lies in the last adds nothing.
static refl_status note_part(void *context, void *start, size_t size)
{
    overwrite *o = context;
    const refl_relocation *last =
        o->parts.count ? (refl_relocation *)o->parts.items + o->parts.count - 1 : NULL;
    if (!is_in_place(o, start) || (last && (uintptr_t)start - last->from < last->size))
        return REFL_OK;
    return refl_relocation_add(&o->parts, start, size, NULL);
}

static refl_status note_orphan(void *context, const refl_type *type, void *slot)
{
    overwrite *o = context;
    if (refl_relocated(&o->parts, refl_reference_get(type, slot)) || is_in_place(o, slot) ||
        !refl_relocated(&o->walk->relocations, slot))
        return REFL_OK;
    refl_orphan *orphan = refl_pile_push(&o->walk->orphans, sizeof *orphan);
    if (orphan)
        *orphan = (refl_orphan){type, slot};
    return orphan ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_walk_overwrite(refl_walk *walk, const refl_place *place)
{
    const refl_type *type = place->type;
    REFL_TRY(refl_walk_doom(walk, type, place->ptr, 1));
    if (refl_plan_ready(type)->flat || !refl_walk_watches(walk, type))
        return REFL_OK;
    // The new contents may refer to the same addresses and mean it, so these go by slot.
    overwrite o = {.walk = walk, .place = place};
    refl_status status =
        refl_trace(type, place->ptr, 1, &(refl_tracer){.part = note_part, .context = &o});
    if (status == REFL_OK && o.parts.count > 0) {
        refl_relocations_sort(&o.parts);
        refl_relocations_sort(&walk->relocations);
        status = refl_trace(walk->root.type, walk->root.ptr, 1,
                            &(refl_tracer){.reference = note_orphan, .context = &o});
    }
    refl_pile_free(&o.parts);
    return status;
}

void refl_walk_retarget(refl_walk *walk)
{
    for (size_t i = 0; i < walk->orphans.count; i++) {
        const refl_orphan *orphan = (refl_orphan *)walk->orphans.items + i;
        refl_reference_set(orphan->type, orphan->slot, NULL);
    }
    refl_retarget(walk->root, &walk->relocations);
    walk->orphans.count = walk->relocations.count = 0;
}
