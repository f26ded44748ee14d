/// What a schema says. That validators agree with the reader is checked in outside/agree.py.
#include "kinds.h"
#include "patch/patching.h"

static bool refuse_encoding(const void *value, refl_value *form)
{
    (void)value;
    (void)form;
    return false;
}

static bool accept_decoding(void *value, const refl_value *form)
{
    (void)value;
    (void)form;
    return true;
}

static const refl_type *type_of_tool(const void *tool)
{
    (void)tool;
    return NULL;
}

// clang-format off
struct Unknown { int x; };
REFL_STRUCT(Inner, REFL_PROPERTY(struct Unknown, handle););
REFL_STRUCT(Outer, REFL_PROPERTY(Inner, inner););

REFL_STRUCT(Tool, REFL_TYPE(REFL_ABSTRACT, REFL_DYNAMIC_TYPE(type_of_tool)); REFL_PROPERTY(int, wear););
REFL_STRUCT(Saw, REFL_BASE(Tool, tool); REFL_TYPE(REFL_CODEC(refuse_encoding, accept_decoding)););

REFL_ENUM(Mode, REFL_TYPE(REFL_CODEC(refuse_encoding, accept_decoding)),
    REFL_CONSTANT(MODE_A) = 1, REFL_CONSTANT(MODE_B));
REFL_MAP(Modes, Mode, bool);
REFL_MAP(Chords, Keys, bool);

REFL_STRUCT(Shed,
    REFL_PROPERTY(Tool *, tool, REFL_OWNED, REFL_DOC("100% 'safe' \"text\" %s\n"));
    REFL_PROPERTY(struct Unknown *, user);
    REFL_PROPERTY(int *, lent, REFL_COUNT(lent_count));
    int lent_count;
    REFL_PROPERTY(Mode, mode);
    union {
        REFL_PROPERTY(bool, a, REFL_WHEN(mode, MODE_A), REFL_REQUIRED);
    };
    REFL_PROPERTY(Modes, modes);
    REFL_PROPERTY(Chords, chords);
    REFL_PROPERTY(const refl_type *, any);
);
// clang-format on

/// Asserts what lies at a path in the type's schema.
static void assert_says(const refl_type *type, const char *path, const char *expected)
{
    refl_buffer text = {0};
    refl_value schema = {0};
    assert_ok(refl_json_schema(type, &text));
    assert_ok(refl_json_read(refl_value_ref(&schema), text.data, text.size,
                             &(refl_read_options){.strict = true, .plain_values = true}));
    const refl_ref part = refl_at(refl_value_ref(&schema), quoted(path));
    if (!part.ptr)
        fail_msg("%s", refl_last_error()->message);
    assert_json(part, expected);
    refl_value_fini(&schema);
    refl_buffer_free(&text);
}

static void docs_defaults_and_ranges_are_given(void **state)
{
    (void)state;
    const refl_type *monster = refl_typeof(Monster), *kinds = refl_typeof(Kinds);
    assert_says(monster, "description", "'Anything that bites'");
    assert_says(monster, "required", "['name']");
    assert_says(monster, "properties.health",
                "{'default':100,'type':'integer','minimum':0,'maximum':100}");
    assert_says(monster, "properties.hp.deprecated", "true");
    assert_says(refl_typeof(Weather), "anyOf[0]", "{'description':'Not a cloud','const':'sun'}");
    assert_says(kinds, "properties.motto", "{'readOnly':true,'default':'abc','enum':['abc',null]}");
    assert_says(kinds, "properties.favourite",
                "{'default':'dog','enum':['Pet','dog','hound',null]}");
    assert_says(kinds, "properties.tilt",
                "{'default':0,'type':'integer','minimum':-4,'maximum':3}");
    assert_says(kinds, "properties.angle.maximum", "3.1415927");
    assert_says(refl_typeof(uint64_t), "maximum", "18446744073709551615");
}

static void an_outer_default_replaces_the_inner_ones(void **state)
{
    (void)state;
    const refl_type *kinds = refl_typeof(Kinds);
    assert_says(refl_typeof(Switch), "properties.notch.default", "1");
    assert_says(kinds, "properties.lamp.properties.notch.default", "2");
    assert_says(kinds, "properties.fans.prefixItems[0].properties.on.default", "true");
    assert_says(kinds, "properties.fans.items.properties.on.default", "false");
}

static void recursive_types_refer_to_themselves(void **state)
{
    (void)state;
    assert_says(refl_typeof(Room), "properties.next.anyOf", "[{'$ref':'#'},{'type':'null'}]");
    assert_says(refl_typeof(Kinds), "['$defs'].Branches.items", "{'$ref':'#/$defs/Branches'}");
}

