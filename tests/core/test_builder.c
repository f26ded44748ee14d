/// Types made at run time: layouts against the compiler's, attributes, and wrong specs.
#include "support/specs.h"

#include <limits.h>

REFL_ENUM(Mood, REFL_CONSTANT(CALM), REFL_CONSTANT(CROSS) = 7);
REFL_STRUCT(Base, REFL_PROPERTY(short, id, REFL_DEFAULT(4)); REFL_PROPERTY(char, mark););
REFL_VECTOR(Ints, int);
REFL_MAP(Table, char *, int);

REFL_STRUCT(Mixed,
    REFL_BASE(Base, base);
    REFL_PROPERTY(char, a);
    REFL_PROPERTY(double, b);
    REFL_BITS(unsigned, c, 3);
    REFL_BITS(int, d, 30);
    REFL_BITS(unsigned char, e, 2);
    REFL_BITS(long long, f, 40);
    REFL_PROPERTY(char[3], g);
    REFL_PROPERTY(unsigned char, kind);
    union {
        REFL_PROPERTY(char[9], h, REFL_WHEN(kind, 0));
        struct {
            REFL_PROPERTY(char, i, REFL_WHEN(kind, 1));
            REFL_PROPERTY(int, j, REFL_WHEN(kind, 1));
        };
    };
    REFL_PROPERTY(char, k);
    REFL_PROPERTY(Ints, l);
    REFL_PROPERTY(Table, m);
    REFL_PROPERTY(long double, n);
);

REFL_STRUCT(Tight,
    REFL_TYPE(REFL_PACKED, REFL_ALIGNED(2));
    REFL_PROPERTY(char, a);
    REFL_PROPERTY(double, b);
    REFL_BITS(unsigned, c, 3);
    REFL_BITS(int, d, 31);
    REFL_PROPERTY(short, e);
);

static const refl_type *Int, *Char, *String;

static void assert_same_layout(const refl_type *built, const refl_type *declared)
{
    assert_non_null(built);
    assert_int_equal(built->size, declared->size);
    assert_int_equal(built->align, declared->align);
    assert_int_equal(built->property_count, declared->property_count);
    for (size_t i = 0; i < built->property_count; i++) {
        assert_int_equal(built->properties[i].offset, declared->properties[i].offset);
        assert_int_equal(built->properties[i].size, declared->properties[i].size);
        assert_int_equal(built->properties[i].flags, declared->properties[i].flags);
    }
}

static void lays_out_as_the_compiler_does(void **state)
{
    (void)state;
    const refl_type *type =
        STRUCT(.base = refl_typeof(Base),
               MEMBERS({"a", .type = Char}, {"b", .type = refl_typeof(double)},
                       {"c", .type = refl_typeof(unsigned), .bits = 3},
                       {"d", .type = Int, .bits = 30},
                       {"e", .type = refl_typeof(unsigned char), .bits = 2},
                       {"f", .type = refl_typeof(long long), .bits = 40},
                       {"g", .type = refl_array_of(Char, 3)},
                       {"kind", .type = refl_typeof(unsigned char)},
                       {"h", .type = refl_array_of(Char, 9), .tag = "kind"},
                       {"i", .type = Char, .tag = "kind", .when = 1},
                       {"j", .type = Int, .tag = "kind", .when = 1}, {"k", .type = Char},
                       {"l", .type = refl_vector_of(Int)}, {"m", .type = refl_map_of(String, Int)},
                       {"n", .type = refl_typeof(long double)}));
    assert_same_layout(type, refl_typeof(Mixed));
    assert_true(refl_is_a(type, refl_typeof(Base)));

    Mixed mixed;
    const refl_ref ref = refl_ref_from(type, &mixed);
    assert_ok(refl_init(ref));
    assert_ok(refl_set(ref, "c", 5));
    assert_ok(refl_set(ref, "d", -77));
    assert_ok(refl_set(ref, "e", 3));
    assert_ok(refl_set(ref, "f", -(1LL << 39)));
    assert_ok(refl_append_value(ref, "l", 8));
    assert_ok(refl_set(ref, "m[\"x\"]", 9));
    assert_true(mixed.base.id == 4 && mixed.c == 5 && mixed.d == -77 && mixed.e == 3);
    assert_true(mixed.f == -(1LL << 39) && mixed.l.count == 1 && mixed.l.items[0] == 8);
    assert_int_equal(*refl_map_find(Table, &mixed.m, "x"), 9);
    assert_ok(refl_fini(ref));
}

