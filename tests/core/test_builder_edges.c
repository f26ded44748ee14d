/// The builder's rarer specs, right and wrong, and what it leaves when memory runs out.
#include "support/specs.h"

#include <limits.h>

REFL_ENUM(Mood, REFL_CONSTANT(CALM), REFL_CONSTANT(CROSS) = 7);
REFL_STRUCT(Base, REFL_PROPERTY(int, id););
REFL_STRUCT(Packet, REFL_PROPERTY(int, size); REFL_PROPERTY(int[], data, REFL_COUNT(size)););
REFL_STRUCT(Holder, REFL_PROPERTY(struct Unknown *, unknown); REFL_PROPERTY(int, count);
    REFL_PROPERTY(int *, counted, REFL_COUNT(count)););

static const refl_type *Int, *Float, *String, *Ints, *Type;

static refl_status get_id(void *user, const void *self, void *value)
{
    (void)user;
    memcpy(value, self, sizeof(int));
    return REFL_OK;
}

static refl_status encode(void *user, const void *value, refl_value *form)
{
    return refl_value_set(form, *(const int *)value * *(const int *)user);
}

static refl_status decode(void *user, void *value, const refl_value *form)
{
    *(int *)value = (int)form->integer / *(const int *)user;
    return REFL_OK;
}

static refl_status migrate(void *user, refl_value *document, unsigned version)
{
    (void)user;
    return refl_set(document->ref, "from", version);
}

static refl_status count_load(void *user, void *self)
{
    (void)self;
    ++*(int *)user;
    return REFL_OK;
}

static const refl_hooks getter = {.get = get_id};

static const refl_type *member_type(const refl_type *type, const char *name)
{
    return refl_property_type(refl_find_property(type, name));
}

