#include "call/result.h"

#include "core/builtin.h"
#include "value/assign.h"
#include "value/init.h"
#include "value/release.h"
#include "value/storage.h"

#include <refl/detail/inlet.h>
#include <refl/lifetime.h>
#include <string.h>

void refl_number_to_value(refl_value *value, unsigned tag, const void *from)
{
    const refl_number number = refl_number_load(tag, from);
    memset(value, 0, sizeof *value);
    if (tag == REFL_TAG_BOOL) {
        value->kind = REFL_VALUE_BOOL;
        value->boolean = number.integer != 0;
    } else {
        value->kind = refl_value_of_number(number).kind;
        value->natural = number.natural;
    }
}

static bool is_text(const refl_type *type)
{
    return type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_CHARS;
}

static bool is_pointer(const refl_type *type)
{
    return type->kind == REFL_KIND_POINTER || type->kind == REFL_KIND_STRING;
}

/// Whether some value of `from` converts to `to`.
static bool may_convert(const refl_type *from, const refl_type *to)
{
    if (from == to || from->kind == REFL_KIND_VALUE || to->kind == REFL_KIND_VALUE)
        return true;
    if (from->kind == REFL_KIND_POINTER)
        return to->kind == REFL_KIND_POINTER || may_convert(refl_recipe_of(from)->element, to) ||
               refl_is_a(to, refl_recipe_of(from)->element);
    if (refl_is_scalar(from))
        return refl_is_scalar(to) || (refl_is_enum(from) && is_text(to));
    if (is_text(from))
        return is_text(to) || refl_is_enum(to) || to->kind == REFL_KIND_TYPE;
    if (from->kind == REFL_KIND_MAP)
        return to->kind == REFL_KIND_MAP || to->kind == REFL_KIND_STRUCT;
    if (from->kind == REFL_KIND_TYPE)
        return to->kind == REFL_KIND_TYPE;
    return refl_is_sequence(from) && refl_is_sequence(to);
}

refl_status refl_check_output(const refl_type *type, bool is_owned, const refl_out *out)
{
    if (!refl_out_is_wanted(out) || out->tag == REFL_TAG_VALUE)
        return REFL_OK;
    if (!type)
        return refl_fail(REFL_ERROR_TYPE, "the function returns nothing; pass NULL");
    if (out->tag == REFL_TAG_NONE)
        return refl_fail(REFL_ERROR_ARGUMENT,
                         "the output is a void *, which says nothing of its type");
    if (out->tag == REFL_OUT_ADDRESS)
        return type->kind == REFL_KIND_POINTER
                   ? REFL_OK
                   : refl_fail(REFL_ERROR_TYPE, "%s is returned by value, so it has no address",
                               type->name);
    if (out->tag == REFL_OUT_INSTANCE)
        REFL_TRY(refl_check_ref((refl_ref){out->type, out->pointer}));
    const refl_type *to = out->tag == REFL_OUT_INSTANCE ? out->type : refl_builtin(out->tag);
    if (!may_convert(type, to))
        return refl_fail(REFL_ERROR_TYPE, "cannot convert %s to %s", type->name, to->name);
    if (is_owned && is_pointer(to) && !is_pointer(type) && !(to->flags & REFL_FLAG_OWNED))
        return refl_fail(REFL_ERROR_OWNERSHIP,
                         "nothing can be borrowed from the %s that it "
                         "returns; take that as it is",
                         type->name);
    return REFL_OK;
}

/// Gives the memory of an owned result to a value.
static refl_status move_into_value(refl_ref result, refl_value *value)
{
    if (result.type->kind == REFL_KIND_VALUE) {
        memcpy(value, result.ptr, sizeof *value);
    } else if (is_pointer(result.type)) {
        *value = refl_value_view(result);
        value->owned = value->kind != REFL_VALUE_NIL;
        value->read_only = false;
    } else {
        void *instance = refl_allocate_instance(result.type);
        if (!instance)
            return refl_failure();
        *value =
            (refl_value){.kind = refl_value_kind_of(result.type),
                         .owned = true,
                         .ref = {result.type, memcpy(instance, result.ptr, result.type->size)}};
    }
    return REFL_OK;
}

/// Whether `out` keeps the address that a pointer or string result holds.
static bool keeps_address(const refl_out *out)
{
    if (out->tag != REFL_OUT_INSTANCE)
        return out->tag == REFL_OUT_ADDRESS || out->tag == REFL_TAG_STRING;
    return is_pointer(out->type) && !(out->type->flags & REFL_FLAG_OWNED);
}

static bool takes_whole(const refl_out *out, const refl_type *type)
{
    return out->tag == REFL_OUT_INSTANCE && !is_pointer(type) &&
           refl_real_type(out->type, out->pointer) == type;
}

static refl_status deliver_owned(refl_ref result, const refl_out *out)
{
    const refl_value value = refl_value_instance(result);
    refl_status status = REFL_OK;
    bool moves = refl_out_is_wanted(out);
    if (moves && out->tag == REFL_TAG_VALUE) {
        status = move_into_value(result, out->pointer);
    } else if (moves && takes_whole(out, result.type)) {
        if ((status = refl_release_instance(result.type, out->pointer)) == REFL_OK)
            memcpy(out->pointer, result.ptr, result.type->size);
    } else if (moves) {
        status = refl_deliver(&value, out);
        moves = keeps_address(out);
    }
    if (!moves || status != REFL_OK)
        refl_release_instance(result.type, result.ptr);
    return status;
}

/// The quick way for a pointer whose target outlasts the call. False for NULL and other outputs.
static bool deliver_target(refl_ref pointer, const refl_out *out)
{
    void *target = refl_load_pointer(pointer.ptr);
    if (!target || (out->tag != REFL_OUT_ADDRESS && out->tag != REFL_TAG_VALUE))
        return false;
    const refl_ref ref = {refl_real_type(refl_recipe_of(pointer.type)->element, target), target};
    if (out->tag == REFL_OUT_ADDRESS)
        *(refl_ref *)out->pointer = ref;
    else
        *(refl_value *)out->pointer =
            (refl_value){.kind = REFL_VALUE_INSTANCE,
                         .read_only = (pointer.type->flags & REFL_FLAG_CONST) != 0,
                         .ref = ref};
    return true;
}

refl_status refl_deliver_result(const refl_frame *frame, refl_ref result, bool is_owned,
                                const refl_out *out)
{
    if (is_owned)
        return deliver_owned(result, out);
    if (!refl_out_is_wanted(out) || (result.type->kind == REFL_KIND_POINTER &&
                                     !frame->temporaries && deliver_target(result, out)))
        return REFL_OK;
    if (result.type->kind == REFL_KIND_OPAQUE && takes_whole(out, result.type)) {
        memcpy(out->pointer, result.ptr, result.type->size);
        return REFL_OK;
    }
    refl_value value = refl_value_instance(result);
    if (is_pointer(result.type) &&
        refl_frame_holds(frame, refl_load_pointer(result.ptr), is_text(result.type))) {
        if (keeps_address(out))
            return refl_fail(REFL_ERROR_OWNERSHIP,
                             "it may point into a converted argument, which is "
                             "gone after the call; take a copy");
        value = refl_value_view(result);
    }
    return refl_deliver(&value, out);
}
