/// Bases, defaults, attributes, users' macros and descriptions of foreign types.
#define _POSIX_C_SOURCE 200809L
#include "core/layout.h"

#include <float.h>
#include <sys/stat.h>
#include <time.h>

REFL_STRUCT(Vec3,
    REFL_PROPERTY(float, x, REFL_DEFAULT(1));
    REFL_PROPERTY(float, y, REFL_DEFAULT(2));
    REFL_PROPERTY(float, z);
);
REFL_STRUCT(Entity,
    REFL_PROPERTY(int, id, REFL_DEFAULT(-1));
    int plain;
    REFL_PROPERTY(Vec3, position);
    REFL_BITS(unsigned, alive, 1, REFL_DEFAULT(1));
);
REFL_STRUCT(Actor, REFL_BASE(Entity, entity); REFL_PROPERTY(float, health, REFL_DEFAULT(100)););
REFL_STRUCT(Hero, REFL_BASE(Actor, actor); REFL_PROPERTY(Vec3, home, REFL_DEFAULT({.z = 9})););
REFL_STRUCT(Marker, REFL_BASE(Entity, entity););

static void a_base_gives_the_first_properties(void **state)
{
    (void)state;
    const refl_type *hero = refl_typeof(Hero);
    const char *const names[] = {"id", "position", "alive", "health", "home"};
    assert_int_equal(hero->property_count, 5);
    assert_int_equal(hero->inherited_count, 4);
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(hero->properties[i].name, names[i]);
        assert_ptr_equal(refl_find_property(hero, names[i]), &hero->properties[i]);
    }
    assert_ptr_equal(hero->base, refl_typeof(Actor));
    assert_null(refl_typeof(Entity)->base);
    assert_ptr_equal(hero->properties[1].owner, refl_typeof(Entity));
    assert_int_equal(hero->properties[1].offset, offsetof(Hero, actor.entity.position));
    assert_null(refl_find_property(hero, "actor"));
    assert_null(refl_find_property(hero, "position.x"));
    assert_true(refl_is_a(hero, hero) && refl_is_a(hero, refl_typeof(Entity)));
    assert_false(refl_is_a(refl_typeof(Entity), hero) || refl_is_a(hero, refl_typeof(Marker)));
    assert_false(refl_is_a(hero, NULL) || refl_is_a(NULL, hero));
}

static void a_derived_struct_may_add_nothing(void **state)
{
    (void)state;
    assert_layout(Marker, Entity);
    assert_int_equal(refl_typeof(Marker)->property_count, 3);
    assert_int_equal(refl_typeof(Marker)->inherited_count, 3);
    assert_ptr_not_equal(refl_typeof(Marker), refl_typeof(Entity));
    Marker marker = {0};
    assert_ok(refl_set(refl_ref_of(Marker, &marker), property_of(Entity, "id"), 4));
    assert_int_equal(marker.entity.id, 4);
}

static void defaults_of_bases_and_members_compose(void **state)
{
    (void)state;
    Hero hero;
    memset(&hero, 0xFF, sizeof hero);
    assert_ok(refl_init(refl_ref_of(Hero, &hero)));
    assert_int_equal(hero.actor.entity.plain, 0);
    assert_text(refl_ref_of(Hero, &hero), "",
                "{id: -1, position: {x: 1.0, y: 2.0, z: 0.0}, alive: 1, health: 100.0, "
                "home: {x: 0.0, y: 0.0, z: 9.0}}");
}

REFL_STRUCT(Defaults,
    REFL_PROPERTY(uint64_t, most, REFL_DEFAULT(UINT64_MAX));
    REFL_PROPERTY(int64_t, least, REFL_DEFAULT(INT64_MIN + 1));
    REFL_PROPERTY(int, whole, REFL_DEFAULT(3.0));
    REFL_PROPERTY(bool, yes, REFL_DEFAULT(true));
    REFL_PROPERTY(char, letter, REFL_DEFAULT('a'));
    REFL_PROPERTY(float, tenth, REFL_DEFAULT(0.1), REFL_RANGE(0, 0.1));
    REFL_PROPERTY(double, largest, REFL_DEFAULT(DBL_MAX));
    REFL_PROPERTY(char[4], full, REFL_DEFAULT("abc"));
    REFL_PROPERTY(char *, owned, REFL_OWNED, REFL_DEFAULT("a, b (c"));
    REFL_PROPERTY(const char *, borrowed, REFL_DEFAULT("caf\xC3\xA9"));
    REFL_PROPERTY(int[2][2], grid, REFL_DEFAULT({{1, 2}, {3}}));
    REFL_PROPERTY(Vec3[2], points);
    REFL_PROPERTY(void *, nothing, REFL_DEFAULT(NULL));
);

