/// What becomes of one member whose type changes, also when memory runs out.
#include "support/testing.h"

#include <math.h>

#define TEST(name) static void name(REFL_UNUSED void **state)

REFL_ENUM(Size, REFL_CONSTANT(SMALL) = 1, REFL_CONSTANT(LARGE));
REFL_FLAGS(OldMask, REFL_CONSTANT(NO_BITS), REFL_CONSTANT(LOW) = 1, REFL_CONSTANT(HIGH) = 2);
REFL_FLAGS(NewMask, REFL_CONSTANT(LOWER, REFL_FORMERLY("LOW")) = 4);
REFL_STRUCT(Narrow, REFL_PROPERTY(short, a); REFL_PROPERTY(char[4], tag); REFL_PROPERTY(int, b););
REFL_STRUCT(Wide, REFL_PROPERTY(int, b); REFL_PROPERTY(char[9], tag); REFL_PROPERTY(double, a););
REFL_STRUCT(Owner, REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("x")););
REFL_VECTOR(Ints, int);
REFL_VECTOR(MoreInts, int);
REFL_VECTOR(Owners, Owner);
REFL_MAP(ByName, char *, short);
REFL_MAP(WideByName, char *, int);
REFL_MAP(ByNumber, int, int);
REFL_ENUM(Fewer, REFL_CONSTANT(ANY, REFL_FORMERLY("SMALL"), REFL_FORMERLY("LARGE")));
REFL_MAP(BySize, Size, int);
REFL_MAP(ByFewer, Fewer, int);
REFL_MAP(ByByte, uint8_t, int);

