/// Declarations from empty to very long.
#include "core/layout.h"

#include <stdio.h>

// clang-format off
#define TIMES_5(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4)
#define TIMES_10(X, n) TIMES_5(X, n) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define TIMES_50(X, n) TIMES_10(X, n##0) TIMES_10(X, n##1) TIMES_10(X, n##2) TIMES_10(X, n##3) TIMES_10(X, n##4)
#define TIMES_100(X, n) TIMES_50(X, n) TIMES_10(X, n##5) TIMES_10(X, n##6) TIMES_10(X, n##7) TIMES_10(X, n##8) TIMES_10(X, n##9)
#define TIMES_500(X, n) TIMES_100(X, n##0) TIMES_100(X, n##1) TIMES_100(X, n##2) TIMES_100(X, n##3) TIMES_100(X, n##4)
#define TIMES_1500(X, n) TIMES_500(X, n##0) TIMES_100(X, n##05) TIMES_100(X, n##06) TIMES_100(X, n##07) \
    TIMES_100(X, n##08) TIMES_100(X, n##09) TIMES_500(X, n##1)
#define MEMBER(name) REFL_PROPERTY(short, name);
#define CONSTANT(name) REFL_CONSTANT(name),
#define LONG_MEMBER(start) REFL_PROPERTY(short, start##_and_an_end_that_every_one_of_them_shares);
// clang-format on

REFL_STRUCT(Empty, );
REFL_STRUCT(AllPlain, int plain;);
REFL_STRUCT(Many, TIMES_50(MEMBER, m) TIMES_10(MEMBER, m5) TIMES_5(MEMBER, m6));
REFL_STRUCT(Most, TIMES_1500(MEMBER, m));
REFL_STRUCT(Alike, TIMES_100(LONG_MEMBER, a_start_that_every_one_of_them_shares_));
REFL_ENUM(Codes, TIMES_1500(CONSTANT, CODE_));

static void no_members(void **state)
{
    (void)state;
    assert_int_equal(refl_typeof(Empty)->property_count, 0);
    assert_int_equal(refl_typeof(Empty)->size, sizeof(Empty));
    AllPlain plain = {1};
    const refl_ref ref = refl_ref_of(AllPlain, &plain);
    assert_int_equal(ref.type->property_count, 0);
    assert_null(refl_find_property(ref.type, "plain"));
    assert_fails(refl_set(ref, "plain", 2), REFL_ERROR_NOT_FOUND, "plain");
    assert_fails(refl_set(ref, 0, 2), REFL_ERROR_INDEX, "0 properties");
    assert_text(ref, "", "{}");
    assert_ok(refl_init(ref));
    assert_int_equal(plain.plain, 0);
}

/// Checks a struct of shorts that are named `start`, a number of `digits` digits, and `end`.
static void assert_numbered(const refl_type *type, size_t count, const char *start, int digits,
                            const char *end)
{
    char name[128];
    const refl_ref ref = refl_new(type);
    assert_int_equal(type->property_count, count);
    assert_int_equal(type->size, count * sizeof(short));
    for (size_t i = 0; i < count; i++) {
        snprintf(name, sizeof name, "%s%0*zu%s", start, digits, i, end);
        assert_ptr_equal(refl_find_property(type, name), &type->properties[i]);
        assert_int_equal(type->properties[i].offset, i * sizeof(short));
        assert_ok(refl_set(ref, name, i));
        assert_int_equal(((short *)ref.ptr)[i], i);
        name[strlen(start)] = 'x';
        assert_null(refl_find_property(type, name));
    }
    assert_ok(refl_delete(ref));
}

static void many_members(void **state)
{
    (void)state;
    assert_numbered(refl_typeof(Many), 65, "m", 2, "");
    assert_numbered(refl_typeof(Most), 1500, "m", 4, "");
    assert_member(Most, m1499, REFL_KIND_INT);
}

static void long_names_that_differ_only_in_the_middle(void **state)
{
    (void)state;
    assert_numbered(refl_typeof(Alike), 100, "a_start_that_every_one_of_them_shares_", 2,
                    "_and_an_end_that_every_one_of_them_shares");
    Alike alike = {0};
    assert_ptr_equal(
        refl_ptr(
            short, refl_ref_of(Alike, &alike),
            "a_start_that_every_one_of_them_shares_42_and_an_end_that_every_one_of_them_shares"),
        &alike.a_start_that_every_one_of_them_shares_42_and_an_end_that_every_one_of_them_shares);
}

static void many_constants(void **state)
{
    (void)state;
    const refl_type *type = refl_typeof(Codes);
    assert_int_equal(type->constant_count, 1500);
    for (int i = 0; i < 1500; i++) {
        char name[32];
        snprintf(name, sizeof name, "CODE_%04d", i);
        assert_int_equal(type->constants[i].value, i);
        assert_ptr_equal(refl_find_constant(type, name), &type->constants[i]);
        assert_ptr_equal(refl_find_constant_by_value(type, i), &type->constants[i]);
    }
    assert_null(refl_find_constant_by_value(type, 1500));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_members),
        cmocka_unit_test(many_members),
        cmocka_unit_test(long_names_that_differ_only_in_the_middle),
        cmocka_unit_test(many_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