static void packs_and_aligns(void **state)
{
    (void)state;
    assert_same_layout(
        STRUCT(.packed = true, .align = 2,
               MEMBERS({"a", .type = Char}, {"b", .type = refl_typeof(double)},
                       {"c", .type = refl_typeof(unsigned), .bits = 3},
                       {"d", .type = Int, .bits = 31}, {"e", .type = refl_typeof(short)})),
        refl_typeof(Tight));
    const refl_type *wide = STRUCT(MEMBERS({"a", .type = Char}, {"b", .type = Int, .align = 32}));
    assert_true(wide->size == 64 && wide->align == 32 && wide->properties[1].offset == 32);
}

static void describes_an_existing_struct(void **state)
{
    (void)state;
    struct point {
        int x, hidden;
        char *label;
        unsigned low : 3, high : 9;
    } from = {1, 2, NULL, 3, 300}, to = {0, 5, NULL, 6, 0};
    char name[] = "label";
    const refl_type *type =
        STRUCT(.name = "Point", .size = sizeof from, .doc = "A place",
               MEMBERS({"x", Int, offsetof(struct point, x), .doc = "Across"},
                       {name, String, offsetof(struct point, label), .flags = REFL_FLAG_OWNED},
                       {"high", refl_typeof(unsigned),
                        offsetof(struct point, label) + sizeof(char *), .bits = 9,
                        .bit_offset = 3}));
    name[0] = '?';
    assert_non_null(type);
    assert_ptr_equal(refl_find_type("Point"), type);
    assert_string_equal(refl_doc(type), "A place");
    assert_string_equal(refl_doc(refl_find_property(type, "x")), "Across");
    assert_ok(refl_set(refl_ref_from(type, &from), "label", "here"));
    assert_ok(refl_copy(refl_ref_from(type, &to), refl_ref_from(type, &from)));
    assert_true(to.x == 1 && to.hidden == 5 && to.low == 6 && to.high == 300);
    assert_string_equal(to.label, "here");
    assert_ok(refl_fini(refl_ref_from(type, &from)));
    assert_ok(refl_fini(refl_ref_from(type, &to)));
    assert_refused(STRUCT(.name = "Point"), "Point: a type of that name exists already");
    assert_non_null(STRUCT(.name = "Point", .anonymous = true));
    assert_ptr_equal(refl_find_type("Point"), type);
}

