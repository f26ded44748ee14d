#include "object/origin.h"

#include "core/image.h"
#include "core/lock.h"
#include "object/link.h"

static refl_origin *origins;
static refl_world *worlds; // under the lock

static refl_status check_nothing(const refl_image *staged)
{
    (void)staged;
    return REFL_OK;
}

/// A plugin that has been in use stays mapped.
static void retire(const refl_image *gone, const refl_image *next)
{
    (void)next;
    if (!gone)
        return;
    for (refl_origin *origin = origins; origin; origin = origin->next) {
        if (origin->image == gone) {
            REFL_STORE_RELEASE(&origin->is_unmapped, !gone->module || refl_image_is_staged(gone));
            REFL_STORE_RELEASE(&origin->image, NULL);
        }
    }
    for (refl_world *world = worlds; world; world = world->next)
        REFL_STORE_RELEASE(&world->depth_limit, 0);
}

static refl_image_watcher watcher = {.check = check_nothing, .replace = retire};

const refl_origin *refl_first_origin(void)
{
    return REFL_LOAD_ACQUIRE(&origins);
}

static const refl_origin *find_origin(const refl_image *image)
{
    const refl_origin *origin = refl_first_origin();
    while (origin && REFL_LOAD_RELAXED(&origin->image) != image)
        origin = origin->next;
    return origin;
}

static refl_origin *add_origin(refl_image *image)
{
    refl_origin *origin = refl_allocate(sizeof *origin, REFL_ALIGNOF(refl_origin));
    if (origin) {
        refl_image_enter(image, NULL);
        *origin = (refl_origin){.next = origins, .image = image};
        REFL_STORE_RELEASE(&origins, origin);
    }
    return origin;
}

const refl_origin *refl_origin_of(refl_image *image)
{
    const refl_origin *origin = find_origin(image);
    if (origin)
        return origin;
    refl_lock();
    if (!(origin = find_origin(image)))
        origin = add_origin(image);
    refl_unlock();
    return origin;
}

void refl_origin_release(const refl_origin *origin, void (*release)(void *user), void *user)
{
    if (release && !REFL_LOAD_ACQUIRE(&origin->is_unmapped))
        release(user);
}

refl_status refl_world_enrol(refl_world *world)
{
    static uint32_t made;
    refl_lock();
    if (made < UINT32_MAX) {
        refl_image_enter(&refl_this_image, &watcher);
        world->number = ++made;
        world->next = worlds;
        world->listed_at = &worlds;
        if (worlds)
            worlds->listed_at = &world->next;
        worlds = world;
    }
    refl_unlock();
    return world->number ? REFL_OK
                         : refl_fail(REFL_ERROR_LIMIT, "the process has made too many worlds");
}

void refl_world_withdraw(refl_world *world)
{
    refl_lock();
    *world->listed_at = world->next;
    if (world->next)
        world->next->listed_at = world->listed_at;
    refl_unlock();
}

void refl_world_catch_up(refl_world *world)
{
    if (REFL_EXCHANGE(&world->depth_limit, REFL_MAX_NESTING) != 0)
        return;
    world->needs_rebinding = true;
    for (size_t slot = 1; slot < world->links.all.count; slot++) {
        refl_link *link = refl_slot_at(&world->links, slot)->item;
        if (link && refl_origin_is_gone(link->origin))
            refl_link_end(world, link, true);
    }
}
