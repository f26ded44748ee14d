// Rare arguments and results, and what each function says to bad input.
#include "game.h"

#define TEST(name) static void name(REFL_UNUSED void **state)

REFL_VECTOR(Numbers, int);
REFL_MAP(Axes, char *, float);
REFL_STRUCT(Tight, REFL_TYPE(REFL_PACKED); REFL_PROPERTY(char, first); REFL_PROPERTY(int, second););

static Player hero = {.entity.id = 7};

#define GIVES(R, name, ...)       \
    static REFL_FUNCTION(R, name) \
    {                             \
        return __VA_ARGS__;       \
    }
GIVES(Entity *, who, &hero.entity)
GIVES(const Player *, whom, &hero)
GIVES(const char *, colour, "TEAM_BLUE")
GIVES(const char *, kind, "Vec3")
GIVES(const refl_type *, its_type, refl_typeof(Vec3))
GIVES(Axes, axes, (Axes){0})
GIVES(Numbers, numbers, (Numbers){0})
GIVES(uint64_t, vast, UINT64_MAX)
GIVES(Vec3, up, (Vec3){0, 1, 0})
GIVES(refl_value, anything, refl_value_of(4))

TEST(results_go_into_whatever_can_hold_them)
{
    Team team = TEAM_RED;
    const refl_type *type = NULL;
    const Entity *entity = NULL;
    char text[12] = "";
    Vec3 vector = {1, 1, 1};
    Axes map = {0};
    Numbers list = {0};
    refl_value value = {0};
    int number = 0;
    assert_ok(refl_call_function("colour", refl_ref_of(Team, &team)));
    assert_ok(refl_call_function("kind", refl_ref_of(char[12], &text)));
    assert_true(team == TEAM_BLUE && strcmp(text, "Vec3") == 0);
    assert_ok(refl_call_function("kind", &type));
    assert_ptr_equal(type, refl_typeof(Vec3));
    assert_ok(refl_call_function("its_type", &type));
    assert_ok(refl_call_function("whom", refl_ref_of(const Entity *, &entity)));
    assert_ptr_equal(entity, &hero);
    assert_ok(refl_call_function("axes", refl_ref_of(Axes, &map)));
    assert_ok(refl_call_function("axes", refl_ref_of(Vec3, &vector)));
    assert_ok(refl_call_function("numbers", refl_ref_of(Numbers, &list)));
    assert_ok(refl_call_function("up", refl_ref_of(Vec3, &vector)));
    assert_true(vector.x == 0 && vector.y == 1);
    assert_ok(refl_call_function("vast", &value));
    assert_true(value.kind == REFL_VALUE_UINT && value.natural == UINT64_MAX);
    assert_ok(refl_call_function("whom", &value));
    assert_true(value.ref.ptr == &hero && value.read_only && !value.owned);
    assert_ok(refl_call_function("anything", &number));
    assert_int_equal(number, 4);
}

TEST(an_output_that_no_result_fits_is_refused)
{
    static const char *const names[] = {"who", "colour", "its_type", "axes", "numbers", "up"};
    int number = 0;
    Player player = {0};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_fails(refl_call_function(names[i], &number), REFL_ERROR_TYPE, "cannot convert");
    assert_fails(refl_call_function("who", refl_ref_of(Player, &player)), REFL_ERROR_TYPE,
                 "has run");
    assert_fails(refl_call_function("numbers", refl_ref_of(Player, &player)), REFL_ERROR_TYPE, "");
    assert_fails(refl_call_function("vast", (void *)&number), REFL_ERROR_ARGUMENT, "void *");
    assert_fails(refl_call_function("up", refl_ref_from(refl_typeof(Vec3), NULL)),
                 REFL_ERROR_ARGUMENT, "up.result");
}

static REFL_FUNCTION(size_t, length_of, REFL_PARAM(const char *, text))
{
    return text ? strlen(text) : 99;
}

static REFL_FUNCTION(int, last_byte, REFL_PARAM(const uint8_t *, bytes, REFL_COUNT(count)),
                     REFL_PARAM(int, count))
{
    return count ? bytes[count - 1] : -1;
}

