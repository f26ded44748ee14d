/// The rarer kinds of member, and the rarer mistakes, through each operation on values.
#include "scene.h"

typedef struct Gadget Gadget;
static const char *get_word(const Gadget *self);
static void set_word(Gadget *self, const char *word);
static Item *get_item(const Gadget *self);
static Ints get_ints(const Gadget *self);
static refl_value get_any(const Gadget *self);

REFL_STRUCT(Gadget,
    REFL_ACCESSOR(const char *, word, get_word, set_word);
    REFL_GETTER(Item *, item, get_item);
    REFL_GETTER(Ints, ints, get_ints);
    REFL_GETTER(refl_value, any, get_any);
    char kept[8];
);

static const char *get_word(const Gadget *self)
{
    return self->kept;
}

static void set_word(Gadget *self, const char *word)
{
    memmove(self->kept, word ? word : "", word ? strlen(word) + 1 : 1);
}

static Item *get_item(const Gadget *self)
{
    (void)self;
    static Item item;
    return &item;
}

static Ints get_ints(const Gadget *self)
{
    (void)self;
    static int items[] = {4, 5};
    return (Ints){items, 2, 2};
}

static refl_value get_any(const Gadget *self)
{
    return refl_value_string(self->kept);
}

TEST(accessors_with_a_setter_count_in_copy_equal_and_hash)
{
    const refl_ref a = refl_ref_of(Gadget, &(Gadget){.kept = "one"});
    const refl_ref b = refl_ref_of(Gadget, &(Gadget){.kept = "two"});
    assert_true(!refl_equal(a, b) && refl_hash(a) != refl_hash(b));
    assert_ok(refl_copy(a, b));
    assert_string_equal(text_at(a, "word"), "two");
    assert_true(refl_equal(a, b) && refl_hash(a) == refl_hash(b));
}

TEST(what_a_getter_returns_has_no_address)
{
    Gadget gadget = {.kept = "one"};
    const refl_ref ref = refl_ref_of(Gadget, &gadget);
    refl_ref found = {0};
    assert_ok(refl_get(ref, "item", &found));
    assert_ptr_equal(found.ptr, get_item(&gadget));
    assert_string_equal(text_at(ref, "any"), "one");
    assert_int_equal(refl_length(ref, "ints"), 2);
    assert_fails(refl_get(ref, "ints", &found), REFL_ERROR_TYPE, "cannot be borrowed");
    assert_no_ref(refl_iterate(ref, "ints").container, REFL_ERROR_TYPE, "no address");
    assert_no_ref(refl_find_element(ref, "ints", 4, NULL), REFL_ERROR_TYPE, "no address");
}

REFL_STRUCT(Slices,
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(const int *, numbers, REFL_COUNT(count));
    REFL_PROPERTY(int, item_count);
    REFL_PROPERTY(Item *, items, REFL_COUNT(item_count));
    REFL_PROPERTY(const Item *, seen);
    REFL_PROPERTY(Item *, used);
    REFL_PROPERTY(void *, anything);
);

TEST(a_borrowed_array_of_numbers_is_compared_by_its_contents)
{
    int numbers[2][2] = {{1, 2}, {1, 2}};
    Item items[2] = {{0}};
    Slices left = {.count = 2, .numbers = numbers[0], .item_count = 1, .items = items};
    Slices right = {.count = 2, .numbers = numbers[1], .item_count = 1, .items = items};
    const refl_ref a = refl_ref_of(Slices, &left);
    const refl_ref b = refl_ref_of(Slices, &right);
    assert_true(refl_equal(a, b) && refl_hash(a) == refl_hash(b));
    right.items = &items[1];
    assert_false(refl_equal(a, b));
    right.items = items;
    numbers[1][1] = 3;
    assert_true(!refl_equal(a, b) && refl_hash(a) != refl_hash(b));
    left.count = -1;
    assert_int_equal(refl_length(a, "numbers"), 0);
}

