// The user's code in reads and writes: accessors, codecs and hooks.
#include "serial/formats.h"

#include <stdio.h>

REFL_STRUCT(Size, REFL_PROPERTY(int, w, REFL_DEFAULT(1)); REFL_PROPERTY(int, h););

struct Dial;
static int get_level(const struct Dial *dial);
static bool set_level(struct Dial *dial, int level);
static const char *get_label(const struct Dial *dial);
static void set_label(struct Dial *dial, const char *label);
static Size get_size(const struct Dial *dial);
static void set_size(struct Dial *dial, Size size);

REFL_STRUCT(Dial,
    int tenths;
    char text[8];
    Size box;
    REFL_ACCESSOR(const char *, label, get_label, set_label);
    REFL_ACCESSOR(Size, size, get_size, set_size, REFL_OMIT_DEFAULT, REFL_DEFAULT({2, 3}));
    REFL_ACCESSOR(int, level, get_level, set_level, REFL_DEFAULT(5), REFL_RANGE(0, 20));
    REFL_GETTER(int, shown, get_level);
);
REFL_VECTOR(Dials, Dial);
REFL_MAP(DialsByName, char *, Dial);

static int get_level(const Dial *dial)
{
    return dial->tenths / 10;
}

static bool set_level(Dial *dial, int level)
{
    dial->tenths = level == 13 ? dial->tenths : level * 10;
    return level != 13;
}

static const char *get_label(const Dial *dial)
{
    return dial->text[0] ? dial->text : NULL;
}

static void set_label(Dial *dial, const char *label)
{
    snprintf(dial->text, sizeof dial->text, "%s", label ? label : "");
}

static Size get_size(const Dial *dial)
{
    return dial->box;
}

static void set_size(Dial *dial, Size size)
{
    dial->box = size;
}

static void accessors(void **state)
{
    (void)state;
    assert_reads(Dial, "{}", "{'label':null,'level':5}");
    assert_reads(Dials, "[{'level':1,'label':'\\t'},{'size':{'h':9}},{'label':null}]",
                 "[{'label':'\\t','level':1},{'label':null,'size':{'w':2,'h':9},'level':5},"
                 "{'label':null,'level':5}]");
    assert_refuses(Dial, "{'level':21}", REFL_ERROR_RANGE, "level: 21 is outside");
    assert_refuses(Dial, "{'label':1}", REFL_ERROR_TYPE, "label: expected a string");
    assert_refuses(Dial, "{'label':'\\u0000'}", REFL_ERROR_RANGE, "label: the string has a NUL");
    assert_refuses(Dial, "{'shown':1}", REFL_ERROR_NOT_FOUND, "files do not hold this property");
    assert_fails(read_json(refl_ref_of(Dials, &(Dials){0}), "[{},\n{'level':13},\n{}]"),
                 REFL_ERROR_REJECTED, "2:10: [1].level: ");
}

static void a_setter_that_refuses_undoes_the_others(void **state)
{
    (void)state;
    Dial dial = {70, "old", {8, 9}};
    const refl_ref ref = refl_ref_of(Dial, &dial);
    assert_fails(read_json(ref, "{'label':'new','size':{},'level':13}"), REFL_ERROR_REJECTED,
                 "level");
    assert_json(ref, "{'label':'old','size':{'w':8,'h':9},'level':7}");
}

static void accessors_merge(void **state)
{
    (void)state;
    const refl_read_options merge = {.merge = true};
    Dial dial = {75, "old", {8, 9}};
    assert_ok(read_with(refl_ref_of(Dial, &dial), "{'size':{'h':1}}", merge));
    assert_true(dial.tenths == 75 && dial.box.w == 8 && dial.box.h == 1);

    const refl_ref dials = refl_new(refl_typeof(DialsByName));
    assert_ok(read_json(dials, "{'a':{'label':'x','level':2},'b':{'level':3}}"));
    assert_ok(read_with(dials, "{'a':{'level':4}}", merge));
    assert_json(dials, "{'a':{'label':'x','level':4},'b':{'label':null,'level':3}}");
    refl_delete(dials);
}

