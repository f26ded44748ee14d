/// Gives effect to a property's attributes, and checks that they suit it.
#include "core/bits.h"
#include "core/draft.h"
#include "core/record.h"
#include "core/resolve.h"

#include <string.h>

static bool is_for_types(const refl_note *note)
{
    if (note->kind == REFL_NOTE_HOOK)
        return note->number < REFL_HOOK_ENCODE || note->number == REFL_HOOK_RELOAD;
    if (note->kind == REFL_NOTE_FLAGS)
        return (note->number & (REFL_FLAG_ABSTRACT | REFL_FLAG_IDENTITY)) != 0;
    return note->kind == (refl_note_kind)REFL_RECORD_LAYOUT || note->kind == REFL_NOTE_RETIRED ||
           note->kind == REFL_NOTE_VERSION || note->kind == REFL_NOTE_IMPLEMENTS;
}

REFL_COLD refl_status refl_read_attributes(refl_property *property)
{
    refl_member *member = property->detail.member;
    for (const refl_note *note = property->notes; note; note = note->next) {
        if (is_for_types(note))
            return refl_fail(REFL_ERROR_DECLARATION, "one of its attributes belongs in REFL_TYPE");
        property->flags |= note->kind == REFL_NOTE_FLAGS ? note->number : 0;
    }
    member->count = refl_note_find(property->notes, REFL_NOTE_COUNT);
    member->present = refl_note_find(property->notes, REFL_NOTE_PRESENT);
    member->getter = refl_note_hook(property->notes, REFL_HOOK_GET);
    member->setter = refl_note_hook(property->notes, REFL_HOOK_SET);
    if (member->getter)
        property->flags |= REFL_FLAG_ACCESSOR;
    if (member->getter && !member->setter)
        property->flags |= REFL_FLAG_READONLY | REFL_FLAG_TRANSIENT;
    if (member->getter && (member->count || (property->flags & REFL_FLAG_OWNED)))
        return refl_fail(REFL_ERROR_DECLARATION, "a getter's result cannot be owned or counted");
    if (member->count && !refl_tag_is_integer(member->count->extra))
        return refl_fail(REFL_ERROR_DECLARATION, "its count %s is no integer", member->count->text);
    if (member->present && member->present->extra != REFL_TAG_BOOL)
        return refl_fail(REFL_ERROR_DECLARATION, "its flag %s is no bool", member->present->text);
    return REFL_OK;
}

/// Whether a range can mean anything for the type, as far as is known yet.
static bool may_hold_numbers(const refl_type *type)
{
    while (type->kind != REFL_KIND_CHARS && type->kind != REFL_KIND_TYPE &&
           refl_recipe_of(type)->element)
        type = refl_recipe_of(type)->element;
    return refl_is_scalar(type) || type->kind == REFL_KIND_OPAQUE ||
           type->detail.traits->held_element;
}

static refl_status read_range(refl_arena *arena, refl_property *property, const refl_type *type)
{
    const refl_note *note = refl_note_find(property->notes, REFL_NOTE_RANGE);
    if (!note)
        return REFL_OK;
    const long double *given = note->data;
    if (!(given[0] <= given[1]))
        return refl_fail(REFL_ERROR_DECLARATION, "its range is empty");
    if (!may_hold_numbers(type))
        return refl_fail(REFL_ERROR_DECLARATION, "REFL_RANGE needs numbers, not %s", type->name);
    refl_bounds *bounds = REFL_ARENA_NEW(arena, refl_bounds);
    if (!bounds)
        return REFL_ERROR_MEMORY;
    *bounds = (refl_bounds){{(double)given[0], (double)given[1]},
                            refl_number_of_long_double(given[0]),
                            refl_number_of_long_double(given[1])};
    property->range = &bounds->shown;
    return REFL_OK;
}

static refl_status read_number(const refl_property *property, const refl_type *type,
                               const refl_note *note, void *value)
{
    const unsigned tag = type->detail.tag;
    if (note->extra == sizeof(long double) && REFL_IS_WIDENED_(tag, type->size))
        REFL_TRY(refl_long_double_store(tag, value, *(const long double *)note->data));
    else
        memcpy(value, note->data, type->size);
    const refl_number number = refl_number_load(tag, value);
    if (refl_is_enum(type))
        REFL_TRY(refl_check_constant(type, number.integer));
    if (property->flags & REFL_FLAG_BITS)
        REFL_TRY(refl_bits_check(property, number));
    return refl_check_range(property->range, tag, value);
}

static refl_status read_string(refl_arena *arena, const refl_note *note, const char **value)
{
    const char *text = *(const char *const *)note->data;
    *value = text ? refl_arena_copy(arena, text, strlen(text)) : NULL;
    return text && !*value ? REFL_ERROR_MEMORY : REFL_OK;
}

/// Checks what the compiler made of a default in braces, or of text.
static refl_status check_contents(const refl_type *type, const char *value, const refl_range *range)
{
    const refl_type *element = refl_recipe_of(type)->element;
    if (refl_is_scalar(type))
        return refl_check_range(range, type->detail.tag, value);
    if (type->kind == REFL_KIND_CHARS && !memchr(value, '\0', type->size))
        return refl_fail(REFL_ERROR_RANGE, "the text and its terminator do not fit %s", type->name);
    for (size_t i = 0; type->kind == REFL_KIND_ARRAY && i < type->length; i++)
        REFL_TRY(check_contents(element, value + i * element->size, range));
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *inner = &type->properties[i];
        const refl_member *member = inner->detail.member;
        if (!(inner->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR | REFL_FLAG_OVERLAPS)) &&
            !member->present && (!member->tag || refl_tag_selects(inner, value)))
            REFL_TRY(check_contents(member->provisional, value + inner->offset, inner->range));
    }
    return REFL_OK;
}

static refl_status convert_default(refl_arena *arena, const refl_property *property,
                                   const refl_type *type, const refl_note *note, void *value)
{
    if (refl_is_counted(type) || (property->flags & REFL_FLAG_COUNT))
        return refl_fail(REFL_ERROR_TYPE, "a counted array always starts empty");
    if (refl_is_scalar(type))
        return read_number(property, type, note, value);
    if (type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_TYPE)
        return read_string(arena, note, value);
    memcpy(value, note->data, type->size);
    return check_contents(type, value, property->range);
}

static refl_status read_default(refl_arena *arena, refl_property *property, const refl_type *type)
{
    const refl_note *note = refl_note_find(property->notes, REFL_NOTE_DEFAULT);
    if (!note)
        return REFL_OK;
    void *value = refl_arena_array(arena, type->size, 1);
    const refl_status status =
        value ? convert_default(arena, property, type, note, value) : REFL_ERROR_MEMORY;
    property->detail.member->fallback = value;
    if (status == REFL_OK || status == REFL_ERROR_MEMORY)
        return status;
    return refl_fail(REFL_ERROR_DECLARATION, "wrong default: %s", refl_last_error()->cause);
}

REFL_COLD refl_status refl_finish_property(refl_arena *arena, refl_property *property)
{
    const refl_type *type = refl_resolve_member(property, REFL_RESOLVE_BY_VALUE);
    if (!type)
        return refl_failure();
    property->flags |= type->flags & REFL_FLAG_FLEXIBLE;
    if (read_range(arena, property, type) != REFL_OK ||
        read_default(arena, property, type) != REFL_OK)
        return refl_error_in_name(property->name);
    refl_publish_access(property, type);
    return REFL_OK;
}
