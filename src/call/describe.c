/// What tools and scripts can ask about a function.
#include "call/version.h"

#include <string.h>

const refl_type *refl_signature(const refl_function *function)
{
    const refl_version *version = refl_version_of(function);
    return version ? version->signature : NULL;
}

const refl_type *refl_result_type(const refl_function *function)
{
    const refl_version *version = refl_version_of(function);
    return version && version->returns ? refl_version_result(version) : NULL;
}

bool refl_result_is_owned(const refl_function *function)
{
    const refl_version *version = refl_version_of(function);
    const refl_type *type = version && version->returns ? refl_version_result(version) : NULL;
    return type && refl_gives_away(version, type);
}

size_t refl_required_count(const refl_function *function)
{
    const refl_type *signature = refl_signature(function);
    size_t count = signature ? signature->property_count : 0;
    while (count > 0 && signature->properties[count - 1].detail.member->fallback)
        count--;
    return count;
}

bool refl_function_is_hidden(const refl_function *function)
{
    const refl_version *version = refl_version_of(function);
    return version && version->declared_result &&
           (version->declared_result->flags & REFL_FLAG_HIDDEN);
}

const char *refl_function_source(const refl_function *function)
{
    const refl_version *version = refl_version_of(function);
    return version ? version->source : NULL;
}

refl_ref refl_argument(const refl_function *function, void *arguments, size_t index)
{
    const refl_type *signature = refl_signature(function);
    if (!signature)
        return (refl_ref){0};
    if (index >= signature->property_count || !arguments) {
        refl_fail(REFL_ERROR_INDEX, "there is no argument %zu", index);
        refl_error_of_function(function);
        return (refl_ref){0};
    }
    const refl_property *parameter = &signature->properties[index];
    const refl_type *type = refl_property_type(parameter);
    return (refl_ref){type, type ? (char *)arguments + parameter->offset : NULL};
}

static refl_status put(refl_buffer *out, const char *text)
{
    return refl_buffer_append(out, text, strlen(text));
}

/// The type as the declaration spells it, and the space that a name after it needs.
static refl_status put_type(refl_buffer *out, const refl_property *declared, const refl_type *type)
{
    const char *spelling = declared ? declared->detail.member->shape.spelling : NULL;
    if (declared && !type)
        return refl_failure();
    if (!spelling || strcmp(spelling, "_Bool") == 0)
        spelling = type ? type->name : "void";
    REFL_TRY(put(out, spelling));
    return put(out, spelling[strlen(spelling) - 1] == '*' ? "" : " ");
}

static refl_status put_parameter(refl_buffer *out, const refl_property *parameter)
{
    const refl_note *fallback = refl_note_find(parameter->notes, REFL_NOTE_DEFAULT);
    if (parameter->flags & REFL_FLAG_OUT)
        REFL_TRY(put(out, parameter->flags & REFL_FLAG_IN ? "in out " : "out "));
    REFL_TRY(put_type(out, parameter, refl_property_type(parameter)));
    REFL_TRY(put(out, parameter->name));
    if (!fallback)
        return REFL_OK;
    REFL_TRY(put(out, " = "));
    return put(out, fallback->text && fallback->text[0] ? fallback->text : "...");
}

static refl_status put_function(refl_buffer *out, const refl_function *function,
                                const refl_version *version)
{
    const uint32_t flags = function->flags;
    if (function->owner && !(flags & (REFL_FUNCTION_METHOD | REFL_FUNCTION_CONSTANT)))
        REFL_TRY(put(out, "static "));
    if (flags & REFL_FUNCTION_CONSTRUCTOR)
        REFL_TRY(put(out, "constructor "));
    else
        REFL_TRY(put_type(out, version->declared_result, refl_version_result(version)));
    if (function->owner) {
        REFL_TRY(put(out, function->owner->name));
        REFL_TRY(put(out, "."));
    }
    REFL_TRY(put(out, function->name));
    if (flags & REFL_FUNCTION_CONSTANT)
        return REFL_OK;
    REFL_TRY(put(out, "("));
    for (size_t i = 0; i < version->signature->property_count; i++) {
        REFL_TRY(put(out, i > 0 ? ", " : ""));
        REFL_TRY(put_parameter(out, &version->signature->properties[i]));
    }
    return put(out, flags & REFL_FUNCTION_CONST ? ") const" : ")");
}

refl_status refl_function_text(const refl_function *function, refl_buffer *out)
{
    if (!out)
        return refl_fail_null("the buffer");
    const refl_version *version = refl_version_of(function);
    const size_t size = out->size;
    const refl_status status = version ? put_function(out, function, version) : refl_failure();
    if (status != REFL_OK && out->data)
        out->data[out->size = size] = '\0';
    return status;
}
