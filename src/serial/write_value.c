/// The rules for writing scalars and refl_values.
#include "serial/long_double.h"
#include "serial/writer.h"
#include "value/assign.h"
#include "value/storage.h"

#include <math.h>
#include <string.h>

static refl_status write_constant(refl_writer *w, const refl_constant *constant)
{
    return w->sink->text(w, refl_string_of(refl_file_name(constant->notes, constant->name)));
}

static refl_status write_flags(refl_writer *w, const refl_type *type, uint64_t value)
{
    refl_nest list = {.is_terse = true, .most = type->constant_count};
    uint64_t named = 0;
    size_t index = 0;
    REFL_TRY(refl_open_nest(w, &list));
    for (const refl_constant *flag; (flag = refl_next_flag(type, value, &named, &index));) {
        REFL_TRY(refl_next_in_nest(w, &list, refl_string_of("")));
        REFL_TRY(write_constant(w, flag));
    }
    return refl_close_nest(w, &list);
}

static refl_status write_long_double(refl_writer *w, const void *at)
{
    long double value = 0;
    memcpy(&value, at, sizeof value);
    const refl_number number = refl_number_load(REFL_TAG_LDOUBLE, at);
    if (isnan(value) || number.real == value)
        return w->sink->number(w, number);
    char text[REFL_HEX_FLOAT_MAX];
    refl_hex_float_write(text, value);
    return w->sink->text(w, refl_string_of(text));
}

refl_status refl_write_scalar(refl_writer *w, const refl_form *form, const void *at)
{
    const refl_type *type = form->type;
    if (form->leaf == REFL_LEAF_NONE)
        REFL_TRY(refl_check_scalar(form, at));
    if (type->detail.tag == REFL_TAG_FLOAT) {
        float value = 0;
        memcpy(&value, at, sizeof value);
        return w->sink->single(w, value);
    }
    if (type->detail.tag == REFL_TAG_LDOUBLE)
        return write_long_double(w, at);
    const refl_number number = refl_number_load(type->detail.tag, at);
    if (form->kind == REFL_FORM_BOOL)
        return w->sink->boolean(w, number.integer != 0);
    if (form->kind != REFL_FORM_ENUM || form->as_number)
        return w->sink->number(w, number);
    if (type->kind == REFL_KIND_FLAGS)
        return write_flags(w, type, number.natural);
    const refl_constant *constant = refl_find_constant_by_value(type, number.integer);
    return constant ? write_constant(w, constant) : w->sink->number(w, number);
}

refl_status refl_open_box(refl_writer *w, refl_nest *box, const char *name)
{
    *box = (refl_nest){.is_map = true, .most = 2};
    REFL_TRY(refl_open_nest(w, box));
    REFL_TRY(refl_next_in_nest(w, box, refl_string_of(REFL_TYPE_KEY)));
    REFL_TRY(w->sink->text(w, refl_string_of(name)));
    return refl_next_in_nest(w, box, refl_string_of(REFL_VALUE_KEY));
}

refl_status refl_write_object(refl_writer *w, refl_ref object)
{
    if (!w->options.encode_object)
        return refl_fail(REFL_ERROR_OWNERSHIP,
                         "it refers to a %s, which is an object; save it as a resource, give "
                         "encode_object, or add REFL_TRANSIENT",
                         object.type->name);
    refl_value encoded = {0};
    const unsigned serial = refl_error_serial();
    refl_status status = w->options.encode_object(w->options.user, object, &encoded);
    if (status == REFL_OK)
        status = refl_write_plain(w, &encoded);
    else if (refl_error_serial() == serial)
        refl_fail(status, "encode_object refused the %s", object.type->name);
    refl_value_fini(&encoded);
    return status;
}

/// Whether a reader would take the map for a box.
static refl_status looks_boxed(refl_writer *w, refl_ref map, bool *boxed)
{
    refl_map_item first = {0};
    if (!refl_map_ops.next(map.type, map.ptr, &first) ||
        !refl_string_is((refl_string){first.key, first.key_size}, REFL_TYPE_KEY))
        return REFL_OK;
    const refl_value *name = first.value;
    refl_map_item second = first;
    if (name->kind != REFL_VALUE_STRING || !refl_map_ops.next(map.type, map.ptr, &second) ||
        !refl_string_is((refl_string){second.key, second.key_size}, REFL_VALUE_KEY))
        return REFL_OK;
    refl_box box = REFL_BOX_NONE;
    const refl_type *type = NULL;
    REFL_TRY(refl_box_of_name(&w->type_names, name->string, w->options.encode_object != NULL, &box,
                              &type));
    *boxed = box != REFL_BOX_NONE;
    return REFL_OK;
}

