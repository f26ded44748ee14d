// RapidJSON's streaming writer on the samples: a reused buffer and writer, and keys' lengths known.
#include "mappings.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <charconv>

namespace
{

using Writer = rapidjson::Writer<rapidjson::StringBuffer>;

template <typename T> void write(Writer &out, T &value);

struct Members {
    Writer &out;

    template <typename T> void always(std::string_view key, T &value)
    {
        out.Key(key.data(), rapidjson::SizeType(key.size()));
        write(out, value);
    }

    template <typename T> void unless(std::string_view key, T &value, T fallback)
    {
        if constexpr (is_vector<T>)
            flagged(key, value, value.count > 0);
        else
            flagged(key, value, value != fallback);
    }

    template <typename T> void flagged(std::string_view key, T &value, bool flag)
    {
        if (flag)
            always(key, value);
    }

    // Unlike refl, it does not check that what it writes can be read back.
    template <typename T> void ranged(std::string_view key, T &value, int, int)
    {
        always(key, value);
    }

    template <typename K, typename T> void any_order(K a, T &w, K b, T &x, K c, T &y, K d, T &z)
    {
        always(a, w), always(b, x), always(c, y), always(d, z);
    }
};

template <typename T> void write_items(Writer &out, T *items, size_t count)
{
    out.StartArray();
    for (size_t i = 0; i < count; i++)
        write(out, items[i]);
    out.EndArray();
}

template <typename T> void write_map(Writer &out, T &map)
{
    out.StartObject();
    refl_map_each(entry, &map) {
        char text[16];
        if constexpr (std::is_pointer_v<decltype(entry.key)>)
            out.Key(entry.key);
        else
            out.Key(text,
                    rapidjson::SizeType(std::to_chars(text, text + 16, entry.key).ptr - text));
        write(out, *entry.value);
    }
    out.EndObject();
}

template <typename T> void write(Writer &out, T &value)
{
    if constexpr (std::is_same_v<T, bool>) {
        out.Bool(value);
    } else if constexpr (std::is_same_v<T, Element>) {
        out.String(element_names[value].data(), rapidjson::SizeType(element_names[value].size()));
    } else if constexpr (std::is_floating_point_v<T>) {
        out.Double(value);
    } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
        sizeof value == 4 ? out.Int(int(value)) : out.Int64(value);
    } else if constexpr (std::is_integral_v<T>) {
        sizeof value == 4 ? out.Uint(unsigned(value)) : out.Uint64(value);
    } else if constexpr (std::is_same_v<T, char *>) {
        value ? out.String(value) : out.Null();
    } else if constexpr (std::is_pointer_v<T>) {
        value ? write(out, *value) : void(out.Null());
    } else if constexpr (std::is_same_v<T, refl_value>) {
        out.Null();
    } else if constexpr (std::is_array_v<T>) {
        write_items(out, value, std::extent_v<T>);
    } else if constexpr (is_vector<T>) {
        write_items(out, value.items, value.count);
    } else if constexpr (std::is_union_v<T>) {
        write_map(out, value);
    } else {
        Members each{out};
        out.StartObject();
        members(each, value);
        out.EndObject();
    }
}

template <typename T> bool write_sample(const Sample *sample, size_t times = 1)
{
    if (!sample)
        return true;
    static rapidjson::StringBuffer buffer;
    static Writer writer;

    bench_start();
    for (size_t i = 0; i < times; i++) {
        buffer.Clear();
        writer.Reset(buffer);
        write(writer, *static_cast<T *>(sample->value.ptr));
        BENCH_USE(&buffer);
    }
    bench_stop();
    return json_holds(buffer.GetString(), buffer.GetSize(), sample->value);
}

} // namespace

#define SIDE(id, name, Type)                      \
    BENCH(write_##id, RapidJSON)                  \
    {                                             \
        return write_sample<Type>(sample_##id()); \
    }
SAMPLES(SIDE)

BENCH(write_message, RapidJSON)
{
    return write_sample<Message>(sample_message(), MESSAGE_COUNT);
}
