#include "value/storage.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 4
};

static refl_status resize_vector(const refl_type *element, void *container, size_t length)
{
    refl_vector vector = refl_load_vector(container);
    if (length > vector.capacity && length > vector.count) {
        // Doubling keeps appends linear; one large step, as in a copy, takes just what it needs.
        const size_t doubled = vector.count > 0 ? vector.count * 2 + FIRST_CAPACITY - 2 : 0;
        vector.capacity = length > doubled ? length : doubled;
        vector.items = refl_reallocate(vector.items, vector.count, vector.capacity, element->size,
                                       element->align);
        if (!vector.items)
            return REFL_ERROR_MEMORY;
    }
    vector.count = length;
    memcpy(container, &vector, sizeof vector);
    return REFL_OK;
}

refl_status refl_check_room(const refl_type *type, size_t length)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    refl_scalar fits;
    if (recipe->count_tag &&
        !refl_number_try_store(recipe->count_tag, &fits, refl_number_of_uint(length)))
        return refl_fail(REFL_ERROR_RANGE, "its count cannot hold %zu", length);
    if (recipe->layout != REFL_LAYOUT_INLINE || length <= type->length)
        return REFL_OK;
    return type->length > 0
               ? refl_fail(REFL_ERROR_RANGE, "it has room for %zu elements", type->length)
               : refl_fail(REFL_ERROR_OWNERSHIP, "refl cannot make room in a flexible array");
}

static refl_status resize_counted(const refl_type *type, char *container, size_t old_length,
                                  size_t length)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    const refl_number count = refl_number_of_uint(length);
    if (length > old_length)
        REFL_TRY(refl_check_room(type, length));
    if (recipe->layout == REFL_LAYOUT_COUNTED && length > old_length) {
        void *items = refl_reallocate(refl_load_pointer(container), old_length, length,
                                      recipe->element->size, recipe->element->align);
        if (!items)
            return REFL_ERROR_MEMORY;
        refl_store_pointer(container, items);
    }
    return refl_number_store(recipe->count_tag, container + recipe->count_offset, count);
}

/// The error for the user's function that failed, unless it recorded its own.
static refl_status ops_failure(refl_status status, unsigned serial)
{
    return refl_error_serial() != serial ? refl_failure()
                                         : refl_fail(status, "%s", refl_status_text(status));
}

static refl_status resize_by_ops(const refl_type *type, void *container, size_t length)
{
    const unsigned serial = refl_error_serial();
    const refl_status status = refl_ops_of(type)->resize(type, container, length);
    return status == REFL_OK ? REFL_OK : ops_failure(status, serial);
}

refl_status refl_storage_resize(const refl_type *type, const refl_plan *plan, void *container,
                                size_t length)
{
    const refl_layout layout = refl_recipe_of(type)->layout;
    const size_t old_length = refl_storage_length(type, container);
    const size_t size = plan->element->size;
    if (plan->element->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(plan->element);
    if (length > PTRDIFF_MAX / (size + (size == 0)))
        return refl_fail(REFL_ERROR_MEMORY, "%zu elements overflow the size of a block", length);
    REFL_TRY(layout == REFL_LAYOUT_VECTOR ? resize_vector(plan->element, container, length)
             : layout == REFL_LAYOUT_OPS  ? resize_by_ops(type, container, length)
                                          : resize_counted(type, container, old_length, length));
    const size_t run = refl_is_contiguous(type) ? length - old_length : 1;
    for (size_t i = old_length; i < length; i += run)
        memset(refl_storage_at(type, plan, container, i), 0, run * size);
    return REFL_OK;
}

void refl_storage_release(const refl_type *type, void *container)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    if (recipe->layout == REFL_LAYOUT_OPS)
        recipe->ops->release(type, container);
    else if (recipe->layout != REFL_LAYOUT_INLINE)
        refl_free_inline(refl_load_pointer(container));
    memset(container, 0, type->size);
    // An array that shares the count may still need it. A NULL pointer is empty whatever it says.
    if (refl_is_counted(type) && !recipe->shares_count)
        refl_number_try_store(recipe->count_tag, (char *)container + recipe->count_offset,
                              refl_number_of_int(0));
}

