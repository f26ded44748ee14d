// Structs, pointers, strings and arrays as arguments and results, and who owns them.
#include "game.h"

#include <refl/container.h>

typedef struct Secret Secret;
typedef struct Unreflected {
    int a, b;
} Unreflected;

REFL_VECTOR(Numbers, int);

static Item shared_item = {NULL, 3};

REFL_FUNCTION(Vec3, scale, REFL_PARAM(Vec3, v), REFL_PARAM(const Vec3 *, by, REFL_REQUIRED),
              REFL_PARAM(Vec3, plus, REFL_DEFAULT({0, 0, 1})))
{
    return (Vec3){v.x * by->x + plus.x, v.y * by->y + plus.y, v.z * by->z + plus.z};
}

REFL_FUNCTION(const char *, name_of, REFL_PARAM(Item, item))
{
    return item.name;
}

REFL_FUNCTION(void, divide, REFL_PARAM(int, by),
              REFL_PARAM(int *, number, REFL_IN_OUT, REFL_RANGE(0, 100)),
              REFL_PARAM(int *, rest, REFL_OUT, REFL_DEFAULT(NULL)))
{
    if (rest)
        *rest = *number % by;
    *number /= by;
}

REFL_FUNCTION(void, fill, REFL_PARAM(char *, text, REFL_OUT, REFL_COUNT(size)),
              REFL_PARAM(size_t, size))
{
    memset(text, 'x', size);
}

REFL_FUNCTION(Entity *, same_entity, REFL_PARAM(Entity *, entity))
{
    return entity;
}

REFL_FUNCTION(const Vec3 *, same_vector, REFL_PARAM(const Vec3 *, v))
{
    return v;
}

REFL_FUNCTION(char *, copy_of, REFL_PARAM(const char *, text, REFL_DEFAULT("none")), REFL_OWNED)
{
    return text ? refl_string_new(text) : NULL;
}

REFL_FUNCTION(Item, make_item, REFL_PARAM(const char *, name))
{
    return (Item){refl_string_new(name), 2};
}

REFL_FUNCTION(Item *, new_item, REFL_OWNED)
{
    const refl_ref item = refl_new(refl_typeof(Item));
    assert_ok(refl_set(item, "name", "new"));
    return item.ptr;
}

REFL_FUNCTION(Item, peek_item, REFL_BORROWED)
{
    return shared_item;
}

REFL_FUNCTION(int, sum, REFL_PARAM(const int *, numbers, REFL_COUNT(count)), REFL_PARAM(int, count))
{
    return count == 0 ? 0 : *numbers + sum(numbers + 1, count - 1);
}

REFL_FUNCTION(int, third, REFL_PARAM(const int[3], numbers))
{
    return numbers[2];
}

REFL_FUNCTION(float, first_x, REFL_PARAM(Vec3[], vectors))
{
    return vectors[0].x;
}

REFL_FUNCTION(Secret *, pass_secret, REFL_PARAM(Secret *, secret))
{
    return secret;
}

REFL_FUNCTION(Unreflected, make_unreflected)
{
    return (Unreflected){1, 2};
}

REFL_FUNCTION(refl_value, echo, REFL_PARAM(refl_value, any))
{
    refl_value copy = {0};
    assert_ok(refl_value_copy(&copy, &any));
    return copy;
}

REFL_FUNCTION(const refl_type *, base_of,
              REFL_PARAM(const refl_type *, type, REFL_DERIVED_FROM(Entity),
                         REFL_DEFAULT("Player")))
{
    return type->base;
}

static refl_value map_with(const char *key, refl_value value)
{
    refl_value map = {0};
    assert_ok(refl_value_new_map(&map));
    assert_ok(refl_set(map.ref, key, value));
    return map;
}

static refl_value list_up_to(int last)
{
    refl_value list = {0};
    assert_ok(refl_value_new_list(&list));
    for (int i = 1; i <= last; i++)
        assert_ok(refl_set(refl_append(list.ref, ""), "", i));
    return list;
}