static REFL_FUNCTION(void, bump, REFL_PARAM(int *, n, REFL_IN_OUT, REFL_RANGE(0, 5)),
                     REFL_PARAM(int *, old, REFL_OUT, REFL_RANGE(0, 5), REFL_DEFAULT(NULL)))
{
    if (old)
        *old = *n;
    ++*n;
}

static REFL_FUNCTION(int, kind_of, REFL_PARAM(refl_value, value))
{
    return (int)value.kind;
}

static REFL_FUNCTION(bool, is_hero, REFL_PARAM(const void *, address))
{
    return address == &hero;
}

static REFL_FUNCTION(int, id_of, REFL_PARAM(const Entity *, entity),
                     REFL_PARAM(Vec3, at, REFL_DEFAULT({1, 2, 3})))
{
    return entity->id + (int)at.z;
}

TEST(text_comes_in_every_wrapping)
{
    char chars[8] = "abc";
    const char *pointer = "ab";
    const refl_value value = refl_value_of("a");
    size_t lengths[4] = {0};
    int byte = 0;
    assert_ok(refl_call_function("length_of", &lengths[0], refl_ref_of(char[8], &chars)));
    assert_ok(refl_call_function("length_of", &lengths[1], refl_ref_of(const char *, &pointer)));
    assert_ok(refl_call_function("length_of", &lengths[2], refl_value_ref(&value)));
    assert_ok(refl_call_function("length_of", &lengths[3], NULL));
    assert_memory_equal(lengths, ((size_t[]){3, 2, 1, 99}), sizeof lengths);
    assert_fails(refl_call_function("length_of", NULL, refl_ref_of(Player, &hero)), REFL_ERROR_TYPE,
                 "length_of.text");
    refl_value with_nul = refl_value_of("a");
    with_nul.string = (refl_string){"a\0b", 3};
    assert_fails(refl_call_function("length_of", NULL, with_nul), REFL_ERROR_RANGE, "NUL");
    assert_ok(refl_call_function("last_byte", &byte, with_nul, 3));
    assert_int_equal(byte, 'b');
    assert_ok(refl_call_function("last_byte", &byte, NULL, 0));
    assert_int_equal(byte, -1);
    assert_fails(refl_call_function("last_byte", &byte, "ab", 3), REFL_ERROR_RANGE, "2 elements");
    assert_fails(refl_call_function("id_of", NULL, "ab"), REFL_ERROR_TYPE, "id_of.entity");
}

TEST(pointers_lead_only_where_they_may)
{
    int n = 5, old = 77, kind_given = 0;
    bool found = false;
    static union {
        Tight tight;
        int aligned;
    } packed;
    assert_ok(refl_call_function("bump", NULL, refl_ref_of(int, &n), refl_ref_of(int, &old)));
    assert_true(n == 6 && old == 5);
    assert_fails(refl_call_function("bump", NULL, refl_ref_of(int, &n)), REFL_ERROR_RANGE,
                 "bump.n");
    assert_ok(refl_call_function("bump", NULL, refl_ref_of(int, &old), NULL));
    assert_fails(
        refl_call_function("bump", NULL, refl_ref_from(refl_typeof(int), (char *)&packed + 1)),
        REFL_ERROR_TYPE, "misaligned");
    assert_fails(refl_call_function("bump", NULL, refl_ref_of(Numbers, &(Numbers){0})),
                 REFL_ERROR_RANGE, "too few");
    assert_fails(refl_call_function("bump", NULL, refl_ref_from(refl_typeof(int), NULL)),
                 REFL_ERROR_ARGUMENT, "bump.n");
    assert_ok(refl_call_function("is_hero", &found, refl_ref_of(Player, &hero)));
    assert_true(found);
    Player *pointer = &hero;
    assert_ok(refl_call_function("is_hero", &found, refl_ref_of(Player *, &pointer)));
    assert_true(found);
    assert_ok(refl_call_function("id_of", &n, refl_ref_of(Player, &hero)));
    assert_int_equal(n, 10);

    refl_value value = refl_value_of(2.5);
    assert_ok(refl_call_function("kind_of", &kind_given, refl_value_ref(&value)));
    assert_int_equal(kind_given, REFL_VALUE_FLOAT);
    assert_ok(refl_call_function("kind_of", &kind_given, refl_ref_of(int, &n)));
    assert_int_equal(kind_given, REFL_VALUE_INSTANCE);
    value = refl_value_of(refl_value_ref(&value));
    assert_int_not_equal(refl_call_function("bump", NULL, value), REFL_OK);

    assert_ok(refl_value_new_list(&value));
    assert_non_null(refl_append(value.ref, "").ptr);
    assert_ok(refl_set(value.ref, "[0]", 256));
    assert_fails(refl_call_function("last_byte", NULL, value, 1), REFL_ERROR_RANGE, "bytes[0]");
    refl_value_fini(&value);
}

