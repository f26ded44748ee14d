// Checked calls of functions and methods.
#include "support/testing.h"

#include <math.h>

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE) = 5);
REFL_STRUCT(Entity, REFL_PROPERTY(int, id););
REFL_STRUCT(Player, REFL_BASE(Entity, entity); REFL_PROPERTY(float, health););

static int calls;

REFL_FUNCTION(int, clamp, REFL_PARAM(int, value), REFL_PARAM(int, high, REFL_DEFAULT(100)),
              REFL_DOC("Limits a value"))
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

static REFL_FUNCTION(void, tick)
{
    calls++;
}

static void calls_as_the_design_shows(void **state)
{
    (void)state;
    Player player = {{1}, 5};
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
    calls = 0;
    assert_ok(refl_call_function("tick", NULL));
    assert_ok(refl_call_function("tick", NULL));
    assert_int_equal(calls, 2);
    assert_string_equal(refl_doc(refl_find_function("clamp")), "Limits a value");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_as_the_design_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
