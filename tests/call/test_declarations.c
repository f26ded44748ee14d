// Declarations in headers, in several files and in C++, and wrong ones.
#include "test_declarations/shared.h"

typedef struct Unknown Unknown;

static REFL_FUNCTION(int, helper)
{
    return 2;
}

REFL_INTERFACE(Named);
REFL_INTERFACE_CONST_METHOD(Named, int, rank, REFL_PARAM(int, among));
REFL_STRUCT(Lacking, REFL_TYPE(REFL_IMPLEMENTS(Named)); int plain;);
REFL_STRUCT(OtherType, REFL_TYPE(REFL_IMPLEMENTS(Named)); int plain;);
REFL_STRUCT(NotConst, REFL_TYPE(REFL_IMPLEMENTS(Named)); int plain;);
REFL_STRUCT(Confused, REFL_TYPE(REFL_IMPLEMENTS(Vec3)); int plain;);

REFL_CONST_METHOD(OtherType, int, rank, REFL_PARAM(long, among))
{
    return (int)among;
}

REFL_METHOD(NotConst, int, rank, REFL_PARAM(int, among))
{
    return among;
}

static int of_number(int n)
{
    return n;
}

static int of_text(const char *text)
{
    return *text;
}

REFL_DESCRIBE_STATIC_METHOD(Vec3, int, bad_default, of_number,
                            REFL_PARAM(int, n, REFL_DEFAULT(0.5)));
REFL_DESCRIBE_STATIC_METHOD(Vec3, int, bad_out, of_number, REFL_PARAM(int, n, REFL_OUT));
REFL_DESCRIBE_STATIC_METHOD(Vec3, int, const_out, of_text,
                            REFL_PARAM(const char *, text, REFL_OUT));
REFL_DESCRIBE_STATIC_METHOD(Vec3, int, bad_owned, of_text,
                            REFL_PARAM(const char *, text, REFL_OWNED));
REFL_DESCRIBE_STATIC_METHOD(Vec3, int, bad_result, of_number, REFL_PARAM(int, n), REFL_OWNED);
REFL_DESCRIBE_STATIC_METHOD(Unknown, int, early, of_number, REFL_PARAM(int, n));

// This runs first, while nothing has been built.
static void building_survives_every_failure_of_the_allocator(void **state)
{
    (void)state;
    size_t failures = 0;
    int result = 0;
    for (bool failed = true; failed; failures += failed) {
        fail_allocation(failures / 4 + 1, true);
        const refl_status status = refl_call_function("subtract", &result, 5);
        failed = allocations_recover() && status != REFL_OK;
        assert_int_equal(status, failed ? REFL_ERROR_MEMORY : REFL_OK);
    }
    assert_true(failures > 0);
    assert_int_equal(result, 4);
}

static void a_function_that_many_files_declare_is_one(void **state)
{
    (void)state;
    const Vec3 v = {1, 2, 3};
    int result = 0;
    assert_ok(refl_call_function("negated", &result, 3));
    assert_int_equal(result, -3);
    assert_ok(refl_call_function("defined_in_cpp", &result, refl_ref_of(Vec3, &v)));
    assert_int_equal(result, 2);
    assert_ptr_equal(call_from_cpp(), refl_find_function("negated"));
    assert_int_equal(refl_list_methods(refl_typeof(Entity), NULL, 0), 1);
    assert_int_equal(refl_list_functions(NULL, 0), 9);
}

static void different_functions_of_one_name_are_ambiguous(void **state)
{
    (void)state;
    int result = 0;
    assert_null(refl_find_function("helper"));
    assert_fails(refl_call_function("helper", &result), REFL_ERROR_NOT_FOUND,
                 "helper: several different functions");
}

static void describes_the_c_library(void **state)
{
    (void)state;
    refl_value block = {0};
    int result = 0;
    assert_ok(refl_call_function("isdigit", &result, '7'));
    assert_int_not_equal(result, 0);
    assert_ok(refl_call_function("malloc", &block, 16));
    assert_int_equal(block.kind, REFL_VALUE_INSTANCE);
    assert_ok(refl_call_function("free", NULL, block));
    assert_declared_as(refl_find_function("fputs"), "int fputs(const char *text, FILE *stream)");
}

static void passes_function_pointers_and_arrays(void **state)
{
    (void)state;
    const refl_function *function = refl_find_function("apply");
    const refl_type *pointer = refl_property_type(&refl_signature(function)->properties[0]);
    int (*callback)(int) = negated;
    float grid[2][2] = {{0, 0}, {0, 4}};
    const char *words[] = {"abc"};
    int result = 0;
    assert_ok(refl_call_function(function, &result, refl_ref_from(pointer, &callback),
                                 refl_ref_of(float[2][2], &grid),
                                 refl_ref_of(const char *[1], &words)));
    assert_int_equal(result, -7);
}

static void assert_wrong(const char *name, const char *why)
{
    assert_null(refl_find_method(refl_typeof(Vec3), name));
    assert_fails(refl_call_static(refl_typeof(Vec3), name, NULL, 1), REFL_ERROR_DECLARATION, why);
}

static void a_wrong_declaration_names_its_fault(void **state)
{
    (void)state;
    assert_wrong("bad_default", "Vec3.bad_default.n: wrong default");
    assert_wrong("bad_out", "Vec3.bad_out.n: REFL_OUT needs a pointer");
    assert_wrong("const_out", "REFL_OUT needs a pointer to what is not const");
    assert_wrong("bad_owned", "arguments are borrowed");
    assert_wrong("bad_result", "REFL_OWNED needs a pointer");
    assert_fails(refl_check_functions(), REFL_ERROR_DECLARATION, "bad_default");
    assert_int_equal(refl_list_methods(refl_typeof(Vec3), NULL, 0), 0);
}

static void a_false_claim_of_an_interface_is_found(void **state)
{
    (void)state;
    const refl_type *named = refl_typeof(Named);
    OtherType other = {0};
    assert_false(refl_implements(refl_typeof(Lacking), named));
    assert_error(REFL_ERROR_DECLARATION, "Lacking lacks int Named.rank(int among) const");
    assert_fails(refl_check_implements(refl_typeof(OtherType), named), REFL_ERROR_DECLARATION,
                 "differs");
    assert_fails(refl_check_implements(refl_typeof(NotConst), named), REFL_ERROR_DECLARATION,
                 "differs");
    assert_fails(refl_check_implements(refl_typeof(Confused), named), REFL_ERROR_DECLARATION,
                 "no REFL_INTERFACE");
    assert_fails(
        refl_call(refl_ref_of(OtherType, &other), refl_find_method(named, "rank"), NULL, 1),
        REFL_ERROR_DECLARATION, "differs");
}

static void a_method_waits_for_its_type(void **state)
{
    (void)state;
    const refl_type *late = refl_build_struct(&(refl_struct_spec){.name = "Unknown"});
    int result = 0;
    assert_non_null(late);
    assert_ok(refl_call_static(late, "early", &result, 3));
    assert_int_equal(result, 3);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(building_survives_every_failure_of_the_allocator),
        cmocka_unit_test(a_function_that_many_files_declare_is_one),
        cmocka_unit_test(different_functions_of_one_name_are_ambiguous),
        cmocka_unit_test(describes_the_c_library),
        cmocka_unit_test(passes_function_pointers_and_arrays),
        cmocka_unit_test(a_wrong_declaration_names_its_fault),
        cmocka_unit_test(a_false_claim_of_an_interface_is_found),
        cmocka_unit_test(a_method_waits_for_its_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
