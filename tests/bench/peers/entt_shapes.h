// What EnTT's sides of the rows in shapes.c share.
#ifndef REFL_BENCH_ENTT_SHAPES_H
#define REFL_BENCH_ENTT_SHAPES_H

#include "../shapes.h"

#include <entt/core/hashed_string.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>

entt::meta_type actor_type();

static inline entt::id_type id_of(const char *name)
{
    return entt::hashed_string::value(name);
}

template <typename T> static bool holds(const entt::meta_any &any, T expected)
{
    const T *value = any.try_cast<T>();
    return value && *value == expected;
}

// Runs a batch of step(type, instance, i), which says whether its result was right.
template <typename T, typename Step>
static bool repeat(const entt::meta_type &resolved, T &instance, Step step)
{
    const entt::meta_type *type = &resolved;
    T *target = &instance;
    for (size_t i = 0; i < BATCH; i++) {
        BENCH_HIDE(type);
        BENCH_HIDE(target);
        if (!step(*type, *target, i))
            return false;
    }
    return true;
}

static inline bool get_floats()
{
    Actor sample = sample_actor();
    return repeat(actor_type(), sample, [](const entt::meta_type &type, Actor &actor, size_t i) {
        const char *name = workload.float_names[i % FLOAT_NAME_COUNT];
        return holds(type.data(id_of(name)).get(actor), float_value(i));
    });
}

#endif
