/// Windows has no aligned_alloc, because its free takes only what malloc gave. Users may put their
/// own blocks from malloc in owned members, so the few that need more alignment are listed here.
#include "core/memory.h"

#ifdef _WIN32
#include "core/mutex.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/// Starts a block from malloc that holds an aligned one.
typedef struct outer {
    void *inner;
    UT_hash_handle hh;
} outer;

static refl_mutex mutex = REFL_MUTEX_INIT;
static outer *outers;
static bool has_any; // read without the lock

// NOLINTBEGIN(readability-function-cognitive-complexity): the complexity is uthash's.
static bool add(outer *block)
{
    refl_mutex_lock(&mutex);
    HASH_ADD_PTR(outers, inner, block);
    const bool added = block->hh.tbl != NULL;
    REFL_STORE_RELAXED(&has_any, outers != NULL);
    refl_mutex_unlock(&mutex);
    return added;
}

static outer *take(void *inner)
{
    outer *block = NULL;
    refl_mutex_lock(&mutex);
    HASH_FIND_PTR(outers, &inner, block);
    if (block)
        HASH_DEL(outers, block);
    REFL_STORE_RELAXED(&has_any, outers != NULL);
    refl_mutex_unlock(&mutex);
    return block;
}
// NOLINTEND(readability-function-cognitive-complexity)

void *refl_system_aligned(size_t size, size_t align)
{
    outer *block = align <= PTRDIFF_MAX - size ? malloc(sizeof *block + align + size) : NULL;
    if (!block)
        return NULL;
    block->inner = (char *)(block + 1) + (-(uintptr_t)(block + 1) & (align - 1));
    if (add(block))
        return block->inner;
    free(block);
    return NULL;
}

void refl_system_free(void *block)
{
    const bool may_be_inner =
        REFL_LOAD_RELAXED(&has_any) && (uintptr_t)block % (2 * REFL_BASIC_ALIGN) == 0;
    outer *whole = may_be_inner ? take(block) : NULL;
    free(whole ? whole : block);
}
#endif