static void defaults_keep_their_exact_values(void **state)
{
    (void)state;
    Defaults d;
    assert_ok(refl_init(refl_ref_of(Defaults, &d)));
    assert_true(d.most == UINT64_MAX && d.least == INT64_MIN + 1 && d.whole == 3 && d.yes);
    assert_true(d.letter == 'a' && d.tenth == (float)0.1 && d.largest == DBL_MAX && !d.nothing);
    assert_string_equal(d.full, "abc");
    assert_string_equal(d.owned, "a, b (c");
    assert_string_equal(d.borrowed, "caf\xC3\xA9");
    assert_memory_equal(d.grid, ((int[]){1, 2, 3, 0}), sizeof d.grid);
    assert_true(d.points[1].x == 1 && d.points[1].y == 2);
    assert_ok(refl_fini(refl_ref_of(Defaults, &d)));
}

REFL_STRUCT(Settings,
    REFL_TYPE(REFL_DOC("All that can be set"), REFL_META("icon", "gear"));
    REFL_PROPERTY(int, volume, REFL_RANGE(-1, 11), REFL_DOC("In \"notches\",\nof " "course"),
                  REFL_CATEGORY("Sound"), REFL_META("unit", "dB"), REFL_META("step", ""));
    REFL_PROPERTY(int, serial, REFL_READONLY, REFL_HIDDEN);
    REFL_PROPERTY(int, cache, REFL_TRANSIENT);
    REFL_PROPERTY(uint64_t, exact, REFL_RANGE(0, UINT64_MAX - 1));
    REFL_PROPERTY(short[2], pair, REFL_RANGE(0, 5));
);

static void ranges_and_flags(void **state)
{
    (void)state;
    const refl_property *volume = property_of(Settings, "volume");
    assert_true(volume->range->minimum == -1 && volume->range->maximum == 11);
    assert_null(property_of(Settings, "cache")->range);
    assert_int_equal(volume->flags, 0);
    assert_int_equal(property_of(Settings, "serial")->flags, REFL_FLAG_READONLY | REFL_FLAG_HIDDEN);
    assert_int_equal(property_of(Settings, "cache")->flags, REFL_FLAG_TRANSIENT);

    Settings settings = {0};
    const refl_ref ref = refl_ref_of(Settings, &settings);
    assert_ok(refl_set(ref, "volume", 11));
    assert_fails(refl_set(ref, "volume", 12), REFL_ERROR_RANGE, "12 is outside the range -1 to 11");
    assert_fails(refl_set(ref, "serial", 1), REFL_ERROR_READONLY, "Settings.serial");
    assert_fails(refl_set(ref, "pair[1]", 6), REFL_ERROR_RANGE, "pair[1]");
    assert_ok(refl_set(ref, "exact", UINT64_MAX - 1));
    if (LDBL_MANT_DIG >= 64)
        assert_fails(refl_set(ref, "exact", UINT64_MAX), REFL_ERROR_RANGE, "outside");
    assert_true(settings.volume == 11 && settings.serial == 0 && settings.pair[1] == 0);
}

static void metadata(void **state)
{
    (void)state;
    const refl_property *volume = property_of(Settings, "volume");
    assert_string_equal(refl_doc(refl_typeof(Settings)), "All that can be set");
    assert_string_equal(refl_meta(refl_typeof(Settings), "icon"), "gear");
    assert_string_equal(refl_doc(volume), "In \"notches\",\nof course");
    assert_string_equal(refl_category(volume), "Sound");
    assert_string_equal(refl_meta(volume, "unit"), "dB");
    assert_null(refl_meta(volume, "icon"));
    assert_null(refl_doc(property_of(Settings, "serial")));
    const char *key = NULL;
    const char *text = NULL;
    assert_true(refl_meta_at(volume->notes, 1, &key, &text));
    assert_string_equal(key, "step");
    assert_string_equal(text, "");
    assert_false(refl_meta_at(volume->notes, 2, &key, &text));
    assert_non_null(strstr(refl_source_file(refl_typeof(Settings)), "test_declare.c"));
    assert_null(refl_source_file(refl_typeof(int)));
}

