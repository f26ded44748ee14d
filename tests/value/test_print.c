/// refl_print.
#include "support/testing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Unit Unit;
static const char *unit_title(const Unit *unit);

REFL_ENUM(Kind, REFL_CONSTANT(KIND_NUMBER), REFL_CONSTANT(KIND_TEXT));
REFL_STRUCT(Vec2, REFL_PROPERTY(float, x); REFL_PROPERTY(float, y););
REFL_VECTOR(Route, Vec2);
REFL_MAP(Stock, char *, int);
REFL_STRUCT(Unit,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_READONLY);
    REFL_PROPERTY(char[2], full);
    int plain;
    REFL_BITS(int, bits, 3, REFL_HIDDEN);
    REFL_GETTER(const char *, title, unit_title);
    REFL_PROPERTY(Kind, kind);
    union {
        REFL_PROPERTY(int, number, REFL_WHEN(kind, KIND_NUMBER));
        REFL_PROPERTY(const char *, text, REFL_WHEN(kind, KIND_TEXT));
    };
    REFL_PROPERTY(Kind, unnamed);
    REFL_PROPERTY(Route, route);
    REFL_PROPERTY(Stock, stock);
    REFL_PROPERTY(uint8_t[18], bytes);
    REFL_PROPERTY(refl_value, any);
    REFL_PROPERTY(div_t, opaque);
    union {
        REFL_PROPERTY(uint8_t, raw);
        REFL_PROPERTY(const char *, unsafe);
    };
);
REFL_STRUCT(Link, REFL_PROPERTY(Link *, owned, REFL_OWNED); REFL_PROPERTY(Link *, other););

static const char *unit_title(const Unit *unit)
{
    return unit->bits < 0 ? "low" : "high";
}

static void assert_prints(refl_ref ref, const char *expected)
{
    char text[1024] = "";
    FILE *file = tmpfile();
    assert_ok(refl_print(file, ref));
    rewind(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    assert_string_equal(text, expected);
    fclose(file);
}

static void every_kind_of_member(void **state)
{
    (void)state;
    Unit unit = {.full = {'a', 'b'}, .bits = -2, .kind = KIND_TEXT, .unnamed = (Kind)9, .raw = 1};
    const refl_ref ref = refl_ref_of(Unit, &unit);
    unit.name = refl_string_new("\"Ad\xC3\xA0\"\n\x1B\\");
    unit.bytes[17] = 255;
    assert_ok(refl_set_text(ref, "route", "[{1, 2}, {3, 0.1}]"));
    assert_ok(refl_set_text(ref, "stock", "{rope: 2}"));
    assert_ok(refl_set_text(ref, "any", "[[], x]"));
    char expected[1024];
    snprintf(expected, sizeof expected,
             "Unit {\n"
             "  name: \"\\\"Ad\xC3\xA0\\\"\\n\\x1B\\\\\",\n"
             "  full: \"ab\",\n"
             "  bits: -2,\n"
             "  title: \"low\",\n"
             "  kind: KIND_TEXT,\n"
             "  text: null,\n"
             "  unnamed: 9,\n"
             "  route: [\n"
             "    Vec2 {x: 1.0, y: 2.0},\n"
             "    Vec2 {x: 3.0, y: 0.1}\n"
             "  ],\n"
             "  stock: {\n"
             "    \"rope\": 2\n"
             "  },\n"
             "  bytes: [\n"
             "    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,\n"
             "    0, 255\n"
             "  ],\n"
             "  any: [\n"
             "    [],\n"
             "    \"x\"\n"
             "  ],\n"
             "  opaque: <div_t, 8 bytes>,\n"
             "  raw: 1,\n"
             "  unsafe: <char *, %zu bytes>\n"
             "}\n",
             sizeof(char *));
    assert_prints(ref, expected);
    assert_prints(refl_at(ref, "route[0].y"), "2.0\n");
    assert_prints(refl_at(ref, "full"), "\"ab\"\n");
    const refl_value borrowed = refl_value_of(refl_at(ref, "route[0]"));
    assert_prints(refl_value_ref(&borrowed), "Vec2 {x: 1.0, y: 2.0}\n");
    assert_ok(refl_fini(ref));
}

static void references_are_not_followed(void **state)
{
    (void)state;
    Link inner = {.other = (Link *)(uintptr_t)0x10};
    Link outer = {.owned = &inner, .other = &outer};
    char expected[256];
    snprintf(expected, sizeof expected,
             "Link {\n  owned: Link {\n    owned: null,\n    other: <Link at 0x10>\n  },\n"
             "  other: <Link at 0x%" PRIxPTR ">\n}\n",
             (uintptr_t)&outer);
    assert_prints(refl_ref_of(Link, &outer), expected);
}

REFL_STRUCT(Typed, REFL_PROPERTY(const refl_type *, type););
REFL_STRUCT(Untagged, union { REFL_PROPERTY(uintptr_t, bits); REFL_PROPERTY(Typed, typed); };);

static void no_pointer_in_an_untagged_union_is_trusted(void **state)
{
    (void)state;
    const Untagged untagged = {.bits = 1};
    char expected[64];
    snprintf(expected, sizeof expected, "Untagged {\n  bits: 1,\n  typed: <Typed, %zu bytes>\n}\n",
             sizeof(Typed));
    assert_prints(refl_ref_of(Untagged, &untagged), expected);
}

static void failures_are_reported(void **state)
{
    (void)state;
    static Link chain[REFL_MAX_VISIT_DEPTH * 2];
    for (size_t i = 1; i < sizeof chain / sizeof *chain; i++)
        chain[i - 1].owned = &chain[i];
    FILE *file = tmpfile();
    assert_fails(refl_print(file, refl_ref_of(Link, chain)), REFL_ERROR_LIMIT, "512 deep");
    assert_fails(refl_print(file, (refl_ref){0}), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_print(NULL, refl_ref_of(Link, chain)), REFL_ERROR_ARGUMENT, "the stream");
    fclose(file);

    const Vec2 point = {0};
    file = fopen(REFL_TEST_SOURCE "/value/test_print.c", "r");
    assert_fails(refl_print(file, refl_ref_of(Vec2, &point)), REFL_ERROR_IO, "cannot write");
    fclose(file);
}

static void a_full_disk_is_reported_despite_buffering(void **state)
{
    (void)state;
    const Vec2 point = {0};
    FILE *file = fopen("/dev/full", "r+");
    if (!file)
        skip();
    assert_fails(refl_print(file, refl_ref_of(Vec2, &point)), REFL_ERROR_IO, "No space");
    fclose(file);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_member),
        cmocka_unit_test(references_are_not_followed),
        cmocka_unit_test(no_pointer_in_an_untagged_union_is_trusted),
        cmocka_unit_test(failures_are_reported),
        cmocka_unit_test(a_full_disk_is_reported_despite_buffering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
