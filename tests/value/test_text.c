/// refl_set_text, refl_get_text and refl_parse_literal.
#include "core/layout.h"
#include "support/sample.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

static refl_ref new_sample(void)
{
    const refl_ref sample = refl_new(refl_typeof(Sample));
    assert_ok(refl_set_text(sample, "", SAMPLE_TEXT));
    return sample;
}

typedef struct accepted {
    const char *path, *text, *result;
} accepted;

static void assert_accepted(const accepted *cases)
{
    for (const accepted *c = cases; c->path; c++) {
        const refl_ref sample = new_sample();
        assert_ok(refl_set_text(sample, c->path, c->text));
        assert_text(sample, c->path, c->result);
        assert_ok(refl_set_text(sample, c->path, c->result));
        assert_text(sample, c->path, c->result);
        assert_ok(refl_delete(sample));
    }
}

static void integers(void **state)
{
    (void)state;
    assert_accepted((accepted[]){{"number", " +12\r\n", "12"},
                                 {"number", "010", "10"},
                                 {"number", "-0x1f", "-31"},
                                 {"number", "0B101", "5"},
                                 {"number", "3.0", "3"},
                                 {"number", "1e3", "1000"},
                                 {"number", "2500e-2", "25"},
                                 {"byte", "-0", "0"},
                                 {"bits", "-8", "-8"},
                                 {"negated", "4", "4"},
                                 {"large", "-9223372036854775808", "-9223372036854775808"},
                                 {"large", "9007199254740993.0", "9007199254740993"},
                                 {"huge", "0xFFFFFFFFFFFFFFFF", "18446744073709551615"},
                                 {0}});
}

static const accepted reals[] = {
    {"real", ".5", "0.5"},
    {"real", "+1", "1.0"},
    {"real", "1.", "1.0"},
    {"real", "-0", "-0.0"},
    {"real", "-00.250E+1", "-2.5"},
    {"real", "0x10", "16.0"},
    {"real", "1e-999", "0.0"},
    {"real", "0e99999999999999999999", "0.0"},
    {"real", "100000000000000000000000", "1e23"},
    {"real", "NaN", "nan"},
    {"real", "-Infinity", "-inf"},
    {"single", "+inf", "inf"},
    {"single", "0.1", "0.1"},
    {"single", "1.00000005960464477539062501", "1.0000001"}, // through a double it would be 1
    {"wide", "0.1", "0.1"},
    {"wide", "-3", "-3.0"},
    {"wide", "1.5e300", "1.5e+300"},
    {"wide", "-inf", "-inf"},
    {0}};

static void floats_as_people_type_them(void **state)
{
    (void)state;
    assert_accepted(reals);
}

static void floats_in_a_locale_with_a_decimal_comma(void **state)
{
    (void)state;
    // musl takes any name, and has a point in every locale.
    if (!setlocale(LC_ALL, "de_DE") || strcmp(localeconv()->decimal_point, ",") != 0)
        skip();
    assert_accepted(reals);
    setlocale(LC_ALL, "C");
}

static void words_and_strings(void **state)
{
    (void)state;
    assert_accepted((accepted[]){{"flag", "TRUE", "true"},
                                 {"flag", "false", "false"},
                                 {"flag", "1", "true"},
                                 {"flag", "0", "false"},
                                 {"team", " TEAM_RED ", "TEAM_RED"},
                                 {"team", "5", "TEAM_BLUE"},
                                 {"access", "RUN | READ", "READ|RUN"},
                                 {"access", "0x6", "WRITE|RUN"},
                                 {"access", "", "0"},
                                 {"name", " \"a\", {b} \\n", " \"a\", {b} \\n"},
                                 {"name", "null", "null"},
                                 {"name", "", ""},
                                 {"tag", "1234567", "1234567"},
                                 {"type", "Sample", "Sample"},
                                 {"type", "null", "null"},
                                 {"type", "unsigned char", "\"unsigned char\""},
                                 {"type", "Vec2[2]", "\"Vec2[2]\""},
                                 {"optional", "NULL", "null"},
                                 {"optional", "0x10", "16"},
                                 {"child", "null", "null"},
                                 {"target", "null", "null"},
                                 {"prices.new", "3", "3.0"},
                                 {0}});
}

