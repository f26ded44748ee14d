/// The rules for reading any form, and pointers.
#include "serial/quick/steps.h"
#include "serial/reader.h"
#include "value/init.h"
#include "value/storage.h"

#include <refl/lifetime.h>

refl_status refl_read_form(refl_reader *r, const refl_form *form, void *to, const void *base)
{
    switch (form->kind) {
    case REFL_FORM_OPAQUE:
        return refl_fail_unsaved(form->type);
    case REFL_FORM_BOOL:
    case REFL_FORM_NUMBER:
    case REFL_FORM_ENUM:
        return refl_read_scalar(r, form, to);
    case REFL_FORM_STRUCT:
        return form->shortcut == REFL_QUICK_STRUCT && !base && r->syntax->quick_struct &&
                       refl_takes_shortcuts(r)
                   ? r->syntax->quick_struct(r, form, to)
                   : refl_read_struct_keeping(r, form, to, base, NULL);
    case REFL_FORM_ARRAY:
    case REFL_FORM_SEQUENCE:
        return refl_read_sequence(r, form, to, base);
    case REFL_FORM_MAP:
        return refl_read_map(r, form, to, base);
    case REFL_FORM_CHILD:
    case REFL_FORM_OBJECT:
        return refl_read_pointer(r, form, to, base);
    case REFL_FORM_VALUE:
        return refl_read_value(r, to, base);
    case REFL_FORM_CODEC:
        return refl_read_decoded(r, form, to);
    default:
        return refl_read_text(r, form, to, base);
    }
}

refl_status refl_read_from(refl_reader *r, const refl_value *document, const refl_form *form,
                           void *to, const void *base)
{
    const refl_syntax *syntax = r->syntax;
    const refl_bookmark place = refl_here(r);
    refl_reader_use_document(r, document);
    const refl_status status = refl_read_form(r, form, to, base);
    r->syntax = syntax;
    refl_go_to(r, place);
    return status;
}

static void discard(const refl_type *type, void *instance)
{
    refl_release_instance(type, instance);
    refl_free(instance);
}

refl_status refl_read_new(refl_reader *r, const refl_form *form, const void *base, void **instance)
{
    void *made = refl_allocate_instance(form->type);
    if (!made)
        return refl_failure();
    refl_status status = refl_prepare(form, made);
    if (status == REFL_OK && base && r->options.merge)
        status = refl_relocation_add(&r->transaction.relocations, base, form->type->size, made);
    if (status == REFL_OK && (status = refl_read_form(r, form, made, base)) == REFL_OK)
        *instance = made;
    else
        discard(form->type, made);
    return status;
}

/// Moves past `$type`, and stops at `$value` or at the end.
static refl_status next_in_box(refl_reader *r, refl_items *box, bool *at_value)
{
    for (refl_token key;;) {
        REFL_TRY(refl_advance(r, box, &key, at_value));
        const bool is_text = *at_value && key.kind == REFL_TOKEN_TEXT && box->index <= 2;
        if (!*at_value || (is_text && refl_string_is(key.text, REFL_VALUE_KEY)))
            return REFL_OK;
        if (!is_text || !refl_string_is(key.text, REFL_TYPE_KEY))
            return refl_fail(REFL_ERROR_SYNTAX, "no other key may stand beside $type and $value");
        REFL_TRY(refl_skip(r));
    }
}

refl_status refl_enter_box(refl_reader *r, refl_items *box)
{
    refl_token token;
    bool at_value = false;
    REFL_TRY(refl_take(r, &token));
    *box = token.items;
    REFL_TRY(next_in_box(r, box, &at_value));
    return at_value ? REFL_OK : refl_fail(REFL_ERROR_NOT_FOUND, "the key $value is missing");
}

refl_status refl_leave_box(refl_reader *r, refl_items *box)
{
    bool at_value = false;
    REFL_TRY(next_in_box(r, box, &at_value));
    return at_value ? refl_fail_repeated() : REFL_OK;
}

/// The type that `$type` names, or NULL if the next value has no such key.
REFL_NOINLINE static refl_status find_named_type(refl_reader *r, const refl_type *declared,
                                                 const refl_type **type)
{
    const refl_bookmark start = refl_here(r);
    bool found = false;
    refl_token name;
    REFL_TRY(refl_look_for(r, REFL_TYPE_KEY, &found));
    if (found) {
        REFL_TRY(refl_take(r, &name));
        if (name.kind != REFL_TOKEN_TEXT)
            return refl_fail_found("the name of a type", &name);
        REFL_TRY(refl_type_of_name(&r->type_names, name.text, declared, type));
        if (!*type)
            return refl_fail(REFL_ERROR_NOT_FOUND, "no one type derived from %s is named \"%.*s\"",
                             declared->name, REFL_QUOTE(name.text));
    }
    refl_go_to(r, start);
    return REFL_OK;
}

