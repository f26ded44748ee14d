// What refl_generate makes of every shape of C declaration, with ALL and a side file.
#include "fixtures/shapes.h"
#include "support/testing.h"

int twice(int number)
{
    return 2 * number;
}

static const refl_type *type_of(const char *member)
{
    const refl_property *property = refl_find_property(refl_find_type("Everything"), member);
    assert_non_null(property);
    return refl_property_type(property);
}

static void typedefs_lead_to_one_descriptor(void **state)
{
    (void)state;
    assert_ok(refl_check_types());
    assert_ok(refl_check_functions());
    const refl_type *point = refl_find_type("point_t");
    assert_non_null(point);
    assert_ptr_equal(refl_typeof(struct point_s), point);
    assert_ptr_equal(type_of("origin"), point);
    assert_ptr_equal(type_of("tagged"), point);
    assert_ptr_equal(refl_element_type(type_of("pointer")), point);
    assert_ptr_equal(refl_element_type(refl_element_type(type_of("positions"))), point);
    assert_ptr_equal(type_of("matrix"), refl_typeof(float[4][4]));
    assert_ptr_equal(refl_element_type(type_of("row")), refl_typeof(float[4]));
    assert_ptr_equal(refl_element_type(refl_element_type(type_of("ports"))),
                     refl_typeof(unsigned short));
    assert_ptr_equal(refl_element_type(type_of("head")), refl_find_type("Node"));
    assert_non_null(refl_find_property(refl_element_type(type_of("boxed")), "weight"));
    assert_int_equal(type_of("padding")->length, 3 * sizeof(void *));
    assert_int_equal(type_of("handlers")->length, 3);
}

static void every_kind_of_member_can_be_written(void **state)
{
    (void)state;
    struct Everything all = {0};
    const refl_ref ref = refl_ref_of(struct Everything, &all);
    assert_ok(refl_set(ref, "sizes[1].scale.unit", 'm'));
    assert_ok(refl_set(ref, "state", "ON"));
    assert_ok(refl_set(ref, "level", "LOW"));
    assert_ok(refl_set(ref, "other_half", 3));
    assert_ok(refl_set(ref, "number.real", 1.5));
    assert_ok(refl_set(ref, "mode", 5));
    assert_ok(refl_set(ref, "delta", -16));
    assert_ok(refl_set(ref, "action.code", 9));
    assert_true(all.sizes[1].scale.unit == 'm' && all.state == ON && all.level == LOW);
    assert_true(all.other_half == 3 && all.number.real == 1.5f && all.action.code == 9);
    assert_true(all.mode == 5 && all.delta == -16 && !all.ready && !all.done);
    assert_int_not_equal(refl_set(ref, "title", "const"), REFL_OK);
}

static void foreign_pointers_are_not_owned(void **state)
{
    (void)state;
    const refl_type *type = refl_find_type("Everything");
    assert_true(type->property_count > 30);
    for (size_t i = 0; i < type->property_count; i++)
        assert_false(refl_property_type(&type->properties[i])->flags & REFL_FLAG_OWNED);
}

static void the_side_file_adds_attributes(void **state)
{
    (void)state;
    point_t point = {0};
    const refl_ref ref = refl_ref_of(point_t, &point);
    assert_fails(refl_set(ref, "y", 11), REFL_ERROR_RANGE, "10");
    assert_string_equal(refl_category(&ref.type->properties[0]), "plane");
    assert_int_equal(refl_find_property(refl_find_type("Message"), "text")->kind,
                     REFL_KIND_SEQUENCE);
    assert_int_equal(refl_required_count(refl_find_function("apply")), 1);
}

static void functions_are_called_or_skipped(void **state)
{
    (void)state;
    int result = 0;
    assert_ok(refl_call_function("twice", &result, 21));
    assert_int_equal(result, 42);
    int values[3] = {1, 2, 3};
    assert_ok(refl_call_function("sum", &result, refl_ref_from(refl_typeof(int[3]), values)));
    assert_int_equal(result, 6);
    assert_null(refl_find_function("log_line"));
    assert_null(refl_find_function("log_list"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typedefs_lead_to_one_descriptor),
        cmocka_unit_test(every_kind_of_member_can_be_written),
        cmocka_unit_test(foreign_pointers_are_not_owned),
        cmocka_unit_test(the_side_file_adds_attributes),
        cmocka_unit_test(functions_are_called_or_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