static void a_value_gets_what_the_text_looks_like(void **state)
{
    (void)state;
    assert_accepted((accepted[]){{"any", "12", "12"},
                                 {"any", "12.", "12.0"},
                                 {"any", "True", "true"},
                                 {"any", "null", "null"},
                                 {"any", "'12'", "\"12\""},
                                 {"any", "12 monkeys", "\"12 monkeys\""},
                                 {"any", "", "\"\""},
                                 {"any", "18446744073709551615", "18446744073709551615"},
                                 {"any", "{}", "{}"},
                                 {"any", "{1, [a]}", "[1, [\"a\"]]"},
                                 {"any", "{1: -inf, 'b c' = {}}", "{\"1\": -inf, \"b c\": {}}"},
                                 {"any", "Vec2{2}", "Vec2{x: 2.0, y: 1.0}"},
                                 {"any", "'\\0\\x7f\\t\\'\\u00e9\\u20AC\\ud83d\\ude00'",
                                  "\"\\x00\\x7F\\t'\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\""},
                                 {0}});
}

static void compounds(void **state)
{
    (void)state;
    assert_accepted((accepted[]){
        {"position", "{x: 1, y: 2}", "{x: 1.0, y: 2.0}"},
        {"position", "{\n\t.y=2,\r\n\t.x = .5,\n}", "{x: 0.5, y: 2.0}"},
        {"position", "[3, 4]", "{x: 3.0, y: 4.0}"},
        {"position", "Vec2 {\"x\": 3}", "{x: 3.0, y: 1.0}"},
        {"route[0]", "{9}", "{x: 9.0, y: 2.0}"},
        {"route[0]", "{}", "{x: 1.0, y: 2.0}"},
        {"route", "[{9}]", "[{x: 9.0, y: 1.0}]"},
        {"route", "{}", "[]"},
        {"grid", "{{1, 2}, [3, 4]}", "[[1, 2], [3, 4]]"},
        {"list", "[4,5,]", "[4, 5]"},
        {"prices", "{12: 1, 'a:b': 2}", "{\"12\": 1.0, \"a:b\": 2.0}"},
        {"prices", "[]", "{}"},
        {"names", "{0x10: 123, 2: null, 3: 'null'}", "{16: \"123\", 2: null, 3: \"null\"}"},
        {"scores", "{0: [], TEAM_BLUE: []}", "{TEAM_RED: [], TEAM_BLUE: []}"},
        {0}});
}