void *refl_storage_insert(const refl_type *type, const refl_plan *plan, void *map, const void *key,
                          size_t key_size)
{
    if (plan->element->kind == REFL_KIND_OPAQUE) {
        refl_fail_opaque(plan->element);
        return NULL;
    }
    const unsigned serial = refl_error_serial();
    void *value = refl_ops_of(type)->insert(type, map, key, key_size);
    if (!value)
        ops_failure(REFL_ERROR_MEMORY, serial);
    return value ? memset(value, 0, plan->element->size) : NULL;
}

refl_status refl_check_resizable(const refl_type *type)
{
    if (type->kind != REFL_KIND_SEQUENCE && type->kind != REFL_KIND_MAP)
        return refl_fail(REFL_ERROR_TYPE, "%s has a fixed length", type->name);
    if (!(type->flags & REFL_FLAG_OWNED))
        return refl_fail(REFL_ERROR_OWNERSHIP,
                         "the array is borrowed; add REFL_OWNED to resize it");
    if (refl_recipe_of(type)->shares_count)
        return refl_fail(REFL_ERROR_STATE, "it shares its count with another array, so neither "
                                           "can change its length alone");
    return REFL_OK;
}

refl_value refl_map_key_view(const refl_plan *plan, const refl_map_item *item)
{
    if (plan->key->kind != REFL_KIND_STRING)
        return refl_value_view(refl_ref_from(plan->key, item->key));
    refl_value key = refl_value_text(item->key, item->key_size);
    key.unterminated = false;
    return key;
}

refl_status refl_error_in_item(const refl_type *type, const refl_map_item *item)
{
    if (type->kind != REFL_KIND_MAP)
        return refl_is_sequence(type) ? refl_error_in_index(item->index) : refl_failure();
    const refl_type *key = refl_key_type(type);
    if (!key || key->kind == REFL_KIND_STRING)
        return refl_error_in_key(item->key, item->key_size);
    const refl_number_label label = refl_label_number(refl_number_load(key->detail.tag, item->key));
    return refl_error_in_key(label.text, strlen(label.text));
}

refl_status refl_runs_start(refl_runs *runs, const refl_type *type, const void *holder)
{
    const refl_plan *plan = refl_plan_of(type);
    *runs = (refl_runs){.holder_type = type, .plan = plan, .holder = holder};
    return plan ? REFL_OK : refl_failure();
}

static bool next_single(refl_runs *runs)
{
    const refl_value *value = runs->holder;
    if (runs->holder_type->kind == REFL_KIND_POINTER) {
        runs->at = refl_load_pointer(runs->holder);
        runs->type = runs->at ? refl_real_type(runs->type, runs->at) : NULL;
    } else if (value->owned && value->kind >= REFL_VALUE_LIST) {
        runs->type = value->ref.type;
        runs->at = value->ref.ptr;
    }
    return runs->at != NULL;
}

bool refl_runs_next(refl_runs *runs)
{
    const refl_type *type = runs->holder_type;
    const size_t index = runs->item.index += runs->count;
    runs->type = runs->plan->element;
    runs->count = 1;
    if (type->kind == REFL_KIND_POINTER || type->kind == REFL_KIND_VALUE)
        return index == 0 && next_single(runs);
    if (type->kind == REFL_KIND_MAP) {
        const bool more = refl_ops_of(type)->next(type, runs->holder, &runs->item);
        runs->at = runs->item.value;
        return more;
    }
    const size_t length = refl_storage_length(type, runs->holder);
    if (index >= length)
        return false;
    runs->at = refl_storage_at(type, runs->plan, runs->holder, index);
    runs->count = refl_is_contiguous(type) ? length : 1;
    return true;
}
