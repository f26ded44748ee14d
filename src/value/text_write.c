/// Values as text: on one line for refl_set_text to read back, or laid out for people.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/storage.h"
#include "value/visit.h"
#include "value/word.h"

#include <errno.h>
#include <inttypes.h>
#include <refl/text.h>
#include <string.h>

enum {
    INDENT = 2,
    SMALL_STRUCT = 4,      // the most numbers in a struct that is printed on one line
    NUMBERS_PER_LINE = 16, // of an array
    FLUSH_SIZE = 4096
};

typedef struct writer {
    refl_buffer *out;
    FILE *stream; // where `out` goes when it is for people; otherwise NULL
    bool first;   // nothing has been written since the last opening bracket
} writer;

static refl_status put(const writer *w, const char *text)
{
    return refl_buffer_append(w->out, text, strlen(text));
}

static refl_status put_line(const writer *w, size_t depth)
{
    REFL_TRY(put(w, "\n"));
    for (size_t i = 0; i < depth * INDENT; i++)
        REFL_TRY(put(w, " "));
    return REFL_OK;
}

static bool is_keyed(const refl_type *type)
{
    return type->kind == REFL_KIND_STRUCT || type->kind == REFL_KIND_MAP;
}

static bool holds_numbers(const refl_type *type)
{
    if (!is_keyed(type))
        return refl_is_scalar(refl_plan_ready(type)->element);
    if (type->kind == REFL_KIND_MAP || type->property_count > SMALL_STRUCT)
        return false;
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_type *member = refl_property_type(&type->properties[i]);
        if (!member || !refl_is_scalar(member))
            return false;
    }
    return true;
}

static bool on_one_line(const writer *w, const refl_visited *at)
{
    return !w->stream || at->length == 0 ||
           (at->length <= NUMBERS_PER_LINE && holds_numbers(at->ref.type));
}

static refl_status put_separator(const writer *w, const refl_visited *at)
{
    if (on_one_line(w, at->parent))
        return put(w, w->first ? "" : ", ");
    REFL_TRY(put(w, w->first ? "" : ","));
    const bool shares_line = at->index % NUMBERS_PER_LINE && holds_numbers(at->parent->ref.type);
    return shares_line ? put(w, " ") : put_line(w, at->depth);
}

static refl_status put_key(const writer *w, const refl_visited *at)
{
    if (at->key.kind == REFL_VALUE_STRING) {
        REFL_TRY(refl_quoted_write(at->key.string, at->property != NULL, w->out));
    } else {
        const refl_type *type = refl_plan_ready(at->parent->ref.type)->key;
        refl_scalar key;
        REFL_TRY(refl_number_store(type->detail.tag, &key, refl_value_number(&at->key)));
        REFL_TRY(refl_scalar_write((refl_ref){type, &key}, w->out));
    }
    return put(w, ": ");
}

static refl_status put_reference(const writer *w, refl_ref target)
{
    if (!w->stream)
        return refl_fail(REFL_ERROR_TYPE, "a reference has no text; get a member of its target");
    char address[sizeof " at 0x>" + 2 * sizeof(uintptr_t)];
    (void)snprintf(address, sizeof address, " at 0x%" PRIxPTR ">", (uintptr_t)target.ptr);
    REFL_TRY(put(w, "<"));
    REFL_TRY(put(w, target.type ? target.type->name : "void"));
    return put(w, address);
}

static refl_status put_opaque(const writer *w, const refl_visited *at)
{
    const refl_type *type = at->declared;
    if (!w->stream)
        return type->kind == REFL_KIND_OPAQUE
                   ? refl_fail_opaque(type)
                   : refl_fail(REFL_ERROR_TYPE, "the elements of %s cannot be read", type->name);
    char size[sizeof ", 18446744073709551615 bytes>"];
    (void)snprintf(size, sizeof size, ", %zu byte%s>", type->size, type->size == 1 ? "" : "s");
    REFL_TRY(put(w, "<"));
    REFL_TRY(put(w, type->name));
    return put(w, size);
}

/// What a value that has no parts is. A reference's target is not looked at: it may be gone.
static refl_value view_leaf(refl_ref ref)
{
    if (ref.type->kind != REFL_KIND_POINTER)
        return refl_value_view(ref);
    const refl_ref target = {refl_recipe_of(ref.type)->element, refl_load_pointer(ref.ptr)};
    return target.ptr ? refl_value_instance(target) : (refl_value){0};
}

static refl_status put_leaf(const writer *w, const refl_visited *at)
{
    const refl_kind kind = at->ref.type->kind;
    if (refl_is_scalar(at->ref.type))
        return refl_scalar_write(at->ref, w->out);
    if (kind == REFL_KIND_OPAQUE)
        return put_opaque(w, at);
    refl_value value = view_leaf(at->ref);
    const refl_kind declared = at->declared->kind;
    if (!at->parent && !w->stream && (declared == REFL_KIND_STRING || declared == REFL_KIND_CHARS))
        return value.kind == REFL_VALUE_NIL
                   ? put(w, "")
                   : refl_buffer_append(w->out, value.string.text, value.string.length);
    static const uint8_t tags[] = {[REFL_VALUE_BOOL] = REFL_TAG_BOOL,
                                   [REFL_VALUE_INT] = REFL_TAG_LLONG,
                                   [REFL_VALUE_UINT] = REFL_TAG_ULLONG,
                                   [REFL_VALUE_FLOAT] = REFL_TAG_DOUBLE};
    if (refl_value_is_number(&value))
        return refl_scalar_write((refl_ref){refl_builtin(tags[value.kind]), &value.natural},
                                 w->out);
    if (value.kind == REFL_VALUE_STRING)
        return refl_quoted_write(value.string, false, w->out);
    if (value.kind == REFL_VALUE_TYPE)
        return refl_quoted_write(refl_value_string(value.type->name).string, true, w->out);
    return value.kind == REFL_VALUE_NIL ? put(w, "null") : put_reference(w, value.ref);
}

