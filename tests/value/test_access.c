/// refl_get, refl_set, refl_ptr and refl_at: keys, conversions, and what a failure says and leaves.
#include "support/testing.h"

#include <float.h>
#include <limits.h>
#include <math.h>

REFL_ENUM(Team,
    REFL_CONSTANT(TEAM_RED),
    REFL_CONSTANT(TEAM_BLUE) = 5,
    TEAM_COUNT
);

REFL_FLAGS(Senses,
    REFL_CONSTANT(SEES) = 1,
    REFL_CONSTANT(HEARS) = 2,
);

REFL_STRUCT(Vec3,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y, REFL_RANGE(-10, 10));
    REFL_PROPERTY(float, z);
);

REFL_STRUCT(Entity, REFL_PROPERTY(uint64_t, id););

REFL_STRUCT(Player,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(float, health, REFL_DEFAULT(100), REFL_RANGE(0, 100));
    int scratch;
    REFL_PROPERTY(unsigned char, level, REFL_DEFAULT(1));
    REFL_PROPERTY(Vec3, position, REFL_DEFAULT({0, 1, 0}));
    REFL_PROPERTY(Vec3, home, REFL_READONLY);
    REFL_PROPERTY(char[8], tag);
    REFL_PROPERTY(float[4][4], transform, REFL_RANGE(-1, 1));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("anonymous"));
    REFL_PROPERTY(const char *, motto);
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(uint8_t, senses, REFL_AS(Senses));
    REFL_BITS(unsigned, alive, 1);
    REFL_BITS(int, mood, 4, REFL_RANGE(-5, 7));
    REFL_PROPERTY(const int, serial, REFL_DEFAULT(9));
    REFL_PROPERTY(_Atomic int, hits);
    REFL_PROPERTY(Player *, friend);
    REFL_PROPERTY(const Player *, idol);
    REFL_PROPERTY(int, a_name_longer_than_sixteen_bytes);
);

REFL_STRUCT(Numbers,
    REFL_PROPERTY(bool, flag);
    REFL_PROPERTY(int8_t, i8);
    REFL_PROPERTY(int, i);
    REFL_PROPERTY(unsigned, u);
    REFL_PROPERTY(int64_t, i64);
    REFL_PROPERTY(uint64_t, u64);
    REFL_PROPERTY(float, f);
    REFL_PROPERTY(double, d);
    REFL_PROPERTY(long double, wide);
    REFL_PROPERTY(int64_t, exact, REFL_RANGE(0, 1LL << 53));
    REFL_PROPERTY(float, tenth, REFL_RANGE(0, 0.1));
    REFL_PROPERTY(int, fraction, REFL_RANGE(-1.5, 2.5));
);

REFL_STRUCT(Wire,
    REFL_TYPE(REFL_PACKED);
    REFL_PROPERTY(char, kind);
    REFL_PROPERTY(double, value);
    REFL_PROPERTY(Vec3, at);
);

REFL_STRUCT(Raw,
    union {
        REFL_PROPERTY(uint32_t, bits);
        REFL_PROPERTY(float, real);
        REFL_PROPERTY(const char *, text);
    };
);

static Player player;
static refl_ref hero;

static int set_up(void **state)
{
    (void)state;
    hero = refl_ref_of(Player, &player);
    return (int)refl_init(hero);
}

static int tear_down(void **state)
{
    (void)state;
    return (int)refl_fini(hero);
}

/// Asserts that a call fails in that way and leaves every byte of the player alone.
#define assert_refused(call, code, text)                     \
    do {                                                     \
        unsigned char before[sizeof player];                 \
        memcpy(before, &player, sizeof player);              \
        assert_fails(call, code, text);                      \
        assert_memory_equal(before, &player, sizeof player); \
    } while (0)

static void every_kind_of_key_reaches_the_same_member(void **state)
{
    (void)state;
    const refl_property *health = refl_find_property(hero.type, "health");
    refl_path *path = refl_path_compile(hero.type, "health");
    const refl_value step = refl_value_of("health");
    char runtime[] = "health";
    assert_ptr_equal(refl_ptr(float, hero, "health"), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, runtime), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, 1), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, (size_t)1), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, "[1]"), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, "[\"health\"]"), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, health), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, path), &player.health);
    assert_ptr_equal(refl_ptr(float, hero, refl_steps(&step, 1)), &player.health);
    assert_ptr_equal(refl_ptr(Player, hero, ""), &player);
    assert_ptr_equal(refl_ptr(int, hero, "a_name_longer_than_sixteen_bytes"),
                     &player.a_name_longer_than_sixteen_bytes);
    refl_path_free(path);
}

