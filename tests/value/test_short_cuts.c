/// Names and compiled paths take short cuts, which must give what the walk gives. A key made of
/// steps always takes the walk. Some short cuts need malloc, so the test allocator is left out.
#include "support/random_types.h"
#include "support/testing.h"

#include <stdio.h>

enum {
    SEEDS = 150,
    MAX_STEPS = 32,
    MESSAGE_SIZE = 512
};

/// Two equal instances, and a part of a third, whose keys are tried on them.
typedef struct trial {
    randomness *random;
    refl_ref quick, walked;
    refl_key key, steps;
    size_t successes;
} trial;

static const char *cause_of(refl_status status, char *text)
{
    (void)snprintf(text, MESSAGE_SIZE, "%s", status == REFL_OK ? "" : refl_last_error()->message);
    return text;
}

/// Runs `operation` with `ref` and `key` as each of the two ways.
#define ASSERT_AGREE(t, operation)                               \
    do {                                                         \
        char causes[2][MESSAGE_SIZE];                            \
        refl_status statuses[2];                                 \
        for (int way = 0; way < 2; way++) {                      \
            const refl_ref ref = way ? (t)->walked : (t)->quick; \
            const refl_key key = way ? (t)->steps : (t)->key;    \
            cause_of(statuses[way] = (operation), causes[way]);  \
        }                                                        \
        assert_string_equal(causes[0], causes[1]);               \
        assert_int_equal(statuses[0], statuses[1]);              \
        (t)->successes += statuses[0] == REFL_OK;                \
    } while (0)

static void try_reads(trial *t, const refl_type *type)
{
    double reals[2] = {0};
    const char *texts[2] = {"", ""};
    refl_value values[2] = {{0}};
    const refl_ref copies[2] = {refl_new(type), refl_new(type)};
    ASSERT_AGREE(t, refl_get(ref, key, &reals[way]));
    assert_memory_equal(&reals[0], &reals[1], sizeof *reals);
    ASSERT_AGREE(t, refl_get(ref, key, &texts[way]));
    assert_string_equal(texts[0] ? texts[0] : "NULL", texts[1] ? texts[1] : "NULL");
    ASSERT_AGREE(t, refl_get(ref, key, &values[way]));
    assert_true(refl_equal(refl_value_ref(&values[0]), refl_value_ref(&values[1])));
    ASSERT_AGREE(t, refl_get(ref, key, copies[way]));
    assert_true(!copies[0].ptr || refl_equal(copies[0], copies[1]));
    assert_int_equal(refl_length(t->quick, t->key), refl_length(t->walked, t->steps));
    for (size_t i = 0; i < 2; i++) {
        refl_value_fini(&values[i]);
        refl_delete(copies[i]);
    }
}

static void try_writes(trial *t, refl_ref part)
{
    const int small = (int)random_below(t->random, 6) - 1;
    const uint64_t large = random_bits(t->random) >> random_below(t->random, 64);
    const char *text =
        part.type->constant_count
            ? part.type->constants[random_below(t->random, part.type->constant_count)].name
            : "text";
    refl_cursor element = refl_iterate(part, "");
    switch (random_below(t->random, 6)) {
    case 0:
        ASSERT_AGREE(t, refl_set(ref, key, small));
        break;
    case 1:
        ASSERT_AGREE(t, refl_set(ref, key, large));
        break;
    case 2:
        ASSERT_AGREE(t, refl_set(ref, key, small * 0.5));
        break;
    case 3:
        ASSERT_AGREE(t, refl_set(ref, key, text));
        break;
    case 4:
        ASSERT_AGREE(t, refl_set(ref, key, refl_value_int(small)));
        break;
    default:
        ASSERT_AGREE(t, refl_set(ref, key, part));
    }
    for (int i = 0; i < 2 && refl_next(&element); i++)
        ASSERT_AGREE(t, refl_append_value(ref, key, element.element));
    assert_true(refl_equal(t->quick, t->walked));
}

