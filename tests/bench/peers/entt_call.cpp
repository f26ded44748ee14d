// EnTT's side of the rows that tests/bench/refl/call.c and call_shapes.c define.
#include "../bench.h"
#include "../workload.h"

#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>

using namespace entt::literals;

namespace
{

enum class Slot {
    head,
    hand,
    feet
};

struct Runner {
    int32_t score = 0;

    int32_t add_score(int32_t points)
    {
        return score += points;
    }

    int32_t add_bonus(float points, int32_t times)
    {
        return score += static_cast<int32_t>(points) * times;
    }

    int32_t travel(Vec3 by, const Vec3 &from)
    {
        return score += static_cast<int32_t>(by.x + from.x);
    }

    int32_t equip(const char *item, Slot slot)
    {
        return score += item[0] == 's' && slot == Slot::hand;
    }

    void count(int32_t &out)
    {
        out = ++score;
    }

    int32_t cast(int32_t spell, float power, double time, bool aimed, int64_t target, float x,
                 float y, uint8_t rank)
    {
        return score += aimed && spell + target + rank == 6 && power + x + y > time;
    }
};

struct Sprinter : Runner {
};

entt::meta_type runner_type()
{
    static const entt::meta_type type = [] {
        entt::meta_factory<Runner>{}
            .func<&Runner::add_score>("add_score"_hs)
            .func<&Runner::add_bonus>("add_bonus"_hs)
            .func<&Runner::travel>("travel"_hs)
            .func<&Runner::equip>("equip"_hs)
            .func<&Runner::count>("count"_hs)
            .func<&Runner::cast>("cast"_hs);
        entt::meta_factory<Sprinter>{}.base<Runner>();
        return entt::resolve<Runner>();
    }();
    return type;
}

template <class Call> bool repeat(Call call)
{
    Sprinter runner;
    Sprinter *self = &runner;
    bench_start();
    for (int32_t i = 1; i <= static_cast<int32_t>(BATCH); i++) {
        BENCH_HIDE(self);
        const entt::meta_any result = call(*self);
        const auto *score = result.try_cast<int32_t>();
        if (!score || *score != i)
            return false;
    }
    return true;
}

} // namespace

BENCH(call_literal, EnTT)
{
    const entt::meta_type type = runner_type();
    return repeat([&](Runner &self) { return type.func("add_score"_hs).invoke(self, 1); });
}

BENCH(call_converting, EnTT)
{
    const entt::meta_func method = runner_type().func("add_bonus"_hs);
    return repeat([&](Runner &self) { return method.invoke(self, 1, 1); });
}

// EnTT has no defaults, so it is given the argument.
BENCH(call_default, EnTT)
{
    const entt::meta_func method = runner_type().func("add_bonus"_hs);
    return repeat([&](Runner &self) { return method.invoke(self, 1.0f, 1); });
}

BENCH(call_structs, EnTT)
{
    const entt::meta_func method = runner_type().func("travel"_hs);
    const Vec3 half{0.5f, 0, 0};
    return repeat([&](Runner &self) {
        return method.invoke(self, entt::forward_as_meta(half), entt::forward_as_meta(half));
    });
}

BENCH(call_values, EnTT)
{
    const entt::meta_func method = runner_type().func("add_score"_hs);
    return repeat([&](Runner &self) {
        entt::meta_any points{1};
        return method.invoke(self, &points, std::size_t{1});
    });
}

BENCH(call_inherited, EnTT)
{
    const entt::meta_func method = runner_type().func("add_score"_hs);
    return repeat([&](Sprinter &self) { return method.invoke(self, 1); });
}

BENCH(call_text, EnTT)
{
    const entt::meta_func method = runner_type().func("equip"_hs);
    const char *item = "sword";
    BENCH_HIDE(item);
    return repeat([&](Runner &self) { return method.invoke(self, item, Slot::hand); });
}

BENCH(call_out, EnTT)
{
    const entt::meta_func method = runner_type().func("count"_hs);
    Runner runner;
    Runner *self = &runner;
    bench_start();
    for (int32_t i = 1; i <= static_cast<int32_t>(BATCH); i++) {
        int32_t score = 0;
        BENCH_HIDE(self);
        if (!method.invoke(*self, entt::forward_as_meta(score)) || score != i)
            return false;
    }
    return true;
}

// EnTT is given each parameter's exact type, which spares it all conversions.
BENCH(call_script, EnTT)
{
    const entt::meta_func method = runner_type().func("cast"_hs);
    return repeat([&](Runner &self) {
        entt::meta_any values[] = {1, 2.0f, 0.5, true, int64_t{2}, 1.0f, 1.0f, uint8_t{3}};
        return method.invoke(self, values, std::size(values));
    });
}

// EnTT has no objects, so it does not check that the receiver is alive.
BENCH(call_object, EnTT)
{
    const entt::meta_func method = runner_type().func("add_score"_hs);
    return repeat([&](Runner &self) { return method.invoke(self, 1); });
}
