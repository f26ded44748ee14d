// Functions that register late, and are replaced or retired, as those of plugins are.
#include "call/registry.h"
#include "core/image.h"
#include "core/lock.h"
#include "core/resolve.h"
#include "game.h"

static refl_image old_image, new_image, bad_image;
static const refl_file old_file = {&old_image}, new_file = {&new_image}, bad_file = {&bad_image};

// What follows registers only when a test asks, and as part of the image that it names.
#undef REFL_ORDERED_CONSTRUCTOR
#define REFL_ORDERED_CONSTRUCTOR(f) __extension__ static void f(void)
#define AS(id, ...) REFL_DESCRIBED_(id, __VA_ARGS__, )
#define EVENT_AS(id, name, function, ...) \
    REFL_EVENT_(id, REFL_NO_SELF_, , int, name, function, __VA_ARGS__, )
#define CAR_AS(id, T) \
    REFL_TABLES_(id, refl_register, "DCar", T, REFL_FOREIGN_, (REFL_PLAIN_, )) REFL_END_

typedef struct Car Car;
struct old_car {
    int wheels;
};
struct new_car {
    int64_t wheels;
};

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

static int old_wheels(Car *self)
{
    return *(int *)self;
}

static int new_wheels(Car *self)
{
    return (int)*(int64_t *)self + 1;
}

#define refl_this_file old_file
CAR_AS(car_1, struct old_car);
AS(wheels_1, REFL_A_SELF_, Car, int, "wheels", old_wheels);
AS(speed_1, REFL_CONST_SELF_, Entity, int, "speed", old_speed, REFL_PARAM(int, gear));
AS(answer_1, REFL_NO_SELF_, , int, "answer", answer);
EVENT_AS(same_1, "same", old_same, REFL_PARAM(int, n));
EVENT_AS(other_1, "other", old_other, REFL_PARAM(int, n));
#undef refl_this_file
#define refl_this_file new_file
CAR_AS(car_2, struct new_car);
AS(wheels_2, REFL_A_SELF_, Car, int, "wheels", new_wheels);
AS(speed_2, REFL_CONST_SELF_, Entity, int, "speed", new_speed, REFL_PARAM(double, gear),
   REFL_DOC("Faster"));
EVENT_AS(same_2, "same", new_same, REFL_PARAM(int, n));
EVENT_AS(other_2, "other", new_other, REFL_PARAM(double, n));
#undef refl_this_file
#define refl_this_file bad_file
AS(speed_3, REFL_CONST_SELF_, Entity, int, "speed", old_speed, REFL_PARAM(int, gear, REFL_OUT));
#undef refl_this_file

static int speed_of(const refl_function *method)
{
    Entity entity = {100};
    int speed = 0;
    return refl_call(refl_ref_of(Entity, &entity), method, &speed, 2) == REFL_OK ? speed : -1;
}

static refl_status echo(void *user, void *self, void *arguments, void *result)
{
    (void)user, (void)self;
    *(int *)result = *(int *)arguments;
    return REFL_OK;
}

static refl_status check(const refl_image *staged)
{
    refl_lock();
    const refl_status status = refl_image_check(staged);
    refl_unlock();
    return status;
}

static void replace(refl_image *gone, refl_image *next)
{
    refl_lock();
    refl_image_replace(gone, next, false);
    refl_unlock();
}

// The tests follow one plugin through its life, so they run in order.
static const refl_function *speed, *wheels, *dropped;
static const refl_type *old_type;

static void a_method_attaches_after_its_type_has_been_used(void **state)
{
    (void)state;
    assert_null(refl_find_method(refl_typeof(Player), "speed"));
    assert_null(refl_find_function("answer"));
    car_1_register(), wheels_1_register(), speed_1_register(), answer_1_register();
    same_1_register(), other_1_register();
    speed = refl_find_method(refl_typeof(Player), "speed");
    old_type = refl_find_type("Car");
    wheels = refl_find_method(old_type, "wheels");
    dropped = refl_find_function("answer");
    assert_int_equal(speed_of(speed), 102);
    assert_int_equal(refl_functions_of_module(NULL, NULL, 0), 5);
    assert_ok(refl_override(refl_find_function("same"), echo, NULL));
    assert_ok(refl_override(refl_find_function("other"), echo, NULL));
    assert_int_equal(old_other(3), 3);
}

static void a_wrong_image_changes_nothing(void **state)
{
    (void)state;
    refl_staging_begin(&old_image);
    speed_3_register();
    assert_ptr_equal(refl_staging_end(), &bad_image);
    assert_fails(check(&bad_image), REFL_ERROR_DECLARATION, "speed.gear: REFL_OUT");
    replace(&bad_image, NULL);
    assert_int_equal(speed_of(speed), 102);
    assert_ok(refl_check_functions());
}

static void handles_follow_their_functions_into_the_new_image(void **state)
{
    (void)state;
    refl_staging_begin(&old_image);
    car_2_register(), wheels_2_register(), speed_2_register(), same_2_register(),
        other_2_register();
    assert_ptr_equal(refl_staging_end(), &new_image);
    assert_ok(check(&new_image));
    assert_int_equal(speed_of(refl_find_method(refl_typeof(Player), "speed")), 102);

    refl_lock();
    const refl_type *new_type =
        refl_resolve_text(&(refl_resolver){.scope = refl_scope_of(&new_file)}, "Car");
    old_type->detail.traits->successor = new_type;
    refl_unlock();
    replace(&old_image, &new_image);
    assert_ptr_equal(refl_find_method(refl_typeof(Player), "speed"), speed);
    assert_int_equal(speed_of(speed), 120);
    assert_string_equal(refl_doc(speed), "Faster");
    assert_null(refl_find_function("answer"));
    assert_fails(refl_call_function(dropped, NULL), REFL_ERROR_STATE,
                 "answer: it has been removed");

    struct new_car car = {4};
    int count = 0;
    assert_ptr_equal(refl_find_method(new_type, "wheels"), wheels);
    assert_ok(refl_call(refl_ref_from(new_type, &car), wheels, &count));
    assert_int_equal(count, 5);
    assert_fails(refl_call(refl_ref_from(old_type, &car), wheels, &count), REFL_ERROR_TYPE, "self");
}

static void an_override_stays_only_if_the_signature_does(void **state)
{
    (void)state;
    assert_int_equal(new_same(3), 3);
    assert_int_equal(old_same(3), 0);
    assert_int_equal(new_other(0.1), 0);
    assert_null(refl_override_of(refl_find_function("other"), NULL));
}

static void unloading_retires_every_function(void **state)
{
    (void)state;
    replace(&new_image, NULL);
    assert_int_equal(speed_of(speed), -1);
    assert_null(refl_find_method(refl_typeof(Player), "speed"));
    assert_int_equal(refl_functions_of_module(NULL, NULL, 0), 0);
    speed_1_register();
    assert_int_equal(speed_of(speed), 102);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_method_attaches_after_its_type_has_been_used),
        cmocka_unit_test(a_wrong_image_changes_nothing),
        cmocka_unit_test(handles_follow_their_functions_into_the_new_image),
        cmocka_unit_test(an_override_stays_only_if_the_signature_does),
        cmocka_unit_test(unloading_retires_every_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
