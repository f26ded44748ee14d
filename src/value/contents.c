/// Finding what a container or pointer holds, without changing it.
#include "value/storage.h"

#include <string.h>

static size_t stored_count(const refl_recipe *recipe, const char *container)
{
    const refl_number count = refl_number_load(recipe->count_tag, container + recipe->count_offset);
    return count.kind == REFL_NUMBER_INT && count.integer < 0 ? 0 : (size_t)count.natural;
}

size_t refl_storage_length(const refl_type *type, const void *container)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    switch (recipe->layout) {
    case REFL_LAYOUT_VECTOR:
        return refl_load_vector(container).count;
    case REFL_LAYOUT_COUNTED:
        return refl_load_pointer(container) ? stored_count(recipe, container) : 0;
    case REFL_LAYOUT_INLINE: {
        const size_t count = stored_count(recipe, container);
        return count > type->length && type->length > 0 ? type->length : count;
    }
    case REFL_LAYOUT_OPS:
        return recipe->ops->length(type, container);
    default:
        return type->length;
    }
}

void *refl_element_at(const refl_type *type, size_t size, const void *container, size_t index)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    if (recipe->layout == REFL_LAYOUT_OPS)
        return recipe->ops->at(type, container, index);
    const bool behind =
        recipe->layout == REFL_LAYOUT_VECTOR || recipe->layout == REFL_LAYOUT_COUNTED;
    char *items = behind ? refl_load_pointer(container) : refl_unconst(container);
    return items + index * size;
}

const refl_type *refl_dynamic_type(const refl_type *base, const void *instance)
{
    const refl_hook *hook = refl_hook_of(base, REFL_HOOK_DYNAMIC_TYPE);
    const refl_type *real = NULL;
    hook->dispatch(hook->which, refl_unconst(instance), &real);
    return refl_is_a(real, base) ? real : base;
}

REFL_NOINLINE static refl_elements elements_in_general(refl_ref ref)
{
    const refl_type *type = ref.ptr ? ref.type : NULL;
    const refl_type *element = type && refl_is_sequence(type) ? refl_element_type(type) : NULL;
    if (!element || !refl_is_contiguous(type) || refl_hook_of(element, REFL_HOOK_DYNAMIC_TYPE))
        return (refl_elements){0};
    const size_t length = refl_storage_length(type, ref.ptr);
    return (refl_elements){length > 0 ? refl_element_at(type, element->size, ref.ptr, 0) : NULL,
                           length};
}

/// Bindings ask at each access, so vectors and arrays with a size_t count are spared any call.
refl_elements refl_elements_of(refl_ref ref)
{
    const refl_recipe *recipe = ref.ptr && ref.type && ref.type->kind == REFL_KIND_SEQUENCE
                                    ? refl_recipe_of(ref.type)
                                    : NULL;
    const refl_plan *plan = recipe ? refl_plan_ready(ref.type) : NULL;
    const refl_type *element = plan ? plan->element : recipe ? recipe->element : NULL;
    if (!element || refl_hook_of(element, REFL_HOOK_DYNAMIC_TYPE))
        return elements_in_general(ref);
    size_t length = 0;
    if (recipe->layout == REFL_LAYOUT_VECTOR)
        length = refl_load_vector(ref.ptr).count;
    else if (recipe->layout == REFL_LAYOUT_COUNTED && recipe->count_tag == REFL_TAG_(length))
        memcpy(&length, (const char *)ref.ptr + recipe->count_offset, sizeof length);
    else
        return elements_in_general(ref);
    void *items = length > 0 ? refl_load_pointer(ref.ptr) : NULL;
    return (refl_elements){items, items ? length : 0};
}
