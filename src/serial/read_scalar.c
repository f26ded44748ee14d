/// The rules for reading numbers, constants and text.
#include "core/builtin.h"
#include "serial/long_double.h"
#include "serial/reader.h"
#include "value/assign.h"
#include "value/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

static refl_string text_of(const refl_decimal *decimal)
{
    return (refl_string){decimal->start, (size_t)(decimal->end - decimal->start)};
}

refl_status refl_fail_found(const char *wanted, const refl_token *token)
{
    const char *found = "null";
    switch (token->kind) {
    case REFL_TOKEN_NUMBER:
        return refl_fail(REFL_ERROR_TYPE, "expected %s, found the number %s", wanted,
                         refl_label_number(token->number).text);
    case REFL_TOKEN_DECIMAL:
        return refl_fail(REFL_ERROR_TYPE, "expected %s, found the number %.*s", wanted,
                         REFL_QUOTE(text_of(&token->decimal)));
    case REFL_TOKEN_TEXT:
        return refl_fail(REFL_ERROR_TYPE, "expected %s, found the string \"%.*s\"", wanted,
                         REFL_QUOTE(token->text));
    case REFL_TOKEN_BOOL:
        found = token->boolean ? "true" : "false";
        break;
    case REFL_TOKEN_BYTES:
        found = "a byte string";
        break;
    case REFL_TOKEN_LIST:
    case REFL_TOKEN_MAP:
        found = token->kind == REFL_TOKEN_LIST ? "an array" : "an object";
        break;
    default:
        break;
    }
    return refl_fail(REFL_ERROR_TYPE, "expected %s, found %s", wanted, found);
}

refl_status refl_fail_repeated(void)
{
    return refl_fail(REFL_ERROR_SYNTAX, "repeated key");
}

static bool is_number(const refl_token *token)
{
    return token->kind == REFL_TOKEN_NUMBER || token->kind == REFL_TOKEN_DECIMAL;
}

static bool whole_number(const refl_decimal *decimal, refl_number *number)
{
    uint64_t magnitude = 0;
    if (!refl_decimal_to_integer(decimal, &magnitude) ||
        (decimal->negative && magnitude > UINT64_C(1) << 63))
        return false;
    *number = decimal->negative ? refl_number_of_int((int64_t)(0 - magnitude))
                                : refl_number_of_uint(magnitude);
    return true;
}

/// An integer if it is written as one and is not -0, and otherwise the nearest double.
static bool any_number(const refl_decimal *decimal, refl_number *number)
{
    if (decimal->is_integer && (decimal->digits != 0 || !decimal->negative) &&
        whole_number(decimal, number))
        return true;
    number->kind = REFL_NUMBER_REAL;
    return refl_decimal_to_double(decimal, &number->real);
}

static bool store_decimal(const refl_decimal *decimal, unsigned tag, void *to)
{
    refl_number number;
    float single = 0;
    if (tag != REFL_TAG_FLOAT)
        return (refl_tag_is_real(tag) ? any_number(decimal, &number)
                                      : whole_number(decimal, &number)) &&
               (refl_number_try_store(tag, to, number) || refl_store_foreign_char(tag, to, number));
    if (!refl_decimal_to_float(decimal, &single))
        return false;
    memcpy(to, &single, sizeof single);
    return true;
}

REFL_COLD static refl_status fail_to_fit(const refl_decimal *decimal, unsigned tag)
{
    return refl_fail(REFL_ERROR_RANGE, "%.*s does not fit %s", REFL_QUOTE(text_of(decimal)),
                     refl_builtin(tag)->name);
}

refl_status refl_token_number(const refl_token *token, unsigned tag, void *to)
{
    if (token->kind == REFL_TOKEN_NUMBER)
        return refl_store_foreign_char(tag, to, token->number)
                   ? REFL_OK
                   : refl_number_store(tag, to, token->number);
    if (token->kind != REFL_TOKEN_DECIMAL)
        return refl_fail_found("a number", token);
    return store_decimal(&token->decimal, tag, to) ? REFL_OK : fail_to_fit(&token->decimal, tag);
}

refl_status refl_token_value(const refl_token *token, refl_value *value)
{
    refl_number number = {0};
    *value = (refl_value){0};
    if (token->kind == REFL_TOKEN_BOOL)
        *value = refl_value_bool(token->boolean);
    else if (token->kind == REFL_TOKEN_TEXT)
        *value = refl_value_text(token->text.text, token->text.length);
    if (!is_number(token))
        return REFL_OK;
    if (token->kind == REFL_TOKEN_NUMBER)
        number = token->number;
    else if (!any_number(&token->decimal, &number))
        return fail_to_fit(&token->decimal, REFL_TAG_DOUBLE);
    *value = refl_value_of_number(number);
    return REFL_OK;
}

