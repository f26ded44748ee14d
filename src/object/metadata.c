#include "object/metadata.h"

#include "object/link.h"

#include <string.h>

static refl_datum *find(const refl_object *object, const char *name)
{
    const refl_extras *extras = refl_home_of(object) ? object->detail.extras : NULL;
    return extras && name ? (refl_datum *)refl_table_find(extras->metadata, name, strlen(name))
                          : NULL;
}

static bool is_present(const refl_datum *datum)
{
    return datum && datum->value.kind != REFL_VALUE_NIL;
}

/// Puts the extras among those that the world searches for references, if the value may hold one.
static void watch(refl_world *world, refl_extras *extras, const refl_value *value)
{
    if (value->kind < REFL_VALUE_LIST || extras->holder_at)
        return;
    extras->next_holder = world->holders;
    extras->holder_at = &world->holders;
    if (world->holders)
        world->holders->holder_at = &extras->next_holder;
    world->holders = extras;
}

static void remove_datum(refl_keyed **table, refl_datum *datum)
{
    refl_table_remove(table, &datum->link);
    refl_value_fini(&datum->value);
    refl_free(datum);
}

refl_status refl_metadata_adopt(refl_keyed **table, const char *name, refl_value value)
{
    const size_t length = strlen(name);
    refl_datum *datum = refl_allocate(sizeof *datum + length + 1, REFL_ALIGNOF(refl_datum));
    if (!datum)
        return REFL_ERROR_MEMORY;
    datum->value = value;
    memcpy(datum->name, name, length + 1);
    const refl_status status = refl_table_add(table, &datum->link, datum->name, length);
    if (status != REFL_OK)
        refl_free(datum);
    return status;
}

/// Exchanges `*value` for what is under the name.
static refl_status exchange(refl_object *object, const char *name, refl_value *value)
{
    refl_datum *datum = find(object, name);
    if (!datum && value->kind == REFL_VALUE_NIL)
        return REFL_OK;
    refl_extras *extras = refl_extras_of(object);
    if (!extras)
        return REFL_ERROR_MEMORY;
    const refl_value old = datum ? datum->value : (refl_value){0};
    if (!datum) {
        REFL_TRY(refl_metadata_adopt(&extras->metadata, name, *value));
    } else {
        datum->value = *value;
        if (!is_present(datum))
            remove_datum(&extras->metadata, datum);
    }
    watch(object->detail.home->world, extras, value);
    *value = old;
    return REFL_OK;
}

refl_status refl_set_metadata_value(void *object, const char *name, refl_value value)
{
    REFL_TRY(refl_check_alive(object));
    if (!name || !*name)
        return refl_fail(REFL_ERROR_ARGUMENT, "metadata needs a name");
    refl_value held = {0};
    refl_status status = refl_value_copy(&held, &value);
    const bool is_nil = held.kind == REFL_VALUE_NIL;
    if (status == REFL_OK)
        status = refl_check_native(refl_world_of(object), &held);
    if (status == REFL_OK)
        status = exchange(object, name, &held);
    if (status == REFL_OK && is_nil != (held.kind == REFL_VALUE_NIL))
        refl_emit_builtin(object, "property_list_changed", NULL, 0);
    refl_value_fini(&held);
    return status;
}

refl_value refl_get_metadata_value(const void *object, const char *name, refl_value fallback)
{
    const refl_datum *datum = find(object, name);
    refl_value view = is_present(datum) ? datum->value : fallback;
    view.read_only |= view.owned && view.kind >= REFL_VALUE_LIST;
    view.owned = false;
    return view;
}

bool refl_has_metadata(const void *object, const char *name)
{
    return is_present(find(object, name));
}

refl_status refl_remove_metadata(void *object, const char *name)
{
    REFL_TRY(refl_check_alive(object));
    if (name && !refl_has_metadata(object, name))
        return refl_fail(REFL_ERROR_NOT_FOUND, "the %s has no metadata named \"%.*s\"",
                         refl_object_type(object)->name, refl_quoted_length(name, strlen(name)),
                         name);
    return refl_set_metadata_value(object, name, (refl_value){0});
}

size_t refl_list_metadata(const void *object, const char **names, size_t capacity)
{
    const refl_object *header = object;
    const refl_datum *datum = refl_home_of(header) ? refl_first_datum(header->detail.extras) : NULL;
    size_t count = 0;
    for (; datum; datum = refl_next_datum(datum)) {
        if (is_present(datum) && names && count < capacity)
            names[count] = datum->name;
        count += is_present(datum);
    }
    return count;
}

void refl_metadata_swap(refl_world *world, refl_extras *extras, refl_keyed **table)
{
    refl_keyed *old = extras->metadata;
    extras->metadata = *table;
    *table = old;
    for (refl_datum *datum = refl_first_datum(extras); datum; datum = refl_next_datum(datum))
        watch(world, extras, &datum->value);
}

void refl_metadata_free(refl_keyed **table)
{
    while (*table)
        remove_datum(table, (refl_datum *)*table);
}

void refl_metadata_end(refl_extras *extras)
{
    refl_metadata_free(&extras->metadata);
    if (extras->holder_at) {
        *extras->holder_at = extras->next_holder;
        if (extras->next_holder)
            extras->next_holder->holder_at = extras->holder_at;
    }
}
