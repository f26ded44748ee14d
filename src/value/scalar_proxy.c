/// Scalars that a walk reaches through a temporary: bit-fields, atomics and tags.
#include "core/bits.h"
#include "value/composite.h"

#include <string.h>

#define WITH_ATOMIC(size, operation) \
    do {                             \
        if ((size) == 1)             \
            operation(uint8_t);      \
        else if ((size) == 2)        \
            operation(uint16_t);     \
        else if ((size) == 4)        \
            operation(uint32_t);     \
        else                         \
            operation(uintptr_t);    \
    } while (0)

static bool is_lock_free(const refl_property *property)
{
    return (property->flags & REFL_FLAG_ATOMIC) && property->size <= sizeof(uintptr_t);
}

static void load_scalar(const refl_place *place, const void *owner, refl_scalar *value)
{
    const refl_property *property = place->property;
#define LOAD(T) memcpy(value, &(T){REFL_LOAD_ACQUIRE((const T *)place->ptr)}, sizeof(T))
    if (property->flags & REFL_FLAG_BITS)
        refl_number_try_store(place->type->detail.tag, value,
                              refl_property_number(property, owner));
    else if (is_lock_free(property))
        WITH_ATOMIC(property->size, LOAD);
    else
        memcpy(value, place->ptr, property->size);
}

refl_status refl_store_scalar(const refl_property *property, char *owner, refl_scalar *value)
{
    void *at = owner + property->offset;
#define STORE(T) REFL_STORE_RELEASE((T *)at, *(T *)memcpy(&(T){0}, value, sizeof(T)))
    if (property->flags & REFL_FLAG_BITS)
        return refl_bits_store(property, owner,
                               refl_number_load(property->detail.member->shape.tag, value));
    if (is_lock_free(property))
        WITH_ATOMIC(property->size, STORE);
    else
        memcpy(at, value, property->size);
    return REFL_OK;
}

refl_status refl_walk_scalar(refl_walk *walk, refl_place *place, void *owner)
{
    const refl_property *property = place->property;
    refl_scalar value = {0};
    load_scalar(place, owner, &value);
    place->ptr = &value;
    place->temporary = true;
    const refl_status status = refl_walk_on(walk, place);
    place->ptr = NULL;
    if (status != REFL_OK || !walk->errand->writes)
        return status;
    return property->flags & REFL_FLAG_TAG
               ? refl_linked_composites->switch_tag(walk, property, owner, &value)
               : refl_store_scalar(property, owner, &value);
}
