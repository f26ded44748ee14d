/// Adding and removing the keys of maps.
#include "serial/patch/journal.h"
#include "value/release.h"
#include "value/storage.h"

typedef struct key_deed {
    refl_deed deed;
    refl_part map;
    refl_string key;
    refl_scalar key_room;
    void *value;
    refl_keyed *entry;
} key_deed;

static void *value_for(const refl_part *map, refl_string key)
{
    const refl_type *type = map->form->type;
    return refl_ops_of(type)->find(type, map->at, key.text, key.length);
}

static void *insert(const refl_part *map, refl_string key)
{
    return refl_storage_insert(map->form->type, map->form->plan, map->at, key.text, key.length);
}

static key_deed *start_deed(refl_journal *j, const refl_part *map, const refl_entry *entry)
{
    key_deed *d = refl_journal_add(j, sizeof *d, NULL, NULL);
    bool valid = false;
    if (!d)
        return NULL;
    d->map = *map;
    d->key = entry->key;
    return refl_part_key(map, &d->key, &d->key_room, &valid) == REFL_OK ? d : NULL;
}

static refl_status doom_value(refl_journal *j, const key_deed *d)
{
    const refl_type *element = d->map.form->plan->element;
    REFL_TRY(refl_journal_move(j, d->value, element->size, NULL));
    return refl_journal_doom(j, element, d->value);
}

static void release_value(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    refl_release_instance(d->map.form->plan->element, d->value);
}

/* ---- REFL_MAP, whose values never move ---- */

static void erase_key(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    refl_map_ops.erase(d->map.form->type, d->map.at, d->key.text, d->key.length);
}

static refl_status add_key(refl_journal *j, const refl_part *map, const refl_entry *entry)
{
    key_deed *d = start_deed(j, map, entry);
    if (!d || !(d->value = insert(map, d->key)))
        return refl_failure();
    d->deed.undo = erase_key;
    return refl_journal_create(j, map->form->plan->element, d->value);
}

/// Adding the entry anew would put it last, and might need memory. But uthash leaves the links of
/// an entry that it deletes, and they are right again once all later edits have been undone.
static void link_again(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    UT_hash_handle *handle = &d->entry->hh;
    UT_hash_table *table = handle->tbl;
    refl_keyed *before = handle->prev, *after = handle->next;
    if (before)
        before->hh.next = d->entry;
    else
        refl_store_pointer(d->map.at, d->entry);
    if (!before && !after)
        return;
    if (after)
        after->hh.prev = d->entry;
    else
        table->tail = handle;
    UT_hash_bucket *bucket = &table->buckets[handle->hashv & (table->num_buckets - 1)];
    *(handle->hh_prev ? &handle->hh_prev->hh_next : &bucket->hh_head) = handle;
    if (handle->hh_next)
        handle->hh_next->hh_prev = handle;
    bucket->count++;
    table->num_items++;
}

static void free_entry(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    refl_keyed *table = d->entry;
    release_value(deed);
    if (!table->hh.prev && !table->hh.next)
        refl_table_remove(&table, d->entry);
    refl_free(d->entry);
}

static refl_status remove_key(refl_journal *j, const refl_part *map, const refl_entry *entry)
{
    key_deed *d = start_deed(j, map, entry);
    refl_keyed *table = refl_load_pointer(map->at);
    if (!d)
        return refl_failure();
    d->value = value_for(map, d->key);
    d->entry = refl_table_find(table, d->key.text, d->key.length);
    if (HASH_COUNT(table) > 1) // deleting the last entry would free the table
        refl_table_remove(&table, d->entry);
    else
        table = NULL;
    refl_store_pointer(map->at, table);
    d->deed.undo = link_again;
    d->deed.finish = free_entry;
    return doom_value(j, d);
}

static bool gains(const refl_entry *entry, const refl_fields *besides)
{
    return entry->node && !entry->existed && !(besides && refl_find_key(besides, entry->key));
}