static refl_status encode_color(const uint32_t *color, refl_value *form)
{
    char text[16];
    snprintf(text, sizeof text, "#%06lx", (unsigned long)*color);
    return *color == 13 ? refl_fail(REFL_ERROR_STATE, "unlucky") : refl_value_set(form, text);
}

static refl_status decode_color(uint32_t *color, const refl_value *form)
{
    if (form->kind != REFL_VALUE_STRING || form->string.text[0] != '#')
        return refl_fail(REFL_ERROR_SYNTAX, "a colour starts with #");
    *color = (uint32_t)strtoul(form->string.text + 1, NULL, 16);
    return REFL_OK;
}

/// An unreflected type, which is saved as a reflected one.
static refl_status encode_div(const div_t *parts, refl_value *form)
{
    const Size size = {parts->quot, parts->rem};
    return refl_value_set(form, refl_ref_of(Size, &size));
}

static refl_status decode_div(div_t *parts, const refl_value *form)
{
    Size size = {0};
    const refl_status status = refl_document_read(refl_ref_of(Size, &size), form, NULL);
    *parts = (div_t){.quot = size.w, .rem = size.h};
    return status;
}

REFL_VECTOR(Palette, uint32_t, REFL_CODEC(encode_color, decode_color));
REFL_STRUCT(Theme,
    REFL_PROPERTY(uint32_t, color, REFL_CODEC(encode_color, decode_color), REFL_DEFAULT(0x3288c1),
                  REFL_RANGE(0, 0xFFFFFF));
    REFL_PROPERTY(Palette, palette, REFL_OMIT_DEFAULT);
);
REFL_STRUCT(Division, REFL_PROPERTY(div_t, parts, REFL_CODEC(encode_div, decode_div)););

static void codecs_on_properties(void **state)
{
    (void)state;
    assert_reads(Theme, "{}", "{'color':'#3288c1'}");
    assert_reads(Theme, "{'color':'#F','palette':['#1']}",
                 "{'color':'#00000f','palette':['#000001']}");
    assert_refuses(Theme, "{'color':'#1000000'}", REFL_ERROR_RANGE, "color: 16777216 is outside");
    assert_fails(read_json(refl_ref_of(Theme, &(Theme){0}), "{'palette':['#1', [\n]]}"),
                 REFL_ERROR_SYNTAX, "1:19: palette[1]: a colour starts with #");
    assert_unwritable(refl_ref_of(Theme, &(Theme){.color = 13}), REFL_ERROR_STATE,
                      "Theme.color: unlucky");
    assert_unwritable(refl_ref_of(Theme, &(Theme){.color = 1 << 24}), REFL_ERROR_RANGE, "outside");
}

static void a_codec_for_an_unreflected_type(void **state)
{
    (void)state;
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        Division division = {0};
        const refl_ref ref = refl_ref_of(Division, &division);
        assert_ok(read_by(way, ref, "{'parts':{'h':4}}", (refl_read_options){0}));
        assert_fails(read_by(way, ref, "{'parts':{'x':4}}", (refl_read_options){0}),
                     REFL_ERROR_NOT_FOUND, "parts: Size.x: unknown key");
        assert_ok(read_by(way, ref, "{}", (refl_read_options){.merge = true}));
        assert_json(ref, "{'parts':{'w':1,'h':4}}");
        assert_ok(read_by(way, ref, "{}", (refl_read_options){0}));
        assert_json(ref, "{'parts':{'w':0,'h':0}}");
    }
}

/// Its only member is plain, and owned by its hooks.
struct Secret;
static refl_status start_secret(struct Secret *secret);
static void end_secret(struct Secret *secret);
static refl_status encode_secret(const struct Secret *secret, refl_value *form);
static refl_status decode_secret(struct Secret *secret, const refl_value *form);
REFL_STRUCT(Secret,
    REFL_TYPE(REFL_CODEC(encode_secret, decode_secret), REFL_ON_INIT(start_secret),
              REFL_ON_FINI(end_secret));
    char *text;
);

