#include "object/reload.h"

#include "object/metadata.h"
#include "object/queue.h"
#include "object/signals.h"
#include "value/plan.h"

#include <string.h>

refl_object *refl_cell_new(refl_world *world, const refl_type *type)
{
    refl_kin *kin = refl_plan_of(type) ? refl_kin_with_room(world, type) : NULL;
    if (!kin)
        return NULL;
    refl_home *home = &kin->open->home;
    refl_object *cell = memset(refl_kin_take(kin), 0, type->size);
    *cell = (refl_object){{.home = home, .state = REFL_STATE_DESTROYED}};
    return cell;
}

void refl_cell_free(refl_object *cell)
{
    refl_pool_give_back(cell);
}

void refl_object_replace(refl_object *old, refl_object *cell)
{
    const refl_object vacant = {{.home = old->detail.home, .state = REFL_STATE_DESTROYED}};
    refl_home *home = cell->detail.home;
    *cell = *old;
    cell->detail.home = home;
    *old = vacant;
    refl_pool_of(old)->kin->living--;
    refl_pool_of(cell)->kin->living++;
    refl_slot_at(&home->world->objects, cell->detail.slot)->item = cell;
}

static bool still_fits(const refl_world *world, const refl_link *link, const refl_signal *signal)
{
    if (!signal || !link->method[0])
        return signal != NULL;
    return refl_check_method(signal, refl_find_object(world, link->receiver), link->method) ==
           REFL_OK;
}

/// A channel whose signal is gone gets a name that no emit has.
static void rebind_channel(refl_world *world, const refl_object *sender, refl_channel *channel)
{
    const refl_signal *signal = channel->signal;
    if (!refl_signals_of(sender->detail.home->type)) { // without memory, nothing can be told
        world->needs_rebinding |= refl_failure() == REFL_ERROR_MEMORY;
        return;
    }
    if (signal->owner)
        signal = refl_find_signal(sender->detail.home->type, signal->name);
    if (signal)
        channel->signal = signal;
    channel->key = signal ? signal->detail.key : (refl_name){.length = SIZE_MAX};
    for (refl_link *link = channel->first; link; link = link->next)
        if (!link->ended && !still_fits(world, link, signal))
            refl_link_end(world, link, true);
}

void refl_world_rebind(refl_world *world)
{
    world->depth++;
    refl_world_catch_up(world);
    world->needs_rebinding = false;
    for (size_t slot = 1; slot < world->objects.all.count; slot++) {
        const refl_object *object = refl_world_object(world, slot);
        for (refl_channel *channel = refl_object_lives(object) ? refl_first_channel(object) : NULL;
             channel; channel = channel->next)
            rebind_channel(world, object, channel);
    }
    refl_queue_prune(world);
    refl_world_leave(world);
}

refl_status refl_world_each_value(refl_world *world,
                                  refl_status (*visit)(void *context, refl_value *value),
                                  void *context)
{
    for (size_t slot = 1; slot < world->objects.all.count; slot++) {
        const refl_object *object = refl_world_object(world, slot);
        for (refl_datum *datum = refl_first_datum(object ? object->detail.extras : NULL); datum;
             datum = refl_next_datum(datum))
            REFL_TRY(visit(context, &datum->value));
    }
    refl_queue_take_posted(world);
    for (refl_job *job = world->first_job; job; job = job->next)
        for (size_t i = 0; i < job->count; i++)
            REFL_TRY(visit(context, &job->arguments[i]));
    return REFL_OK;
}
