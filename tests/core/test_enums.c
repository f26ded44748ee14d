/// Enums and flags of every size and sign, to names and back.
#define _POSIX_C_SOURCE 200809L
#include "core/layout.h"

#include <fcntl.h>
#include <limits.h>

REFL_ENUM(Team,
    REFL_TYPE(REFL_DOC("Sides")),
    REFL_CONSTANT(TEAM_RED),
    TEAM_UNUSED,
    REFL_CONSTANT(TEAM_GREEN),
    REFL_CONSTANT(TEAM_BLUE, REFL_DOC("The visitors"), REFL_HIDDEN) = 5,
    REFL_CONSTANT(TEAM_AWAY) = TEAM_BLUE,
    TEAM_COUNT
);
REFL_ENUM(Sign, REFL_CONSTANT(SIGN_LEAST) = INT_MIN, REFL_CONSTANT(SIGN_MINUS) = -1,);
REFL_ENUM(Tiny, REFL_TYPE(REFL_PACKED), REFL_CONSTANT(TINY_MOST) = 255);
REFL_ENUM(Short, REFL_TYPE(REFL_PACKED), REFL_CONSTANT(SHORT_LOW) = -300);
REFL_ENUM(High, REFL_CONSTANT(HIGH_BIT) = 0x80000000U);
REFL_ENUM(Long, REFL_CONSTANT(LONG_LEAST) = INT64_MIN, REFL_CONSTANT(LONG_MOST) = INT64_MAX);
REFL_ENUM(Huge, REFL_CONSTANT(HUGE_MOST) = UINT64_MAX);
REFL_FLAGS(Access,
    REFL_CONSTANT(READ) = 1, REFL_CONSTANT(WRITE) = 2, REFL_CONSTANT(BOTH) = READ | WRITE,
    REFL_CONSTANT(RUN) = 8, REFL_CONSTANT(TOP) = 1U << 31
);

typedef enum {
    AXIS_X,
    AXIS_Y,
    AXIS_Z
} Axis;
enum state {
    STATE_IDLE = 3
};
typedef int OpenFlags;
REFL_DESCRIBE_ENUM(Axis, REFL_CONSTANT(AXIS_Z), REFL_CONSTANT(AXIS_X));
REFL_DESCRIBE_ENUM(enum state, REFL_CONSTANT(STATE_IDLE));
REFL_DESCRIBE_FLAGS(OpenFlags, REFL_CONSTANT(O_CREAT), REFL_CONSTANT(O_TRUNC));

REFL_STRUCT(Enums,
    REFL_PROPERTY(Team, team, REFL_DEFAULT(TEAM_BLUE));
    REFL_PROPERTY(enum Sign, sign);
    REFL_PROPERTY(Tiny, tiny);
    REFL_PROPERTY(Short, small);
    REFL_PROPERTY(High, high);
    REFL_PROPERTY(Long, large);
    REFL_PROPERTY(Huge, huge);
    REFL_PROPERTY(Access, access, REFL_DEFAULT(READ | RUN));
    REFL_PROPERTY(Axis[2], axes);
    REFL_PROPERTY(enum state, state);
    REFL_PROPERTY(OpenFlags, open);
    REFL_PROPERTY(uint8_t, byte, REFL_AS(Team));
    REFL_PROPERTY(int, mask, REFL_AS(Access));
);

static void constants_are_listed_in_order(void **state)
{
    (void)state;
    const refl_type *team = refl_typeof(Team);
    assert_int_equal(team->kind, REFL_KIND_ENUM);
    assert_int_equal(team->constant_count, 4);
    assert_string_equal(team->constants[1].name, "TEAM_GREEN");
    assert_int_equal(team->constants[1].value, 2);
    assert_int_equal(TEAM_COUNT, 6);
    assert_string_equal(refl_doc(team), "Sides");
    assert_string_equal(refl_doc(&team->constants[2]), "The visitors");
    assert_int_equal(team->constants[2].flags, REFL_FLAG_HIDDEN);
    assert_ptr_equal(refl_find_constant(team, "TEAM_AWAY"), &team->constants[3]);
    assert_ptr_equal(refl_find_constant_by_value(team, 5), &team->constants[2]);
    assert_null(refl_find_constant(team, "TEAM_COUNT"));
    assert_null(refl_find_constant_by_value(team, TEAM_UNUSED));
    assert_null(refl_find_constant(refl_typeof(int), "TEAM_RED"));
    assert_null(refl_find_constant(NULL, "TEAM_RED"));
}