static void a_base_s_property_and_path_serve_a_derived_type(void **state)
{
    (void)state;
    const refl_property *id = refl_find_property(refl_typeof(Entity), "id");
    refl_path *path = refl_path_compile(refl_typeof(Entity), "id");
    uint64_t got = 0;
    assert_ok(refl_set(hero, id, 7));
    assert_ok(refl_get(hero, path, &got));
    assert_int_equal(got, 7);
    assert_int_equal(player.entity.id, 7);
    const refl_ref position = refl_at(hero, "position");
    assert_refused(refl_set(position, id, 1), REFL_ERROR_TYPE, "the property id belongs to Entity");
    assert_refused(refl_set(position, path, 1), REFL_ERROR_TYPE, "compiled for Entity");
    refl_path_free(path);
}

static void paths_lead_into_structs_arrays_and_references(void **state)
{
    (void)state;
    player.friend = &player;
    assert_ok(refl_set(hero, "position.x", 2.5));
    assert_ok(refl_set(hero, "transform[3][1]", -1));
    assert_ok(refl_set(hero, "friend.friend.level", 12));
    assert_true(player.position.x == 2.5F && player.transform[3][1] == -1 && player.level == 12);
    const refl_ref row = refl_at(hero, "transform[3]");
    assert_ptr_equal(row.ptr, player.transform[3]);
    assert_ptr_equal(row.type, refl_typeof(float[4]));
    assert_ptr_equal(refl_ptr(float, row, 1), &player.transform[3][1]);
    assert_null(refl_find_property(hero.type, "position.x"));
}

static void a_compiled_path_keeps_every_check(void **state)
{
    (void)state;
    refl_path *cell = refl_path_compile(hero.type, "transform[2][3]");
    refl_path *home = refl_path_compile(hero.type, "home.x");
    refl_path *friend = refl_path_compile(hero.type, "friend.health");
    assert_ok(refl_set(hero, cell, 0.5F));
    assert_true(player.transform[2][3] == 0.5F);
    assert_refused(refl_set(hero, cell, 2.0F), REFL_ERROR_RANGE,
                   "Player.transform[2][3]: 2 is outside");
    assert_refused(refl_set(hero, home, 2.0F), REFL_ERROR_READONLY,
                   "Player.home.x: it is read-only");
    assert_refused(refl_set(hero, friend, 2.0F), REFL_ERROR_STATE, "Player.friend: it is NULL");
    refl_path_free(cell);
    refl_path_free(home);
    refl_path_free(friend);
    assert_null(refl_path_compile(hero.type, "position.w"));
    assert_error(REFL_ERROR_NOT_FOUND, "Player.position.w: no such property");
    assert_null(refl_path_compile(hero.type, "transform[4]"));
    assert_error(REFL_ERROR_INDEX, "Player.transform[4]: the index is out of range");
    assert_null(refl_path_compile(hero.type, "health.x"));
    assert_error(REFL_ERROR_TYPE, "float has no members");
    assert_null(refl_path_compile(NULL, "x"));
    assert_error(REFL_ERROR_ARGUMENT, "the type is NULL");
}

static void a_wrong_key_names_its_cause(void **state)
{
    (void)state;
    assert_refused(refl_set(hero, "helth", 1), REFL_ERROR_NOT_FOUND,
                   "Player.helth: no such property; did you mean \"health\"?");
    assert_string_equal(refl_last_error()->path, "helth");
    assert_refused(refl_set(hero, "scratch", 1), REFL_ERROR_NOT_FOUND, "no such property");
    assert_refused(refl_set(hero, 99, 1), REFL_ERROR_INDEX,
                   "Player[99]: the index is out of range");
    assert_refused(refl_set(hero, -1, 1), REFL_ERROR_INDEX, "Player[-1]");
    assert_refused(refl_set(hero, "transform[4][0]", 1), REFL_ERROR_INDEX, "the length is 4");
    assert_refused(refl_set(hero, "transform[-1][0]", 1), REFL_ERROR_INDEX, "transform[-1]");
    assert_refused(refl_set(hero, "transform.x", 1), REFL_ERROR_TYPE, "needs an index");
    assert_refused(refl_set(hero, "level.x", 1), REFL_ERROR_TYPE, "has no members");
}