// clang-format off
REFL_STRUCT(OldReal, REFL_PROPERTY(long double, x););
REFL_STRUCT(NewReal, REFL_PROPERTY(float, x););
REFL_STRUCT(OldHuge, REFL_PROPERTY(double, x););
REFL_STRUCT(NewHuge, REFL_PROPERTY(float, x););
REFL_STRUCT(OldWhole, REFL_PROPERTY(short, x););
REFL_STRUCT(NewWhole, REFL_PROPERTY(double, x););
REFL_STRUCT(OldNamed, REFL_PROPERTY(int, x););
REFL_STRUCT(NewNamed, REFL_PROPERTY(Size, x););
REFL_STRUCT(OldUnnamed, REFL_PROPERTY(int, x););
REFL_STRUCT(NewUnnamed, REFL_PROPERTY(Size, x););
REFL_STRUCT(OldNumbered, REFL_PROPERTY(Size, x););
REFL_STRUCT(NewNumbered, REFL_PROPERTY(short, x););
REFL_STRUCT(OldFlags, REFL_PROPERTY(OldMask, x););
REFL_STRUCT(NewFlags, REFL_PROPERTY(NewMask, x););
REFL_STRUCT(OldBits, REFL_BITS(unsigned, x, 3););
REFL_STRUCT(NewBits, REFL_PROPERTY(Narrow, x););
REFL_STRUCT(OldToBits, REFL_PROPERTY(Narrow, x););
REFL_STRUCT(NewToBits, REFL_BITS(unsigned, x, 3););
REFL_STRUCT(OldFraction, REFL_PROPERTY(float, x););
REFL_STRUCT(NewFraction, REFL_BITS(unsigned, x, 3););
REFL_STRUCT(OldChars, REFL_PROPERTY(char *, x, REFL_OWNED););
REFL_STRUCT(NewChars, REFL_PROPERTY(char[4], x););
REFL_STRUCT(OldText, REFL_PROPERTY(char[4], x););
REFL_STRUCT(NewText, REFL_PROPERTY(char *, x, REFL_OWNED););
REFL_STRUCT(OldBoxed, REFL_PROPERTY(Narrow, x););
REFL_STRUCT(NewBoxed, REFL_PROPERTY(Narrow *, x, REFL_OWNED););
REFL_STRUCT(OldBorrowed, REFL_PROPERTY(Narrow *, x, REFL_OWNED););
REFL_STRUCT(NewBorrowed, REFL_PROPERTY(Narrow *, x););
REFL_STRUCT(OldChild, REFL_PROPERTY(Narrow *, x, REFL_OWNED););
REFL_STRUCT(NewChild, REFL_PROPERTY(Wide *, x, REFL_OWNED););
REFL_STRUCT(OldKept, short n; REFL_PROPERTY(int *, x, REFL_COUNT(n), REFL_OWNED););
REFL_STRUCT(NewKept, long n; REFL_PROPERTY(int *, x, REFL_COUNT(n), REFL_OWNED););
REFL_STRUCT(OldWidened, int n; REFL_PROPERTY(short *, x, REFL_COUNT(n), REFL_OWNED););
REFL_STRUCT(NewWidened, int n; REFL_PROPERTY(int *, x, REFL_COUNT(n), REFL_OWNED););
REFL_STRUCT(OldVector, int n; REFL_PROPERTY(int *, x, REFL_COUNT(n), REFL_OWNED););
REFL_STRUCT(NewVector, REFL_PROPERTY(Ints, x););
REFL_STRUCT(OldGrown, REFL_PROPERTY(Owners, x););
REFL_STRUCT(NewGrown, REFL_PROPERTY(Owner[2], x););
REFL_STRUCT(OldCrowded, REFL_PROPERTY(Ints, x););
REFL_STRUCT(NewCrowded, int n; REFL_PROPERTY(int[1], x, REFL_COUNT(n)););
REFL_STRUCT(OldNames, REFL_PROPERTY(ByName, x););
REFL_STRUCT(NewNames, REFL_PROPERTY(WideByName, x););
REFL_STRUCT(OldKeys, REFL_PROPERTY(ByName, x););
REFL_STRUCT(NewKeys, REFL_PROPERTY(ByNumber, x););
REFL_STRUCT(OldDigits, REFL_PROPERTY(ByNumber, x););
REFL_STRUCT(NewDigits, REFL_PROPERTY(ByName, x););
REFL_STRUCT(OldBytes, REFL_PROPERTY(ByNumber, x););
REFL_STRUCT(NewBytes, REFL_PROPERTY(ByByte, x););
REFL_STRUCT(OldAny, REFL_PROPERTY(refl_value, x); REFL_PROPERTY(short, y););
REFL_STRUCT(NewAny, REFL_PROPERTY(refl_value, x););
REFL_STRUCT(OldLoose, REFL_PROPERTY(int, x););
REFL_STRUCT(NewLoose, REFL_PROPERTY(refl_value, x););
REFL_STRUCT(OldTied, REFL_PROPERTY(Narrow, x););
REFL_STRUCT(NewTied, REFL_PROPERTY(int, x););
REFL_STRUCT(OldKind, REFL_PROPERTY(const refl_type *, x); REFL_PROPERTY(short, y););
REFL_STRUCT(NewKind, REFL_PROPERTY(const refl_type *, x, REFL_DERIVED_FROM(Wide)););
REFL_STRUCT(OldOptional, REFL_PROPERTY(short, x););
REFL_STRUCT(NewOptional, bool has; REFL_PROPERTY(int, x, REFL_PRESENT(has)););
REFL_STRUCT(OldStill, bool has; REFL_PROPERTY(short, x, REFL_PRESENT(has)););
REFL_STRUCT(NewStill, bool has; REFL_PROPERTY(int, x, REFL_PRESENT(has)););
REFL_STRUCT(OldMoved, REFL_PROPERTY(Narrow *, x, REFL_OWNED); REFL_PROPERTY(short, y););
REFL_STRUCT(NewMoved, REFL_PROPERTY(Narrow *, x, REFL_OWNED););
REFL_STRUCT(OldMerged, REFL_PROPERTY(BySize, x););
REFL_STRUCT(NewMerged, REFL_PROPERTY(ByFewer, x););
REFL_STRUCT(OldShort, REFL_PROPERTY(int[2], x););
REFL_STRUCT(NewShort, REFL_PROPERTY(int[1], x););
REFL_STRUCT(OldLent, REFL_PROPERTY(Narrow *, x, REFL_OWNED););
REFL_STRUCT(NewLent, REFL_PROPERTY(Ints, x););
REFL_STRUCT(OldInline, int n; REFL_PROPERTY(short[3], x, REFL_COUNT(n)););
REFL_STRUCT(NewInline, int n; REFL_PROPERTY(int[4], x, REFL_COUNT(n)););
REFL_STRUCT(OldPlain, int a; REFL_PROPERTY(short, x););
REFL_STRUCT(NewPlain, int a; REFL_PROPERTY(int, x););
REFL_STRUCT(OldFormer, REFL_PROPERTY(short, x); REFL_PROPERTY(int, y););
REFL_STRUCT(NewFormer, REFL_PROPERTY(int, x); REFL_PROPERTY(int, z, REFL_DOC("New"), REFL_FORMERLY("x"), REFL_FORMERLY("w")); REFL_PROPERTY(char *, s, REFL_OWNED, REFL_DEFAULT("s")););
REFL_STRUCT(OldShifted, int a; REFL_PROPERTY(int, x); REFL_PROPERTY(int, y););
REFL_STRUCT(NewShifted, int a; REFL_PROPERTY(int, y); REFL_PROPERTY(int, x););
REFL_STRUCT(OldSplit, REFL_PROPERTY(int, x); REFL_PROPERTY(int, y); REFL_PROPERTY(int, z););
REFL_STRUCT(NewSplit, REFL_PROPERTY(int, x); REFL_PROPERTY(int, w); REFL_PROPERTY(int, y););
REFL_STRUCT(OldSame, REFL_PROPERTY(Ints, x); REFL_PROPERTY(Size, size););
REFL_STRUCT(NewSame, REFL_PROPERTY(MoreInts, x); REFL_BITS(Size, size, 3););
REFL_STRUCT(OldTwice, REFL_PROPERTY(int, x); REFL_PROPERTY(int, y););
REFL_STRUCT(NewTwice, REFL_PROPERTY(int, x); REFL_PROPERTY(int, z, REFL_FORMERLY("y")); REFL_PROPERTY(int, w, REFL_FORMERLY("v")););
REFL_STRUCT(OldGiven, REFL_PROPERTY(int, x););
REFL_STRUCT(NewGiven, bool has; REFL_PROPERTY(int, x, REFL_PRESENT(has)););

