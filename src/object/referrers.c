#include "object/referrers.h"

#include "core/registry.h"
#include "value/reach.h"

/// Whether a member of type `part` may itself lead to an object of type `target`.
static bool may_lead_to(const refl_type *part, const refl_type *target)
{
    if (part->kind == REFL_KIND_VALUE)
        return true;
    if ((part->kind != REFL_KIND_POINTER && part->kind != REFL_KIND_SEQUENCE) ||
        (part->flags & REFL_FLAG_OWNED))
        return false;
    const refl_type *element = refl_element_type(part);
    return !element || element->kind == REFL_KIND_OPAQUE || refl_is_a(target, element);
}

/// When in doubt, it may.
static bool may_refer(const refl_type *holder, const refl_type *target)
{
    const refl_reach *reach = refl_reach_of(holder);
    if (!reach || refl_may_refer(holder, target))
        return true;
    for (size_t i = 0; i < reach->owned_count; i++)
        if (may_lead_to(reach->owned[i], target))
            return true;
    return false;
}

/// Takes in the kins that are new since the last time.
static refl_status survey(refl_kin *target)
{
    const refl_world *world = target->world;
    const uint32_t generation = refl_generation();
    if (target->generation != generation)
        target->surveyed = target->referrers.count = 0;
    target->generation = generation;
    for (; target->surveyed < world->kins.count; target->surveyed++) {
        refl_kin *holder = refl_world_kin(world, target->surveyed);
        if (may_refer(holder->type, target->type))
            REFL_TRY(refl_add_pointer(&target->referrers, holder));
    }
    return REFL_OK;
}

refl_status refl_choose_referrers(refl_world *world, bool *any)
{
    *any = false;
    for (size_t i = 0; i < world->kins.count; i++)
        refl_world_kin(world, i)->is_searched = false;
    for (size_t i = 0; i < world->kins.count; i++) {
        refl_kin *kin = refl_world_kin(world, i);
        if (!kin->has_dead)
            continue;
        REFL_TRY(survey(kin));
        for (size_t j = 0; j < kin->referrers.count; j++) {
            refl_kin *holder = ((refl_kin **)kin->referrers.items)[j];
            holder->is_searched = holder->living > 0;
            *any |= holder->is_searched;
        }
    }
    return REFL_OK;
}