TEST(parameters_describe_themselves)
{
    const refl_function *function = refl_find_function("id_of");
    const refl_property *parameters = refl_signature(function)->properties;
    refl_value value = {0};
    assert_declared_as(refl_find_function("bump"), "void bump(in out int *n, out int *old = NULL)");
    assert_false(refl_parameter_default(NULL, &value) ||
                 refl_parameter_default(parameters, &value));
    assert_true(refl_parameter_default(&parameters[1], NULL));
    assert_true(refl_parameter_default(&parameters[1], &value) && value.read_only);
    assert_true(((Vec3 *)value.ref.ptr)->y == 2);
    assert_null(refl_argument(function, NULL, 0).ptr);
    assert_false(refl_result_is_owned(refl_find_function("bump")));
    assert_null(refl_result_type(refl_find_function("bump")));
}

static refl_status answer(void *user, void *self, void *arguments, void *result)
{
    (void)self;
    (void)arguments;
    if (user)
        return refl_fail(REFL_ERROR_IO, "said one thing") ? REFL_ERROR_LIMIT : REFL_OK;
    if (result)
        *(int *)result = 42;
    return REFL_OK;
}

static void assert_unusable(const refl_function *function, refl_status code)
{
    refl_buffer text = {0};
    assert_true(!refl_signature(function) && !refl_result_type(function));
    assert_true(!refl_result_is_owned(function) && !refl_function_is_hidden(function));
    assert_true(!refl_function_source(function) && !refl_override_of(function, NULL));
    assert_true(refl_required_count(function) == 0 && !refl_argument(function, &text, 0).ptr);
    assert_ok(refl_buffer_append(&text, "kept", 4));
    assert_fails(refl_function_text(function, &text), code, "");
    assert_string_equal(text.data, "kept");
    refl_buffer_free(&text);
    assert_fails(refl_function_text(function, &text), code, "");
    assert_fails(refl_call_packed(function, NULL, NULL, NULL), code, "");
    assert_fails(refl_call_original(function, NULL, NULL, NULL), code, "");
    assert_fails(refl_call_exact(function, (refl_ref){0}, NULL, NULL, NULL, 0), code, "");
    assert_fails(refl_override(function, answer, NULL), code, "");
    assert_fails(refl_remove_function(function), code, "");
    refl_remove_override(function);
}

TEST(a_missing_function_is_an_error_everywhere)
{
    const refl_function *function = refl_add_function(
        &(refl_function_options){.name = "brief", .thunk = answer, .result = refl_typeof(int)});
    refl_value value = {0};
    assert_false(refl_function_is_hidden(function));
    assert_declared_as(function, "int brief()");
    assert_ok(refl_call_function(function, NULL));
    assert_ok(refl_call_values(function, (refl_ref){0}, &value, NULL, 0));
    assert_int_equal(value.integer, 42);
    assert_fails(refl_function_text(function, NULL), REFL_ERROR_ARGUMENT, "buffer");
    assert_fails(refl_override(function, NULL, NULL), REFL_ERROR_ARGUMENT, "thunk");
    const void *revision = refl_function_revision(function);
    assert_ok(refl_call_function(function, NULL));
    assert_ptr_equal(refl_function_revision(function), revision);
    assert_ok(refl_remove_function(function));
    assert_ptr_not_equal(refl_function_revision(function), revision);
    assert_unusable(function, REFL_ERROR_STATE);
    assert_unusable(NULL, REFL_ERROR_ARGUMENT);
    assert_fails(refl_call_function("brief", NULL), REFL_ERROR_NOT_FOUND, "no such function");

    function = refl_add_function(&(refl_function_options){
        .name = "brief", .thunk = answer, .user = &value, .result = refl_typeof(int)});
    assert_fails(refl_call_function(function, NULL), REFL_ERROR_LIMIT, "brief");
    assert_ptr_not_equal(refl_function_revision(function), revision);
}

