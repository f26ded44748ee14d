// EnTT's meta, with its type kept at hand and members reached by reference.
#include "entt_shapes.h"

using namespace entt::literals;

static int32_t add_score(Actor &actor, int32_t points)
{
    return actor_add_score(&actor, points);
}

#define DATA(type, name) .data<&Actor::name, entt::as_ref_t>(#name##_hs)

entt::meta_type actor_type()
{
    static const entt::meta_type type = [] {
        entt::meta_factory<Vec3>{}
            .data<&Vec3::x, entt::as_ref_t>("x"_hs)
            .data<&Vec3::y, entt::as_ref_t>("y"_hs)
            .data<&Vec3::z, entt::as_ref_t>("z"_hs);
        entt::meta_factory<Actor>() ACTOR_MEMBERS(DATA).func<&add_score>("add_score"_hs);
        return entt::resolve<Actor>();
    }();
    return type;
}

namespace
{

bool find_properties(const NameOrder &order)
{
    const entt::meta_type type = actor_type();
    entt::meta_data expected[ACTOR_MEMBER_COUNT];
    for (auto [id, data] : type.data()) {
        for (size_t i = 0; i < ACTOR_MEMBER_COUNT; i++) {
            if (id == id_of(order.names[i]))
                expected[i] = data;
        }
    }

    bench_start();
    for (uint16_t pick : order.picks) {
        entt::meta_data found = type.data(id_of(order.names[pick]));
        if (!found || found != expected[pick])
            return false;
    }
    return true;
}

template <typename Step> bool on_actor(Actor &actor, Step step)
{
    return repeat(actor_type(), actor, step);
}

bool returns_score(const entt::meta_func &method, Actor &actor, size_t i)
{
    const entt::meta_any result = method.invoke(actor, int32_t{1});
    const int32_t *score = result.try_cast<int32_t>();
    return score && *score == int32_t(i + 1);
}

} // namespace

BENCH(find_repeating, EnTT)
{
    return find_properties(workload.actor_repeating);
}

BENCH(find_random, EnTT)
{
    return find_properties(workload.actor_random);
}

BENCH(ptr_literal, EnTT)
{
    Actor sample = sample_actor();
    return on_actor(sample, [](const entt::meta_type &type, Actor &actor, size_t) {
        return type.data("health"_hs).get(actor).try_cast<float>() == &actor.health;
    });
}

BENCH(get_literal, EnTT)
{
    Actor sample = sample_actor();
    return on_actor(sample, [](const entt::meta_type &type, Actor &actor, size_t) {
        return holds(type.data("health"_hs).get(actor), float_value(0));
    });
}

BENCH(set_literal, EnTT)
{
    Actor blank{};
    return on_actor(blank,
                    [](const entt::meta_type &type, Actor &actor, size_t i) {
                        return type.data("health"_hs).set(actor, float_value(i));
                    }) &&
           blank.health == float_value(BATCH - 1);
}

BENCH(get_runtime, EnTT)
{
    return get_floats();
}

BENCH(set_runtime, EnTT)
{
    Actor blank{};
    return on_actor(blank,
                    [](const entt::meta_type &type, Actor &actor, size_t i) {
                        const char *name = workload.float_names[i % FLOAT_NAME_COUNT];
                        return type.data(id_of(name)).set(actor, float_value(i));
                    }) &&
           actor_has_float_values(&blank);
}

BENCH(get_cached, EnTT)
{
    Actor sample = sample_actor();
    const entt::meta_data health = actor_type().data("health"_hs);
    return on_actor(sample, [&](const entt::meta_type &, Actor &actor, size_t) {
        return holds(health.get(actor), float_value(0));
    });
}

BENCH(set_cached, EnTT)
{
    Actor blank{};
    const entt::meta_data health = actor_type().data("health"_hs);
    return on_actor(blank, [&](const entt::meta_type &, Actor &actor,
                               size_t i) { return health.set(actor, float_value(i)); }) &&
           blank.health == float_value(BATCH - 1);
}

BENCH(get_path, EnTT)
{
    Actor sample = sample_actor();
    return on_actor(sample, [](const entt::meta_type &type, Actor &actor, size_t) {
        const char *path = workload.path;
        const char *dot = strchr(path, '.');
        entt::meta_any outer = type.data(entt::hashed_string::value(path, dot - path)).get(actor);
        return holds(outer.get(id_of(dot + 1)), float_value(0));
    });
}

BENCH(new_delete, EnTT)
{
    Actor unused{};
    return on_actor(unused, [](const entt::meta_type &type, Actor &, size_t) {
        const entt::meta_any made = type.construct();
        const Actor *actor = made.try_cast<Actor>();
        return actor && !actor->name && actor->ammo_count == 0;
    });
}

BENCH(call_cached, EnTT)
{
    Actor blank{};
    const entt::meta_func method = actor_type().func("add_score"_hs);
    return on_actor(blank, [&](const entt::meta_type &, Actor &actor, size_t i) {
        return returns_score(method, actor, i);
    });
}

BENCH(call_runtime, EnTT)
{
    Actor blank{};
    return on_actor(blank, [](const entt::meta_type &type, Actor &actor, size_t i) {
        return returns_score(type.func(id_of(workload.method_name)), actor, i);
    });
}
