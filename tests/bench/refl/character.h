// A struct with members of many kinds, and a loop that hides it from the compiler.
#ifndef REFL_BENCH_CHARACTER_H
#define REFL_BENCH_CHARACTER_H

#include "../shapes.h"
#include "types.h"

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE));

REFL_STRUCT(Item,
    REFL_PROPERTY(int32_t, count);
    REFL_PROPERTY(float, weight);
);
REFL_VECTOR(Bag, Item);
REFL_MAP(Prices, char *, double);

REFL_STRUCT(Character,
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(float, health, REFL_RANGE(0, 100));
    REFL_PROPERTY(float, speed);
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(Vec3, position);
    REFL_PROPERTY(Bag, bag);
    REFL_PROPERTY(Prices, prices);
);

/// Returns false unless `is_right` holds for each `i` of a batch, with `ref` as the instance.
#define REPEAT(instance, is_right)                  \
    for (size_t i = 0; i < BATCH; i++) {            \
        const refl_ref ref = unknown_ref(instance); \
        if (!(is_right))                            \
            return false;                           \
    }

static inline bool get_floats(void)
{
    Actor actor = sample_actor();
    float got = 0;
    REPEAT(refl_ref_of(Actor, &actor),
           refl_get(ref, workload.float_names[i % FLOAT_NAME_COUNT], &got) == REFL_OK &&
               got == float_value(i));
    return true;
}

#endif