static refl_visit_action try_part(void *user, const refl_visited *at)
{
    trial *t = user;
    refl_value steps[MAX_STEPS];
    if (at->event == REFL_VISIT_LEAVE || at->depth > MAX_STEPS)
        return REFL_VISIT_CONTINUE;
    for (const refl_visited *step = at; step->parent; step = step->parent)
        steps[step->depth - 1] = step->key;
    refl_path *path =
        random_below(t->random, 2) ? refl_path_compile(t->quick.type, at->path) : NULL;
    t->key = path ? refl_key_path(path) : refl_key_text(at->path);
    t->steps = refl_steps(steps, at->depth);
    try_reads(t, at->ref.type);
    try_writes(t, at->ref);
    refl_path_free(path);
    return REFL_VISIT_CONTINUE;
}

static void every_key_gives_what_the_walk_gives(void **state)
{
    (void)state;
    size_t successes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        randomness random = {.seed = seed, .no_references = true, .saveable = true};
        const refl_ref source = random_instance(&random, random_type(&random));
        trial t = {.random = &random, .quick = refl_clone(source), .walked = refl_clone(source)};
        assert_ok(refl_visit(source, try_part, &t));
        assert_ok(refl_copy(t.quick, source));
        assert_true(refl_equal(t.quick, source));
        successes += t.successes;
        refl_delete(t.quick);
        refl_delete(t.walked);
        refl_delete(source);
    }
    assert_true(successes > 10 * SEEDS);
}

REFL_STRUCT(Gauge, REFL_PROPERTY(int, level, REFL_RANGE(0, 9)););
REFL_VECTOR(Gauges, Gauge);
REFL_STRUCT(Panel,
    REFL_PROPERTY(Gauge, main);
    REFL_PROPERTY(Gauges, spares);
    REFL_PROPERTY(Gauges, sealed, REFL_READONLY);
);

static void ranges_and_flags_hold_on_the_short_cuts(void **state)
{
    (void)state;
    Panel panel = {0};
    const refl_ref ref = refl_ref_of(Panel, &panel);
    const refl_ref broken = refl_ref_of(Gauge, &(Gauge){10});
    for (int i = 0; i < 3; i++)
        assert_true(refl_vector_append(Gauges, &panel.spares) &&
                    refl_vector_append(Gauges, &panel.sealed));
    assert_true(panel.spares.capacity > panel.spares.count);
    assert_fails(refl_set(ref, "main", broken), REFL_ERROR_RANGE, "Panel.main.level: 10");
    assert_fails(refl_append_value(ref, "spares", broken), REFL_ERROR_RANGE, "10 is outside");
    assert_null(refl_append(ref, "sealed").ptr);
    assert_true(panel.spares.count == 3 && panel.sealed.count == 3);

    refl_path *spare = refl_path_compile(ref.type, "spares[2].level");
    refl_path *sealed = refl_path_compile(ref.type, "sealed[2].level");
    assert_ok(refl_set(ref, spare, 9));
    assert_int_equal(panel.spares.items[2].level, 9);
    assert_fails(refl_set(ref, spare, 10), REFL_ERROR_RANGE, "Panel.spares[2].level: 10");
    assert_fails(refl_set(ref, sealed, 1), REFL_ERROR_READONLY, "read-only");
    assert_ok(refl_remove(ref, "spares[0]"));
    assert_fails(refl_set(ref, spare, 1), REFL_ERROR_INDEX, "the length is 2");
    refl_path_free(spare);
    refl_path_free(sealed);
    assert_ok(refl_fini(ref));
}

REFL_STRUCT(Rack, REFL_PROPERTY(Gauge[2][2], gauges););
REFL_STRUCT(Spot, REFL_PROPERTY(int, x); int plain; REFL_PROPERTY(int, y););
REFL_VECTOR(Racks, Rack);
REFL_VECTOR(Spots, Spot);
REFL_STRUCT(Room,
    REFL_PROPERTY(Rack, rack);
    REFL_PROPERTY(Racks, racks);
    REFL_PROPERTY(Spot, spot);
    REFL_PROPERTY(Spots, spots);
);

