// Every kind of scalar keeps its limits by each of the quick ways in and out.
#include "harness.h"

// clang-format off
#define SCALARS(X)                                                                          \
    X(i8, int8_t) X(i16, int16_t) X(i32, int32_t) X(i64, int64_t) X(u8, uint8_t)            \
    X(u16, uint16_t) X(u32, uint32_t) X(u64, uint64_t) X(single, float) X(real, double)     \
    X(truth, bool)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MEMBERS(name, T)    \
    REFL_PROPERTY(T, name); \
    REFL_PROPERTY(T[2], name##_list);
#define RANGED(name, T)                       \
    REFL_PROPERTY(T, name, REFL_RANGE(1, 9)); \
    REFL_PROPERTY(T[2], name##_list, REFL_RANGE(1, 9));

REFL_STRUCT(Gauges,
    SCALARS(MEMBERS)
    REFL_PROPERTY(char *, text, REFL_OWNED);
    REFL_PROPERTY(Words, text_list);
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(Team[2], team_list);
);
REFL_STRUCT(Dials, RANGED(i32, int32_t) RANGED(single, float) RANGED(real, double));
REFL_VECTOR(GaugesList, Gauges);
REFL_STRUCT(Panel,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Gauges, gauges);
    REFL_PROPERTY(Gauges, sealed, REFL_READONLY);
    REFL_PROPERTY(GaugesList, list);
);
REFL_STRUCT(FineGauges, REFL_BASE(Gauges, gauges););

/// Methods with one argument take another way than those with two.
#define ECHO(Owner, name, T, ...)                                            \
    static REFL_METHOD(Owner, T, one_##name, REFL_PARAM(__VA_ARGS__))        \
    {                                                                        \
        return x;                                                            \
    }                                                                        \
    static REFL_CONST_METHOD(Owner, T, two_##name, REFL_PARAM(bool, echoes), \
                             REFL_PARAM(__VA_ARGS__))                        \
    {                                                                        \
        return echoes ? x : 0;                                               \
    }
#define PLAIN_ECHO(name, T) ECHO(Gauges, name, T, T, x)
SCALARS(PLAIN_ECHO)
ECHO(Dials, i32, int32_t, int32_t, x, REFL_RANGE(1, 9))
ECHO(Dials, single, float, float, x, REFL_RANGE(1, 9))
ECHO(Dials, real, double, double, x, REFL_RANGE(1, 9))
// NOLINTEND(bugprone-macro-parentheses)

static REFL_CONST_METHOD(Gauges, size_t, measure, REFL_PARAM(const char *, text, REFL_DEFAULT("")))
{
    return text ? strlen(text) : 99;
}

static REFL_CONST_METHOD(Gauges, uint64_t, all_but, REFL_PARAM(int, bits, REFL_DEFAULT(0)))
{
    return ~(uint64_t)bits;
}

static REFL_METHOD(Gauges, void, add, REFL_PARAM(int, amount, REFL_DEFAULT(1)))
{
    self->i32 += amount;
}

static REFL_METHOD(FineGauges, void, add, REFL_PARAM(int, amount, REFL_DEFAULT(1)))
{
    self->gauges.i32 += 100 * amount;
}

REFL_OVERRIDABLE_METHOD(Gauges, int, poll, REFL_PARAM(int, channel, REFL_DEFAULT(0)))
{
    return channel;
}

TEST(limits_hold_in_members_elements_and_arguments)
{
    run_file("scalars.lua");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {IN_LUA(limits_hold_in_members_elements_and_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
