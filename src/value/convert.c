/// Conversions into scalars, strings and types.
#include "core/builtin.h"
#include "value/assign.h"
#include "value/composite.h"
#include "value/storage.h"

#include <string.h>

const refl_composites *refl_linked_composites;

refl_status refl_fail_mismatch(const refl_type *type, const refl_value *value)
{
    const char *given = value->kind == REFL_VALUE_INSTANCE ? value->ref.type->name
                                                           : refl_value_kind_name(value->kind);
    return refl_fail(REFL_ERROR_TYPE, "cannot convert %s to %s", given, type->name);
}

static const refl_type *enum_of(const refl_type *type)
{
    const refl_type *origin = refl_recipe_of(type)->origin;
    return origin ? origin : type;
}

static bool is_instance_of(const refl_value *value, refl_kind kind)
{
    return value->kind == REFL_VALUE_INSTANCE && value->ref.type->kind == kind;
}

static bool is_enum_instance(const refl_value *value)
{
    return value->kind == REFL_VALUE_INSTANCE && refl_is_enum(value->ref.type);
}

static refl_status convert_scalar(const refl_type *type, refl_scalar *to, const refl_value *value)
{
    const unsigned tag = type->detail.tag;
    if (refl_value_is_number(value))
        return refl_number_store(tag, to, refl_value_number(value));
    if (value->kind == REFL_VALUE_STRING && refl_is_enum(type)) {
        int64_t constant = 0;
        REFL_TRY(refl_enum_parse(type, value->string.text, value->string.length, &constant));
        return refl_number_store(tag, to, refl_number_of_constant(type, constant));
    }
    const refl_type *given = value->kind == REFL_VALUE_INSTANCE ? value->ref.type : NULL;
    if (!given || !refl_is_scalar(given) ||
        (refl_is_enum(given) && refl_is_enum(type) && enum_of(given) != enum_of(type)))
        return refl_fail_mismatch(type, value);
    if (given->detail.tag != REFL_TAG_LDOUBLE)
        return refl_number_store(tag, to, refl_number_load(given->detail.tag, value->ref.ptr));
    long double wide = 0;
    memcpy(&wide, value->ref.ptr, sizeof wide);
    return refl_long_double_store(tag, to, wide);
}

static refl_status assign_scalar(const refl_place *place, const refl_value *value)
{
    const refl_type *type = place->type;
    refl_scalar converted;
    REFL_TRY(convert_scalar(type, &converted, value));
    if (refl_is_enum(type) && value->kind != REFL_VALUE_STRING)
        REFL_TRY(refl_check_constant(type, refl_number_load(type->detail.tag, &converted).integer));
    if (refl_place_range(place))
        REFL_TRY(refl_check_range(refl_place_range(place), type->detail.tag, &converted));
    if (type->size == sizeof(int)) // as most are, which saves a call
        memcpy(place->ptr, &converted, sizeof(int));
    else
        memcpy(place->ptr, &converted, type->size);
    return REFL_OK;
}

static refl_status store_chars(const refl_place *place, refl_string text)
{
    if (text.length >= place->type->size)
        return refl_fail(REFL_ERROR_RANGE, "a string of %zu bytes and its terminator do not fit %s",
                         text.length, place->type->name);
    memmove(place->ptr, text.text, text.length);
    memset((char *)place->ptr + text.length, 0, place->type->size - text.length);
    return REFL_OK;
}

static refl_status store_text(const refl_place *place, const refl_value *value)
{
    const refl_string text = value->string;
    if (memchr(text.text, '\0', text.length))
        return refl_fail(REFL_ERROR_RANGE, "the string has a NUL in it, which %s cannot hold",
                         place->type->name);
    if (place->type->kind == REFL_KIND_CHARS)
        return store_chars(place, text);
    if (!(place->type->flags & REFL_FLAG_OWNED)) {
        if (!place->borrows)
            return refl_fail(REFL_ERROR_OWNERSHIP,
                             "the string is borrowed; add REFL_OWNED to set it");
        if (value->unterminated)
            return refl_fail(REFL_ERROR_TYPE,
                             "the text has no terminator, so it cannot be borrowed; "
                             "take a copy, as in a refl_value");
        refl_store_pointer(place->ptr, text.text);
        return REFL_OK;
    }
    char *copy = refl_string_copy(text.text, text.length);
    if (!copy)
        return REFL_ERROR_MEMORY;
    refl_free_inline(refl_load_pointer(place->ptr));
    refl_store_pointer(place->ptr, copy);
    return REFL_OK;
}

static refl_status store_enum_name(const refl_place *place, refl_ref source)
{
    const int64_t number = refl_number_load(source.type->detail.tag, source.ptr).integer;
    const refl_constant *constant = refl_find_constant_by_value(source.type, number);
    if (constant) {
        const refl_value name = refl_value_string(constant->name);
        return store_text(place, &name);
    }
    refl_buffer names = {0};
    refl_status status = refl_enum_text(source.type, number, &names);
    if (status == REFL_OK) {
        const refl_value text = refl_value_text(names.data, names.size);
        status = store_text(place, &text);
    }
    refl_buffer_free(&names);
    return status;
}

static refl_status assign_text(const refl_place *place, const refl_value *value)
{
    if (value->kind == REFL_VALUE_STRING)
        return store_text(place, value);
    if (is_enum_instance(value))
        return store_enum_name(place, value->ref);
    if (value->kind != REFL_VALUE_NIL || place->type->kind == REFL_KIND_CHARS)
        return refl_fail_mismatch(place->type, value);
    if (place->type->flags & REFL_FLAG_OWNED)
        refl_free(refl_load_pointer(place->ptr));
    refl_store_pointer(place->ptr, NULL);
    return REFL_OK;
}

