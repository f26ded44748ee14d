/// Converts one argument. Unlike an assignment, this borrows whatever it can.
#include "call/frame.h"
#include "core/builtin.h"
#include "value/assign.h"
#include "value/storage.h"

#include <string.h>

enum {
    MAX_WRAPPINGS = 8
};

/// An argument on its way into the frame.
typedef struct binding {
    refl_frame *frame;
    const refl_property *parameter;
    refl_place place;
    refl_value value;
} binding;

static bool is_instance(const refl_value *value)
{
    return value->kind >= REFL_VALUE_LIST;
}

static refl_status fail_mismatch(const binding *it)
{
    return refl_fail_mismatch(it->place.type, &it->value);
}

/// Converts the value into a temporary of that type; NULL with an error.
static void *convert(const binding *it, const refl_type *type, const refl_value *value)
{
    const refl_place place = {.type = type,
                              .ptr = refl_frame_instance(it->frame, type, 1),
                              .property = it->parameter,
                              .borrows = true};
    return place.ptr && refl_assign(&place, value) == REFL_OK ? place.ptr : NULL;
}

/// As in C, a struct is copied byte for byte, and what it points to is shared.
static refl_status bind_by_value(const binding *it)
{
    const refl_type *type = it->place.type;
    const refl_ref given = it->value.ref;
    const void *source = NULL;
    if (is_instance(&it->value) && refl_real_type(given.type, given.ptr) == type) {
        REFL_TRY(refl_check_ranges(type, given.ptr, it->parameter->range));
        source = given.ptr;
    } else if (!is_instance(&it->value) && !(type->flags & REFL_FLAG_OWNED)) {
        return fail_mismatch(it);
    } else if (!(source = convert(it, type, &it->value))) {
        return refl_failure();
    }
    memcpy(it->place.ptr, source, type->size);
    return REFL_OK;
}

static bool can_stand_for(const refl_type *given, const refl_type *wanted)
{
    return given->detail.storage == wanted->detail.storage ||
           refl_recipe_of(wanted)->origin == given;
}

/// How many instances of `target` lie side by side in `ref`, and where; SIZE_MAX if it has none.
static size_t run_of(const refl_type *target, refl_ref ref, void **start)
{
    const refl_type *none = refl_builtin(REFL_TAG_VOID);
    *start = ref.ptr;
    if (refl_is_a(refl_real_type(ref.type, ref.ptr), target) || can_stand_for(ref.type, target) ||
        (target == none && ref.type->kind != REFL_KIND_POINTER) ||
        (ref.type == none && target->kind == REFL_KIND_OPAQUE))
        return 1;
    const bool is_array = ref.type->kind == REFL_KIND_ARRAY || ref.type->kind == REFL_KIND_CHARS;
    if (!is_array && (ref.type->kind != REFL_KIND_SEQUENCE ||
                      refl_recipe_of(ref.type)->layout == REFL_LAYOUT_OPS))
        return SIZE_MAX;
    const refl_plan *plan = is_array ? NULL : refl_plan_of(ref.type);
    const refl_type *element = is_array ? refl_element_type(ref.type) : plan ? plan->element : NULL;
    const bool wants_array = target->kind == REFL_KIND_ARRAY && target->length > 0;
    if (!element)
        return SIZE_MAX;
    const size_t length = is_array ? ref.type->length : refl_storage_length(ref.type, ref.ptr);
    if (!is_array)
        *start = length > 0 ? refl_storage_at(ref.type, plan, ref.ptr, 0) : NULL;
    if (can_stand_for(element, target))
        return length;
    return wants_array && can_stand_for(element, refl_recipe_of(target)->element)
               ? length / target->length
               : SIZE_MAX;
}

/// Looks through a refl_value or a pointer. False if the value is not one.
static bool unwrap(refl_value *value)
{
    const refl_kind kind = value->ref.type->kind;
    if (kind != REFL_KIND_VALUE && kind != REFL_KIND_POINTER && kind != REFL_KIND_STRING)
        return false;
    *value = refl_value_unwrap(value);
    return true;
}

/// Converts each element of a list into a temporary array.
static refl_status copy_elements(const binding *it, const refl_type *target, size_t *length)
{
    refl_runs runs;
    *length = refl_storage_length(it->value.ref.type, it->value.ref.ptr);
    char *copy = refl_frame_instance(it->frame, target, *length);
    if (!copy || refl_runs_start(&runs, it->value.ref.type, it->value.ref.ptr) != REFL_OK)
        return refl_failure();
    refl_place place = {.type = target, .property = it->parameter, .borrows = true};
    while (refl_runs_next(&runs)) {
        for (size_t i = 0; i < runs.count; i++) {
            const refl_value element =
                refl_value_instance((refl_ref){runs.type, runs.at + i * runs.type->size});
            place.ptr = copy + (runs.item.index + i) * target->size;
            if (refl_assign(&place, &element) != REFL_OK)
                return refl_error_in_index(runs.item.index + i);
        }
    }
    refl_store_pointer(it->place.ptr, copy);
    return REFL_OK;
}