/// Whether reading a struct back needs its name, because its place does not imply its type.
static bool needs_name(const refl_visited *at)
{
    const refl_type *implied = at->declared;
    while (implied->kind == REFL_KIND_POINTER)
        implied = refl_recipe_of(implied)->element;
    return implied != at->ref.type;
}

static refl_status put_opening(const writer *w, const refl_visited *at)
{
    const refl_type *type = at->ref.type;
    if (!w->stream && at->depth >= REFL_MAX_TEXT_DEPTH)
        return refl_fail(REFL_ERROR_LIMIT, "the value is nested more than %d deep",
                         REFL_MAX_TEXT_DEPTH);
    if (type->kind == REFL_KIND_STRUCT && w->stream) {
        REFL_TRY(put(w, type->name));
        REFL_TRY(put(w, " "));
    } else if (type->kind == REFL_KIND_STRUCT && needs_name(at)) {
        const char *keyword_end = strrchr(type->name, ' ');
        REFL_TRY(put(w, keyword_end ? keyword_end + 1 : type->name));
    }
    return put(w, is_keyed(type) ? "{" : "[");
}

static refl_status write_event(writer *w, const refl_visited *at)
{
    if (at->event == REFL_VISIT_LEAVE) {
        w->first = false;
        if (!on_one_line(w, at))
            REFL_TRY(put_line(w, at->depth));
        return put(w, is_keyed(at->ref.type) ? "}" : "]");
    }
    if (at->parent)
        REFL_TRY(put_separator(w, at));
    if (at->parent && is_keyed(at->parent->ref.type))
        REFL_TRY(put_key(w, at));
    w->first = at->event == REFL_VISIT_ENTER;
    return w->first ? put_opening(w, at) : put_leaf(w, at);
}

/// Whether text can describe the elements of an array, as far as their type tells.
static bool is_settable_type(const refl_type *type)
{
    while (type->kind == REFL_KIND_ARRAY)
        type = refl_recipe_of(type)->element;
    if (type->kind == REFL_KIND_STRING)
        return type->flags & REFL_FLAG_OWNED;
    if (type->kind == REFL_KIND_SEQUENCE)
        return refl_check_resizable(type) == REFL_OK;
    return type->kind != REFL_KIND_OPAQUE;
}

static bool is_settable(const refl_visited *member)
{
    const refl_property *property = member->property;
    const refl_note *present = property->detail.member->present;
    const refl_kind kind = member->ref.type->kind;
    if ((property->flags & REFL_FLAG_READONLY) ||
        (present && !((const char *)member->parent->ref.ptr)[present->number]))
        return false;
    if (kind == REFL_KIND_POINTER || kind == REFL_KIND_VALUE)
        return view_leaf(member->ref).kind < REFL_VALUE_LIST;
    return (kind == REFL_KIND_STRING && (property->flags & REFL_FLAG_ACCESSOR)) ||
           is_settable_type(member->ref.type);
}

static refl_visit_action write_literal(void *user, const refl_visited *at)
{
    if (at->property && at->event != REFL_VISIT_LEAVE && !is_settable(at))
        return REFL_VISIT_SKIP;
    return write_event(user, at) == REFL_OK ? REFL_VISIT_CONTINUE : REFL_VISIT_FAIL;
}

static refl_status visit_get_text(refl_walk *walk, const refl_place *place)
{
    return refl_visit_within((refl_ref){place->type, place->ptr}, write_literal,
                             &(writer){.out = walk->errand->context});
}

refl_status refl_get_text_key(refl_ref ref, refl_key key, refl_buffer *out)
{
    if (!out)
        return refl_fail_null("the buffer");
    const size_t size = out->size;
    const refl_status status =
        refl_walk_run(&(refl_errand){.visit = visit_get_text, .context = out}, ref, key);
    if (status != REFL_OK && out->size > size)
        out->data[out->size = size] = '\0';
    return status;
}

static refl_status drain(const writer *w)
{
    const size_t size = w->out->size;
    w->out->size = 0;
    if (fwrite(w->out->data, 1, size, w->stream) == size && fflush(w->stream) == 0)
        return REFL_OK;
    return refl_fail(REFL_ERROR_IO, "cannot write to the stream: %s", strerror(errno));
}

static refl_status print_event(writer *w, const refl_visited *at)
{
    const bool is_last = !at->parent && at->event != REFL_VISIT_ENTER;
    REFL_TRY(write_event(w, at));
    if (is_last)
        REFL_TRY(put(w, "\n"));
    return is_last || w->out->size >= FLUSH_SIZE ? drain(w) : REFL_OK;
}

static refl_visit_action write_readably(void *user, const refl_visited *at)
{
    return print_event(user, at) == REFL_OK ? REFL_VISIT_CONTINUE : REFL_VISIT_FAIL;
}

refl_status refl_print(FILE *stream, refl_ref ref)
{
    if (!stream)
        return refl_fail_null("the stream");
    refl_buffer text = {0};
    const refl_status status =
        refl_visit(ref, write_readably, &(writer){.out = &text, .stream = stream});
    refl_buffer_free(&text);
    return status;
}