static void a_malformed_path_says_where(void **state)
{
    (void)state;
    assert_refused(refl_set(hero, "position.", 1), REFL_ERROR_SYNTAX, "a name at character 10");
    assert_refused(refl_set(hero, ".health", 1), REFL_ERROR_SYNTAX, "a name at character 1");
    assert_refused(refl_set(hero, "transform[1", 1), REFL_ERROR_SYNTAX, "expected ']'");
    assert_refused(refl_set(hero, "transform[]", 1), REFL_ERROR_SYNTAX, "an index or a key");
    assert_refused(refl_set(hero, "transform[1]x", 1), REFL_ERROR_SYNTAX, "'.' or '['");
    assert_refused(refl_set(hero, "[\"health", 1), REFL_ERROR_SYNTAX, "the closing quote");
    assert_refused(refl_set(hero, "transform[18446744073709551616]", 1), REFL_ERROR_SYNTAX,
                   "64 bits");
}

static void a_path_has_a_limit(void **state)
{
    (void)state;
    static char path[(REFL_MAX_PATH_STEPS + 1) * sizeof "friend"];
    player.friend = &player;
    for (size_t i = 0; i < REFL_MAX_PATH_STEPS; i++)
        memcpy(path + i * sizeof "friend", "friend.", sizeof "friend");
    memcpy(path + REFL_MAX_PATH_STEPS * sizeof "friend", "level", sizeof "level");
    assert_refused(refl_set(hero, path, 3), REFL_ERROR_LIMIT, "longer than 512 steps");
    assert_null(refl_path_compile(hero.type, path));
    assert_error(REFL_ERROR_LIMIT, "longer than 512 steps");
    assert_ok(refl_set(hero, path + sizeof "friend", 3));
    assert_int_equal(player.level, 3);
}

static void null_arguments_are_named(void **state)
{
    (void)state;
    float *nowhere = NULL;
    float got = 0;
    assert_refused(refl_set(hero, (const char *)NULL, 1), REFL_ERROR_ARGUMENT, "the key is NULL");
    assert_refused(refl_set(hero, (const refl_property *)NULL, 1), REFL_ERROR_ARGUMENT,
                   "the key is NULL");
    assert_refused(refl_get(hero, "health", nowhere), REFL_ERROR_ARGUMENT, "the output is NULL");
    assert_fails(refl_get(refl_ref_from(hero.type, NULL), "health", &got), REFL_ERROR_ARGUMENT,
                 "NULL pointer");
    assert_fails(refl_get(refl_ref_from(NULL, &player), "health", &got), REFL_ERROR_ARGUMENT,
                 "type is NULL");
    assert_refused(refl_set(hero, "position", refl_ref_from(refl_typeof(Vec3), NULL)),
                   REFL_ERROR_ARGUMENT, "NULL pointer");
    assert_null(refl_ptr(float, refl_ref_from(NULL, NULL), "health"));
    assert_null(refl_at(refl_ref_from(hero.type, NULL), 0).ptr);
}

static void a_conversion_keeps_the_value(void **state)
{
    (void)state;
    Numbers n = {0};
    const refl_ref ref = refl_ref_of(Numbers, &n);
    assert_ok(refl_set(ref, "i", 3.0));
    assert_ok(refl_set(ref, "flag", 1));
    assert_ok(refl_set(ref, "i8", -128));
    assert_ok(refl_set(ref, "u", (long long)UINT_MAX));
    assert_ok(refl_set(ref, "i64", -0x1p63));
    assert_ok(refl_set(ref, "u64", UINT64_MAX));
    assert_ok(refl_set(ref, "f", 0.1));
    assert_ok(refl_set(ref, "d", INT64_MAX));
    assert_ok(refl_set(ref, "wide", 0.1L));
    assert_true(n.i == 3 && n.flag && n.i8 == -128 && n.u == UINT_MAX && n.i64 == INT64_MIN);
    assert_true(n.u64 == UINT64_MAX && n.f == (float)0.1 && n.d == 0x1p63 && n.wide == 0.1L);
    long double wide = 0;
    assert_ok(refl_get(ref, "wide", &wide));
    assert_true(wide == 0.1L);
    assert_ok(refl_set(ref, "f", (double)INFINITY));
    assert_true(isinf(n.f));
    assert_ok(refl_set(ref, "f", (double)FLT_MAX));
    assert_true(n.f == FLT_MAX);
    assert_ok(refl_set(ref, "f", (INT64_C(1) << 53) + (INT64_C(1) << 29) + 1)); // rounds only once
    assert_true(n.f == 0x1.000002p53F);
}