/// A function that only reads through a pointer can be given a converted copy.
static refl_status point_at_copy(const binding *it, const refl_type *target, size_t *length)
{
    if (it->parameter->flags & REFL_FLAG_OUT)
        return refl_fail(REFL_ERROR_TYPE, "the function writes to it, so it needs a ref to %s %s",
                         it->place.type->kind == REFL_KIND_POINTER ? "a variable of type"
                                                                   : "an array of",
                         target->name);
    if (!(it->place.type->flags & REFL_FLAG_CONST) || target->kind == REFL_KIND_OPAQUE ||
        (target->flags & (REFL_FLAG_IDENTITY | REFL_FLAG_ABSTRACT)))
        return fail_mismatch(it);
    if (refl_is_counted(it->place.type) && is_instance(&it->value) &&
        refl_is_sequence(it->value.ref.type))
        return copy_elements(it, target, length);
    const void *copy = convert(it, target, &it->value);
    refl_store_pointer(it->place.ptr, copy);
    *length = 1;
    return copy ? REFL_OK : refl_failure();
}

static refl_status point_at(const binding *it, const refl_type *target, void *start, size_t length)
{
    const refl_property *parameter = it->parameter;
    const bool is_read = !(parameter->flags & REFL_FLAG_OUT) || (parameter->flags & REFL_FLAG_IN);
    if (length == 0 && !refl_is_counted(it->place.type))
        return refl_fail(REFL_ERROR_RANGE, "it has too few elements for %s", target->name);
    if (it->value.read_only && !(it->place.type->flags & REFL_FLAG_CONST))
        return refl_fail(REFL_ERROR_READONLY, "it is read-only, and the function may write to it");
    if (((uintptr_t)start & (target->align - 1)) != 0 && target->align > 1)
        return refl_fail(REFL_ERROR_TYPE, "it is misaligned in a packed struct");
    for (size_t i = 0; parameter->range && is_read && i < length; i++)
        REFL_TRY(refl_check_ranges(target, (char *)start + i * target->size, parameter->range));
    refl_store_pointer(it->place.ptr, start);
    return REFL_OK;
}

static refl_status bind_nil(const binding *it)
{
    const refl_property *parameter = it->parameter;
    if ((parameter->flags & REFL_FLAG_REQUIRED) ||
        ((parameter->flags & REFL_FLAG_OUT) && !parameter->detail.member->fallback))
        return refl_fail(REFL_ERROR_ARGUMENT, "it must not be NULL");
    refl_store_pointer(it->place.ptr, NULL);
    return REFL_OK;
}

static refl_status bind_pointer(binding *it, const refl_type *target, size_t *length)
{
    for (unsigned wrappings = 0; is_instance(&it->value); wrappings++) {
        void *start = NULL;
        REFL_TRY(refl_check_ref(it->value.ref));
        if ((*length = run_of(target, it->value.ref, &start)) != SIZE_MAX)
            return point_at(it, target, start, *length);
        if (wrappings == MAX_WRAPPINGS || !unwrap(&it->value))
            break;
    }
    *length = 0;
    if (it->value.kind == REFL_VALUE_STRING && target->size == 1 &&
        refl_is_counted(it->place.type) && (it->place.type->flags & REFL_FLAG_CONST)) {
        *length = it->value.string.length;
        return point_at(it, target, refl_unconst(it->value.string.text), *length);
    }
    return it->value.kind == REFL_VALUE_NIL ? bind_nil(it) : point_at_copy(it, target, length);
}

static refl_status bind_string(binding *it)
{
    if (it->value.kind == REFL_VALUE_INSTANCE && !unwrap(&it->value) &&
        it->value.ref.type->kind == REFL_KIND_CHARS)
        it->value = refl_value_view(it->value.ref);
    if (it->value.kind == REFL_VALUE_NIL)
        return bind_nil(it);
    if (it->value.kind == REFL_VALUE_STRING && it->value.unterminated) {
        const size_t length = it->value.string.length;
        char *copy = refl_frame_instance(it->frame, refl_builtin(REFL_TAG_CHAR), length + 1);
        if (!copy)
            return refl_failure();
        it->value.string.text = memcpy(copy, it->value.string.text, length);
        it->value.unterminated = false;
    }
    return refl_assign(&it->place, &it->value);
}

static refl_status bind_value(binding *it)
{
    if (it->value.kind == REFL_VALUE_INSTANCE && it->value.ref.type->kind == REFL_KIND_VALUE)
        unwrap(&it->value);
    it->value.owned = false;
    memcpy(it->place.ptr, &it->value, sizeof it->value);
    return REFL_OK;
}

refl_status refl_bind_argument(refl_frame *frame, const refl_property *parameter,
                               const refl_value *value, size_t *length)
{
    const refl_type *type = parameter ? refl_property_type(parameter) : NULL;
    if (!type)
        return refl_failure();
    if (is_instance(value))
        REFL_TRY(refl_check_ref(value->ref));
    binding it = {frame, parameter,
                  (refl_place){.type = type,
                               .ptr = frame->arguments + parameter->offset,
                               .property = parameter,
                               .borrows = true},
                  *value};
    if (refl_is_scalar(type) || type->kind == REFL_KIND_TYPE)
        return refl_assign(&it.place, value);
    if (type->kind == REFL_KIND_VALUE)
        return bind_value(&it);
    if (type->flags & REFL_FLAG_OWNED)
        return bind_by_value(&it);
    if (type->kind == REFL_KIND_POINTER || refl_is_counted(type))
        return bind_pointer(&it, refl_recipe_of(type)->element, length);
    if (type->kind == REFL_KIND_STRING)
        return parameter->flags & REFL_FLAG_OUT
                   ? bind_pointer(&it, refl_builtin(REFL_TAG_CHAR), length)
                   : bind_string(&it);
    return type->kind == REFL_KIND_CHARS ? refl_assign(&it.place, value) : bind_by_value(&it);
}
