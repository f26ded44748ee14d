/// What a panel's buttons do with typed text: adding to a map, and calling a method.
#include "call/inspect/row.h"
#include "core/memory.h"

#include <refl/call.h>
#include <refl/container.h>
#include <refl/text.h>
#include <string.h>

/// Makes `*value` the text as that type. The caller finalises it, also after a failure.
static refl_status parse_as(refl_value *value, const refl_type *type, const char *text)
{
    if (!type)
        return refl_failure();
    if (type->kind == REFL_KIND_STRING) {
        *value = refl_value_string(text);
        return REFL_OK;
    }
    if (type->kind == REFL_KIND_SEQUENCE && refl_is_counted(type))
        return refl_parse_literal(text, type, value, NULL);
    REFL_TRY(refl_value_new(value, type));
    return text ? refl_set_text(value->ref, "", text) : REFL_OK;
}

static refl_status add_entry(const refl_row *row, void *context)
{
    if (row->widget != REFL_WIDGET_MAP)
        return refl_fail_row(row, REFL_ERROR_TYPE, "it is not a map");
    refl_value parsed = {0};
    refl_status status = parse_as(&parsed, refl_key_type(row->ref.type), context);
    if (status == REFL_OK) {
        const refl_value key = parsed.owned ? refl_value_view(parsed.ref) : parsed;
        if (refl_find_element(row->ref, "", key, NULL).ptr)
            status = refl_fail_row(row, REFL_ERROR_STATE, "it has that key already");
        else if (!refl_put(row->root, row->path, key).ptr)
            status = refl_failure();
    }
    refl_value_fini(&parsed);
    return status;
}

refl_status refl_add_entry_key(refl_ref ref, refl_key key, const char *text)
{
    if (!text)
        return refl_fail_null("the key's text");
    return refl_with_row(ref, key, add_entry, refl_unconst(text));
}

/// What a method does to a getter's result would be lost with that copy.
static bool may_call(const refl_row *row, const refl_function *method)
{
    const bool changes =
        (method->flags & REFL_FUNCTION_METHOD) && !(method->flags & REFL_FUNCTION_CONST);
    return !changes || !(row->read_only || row->detail.temporary);
}

static bool deserves_button(const refl_row *row, const refl_function *method)
{
    const bool of_every_object =
        (method->owner->flags & REFL_FLAG_IDENTITY) && !method->owner->base;
    return !(method->flags & (REFL_FUNCTION_CONSTRUCTOR | REFL_FUNCTION_CONSTANT)) &&
           !of_every_object && !refl_function_is_hidden(method) && may_call(row, method);
}

static bool matches_search(const refl_row *row, const refl_function *method)
{
    if (row->matches)
        return true;
    const refl_row button = {
        .label = refl_label_of(method->name, method->notes),
        .category = refl_category(method),
        .detail = {.name = refl_value_string(method->name), .search = row->detail.search}};
    return refl_search_missing(&button, row->detail.missing) == 0;
}

refl_status refl_list_buttons(const refl_row *row, const refl_function **methods, size_t capacity,
                              size_t *count)
{
    const size_t most =
        row->widget == REFL_WIDGET_STRUCT ? refl_list_methods(row->ref.type, NULL, 0) : 0;
    *count = 0;
    if (most == 0)
        return REFL_OK;
    const refl_function **all = refl_allocate(most * sizeof *all, REFL_ALIGNOF(void *));
    if (!all)
        return REFL_ERROR_MEMORY;
    const size_t listed = refl_list_methods(row->ref.type, all, most);
    for (size_t i = 0; i < most && i < listed; i++)
        if (deserves_button(row, all[i]) && matches_search(row, all[i]) && (*count)++ < capacity)
            methods[*count - 1] = all[i];
    refl_free(all);
    return REFL_OK;
}

size_t refl_row_methods(const refl_row *row, const refl_function **methods, size_t capacity)
{
    size_t count = 0;
    if (row)
        refl_list_buttons(row, methods, capacity, &count);
    return count;
}

typedef struct call {
    const refl_function *method;
    const refl_type *signature;
    const char *const *texts;
    size_t text_count;
    refl_buffer *out;
    // The arguments that are passed, by name. `owners` keep what `values` borrow.
    refl_value *owners, *values;
    const char **names;
    size_t count;
} call;

