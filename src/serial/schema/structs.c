/// The schema of a struct: its keys, their defaults, unions and versions.
#include "core/bits.h"
#include "serial/document.h"
#include "serial/schema/schema.h"

/* ---- One field ---- */

/// The instance that a missing key stands for, if that is worth saying. `room` is all zero.
static const void *default_of(const refl_field *field, const void *owner_base, refl_scalar *room)
{
    const refl_property *property = field->property;
    const refl_type *type = field->form.type;
    const void *base = refl_base_of(property, owner_base);
    const char *const *name = property->detail.member->fallback;
    if ((property->flags & REFL_FLAG_REQUIRED) || property->detail.member->present ||
        refl_is_counted(type))
        return NULL;
    if ((property->flags & REFL_FLAG_BITS) && owner_base &&
        refl_property_is_live(property, owner_base)) {
        refl_number_try_store(type->detail.tag, room, refl_property_number(property, owner_base));
        return room;
    }
    if (!base && type->kind == REFL_KIND_TYPE && name && *name) {
        refl_store_pointer(room, refl_find_type(*name));
        return room;
    }
    const bool is_zero = refl_is_scalar(type) && !(property->flags & REFL_FLAG_ACCESSOR);
    return base ? base : is_zero ? room : NULL;
}

/// A default that no file could hold, such as one that its codec refuses, is left unsaid.
static void put_default(refl_schema *s, const refl_field *field, const void *owner_base)
{
    refl_scalar room = {0};
    refl_value document = {0};
    const void *at = s->status == REFL_OK ? default_of(field, owner_base, &room) : NULL;
    if (!at)
        return;
    refl_source source = {.root = refl_ref_from(field->form.type, at)};
    const refl_part part = {.form = &field->form, .at = source.root.ptr, .base = at};
    const refl_status status = refl_part_write(&source, &part, &document);
    refl_pile_free(&source.blocks);
    if (status == REFL_OK)
        refl_schema_put(s, "'default':%v,", &document);
    else if (status == REFL_ERROR_MEMORY)
        s->status = status;
    refl_value_fini(&document);
}

static void put_field(refl_schema *s, const refl_known_key *key, const void *owner_base)
{
    const refl_field *field = key->field;
    const refl_property *property = field->property;
    if (s->status != REFL_OK)
        return;
    refl_schema_doc(s, property->notes);
    if (property->flags & REFL_FLAG_READONLY)
        refl_schema_put(s, "'readOnly':true,");
    if (key->role == REFL_ROLE_FORMER)
        refl_schema_put(s, "'deprecated':true,");
    else
        put_default(s, field, owner_base);
    refl_schema_slot(s, (refl_slot){&field->form, refl_base_of(property, owner_base), property});
    if (s->status != REFL_OK)
        refl_error_in_name(key->name.text);
}

/// A field's keys lie side by side, the current one first. This gives the next, or NULL.
static const refl_known_key *next_key_of(const refl_fields *fields, const refl_known_key *key)
{
    return key + 1 < fields->keys + fields->key_count && key[1].field == key->field ? key + 1
                                                                                    : NULL;
}

/// Whether this is the first of the keys that have its name.
static bool is_first(const refl_fields *fields, const refl_known_key *key)
{
    return refl_find_key(fields, refl_string_of(key->name.text)) == key;
}

/// Asks for any one of a field's keys.
static void put_presence(refl_schema *s, const refl_fields *fields, const refl_known_key *key)
{
    if (!next_key_of(fields, key)) {
        refl_schema_put(s, "'required':[%s],", key->name.text);
        return;
    }
    refl_schema_put(s, "'anyOf':[");
    for (; key; key = next_key_of(fields, key))
        refl_schema_put(s, "{'required':[%s]},", key->name.text);
    refl_schema_put(s, "],");
}

/* ---- Unions ---- */

/// The key of a union member's tag. NULL if a schema cannot tell the tag's value from its text.
static const refl_known_key *tag_key_of(const refl_fields *fields, const refl_field *member)
{
    const refl_member *tag = member->property->detail.member->tag->detail.member;
    for (const refl_known_key *key = fields->keys; key < fields->keys + fields->key_count; key++)
        if (key->field && key->field->property->detail.member == tag)
            return key->field->form.kind == REFL_FORM_CODEC ||
                           key->field->form.type->kind == REFL_KIND_FLAGS
                       ? NULL
                       : key;
    return NULL;
}

static int64_t initial_tag(const refl_field *tag, const void *owner_base)
{
    if (owner_base)
        return refl_property_number(tag->property, owner_base).integer;
    return tag->fallback ? refl_number_load(tag->form.type->detail.tag, tag->fallback).integer : 0;
}

/// What holds of the struct exactly when the member is live.
static void put_liveness(refl_schema *s, refl_slot owner, const refl_field *member,
                         const refl_known_key *tag)
{
    const refl_fields *fields = owner.form->fields;
    bool live_at_first = false;
    refl_schema_put(s, "'properties':{");
    for (const refl_known_key *key = tag; key; key = next_key_of(fields, key)) {
        refl_schema_put(s, "%s:{'enum':[", key->name.text);
        for (const refl_note *when = member->property->notes;
             (when = refl_note_find(when, REFL_NOTE_WHEN)); when = when->next) {
            const int64_t value = *(const int64_t *)when->data;
            live_at_first |= value == initial_tag(tag->field, owner.base);
            refl_schema_spellings(s, &tag->field->form, value);
        }
        refl_schema_put(s, "]},");
    }
    refl_schema_put(s, "},");
    if (!live_at_first)
        put_presence(s, fields, tag);
}

