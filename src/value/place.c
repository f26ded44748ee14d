#include "value/place.h"

#include "core/bits.h"
#include "core/index.h"
#include "value/composite.h"
#include "value/storage.h"
#include "value/transaction.h"

refl_status refl_check_addressable(const refl_place *place)
{
    if (!place->temporary)
        return REFL_OK;
    return refl_fail(REFL_ERROR_TYPE, "it has no address, being a bit-field or behind a getter; "
                                      "use refl_get and refl_set");
}

refl_status refl_step_index(const refl_value *step, size_t length, size_t *index)
{
    if (step->kind != REFL_VALUE_INT && step->kind != REFL_VALUE_UINT)
        return refl_fail(REFL_ERROR_TYPE, "an element needs an index, not %s",
                         step->kind == REFL_VALUE_STRING ? "a name"
                                                         : refl_value_kind_name(step->kind));
    if (step->natural >= length)
        return refl_fail(REFL_ERROR_INDEX, "the index is out of range: the length is %zu", length);
    *index = (size_t)step->natural;
    return REFL_OK;
}

REFL_COLD static refl_status fail_not_live(const refl_property *property, const void *owner)
{
    const refl_property *tag = property->detail.member->tag;
    const refl_number value = refl_property_number(tag, owner);
    const refl_constant *constant =
        refl_find_constant_by_value(refl_property_type(tag), value.integer);
    return refl_fail(REFL_ERROR_STATE, "this member of the union is not live: %s is %s", tag->name,
                     constant ? constant->name : refl_label_number(value).text);
}

bool refl_holds_pointers(const refl_type *type)
{
    while (type && type->kind == REFL_KIND_ARRAY)
        type = refl_recipe_of(type)->element;
    if (!type || type->kind == REFL_KIND_STRING || type->kind > REFL_KIND_STRUCT)
        return true;
    for (size_t i = 0; i < type->property_count; i++)
        if (refl_holds_pointers(refl_property_type(&type->properties[i])))
            return true;
    return false;
}

/// The bytes of an untagged union may be anything, so no pointer in them can be trusted.
static refl_status check_untagged(const refl_type *type)
{
    if (refl_holds_pointers(type))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "it shares its bytes with another property; give each a REFL_WHEN");
    return REFL_OK;
}

/// For a member that is more than its bytes at its offset.
static refl_status enter_special(refl_walk *walk, refl_place *place, void *owner)
{
    const refl_property *property = place->property;
    const uint32_t flags = property->flags;
    const bool checked = !walk->errand->addresses || !refl_steps_done(&walk->steps);
    if (property->detail.member->tag && !refl_tag_selects(property, owner))
        return fail_not_live(property, owner);
    if ((flags & REFL_FLAG_OVERLAPS) && checked)
        REFL_TRY(check_untagged(place->type));
    if (flags & REFL_FLAG_READONLY)
        place->read_only = flags & REFL_FLAG_COUNT
                               ? "a count is read-only; resize its array instead"
                               : "it is read-only";
    if (flags & REFL_FLAG_ACCESSOR)
        return refl_linked_composites->walk_accessor(walk, place, owner);
    if ((flags & REFL_FLAG_BITS) || (walk->errand->writes && (flags & REFL_FLAG_TAG)) ||
        ((flags & REFL_FLAG_ATOMIC) && checked && refl_is_scalar(place->type)))
        return refl_walk_scalar(walk, place, owner);
    return refl_walk_on(walk, place);
}

static refl_status enter_member(refl_walk *walk, refl_place *place, const refl_property *property)
{
    void *owner = place->ptr;
    if (!(place->type = refl_property_type(property)))
        return refl_failure();
    place->ptr = (char *)owner + property->offset;
    place->property = property;
    place->is_member = true;
    return refl_is_direct(property) && !(property->flags & (REFL_FLAG_READONLY | REFL_FLAG_TAG))
               ? refl_walk_on(walk, place)
               : enter_special(walk, place, owner);
}

void refl_walk_settle(refl_walk *walk)
{
    if (walk->relocations.count > 0 || walk->orphans.count > 0)
        refl_linked_composites->retarget(walk);
}

