/// Which of a plugin's types a reload replaces, and by what.
#include "core/declaration.h"
#include "core/image.h"
#include "core/lock.h"
#include "module/module.h"
#include "module/pairing.h"
#include "object/world.h"

#include <string.h>

static refl_traits *traits_of(const refl_pile *types, size_t index)
{
    return ((const refl_type **)types->items)[index]->detail.traits;
}

static bool is_new_in(const refl_group *group, const refl_image *next, const refl_image *old)
{
    return group->type && refl_group_node_in(group, next) && !refl_group_node_in(group, old);
}

/// Of several types with the same name, the one from the same file.
static const refl_type *namesake(const refl_group *group, const refl_image *old,
                                 const refl_image *next)
{
    const refl_type *found = NULL;
    for (const refl_group *rival = group->entry->groups; rival; rival = rival->rival)
        if (is_new_in(rival, next, old) &&
            (!found || strcmp(rival->node->source, group->node->source) == 0))
            found = rival->type;
    return found;
}

static const refl_type *heir_in(const refl_group *group, const refl_image *old,
                                const refl_image *next)
{
    const refl_type *heir = namesake(group, old, next);
    for (const refl_group *it = refl_registry_groups(); it && !heir; it = it->later)
        if (it->type && refl_was_named(it->type->notes, group->type->name) &&
            is_new_in(it, next, old))
            heir = it->type;
    return heir;
}

static refl_status name_heir(refl_group *group, const refl_image *old, const refl_image *next,
                             refl_pile *heirs)
{
    // Once its declarations are gone, the names in a type can no longer be looked up.
    REFL_TRY(refl_check_group(group));
    const refl_type *heir = next ? heir_in(group, old, next) : NULL;
    if (refl_group_node_outside(group, old))
        return heir ? refl_fail(REFL_ERROR_STATE,
                                "%s has changed, but the program or another plugin "
                                "declares it too, and still has the old one",
                                group->type->name)
                    : REFL_OK;
    REFL_TRY(refl_add_pointer(heirs, refl_unconst(group->type)));
    REFL_STORE_RELEASE(&group->type->detail.traits->heir, heir ? heir : group->type);
    return REFL_OK;
}

refl_status refl_name_heirs(const refl_image *old, const refl_image *next, refl_pile *heirs)
{
    refl_lock();
    refl_status status = refl_registry_update();
    for (refl_group *group = refl_registry_groups(); old && group && !status; group = group->later)
        if (refl_group_node_in(group, old) && !refl_group_node_in(group, next) &&
            !refl_group_is_alias(group))
            status = name_heir(group, old, next, heirs);
    refl_unlock();
    return status;
}

void refl_settle_heirs(refl_pile *heirs, bool succeed)
{
    for (size_t i = 0; i < heirs->count; i++) {
        refl_traits *traits = traits_of(heirs, i);
        if (succeed && traits->heir->detail.traits != traits)
            REFL_STORE_RELEASE(&traits->successor, traits->heir);
        REFL_STORE_RELEASE(&traits->heir, NULL);
    }
    refl_pile_free(heirs);
    *heirs = (refl_pile){0};
}

static size_t count_in(const refl_world *world, const refl_type *type)
{
    for (size_t i = 0; world && i < world->kins.count; i++)
        if (refl_world_kin(world, i)->type == type)
            return refl_world_kin(world, i)->living;
    return 0;
}

refl_status refl_check_no_other_objects(const refl_pile *heirs, const refl_world *world)
{
    for (size_t i = 0; i < heirs->count; i++) {
        const refl_type *type = ((const refl_type **)heirs->items)[i];
        const size_t count = type->flags & REFL_FLAG_IDENTITY
                                 ? refl_count_everywhere(type) - count_in(world, type)
                                 : 0;
        if (count > 0)
            return refl_fail(REFL_ERROR_STATE,
                             "%s has %zu object%s in %s world; destroy them and flush it first",
                             type->name, count, count == 1 ? "" : "s", world ? "another" : "some");
    }
    return REFL_OK;
}

const refl_type *refl_successor(const refl_type *type)
{
    while (type && refl_direct_successor(type))
        type = refl_direct_successor(type);
    return type;
}
