/// The schemas of what names a type: owned children, and type-valued properties.
#include "core/registry.h"
#include "serial/schema/schema.h"
#include "value/init.h"

typedef void type_action(refl_schema *s, const refl_type *type, const refl_type *base);

static void for_base_and_derived(refl_schema *s, const refl_type *base, type_action *act)
{
    refl_pile types = {0};
    act(s, base, base);
    if (s->status == REFL_OK && refl_schema_ok(s, refl_gather_types(base, &types)))
        for (size_t i = 0; i < types.count; i++)
            act(s, ((const refl_type **)types.items)[i], base);
    refl_pile_free(&types);
}

static void put_name(refl_schema *s, const char *name, const refl_type *type, const refl_type *base)
{
    const refl_type *found = NULL;
    if (s->status == REFL_OK)
        s->status = refl_type_of_name(&s->type_names, refl_string_of(name), base, &found);
    if (found == type)
        refl_schema_put(s, "%s,", name);
}

void refl_schema_type_names(refl_schema *s, const refl_type *type, const refl_type *base)
{
    put_name(s, refl_file_name(type->notes, type->name), type, base);
    for (const refl_note *note = type->notes; (note = refl_note_find(note, REFL_NOTE_FORMERLY));
         note = note->next)
        put_name(s, note->text, type, base);
}

void refl_schema_type(refl_schema *s, const refl_type *base)
{
    if (!base) {
        refl_schema_put(s, "'type':['string','null'],");
        return;
    }
    refl_schema_put(s, "'enum':[");
    for_base_and_derived(s, base, refl_schema_type_names);
    refl_schema_put(s, "null],");
}

/// An opaque type passes, so that its slot fails with the fix.
static bool is_creatable(const refl_schema *s, const refl_type *type)
{
    return s->status == REFL_OK &&
           (type->kind == REFL_KIND_OPAQUE || refl_check_creatable(type) == REFL_OK);
}

/// A child that says what it is: among its own keys, or in a box if a codec gives its form.
static void put_named_child(refl_schema *s, const refl_type *type, const refl_type *base)
{
    if (!is_creatable(s, type))
        return;
    const refl_form *form = refl_form_of(type);
    if (!form) {
        s->status = refl_failure();
        return;
    }
    const bool boxed = form->kind != REFL_FORM_STRUCT;
    if (type == base && !boxed)
        return;
    refl_schema_put(s, "{'type':'object','properties':{%s:{'enum':[", REFL_TYPE_KEY);
    refl_schema_type_names(s, type, base);
    if (boxed) {
        refl_schema_put(s, "]},%s:true},'required':[%s,%s],'additionalProperties':false},",
                        REFL_VALUE_KEY, REFL_TYPE_KEY, REFL_VALUE_KEY);
        return;
    }
    refl_schema_put(s, "]}},'required':[%s],", REFL_TYPE_KEY);
    refl_schema_slot(s, (refl_slot){.form = form});
    refl_schema_put(s, "},");
}

void refl_schema_child(refl_schema *s, const refl_form *pointer)
{
    const refl_form *element = refl_element_form(pointer);
    if (!element) {
        refl_schema_ok(s, refl_failure());
        return;
    }
    refl_schema_put(s, "'anyOf':[");
    if (is_creatable(s, element->type)) {
        refl_schema_put(s, "{");
        refl_schema_slot(s, (refl_slot){.form = element});
        refl_schema_put(s, "},");
    }
    if (refl_hook_of(element->type, REFL_HOOK_DYNAMIC_TYPE))
        for_base_and_derived(s, element->type, put_named_child);
    refl_schema_put(s, "{'type':'null'}],");
}
