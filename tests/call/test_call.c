// Checked calls of functions and methods with scalar arguments.
#include "game.h"

#include <math.h>

static int calls;

REFL_FUNCTION(int, clamp, REFL_PARAM(int, value), REFL_PARAM(int, high, REFL_DEFAULT(100)))
{
    calls++;
    return value > high ? high : value;
}

REFL_METHOD(Player, float, heal, REFL_PARAM(float, amount, REFL_DEFAULT(10), REFL_RANGE(0, 50)))
{
    calls++;
    return self->health += amount;
}

REFL_DESCRIBE_FUNCTION(double, ldexp, REFL_PARAM(double, x), REFL_PARAM(int, exponent));

// A parameter may have the name of a macro.
#define larger(a, b) ((a) > (b) ? (a) : (b))
REFL_FUNCTION(int, at_least_one, REFL_PARAM(int, larger))
{
    return larger(larger, 1);
}

static REFL_FUNCTION(void, tick)
{
    calls++;
}

REFL_FUNCTION(Team, rival_of, REFL_PARAM(Team, team, REFL_DEFAULT(TEAM_RED)))
{
    calls++;
    return team == TEAM_RED ? TEAM_BLUE : TEAM_RED;
}

REFL_FUNCTION(double, mix, REFL_PARAM(char, a), REFL_PARAM(double, b), REFL_PARAM(short, c),
              REFL_PARAM(bool, d), REFL_PARAM(const char *, e), REFL_PARAM(uint64_t, f),
              REFL_PARAM(float, g))
{
    return a + b * 10 + c * 100 + d * 1000 + (double)strlen(e) * 1e4 + (double)f * 1e5 + g * 1e6;
}

REFL_FUNCTION(long double, halve, REFL_PARAM(long double, x))
{
    return x / 2;
}

#define EIGHT(M, x) M(x##0), M(x##1), M(x##2), M(x##3), M(x##4), M(x##5), M(x##6), M(x##7)
#define THIRTY_TWO(M) EIGHT(M, a), EIGHT(M, b), EIGHT(M, c), EIGHT(M, d)
#define INT_PARAM(name) REFL_PARAM(int, name)
#define ITSELF(name) name

REFL_FUNCTION(int, count_in_place, THIRTY_TWO(INT_PARAM), REFL_DOC("Takes many"))
{
    const int all[] = {THIRTY_TWO(ITSELF)};
    int count = 0;
    for (int i = 0; i < 32; i++)
        count += all[i] == i;
    return count;
}

REFL_FUNCTION(bool, is_inside, REFL_PARAM(int, depth))
{
    bool inner = true;
    if (depth > 0)
        assert_ok(refl_call_function("is_inside", &inner, depth - 1));
    return inner && refl_call_is_running();
}

static void calls_as_the_design_shows(void **state)
{
    (void)state;
    Player player = {.health = 5};
    const refl_ref hero = refl_ref_of(Player, &player);
    float left = 0;
    int clamped = 0;
    double scaled = 0;
    assert_ok(refl_call(hero, "heal", &left, 25));
    assert_true(left == 30);
    assert_ok(refl_call(hero, refl_find_method(hero.type, "heal"), &left));
    assert_true(left == 40 && player.health == 40);
    assert_ok(refl_call_function("clamp", &clamped, 250));
    assert_int_equal(clamped, 100);
    assert_ok(refl_call_function(refl_find_function("clamp"), &clamped, 250, 7));
    assert_int_equal(clamped, 7);
    assert_ok(refl_call_function("ldexp", &scaled, 1.5, 3));
    assert_true(scaled == 12);
    assert_ok(refl_call_function("at_least_one", &clamped, -5));
    assert_int_equal(clamped, 1);
    assert_true(Player_heal(&player, 1) == 41);
}

// The first call builds the function, and only later ones can take the quicker paths.
static void every_path_gives_the_same_result(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        double exact = 0, converted = 0;
        long double half = 0;
        assert_ok(refl_call_function("mix", &exact, (char)1, 2.0, (short)3, (bool)true, "four",
                                     (uint64_t)5, 6.0f));
        assert_ok(refl_call_function("mix", &converted, 1, 2, 3.0, 1, "four", 5, 6));
        assert_true(exact == 6541321 && converted == exact);
        assert_ok(refl_call_function("halve", &half, 3.0L));
        assert_true(half == 1.5L);
        calls = 0;
        assert_ok(refl_call_function("tick", NULL));
        assert_ok(refl_call_function("clamp", NULL, 1, 2));
        assert_ok(refl_call_function("clamp", NULL, 1));
        assert_int_equal(calls, 3);
        assert_ok(refl_call_function("clamp", &exact, 3, 2));
        assert_true(exact == 2);
        int clamped = 0;
        assert_ok(refl_call_function("clamp", &clamped, 250));
        assert_int_equal(clamped, 100);
        assert_ok(refl_call_function("clamp", &clamped, 250.0));
        assert_int_equal(clamped, 100);
    }
}