static void takes_defaults_ranges_and_labels(void **state)
{
    (void)state;
    const Base other = {11, 'm'};
    const refl_type *type = STRUCT(MEMBERS(
        {"n", Int, .initial = refl_value_of(3), .minimum = refl_value_of(1),
         .labels = {"Stats", (const char *[]){"unit", "m", NULL}, NULL, NULL}},
        {"big", refl_typeof(uint64_t), .initial = refl_value_of(UINT64_MAX)},
        {"s", refl_owned_pointer_to(Char), .initial = refl_value_of("text")},
        {"c", refl_array_of(Char, 4), .initial = refl_value_of("abc")},
        {"mood", refl_integer_as(Char, refl_typeof(Mood)), .initial = refl_value_of("CROSS")},
        {"base", refl_typeof(Base), .initial = refl_value_of(refl_ref_of(Base, &other))},
        {"kind", refl_type_derived_from(refl_typeof(Base)),
         .initial = refl_value_of(refl_typeof(Mixed))},
        {"any", refl_typeof(refl_value), .initial = refl_value_of("word")},
        {"fixed", Int, .flags = REFL_FLAG_READONLY}, {"has", .type = refl_typeof(bool)},
        {"maybe", Int, .present = "has"}, {"length", .type = refl_typeof(unsigned char)},
        {"data", refl_owned_pointer_to(Int), .count = "length"}));
    const refl_ref ref = refl_new(type);
    assert_non_null(ref.ptr);
    assert_int_equal(*refl_ptr(int, ref, "n"), 3);
    assert_true(*refl_ptr(uint64_t, ref, "big") == UINT64_MAX);
    assert_int_equal(*refl_ptr(short, ref, "base.id"), 11);
    assert_ptr_equal(*refl_ptr(const refl_type *, ref, "kind"), refl_typeof(Mixed));
    const char *const texts[][2] = {
        {"s", "text"}, {"c", "abc"}, {"mood", "CROSS"}, {"any", "word"}};
    for (size_t i = 0; i < 4; i++) {
        const char *text = NULL;
        assert_ok(refl_get(ref, texts[i][0], &text));
        assert_string_equal(text, texts[i][1]);
    }
    assert_string_equal(refl_category(&type->properties[0]), "Stats");
    assert_string_equal(refl_meta(&type->properties[0], "unit"), "m");
    assert_fails(refl_set(ref, "n", 0), REFL_ERROR_RANGE, "n: ");
    assert_ok(refl_set(ref, "n", INT_MAX));
    assert_fails(refl_set(ref, "kind", Int), REFL_ERROR_TYPE, "Base");
    assert_fails(refl_set(ref, "fixed", 1), REFL_ERROR_READONLY, "fixed");
    assert_fails(refl_set(ref, "length", 1), REFL_ERROR_READONLY, "length");
    assert_ok(refl_set(ref, "maybe", 1));
    assert_true(*refl_ptr(bool, ref, "has"));
    assert_ok(refl_resize(ref, "data", 5));
    assert_int_equal(*refl_ptr(unsigned char, ref, "length"), 5);
    assert_ok(refl_delete(ref));
}

static void note(void *user, char letter)
{
    char *log = user;
    log[strlen(log)] = letter;
}

static refl_status on_init(void *user, void *self)
{
    note(user, *(int *)self == 2 ? 'i' : '?');
    return REFL_OK;
}

static void on_fini(void *user, void *self)
{
    note(user, self ? 'f' : '?');
}

static void on_change(void *user, void *self, const char *property)
{
    note(user, self && property ? property[0] : '*');
}

static refl_status get_twice(void *user, const void *self, void *value)
{
    *(int *)value = *(const int *)self * *(int *)user;
    return REFL_OK;
}

static refl_status set_twice(void *user, void *self, const void *value)
{
    if (*(const int *)value % *(int *)user != 0)
        return refl_fail(REFL_ERROR_RANGE, "odd");
    *(int *)self = *(const int *)value / *(int *)user;
    return REFL_OK;
}

static void runs_hooks_and_accessors(void **state)
{
    (void)state;
    static char log[16];
    static int two = 2;
    const refl_hooks twice = {&two, .get = get_twice, .set = set_twice};
    const refl_type *type =
        STRUCT(.hooks = &(refl_hooks){log, on_init, on_fini, .change = on_change},
               MEMBERS({"twice", Int, .hooks = &twice}, {"n", Int, .initial = refl_value_of(2)}));
    assert_int_equal(type->size, sizeof(int));
    const refl_ref ref = refl_new(type);
    int got = 0;
    assert_ok(refl_set(ref, "twice", 10));
    assert_fails(refl_set(ref, "twice", 11), REFL_ERROR_RANGE, "twice: odd");
    assert_ok(refl_get(ref, "twice", &got));
    assert_true(got == 10 && *(int *)ref.ptr == 5);
    assert_ok(refl_delete(ref));
    assert_string_equal(log, "itf");
}

static refl_status on_copy(void *user, void *self, const void *source)
{
    (void)user;
    return *(int *)self == *(const int *)source && *(int *)self < 0
               ? refl_fail(REFL_ERROR_REJECTED, "negative")
               : REFL_OK;
}

static const refl_type *real_type(void *user, const void *self)
{
    return *(const int *)self == 1 ? *(const refl_type **)user : NULL;
}