REFL_COLD static refl_status fail_quoted(const char *what, refl_string text)
{
    return refl_fail(REFL_ERROR_TYPE, "the %s is in quotes; write %.*s without them", what,
                     REFL_QUOTE(text));
}

static bool is_decimal(refl_string text)
{
    refl_decimal decimal;
    const char *end = text.text + text.length;
    return text.length > 0 && refl_scan_any_decimal(text.text, end, &decimal) == end;
}

/// Reads the numbers that JSON has no other way to write.
static refl_status number_of_text(const refl_token *token, unsigned tag, void *to)
{
    const refl_string text = token->text;
    const bool is_nan = refl_string_is(text, "NaN");
    long double wide = 0;
    if (refl_tag_is_real(tag) &&
        (is_nan || refl_string_is(text, "Infinity") || refl_string_is(text, "-Infinity"))) {
        const double infinity = *text.text == '-' ? -HUGE_VAL : HUGE_VAL;
        return refl_number_store(tag, to, refl_number_of_real(is_nan ? (double)NAN : infinity));
    }
    if (refl_tag_is_real(tag) && refl_hex_float_read(text, &wide))
        return refl_long_double_store(tag, to, wide);
    return is_decimal(text) ? fail_quoted("number", text) : refl_fail_found("a number", token);
}

static refl_status read_bool(const refl_token *token, void *to)
{
    if (token->kind == REFL_TOKEN_BOOL)
        return *(bool *)to = token->boolean, REFL_OK;
    if (token->kind == REFL_TOKEN_TEXT &&
        (refl_string_is(token->text, "true") || refl_string_is(token->text, "false")))
        return fail_quoted("bool", token->text);
    return refl_fail_found("true or false", token);
}

static refl_status read_flags(refl_reader *r, const refl_form *form, refl_items list,
                              int64_t *value)
{
    for (;;) {
        bool more = false;
        refl_token name;
        int64_t flag = 0;
        REFL_TRY(refl_advance(r, &list, NULL, &more));
        if (!more)
            return REFL_OK;
        REFL_TRY(refl_take(r, &name));
        if (name.kind != REFL_TOKEN_TEXT)
            return refl_fail_found("the name of a flag", &name);
        REFL_TRY(refl_constant_of_key(form, name.text, &flag));
        *value |= flag;
    }
}

static refl_status read_constant(refl_reader *r, const refl_form *form, const refl_token *token,
                                 void *to)
{
    const refl_type *type = form->type;
    const bool is_flags = type->kind == REFL_KIND_FLAGS;
    int64_t value = 0;
    if (is_number(token))
        return refl_token_number(token, type->detail.tag, to);
    if (token->kind == REFL_TOKEN_LIST && is_flags)
        REFL_TRY(read_flags(r, form, token->items, &value));
    else if (token->kind != REFL_TOKEN_TEXT)
        return refl_fail_found(is_flags ? "an array of flags" : "the name of a constant", token);
    else if (refl_constant_of_key(form, token->text, &value) != REFL_OK)
        return is_decimal(token->text) ? fail_quoted("number", token->text) : refl_failure();
    return refl_number_store(type->detail.tag, to, refl_number_of_constant(type, value));
}

/// A double may have been text, which rounding it once more can miss by one float.
static refl_status read_single(const refl_token *token, void *to)
{
    enum {
        DROPPED_BITS = DBL_MANT_DIG - FLT_MANT_DIG
    };
    const refl_number number = token->number;
    const uint64_t half = UINT64_C(1) << (DROPPED_BITS - 1);
    if (number.kind != REFL_NUMBER_REAL || (number.natural & (2 * half - 1)) != half ||
        !isfinite(number.real))
        return refl_token_number(token, REFL_TAG_FLOAT, to);
    char text[REFL_NUMBER_TEXT_MAX];
    refl_token written = {.kind = REFL_TOKEN_DECIMAL};
    refl_scan_any_decimal(text, refl_write_double(text, number.real), &written.decimal);
    return refl_token_number(&written, REFL_TAG_FLOAT, to);
}