static void assert_not_added(refl_function_options options, const char *why)
{
    options.name = options.name ? options.name : "wrong";
    options.thunk = answer;
    assert_null(refl_add_function(&options));
    assert_error(REFL_ERROR_ARGUMENT, why);
}

TEST(options_must_fit_together)
{
    const refl_type *owner = refl_typeof(Vec3);
    assert_not_added((refl_function_options){.name = ""}, "identifier");
    assert_not_added((refl_function_options){.flags = REFL_FUNCTION_ABSTRACT}, "flag");
    assert_not_added((refl_function_options){.owner = owner, .flags = REFL_FUNCTION_CONST},
                     "need REFL_FUNCTION_METHOD");
    assert_not_added(
        (refl_function_options){.result = refl_property_type(
                                    refl_signature(refl_find_function("last_byte"))->properties)},
        "on its own");
    assert_not_added((refl_function_options){.result_is_owned = true}, "only a string");
    assert_not_added((refl_function_options){.result = owner, .result_is_owned = true},
                     "only a string");
    assert_null(refl_add_function(&(refl_function_options){0}));
    assert_error(REFL_ERROR_ARGUMENT, "the name");

    const refl_function *event =
        refl_add_function(&(refl_function_options){.name = "event",
                                                   .flags = REFL_FUNCTION_OVERRIDABLE,
                                                   .result = refl_typeof(Vec3 *),
                                                   .result_is_owned = true});
    refl_value value = refl_value_of(1);
    assert_ok(refl_call_function(event, &value));
    assert_int_equal(value.kind, REFL_VALUE_NIL);
}

TEST(a_constructor_may_be_added_late)
{
    const refl_function_options options = {.name = "make",
                                           .owner = refl_typeof(Entity),
                                           .flags =
                                               REFL_FUNCTION_METHOD | REFL_FUNCTION_CONSTRUCTOR,
                                           .thunk = answer};
    const refl_ref entity = refl_ref_of(Entity, &hero.entity);
    assert_fails(refl_construct_in(entity, NULL), REFL_ERROR_NOT_FOUND, "no constructor");
    assert_fails(refl_construct_in(entity, "make"), REFL_ERROR_NOT_FOUND, "no such method");
    const refl_function *make = refl_add_function(&options);
    assert_ok(refl_construct_in(entity, NULL));
    assert_declared_as(make, "constructor Entity.make()");
    refl_value value = refl_value_of(1);
    assert_ok(refl_call(refl_ref_of(Player, &hero), make, &value));
    assert_int_equal(value.kind, REFL_VALUE_NIL);
    assert_ok(refl_remove_function(make));
    assert_fails(refl_construct_in(entity, NULL), REFL_ERROR_NOT_FOUND, "no constructor");
    assert_fails(refl_construct_in(refl_ref_from(entity.type, NULL), NULL), REFL_ERROR_ARGUMENT,
                 "");
    assert_fails(refl_call((refl_ref){0}, (const char *)NULL, NULL), REFL_ERROR_ARGUMENT, "self");
}

#define ROLE(Name)        \
    REFL_INTERFACE(Name); \
    REFL_INTERFACE_METHOD(Name, int, act, REFL_PARAM(int *, n))
