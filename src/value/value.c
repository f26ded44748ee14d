/// refl_values that hold instances, and converting from and into values.
#include "core/builtin.h"
#include "value/direct.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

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
    refl_value_replace(value, (refl_value){.kind = refl_value_kind_of(instance.type),
                                           .owned = true,
                                           .ref = {instance.type, copy}});
    return REFL_OK;
}

/// A counted array cannot stand on its own, so its elements go into a list.
static refl_status copy_as_list(refl_value *to, const refl_value *from)
{
    refl_value list = {0};
    REFL_TRY(refl_value_new_list(&list));
    const refl_status status =
        refl_assign_compound(&(refl_place){.type = list.ref.type, .ptr = list.ref.ptr}, from);
    refl_value_replace(status == REFL_OK ? to : &list, status == REFL_OK ? list : (refl_value){0});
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
        is_reference = type->kind == REFL_KIND_POINTER
                           ? !(type->flags & REFL_FLAG_OWNED)
                           : !plain.owned || wrappings == REFL_MAX_WRAPPINGS;
    }

    if (plain.kind >= REFL_VALUE_LIST && !is_reference) {
        const refl_type *type = refl_real_type(plain.ref.type, plain.ref.ptr);
        if (refl_is_counted(type))
            return copy_as_list(to, &plain);
        if (!(type->flags & REFL_FLAG_IDENTITY) && type != refl_builtin(REFL_TAG_VOID))
            return refl_value_box(to, (refl_ref){type, plain.ref.ptr});
    }
    return refl_value_store(to, &plain);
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
    refl_value_replace(
        value,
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
    if (!out->pointer || out->tag < REFL_TAG_VALUE)
        return refl_deliver_simple(value, out);
    if (out->tag == REFL_OUT_ADDRESS)
        return deliver_address(value, out->pointer);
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

refl_status refl_get_key(refl_ref ref, refl_key key, const refl_property *entry,
                         const refl_out *out)
{
    if (entry && out->tag == REFL_TAG_VALUE &&
        refl_try_get_number(REFL_LOAD_RELAXED(&entry->detail.get_tag),
                            (char *)ref.ptr + entry->offset, out))
        return REFL_OK;
    if (entry && out->tag == REFL_OUT_INSTANCE &&
        refl_try_copy((refl_ref){out->type, out->pointer},
                      (refl_ref){refl_direct_type(entry), (char *)ref.ptr + entry->offset}, false))
        return REFL_OK;
    return refl_get_by(refl_deliver, ref, key, entry, out);
}

refl_status refl_set_key(refl_ref ref, refl_key key, const refl_property *entry,
                         const refl_value *value)
{
    if (entry && refl_value_is_number(value) &&
        refl_try_set_number(entry, ref.ptr, refl_value_number(value)))
        return REFL_OK;
    if (entry && value->kind == REFL_VALUE_INSTANCE &&
        refl_try_copy((refl_ref){refl_type_if_set_as(entry, REFL_SET_CONTENTS),
                                 (char *)ref.ptr + entry->offset},
                      value->ref, true))
        return REFL_OK;
    return refl_set_by(ref, key, entry, value);
}
