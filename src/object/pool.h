/// Where objects are stored: in pools of equal cells, each for one type in one world. That makes
/// spawning quick, keeps a type's objects together, and lets the collector tell which object an
/// address lies in without reading what it points to.
#ifndef REFL_OBJECT_POOL_H
#define REFL_OBJECT_POOL_H

#include "core/descriptor.h"

#include <refl/object.h>

/// What the layer knows of a type, in all worlds. It is in the type's REFL_CACHE_OBJECT slot.
typedef struct refl_class {
    size_t number;                     // its place in each world's `kin_by_class`
    struct refl_kin *kins;             // under the lock
    struct refl_signal_table *signals; // replaced atomically
} refl_class;

enum {
    REFL_POOL_FRACTION_BITS = 40 // enough to divide any offset in a pool by its cell size exactly
};

/// A cell is free when its `home` is NULL, and its `extras` then holds the next free cell.
typedef struct refl_pool {
    refl_home home;
    struct refl_kin *kin;
    struct refl_pool *next_open;
    char *cells;
    bool *reached; // for each cell, by the collection in progress; it spares reading the cell
    refl_object *free;
    size_t cell_size;
    uint64_t reciprocal;            // of the cell size, in fixed point
    size_t capacity, touched, held; // cells in all, ever used, and in use
} refl_pool;

/// The objects that have exactly one type in one world.
typedef struct refl_kin {
    const refl_type *type;
    refl_world *world;
    struct refl_kin *next_of_class; // under the lock
    refl_pool *open;                // the pools that have room
    refl_pile pools;                // of refl_pool *; NULL where one was freed, for cursors' sake
    size_t capacity;
    size_t living;
    size_t held; // with the destroyed ones; other threads read it
    bool has_empty_pool;
    const struct refl_plan *plain_plan; // its plan, if that is known to have only plain references
    // For reclaiming; see referrers.h.
    bool has_dead, is_searched;
    refl_pile referrers; // of refl_kin *
    size_t surveyed;
    uint32_t generation;
} refl_kin;

/// A pool in its world's list, which is sorted by address.
typedef struct refl_pool_span {
    uintptr_t start;
    refl_pool *pool;
} refl_pool_span;

REFL_INLINE refl_status refl_add_pointer(refl_pile *pointers, void *pointer)
{
    void **added = refl_pile_push(pointers, sizeof *added);
    if (added)
        *added = pointer;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

/// The type's class, or NULL with an error unless it is an object's type. Safe from any thread.
refl_class *refl_class_of(const refl_type *type);

REFL_INLINE refl_class *refl_class_ready(const refl_type *type)
{
    return REFL_LOAD_ACQUIRE(refl_cache_slot(type, REFL_CACHE_OBJECT));
}

/// The kin of a type that can be spawned, with an open pool, or NULL with an error.
refl_kin *refl_kin_with_room(refl_world *world, const refl_type *type);

/// Frees a kin's empty pools, but for one.
void refl_kin_trim(refl_kin *kin);

/// Frees every kin and pool of a world that holds no objects.
void refl_kins_free(refl_world *world);

/// How many objects of exactly that type there are in all worlds, with the destroyed ones that have
/// not been freed. Safe from any thread.
size_t refl_count_everywhere(const refl_type *type);

REFL_INLINE refl_pool *refl_pool_of(const refl_object *object)
{
    return (refl_pool *)object->detail.home;
}

REFL_INLINE refl_pool *refl_kin_pool(const refl_kin *kin, size_t index)
{
    return ((refl_pool **)kin->pools.items)[index];
}

REFL_INLINE refl_object *refl_pool_cell(const refl_pool *pool, size_t index)
{
    return (refl_object *)(void *)(pool->cells + index * pool->cell_size);
}

/// An uninitialised cell of the kin's first open pool. The caller sets its `home` to that pool's.
REFL_INLINE refl_object *refl_kin_take(refl_kin *kin)
{
    refl_pool *pool = kin->open;
    refl_object *cell = pool->free;
    if (cell)
        pool->free = (refl_object *)(void *)cell->detail.extras;
    else
        cell = refl_pool_cell(pool, pool->touched++);
    if (++pool->held == pool->capacity)
        kin->open = pool->next_open;
    REFL_STORE_RELAXED(&kin->held, kin->held + 1);
    REFL_UNPOISON(cell, pool->cell_size);
    return cell;
}

REFL_INLINE void refl_pool_give_back(refl_object *cell)
{
    refl_pool *pool = refl_pool_of(cell);
    refl_kin *kin = pool->kin;
    cell->detail.home = NULL;
    cell->detail.extras = (struct refl_extras *)(void *)pool->free;
    pool->free = cell;
    if (pool->held-- == pool->capacity) {
        pool->next_open = kin->open;
        kin->open = pool;
    }
    if (pool->held == 0)
        kin->has_empty_pool = true;
    REFL_STORE_RELAXED(&kin->held, kin->held - 1);
    REFL_POISON(cell + 1, pool->cell_size - sizeof *cell);
}

/// Whether `address` lies in a cell that the pool has used.
REFL_INLINE bool refl_pool_covers(const refl_pool *pool, const void *address)
{
    return (uintptr_t)address - (uintptr_t)pool->cells < pool->touched * pool->cell_size;
}

/// The pool that covers `address`, or NULL.
const refl_pool *refl_pool_around(const refl_world *world, const void *address);

/// The number of the cell that a covered address lies in.
REFL_INLINE size_t refl_pool_index(const refl_pool *pool, const void *address)
{
    const uint64_t offset = (uintptr_t)address - (uintptr_t)pool->cells;
    return (size_t)(offset * pool->reciprocal >> REFL_POOL_FRACTION_BITS);
}

#endif