/// X(name, the old `x`, the new `x` or part of the error, status)
#define CHANGES(X) \
    X(Split, "1", "1", REFL_OK) \
    X(Same, "[1]", "[1]", REFL_OK) \
    X(Twice, "1", "1", REFL_OK) \
    X(Given, "1", "1", REFL_OK) \
    X(Shifted, "1", "1", REFL_OK) \
    X(Moved, "{a: 1}", "{a: 1}", REFL_OK) \
    X(Merged, "{SMALL: 1, LARGE: 2}", "become one", REFL_ERROR_RANGE) \
    X(Short, "[1, 65536]", "element 1", REFL_ERROR_RANGE) \
    X(Lent, "{a: 1}", "cannot convert", REFL_ERROR_TYPE) \
    X(Inline, "[1, 2]", "[1, 2]", REFL_OK) \
    X(Plain, "1", "REFL_ON_RELOAD", REFL_ERROR_DECLARATION) \
    X(Former, "1", "1", REFL_OK) \
    X(Real, "0.5", "0.5", REFL_OK) \
    X(Huge, "1e300", "does not fit", REFL_ERROR_RANGE) \
    X(Whole, "-3", "-3", REFL_OK) \
    X(Named, "2", "LARGE", REFL_OK) \
    X(Unnamed, "3", "Size", REFL_ERROR_RANGE) \
    X(Numbered, "LARGE", "2", REFL_OK) \
    X(Flags, "LOW|HIGH", "HIGH", REFL_ERROR_NOT_FOUND) \
    X(Bits, "5", "cannot convert", REFL_ERROR_TYPE) \
    X(ToBits, "{}", "cannot convert", REFL_ERROR_TYPE) \
    X(Fraction, "0.5", "0.5", REFL_ERROR_RANGE) \
    X(Chars, "abc", "abc", REFL_OK) \
    X(Text, "abc", "abc", REFL_OK) \
    X(Boxed, "{a: 1}", "{a: 1}", REFL_OK) \
    X(Borrowed, "{a: 1}", "take over", REFL_ERROR_OWNERSHIP) \
    X(Child, "{a: 1}", "{a: 1}", REFL_OK) \
    X(Kept, "[1, 2]", "[1, 2]", REFL_OK) \
    X(Widened, "[1, 2]", "[1, 2]", REFL_OK) \
    X(Vector, "[1, 2]", "[1, 2]", REFL_OK) \
    X(Grown, "[{name: \"a\"}]", "[{name: \"a\"}, {}]", REFL_OK) \
    X(Crowded, "[1, 2]", "", REFL_ERROR_RANGE) \
    X(Names, "{a: 1}", "{a: 1}", REFL_OK) \
    X(Keys, "{a: 1}", "its keys", REFL_ERROR_TYPE) \
    X(Digits, "{1: 1}", "its keys", REFL_ERROR_TYPE) \
    X(Bytes, "{300: 1}", "300", REFL_ERROR_RANGE) \
    X(Any, "[1, \"a\"]", "[1, \"a\"]", REFL_OK) \
    X(Loose, "4", "4", REFL_OK) \
    X(Tied, "{}", "cannot convert", REFL_ERROR_TYPE) \
    X(Kind, "Wide", "Wide", REFL_OK) \
    X(Optional, "4", "4", REFL_OK) \
    X(Still, "4", "4", REFL_OK)
// clang-format on

