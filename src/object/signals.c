/// Finding and listing signals, and adding one to an object.
#include "object/signals.h"

#include "core/index.h"
#include "core/lock.h"
#include "core/suggest.h"
#include "object/link.h"

#include <string.h>

static const refl_signal *find_in_table(const refl_signal_table *table, const refl_name *name)
{
    const refl_name *stored = *refl_index_slot(&table->index, name);
    return stored == REFL_NO_NAME ? NULL : ((const refl_signal_entry *)stored)->signal;
}

const refl_signal *refl_find_signal(const refl_type *type, const char *name)
{
    const refl_signal_table *table =
        type && name && (type->flags & REFL_FLAG_IDENTITY) ? refl_signals_of(type) : NULL;
    if (!table)
        return NULL;
    const refl_name key = refl_name_of(name, strlen(name));
    return find_in_table(table, &key);
}

size_t refl_list_signals(const refl_type *type, const refl_signal **signals, size_t capacity)
{
    if (!type) {
        refl_record_null("the type");
        return 0;
    }
    const refl_signal_table *table = refl_signals_of(type);
    for (size_t i = 0; table && signals && i < table->count && i < capacity; i++)
        signals[i] = table->entries[i].signal;
    return table ? table->count : 0;
}

const refl_signal *refl_find_object_signal(const void *object, const char *name)
{
    if (!refl_home_of(object) || !name)
        return NULL;
    const refl_name key = refl_name_of(name, strlen(name));
    const refl_channel *channel = refl_find_channel(object, &key);
    return channel ? channel->signal : refl_find_signal(refl_object_type(object), name);
}

size_t refl_list_object_signals(const void *object, const refl_signal **signals, size_t capacity)
{
    if (!refl_home_of(object)) {
        refl_record_not_alive(object);
        return 0;
    }
    size_t count = refl_list_signals(refl_object_type(object), signals, capacity);
    for (const refl_channel *channel = count ? refl_first_channel(object) : NULL; channel;
         channel = channel->next) {
        if (!channel->signal->owner && signals && count < capacity)
            signals[count] = channel->signal;
        count += !channel->signal->owner;
    }
    return count;
}

REFL_COLD static void record_no_signal(const refl_object *object, const refl_signal_table *table,
                                       const refl_name *name)
{
    refl_suggestion suggestion = {.wanted = name->text, .length = name->length};
    for (size_t i = 0; i < table->count; i++)
        refl_suggest(&suggestion, table->entries[i].signal->name);
    for (const refl_channel *channel = refl_first_channel(object); channel; channel = channel->next)
        if (!channel->signal->owner)
            refl_suggest(&suggestion, channel->signal->name);
    refl_fail_suggesting(&suggestion, "no such signal");
    refl_error_in_name(name->text);
    refl_error_of(object->detail.home->type->name);
}

const refl_signal *refl_signal_named(const refl_object *object, const char *name)
{
    if (refl_check_alive(object) != REFL_OK)
        return NULL;
    if (!name) {
        refl_record_null("the signal's name");
        return NULL;
    }
    const refl_name key = refl_name_of(name, strlen(name));
    const refl_channel *channel = refl_find_channel(object, &key);
    if (channel)
        return channel->signal;
    const refl_signal_table *table = refl_signals_of(object->detail.home->type);
    const refl_signal *signal = table ? find_in_table(table, &key) : NULL;
    if (table && !signal)
        record_no_signal(object, table, &key);
    return signal;
}

refl_status refl_error_in_signal(const refl_object *object, const refl_signal *signal)
{
    refl_error_in_name(signal->name);
    return refl_error_of(object->detail.home->type->name);
}

refl_status refl_add_signal(void *object, const char *name, const refl_type *parameters)
{
    REFL_TRY(refl_check_alive(object));
    const refl_type *type = refl_object_type(object);
    refl_extras *extras = refl_signals_of(type) ? refl_extras_of(object) : NULL;
    if (!extras)
        return refl_failure();
    if (refl_find_object_signal(object, name))
        return refl_fail(REFL_ERROR_DECLARATION, "the %s already has a signal named %s", type->name,
                         name);
    refl_lock();
    refl_signal *signal = refl_check_new_signal(name, parameters) == REFL_OK
                              ? refl_signal_new(sizeof(refl_channel), name, parameters)
                              : NULL;
    refl_unlock();
    if (!signal)
        return refl_failure();
    refl_channel_open(extras, (refl_channel *)(void *)signal - 1, signal);
    return REFL_OK;
}