static void ranges_inside_arrays_hold_on_the_short_cuts(void **state)
{
    (void)state;
    Room room = {0};
    const refl_ref ref = refl_ref_of(Room, &room);
    const refl_ref broken = refl_ref_of(Rack, (&(Rack){.gauges[1][0].level = 10}));
    for (int i = 0; i < 3; i++)
        assert_non_null(refl_append(ref, "racks").ptr);
    assert_true(room.racks.capacity > room.racks.count);
    assert_fails(refl_set(ref, "rack", broken), REFL_ERROR_RANGE, "rack.gauges[1][0].level: 10");
    assert_fails(refl_append_value(ref, "racks", broken), REFL_ERROR_RANGE, "10 is outside");
    assert_true(room.rack.gauges[1][0].level == 0 && room.racks.count == 3);
    assert_ok(refl_fini(ref));
}

static void a_flat_struct_is_copied_but_for_its_plain_members(void **state)
{
    (void)state;
    Room room = {.spot.plain = 5};
    const refl_ref ref = refl_ref_of(Room, &room);
    for (int i = 0; i < 6; i++) {
        const refl_ref spot = refl_ref_of(Spot, (&(Spot){i, 9, -i}));
        assert_ok(refl_set(ref, "spot", spot));
        assert_true(room.spot.x == i && room.spot.plain == 5 && room.spot.y == -i);
        assert_ok(refl_insert_value(ref, "spots", i % 2 ? 0 : (size_t)i, spot));
    }
    const int order[] = {5, 3, 1, 0, 2, 4};
    for (size_t i = 0; i < 6; i++)
        assert_true(room.spots.items[i].x == order[i] && room.spots.items[i].plain == 0);
    assert_ok(refl_fini(ref));
}

REFL_STRUCT(Cache, REFL_PROPERTY(int, hits, REFL_TRANSIENT););
REFL_STRUCT(Store, REFL_PROPERTY(int, size); REFL_PROPERTY(Cache[2], caches););

static void an_array_of_transient_members_outlasts_a_load(void **state)
{
    (void)state;
    Store store = {1, {{2}, {3}}};
    const char text[] = "{\"size\": 4, \"caches\": [{}, {}]}";
    assert_ok(refl_json_read(refl_ref_of(Store, &store), text, sizeof text - 1, NULL));
    assert_true(store.size == 4 && store.caches[0].hits == 2 && store.caches[1].hits == 3);
}

typedef struct Shape Shape;
typedef struct Circle Circle;
static const refl_type *type_of_shape(const Shape *shape);
static void count_change(Circle *circle, const char *property);

REFL_STRUCT(Shape, REFL_TYPE(REFL_DYNAMIC_TYPE(type_of_shape)); REFL_PROPERTY(int, layer););
REFL_STRUCT(Circle, REFL_TYPE(REFL_ON_CHANGE(count_change)); REFL_BASE(Shape, shape); int changes;);

static const refl_type *type_of_shape(const Shape *shape)
{
    (void)shape;
    return refl_typeof(Circle);
}

static void count_change(Circle *circle, const char *property)
{
    circle->changes += strcmp(property, "layer") == 0;
}

static void a_write_through_a_base_tells_the_real_type(void **state)
{
    (void)state;
    Circle circle = {0};
    assert_ok(refl_set(refl_ref_of(Shape, &circle.shape), "layer", 3));
    assert_true(circle.shape.layer == 3 && circle.changes == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_gives_what_the_walk_gives),
        cmocka_unit_test(ranges_and_flags_hold_on_the_short_cuts),
        cmocka_unit_test(ranges_inside_arrays_hold_on_the_short_cuts),
        cmocka_unit_test(a_flat_struct_is_copied_but_for_its_plain_members),
        cmocka_unit_test(an_array_of_transient_members_outlasts_a_load),
        cmocka_unit_test(a_write_through_a_base_tells_the_real_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