static refl_status start_secret(Secret *secret)
{
    return (secret->text = refl_string_new("none")) ? REFL_OK : REFL_ERROR_MEMORY;
}

static void end_secret(Secret *secret)
{
    refl_free(secret->text);
    secret->text = NULL;
}

static refl_status encode_secret(const Secret *secret, refl_value *form)
{
    return refl_value_set(form, secret->text);
}

static refl_status decode_secret(Secret *secret, const refl_value *form)
{
    if (form->kind != REFL_VALUE_STRING)
        return refl_fail(REFL_ERROR_TYPE, "a secret is text");
    end_secret(secret);
    return (secret->text = refl_string_new(form->string.text)) ? REFL_OK : REFL_ERROR_MEMORY;
}

struct Vault;
static bool check_vault(const struct Vault *vault);
REFL_VECTOR(Secrets, Secret);
REFL_STRUCT(Vault,
    REFL_TYPE(REFL_ON_LOAD(check_vault));
    REFL_PROPERTY(Secret, one);
    REFL_PROPERTY(Secret[2], two);
    REFL_PROPERTY(Secrets, more);
    REFL_PROPERTY(Dials, dials);
);

static bool check_vault(const Vault *vault)
{
    return strcmp(vault->one.text, "1234") != 0;
}

#define FULL_VAULT "{'one':'a','two':['b','c'],'more':['d','e'],'dials':[{'label':'f','level':1}]}"
#define NEW_VAULT "{'one':'none','two':['none','none'],'more':[],'dials':[]}"

static void a_codec_stands_for_plain_members(void **state)
{
    (void)state;
    const refl_ref vault = refl_new(refl_typeof(Vault));
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        const refl_read_options plain = {0};
        assert_ok(read_by(way, vault, FULL_VAULT, plain));
        assert_fails(read_by(way, vault, "{'one':'x','two':[1]}", plain), REFL_ERROR_TYPE,
                     "two[0]: a secret is text");
        assert_fails(read_by(way, vault, "{'one':'1234'}", plain), REFL_ERROR_REJECTED, "");
        assert_json(vault, FULL_VAULT);
        assert_ok(
            read_by(way, vault, "{'two':['x'],'more':[]}", (refl_read_options){.merge = true}));
        assert_json(vault,
                    "{'one':'a','two':['x','none'],'more':[],'dials':[{'label':'f','level':1}]}");
        assert_ok(read_by(way, vault, "{}", plain));
        assert_json(vault, NEW_VAULT);
    }
    refl_delete(vault);
}

static void new_vault(void *vault)
{
    *(refl_ref *)vault = refl_new(refl_typeof(Vault));
}

static refl_status fill_vault(void *vault)
{
    return read_json(*(refl_ref *)vault, FULL_VAULT);
}

static void check_and_delete_vault(void *vault, bool succeeded)
{
    assert_json(*(refl_ref *)vault, succeeded ? FULL_VAULT : NEW_VAULT);
    refl_delete(*(refl_ref *)vault);
}

static void hooks_without_memory(void **state)
{
    (void)state;
    refl_ref vault;
    assert_true(run_sweep((sweep){new_vault, fill_vault, check_and_delete_vault, NULL, &vault}) >
                0);
}

struct Counter;
static refl_status encode_counter(const struct Counter *counter, refl_value *form);
static refl_status decode_counter(struct Counter *counter, const refl_value *form);
REFL_STRUCT(Counter,
    REFL_BASE(refl_object, object);
    REFL_TYPE(REFL_CODEC(encode_counter, decode_counter));
    REFL_PROPERTY(int, count);
);

static refl_status encode_counter(const Counter *counter, refl_value *form)
{
    return refl_value_set(form, counter->count);
}

static refl_status decode_counter(Counter *counter, const refl_value *form)
{
    return refl_value_get(form, &counter->count);
}

