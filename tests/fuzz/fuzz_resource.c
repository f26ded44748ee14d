/// Input: a resource file, beside two good ones. A failed load leaves nothing behind, a failed
/// replacement changes nothing, and what loads can be saved and loaded again.
#include "fuzz.h"
#include "resource/assets.h"
#include "resource/folder.h"

#include <stdlib.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void remove_folder(void)
{
    remove_tree(folder);
}

static void prepare_folder(void)
{
    static const char texture[] = "{\"type\": \"atlas\"}";
    static const char part[] = "{\"type\": \"Part\", \"properties\": {\"next\": \"../a\"}}";
    require(open_folder() && atexit(remove_folder) == 0 && make_folder("d"));
    require(write_bytes("t", texture, strlen(texture)) && write_bytes("d/b", part, strlen(part)));
}

static refl_world *new_world(void)
{
    refl_world *world = refl_world_new();
    require(refl_resource_set_root(world, folder) == REFL_OK);
    return world;
}

static size_t count_reachable(refl_world *world)
{
    require(refl_world_collect(world) == REFL_OK);
    return refl_world_count(world, NULL);
}

/// Gives the type of the object, if the file loads.
static const refl_type *check_round_trip(void)
{
    refl_world *world = new_world();
    refl_object *object = refl_resource_load(world, refl_object, "a", NULL);
    const refl_type *type = refl_object_type(object);
    const size_t count = object ? count_reachable(world) : refl_world_count(world, NULL);
    if (object && refl_resource_save(object, NULL, NULL) == REFL_OK) {
        refl_world *again = new_world();
        require(refl_resource_load_type(again, type, "a", NULL) && count_reachable(again) == count);
        refl_world_free(again);
    } else if (object) {
        require(refl_last_error()->code == REFL_ERROR_LIMIT); // boxes can add to the depth
    } else {
        require(count == 0 && !refl_find_resource(world, "a") && !refl_find_resource(world, "t"));
    }
    refl_world_free(world);
    return type;
}

static bool replaces_a_part(void)
{
    refl_world *world = new_world();
    Part *part = refl_spawn(world, Part);
    part->next = part;
    require(refl_resource_set_path(part, "a") == REFL_OK);
    const refl_resource_options options = {.mode = REFL_CACHE_REPLACE};
    const bool replaced = refl_resource_load(world, Part, "a", &options) == part;
    require(replaced || (part->next == part && !part->name && refl_world_count(world, NULL) == 1));
    require(count_reachable(world) >= 1);
    refl_world_free(world);
    return replaced;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder[0])
        prepare_folder();
    require(write_bytes("a", data, size));
    const bool replaced = replaces_a_part();
    require(replaced == (check_round_trip() == refl_typeof(Part)));
    return 0;
}
