/// Connections. Each is a link in a channel, which is one signal of one object.
///
/// A link that ends stays in its channel, doing nothing, until no user code is in progress, so an
/// emit can hold on to links without counting references.
#ifndef REFL_OBJECT_LINK_H
#define REFL_OBJECT_LINK_H

#include "object/world.h"

typedef struct refl_link {
    struct refl_link *next;
    refl_callback *direct; // the callback, while an emit has nothing to do but call it
    void *user;
    struct refl_link *previous;
    struct refl_channel *channel; // NULL once it is out of it
    refl_callback *callback;
    void (*release)(void *user);
    const struct refl_origin *origin; // of `callback` and `release`, if it has either
    refl_id sender, receiver;
    struct refl_link *next_incoming, **incoming_at; // in the receiver's list
    struct refl_link *next_ended;
    size_t pending; // deferred runs, which keep it allocated
    uint32_t slot;
    unsigned flags;
    bool ended;
    bool cancelled; // its deferred runs are to be dropped
    char method[];  // empty for a callback
} refl_link;

/// It lasts until its object is freed. An added signal lies in the same block.
typedef struct refl_channel {
    refl_name key;
    struct refl_channel *next;
    refl_link *first, *last;
    const refl_signal *signal;
} refl_channel;

REFL_INLINE refl_channel *refl_first_channel(const refl_object *object)
{
    return object->detail.extras ? object->detail.extras->channels : NULL;
}

REFL_INLINE refl_channel *refl_find_channel(const refl_object *object, const refl_name *name)
{
    refl_channel *channel = refl_first_channel(object);
    while (channel && !refl_name_equal(&channel->key, name))
        channel = channel->next;
    return channel;
}

/// Appends a channel for a signal, which must outlast it.
void refl_channel_open(refl_extras *extras, refl_channel *channel, const refl_signal *signal);

/// Frees the channels of an object that is being freed.
void refl_channels_free(refl_extras *extras);

/// Ends a connection, if it has not ended. It is unlinked by refl_world_leave.
void refl_link_end(refl_world *world, refl_link *link, bool cancel);

/// Ends the connections to and from an object that is being destroyed.
void refl_links_end_all(refl_world *world, refl_extras *extras);

/// Says that one of the link's deferred runs has run or been dropped. The link may be freed.
void refl_link_settle(refl_world *world, refl_link *link);

/// Runs the listener now. Call it between refl_world_enter and refl_world_leave.
refl_status refl_link_run(refl_world *world, const refl_link *link, const refl_value *args,
                          size_t count);

/// Fails unless the receiver has the method, and that can take the signal's arguments.
refl_status refl_check_method(const refl_signal *signal, const refl_object *receiver,
                              const char *method);

/// Emits one of refl_object's own signals, whose arguments are known to fit. Failures go to the
/// world's handler.
void refl_emit_builtin(refl_object *object, const char *name, const refl_value *args, size_t count);

#endif
