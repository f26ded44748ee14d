/// Members that a walk reaches through a temporary.
#include "core/bits.h"
#include "core/builtin.h"
#include "value/assign.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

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

static refl_status store_scalar(const refl_property *property, char *owner, refl_scalar *value)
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

/// The type of `property` if `tag` governs it, and it is live in `owner` but not in `other`.
static const refl_type *live_only_in(const refl_property *property, const refl_property *tag,
                                     const void *owner, const void *other)
{
    const refl_property *its_tag = property->detail.member->tag;
    if (!its_tag || its_tag->detail.member != tag->detail.member ||
        (property->flags & REFL_FLAG_ACCESSOR) || !refl_tag_selects(property, owner) ||
        refl_tag_selects(property, other))
        return NULL;
    return refl_property_type(property);
}

static void move_property(const refl_property *property, const refl_type *type, char *to,
                          const char *from)
{
    if (property->flags & REFL_FLAG_BITS) {
        refl_bits_store(property, to, refl_property_number(property, from));
        return;
    }
    memcpy(to + property->offset, from + property->offset, property->size);
    if (refl_is_counted(type))
        refl_move_members(type, to + property->offset, from + property->offset,
                          REFL_EXTENT_MEMBERS);
}

/// Gives `fresh` the members that its tag makes live, and notes what is about to be freed.
static refl_status prepare_switch(refl_walk *walk, const refl_property *tag, char *owner,
                                  char *fresh)
{
    const refl_type *holder = tag->owner;
    for (size_t i = 0; i < holder->property_count; i++) {
        const refl_property *property = &holder->properties[i];
        const refl_type *dying = live_only_in(property, tag, owner, fresh);
        if (dying && refl_walk_watches(walk, dying)) {
            REFL_TRY(refl_relocation_add(&walk->relocations, owner + property->offset,
                                         property->size, NULL));
            REFL_TRY(refl_walk_doom(walk, dying, owner + property->offset, 1));
        }
        if (live_only_in(property, tag, fresh, owner))
            REFL_TRY(refl_init_property(property, fresh));
    }
    return REFL_OK;
}

/// Finalises the members that are live only in `owner`.
static void end_members(const refl_property *tag, char *owner, const char *other)
{
    for (size_t i = 0; i < tag->owner->property_count; i++) {
        const refl_property *property = &tag->owner->properties[i];
        const refl_type *type = live_only_in(property, tag, owner, other);
        if (type && !(property->flags & REFL_FLAG_BITS))
            refl_release_instance(type, owner + property->offset);
    }
}

static void move_members_in(const refl_property *tag, char *owner, const char *fresh)
{
    for (size_t i = 0; i < tag->owner->property_count; i++) {
        const refl_property *property = &tag->owner->properties[i];
        const refl_type *type = live_only_in(property, tag, fresh, owner);
        if (type || (type = live_only_in(property, tag, owner, fresh)))
            move_property(property, type, owner, fresh);
    }
}

