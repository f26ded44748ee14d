/// refl_values that hold no instance of their own.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/compare.h"
#include "value/composite.h"
#include "value/storage.h"

const char *refl_value_kind_name(refl_value_kind kind)
{
    static const char names[][12] = {"nil",     "a bool",     "an integer", "an integer",
                                     "a float", "a string",   "a type",     "a list",
                                     "a map",   "an instance"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : "garbage";
}

refl_value refl_value_builtin(unsigned tag, const void *pointer)
{
    return refl_value_instance(refl_ref_from(refl_builtin(tag), pointer));
}

refl_ref refl_value_ref(const refl_value *value)
{
    return refl_ref_from(refl_builtin(REFL_TAG_VALUE), value);
}

void refl_value_fini(refl_value *value)
{
    if (!value)
        return;
    if (value->owned && value->kind >= REFL_VALUE_LIST) {
        // Its instance's plan exists, so this cannot fail as releasing the value itself could.
        refl_linked_composites->release(value->ref.type, value->ref.ptr, 1, REFL_EXTENT_INSTANCE);
        refl_free(value->ref.ptr);
    } else if (value->owned) {
        refl_free(refl_unconst(value->string.text));
    }
    *value = (refl_value){0};
}

static refl_value view_scalar(refl_ref ref)
{
    const refl_number number = refl_number_load(ref.type->detail.tag, ref.ptr);
    if (ref.type->kind == REFL_KIND_BOOL)
        return refl_value_bool(number.integer != 0);
    return refl_value_of_number(number);
}

static refl_value view_chars(refl_ref ref)
{
    refl_value value = refl_value_text(ref.ptr, refl_chars_length(ref.ptr, ref.type->size));
    value.unterminated = value.string.length == ref.type->size;
    return value;
}

static refl_value view_target(refl_ref pointer)
{
    const refl_type *type = refl_recipe_of(pointer.type)->element;
    void *target = refl_load_pointer(pointer.ptr);
    if (!target)
        return (refl_value){0};
    refl_value value = refl_value_instance((refl_ref){refl_real_type(type, target), target});
    value.read_only = (pointer.type->flags & REFL_FLAG_CONST) != 0;
    return value;
}

refl_value refl_value_view(refl_ref ref)
{
    if (!ref.type || !ref.ptr)
        return (refl_value){0};
    switch (ref.type->kind) {
    case REFL_KIND_STRING:
        return refl_value_string(refl_load_pointer(ref.ptr));
    case REFL_KIND_CHARS:
        return view_chars(ref);
    case REFL_KIND_TYPE:
        return refl_value_type(refl_load_pointer(ref.ptr));
    case REFL_KIND_POINTER:
        return view_target(ref);
    case REFL_KIND_VALUE: {
        refl_value held = *(const refl_value *)ref.ptr;
        held.owned = false;
        return held;
    }
    default:
        return refl_is_scalar(ref.type) ? view_scalar(ref) : refl_value_instance(ref);
    }
}

refl_value refl_value_unwrap(const refl_value *value)
{
    if (value->ref.type->kind == REFL_KIND_VALUE)
        return *(const refl_value *)value->ref.ptr;
    if (!value->owned)
        return refl_value_view(value->ref);
    refl_value view = refl_value_view(value->ref);
    view.owned = view.kind == REFL_VALUE_INSTANCE && (value->ref.type->flags & REFL_FLAG_OWNED);
    return view;
}

void refl_value_replace(refl_value *to, refl_value with)
{
    refl_value old = *to;
    *to = with;
    refl_value_fini(&old);
}

refl_status refl_value_store(refl_value *to, const refl_value *from)
{
    refl_value stored = *from;
    stored.owned = from->kind == REFL_VALUE_STRING;
    stored.unterminated = false;
    if (stored.owned &&
        !(stored.string.text = refl_string_copy(from->string.text, from->string.length)))
        return REFL_ERROR_MEMORY;
    refl_value_replace(to, stored);
    return REFL_OK;
}

refl_status refl_deliver_simple(const refl_value *value, const refl_out *out)
{
    if (!out->pointer)
        return refl_fail_null("the output");
    if (out->tag == REFL_TAG_NONE)
        return refl_fail(REFL_ERROR_ARGUMENT,
                         "the output is a void *, which says nothing of its type");
    return refl_convert(
        &(refl_place){.type = refl_builtin(out->tag), .ptr = out->pointer, .borrows = true}, value);
}
