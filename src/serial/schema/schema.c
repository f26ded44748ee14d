/// refl_json_schema: definitions, strings and containers.
#include "serial/schema/schema.h"

#include <refl/container.h>
#include <refl/schema.h>
#include <stdio.h>
#include <string.h>

#define NO_NUL "'pattern':'^[^\\\\u0000]*$',"

enum {
    NAME_ROOM = 96,
    SUFFIX_ROOM = 24,
    MAX_NESTING = 200, // of containers that have no name to refer to
};

/// The first is the root, and the others go into `$defs`.
typedef struct definition {
    const refl_type *type;
    char name[NAME_ROOM + SUFFIX_ROOM];
} definition;

static definition *definition_at(const refl_schema *s, size_t index)
{
    return (definition *)s->definitions.items + index;
}

static bool is_taken(const refl_schema *s, const char *name)
{
    for (size_t i = 1; i < s->definitions.count; i++)
        if (strcmp(definition_at(s, i)->name, name) == 0)
            return true;
    return false;
}

/// Gives the type a name of its own that needs no escaping in a URI.
static void define(refl_schema *s, const refl_type *type)
{
    static const char plain[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    definition made = {.type = type};
    size_t length = 0;
    for (const char *at = type->name; *at && length < NAME_ROOM; at++)
        made.name[length++] = *(strchr(plain, *at) ? at : "_");
    for (unsigned n = 2; is_taken(s, made.name); n++)
        (void)snprintf(made.name + length, SUFFIX_ROOM, "-%u", n);
    definition *added = refl_pile_push(&s->definitions, sizeof made);
    if (added)
        *added = made;
    refl_schema_ok(s, added ? REFL_OK : REFL_ERROR_MEMORY);
}

static void put_reference(refl_schema *s, const refl_type *type)
{
    size_t index = 0;
    while (index < s->definitions.count && definition_at(s, index)->type != type)
        index++;
    if (index == s->definitions.count)
        define(s, type);
    if (index == 0)
        refl_schema_put(s, "'$ref':'#',");
    else if (s->status == REFL_OK)
        refl_schema_put(s, "'$ref':'#/$defs/%r',", definition_at(s, index)->name);
}

/// Whether the default around a value changes what its schema says.
static bool depends_on_base(const refl_form *form)
{
    return form->kind == REFL_FORM_STRUCT || form->kind == REFL_FORM_ARRAY ||
           (form->kind == REFL_FORM_STRING && form->leaf != REFL_LEAF_STRING);
}

static void put_element(refl_schema *s, const char *format, const refl_form *element,
                        const void *base)
{
    refl_schema_put(s, format);
    refl_schema_slot(s, (refl_slot){element, base, NULL});
    refl_schema_put(s, "},");
}

/// Gives the text that an element has with that base, and puts nothing down.
static refl_buffer text_of_element(refl_schema *s, const refl_form *element, const void *base)
{
    const refl_buffer before = s->text;
    s->text = (refl_buffer){0};
    put_element(s, "{", element, base);
    const refl_buffer made = s->text;
    s->text = before;
    return made;
}

/// Elements of an array with a default can differ. Those at the end that do not share a schema.
static void put_array_items(refl_schema *s, const refl_form *element, const char *base,
                            size_t length)
{
    const size_t size = element->type->size;
    refl_buffer last = text_of_element(s, element, base + --length * size);
    for (bool same = true; same && length > 0; length -= same) {
        refl_buffer other = text_of_element(s, element, base + (length - 1) * size);
        same = s->status == REFL_OK && strcmp(other.data, last.data) == 0;
        refl_buffer_free(&other);
    }
    for (size_t i = 0; i < length; i++)
        put_element(s, i == 0 ? "'prefixItems':[{" : "{", element, base + i * size);
    refl_schema_put(s, length > 0 ? "],'items':%r" : "'items':%r", last.data);
    refl_buffer_free(&last);
}

static uint64_t most_elements(const refl_form *form)
{
    const refl_type *type = form->type;
    const refl_recipe *recipe = refl_recipe_of(type);
    if (form->kind == REFL_FORM_ARRAY)
        return type->length;
    if (!(type->flags & REFL_FLAG_OWNED))
        return 0;
    const uint64_t most = refl_is_counted(type) ? refl_schema_most(recipe->count_tag) : UINT64_MAX;
    return recipe->layout == REFL_LAYOUT_INLINE && type->length < most ? type->length : most;
}

static void put_sequence(refl_schema *s, refl_slot slot, const refl_form *element)
{
    const uint64_t most = most_elements(slot.form);
    refl_schema_put(s, "'type':'array',");
    if (most < INT32_MAX)
        refl_schema_put(s, "'maxItems':%z,", (size_t)most);
    if (slot.form->kind == REFL_FORM_ARRAY && slot.base && depends_on_base(element))
        put_array_items(s, element, slot.base, slot.form->type->length);
    else if (most > 0)
        put_element(s, "'items':{", element, NULL);
}

static void put_map(refl_schema *s, const refl_form *form, const refl_form *element)
{
    const refl_form *key = refl_form_of(form->plan->key);
    if (!key) {
        refl_schema_ok(s, refl_failure());
        return;
    }
    refl_schema_put(s, "'type':'object','propertyNames':{");
    if (key->type->kind != REFL_KIND_STRING)
        refl_schema_number_keys(s, key);
    else if (form->type != refl_typeof(refl_dict))
        refl_schema_put(s, NO_NUL);
    put_element(s, "},'additionalProperties':{", element, NULL);
}

static void put_container(refl_schema *s, refl_slot slot)
{
    const refl_form *element = refl_element_form(slot.form);
    if (!element)
        refl_schema_ok(s, refl_failure());
    else if (slot.form->kind == REFL_FORM_MAP)
        put_map(s, slot.form, element);
    else
        put_sequence(s, slot, element);
}

/// A borrowed string can only be what it would be anyway, unless a setter takes it.
static void put_string(refl_schema *s, refl_slot slot)
{
    const char *known = slot.base ? refl_load_pointer(slot.base) : NULL;
    if ((slot.form->type->flags & REFL_FLAG_OWNED) ||
        (slot.property && (slot.property->flags & REFL_FLAG_ACCESSOR)))
        refl_schema_put(s, "'type':['string','null']," NO_NUL);
    else
        refl_schema_put(s, known ? "'enum':[%s,null]," : "'type':'null',", known);
}

static void put_link(refl_schema *s, const refl_type *target)
{
    refl_schema_put(s,
                    target->kind == REFL_KIND_OPAQUE
                        ? "'type':'null',"
                        : "'type':['string','null'],'format':'json-pointer','pattern':'^(/|$)',");
}

static void put_in_full(refl_schema *s, refl_slot slot)
{
    const refl_form *form = slot.form;
    switch ((refl_form_kind)form->kind) {
    case REFL_FORM_OPAQUE:
        refl_schema_ok(s, refl_fail_unsaved(form->type));
        break;
    case REFL_FORM_BOOL:
    case REFL_FORM_NUMBER:
    case REFL_FORM_ENUM:
        refl_schema_scalar(s, slot);
        break;
    case REFL_FORM_STRING:
        put_string(s, slot);
        break;
    case REFL_FORM_CHARS:
        refl_schema_put(s, "'type':'string','maxLength':%z," NO_NUL, form->type->size - 1);
        break;
    case REFL_FORM_TYPE:
        refl_schema_type(s, refl_recipe_of(form->type)->element);
        break;
    case REFL_FORM_STRUCT:
        refl_schema_struct(s, slot);
        break;
    case REFL_FORM_ARRAY:
    case REFL_FORM_SEQUENCE:
    case REFL_FORM_MAP:
        put_container(s, slot);
        break;
    case REFL_FORM_CHILD:
        refl_schema_child(s, form);
        break;
    case REFL_FORM_REFERENCE:
        put_link(s, form->plan->element);
        break;
    case REFL_FORM_OBJECT:
    case REFL_FORM_VALUE:
    case REFL_FORM_CODEC:
        break; // anything, as far as can be told without running the user's code
    }
}

/// Whether the slot is what its type alone says, and that is worth a name.
static bool is_shared(refl_slot slot)
{
    const refl_form *form = slot.form;
    if (form->kind == REFL_FORM_STRUCT)
        return !slot.base;
    if (form->range || (slot.property && (slot.property->flags & REFL_FLAG_BITS)))
        return false;
    if (form->kind == REFL_FORM_SEQUENCE || form->kind == REFL_FORM_MAP)
        return form->type->detail.traits->held_element != NULL;
    return form->kind == REFL_FORM_ENUM ||
           (form->kind == REFL_FORM_NUMBER && form->type->kind == REFL_KIND_FLOAT);
}

void refl_schema_slot(refl_schema *s, refl_slot slot)
{
    if (s->status != REFL_OK)
        return;
    if (s->depth++ >= MAX_NESTING)
        s->status = refl_fail(REFL_ERROR_LIMIT, "it is nested more than %d deep", MAX_NESTING);
    else if (is_shared(slot))
        put_reference(s, slot.form->type);
    else
        put_in_full(s, slot);
    s->depth--;
}

static void put_definition(refl_schema *s, const refl_type *type)
{
    if (s->status != REFL_OK)
        return;
    const refl_form *form = refl_form_of(type);
    refl_schema_put(s, "'title':%s,", type->name);
    refl_schema_doc(s, type->notes);
    if (form)
        put_in_full(s, (refl_slot){.form = form});
    if (!refl_schema_ok(s, form ? REFL_OK : refl_failure()))
        refl_error_of(type->name);
}

refl_status refl_json_schema(const refl_type *type, refl_buffer *out)
{
    if (!type || !out)
        return refl_fail_null(type ? "the buffer" : "the type");
    refl_schema s = {0};
    define(&s, type);
    refl_schema_put(&s, "{'$schema':'https://json-schema.org/draft/2020-12/schema',");
    put_definition(&s, type);
    // Each definition may add more.
    for (size_t i = 1; i < s.definitions.count; i++) {
        refl_schema_put(&s, i == 1 ? "'$defs':{%s:{" : "%s:{", definition_at(&s, i)->name);
        put_definition(&s, definition_at(&s, i)->type);
        refl_schema_put(&s, "},");
    }
    refl_schema_put(&s, s.definitions.count > 1 ? "}}" : "}");
    const refl_status status = s.status == REFL_OK ? refl_schema_tidy(&s, out) : s.status;
    refl_buffer_free(&s.text);
    refl_pile_free(&s.definitions);
    refl_pile_free(&s.type_names);
    return status;
}
