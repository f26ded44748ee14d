/// Looking into, building and comparing documents: values made of owned lists and maps.
#ifndef REFL_SERIAL_TREE_H
#define REFL_SERIAL_TREE_H

#include "serial/form.h"

#include <refl/container.h>
#include <string.h>

REFL_INLINE bool refl_string_equal(refl_string a, refl_string b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

REFL_INLINE refl_list *refl_tree_list(const refl_value *list)
{
    return list->ref.ptr;
}

/// A map's value for `key`, or NULL.
REFL_INLINE refl_value *refl_tree_find(const refl_value *map, refl_string key)
{
    return refl_map_ops.find(map->ref.type, map->ref.ptr, key.text, key.length);
}

/// Goes through a map, from an `item` that is all zero.
REFL_INLINE bool refl_tree_next(const refl_value *map, refl_map_item *item)
{
    return refl_map_ops.next(map->ref.type, map->ref.ptr, item);
}

REFL_INLINE refl_string refl_item_key(const refl_map_item *item)
{
    return (refl_string){item->key, item->key_size};
}

/// Gives the value and leaves nil in its place.
REFL_INLINE refl_value refl_tree_take(refl_value *value)
{
    const refl_value taken = *value;
    *value = (refl_value){0};
    return taken;
}

/// A map's value for `key`, which is nil if it is new, and a new nil at the end of a list. Both
/// give NULL with an error.
refl_value *refl_tree_put(const refl_value *map, refl_string key);
refl_value *refl_tree_push(const refl_value *list);

/// Sets a map's key, or adds to a list, a copy of `value`.
refl_status refl_tree_set(const refl_value *map, const char *key, refl_value value);
refl_status refl_tree_append(const refl_value *list, refl_value value);

/// Removes a key, if the map has it.
void refl_tree_erase(const refl_value *map, refl_string key);

/// Adds to a hash.
REFL_INLINE uint64_t refl_stir(uint64_t hash, uint64_t with)
{
    hash = (hash ^ with) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/// Whether two documents are written alike, but for the order of keys, and a hash to go with that.
bool refl_tree_same(const refl_value *a, const refl_value *b);
uint64_t refl_tree_hash(const refl_value *document);

/// Whether they mean the same as JSON, in which 1 is 1.0 and NaN is "NaN".
bool refl_tree_equivalent(const refl_value *a, const refl_value *b);

/// How many values a document has, itself included. A string counts as one for every 32 bytes.
size_t refl_tree_size(const refl_value *document);

#endif
