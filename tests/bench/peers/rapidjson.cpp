// RapidJSON's streaming writer, into a reused buffer, with the keys' lengths known.
#include "../workload.h"

#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <string>

namespace
{

#define WRITE_MEMBER(type, name)       \
    out.Key(#name, sizeof(#name) - 1); \
    write(out, value.name);

// clang-format off
template <typename Writer> void write(Writer &out, bool value) { out.Bool(value); }
template <typename Writer> void write(Writer &out, int32_t value) { out.Int(value); }
template <typename Writer> void write(Writer &out, uint64_t value) { out.Uint64(value); }
template <typename Writer> void write(Writer &out, double value) { out.Double(value); }
template <typename Writer> void write(Writer &out, const char *value) { out.String(value); }
// clang-format on

template <typename Writer> void write(Writer &out, const Vec3 &value)
{
    out.StartObject();
    WRITE_MEMBER(float, x)
    WRITE_MEMBER(float, y)
    WRITE_MEMBER(float, z)
    out.EndObject();
}

template <typename Writer> void write(Writer &out, const Scene &scene)
{
    out.StartObject();
    out.Key("actors");
    out.StartArray();
    for (size_t i = 0; i < scene.count; i++) {
        const Actor &value = scene.actors[i];
        out.StartObject();
        ACTOR_MEMBERS(WRITE_MEMBER)
        out.EndObject();
    }
    out.EndArray();
    out.EndObject();
}

template <typename T> bool holds(const rapidjson::Value &value, T expected)
{
    return value.Is<T>() && value.Get<T>() == expected;
}

bool holds(const rapidjson::Value &value, char *expected)
{
    return value == expected;
}

bool holds(const rapidjson::Value &value, Vec3 expected)
{
    return holds(value["x"], expected.x) && holds(value["y"], expected.y) &&
           holds(value["z"], expected.z);
}

#define CHECK_MEMBER(type, name) \
    right = right && holds(actors[i][#name], workload.scene.actors[i].name);

bool holds_scene(const char *json)
{
    rapidjson::Document document;
    if (document.Parse<rapidjson::kParseFullPrecisionFlag>(json).HasParseError())
        return false;
    const rapidjson::Value &actors = document["actors"];
    bool right = actors.Size() == ACTOR_COUNT;
    for (rapidjson::SizeType i = 0; right && i < ACTOR_COUNT; i++) {
        ACTOR_MEMBERS(CHECK_MEMBER)
    }
    return right;
}

template <typename Writer> bool write_scene(Writer &writer)
{
    static rapidjson::StringBuffer buffer;
    buffer.Clear();
    writer.Reset(buffer);
    write(writer, workload.scene);
    bench_stop();

    // Parsing is slow, so later batches are compared with the first.
    static const std::string checked = holds_scene(buffer.GetString()) ? buffer.GetString() : "bad";
    return checked == buffer.GetString();
}

} // namespace

BENCH(json_write, RapidJSON)
{
    rapidjson::Writer<rapidjson::StringBuffer> writer;
    return write_scene(writer);
}

BENCH(write_indented, RapidJSON)
{
    rapidjson::PrettyWriter<rapidjson::StringBuffer> writer;
    return write_scene(writer.SetIndent(' ', 2));
}
