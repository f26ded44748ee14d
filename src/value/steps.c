#include "value/steps.h"

#include <stdio.h>
#include <string.h>

static refl_status open_path(refl_steps_left *steps, const refl_path *path, const refl_type *type)
{
    if (!refl_is_a(type, path->type))
        return refl_fail(REFL_ERROR_TYPE, "the path was compiled for %s", path->type->name);
    steps->next = path->steps;
    steps->end = path->steps + path->count;
    return REFL_OK;
}

static refl_value *open_single(refl_steps_left *steps)
{
    steps->next = &steps->single;
    steps->end = steps->next + 1;
    return &steps->single;
}

refl_status refl_steps_open(refl_steps_left *steps, refl_key key, const refl_type *type)
{
    steps->text = steps->at = steps->unescaped = NULL;
    steps->next = steps->end = NULL;
    if (key.form == REFL_BY_INDEX) {
        refl_put_number(open_single(steps), refl_number_of_int(key.index));
        return REFL_OK;
    }
    if (!key.pointer)
        return key.form == REFL_BY_STEPS && key.count == 0 ? REFL_OK : refl_fail_null("the key");
    if (key.form == REFL_BY_TEXT) {
        steps->text = steps->at = key.pointer;
    } else if (key.form == REFL_BY_STEPS) {
        steps->next = key.pointer;
        steps->end = steps->next + key.count;
    } else if (key.form == REFL_BY_PATH) {
        return open_path(steps, key.pointer, type);
    } else {
        const refl_property *property = key.pointer;
        if (!refl_is_a(type, property->owner))
            return refl_fail(REFL_ERROR_TYPE, "the property %s belongs to %s", property->name,
                             property->owner->name);
        refl_put_text(open_single(steps), property->name, property->detail.key.length, false);
        steps->single.property = property;
    }
    return REFL_OK;
}

REFL_COLD static refl_status fail_syntax(const refl_steps_left *steps, const char *at,
                                         const char *expected)
{
    return refl_fail(REFL_ERROR_SYNTAX, "expected %s at character %zu of the path \"%.*s\"",
                     expected, (size_t)(at - steps->text) + 1,
                     refl_quoted_length(steps->text, strlen(steps->text)), steps->text);
}

static refl_status take_name(refl_steps_left *steps, refl_value *step)
{
    const char *start = steps->at;
    if (start != steps->text && *start++ != '.')
        return fail_syntax(steps, steps->at, "'.' or '['");
    const char *end = start;
    while (*end != '\0' && *end != '.' && *end != '[' && *end != ']')
        end++;
    if (end == start)
        return fail_syntax(steps, start, "a name");
    refl_put_text(step, start, (size_t)(end - start), true);
    steps->at = end;
    return REFL_OK;
}

static refl_status take_integer(refl_steps_left *steps, refl_value *step)
{
    const bool negative = *steps->at == '-';
    const char *at = steps->at + negative;
    const uint64_t most = negative ? (uint64_t)INT64_MAX + 1 : UINT64_MAX;
    if (*at < '0' || *at > '9')
        return fail_syntax(steps, at, "an index or a key in quotes");
    uint64_t magnitude = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        const unsigned digit = (unsigned)(*at - '0');
        if (magnitude >= INT64_MAX / 10 && magnitude > (most - digit) / 10)
            return fail_syntax(steps, steps->at, "an integer of at most 64 bits");
        magnitude = magnitude * 10 + digit;
    }
    refl_put_number(step, negative ? refl_number_of_int((int64_t)(0 - magnitude))
                                   : refl_number_of_uint(magnitude));
    steps->at = at;
    return REFL_OK;
}

/// A backslash makes the next character stand for itself.
static refl_status unescape(refl_steps_left *steps, refl_value *step)
{
    if (!steps->unescaped && !(steps->unescaped = refl_string_new(steps->text)))
        return REFL_ERROR_MEMORY;
    const refl_string raw = step->string;
    char *const start = steps->unescaped + (raw.text - steps->text);
    char *to = start;
    for (size_t i = 0; i < raw.length; i++) {
        i += raw.text[i] == '\\';
        *to++ = raw.text[i];
    }
    refl_put_text(step, start, (size_t)(to - start), true);
    return REFL_OK;
}

static refl_status take_quoted(refl_steps_left *steps, refl_value *step)
{
    const char quote = *steps->at;
    const char *const start = steps->at + 1;
    const char *end = start;
    bool escaped = false;
    for (; *end != quote; end++) {
        escaped |= *end == '\\';
        end += *end == '\\';
        if (*end == '\0')
            return fail_syntax(steps, end, "the closing quote");
    }
    refl_put_text(step, start, (size_t)(end - start), true);
    steps->at = end + 1;
    return escaped ? unescape(steps, step) : REFL_OK;
}

refl_status refl_steps_read(refl_steps_left *steps, refl_value *step)
{
    if (*steps->at != '[')
        return take_name(steps, step);
    steps->at++;
    const bool quoted = *steps->at == '"' || *steps->at == '\'';
    REFL_TRY(quoted ? take_quoted(steps, step) : take_integer(steps, step));
    if (*steps->at != ']')
        return fail_syntax(steps, steps->at, "']'");
    steps->at++;
    return REFL_OK;
}

refl_status refl_error_in_path_step(const refl_value *step, refl_kind kind)
{
    if (step->kind == REFL_VALUE_STRING) {
        const refl_string name = step->string;
        return kind == REFL_KIND_MAP
                   ? refl_error_in_key(name.text, name.length)
                   : refl_error_in_step(name.text,
                                        (size_t)refl_quoted_length(name.text, name.length));
    }
    if (step->kind != REFL_VALUE_INT && step->kind != REFL_VALUE_UINT)
        return refl_failure();
    const refl_number number = step->kind == REFL_VALUE_INT ? refl_number_of_int(step->integer)
                                                            : refl_number_of_uint(step->natural);
    char text[sizeof(refl_number_label) + 2];
    (void)snprintf(text, sizeof text, "[%s]", refl_label_number(number).text);
    return refl_error_in_step(text, strlen(text));
}
