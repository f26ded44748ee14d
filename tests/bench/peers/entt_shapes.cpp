// EnTT on the other shapes, with the standard library's strings and containers. It has no ranges
// and does not check enums, so it does less than refl in those rows.
#include "entt_shapes.h"

#include <entt/meta/container.hpp>
#include <string>
#include <unordered_map>
#include <vector>

using namespace entt::literals;
using Type = const entt::meta_type &;

namespace
{

enum class Team {
    red,
    blue
};

struct Item {
    int32_t count;
    float weight;
};

struct Character {
    std::string name;
    float health, speed;
    Team team;
    Vec3 position;
    std::vector<Item> bag;
    std::unordered_map<std::string, double> prices;
};

template <int N> struct Level : Level<N - 1> {
    int own;
};
template <> struct Level<0> {
    float health;
};

#define DATA(T, name) .template data<&T::name, entt::as_ref_t>(#name##_hs)
#define LONG_DATA(type, name) DATA(LongNames, name)
#define ACTOR_DATA(type, name) DATA(Actor, name)

template <int N> entt::meta_type level_type()
{
    if constexpr (N == 0) {
        entt::meta_factory<Level<0>>() DATA(Level<0>, health);
    } else {
        level_type<N - 1>();
        entt::meta_factory<Level<N>>{}
            .template base<Level<N - 1>>()
            .template data<&Level<N>::own, entt::as_ref_t>(N);
    }
    return entt::resolve<Level<N>>();
}

Type character_type()
{
    static const entt::meta_type type = [] {
        // clang-format off
        entt::meta_factory<Team>().data<Team::red>("TEAM_RED"_hs).data<Team::blue>("TEAM_BLUE"_hs);
        entt::meta_factory<Item>() DATA(Item, count) DATA(Item, weight);
        entt::meta_factory<Character>() DATA(Character, name) DATA(Character, health)
            DATA(Character, speed) DATA(Character, team) DATA(Character, position)
            DATA(Character, bag) DATA(Character, prices);
        // clang-format on
        return entt::resolve<Character>();
    }();
    return type;
}

Character &full_character()
{
    static Character hero = [] {
        Character made{shapes.long_names[0], 75, 75, Team::red, {1, 2, 3}, {}, {}};
        for (int32_t i = 0; i < BAG_SIZE; i++)
            made.bag.push_back({i, 0});
        for (size_t i = 0; i < PRICE_COUNT; i++)
            made.prices[shapes.price_names[i]] = double(i);
        return made;
    }();
    return hero;
}

float get_celsius(const Thermometer &meter)
{
    return meter.kelvin - 273;
}

void set_celsius(Thermometer &meter, float celsius)
{
    meter.kelvin = celsius + 273;
}

entt::meta_type thermometer_type()
{
    entt::meta_factory<Thermometer>{}.data<&set_celsius, &get_celsius>("celsius"_hs);
    return entt::resolve<Thermometer>();
}

// Runs a batch of step(member, hero, i), looking the member up each time.
template <typename Step> bool with_member(const char *name, Character &hero, Step step)
{
    return repeat(character_type(), hero, [&](Type type, Character &target, size_t i) {
        return step(type.data(id_of(runtime(name))), target, i);
    });
}

#define STEP [&](const entt::meta_data &member, Character &hero, [[maybe_unused]] size_t i)

} // namespace

BENCH(get_long, EnTT)
{
    static const entt::meta_type resolved = [] {
        entt::meta_factory<LongNames>() LONG_MEMBERS(LONG_DATA);
        return entt::resolve<LongNames>();
    }();
    LongNames all = {float_value(0), float_value(1), float_value(2), float_value(3)};
    return repeat(resolved, all, [](Type type, LongNames &target, size_t i) {
        return holds(type.data(id_of(shapes.long_names[i % FLOAT_NAME_COUNT])).get(target),
                     float_value(i));
    });
}

BENCH(get_inherited, EnTT)
{
    static const entt::meta_type resolved = level_type<8>();
    Level<8> leaf{};
    leaf.health = 5;
    return repeat(resolved, leaf, [](Type type, Level<8> &target, size_t) {
        return holds(type.data(id_of(runtime("health"))).get(target), 5.0F);
    });
}

BENCH(get_inherited_cached, EnTT)
{
    static const entt::meta_type resolved = level_type<8>();
    const entt::meta_data health = resolved.data("health"_hs);
    Level<8> leaf{};
    leaf.health = 5;
    return repeat(resolved, leaf,
                  [&](Type, Level<8> &target, size_t) { return holds(health.get(target), 5.0F); });
}

// Each context has its own descriptors of Actor, which saves compiling 500 types.
BENCH(get_many_types, EnTT)
{
    static entt::meta_ctx contexts[MANY_TYPES];
    static entt::meta_type types[MANY_TYPES];
    for (size_t i = 0; i < MANY_TYPES && !types[i]; i++) {
        entt::meta_factory<Actor>{contexts[i]} ACTOR_MEMBERS(ACTOR_DATA);
        types[i] = entt::resolve<Actor>(contexts[i]);
    }
    Actor sample = sample_actor();
    bench_start();
    return repeat(types[0], sample, [](Type, Actor &actor, size_t i) {
        const char *name = workload.float_names[i % FLOAT_NAME_COUNT];
        return holds(types[shapes.type_picks[i]].data(id_of(name)).get(actor), float_value(i));
    });
}

BENCH(get_two_threads, EnTT)
{
    return on_two_threads(get_floats);
}

BENCH(get_converted, EnTT)
{
    return with_member(
        "health", full_character(), STEP {
            entt::meta_any got = member.get(hero);
            return got.allow_cast<double>() && holds(got, 75.0);
        });
}