static void a_conversion_that_would_change_the_value_fails(void **state)
{
    (void)state;
    Numbers n = {.u64 = UINT64_MAX, .d = 0.5};
    const refl_ref ref = refl_ref_of(Numbers, &n);
    assert_fails(refl_set(ref, "i", 3.5), REFL_ERROR_RANGE, "Numbers.i: 3.5 does not fit int");
    assert_fails(refl_set(ref, "i", 3.5L), REFL_ERROR_RANGE, "does not fit int");
    assert_fails(refl_set(ref, "i", (double)NAN), REFL_ERROR_RANGE, "does not fit int");
    assert_fails(refl_set(ref, "u", -1), REFL_ERROR_RANGE, "-1 does not fit unsigned int");
    assert_fails(refl_set(ref, "i8", 128), REFL_ERROR_RANGE, "128 does not fit signed char");
    assert_fails(refl_set(ref, "i8", -129), REFL_ERROR_RANGE, "-129 does not fit");
    assert_fails(refl_set(ref, "flag", 2), REFL_ERROR_RANGE, "2 does not fit bool");
    assert_fails(refl_set(ref, "i64", 0x1p63), REFL_ERROR_RANGE, "does not fit");
    assert_fails(refl_set(ref, "u64", 0x1p64), REFL_ERROR_RANGE, "does not fit");
    assert_fails(refl_set(ref, "f", 1e300), REFL_ERROR_RANGE, "1e+300 does not fit float");
    assert_fails(refl_set(ref, "i", "3"), REFL_ERROR_TYPE, "cannot convert a string to int");
    assert_true(n.i == 0 && n.u == 0 && n.i8 == 0 && !n.flag && n.i64 == 0 && n.f == 0);
    int64_t narrow = 7;
    const char *text = "kept";
    assert_fails(refl_get(ref, "u64", &narrow), REFL_ERROR_RANGE,
                 "18446744073709551615 does not fit");
    assert_fails(refl_get(ref, "d", &narrow), REFL_ERROR_RANGE, "0.5 does not fit");
    assert_fails(refl_get(ref, "d", &text), REFL_ERROR_TYPE, "cannot convert double to char *");
    assert_int_equal(narrow, 7);
    assert_string_equal(text, "kept");
}

static void ranges_are_exact(void **state)
{
    (void)state;
    Numbers n = {0};
    const refl_ref ref = refl_ref_of(Numbers, &n);
    assert_ok(refl_set(ref, "exact", INT64_C(1) << 53));
    assert_fails(refl_set(ref, "exact", (INT64_C(1) << 53) + 1), REFL_ERROR_RANGE,
                 "outside the range");
    assert_ok(refl_set(ref, "tenth", 0.1F));
    assert_fails(refl_set(ref, "tenth", 0.1001F), REFL_ERROR_RANGE,
                 "0.1001 is outside the range 0 to 0.1");
    assert_fails(refl_set(ref, "tenth", NAN), REFL_ERROR_RANGE, "outside the range");
    assert_ok(refl_set(ref, "fraction", -1));
    assert_ok(refl_set(ref, "fraction", 2));
    assert_fails(refl_set(ref, "fraction", -2), REFL_ERROR_RANGE, "-1.5 to 2.5");
    assert_fails(refl_set(ref, "fraction", 3), REFL_ERROR_RANGE, "-1.5 to 2.5");
}

static void ranges_and_read_only_hold_on_every_route(void **state)
{
    (void)state;
    Vec3 far = {0, 11, 0};
    assert_refused(refl_set(hero, "health", 100.5F), REFL_ERROR_RANGE,
                   "Player.health: 100.5 is outside");
    assert_refused(refl_set(hero, "position.y", 11.0F), REFL_ERROR_RANGE, "Player.position.y");
    assert_refused(refl_set(hero, "position", refl_ref_of(Vec3, &far)), REFL_ERROR_RANGE,
                   "Player.position.y");
    assert_refused(refl_set(hero, "transform[0][0]", 2.0F), REFL_ERROR_RANGE, "-1 to 1");
    assert_refused(refl_set(hero, "mood", -6), REFL_ERROR_RANGE, "-5 to 7");
    assert_refused(refl_set(hero, "home.x", 1.0F), REFL_ERROR_READONLY, "Player.home.x");
    assert_refused(refl_set(hero, "serial", 1), REFL_ERROR_READONLY, "Player.serial");
    player.idol = &player;
    assert_refused(refl_set(hero, "idol.level", 1), REFL_ERROR_READONLY, "it is const");
    assert_ptr_equal(refl_ptr(float, hero, "home.x"), &player.home.x);
}

