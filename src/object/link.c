#include "object/link.h"

#include "object/origin.h"
#include "object/signals.h"

#include <string.h>

void refl_channel_open(refl_extras *extras, refl_channel *channel, const refl_signal *signal)
{
    refl_channel **end = &extras->channels;
    while (*end)
        end = &(*end)->next;
    *channel = (refl_channel){.key = signal->detail.key, .signal = signal};
    *end = channel;
}

void refl_channels_free(refl_extras *extras)
{
    for (refl_channel *channel = extras->channels, *next = NULL; channel; channel = next) {
        next = channel->next;
        refl_free(channel);
    }
}

static refl_channel *channel_for(refl_object *object, const refl_signal *signal)
{
    refl_channel *channel = refl_find_channel(object, &signal->detail.key);
    if (channel)
        return channel;
    refl_extras *extras = refl_extras_of(object);
    channel = extras ? refl_allocate(sizeof *channel, REFL_ALIGNOF(refl_channel)) : NULL;
    if (channel)
        refl_channel_open(extras, channel, signal);
    return channel;
}

static refl_status check_listener(const refl_object *sender, const refl_signal *signal,
                                  const refl_listener *listener)
{
    if (!listener)
        return refl_fail_null("the listener");
    if (!listener->callback == !listener->method)
        return refl_fail(REFL_ERROR_ARGUMENT, "a listener needs either a callback or a method");
    if (listener->flags & ~(unsigned)(REFL_ONE_SHOT | REFL_DEFERRED))
        return refl_fail(REFL_ERROR_ARGUMENT, "0x%x is not made of REFL_ONE_SHOT and REFL_DEFERRED",
                         listener->flags);
    if (!listener->receiver)
        return listener->method ? refl_fail_null("the receiver") : REFL_OK;
    REFL_TRY(refl_check_alive(listener->receiver));
    const refl_value receiver = refl_object_value(listener->receiver);
    REFL_TRY(refl_check_native(sender->detail.home->world, &receiver));
    return listener->method ? refl_check_method(signal, listener->receiver, listener->method)
                            : REFL_OK;
}

static refl_link *new_link(const refl_listener *listener)
{
    const char *method = listener->method ? listener->method : "";
    const size_t size = strlen(method) + 1;
    refl_link *link = refl_allocate(sizeof *link + size, REFL_ALIGNOF(refl_link));
    if (!link)
        return NULL;
    *link = (refl_link){.direct = listener->flags ? NULL : listener->callback,
                        .callback = listener->callback,
                        .user = listener->user,
                        .release = listener->release,
                        .receiver = refl_id_of(listener->receiver),
                        .flags = listener->flags};
    memcpy(link->method, method, size);
    return link;
}

static void join(refl_link *link, refl_channel *channel, refl_extras *receiver)
{
    link->channel = channel;
    link->previous = channel->last;
    *(channel->last ? &channel->last->next : &channel->first) = link;
    channel->last = link;
    if (!receiver)
        return;
    link->next_incoming = receiver->incoming;
    link->incoming_at = &receiver->incoming;
    if (receiver->incoming)
        receiver->incoming->incoming_at = &link->next_incoming;
    receiver->incoming = link;
}

static refl_connection name_of(const refl_world *world, const refl_link *link)
{
    return (uint64_t)refl_slot_at(&world->links, link->slot)->generation << 32 | link->slot;
}

refl_connection refl_connect_from(refl_image *image, void *object, const char *signal,
                                  const refl_listener *listener)
{
    const refl_signal *found = refl_signal_named(object, signal);
    if (!found)
        return 0;
    if (check_listener(object, found, listener) != REFL_OK) {
        refl_error_in_signal(object, found);
        return 0;
    }
    refl_world *world = refl_world_of(object);
    refl_channel *channel = channel_for(object, found);
    refl_extras *receiver = listener->receiver ? refl_extras_of(listener->receiver) : NULL;
    if (!channel || (listener->receiver && !receiver) ||
        refl_slots_reserve(&world->links) != REFL_OK)
        return 0;
    const bool has_code = listener->callback || listener->release;
    const refl_origin *origin = has_code ? refl_origin_of(image) : NULL;
    refl_link *link = origin || !has_code ? new_link(listener) : NULL;
    if (!link)
        return 0;
    link->origin = origin;
    link->sender = refl_id_of(object);
    link->slot = refl_slots_take(&world->links, link);
    join(link, channel, receiver);
    return name_of(world, link);
}

