// simdjson's on-demand API on the samples: one reused parser, padded input, keys asked for in file
// order, and the same containers as refl fills.
#include "mappings.hpp"

#include <simdjson.h>

#include <charconv>

namespace ondemand = simdjson::ondemand;

namespace
{

template <typename T> T *allocated(void *block)
{
    if (!block)
        throw std::bad_alloc();
    return static_cast<T *>(block);
}

simdjson_inline void require(bool good)
{
    if (!good)
        throw std::runtime_error("the document does not fit its type");
}

template <typename Source, typename T> simdjson_inline void read(Source &value, T &out);

template <typename Derived> struct Members {
    template <typename T>
    simdjson_inline void ranged(std::string_view key, T &out, int low, int high)
    {
        static_cast<Derived *>(this)->always(key, out);
        require(out >= low && out <= high);
    }
};

struct Finder : Members<Finder> {
    ondemand::object object;

    template <typename T> simdjson_inline void always(std::string_view key, T &out)
    {
        ondemand::value value = object.find_field(key);
        read(value, out);
    }
};

// find_field would use up the object on a key that is missing, so these go through the fields.
struct Walker : Members<Walker> {
    ondemand::object_iterator at, end;
    ondemand::field field;
    bool is_pending = false; // `field` has been looked at, but not taken

    simdjson_inline explicit Walker(ondemand::object &object)
        : at(object.begin()), end(object.end())
    {
    }

    template <typename T> simdjson_inline bool take(std::string_view key, T &out)
    {
        if (!is_pending) {
            if (!(at != end))
                return false;
            field = *at;
        }
        if ((is_pending = !field.key().unsafe_is_equal(key)))
            return false;
        ondemand::value value = field.value();
        read(value, out);
        ++at;
        return true;
    }

    template <typename T> simdjson_inline void always(std::string_view key, T &out)
    {
        if (is_pending)
            return require(take(key, out));
        require(at != end);
        ondemand::field next = *at;
        require(next.key().unsafe_is_equal(key));
        read(next.value(), out);
        ++at;
    }

    template <typename T> simdjson_inline void unless(std::string_view key, T &out, T fallback)
    {
        if (!take(key, out))
            out = fallback;
    }

    template <typename T> simdjson_inline void flagged(std::string_view key, T &out, bool &flag)
    {
        flag = take(key, out);
    }

    template <typename K, typename T>
    simdjson_inline void any_order(K a, T &w, K b, T &x, K c, T &y, K d, T &z)
    {
        for (int i = 0; i < 4; i++)
            require(take(a, w) || take(b, x) || take(c, y) || take(d, z));
    }
};

template <typename Source, typename T> void read_struct(Source &value, T &out)
{
    ondemand::object object = value.get_object();
    if constexpr (has_optional<T>) {
        Walker walker(object);
        members(walker, out);
    } else {
        Finder finder{{}, object};
        members(finder, out);
    }
}

template <typename Source, typename T> void read_vector(Source &value, T &out)
{
    using Item = std::remove_pointer_t<decltype(out.items)>;
    for (ondemand::value item : value.get_array()) {
        if (out.count == out.capacity) {
            out.capacity = out.capacity ? out.capacity * 2 : 8;
            out.items = allocated<Item>(realloc(out.items, out.capacity * sizeof(Item)));
        }
        read(item, *static_cast<Item *>(memset(out.items + out.count++, 0, sizeof(Item))));
    }
}

template <typename T> const refl_type *map_type;

// refl_map_ops.insert is uthash's HASH_ADD. Unlike refl, this does not look for repeated keys.
template <typename T> void read_map(ondemand::value &value, T &out)
{
    using Value = std::remove_pointer_t<decltype(out.value_type)>;
    for (ondemand::field field : value.get_object()) {
        std::string_view key = field.unescaped_key();
        uint32_t number = 0;
        if constexpr (std::is_same_v<decltype(out.key_type), uint32_t *>) {
            require(std::from_chars(key.begin(), key.end(), number).ptr == key.end());
            key = {reinterpret_cast<const char *>(&number), sizeof number};
        }
        Value *slot =
            allocated<Value>(refl_map_ops.insert(map_type<T>, &out, key.data(), key.size()));
        read(field.value(), *slot = Value{});
    }
}

simdjson_inline char *copy_of(std::string_view text)
{
    char *copy = allocated<char>(malloc(text.size() + 1));
    memcpy(copy, text.data(), text.size());
    copy[text.size()] = '\0';
    return copy;
}

simdjson_inline Element element_of(ondemand::raw_json_string name)
{
    int i = 0;
    // clang-format off
    switch (*name.raw()) {
    case 'w': i = 1; break;
    case 'e': i = 2; break;
    case 'a': i = 3; break;
    case 'l': i = 4; break;
    case 's': i = 5; break;
    }
    // clang-format on
    require(name.unsafe_is_equal(element_names[i]));
    return Element(i);
}

template <typename Source, typename T> simdjson_inline void read(Source &value, T &out)
{
    if constexpr (std::is_same_v<T, bool>) {
        out = bool(value);
    } else if constexpr (std::is_same_v<T, Element>) {
        out = element_of(value.get_raw_json_string());
    } else if constexpr (std::is_floating_point_v<T>) {
        out = T(double(value));
    } else if constexpr (std::is_integral_v<T>) {
        out = T(std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>(value));
    } else if constexpr (std::is_same_v<T, char *>) {
        out = value.is_null() ? nullptr : copy_of(value);
    } else if constexpr (std::is_pointer_v<T>) {
        using Target = std::remove_pointer_t<T>;
        if (!value.is_null())
            read(value, *(out = allocated<Target>(calloc(1, sizeof(Target)))));
    } else if constexpr (std::is_same_v<T, refl_value>) {
        require(value.is_null());
    } else if constexpr (std::is_array_v<T>) {
        size_t i = 0;
        for (ondemand::value item : value.get_array()) {
            require(i < std::extent_v<T>);
            read(item, out[i++]);
        }
    } else if constexpr (is_vector<T>) {
        read_vector(value, out);
    } else if constexpr (std::is_union_v<T>) {
        read_map(value, out);
    } else {
        read_struct(value, out);
    }
}

void find_map_types()
{
    map_type<Stock> = refl_typeof(Stock);
    map_type<CitmNames> = refl_typeof(CitmNames);
    map_type<CitmVenues> = refl_typeof(CitmVenues);
    map_type<CitmTopics> = refl_typeof(CitmTopics);
    map_type<CitmEvents> = refl_typeof(CitmEvents);
}

template <typename T> bool read_sample(const Sample *sample, size_t times = 1)
{
    if (!sample)
        return true;
    static const simdjson::padded_string json(sample->json, sample->size);
    static ondemand::parser parser;
    T made{};
    find_map_types();

    bench_start();
    for (size_t i = 0; i < times; i++) {
        if constexpr (std::is_same_v<T, Message>)
            free(made.method);
        ondemand::document document = parser.iterate(json);
        read(document, made);
        BENCH_USE(&made);
    }
    bench_stop();
    return sample_matches(sample, &made);
}

} // namespace

#define SIDE(id, name, Type)                     \
    BENCH(read_##id, simdjson)                   \
    {                                            \
        return read_sample<Type>(sample_##id()); \
    }
SAMPLES(SIDE)
SIDE(skipped, , Roster)

BENCH(read_message, simdjson)
{
    return read_sample<Message>(sample_message(), MESSAGE_COUNT);
}