static void what_the_users_code_decides_is_let_through(void **state)
{
    (void)state;
    const refl_type *shed = refl_typeof(Shed);
    assert_says(shed, "properties.mode", "{}");
    assert_says(shed, "allOf", "[{'dependentSchemas':{'a':{}}}]");
    assert_says(shed, "properties.tool.anyOf",
                "[{'type':'object','properties':{'$type':{'enum':['Saw']},'$value':true},"
                "'required':['$type','$value'],'additionalProperties':false},{'type':'null'}]");
    assert_says(shed, "['$defs'].Modes.propertyNames", "{'anyOf':[{'enum':['0','1','2']}]}");
    assert_says(shed, "['$defs'].Chords.propertyNames.anyOf[1].pattern", "'^(0|-?[1-9][0-9]*)$'");
    assert_says(shed, "properties.any", "{'type':['string','null']}");
}

static void what_cannot_be_loaded_must_be_empty(void **state)
{
    (void)state;
    assert_says(refl_typeof(Shed), "properties.user", "{'type':'null'}");
    assert_says(refl_typeof(Shed), "properties.lent", "{'type':'array','maxItems':0}");
}

static const refl_type *struct_of(const char *name, const refl_type *first, const refl_type *second)
{
    const refl_member_spec members[] = {{.name = "a", .type = first},
                                        {.name = "b", .type = second}};
    return refl_build_struct(&(refl_struct_spec){
        .name = name, .members = members, .member_count = 2, .anonymous = true});
}

static void text_stays_text_and_names_stay_apart(void **state)
{
    (void)state;
    refl_buffer text = {0};
    assert_ok(refl_buffer_append(&text, "x", 1));
    assert_ok(refl_json_schema(refl_typeof(Shed), &text));
    assert_memory_equal(text.data, "x{\n  \"$schema\"", 14);
    assert_non_null(strstr(text.data, "\"100% 'safe' \\\"text\\\" %s\\n\""));
    refl_buffer_free(&text);

    const refl_type *flag = refl_typeof(bool);
    const refl_type *pair =
        struct_of("Pair", struct_of("a/b", flag, flag), struct_of("a b", flag, flag));
    assert_says(pair, "properties", "{'a':{'$ref':'#/$defs/a_b'},'b':{'$ref':'#/$defs/a_b-2'}}");
    assert_says(pair, "['$defs']['a_b-2'].title", "'a b'");
}

static void a_failure_names_its_cause_and_adds_nothing(void **state)
{
    (void)state;
    refl_buffer text = {0};
    assert_ok(refl_buffer_append(&text, "x", 1));
    assert_fails(refl_json_schema(refl_typeof(Outer), &text), REFL_ERROR_DECLARATION,
                 "Inner.handle: ");
    assert_fails(refl_json_schema(NULL, &text), REFL_ERROR_ARGUMENT, "the type");
    assert_fails(refl_json_schema(refl_typeof(int), NULL), REFL_ERROR_ARGUMENT, "the buffer");
    const refl_type *deep = refl_typeof(int);
    for (int i = 0; i < 201; i++)
        deep = refl_vector_of(deep);
    assert_fails(refl_json_schema(deep, &text), REFL_ERROR_LIMIT, "deep");
    assert_string_equal(text.data, "x");
    refl_buffer_free(&text);
}

typedef struct making {
    const refl_type *type;
    refl_buffer whole, made;
} making;

static refl_status make_schema(void *state)
{
    making *m = state;
    return refl_json_schema(m->type, &m->made);
}

static void check_schema(void *state, bool succeeded)
{
    making *m = state;
    assert_int_equal(m->made.size, succeeded ? m->whole.size : 0);
    if (succeeded)
        assert_string_equal(m->made.data, m->whole.data);
    refl_buffer_free(&m->made);
}

REFL_STRUCT(Kennel, REFL_PROPERTY(Pet *, pet, REFL_OWNED); REFL_PROPERTY(Styles, styles);
            REFL_PROPERTY(Spot[2], spots, REFL_DEFAULT({{1, 2}})););

static void running_out_of_memory_adds_nothing(void **state)
{
    (void)state;
    making m = {.type = refl_typeof(Kennel)};
    assert_ok(refl_json_schema(m.type, &m.whole));
    assert_true(run_sweep((sweep){NULL, make_schema, check_schema, NULL, &m}) > 100);
    refl_buffer_free(&m.whole);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(docs_defaults_and_ranges_are_given),
        cmocka_unit_test(an_outer_default_replaces_the_inner_ones),
        cmocka_unit_test(recursive_types_refer_to_themselves),
        cmocka_unit_test(what_the_users_code_decides_is_let_through),
        cmocka_unit_test(what_cannot_be_loaded_must_be_empty),
        cmocka_unit_test(text_stays_text_and_names_stay_apart),
        cmocka_unit_test(a_failure_names_its_cause_and_adds_nothing),
        cmocka_unit_test(running_out_of_memory_adds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
