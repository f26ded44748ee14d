#include "core/table.h"

#include "core/hash.h"

#include <limits.h>

unsigned refl_hash_key(const void *key, size_t length)
{
    static const char placed_at_random = 0;
    const uint64_t seed = refl_mix((uintptr_t)&placed_at_random);
    return (unsigned)refl_mix(refl_hash_bytes(seed, key, length));
}

// NOLINTBEGIN(readability-function-cognitive-complexity): the complexity is uthash's.
refl_keyed *refl_table_find(const refl_keyed *table, const void *key, size_t length)
{
    refl_keyed *found = NULL;
    if (length <= UINT_MAX)
        HASH_FIND(hh, table, key, (unsigned)length, found);
    return found;
}

refl_status refl_table_add(refl_keyed **table, refl_keyed *item, const void *key, size_t length)
{
    if (length > UINT_MAX || HASH_COUNT(*table) == UINT_MAX)
        return refl_fail(REFL_ERROR_LIMIT, "a table is limited to 4 Gi keys of 4 GiB each");
    HASH_ADD_KEYPTR(hh, *table, key, (unsigned)length, item);
    if (!item->hh.tbl)
        return refl_fail_memory();
    // uthash waits for a chain of ten. If this finds no memory, the table only stays slower.
    UT_hash_table *buckets = item->hh.tbl;
    int failed = 0;
    if (buckets->num_items > buckets->num_buckets)
        HASH_EXPAND_BUCKETS(hh, buckets, failed);
    (void)failed;
    return REFL_OK;
}

void refl_table_remove(refl_keyed **table, refl_keyed *item)
{
    HASH_DELETE(hh, *table, item);
}
// NOLINTEND(readability-function-cognitive-complexity)