static void refusals_name_the_cause_and_change_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *path, *text;
        refl_status code;
        const char *message;
    } cases[] = {
        {"number", "", REFL_ERROR_SYNTAX, "Sample.number: \"\" is not a number"},
        {"number", "12abc", REFL_ERROR_SYNTAX, "\"12abc\" is not a number"},
        {"number", "1 2", REFL_ERROR_SYNTAX, "not a number"},
        {"number", "0x", REFL_ERROR_SYNTAX, "not a number"},
        {"number", "+-1", REFL_ERROR_SYNTAX, "not a number"},
        {"real", "1,5", REFL_ERROR_SYNTAX, "not a number"},
        {"real", ".", REFL_ERROR_SYNTAX, "not a number"},
        {"real", "1e", REFL_ERROR_SYNTAX, "not a number"},
        {"number", "\"1\"", REFL_ERROR_TYPE, "cannot convert a string to int"},
        {"number", "[1]", REFL_ERROR_TYPE, "cannot convert a list to int"},
        {"number", "3.0000000000000000000001", REFL_ERROR_RANGE, "does not fit int"},
        {"number", "nan", REFL_ERROR_RANGE, "does not fit int"},
        {"number", "1001", REFL_ERROR_RANGE, "outside the range"},
        {"byte", "256", REFL_ERROR_RANGE, "256 does not fit unsigned char"},
        {"huge", "-1", REFL_ERROR_RANGE, "-1 does not fit"},
        {"huge", "18446744073709551616", REFL_ERROR_RANGE, "18446744073709551616 does not fit"},
        {"large", "-9223372036854775809", REFL_ERROR_RANGE, "does not fit"},
        {"any", "0x10000000000000000", REFL_ERROR_RANGE, "does not fit 64 bits"},
        {"single", "1e39", REFL_ERROR_RANGE, "1e39 does not fit float"},
        {"wide", "1e99999", REFL_ERROR_RANGE, "does not fit long double"},
        {"bits", "8", REFL_ERROR_RANGE, "8 does not fit"},
        {"flag", "2", REFL_ERROR_RANGE, "2 does not fit bool"},
        {"flag", "maybe", REFL_ERROR_SYNTAX, "is not true or false"},
        {"team", "TEAM_RDE", REFL_ERROR_NOT_FOUND, "did you mean \"TEAM_RED\""},
        {"team", "1", REFL_ERROR_RANGE, "not a constant"},
        {"tag", "12345678", REFL_ERROR_RANGE, "do not fit char[8]"},
        {"label", "x", REFL_ERROR_OWNERSHIP, "REFL_OWNED"},
        {"serial", "1", REFL_ERROR_READONLY, "read-only"},
        {"type", "Nothing", REFL_ERROR_NOT_FOUND, "Nothing"},
        {"target", "{1, 2}", REFL_ERROR_TYPE, "only to null"},
        {"position", "1, 2", REFL_ERROR_SYNTAX, "put its parts in { }"},
        {"position", "{1, 2, 3}", REFL_ERROR_RANGE, "more values"},
        {"position", "{x: 1, z: 2}", REFL_ERROR_NOT_FOUND, "Sample.position.z"},
        {"position", "{x: 1, x: 2}", REFL_ERROR_SYNTAX, "position.x: it is given twice"},
        {"position", "{x: 1 y: 2}", REFL_ERROR_SYNTAX, "expected ',' or '}' at character 7"},
        {"position", "{x: 1, 2}", REFL_ERROR_SYNTAX, "expected ':'"},
        {"position", "{1, 2} 3", REFL_ERROR_SYNTAX, "expected the end"},
        {"position", "Sample{}", REFL_ERROR_TYPE, "cannot convert Sample to Vec2"},
        {"route", "[{1}, {y: up}]", REFL_ERROR_SYNTAX, "Sample.route[1].y: \"up\""},
        {"route", "[{1}", REFL_ERROR_SYNTAX, "expected ',' or ']'"},
        {"list", "[1,,2]", REFL_ERROR_SYNTAX, "expected a value"},
        {"grid", "[[1, 2]]", REFL_ERROR_RANGE, "1 elements"},
        {"grid", "[[1, 2], [3, 10]]", REFL_ERROR_RANGE, "grid[1][1]"},
        {"names", "{1: a, 0x1: b}", REFL_ERROR_SYNTAX, "names[1]: it is given twice"},
        {"names", "{1: 'a}", REFL_ERROR_SYNTAX, "the closing quote"},
        {"names", "{1: 'C:\\dir'}", REFL_ERROR_SYNTAX, "the escape \\d"},
        {"any", "'\\ud83d'", REFL_ERROR_SYNTAX, "the escape \\u"},
        {"prices.new", "free", REFL_ERROR_SYNTAX, "not a number"},
        {"", "{name: new, negated: 1, goals: 1}", REFL_ERROR_STATE, "not live"},
        {"number", NULL, REFL_ERROR_ARGUMENT, "the text is NULL"},
    };
    const refl_ref sample = new_sample();
    const refl_ref before = refl_clone(sample);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fails(refl_set_text(sample, cases[i].path, cases[i].text), cases[i].code,
                     cases[i].message);
        assert_true(refl_equal(sample, before));
    }
    assert_ok(refl_delete(before));
    assert_ok(refl_delete(sample));
}