static void structs_travel_as_refs(void **state)
{
    (void)state;
    const Vec3 v = {1, 2, 3};
    const refl_ref ref = refl_ref_of(Vec3, &v);
    Vec3 result = {0};
    Item item = {0};
    const refl_ref wrong = refl_ref_of(Item, &item);
    for (int round = 0; round < 2; round++) {
        assert_ok(refl_call_function("scale", refl_ref_of(Vec3, &result), ref, ref));
        assert_true(result.x == 1 && result.y == 4 && result.z == 10);
    }
    assert_fails(refl_call_function("scale", NULL, wrong, ref), REFL_ERROR_TYPE,
                 "scale.v: cannot convert Item to Vec3");
    assert_fails(refl_call_function("scale", NULL, ref, wrong), REFL_ERROR_TYPE, "scale.by");
    assert_fails(refl_call_function("scale", NULL, 1, ref), REFL_ERROR_TYPE, "scale.v");
    assert_fails(refl_call_function("scale", NULL, ref, NULL), REFL_ERROR_ARGUMENT, "not be NULL");
    assert_fails(refl_call_function("scale", wrong, ref, ref), REFL_ERROR_TYPE, "scale.result");
    assert_fails(refl_call_function("scale", &(refl_ref){0}, ref, ref), REFL_ERROR_TYPE,
                 "no address");
}

static void a_struct_argument_is_borrowed_and_checked(void **state)
{
    (void)state;
    char name[] = "rope";
    Item item = {name, 1};
    const char *seen = NULL;
    assert_ok(refl_call_function("name_of", &seen, refl_ref_of(Item, &item)));
    assert_ptr_equal(seen, name);
    item.weight = 100;
    assert_fails(refl_call_function("name_of", &seen, refl_ref_of(Item, &item)), REFL_ERROR_RANGE,
                 "name_of.item.weight");
}

static void maps_convert_to_structs_that_are_only_read(void **state)
{
    (void)state;
    refl_value map = map_with("x", refl_value_of(2));
    refl_value result = {0};
    assert_ok(refl_call_function("scale", &result, map, map));
    assert_true(result.owned && ((Vec3 *)result.ref.ptr)->x == 4);
    refl_value_fini(&result);
    assert_ok(refl_call_function("same_vector", &result, map));
    assert_true(result.owned && ((Vec3 *)result.ref.ptr)->x == 2);
    refl_value_fini(&result);
    assert_fails(refl_call_function("same_vector", &(refl_ref){0}, map), REFL_ERROR_OWNERSHIP,
                 "gone after the call");
    assert_fails(refl_call_function("same_entity", NULL, map), REFL_ERROR_TYPE, "a map");
    refl_value_fini(&map);
}

static void a_result_never_dangles_in_what_a_converted_argument_owned(void **state)
{
    (void)state;
    refl_value map = map_with("name", refl_value_of("rope"));
    refl_value result = {0};
    const char *borrowed = NULL;
    assert_ok(refl_call_function("name_of", &result, map));
    assert_string_equal(result.string.text, "rope");
    assert_fails(refl_call_function("name_of", &borrowed, map), REFL_ERROR_OWNERSHIP,
                 "take a copy");
    refl_value_fini(&result);
    refl_value_fini(&map);
}

static void out_parameters_write_the_callers_variable(void **state)
{
    (void)state;
    int number = 47, rest = 0;
    Player player = {.level = 9};
    refl_value bound = {0};
    assert_ok(
        refl_call_function("divide", NULL, 10, refl_ref_of(int, &number), refl_ref_of(int, &rest)));
    assert_true(number == 4 && rest == 7);
    assert_ok(refl_call_function("divide", NULL, 2, refl_ref_of(int, &number)));
    assert_int_equal(number, 2);
    assert_fails(refl_call_function("divide", NULL, 2, 8), REFL_ERROR_TYPE,
                 "divide.number: the function writes to it");
    assert_fails(refl_call_function("divide", NULL, 2, refl_ref_of(float, &player.health)),
                 REFL_ERROR_TYPE, "a variable of type int");
    assert_fails(refl_call_function("divide", NULL, 2, NULL), REFL_ERROR_ARGUMENT, "NULL");
    number = 101;
    assert_fails(refl_call_function("divide", NULL, 2, refl_ref_of(int, &number)), REFL_ERROR_RANGE,
                 "101");
    assert_ok(refl_bind(refl_ref_of(Player, &player), "level", &bound));
    assert_fails(refl_call_function("divide", NULL, 2, bound), REFL_ERROR_READONLY,
                 "divide.number");
    assert_true(number == 101 && player.level == 9);
}

