/// A workshop with the kinds of member that a level lacks: the user's own containers, shared
/// counts, derived children, versions, setters, and hooks that allocate.
#ifndef REFL_TESTS_SERIAL_SHOP_H
#define REFL_TESTS_SERIAL_SHOP_H

#include "../kinds.h"

enum {
    SHOP_ROOM = 6
};

struct Part;
struct Tool;
struct Saw;
struct Gauge;
static inline refl_status part_init(struct Part *part);
static inline void part_fini(struct Part *part);
static inline const refl_type *tool_type(const struct Tool *tool);
static inline void saw_init(struct Saw *saw);
static inline refl_status gauge_loaded(struct Gauge *gauge);
static inline int gauge_level(const struct Gauge *gauge);
static inline bool set_gauge_level(struct Gauge *gauge, int level);
static inline refl_status migrate_gauge(refl_value *document, unsigned version);
static inline refl_status encode_span(const void *span, refl_value *form);
static inline refl_status decode_span(void *span, const refl_value *form);

// clang-format off
REFL_STRUCT(Part,
    REFL_TYPE(REFL_ON_INIT(part_init), REFL_ON_FINI(part_fini));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("nut"));
    REFL_PROPERTY(int, size, REFL_OMIT_DEFAULT, REFL_DEFAULT(3));
    void *block;
);

REFL_STRUCT(Tool,
    REFL_TYPE(REFL_DYNAMIC_TYPE(tool_type));
    REFL_PROPERTY(bool, cuts);
    REFL_PROPERTY(int, weight);
);
REFL_STRUCT(Saw,
    REFL_TYPE(REFL_ON_INIT(saw_init));
    REFL_BASE(Tool, tool);
    REFL_PROPERTY(Part, blade);
);
REFL_VECTOR(Tools, Tool *, REFL_OWNED);

REFL_STRUCT(Gauge,
    REFL_TYPE(REFL_VERSION(2, migrate_gauge), REFL_ON_LOAD(gauge_loaded));
    REFL_ACCESSOR(int, level, gauge_level, set_gauge_level, REFL_DEFAULT(1));
    REFL_PROPERTY(int, limit, REFL_DEFAULT(50));
    int tenths;
);

/// Saved as `[from, to]`.
REFL_STRUCT(Span,
    REFL_TYPE(REFL_CODEC(encode_span, decode_span));
    int from, to;
);

REFL_STRUCT(Slot,
    REFL_PROPERTY(Form, form);
    union {
        REFL_BITS(unsigned, turns, 4, REFL_WHEN(form, FORM_NONE));
        REFL_PROPERTY(Part, part, REFL_WHEN(form, FORM_ROUND), REFL_KEY("holds"));
        REFL_PROPERTY(Monsters, pests, REFL_WHEN(form, FORM_TEXT), REFL_KEY("holds"));
    };
    REFL_PROPERTY(Span, span, REFL_PRESENT(has_span));
    bool has_span;
);

REFL_STRUCT(Drawer,
    REFL_PROPERTY(Form, form);
    union {
        REFL_PROPERTY(char *, draft, REFL_WHEN(form, FORM_TEXT), REFL_OWNED, REFL_TRANSIENT);
        REFL_PROPERTY(int, depth, REFL_WHEN(form, FORM_ROUND));
    };
    REFL_PROPERTY(Part *, spare, REFL_OWNED);
);
// clang-format on

/// A sequence whose elements do not lie side by side.
typedef struct Rack {
    Part *parts[SHOP_ROOM];
    size_t count;
} Rack;

static inline size_t rack_length(const refl_type *type, const void *rack)
{
    (void)type;
    return ((const Rack *)rack)->count;
}

static inline void *rack_at(const refl_type *type, const void *rack, size_t index)
{
    (void)type;
    return ((const Rack *)rack)->parts[index];
}

static inline refl_status rack_resize(const refl_type *type, void *container, size_t length)
{
    Rack *rack = container;
    const size_t before = rack->count;
    if (length > SHOP_ROOM)
        return refl_fail(REFL_ERROR_RANGE, "the rack is full");
    while (rack->count > length)
        refl_free(rack->parts[--rack->count]);
    while (rack->count < length && (rack->parts[rack->count] = refl_allocate(sizeof(Part), 8)))
        rack->count++;
    if (rack->count == length)
        return REFL_OK;
    rack_resize(type, rack, before);
    return REFL_ERROR_MEMORY;
}