TEST(what_is_const_or_borrowed_stays_so)
{
    int numbers[] = {1, 2};
    Item item = {0};
    Slices slices = {.count = 2, .numbers = numbers, .seen = &item};
    const refl_ref ref = refl_ref_of(Slices, &slices);
    refl_path *path = refl_path_compile(ref.type, "numbers[1]");
    assert_fails(refl_set(ref, "numbers[1]", 5), REFL_ERROR_READONLY, "const");
    assert_fails(refl_set(ref, path, 5), REFL_ERROR_READONLY, "const");
    refl_path_free(path);
    assert_fails(refl_set_text(ref, "items", "[]"), REFL_ERROR_OWNERSHIP, "borrowed");
    assert_fails(refl_set(ref, "used", refl_at(ref, "seen")), REFL_ERROR_READONLY, "read-only");
    assert_ok(refl_set(ref, "seen", refl_value_view(refl_at(ref, "seen"))));
    assert_ok(refl_set(ref, "anything", refl_ref_of(Item, &item)));
    assert_true(slices.anything == &item && !slices.used && numbers[1] == 2);
    assert_no_ref(refl_emplace(ref, "used", NULL), REFL_ERROR_OWNERSHIP, "REFL_OWNED");
    assert_no_ref(refl_emplace(ref, "", NULL), REFL_ERROR_OWNERSHIP, "REFL_OWNED");
    assert_fails(refl_move(refl_at(ref, "numbers"), refl_at(ref, "items")), REFL_ERROR_TYPE,
                 "differ");
}

typedef struct Hidden {
    int n;
} Hidden;
REFL_VECTOR(Hiddens, Hidden);
REFL_MAP(HiddenMap, int, Hidden);
REFL_STRUCT(Opaque,
    REFL_PROPERTY(Hidden, one);
    REFL_PROPERTY(Hiddens, many);
    REFL_PROPERTY(HiddenMap, named);
);
REFL_STRUCT(Packet, REFL_PROPERTY(int, size); REFL_PROPERTY(int[], data, REFL_COUNT(size)););
REFL_STRUCT(Endless, REFL_PROPERTY(int, size); REFL_PROPERTY(int[], data););
REFL_STRUCT(PackedValue, REFL_TYPE(REFL_PACKED); REFL_PROPERTY(char, c); REFL_PROPERTY(refl_value, v););
REFL_STRUCT(PackedMaps, REFL_TYPE(REFL_PACKED); REFL_PROPERTY(Prices[2], maps););

TEST(what_refl_cannot_see_into_is_refused)
{
    Hidden hidden = {1};
    Opaque opaque = {.many = {&hidden, 1, 1}};
    const refl_ref ref = refl_ref_of(Opaque, &opaque);
    const refl_status code = REFL_ERROR_DECLARATION;
    assert_fails(refl_set(ref, "one", 1), code, "Hidden");
    assert_fails(refl_set(ref, "many[0]", 1), code, "Hidden");
    assert_fails(refl_resize(ref, "many", 2), code, "Hidden");
    assert_no_ref(refl_iterate(ref, "many").container, code, "Hidden");
    assert_no_ref(refl_put(ref, "named", 1), code, "Hidden");
    assert_fails(refl_set_text(ref, "many", "[1]"), code, "Hidden");
    assert_int_equal(opaque.many.count, 1);
}

TEST(a_flexible_array_cannot_be_copied_or_moved)
{
    const refl_ref a = refl_ref_of(Packet, &(Packet){0});
    const refl_ref b = refl_ref_of(Packet, &(Packet){0});
    assert_fails(refl_copy(a, b), REFL_ERROR_OWNERSHIP, "flexible array");
    assert_no_ref(refl_clone(a), REFL_ERROR_OWNERSHIP, "flexible array");
    assert_fails(refl_move(a, b), REFL_ERROR_TYPE, "cannot be moved");
    assert_fails(refl_swap(refl_at(a, "data"), refl_at(b, "data")), REFL_ERROR_TYPE, "be moved");
    const refl_ref endless = refl_ref_of(Endless, &(Endless){0});
    assert_int_equal(refl_length(endless, "data"), 0);
    assert_error(REFL_ERROR_DECLARATION, "add REFL_COUNT");
}

