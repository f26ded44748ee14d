// protobuf-c, timed on its own generated structs: converting them to and from Actor is left out.
#include "../workload.h"

#include "scene.pb-c.h"

#include <stdlib.h>

#define COPY_SCALARS(to, from)                       \
    (to).id = (from).id;                             \
    (to).name = (from).name;                         \
    (to).visible = (from).visible;                   \
    (to).invulnerable = (from).invulnerable;         \
    (to).spawn_time = (from).spawn_time;             \
    (to).last_damage_time = (from).last_damage_time; \
    (to).health = (from).health;                     \
    (to).max_health = (from).max_health;             \
    (to).move_speed = (from).move_speed;             \
    (to).armor = (from).armor;                       \
    (to).level = (from).level;                       \
    (to).score = (from).score;                       \
    (to).team_index = (from).team_index;             \
    (to).ammo_count = (from).ammo_count

static uint8_t packed[ACTOR_COUNT * 256];

static Pb__Vec3 *to_message(Pb__Vec3 *message, Vec3 v)
{
    pb__vec3__init(message);
    message->x = v.x;
    message->y = v.y;
    message->z = v.z;
    return message;
}

static Vec3 from_message(const Pb__Vec3 *message)
{
    return (Vec3){message->x, message->y, message->z};
}

static const Pb__Scene *scene_message(void)
{
    static Pb__Scene scene = PB__SCENE__INIT;
    static Pb__Actor *pointers[ACTOR_COUNT];
    static struct {
        Pb__Actor actor;
        Pb__Vec3 position, velocity;
    } storage[ACTOR_COUNT];

    for (size_t i = scene.n_actors; i < ACTOR_COUNT; i++) {
        const Actor *actor = &workload.scene.actors[i];
        Pb__Actor *message = pointers[i] = &storage[i].actor;
        pb__actor__init(message);
        COPY_SCALARS(*message, *actor);
        message->position = to_message(&storage[i].position, actor->position);
        message->velocity = to_message(&storage[i].velocity, actor->velocity);
    }
    scene.actors = pointers;
    scene.n_actors = ACTOR_COUNT;
    return &scene;
}

static bool check_and_free(Pb__Scene *scene)
{
    bool right = scene && scene->n_actors == ACTOR_COUNT;
    for (size_t i = 0; right && i < ACTOR_COUNT; i++) {
        const Pb__Actor *message = scene->actors[i];
        Actor actor = {.position = from_message(message->position),
                       .velocity = from_message(message->velocity)};
        COPY_SCALARS(actor, *message);
        right = actor_equal(&actor, &workload.scene.actors[i]);
    }
    pb__scene__free_unpacked(scene, NULL);
    return right;
}

BENCH(cbor_read, protobuf_c)
{
    size_t size = pb__scene__pack(scene_message(), packed);
    bench_start();
    Pb__Scene *scene = pb__scene__unpack(NULL, size, packed);
    bench_stop();
    return check_and_free(scene);
}

BENCH(cbor_write, protobuf_c)
{
    const Pb__Scene *scene = scene_message();
    bench_start();
    size_t size = pb__scene__pack(scene, packed);
    bench_stop();
    return check_and_free(pb__scene__unpack(NULL, size, packed));
}