static inline void rack_release(const refl_type *type, void *rack)
{
    rack_resize(type, rack, 0);
}

static const refl_container_ops rack_ops = {"Part", .length = rack_length, .release = rack_release,
                                            .at = rack_at, .resize = rack_resize};

/// A map that moves its values when it loses a key.
typedef struct Bins {
    struct Bin {
        int key;
        Part part;
    } * bins;
    size_t count;
} Bins;

static inline size_t bins_length(const refl_type *type, const void *map)
{
    (void)type;
    return ((const Bins *)map)->count;
}

static inline void bins_release(const refl_type *type, void *map)
{
    (void)type;
    refl_free(((Bins *)map)->bins);
}

static inline bool bins_next(const refl_type *type, const void *map, refl_map_item *item)
{
    if (item->index >= bins_length(type, map))
        return false;
    struct Bin *bin = &((const Bins *)map)->bins[item->index];
    *item = (refl_map_item){&bin->key, sizeof bin->key, &bin->part, bin, item->index};
    return true;
}

static inline void *bins_find(const refl_type *type, const void *map, const void *key, size_t size)
{
    for (refl_map_item item = {0}; bins_next(type, map, &item); item.index++)
        if (memcmp(item.key, key, size) == 0)
            return item.value;
    return NULL;
}

static inline void *bins_insert(const refl_type *type, void *container, const void *key,
                                size_t size)
{
    Bins *map = container;
    struct Bin *bins = refl_allocate((map->count + 1) * sizeof *bins, 8);
    if (!bins)
        return NULL;
    if (map->count > 0)
        memcpy(bins, map->bins, map->count * sizeof *bins);
    memcpy(&bins[map->count].key, key, size);
    bins_release(type, map);
    map->bins = bins;
    return &bins[map->count++].part;
}

static inline void bins_erase(const refl_type *type, void *container, const void *key, size_t size)
{
    Bins *map = container;
    struct Bin *bin = map->bins;
    while (&bin->part != bins_find(type, map, key, size))
        bin++;
    *bin = map->bins[--map->count];
}

static const refl_container_ops bins_ops = {"Part",
                                            "int",
                                            .length = bins_length,
                                            .release = bins_release,
                                            .find = bins_find,
                                            .insert = bins_insert,
                                            .erase = bins_erase,
                                            .next = bins_next};

// clang-format off
REFL_STRUCT(Shop,
    REFL_PROPERTY(Rack, rack, REFL_CONTAINER(&rack_ops));
    REFL_PROPERTY(Bins, bins, REFL_CONTAINER(&bins_ops));
    REFL_PROPERTY(Part[SHOP_ROOM], shelf, REFL_COUNT(shelved));
    int shelved;
    REFL_PROPERTY(Part *, orders, REFL_OWNED, REFL_COUNT(order_count));
    REFL_PROPERTY(int[SHOP_ROOM], prices, REFL_COUNT(order_count));
    size_t order_count;
    REFL_PROPERTY(Tools, tools);
    REFL_PROPERTY(Gauge[2], gauges);
    REFL_PROPERTY(Slot[3], slots);
    REFL_PROPERTY(Drawer, drawer);
    REFL_PROPERTY(Span, hours);
    REFL_PROPERTY(Spot[2], corners, REFL_DEFAULT({{1, 2}, {3, 4}}));
    REFL_PROPERTY(Part *, favourite);
    REFL_PROPERTY(refl_value, boxed);
    REFL_PROPERTY(refl_value, others, REFL_REST);
);
// clang-format on