static void strings_are_copied_and_must_fit(void **state)
{
    (void)state;
    const char *text = NULL;
    assert_ok(refl_set(hero, "tag", "1234567"));
    assert_refused(refl_set(hero, "tag", "12345678"), REFL_ERROR_RANGE,
                   "8 bytes and its terminator");
    assert_ok(refl_get(hero, "tag", &text));
    assert_ptr_equal(text, player.tag);
    assert_ok(refl_set(hero, "name", player.name + 4));
    assert_string_equal(player.name, "ymous");
    assert_refused(refl_set(hero, "name", refl_value_text("a\0b", 3)), REFL_ERROR_RANGE, "a NUL");
    assert_refused(refl_set(hero, "name", 5), REFL_ERROR_TYPE, "cannot convert an integer");
    assert_refused(refl_set(hero, "motto", "x"), REFL_ERROR_OWNERSHIP, "add REFL_OWNED");
    assert_ok(refl_set(hero, "name", NULL));
    assert_null(player.name);
    memset(player.tag, 'x', sizeof player.tag);
    assert_refused(refl_get(hero, "tag", &text), REFL_ERROR_TYPE, "no terminator");
}

static void enums_take_their_constants_by_name_or_number(void **state)
{
    (void)state;
    const char *name = NULL;
    Team team = TEAM_RED;
    assert_ok(refl_set(hero, "team", "TEAM_BLUE"));
    assert_ok(refl_get(hero, "team", &team));
    assert_ok(refl_get(hero, "team", &name));
    assert_int_equal(team, TEAM_BLUE);
    assert_string_equal(name, "TEAM_BLUE");
    assert_ok(refl_set(hero, "team", TEAM_RED));
    assert_refused(refl_set(hero, "team", TEAM_COUNT), REFL_ERROR_RANGE,
                   "6 is not a constant of Team");
    assert_refused(refl_set(hero, "team", (Team)3), REFL_ERROR_RANGE, "3 is not a constant");
    assert_refused(refl_set(hero, "team", "TEAM_BLEU"), REFL_ERROR_NOT_FOUND,
                   "did you mean \"TEAM_BLUE\"?");
    assert_ok(refl_set(hero, "senses", "SEES | HEARS"));
    assert_int_equal(player.senses, 3);
    assert_refused(refl_set(hero, "senses", 4), REFL_ERROR_RANGE,
                   "not made of the flags of Senses");
    assert_refused(refl_set(hero, "senses", refl_at(hero, "team")), REFL_ERROR_TYPE,
                   "cannot convert Team");
    assert_ptr_equal(refl_ptr(uint8_t, hero, "senses"), &player.senses);
    assert_null(refl_ptr(Senses, hero, "senses"));
}

static void bit_fields_and_atomics_are_reached_by_get_and_set(void **state)
{
    (void)state;
    int got = 0;
    assert_ok(refl_set(hero, "alive", true));
    assert_ok(refl_set(hero, "mood", -5));
    assert_ok(refl_set(hero, "hits", 41));
    assert_true(player.alive == 1 && player.mood == -5 && player.hits == 41);
    assert_ok(refl_get(hero, "mood", &got));
    assert_int_equal(got, -5);
    assert_ok(refl_get(hero, "hits", &got));
    assert_int_equal(got, 41);
    assert_ok(refl_set(hero, "level", player.alive));
    assert_refused(refl_set(hero, "alive", 2), REFL_ERROR_RANGE, "a bit-field of 1 bit");
    assert_null(refl_ptr(unsigned, hero, "alive"));
    assert_error(REFL_ERROR_TYPE, "Player.alive: it has no address");
}

static void a_struct_travels_as_a_ref(void **state)
{
    (void)state;
    Vec3 spawn = {1, 2, 3};
    Vec3 got = {0};
    refl_ref found = {0};
    assert_ok(refl_set(hero, "position", refl_ref_of(Vec3, &spawn)));
    assert_ok(refl_get(hero, "position", refl_ref_of(Vec3, &got)));
    assert_true(got.x == 1 && got.y == 2 && got.z == 3);
    assert_refused(refl_set(hero, "position", 1), REFL_ERROR_TYPE,
                   "cannot convert an integer to Vec3");
    assert_refused(refl_set(hero, "friend", refl_ref_of(Vec3, &spawn)), REFL_ERROR_TYPE,
                   "Vec3 to Player *");
    assert_ok(refl_set(hero, "friend", hero));
    assert_ok(refl_get(hero, "friend", &found));
    assert_ptr_equal(found.ptr, &player);
    assert_ok(refl_set(hero, "friend", NULL));
    assert_ok(refl_get(hero, "friend", &found));
    assert_null(found.ptr);
}