#define PERCENT(name) REFL_PROPERTY(float, name, REFL_RANGE(0, 100))
#define SIZE_MEMBERS           \
    REFL_PROPERTY(int, width); \
    REFL_PROPERTY(int, height)
#define TUNABLE REFL_CATEGORY("Tuning"), REFL_TRANSIENT
#define ONLY_IN_OTHER_BUILDS(...)
#define COMPONENT(T, ...) REFL_STRUCT(T, REFL_BASE(Entity, entity); REFL_FORWARD((__VA_ARGS__)))
#define old_name new_name

REFL_STRUCT(Widget,
    PERCENT(opacity);
    SIZE_MEMBERS;
    ONLY_IN_OTHER_BUILDS(REFL_PROPERTY(int, debug);)
    REFL_PROPERTY(int, speed, TUNABLE);
    REFL_PROPERTY(int, old_name);
    REFL_PROPERTY(int, type);
    REFL_PROPERTY(int, name);
    REFL_PROPERTY(int, Vec3);
);
COMPONENT(Light, int plain_a, plain_b; REFL_PROPERTY(float, power, REFL_DEFAULT(60)););

static void users_macros_expand_to_markers(void **state)
{
    (void)state;
    assert_int_equal(refl_typeof(Widget)->property_count, 8);
    assert_member(Widget, height, REFL_KIND_INT);
    assert_member(Widget, Vec3, REFL_KIND_INT);
    assert_true(property_of(Widget, "opacity")->range->maximum == 100);
    assert_string_equal(refl_category(property_of(Widget, "speed")), "Tuning");
    assert_int_equal(property_of(Widget, "old_name")->offset, offsetof(Widget, new_name));
    assert_member(Light, power, REFL_KIND_FLOAT);
    assert_ptr_equal(refl_typeof(Light)->base, refl_typeof(Entity));
}

REFL_DESCRIBE_STRUCT(struct timespec, REFL_PROPERTY(time_t, tv_sec); REFL_PROPERTY(long, tv_nsec););
REFL_DESCRIBE_STRUCT(struct stat, REFL_PROPERTY(time_t, st_mtime); REFL_PROPERTY(off_t, st_size););

typedef struct {
    int skipped;
    unsigned version : 4, length : 12;
    struct timespec when;
} Header;
REFL_DESCRIBE_STRUCT(Header,
    REFL_PROPERTY(struct timespec, when);
    REFL_BITS(unsigned, length, 12, REFL_DEFAULT(20));
);

union number {
    int32_t whole;
    float real;
};
REFL_DESCRIBE_STRUCT(union number, REFL_PROPERTY(int32_t, whole); REFL_PROPERTY(float, real););

typedef Vec3 Position;
typedef Position Waypoint;
typedef struct timespec timespec;
typedef Vec3 *Vec3Ptr;
REFL_DESCRIBE_ALIAS(Position, Vec3);
REFL_DESCRIBE_ALIAS(Waypoint, Position);
REFL_DESCRIBE_ALIAS(timespec, struct timespec);
REFL_DESCRIBE_ALIAS(Vec3Ptr, Vec3 *);
REFL_STRUCT(Route, REFL_PROPERTY(Waypoint[2], ends); REFL_PROPERTY(timespec, due); REFL_PROPERTY(Vec3Ptr, via););

static void foreign_types(void **state)
{
    (void)state;
    assert_layout(struct timespec, struct timespec);
    assert_member(struct timespec, tv_nsec, REFL_KIND_INT);
    assert_member(struct stat, st_size, REFL_KIND_INT);
    assert_int_equal(property_of(struct stat, "st_mtime")->offset, offsetof(struct stat, st_mtime));
    assert_member(union number, real, REFL_KIND_FLOAT);
    assert_ptr_equal(refl_find_type("timespec"), refl_typeof(struct timespec));
    assert_ptr_equal(refl_find_type("struct timespec"), refl_typeof(const struct timespec));
    assert_true(refl_typeof(Header)->flags & REFL_FLAG_PARTIAL);

    Header header;
    assert_ok(refl_init(refl_ref_of(Header, &header)));
    assert_ok(refl_set(refl_ref_of(Header, &header), "when.tv_nsec", 5));
    assert_true(header.length == 20 && header.version == 0 && header.when.tv_nsec == 5);
}