ROLE(Role1);
ROLE(Role2);
ROLE(Role3);
ROLE(Role4);
ROLE(Role5);
REFL_STRUCT(Star, REFL_TYPE(REFL_IMPLEMENTS(Role1), REFL_IMPLEMENTS(Role2), REFL_IMPLEMENTS(Role3), REFL_IMPLEMENTS(Role4), REFL_IMPLEMENTS(Role5)); char unused;);
#define UNDERSTUDY(Name, R, ...)                                        \
    REFL_STRUCT(Name, REFL_TYPE(REFL_IMPLEMENTS(Role1)); char unused;); \
    REFL_CUSTOM_METHOD(Name, R, act, answer, __VA_ARGS__)
UNDERSTUDY(OtherResult, float, REFL_PARAM(int *, n));
UNDERSTUDY(OtherCount, int, REFL_PARAM(int *, n), REFL_PARAM(int, m));
UNDERSTUDY(OtherWay, int, REFL_PARAM(int *, n, REFL_OUT));

static REFL_METHOD(Star, int, act, REFL_PARAM(int *, n))
{
    return ++*n;
}

TEST(a_type_may_implement_many_interfaces)
{
    const refl_type *roles[5];
    Star star = {0};
    int n = 0;
    assert_int_equal(refl_list_interfaces(refl_typeof(Star), NULL, 0), 5);
    assert_int_equal(refl_list_interfaces(refl_typeof(Star), roles, 5), 5);
    for (size_t i = 0; i < 10; i++)
        assert_ok(refl_call(refl_ref_of(Star, &star), refl_find_method(roles[i % 5], "act"), NULL,
                            refl_ref_of(int, &n)));
    assert_int_equal(n, 10);
    assert_fails(refl_check_implements(refl_typeof(OtherResult), roles[0]), REFL_ERROR_DECLARATION,
                 "differs");
    assert_fails(refl_check_implements(refl_typeof(OtherCount), roles[0]), REFL_ERROR_DECLARATION,
                 "differs");
    assert_fails(refl_check_implements(refl_typeof(OtherWay), roles[0]), REFL_ERROR_DECLARATION,
                 "differs");
    assert_fails(refl_check_implements(NULL, roles[0]), REFL_ERROR_ARGUMENT, "the type");
    assert_fails(refl_check_implements(roles[0], NULL), REFL_ERROR_ARGUMENT, "the interface");
    assert_false(refl_is_interface(NULL));
    assert_int_equal(refl_list_interfaces(NULL, roles, 5) + refl_list_methods(NULL, NULL, 0), 0);
}

TEST(lists_of_names_are_checked)
{
    refl_value names = {0};
    assert_fails(refl_add_name(NULL, "a"), REFL_ERROR_ARGUMENT, "the list");
    assert_fails(refl_add_name(&names, NULL), REFL_ERROR_ARGUMENT, "the name");
    assert_fails(refl_add_name(&names, "a"), REFL_ERROR_TYPE, "not a list");
    assert_fails(refl_list_dynamic(refl_ref_of(Player, &hero), NULL), REFL_ERROR_ARGUMENT, "list");
    assert_fails(refl_list_dynamic((refl_ref){0}, &names), REFL_ERROR_ARGUMENT, "");
}

REFL_STRUCT(Roomy, REFL_TYPE(REFL_ALIGNED(64)); REFL_PROPERTY(int, n););
REFL_STRUCT(Long, REFL_PROPERTY(int[40], numbers););
REFL_STRUCT(Paint, REFL_PROPERTY(char[4], code); REFL_PROPERTY(Team, team, REFL_DEFAULT(TEAM_BLUE)););

static REFL_FUNCTION(bool, is_aligned, REFL_PARAM(Roomy, roomy),
                     REFL_PARAM(int, n, REFL_DEFAULT(3)))
{
    return roomy.n == n;
}

static REFL_FUNCTION(int, last_of, REFL_PARAM(Long, all))
{
    return all.numbers[39];
}

static REFL_FUNCTION(const char *, name_of, REFL_PARAM(const Item *, item))
{
    return item->name;
}

static REFL_FUNCTION(char *, copy_of, REFL_OWNED, REFL_PARAM(const char *, text))
{
    return refl_string_new(text);
}

static REFL_FUNCTION(void, initial, REFL_PARAM(char *, letter, REFL_OUT), REFL_PARAM(Team, team))
{
    *letter = team == TEAM_RED ? 'r' : 'b';
}

