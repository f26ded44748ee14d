#include "resource/cache.h"

#include "core/table.h"

#include <refl/resource.h>
#include <string.h>

typedef struct cache {
    refl_attachment attachment;
    refl_keyed *paths;
    refl_buffer root;
} cache;

/// A path. It stays in the table while an object has it or a claim to it is open.
struct refl_claim {
    refl_keyed link;
    refl_attachment attachment; // on its object
    refl_world *world;
    refl_extras *holder; // NULL while it is only claimed
    refl_id id;
    size_t claims;
    char path[];
};

static void end_cache(refl_attachment *self)
{
    refl_buffer_free(&((cache *)self)->root);
    refl_free(self);
}

static cache *cache_of(refl_world *world)
{
    if (!world->resources) {
        cache *made = refl_allocate(sizeof *made, REFL_ALIGNOF(cache));
        if (!made)
            return NULL;
        *made = (cache){.attachment.end = end_cache};
        world->resources = &made->attachment;
    }
    return (cache *)world->resources;
}

static refl_claim *entry_on(refl_attachment *attachment)
{
    return (refl_claim *)(void *)((char *)attachment - offsetof(refl_claim, attachment));
}

static refl_claim *entry_for(const refl_world *world, const char *path)
{
    const cache *known = (const cache *)world->resources;
    return known ? (refl_claim *)refl_table_find(known->paths, path, strlen(path)) : NULL;
}

static void free_if_unused(refl_claim *entry)
{
    if (entry->holder || entry->claims > 0)
        return;
    refl_table_remove(&((cache *)entry->world->resources)->paths, &entry->link);
    refl_free(entry);
}

static void detach(refl_attachment *self)
{
    refl_claim *entry = entry_on(self);
    entry->holder->resource = NULL;
    entry->holder = NULL;
    free_if_unused(entry);
}

refl_object *refl_cache_find(const refl_world *world, const char *path)
{
    const refl_claim *entry = entry_for(world, path);
    return entry && entry->holder ? refl_find_object(world, entry->id) : NULL;
}

static refl_claim *add_entry(refl_world *world, const char *path)
{
    const size_t length = strlen(path);
    cache *known = cache_of(world);
    refl_claim *entry =
        known ? refl_allocate(sizeof *entry + length + 1, REFL_ALIGNOF(refl_claim)) : NULL;
    if (!entry)
        return NULL;
    *entry = (refl_claim){.attachment.end = detach, .world = world};
    memcpy(entry->path, path, length + 1);
    if (refl_table_add(&known->paths, &entry->link, entry->path, length) == REFL_OK)
        return entry;
    refl_free(entry);
    return NULL;
}

refl_claim *refl_cache_claim(refl_object *object, const char *path)
{
    refl_world *world = object->detail.home->world;
    if (!refl_extras_of(object))
        return NULL;
    refl_claim *entry = entry_for(world, path);
    if (entry || (entry = add_entry(world, path)))
        entry->claims++;
    return entry;
}

static void clear_path(const refl_extras *extras)
{
    if (extras && extras->resource)
        detach(extras->resource);
}

void refl_cache_settle(refl_claim *claim, refl_object *object, bool keep)
{
    if (keep && refl_object_lives(object)) {
        refl_extras *extras = object->detail.extras;
        if (extras->resource != &claim->attachment)
            clear_path(extras);
        if (claim->holder)
            claim->holder->resource = NULL;
        claim->holder = extras;
        claim->id = refl_id_of(object);
        extras->resource = &claim->attachment;
    }
    claim->claims--;
    free_if_unused(claim);
}

refl_status refl_resource_set_root(refl_world *world, const char *folder)
{
    if (!world || !folder)
        return refl_fail_null(world ? "the folder" : "the world");
    cache *known = cache_of(world);
    if (!known)
        return REFL_ERROR_MEMORY;
    refl_buffer root = {0};
    const refl_status status = refl_path_of_folder(&root, folder);
    refl_buffer_free(status == REFL_OK ? &known->root : &root);
    if (status == REFL_OK)
        known->root = root;
    return status;
}

refl_status refl_cache_locate(refl_world *world, const char *path, refl_buffer *out)
{
    const cache *known = cache_of(world);
    if (!known)
        return REFL_ERROR_MEMORY;
    if (!known->root.data)
        REFL_TRY(refl_resource_set_root(world, "."));
    return refl_path_in_root(out, known->root.data, path);
}

refl_status refl_resource_tidy(refl_tidy_path *out, const char *path)
{
    return path ? refl_path_tidy(out, "", (refl_string){path, strlen(path)})
                : refl_fail_null("the path");
}

const char *refl_resource_path(const void *object)
{
    const refl_object *header = object;
    const refl_extras *extras = refl_object_lives(header) ? header->detail.extras : NULL;
    return extras && extras->resource ? entry_on(extras->resource)->path : NULL;
}

refl_status refl_resource_set_path(void *object, const char *path)
{
    refl_object *header = object;
    REFL_TRY(refl_check_alive(header));
    if (!path) {
        clear_path(header->detail.extras);
        return REFL_OK;
    }
    refl_tidy_path tidy;
    REFL_TRY(refl_resource_tidy(&tidy, path));
    const refl_object *holder = refl_cache_find(header->detail.home->world, tidy.text);
    if (holder && holder != header)
        return refl_fail(REFL_ERROR_STATE, "another %s has the path \"%s\"",
                         holder->detail.home->type->name, tidy.text);
    refl_claim *claim = refl_cache_claim(header, tidy.text);
    if (!claim)
        return REFL_ERROR_MEMORY;
    refl_cache_settle(claim, header, true);
    return REFL_OK;
}

void *refl_find_resource(const refl_world *world, const char *path)
{
    refl_tidy_path tidy;
    return world && path && refl_resource_tidy(&tidy, path) == REFL_OK
               ? refl_cache_find(world, tidy.text)
               : NULL;
}