typedef struct change {
    const refl_type *old_type, *new_type;
    const char *before, *after;
    refl_status status;
    refl_ref old, new;
} change;

static refl_ref made_from(const refl_type *type, const char *text)
{
    const refl_ref ref = refl_new(type);
    assert_ok(refl_set_text(ref, "x", text));
    return ref;
}

static void set_up(void *state)
{
    change *it = state;
    it->old = made_from(it->old_type, it->before);
    it->new = refl_new(it->new_type);
    refl_fini(it->new);
}

static refl_status migrate(void *state)
{
    const change *it = state;
    const refl_status status = refl_migrate(it->new, it->old);
    if (status == REFL_ERROR_MEMORY)
        return status;
    assert_fails(status, it->status, status == REFL_OK ? NULL : it->after);
    return REFL_OK;
}

static void check(void *state, bool succeeded)
{
    const change *it = state;
    const bool has_moved = succeeded && it->status == REFL_OK;
    const refl_ref expected =
        has_moved ? made_from(it->new_type, it->after) : made_from(it->old_type, it->before);
    assert_true(refl_equal(has_moved ? it->new : it->old, expected));
    refl_delete(expected);
}

static void tear_down(void *state)
{
    const change *it = state;
    refl_delete(it->old);
    refl_delete(it->new);
}