static void derives_from_an_abstract_base(void **state)
{
    (void)state;
    static const refl_type *derived;
    const refl_hooks hooks = {(void *)&derived, .copy = on_copy, .dynamic_type = real_type};
    const refl_type *base = STRUCT(.flags = REFL_FLAG_ABSTRACT, .hooks = &hooks,
                                   MEMBERS({"kind", Int, .initial = refl_value_of(1)}));
    derived =
        STRUCT(.base = base,
               MEMBERS({"s", String, .flags = REFL_FLAG_OWNED, .initial = refl_value_of("x")}));
    assert_null(refl_new(base).ptr);
    const refl_ref made = refl_new(derived);
    const refl_ref clone = refl_clone(refl_ref_from(base, made.ptr));
    assert_ptr_equal(clone.type, derived);
    *(int *)made.ptr = -1;
    assert_fails(refl_copy(clone, made), REFL_ERROR_REJECTED, "negative");
    assert_ok(refl_delete(made));
    assert_ok(refl_delete(clone));
}

static void a_member_can_be_live_for_several_values(void **state)
{
    (void)state;
    const refl_ref ref = refl_new(STRUCT(MEMBERS(
        {"kind", .type = Int},
        {"a", Int, .tag = "kind", .when = 1, .also_when = (int64_t[]){3}, .also_when_count = 1},
        {"b", Int, .tag = "kind", .when = 2})));
    for (int kind = 0; kind < 4; kind++) {
        assert_ok(refl_set(ref, "kind", kind));
        assert_int_equal(refl_set(ref, "a", 1) == REFL_OK, kind % 2);
    }
    assert_ok(refl_delete(ref));
    assert_refused(
        STRUCT(MEMBERS({"kind", .type = Int},
                       {"a", Int, .tag = "kind", .also_when = (int64_t[]){2}, .also_when_count = 1},
                       {"b", Int, .tag = "kind", .when = 2})),
        "b: it overlaps a");
}

static void a_struct_may_be_empty(void **state)
{
    (void)state;
    const refl_type *empty = STRUCT(.name = "Empty");
    const refl_ref ref = refl_new(STRUCT(
        MEMBERS({"many", .type = refl_vector_of(empty)}, {"one", .type = refl_pointer_to(empty)})));
    assert_ok(refl_resize(ref, "many", 3));
    assert_non_null(refl_insert(ref, "many", 1).ptr);
    assert_ok(refl_remove(ref, "many[0]"));
    const refl_ref clone = refl_clone(ref);
    assert_true(refl_equal(clone, ref) && refl_length(clone, "many") == 3);
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

static void refers_to_itself_and_to_later_types(void **state)
{
    (void)state;
    const refl_type *self = refl_self_type();
    const refl_type *tree =
        STRUCT(.name = "Tree",
               MEMBERS({"n", .type = Int}, {"up", .type = refl_pointer_to(self)},
                       {"twins", .type = refl_array_of(refl_owned_pointer_to(self), 2)},
                       {"kids", .type = refl_map_of(Int, refl_vector_of(self))},
                       {"leaf", .points_to = "Leaf", .flags = REFL_FLAG_OWNED}));
    assert_non_null(tree);
    const refl_type *leaf = STRUCT(.name = "Leaf", MEMBERS({"on", .type = refl_pointer_to(tree)}));
    assert_ptr_equal(refl_property_type(&tree->properties[1]), refl_pointer_to(tree));
    const refl_ref root = refl_new(tree);
    assert_non_null(refl_put(root, "kids", 4).ptr);
    assert_non_null(refl_append(root, "kids[4]").ptr);
    assert_ptr_equal(refl_emplace(root, "kids[4][0].twins[1]", NULL).type, tree);
    assert_ptr_equal(refl_emplace(root, "leaf", NULL).type, leaf);
    assert_ok(refl_set(root, "leaf.on", root));
    const refl_ref clone = refl_clone(root);
    assert_true(refl_equal(clone, root));
    assert_ptr_equal(*(void **)refl_at(clone, "leaf.on").ptr, clone.ptr);
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(root));
    assert_refused(STRUCT(MEMBERS({"me", .type = self})), "me: a struct holds itself only");
    assert_refused(refl_array_of(self, 2), "holds itself only");
}

