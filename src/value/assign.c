/// Conversions into pointers, and the table of all that convert.c and the walk leave out.
#include "value/assign.h"

#include "value/composite.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

static refl_status assign_reference(const refl_place *place, const refl_value *value)
{
    const bool is_nil = value->kind == REFL_VALUE_NIL;
    if (!is_nil && !refl_can_point_to(place->type, value))
        return refl_fail_mismatch(place->type, value);
    if (value->owned && !place->borrows)
        return refl_fail(REFL_ERROR_OWNERSHIP, "a reference cannot lead into a value that owns its "
                                               "instance; add REFL_OWNED to copy it");
    if (value->read_only && !(place->type->flags & REFL_FLAG_CONST))
        return refl_fail(REFL_ERROR_READONLY,
                         "a reference that can write cannot lead to what is read-only");
    refl_store_pointer(place->ptr, is_nil ? NULL : value->ref.ptr);
    return REFL_OK;
}

/// Makes the child as a copy of the value, or else with its defaults and then converted from it.
static refl_status fill_child(refl_place child, const refl_value *value, bool is_copy)
{
    if (!is_copy) {
        REFL_TRY(refl_init_all(child.type, child.ptr, 1));
        return refl_assign(&child, value);
    }
    REFL_TRY(refl_check_ranges(child.type, value->ref.ptr, refl_place_range(&child)));
    return refl_construct_copy(child.type, child.ptr, value->ref.ptr);
}

static refl_status assign_child(const refl_place *place, const refl_value *value)
{
    refl_place child = {.type = refl_recipe_of(place->type)->element, .property = place->property};
    if (value->kind != REFL_VALUE_NIL) {
        const bool is_copy =
            child.type->kind == REFL_KIND_STRUCT && refl_can_point_to(place->type, value);
        const refl_type *real =
            is_copy ? refl_real_type(value->ref.type, value->ref.ptr) : child.type;
        if (real != child.type && refl_real_type(child.type, value->ref.ptr) != real)
            return refl_fail(REFL_ERROR_TYPE,
                             "a %s would be cut down to a %s; give %s a REFL_DYNAMIC_TYPE",
                             real->name, child.type->name, child.type->name);
        child.type = real;
        if (!(child.ptr = refl_allocate_instance(real)))
            return refl_failure();
        const refl_status status = fill_child(child, value, is_copy);
        if (status != REFL_OK) {
            refl_release_instance(real, child.ptr);
            refl_free(child.ptr);
            return status;
        }
    }
    refl_release_instance(place->type, place->ptr);
    refl_store_pointer(place->ptr, child.ptr);
    return REFL_OK;
}

static refl_status assign_composite(const refl_place *place, const refl_value *value)
{
    const refl_type *type = place->type;
    if (type->kind == REFL_KIND_VALUE)
        return refl_assign_value(place->ptr, value);
    if (type->kind != REFL_KIND_POINTER)
        return refl_assign_compound(place, value);
    return type->flags & REFL_FLAG_OWNED ? assign_child(place, value)
                                         : assign_reference(place, value);
}

refl_status refl_assign(const refl_place *place, const refl_value *value)
{
    return refl_convert(place, value);
}

REFL_CONSTRUCTOR void refl_link_composites(void)
{
    static const refl_composites composites = {
        .assign = assign_composite,
        .release = refl_release_all,
        .overwrite = refl_walk_overwrite,
        .retarget = refl_walk_retarget,
        .switch_tag = refl_switch_tag,
        .walk_accessor = refl_walk_accessor,
        .walk_dynamic = refl_walk_dynamic,
        .walk_entry = refl_walk_entry,
    };
    if (!refl_linked_composites) // plugins call this again while other threads read it
        refl_linked_composites = &composites;
}
