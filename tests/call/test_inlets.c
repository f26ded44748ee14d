// Every way into a function takes exactly the numbers that refl_set takes, and keeps their values.
#define REFL_OPTIMIZING 1
#include "game.h"

#include <float.h>
#include <math.h>

REFL_ENUM(Depth, REFL_CONSTANT(DEEP) = -2, REFL_CONSTANT(SHALLOW), REFL_CONSTANT(LEVEL),
          REFL_CONSTANT(HIGH) = 300);
REFL_ENUM(Byte, REFL_CONSTANT(BYTE_LAST) = 255, REFL_CONSTANT(BYTE_PAST));
REFL_FLAGS(Doors, REFL_CONSTANT(FRONT) = 1, REFL_CONSTANT(BACK) = 2, REFL_CONSTANT(ROOF) = 8);

// clang-format off
#define CASES(X) \
    X(bool, yes, REFL_DOC("")) X(bool, surely, REFL_RANGE(1, 1)) \
    X(signed char, tiny, REFL_DOC("")) X(unsigned char, byte, REFL_RANGE(1, 200)) \
    X(short, small, REFL_RANGE(-2, 3)) X(int, whole, REFL_DOC("")) X(unsigned, natural, REFL_DOC("")) \
    X(int, rounded, REFL_RANGE(0.5, 2.5)) X(int64_t, wide, REFL_DOC("")) X(uint64_t, vast, REFL_DOC("")) \
    X(float, narrow, REFL_DOC("")) X(float, tenth, REFL_RANGE(0.1, 3)) X(float, unit, REFL_RANGE(-1, 1)) \
    X(double, real, REFL_DOC("")) X(double, skewed, REFL_RANGE(-1, 255)) \
    X(double, negative, REFL_RANGE(-3, -1)) X(long double, longest, REFL_DOC("")) \
    X(Depth, depth, REFL_DOC("")) X(Team, team, REFL_DOC("")) X(Doors, doors, REFL_DOC("")) \
    X(int, partly, REFL_RANGE(0, 2.5)) X(double, open, REFL_RANGE(0, INFINITY)) \
    X(Depth, between, REFL_RANGE(1, 300)) X(uint8_t, code, REFL_AS(Byte)) X(Depth, upper, REFL_RANGE(-1, 300))
// clang-format on

#define PROPERTY(type, name, attribute) REFL_PROPERTY(type, name, attribute);
REFL_STRUCT(Record, CASES(PROPERTY));

/// The neighbours show whether an argument spills over.
#define METHOD(type, name, attribute)                                           \
    static REFL_METHOD(Record, bool, name, REFL_PARAM(char, before),            \
                       REFL_PARAM(type, x, attribute), REFL_PARAM(char, after)) \
    {                                                                           \
        self->name = x;                                                         \
        return before == 'a' && after == 'z';                                   \
    }
CASES(METHOD)

static Record got, wanted;

static void assert_like_set(const char *name, refl_value x, refl_status status, bool intact)
{
    const refl_ref expected = refl_ref_of(Record, &wanted);
    assert_int_equal(status, refl_set(expected, name, x));
    assert_true(status != REFL_OK || intact);
    assert_true(refl_equal(refl_ref_of(Record, &got), expected));
    got = wanted = (Record){0};
}

static void try_value(const refl_function *method, refl_value x)
{
    const refl_ref self = refl_ref_of(Record, &got);
    const refl_value values[] = {refl_value_of('a'), x, refl_value_of('z')};
    const refl_value shuffled[] = {values[0], values[2], x};
    refl_value intact = {0};
    refl_status status = refl_call_values(method, self, &intact, values, 3);
    assert_like_set(method->name, x, status, intact.boolean);
    intact.boolean = false;
    status =
        refl_call_named(method, self, &intact, shuffled, (const char *[]){NULL, "after", "x"}, 3);
    assert_like_set(method->name, x, status, intact.boolean);
}

#define TRY(method, x)                                                                      \
    do {                                                                                    \
        bool intact = false;                                                                \
        const refl_status status =                                                          \
            refl_call(refl_ref_of(Record, &got), method, &intact, (char)'a', x, (char)'z'); \
        assert_like_set((method)->name, refl_value_of(x), status, intact);                  \
        try_value(method, refl_value_of(x));                                                \
    } while (0)