static bool loses(const refl_entry *entry, const refl_fields *besides)
{
    return !entry->node && entry->existed && !(besides && refl_find_key(besides, entry->key));
}

/* ---- The user's own map, which is built anew since nothing else can be undone for certain ---- */

static void free_old_map(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    refl_storage_release(d->map.form->type, d->value);
}

static void put_old_map_back(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    refl_storage_release(d->map.form->type, d->map.at);
    memcpy(d->map.at, d->value, d->map.form->type->size);
}

static bool next_item(const refl_part *map, refl_map_item *item)
{
    return refl_ops_of(map->form->type)->next(map->form->type, map->at, item);
}

/// Hooks may have replaced what a value's unsaved members own, so it goes back as it is now.
static void refresh_old_map(refl_deed *deed)
{
    const key_deed *d = (key_deed *)deed;
    const refl_part old = {.form = d->map.form, .at = d->value};
    for (refl_map_item item = {0}; next_item(&d->map, &item); item.index++) {
        void *to = value_for(&old, (refl_string){item.key, item.key_size});
        if (to)
            memcpy(to, item.value, old.form->plan->element->size);
    }
    put_old_map_back(deed);
}

/// Gives `map` the keys of `old` with no values yet, since adding a key may move the others'.
static refl_status rebuild_keys(refl_journal *j, const refl_part *old, const refl_part *map,
                                const refl_patch_node *node)
{
    const refl_type *type = map->form->type;
    for (refl_map_item item = {0}; next_item(old, &item); item.index++)
        if (!insert(map, (refl_string){item.key, item.key_size}))
            return refl_failure();
    for (const refl_entry *entry = node->first; entry; entry = entry->next) {
        if (!gains(entry, NULL) && !loses(entry, NULL))
            continue;
        key_deed *d = start_deed(j, old, entry);
        if (!d || (entry->node && !insert(map, d->key)))
            return refl_failure();
        if (entry->node)
            continue;
        refl_ops_of(type)->erase(type, map->at, d->key.text, d->key.length);
        d->value = value_for(old, d->key);
        d->deed.finish = release_value;
        REFL_TRY(doom_value(j, d));
    }
    return REFL_OK;
}

static refl_status rebuild(refl_journal *j, const refl_part *map, const refl_patch_node *node)
{
    const refl_type *type = map->form->type, *element = map->form->plan->element;
    const refl_part old = {.form = map->form, .at = refl_journal_room(j, type, 1)};
    key_deed *d = old.at ? refl_journal_add(j, sizeof *d, put_old_map_back, free_old_map) : NULL;
    if (!d)
        return REFL_ERROR_MEMORY;
    d->map = *map;
    d->value = memcpy(old.at, map->at, type->size);
    memset(map->at, 0, type->size);
    REFL_TRY(rebuild_keys(j, &old, map, node));
    for (refl_map_item item = {0}; next_item(map, &item); item.index++) {
        const void *from = value_for(&old, (refl_string){item.key, item.key_size});
        REFL_TRY(from ? refl_journal_move(j, from, element->size,
                                          memcpy(item.value, from, element->size))
                      : refl_journal_create(j, element, item.value));
    }
    d->deed.undo = refresh_old_map;
    return REFL_OK;
}

refl_status refl_journal_rekey(refl_journal *j, const refl_part *map, const refl_patch_node *node,
                               const refl_fields *besides)
{
    const bool is_own = refl_ops_of(map->form->type) == &refl_map_ops;
    for (const refl_entry *entry = node->first; entry; entry = entry->next) {
        if (!is_own && (gains(entry, NULL) || loses(entry, NULL)))
            return rebuild(j, map, node);
        if (gains(entry, besides))
            REFL_TRY(add_key(j, map, entry));
    }
    // Removals come last, so that no table grows between one and its undoing.
    for (const refl_entry *entry = node->first; entry; entry = entry->next)
        if (loses(entry, besides))
            REFL_TRY(remove_key(j, map, entry));
    return REFL_OK;
}
