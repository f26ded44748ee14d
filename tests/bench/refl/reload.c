// A whole reload, from opening the plugin on, beside saving and loading the same data in memory.
#define _POSIX_C_SOURCE 200809L
#include "types.h"

#include <unistd.h>

enum {
    UNITS = 100000
};

BENCH_ROW(reload, "reload a plugin with 100,000 objects", 1, via_CBOR, 1);

#define LIVE_PLUGIN BENCH_PLUGINS "/live.so"

static bool install(const char *version)
{
    unlink(LIVE_PLUGIN);
    return symlink(version, LIVE_PLUGIN) == 0;
}

static refl_ref actor_at(size_t index)
{
    return refl_ref_of(Actor, &workload.scene.actors[index % ACTOR_COUNT]);
}

static bool populate(refl_world *world)
{
    const refl_type *actor = refl_typeof(Actor);
    for (size_t i = 0; i < UNITS; i++) {
        const refl_ref unit = refl_object_ref(refl_spawn_named(world, "Unit"));
        for (size_t member = 0; member < actor->property_count; member++)
            if (refl_set(unit, actor->properties[member].name, refl_at(actor_at(i), member)) !=
                REFL_OK)
                return false;
    }
    return true;
}

static bool has_migrated(refl_world *world)
{
    size_t count = 0;
    refl_objects units = refl_world_objects(world, refl_find_type("Unit"));
    for (void *unit; (unit = refl_next_object(&units)); count++) {
        const refl_ref ref = refl_object_ref(unit);
        const Actor *actor = actor_at(count).ptr;
        if (!refl_ptr(float, ref, "mana") || *refl_ptr(float, ref, "mana") != 50 ||
            *refl_ptr(int32_t, ref, "rank") != actor->level ||
            *refl_ptr(int64_t, ref, "score") != actor->score ||
            strcmp(*refl_ptr(char *, ref, "name"), actor->name) != 0)
            return false;
    }
    return count == UNITS;
}

BENCH(reload, refl)
{
    refl_world *world = refl_world_new();
    refl_module *plugin = install("units.so") ? refl_module_load(LIVE_PLUGIN) : NULL;
    bool right = plugin && populate(world) && install("edited_units.so");
    bench_start();
    right = right && refl_module_reload(plugin, world) == REFL_OK;
    bench_stop();
    right = right && has_migrated(world);
    return refl_world_free(world) == REFL_OK && refl_module_unload(plugin) == REFL_OK && right;
}

BENCH(reload, via_CBOR)
{
    static refl_buffer bytes;
    Scene before = {0}, after = {0};
    const refl_ref old = refl_ref_of(Scene, &before), new = refl_ref_of(Scene, &after);
    bool right = refl_resize(old, "actors", UNITS) == REFL_OK;
    for (size_t i = 0; right && i < UNITS; i++)
        right = refl_copy(refl_ref_of(Actor, &before.actors[i]), actor_at(i)) == REFL_OK;
    bytes.size = 0;
    bench_start();
    right = right && refl_cbor_write(old, &bytes, NULL) == REFL_OK &&
            refl_cbor_read(new, bytes.data, bytes.size, NULL) == REFL_OK;
    bench_stop();
    right = right && refl_equal(old, new);
    refl_fini(old);
    refl_fini(new);
    return right;
}