TEST(a_packed_struct_cannot_hold_a_value_or_a_map)
{
    const refl_type *types[] = {refl_typeof(PackedValue), refl_typeof(PackedMaps)};
    for (size_t i = 0; i < 2; i++) {
        _Alignas(max_align_t) char bytes[2][sizeof(PackedValue)] = {{0}};
        const refl_ref a = {types[i], bytes[0]};
        const refl_ref b = {types[i], bytes[1]};
        const char *cause = "a packed struct cannot hold";
        bool equal = false;
        assert_no_ref(refl_new(types[i]), REFL_ERROR_DECLARATION, cause);
        assert_fails(refl_copy(a, b), REFL_ERROR_DECLARATION, cause);
        assert_fails(refl_swap(a, b), REFL_ERROR_DECLARATION, cause);
        assert_fails(refl_set(a, "", b), REFL_ERROR_DECLARATION, cause);
        assert_fails(refl_compare(a, b, &equal), REFL_ERROR_DECLARATION, cause);
        assert_fails(refl_fini(a), REFL_ERROR_DECLARATION, cause);
    }
}

REFL_STRUCT(Actor, REFL_BASE(refl_object, object); REFL_PROPERTY(int, n););
REFL_STRUCT(Agent, REFL_PROPERTY(Actor *, actor, REFL_OWNED););

TEST(an_object_is_no_value)
{
    refl_world *world = refl_world_new();
    const refl_ref a = refl_ref_of(Actor, refl_spawn(world, Actor));
    const refl_ref b = refl_ref_of(Actor, refl_spawn(world, Actor));
    refl_value held = {0};
    assert_no_ref(refl_new(a.type), REFL_ERROR_TYPE, "only refl_spawn");
    assert_no_ref(refl_new(refl_typeof(Agent)), REFL_ERROR_DECLARATION, "belongs to its world");
    assert_fails(refl_delete(a), REFL_ERROR_TYPE, "only refl_destroy");
    assert_fails(refl_swap(a, b), REFL_ERROR_TYPE, "cannot be moved");
    assert_fails(refl_set_text(a, "", "{n: 1}"), REFL_ERROR_TYPE, "cannot be set whole");
    assert_ok(refl_value_set(&held, a));
    assert_true(!held.owned && held.ref.ptr == a.ptr);
    assert_int_equal(refl_direct_access(refl_find_property(a.type, "n")),
                     REFL_DIRECT_READ | REFL_DIRECT_WRITE);
    assert_ok(refl_world_free(world));
}

