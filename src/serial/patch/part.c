#include "serial/patch/part.h"

#include "serial/links.h"
#include "serial/pointer_text.h"
#include "serial/tree.h"
#include "value/storage.h"

refl_part refl_part_of(refl_ref ref)
{
    return (refl_part){.form = refl_form_of(refl_real_type(ref.type, ref.ptr)), .at = ref.ptr};
}

/// Leaves `held->at` NULL unless the file shows what is held with nothing around it.
static refl_status open_child(const refl_part *pointer, refl_part *held)
{
    const refl_type *declared = pointer->form->plan->element;
    char *child = refl_load_pointer(pointer->at);
    const refl_type *real = child ? refl_real_type(declared, child) : declared;
    held->form = real == declared ? refl_element_form(pointer->form) : refl_form_of(real);
    if (!held->form)
        return refl_failure();
    held->at = real == declared || held->form->kind == REFL_FORM_STRUCT ? child : NULL;
    return REFL_OK;
}

static refl_status open_value(const refl_value *value, bool may_be_boxed, refl_part *held)
{
    if (!value->owned || (value->kind != REFL_VALUE_LIST && value->kind != REFL_VALUE_MAP))
        return REFL_OK;
    if (!(held->form = refl_form_of(value->ref.type)))
        return refl_failure();
    may_be_boxed = may_be_boxed && value->kind == REFL_VALUE_MAP &&
                   refl_tree_find(value, refl_string_of(REFL_TYPE_KEY));
    held->at = may_be_boxed ? NULL : value->ref.ptr;
    return REFL_OK;
}

refl_status refl_part_open(refl_part *part, refl_outline *outline)
{
    *outline = REFL_OUTLINE_LEAF;
    const refl_form *form = part->form;
    if (part->proxied)
        return REFL_OK;
    if (form->kind == REFL_FORM_CHILD || form->kind == REFL_FORM_VALUE) {
        refl_part held = {0};
        REFL_TRY(form->kind == REFL_FORM_CHILD ? open_child(part, &held)
                                               : open_value((void *)part->at, true, &held));
        if (!held.at)
            return REFL_OK;
        *part = held;
        return refl_part_open(part, outline);
    }
    if (form->kind == REFL_FORM_STRUCT)
        *outline = REFL_OUTLINE_OBJECT;
    const bool is_container = form->kind == REFL_FORM_SEQUENCE || form->kind == REFL_FORM_MAP;
    if (form->kind != REFL_FORM_ARRAY && !(is_container && (form->type->flags & REFL_FLAG_OWNED)))
        return REFL_OK;
    *outline = form->kind == REFL_FORM_MAP ? REFL_OUTLINE_OBJECT : REFL_OUTLINE_ARRAY;
    return refl_element_form(form) ? REFL_OK : refl_failure();
}

refl_part refl_part_field(const refl_part *owner, const refl_field *field)
{
    if (field->property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR))
        return (refl_part){&field->form, owner->at, field->fallback, field};
    return (refl_part){&field->form, owner->at + field->offset,
                       refl_base_of(field->property, owner->base), NULL};
}

refl_status refl_part_member(const refl_part *owner, const refl_field *field, refl_part *member)
{
    bool omitted = !refl_property_is_live(field->property, owner->at);
    if (!omitted && !field->always)
        REFL_TRY(refl_is_omitted(field, owner->at, owner->base, &omitted));
    *member = omitted ? (refl_part){0} : refl_part_field(owner, field);
    return REFL_OK;
}

/// Opening the holder has built the form, so this cannot fail.
static const refl_form *element_form(const refl_part *holder)
{
    return REFL_LOAD_ACQUIRE(&holder->form->element);
}

refl_part refl_part_element(const refl_part *array, size_t index)
{
    const refl_form *form = array->form, *element = element_form(array);
    const char *base = form->kind == REFL_FORM_ARRAY ? array->base : NULL;
    return (refl_part){element, refl_storage_at(form->type, form->plan, array->at, index),
                       base ? base + index * element->type->size : NULL, NULL};
}

refl_status refl_part_rest(const refl_part *owner, refl_part *rest)
{
    const refl_field *field = owner->form->fields->rest;
    const refl_value *value = field ? (void *)(owner->at + field->offset) : NULL;
    *rest = (refl_part){0};
    if (value && value->kind == REFL_VALUE_MAP)
        REFL_TRY(open_value(value, false, rest));
    return !rest->form || refl_element_form(rest->form) ? REFL_OK : refl_failure();
}

const refl_field *refl_part_field_at(const refl_part *owner, refl_string key)
{
    const refl_field *field = refl_live_field(refl_find_key(owner->form->fields, key), owner->at);
    return field && refl_string_equal(field->key, key) ? field : NULL;
}

refl_status refl_part_key(const refl_part *map, refl_string *key, refl_scalar *room, bool *valid)
{
    const refl_form *form = refl_form_of(map->form->plan->key);
    if (!form)
        return refl_failure();
    if (form->type->kind == REFL_KIND_STRING) {
        *valid = map->form->type == refl_typeof(refl_dict) || !memchr(key->text, '\0', key->length);
        return REFL_OK;
    }
    *valid =
        refl_map_key_parse(form, *key, room) == REFL_OK && refl_check_scalar(form, room) == REFL_OK;
    if (!*valid)
        return REFL_OK;
    refl_buffer written = {0};
    const refl_status status = refl_map_key_text(form, room, form->type->size, &written);
    *valid = refl_string_equal(*key, refl_buffer_text(&written));
    *key = (refl_string){(const char *)room, form->type->size};
    refl_buffer_free(&written);
    return status;
}

static refl_status find_entry(const refl_part *map, refl_string key, refl_part *child)
{
    const refl_type *type = map->form->type;
    refl_scalar room;
    bool valid = false;
    REFL_TRY(refl_part_key(map, &key, &room, &valid));
    if (valid)
        *child = (refl_part){.form = element_form(map),
                             .at = refl_ops_of(type)->find(type, map->at, key.text, key.length)};
    return REFL_OK;
}

static refl_status find_member(const refl_part *owner, refl_string key, refl_part *child)
{
    const refl_field *field = refl_part_field_at(owner, key);
    if (!field) {
        refl_part rest;
        REFL_TRY(refl_part_rest(owner, &rest));
        return rest.form ? find_entry(&rest, key, child) : REFL_OK;
    }
    return refl_part_member(owner, field, child);
}

refl_status refl_part_find(const refl_part *object, refl_string key, refl_part *child,
                           refl_presence *presence)
{
    const bool is_struct = object->form->kind == REFL_FORM_STRUCT;
    const refl_known_key *known = is_struct ? refl_find_key(object->form->fields, key) : NULL;
    *child = (refl_part){0};
    *presence = REFL_PRESENCE_UNKNOWN;
    if (known && (known->role == REFL_ROLE_VERSION || known->role == REFL_ROLE_TYPE))
        return REFL_OK;
    REFL_TRY(is_struct ? find_member(object, key, child) : find_entry(object, key, child));
    *presence = child->at ? REFL_PRESENCE_PRESENT : REFL_PRESENCE_ABSENT;
    return REFL_OK;
}
