/// uthash, set up to use refl's allocator and to survive running out of memory: after an add that
/// failed, the item's `hh.tbl` is NULL.
#ifndef REFL_CORE_TABLE_H
#define REFL_CORE_TABLE_H

#include "core/memory.h"

/// A hash of any bytes. It is seeded for each process, so a file cannot pick keys that collide.
unsigned refl_hash_key(const void *key, size_t length);

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = refl_hash_key(key, length))
#define uthash_malloc(size) refl_allocate(size, REFL_BASIC_ALIGN)
#define uthash_free(block, size) refl_free(block)
#include <uthash.h>

// Most maps are small.
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS 8U
#define HASH_INITIAL_NUM_BUCKETS_LOG2 3U

/// An item of a table keyed by bytes. It is the first member of what the table holds.
typedef struct refl_keyed {
    UT_hash_handle hh;
} refl_keyed;

/// uthash's macros are large, so they are expanded once, here. `key` must outlive the item.
refl_keyed *refl_table_find(const refl_keyed *table, const void *key, size_t length);
refl_status refl_table_add(refl_keyed **table, refl_keyed *item, const void *key, size_t length);
void refl_table_remove(refl_keyed **table, refl_keyed *item);

#endif
