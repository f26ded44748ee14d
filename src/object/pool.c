#include "object/pool.h"

#include "core/lock.h"
#include "object/world.h"

#include <string.h>

enum {
    FIRST_POOL_CELLS = 4,
    LARGEST_POOL_BYTES = 1 << REFL_POOL_FRACTION_BITS / 2,
};

static refl_class *add_class(const refl_type *type)
{
    static size_t classes;
    refl_arena arena = {0};
    refl_class *class = REFL_ARENA_NEW(&arena, refl_class);
    if (class) {
        class->number = classes++;
        REFL_STORE_RELEASE(refl_cache_slot(type, REFL_CACHE_OBJECT), class);
    }
    refl_arena_close(&arena, class != NULL);
    return class;
}

refl_class *refl_class_of(const refl_type *type)
{
    refl_class *class = refl_class_ready(type);
    if (class)
        return class;
    if (!(type->flags & REFL_FLAG_IDENTITY)) {
        refl_fail(REFL_ERROR_TYPE,
                  "%s is not an object; start it with REFL_BASE(refl_object, object)", type->name);
        return NULL;
    }
    refl_lock();
    if (!(class = refl_class_ready(type)))
        class = add_class(type);
    refl_unlock();
    return class;
}

static refl_status check_spawnable(const refl_type *type)
{
    if (type->flags & REFL_FLAG_ABSTRACT)
        return refl_fail(REFL_ERROR_TYPE, "%s is abstract", type->name);
    if (type->flags & REFL_FLAG_FLEXIBLE)
        return refl_fail(REFL_ERROR_TYPE, "%s ends in a flexible array, so its size is unknown",
                         type->name);
    if (type->align < REFL_ALIGNOF(refl_object))
        return refl_fail(REFL_ERROR_TYPE, "%s is packed, which an object cannot be", type->name);
    return REFL_OK;
}

static refl_kin *kin_of(refl_world *world, const refl_type *type)
{
    refl_class *class = refl_class_of(type);
    if (!class || check_spawnable(type) != REFL_OK)
        return NULL;
    while (world->kin_by_class.count <= class->number)
        if (refl_add_pointer(&world->kin_by_class, NULL) != REFL_OK)
            return NULL;
    refl_kin **place = (refl_kin **)world->kin_by_class.items + class->number;
    if (*place)
        return *place;
    refl_kin *kin = refl_allocate(sizeof *kin, REFL_ALIGNOF(refl_kin));
    if (!kin || refl_add_pointer(&world->kins, kin) != REFL_OK) {
        refl_free(kin);
        return NULL;
    }
    refl_lock();
    *kin = (refl_kin){.type = type, .world = world, .next_of_class = class->kins};
    class->kins = kin;
    refl_unlock();
    return *place = kin;
}

/// The last span that starts at or before `address`, or else the first. There must be one.
static refl_pool_span *span_near(const refl_world *world, uintptr_t address)
{
    refl_pool_span *first = world->spans.items;
    for (size_t count = world->spans.count; count > 1; count -= count / 2)
        first += (size_t)(first[count / 2].start <= address) * (count / 2);
    return first;
}

static refl_status add_span(refl_world *world, refl_pool *pool)
{
    refl_pool_span *at = refl_pile_push(&world->spans, sizeof *at);
    if (!at)
        return REFL_ERROR_MEMORY;
    for (; at != world->spans.items && at[-1].start > (uintptr_t)pool->cells; at--)
        *at = at[-1];
    *at = (refl_pool_span){(uintptr_t)pool->cells, pool};
    return REFL_OK;
}

static void remove_span(refl_world *world, const refl_pool *pool)
{
    refl_pool_span *at = span_near(world, (uintptr_t)pool->cells);
    const refl_pool_span *end = (refl_pool_span *)world->spans.items + --world->spans.count;
    memmove(at, at + 1, (size_t)(end - at) * sizeof *at);
}

/// Each pool doubles the kin's room, up to a size.
static refl_pool *new_pool(refl_kin *kin)
{
    const refl_type *type = kin->type;
    const size_t most = type->size < LARGEST_POOL_BYTES ? LARGEST_POOL_BYTES / type->size : 1;
    const size_t wanted = kin->capacity > FIRST_POOL_CELLS ? kin->capacity : FIRST_POOL_CELLS;
    const size_t capacity = wanted < most ? wanted : most;
    const size_t front = refl_align_up(sizeof(refl_pool) + capacity * sizeof(bool), type->align);
    refl_pool *pool = refl_allocate(front + capacity * type->size, type->align);
    if (pool)
        *pool = (refl_pool){
            .home = {type, kin->world},
            .kin = kin,
            .cells = (char *)pool + front,
            .reached = (bool *)(pool + 1),
            .cell_size = type->size,
            .reciprocal =
                capacity > 1 ? (UINT64_C(1) << REFL_POOL_FRACTION_BITS) / type->size + 1 : 0,
            .capacity = capacity};
    return pool;
}

