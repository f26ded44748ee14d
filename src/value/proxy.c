/// Members that a walk reaches through a temporary: getters, dynamic properties and new keys.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

#include <string.h>

/// What a getter returns is borrowed, so a write goes to a copy, which the setter then borrows.
static refl_status write_through_setter(refl_walk *walk, refl_place *place, void *owner)
{
    const refl_type *type = place->type;
    const refl_hook *setter = place->property->detail.member->setter;
    const refl_plan *plan = refl_plan_ready(type);
    if (plan && plan->usual == REFL_NO_STRING) { // plain data borrows nothing
        void *got = place->ptr;
        REFL_TRY(refl_walk_on(walk, place));
        return refl_hook_call(setter, owner, got);
    }
    refl_scratch scratch;
    void *copy = refl_scratch_open(&scratch, type);
    refl_status status = copy ? refl_construct_copy(type, copy, place->ptr) : REFL_ERROR_MEMORY;
    if (status == REFL_OK) {
        place->ptr = copy;
        status = refl_walk_on(walk, place);
        if (status == REFL_OK && !walk->left_owner)
            status = refl_hook_call(setter, owner, copy);
        refl_release_instance(type, copy);
    }
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_walk_accessor(refl_walk *walk, refl_place *place, void *owner)
{
    refl_scratch scratch;
    place->ptr = refl_scratch_open(&scratch, place->type);
    place->temporary = place->borrows = true;
    refl_status status =
        place->ptr ? refl_hook_call(place->property->detail.member->getter, owner, place->ptr)
                   : REFL_ERROR_MEMORY;
    if (status == REFL_OK)
        status = walk->errand->writes ? write_through_setter(walk, place, owner)
                                      : refl_walk_on(walk, place);
    refl_scratch_close(&scratch);
    place->ptr = NULL;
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
    const bool replaces =
        walk->errand->writes && walk->errand->adds_keys && refl_steps_done(&walk->steps);
    if (!replaces)
        REFL_TRY(ask_hooks(owner, REFL_HOOK_DYNAMIC_GET, call));
    if (walk->errand->writes && !call->value->owned)
        REFL_TRY(refl_value_copy(call->value, call->value));
    const refl_ref ref = refl_value_ref(call->value);
    REFL_TRY(refl_walk_on(walk, &(refl_place){.type = ref.type,
                                              .ptr = ref.ptr,
                                              .read_only = owner->read_only,
                                              .temporary = true}));
    if (!walk->errand->writes || walk->left_owner)
        return REFL_OK;
    REFL_TRY(ask_hooks(owner, REFL_HOOK_DYNAMIC_SET, call));
    if (!owner->temporary)
        refl_notify_changed((refl_ref){owner->type, owner->ptr}, call->name);
    return REFL_OK;
}

REFL_COLD refl_status refl_walk_dynamic(refl_walk *walk, refl_place *owner, const refl_value *name)
{
    refl_map_key terminated;
    refl_value value = {0};
    refl_status status = refl_map_key_open(&terminated, refl_builtin(REFL_TAG_STRING), name);
    if (status == REFL_OK)
        status = walk_dynamic(walk, owner, &(refl_dynamic_call){terminated.bytes, &value});
    refl_value_fini(&value);
    refl_map_key_close(&terminated);
    return status;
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
        refl_place inside = entry;
        status = refl_walk_on(walk, &inside);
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

refl_status refl_walk_entry(refl_walk *walk, refl_place *map, const refl_value *step)
{
    const refl_plan *plan = refl_plan_of(map->type);
    if (!plan)
        return refl_failure();
    refl_map_key key;
    refl_status status = refl_map_key_open(&key, plan->key, step);
    void *found =
        status ? NULL : refl_ops_of(map->type)->find(map->type, map->ptr, key.bytes, key.size);
    if (found) {
        map->type = plan->element;
        map->ptr = found;
        status = refl_walk_on(walk, map);
    } else if (status == REFL_OK) {
        status = walk->errand->adds_keys
                     ? walk_new_entry(walk, *map, plan, &key)
                     : refl_fail(REFL_ERROR_NOT_FOUND, "the map has no such key");
    }
    refl_map_key_close(&key);
    return status;
}