static void refuses_members_that_cannot_work(void **state)
{
    (void)state;
    const refl_type *holder = refl_typeof(Holder);
    const refl_type *unknown = refl_element_type(member_type(holder, "unknown"));
    const struct {
        refl_member_spec member;
        const char *cause;
    } cases[] = {
        {{"", .type = Int}, "identifier"},
        {{"a", Int, .points_to = "Base"}, "both a type and points_to"},
        {{"a", .points_to = "2nd"}, "points_to must be the name"},
        {{"a", .points_to = "Base", .initial = refl_value_int(0)}, "has no default"},
        {{"a", .type = unknown}, "the size of Unknown is unknown"},
        {{"a", .type = refl_typeof(Packet)}, "no part of its type"},
        {{"a", .type = member_type(holder, "counted")}, "no part of its type"},
        {{"a", Int, .align = 3}, "power of two"},
        {{"a", Int, .align = (size_t)1 << 30}, "power of two"},
        {{"a", Int, .bits = 1, .bit_offset = 1}, "needs a size"},
        {{"a", Float, .bits = 1}, "bit-field"},
        {{"a", Int, .bits = 1, .align = 4}, "bit-field"},
        {{"a", Int, .bits = 1, .hooks = &getter}, "bit-field"},
        {{"a", refl_typeof(bool), .bits = 2}, "2 bits"},
        {{"a", Int, .also_when = &(int64_t){1}, .also_when_count = 1}, "no tag"},
        {{"a", Int, .tag = "a"}, "another property"},
        {{"a", Int, .tag = "id"}, "another property"},
        {{"a", Int, .tag = "real"}, "must be an enum, integer or bool"},
        {{"a", Int, .tag = "text"}, "must be an enum, integer or bool"},
        {{"a", Int, .tag = "got"}, "must be an enum, integer or bool"},
        {{"a", Int, .tag = "guarded"}, "outside the union"},
        {{"a", Int, .count = "n"}, "REFL_COUNT needs a pointer or an array"},
        {{"a", Ints, .count = "real"}, "its count real is no integer"},
        {{"a", Ints, .count = "bit"}, "that has an address"},
        {{"a", Ints, .count = "got"}, "that has an address"},
        {{"a", Ints, .count = "n", .hooks = &getter}, "cannot be owned or counted"},
        {{"a", Ints, .flags = REFL_FLAG_OWNED, .hooks = &getter}, "cannot be owned or counted"},
        {{"a", String, .count = "n", .initial = refl_value_string("x")}, "starts empty"},
        {{"a", Int, .hooks = &(refl_hooks){.encode = encode}}, "go together"},
        {{"a", Int, .hooks = &(refl_hooks){.load = count_load}}, "belongs in REFL_TYPE"},
        {{"a", Int, .maximum = refl_value_string("x"), .count = "n"}, "must be numbers"},
        {{"a", refl_typeof(Mood), .initial = refl_value_string("GLAD")}, "GLAD"},
        {{"a", String, .initial = refl_value_text("a\0b", 3)}, "holds a NUL"},
        {{"a", String, .initial = refl_value_int(1)}, "not a value of"},
        {{"a", Type, .initial = refl_value_int(1)}, "not a value of"},
        {{"a", Ints, .initial = refl_value_string("x")}, "not a value of"},
        {{"a", Int, .initial = refl_value_instance(refl_ref_of(Base, &(Base){1}))}, "not a value"},
        {{"a", Int, .initial = {.kind = REFL_VALUE_INSTANCE, .ref = {Int, NULL}}}, "NULL"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(
            STRUCT(.base = refl_typeof(Base),
                   MEMBERS({"n", .type = Int}, {"real", .type = Float}, {"text", .type = String},
                           {"bit", Int, .bits = 2}, {"got", Int, .hooks = &getter},
                           {"guarded", Int, .tag = "bit"}, cases[i].member)),
            cases[i].cause);
}

static void refuses_structs_and_enums_that_cannot_work(void **state)
{
    (void)state;
    const refl_type *base = refl_typeof(Base);
    assert_refused(STRUCT(.name = ""), "must be an identifier");
    assert_refused(STRUCT(.name = "3d"), "must be an identifier");
    assert_refused(STRUCT(.name = "int"), "exists already");
    assert_refused(STRUCT(.base = Int), "its base int is no struct");
    assert_refused(STRUCT(.base = refl_typeof(Packet)), "no part of its type");
    assert_refused(STRUCT(.base = base, .size = 2), "smaller than its base");
    assert_refused(STRUCT(.base = base, .packed = true), "misalign its base");
    assert_refused(STRUCT(.version = 2), "go together");
    assert_refused(STRUCT(.hooks = &getter), "a getter belongs on a member");
    assert_null(STRUCT(.size = (size_t)INT32_MAX + 1));
    assert_error(REFL_ERROR_LIMIT, "2 GiB");
    assert_null(STRUCT(.member_count = 1));
    assert_error(REFL_ERROR_ARGUMENT, "the list of members");

    assert_refused(ENUM(.name = "Mood"), "exists already");
    assert_refused(ENUM(CONSTANTS({.value = 1})), "must be an identifier");
    assert_refused(ENUM(.flags = REFL_FLAG_OWNED), "one of its flags");
    assert_null(ENUM(.constant_count = 1));
    assert_error(REFL_ERROR_ARGUMENT, "the list of constants");
    assert_null(refl_build_enum(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the spec");
    refl_constant_spec flags[65];
    for (size_t i = 0; i < 65; i++)
        flags[i] = (refl_constant_spec){.name = "FLAG"};
    assert_null(ENUM(.is_flags = true, .constants = flags, .constant_count = 65));
    assert_error(REFL_ERROR_LIMIT, "65 flags");
}

static void a_missing_type_keeps_the_error_that_came_with_it(void **state)
{
    (void)state;
    const refl_type *counted = member_type(refl_typeof(Holder), "counted");
    assert_refused(refl_pointer_to(counted), "no part of its type");
    assert_refused(refl_owned_pointer_to(refl_typeof(Packet)), "no part of its type");
    assert_refused(refl_vector_of(counted), "no part of its type");
    assert_refused(refl_integer_as(Float, refl_typeof(Mood)), "not float and Mood");
    assert_refused(refl_integer_as(Int, Int), "not int and int");
    assert_false(refl_array_of(NULL, 1) || refl_pointer_to(NULL) || refl_map_of(NULL, Int) ||
                 refl_integer_as(NULL, Int) || refl_integer_as(Int, NULL) ||
                 refl_type_derived_from(NULL));
    assert_error(REFL_ERROR_DECLARATION, "not int and int");
}

static void an_enum_is_as_wide_as_its_constants_need(void **state)
{
    (void)state;
    assert_int_equal(ENUM(CONSTANTS({"A", .value = INT_MIN}))->size, sizeof(int));
    assert_int_equal(ENUM(CONSTANTS({"A", .value = INT_MIN - 1LL}))->size, 8);
    assert_int_equal(ENUM(CONSTANTS({"A", .value = -1}, {"B", .value = INT_MAX + 1LL}))->size, 8);
    assert_int_equal(ENUM(CONSTANTS({"A", .value = UINT_MAX + 1LL}))->size, 8);
    assert_int_equal(ENUM(.is_flags = true, CONSTANTS({"TOP", .value = INT64_MIN}))->size, 8);
    assert_int_equal(ENUM(CONSTANTS({.name = "ONLY"}))->constants[0].value, 0);
    const refl_type *narrow = refl_integer_as(refl_typeof(short), refl_typeof(Mood));
    assert_ptr_equal(refl_integer_as(Int, narrow), refl_integer_as(Int, refl_typeof(Mood)));
}

static void runs_the_hooks_of_files(void **state)
{
    (void)state;
    int factor = 10;
    int loads = 0;
    const refl_type *type =
        STRUCT(.version = 2, .retired = (const char *[]){"gone", NULL},
               .hooks = &(refl_hooks){&loads, .load = count_load, .migrate = migrate},
               MEMBERS({"n", Int, .labels.formerly = (const char *[]){"old", NULL},
                        .hooks = &(refl_hooks){&factor, .encode = encode, .decode = decode}},
                       {"from", .type = Int}));
    int members[2] = {0};
    const char text[] = "{\"$version\": 1, \"old\": 70, \"gone\": 1}";
    assert_ok(refl_json_read(refl_ref_from(type, members), text, sizeof text - 1, NULL));
    assert_true(members[0] == 7 && members[1] == 1 && loads == 1);
    refl_buffer out = {0};
    assert_ok(refl_json_write(refl_ref_from(type, members), &out, NULL));
    assert_non_null(strstr(out.data, "70"));
    refl_buffer_free(&out);
}

static void takes_the_rarer_defaults_and_types(void **state)
{
    (void)state;
    const refl_type *type = STRUCT(
        MEMBERS({"on", refl_typeof(bool), .initial = refl_value_bool(true)},
                {"big", refl_typeof(uint64_t), .maximum = refl_value_uint(UINT64_MAX - 2047)},
                {"named", Type, .initial = refl_value_string("Base")},
                {"any", refl_typeof(refl_value), .initial = refl_value_int(3)},
                {"list", refl_vector_of(Int), .flags = REFL_FLAG_OWNED},
                {"kin", .type = refl_type_derived_from(refl_self_type())}));
    const refl_ref ref = refl_new(type);
    refl_buffer out = {0};
    assert_ok(refl_get_text(ref, "", &out));
    assert_string_equal(out.data, "{on: true, big: 0, named: Base, any: 3, list: [], kin: null}");
    assert_fails(refl_set(ref, "big", UINT64_MAX), REFL_ERROR_RANGE, "outside");
    assert_fails(refl_set(ref, "kin", Int), REFL_ERROR_TYPE, "does not derive");
    assert_ok(refl_set(ref, "kin", type));
    refl_buffer_free(&out);
    assert_ok(refl_delete(ref));
    assert_int_equal(STRUCT(.size = 8, MEMBERS({"got", Int, .hooks = &getter}))->size, 8);
}

static size_t no_length(const refl_type *type, const void *container)
{
    (void)type, (void)container;
    return 0;
}

static void no_release(const refl_type *type, void *container)
{
    (void)type, (void)container;
}

static void a_container_needs_all_of_its_operations(void **state)
{
    (void)state;
    const refl_container_ops partial[] = {
        {.release = no_release},
        {.length = no_length},
        {.length = no_length, .release = no_release},
        {.length = no_length, .release = no_release, .element = "int"},
        {.length = no_length, .release = no_release, .element = "int", .key = "int"},
    };
    for (size_t i = 0; i < sizeof partial / sizeof *partial; i++) {
        assert_refused(STRUCT(MEMBERS({"a", Ints, .container = &partial[i]})),
                       "complete operations");
        assert_refused(STRUCT(MEMBERS({"a", Int, .container = &partial[i]})),
                       "complete operations");
    }
}

static const refl_type *build_a_struct(const char *name)
{
    return STRUCT(.name = name, .anonymous = true, .base = refl_typeof(Base), .doc = "Rich",
                  .labels.meta = (const char *[]){"key", "text", NULL},
                  MEMBERS({"n", Int, .minimum = refl_value_int(0), .initial = refl_value_int(1)},
                          {"text", String, .initial = refl_value_string("x")},
                          {"inner", .type = refl_typeof(Base)}, {"next", .points_to = "Base"},
                          {"got", Int, .hooks = &getter}));
}

static const refl_type *build_an_enum(const char *name)
{
    return ENUM(.name = name, .anonymous = true, .doc = "Rich",
                CONSTANTS({"A", .doc = "First"}, {.name = "B"}));
}

/// A descriptor's parts share blocks, so the length of its name decides which of them need one.
static void starve(const refl_type *(*build)(const char *name), void (*check)(const refl_type *))
{
    char name[1025] = "";
    check(build("warm"));
    for (size_t length = 16; length < sizeof name; length += 16) {
        memset(name, 'n', length);
        const refl_type *type = NULL;
        for (size_t nth = 1; !type; nth++) {
            const size_t before = live_blocks();
            fail_allocation(nth, false);
            type = build(name);
            assert_true(allocations_recover() == !type);
            assert_true(type ||
                        (refl_last_error()->code == REFL_ERROR_MEMORY && live_blocks() == before));
        }
        check(type);
    }
}

static void check_struct(const refl_type *type)
{
    const refl_ref ref = refl_new(type);
    int id = 0;
    assert_ok(refl_set(ref, "inner.id", 4));
    assert_ok(refl_get(ref, "inner.id", &id));
    assert_int_equal(id, 4);
    assert_fails(refl_set(ref, "n", -1), REFL_ERROR_RANGE, "outside");
    assert_string_equal(*refl_ptr(char *, ref, "text"), "x");
    assert_ok(refl_delete(ref));
}

static void check_enum(const refl_type *type)
{
    assert_ptr_equal(refl_find_constant(type, "B"), refl_find_constant_by_value(type, 1));
    assert_string_equal(refl_find_constant_by_value(type, 1)->name, "B");
}

static void a_build_without_memory_keeps_nothing(void **state)
{
    (void)state;
    starve(build_a_struct, check_struct);
    starve(build_an_enum, check_enum);
}

int main(void)
{
    use_test_allocator();
    Int = refl_typeof(int);
    Float = refl_typeof(float);
    String = refl_typeof(char *);
    Ints = refl_typeof(int *);
    Type = refl_typeof(const refl_type *);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_members_that_cannot_work),
        cmocka_unit_test(refuses_structs_and_enums_that_cannot_work),
        cmocka_unit_test(a_missing_type_keeps_the_error_that_came_with_it),
        cmocka_unit_test(an_enum_is_as_wide_as_its_constants_need),
        cmocka_unit_test(runs_the_hooks_of_files),
        cmocka_unit_test(takes_the_rarer_defaults_and_types),
        cmocka_unit_test(a_container_needs_all_of_its_operations),
        cmocka_unit_test(a_build_without_memory_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