static refl_status add_pool(refl_kin *kin)
{
    size_t vacant = 0;
    while (vacant < kin->pools.count && refl_kin_pool(kin, vacant))
        vacant++;
    if (vacant == kin->pools.count)
        REFL_TRY(refl_add_pointer(&kin->pools, NULL));
    refl_pool *pool = new_pool(kin);
    if (!pool || add_span(kin->world, pool) != REFL_OK) {
        refl_free(pool);
        return REFL_ERROR_MEMORY;
    }
    ((refl_pool **)kin->pools.items)[vacant] = kin->open = pool;
    kin->capacity += pool->capacity;
    return REFL_OK;
}

refl_kin *refl_kin_with_room(refl_world *world, const refl_type *type)
{
    refl_kin *kin = kin_of(world, type);
    return kin && (kin->open || add_pool(kin) == REFL_OK) ? kin : NULL;
}

static void free_pool(refl_pool *pool)
{
    REFL_UNPOISON(pool->cells, pool->capacity * pool->cell_size);
    refl_free(pool);
}

void refl_kin_trim(refl_kin *kin)
{
    refl_pool *spare = NULL;
    for (refl_pool *pool = kin->open; pool; pool = pool->next_open)
        if (pool->held == 0 && (!spare || pool->capacity > spare->capacity))
            spare = pool;
    kin->open = NULL;
    kin->has_empty_pool = false;
    for (size_t i = kin->pools.count; i-- > 0;) {
        refl_pool *pool = refl_kin_pool(kin, i);
        if (pool && pool->held == 0 && pool != spare) {
            ((refl_pool **)kin->pools.items)[i] = NULL;
            kin->capacity -= pool->capacity;
            remove_span(kin->world, pool);
            free_pool(pool);
        } else if (pool && pool->held < pool->capacity) {
            pool->next_open = kin->open;
            kin->open = pool;
        }
    }
    if (spare) {
        spare->free = NULL;
        spare->touched = 0;
    }
}

static void free_kin(refl_kin *kin)
{
    refl_lock();
    refl_kin **at = &refl_class_ready(kin->type)->kins;
    while (*at != kin)
        at = &(*at)->next_of_class;
    *at = kin->next_of_class;
    refl_unlock();
    refl_pile_free(&kin->pools);
    refl_pile_free(&kin->referrers);
    refl_free(kin);
}

void refl_kins_free(refl_world *world)
{
    for (size_t i = 0; i < world->spans.count; i++)
        free_pool(((refl_pool_span *)world->spans.items)[i].pool);
    for (size_t i = 0; i < world->kins.count; i++)
        free_kin(refl_world_kin(world, i));
    refl_pile_free(&world->spans);
    refl_pile_free(&world->kins);
    refl_pile_free(&world->kin_by_class);
}

size_t refl_count_everywhere(const refl_type *type)
{
    const refl_class *class = refl_class_ready(type);
    size_t count = 0;
    refl_lock();
    for (const refl_kin *kin = class ? class->kins : NULL; kin; kin = kin->next_of_class)
        count += REFL_LOAD_RELAXED(&kin->held);
    refl_unlock();
    return count;
}

const refl_pool *refl_pool_around(const refl_world *world, const void *address)
{
    const refl_pool *pool =
        world->spans.count > 0 ? span_near(world, (uintptr_t)address)->pool : NULL;
    return pool && refl_pool_covers(pool, address) ? pool : NULL;
}

static bool is_wanted(const refl_kin *kin, const refl_type *type)
{
    return !type || refl_is_a(kin->type, type);
}

size_t refl_world_count(const refl_world *world, const refl_type *type)
{
    size_t count = 0;
    for (size_t i = 0; world && i < world->kins.count; i++)
        count += is_wanted(refl_world_kin(world, i), type) ? refl_world_kin(world, i)->living : 0;
    return count;
}

refl_objects refl_world_objects(const refl_world *world, const refl_type *type)
{
    return (refl_objects){.world = world, .type = type};
}

static refl_object *next_in_kin(refl_objects *at, const refl_kin *kin)
{
    for (; at->pool < kin->pools.count; at->pool++, at->cell = 0) {
        const refl_pool *pool = refl_kin_pool(kin, at->pool);
        while (pool && at->cell < pool->touched) {
            refl_object *cell = refl_pool_cell(pool, at->cell++);
            if (refl_object_lives(cell))
                return cell;
        }
    }
    return NULL;
}

void *refl_next_object(refl_objects *objects)
{
    if (!objects || !objects->world)
        return NULL;
    for (; objects->kin < objects->world->kins.count; objects->kin++, objects->pool = 0) {
        const refl_kin *kin = refl_world_kin(objects->world, objects->kin);
        refl_object *found = is_wanted(kin, objects->type) ? next_in_kin(objects, kin) : NULL;
        if (found)
            return found;
    }
    return NULL;
}
