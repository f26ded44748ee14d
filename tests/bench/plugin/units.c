// The workload's Actor as an object. EDITED adds a member, renames one and widens one.
#include "../refl/types.h"

#ifdef EDITED
#define ADDED REFL_PROPERTY(float, mana, REFL_DEFAULT(50));
#define CHANGED                                           \
    REFL_PROPERTY(int32_t, rank, REFL_FORMERLY("level")); \
    REFL_PROPERTY(int64_t, score);
#else
#define ADDED
#define CHANGED                    \
    REFL_PROPERTY(int32_t, level); \
    REFL_PROPERTY(int32_t, score);
#endif

REFL_STRUCT(Unit,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(uint64_t, id);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(Vec3, position);
    REFL_PROPERTY(Vec3, velocity);
    REFL_PROPERTY(bool, visible);
    REFL_PROPERTY(bool, invulnerable);
    REFL_PROPERTY(double, spawn_time);
    REFL_PROPERTY(double, last_damage_time);
    REFL_PROPERTY(float, health);
    ADDED
    REFL_PROPERTY(float, max_health);
    REFL_PROPERTY(float, move_speed);
    REFL_PROPERTY(float, armor);
    CHANGED
    REFL_PROPERTY(int32_t, team_index);
    REFL_PROPERTY(int32_t, ammo_count);
);