static void a_returned_pointer_keeps_its_identity(void **state)
{
    (void)state;
    Player player = {0};
    const refl_ref hero = refl_ref_of(Player, &player);
    refl_ref ref = {0};
    refl_value value = {0};
    Entity *pointer = NULL;
    assert_ok(refl_call_function("same_entity", &ref, hero));
    assert_true(ref.ptr == &player && ref.type == refl_typeof(Entity));
    assert_ok(refl_call_function("same_entity", &value, hero));
    assert_true(value.ref.ptr == &player && !value.owned);
    assert_ok(refl_call_function("same_entity", refl_ref_of(Entity *, &pointer), value));
    assert_ptr_equal(pointer, &player);
    assert_ok(refl_call_function("same_entity", &ref, refl_ref_of(Entity *, &pointer)));
    assert_ptr_equal(ref.ptr, &player);
    assert_ok(refl_call_function("same_entity", &ref, NULL));
    assert_null(ref.ptr);
}

static void take_owned_results(void)
{
    char *text = NULL;
    char room[4] = "";
    refl_value value = {0};
    refl_ref made = {0};
    Item item = {refl_string_new("old"), 0};
    assert_ok(refl_call_function("copy_of", NULL, "dropped"));
    assert_ok(refl_call_function("copy_of", &text));
    assert_string_equal(text, "none");
    refl_free(text);
    assert_ok(refl_call_function("copy_of", &value, refl_value_text("abcdef", 3)));
    assert_string_equal(value.string.text, "abc");
    refl_value_fini(&value);
    assert_ok(refl_call_function("copy_of", &value, NULL));
    assert_int_equal(value.kind, REFL_VALUE_NIL);
    assert_ok(refl_call_function("copy_of", refl_ref_of(char[4], &room), "abc"));
    assert_fails(refl_call_function("copy_of", refl_ref_of(char[4], &room), "abcd"),
                 REFL_ERROR_RANGE, "result");
    assert_string_equal(room, "abc");
    assert_ok(refl_call_function("make_item", NULL, "dropped"));
    assert_ok(refl_call_function("make_item", refl_ref_of(Item, &item), "rope"));
    assert_string_equal(item.name, "rope");
    assert_ok(refl_call_function("new_item", NULL));
    assert_ok(refl_call_function("new_item", refl_ref_of(Item, &item)));
    assert_string_equal(item.name, "new");
    assert_ok(refl_call_function("new_item", &made));
    assert_ok(refl_delete(made));
    assert_ok(refl_call_function("new_item", &value));
    assert_true(value.owned);
    refl_value_fini(&value);
    assert_ok(refl_fini(refl_ref_of(Item, &item)));
}

static void owned_results_move_to_the_caller_or_are_freed(void **state)
{
    (void)state;
    take_owned_results();
    const size_t before = live_blocks();
    take_owned_results();
    assert_int_equal(live_blocks(), before);
    assert_true(refl_result_is_owned(refl_find_function("copy_of")));
    assert_true(refl_result_is_owned(refl_find_function("make_item")));
    assert_false(refl_result_is_owned(refl_find_function("name_of")));
}

static void a_borrowed_struct_is_copied(void **state)
{
    (void)state;
    char name[] = "shared";
    Item item = {0};
    shared_item.name = name;
    assert_ok(refl_call_function("peek_item", NULL));
    assert_ok(refl_call_function("peek_item", refl_ref_of(Item, &item)));
    assert_ptr_not_equal(item.name, name);
    assert_string_equal(item.name, name);
    assert_ok(refl_fini(refl_ref_of(Item, &item)));
    shared_item.name = NULL;
}

static void arrays_must_be_long_enough(void **state)
{
    (void)state;
    int four[] = {1, 2, 3, 4}, two[] = {1, 2}, result = 0;
    const refl_ref longer = refl_ref_of(int[4], &four);
    const Numbers vector = {four, 3, 4};
    refl_value list = list_up_to(3);
    assert_ok(refl_call_function("sum", &result, longer, 4));
    assert_int_equal(result, 10);
    assert_ok(refl_call_function("sum", &result, list, 2));
    assert_int_equal(result, 3);
    assert_ok(refl_call_function("sum", &result, refl_ref_of(Numbers, &vector), 3));
    assert_int_equal(result, 6);
    assert_ok(refl_call_function("sum", &result, NULL, 0));
    assert_fails(refl_call_function("sum", NULL, longer, 5), REFL_ERROR_RANGE,
                 "sum.numbers: it has 4 elements, but count is 5");
    assert_fails(refl_call_function("sum", NULL, longer, -1), REFL_ERROR_RANGE, "count is -1");
    assert_fails(refl_call_function("sum", NULL, NULL, 1), REFL_ERROR_RANGE, "0 elements");
    assert_ok(refl_call_function("third", &result, longer));
    assert_int_equal(result, 3);
    assert_ok(refl_call_function("third", &result, list));
    assert_fails(refl_call_function("third", NULL, refl_ref_of(int[2], &two)), REFL_ERROR_RANGE,
                 "too few");
    assert_fails(refl_call_function("third", NULL, refl_ref_of(int, &result)), REFL_ERROR_TYPE,
                 "third.numbers");
    refl_value_fini(&list);

    Vec3 vectors[2] = {{7, 0, 0}};
    assert_ok(refl_call_function("first_x", &result, refl_ref_of(Vec3[2], &vectors)));
    assert_int_equal(result, 7);
    char text[4] = "";
    assert_ok(refl_call_function("fill", NULL, refl_ref_of(char[4], &text), 3));
    assert_string_equal(text, "xxx");
    assert_fails(refl_call_function("fill", NULL, refl_ref_of(char[4], &text), 5), REFL_ERROR_RANGE,
                 "fill.text");
    assert_fails(refl_call_function("fill", NULL, "literal", 1), REFL_ERROR_TYPE, "writes to it");
}