/// The name of the box that a value needs to come back as it is, or NULL.
REFL_NOINLINE static refl_status box_for(refl_writer *w, const refl_value *value,
                                         const refl_type *type, const char **name)
{
    if (value->kind == REFL_VALUE_MAP) {
        bool boxed = false;
        REFL_TRY(looks_boxed(w, value->ref, &boxed));
        *name = boxed ? REFL_MAP_BOX : NULL;
    } else if (type->flags & REFL_FLAG_IDENTITY) {
        *name = REFL_OBJECT_BOX;
    } else if (type->kind == REFL_KIND_STRUCT) {
        REFL_TRY(refl_name_type(w, type, NULL, name));
    } else if (value->kind == REFL_VALUE_INSTANCE && value->owned) {
        // An array or a pointer has no name to be found by, and comes back as plain data.
        const char *own = refl_file_name(type->notes, type->name);
        const refl_type *found = NULL;
        REFL_TRY(refl_type_of_name(&w->type_names, refl_string_of(own), NULL, &found));
        *name = found == type && type->kind != REFL_KIND_VALUE ? own : NULL;
    }
    return REFL_OK;
}

/// Writes an instance that is not boxed. It may be another value, and those may form a ring.
static refl_status write_bare(refl_writer *w, const refl_form *form, const void *at)
{
    const bool adds_no_depth = form->kind == REFL_FORM_VALUE || form->kind == REFL_FORM_CHILD;
    if (adds_no_depth && w->depth++ >= w->options.max_depth)
        return refl_fail_too_deep(w->options.max_depth);
    const refl_status status = refl_write_form(w, form, at, NULL);
    w->depth -= adds_no_depth;
    return status;
}

static refl_status write_instance(refl_writer *w, const refl_value *value)
{
    REFL_TRY(refl_check_ref(value->ref));
    const refl_type *type = refl_real_type(value->ref.type, value->ref.ptr);
    const bool is_object = (type->flags & REFL_FLAG_IDENTITY) != 0;
    const refl_form *form = is_object ? NULL : refl_form_of(type);
    const char *name = NULL;
    refl_nest box;
    if (!is_object && !form)
        return refl_failure();
    if (!w->options.plain_values)
        REFL_TRY(box_for(w, value, type, &name));
    if (name)
        REFL_TRY(refl_open_box(w, &box, name));
    REFL_TRY(form ? write_bare(w, form, value->ref.ptr)
                  : refl_write_object(w, (refl_ref){type, value->ref.ptr}));
    return name ? refl_close_nest(w, &box) : REFL_OK;
}

REFL_NOINLINE static refl_status write_type(refl_writer *w, const refl_type *type)
{
    const char *name = NULL;
    refl_nest box;
    REFL_TRY(refl_name_type(w, type, NULL, &name));
    if (w->options.plain_values)
        return w->sink->text(w, refl_string_of(name));
    REFL_TRY(refl_open_box(w, &box, REFL_TYPE_BOX));
    REFL_TRY(w->sink->text(w, refl_string_of(name)));
    return refl_close_nest(w, &box);
}

refl_status refl_write_value(refl_writer *w, const refl_value *value)
{
    switch (value->kind) {
    case REFL_VALUE_NIL:
        return w->sink->null(w);
    case REFL_VALUE_BOOL:
        return w->sink->boolean(w, value->boolean);
    case REFL_VALUE_INT:
    case REFL_VALUE_UINT:
    case REFL_VALUE_FLOAT:
        return w->sink->number(w, refl_value_number(value));
    case REFL_VALUE_STRING:
        return w->sink->text(w, value->string);
    case REFL_VALUE_TYPE:
        return value->type ? write_type(w, value->type) : w->sink->null(w);
    default:
        return write_instance(w, value);
    }
}

refl_status refl_write_plain(refl_writer *w, const refl_value *value)
{
    // A codec may give another instance with a codec, and so on without end.
    const bool nests = value->kind == REFL_VALUE_INSTANCE;
    if (nests && w->depth++ >= w->options.max_depth)
        return refl_fail_too_deep(w->options.max_depth);
    const bool was_plain = w->options.plain_values;
    w->options.plain_values = true;
    const refl_status status = refl_write_value(w, value);
    w->options.plain_values = was_plain;
    w->depth -= nests;
    return status;
}