TEST(only_what_is_written_must_be_writable)
{
    char letter = 0;
    int id = 0;
    refl_value frozen = {0};
    assert_ok(refl_call_function("initial", NULL, refl_ref_of(char, &letter), TEAM_BLUE));
    assert_int_equal(letter, 'b');
    assert_fails(refl_call_function("initial", NULL, "text", TEAM_BLUE), REFL_ERROR_TYPE, "writes");
    assert_ok(refl_call_function("whom", &frozen));
    assert_ok(refl_call_function("id_of", &id, frozen));
    assert_int_equal(id, 10);
    assert_fails(refl_call_function("id_of", &id, frozen, 1), REFL_ERROR_TYPE, "id_of.at");
}

TEST(large_and_aligned_structs_are_passed_whole)
{
    bool same = false;
    int last = 0;
    assert_ok(refl_call_function("is_aligned", &same, refl_ref_of(Roomy, &(Roomy){3})));
    assert_true(same);
    assert_ok(refl_call_function("last_of", &last, refl_ref_of(Long, &(Long){.numbers[39] = 6})));
    assert_int_equal(last, 6);
}

TEST(text_is_borrowed_only_from_what_lasts)
{
    refl_value item = {0};
    const char *borrowed = NULL;
    char *taken = NULL;
    char copy[8] = "";
    assert_ok(refl_value_new_map(&item));
    assert_ok(refl_call_function("name_of", &borrowed, item));
    assert_null(borrowed);
    assert_ok(refl_set(item.ref, "name", "rope"));
    assert_fails(refl_call_function("name_of", &borrowed, item), REFL_ERROR_OWNERSHIP,
                 "take a copy");
    refl_value_fini(&item);
    assert_ok(refl_call_function("copy_of", refl_ref_of(char[8], &copy), "rope"));
    assert_ok(refl_call_function("copy_of", refl_ref_of(char *, &taken), "rope"));
    assert_string_equal(taken, copy);
    refl_free(taken);
}

static refl_status describe_paint(void *user, void *self, void *arguments, void *result)
{
    const Paint *paint = arguments;
    (void)user;
    (void)self;
    *(double *)result = (double)(strlen(paint->code) + paint->team);
    return REFL_OK;
}

TEST(any_struct_can_be_a_signature)
{
    const refl_function *paint =
        refl_add_function(&(refl_function_options){.name = "paint",
                                                   .thunk = describe_paint,
                                                   .signature = refl_typeof(Paint),
                                                   .result = refl_typeof(double)});
    const refl_value values[] = {refl_value_of("red"), refl_value_of(0)};
    refl_value result = {0};
    assert_ok(refl_call_named(paint, (refl_ref){0}, &result, values, (const char *[]){NULL}, 1));
    assert_true(result.real == 8);
    assert_ok(
        refl_call_named(paint, (refl_ref){0}, &result, values, (const char *[]){NULL, NULL}, 2));
    assert_true(result.real == 3);
    assert_fails(refl_call_function(paint, NULL, "blue"), REFL_ERROR_RANGE, "paint.code");
    assert_null(refl_add_function(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the options");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_go_into_whatever_can_hold_them),
        cmocka_unit_test(an_output_that_no_result_fits_is_refused),
        cmocka_unit_test(text_comes_in_every_wrapping),
        cmocka_unit_test(pointers_lead_only_where_they_may),
        cmocka_unit_test(parameters_describe_themselves),
        cmocka_unit_test(a_missing_function_is_an_error_everywhere),
        cmocka_unit_test(options_must_fit_together),
        cmocka_unit_test(a_constructor_may_be_added_late),
        cmocka_unit_test(a_type_may_implement_many_interfaces),
        cmocka_unit_test(lists_of_names_are_checked),
        cmocka_unit_test(only_what_is_written_must_be_writable),
        cmocka_unit_test(large_and_aligned_structs_are_passed_whole),
        cmocka_unit_test(text_is_borrowed_only_from_what_lasts),
        cmocka_unit_test(any_struct_can_be_a_signature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
