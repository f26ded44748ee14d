/// One header in many files gives one type, and different types of one name stay apart.
#include "core/layout.h"
#include "test_files/shared.h"

static const refl_type *first_member(const refl_type *type)
{
    return refl_property_type(&type->properties[0]);
}

static void one_header_gives_one_type(void **state)
{
    (void)state;
    assert_non_null(refl_typeof(Shared));
    assert_ptr_equal(seen_on_the_left().shared, refl_typeof(Shared));
    assert_ptr_equal(seen_on_the_right().shared, refl_typeof(Shared));
    assert_ptr_equal(seen_on_the_right().color, refl_typeof(Color));
    assert_ptr_equal(refl_find_type("Shared"), refl_typeof(Shared));
    assert_ptr_equal(refl_find_type("SharedList"), type_of(Shared, "children"));
    const refl_ref made = refl_new(seen_on_the_left().shared);
    assert_int_equal(((Shared *)made.ptr)->plain, 7);
    assert_text(made, "",
                "{name: \"shared\", color: GREEN, size: 0.5, bit: 0, next: null, children: []}");
    assert_ok(refl_delete(made));
}

static size_t count_named(const char *name)
{
    const refl_type *types[64];
    const size_t count = refl_list_types(NULL, types, 64);
    size_t named = 0;
    assert_in_range(count, 1, 64);
    for (size_t i = 0; i < count; i++)
        named += strcmp(types[i]->name, name) == 0;
    return named;
}

static void an_ambiguous_name_finds_nothing(void **state)
{
    (void)state;
    assert_null(refl_find_type("Node"));
    assert_null(refl_find_type("struct Holder"));
    assert_null(refl_find_type("Node *"));
    assert_int_equal(count_named("Node"), 2);
    assert_int_equal(count_named("Outer"), 2);
    assert_int_equal(count_named("Shared"), 1);
    assert_ok(refl_check_types());
}

static void assert_own_types(Seen seen, const char *member)
{
    assert_string_equal(seen.node->properties[0].name, member);
    assert_ptr_equal(first_member(seen.holder), seen.node);
    assert_ptr_equal(refl_element_type(first_member(seen.outer)), seen.holder);
    assert_ptr_equal(refl_element_type(first_member(seen.link)), seen.node);
    assert_ptr_equal(refl_element_type(seen.nodes), seen.node);
    assert_ptr_equal(seen.derived->base, seen.node);
    assert_ptr_equal(refl_property_type(&seen.outer->properties[1]), refl_typeof(Shared));
}

static void each_file_sees_its_own_type_at_any_depth(void **state)
{
    (void)state;
    assert_own_types(seen_on_the_left(), "left");
    assert_own_types(seen_on_the_right(), "right");
}

static void assert_own_numbers(Seen seen, int number)
{
    assert_int_equal(seen.level->constants[0].value, number);
    assert_int_equal(first_member(seen.uses_level)->constants[0].value, number);
    assert_int_equal(seen.sized->properties[0].size, number);
    assert_true(seen.ranged->properties[0].range->maximum == number);
    int preset = 0;
    assert_ok(refl_init(refl_ref_from(seen.preset, &preset)));
    assert_int_equal(preset, number);
}

static void types_may_differ_only_in_a_constant(void **state)
{
    (void)state;
    assert_own_numbers(seen_on_the_left(), 1);
    assert_own_numbers(seen_on_the_right(), 2);
}

static void types_may_differ_only_in_a_typedef(void **state)
{
    (void)state;
    assert_ptr_equal(first_member(seen_on_the_left().typed), refl_typeof(int));
    assert_ptr_equal(first_member(seen_on_the_right().typed), refl_typeof(float));
}

static void types_may_differ_only_in_a_default_string(void **state)
{
    (void)state;
    const char *name = NULL;
    assert_ok(refl_init(refl_ref_from(seen_on_the_left().named, &name)));
    assert_string_equal(name, "1");
    assert_ok(refl_init(refl_ref_from(seen_on_the_right().named, &name)));
    assert_string_equal(name, "2");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_header_gives_one_type),
        cmocka_unit_test(an_ambiguous_name_finds_nothing),
        cmocka_unit_test(each_file_sees_its_own_type_at_any_depth),
        cmocka_unit_test(types_may_differ_only_in_a_constant),
        cmocka_unit_test(types_may_differ_only_in_a_typedef),
        cmocka_unit_test(types_may_differ_only_in_a_default_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