static void builds_enums_and_flags(void **state)
{
    (void)state;
    const refl_type *colour =
        ENUM(.name = "Colour", CONSTANTS({.name = "RED"}, {"GREEN", .doc = "Go"}));
    assert_ptr_equal(refl_find_type("Colour"), colour);
    assert_int_equal(colour->size, sizeof(Mood));
    assert_int_equal(refl_find_constant(colour, "GREEN")->value, 1);
    assert_string_equal(refl_doc(refl_find_constant_by_value(colour, 1)), "Go");
    const refl_type *bits = ENUM(.is_flags = true, .storage = refl_typeof(uint8_t),
                                 CONSTANTS({.name = "A"}, {.name = "B"}, {.name = "C"}));
    uint8_t set = 0;
    assert_ok(refl_set(refl_ref_from(bits, &set), "", "A|C"));
    assert_int_equal(set, 5);
    assert_int_equal(ENUM(CONSTANTS({"LOW", .value = -1}, {"HIGH", .value = UINT_MAX}))->size, 8);
    assert_refused(ENUM(CONSTANTS({.name = "A"}, {.name = "A"})), "A is listed twice");
    assert_refused(ENUM(CONSTANTS({.name = "A|B"})), "identifier");
    assert_refused(ENUM(.storage = Char, CONSTANTS({"A", .value = 300})), "A does not fit char");
    assert_refused(ENUM(.storage = refl_typeof(float)), "no integer");
}

static void shares_derived_types(void **state)
{
    (void)state;
    assert_ptr_equal(refl_array_of(Int, 3), refl_typeof(int[3]));
    assert_ptr_equal(refl_pointer_to(Char), String);
    assert_ptr_equal(refl_vector_of(String), refl_vector_of(refl_owned_pointer_to(Char)));
    assert_ptr_not_equal(refl_map_of(Int, Int), refl_map_of(Char, Int));
    assert_refused(refl_vector_of(refl_map_of(refl_typeof(float), Int)), "key must be");
    assert_refused(refl_array_of(Int, 0), "needs a length");
    assert_refused(refl_integer_as(Int, Int), "an enum");
}

static void refuses_wrong_layouts(void **state)
{
    (void)state;
    assert_refused(
        STRUCT(.name = "Bad", .size = 8,
               MEMBERS({"a", .type = Int}, {"z", Char, .offset = 6}, {"b", Char, .offset = 3})),
        "Bad.b: it overlaps a");
    assert_null(refl_find_type("Bad"));
    assert_refused(
        STRUCT(.size = 4, MEMBERS({"a", Int, .bits = 4}, {"b", Int, .bits = 4, .bit_offset = 3})),
        "b: it overlaps a");
    assert_refused(STRUCT(.size = 8, MEMBERS({"a", Int, .offset = 2})),
                   "a: offset 2 is not aligned");
    assert_non_null(STRUCT(.size = 7, .packed = true, MEMBERS({"a", Int, .offset = 2})));
    assert_refused(STRUCT(.size = 8, MEMBERS({"a", Int, .offset = 8})), "within the struct's 8");
    assert_refused(STRUCT(.size = 8, MEMBERS({"a", Int, .offset = SIZE_MAX - 3})), "within");
    assert_refused(STRUCT(.size = 6, MEMBERS({"a", .type = Int})), "not a multiple");
    assert_refused(STRUCT(.size = 4, .align = 2, MEMBERS({"a", .type = Int})), "alignment of 4");
    assert_refused(STRUCT(.align = 3), "power of two");
    assert_refused(STRUCT(MEMBERS({"a", Int, .offset = 4})), "needs a size");
    assert_refused(STRUCT(.size = 8, .base = refl_typeof(Base), MEMBERS({"a", .type = Int})),
                   "overlaps the base");
    const refl_type *huge = refl_array_of(Char, INT32_MAX - 1);
    assert_null(STRUCT(MEMBERS({"a", .type = huge}, {"b", .type = huge}, {"c", .type = huge})));
    assert_error(REFL_ERROR_LIMIT, "b: the struct is not smaller than 2 GiB");
    assert_null(refl_array_of(Int, SIZE_MAX / 2));
    assert_error(REFL_ERROR_LIMIT, "2 GiB");
}

