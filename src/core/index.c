#include "core/index.h"

enum {
    SMALL = 32,  // up to here, four slots a name make a seed without collisions easy to find
    TUNED = 512, // past this many names, no seed is much better than another
    SEEDS = 96,
};

const refl_property refl_no_entry = {.detail = {.key.length = SIZE_MAX, .short_length = UINT8_MAX}};
const refl_name *refl_no_slots[2] = {REFL_NO_NAME, REFL_NO_NAME};

static uint64_t seed_number(unsigned number)
{
    return refl_mix(refl_mix(number + 1)) | 1;
}

static void clear(refl_index *index)
{
    for (size_t at = 0; at <= UINT64_MAX >> index->shift; at++)
        index->slots[at] = REFL_NO_NAME;
}

REFL_COLD refl_status refl_index_init(refl_index *index, refl_arena *arena, unsigned bits)
{
    const refl_name **slots = refl_arena_array(arena, (size_t)1 << bits, sizeof(const refl_name *));
    if (!slots)
        return REFL_ERROR_MEMORY;
    *index = (refl_index){slots, seed_number(0), 64 - bits};
    clear(index);
    return REFL_OK;
}

/// Fills the index, and returns how many names missed their first slot. Stops at `enough` of those.
REFL_COLD static size_t fill(refl_index *index, const char *items, size_t count, size_t stride,
                             size_t enough)
{
    size_t displaced = 0;
    clear(index);
    for (size_t i = 0; i < count && displaced < enough; i++) {
        const refl_name *name = (const void *)(items + i * stride);
        const refl_name **slot = refl_index_slot(index, name);
        displaced += slot != &index->slots[refl_index_home(index, name)];
        if (*slot == REFL_NO_NAME)
            *slot = name;
    }
    return displaced;
}

REFL_COLD refl_status refl_index_build(refl_index *index, refl_arena *arena, const void *items,
                                       size_t count, size_t stride)
{
    const size_t slots = count * (count > SMALL && count <= TUNED ? 8 : 4);
    REFL_TRY(refl_index_init(index, arena, 64 - refl_leading_zeros64((slots - (slots > 0)) | 1)));
    size_t fewest = SIZE_MAX;
    uint64_t best = index->seed;
    for (unsigned number = 0; count <= TUNED && fewest > 0 && number < SEEDS; number++) {
        index->seed = seed_number(number);
        const size_t displaced = fill(index, items, count, stride, fewest);
        if (displaced < fewest) {
            fewest = displaced;
            best = index->seed;
        }
    }
    index->seed = best;
    fill(index, items, count, stride, SIZE_MAX);
    return REFL_OK;
}

const void *refl_index_find(const refl_index *index, const char *text, size_t length)
{
    const refl_name name = refl_name_of(text, length);
    const refl_name *stored = REFL_LOAD_ACQUIRE(refl_index_slot(index, &name));
    // Another thread may have filled the empty slot since.
    return refl_name_equal(stored, &name) ? stored : NULL;
}