TEST(nothing_in_place_of_an_argument_is_named)
{
    Item item = {0};
    const refl_ref ref = refl_ref_of(Item, &item);
    const refl_ref nowhere = {ref.type, NULL};
    const refl_ref untyped = {NULL, &item};
    refl_value value = {0};
    refl_value broken = {.kind = REFL_VALUE_INSTANCE, .ref = nowhere};
    const refl_status code = REFL_ERROR_ARGUMENT;
    bool equal = false;
    assert_fails(refl_value_copy(NULL, &value), code, "the value");
    assert_fails(refl_value_copy(&value, NULL), code, "the value");
    assert_fails(refl_value_copy(&value, &broken), code, "NULL");
    assert_fails(refl_value_new(NULL, ref.type), code, "the value");
    assert_fails(refl_value_new(&value, NULL), code, "the type");
    assert_fails(refl_value_get((refl_value *)NULL, &equal), code, "the value");
    assert_fails(refl_value_get(&broken, &equal), code, "NULL");
    assert_fails(refl_value_get(&value, nowhere), code, "NULL");
    assert_fails(refl_value_set((refl_value *)NULL, 1), code, "the value");
    assert_fails(refl_value_set(&broken, 1), code, "NULL");
    assert_fails(refl_compare(ref, ref, NULL), code, "the result");
    assert_fails(refl_compare(ref, nowhere, &equal), code, "NULL");
    assert_fails(refl_copy(nowhere, ref), code, "NULL");
    assert_fails(refl_copy(ref, nowhere), code, "NULL");
    assert_fails(refl_copy(untyped, ref), code, "type");
    assert_fails(refl_delete(untyped), code, "type");
    assert_fails(refl_parse_literal(NULL, NULL, &value, NULL), code, "the text");
    assert_fails(refl_parse_literal("1", NULL, NULL, NULL), code, "the value");
    assert_fails(refl_set(ref, refl_steps(NULL, 1), 1), code, "the key");
    assert_true(refl_at(ref, refl_steps(NULL, 0)).ptr == &item);
    assert_false(refl_path_compile(NULL, "name") || refl_path_compile(ref.type, NULL));
    assert_error(code, "the path");
    assert_false(refl_equal(nowhere, ref) || refl_equal(ref, nowhere) || refl_hash(nowhere) ||
                 refl_next(NULL) || refl_real(nowhere).ptr || refl_real(untyped).type);
    assert_true(refl_value_view(nowhere).kind == REFL_VALUE_NIL &&
                refl_value_view(untyped).kind == REFL_VALUE_NIL);
    assert_string_equal(refl_value_kind_name((refl_value_kind)99), "garbage");
}

TEST(a_step_must_suit_what_it_leads_into)
{
    const refl_ref ref = full_scene();
    const refl_value steps[] = {refl_value_string("bag"), refl_value_double(0.5)};
    assert_fails(refl_set(ref, refl_steps(steps, 2), 1), REFL_ERROR_TYPE, "needs an index");
    assert_fails(refl_set(ref, refl_steps(&steps[1], 1), 1), REFL_ERROR_INDEX, "properties");
    assert_fails(refl_set(ref, "pet.prices[1]", 1), REFL_ERROR_TYPE, "must be a string");
    assert_no_ref(refl_find_element(ref, "pet.prices", 1, NULL), REFL_ERROR_TYPE, "be a string");
    assert_no_ref(refl_find_element(ref, "scores", "x", NULL), REFL_ERROR_TYPE, "convert");
    assert_fails(refl_remove(ref, "bag[x"), REFL_ERROR_SYNTAX, "an index");
    assert_fails(refl_set(ref, "bag]", 1), REFL_ERROR_SYNTAX, "character 4");
    assert_fails(refl_set(ref, "bag", refl_at(ref, "shelves")), REFL_ERROR_TYPE, "convert");
    assert_fails(refl_set(ref, "pet", refl_at(ref, "bag")), REFL_ERROR_TYPE, "convert");
    assert_fails(refl_resize(ref, "scores", SIZE_MAX / 2), REFL_ERROR_MEMORY, "overflow");
    assert_non_null(refl_find_element(ref, "bag[1].prices", refl_value_text("towns", 4), NULL).ptr);
    assert_int_equal(number_at(ref, "bag[1].prices['town']"), 2);

    refl_path *by_index = refl_path_compile(refl_typeof(Item), "[1]");
    int weight = 0;
    assert_ok(refl_get(refl_at(ref, "bag[0]"), by_index, &weight));
    assert_int_equal(weight, 1);
    refl_path_free(by_index);
    assert_null(refl_path_compile(refl_typeof(Item), "[3]"));
    assert_error(REFL_ERROR_INDEX, "Item has 3 properties");
    assert_untouched(ref);
}

REFL_VECTOR(Depth1, int);
REFL_VECTOR(Depth2, Depth1);
REFL_VECTOR(Depth3, Depth2);
REFL_VECTOR(Depth4, Depth3);
REFL_VECTOR(Depth5, Depth4);