static void try_numbers(const refl_function *method)
{
    static const int64_t edges[] = {0,   3,     8,        128,       200,        256,
                                    300, 32768, 16777217, INT32_MAX, UINT32_MAX, INT64_MAX - 1};
    static const double reals[] = {0, 0.0999, 0.1,     0.5,  1,       1.0000001,
                                   3, 255.5,  FLT_MAX, 1e39, DBL_MAX, INFINITY};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        for (int step = -1; step <= 1; step++) {
            TRY(method, edges[i] + step);
            TRY(method, -edges[i] + step);
        }
    }
    for (size_t i = 0; i < 2 * (sizeof reals / sizeof *reals); i++)
        TRY(method, i % 2 ? reals[i / 2] : -reals[i / 2]);
    for (int i = -3; i < 12; i++)
        TRY(method, i);
    TRY(method, UINT64_MAX);
    TRY(method, (bool)true);
}

static void arguments_convert_as_properties_do(void **state)
{
    (void)state;
    static const char *const texts[] = {"DEEP", "HIGH",       "BYTE_LAST", "BYTE_PAST",
                                        "ROOF", "FRONT|BACK", "TEAM_RED",  ""};
    const refl_type *type = refl_typeof(Record);
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_function *method = refl_require_function(type, type->properties[i].name);
        assert_non_null(method);
        try_numbers(method);
        for (size_t t = 0; t < sizeof texts / sizeof *texts; t++)
            TRY(method, texts[t]);
        try_value(method, refl_value_of(NULL));
        try_value(method, refl_value_of(refl_ref_of(Depth, &(Depth){LEVEL})));
    }
}

static void nan_passes_only_without_a_range(void **state)
{
    (void)state;
    const refl_ref self = refl_ref_of(Record, &got);
    assert_fails(refl_call(self, "unit", NULL, 'a', NAN, 'z'), REFL_ERROR_RANGE, "unit.x");
    assert_ok(refl_call(self, "narrow", NULL, 'a', (double)NAN, 'z'));
    assert_true(isnan(got.narrow));
    got = (Record){0};
}

static REFL_FUNCTION(double, blend, REFL_PARAM(char, a), REFL_PARAM(int, b, REFL_DEFAULT(20)),
                     REFL_PARAM(double, c, REFL_DEFAULT(300)),
                     REFL_PARAM(short, d, REFL_DEFAULT(4000)),
                     REFL_PARAM(double, e, REFL_DEFAULT(0.5)))
{
    return a + b + c + d + e;
}

static void any_number_of_defaults_may_follow(void **state)
{
    (void)state;
    double sums[5] = {0};
    assert_ok(refl_call_function("blend", &sums[0], (char)1));
    assert_ok(refl_call_function("blend", &sums[1], (char)1, 30));
    assert_ok(refl_call_function("blend", &sums[2], (char)1, 30, 400.0));
    assert_ok(refl_call_function("blend", &sums[3], (char)1, 30, 400.0, (short)5000));
    assert_ok(refl_call_function("blend", &sums[4], (char)1, 30, 400.0, (short)5000, 0.25));
    assert_memory_equal(sums, ((double[]){4321.5, 4331.5, 4431.5, 5431.5, 5431.25}), sizeof sums);
}

REFL_STRUCT(Sparse, REFL_PROPERTY(int, shown); int plain;);

static refl_status read_plain(void *user, void *self, void *arguments, void *result)
{
    (void)user;
    (void)self;
    *(int *)result = ((const Sparse *)arguments)->plain;
    return REFL_OK;
}

static void a_plain_member_of_a_signature_arrives_as_zero(void **state)
{
    (void)state;
    const refl_function *function =
        refl_add_function(&(refl_function_options){.name = "sparse",
                                                   .thunk = read_plain,
                                                   .signature = refl_typeof(Sparse),
                                                   .result = refl_typeof(int)});
    int plain = 1;
    assert_ok(refl_call_function(function, &plain, -1));
    assert_int_equal(plain, 0);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_convert_as_properties_do),
        cmocka_unit_test(nan_passes_only_without_a_range),
        cmocka_unit_test(any_number_of_defaults_may_follow),
        cmocka_unit_test(a_plain_member_of_a_signature_arrives_as_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