#define assert_round_trip(member, constant)                              \
    do {                                                                 \
        Enums e = {0};                                                   \
        assert_member(Enums, member, REFL_KIND_ENUM);                    \
        assert_ok(refl_set(refl_ref_of(Enums, &e), #member, #constant)); \
        assert_true(e.member == (constant));                             \
        assert_text(refl_ref_of(Enums, &e), #member, #constant);         \
        memset(&e, 0, sizeof e);                                         \
        assert_ok(refl_set(refl_ref_of(Enums, &e), #member, constant));  \
        assert_true(e.member == (constant));                             \
    } while (0)

static void enums_of_any_size_and_sign(void **state)
{
    (void)state;
    assert_int_equal(refl_typeof(Tiny)->size, 1);
    assert_int_equal(refl_typeof(Short)->size, 2);
    assert_int_equal(refl_typeof(Huge)->size, 8);
    assert_round_trip(team, TEAM_GREEN);
    assert_round_trip(sign, SIGN_LEAST);
    assert_round_trip(sign, SIGN_MINUS);
    assert_round_trip(tiny, TINY_MOST);
    assert_round_trip(small, SHORT_LOW);
    assert_round_trip(high, HIGH_BIT);
    assert_round_trip(large, LONG_LEAST);
    assert_round_trip(large, LONG_MOST);
    assert_round_trip(huge, HUGE_MOST);
    assert_round_trip(state, STATE_IDLE);
    assert_round_trip(byte, TEAM_BLUE);
}

static void an_enum_takes_only_its_constants(void **state)
{
    (void)state;
    Enums e;
    const refl_ref ref = refl_ref_of(Enums, &e);
    assert_ok(refl_init(ref));
    assert_fails(refl_set(ref, "team", TEAM_COUNT), REFL_ERROR_RANGE,
                 "6 is not a constant of Team");
    assert_fails(refl_set(ref, "team", "TEAM_BLEU"), REFL_ERROR_NOT_FOUND, "mean \"TEAM_BLUE\"");
    assert_fails(refl_set(ref, "team", "TEAM_RED|TEAM_BLUE"), REFL_ERROR_NOT_FOUND, "Enums.team");
    assert_fails(refl_set(ref, "huge", -1), REFL_ERROR_RANGE, "-1");
    assert_fails(refl_set(ref, "axes[1]", AXIS_Y), REFL_ERROR_RANGE, "Axis");
    assert_fails(refl_set(ref, "access", 4), REFL_ERROR_RANGE, "flags of Access");
    assert_true(e.team == TEAM_BLUE && e.access == (READ | RUN) && e.huge == 0);
}

static void assert_flags(const refl_type *type, int64_t value, const char *text)
{
    refl_buffer out = {0};
    int64_t back = -1;
    assert_ok(refl_enum_text(type, value, &out));
    assert_string_equal(out.data, text);
    assert_ok(refl_enum_value(type, text, &back));
    assert_int_equal(back, value);
    refl_buffer_free(&out);
}

static void flags_to_names_and_back(void **state)
{
    (void)state;
    const refl_type *access = refl_typeof(Access);
    assert_int_equal(access->kind, REFL_KIND_FLAGS);
    assert_flags(access, 0, "");
    assert_flags(access, 3, "BOTH");
    assert_flags(access, 10, "WRITE|RUN");
    assert_flags(access, INT64_C(0x80000001), "READ|TOP");
    assert_flags(refl_typeof(OpenFlags), O_CREAT | O_TRUNC, "O_CREAT|O_TRUNC");
    assert_member(Enums, open, REFL_KIND_FLAGS);

    int64_t value = 99;
    refl_buffer out = {0};
    assert_fails(refl_enum_value(access, "READ|", &value), REFL_ERROR_NOT_FOUND, "Access");
    assert_fails(refl_enum_value(access, "READ|RNU", &value), REFL_ERROR_NOT_FOUND, "\"RUN\"");
    assert_fails(refl_enum_value(refl_typeof(int), "READ", &value), REFL_ERROR_TYPE, "no enum");
    assert_fails(refl_enum_value(NULL, "READ", &value), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_enum_value(access, NULL, &value), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_enum_text(access, 5, &out), REFL_ERROR_RANGE, "5");
    assert_fails(refl_enum_text(access, 1, NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_true(value == 99 && out.size == 0);
    assert_ok(refl_enum_value(access, " READ | RUN ", &value));
    assert_int_equal(value, 9);
}

static void an_integer_can_hold_an_enum(void **state)
{
    (void)state;
    Enums e = {0};
    const refl_ref ref = refl_ref_of(Enums, &e);
    assert_ok(refl_set(ref, "mask", "WRITE|RUN"));
    assert_int_equal(e.mask, 10);
    assert_fails(refl_set(ref, "mask", "TOP"), REFL_ERROR_RANGE, "does not fit");
    assert_ptr_equal(refl_ptr(uint8_t, ref, "byte"), &e.byte);
    assert_null(refl_ptr(Team, ref, "byte"));
    assert_ptr_equal(refl_ptr(Team, ref, "team"), &e.team);
    assert_null(refl_ptr(Access, ref, "team"));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_are_listed_in_order),
        cmocka_unit_test(enums_of_any_size_and_sign),
        cmocka_unit_test(an_enum_takes_only_its_constants),
        cmocka_unit_test(flags_to_names_and_back),
        cmocka_unit_test(an_integer_can_hold_an_enum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
