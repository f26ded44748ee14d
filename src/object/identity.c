/// Ids, casts, and the checks that say what is wrong with an object.
#include "object/world.h"

bool refl_is_alive(const void *object)
{
    return refl_object_lives(object);
}

refl_id refl_id_of(const void *object)
{
    const refl_object *header = object;
    if (!refl_object_lives(header))
        return (refl_id){0};
    const refl_world *world = header->detail.home->world;
    return (refl_id){world->number, header->detail.slot,
                     refl_slot_at(&world->objects, header->detail.slot)->generation};
}

void *refl_find_object(const refl_world *world, refl_id id)
{
    return world && id.world == world->number
               ? refl_slots_find(&world->objects, id.slot, id.generation)
               : NULL;
}

refl_status refl_check_id(const refl_world *world, refl_id id)
{
    if (!world)
        return refl_fail_null("the world");
    if (id.world == 0)
        return refl_fail(REFL_ERROR_NOT_FOUND, "the id is empty");
    if (id.world != world->number)
        return refl_fail(REFL_ERROR_ARGUMENT, "the id belongs to another world");
    return REFL_OK;
}

void *refl_resolve(const refl_world *world, refl_id id)
{
    void *object = refl_find_object(world, id);
    if (REFL_UNLIKELY(!object) && refl_check_id(world, id) == REFL_OK)
        refl_fail(REFL_ERROR_NOT_FOUND, "the id is stale: its object has been destroyed");
    return object;
}

void refl_record_not_alive(const refl_object *object)
{
    if (!object)
        refl_record_null("the object");
    else if (!object->detail.home)
        refl_fail(REFL_ERROR_ARGUMENT, "the object is in no world; make it with refl_spawn");
    else if (refl_object_lives(object))
        refl_fail(REFL_ERROR_ARGUMENT, "this is a copy of a %s's bytes, and not the object itself",
                  object->detail.home->type->name);
    else
        refl_fail(REFL_ERROR_STATE, "the %s has been destroyed", object->detail.home->type->name);
}

void refl_record_bad_cast(const refl_type *type, const void *object)
{
    if (!refl_home_of(object))
        refl_record_not_alive(object);
    else if (!type)
        refl_record_null("the type");
    else
        refl_fail(REFL_ERROR_TYPE, "the object is a %s, not a %s", refl_object_type(object)->name,
                  type->name);
}

refl_status refl_check_native(const refl_world *world, const refl_value *value)
{
    if (value->kind != REFL_VALUE_INSTANCE || !value->ref.type ||
        !(value->ref.type->flags & REFL_FLAG_IDENTITY))
        return REFL_OK;
    const refl_home *home = refl_home_of(value->ref.ptr);
    if (home && home->world != world)
        return refl_fail(REFL_ERROR_ARGUMENT, "the %s belongs to another world", home->type->name);
    return REFL_OK;
}

refl_extras *refl_extras_of(refl_object *object)
{
    if (!object->detail.extras &&
        (object->detail.extras = refl_allocate(sizeof(refl_extras), REFL_ALIGNOF(refl_extras))))
        *object->detail.extras = (refl_extras){0};
    return object->detail.extras;
}
