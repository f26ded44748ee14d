/// Enum and flag values to names and back.
#include "core/descriptor.h"
#include "core/index.h"
#include "core/suggest.h"

#include <stdio.h>
#include <string.h>

const refl_constant *refl_find_constant(const refl_type *type, const char *name)
{
    if (!type || !name)
        return NULL;
    return refl_index_find(&type->detail.traits->constants, name, strlen(name));
}

const refl_constant *refl_find_constant_by_value(const refl_type *type, int64_t value)
{
    if (!type || type->constant_count == 0)
        return NULL;
    const refl_index *by_value = &type->detail.traits->values;
    const refl_valued *found = refl_index_find(by_value, (const char *)&value, sizeof value);
    return found ? found->constant : NULL;
}

REFL_COLD static refl_status fail_unnamed(const refl_type *type, int64_t value)
{
    return refl_fail(REFL_ERROR_RANGE, "%s is not %s of %s",
                     refl_label_number(refl_number_of_constant(type, value)).text,
                     type->kind == REFL_KIND_FLAGS ? "made of the flags" : "a constant",
                     type->name);
}

/// The constants that have no bit outside `value`, together.
static uint64_t bits_within(const refl_type *type, uint64_t value)
{
    uint64_t covered = 0;
    for (size_t i = 0; i < type->constant_count && covered != value; i++)
        if (((uint64_t)type->constants[i].value & ~value) == 0)
            covered |= (uint64_t)type->constants[i].value;
    return covered;
}

refl_status refl_check_constant(const refl_type *type, int64_t value)
{
    if (refl_is_own_index(type, value))
        return REFL_OK;
    const bool valid = type->kind == REFL_KIND_FLAGS
                           ? bits_within(type, (uint64_t)value) == (uint64_t)value
                           : refl_find_constant_by_value(type, value) != NULL;
    return valid ? REFL_OK : fail_unnamed(type, value);
}

REFL_COLD static refl_status fail_no_constant(const refl_type *type, const char *text,
                                              size_t length)
{
    refl_suggestion suggestion = {.wanted = text, .length = length};
    for (size_t i = 0; i < type->constant_count; i++)
        refl_suggest(&suggestion, type->constants[i].name);
    char cause[REFL_QUOTED_MAX * 3];
    (void)snprintf(cause, sizeof cause, "\"%.*s\" is not a constant of %s",
                   refl_quoted_length(text, length), text, type->name);
    return refl_fail_suggesting(&suggestion, cause);
}

static refl_status add_constant(const refl_type *type, const char *text, const char *end,
                                int64_t *value)
{
    while (text < end && *text == ' ')
        text++;
    while (text < end && end[-1] == ' ')
        end--;
    const size_t length = (size_t)(end - text);
    const refl_constant *constant =
        refl_index_find_inline(&type->detail.traits->constants, text, length);
    if (!constant)
        return fail_no_constant(type, text, length);
    *value |= constant->value;
    return REFL_OK;
}

refl_status refl_enum_parse(const refl_type *type, const char *text, size_t length, int64_t *value)
{
    const char *end = text + length;
    int64_t sum = 0;
    if (type->kind == REFL_KIND_FLAGS)
        for (const char *bar; (bar = memchr(text, '|', (size_t)(end - text))); text = bar + 1)
            REFL_TRY(add_constant(type, text, bar, &sum));
    if (length > 0 || type->kind != REFL_KIND_FLAGS)
        REFL_TRY(add_constant(type, text, end, &sum));
    *value = sum;
    return REFL_OK;
}

static refl_status check_enum(const refl_type *type)
{
    if (!type)
        return refl_fail_null("the type");
    return refl_is_enum(type) ? REFL_OK : refl_fail(REFL_ERROR_TYPE, "%s is no enum", type->name);
}

refl_status refl_enum_value(const refl_type *type, const char *text, int64_t *value)
{
    REFL_TRY(check_enum(type));
    if (!text || !value)
        return refl_fail_null(text ? "the place for the value" : "the text");
    return refl_enum_parse(type, text, strlen(text), value);
}

static refl_status append_flags(const refl_type *type, uint64_t value, refl_buffer *out)
{
    uint64_t written = 0;
    for (size_t i = 0; i < type->constant_count; i++) {
        const refl_constant *constant = &type->constants[i];
        const uint64_t bits = (uint64_t)constant->value;
        if ((bits & ~value) != 0 || (bits & ~written) == 0)
            continue;
        REFL_TRY(refl_buffer_append(out, "|", written != 0));
        REFL_TRY(refl_buffer_append(out, constant->name, constant->detail.key.length));
        written |= bits;
    }
    return REFL_OK;
}

refl_status refl_enum_text(const refl_type *type, int64_t value, refl_buffer *out)
{
    REFL_TRY(check_enum(type));
    const refl_constant *constant = refl_find_constant_by_value(type, value);
    if (constant)
        return refl_buffer_append(out, constant->name, constant->detail.key.length);
    REFL_TRY(refl_check_constant(type, value));
    REFL_TRY(refl_buffer_append(out, "", 0));
    const size_t start = out->size;
    const refl_status status = append_flags(type, (uint64_t)value, out);
    if (status != REFL_OK)
        out->data[out->size = start] = '\0';
    return status;
}
