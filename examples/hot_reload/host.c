/// Runs a simulation from a plugin, and reloads that whenever it is rebuilt.
///
///     hot_reload game.so     runs one frame for each line of input
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>

static bool populate(refl_world *world)
{
    for (int height = 0; height <= 100; height += 100) {
        void *ball = refl_spawn_named(world, "Ball");
        if (!ball || refl_set(refl_object_ref(ball), "height", height) != REFL_OK)
            return false;
    }
    return true;
}

static void reload_if_rebuilt(refl_module *game, refl_world *world)
{
    if (!refl_module_changed(game))
        return;
    if (refl_module_reload(game, world) == REFL_OK)
        puts("reloaded");
    else
        printf("the old code runs on: %s\n", refl_last_error()->cause);
}

static bool run_frame(refl_world *world, int frame)
{
    printf("frame %d:", frame);
    refl_objects balls = refl_world_objects(world, refl_find_type("Ball"));
    for (void *ball; (ball = refl_next_object(&balls));)
        if (refl_call(refl_object_ref(ball), "step", NULL) != REFL_OK)
            return false;
    putchar('\n');
    return fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    refl_module *game = refl_module_load(argc > 1 ? argv[1] : "game.so");
    refl_world *world = game ? refl_world_new() : NULL;
    bool runs = world && populate(world);
    char line[80];
    for (int frame = 1; runs && fgets(line, sizeof line, stdin); frame++) {
        reload_if_rebuilt(game, world);
        runs = run_frame(world, frame);
    }
    if (!runs)
        fprintf(stderr, "hot_reload: %s\n", refl_last_error()->message);
    refl_world_free(world);
    return runs ? EXIT_SUCCESS : EXIT_FAILURE;
}
