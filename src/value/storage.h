/// The storage of sequences and maps, and one way through all that holds further instances. Nothing
/// here initialises or finalises an element. `plan` is always the holder's own.
#ifndef REFL_VALUE_STORAGE_H
#define REFL_VALUE_STORAGE_H

#include "value/plan.h"

#include <refl/container.h>

/// The bytes of any REFL_VECTOR.
typedef struct refl_vector {
    char *items;
    size_t count, capacity;
} refl_vector;

REFL_INLINE refl_vector refl_load_vector(const void *container)
{
    refl_vector vector;
    __builtin_memcpy(&vector, container, sizeof vector);
    return vector;
}

REFL_INLINE const refl_container_ops *refl_ops_of(const refl_type *type)
{
    return refl_recipe_of(type)->ops;
}

REFL_INLINE bool refl_is_sequence(const refl_type *type)
{
    return type->kind == REFL_KIND_SEQUENCE || type->kind == REFL_KIND_ARRAY ||
           type->kind == REFL_KIND_CHARS;
}

REFL_INLINE bool refl_is_contiguous(const refl_type *type)
{
    return !refl_ops_of(type) || refl_ops_of(type)->contiguous;
}

/// The length of an array, sequence or map.
size_t refl_storage_length(const refl_type *type, const void *container);

/// Element number `index` of an array or sequence, which must have it. Each has `size` bytes.
void *refl_element_at(const refl_type *type, size_t size, const void *container, size_t index);

REFL_INLINE void *refl_storage_at(const refl_type *type, const refl_plan *plan,
                                  const void *container, size_t index)
{
    return refl_element_at(type, plan->element->size, container, index);
}

/// Fails if a counted array's count or inline storage cannot take that length.
refl_status refl_check_room(const refl_type *type, size_t length);

/// Gives a sequence that length; new elements are all zero. Shrinking cannot fail.
refl_status refl_storage_resize(const refl_type *type, const refl_plan *plan, void *container,
                                size_t length);

/// Frees the storage of an owning sequence or map, and leaves it empty.
void refl_storage_release(const refl_type *type, void *container);

/// Adds a key that a map lacks, and gives its value, all zero; NULL with an error.
void *refl_storage_insert(const refl_type *type, const refl_plan *plan, void *map, const void *key,
                          size_t key_size);

/// Fails, naming the fix, unless the container can be given another length on its own.
refl_status refl_check_resizable(const refl_type *type);

/// The key of a map's entry as a value that borrows it.
refl_value refl_map_key_view(const refl_plan *plan, const refl_map_item *item);

/// Adds an entry's key, or an element's index, to the path of the last error.
REFL_COLD refl_status refl_error_in_item(const refl_type *type, const refl_map_item *item);

/// The real type of the instance at `instance`, which starts with a `base`.
const refl_type *refl_dynamic_type(const refl_type *base, const void *instance);

REFL_INLINE const refl_type *refl_real_type(const refl_type *type, const void *instance)
{
    return refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE) ? refl_dynamic_type(type, instance) : type;
}

/// Goes through what a holder holds, in runs of instances that lie side by side. A value holds only
/// an instance that it owns. `item.index` is that of the run's first instance.
typedef struct refl_runs {
    const refl_type *type; // of the instances in the run
    char *at;
    size_t count;
    refl_map_item item;
    const refl_type *holder_type;
    const refl_plan *plan;
    const void *holder;
} refl_runs;

/// Fails only if the holder's plan cannot be built.
refl_status refl_runs_start(refl_runs *runs, const refl_type *type, const void *holder);
bool refl_runs_next(refl_runs *runs);

#endif
