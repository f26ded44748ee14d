#include "call/frame.h"

#include "call/quick.h"
#include "core/builtin.h"
#include "core/suggest.h"
#include "value/init.h"
#include "value/reference.h"
#include "value/release.h"

#include <refl/function.h>
#include <string.h>

struct refl_temporary {
    struct refl_temporary *next;
    const refl_type *type;
    char *instances;
    size_t count;
};

void *refl_frame_instance(refl_frame *frame, const refl_type *type, size_t count)
{
    const size_t align = type->align > REFL_BASIC_ALIGN ? type->align : REFL_BASIC_ALIGN;
    const size_t start = refl_align_up(sizeof(struct refl_temporary), align);
    if (refl_check_creatable(type) != REFL_OK)
        return NULL;
    const bool fits = type->size == 0 || count <= (PTRDIFF_MAX - start) / type->size;
    struct refl_temporary *made =
        refl_allocate(fits ? start + count * type->size : SIZE_MAX, align);
    if (!made || refl_init_all(type, (char *)made + start, count) != REFL_OK) {
        refl_free(made);
        return NULL;
    }
    *made = (struct refl_temporary){frame->temporaries, type, (char *)made + start, count};
    frame->temporaries = made;
    return made->instances;
}

void refl_frame_free_temporaries(refl_frame *frame)
{
    while (frame->temporaries) {
        struct refl_temporary *it = frame->temporaries;
        frame->temporaries = it->next;
        refl_release_all(it->type, it->instances, it->count, REFL_EXTENT_INSTANCE);
        refl_free(it);
    }
}

static refl_status stop_at_block_with(void *address, void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size ? REFL_ERROR_OWNERSHIP : REFL_OK;
}

bool refl_frame_holds(const refl_frame *frame, void *address, bool is_text)
{
    const refl_tracer tracer = {.block = stop_at_block_with, .context = address};
    for (const struct refl_temporary *it = frame->temporaries; it && address; it = it->next) {
        const refl_plan *plan = refl_plan_ready(it->type);
        if (stop_at_block_with(address, it->instances, it->count * it->type->size) != REFL_OK ||
            (is_text && plan && plan->owns) || // a trace leaves strings out
            refl_trace(it->type, it->instances, it->count, &tracer) != REFL_OK)
            return true;
    }
    return false;
}

static refl_status bind_default(refl_frame *frame, const refl_property *parameter)
{
    if (refl_bind_plain_default(parameter, frame->arguments))
        return REFL_OK;
    const void *fallback = parameter->detail.member->fallback;
    if (!fallback)
        return refl_fail(REFL_ERROR_ARGUMENT, "too few arguments: this one has no default");
    const refl_value name = refl_value_string(refl_load_pointer(fallback));
    return refl_bind_argument(frame, parameter, &name, &(size_t){0});
}

/// The values that were given, and for which parameters.
typedef struct given {
    const refl_value *values;
    const char *const *names;
    size_t count, positional;
} given;

static const refl_value *value_for(const given *in, const refl_property *parameter, size_t index)
{
    if (index < in->positional)
        return &in->values[index];
    for (size_t i = in->positional; i < in->count; i++)
        if (strcmp(in->names[i], parameter->name) == 0)
            return &in->values[i];
    return NULL;
}

REFL_COLD static refl_status fail_no_parameter(const refl_type *signature, const char *name)
{
    refl_suggestion suggestion = {.wanted = name, .length = strlen(name)};
    for (size_t i = 0; i < signature->property_count; i++)
        refl_suggest(&suggestion, signature->properties[i].name);
    refl_fail_suggesting(&suggestion, "no such parameter");
    return refl_error_in_name(name);
}

