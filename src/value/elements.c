/// Counting, finding and going through the elements of containers.
#include "value/direct.h"
#include "value/init.h"
#include "value/storage.h"
#include "value/transaction.h"

#include <refl/lifetime.h>

static refl_status check_container(const refl_place *place)
{
    const refl_type *type = place->type;
    if (!refl_is_sequence(type) && type->kind != REFL_KIND_MAP)
        return refl_fail(REFL_ERROR_TYPE, "%s is not a container", type->name);
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        return refl_failure();
    return plan->steps->op == REFL_OP_OPAQUE ? refl_fail_step(plan->steps) : REFL_OK;
}

static refl_status visit_length(refl_walk *walk, const refl_place *place)
{
    REFL_TRY(check_container(place));
    *(size_t *)walk->errand->context = refl_storage_length(place->type, place->ptr);
    return REFL_OK;
}

size_t refl_length_key(refl_ref ref, refl_key key)
{
    const refl_ref container = refl_direct_container(ref, key, false);
    if (container.ptr)
        return refl_storage_length(container.type, container.ptr);
    size_t length = 0;
    refl_walk_run(&(refl_errand){.visit = visit_length, .context = &length, .opens = true}, ref,
                  key);
    return length;
}

static refl_status visit_container(refl_walk *walk, const refl_place *place)
{
    REFL_TRY(check_container(place));
    REFL_TRY(refl_check_addressable(place));
    const refl_type *element = refl_plan_ready(place->type)->element;
    if (element->kind == REFL_KIND_OPAQUE && element->size == 0)
        return refl_fail_opaque(element);
    *(refl_ref *)walk->errand->context = (refl_ref){place->type, place->ptr};
    return REFL_OK;
}

static refl_ref container_at(refl_ref ref, refl_key key)
{
    refl_ref container = refl_direct_container(ref, key, false);
    if (!container.ptr)
        refl_walk_run(
            &(refl_errand){.visit = visit_container, .context = &container, .opens = true}, ref,
            key);
    return container;
}

refl_cursor refl_iterate_key(refl_ref ref, refl_key key)
{
    const refl_ref container = container_at(ref, key);
    return (refl_cursor){.container = container};
}

REFL_NOINLINE static bool next_in_general(refl_cursor *cursor, const refl_plan *plan)
{
    const refl_type *type = cursor->container.type;
    refl_map_item *item = &cursor->detail;
    if (type->kind == REFL_KIND_MAP) {
        if (!refl_ops_of(type)->next(type, cursor->container.ptr, item))
            return false;
        cursor->key = refl_map_key_view(plan, item);
    } else {
        if (item->index >= refl_storage_length(type, cursor->container.ptr))
            return false;
        refl_put_number(&cursor->key, refl_number_of_uint(item->index));
        item->value = refl_storage_at(type, plan, cursor->container.ptr, item->index);
    }
    item->index++;
    cursor->element = (refl_ref){plan->element, item->value};
    return true;
}

bool refl_next(refl_cursor *cursor)
{
    if (!cursor || !cursor->container.ptr)
        return false;
    const refl_plan *plan = refl_plan_ready(cursor->container.type);
    if (refl_recipe_of(cursor->container.type)->layout != REFL_LAYOUT_VECTOR)
        return next_in_general(cursor, plan);
    const refl_vector vector = refl_load_vector(cursor->container.ptr);
    const size_t index = cursor->detail.index;
    if (index >= vector.count)
        return false;
    refl_put_number(&cursor->key, refl_number_of_int((int64_t)index));
    cursor->element = (refl_ref){plan->element, vector.items + index * plan->element->size};
    cursor->detail.index = index + 1;
    return true;
}

static void *find_by_key(refl_ref map, const refl_plan *plan, const refl_value *wanted)
{
    if (plan->key->kind == REFL_KIND_STRING && wanted->kind == REFL_VALUE_STRING &&
        !wanted->unterminated)
        return refl_ops_of(map.type)->find(map.type, map.ptr, wanted->string.text,
                                           wanted->string.length);
    refl_map_key key;
    void *found = NULL;
    if (refl_map_key_open(&key, plan->key, wanted) == REFL_OK)
        found = refl_ops_of(map.type)->find(map.type, map.ptr, key.bytes, key.size);
    refl_map_key_close(&key);
    return found;
}

static void *find_equal(refl_ref container, refl_ref wanted, size_t *index)
{
    refl_cursor cursor = {.container = container};
    bool equal = false;
    while (!equal && refl_next(&cursor) &&
           refl_compare(cursor.element, wanted, &equal) == REFL_OK) {
    }
    if (equal && index)
        *index = cursor.detail.index - 1;
    return equal ? cursor.element.ptr : NULL;
}

/// Converts what is wanted to the elements' type, so that 3 finds 3.0 and a name its constant.
static void *find_converted(refl_ref container, const refl_type *element, const refl_value *wanted,
                            size_t *index)
{
    refl_scratch scratch;
    const refl_place place = {
        .type = element, .ptr = refl_scratch_open(&scratch, element), .borrows = true};
    void *found = NULL;
    if (place.ptr && refl_init_all(element, place.ptr, 1) == REFL_OK) {
        if (refl_assign(&place, wanted) == REFL_OK)
            found = find_equal(container, (refl_ref){element, place.ptr}, index);
        refl_release_instance(element, place.ptr);
    }
    refl_scratch_close(&scratch);
    return found;
}

refl_ref refl_find_element_key(refl_ref ref, refl_key key, const refl_value *wanted, size_t *index)
{
    const refl_ref container = container_at(ref, key);
    if (!container.ptr)
        return (refl_ref){0};
    const refl_plan *plan = refl_plan_ready(container.type);
    refl_ref found = {plan->element, NULL};
    if (plan->key)
        found.ptr = find_by_key(container, plan, wanted);
    else if (wanted->kind == REFL_VALUE_INSTANCE && wanted->ref.type == plan->element)
        found.ptr = find_equal(container, wanted->ref, index);
    else
        found.ptr = find_converted(container, plan->element, wanted, index);
    return found;
}