static void assert_reads_back(refl_ref sample)
{
    const refl_ref fresh = refl_new(sample.type);
    refl_buffer text = {0};
    assert_ok(refl_get_text(sample, "", &text));
    assert_ok(refl_set_text(fresh, "", text.data));
    assert_true(refl_equal(fresh, sample));
    refl_buffer_free(&text);
    assert_ok(refl_delete(fresh));
}

static uint64_t next_random(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return *seed ^ *seed >> 29;
}

static void random_contents_read_back(void **state)
{
    (void)state;
    const refl_ref ref = new_sample();
    Sample *sample = ref.ptr;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        sample->huge = next_random(&seed);
        memcpy(&sample->large, &sample->huge, sizeof sample->large);
        memcpy(&sample->real, &sample->huge, sizeof sample->real);
        memcpy(&sample->single, &sample->huge, sizeof sample->single);
        memcpy(sample->tag, &sample->huge, sizeof sample->tag - 1);
        sample->real = isnan(sample->real) ? 0 : sample->real;
        sample->single = isnan(sample->single) ? 0 : sample->single;
        assert_ok(refl_set(ref, "wide", (long double)sample->real / 3));
        assert_ok(refl_set(ref, "name", sample->tag));
        assert_reads_back(ref);
    }
    assert_ok(refl_delete(ref));
}

typedef struct Shape Shape;
typedef struct Circle Circle;
typedef struct Drawing Drawing;
static const refl_type *shape_type(const Shape *shape);
static void make_round(Circle *circle);
static void count_change(Drawing *drawing, const char *property);

REFL_STRUCT(Shape, REFL_TYPE(REFL_DYNAMIC_TYPE(shape_type)); bool round;);
REFL_STRUCT(Circle, REFL_TYPE(REFL_ON_INIT(make_round)); REFL_BASE(Shape, shape); REFL_PROPERTY(int, radius););
REFL_STRUCT(Drawing,
    REFL_TYPE(REFL_ON_CHANGE(count_change));
    REFL_PROPERTY(Shape *, shape, REFL_OWNED);
    REFL_PROPERTY(Shape *, selected);
    REFL_PROPERTY(int, zoom, REFL_PRESENT(has_zoom));
    REFL_PROPERTY(div_t, opaque);
    bool has_zoom;
    int changes;
);

static const refl_type *shape_type(const Shape *shape)
{
    return shape->round ? refl_typeof(Circle) : NULL;
}

static void make_round(Circle *circle)
{
    circle->shape.round = true;
}

static void count_change(Drawing *drawing, const char *property)
{
    drawing->changes += property != NULL;
}