static refl_status check_names(const refl_type *signature, given *in)
{
    for (in->positional = 0; in->positional < in->count && !in->names[in->positional];)
        in->positional++;
    for (size_t i = in->positional; i < in->count; i++) {
        if (!in->names[i])
            return refl_fail(REFL_ERROR_ARGUMENT,
                             "argument %zu has no name, but follows one that has", i + 1);
        const refl_property *parameter = refl_find_property(signature, in->names[i]);
        if (!parameter)
            return fail_no_parameter(signature, in->names[i]);
        if (value_for(in, parameter, (size_t)(parameter - signature->properties)) !=
            &in->values[i]) {
            refl_fail(REFL_ERROR_ARGUMENT, "it is given twice");
            return refl_error_in_name(parameter->name);
        }
    }
    return REFL_OK;
}

/// Once its count has been converted: binds a REFL_COUNT parameter, which must be that long.
static refl_status bind_counted(refl_frame *frame, const refl_property *parameter,
                                const refl_value *value)
{
    const refl_note *note = parameter->detail.member->count;
    const refl_number count = refl_number_load(note->extra, frame->arguments + note->number);
    size_t length = 0;
    REFL_TRY(value ? refl_bind_argument(frame, parameter, value, &length)
                   : bind_default(frame, parameter));
    if (count.natural <= length)
        return REFL_OK;
    return refl_fail(REFL_ERROR_RANGE, "it has %zu elements, but %s is %s", length, note->text,
                     refl_label_number(count).text);
}

static refl_status bind_all(refl_frame *frame, const refl_type *signature, const given *in)
{
    const refl_property *parameters = signature->properties;
    bool has_counts = false;
    for (size_t i = 0; i < signature->property_count; i++) {
        const refl_property *parameter = &parameters[i];
        const refl_value *value = value_for(in, parameter, i);
        if (value && refl_bind_plainly(parameter, frame->arguments, value))
            continue;
        if (parameter->detail.member->count)
            has_counts = true;
        else if (value ? refl_bind_argument(frame, parameter, value, &(size_t){0})
                       : bind_default(frame, parameter))
            return refl_error_in_name(parameter->name);
    }
    for (size_t i = 0; has_counts && i < signature->property_count; i++)
        if (parameters[i].detail.member->count &&
            bind_counted(frame, &parameters[i], value_for(in, &parameters[i], i)) != REFL_OK)
            return refl_error_in_name(parameters[i].name);
    return REFL_OK;
}

refl_status refl_frame_open(refl_frame *frame, const refl_type *signature, const refl_value *values,
                            const char *const *names, size_t count)
{
    given in = {values, names, count, count};
    frame->temporaries = NULL;
    frame->allocated = NULL;
    if (REFL_UNLIKELY(count > signature->property_count))
        return refl_fail(REFL_ERROR_ARGUMENT, "too many arguments: it takes %zu, not %zu",
                         signature->property_count, count);
    if (REFL_UNLIKELY(count > 0 && !values))
        return refl_fail_null("the array of arguments");
    if (names)
        REFL_TRY(check_names(signature, &in));
    frame->arguments = (char *)frame->room;
    if (REFL_UNLIKELY(signature->size > sizeof frame->room ||
                      signature->align > REFL_BASIC_ALIGN) &&
        !(frame->arguments = frame->allocated = refl_allocate(signature->size, signature->align)))
        return REFL_ERROR_MEMORY;
    if (REFL_UNLIKELY(signature->flags & REFL_FLAG_PARTIAL))
        memset(frame->arguments, 0, signature->size);
    return bind_all(frame, signature, &in);
}

bool refl_parameter_default(const refl_property *parameter, refl_value *value)
{
    const void *fallback = parameter ? parameter->detail.member->fallback : NULL;
    const refl_type *type = fallback ? refl_property_type(parameter) : NULL;
    if (!type || !value)
        return type != NULL;
    *value = type->kind == REFL_KIND_TYPE
                 ? refl_value_type(refl_find_type(refl_load_pointer(fallback)))
                 : refl_value_view(refl_ref_from(type, fallback));
    value->read_only |= value->kind == REFL_VALUE_INSTANCE && value->ref.ptr == fallback;
    return true;
}