static void takes_thirty_two_arguments(void **state)
{
    (void)state;
    int count = 0;
    assert_ok(refl_call_function("count_in_place", &count, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                                 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
                                 30, 31));
    assert_int_equal(count, 32);
}

static void evaluates_each_argument_once(void **state)
{
    (void)state;
    int next = 1, result = 0;
    for (int round = 1; round <= 2; round++) {
        assert_ok(
            refl_call_function("clamp", &result, next++, refl_call_function("tick", NULL) + 9));
        assert_int_equal(result, round);
    }
    assert_int_equal(next, 3);
}

static void takes_bit_fields_and_arrays_of_text(void **state)
{
    (void)state;
    const struct {
        unsigned small : 3;
        int negative : 4;
    } bits = {5, -2};
    char text[] = "four";
    for (int round = 0; round < 2; round++) {
        double result = 0;
        assert_ok(refl_call_function("mix", &result, bits.small, bits.negative, 0, 0, text, 0, 0));
        assert_true(result == 39985);
        assert_fails(
            refl_call_function("mix", &result, 0, 0, 0, 0, refl_value_text("a\0b", 3), 0, 0),
            REFL_ERROR_RANGE, "mix.e");
    }
}

static void enums_go_by_number_or_name(void **state)
{
    (void)state;
    Team team = TEAM_RED;
    const char *name = NULL;
    assert_ok(refl_call_function("rival_of", &team));
    assert_int_equal(team, TEAM_BLUE);
    assert_ok(refl_call_function("rival_of", &name, "TEAM_BLUE"));
    assert_string_equal(name, "TEAM_RED");
    assert_fails(refl_call_function("rival_of", &team, (Team)3), REFL_ERROR_RANGE, "rival_of.team");
}

