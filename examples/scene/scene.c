/// Loads a level whose monsters share resources, plays three frames, collects what died and saves
/// what is left. Usage: scene <a copy of the assets folder>
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>

REFL_STRUCT(Sprite,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(int, frames, REFL_RANGE(1, 64), REFL_DEFAULT(1));
);

REFL_STRUCT(Species,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Sprite *, sprite);
    REFL_PROPERTY(int, armour);
);

REFL_STRUCT(Node,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(char[16], name);
);

REFL_STRUCT(Item,
    REFL_BASE(Node, node);
    REFL_PROPERTY(Item *, chained_to);
);

REFL_STRUCT(Monster,
    REFL_BASE(Node, node);
    REFL_PROPERTY(Species *, species, REFL_REQUIRED);
    REFL_PROPERTY(int, health, REFL_DEFAULT(10));
    REFL_PROPERTY(Monster *, leader);
    REFL_PROPERTY(Item *, loot);
);
REFL_SIGNAL(Monster, died, REFL_PARAM(const char *, name));

REFL_STRUCT(Gate,
    REFL_BASE(Node, node);
    REFL_PROPERTY(Sprite *, sprite);
    REFL_PROPERTY(refl_id, keeper, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(bool, open);
);

REFL_VECTOR(Nodes, Node *);

REFL_STRUCT(Level,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Nodes, nodes);
);

static void check(bool succeeded)
{
    if (!succeeded) {
        (void)fprintf(stderr, "scene: %s\n", refl_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

static REFL_METHOD(Monster, void, hit, REFL_PARAM(int, force))
{
    self->health -= force - (self->species ? self->species->armour : 0);
    printf("  %s has %d health\n", self->node.name, self->health);
    if (self->health <= 0) {
        check(refl_emit(self, "died", self->node.name) == REFL_OK);
        check(refl_destroy_later(self) == REFL_OK);
    }
}

static REFL_METHOD(Gate, void, unlock)
{
    check(refl_set(refl_object_ref(self), "open", true) == REFL_OK);
}

static void report(void *verb, const refl_value *args, size_t count)
{
    const char *subject = NULL;
    check(count == 1 && refl_value_get(&args[0], &subject) == REFL_OK);
    printf("  %s %s\n", subject, (const char *)verb);
}

/// Connections are not saved, so they are made after loading.
static void wire(refl_world *world)
{
    refl_objects monsters = refl_world_objects(world, refl_typeof(Monster));
    for (Monster *monster; (monster = refl_next_object(&monsters));)
        check(refl_connect(monster, "died", report, "dies", REFL_ONE_SHOT));

    refl_objects gates = refl_world_objects(world, refl_typeof(Gate));
    for (Gate *gate; (gate = refl_next_object(&gates));) {
        Monster *keeper = refl_cast(Monster, refl_find_object(world, gate->keeper));
        if (keeper)
            check(refl_connect_method(keeper, "died", gate, "unlock", REFL_DEFERRED));
        check(refl_connect(gate, "property_changed", report, "is set on the gate", 0));
    }
}

static void play_frame(refl_world *world, Level *level)
{
    refl_objects monsters = refl_world_objects(world, refl_typeof(Monster));
    for (Monster *monster; (monster = refl_next_object(&monsters));)
        check(refl_call_later(monster, "hit", 5) == REFL_OK);
    check(refl_world_flush(world) == REFL_OK);

    // The flush has set the references to the dead to NULL.
    size_t kept = 0;
    for (size_t i = 0; i < level->nodes.count; i++)
        if (level->nodes.items[i])
            level->nodes.items[kept++] = level->nodes.items[i];
    level->nodes.count = kept;
}

static void take_census(const refl_world *world, const char *when)
{
    printf("%s: monsters %zu, items %zu, species %zu, sprites %zu\n", when,
           refl_world_count(world, refl_typeof(Monster)),
           refl_world_count(world, refl_typeof(Item)),
           refl_world_count(world, refl_typeof(Species)),
           refl_world_count(world, refl_typeof(Sprite)));
}

static Level *open_level(const char *root, const char *path)
{
    refl_world *world = refl_world_new();
    check(world && refl_resource_set_root(world, root) == REFL_OK);
    Level *level = refl_resource_load(world, Level, path, NULL);
    check(level);
    take_census(world, path);
    return level;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: scene <assets folder>\n", stderr);
        return EXIT_FAILURE;
    }
    Level *level = open_level(argv[1], "levels/cellar.json");
    refl_world *world = refl_world_of(level);
    wire(world);
    for (int frame = 1; frame <= 3; frame++) {
        printf("frame %d\n", frame);
        play_frame(world, level);
    }
    take_census(world, "before collecting");
    check(refl_world_collect(world) == REFL_OK);
    take_census(world, "after collecting");
    check(refl_resource_save(level, "levels/cellar-saved.json", NULL) == REFL_OK);
    check(refl_world_free(world) == REFL_OK);

    level = open_level(argv[1], "levels/cellar-saved.json");
    const Gate *gate = level->nodes.count > 0 ? refl_cast(Gate, level->nodes.items[0]) : NULL;
    printf("the gate is %s\n", gate && gate->open ? "open" : "shut");
    return refl_world_free(refl_world_of(level)) != REFL_OK;
}