void refl_link_end(refl_world *world, refl_link *link, bool cancel)
{
    link->cancelled |= cancel;
    if (link->ended)
        return;
    link->ended = true;
    link->direct = NULL;
    link->next_ended = world->ended;
    world->ended = link;
    if (link->incoming_at) {
        *link->incoming_at = link->next_incoming;
        if (link->next_incoming)
            link->next_incoming->incoming_at = link->incoming_at;
    }
}

void refl_links_end_all(refl_world *world, refl_extras *extras)
{
    while (extras->incoming)
        refl_link_end(world, extras->incoming, true);
    for (const refl_channel *channel = extras->channels; channel; channel = channel->next)
        for (refl_link *link = channel->last; link; link = link->previous)
            refl_link_end(world, link, false);
}

/// The caller has raised the world's depth, as `release` is the user's code.
static void free_if_unused(refl_world *world, refl_link *link)
{
    if (link->channel || link->pending > 0)
        return;
    refl_slot_at(&world->links, link->slot)->generation++;
    refl_slots_give_back(&world->links, link->slot);
    refl_origin_release(link->origin, link->release, link->user);
    refl_free(link);
}

void refl_links_sweep(refl_world *world)
{
    world->depth++;
    while (world->ended) {
        refl_link *link = world->ended;
        refl_channel *channel = link->channel;
        world->ended = link->next_ended;
        *(link->previous ? &link->previous->next : &channel->first) = link->next;
        *(link->next ? &link->next->previous : &channel->last) = link->previous;
        link->channel = NULL;
        free_if_unused(world, link);
    }
    world->depth--;
}

void refl_link_settle(refl_world *world, refl_link *link)
{
    link->pending--;
    world->depth++;
    free_if_unused(world, link);
    refl_world_leave(world);
}

/// A destroyed sender's slot is one generation on until the object is freed.
static refl_link *find_link(const refl_object *sender, refl_connection connection)
{
    const refl_world *world = refl_world_of(sender);
    refl_link *link =
        world ? refl_slots_find(&world->links, (uint32_t)connection, (uint32_t)(connection >> 32))
              : NULL;
    if (!link || link->sender.slot != sender->detail.slot)
        return NULL;
    const uint32_t generation = refl_slot_at(&world->objects, link->sender.slot)->generation;
    return link->sender.generation + !refl_object_lives(sender) == generation ? link : NULL;
}

refl_status refl_disconnect(void *object, refl_connection connection)
{
    const refl_home *home = refl_home_of(object);
    if (!home)
        return refl_check_alive(object);
    refl_world *world = home->world;
    refl_link *link = find_link(object, connection);
    if (!link || link->cancelled || (link->ended && link->pending == 0))
        return refl_fail(REFL_ERROR_NOT_FOUND, "the connection has ended, or is not this %s's",
                         refl_object_type(object)->name);
    world->depth++;
    refl_link_end(world, link, true);
    refl_world_leave(world);
    return REFL_OK;
}

static bool is_active(const refl_link *link)
{
    return !link->ended && !refl_origin_is_gone(link->origin);
}

bool refl_is_connected(const void *object, refl_connection connection)
{
    const refl_link *link = find_link(object, connection);
    return link && is_active(link);
}

static const refl_link *first_link(const refl_object *object, const char *signal)
{
    if (!refl_object_lives(object) || !signal)
        return NULL;
    const refl_name name = refl_name_of(signal, strlen(signal));
    const refl_channel *channel = refl_find_channel(object, &name);
    return channel ? channel->first : NULL;
}

static bool is_listener(const refl_link *link, const refl_listener *listener)
{
    return link->callback == listener->callback && link->user == listener->user &&
           refl_id_equal(link->receiver, refl_id_of(listener->receiver)) &&
           strcmp(link->method, listener->method ? listener->method : "") == 0;
}

refl_connection refl_find_connection(const void *object, const char *signal,
                                     const refl_listener *listener)
{
    for (const refl_link *link = first_link(object, signal); link && listener; link = link->next)
        if (is_active(link) && is_listener(link, listener))
            return name_of(refl_world_of(object), link);
    return 0;
}

size_t refl_connection_count(const void *object, const char *signal)
{
    size_t count = 0;
    for (const refl_link *link = first_link(object, signal); link; link = link->next)
        count += is_active(link);
    return count;
}

bool refl_is_watched(const void *object)
{
    return object && refl_first_channel(object) &&
           refl_connection_count(object, "property_changed") > 0;
}
