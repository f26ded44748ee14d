/// A table of numbered places whose generations tell one tenant from the next. Objects and
/// connections each have one in their world.
#ifndef REFL_OBJECT_SLOTS_H
#define REFL_OBJECT_SLOTS_H

#include "core/memory.h"

typedef struct refl_slot {
    void *item; // NULL while it is free
    uint32_t generation;
    uint32_t next; // in the list of free slots, or in a list of its tenant's owner
} refl_slot;

/// Starts as `{0}`. No tenant gets slot 0, which ends lists.
typedef struct refl_slots {
    refl_pile all;
    uint32_t free;
} refl_slots;

REFL_INLINE refl_slot *refl_slot_at(const refl_slots *slots, size_t number)
{
    return (refl_slot *)slots->all.items + number;
}

REFL_NOINLINE refl_status refl_slots_add(refl_slots *slots);

/// Makes sure that refl_slots_take has a slot to give.
REFL_INLINE refl_status refl_slots_reserve(refl_slots *slots)
{
    return REFL_LIKELY(slots->free) ? REFL_OK : refl_slots_add(slots);
}

REFL_INLINE uint32_t refl_slots_take(refl_slots *slots, void *item)
{
    const uint32_t number = slots->free;
    refl_slot *slot = refl_slot_at(slots, number);
    slots->free = slot->next;
    slot->item = item;
    return number;
}

/// The tenant, or NULL if that generation has ended.
REFL_INLINE void *refl_slots_find(const refl_slots *slots, uint32_t number, uint32_t generation)
{
    if (number >= slots->all.count)
        return NULL;
    const refl_slot *slot = refl_slot_at(slots, number);
    return slot->generation == generation ? slot->item : NULL;
}

/// Frees a slot whose generation has been advanced. One that has no generations left is retired.
REFL_INLINE void refl_slots_give_back(refl_slots *slots, uint32_t number)
{
    refl_slot *slot = refl_slot_at(slots, number);
    slot->item = NULL;
    if (REFL_LIKELY(slot->generation != UINT32_MAX)) {
        slot->next = slots->free;
        slots->free = number;
    }
}

#endif