/// A key of a union needs one of its members to be live, and then has that member's form.
static void put_union_key(refl_schema *s, refl_slot owner, const refl_known_key *first)
{
    refl_schema_put(s, "{'dependentSchemas':{%s:{", first->name.text);
    refl_schema_put(s, first->same ? "'anyOf':[" : "");
    for (const refl_known_key *key = first; key; key = key->same) {
        const refl_known_key *tag = tag_key_of(owner.form->fields, key->field);
        refl_schema_put(s, first->same ? "{'allOf':[{" : "");
        if (tag)
            put_liveness(s, owner, key->field, tag);
        if (first->same) {
            refl_schema_put(s, "}],'properties':{%s:{", key->name.text);
            put_field(s, key, owner.base);
            refl_schema_put(s, "}}},");
        }
    }
    refl_schema_put(s, first->same ? "]}}}," : "}}},");
}

/* ---- Rules between keys ---- */

static bool is_required(const refl_known_key *key)
{
    return key->role == REFL_ROLE_FIELD && (key->field->property->flags & REFL_FLAG_REQUIRED);
}

static bool is_simply_required(const refl_fields *fields, const refl_known_key *key)
{
    return is_required(key) && !key->field->property->detail.member->tag &&
           !next_key_of(fields, key);
}

static void put_requirement(refl_schema *s, refl_slot owner, const refl_known_key *key)
{
    const refl_fields *fields = owner.form->fields;
    const bool in_union = key->field->property->detail.member->tag != NULL;
    const refl_known_key *tag = in_union ? tag_key_of(fields, key->field) : NULL;
    if (in_union && !tag)
        return;
    if (tag) {
        refl_schema_put(s, "{'if':{");
        put_liveness(s, owner, key->field, tag);
        refl_schema_put(s, "},'then':");
    }
    refl_schema_put(s, "{");
    put_presence(s, fields, key);
    refl_schema_put(s, tag ? "}}," : "},");
}

static void put_rules(refl_schema *s, refl_slot owner, const refl_known_key *key)
{
    const refl_fields *fields = owner.form->fields;
    if (!key->field)
        return;
    if (is_required(key) && !is_simply_required(fields, key))
        put_requirement(s, owner, key);
    if (key->field->property->detail.member->tag && is_first(fields, key))
        put_union_key(s, owner, key);
    for (const refl_known_key *other = key; (other = next_key_of(fields, other));)
        if (!refl_string_is(refl_string_of(key->name.text), other->name.text))
            refl_schema_put(s, "{'not':{'required':[%s,%s]}},", key->name.text, other->name.text);
}

/* ---- The whole ---- */

static void put_required(refl_schema *s, refl_slot owner, const refl_known_key *key)
{
    if (is_simply_required(owner.form->fields, key))
        refl_schema_put(s, "%s,", key->name.text);
}

static void put_property(refl_schema *s, refl_slot owner, const refl_known_key *key)
{
    const refl_type *type = owner.form->type;
    if (!is_first(owner.form->fields, key))
        return;
    refl_schema_put(s, "%s:{", key->name.text);
    if (key->field && !key->same) {
        put_field(s, key, owner.base);
    } else if (key->role == REFL_ROLE_RETIRED) {
        refl_schema_put(s, "'deprecated':true,");
    } else if (key->role == REFL_ROLE_TYPE) {
        refl_schema_put(s, "'enum':[");
        refl_schema_type_names(s, type, type);
        refl_schema_put(s, "],");
    }
    refl_schema_put(s, "},");
}

/// Puts a keyword with what `put` gives for each key, unless that is nothing.
static void put_for_keys(refl_schema *s, refl_slot owner, const char *opening, const char *closing,
                         void (*put)(refl_schema *, refl_slot, const refl_known_key *))
{
    const refl_fields *fields = owner.form->fields;
    const size_t before = s->text.size;
    refl_schema_put(s, opening);
    const size_t opened = s->text.size;
    for (size_t i = 0; i < fields->key_count; i++)
        put(s, owner, &fields->keys[i]);
    if (s->text.size == opened)
        s->text.size = before;
    else
        refl_schema_put(s, closing);
}

/// What an older version may hold is for its migration to say. No version is version 0.
static void open_version(refl_schema *s, size_t version)
{
    const char *key = REFL_VERSION_KEY;
    refl_schema_put(s, "'properties':{%s:{'type':'integer','minimum':0,'maximum':%z}},", key,
                    version);
    refl_schema_put(s, "'if':{'properties':{%s:{'const':%z}},", key, version);
    refl_schema_put(s, version > 0 ? "'required':[%s]},'then':{" : "},'then':{", key);
}

void refl_schema_struct(refl_schema *s, refl_slot slot)
{
    const refl_fields *fields = slot.form->fields;
    refl_schema_put(s, "'type':'object',");
    if (fields->migrate)
        open_version(s, fields->version);
    put_for_keys(s, slot, "'properties':{", "},", put_property);
    put_for_keys(s, slot, "'required':[", "],", put_required);
    put_for_keys(s, slot, "'allOf':[", "],", put_rules);
    if (!fields->rest)
        refl_schema_put(s, "'additionalProperties':false,");
    if (fields->migrate)
        refl_schema_put(s, "},");
}