static refl_status assign_type(const refl_place *place, const refl_value *value)
{
    const refl_type *base = refl_recipe_of(place->type)->element;
    const refl_type *type = value->kind == REFL_VALUE_TYPE ? value->type : NULL;
    if (value->kind == REFL_VALUE_STRING) {
        refl_map_key name;
        if (refl_map_key_open(&name, refl_builtin(REFL_TAG_STRING), value) == REFL_OK &&
            !(type = refl_find_type(name.bytes)))
            refl_fail(REFL_ERROR_NOT_FOUND, "no one type is named \"%.*s\"",
                      refl_quoted_length(name.bytes, name.size), (const char *)name.bytes);
        refl_map_key_close(&name);
        if (!type)
            return refl_failure();
    } else if (!type && value->kind != REFL_VALUE_NIL) {
        return refl_fail_mismatch(place->type, value);
    }
    if (type && base && !refl_is_a(type, base))
        return refl_fail(REFL_ERROR_TYPE, "%s does not derive from %s", type->name, base->name);
    refl_store_pointer(place->ptr, type);
    return REFL_OK;
}

bool refl_can_point_to(const refl_type *pointer, const refl_value *value)
{
    const refl_type *target = refl_recipe_of(pointer)->element;
    if (value->kind < REFL_VALUE_LIST)
        return false;
    const refl_type *given = refl_real_type(value->ref.type, value->ref.ptr);
    return refl_is_a(given, target) || given->detail.storage == target->detail.storage ||
           (target == refl_builtin(REFL_TAG_VOID) && given->kind != REFL_KIND_POINTER);
}

/// Whether an instance is only a wrapping of what the place wants.
static bool needs_unwrapping(const refl_place *place, const refl_value *value)
{
    if (place->type->kind == REFL_KIND_POINTER && refl_can_point_to(place->type, value) &&
        !(place->type->flags & REFL_FLAG_OWNED))
        return false;
    const bool wants_elements =
        place->type->kind == REFL_KIND_SEQUENCE || place->type->kind == REFL_KIND_ARRAY;
    return is_instance_of(value, REFL_KIND_VALUE) || is_instance_of(value, REFL_KIND_POINTER) ||
           is_instance_of(value, REFL_KIND_STRING) || is_instance_of(value, REFL_KIND_TYPE) ||
           (is_instance_of(value, REFL_KIND_CHARS) && !wants_elements);
}

static refl_status convert_plain(const refl_place *place, const refl_value *value)
{
    const refl_type *type = place->type;
    if (refl_is_scalar(type))
        return assign_scalar(place, value);
    switch (type->kind) {
    case REFL_KIND_STRING:
    case REFL_KIND_CHARS:
        return assign_text(place, value);
    case REFL_KIND_TYPE:
        return assign_type(place, value);
    case REFL_KIND_OPAQUE:
        return refl_fail_opaque(type);
    default:
        if (value->kind == REFL_VALUE_NIL && type->kind == REFL_KIND_POINTER &&
            !(type->flags & REFL_FLAG_OWNED))
            return refl_store_pointer(place->ptr, NULL), REFL_OK;
        return refl_linked_composites ? refl_linked_composites->assign(place, value)
                                      : refl_fail_mismatch(type, value);
    }
}

static refl_status convert_instance(const refl_place *place, const refl_value *value,
                                    unsigned wrappings)
{
    REFL_TRY(refl_check_ref(value->ref));
    if (wrappings == REFL_MAX_WRAPPINGS || !needs_unwrapping(place, value))
        return convert_plain(place, value);
    const refl_value inner = refl_value_unwrap(value);
    return inner.kind < REFL_VALUE_LIST ? convert_plain(place, &inner)
                                        : convert_instance(place, &inner, wrappings + 1);
}

refl_status refl_convert(const refl_place *place, const refl_value *value)
{
    if (place->type->kind == REFL_KIND_VALUE)
        return value->kind < REFL_VALUE_LIST ? refl_value_store(place->ptr, value)
                                             : refl_linked_composites->assign(place, value);
    return value->kind < REFL_VALUE_LIST ? convert_plain(place, value)
                                         : convert_instance(place, value, 0);
}

refl_status refl_map_key_open(refl_map_key *key, const refl_type *key_type, const refl_value *step)
{
    key->allocated = NULL;
    key->bytes = &key->number;
    key->size = key_type->size;
    if (key_type->kind != REFL_KIND_STRING)
        return refl_convert(&(refl_place){.type = key_type, .ptr = &key->number}, step);
    if (step->kind != REFL_VALUE_STRING)
        return refl_fail(REFL_ERROR_TYPE, "the key must be a string, not %s",
                         refl_value_kind_name(step->kind));
    key->size = step->string.length;
    if (key->size >= sizeof key->text) {
        key->bytes = key->allocated = refl_string_copy(step->string.text, key->size);
        return key->allocated ? REFL_OK : REFL_ERROR_MEMORY;
    }
    memcpy(key->text, step->string.text, key->size);
    key->text[key->size] = '\0';
    return REFL_OK;
}

void refl_map_key_close(refl_map_key *key)
{
    if (key->allocated)
        refl_free(key->allocated);
}