static const char shop_json[] =
    "{\"rack\":[{\"name\":\"a\"},{\"size\":1},{}],\"bins\":{\"1\":{\"name\":\"b\"},\"2\":{},\"3\":{"
    "}},"
    "\"shelf\":[{\"name\":\"c\"},{\"size\":2}],\"orders\":[{},{\"size\":4}],\"prices\":[5,6],"
    "\"tools\":[{\"weight\":2},{\"$type\":\"Saw\",\"cuts\":true},null],"
    "\"gauges\":[{\"$version\":2,\"level\":7},{\"$version\":2,\"limit\":2}],"
    "\"slots\":[{\"turns\":9,\"span\":[1,2]},{\"form\":\"FORM_ROUND\",\"holds\":{\"size\":5}},"
    "{\"form\":\"FORM_TEXT\",\"holds\":[{\"name\":\"rat\"}]}],"
    "\"drawer\":{\"form\":\"FORM_TEXT\",\"spare\":{}},\"hours\":[9,17],"
    "\"boxed\":{\"at\":{\"$type\":\"Spot\",\"$value\":{\"x\":1}}},\"note\":{\"a\":[1]}}";

static inline refl_status part_init(Part *part)
{
    return (part->block = refl_allocate(1, 1)) ? REFL_OK : REFL_ERROR_MEMORY;
}

static inline void part_fini(Part *part)
{
    refl_free(part->block);
}

static inline const refl_type *tool_type(const Tool *tool)
{
    return tool->cuts ? refl_typeof(Saw) : NULL;
}

static inline void saw_init(Saw *saw)
{
    saw->tool.cuts = true;
}

static inline int gauge_level(const Gauge *gauge)
{
    return gauge->tenths / 10;
}

static inline bool set_gauge_level(Gauge *gauge, int level)
{
    const bool fits = level >= 0 && level <= 20;
    if (fits)
        gauge->tenths = level * 10;
    return fits;
}

static inline refl_status gauge_loaded(Gauge *gauge)
{
    return gauge_level(gauge) <= gauge->limit ? REFL_OK
                                              : refl_fail(REFL_ERROR_REJECTED, "over the limit");
}

static inline refl_status migrate_gauge(refl_value *document, unsigned version)
{
    return refl_set(refl_value_ref(document), "[\"limit\"]", 20 + version);
}

static inline refl_status encode_span(const void *span, refl_value *form)
{
    const refl_ref list = refl_value_ref(form);
    const bool ok = refl_value_new_list(form) == REFL_OK &&
                    refl_append_value(list, "", ((const Span *)span)->from) == REFL_OK &&
                    refl_append_value(list, "", ((const Span *)span)->to) == REFL_OK;
    return ok ? REFL_OK : refl_last_error()->code;
}

static inline refl_status decode_span(void *span, const refl_value *form)
{
    const refl_list *list = form->kind == REFL_VALUE_LIST ? form->ref.ptr : NULL;
    const bool ok = list && list->count == 2 &&
                    refl_value_get(&list->items[0], &((Span *)span)->from) == REFL_OK &&
                    refl_value_get(&list->items[1], &((Span *)span)->to) == REFL_OK;
    return ok ? REFL_OK : refl_fail(REFL_ERROR_TYPE, "a span is two numbers");
}

/// Instances with something in them. They have references if `linked`. `ptr` is NULL on failure.
static inline refl_ref new_filled(const refl_type *type, bool linked)
{
    static const char hunt[] = "{\"monsters\":[{\"name\":\"a\"},{\"name\":\"b\"}],\"wind\":[1]}";
    static const char kinds[] =
        "{\"pet\":{\"$type\":\"dog\",\"leash\":true},\"reading\":{\"value\":1},\"few\":[1,2],"
        "\"versioned\":{\"count\":2},\"forecast\":{\"sun\":true},\"ledger\":{\"-1\":true},"
        "\"branches\":[[],[[]]],\"lamp\":{\"on\":false},\"styles\":[\"c++\"]}";
    const refl_ref ref = refl_new(type);
    const char *text = type == refl_typeof(Hunt)    ? hunt
                       : type == refl_typeof(Kinds) ? kinds
                                                    : shop_json;
    if (type == refl_typeof(Level) ? !fill_level(ref.ptr)
                                   : refl_json_read(ref, text, strlen(text), NULL) != REFL_OK)
        return (refl_ref){0};
    if (linked && type == refl_typeof(Hunt))
        ((Hunt *)ref.ptr)->quarry = &((Hunt *)ref.ptr)->monsters.items[1];
    if (linked && type == refl_typeof(Shop))
        ((Shop *)ref.ptr)->favourite = ((Shop *)ref.ptr)->rack.parts[1];
    return ref;
}

#endif
