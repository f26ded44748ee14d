/// A refl_value as a format.
#include "serial/document.h"

#include "serial/reader.h"
#include "serial/utf8.h"
#include "serial/writer.h"
#include "value/assign.h"
#include "value/number.h"
#include "value/storage.h"

#include <float.h>
#include <math.h>

/* ---- Writing ---- */

static refl_status put_null(refl_writer *w)
{
    (void)w;
    return REFL_OK;
}

static refl_status put_boolean(refl_writer *w, bool value)
{
    *w->slot = refl_value_bool(value);
    return REFL_OK;
}

static refl_status put_number(refl_writer *w, refl_number number)
{
    return refl_token_value(&(refl_token){.kind = REFL_TOKEN_NUMBER, .number = number}, w->slot);
}

double refl_float_as_written(float value)
{
    char text[REFL_NUMBER_TEXT_MAX];
    double real = value;
    if (isfinite(value))
        refl_read_any_double(text, refl_write_float(text, value), &real);
    return (float)real == value ? real : value;
}

static refl_status put_single(refl_writer *w, float value)
{
    return put_number(w, refl_number_of_real(refl_float_as_written(value)));
}

static refl_status put_text(refl_writer *w, refl_string text)
{
    if (!refl_is_utf8(text.text, text.length))
        return refl_fail_utf8(REFL_ERROR_RANGE, text.text, text.length);
    const refl_value borrowed = refl_value_text(text.text, text.length);
    return refl_value_copy(w->slot, &borrowed);
}

static refl_status open_nest(refl_writer *w, refl_nest *nest)
{
    nest->contents = w->slot;
    return nest->is_map ? refl_value_new_map(w->slot) : refl_value_new_list(w->slot);
}

static refl_status next_item(refl_writer *w, refl_nest *nest, refl_string key)
{
    const refl_ref holder = ((refl_value *)nest->contents)->ref;
    const refl_plan *plan = refl_plan_ready(holder.type);
    if (!nest->is_map) {
        REFL_TRY(refl_storage_resize(holder.type, plan, holder.ptr, nest->count + 1));
        w->slot = ((refl_list *)holder.ptr)->items + nest->count;
        return REFL_OK;
    }
    if (!refl_is_utf8(key.text, key.length))
        return refl_fail_utf8(REFL_ERROR_RANGE, key.text, key.length);
    w->slot = refl_storage_insert(holder.type, plan, holder.ptr, key.text, key.length);
    return w->slot ? REFL_OK : refl_failure();
}

static refl_status close_nest(refl_writer *w, const refl_nest *nest)
{
    (void)w;
    (void)nest;
    return REFL_OK;
}

static const refl_sink sink = {
    .null = put_null,
    .boolean = put_boolean,
    .number = put_number,
    .single = put_single,
    .text = put_text,
    .open = open_nest,
    .item = next_item,
    .close = close_nest,
};

static refl_status deliver(refl_writer *w, refl_status status, refl_value *made,
                           refl_value *document)
{
    refl_writer_close(w);
    refl_value_fini(status == REFL_OK ? document : made);
    if (status == REFL_OK)
        *document = *made;
    return status;
}

refl_status refl_part_write(refl_source *source, const refl_part *part, refl_value *document)
{
    refl_value made = {0};
    refl_writer w = {.sink = &sink, .slot = &made};
    REFL_TRY(refl_writer_open(&w, source->root, source->options));
    w.blocks = source->blocks;
    const refl_status status = part->proxied
                                   ? refl_write_field(&w, part->proxied, part->at, NULL)
                                   : refl_write_form(&w, part->form, part->at, part->base);
    source->blocks = w.blocks;
    w.blocks = (refl_pile){0};
    return deliver(&w, status, &made, document);
}

refl_status refl_document_write(refl_ref ref, refl_value *document,
                                const refl_write_options *options)
{
    refl_value made = {0};
    refl_writer w = {.sink = &sink, .slot = &made};
    if (!document)
        return refl_fail_null("the document");
    return deliver(&w, refl_write_root(&w, ref, options), &made, document);
}

/* ---- Reading: `at` points to the next value ---- */

/// Whatever is more than data in a document is read as a file would hold it.
static refl_status make_plain(refl_reader *r, const refl_value **value)
{
    const refl_write_options options = {.plain_values = true, .max_depth = r->options.max_depth};
    refl_value *plain = refl_keep(r, (refl_value){0});
    if (!plain)
        return REFL_ERROR_MEMORY;
    if (refl_document_write(refl_value_ref(*value), plain, &options) != REFL_OK)
        return refl_error_wrap();
    *value = plain;
    return REFL_OK;
}

