/// REFL_MAP, on uthash. An entry is one block: the table's link, the value, then the key.
#include "core/table.h"
#include "value/storage.h"

#include <string.h>

static void *value_in(const refl_keyed *entry, size_t align)
{
    return (char *)refl_unconst(entry) + refl_align_up(sizeof *entry, align);
}

/// Whoever calls the operations has built the map's plan.
static const refl_type *value_type(const refl_type *type)
{
    return refl_plan_ready(type)->element;
}

static size_t map_length(const refl_type *type, const void *map)
{
    (void)type;
    const refl_keyed *table = refl_load_pointer(map);
    return HASH_COUNT(table);
}

static void map_release(const refl_type *type, void *map)
{
    (void)type;
    refl_keyed *table = refl_load_pointer(map);
    refl_keyed *entry = table;
    HASH_CLEAR(hh, table);
    while (entry) {
        refl_keyed *next = entry->hh.next;
        refl_free_inline(entry);
        entry = next;
    }
}

static void *map_find(const refl_type *type, const void *map, const void *key, size_t key_size)
{
    const refl_keyed *entry = refl_table_find(refl_load_pointer(map), key, key_size);
    return entry ? value_in(entry, value_type(type)->align) : NULL;
}

static void *map_insert(const refl_type *type, void *map, const void *key, size_t key_size)
{
    const refl_type *element = value_type(type);
    const size_t value_end = refl_align_up(sizeof(refl_keyed), element->align) + element->size;
    const size_t key_offset = refl_align_up(value_end, sizeof(uint64_t));
    const size_t align = element->align > sizeof(uint64_t) ? element->align : sizeof(uint64_t);
    refl_keyed *entry = refl_allocate_inline(key_offset + key_size + 1, align);
    if (!entry)
        return NULL;
    char *own_key = memcpy((char *)entry + key_offset, key, key_size);
    own_key[key_size] = '\0';
    refl_keyed *table = refl_load_pointer(map);
    if (refl_table_add(&table, entry, own_key, key_size) != REFL_OK) {
        refl_free(entry);
        return NULL;
    }
    refl_store_pointer(map, table);
    return value_in(entry, element->align);
}

static void map_erase(const refl_type *type, void *map, const void *key, size_t key_size)
{
    (void)type;
    refl_keyed *table = refl_load_pointer(map);
    refl_keyed *entry = refl_table_find(table, key, key_size);
    if (entry) {
        refl_table_remove(&table, entry);
        refl_store_pointer(map, table);
        refl_free(entry);
    }
}

static bool map_next(const refl_type *type, const void *map, refl_map_item *item)
{
    const refl_keyed *last = item->state;
    refl_keyed *entry = last ? last->hh.next : refl_load_pointer(map);
    if (entry)
        *item = (refl_map_item){entry->hh.key, entry->hh.keylen,
                                value_in(entry, value_type(type)->align), entry, item->index};
    return entry != NULL;
}

const refl_container_ops refl_map_ops = {
    .length = map_length,
    .release = map_release,
    .find = map_find,
    .insert = map_insert,
    .erase = map_erase,
    .next = map_next,
};

void *refl_map_step(void **next, size_t align, void *key, size_t key_size)
{
    const refl_keyed *entry = *next;
    if (!entry)
        return NULL;
    if (key_size > 0)
        memcpy(key, entry->hh.key, key_size);
    else
        refl_store_pointer(key, entry->hh.key);
    *next = entry->hh.next;
    return value_in(entry, align);
}
