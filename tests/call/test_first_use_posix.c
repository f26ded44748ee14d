// Whichever allocation fails while functions are first built and called, the next attempt works.
#define _POSIX_C_SOURCE 200809L
#include "game.h"
#include "support/first_use.h"

REFL_INTERFACE(Named);
REFL_INTERFACE(Breakable, REFL_IMPLEMENTS(Named));
REFL_INTERFACE_METHOD(Breakable, int, hit, REFL_PARAM(int, force));
REFL_STRUCT(Pot, REFL_TYPE(REFL_IMPLEMENTS(Breakable)); REFL_PROPERTY(int, strength););
REFL_STRUCT(Vase, REFL_BASE(Pot, pot););
REFL_STRUCT(Large, REFL_PROPERTY(int[300], numbers););

static REFL_METHOD(Pot, int, hit, REFL_PARAM(int, force))
{
    return self->strength - force;
}

static REFL_CONSTRUCTOR_OF(Vase, fired, REFL_PARAM(Item, clay))
{
    self->pot.strength = clay.weight;
    return REFL_OK;
}

static REFL_STATIC_METHOD(Vase, Item, shard, REFL_PARAM(const float[2], size),
                          REFL_PARAM(const char *, name,
                                     REFL_DEFAULT("a piece of a broken vase, with a sharp edge")))
{
    return (Item){NULL, (int)size[1] + (name[0] == 'a')};
}

static REFL_FUNCTION(Large, doubled, REFL_PARAM(Large, large), REFL_PARAM(const char *, text))
{
    large.numbers[299] *= text[0] == 'x' && !text[1] ? 2 : 0;
    return large;
}

static REFL_FUNCTION(int, total, REFL_PARAM(const int *, numbers, REFL_COUNT(count)),
                     REFL_PARAM(int, count))
{
    return numbers[0] + numbers[count - 1];
}

int pay(int coins);
REFL_OVERRIDABLE(int, pay, REFL_PARAM(int, coins))
{
    return coins;
}

static refl_status give_nothing(void *user, void *self, void *arguments, void *result)
{
    (void)user;
    (void)self;
    (void)arguments;
    *(char **)result = NULL;
    return REFL_OK;
}

static void use_methods(void)
{
    const refl_type *vase = NULL;
    const refl_function *hit = NULL;
    refl_value clay = {0};
    refl_ref made = {0};
    int left = 0;
    STEP(vase = refl_typeof(Vase));
    STEP_OK(refl_value_new_map(&clay));
    STEP_OK(refl_set(clay.ref, "weight", 9));
    STEP((made = refl_construct(vase, NULL, clay)).ptr);
    STEP(refl_typeof(Breakable));
    STEP(hit = refl_find_method(refl_typeof(Breakable), "hit"));
    STEP_OK(refl_call(made, hit, &left, 2));
    assert_int_equal(left, 7);
    STEP_OK(refl_check_implements(vase, refl_typeof(Breakable)));
    STEP_OK(refl_check_functions());

    const refl_function *shard = NULL;
    refl_value item = {0};
    refl_buffer text = {0};
    STEP(shard = refl_require_function(vase, "shard"));
    STEP(refl_typeof(float[2]));
    STEP_OK(refl_call_static(vase, shard, &item, refl_ref_of(float[2], &((float[2]){0, 4}))));
    assert_int_equal(((Item *)item.ref.ptr)->weight, 5);
    STEP_OK(refl_function_text(shard, &text));
    assert_ptr_equal(strstr(text.data, "static Item Vase.shard("), text.data);
}

static void use_functions(void)
{
    static Large large = {.numbers[299] = 4};
    refl_value list = {0};
    int sum = 0;
    assert_int_equal(pay(3), 3);
    STEP(refl_list_functions(NULL, 0) == 3);
    STEP(refl_typeof(Large));
    STEP_OK(refl_call_function("doubled", refl_ref_of(Large, &large), refl_ref_of(Large, &large),
                               refl_value_text("xy", 1)));
    assert_int_equal(large.numbers[299], 8);
    STEP_OK(refl_value_new_list(&list));
    STEP(refl_append(list.ref, "").ptr);
    STEP_OK(refl_set(list.ref, "[0]", 21));
    STEP_OK(refl_call_function("total", &sum, list, 1));
    assert_int_equal(sum, 42);
}

static void add_function(void)
{
    refl_function_options options = {
        .name = "added", .thunk = give_nothing, .result_is_owned = true, .doc = "Gives nothing"};
    refl_value result = refl_value_of(1);
    STEP(options.result = refl_typeof(char *));
    STEP(refl_add_function(&options));
    STEP_OK(refl_call_function("added", &result));
    assert_int_equal(result.kind, REFL_VALUE_NIL);
}

static void every_first_use_survives_a_lack_of_memory(void **state)
{
    (void)state;
    assert_true(sweep_first_use(use_methods) > 20);
    assert_true(sweep_first_use(use_functions) > 10);
    assert_true(sweep_first_use(add_function) > 5);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_first_use_survives_a_lack_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
