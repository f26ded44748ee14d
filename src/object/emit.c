/// Running a signal's listeners.
#include "object/arguments.h"
#include "object/link.h"
#include "object/queue.h"
#include "object/signals.h"

#include <string.h>

static refl_status deliver(refl_world *world, refl_link *link, const refl_value *args, size_t count)
{
    if (link->ended)
        return REFL_OK;
    if (link->flags & REFL_DEFERRED)
        REFL_TRY(refl_queue_delivery(world, link, args, count));
    if (link->flags & REFL_ONE_SHOT)
        refl_link_end(world, link, false);
    return link->flags & REFL_DEFERRED ? REFL_OK : refl_link_run(world, link, args, count);
}

/// Runs the listeners from `link` to `last`, of whatever kind.
REFL_NOINLINE static refl_status deliver_rest(refl_world *world, refl_link *link,
                                              const refl_link *last, const refl_value *args,
                                              size_t count)
{
    refl_failures failures;
    failures.count = 0;
    for (bool more = true; more; link = link->next) {
        more = link != last;
        if (deliver(world, link, args, count) != REFL_OK)
            refl_failures_add(&failures);
    }
    return refl_failures_end(&failures);
}

REFL_NOINLINE static refl_status deliver_all(refl_world *world, const refl_channel *channel,
                                             const refl_value *args, size_t count)
{
    const refl_link *last = channel->last;
    if (!last)
        return REFL_OK;
    REFL_TRY(refl_world_enter(world));
    refl_status status = REFL_OK;
    for (refl_link *link = channel->first;; link = link->next) {
        if (REFL_UNLIKELY(!link->direct)) {
            status = deliver_rest(world, link, last, args, count);
            break;
        }
        link->direct(link->user, args, count);
        if (link == last)
            break;
    }
    refl_world_leave(world);
    return status;
}

REFL_NOINLINE static refl_status convert_and_deliver(refl_object *object, const refl_signal *signal,
                                                     const refl_value *args, size_t count)
{
    refl_arguments arguments;
    refl_status status = refl_arguments_open(&arguments, object, signal, args, count);
    const refl_channel *channel = refl_find_channel(object, &signal->detail.key);
    if (status == REFL_OK && channel)
        status = deliver_all(object->detail.home->world, channel, arguments.values,
                             signal->parameter_count);
    refl_frame_close(&arguments.frame);
    return status;
}

refl_status refl_emit_named(void *object, const char *name, const refl_value *args, size_t count)
{
    const refl_signal *signal = refl_signal_named(object, name);
    if (!signal)
        return refl_failure();
    if (!args || !refl_arguments_fit(signal, args, count))
        return convert_and_deliver(object, signal, args, count);
    const refl_channel *channel = refl_find_channel(object, &signal->detail.key);
    return channel ? deliver_all(refl_world_of(object), channel, args, count) : REFL_OK;
}

int refl_emit_quickly(refl_object *sender, uint64_t ends, uint64_t middle, const refl_value *args,
                      size_t count, size_t length)
{
    if (REFL_UNLIKELY(!refl_object_lives(sender)))
        return REFL_NOT_QUICK_;
    const refl_channel *channel = refl_first_channel(sender);
    while (REFL_UNLIKELY(!channel || channel->key.ends != ends || channel->key.middle != middle ||
                         channel->key.length != length)) {
        if (!channel)
            return REFL_NOT_QUICK_;
        channel = channel->next;
    }
    if (REFL_UNLIKELY(!refl_arguments_fit(channel->signal, args, count)))
        return REFL_NOT_QUICK_;
    refl_world *world = sender->detail.home->world;
    const refl_link *only = channel->last;
    if (REFL_UNLIKELY(!only || only != channel->first || !only->direct ||
                      !refl_world_is_open(world)))
        return (int)deliver_all(world, channel, args, count);
    const unsigned depth = world->depth++;
    only->direct(only->user, args, count);
    refl_world_leave_to(world, depth);
    return REFL_OK;
}

void refl_emit_builtin(refl_object *object, const char *name, const refl_value *args, size_t count)
{
    if (!refl_object_lives(object) || !refl_first_channel(object))
        return;
    refl_world *world = object->detail.home->world;
    const refl_name key = refl_name_of(name, strlen(name));
    const refl_channel *channel = refl_find_channel(object, &key);
    if (channel && deliver_all(world, channel, args, count) != REFL_OK)
        refl_failures_report(NULL, world);
}