static void refl_ptr_checks_the_type_and_alignment(void **state)
{
    (void)state;
    assert_null(refl_ptr(int, hero, "health"));
    assert_error(REFL_ERROR_TYPE, "Player.health: it is float, not int");
    assert_ptr_equal(refl_ptr(char *, hero, "name"), &player.name);
    assert_ptr_equal(refl_ptr(Player *, hero, "friend"), &player.friend);
    assert_ptr_equal(refl_ptr(float[4][4], hero, "transform"), player.transform);
    _Alignas(8) Wire wire = {0};
    const refl_ref ref = refl_ref_of(Wire, &wire);
    double got = 0;
    assert_null(refl_ptr(double, ref, "value"));
    assert_error(REFL_ERROR_TYPE, "misaligned");
    assert_null(refl_ptr(float, ref, "at.x"));
    assert_ok(refl_set(ref, "value", 1.5));
    assert_ok(refl_set(ref, "at.z", 4));
    assert_ok(refl_get(ref, "value", &got));
    assert_true(got == 1.5 && wire.at.z == 4);
}

static void a_pointer_in_an_untagged_union_is_not_trusted(void **state)
{
    (void)state;
    Raw raw = {0};
    const refl_ref ref = refl_ref_of(Raw, &raw);
    const char *text = NULL;
    uint32_t bits = 0;
    assert_ok(refl_set(ref, "real", 1.0F));
    assert_ok(refl_get(ref, "bits", &bits));
    assert_int_equal(bits, 0x3F800000);
    assert_fails(refl_get(ref, "text", &text), REFL_ERROR_DECLARATION, "give each a REFL_WHEN");
}

static void access_allocates_nothing(void **state)
{
    (void)state;
    double got = 0;
    size_t before = 0;
    for (int round = 0; round < 2; round++) { // the first builds what later calls reuse
        before = allocation_count();
        assert_ok(refl_set(hero, "transform[1][1]", 1));
        assert_ok(refl_set(hero, "team", "TEAM_BLUE"));
        assert_ok(refl_set(hero, "mood", 1));
        assert_ok(refl_get(hero, "position.y", &got));
    }
    assert_int_equal(allocation_count(), before);
}

REFL_STRUCT(Gauge,
    REFL_PROPERTY(int, level, REFL_RANGE(0, 9));
    REFL_PROPERTY(int, serial, REFL_READONLY);
    REFL_BITS(unsigned, lit, 1);
    REFL_PROPERTY(int, mode);
    union { REFL_PROPERTY(float, ratio, REFL_WHEN(mode, 1));
    };
);

static void direct_access_is_only_for_members_that_nothing_guards(void **state)
{
    (void)state;
    const unsigned expected[] = {REFL_DIRECT_READ | REFL_DIRECT_WRITE, REFL_DIRECT_READ, 0,
                                 REFL_DIRECT_READ, 0};
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(refl_direct_access(&refl_typeof(Gauge)->properties[i]), expected[i]);
    assert_int_equal(refl_direct_access(NULL), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_key_reaches_the_same_member),
        TEST(a_base_s_property_and_path_serve_a_derived_type),
        TEST(paths_lead_into_structs_arrays_and_references),
        TEST(a_compiled_path_keeps_every_check),
        TEST(a_wrong_key_names_its_cause),
        TEST(a_malformed_path_says_where),
        TEST(a_path_has_a_limit),
        TEST(null_arguments_are_named),
        TEST(a_conversion_keeps_the_value),
        TEST(a_conversion_that_would_change_the_value_fails),
        TEST(ranges_are_exact),
        TEST(ranges_and_read_only_hold_on_every_route),
        TEST(strings_are_copied_and_must_fit),
        TEST(enums_take_their_constants_by_name_or_number),
        TEST(bit_fields_and_atomics_are_reached_by_get_and_set),
        TEST(a_struct_travels_as_a_ref),
        TEST(refl_ptr_checks_the_type_and_alignment),
        TEST(a_pointer_in_an_untagged_union_is_not_trusted),
        TEST(direct_access_is_only_for_members_that_nothing_guards),
        TEST(access_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
