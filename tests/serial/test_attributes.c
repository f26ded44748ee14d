// What each attribute of a property means in files.
#include "serial/formats.h"

#include <stdio.h>

REFL_STRUCT(Point,
    REFL_PROPERTY(int, x, REFL_DEFAULT(1));
    REFL_PROPERTY(int, y, REFL_DEFAULT(2));
);

REFL_STRUCT(Defaults,
    REFL_BASE(Point, point);
    REFL_PROPERTY(Point, corner, REFL_DEFAULT({7, 8}));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("none"), REFL_KEY("display name"));
    REFL_PROPERTY(short[3], row, REFL_DEFAULT({4, 5, 6}), REFL_HIDDEN, REFL_DOC("Saved too"));
    REFL_PROPERTY(int, serial, REFL_READONLY);
    REFL_PROPERTY(char *, cache, REFL_OWNED, REFL_TRANSIENT, REFL_DEFAULT("cold"));
    int plain;
);
REFL_VECTOR(ManyDefaults, Defaults);

static void missing_keys_get_defaults(void **state)
{
    (void)state;
    assert_reads(Defaults, "{}",
                 "{'x':1,'y':2,'corner':{'x':7,'y':8},'display name':'none','row':[4,5,6],"
                 "'serial':0}");
    assert_reads(Defaults, "{'serial':3,'row':[0],'display name':null,'corner':{'y':0},'y':9}",
                 "{'x':1,'y':9,'corner':{'x':7,'y':0},'display name':null,'row':[0,5,6],"
                 "'serial':3}");
    assert_refuses(Defaults, "{'name':'x'}", REFL_ERROR_NOT_FOUND, "name: unknown key");
    assert_refuses(Defaults, "{'point':{}}", REFL_ERROR_NOT_FOUND, "point: unknown key");
    assert_refuses(Defaults, "{'cache':''}", REFL_ERROR_NOT_FOUND, "files do not hold");
}

static void unsaved_members_stay(void **state)
{
    (void)state;
    Defaults target = {.point = {5, 5}, .cache = refl_string_new("warm"), .plain = 9};
    const char *cache = target.cache;
    assert_ok(read_json(refl_ref_of(Defaults, &target), "{'x':3}"));
    assert_true(target.point.x == 3 && target.point.y == 2 && target.plain == 9);
    assert_ptr_equal(target.cache, cache);
    refl_fini(refl_ref_of(Defaults, &target));

    ManyDefaults many = {0};
    assert_ok(read_json(refl_ref_of(ManyDefaults, &many), "[{},{'x':4}]"));
    assert_string_equal(many.items[1].cache, "cold");
    assert_int_equal(many.items[1].plain, 0);
    refl_fini(refl_ref_of(ManyDefaults, &many));
}

REFL_STRUCT(Ranged,
    REFL_PROPERTY(int, port, REFL_RANGE(1, 65535));
    REFL_PROPERTY(float, ratio, REFL_RANGE(0.1, 0.7), REFL_DEFAULT(0.5));
    REFL_BITS(unsigned, bits, 4, REFL_RANGE(2, 9));
    REFL_PROPERTY(uint8_t[2], dice, REFL_RANGE(1, 6));
    REFL_PROPERTY(int *, limit, REFL_OWNED, REFL_RANGE(1, 2));
);

static void ranges(void **state)
{
    (void)state;
    assert_reads(Ranged, "{'port':65535,'ratio':0.1,'bits':9,'dice':[6],'limit':2}",
                 "{'port':65535,'ratio':0.1,'bits':9,'dice':[6,0],'limit':2}");
    assert_refuses(Ranged, "{'port':65536}", REFL_ERROR_RANGE, "outside the range 1 to 65535");
    assert_refuses(Ranged, "{'ratio':0.71}", REFL_ERROR_RANGE, "ratio: 0.71");
    assert_refuses(Ranged, "{'ratio':'NaN'}", REFL_ERROR_RANGE, "ratio: ");
    assert_refuses(Ranged, "{'bits':10}", REFL_ERROR_RANGE, "bits: 10 is outside");
    assert_refuses(Ranged, "{'dice':[1,7]}", REFL_ERROR_RANGE, "dice[1]: 7 is outside");
    assert_refuses(Ranged, "{'limit':0}", REFL_ERROR_RANGE, "limit: 0 is outside");
    Ranged ranged = {.port = -1, .ratio = 0.5F};
    assert_unwritable(refl_ref_of(Ranged, &ranged), REFL_ERROR_RANGE, "Ranged.port: -1 is outside");
}

static void an_initial_value_outside_its_range_is_left_out(void **state)
{
    (void)state;
    assert_reads(Ranged, "{}", "{'ratio':0.5,'dice':[0,0]}");
    assert_refuses(Ranged, "{'port':0}", REFL_ERROR_RANGE, "port: 0 is outside");
    assert_refuses(Ranged, "{'bits':0}", REFL_ERROR_RANGE, "bits: 0 is outside");
    Ranged ranged = {0};
    assert_fails(
        read_with(refl_ref_of(Ranged, &ranged), "{'port':0}", (refl_read_options){.merge = true}),
        REFL_ERROR_RANGE, "port: 0 is outside");
    assert_unwritable(refl_ref_of(Ranged, &ranged), REFL_ERROR_RANGE, "Ranged.ratio: 0");
}