TEST(a_compiled_path_leads_through_any_number_of_vectors)
{
    Depth5 root = {0};
    const refl_ref ref = refl_ref_of(Depth5, &root);
    refl_path *path = refl_path_compile(ref.type, "[0][0][1][0][1]");
    assert_ok(refl_set_text(ref, "", "[[[[], [[1, 2]]]]]"));
    assert_ok(refl_set(ref, path, 7));
    assert_int_equal(number_at(ref, "[0][0][1][0][1]"), 7);
    refl_path_free(path);
    assert_ok(refl_fini(ref));
}

TEST(a_value_gives_an_address_only_for_an_instance)
{
    refl_value value = {0};
    refl_ref found = {refl_typeof(int), &value};
    assert_ok(refl_value_get(&value, &found));
    assert_false(found.type || found.ptr);
    assert_ok(refl_value_set(&value, 1));
    assert_fails(refl_value_get(&value, &found), REFL_ERROR_TYPE, "has no address");

    char *text = NULL;
    assert_ok(refl_value_new(&value, refl_typeof(char[4])));
    assert_ok(refl_set(value.ref, "", "abc"));
    assert_ok(refl_value_get(&value, refl_ref_of(char *, &text)));
    assert_string_equal(text, "abc");
    refl_value_fini(&value);
}

REFL_STRUCT(Variant,
    REFL_PROPERTY(int, tag);
    REFL_BITS(unsigned, small, 3, REFL_WHEN(tag, 1), REFL_DEFAULT(5));
    REFL_PROPERTY(bool, has_level);
    REFL_PROPERTY(int, level, REFL_PRESENT(has_level), REFL_RANGE(1, 9));
    REFL_PROPERTY(_Atomic char, tiny);
    REFL_PROPERTY(_Atomic short, half);
    union {
        REFL_PROPERTY(char *[2], texts);
        REFL_PROPERTY(int[2], numbers);
    };
);

TEST(bit_fields_flags_and_atomics_follow_their_rules)
{
    Variant variant = {0};
    Variant other = {0};
    const refl_ref ref = refl_ref_of(Variant, &variant);
    assert_ok(refl_set(ref, "tag", 1));
    assert_int_equal(variant.small, 5);
    assert_ok(refl_set(ref, "tag", 0));
    assert_ok(refl_set(ref, "", refl_ref_of(Variant, &other))); // an absent level has no range
    other.has_level = true;
    assert_fails(refl_set(ref, "", refl_ref_of(Variant, &other)), REFL_ERROR_RANGE, "level");
    assert_int_equal(refl_direct_access(refl_find_property(ref.type, "level")), REFL_DIRECT_READ);
    assert_ok(refl_set(ref, "tiny", 3));
    assert_ok(refl_set(ref, "half", 300));
    assert_true(number_at(ref, "tiny") == 3 && number_at(ref, "half") == 300);
    assert_ok(refl_set(ref, "numbers[1]", 4));
    assert_fails(refl_set(ref, "texts[0]", NULL), REFL_ERROR_DECLARATION, "REFL_WHEN");
}

REFL_STRUCT(Card, REFL_PROPERTY(char *, name, REFL_OWNED); REFL_PROPERTY(int, n);
    REFL_PROPERTY(char *, note, REFL_OWNED););

TEST(a_flat_copy_without_memory_changes_nothing)
{
    Card card = {0};
    const refl_ref to = refl_ref_of(Card, &card);
    const refl_ref from = refl_ref_of(Card, (&(Card){(char[]){"a"}, 1, (char[]){"b"}}));
    assert_ok(refl_set_text(to, "", "{old, 2, older}"));
    for (size_t nth = 1; nth <= 2; nth++) {
        fail_allocation(nth, true);
        assert_fails(refl_copy(to, from), REFL_ERROR_MEMORY, "Card");
        assert_true(allocations_recover() && card.n == 2 && strcmp(card.name, "old") == 0);
    }
    assert_ok(refl_copy(to, from));
    assert_true(refl_equal(to, from));
    assert_ok(refl_fini(to));
}