void refl_notify_changed(refl_ref ref, const char *property)
{
    for (const refl_type *type = ref.type; type && refl_hook_of(type, REFL_HOOK_CHANGED);
         type = type->base) {
        const refl_hook *hook = refl_note_hook(type->notes, REFL_HOOK_CHANGED);
        if (hook)
            hook->dispatch(hook->which, ref.ptr, refl_unconst(property));
    }
}

void refl_walk_notify(refl_walk *walk, refl_ref changed, const char *property)
{
    refl_walk_settle(walk);
    refl_notify_changed(changed, property);
}

static refl_status step_into_dynamic(refl_walk *walk, refl_place *place, const refl_value *name)
{
    const refl_type *type = place->type;
    const refl_status status =
        refl_hook_of(type, REFL_HOOK_DYNAMIC_GET) || refl_hook_of(type, REFL_HOOK_DYNAMIC_SET)
            ? refl_linked_composites->walk_dynamic(walk, place, name)
            : refl_fail_no_property(type, name->string.text, name->string.length);
    return status == REFL_OK ? REFL_OK : refl_error_in_path_step(name, type->kind);
}

static refl_status step_into_struct(refl_walk *walk, refl_place *place, const refl_value *step)
{
    const refl_type *type = place->type;
    void *const owner = place->ptr;
    const bool is_temporary = place->temporary;
    const refl_property *property = step->property;
    if (step->kind == REFL_VALUE_STRING) {
        if (!property || property->detail.holder != type)
            property = refl_index_find_inline(&type->detail.properties, step->string.text,
                                              step->string.length);
        if (!property || (property->flags & REFL_FLAG_SHORTCUT_))
            return step_into_dynamic(walk, place, step);
    } else if (step->kind == REFL_VALUE_INT && step->natural < type->property_count) {
        property = &type->properties[step->integer];
    } else {
        refl_fail(REFL_ERROR_INDEX, "the index is out of range: %s has %zu properties", type->name,
                  type->property_count);
        return refl_error_in_path_step(step, type->kind);
    }
    if (enter_member(walk, place, property) != REFL_OK)
        return refl_error_in_name(property->name);
    if (walk->errand->writes && !walk->left_owner) {
        if (property->detail.member->present)
            ((bool *)owner)[property->detail.member->present->number] = true;
        if (!is_temporary && refl_hook_of(type, REFL_HOOK_CHANGED))
            refl_walk_notify(walk, (refl_ref){type, owner}, property->name);
    }
    return REFL_OK;
}