static void opaque_pointers_pass_from_call_to_call(void **state)
{
    (void)state;
    int target = 0;
    refl_value handle = {0};
    refl_ref again = {0};
    assert_ok(refl_call_function("pass_secret", &handle, (void *)&target));
    assert_ok(refl_call_function("pass_secret", &again, handle));
    assert_ptr_equal(again.ptr, &target);
    assert_fails(refl_call_function("same_entity", NULL, handle), REFL_ERROR_TYPE, "Secret");

    Unreflected pair = {0};
    const refl_function *make = refl_find_function("make_unreflected");
    assert_ok(refl_call_function(make, NULL));
    assert_ok(refl_call_function(make, refl_ref_from(refl_result_type(make), &pair)));
    assert_int_equal(pair.b, 2);
    assert_fails(refl_call_function(make, &handle), REFL_ERROR_DECLARATION, "Unreflected");
}

static void values_and_types_are_arguments_too(void **state)
{
    (void)state;
    refl_value value = {0};
    const char *text = NULL;
    int number = 0;
    const refl_type *type = NULL;
    assert_ok(refl_call_function("echo", &value, "text"));
    assert_string_equal(value.string.text, "text");
    refl_value_fini(&value);
    assert_ok(refl_call_function("echo", &number, 7));
    assert_int_equal(number, 7);
    assert_fails(refl_call_function("echo", &text, "text"), REFL_ERROR_OWNERSHIP, "borrowed");
    assert_ok(refl_call_function("base_of", &type));
    assert_ptr_equal(type, refl_typeof(Entity));
    assert_fails(refl_call_function("base_of", &type, "Vec3"), REFL_ERROR_TYPE, "does not derive");
}

typedef struct attempt {
    refl_value argument, result;
} attempt;

static refl_status call_with_a_map(void *state)
{
    attempt *it = state;
    return refl_call_function("scale", &it->result, it->argument, it->argument);
}

static void check_result(void *state, bool succeeded)
{
    attempt *it = state;
    assert_int_equal(it->result.kind, succeeded ? REFL_VALUE_INSTANCE : REFL_VALUE_NIL);
    refl_value_fini(&it->result);
}

static void survives_every_failure_of_the_allocator(void **state)
{
    (void)state;
    attempt it = {.argument = map_with("x", refl_value_of(2))};
    assert_true(
        run_sweep((sweep){.operation = call_with_a_map, .check = check_result, .state = &it}) > 0);
    refl_value_fini(&it.argument);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_travel_as_refs),
        cmocka_unit_test(a_struct_argument_is_borrowed_and_checked),
        cmocka_unit_test(maps_convert_to_structs_that_are_only_read),
        cmocka_unit_test(a_result_never_dangles_in_what_a_converted_argument_owned),
        cmocka_unit_test(out_parameters_write_the_callers_variable),
        cmocka_unit_test(a_returned_pointer_keeps_its_identity),
        cmocka_unit_test(owned_results_move_to_the_caller_or_are_freed),
        cmocka_unit_test(a_borrowed_struct_is_copied),
        cmocka_unit_test(arrays_must_be_long_enough),
        cmocka_unit_test(opaque_pointers_pass_from_call_to_call),
        cmocka_unit_test(values_and_types_are_arguments_too),
        cmocka_unit_test(survives_every_failure_of_the_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
