/// The rules for writing structs, containers and pointers.
#include "core/bits.h"
#include "serial/quick/steps.h"
#include "serial/writer.h"
#include "value/compare.h"
#include "value/init.h"
#include "value/scratch.h"
#include "value/storage.h"

#include <refl/lifetime.h>

enum {
    MAX_INDENT = 16
};

static const refl_string no_key = {"", 0};

REFL_NOINLINE static refl_status write_through_temporary(refl_writer *w, const refl_field *field,
                                                         const char *owner)
{
    const refl_property *property = field->property;
    const refl_type *type = field->form.type;
    refl_scratch scratch;
    void *value = refl_scratch_open(&scratch, type);
    refl_status status = REFL_ERROR_MEMORY;
    if (value && (property->flags & REFL_FLAG_BITS))
        status = refl_number_store(type->detail.tag, value, refl_property_number(property, owner));
    else if (value)
        status = refl_hook_call(property->detail.member->getter, refl_unconst(owner), value);
    if (status == REFL_OK)
        status = refl_write_form(w, &field->form, value, field->fallback);
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_write_field(refl_writer *w, const refl_field *field, const char *owner,
                             const void *base)
{
    if (field->property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR))
        return write_through_temporary(w, field, owner);
    return refl_write_form(w, &field->form, owner + field->offset,
                           base ? refl_base_of(field->property, base) : field->fallback);
}

static refl_status write_member(refl_writer *w, refl_nest *nest, const refl_field *field,
                                const char *owner, const void *base)
{
    const refl_property *property = field->property;
    if (!field->always) {
        bool omitted = !refl_property_is_live(property, owner);
        if (!omitted)
            REFL_TRY(refl_is_omitted(field, owner, base, &omitted));
        if (omitted)
            return REFL_OK;
    }
    REFL_TRY(refl_next_in_nest(w, nest, field->key));
    return refl_write_field(w, field, owner, base);
}

static refl_status write_rest(refl_writer *w, refl_nest *nest, const refl_fields *fields,
                              refl_ref rest)
{
    for (refl_map_item item = {0}; refl_map_ops.next(rest.type, rest.ptr, &item);) {
        const refl_string key = {item.key, item.key_size};
        if (refl_find_key(fields, key))
            return refl_fail(REFL_ERROR_STATE, "it has the key \"%.*s\", which the struct claims",
                             REFL_QUOTE(key));
        if (refl_next_in_nest(w, nest, key) != REFL_OK ||
            refl_write_value(w, item.value) != REFL_OK)
            return refl_error_in_key(key.text, key.length);
    }
    return REFL_OK;
}

/// The map in a REFL_REST member; its `ptr` is NULL if there is none.
static refl_status rest_of(const refl_field *field, const char *owner, refl_ref *rest)
{
    const refl_value *value = field ? (const void *)(owner + field->offset) : NULL;
    if (!value || value->kind == REFL_VALUE_NIL)
        return REFL_OK;
    *rest = value->ref;
    if (value->kind == REFL_VALUE_MAP)
        return refl_plan_of(rest->type) ? REFL_OK : refl_failure();
    refl_fail(REFL_ERROR_TYPE, "REFL_REST needs nil or a map, not %s",
              refl_value_kind_name(value->kind));
    return refl_error_in_name(field->property->name);
}

static refl_status write_heading(refl_writer *w, refl_nest *nest, const refl_fields *fields,
                                 const char *type_name)
{
    if (type_name) {
        REFL_TRY(refl_next_in_nest(w, nest, refl_string_of(REFL_TYPE_KEY)));
        REFL_TRY(w->sink->text(w, refl_string_of(type_name)));
    }
    if (!fields->migrate)
        return REFL_OK;
    REFL_TRY(refl_next_in_nest(w, nest, refl_string_of(REFL_VERSION_KEY)));
    return w->sink->number(w, refl_number_of_uint(fields->version));
}

static refl_status write_struct(refl_writer *w, const refl_form *form, const char *at,
                                const void *base, const char *type_name)
{
    const refl_fields *fields = form->fields;
    refl_ref rest = {0};
    REFL_TRY(rest_of(fields->rest, at, &rest));
    refl_nest nest = {.is_map = true,
                      .most = fields->count + (type_name != NULL) + (fields->migrate != NULL) +
                              (rest.ptr ? refl_storage_length(rest.type, rest.ptr) : 0)};
    REFL_TRY(refl_open_nest(w, &nest));
    REFL_TRY(write_heading(w, &nest, fields, type_name));
    for (const refl_field *field = fields->items; field < fields->items + fields->count; field++)
        if (write_member(w, &nest, field, at, base) != REFL_OK)
            return refl_error_in_name(field->key.text);
    if (rest.ptr && write_rest(w, &nest, fields, rest) != REFL_OK)
        return refl_error_in_name(fields->rest->property->name);
    return refl_close_nest(w, &nest);
}

