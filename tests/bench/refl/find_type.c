// Finding a type among 1,000.
#include "../workload.h"

#include <refl/refl.h>

#define DECLARE(name) REFL_STRUCT(name, REFL_PROPERTY(int, value););

TYPE_NAMES(DECLARE)

static bool find_types(const NameOrder *order)
{
    const refl_type *expected[TYPE_COUNT];
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        expected[i] = refl_find_type(order->names[i]);
        if (!expected[i] || strcmp(expected[i]->name, order->names[i]) != 0)
            return false;
    }

    bench_start();
    for (size_t i = 0; i < BATCH; i++) {
        size_t pick = order->picks[i];
        if (refl_find_type(order->names[pick]) != expected[pick])
            return false;
    }
    return true;
}

BENCH(type_repeating, refl)
{
    return find_types(&workload.type_repeating);
}

BENCH(type_random, refl)
{
    return find_types(&workload.type_random);
}