refl_status refl_fail_other_type(const refl_type *read, const refl_type *real)
{
    return refl_fail(REFL_ERROR_TYPE,
                     "it was read as a %s, but says that it is a %s; only an owned pointer can "
                     "hold a derived type, which \"%s\" must name",
                     read->name, real->name, REFL_TYPE_KEY);
}

/// The child is linked only once it is whole, since its real type says how it is freed.
REFL_NOINLINE static refl_status read_derived_child(refl_reader *r, const refl_form *form, void *to,
                                                    void *current)
{
    const refl_type *declared = form->plan->element;
    const refl_type *was = current ? refl_real_type(declared, current) : declared;
    const refl_type *named = NULL;
    REFL_TRY(find_named_type(r, declared, &named));
    const refl_type *type = named ? named : was;
    const refl_form *of_child = type == declared ? refl_element_form(form) : refl_form_of(type);
    if (!of_child)
        return refl_failure();
    const bool boxed = named && of_child->kind != REFL_FORM_STRUCT;
    refl_items box;
    void *child = NULL;
    if (boxed)
        REFL_TRY(refl_enter_box(r, &box));
    REFL_TRY(refl_read_new(r, of_child, type == was ? current : NULL, &child));
    const refl_type *real = refl_real_type(declared, child);
    if (real != type) {
        discard(type, child);
        return refl_fail_other_type(type, real);
    }
    refl_store_pointer(to, child);
    return boxed ? refl_leave_box(r, &box) : REFL_OK;
}

REFL_NOINLINE static refl_status read_child(refl_reader *r, const refl_form *form, void *to,
                                            const void *current)
{
    const refl_form *element = refl_element_form(form);
    void *child = NULL;
    if (!element)
        return refl_failure();
    REFL_TRY(refl_read_new(r, element, current, &child));
    refl_store_pointer(to, child);
    return REFL_OK;
}

static refl_status decode_object(refl_reader *r, const refl_type *type, const refl_value *form,
                                 refl_ref *object)
{
    if (!r->options.decode_object)
        return refl_fail(REFL_ERROR_OWNERSHIP,
                         "it refers to an object; load it as a resource, or give decode_object");
    const unsigned serial = refl_error_serial();
    const refl_status status = r->options.decode_object(r->options.user, type, form, object);
    if (status != REFL_OK)
        return refl_error_serial() == serial ? refl_fail(status, "decode_object refused")
                                             : refl_error_wrap();
    if (!object->ptr)
        return REFL_OK;
    REFL_TRY(refl_check_ref(*object));
    *object = refl_real(*object);
    return !type || refl_is_a(object->type, type)
               ? REFL_OK
               : refl_fail(REFL_ERROR_TYPE, "it refers to a %s, not to a %s", object->type->name,
                           type->name);
}

refl_status refl_read_object(refl_reader *r, const refl_type *type, refl_ref *object)
{
    refl_value form = {0};
    *object = (refl_ref){0};
    refl_status status = refl_read_plain(r, &form);
    if (status == REFL_OK)
        status = decode_object(r, type, &form, object);
    refl_value_fini(&form);
    return status;
}

/// Moves past a null, and otherwise stays.
REFL_NOINLINE static refl_status take_null(refl_reader *r, bool *is_null)
{
    const refl_bookmark start = refl_here(r);
    refl_token token;
    REFL_TRY(refl_take(r, &token));
    *is_null = token.kind == REFL_TOKEN_NULL;
    if (!*is_null)
        refl_go_to(r, start);
    return REFL_OK;
}

REFL_NOINLINE static refl_status read_object_pointer(refl_reader *r, const refl_form *form,
                                                     void *to)
{
    refl_ref object;
    REFL_TRY(refl_read_object(r, form->plan->element, &object));
    refl_store_pointer(to, object.ptr);
    return REFL_OK;
}

refl_status refl_read_pointer(refl_reader *r, const refl_form *form, void *to, const void *base)
{
    {
        bool is_null = false; // gone before the calls below, which can then take this frame's place
        REFL_TRY(take_null(r, &is_null));
        if (is_null)
            return REFL_OK;
    }
    if (form->kind != REFL_FORM_CHILD)
        return read_object_pointer(r, form, to);
    void *current = base && r->options.merge ? refl_load_pointer(base) : NULL;
    return refl_hook_of(form->plan->element, REFL_HOOK_DYNAMIC_TYPE)
               ? read_derived_child(r, form, to, current)
               : read_child(r, form, to, current);
}