/// Sets a tag. The new members are made first, so that a failure leaves the old ones.
REFL_COLD static refl_status switch_tag(refl_walk *walk, const refl_property *tag, char *owner,
                                        refl_scalar *value)
{
    if (!refl_plan_of(tag->owner))
        return refl_failure();
    refl_scratch scratch;
    char *fresh = refl_scratch_open(&scratch, tag->owner);
    refl_status status = fresh ? store_scalar(tag, fresh, value) : REFL_ERROR_MEMORY;
    if (status == REFL_OK && (status = prepare_switch(walk, tag, owner, fresh)) != REFL_OK)
        end_members(tag, fresh, owner);
    if (status == REFL_OK) {
        end_members(tag, owner, fresh);
        move_members_in(tag, owner, fresh);
        store_scalar(tag, owner, value);
    }
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_walk_scalar(refl_walk *walk, refl_place place, void *owner)
{
    refl_scalar value = {0};
    load_scalar(&place, owner, &value);
    place.ptr = &value;
    place.temporary = true;
    REFL_TRY(refl_walk_on(walk, place));
    if (!walk->writes)
        return REFL_OK;
    return place.property->flags & REFL_FLAG_TAG ? switch_tag(walk, place.property, owner, &value)
                                                 : store_scalar(place.property, owner, &value);
}

/// What a getter returns is borrowed, so a write goes to a copy, which the setter then borrows.
static refl_status write_through_setter(refl_walk *walk, refl_place place, void *owner)
{
    refl_scratch scratch;
    void *copy = refl_scratch_open(&scratch, place.type);
    refl_status status =
        copy ? refl_construct_copy(place.type, copy, place.ptr) : REFL_ERROR_MEMORY;
    if (status == REFL_OK) {
        place.ptr = copy;
        status = refl_walk_on(walk, place);
        if (status == REFL_OK && !walk->left_owner)
            status = refl_hook_call(place.property->detail.member->setter, owner, copy);
        refl_release_instance(place.type, copy);
    }
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_walk_accessor(refl_walk *walk, refl_place place, void *owner)
{
    refl_scratch scratch;
    place.ptr = refl_scratch_open(&scratch, place.type);
    place.temporary = place.borrows = true;
    refl_status status =
        place.ptr ? refl_hook_call(place.property->detail.member->getter, owner, place.ptr)
                  : REFL_ERROR_MEMORY;
    if (status == REFL_OK)
        status =
            walk->writes ? write_through_setter(walk, place, owner) : refl_walk_on(walk, place);
    refl_scratch_close(&scratch);
    return status;
}

/// Asks each type's hook, the most derived first, until one knows the name.
static refl_status ask_hooks(const refl_place *owner, refl_hook_kind kind, refl_dynamic_call *call)
{
    for (const refl_type *type = owner->type; type; type = type->base) {
        const refl_hook *hook = refl_note_hook(type->notes, kind);
        const refl_status status =
            hook ? refl_hook_call(hook, owner->ptr, call) : REFL_ERROR_NOT_FOUND;
        if (status != REFL_ERROR_NOT_FOUND)
            return status;
    }
    return refl_fail_no_property(owner->type, call->name, strlen(call->name));
}

static refl_status walk_dynamic(refl_walk *walk, const refl_place *owner, refl_dynamic_call *call)
{
    const bool replaces = walk->writes && walk->adds_keys && refl_steps_done(&walk->steps);
    if (!replaces)
        REFL_TRY(ask_hooks(owner, REFL_HOOK_DYNAMIC_GET, call));
    if (walk->writes && !call->value->owned)
        REFL_TRY(refl_value_copy(call->value, call->value));
    const refl_ref ref = refl_value_ref(call->value);
    REFL_TRY(refl_walk_on(walk, (refl_place){.type = ref.type,
                                             .ptr = ref.ptr,
                                             .read_only = owner->read_only,
                                             .temporary = true}));
    if (!walk->writes || walk->left_owner)
        return REFL_OK;
    REFL_TRY(ask_hooks(owner, REFL_HOOK_DYNAMIC_SET, call));
    if (!owner->temporary)
        refl_notify_changed((refl_ref){owner->type, owner->ptr}, call->name);
    return REFL_OK;
}

REFL_COLD refl_status refl_walk_dynamic(refl_walk *walk, refl_place owner, const refl_value *name)
{
    if (!refl_hook_of(owner.type, REFL_HOOK_DYNAMIC_GET) &&
        !refl_hook_of(owner.type, REFL_HOOK_DYNAMIC_SET))
        return refl_fail_no_property(owner.type, name->string.text, name->string.length);
    refl_map_key terminated;
    refl_value value = {0};
    refl_status status = refl_map_key_open(&terminated, refl_builtin(REFL_TAG_STRING), name);
    if (status == REFL_OK)
        status = walk_dynamic(walk, &owner, &(refl_dynamic_call){terminated.bytes, &value});
    refl_value_fini(&value);
    refl_map_key_close(&terminated);
    return status;
}

refl_status refl_map_key_open(refl_map_key *key, const refl_type *key_type, const refl_value *step)
{
    key->allocated = NULL;
    key->bytes = &key->number;
    key->size = key_type->size;
    if (key_type->kind != REFL_KIND_STRING)
        return refl_assign(&(refl_place){.type = key_type, .ptr = &key->number}, step);
    if (step->kind != REFL_VALUE_STRING)
        return refl_fail(REFL_ERROR_TYPE, "the key must be a string, not %s",
                         refl_value_kind_name(step->kind));
    key->size = step->string.length;
    if (key->size >= sizeof key->text) {
        key->bytes = key->allocated = refl_string_copy(step->string.text, key->size);
        return key->allocated ? REFL_OK : REFL_ERROR_MEMORY;
    }
    memcpy(key->text, step->string.text, key->size);
    key->text[key->size] = '\0';
    return REFL_OK;
}

void refl_map_key_close(refl_map_key *key)
{
    if (key->allocated)
        refl_free(key->allocated);
}

/// Walks into a new element, which joins the map only once the write has succeeded. The map is not
/// touched before then, since what is written may lie in it.
static refl_status walk_new_entry(refl_walk *walk, refl_place map, const refl_plan *plan,
                                  const refl_map_key *key)
{
    refl_scratch scratch;
    refl_place entry = map;
    entry.type = plan->element;
    entry.ptr = refl_scratch_open(&scratch, entry.type);
    refl_status status = entry.ptr ? refl_init_all(entry.type, entry.ptr, 1) : REFL_ERROR_MEMORY;
    if (status == REFL_OK) {
        status = refl_walk_on(walk, entry);
        void *added =
            status ? NULL : refl_storage_insert(map.type, plan, map.ptr, key->bytes, key->size);
        if (added) {
            refl_relocate(entry.type, added, entry.ptr);
        } else {
            status = refl_failure();
            refl_release_instance(entry.type, entry.ptr);
        }
    }
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_walk_entry(refl_walk *walk, refl_place map, const refl_value *step)
{
    const refl_plan *plan = refl_plan_of(map.type);
    if (!plan)
        return refl_failure();
    refl_map_key key;
    refl_status status = refl_map_key_open(&key, plan->key, step);
    void *found =
        status ? NULL : refl_ops_of(map.type)->find(map.type, map.ptr, key.bytes, key.size);
    if (found) {
        map.type = plan->element;
        map.ptr = found;
        status = refl_walk_on(walk, map);
    } else if (status == REFL_OK) {
        status = walk->adds_keys ? walk_new_entry(walk, map, plan, &key)
                                 : refl_fail(REFL_ERROR_NOT_FOUND, "the map has no such key");
    }
    refl_map_key_close(&key);
    return status;
}