static refl_status step_into_sequence(refl_walk *walk, refl_place *place, const refl_value *step)
{
    const refl_type *type = place->type;
    const refl_type *element = refl_element_type(type);
    size_t index = 0;
    if (!element)
        return refl_failure();
    if (type->kind == REFL_KIND_ARRAY && type->length == 0)
        return refl_fail_lengthless();
    if (element->size == 0 && element->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(element);
    REFL_TRY(refl_step_index(step, refl_storage_length(type, place->ptr), &index));
    if (type->flags & REFL_FLAG_CONST)
        place->read_only = "it is const";
    place->ptr = refl_element_at(type, element->size, place->ptr, index);
    place->type = element;
    return refl_walk_on(walk, place);
}

static refl_status take_step(refl_walk *walk, refl_place *place)
{
    refl_value room;
    if (++walk->depth > REFL_MAX_PATH_STEPS)
        return refl_fail(REFL_ERROR_LIMIT, "the path is longer than %d steps", REFL_MAX_PATH_STEPS);
    const refl_value *step = refl_steps_next(&walk->steps, &room);
    if (!step)
        return refl_failure();
    const refl_kind kind = place->type->kind;
    place->is_member = place->borrows = false;
    if (kind == REFL_KIND_STRUCT)
        return step_into_struct(walk, place, step);
    refl_status status = REFL_OK;
    if (refl_is_sequence(place->type))
        status = step_into_sequence(walk, place, step);
    else if (kind == REFL_KIND_MAP)
        status = refl_linked_composites->walk_entry(walk, place, step);
    else if (kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(place->type);
    else
        status = refl_fail(REFL_ERROR_TYPE, "%s has no members or elements", place->type->name);
    return status == REFL_OK ? REFL_OK : refl_error_in_path_step(step, kind);
}

/// Goes on to what a pointer or a value holds.
static refl_status open_up(refl_walk *walk, refl_place *place)
{
    const refl_value *value = place->ptr;
    const bool is_value = place->type->kind == REFL_KIND_VALUE;
    const bool owned = is_value ? value->owned : (place->type->flags & REFL_FLAG_OWNED) != 0;
    const bool is_const = is_value ? value->read_only : (place->type->flags & REFL_FLAG_CONST) != 0;
    if (is_value && value->kind < REFL_VALUE_LIST)
        return refl_fail(REFL_ERROR_TYPE, "it holds %s, which has no members or elements",
                         refl_value_kind_name(value->kind));
    const refl_ref held =
        is_value ? value->ref
                 : (refl_ref){refl_recipe_of(place->type)->element, refl_load_pointer(place->ptr)};
    if (!held.ptr || !held.type)
        return refl_fail(REFL_ERROR_STATE, "it is NULL");
    if (++walk->pointers > REFL_MAX_PATH_STEPS)
        return refl_fail(REFL_ERROR_LIMIT, "the path leads through more than %d pointers",
                         REFL_MAX_PATH_STEPS);
    if (!owned) // what a reference leads to has rules of its own
        *place = (refl_place){.property = is_value ? value->property : place->property};
    place->type = held.type;
    place->ptr = held.ptr;
    place->is_member = false;
    if (is_const)
        place->read_only = "it is const";
    REFL_TRY(refl_walk_on(walk, place));
    walk->left_owner |= !owned;
    return REFL_OK;
}

static refl_status check_last_step(refl_walk *walk, bool *arrived)
{
    refl_steps_left *steps = &walk->steps;
    const char *const at = steps->at;
    const refl_value *const next = steps->next;
    refl_value room;
    if (refl_steps_done(steps))
        return refl_fail(REFL_ERROR_ARGUMENT, "the path must end in an index or a key");
    if (!refl_steps_next(steps, &room))
        return refl_failure();
    *arrived = refl_steps_done(steps);
    steps->at = at;
    steps->next = next;
    return REFL_OK;
}

refl_status refl_walk_on(refl_walk *walk, refl_place *place)
{
    bool arrived = refl_steps_done(&walk->steps);
    if (walk->errand->stops_short)
        REFL_TRY(check_last_step(walk, &arrived));
    const refl_kind kind = place->type->kind;
    if ((kind == REFL_KIND_POINTER || kind == REFL_KIND_VALUE) && (!arrived || walk->errand->opens))
        return open_up(walk, place);
    if (kind == REFL_KIND_STRUCT)
        place->type = refl_real_type(place->type, place->ptr);
    if (!arrived)
        return take_step(walk, place);
    if (walk->errand->writes && place->read_only)
        return refl_fail(REFL_ERROR_READONLY, "%s", place->read_only);
    return walk->errand->visit(walk, place);
}

refl_status refl_walk_from(const refl_errand *errand, refl_place *root, refl_key key)
{
    refl_walk walk; // zeroing all of it would take longer than a short walk
    walk.errand = errand;
    walk.root = (refl_ref){root->type, root->ptr};
    walk.depth = walk.pointers = 0;
    walk.left_owner = false;
    walk.relocations = walk.orphans = (refl_pile){0};
    refl_status status = refl_steps_open(&walk.steps, key, root->type);
    if (status == REFL_OK)
        status = refl_walk_on(&walk, root);
    if (status == REFL_OK)
        refl_walk_settle(&walk);
    refl_pile_free(&walk.relocations);
    refl_pile_free(&walk.orphans);
    refl_steps_close(&walk.steps);
    return status;
}

refl_status refl_walk_run(const refl_errand *errand, refl_ref root, refl_key key)
{
    REFL_TRY(refl_check_ref(root));
    const refl_type *type = refl_real_type(root.type, root.ptr);
    refl_place place = {.type = type, .ptr = root.ptr};
    return refl_walk_from(errand, &place, key) == REFL_OK ? REFL_OK : refl_error_of(type->name);
}