BENCH(set_converted, EnTT)
{
    Character blank{};
    return with_member(
               "health", blank, STEP { return member.set(hero, int(i % 64)); }) &&
           blank.health == 63;
}

BENCH(get_value, EnTT)
{
    return with_member(
        "speed", full_character(), STEP { return holds(member.get(hero), 75.0F); });
}

BENCH(set_value, EnTT)
{
    Character blank{};
    const entt::meta_any given{75.0F};
    const entt::meta_any *value = &given;
    BENCH_USE(value);
    return with_member(
               "speed", blank, STEP { return member.set(hero, value->as_ref()); }) &&
           blank.speed == 75;
}

BENCH(set_enum, EnTT)
{
    Character blank{};
    return with_member(
               "team", blank, STEP { return member.set(hero, Team(i % 2)); }) &&
           blank.team == Team::blue;
}

BENCH(set_enum_named, EnTT)
{
    Character blank{};
    return with_member(
               "team", blank,
               STEP {
                   return member.set(hero, member.type()
                                               .data(id_of(shapes.team_names[i % 2]))
                                               .get(entt::meta_handle{}));
               }) &&
           blank.team == Team::blue;
}

BENCH(get_string, EnTT)
{
    return with_member(
        "name", full_character(),
        STEP { return member.get(hero).try_cast<std::string>() == &hero.name; });
}

BENCH(set_string, EnTT)
{
    Character blank{};
    return with_member(
               "name", blank,
               STEP {
                   const std::string text = shapes.price_names[i % PRICE_COUNT];
                   return member.set(hero, entt::forward_as_meta(text));
               }) &&
           blank.name == shapes.price_names[(BATCH - 1) % PRICE_COUNT];
}

BENCH(get_struct, EnTT)
{
    Vec3 got{};
    return with_member(
        "position", full_character(), STEP {
            const entt::meta_any any = member.get(hero);
            const Vec3 *found = any.try_cast<Vec3>();
            return found && (got = *found).z == 3;
        });
}

BENCH(set_struct, EnTT)
{
    Character blank{};
    const Vec3 given = {1, 2, 3};
    return with_member(
               "position", blank,
               STEP { return member.set(hero, entt::forward_as_meta(given)); }) &&
           blank.position.z == 3;
}

BENCH(get_element, EnTT)
{
    return repeat(character_type(), full_character(), [](Type type, Character &hero, size_t i) {
        const char *path = shapes.bag_paths[i % BAG_SIZE];
        const char *at = strchr(path, '[');
        entt::meta_any bag = type.data(entt::hashed_string::value(path, at - path)).get(hero);
        size_t index = 0;
        while (*++at != ']')
            index = index * 10 + size_t(*at - '0');
        entt::meta_sequence_container items = bag.as_sequence_container();
        return index < items.size() &&
               holds(items[index].get(id_of(at + 2)), int32_t(i % BAG_SIZE));
    });
}

BENCH(get_element_compiled, EnTT)
{
    const entt::meta_data bag = character_type().data("bag"_hs);
    const entt::meta_data count = entt::resolve<Item>().data("count"_hs);
    return repeat(character_type(), full_character(), [&](Type, Character &hero, size_t) {
        entt::meta_sequence_container items = bag.get(hero).as_sequence_container();
        if (items.size() <= 2)
            return false;
        entt::meta_any item = items[2];
        return holds(count.get(item), int32_t{2});
    });
}

BENCH(append, EnTT)
{
    Character blank{};
    const Item item = {3, 1};
    return with_member(
               "bag", blank,
               STEP {
                   entt::meta_sequence_container items = member.get(hero).as_sequence_container();
                   return bool(items.insert(items.end(), entt::forward_as_meta(item)));
               }) &&
           blank.bag.size() == BATCH && blank.bag.back().count == 3;
}

BENCH(iterate, EnTT)
{
    size_t total = 0;
    for (size_t i = 0; i < BATCH / BAG_SIZE; i++) {
        entt::meta_any bag = character_type().data(id_of(runtime("bag"))).get(full_character());
        for (entt::meta_any element : bag.as_sequence_container()) {
            const Item *item = element.try_cast<Item>();
            total += item ? size_t(item->count) : 0;
        }
    }
    return total == size_t{BATCH} * (BAG_SIZE - 1) / 2;
}

BENCH(find_entry, EnTT)
{
    return with_member(
        "prices", full_character(), STEP {
            const std::string key = shapes.price_names[shapes.price_picks[i]];
            entt::meta_associative_container prices = member.get(hero).as_associative_container();
            const auto found = prices.find(entt::forward_as_meta(key));
            return found != prices.end() && holds(found->second, double(shapes.price_picks[i]));
        });
}

BENCH(get_computed, EnTT)
{
    Thermometer sample = {300};
    return repeat(thermometer_type(), sample, [](Type type, Thermometer &meter, size_t) {
        return holds(type.data(id_of(runtime("celsius"))).get(meter), 27.0F);
    });
}

BENCH(set_computed, EnTT)
{
    Thermometer blank{};
    return repeat(thermometer_type(), blank,
                  [](Type type, Thermometer &meter, size_t) {
                      return type.data(id_of(runtime("celsius"))).set(meter, 27.0F);
                  }) &&
           blank.kelvin == 300;
}

// EnTT has no change signal to emit.
BENCH(set_object, EnTT)
{
    Character blank{};
    return with_member(
               "speed", blank, STEP { return member.set(hero, 75.0F); }) &&
           blank.speed == 75;
}
