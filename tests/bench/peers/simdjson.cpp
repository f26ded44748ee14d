// simdjson's on-demand API: one reused parser, padded input, and keys asked for in file order.
#include "../samples.h"

#include <simdjson.h>

namespace ondemand = simdjson::ondemand;

namespace
{

template <typename T> simdjson_inline void read(ondemand::value value, T &out)
{
    if constexpr (std::is_floating_point_v<T>)
        out = T(double(value));
    else if constexpr (std::is_same_v<T, int32_t>)
        out = T(int64_t(value));
    else
        out = T(value);
}

simdjson_inline void read(ondemand::value value, char *&out)
{
    std::string_view text = value;
    out = static_cast<char *>(malloc(text.size() + 1));
    if (!out)
        throw std::bad_alloc();
    memcpy(out, text.data(), text.size());
    out[text.size()] = '\0';
}

simdjson_inline void read(ondemand::value value, Vec3 &out)
{
    ondemand::object object = value;
    read(object.find_field("x"), out.x);
    read(object.find_field("y"), out.y);
    read(object.find_field("z"), out.z);
}

Actor &append(Scene &scene, size_t &capacity)
{
    if (scene.count == capacity) {
        capacity = capacity ? capacity * 2 : 16;
        scene.actors = static_cast<Actor *>(realloc(scene.actors, capacity * sizeof(Actor)));
        if (!scene.actors)
            throw std::bad_alloc();
    }
    return scene.actors[scene.count++];
}

#define READ_MEMBER(type, name) read(object.find_field(#name), actor.name);

simdjson_inline void read_in_order(ondemand::object object, Actor &actor)
{
    ACTOR_MEMBERS(READ_MEMBER)
}

// For keys in any order, one pass with a switch is much faster than find_field_unordered.
template <typename T>
simdjson_inline bool take(ondemand::field &field, std::string_view key, T &out)
{
    if (!field.key().unsafe_is_equal(key))
        return false;
    if constexpr (std::is_same_v<T, Vec3>) {
        for (ondemand::field axis : field.value().get_object()) {
            const char *name = axis.key().raw();
            if (name[0] >= 'x' && name[0] <= 'z' && name[1] == '"')
                read(axis.value(), name[0] == 'x' ? out.x : name[0] == 'y' ? out.y : out.z);
        }
    } else {
        read(field.value(), out);
    }
    return true;
}

#define TAKE(name) take(field, #name, actor.name)

simdjson_inline void read_in_any_order(ondemand::object object, Actor &actor)
{
    for (ondemand::field field : object) {
        // clang-format off
        switch (*field.key().raw()) {
        case 'a': TAKE(armor) || TAKE(ammo_count); break;
        case 'h': TAKE(health); break;
        case 'i': TAKE(id) || TAKE(invulnerable); break;
        case 'l': TAKE(level) || TAKE(last_damage_time); break;
        case 'm': TAKE(max_health) || TAKE(move_speed); break;
        case 'n': TAKE(name); break;
        case 'p': TAKE(position); break;
        case 's': TAKE(score) || TAKE(spawn_time); break;
        case 't': TAKE(team_index); break;
        case 'v': TAKE(velocity) || TAKE(visible); break;
        }
        // clang-format on
    }
}

template <void read_actor(ondemand::object, Actor &)>
bool read_scene(const simdjson::padded_string &json)
{
    static ondemand::parser parser;
    Scene scene{};
    size_t capacity = 0;

    bench_start();
    ondemand::document document = parser.iterate(json);
    for (ondemand::object object : document.find_field("actors"))
        read_actor(object, append(scene, capacity));
    bench_stop();

    bool right = scene_matches_workload(&scene);
    scene_free(&scene);
    return right;
}

} // namespace

BENCH(json_read, simdjson)
{
    static const simdjson::padded_string json(workload.json, workload.json_size);
    return read_scene<read_in_order>(json);
}

#define SIDE(spelling, read_actor)                                            \
    BENCH(read_##spelling, simdjson)                                          \
    {                                                                         \
        static const simdjson::padded_string json(scene_##spelling().text,    \
                                                  scene_##spelling().length); \
        return read_scene<read_actor>(json);                                  \
    }
SIDE(indented, read_in_order)
SIDE(shuffled, read_in_any_order)
SIDE(sorted, read_in_any_order)