REFL_NOINLINE static refl_status write_sequence(refl_writer *w, const refl_form *form,
                                                const void *at, const char *base)
{
    const refl_type *type = form->type;
    const size_t length = refl_storage_length(type, at);
    const refl_form *element = refl_element_form(form);
    if (!element)
        return refl_failure();
    const size_t size = element->type->size;
    const char *items =
        length > 0 && refl_is_contiguous(type) ? refl_storage_at(type, form->plan, at, 0) : NULL;
    if (w->sink->bytes && refl_is_byte(element) && (items || length == 0))
        return w->sink->bytes(w, items, length);
    refl_nest nest = {.is_terse = element->kind == REFL_FORM_NUMBER, .most = length};
    REFL_TRY(refl_open_nest(w, &nest));
    for (size_t i = 0; i < length; i++) {
        REFL_TRY(refl_next_in_nest(w, &nest, no_key));
        if (refl_write_form(
                w, element, items ? items + i * size : refl_storage_at(type, form->plan, at, i),
                base && form->kind == REFL_FORM_ARRAY ? base + i * size : NULL) != REFL_OK)
            return refl_error_in_index(i);
    }
    return refl_close_nest(w, &nest);
}

static refl_status write_key(refl_writer *w, refl_nest *nest, const refl_form *key,
                             const refl_map_item *item)
{
    if (key->type->kind == REFL_KIND_STRING)
        return refl_next_in_nest(w, nest, (refl_string){item->key, item->key_size});
    REFL_TRY(refl_check_scalar(key, item->key));
    if (w->sink->number_key && (key->kind != REFL_FORM_ENUM || key->as_number)) {
        nest->count++;
        return w->sink->number_key(w, refl_number_load(key->type->detail.tag, item->key));
    }
    w->text.size = 0;
    REFL_TRY(refl_map_key_text(key, item->key, item->key_size, &w->text));
    return refl_next_in_nest(w, nest, (refl_string){w->text.data, w->text.size});
}

REFL_NOINLINE static refl_status write_map(refl_writer *w, const refl_form *form, const void *at)
{
    const refl_type *type = form->type;
    const refl_form *element = refl_element_form(form);
    const refl_form *key = element ? refl_form_of(form->plan->key) : NULL;
    if (!key)
        return refl_failure();
    refl_nest nest = {.is_map = true, .most = refl_storage_length(type, at)};
    REFL_TRY(refl_open_nest(w, &nest));
    for (refl_map_item item = {0};
         nest.count < nest.most && refl_ops_of(type)->next(type, at, &item); item.index++)
        if (write_key(w, &nest, key, &item) != REFL_OK ||
            refl_write_form(w, element, item.value, NULL) != REFL_OK)
            return refl_error_in_item(type, &item);
    return refl_close_nest(w, &nest);
}

refl_status refl_name_type(refl_writer *w, const refl_type *type, const refl_type *base,
                           const char **name)
{
    const refl_type *found = NULL;
    *name = refl_file_name(type->notes, type->name);
    REFL_TRY(refl_type_of_name(&w->type_names, refl_string_of(*name), base, &found));
    return found == type ? REFL_OK
                         : refl_fail(REFL_ERROR_DECLARATION,
                                     "the name \"%s\" would not lead back to this type; give it a "
                                     "REFL_KEY of its own",
                                     *name);
}

static refl_status write_child(refl_writer *w, const refl_form *form, const void *child)
{
    const refl_type *declared = form->plan->element;
    const refl_type *real = refl_real_type(declared, child);
    const refl_form *of_child = real == declared ? refl_element_form(form) : refl_form_of(real);
    if (!of_child)
        return refl_failure();
    if (real->flags & (REFL_FLAG_ABSTRACT | REFL_FLAG_IDENTITY))
        return refl_check_creatable(real);
    if (real == declared)
        return refl_write_form(w, of_child, child, NULL);
    const char *name = NULL;
    REFL_TRY(refl_name_type(w, real, declared, &name));
    if (of_child->kind == REFL_FORM_STRUCT)
        return write_struct(w, of_child, child, NULL, name);
    refl_nest box;
    REFL_TRY(refl_open_box(w, &box, name));
    REFL_TRY(refl_write_form(w, of_child, child, NULL));
    return refl_close_nest(w, &box);
}

REFL_NOINLINE static refl_status write_reference(refl_writer *w, const refl_type *target,
                                                 const void *address)
{
    if (target->kind == REFL_KIND_OPAQUE)
        return refl_fail_unsaved(target);
    w->text.size = 0;
    REFL_TRY(refl_link_to(&w->blocks, w->root, w->options.max_depth, target, address, &w->text));
    return w->sink->text(w, (refl_string){w->text.data, w->text.size});
}

