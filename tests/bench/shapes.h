// Shapes other than Actor's: what each side of the rows in shapes.c works on.
#ifndef REFL_BENCH_SHAPES_H
#define REFL_BENCH_SHAPES_H

#include "workload.h"

enum {
    BAG_SIZE = 8,
    PRICE_COUNT = 1000,
    MANY_TYPES = 500,
};

// clang-format off
#define LONG_MEMBERS(X) \
    X(float, maximumAngularVelocityDamping) X(float, minimumAngularVelocityDamping) \
    X(float, suspension_travel_distance_front_left) X(float, shadow_cascade_split_bias)
// clang-format on

typedef struct LongNames {
    LONG_MEMBERS(PLAIN_MEMBER)
} LongNames;

typedef struct Thermometer {
    float kelvin;
} Thermometer;

/// Text that no compiler can see into. It is filled in with the workload.
typedef struct Shapes {
    char *long_names[FLOAT_NAME_COUNT];
    char *team_names[2];            ///< TEAM_RED, TEAM_BLUE
    char *bag_paths[BAG_SIZE];      ///< bag[0].count and so on; each count is its index
    char *price_names[PRICE_COUNT]; ///< each price is its index
    uint16_t price_picks[BATCH], type_picks[BATCH];
} Shapes;

BENCH_EXTERN Shapes shapes;
BENCH_EXTERN void shapes_init(void);

/// Runs a batch on each of two threads at once.
BENCH_EXTERN bool on_two_threads(bool (*batch)(void));

#endif
