// The plain types and the seeded data that refl and every peer work on.
#ifndef REFL_BENCH_WORKLOAD_H
#define REFL_BENCH_WORKLOAD_H

#include "bench.h"

#include <stdint.h>
#include <string.h>

enum {
    BATCH = 65536, ///< operations in a batch, and the length of a NameOrder
    ACTOR_COUNT = 10000,
    ACTOR_MEMBER_COUNT = 16,
    WIDE_MEMBER_COUNT = 128,
    TYPE_COUNT = 1000,
    FLOAT_NAME_COUNT = 4,
};

typedef struct Vec3 {
    float x, y, z;
} Vec3;

/// Calls X(type, name) for each member of Actor.
#define ACTOR_MEMBERS(X)        \
    X(uint64_t, id)             \
    X(char *, name)             \
    X(Vec3, position)           \
    X(Vec3, velocity)           \
    X(bool, visible)            \
    X(bool, invulnerable)       \
    X(double, spawn_time)       \
    X(double, last_damage_time) \
    X(float, health)            \
    X(float, max_health)        \
    X(float, move_speed)        \
    X(float, armor)             \
    X(int32_t, level)           \
    X(int32_t, score)           \
    X(int32_t, team_index)      \
    X(int32_t, ammo_count)

// clang-format off
/// Calls X(type, name) for each member of Wide, from headOffset to rightFootStiffness.
#define WIDE_MEMBERS(X) \
    WIDE_JOINT(X, head) WIDE_JOINT(X, neck) WIDE_JOINT(X, spine) WIDE_JOINT(X, pelvis) \
    WIDE_SIDE(X, left) WIDE_SIDE(X, right)
#define WIDE_SIDE(X, side) \
    WIDE_JOINT(X, side##Shoulder) WIDE_JOINT(X, side##Elbow) WIDE_JOINT(X, side##Hand) \
    WIDE_JOINT(X, side##Hip) WIDE_JOINT(X, side##Knee) WIDE_JOINT(X, side##Foot)
#define WIDE_JOINT(X, joint) \
    X(float, joint##Offset) X(float, joint##Pitch) X(float, joint##Yaw) X(float, joint##Roll) \
    X(float, joint##Length) X(float, joint##Mass) X(float, joint##Damping) \
    X(float, joint##Stiffness)

/// Calls X(name) for each of 1,000 type names, from Mesh00 to InventorySlot99.
#define TYPE_NAMES(X) \
    TYPES_100(X, Mesh) TYPES_100(X, Light) TYPES_100(X, Camera) TYPES_100(X, Trigger) \
    TYPES_100(X, Material) TYPES_100(X, RigidBody) TYPES_100(X, AudioSource) \
    TYPES_100(X, ParticleEmitter) TYPES_100(X, AnimationState) TYPES_100(X, InventorySlot)
#define TYPES_100(X, p) \
    TYPES_10(X, p##0) TYPES_10(X, p##1) TYPES_10(X, p##2) TYPES_10(X, p##3) TYPES_10(X, p##4) \
    TYPES_10(X, p##5) TYPES_10(X, p##6) TYPES_10(X, p##7) TYPES_10(X, p##8) TYPES_10(X, p##9)
#define TYPES_10(X, p) \
    X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7) X(p##8) X(p##9)
// clang-format on

#define PLAIN_MEMBER(type, name) type name;

typedef struct Actor {
    ACTOR_MEMBERS(PLAIN_MEMBER)
} Actor;

typedef struct Wide {
    WIDE_MEMBERS(PLAIN_MEMBER)
} Wide;

/// Owns its actors and their names, all from malloc. As JSON: {"actors":[...]}.
typedef struct Scene {
    Actor *actors;
    size_t count;
} Scene;

/// A sequence of look-ups: the i-th is of names[picks[i]]. Names are in declaration order, and on
/// the heap.
typedef struct NameOrder {
    char *const *names;
    uint16_t picks[BATCH];
} NameOrder;

typedef struct Workload {
    NameOrder actor_repeating, actor_random, wide_random, type_repeating, type_random;
    char *const *float_names; ///< health, max_health, move_speed, armor
    const char *path;         ///< position.x
    const char *method_name;  ///< add_score
    Scene scene;              ///< ACTOR_COUNT random actors
    const char *json;         ///< the scene, compact, with the shortest numbers that read back
    size_t json_size;
} Workload;

/// Filled by workload_init before any batch runs, and only read after that.
BENCH_EXTERN Workload workload;
BENCH_EXTERN void workload_init(void);

/// The seeded numbers that all data is made from.
BENCH_EXTERN uint32_t random_bits(void);
BENCH_EXTERN void random_restart(void);

/// A deep copy of workload.scene, for scene_free.
BENCH_EXTERN Scene scene_clone(void);
BENCH_EXTERN void scene_free(Scene *scene);
BENCH_EXTERN bool scene_matches_workload(const Scene *scene);

/// Each runs one batch of a deep row: it times the function, which loops over ACTOR_COUNT actors,
/// and checks the outcome. `copy` overwrites actors that own names; `equal` counts the equal pairs.
BENCH_EXTERN bool time_copy(void (*copy)(Actor *to, Actor *from));
BENCH_EXTERN bool time_equal(size_t (*equal)(Actor *a, Actor *b));
BENCH_EXTERN bool time_hash(void (*hash)(Actor *actors, uint64_t *hashes));

/// An actor whose health, max_health, move_speed and armor are float_value(0) to float_value(3),
/// and whose position.x is float_value(0).
BENCH_EXTERN Actor sample_actor(void);

/// The same text, of which the compiler knows nothing.
static inline const char *runtime(const char *text)
{
    BENCH_HIDE(text);
    return text;
}

static inline float float_value(size_t i)
{
    static const float values[FLOAT_NAME_COUNT] = {75, 100, 4.5f, 12};
    return values[i % FLOAT_NAME_COUNT];
}

/// Whether those four members hold those values.
BENCH_EXTERN bool actor_has_float_values(const Actor *actor);

static inline int32_t actor_add_score(Actor *actor, int32_t points)
{
    return actor->score += points;
}

static inline bool vec3_equal(const Vec3 *a, const Vec3 *b)
{
    return a->x == b->x && a->y == b->y && a->z == b->z;
}

static inline bool actor_equal(const Actor *a, const Actor *b)
{
    return a->id == b->id &&
           (a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name) &&
           vec3_equal(&a->position, &b->position) && vec3_equal(&a->velocity, &b->velocity) &&
           a->visible == b->visible && a->invulnerable == b->invulnerable &&
           a->spawn_time == b->spawn_time && a->last_damage_time == b->last_damage_time &&
           a->health == b->health && a->max_health == b->max_health &&
           a->move_speed == b->move_speed && a->armor == b->armor && a->level == b->level &&
           a->score == b->score && a->team_index == b->team_index && a->ammo_count == b->ammo_count;
}

#endif
