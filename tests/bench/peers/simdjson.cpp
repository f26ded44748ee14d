// simdjson's on-demand API: one reused parser, padded input, and keys asked for in file order.
#include "../workload.h"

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

} // namespace

#define READ_MEMBER(type, name) read(object.find_field(#name), actor.name);

BENCH(json_read, simdjson)
{
    static const simdjson::padded_string json(workload.json, workload.json_size);
    static ondemand::parser parser;
    Scene scene{};
    size_t capacity = 0;

    bench_start();
    ondemand::document document = parser.iterate(json);
    for (ondemand::object object : document.find_field("actors")) {
        Actor &actor = append(scene, capacity);
        ACTOR_MEMBERS(READ_MEMBER)
    }
    bench_stop();

    bool right = scene_matches_workload(&scene);
    scene_free(&scene);
    return right;
}
