// The workload's types, described to refl.
#ifndef REFL_BENCH_TYPES_H
#define REFL_BENCH_TYPES_H

#include "../workload.h"

#include <refl/refl.h>

REFL_DESCRIBE_STRUCT(Vec3,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
    REFL_PROPERTY(float, z);
);

REFL_DESCRIBE_STRUCT(Actor,
    REFL_PROPERTY(uint64_t, id);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(Vec3, position);
    REFL_PROPERTY(Vec3, velocity);
    REFL_PROPERTY(bool, visible);
    REFL_PROPERTY(bool, invulnerable);
    REFL_PROPERTY(double, spawn_time);
    REFL_PROPERTY(double, last_damage_time);
    REFL_PROPERTY(float, health);
    REFL_PROPERTY(float, max_health);
    REFL_PROPERTY(float, move_speed);
    REFL_PROPERTY(float, armor);
    REFL_PROPERTY(int32_t, level);
    REFL_PROPERTY(int32_t, score);
    REFL_PROPERTY(int32_t, team_index);
    REFL_PROPERTY(int32_t, ammo_count);
);

REFL_DESCRIBE_STRUCT(Scene,
    REFL_PROPERTY(Actor *, actors, REFL_COUNT(count), REFL_OWNED);
);

#define AS_PROPERTY(type, name) REFL_PROPERTY(type, name);

/// The same ref, of which the compiler knows nothing: as a generic tool would be handed it.
static inline refl_ref unknown_ref(refl_ref ref)
{
    BENCH_HIDE(ref.type);
    BENCH_HIDE(ref.ptr);
    return ref;
}

#endif