TEST(a_long_double_converts_only_if_it_fits)
{
    Item item = {0};
    float narrow = 0;
    assert_ok(refl_set(refl_ref_of(float, &narrow), "", 1 / 3.0L));
    assert_true(narrow == (float)(1 / 3.0));
    assert_fails(refl_set(refl_ref_of(Item, &item), "weight", 1 / 3.0L), REFL_ERROR_RANGE, "0.333");
    assert_fails(refl_set(refl_ref_of(float, &narrow), "", __LDBL_MAX__), REFL_ERROR_RANGE,
                 "float");
}

TEST(a_map_of_the_users_own_may_own_its_pointers)
{
    static refl_container_ops ops;
    static const refl_type *type;
    ops = refl_map_ops;
    ops.key = "char *";
    ops.element = "Item *";
    const refl_member_spec member = {"items", refl_typeof(void *), .flags = REFL_FLAG_OWNED,
                                     .container = &ops};
    if (!type)
        type = refl_build_struct(&(refl_struct_spec){.members = &member, .member_count = 1});
    const refl_ref ref = refl_new(type);
    assert_ok(refl_set_text(ref, "items", "{rope: {weight: 3}}"));
    const refl_ref clone = refl_clone(ref);
    assert_ok(refl_delete(ref));
    assert_int_equal(number_at(clone, "items['rope'].weight"), 3);
    assert_ok(refl_delete(clone));
}

typedef struct Dial Dial;
static void count_turn(Dial *dial, const char *property);
REFL_STRUCT(Dial, REFL_TYPE(REFL_ON_CHANGE(count_turn)); REFL_PROPERTY(int, angle); int turns;);
REFL_VECTOR(Dials, Dial);
REFL_STRUCT(Desk, REFL_PROPERTY(Dial, dial); REFL_PROPERTY(Dials, dials););

static void count_turn(Dial *dial, const char *property)
{
    dial->turns += property ? 1 : 10;
}

TEST(a_nested_struct_hears_of_each_way_to_change_it)
{
    Desk desk = {0};
    const refl_ref ref = refl_ref_of(Desk, &desk);
    refl_path *path = refl_path_compile(ref.type, "dials[0].angle");
    assert_ok(refl_set(ref, "dial", refl_ref_of(Dial, &(Dial){.angle = 4})));
    assert_ok(refl_set(ref, "dial.angle", 5));
    assert_non_null(refl_append(ref, "dials").ptr);
    assert_ok(refl_set(ref, path, 6));
    assert_true(desk.dial.turns == 11 && desk.dials.items[0].turns == 1);
    refl_path_free(path);
    assert_ok(refl_fini(ref));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(accessors_with_a_setter_count_in_copy_equal_and_hash),
        leak_checked(what_a_getter_returns_has_no_address),
        leak_checked(a_borrowed_array_of_numbers_is_compared_by_its_contents),
        leak_checked(what_is_const_or_borrowed_stays_so),
        leak_checked(what_refl_cannot_see_into_is_refused),
        leak_checked(a_flexible_array_cannot_be_copied_or_moved),
        leak_checked(a_packed_struct_cannot_hold_a_value_or_a_map),
        leak_checked(an_object_is_no_value),
        leak_checked(nothing_in_place_of_an_argument_is_named),
        leak_checked(a_step_must_suit_what_it_leads_into),
        leak_checked(a_compiled_path_leads_through_any_number_of_vectors),
        leak_checked(a_value_gives_an_address_only_for_an_instance),
        leak_checked(bit_fields_flags_and_atomics_follow_their_rules),
        leak_checked(a_flat_copy_without_memory_changes_nothing),
        leak_checked(a_map_of_the_users_own_may_own_its_pointers),
        leak_checked(a_nested_struct_hears_of_each_way_to_change_it),
        leak_checked(a_long_double_converts_only_if_it_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