static refl_status add_argument(call *c, const refl_property *parameter, const char *text)
{
    const bool is_out = (parameter->flags & REFL_FLAG_OUT) != 0;
    const refl_type *type = refl_property_type(parameter);
    if (!text && !is_out)
        return REFL_OK;
    const size_t at = c->count++;
    c->names[at] = parameter->name;
    c->owners[at] = c->values[at] = (refl_value){0};
    if (type && type->kind == REFL_KIND_POINTER) {
        if (!is_out && strcmp(text, "null") == 0)
            return REFL_OK;
        type = refl_element_type(type);
    }
    const refl_status status = is_out && type && type->kind == REFL_KIND_STRING
                                   ? refl_value_new(&c->owners[at], type)
                                   : parse_as(&c->owners[at], type, text);
    if (status != REFL_OK) {
        refl_error_in_name(parameter->name);
        return refl_error_of(c->method->name);
    }
    c->values[at] = c->owners[at];
    c->values[at].owned = false;
    return REFL_OK;
}

/// What has no text, such as a reference, is shown by its type.
static refl_status report(call *c, size_t start, const char *name, refl_ref value)
{
    const char *pieces[] = {c->out->size > start ? ", " : "", name ? name : "", name ? " = " : ""};
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
        REFL_TRY(refl_buffer_append(c->out, pieces[i], strlen(pieces[i])));
    const refl_status status = refl_get_text(value, "", c->out);
    if (status == REFL_OK || status == REFL_ERROR_MEMORY)
        return status;
    const refl_value held = refl_value_view(value);
    const char *type = held.kind >= REFL_VALUE_LIST ? held.ref.type->name : value.type->name;
    return refl_buffer_append(c->out, type, strlen(type));
}

static refl_status report_all(call *c, const refl_value *result)
{
    const size_t start = c->out->size;
    const refl_type *type = refl_result_type(c->method);
    const refl_constant *constant = type && type->kind == REFL_KIND_ENUM
                                        ? refl_find_constant_by_value(type, result->integer)
                                        : NULL;
    float narrow = 0; // as a double, a float would show digits that it does not have
    if (constant)
        REFL_TRY(refl_buffer_append(c->out, constant->name, strlen(constant->name)));
    else if (type == refl_typeof(float) && refl_value_get(result, &narrow) == REFL_OK)
        REFL_TRY(report(c, start, NULL, refl_ref_of(float, &narrow)));
    else if (type)
        REFL_TRY(report(c, start, NULL,
                        result->kind >= REFL_VALUE_LIST && result->owned ? result->ref
                                                                         : refl_value_ref(result)));
    for (size_t i = 0; i < c->count; i++) {
        const refl_property *parameter = refl_find_property(c->signature, c->names[i]);
        if (parameter && (parameter->flags & REFL_FLAG_OUT))
            REFL_TRY(report(c, start, c->names[i], c->owners[i].ref));
    }
    return REFL_OK;
}

static refl_status run_call(call *c, refl_ref self)
{
    for (size_t i = 0; i < c->signature->property_count; i++)
        REFL_TRY(
            add_argument(c, &c->signature->properties[i], i < c->text_count ? c->texts[i] : NULL));
    refl_value result = {0};
    REFL_TRY(refl_call_named(c->method, self, &result, c->values, c->names, c->count));
    const size_t start = c->out->size;
    const refl_status status = report_all(c, &result);
    if (status != REFL_OK && c->out->data)
        c->out->data[c->out->size = start] = '\0';
    refl_value_fini(&result);
    return status;
}

static refl_status call_on_row(const refl_row *row, void *context)
{
    call *c = context;
    if (!may_call(row, c->method))
        return refl_fail_row(row, REFL_ERROR_READONLY, "the method would change what is read-only");
    const size_t room = c->signature->property_count + 1;
    c->owners = refl_allocate(2 * room * sizeof *c->owners, REFL_ALIGNOF(refl_value));
    c->names = refl_allocate(room * sizeof *c->names, REFL_ALIGNOF(void *));
    refl_status status = REFL_ERROR_MEMORY;
    if (c->owners && c->names) {
        c->values = c->owners + room;
        status = run_call(c, row->ref);
        for (size_t i = 0; i < c->count; i++)
            refl_value_fini(&c->owners[i]);
    }
    refl_free(c->owners);
    refl_free(c->names);
    return status;
}

refl_status refl_call_text_key(refl_ref ref, refl_key key, const refl_function *method,
                               const char *const *arguments, size_t count, refl_buffer *out)
{
    if (!method || !out)
        return refl_fail_null(method ? "the output" : "the method");
    if (!arguments && count > 0)
        return refl_fail_null("the list of arguments");
    call c = {.method = method, .texts = arguments, .text_count = count, .out = out};
    if (!(c.signature = refl_signature(method)))
        return refl_failure();
    if (count > c.signature->property_count)
        return refl_fail(REFL_ERROR_ARGUMENT, "%s takes at most %zu arguments, not %zu",
                         method->name, c.signature->property_count, count);
    return refl_with_row(ref, key, call_on_row, &c);
}