REFL_STRUCT(Login,
    REFL_PROPERTY(char *, user, REFL_OWNED, REFL_REQUIRED);
    REFL_PROPERTY(int, tries, REFL_REQUIRED, REFL_OMIT_DEFAULT);
);
REFL_VECTOR(Logins, Login);

static void required(void **state)
{
    (void)state;
    assert_reads(Login, "{'tries':0,'user':null}", "{'user':null,'tries':0}");
    assert_refuses(Logins, "[{'user':'a','tries':1},{'tries':1}]", REFL_ERROR_NOT_FOUND,
                   "[1].user: the key is required, but missing");
}

REFL_VECTOR(Ints, int);
REFL_STRUCT(Sparse,
    REFL_PROPERTY(double, zero, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(float, given, REFL_OMIT_DEFAULT, REFL_DEFAULT(0));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_OMIT_DEFAULT, REFL_DEFAULT("x"));
    REFL_PROPERTY(char[4], tag, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Point, point, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Point[2], line, REFL_OMIT_DEFAULT, REFL_DEFAULT({{3, 4}}));
    REFL_PROPERTY(Ints, list, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(refl_value, any, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(const refl_type *, type, REFL_OMIT_DEFAULT, REFL_DEFAULT("Point"));
);
REFL_STRUCT(Outer, REFL_PROPERTY(Sparse, inner, REFL_DEFAULT({.zero = 2})););

static void omit_default(void **state)
{
    (void)state;
    assert_reads(Sparse, "{'zero':0,'name':'x','point':{'x':1},'list':[],'type':'Point'}", "{}");
    static const char *const kept[] = {"{'zero':-0.0}",
                                       "{'given':-0.0}",
                                       "{'name':null}",
                                       "{'name':''}",
                                       "{'tag':'a'}",
                                       "{'list':[0]}",
                                       "{'any':0}",
                                       "{'point':{'x':0,'y':0}}",
                                       "{'type':null}",
                                       "{'type':'Ints'}",
                                       "{'line':[{'x':3,'y':4},{'x':1,'y':2}]}"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        assert_reads(Sparse, kept[i], kept[i]);
    assert_reads(Outer, "{'inner':{'zero':2,'name':null}}", "{'inner':{}}");
    assert_reads(Outer, "{'inner':{'zero':0,'name':'x'}}", "{'inner':{'zero':0.0,'name':'x'}}");
    assert_reads(Outer, "{'inner':{'type':'Point'}}", "{'inner':{'type':'Point'}}");
}

REFL_STRUCT(Optional,
    bool has_limit;
    REFL_PROPERTY(int, limit, REFL_PRESENT(has_limit), REFL_DEFAULT(3));
    REFL_PROPERTY(bool, has_note);
    REFL_PROPERTY(char *, note, REFL_OWNED, REFL_PRESENT(has_note));
);
REFL_STRUCT(Options, REFL_PROPERTY(Optional, inner, REFL_OMIT_DEFAULT););
REFL_STRUCT(Needed, bool has; REFL_PROPERTY(int, x, REFL_PRESENT(has), REFL_REQUIRED););

static void present(void **state)
{
    (void)state;
    Optional optional = {0};
    const refl_ref ref = refl_ref_of(Optional, &optional);
    assert_reads(Optional, "{'limit':3,'note':null}", "{'limit':3,'note':null}");
    assert_reads(Options, "{'inner':{'limit':3}}", "{'inner':{'limit':3}}");
    assert_reads(Options, "{'inner':{}}", "{}");
    assert_refuses(Optional, "{'has_note':true}", REFL_ERROR_NOT_FOUND, "has_note: unknown key");
    assert_ok(read_json(ref, "{'limit':0}"));
    assert_true(optional.has_limit && optional.limit == 0 && !optional.has_note);
    assert_ok(read_with(ref, "{'note':'a'}", (refl_read_options){.merge = true}));
    assert_json(ref, "{'limit':0,'note':'a'}");
    assert_ok(read_json(ref, "{}"));
    assert_true(!optional.has_limit && optional.limit == 3 && !optional.has_note);
    assert_unwritable(refl_ref_of(Needed, &(Needed){0}), REFL_ERROR_STATE, "its flag has is not");
}

REFL_STRUCT(Open,
    REFL_TYPE(REFL_RETIRED("gone"));
    REFL_PROPERTY(refl_value, rest, REFL_REST);
    REFL_PROPERTY(int, known);
);

static void rest(void **state)
{
    (void)state;
    assert_reads(Open, "{'z':[1,{'a':null}],'gone':1,'known':2,'rest':0.5}",
                 "{'known':2,'z':[1,{'a':null}],'rest':0.5}");
    assert_reads(Open, "{}", "{'known':0}");
    Open open = {0};
    const refl_ref ref = refl_ref_of(Open, &open);
    assert_fails(read_json(ref, "{'a':1,'a':2}"), REFL_ERROR_SYNTAX, "1:8: a: repeated key");
    assert_ok(read_with(ref, "{'a':{'x':1},'b':2}", (refl_read_options){.ignore_unknown = true}));
    assert_ok(read_with(ref, "{'c':3,'a':{'y':2}}", (refl_read_options){.merge = true}));
    assert_json(ref, "{'known':0,'a':{'x':1,'y':2},'b':2,'c':3}");
    assert_ok(refl_set(ref, "rest[\"known\"]", 1));
    assert_unwritable(ref, REFL_ERROR_STATE, "the key \"known\", which the struct claims");
    assert_ok(refl_set(ref, "rest", 1));
    assert_unwritable(ref, REFL_ERROR_TYPE, "Open.rest: REFL_REST needs nil or a map");
}

REFL_STRUCT(Holder, REFL_PROPERTY(FILE *, file); REFL_PROPERTY(int, n););
REFL_STRUCT(Unreflected, REFL_PROPERTY(div_t, parts););
REFL_STRUCT(SameKey, REFL_PROPERTY(int, a); REFL_PROPERTY(int, b, REFL_FORMERLY("a")););
REFL_STRUCT(Retired, REFL_TYPE(REFL_RETIRED("a")); REFL_PROPERTY(int, a););
REFL_STRUCT(BadKey, REFL_PROPERTY(int, a, REFL_KEY("\xE9")););
REFL_STRUCT(TwoRests,
    REFL_PROPERTY(refl_value, a, REFL_REST);
    REFL_PROPERTY(refl_value, b, REFL_REST);
);
REFL_ENUM(SameName, REFL_CONSTANT(ONE), REFL_CONSTANT(TWO, REFL_KEY("ONE")));

static void declarations_that_files_cannot_follow(void **state)
{
    (void)state;
    assert_reads(Holder, "{'n':1}", "{'n':1}");
    assert_unwritable(refl_ref_of(Holder, &(Holder){.file = stdout}), REFL_ERROR_DECLARATION,
                      "REFL_TRANSIENT");
    assert_refuses(Holder, "{'file':''}", REFL_ERROR_DECLARATION, "file: ");
    assert_unwritable(refl_ref_of(Unreflected, &(Unreflected){0}), REFL_ERROR_DECLARATION,
                      "Unreflected.parts: ");
    assert_refuses(Unreflected, "{}", REFL_ERROR_DECLARATION, "REFL_CODEC");
    assert_refuses(Unreflected, "{'parts':{}}", REFL_ERROR_DECLARATION, "REFL_CODEC");
    assert_refuses(SameKey, "{}", REFL_ERROR_DECLARATION, "the key \"a\" has two meanings");
    assert_refuses(Retired, "{}", REFL_ERROR_DECLARATION, "the key \"a\" has two meanings");
    assert_refuses(BadKey, "{}", REFL_ERROR_DECLARATION, "its key is not UTF-8");
    assert_refuses(TwoRests, "{}", REFL_ERROR_DECLARATION, "b: a has REFL_REST already");
    assert_refuses(SameName, "0", REFL_ERROR_DECLARATION, "two constants of SameName are \"ONE\"");
}

// clang-format off
#define MEMBER(name) REFL_PROPERTY(int, name, REFL_OMIT_DEFAULT);
#define EIGHT(n) MEMBER(n##0) MEMBER(n##1) MEMBER(n##2) MEMBER(n##3) MEMBER(n##4) MEMBER(n##5) \
    MEMBER(n##6) MEMBER(n##7)
REFL_STRUCT(Large, EIGHT(a) EIGHT(b) EIGHT(c) EIGHT(d) EIGHT(e) EIGHT(f) EIGHT(g) EIGHT(h) EIGHT(i));
// clang-format on

static void many_members(void **state)
{
    (void)state;
    Large large = {0};
    assert_reads(Large, "{'i7':1,'a0':2,'i0':3}", "{'a0':2,'i0':3,'i7':1}");
    assert_fails(read_json(refl_ref_of(Large, &large), "{'i7':1,'i6':1,'i7':2}"), REFL_ERROR_SYNTAX,
                 "i7: repeated key");
    large.b1 = 1;
    assert_cbor(refl_ref_of(Large, &large), "\xA1\x62\x62\x31\x01");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_keys_get_defaults),
        cmocka_unit_test(unsaved_members_stay),
        cmocka_unit_test(ranges),
        cmocka_unit_test(an_initial_value_outside_its_range_is_left_out),
        cmocka_unit_test(required),
        cmocka_unit_test(omit_default),
        cmocka_unit_test(present),
        cmocka_unit_test(rest),
        cmocka_unit_test(declarations_that_files_cannot_follow),
        cmocka_unit_test(many_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
