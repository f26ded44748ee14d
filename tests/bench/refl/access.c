// refl_ptr, refl_get and refl_set, by each kind of key.
#include "types.h"

BENCH(ptr_literal, refl)
{
    Actor actor = sample_actor();
    refl_ref ref = refl_ref_of(Actor, &actor);
    for (size_t i = 0; i < BATCH; i++) {
        if (refl_ptr(float, unknown_ref(ref), "health") != &actor.health)
            return false;
    }
    return true;
}

// These are macros so that a literal key is still a literal where refl sees it. A key may use i.
#define GET_BATCH(key, expected)                                                       \
    Actor actor = sample_actor();                                                      \
    refl_ref ref = refl_ref_of(Actor, &actor);                                         \
    for (size_t i = 0; i < BATCH; i++) {                                               \
        float value;                                                                   \
        if (refl_get(unknown_ref(ref), key, &value) != REFL_OK || value != (expected)) \
            return false;                                                              \
    }

#define SET_BATCH(actor, key)                                           \
    refl_ref ref = refl_ref_of(Actor, actor);                           \
    for (size_t i = 0; i < BATCH; i++) {                                \
        if (refl_set(unknown_ref(ref), key, float_value(i)) != REFL_OK) \
            return false;                                               \
    }

static inline const refl_property *unknown_property(const refl_property *property)
{
    BENCH_HIDE(property);
    return property;
}

BENCH(get_literal, refl)
{
    GET_BATCH("health", float_value(0))
    return true;
}

BENCH(get_runtime, refl)
{
    GET_BATCH(workload.float_names[i % FLOAT_NAME_COUNT], float_value(i))
    return true;
}

BENCH(get_cached, refl)
{
    const refl_property *health = refl_find_property(refl_typeof(Actor), "health");
    GET_BATCH(unknown_property(health), float_value(0))
    return true;
}

BENCH(get_path, refl)
{
    GET_BATCH(runtime(workload.path), float_value(0))
    return true;
}

BENCH(set_literal, refl)
{
    Actor actor = {0};
    SET_BATCH(&actor, "health")
    return actor.health == float_value(BATCH - 1);
}

BENCH(set_runtime, refl)
{
    Actor actor = {0};
    SET_BATCH(&actor, workload.float_names[i % FLOAT_NAME_COUNT])
    return actor_has_float_values(&actor);
}

BENCH(set_cached, refl)
{
    const refl_property *health = refl_find_property(refl_typeof(Actor), "health");
    Actor actor = {0};
    SET_BATCH(&actor, unknown_property(health))
    return actor.health == float_value(BATCH - 1);
}
