#include "object/reclaim.h"

#include "object/link.h"
#include "object/metadata.h"
#include "object/referrers.h"
#include "object/search.h"
#include "value/release.h"

typedef struct clearing {
    refl_world *world;
    refl_window window; // nothing that is gone lies outside
    refl_pile blocks;   // of refl_relocation: what the destroyed objects own
} clearing;

REFL_INLINE uint32_t next_dead(const refl_world *world, uint32_t slot)
{
    return refl_slot_at(&world->objects, slot)->next;
}

static bool is_gone(const clearing *c, void *address)
{
    if ((uintptr_t)address < c->window.first || (uintptr_t)address > c->window.last)
        return false;
    const refl_pool *pool = refl_pool_around(c->world, address);
    return pool ? !refl_object_lives(refl_pool_cell(pool, refl_pool_index(pool, address)))
                : !refl_relocated(&c->blocks, address);
}

/// Borrowed strings are left alone: searching every type that has one would cost too much.
static refl_status clear_if_gone(void *context, const refl_type *type, void *slot)
{
    if (type->kind != REFL_KIND_STRING && is_gone(context, refl_reference_get(type, slot)))
        refl_reference_set(type, slot, NULL);
    return REFL_OK;
}

static void widen(refl_window *window, uintptr_t start, size_t size)
{
    if (start < window->first)
        window->first = start;
    if (start + size - 1 > window->last)
        window->last = start + size - 1;
}

static refl_status measure_dead(clearing *c)
{
    c->window = (refl_window){UINTPTR_MAX, 0};
    for (uint32_t slot = c->world->first_dead; slot; slot = next_dead(c->world, slot)) {
        refl_object *object = refl_world_object(c->world, slot);
        const refl_type *type = object->detail.home->type;
        const refl_plan *plan = refl_plan_ready(type);
        widen(&c->window, (uintptr_t)object, type->size);
        if (plan->owns && plan->refers) // otherwise it owns only strings
            REFL_TRY(refl_doom(&c->blocks, type, object, 1));
    }
    const refl_relocation *blocks = c->blocks.items;
    for (size_t i = 0; i < c->blocks.count; i++)
        widen(&c->window, blocks[i].from, blocks[i].size);
    refl_relocations_sort(&c->blocks);
    return REFL_OK;
}

static refl_status clear_references(clearing *c)
{
    refl_world *world = c->world;
    bool in_objects = false;
    REFL_TRY(refl_choose_referrers(world, &in_objects));
    if (!in_objects && !world->holders && world->roots.count == 0 && refl_world_pending(world) == 0)
        return REFL_OK;
    REFL_TRY(measure_dead(c));
    const refl_tracer tracer = {.reference = clear_if_gone, .context = c};
    for (size_t i = 0; i < world->kins.count; i++)
        if (refl_world_kin(world, i)->is_searched)
            REFL_TRY(refl_search_kin(refl_world_kin(world, i), c->window, &tracer));
    return refl_search_outside(world, &tracer);
}

/// Finalises all of them before any is freed, as their hooks may still look at each other.
static void finalise(refl_world *world, uint32_t first)
{
    world->depth++;
    for (uint32_t slot = first; slot; slot = next_dead(world, slot)) {
        refl_object *object = refl_world_object(world, slot);
        const refl_type *type = object->detail.home->type;
        if (refl_plan_ready(type)->owns)
            refl_release_instance(type, object);
        if (object->detail.extras)
            refl_metadata_end(object->detail.extras);
    }
    refl_world_leave(world);
}

static void free_storage(refl_world *world, uint32_t first)
{
    for (uint32_t slot = first, next = 0; slot; slot = next) {
        refl_object *object = refl_world_object(world, slot);
        next = next_dead(world, slot);
        if (object->detail.extras) {
            refl_channels_free(object->detail.extras);
            refl_free(object->detail.extras);
        }
        refl_pool_give_back(object);
        refl_slots_give_back(&world->objects, slot);
    }
    for (size_t i = 0; i < world->kins.count; i++)
        if (refl_world_kin(world, i)->has_empty_pool)
            refl_kin_trim(refl_world_kin(world, i));
}

/// Starts a new list of destroyed objects, and says whether any in the old has to be finalised.
static bool take_dead(refl_world *world)
{
    bool owns = world->dead_have_extras;
    world->first_dead = 0;
    world->dead_have_extras = false;
    for (size_t i = 0; i < world->kins.count; i++) {
        refl_kin *kin = refl_world_kin(world, i);
        owns = owns || (kin->has_dead && refl_plan_ready(kin->type)->owns);
        kin->has_dead = false;
    }
    return owns;
}

void refl_reclaim_unreferenced(refl_world *world)
{
    const size_t jobs = world->job_count;
    const uint32_t first = world->first_dead;
    if (take_dead(world))
        finalise(world, first);
    if (world->job_count != jobs) { // a fini hook may have queued its object as an argument
        clearing c = {.world = world, .window = REFL_ANYWHERE};
        refl_search_queue(world, &(refl_tracer){.reference = clear_if_gone, .context = &c});
    }
    free_storage(world, first);
}

refl_status refl_reclaim(refl_world *world)
{
    if (!world->first_dead)
        return REFL_OK;
    clearing c = {.world = world};
    const refl_status status = clear_references(&c);
    refl_pile_free(&c.blocks);
    if (status == REFL_OK)
        refl_reclaim_unreferenced(world);
    return status;
}

void refl_clear_roots(refl_world *world)
{
    clearing c = {.world = world, .window = REFL_ANYWHERE};
    refl_search_roots(world, &(refl_tracer){.reference = clear_if_gone, .context = &c});
}
