#include "object/slots.h"

refl_status refl_slots_add(refl_slots *slots)
{
    if (slots->all.count >= UINT32_MAX)
        return refl_fail(REFL_ERROR_LIMIT, "the world is full");
    while (!slots->free) {
        refl_slot *slot = refl_pile_push(&slots->all, sizeof *slot);
        if (!slot)
            return REFL_ERROR_MEMORY;
        *slot = (refl_slot){0};
        slots->free = (uint32_t)(slots->all.count - 1);
    }
    return REFL_OK;
}
