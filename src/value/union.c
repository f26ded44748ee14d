/// Setting a tag, which ends the union's old members and starts the new.
#include "core/bits.h"
#include "value/init.h"
#include "value/place.h"
#include "value/release.h"
#include "value/scratch.h"

#include <string.h>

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

/// Finalises the members that are live only in `ending`.
static void end_members(const refl_property *tag, char *ending, const char *staying)
{
    for (size_t i = 0; i < tag->owner->property_count; i++) {
        const refl_property *property = &tag->owner->properties[i];
        const refl_type *type = live_only_in(property, tag, ending, staying);
        if (type && !(property->flags & REFL_FLAG_BITS))
            refl_release_instance(type, ending + property->offset);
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
REFL_COLD refl_status refl_switch_tag(refl_walk *walk, const refl_property *tag, char *owner,
                                      refl_scalar *value)
{
    if (!refl_plan_of(tag->owner))
        return refl_failure();
    refl_scratch scratch;
    char *fresh = refl_scratch_open(&scratch, tag->owner);
    refl_status status = fresh ? refl_store_scalar(tag, fresh, value) : REFL_ERROR_MEMORY;
    if (status == REFL_OK && (status = prepare_switch(walk, tag, owner, fresh)) != REFL_OK)
        end_members(tag, fresh, owner);
    if (status == REFL_OK) {
        end_members(tag, owner, fresh);
        move_members_in(tag, owner, fresh);
        refl_store_scalar(tag, owner, value);
        refl_walk_settle(walk);
        if (refl_plan_ready(tag->owner)->has_init_hooks) // only a hook can have taken an address
            refl_follow_move(tag->owner, owner, fresh);
    }
    refl_scratch_close(&scratch);
    return status;
}
