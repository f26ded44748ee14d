// A number in a patch gives just what it gives in a file.
#include "patching.h"

// clang-format off
REFL_VECTOR(Floats, float);
REFL_STRUCT(Numbers,
    REFL_PROPERTY(float, single);
    REFL_PROPERTY(double, real);
    REFL_PROPERTY(int64_t, whole);
    REFL_PROPERTY(uint64_t, natural);
    REFL_PROPERTY(refl_value, any);
    REFL_PROPERTY(Floats, list);
);
// clang-format on

static void assert_alike(const char *key, const char *number, const char *form)
{
    char file[256], operations[512];
    const refl_ref loaded = refl_new(refl_typeof(Numbers)), patched = refl_clone(loaded);
    snprintf(file, sizeof file, "{'%s':%s}", key, number);
    const refl_status status = refl_json_read(loaded, quoted(file), strlen(file), NULL);
    if (strcmp(form, "whole") == 0)
        snprintf(operations, sizeof operations, "[{'op':'add','path':'','value':%s}]", file);
    else if (strcmp(form, "member") == 0)
        snprintf(operations, sizeof operations, "[{'op':'add','path':'/%s','value':%s}]", key,
                 number);
    else
        snprintf(operations, sizeof operations,
                 "[{'op':'add','path':'/x','value':[%s]},{'op':'copy','from':'/x','path':'/y'},"
                 "{'op':'%s','from':'/y/0','path':'/%s'},"
                 "{'op':'remove','path':'/x'},{'op':'remove','path':'/y'}]",
                 number, form, key);
    assert_int_equal(patch(patched, operations), status);
    assert_true(refl_equal(loaded, patched));
    refl_delete(loaded);
    refl_delete(patched);
}

static void every_route_gives_the_bits_of_a_read(void **state)
{
    (void)state;
    static const char *const keys[] = {"single", "real", "whole", "natural", "any", "list"};
    static const char *const forms[] = {"whole", "member", "move", "copy"};
    static const char *const numbers[] = {
        "1.000000059604644775390625", // halfway between two floats
        "1.0000000596046447753906250000001",
        "1.0000000596046447753906249999999",
        "[1.000000178813934326171874999999, 1.000000178813934326171875]",
        "7.00649232162408535461864791644958065640130970938257885878534141944895541342930301e-46",
        "3.4028235677973366e38",
        "340282356779733661637539395458142568447",
        "9007199254740993.0",
        "18446744073709551615.0",
        "-9223372036854775809",
        "1.00000000000000000001",
        "1e-400",
        "-0",
        "25e2"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++)
            for (size_t f = 0; f < sizeof forms / sizeof *forms; f++)
                assert_alike(keys[k], numbers[n], forms[f]);
}

static void a_number_is_rounded_once(void **state)
{
    (void)state;
    Numbers numbers = {0};
    assert_ok(patch(refl_ref_of(Numbers, &numbers),
                    "[{'op':'add','path':'/single','value':1.0000000596046447753906249999999},"
                    "{'op':'add','path':'/any','value':0.5},"
                    "{'op':'add','path':'/whole','value':9007199254740993.0}]"));
    assert_true(numbers.single == 1 && numbers.whole == INT64_C(9007199254740993));
    assert_true(!numbers.any.unterminated && !numbers.any.property);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_route_gives_the_bits_of_a_read),
        cmocka_unit_test(a_number_is_rounded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
