// Rows for what the targets were not tuned to: other members, keys, containers and callers.
#define _POSIX_C_SOURCE 200809L
#include "shapes.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// Reach a member of a Character by a runtime name, unless the row says otherwise.
BENCH_ROW(get_long, "get, names of 25 to 37 bytes", BATCH, EnTT, 2);
BENCH_ROW(get_inherited, "get, inherited from depth 8", BATCH, EnTT, 2);
BENCH_ROW(get_inherited_cached, "get, cached property of a base", BATCH, EnTT, 2);
BENCH_ROW(get_many_types, "get, 500 types in random order", BATCH, EnTT, 2);
BENCH_ROW(get_two_threads, "get, on two threads at once", BATCH, EnTT, 2);
BENCH_ROW(get_unoptimised, "get, from code built with -O0", BATCH, EnTT, 2);
BENCH_ROW(get_converted, "get a float as a double", BATCH, EnTT, 2);
BENCH_ROW(set_converted, "set a float with a range from an int", BATCH, EnTT, 2);
BENCH_ROW(get_value, "get into a variant", BATCH, EnTT, 2);
BENCH_ROW(set_value, "set from a variant", BATCH, EnTT, 2);
BENCH_ROW(set_enum, "set an enum", BATCH, EnTT, 2);
BENCH_ROW(set_enum_named, "set an enum by its constant's name", BATCH, EnTT, 2);
BENCH_ROW(get_string, "get a string", BATCH, EnTT, 2);
BENCH_ROW(set_string, "set a string", BATCH, EnTT, 2);
BENCH_ROW(get_computed, "get through a getter", BATCH, EnTT, 2);
BENCH_ROW(set_computed, "set through a setter", BATCH, EnTT, 2);
BENCH_ROW(set_object, "set a float of an object", BATCH, EnTT, 2);
BENCH_ROW(get_struct, "get a struct", BATCH, EnTT, 2);
BENCH_ROW(set_struct, "set a struct", BATCH, EnTT, 2);

// Containers, by reflection.
BENCH_ROW(get_element, "get \"bag[2].count\", runtime path", BATCH, EnTT, 2);
BENCH_ROW(get_element_compiled, "get \"bag[2].count\", compiled path", BATCH, EnTT, 2);
BENCH_ROW(append, "append to a vector", BATCH, EnTT, 2);
BENCH_ROW(iterate, "go through a vector", BATCH, EnTT, 2);
BENCH_ROW(find_entry, "find a map's entry", BATCH, EnTT, 2);

Shapes shapes;

static char *formatted(const char *format, const char *text, size_t number)
{
    char *result = malloc(64);
    if (!result)
        abort();
    (void)snprintf(result, 64, format, text, number);
    return result;
}

#define MEMBER_NAME(type, name) #name,

void shapes_init(void)
{
    static const char *const long_names[] = {LONG_MEMBERS(MEMBER_NAME)};
    static const char *const goods[] = {"rope", "healing_potion", "torch", "iron_shield"};
    for (size_t i = 0; i < FLOAT_NAME_COUNT; i++)
        shapes.long_names[i] = formatted("%s", long_names[i], 0);
    shapes.team_names[0] = formatted("%s", "TEAM_RED", 0);
    shapes.team_names[1] = formatted("%s", "TEAM_BLUE", 0);
    for (size_t i = 0; i < BAG_SIZE; i++)
        shapes.bag_paths[i] = formatted("%s[%zu].count", "bag", i);
    for (size_t i = 0; i < PRICE_COUNT; i++)
        shapes.price_names[i] = formatted("%s_%zu", goods[i % 4], i);
    for (size_t i = 0; i < BATCH; i++) {
        shapes.price_picks[i] = workload.type_random.picks[i] % PRICE_COUNT;
        shapes.type_picks[i] = workload.type_random.picks[i] % MANY_TYPES;
    }
}

static void *run_batch(void *batch)
{
    return (*(bool (**)(void))batch)() ? batch : NULL;
}

bool on_two_threads(bool (*batch)(void))
{
    pthread_t other;
    void *result = NULL;
    if (pthread_create(&other, NULL, run_batch, (void *)&batch) != 0)
        return false;
    const bool right = batch();
    return pthread_join(other, &result) == 0 && result && right;
}