static void refuses_wrong_members(void **state)
{
    (void)state;
    const struct {
        refl_member_spec member;
        const char *cause;
    } cases[] = {
        {{"first", .type = Int}, "already has a property"},
        {{.type = Int}, "member 1 has no name"},
        {{"a.b", .type = Int}, "identifier"},
        {{.name = "a"}, "its type is NULL"},
        {{"a", Int, .flags = REFL_FLAG_OWNED}, "needs a pointer"},
        {{"a", Int, .flags = REFL_FLAG_TAG}, "flags"},
        {{"a", Int, .initial = refl_value_of(1.5)}, "wrong default"},
        {{"a", Int, .initial = refl_value_of("1")}, "wrong default"},
        {{"a", refl_array_of(Char, 2), .initial = refl_value_of("ab")}, "wrong default"},
        {{"a", Int, .initial = refl_value_of(9), .maximum = refl_value_of(8)}, "wrong default"},
        {{"a", Int, .minimum = refl_value_of(9), .maximum = refl_value_of(8)}, "range is empty"},
        {{"a", refl_typeof(const refl_type *), .initial = refl_value_of(STRUCT(.align = 1))},
         "cannot be found by its name"},
        {{"a", refl_type_derived_from(refl_typeof(Base)), .initial = refl_value_of(Int)},
         "int does not derive from Base"},
        {{"a", Int, .minimum = refl_value_of("x")}, "must be numbers"},
        {{"a", String, .count = "none"}, "none must be a member"},
        {{"a", String, .present = "first"}, "no bool"},
        {{"a", Int, .tag = "none"}, "its tag none"},
        {{"a", Int, .when = 1}, "no tag"},
        {{"a", Int, .bits = 33}, "33 bits"},
        {{"a", String, .bits = 1}, "bit-field"},
        {{"a", Int, .hooks = &(refl_hooks){.set = set_twice}}, "a setter needs"},
        {{"a", Int, .labels.meta = (const char *[]){"key", NULL}}, "no text"},
    };
    const size_t before = live_blocks();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(STRUCT(MEMBERS({"first", .type = Int}, cases[i].member)), cases[i].cause);
    assert_int_equal(live_blocks(), before);
    assert_null(refl_build_struct(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "NULL");
}

static void survives_a_failing_allocator(void **state)
{
    (void)state;
    const refl_struct_spec spec = {
        "Frail", MEMBERS({"s", refl_owned_pointer_to(Char), .initial = refl_value_of("x")},
                         {"big", refl_array_of(Char, 2000), .initial = refl_value_of("y")},
                         {"next", .type = refl_owned_pointer_to(refl_self_type())})};
    const refl_type *type = NULL;
    size_t nth = 0;
    while (!type) {
        assert_null(refl_find_type("Frail"));
        fail_allocation(++nth, false);
        type = refl_build_struct(&spec);
        if (allocations_recover() && !type)
            assert_error(REFL_ERROR_MEMORY, "memory");
        assert_true(nth < 100);
    }
    assert_true(nth > 3);
    assert_ptr_equal(refl_property_type(&type->properties[2]), refl_owned_pointer_to(type));
}

int main(void)
{
    use_test_allocator();
    Int = refl_typeof(int);
    Char = refl_typeof(char);
    String = refl_typeof(char *);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lays_out_as_the_compiler_does),
        cmocka_unit_test(packs_and_aligns),
        cmocka_unit_test(describes_an_existing_struct),
        cmocka_unit_test(takes_defaults_ranges_and_labels),
        cmocka_unit_test(runs_hooks_and_accessors),
        cmocka_unit_test(derives_from_an_abstract_base),
        cmocka_unit_test(a_member_can_be_live_for_several_values),
        cmocka_unit_test(a_struct_may_be_empty),
        cmocka_unit_test(refers_to_itself_and_to_later_types),
        cmocka_unit_test(builds_enums_and_flags),
        cmocka_unit_test(shares_derived_types),
        cmocka_unit_test(refuses_wrong_layouts),
        cmocka_unit_test(refuses_wrong_members),
        cmocka_unit_test(survives_a_failing_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
