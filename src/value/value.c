/// Viewing, copying and converting refl_values.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/compare.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

#include <string.h>

enum {
    MAX_WRAPPINGS = 64
};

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
        refl_release_instance(value->ref.type, value->ref.ptr);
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
    if (number.kind == REFL_NUMBER_REAL)
        return refl_value_double(number.real);
    return number.kind == REFL_NUMBER_UINT ? refl_value_uint(number.natural)
                                           : refl_value_int(number.integer);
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
    refl_value view = refl_value_view(value->ref);
    view.owned = value->owned && view.kind == REFL_VALUE_INSTANCE &&
                 (value->ref.type->flags & REFL_FLAG_OWNED);
    return view;
}

/// Finalises `*to` only once its replacement exists, as that may have been made from it.
static void replace(refl_value *to, refl_value with)
{
    refl_value old = *to;
    *to = with;
    refl_value_fini(&old);
}

refl_status refl_value_box(refl_value *value, refl_ref instance)
{
    void *copy = refl_allocate_instance(instance.type);
    if (!copy)
        return refl_failure();
    const refl_status status = refl_construct_copy(instance.type, copy, instance.ptr);
    if (status != REFL_OK) {
        refl_free(copy);
        return status;
    }
    replace(value, (refl_value){.kind = refl_value_kind_of(instance.type),
                                .owned = true,
                                .ref = {instance.type, copy}});
    return REFL_OK;
}

static refl_status copy_text(refl_value *to, refl_string text)
{
    const char *copy = refl_string_copy(text.text, text.length);
    if (!copy)
        return REFL_ERROR_MEMORY;
    replace(to,
            (refl_value){.kind = REFL_VALUE_STRING, .owned = true, .string = {copy, text.length}});
    return REFL_OK;
}

/// A counted array cannot stand on its own, so its elements go into a list.
static refl_status copy_as_list(refl_value *to, const refl_value *from)
{
    refl_value list = {0};
    REFL_TRY(refl_value_new_list(&list));
    const refl_status status =
        refl_assign_compound(&(refl_place){.type = list.ref.type, .ptr = list.ref.ptr}, from);
    replace(status == REFL_OK ? to : &list, status == REFL_OK ? list : (refl_value){0});
    return status;
}

static bool is_wrapping(const refl_type *type)
{
    return refl_is_scalar(type)
               ? type->detail.tag != REFL_TAG_LDOUBLE
               : type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_CHARS ||
                     type->kind == REFL_KIND_POINTER || type->kind >= REFL_KIND_VALUE;
}

refl_status refl_assign_value(refl_value *to, const refl_value *from)
{
    refl_value plain = *from;
    bool is_reference = false;
    for (unsigned wrappings = 0; plain.kind >= REFL_VALUE_LIST && !is_reference; wrappings++) {
        REFL_TRY(refl_check_ref(plain.ref));
        const refl_type *type = plain.ref.type;
        if (!is_wrapping(type))
            break;
        plain = refl_value_unwrap(&plain);
        is_reference = type->kind == REFL_KIND_POINTER ? !(type->flags & REFL_FLAG_OWNED)
                                                       : !plain.owned || wrappings == MAX_WRAPPINGS;
    }
    if (plain.kind == REFL_VALUE_STRING)
        return copy_text(to, plain.string);
    if (plain.kind >= REFL_VALUE_LIST && !is_reference) {
        const refl_type *type = refl_real_type(plain.ref.type, plain.ref.ptr);
        if (refl_is_counted(type))
            return copy_as_list(to, &plain);
        if (!(type->flags & REFL_FLAG_IDENTITY) && type != refl_builtin(REFL_TAG_VOID))
            return refl_value_box(to, (refl_ref){type, plain.ref.ptr});
    }
    plain.owned = false;
    replace(to, plain);
    return REFL_OK;
}

refl_status refl_value_copy(refl_value *to, const refl_value *from)
{
    if (!to || !from)
        return refl_fail_null("the value");
    return refl_assign_value(to, from);
}

refl_status refl_value_new(refl_value *value, const refl_type *type)
{
    if (!value || !type)
        return refl_fail_null(value ? "the type" : "the value");
    void *instance = refl_allocate_instance(type);
    if (!instance || refl_init_all(type, instance, 1) != REFL_OK) {
        refl_free(instance);
        return refl_failure();
    }
    replace(value,
            (refl_value){.kind = refl_value_kind_of(type), .owned = true, .ref = {type, instance}});
    return REFL_OK;
}

static refl_status deliver_address(const refl_value *value, refl_ref *out)
{
    refl_value held = *value;
    if (held.kind == REFL_VALUE_INSTANCE && held.ref.type->kind == REFL_KIND_POINTER) {
        *out = (refl_ref){refl_recipe_of(held.ref.type)->element, NULL};
        held = refl_value_view(held.ref);
    } else if (held.kind == REFL_VALUE_NIL) {
        *out = (refl_ref){0};
    } else if (held.kind < REFL_VALUE_LIST) {
        return refl_fail(REFL_ERROR_TYPE, "%s has no address", refl_value_kind_name(held.kind));
    }
    if (held.kind != REFL_VALUE_NIL)
        *out = held.ref;
    return REFL_OK;
}

refl_status refl_deliver(const refl_value *value, const refl_out *out)
{
    if (out->tag == REFL_OUT_INSTANCE) {
        REFL_TRY(refl_check_ref((refl_ref){out->type, out->pointer}));
        const refl_type *type = refl_real_type(out->type, out->pointer);
        if (value->kind >= REFL_VALUE_LIST && value->ref.type == type &&
            type->kind == REFL_KIND_STRUCT)
            return refl_replace((refl_ref){type, out->pointer},
                                value->ref.ptr); // a read checks no range
        return refl_assign(&(refl_place){.type = type, .ptr = out->pointer, .borrows = true},
                           value);
    }
    if (!out->pointer)
        return refl_fail_null("the output");
    if (out->tag == REFL_TAG_NONE)
        return refl_fail(REFL_ERROR_ARGUMENT,
                         "the output is a void *, which says nothing of its type");
    if (out->tag == REFL_OUT_ADDRESS)
        return deliver_address(value, out->pointer);
    if (out->tag != REFL_TAG_VALUE)
        return refl_assign(
            &(refl_place){.type = refl_builtin(out->tag), .ptr = out->pointer, .borrows = true},
            value);
    refl_value copy = {0};
    REFL_TRY(refl_assign_value(&copy, value));
    *(refl_value *)out->pointer = copy;
    return REFL_OK;
}

refl_status refl_value_read(const refl_value *value, const refl_out *out)
{
    if (!value)
        return refl_fail_null("the value");
    if (value->kind >= REFL_VALUE_LIST)
        REFL_TRY(refl_check_ref(value->ref));
    return refl_deliver(value, out);
}

refl_status refl_value_write(refl_value *value, refl_value x)
{
    if (!value)
        return refl_fail_null("the value");
    if (value->owned || value->kind < REFL_VALUE_LIST)
        return refl_assign_value(value, &x);
    const refl_property *property = value->property;
    if (value->read_only)
        return refl_fail(REFL_ERROR_READONLY, "the value refers to what is read-only");
    if (value->is_member) {
        const refl_ref owner = {property->detail.holder, (char *)value->ref.ptr - property->offset};
        return refl_set_key(owner, refl_key_property(property), NULL, &x);
    }
    REFL_TRY(refl_check_ref(value->ref));
    return refl_assign(
        &(refl_place){.type = value->ref.type, .ptr = value->ref.ptr, .property = property}, &x);
}