static void text_leaves_out_what_it_cannot_set(void **state)
{
    (void)state;
    Drawing drawing = {0};
    const refl_ref ref = refl_ref_of(Drawing, &drawing);
    assert_ok(refl_set_text(ref, "shape", "Circle{radius: 2}"));
    assert_int_equal(drawing.changes, 1);
    drawing.selected = drawing.shape;
    assert_text(ref, "", "{shape: Circle{radius: 2}}");

    refl_buffer out = {0};
    assert_ok(refl_get_text(ref, "shape.radius", &out));
    assert_fails(refl_get_text(ref, "selected", &out), REFL_ERROR_TYPE, "a reference has no text");
    assert_fails(refl_get_text(ref, "opaque", &out), REFL_ERROR_DECLARATION, "div_t");
    assert_fails(refl_get_text(ref, "zoom", NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_ok(refl_get_text(ref, "zoom", &out));
    assert_string_equal(out.data, "20");
    refl_buffer_free(&out);

    assert_ok(refl_set_text(ref, "shape", "null"));
    assert_ok(refl_set_text(ref, "zoom", "3"));
    assert_text(ref, "", "{shape: null, selected: null, zoom: 3}");
}

static void nesting_has_a_limit(void **state)
{
    (void)state;
    static char text[100001];
    const refl_ref sample = new_sample();
    memset(text, '[', REFL_MAX_TEXT_DEPTH);
    memset(text + REFL_MAX_TEXT_DEPTH, ']', REFL_MAX_TEXT_DEPTH);
    assert_ok(refl_set_text(sample, "any", text));
    assert_text(sample, "any", text);
    refl_buffer out = {0};
    assert_fails(refl_get_text(sample, "", &out), REFL_ERROR_LIMIT, "more than 64 deep");
    assert_int_equal(out.size, 0);
    refl_buffer_free(&out);
    memset(text, '[', sizeof text - 1);
    assert_fails(refl_set_text(sample, "any", text), REFL_ERROR_LIMIT, "more than 64 deep");
    assert_ok(refl_delete(sample));
}

static void literals_one_after_another(void **state)
{
    (void)state;
    const char *at = " 12 \"a b\" READ | RUN word {1, [2]},0.1)";
    const char *const expected[] = {"12", "\"a b\"", "\"READ | RUN\"", "\"word\"", "[1, [2]]"};
    refl_value value = {0};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        assert_ok(refl_parse_literal(at, NULL, &value, &at));
        assert_text(refl_value_ref(&value), "", expected[i]);
    }
    assert_fails(refl_parse_literal(at, NULL, &value, &at), REFL_ERROR_SYNTAX, "expected a value");
    assert_int_equal(value.kind, REFL_VALUE_LIST);
    assert_ok(refl_parse_literal(at + 1, refl_typeof(char *), &value, &at));
    assert_string_equal(value.string.text, "0.1");
    assert_string_equal(at, ")");
    assert_ok(refl_parse_literal("{3, 4} ", refl_typeof(Vec2), &value, NULL));
    assert_text(refl_value_ref(&value), "", "{\"x\": 3.0, \"y\": 4.0}");
    assert_fails(refl_parse_literal("1 2", NULL, &value, NULL), REFL_ERROR_SYNTAX, "the end");
    assert_fails(refl_parse_literal(NULL, NULL, &value, NULL), REFL_ERROR_ARGUMENT, "NULL");
    refl_value_fini(&value);
}

typedef struct starved {
    refl_ref sample, blank, full;
    refl_buffer out;
} starved;

static void make_blank(void *user)
{
    ((starved *)user)->sample = refl_new(refl_typeof(Sample));
}

static refl_status set_all(void *user)
{
    return refl_set_text(((starved *)user)->sample, "", SAMPLE_TEXT);
}

static void check_set(void *user, bool succeeded)
{
    const starved *s = user;
    assert_true(refl_equal(s->sample, succeeded ? s->full : s->blank));
    assert_ok(refl_delete(s->sample));
}

static refl_status get_all(void *user)
{
    starved *s = user;
    return refl_get_text(s->full, "", &s->out);
}

static void check_got(void *user, bool succeeded)
{
    starved *s = user;
    if (succeeded)
        assert_text(s->full, "", s->out.data);
    else
        assert_int_equal(s->out.size, 0);
    refl_buffer_free(&s->out);
}

static void when_memory_runs_out(void **state)
{
    (void)state;
    starved s = {.blank = refl_new(refl_typeof(Sample)), .full = new_sample()};
    assert_true(run_sweep((sweep){make_blank, set_all, check_set, NULL, &s}) > 50);
    assert_true(run_sweep((sweep){NULL, get_all, check_got, NULL, &s}) > 2);
    assert_ok(refl_delete(s.blank));
    assert_ok(refl_delete(s.full));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),
        cmocka_unit_test(floats_as_people_type_them),
        cmocka_unit_test(floats_in_a_locale_with_a_decimal_comma),
        cmocka_unit_test(words_and_strings),
        cmocka_unit_test(a_value_gets_what_the_text_looks_like),
        cmocka_unit_test(compounds),
        cmocka_unit_test(refusals_name_the_cause_and_change_nothing),
        cmocka_unit_test(random_contents_read_back),
        cmocka_unit_test(text_leaves_out_what_it_cannot_set),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(literals_one_after_another),
        cmocka_unit_test(when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