refl_status refl_read_scalar(refl_reader *r, const refl_form *form, void *to)
{
    const unsigned tag = form->type->detail.tag;
    refl_token token;
    REFL_TRY(refl_take(r, &token));
    // A tag must never hold a value that has been refused.
    refl_scalar scalar = {0};
    if (form->kind == REFL_FORM_BOOL)
        REFL_TRY(read_bool(&token, &scalar));
    else if (form->kind == REFL_FORM_ENUM)
        REFL_TRY(read_constant(r, form, &token, &scalar));
    else if (token.kind == REFL_TOKEN_TEXT)
        REFL_TRY(number_of_text(&token, tag, &scalar));
    else if (tag == REFL_TAG_FLOAT && token.kind == REFL_TOKEN_NUMBER)
        REFL_TRY(read_single(&token, &scalar));
    else
        REFL_TRY(refl_token_number(&token, tag, &scalar));
    if (form->range || token.kind != REFL_TOKEN_TEXT)
        REFL_TRY(refl_check_scalar(form, &scalar));
    memcpy(to, &scalar, form->type->size);
    return REFL_OK;
}

static refl_status store_type(refl_reader *r, const refl_type *base, refl_string name, void *to)
{
    const refl_type *type = NULL;
    REFL_TRY(refl_type_of_name(&r->type_names, name, base, &type));
    refl_store_pointer(to, type);
    if (type)
        return REFL_OK;
    return base
               ? refl_fail(REFL_ERROR_NOT_FOUND, "no one type derived from %s is named \"%.*s\"",
                           base->name, REFL_QUOTE(name))
               : refl_fail(REFL_ERROR_NOT_FOUND, "no one type is named \"%.*s\"", REFL_QUOTE(name));
}

/// A borrowed string can only be what it would be anyway.
static refl_status store_borrowed(refl_string text, void *to, const void *base)
{
    const char *known = base ? refl_load_pointer(base) : NULL;
    if (!known || !refl_string_is(text, known))
        return refl_fail(REFL_ERROR_OWNERSHIP, "the string is borrowed; add REFL_OWNED to load it");
    refl_store_pointer(to, known);
    return REFL_OK;
}

char *refl_own_text(refl_reader *r, refl_string text)
{
    enum {
        WORTH_TAKING_OVER = 1024 // bytes
    };
    if (text.length < WORTH_TAKING_OVER || text.text != r->text.data)
        return refl_string_copy(text.text, text.length);
    char *taken = refl_reallocate(r->text.data, r->text.capacity, text.length + 1, 1, 1);
    if (taken) {
        taken[text.length] = '\0';
        r->text = (refl_buffer){0};
    }
    return taken;
}

static refl_status store_text(refl_reader *r, const refl_type *type, refl_string text, void *to,
                              const void *base)
{
    if (memchr(text.text, '\0', text.length))
        return refl_fail(REFL_ERROR_RANGE, "the string has a NUL in it, which %s cannot hold",
                         type->name);
    if (type->kind == REFL_KIND_CHARS) {
        if (text.length >= type->size)
            return refl_fail(REFL_ERROR_RANGE,
                             "a string of %zu bytes and its terminator do not fit %s", text.length,
                             type->name);
        memcpy(to, text.text, text.length);
        return REFL_OK;
    }
    if (!(type->flags & REFL_FLAG_OWNED))
        return store_borrowed(text, to, base);
    const char *copy = refl_own_text(r, text);
    refl_store_pointer(to, copy);
    return copy ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_read_text(refl_reader *r, const refl_form *form, void *to, const void *base)
{
    const char *start = r->at;
    refl_token token;
    REFL_TRY(refl_take(r, &token));
    if (token.kind == REFL_TOKEN_NULL && form->kind != REFL_FORM_CHARS)
        return REFL_OK;
    if (token.kind != REFL_TOKEN_TEXT)
        return refl_fail_found(form->kind == REFL_FORM_REFERENCE ? "a JSON Pointer" : "a string",
                               &token);
    if (form->kind == REFL_FORM_TYPE)
        return store_type(r, refl_recipe_of(form->type)->element, token.text, to);
    if (form->kind != REFL_FORM_REFERENCE)
        return store_text(r, form->type, token.text, to, base);
    if (form->plan->element->kind == REFL_KIND_OPAQUE)
        return refl_fail_unsaved(form->plan->element);
    return refl_link_later(r, form, to, token.text, refl_next_in_document(r) ? NULL : start);
}

refl_status refl_hold_key(refl_held_key *held, const refl_token *key)
{
    const bool is_text = key->kind == REFL_TOKEN_TEXT;
    refl_number_label label;
    if (!is_text)
        label = refl_label_number(key->number);
    const refl_string text = is_text ? key->text : refl_string_of(label.text);
    held->allocated = NULL;
    held->text = (refl_string){held->room, text.length};
    if (text.length >= sizeof held->room) {
        held->text.text = held->allocated = refl_string_copy(text.text, text.length);
        return held->allocated ? REFL_OK : REFL_ERROR_MEMORY;
    }
    memcpy(held->room, text.text, text.length);
    held->room[text.length] = '\0';
    return REFL_OK;
}
