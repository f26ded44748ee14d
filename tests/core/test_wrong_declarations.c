/// Mistakes that compile, and are reported when the descriptor is built.
#include "core/layout.h"

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), TEAM_COUNT);
REFL_STRUCT(Base, REFL_PROPERTY(int, id););
REFL_STRUCT(Middle, REFL_BASE(Base, base););
typedef struct Plain {
    int id;
} Plain;

REFL_STRUCT(ReusesName, REFL_BASE(Middle, middle); REFL_PROPERTY(float, id););
REFL_STRUCT(PlainBase, REFL_BASE(Plain, plain););
REFL_STRUCT(OnWrongBase, REFL_BASE(ReusesName, base););
REFL_STRUCT(HoldsWrong, REFL_PROPERTY(ReusesName, inner););

REFL_STRUCT(Negative, REFL_PROPERTY(unsigned, n, REFL_DEFAULT(-1)););
REFL_STRUCT(Negative64, REFL_PROPERTY(uint64_t, n, REFL_DEFAULT(-1)););
REFL_STRUCT(Fraction, REFL_PROPERTY(int, n, REFL_DEFAULT(3.5)););
REFL_STRUCT(Large, REFL_PROPERTY(unsigned char, n, REFL_DEFAULT(256)););
REFL_STRUCT(Overflow, REFL_PROPERTY(float, n, REFL_DEFAULT(1e300)););
REFL_STRUCT(TwoIsNoBool, REFL_PROPERTY(bool, n, REFL_DEFAULT(2)););
REFL_STRUCT(Unterminated, REFL_PROPERTY(char[3], n, REFL_DEFAULT("abc")););
REFL_STRUCT(WideBits, REFL_BITS(unsigned, n, 2, REFL_DEFAULT(4)););
REFL_STRUCT(NoConstant, REFL_PROPERTY(Team, n, REFL_DEFAULT(TEAM_COUNT)););
REFL_STRUCT(Outside, REFL_PROPERTY(int, n, REFL_DEFAULT(11), REFL_RANGE(0, 10)););
REFL_STRUCT(ElementOutside, REFL_PROPERTY(int[2], n, REFL_DEFAULT({1, 11}), REFL_RANGE(0, 10)););

REFL_STRUCT(EmptyRange, REFL_PROPERTY(int, n, REFL_RANGE(1, 0)););
REFL_STRUCT(RangedText, REFL_PROPERTY(char *, n, REFL_RANGE(0, 1)););
REFL_STRUCT(OwnedNumber, REFL_PROPERTY(int, n, REFL_OWNED););
REFL_STRUCT(FloatAsEnum, REFL_PROPERTY(float, n, REFL_AS(Team)););
REFL_STRUCT(AbstractMember, REFL_PROPERTY(int, n, REFL_ABSTRACT););
REFL_STRUCT(RangedType, REFL_TYPE(REFL_RANGE(0, 1)); REFL_PROPERTY(int, n););

REFL_STRUCT(AsStruct, REFL_PROPERTY(int, n, REFL_AS(Base)););
REFL_STRUCT(AsUnknown, REFL_PROPERTY(int, n, REFL_AS(Plain)););
REFL_STRUCT(DerivedNumber, REFL_PROPERTY(int, n, REFL_DERIVED_FROM(Base)););
REFL_STRUCT(RangedChars, REFL_PROPERTY(char[4], n, REFL_RANGE(0, 1)););
REFL_STRUCT(RangedKind, REFL_PROPERTY(const refl_type *, n, REFL_RANGE(0, 1)););
REFL_STRUCT(RetiredMember, REFL_PROPERTY(int, n, REFL_RETIRED("old")););
REFL_STRUCT(TwoTags, REFL_PROPERTY(int, a); REFL_PROPERTY(int, b);
    REFL_PROPERTY(int, n, REFL_WHEN(a, 1), REFL_WHEN(b, 1)););
REFL_STRUCT(Ranged, REFL_PROPERTY(int, n, REFL_RANGE(0, 10)););
REFL_STRUCT(MemberOutside, REFL_PROPERTY(Ranged, inner, REFL_DEFAULT({11})););
REFL_STRUCT(OwnedOverlap, union { REFL_PROPERTY(int, n); REFL_PROPERTY(char *, s, REFL_OWNED); };);
REFL_VECTOR(RangedElements, int, REFL_RANGE(0, 1));
REFL_VECTOR(DefaultElements, int, REFL_DEFAULT(1));
REFL_VECTOR(AbstractElements, int, REFL_ABSTRACT);

struct narrow {
    unsigned n : 3;
};
struct sign {
    signed n : 3;
};
struct twice {
    int n;
};
struct brackets {
    char n[8];
};
REFL_DESCRIBE_STRUCT(struct brackets, REFL_PROPERTY(char, n[7]););
REFL_DESCRIBE_STRUCT(struct narrow, REFL_BITS(unsigned, n, 4););
REFL_DESCRIBE_STRUCT(struct sign, REFL_BITS(unsigned, n, 3););
REFL_DESCRIBE_STRUCT(struct twice, REFL_PROPERTY(int, n); REFL_PROPERTY(int, n););

