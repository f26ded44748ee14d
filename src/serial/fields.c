/// Which of a struct's properties are in files, and under which keys.
#include "core/builtin.h"
#include "core/index.h"
#include "serial/quick/steps.h"
#include "serial/utf8.h"

#include <string.h>

const char *refl_file_name(const refl_note *notes, const char *name)
{
    const refl_note *key = refl_note_find(notes, REFL_NOTE_KEY);
    return key ? key->text : name;
}

const refl_known_key *refl_find_key(const refl_fields *fields, refl_string name)
{
    return refl_index_find_inline(&fields->index, name.text, name.length);
}

const refl_field *refl_live_field(const refl_known_key *key, const void *owner)
{
    for (; key && key->field; key = key->same)
        if (refl_property_is_live(key->field->property, owner))
            return key->field;
    return NULL;
}

static bool covers(const refl_property *property, size_t offset, size_t size)
{
    return !(property->flags & REFL_FLAG_ACCESSOR) && property->offset < offset + size &&
           offset < property->offset + property->size;
}

bool refl_is_implied(const refl_type *type, const refl_property *property)
{
    const bool may_count = (property->flags & REFL_FLAG_READONLY) != 0;
    for (size_t i = 0; (may_count || property->size == 1) && i < type->property_count; i++) {
        const refl_member *other = type->properties[i].detail.member;
        if (other->present && property->kind == REFL_KIND_BOOL &&
            covers(property, other->present->number, sizeof(bool)))
            return true;
        if (other->count && may_count && !property->detail.member->tag &&
            covers(property, other->count->number, refl_builtin(other->count->extra)->size))
            return true;
    }
    return (property->flags & REFL_FLAG_COUNT) != 0;
}

static refl_status check_union(const refl_property *property, const refl_field *earlier,
                               size_t count)
{
    const refl_property *tag = property->detail.member->tag;
    if (tag && (tag->flags & REFL_FLAG_TRANSIENT))
        return refl_fail(REFL_ERROR_DECLARATION, "its tag %s is transient, so it must be too",
                         tag->name);
    for (size_t i = 0; (property->flags & REFL_FLAG_OVERLAPS) && i < count; i++) {
        const refl_property *other = earlier[i].property;
        if ((other->flags & REFL_FLAG_OVERLAPS) &&
            covers(other, property->offset, property->size) &&
            !(other->flags & property->flags & REFL_FLAG_BITS))
            return refl_fail(REFL_ERROR_DECLARATION,
                             "it shares its bytes with %s, and nothing says which to save; give "
                             "each a REFL_WHEN, or one REFL_TRANSIENT",
                             other->name);
    }
    return REFL_OK;
}

/// A read would change the length of an array that it leaves alone.
static refl_status check_count(const refl_type *type, const refl_property *property)
{
    const refl_member *member = property->detail.member;
    for (size_t i = 0; member->shares_count && i < type->property_count; i++) {
        const refl_property *other = &type->properties[i];
        const refl_note *count = other->detail.member->count;
        if ((other->flags & REFL_FLAG_TRANSIENT) && count &&
            count->number == member->count->number && !refl_are_exclusive(property, other))
            return refl_fail(REFL_ERROR_DECLARATION,
                             "it shares its count with %s, which is transient; give each its own",
                             other->name);
    }
    return REFL_OK;
}

static bool can_be_null(const refl_type *type)
{
    return type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_POINTER ||
           type->kind == REFL_KIND_TYPE || type->kind == REFL_KIND_VALUE;
}

static bool starts_out_of_range(const refl_field *field)
{
    const refl_form *form = &field->form;
    return form->range && refl_is_scalar(form->type) && !field->fallback &&
           !refl_in_range(form->range, form->type->detail.tag, &(refl_scalar){0});
}

static refl_status make_field(refl_field *field, const refl_property *property)
{
    const refl_member *member = property->detail.member;
    REFL_TRY(refl_form_of_property(&field->form, property));
    const refl_type *type = field->form.type;
    field->offset = property->offset;
    field->key = refl_string_of(refl_file_name(property->notes, property->name));
    field->property = property;
    field->fallback = refl_base_of(property, NULL);
    field->direct = !(property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)) && !member->tag &&
                    !member->present && !member->shares_count;
    field->always = !member->tag && !member->present &&
                    ((property->flags & REFL_FLAG_REQUIRED) ||
                     !((property->flags & REFL_FLAG_OMIT_DEFAULT) || can_be_null(type) ||
                       starts_out_of_range(field)));
    return refl_is_utf8(field->key.text, field->key.length)
               ? REFL_OK
               : refl_fail(REFL_ERROR_DECLARATION, "its key is not UTF-8");
}

