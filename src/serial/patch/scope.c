/// From the key of a write to the part of a file that the write can change.
#include "serial/links.h"
#include "serial/patch/part.h"
#include "serial/patch/patch.h"
#include "serial/pointer_text.h"
#include "serial/tree.h"
#include "value/place.h"
#include "value/storage.h"

/// A pointer that is omitted when NULL stays in the file while the write goes on through it.
static bool stands_alone(const refl_field *field, bool is_last)
{
    const uint32_t flags = field->property->flags;
    return field->direct && !(flags & REFL_FLAG_OVERLAPS) &&
           (field->always || !(is_last || (flags & REFL_FLAG_OMIT_DEFAULT)));
}

/// This and the next two add a step to the pointer and move `*part` there, or clear `part->at`.
static refl_status enter_member(refl_part *part, const refl_value *step, bool is_last,
                                refl_buffer *pointer)
{
    const refl_part owner = *part;
    const refl_type *type = owner.form->type;
    part->at = NULL;
    for (size_t i = 0; i < owner.form->fields->count; i++) {
        const refl_field *field = &owner.form->fields->items[i];
        const refl_property *property = field->property;
        if (step->kind == REFL_VALUE_STRING
                ? !refl_string_is(step->string, property->name)
                : (size_t)(property - type->properties) != step->natural)
            continue;
        if (property->flags & REFL_FLAG_TAG) { // references from anywhere may lead into its union
            refl_pointer_cut(pointer, 0);
        } else if (stands_alone(field, is_last) && !refl_hook_of(type, REFL_HOOK_CHANGED)) {
            *part = refl_part_field(&owner, field);
            return refl_pointer_add_key(pointer, field->key);
        }
    }
    return REFL_OK;
}

static refl_status enter_element(refl_part *part, const refl_value *step, refl_buffer *pointer)
{
    size_t index = 0;
    REFL_TRY(refl_step_index(step, refl_storage_length(part->form->type, part->at), &index));
    *part = refl_part_element(part, index);
    return refl_pointer_add_index(pointer, index);
}

static refl_status enter_entry(refl_part *part, const refl_value *step, refl_buffer *pointer)
{
    const refl_part map = *part;
    const refl_form *keys = refl_form_of(map.form->plan->key);
    if (!keys)
        return refl_failure();
    refl_map_key key;
    refl_buffer text = {0};
    refl_presence presence;
    refl_status status = refl_map_key_open(&key, keys->type, step);
    if (status == REFL_OK)
        status = refl_map_key_text(keys, key.bytes, key.size, &text);
    if (status == REFL_OK)
        status = refl_part_find(&map, refl_buffer_text(&text), part, &presence);
    if (status == REFL_OK && part->at)
        status = refl_pointer_add_key(pointer, refl_buffer_text(&text));
    refl_map_key_close(&key);
    refl_buffer_free(&text);
    return status;
}

static refl_status follow(refl_part part, refl_steps_left *steps, refl_buffer *pointer)
{
    while (part.at && !refl_steps_done(steps)) {
        refl_outline outline;
        refl_value step;
        REFL_TRY(refl_part_open(&part, &outline));
        if (outline == REFL_OUTLINE_LEAF) {
            if (part.form->kind == REFL_FORM_REFERENCE) // the write goes on to some other part
                refl_pointer_cut(pointer, 0);
            break;
        }
        REFL_TRY(refl_steps_take(steps, &step));
        if (outline == REFL_OUTLINE_ARRAY)
            REFL_TRY(enter_element(&part, &step, pointer));
        else if (part.form->kind == REFL_FORM_STRUCT)
            REFL_TRY(enter_member(&part, &step, refl_steps_done(steps), pointer));
        else
            REFL_TRY(enter_entry(&part, &step, pointer));
    }
    return REFL_OK;
}

refl_status refl_patch_scope(refl_ref target, refl_key key, refl_buffer *pointer)
{
    const refl_part root = refl_part_of(target);
    if (!root.form)
        return refl_failure();
    refl_steps_left steps;
    refl_status status = refl_steps_open(&steps, key, root.form->type);
    if (status == REFL_OK)
        status = follow(root, &steps, pointer);
    refl_steps_close(&steps);
    return status;
}