static void aliases(void **state)
{
    (void)state;
    assert_ptr_equal(refl_typeof(Position), refl_typeof(Vec3));
    assert_ptr_equal(refl_find_type("Waypoint"), refl_typeof(const Vec3));
    assert_ptr_equal(type_of(Route, "ends"), refl_typeof(Vec3[2]));
    assert_ptr_equal(type_of(Route, "due"), refl_typeof(struct timespec));
    assert_ptr_equal(type_of(Route, "via"), refl_typeof(Vec3 *));
}

static void derived_types_are_listed(void **state)
{
    (void)state;
    const refl_type *types[5] = {0};
    assert_int_equal(refl_list_types(refl_typeof(Entity), types, 3), 4);
    assert_ptr_equal(types[0], refl_typeof(Actor));
    assert_ptr_equal(types[1], refl_typeof(Hero));
    assert_ptr_equal(types[2], refl_typeof(Marker));
    assert_null(types[3]);
    assert_int_equal(refl_list_types(refl_typeof(Hero), types, 5), 0);
}

static void all_types_are_listed_once(void **state)
{
    (void)state;
    const refl_type *types[64];
    const size_t count = refl_list_types(NULL, NULL, 0);
    assert_int_equal(refl_list_types(NULL, types, 64), count);
    size_t mine = 0;
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(refl_find_type(types[i]->name), types[i]);
        mine += strstr(refl_source_file(types[i]), "test_declare.c") != NULL;
    }
    assert_int_equal(mine, 14);
    assert_ok(refl_check_types());
}

static void a_miss_records_nothing(void **state)
{
    (void)state;
    refl_fail(REFL_ERROR_IO, "earlier");
    const char *const misses[] = {"",  "hero",      "Her", "Hero2", "struct",
                                  "*", "Nothing *", "[3]", NULL};
    for (size_t i = 0; i < sizeof misses / sizeof *misses; i++) {
        assert_null(refl_find_type(misses[i]));
        assert_null(refl_find_property(refl_typeof(Hero), misses[i]));
    }
    assert_null(refl_find_property(NULL, "id"));
    assert_error(REFL_ERROR_IO, "earlier");
    assert_ptr_equal(refl_find_type("unsigned char"), refl_typeof(unsigned char));
    assert_ptr_equal(refl_find_type("Vec3[2]"), refl_typeof(Vec3[2]));
}

static void every_key_form_reaches_a_member_without_allocating(void **state)
{
    (void)state;
    Hero hero = {0};
    const refl_ref ref = refl_ref_of(Hero, &hero);
    const refl_property *health = property_of(Actor, "health");
    refl_path *path = refl_path_compile(refl_typeof(Entity), "position.y");
    const char *volatile name = "health";
    size_t allocations = 0;
    for (int round = 0; round < 2; round++) {
        allocations = allocation_count();
        double got = 0;
        assert_ptr_equal(refl_ptr(float, ref, "health"), &hero.actor.health);
        assert_ptr_equal(refl_ptr(float, ref, name), &hero.actor.health);
        assert_ptr_equal(refl_ptr(float, ref, 3), &hero.actor.health);
        assert_ptr_equal(refl_ptr(float, ref, health), &hero.actor.health);
        assert_ptr_equal(refl_ptr(float, ref, path), &hero.actor.entity.position.y);
        assert_ptr_equal(refl_at(ref, "home.z").ptr, &hero.home.z);
        assert_ok(refl_set(ref, path, 4 + round));
        assert_ok(refl_get(ref, "position.y", &got));
        assert_true(got == 4 + round);
        assert_ok(refl_set(ref, "alive", round));
        assert_ok(refl_set_text(ref, 0, "7"));
    }
    assert_int_equal(allocation_count(), allocations);
    assert_text(ref, path, "5.0");
    assert_text(ref, property_of(Entity, "id"), "7");
    refl_path_free(path);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_base_gives_the_first_properties),
        cmocka_unit_test(a_derived_struct_may_add_nothing),
        cmocka_unit_test(defaults_of_bases_and_members_compose),
        cmocka_unit_test(defaults_keep_their_exact_values),
        cmocka_unit_test(ranges_and_flags),
        cmocka_unit_test(metadata),
        cmocka_unit_test(users_macros_expand_to_markers),
        cmocka_unit_test(foreign_types),
        cmocka_unit_test(aliases),
        cmocka_unit_test(derived_types_are_listed),
        cmocka_unit_test(all_types_are_listed_once),
        cmocka_unit_test(a_miss_records_nothing),
        cmocka_unit_test(every_key_form_reaches_a_member_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