static refl_status add_field(refl_fields *fields, refl_field *room, refl_field *rest,
                             const refl_property *property)
{
    if (!(property->flags & REFL_FLAG_REST)) {
        REFL_TRY(check_union(property, room, fields->count));
        REFL_TRY(make_field(&room[fields->count], property));
        fields->finishes |= property->detail.member->tag || property->detail.member->shares_count;
        fields->count++;
        return REFL_OK;
    }
    if (fields->rest)
        return refl_fail(REFL_ERROR_DECLARATION, "%s has REFL_REST already",
                         fields->rest->property->name);
    fields->rest = rest;
    REFL_TRY(make_field(rest, property));
    return rest->form.kind == REFL_FORM_VALUE && rest->direct
               ? REFL_OK
               : refl_fail(REFL_ERROR_DECLARATION, "REFL_REST needs a refl_value in memory");
}

static refl_status add_key(refl_pile *keys, const char *text, const refl_field *field,
                           refl_key_role role)
{
    refl_known_key *key = refl_pile_push(keys, sizeof *key);
    if (key)
        *key = (refl_known_key){refl_name_of(text, strlen(text)), field, role, NULL};
    return key ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status add_noted_keys(refl_pile *keys, const refl_note *notes, const refl_field *field)
{
    const refl_note_kind kind = field ? REFL_NOTE_FORMERLY : REFL_NOTE_RETIRED;
    for (const refl_note *note = notes; (note = refl_note_find(note, kind)); note = note->next)
        REFL_TRY(add_key(keys, note->text, field, field ? REFL_ROLE_FORMER : REFL_ROLE_RETIRED));
    return REFL_OK;
}

static refl_status list_keys(refl_pile *keys, const refl_fields *fields, const refl_type *type)
{
    for (const refl_field *field = fields->items; field < fields->items + fields->count; field++) {
        REFL_TRY(add_key(keys, field->key.text, field, REFL_ROLE_FIELD));
        REFL_TRY(add_noted_keys(keys, field->property->notes, field));
    }
    for (const refl_type *level = type; level; level = level->base)
        REFL_TRY(add_noted_keys(keys, level->notes, NULL));
    if (fields->migrate)
        REFL_TRY(add_key(keys, REFL_VERSION_KEY, NULL, REFL_ROLE_VERSION));
    return refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE)
               ? add_key(keys, REFL_TYPE_KEY, NULL, REFL_ROLE_TYPE)
               : REFL_OK;
}

static bool may_share(const refl_field *a, const refl_field *b)
{
    return a == b || (a && b && refl_are_exclusive(a->property, b->property));
}

/// Chains a key to the earlier ones of its name, which only the members of a union may share.
static refl_status chain_key(const refl_fields *fields, const refl_known_key *key)
{
    const refl_known_key *other = refl_index_find(&fields->index, key->name.text, key->name.length);
    for (; other != key; other = other->same) {
        if (!may_share(other->field, key->field))
            return refl_fail(REFL_ERROR_DECLARATION, "the key \"%s\" has two meanings",
                             key->name.text);
        if (!other->same)
            ((refl_known_key *)refl_unconst(other))->same = key;
    }
    return REFL_OK;
}

static refl_status index_keys(refl_fields *fields, refl_arena *arena, const refl_type *type)
{
    refl_known_key room[16];
    refl_pile keys = REFL_PILE_IN(room);
    if (list_keys(&keys, fields, type) == REFL_OK)
        fields->keys = refl_arena_copy(arena, keys.items, keys.count * sizeof *room);
    fields->key_count = keys.count;
    refl_pile_free(&keys);
    if (!fields->keys)
        return REFL_ERROR_MEMORY;
    REFL_TRY(refl_index_build(&fields->index, arena, fields->keys, keys.count, sizeof *room));
    for (size_t i = 0; i < keys.count; i++)
        REFL_TRY(chain_key(fields, &fields->keys[i]));
    return REFL_OK;
}

static void find_version(refl_fields *fields, const refl_type *type)
{
    for (const refl_type *level = type; level && !fields->migrate; level = level->base) {
        const refl_note *version = refl_note_find(level->notes, REFL_NOTE_VERSION);
        fields->version = version ? version->number : 0;
        fields->migrate = version ? refl_note_hook(level->notes, REFL_HOOK_MIGRATE) : NULL;
    }
}

REFL_COLD refl_status refl_fields_build(refl_form *form, refl_arena *arena)
{
    const refl_type *type = form->type;
    refl_fields *fields = REFL_ARENA_NEW(arena, refl_fields);
    refl_field *room = refl_arena_array(arena, type->property_count + 1, sizeof *room);
    if (!fields || !room)
        return REFL_ERROR_MEMORY;
    form->fields = fields;
    fields->items = room;
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        fields->finishes |= property->detail.member->tag != NULL;
        if (!(property->flags & REFL_FLAG_TRANSIENT) && !refl_is_implied(type, property) &&
            (check_count(type, property) != REFL_OK ||
             add_field(fields, room, room + type->property_count, property) != REFL_OK))
            return refl_error_in_name(property->name);
    }
    for (size_t i = 0; i < fields->count && !form->generation; i++)
        form->generation = room[i].form.generation;
    fields->finishes |= fields->rest || refl_hook_of(type, REFL_HOOK_LOAD) ||
                        refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE);
    find_version(fields, type);
    REFL_TRY(index_keys(fields, arena, type));
    return refl_quick_steps_build(fields, arena);
}