#define CHANGE_TEST(name, before, after, status)                                              \
    TEST(change_##name)                                                                       \
    {                                                                                         \
        change it = {                                                                         \
            refl_typeof(Old##name), refl_typeof(New##name), before, after, status, {0}, {0}}; \
        assert_true(run_sweep((sweep){set_up, migrate, check, tear_down, &it}) > 0);          \
    }
CHANGES(CHANGE_TEST)

TEST(nothing_stays_nothing)
{
    NewChars chars;
    NewBorrowed borrowed;
    NewHuge huge;
    NewKind kind;
    assert_ok(refl_migrate(refl_ref_of(NewChars, &chars), refl_ref_of(OldChars, &(OldChars){0})));
    assert_ok(refl_migrate(refl_ref_of(NewBorrowed, &borrowed),
                           refl_ref_of(OldBorrowed, &(OldBorrowed){0})));
    assert_ok(refl_migrate(refl_ref_of(NewHuge, &huge), refl_ref_of(OldHuge, &(OldHuge){NAN})));
    assert_ok(refl_migrate(refl_ref_of(NewKind, &kind), refl_ref_of(OldKind, &(OldKind){0})));
    assert_true(!chars.x[0] && !borrowed.x && isnan(huge.x) && !kind.x);
}

REFL_STRUCT(OldWeb,
    REFL_PROPERTY(Narrow[3], row);
    REFL_PROPERTY(int[2], pair);
    REFL_PROPERTY(int *, inner);
    REFL_PROPERTY(int *, dropped);
    REFL_PROPERTY(char *, letter);
    REFL_PROPERTY(void *, anything);
    REFL_PROPERTY(int *, view, REFL_COUNT(count));
    REFL_PROPERTY(short, count);
    REFL_PROPERTY(refl_value, value);
);
REFL_STRUCT(NewWeb,
    REFL_PROPERTY(refl_value, value);
    REFL_PROPERTY(int *, view, REFL_COUNT(count));
    REFL_PROPERTY(long, count);
    REFL_PROPERTY(void *, anything);
    REFL_PROPERTY(char *, letter);
    REFL_PROPERTY(int *, dropped);
    REFL_PROPERTY(int *, inner);
    REFL_PROPERTY(int[2], pair);
    REFL_PROPERTY(Wide[2], row);
);

TEST(references_follow_into_arrays)
{
    OldWeb old = {.row[1].tag = "ab", .count = 1};
    NewWeb new;
    old.inner = &old.row[1].b;
    old.dropped = &old.row[2].b;
    old.letter = &old.row[1].tag[1];
    old.anything = &old;
    old.view = &old.pair[1];
    old.value = refl_value_of(refl_ref_of(int, &old.row[0].b));
    assert_ok(refl_migrate(refl_ref_of(NewWeb, &new), refl_ref_of(OldWeb, &old)));
    assert_ptr_equal(new.inner, &new.row[1].b);
    assert_null(new.dropped);
    assert_ptr_equal(new.letter, &new.row[1].tag[1]);
    assert_ptr_equal(new.anything, &new);
    assert_true(new.view == &new.pair[1] && new.count == 1);
    assert_ptr_equal(new.value.ref.ptr, &new.row[0].b);
}

REFL_STRUCT(Thing, REFL_BASE(refl_object, object););

TEST(both_sides_must_be_plain_instances)
{
    const refl_ref wide = refl_ref_of(Wide, &(Wide){0});
    const refl_ref object = refl_ref_of(Thing, &(Thing){0});
    assert_fails(refl_migrate(wide, (refl_ref){0}), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_migrate((refl_ref){0}, wide), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_migrate(wide, object), REFL_ERROR_TYPE, "");
    assert_fails(refl_migrate(object, wide), REFL_ERROR_TYPE, "");
}

typedef struct Shape Shape;
static const refl_type *type_of(const Shape *shape);
REFL_STRUCT(Shape, REFL_TYPE(REFL_DYNAMIC_TYPE(type_of)); REFL_PROPERTY(const refl_type *, type););
REFL_STRUCT(Circle, REFL_BASE(Shape, shape); REFL_PROPERTY(int, radius););
REFL_STRUCT(OldScene, REFL_PROPERTY(Shape *, x, REFL_OWNED); REFL_PROPERTY(refl_value, kind););
REFL_STRUCT(NewScene, REFL_PROPERTY(refl_value, kind); REFL_PROPERTY(Shape *, x, REFL_OWNED););
REFL_STRUCT(Drawing, REFL_PROPERTY(Circle *, y); REFL_PROPERTY(Wide *, x, REFL_OWNED););

static const refl_type *type_of(const Shape *shape)
{
    return shape->type;
}

TEST(a_derived_child_is_never_cut_down)
{
    Circle *circle = refl_new(refl_typeof(Circle)).ptr;
    *circle = (Circle){{refl_typeof(Circle)}, 4};
    OldScene old = {&circle->shape, refl_value_of(refl_typeof(Wide))};
    Drawing drawing;
    NewScene new;
    assert_fails(refl_migrate(refl_ref_of(Drawing, &drawing), refl_ref_of(OldScene, &old)),
                 REFL_ERROR_TYPE, "no longer a kind of Wide");
    assert_ok(refl_migrate(refl_ref_of(NewScene, &new), refl_ref_of(OldScene, &old)));
    assert_int_equal(((Circle *)new.x)->radius, 4);
    assert_ptr_equal(new.kind.type, refl_typeof(Wide));
    refl_fini(refl_ref_of(NewScene, &new));
}

static int get_five(const void *self)
{
    (void)self;
    return 5;
}

REFL_STRUCT(OldOdd,
    int n;
    REFL_PROPERTY(Narrow[2], row, REFL_COUNT(n));
    REFL_PROPERTY(char[8], word);
    REFL_PROPERTY(int *, inner);
    REFL_PROPERTY(char *, letter);
    REFL_PROPERTY(int *, untyped);
    REFL_PROPERTY(struct Secret *, secret);
    REFL_PROPERTY(refl_value, lost);
    REFL_PROPERTY(int, gone);
    REFL_GETTER(int, before, get_five);
);
REFL_STRUCT(NewOdd,
    REFL_GETTER(int, gone, get_five);
    REFL_PROPERTY(int, before, REFL_DEFAULT(9));
    REFL_PROPERTY(refl_value, lost);
    REFL_PROPERTY(struct Mystery *, secret);
    REFL_PROPERTY(void *, untyped);
    REFL_PROPERTY(char *, letter);
    REFL_PROPERTY(int *, inner);
    REFL_PROPERTY(char[4], word);
    int n;
    REFL_PROPERTY(Wide[2], row, REFL_COUNT(n));
);

TEST(references_to_what_has_no_place_become_null)
{
    static int outside;
    OldOdd old = {.n = 1, .untyped = &outside, .secret = (void *)&outside};
    NewOdd new;
    old.inner = &old.row[0].b;
    old.letter = &old.word[6];
    old.lost = refl_value_of(refl_ref_of(int, &old.gone));
    assert_ok(refl_migrate(refl_ref_of(NewOdd, &new), refl_ref_of(OldOdd, &old)));
    assert_ptr_equal(new.inner, &new.row[0].b);
    assert_true(!new.letter &&new.lost.kind == REFL_VALUE_NIL &&new.before == 9);
    assert_true(new.untyped == &outside && (void *)new.secret == &outside);
}

#define LIST_TEST(name, ...) cmocka_unit_test(change_##name),

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        CHANGES(LIST_TEST) cmocka_unit_test(nothing_stays_nothing),
        cmocka_unit_test(references_follow_into_arrays),
        cmocka_unit_test(both_sides_must_be_plain_instances),
        cmocka_unit_test(a_derived_child_is_never_cut_down),
        cmocka_unit_test(references_to_what_has_no_place_become_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
