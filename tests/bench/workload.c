#define _POSIX_C_SOURCE 200809L
#include "workload.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

Workload workload;

static void *allocated(void *block)
{
    if (!block) {
        perror("bench");
        exit(EXIT_FAILURE);
    }
    return block;
}

static uint64_t state = 1;

void random_restart(void)
{
    state = 1;
}

// A 64-bit linear congruential generator, of which only the high bits are good.
uint32_t random_bits(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

static uint64_t random_wide_bits(void)
{
    uint64_t high = random_bits();
    return high << 32 | random_bits();
}

static double random_between(double low, double high)
{
    return low + (high - low) * (double)(random_wide_bits() >> 11) * 0x1p-53;
}

static Vec3 random_vec3(double extent)
{
    Vec3 v;
    v.x = (float)random_between(-extent, extent);
    v.y = (float)random_between(-extent, extent);
    v.z = (float)random_between(-extent, extent);
    return v;
}

static void randomize_actor(Actor *actor)
{
    static const char *const kinds[] = {"orc", "goblin", "skeleton_archer", "town_guard", "wolf"};
    const char *kind = kinds[random_bits() % (sizeof kinds / sizeof *kinds)];
    char name[32];
    snprintf(name, sizeof name, "%s_%" PRIu32, kind, random_bits() % 100000);

    actor->id = random_wide_bits();
    actor->name = allocated(strdup(name));
    actor->position = random_vec3(1000);
    actor->velocity = random_vec3(10);
    actor->visible = random_bits() % 2;
    actor->invulnerable = random_bits() % 2;
    actor->spawn_time = random_between(0, 1e5);
    actor->last_damage_time = random_between(0, 1e5);
    actor->health = (float)random_between(0, 100);
    actor->max_health = (float)random_between(100, 500);
    actor->move_speed = (float)random_between(0, 10);
    actor->armor = (float)random_between(0, 1);
    actor->level = (int32_t)(random_bits() % 100);
    actor->score = (int32_t)(random_bits() % 1000000) - 1000;
    actor->team_index = (int32_t)(random_bits() % 8);
    actor->ammo_count = (int32_t)(random_bits() % 500);
}

static void write_real(FILE *out, const char *prefix, double value, bool single)
{
    char text[32];
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    fprintf(out, "%s%s", prefix, text);
}

static void write_vec3(FILE *out, const char *key, const Vec3 *v)
{
    fprintf(out, ",\"%s\":", key);
    write_real(out, "{\"x\":", v->x, true);
    write_real(out, ",\"y\":", v->y, true);
    write_real(out, ",\"z\":", v->z, true);
    fputc('}', out);
}

static void write_actor(FILE *out, const Actor *actor)
{
    fprintf(out, "{\"id\":%" PRIu64 ",\"name\":\"%s\"", actor->id, actor->name);
    write_vec3(out, "position", &actor->position);
    write_vec3(out, "velocity", &actor->velocity);
    fprintf(out, ",\"visible\":%s", actor->visible ? "true" : "false");
    fprintf(out, ",\"invulnerable\":%s", actor->invulnerable ? "true" : "false");
    write_real(out, ",\"spawn_time\":", actor->spawn_time, false);
    write_real(out, ",\"last_damage_time\":", actor->last_damage_time, false);
    write_real(out, ",\"health\":", actor->health, true);
    write_real(out, ",\"max_health\":", actor->max_health, true);
    write_real(out, ",\"move_speed\":", actor->move_speed, true);
    write_real(out, ",\"armor\":", actor->armor, true);
    fprintf(out, ",\"level\":%" PRId32 ",\"score\":%" PRId32, actor->level, actor->score);
    fprintf(out, ",\"team_index\":%" PRId32, actor->team_index);
    fprintf(out, ",\"ammo_count\":%" PRId32 "}", actor->ammo_count);
}

static void init_scene(void)
{
    Actor *actors = allocated(calloc(ACTOR_COUNT, sizeof *actors));
    workload.scene = (Scene){actors, ACTOR_COUNT};

    char *json;
    FILE *out = allocated(open_memstream(&json, &workload.json_size));
    for (size_t i = 0; i < ACTOR_COUNT; i++) {
        randomize_actor(&actors[i]);
        fputs(i ? "," : "{\"actors\":[", out);
        write_actor(out, &actors[i]);
    }
    fputs("]}", out);
    workload.json = allocated(fclose(out) == 0 ? json : NULL);
}

static char **move_to_heap(char **names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        names[i] = allocated(strdup(names[i]));
    return names;
}

static void init_order(NameOrder *order, char *const *names, size_t count, bool random)
{
    order->names = names;
    for (size_t i = 0; i < BATCH; i++)
        order->picks[i] = (uint16_t)((random ? random_bits() : i) % count);
}

#define MEMBER_NAME(type, name) #name,
#define TYPE_NAME(name) #name,

void workload_init(void)
{
    static char *actor[ACTOR_MEMBER_COUNT] = {ACTOR_MEMBERS(MEMBER_NAME)};
    static char *wide[WIDE_MEMBER_COUNT] = {WIDE_MEMBERS(MEMBER_NAME)};
    static char *types[TYPE_COUNT] = {TYPE_NAMES(TYPE_NAME)};
    static char *floats[FLOAT_NAME_COUNT] = {"health", "max_health", "move_speed", "armor"};
    move_to_heap(actor, ACTOR_MEMBER_COUNT);
    move_to_heap(wide, WIDE_MEMBER_COUNT);
    move_to_heap(types, TYPE_COUNT);

    init_order(&workload.actor_repeating, actor, ACTOR_MEMBER_COUNT, false);
    init_order(&workload.actor_random, actor, ACTOR_MEMBER_COUNT, true);
    init_order(&workload.wide_random, wide, WIDE_MEMBER_COUNT, true);
    init_order(&workload.type_repeating, types, TYPE_COUNT, false);
    init_order(&workload.type_random, types, TYPE_COUNT, true);
    workload.float_names = move_to_heap(floats, FLOAT_NAME_COUNT);
    workload.path = allocated(strdup("position.x"));
    workload.method_name = allocated(strdup("add_score"));
    init_scene();
}

Scene scene_clone(void)
{
    Scene clone = {allocated(calloc(ACTOR_COUNT, sizeof(Actor))), ACTOR_COUNT};
    for (size_t i = 0; i < ACTOR_COUNT; i++) {
        clone.actors[i] = workload.scene.actors[i];
        clone.actors[i].name = allocated(strdup(clone.actors[i].name));
    }
    return clone;
}

void scene_free(Scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        free(scene->actors[i].name);
    free(scene->actors);
    *scene = (Scene){0};
}

bool scene_matches_workload(const Scene *scene)
{
    bool same = scene->count == ACTOR_COUNT;
    for (size_t i = 0; same && i < ACTOR_COUNT; i++) {
        const Actor *original = &workload.scene.actors[i];
        same = actor_equal(&scene->actors[i], original) && scene->actors[i].name != original->name;
    }
    return same;
}

bool time_copy(void (*copy)(Actor *to, Actor *from))
{
    Scene target = scene_clone();
    for (size_t i = 0; i < ACTOR_COUNT; i++) {
        target.actors[i] = (Actor){.name = target.actors[i].name};
        target.actors[i].name[0] = '?';
    }

    bench_start();
    copy(target.actors, workload.scene.actors);
    bench_stop();

    bool right = scene_matches_workload(&target);
    scene_free(&target);
    return right;
}

bool time_equal(size_t (*equal)(Actor *a, Actor *b))
{
    Scene other = scene_clone();
    other.actors[0].ammo_count++;
    other.actors[1].name[0] = '?';

    bench_start();
    size_t equal_count = equal(other.actors, workload.scene.actors);
    bench_stop();

    scene_free(&other);
    return equal_count == ACTOR_COUNT - 2;
}

bool time_hash(void (*hash)(Actor *actors, uint64_t *hashes))
{
    static uint64_t hashes[ACTOR_COUNT], clone_hashes[ACTOR_COUNT];
    Scene clone = scene_clone();
    hash(clone.actors, clone_hashes);
    scene_free(&clone);

    bench_start();
    hash(workload.scene.actors, hashes);
    bench_stop();

    bool right = true;
    for (size_t i = 0; right && i < ACTOR_COUNT; i++)
        right = hashes[i] == clone_hashes[i] && hashes[i] != hashes[(i + 1) % ACTOR_COUNT];
    return right;
}

Actor sample_actor(void)
{
    return (Actor){.position = {float_value(0), 2, 3},
                   .health = float_value(0),
                   .max_health = float_value(1),
                   .move_speed = float_value(2),
                   .armor = float_value(3)};
}

bool actor_has_float_values(const Actor *actor)
{
    return actor->health == float_value(0) && actor->max_health == float_value(1) &&
           actor->move_speed == float_value(2) && actor->armor == float_value(3);
}