/// Whether a double may have been rounded to a whole number, or to halfway between two floats.
static bool may_mislead(refl_number number)
{
    const uint64_t below_half_a_float = (UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1)) - 1;
    return (number.natural & below_half_a_float) == 0 || fabs(number.real) >= 0x1p52 ||
           (double)(int64_t)number.real == number.real;
}

/// A number has no other use for `unterminated` and `property`.
refl_status refl_keep_decimal(refl_arena *decimals, const refl_decimal *decimal, refl_value *number)
{
    if (!may_mislead(refl_value_number(number)))
        return REFL_OK;
    const size_t length = (size_t)(decimal->end - decimal->start);
    const char *text = refl_arena_copy(decimals, decimal->start, length);
    refl_decimal *kept = text ? REFL_ARENA_NEW(decimals, refl_decimal) : NULL;
    if (!kept)
        return REFL_ERROR_MEMORY;
    refl_scan_any_decimal(text, text + length, kept);
    number->unterminated = true;
    number->property = (const void *)kept;
    return REFL_OK;
}

static refl_status take_token(refl_reader *r, refl_token *token)
{
    const refl_value *value = (const void *)r->at;
    if (value->kind == REFL_VALUE_TYPE || value->kind >= REFL_VALUE_INSTANCE)
        REFL_TRY(make_plain(r, &value));
    if (value->kind >= REFL_VALUE_LIST) {
        const bool is_map = value->kind == REFL_VALUE_MAP;
        if (refl_check_ref(value->ref) != REFL_OK || !refl_plan_of(value->ref.type))
            return refl_failure();
        r->may_edit &= value->owned;
        token->kind = is_map ? REFL_TOKEN_MAP : REFL_TOKEN_LIST;
        token->items = (refl_items){.count = refl_storage_length(value->ref.type, value->ref.ptr),
                                    .is_map = is_map,
                                    .start = (const char *)value};
    } else if (value->kind == REFL_VALUE_STRING) {
        *token = (refl_token){.kind = REFL_TOKEN_TEXT, .text = value->string};
        if (!refl_is_utf8(token->text.text, token->text.length))
            return refl_fail_utf8(REFL_ERROR_SYNTAX, token->text.text, token->text.length);
    } else if (value->kind == REFL_VALUE_BOOL) {
        *token = (refl_token){.kind = REFL_TOKEN_BOOL, .boolean = value->boolean};
    } else if (value->kind == REFL_VALUE_NIL) {
        token->kind = REFL_TOKEN_NULL;
    } else if (value->kind == REFL_VALUE_FLOAT && value->unterminated) {
        token->kind = REFL_TOKEN_DECIMAL;
        token->decimal = *(const refl_decimal *)(const void *)value->property;
    } else {
        *token = (refl_token){.kind = REFL_TOKEN_NUMBER, .number = refl_value_number(value)};
    }
    return REFL_OK;
}

static refl_status take_next(refl_reader *r, refl_items *items, refl_token *key, bool *more)
{
    const refl_ref holder = ((const refl_value *)(const void *)items->start)->ref;
    refl_map_item item = {.state = items->state};
    if (!items->is_map) {
        if ((*more = items->index < items->count))
            r->at = (const char *)(((const refl_list *)holder.ptr)->items + items->index);
    } else if ((*more = refl_map_ops.next(holder.type, holder.ptr, &item))) {
        items->state = item.state;
        r->at = item.value;
        *key = (refl_token){.kind = REFL_TOKEN_TEXT, .text = {item.key, item.key_size}};
        if (!refl_is_utf8(item.key, item.key_size))
            return refl_fail_utf8(REFL_ERROR_SYNTAX, item.key, item.key_size);
    }
    return REFL_OK;
}

static refl_status skip(refl_reader *r, size_t *count)
{
    (void)r;
    *count = 0; // a document's lists always say their lengths
    return REFL_OK;
}

static void locate(const refl_reader *r)
{
    if (r->options.name || !r->root.form)
        refl_error_at(r->options.name, 0, 0);
    else
        refl_error_of(r->root.form->type->name);
}

static const refl_syntax syntax = {
    .token = take_token, .next = take_next, .skip = skip, .locate = locate};

void refl_reader_use_document(refl_reader *r, const refl_value *document)
{
    r->syntax = &syntax;
    r->at = (const char *)document;
}

const refl_value *refl_next_in_document(const refl_reader *r)
{
    return r->syntax == &syntax ? (const void *)r->at : NULL;
}

refl_status refl_document_read(refl_ref ref, const refl_value *document,
                               const refl_read_options *options)
{
    refl_reader r;
    if (!document)
        return refl_fail_null("the document");
    REFL_TRY(refl_reader_open(&r, &syntax, NULL, 0, options));
    refl_reader_use_document(&r, document);
    return refl_read_root(&r, ref, NULL);
}
