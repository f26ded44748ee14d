// Functions that register late, and are replaced or retired, as those of plugins are.
#include "call/registry.h"
#include "game.h"

static refl_image old_image, new_image;
static const refl_file old_file = {&old_image}, new_file = {&new_image};

// What follows registers only when a test asks, and as part of the image that it names.
#undef REFL_CONSTRUCTOR
#define REFL_CONSTRUCTOR
#define AS(id, ...) REFL_DESCRIBED_(id, __VA_ARGS__, )

static int old_speed(const Entity *self, int gear)
{
    return self->id + gear;
}

static int new_speed(const Entity *self, double gear)
{
    return self->id + (int)(gear * 10);
}

static int answer(void)
{
    return 42;
}

#define refl_this_file old_file
AS(speed_1, REFL_CONST_SELF_, Entity, int, "speed", old_speed, REFL_PARAM(int, gear));
AS(answer_1, REFL_NO_SELF_, , int, "answer", answer);
#undef refl_this_file
#define refl_this_file new_file
AS(speed_2, REFL_CONST_SELF_, Entity, int, "speed", new_speed, REFL_PARAM(double, gear),
   REFL_DOC("Faster"));
#undef refl_this_file

static int speed_of(const refl_function *method)
{
    Entity entity = {100};
    int speed = 0;
    return refl_call(refl_ref_of(Entity, &entity), method, &speed, 2) == REFL_OK ? speed : -1;
}

static void a_handle_follows_its_function_from_image_to_image(void **state)
{
    (void)state;
    const refl_type *derived = refl_typeof(Player);
    assert_null(refl_find_method(derived, "speed"));
    assert_null(refl_find_function("answer"));
    speed_1_register();
    answer_1_register();
    const refl_function *speed = refl_find_method(derived, "speed");
    const refl_function *dropped = refl_find_function("answer");
    assert_int_equal(speed_of(speed), 102);

    speed_2_register();
    assert_ptr_equal(refl_find_method(derived, "speed"), speed);
    assert_int_equal(speed_of(speed), 102);
    fail_allocation(1, true);
    assert_fails(refl_retire_functions(&old_image), REFL_ERROR_MEMORY, "memory");
    assert_true(allocations_recover());
    assert_int_equal(speed_of(speed), 102);
    assert_ok(refl_retire_functions(&old_image));
    assert_int_equal(speed_of(speed), 120);
    assert_string_equal(refl_doc(speed), "Faster");
    assert_null(refl_find_function("answer"));
    assert_fails(refl_call_function(dropped, NULL), REFL_ERROR_STATE,
                 "answer: it has been removed");

    assert_ok(refl_retire_functions(&new_image));
    assert_int_equal(speed_of(speed), -1);
    assert_null(refl_find_method(derived, "speed"));
    assert_int_equal(refl_list_methods(derived, NULL, 0), 0);
    speed_1_register();
    assert_int_equal(speed_of(speed), 102);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handle_follows_its_function_from_image_to_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