#define assert_reported(T, text)                    \
    do {                                            \
        refl_fail(REFL_ERROR_IO, "earlier");        \
        assert_null(refl_typeof(T));                \
        assert_error(REFL_ERROR_DECLARATION, text); \
        refl_fail(REFL_ERROR_IO, "earlier");        \
        assert_null(refl_find_type(#T));            \
        assert_error(REFL_ERROR_DECLARATION, text); \
    } while (0)

static void wrong_bases(void **state)
{
    (void)state;
    assert_reported(ReusesName, "ReusesName.id: Base already has a property of that name");
    assert_reported(PlainBase, "Plain is not a reflected struct");
    assert_reported(OnWrongBase, "ReusesName.id");
    assert_reported(HoldsWrong, "ReusesName.id");
}

static void defaults_that_do_not_fit(void **state)
{
    (void)state;
    assert_reported(Negative, "Negative.n: wrong default: -1 does not fit unsigned int");
    if (__LDBL_MANT_DIG__ >= 64)
        assert_reported(Negative64, "-1 does not fit");
    assert_reported(Fraction, "3.5 does not fit int");
    assert_reported(Large, "256 does not fit unsigned char");
    assert_reported(Overflow, "does not fit float");
    assert_reported(TwoIsNoBool, "2 does not fit bool");
    assert_reported(Unterminated, "do not fit char[3]");
    assert_reported(WideBits, "4 does not fit");
    assert_reported(NoConstant, "1 is not a constant of Team");
    assert_reported(Outside, "11 is outside the range 0 to 10");
}

static void a_default_for_an_array_obeys_its_range(void **state)
{
    (void)state;
    assert_reported(ElementOutside, "11 is outside the range 0 to 10");
    assert_reported(MemberOutside, "11 is outside the range 0 to 10");
}

static void attributes_that_do_not_suit(void **state)
{
    (void)state;
    assert_reported(EmptyRange, "range is empty");
    assert_reported(RangedText, "REFL_RANGE needs numbers");
    assert_reported(OwnedNumber, "REFL_OWNED needs a pointer");
    assert_reported(FloatAsEnum, "REFL_AS needs an integer");
    assert_reported(AbstractMember, "belongs in REFL_TYPE");
    assert_reported(RangedType, "attribute of a property");
    assert_reported(AsStruct, "REFL_AS needs an enum");
    assert_reported(AsUnknown, "Plain");
    assert_reported(DerivedNumber, "REFL_DERIVED_FROM needs a const refl_type *");
    assert_reported(RangedChars, "REFL_RANGE needs numbers");
    assert_reported(RangedKind, "REFL_RANGE needs numbers");
    assert_reported(RetiredMember, "belongs in REFL_TYPE");
    assert_reported(TwoTags, "two different tags");
    assert_reported(OwnedOverlap, "give each a REFL_WHEN");
    assert_reported(RangedElements, "goes on the property");
    assert_reported(DefaultElements, "goes on the property");
    assert_reported(AbstractElements, "belongs in REFL_TYPE");
}

static void descriptions_that_differ_from_the_struct(void **state)
{
    (void)state;
    assert_reported(struct brackets, "name must be an identifier");
    assert_reported(struct narrow, "narrow.n");
    assert_reported(struct sign, "sign.n");
    assert_reported(struct twice, "already has a property");
}

static void a_ref_to_a_wrong_type_keeps_the_cause(void **state)
{
    (void)state;
    Fraction fraction = {0};
    assert_int_not_equal(refl_set(refl_ref_of(Fraction, &fraction), "n", 1), REFL_OK);
    assert_non_null(strstr(refl_last_error()->message, "3.5 does not fit int"));
    assert_int_equal(fraction.n, 0);
}

static void the_other_types_still_work_and_nothing_piles_up(void **state)
{
    (void)state;
    const refl_type *types[2] = {0};
    assert_fails(refl_check_types(), REFL_ERROR_DECLARATION, "ReusesName.id");
    assert_int_equal(refl_list_types(refl_typeof(Base), types, 2), 1);
    assert_ptr_equal(types[0], refl_typeof(Middle));
    const size_t blocks = live_blocks();
    refl_list_types(NULL, NULL, 0);
    assert_int_equal(live_blocks(), blocks);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_bases),
        cmocka_unit_test(defaults_that_do_not_fit),
        cmocka_unit_test(a_default_for_an_array_obeys_its_range),
        cmocka_unit_test(attributes_that_do_not_suit),
        cmocka_unit_test(descriptions_that_differ_from_the_struct),
        cmocka_unit_test(a_ref_to_a_wrong_type_keeps_the_cause),
        cmocka_unit_test(the_other_types_still_work_and_nothing_piles_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