static void an_object_with_a_codec_keeps_its_identity(void **state)
{
    (void)state;
    refl_world *world = refl_world_new();
    Counter *counter = refl_spawn(world, Counter);
    assert_ok(read_json(refl_ref_of(Counter, counter), "4"));
    assert_fails(read_json(refl_ref_of(Counter, counter), "[]"), REFL_ERROR_TYPE, "1:1: ");
    assert_json(refl_ref_of(Counter, counter), "4");
    assert_ptr_equal(refl_resolve(world, refl_id_of(counter)), counter);
    refl_world_free(world);
}

static char order[32];

struct Span;
struct Chart;
static refl_status load_span(struct Span *span);
static void load_chart(struct Chart *chart);
static void change_chart(struct Chart *chart, const char *property);
REFL_STRUCT(Span,
    REFL_TYPE(REFL_ON_LOAD(load_span));
    REFL_PROPERTY(int, low);
    REFL_PROPERTY(int, high, REFL_DEFAULT(1));
    REFL_PROPERTY(int *, cap);
    const struct Span *self;
);
REFL_VECTOR(Spans, Span);
REFL_STRUCT(Chart,
    REFL_BASE(Span, span);
    REFL_TYPE(REFL_ON_LOAD(load_chart), REFL_ON_CHANGE(change_chart));
    REFL_PROPERTY(Spans, spans);
    REFL_PROPERTY(Span, inner);
);

static void ran(char letter)
{
    const size_t length = strlen(order);
    assert_true(length + 1 < sizeof order);
    order[length] = letter;
    order[length + 1] = '\0';
}

static refl_status load_span(Span *span)
{
    ran((char)('0' + (span->cap ? *span->cap : span->high)));
    span->self = span;
    return span->low <= span->high ? REFL_OK : refl_fail(REFL_ERROR_RANGE, "low is above high");
}

static void load_chart(Chart *chart)
{
    ran(chart->inner.self == &chart->inner ? 'L' : '?');
}

static void change_chart(Chart *chart, const char *property)
{
    (void)chart;
    ran(property ? '?' : 'C');
}

static void load_hooks_see_complete_instances_from_the_inside_out(void **state)
{
    (void)state;
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        Chart chart = {0};
        const refl_ref ref = refl_ref_of(Chart, &chart);
        order[0] = '\0';
        assert_ok(read_by(way, ref, "{'spans':[{'high':2},{'cap':'/high'}],'high':7}",
                          (refl_read_options){0}));
        assert_string_equal(order, "2717LC");
        assert_ptr_equal(chart.spans.items[0].self, chart.spans.items);
        assert_ptr_equal(chart.span.self, &chart);
        refl_fini(ref);
    }
}

static void a_load_hook_rejects(void **state)
{
    (void)state;
    Chart chart = {.span.high = 9};
    const refl_ref ref = refl_ref_of(Chart, &chart);
    order[0] = '\0';
    assert_fails(read_json(ref, "{'spans':[{},\n {'low':2}]}"), REFL_ERROR_RANGE,
                 "2:2: spans[1]: low is above high");
    assert_fails(read_json(ref, "{'spans':[{}],\n'inner':{'low':2}}"), REFL_ERROR_RANGE,
                 "2:9: inner: low is above high");
    assert_fails(read_json(ref, " {'spans':[{}],'low':2}"), REFL_ERROR_RANGE, "1:2: low is above");
    assert_json(ref, "{'low':0,'high':9,'spans':[],'inner':{'low':0,'high':0}}");
    assert_null(strchr(order, 'C'));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accessors),
        cmocka_unit_test(a_setter_that_refuses_undoes_the_others),
        cmocka_unit_test(accessors_merge),
        cmocka_unit_test(codecs_on_properties),
        cmocka_unit_test(a_codec_for_an_unreflected_type),
        cmocka_unit_test(a_codec_stands_for_plain_members),
        cmocka_unit_test(hooks_without_memory),
        cmocka_unit_test(an_object_with_a_codec_keeps_its_identity),
        cmocka_unit_test(load_hooks_see_complete_instances_from_the_inside_out),
        cmocka_unit_test(a_load_hook_rejects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
