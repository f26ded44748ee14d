/// Questions about finished descriptors.
#include "core/descriptor.h"

#include "core/bits.h"
#include "core/index.h"
#include "core/suggest.h"

#include <string.h>

const refl_property *refl_find_entry(const refl_type *type, const char *name, size_t length)
{
    return refl_index_find(&type->detail.properties, name, length);
}

const refl_note *refl_note_find(const refl_note *notes, refl_note_kind kind)
{
    while (notes && notes->kind != kind)
        notes = notes->next;
    return notes;
}

const char *refl_note_text(const refl_note *notes, refl_note_kind kind, const char *key)
{
    for (const refl_note *note = notes; (note = refl_note_find(note, kind)); note = note->next)
        if (!note->key || (key && strcmp(note->key, key) == 0))
            return note->text;
    return NULL;
}

bool refl_meta_at(const refl_note *notes, size_t index, const char **key, const char **text)
{
    const refl_note *note = refl_note_find(notes, REFL_NOTE_META);
    for (; note && index > 0; index--)
        note = refl_note_find(note->next, REFL_NOTE_META);
    if (note && key)
        *key = note->key;
    if (note && text)
        *text = note->text;
    return note != NULL;
}

const refl_hook *refl_note_hook(const refl_note *notes, refl_hook_kind kind)
{
    for (const refl_note *note = notes; note; note = note->next)
        if (note->kind == REFL_NOTE_HOOK && note->number == kind)
            return &note->hook;
    return NULL;
}

refl_status refl_hook_call(const refl_hook *hook, void *instance, void *a)
{
    const unsigned serial = refl_error_serial();
    const refl_status status = hook->dispatch(hook->which, instance, a);
    if (REFL_LIKELY(status == REFL_OK))
        return REFL_OK;
    if (refl_error_serial() == serial || refl_recorded_code() != status)
        return refl_fail(status, "%s", refl_status_text(status));
    return refl_error_wrap();
}

bool refl_tag_selects(const refl_property *property, const void *owner)
{
    const int64_t value = refl_property_number(property->detail.member->tag, owner).integer;
    for (const refl_note *note = property->notes; note; note = note->next)
        if (note->kind == REFL_NOTE_WHEN && *(const int64_t *)note->data == value)
            return true;
    return false;
}

const refl_property *refl_property_tag(const refl_property *property)
{
    return property ? property->detail.member->tag : NULL;
}

bool refl_is_live(refl_ref owner, const refl_property *property)
{
    if (!property || !owner.ptr || !refl_is_a(owner.type, property->owner))
        return false;
    for (; property->detail.member->tag; property = property->detail.member->tag)
        if (!refl_tag_selects(property, owner.ptr))
            return false;
    return true;
}

const char *refl_source_file(const refl_type *type)
{
    return type ? type->detail.traits->source : NULL;
}

static const refl_type *held_type(const refl_type *type, const refl_property *declared,
                                  const refl_type *derived, const char *what)
{
    if (declared)
        return refl_property_type(declared);
    if (!derived)
        refl_fail(REFL_ERROR_TYPE, "%s has no %s type", type->name, what);
    return derived;
}

const refl_type *refl_element_type(const refl_type *type)
{
    if (!type) {
        refl_record_null("the type");
        return NULL;
    }
    return held_type(type, type->detail.traits->held_element, refl_recipe_of(type)->element,
                     "element");
}

const refl_type *refl_key_type(const refl_type *type)
{
    if (!type) {
        refl_record_null("the type");
        return NULL;
    }
    return held_type(type, type->detail.traits->held_key, refl_recipe_of(type)->key, "key");
}

refl_status refl_fail_no_property(const refl_type *type, const char *name, size_t length)
{
    refl_suggestion suggestion = {.wanted = name, .length = length};
    for (size_t i = 0; i < type->property_count; i++)
        refl_suggest(&suggestion, type->properties[i].name);
    return refl_fail_suggesting(&suggestion, "no such property");
}

refl_status refl_fail_opaque(const refl_type *type)
{
    return refl_fail(REFL_ERROR_DECLARATION,
                     "type %s is not reflected; describe it with REFL_DESCRIBE_STRUCT, "
                     "REFL_DESCRIBE_ENUM or REFL_DESCRIBE_ALIAS, or make the member plain",
                     type->name);
}

void refl_record_bad_ref(refl_ref ref)
{
    // Most such refs come straight from a failed look-up, whose reason is the one to read.
    const refl_error *last = refl_last_error();
    if (ref.type)
        refl_fail(REFL_ERROR_ARGUMENT, "the ref to %s has a NULL pointer", ref.type->name);
    else if (last->code == REFL_ERROR_DECLARATION)
        refl_fail(REFL_ERROR_ARGUMENT, "the ref has a NULL type, after this error: %s",
                  last->message);
    else
        refl_record_null("the ref's type");
}