static refl_status write_pointer(refl_writer *w, const refl_form *form, const void *target)
{
    const refl_type *element = refl_recipe_of(form->type)->element;
    const char *name = NULL;
    if (!target)
        return w->sink->null(w);
    switch (form->kind) {
    case REFL_FORM_STRING:
        return w->sink->text(w, refl_string_of(target));
    case REFL_FORM_TYPE:
        REFL_TRY(refl_name_type(w, target, element, &name));
        return w->sink->text(w, refl_string_of(name));
    case REFL_FORM_CHILD:
        return write_child(w, form, target);
    case REFL_FORM_OBJECT:
        return refl_write_object(w, refl_ref_from(refl_real_type(element, target), target));
    default:
        return write_reference(w, element, target);
    }
}

static refl_status write_chars(refl_writer *w, const refl_type *type, const char *text)
{
    const size_t length = refl_chars_length(text, type->size);
    if (length == type->size)
        return refl_fail(REFL_ERROR_RANGE, "the text fills %s and has no terminator", type->name);
    return w->sink->text(w, (refl_string){text, length});
}

REFL_NOINLINE static refl_status write_encoded(refl_writer *w, const refl_form *form,
                                               const void *at)
{
    if (refl_is_scalar(form->type) && form->range)
        REFL_TRY(refl_check_scalar(form, at));
    refl_value encoded = {0};
    refl_status status = refl_hook_call(form->encode, refl_unconst(at), &encoded);
    if (status == REFL_OK)
        status = refl_write_plain(w, &encoded);
    refl_value_fini(&encoded);
    return status;
}

refl_status refl_write_form(refl_writer *w, const refl_form *form, const void *at, const void *base)
{
    if (form->shortcut >= REFL_QUICK_STRUCT && !base && w->sink->quick)
        return w->sink->quick(w, form, at);
    switch (form->kind) {
    case REFL_FORM_OPAQUE:
        return refl_fail_unsaved(form->type);
    case REFL_FORM_BOOL:
    case REFL_FORM_NUMBER:
    case REFL_FORM_ENUM:
        return refl_write_scalar(w, form, at);
    case REFL_FORM_CHARS:
        return write_chars(w, form->type, at);
    case REFL_FORM_STRUCT:
        return write_struct(w, form, at, base, NULL);
    case REFL_FORM_ARRAY:
    case REFL_FORM_SEQUENCE:
        return write_sequence(w, form, at, base);
    case REFL_FORM_MAP:
        return write_map(w, form, at);
    case REFL_FORM_VALUE:
        return refl_write_value(w, at);
    case REFL_FORM_CODEC:
        return write_encoded(w, form, at);
    default:
        return write_pointer(w, form, refl_load_pointer(at));
    }
}

refl_status refl_writer_open(refl_writer *w, refl_ref root, const refl_write_options *options)
{
    REFL_TRY(refl_check_ref(root));
    if (options)
        w->options = *options;
    if (w->options.indent > MAX_INDENT) {
        refl_fail(REFL_ERROR_ARGUMENT, "the indent is more than %d", MAX_INDENT);
        return REFL_ERROR_ARGUMENT;
    }
    w->options.indent = w->options.compact ? 0 : w->options.indent;
    w->options.max_depth = w->options.max_depth ? w->options.max_depth : REFL_DEFAULT_MAX_DEPTH;
    const refl_type *type = refl_real_type(root.type, root.ptr);
    w->root = (refl_spot){refl_form_of(type), root.ptr};
    if (w->root.form)
        return REFL_OK;
    refl_error_of(type->name);
    return refl_failure();
}

void refl_writer_close(refl_writer *w)
{
    refl_pile_free(&w->blocks);
    refl_pile_free(&w->type_names);
    if (w->text.data)
        refl_buffer_free(&w->text);
}

refl_status refl_write_root(refl_writer *w, refl_ref ref, const refl_write_options *options)
{
    REFL_TRY(refl_writer_open(w, ref, options));
    return refl_write_form(w, w->root.form, ref.ptr, NULL) == REFL_OK
               ? REFL_OK
               : refl_error_of(w->root.form->type->name);
}

refl_status refl_write_buffer(const refl_sink *sink, refl_ref ref, refl_buffer *out,
                              const refl_write_options *options)
{
    if (!out)
        return refl_fail_null("the buffer");
    const size_t start = out->size;
    refl_writer w = {.sink = sink, .out = out};
    const refl_status status = refl_write_root(&w, ref, options);
    refl_writer_close(&w);
    if (status != REFL_OK)
        out->size = start;
    if (out->data)
        out->data[out->size] = '\0';
    return status;
}