static void a_wrong_call_is_named_and_not_made(void **state)
{
    (void)state;
    Player player = {0};
    Vec3 other = {0};
    const refl_ref hero = refl_ref_of(Player, &player);
    const refl_function *heal = refl_find_method(hero.type, "heal");
    const char *text = NULL;
    int result = -1;
    calls = 0;
    assert_fails(refl_call_function("clamp", &result), REFL_ERROR_ARGUMENT, "clamp.value: too few");
    assert_fails(refl_call_function("clamp", &result, 1, 2, 3), REFL_ERROR_ARGUMENT,
                 "clamp: too many arguments: it takes 2, not 3");
    assert_fails(refl_call_function("clamp", &result, 1, "2"), REFL_ERROR_TYPE,
                 "clamp.high: cannot convert a string to int");
    assert_fails(refl_call_function("clamp", &result, 1.5, 2), REFL_ERROR_RANGE, "clamp.value");
    assert_fails(refl_call_function("clamp", &result, UINT32_MAX), REFL_ERROR_RANGE, "clamp.value");
    assert_fails(refl_call_function("clamp", &text, 1), REFL_ERROR_TYPE, "clamp.result");
    assert_fails(refl_call_function("tick", &result), REFL_ERROR_TYPE, "returns nothing");
    assert_fails(refl_call_function("clanp", &result, 1), REFL_ERROR_NOT_FOUND,
                 "clanp: no such function; did you mean \"clamp\"?");
    assert_fails(refl_call(hero, "heal", NULL, 51.0f), REFL_ERROR_RANGE, "Player.heal.amount: 51");
    assert_fails(refl_call(hero, "hael", NULL), REFL_ERROR_NOT_FOUND,
                 "Player.hael: no such method");
    assert_fails(refl_call(refl_ref_of(Vec3, &other), heal, NULL), REFL_ERROR_TYPE,
                 "Player.heal.self: cannot convert Vec3 to Player");
    assert_fails(refl_call(refl_ref_of(Entity, &player.entity), heal, NULL), REFL_ERROR_TYPE,
                 "self");
    assert_fails(refl_call(refl_ref_from(hero.type, NULL), heal, NULL), REFL_ERROR_ARGUMENT,
                 "Player.heal.self");
    assert_fails(refl_call(refl_ref_from(NULL, &player), "heal", NULL), REFL_ERROR_ARGUMENT,
                 "self");
    assert_fails(refl_call_function(heal, NULL, 1.0f), REFL_ERROR_ARGUMENT, "needs an instance");
    assert_fails(refl_call(hero, refl_find_function("tick"), NULL), REFL_ERROR_TYPE,
                 "not a method");
    assert_fails(refl_call_function(refl_find_function("none"), NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_call(hero, text, NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_int_equal(calls, 0);
    assert_int_equal(result, -1);
}

static void a_result_that_does_not_fit_says_that_the_function_ran(void **state)
{
    (void)state;
    unsigned char small = 7;
    assert_fails(refl_call_function("clamp", &small, 300, 300), REFL_ERROR_RANGE,
                 "clamp.result: 300 does not fit unsigned char; the function has run");
    assert_int_equal(small, 7);
}

static void calls_with_values_by_position_or_name(void **state)
{
    (void)state;
    const refl_function *function = refl_find_function("clamp");
    const refl_ref none = {0};
    const refl_value values[] = {refl_value_of(9), refl_value_of(4.0)};
    refl_value result = {0};
    assert_ok(refl_call_values(function, none, &result, values, 2));
    assert_true(result.kind == REFL_VALUE_INT && result.integer == 4);
    assert_ok(
        refl_call_named(function, none, &result, values, (const char *[]){"high", "value"}, 2));
    assert_int_equal(result.integer, 4);
    assert_ok(refl_call_named(function, none, &result, values, (const char *[]){"value"}, 1));
    assert_int_equal(result.integer, 9);
    assert_ok(refl_call_named(function, none, NULL, values, (const char *[]){NULL, "high"}, 2));
    assert_ok(refl_call_values(refl_find_function("tick"), none, &result, NULL, 0));
    assert_int_equal(result.kind, REFL_VALUE_NIL);

    calls = 0;
    assert_fails(refl_call_named(function, none, NULL, values, (const char *[]){NULL, "value"}, 2),
                 REFL_ERROR_ARGUMENT, "clamp.value: it is given twice");
    assert_fails(refl_call_named(function, none, NULL, values, (const char *[]){"high", "high"}, 2),
                 REFL_ERROR_ARGUMENT, "clamp.high: it is given twice");
    assert_fails(refl_call_named(function, none, NULL, values, (const char *[]){"high", NULL}, 2),
                 REFL_ERROR_ARGUMENT, "argument 2 has no name");
    assert_fails(refl_call_named(function, none, NULL, values, (const char *[]){"high"}, 1),
                 REFL_ERROR_ARGUMENT, "clamp.value: too few");
    assert_fails(refl_call_named(function, none, NULL, values, (const char *[]){"valeu"}, 1),
                 REFL_ERROR_NOT_FOUND, "did you mean \"value\"");
    assert_fails(refl_call_values(function, none, NULL, NULL, 1), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_call_values(NULL, none, NULL, NULL, 0), REFL_ERROR_ARGUMENT, "NULL");
    assert_int_equal(calls, 0);
}

static void calls_with_a_packed_struct(void **state)
{
    (void)state;
    const refl_function *function = refl_find_function("ldexp");
    const refl_type *signature = refl_signature(function);
    struct pack {
        double x;
        int exponent;
    } pack = {0};
    double result = 0;
    assert_int_equal(signature->size, sizeof pack);
    assert_int_equal(signature->properties[1].offset, offsetof(struct pack, exponent));
    assert_ok(refl_set(refl_ref_from(signature, &pack), "x", 3));
    assert_ok(refl_set(refl_argument(function, &pack, 1), "", 2));
    assert_ok(refl_call_packed(function, NULL, &pack, &result));
    assert_true(result == 12);
    assert_null(refl_argument(function, &pack, 2).ptr);
    assert_error(REFL_ERROR_INDEX, "ldexp");
}

static void knows_when_a_call_is_running(void **state)
{
    (void)state;
    bool inside = false;
    assert_ok(refl_call_function("is_inside", &inside, 2));
    assert_true(inside);
    assert_false(refl_call_is_running());
    assert_false(is_inside(0));
}

static void scalar_calls_allocate_nothing(void **state)
{
    (void)state;
    size_t before = 0;
    for (int round = 0; round < 2; round++) {
        float result = 0;
        before = allocation_count();
        assert_ok(refl_call_function("mix", &result, 1, 2, 3.0, 1, "four", 5, 6));
        assert_ok(refl_call_function("rival_of", &result, "TEAM_RED"));
        assert_ok(refl_call_function("clamp", &result, 1));
    }
    assert_int_equal(allocation_count(), before);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_as_the_design_shows),
        cmocka_unit_test(every_path_gives_the_same_result),
        cmocka_unit_test(takes_thirty_two_arguments),
        cmocka_unit_test(evaluates_each_argument_once),
        cmocka_unit_test(takes_bit_fields_and_arrays_of_text),
        cmocka_unit_test(enums_go_by_number_or_name),
        cmocka_unit_test(a_wrong_call_is_named_and_not_made),
        cmocka_unit_test(a_result_that_does_not_fit_says_that_the_function_ran),
        cmocka_unit_test(calls_with_values_by_position_or_name),
        cmocka_unit_test(calls_with_a_packed_struct),
        cmocka_unit_test(knows_when_a_call_is_running),
        cmocka_unit_test(scalar_calls_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
