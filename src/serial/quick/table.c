#include "serial/quick/table.h"

#include <string.h>

enum {
    MOST_BITS = 12,
    SEEDS = 32, // to try for a table in which no two names share a slot
};

/// Gives how many names found their slot taken.
static size_t fill(const refl_guess_table *table, uint16_t *slots, size_t size,
                   const refl_pile *names)
{
    const refl_string *name = names->items;
    size_t clashes = 0;
    memset(slots, 0, size * sizeof *slots);
    for (size_t i = names->count < size ? names->count : size; i-- > 0;) {
        if (!name[i].text)
            continue;
        uint16_t *slot = &slots[refl_guess_slot(table, name[i])];
        clashes += *slot != 0;
        *slot = (uint16_t)i;
    }
    return clashes;
}

/// Sets `*is_exact` if no two names share a slot.
static refl_status build(refl_guess_table *table, refl_arena *arena, const refl_pile *names,
                         uint64_t start, bool *is_exact)
{
    unsigned bits = 1;
    while (bits < MOST_BITS && (size_t)1 << bits < 8 * names->count)
        bits++;
    uint16_t *slots = refl_arena_array(arena, (size_t)1 << bits, sizeof *slots);
    if (!slots)
        return REFL_ERROR_MEMORY;
    *table = (refl_guess_table){REFL_GOLDEN, 64 - bits, slots, start};
    for (int tries = 1;
         !(*is_exact = fill(table, slots, (size_t)1 << bits, names) == 0) && tries < SEEDS; tries++)
        table->seed = refl_mix(table->seed) | 1;
    return REFL_OK;
}

REFL_COLD refl_status refl_guess_table_build(refl_guess_table *table, refl_arena *arena,
                                             const refl_pile *names)
{
    bool is_exact = false;
    return build(table, arena, names, 0, &is_exact);
}

REFL_COLD refl_status refl_guess_table_shorten(refl_guess_table *table, refl_arena *arena,
                                               const refl_pile *names, size_t suffix)
{
    const refl_string *name = names->items;
    size_t length = sizeof table->start;
    for (size_t i = 0; i < names->count; i++)
        if (name[i].text && name[i].length + suffix < length)
            length = name[i].length + suffix;
    refl_guess_table shorter;
    bool is_exact = false;
    REFL_TRY(build(&shorter, arena, names, refl_load64(refl_mask_of_first((unsigned)length)),
                   &is_exact));
    if (is_exact)
        *table = shorter;
    return REFL_OK;
}
