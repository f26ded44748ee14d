#include "serial/tree.h"

#include "core/table.h"
#include "value/assign.h"
#include "value/compare.h"
#include "value/storage.h"

#include <math.h>

refl_value *refl_tree_put(const refl_value *map, refl_string key)
{
    refl_value *found = refl_tree_find(map, key);
    const refl_type *type = map->ref.type;
    return found ? found
                 : refl_storage_insert(type, refl_plan_ready(type), map->ref.ptr, key.text,
                                       key.length);
}

refl_value *refl_tree_push(const refl_value *list)
{
    refl_list *elements = refl_tree_list(list);
    const refl_type *type = list->ref.type;
    if (refl_storage_resize(type, refl_plan_ready(type), elements, elements->count + 1) != REFL_OK)
        return NULL;
    return &elements->items[elements->count - 1];
}

refl_status refl_tree_set(const refl_value *map, const char *key, refl_value value)
{
    refl_value *slot = refl_tree_put(map, refl_string_of(key));
    return slot ? refl_value_copy(slot, &value) : refl_failure();
}

refl_status refl_tree_append(const refl_value *list, refl_value value)
{
    refl_value *slot = refl_tree_push(list);
    return slot ? refl_value_copy(slot, &value) : refl_failure();
}

void refl_tree_erase(const refl_value *map, refl_string key)
{
    refl_value_fini(refl_tree_find(map, key));
    refl_map_ops.erase(map->ref.type, map->ref.ptr, key.text, key.length);
}

static size_t map_length(const refl_value *map)
{
    return refl_map_ops.length(map->ref.type, map->ref.ptr);
}

typedef bool leaves_match(const refl_value *a, const refl_value *b);

static bool matches(const refl_value *a, const refl_value *b, leaves_match *leaves)
{
    if (a->kind == REFL_VALUE_LIST && b->kind == REFL_VALUE_LIST) {
        const refl_list *left = refl_tree_list(a), *right = refl_tree_list(b);
        bool same = left->count == right->count;
        for (size_t i = 0; same && i < left->count; i++)
            same = matches(&left->items[i], &right->items[i], leaves);
        return same;
    }
    if (a->kind == REFL_VALUE_MAP && b->kind == REFL_VALUE_MAP) {
        bool same = map_length(a) == map_length(b);
        for (refl_map_item left = {0}, right = {0}; same && refl_tree_next(a, &left);) {
            const refl_string key = refl_item_key(&left);
            const bool in_step =
                refl_tree_next(b, &right) && refl_string_equal(key, refl_item_key(&right));
            const refl_value *other = in_step ? right.value : refl_tree_find(b, key);
            same = other && matches(left.value, other, leaves);
        }
        return same;
    }
    return a->kind < REFL_VALUE_LIST && b->kind < REFL_VALUE_LIST && leaves(a, b);
}

static bool leaves_same(const refl_value *a, const refl_value *b)
{
    if (a->kind != b->kind)
        return false;
    return a->kind == REFL_VALUE_STRING ? refl_string_equal(a->string, b->string)
                                        : refl_value_bits(a) == refl_value_bits(b);
}

/// One spelling for each meaning: whole numbers are integers, and what JSON lacks is a string.
static refl_value canonical(const refl_value *leaf)
{
    if (leaf->kind != REFL_VALUE_FLOAT)
        return *leaf;
    if (!isfinite(leaf->real))
        return refl_value_string(isnan(leaf->real) ? "NaN"
                                 : leaf->real > 0  ? "Infinity"
                                                   : "-Infinity");
    long long integer = 0;
    unsigned long long natural = 0;
    if (refl_number_try_store(REFL_TAG_LLONG, &integer, refl_value_number(leaf)))
        return refl_value_int(integer);
    if (refl_number_try_store(REFL_TAG_ULLONG, &natural, refl_value_number(leaf)))
        return refl_value_uint(natural);
    return *leaf;
}

static bool leaves_equivalent(const refl_value *a, const refl_value *b)
{
    const refl_value left = canonical(a), right = canonical(b);
    return leaves_same(&left, &right);
}

bool refl_tree_same(const refl_value *a, const refl_value *b)
{
    return matches(a, b, leaves_same);
}

bool refl_tree_equivalent(const refl_value *a, const refl_value *b)
{
    return matches(a, b, leaves_equivalent);
}

/// Not the tables' hash, whose seed would make the same diff come out differently in each run.
static uint64_t hash_text(refl_string text)
{
    uint64_t hash = text.length;
    for (size_t i = 0; i < text.length; i++)
        hash = hash * 131 + (unsigned char)text.text[i];
    return refl_stir(hash, 0);
}

uint64_t refl_tree_hash(const refl_value *document)
{
    uint64_t hash = refl_stir(1, document->kind);
    if (document->kind == REFL_VALUE_LIST) {
        refl_vector_each(element, refl_tree_list(document))
            hash = refl_stir(hash, refl_tree_hash(element));
    } else if (document->kind == REFL_VALUE_MAP) {
        for (refl_map_item item = {0}; refl_tree_next(document, &item);)
            hash += refl_stir(hash_text(refl_item_key(&item)), refl_tree_hash(item.value));
    } else {
        hash = refl_stir(hash, document->kind == REFL_VALUE_STRING ? hash_text(document->string)
                                                                   : refl_value_bits(document));
    }
    return hash;
}

size_t refl_tree_size(const refl_value *document)
{
    size_t size = 1;
    if (document->kind == REFL_VALUE_LIST) {
        refl_vector_each(element, refl_tree_list(document))
            size += refl_tree_size(element);
    } else if (document->kind == REFL_VALUE_MAP) {
        for (refl_map_item item = {0}; refl_tree_next(document, &item);)
            size += item.key_size / 32 + refl_tree_size(item.value);
    } else if (document->kind == REFL_VALUE_STRING) {
        size += document->string.length / 32;
    }
    return size;
}
