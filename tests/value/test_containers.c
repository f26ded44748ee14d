/// Each kind of container, by reflection and in typed C.
#include "scene.h"

#include <stdio.h>

/// A sequence whose elements do not lie side by side: each has a block of its own.
typedef struct Boxes {
    void *boxes[8];
    size_t count;
} Boxes;

static size_t boxes_length(const refl_type *type, const void *container)
{
    (void)type;
    return ((const Boxes *)container)->count;
}

static void *boxes_at(const refl_type *type, const void *container, size_t index)
{
    (void)type;
    return ((const Boxes *)container)->boxes[index];
}

static refl_status boxes_resize(const refl_type *type, void *container, size_t length)
{
    Boxes *self = container;
    const refl_type *element = refl_element_type(type);
    if (length > 8)
        return refl_fail(REFL_ERROR_LIMIT, "there are only 8 boxes");
    for (; self->count < length; self->count++)
        self->boxes[self->count] = refl_allocate(element->size, element->align);
    while (self->count > length)
        refl_free(self->boxes[--self->count]);
    return REFL_OK;
}

static void boxes_release(const refl_type *type, void *container)
{
    boxes_resize(type, container, 0);
}

static const refl_container_ops boxes_ops = {"Item", .length = boxes_length,
                                             .release = boxes_release, .at = boxes_at,
                                             .resize = boxes_resize};

REFL_STRUCT(Sequences,
    REFL_PROPERTY(Items, vector);
    size_t plain_count;
    REFL_PROPERTY(Item *, counted, REFL_OWNED, REFL_COUNT(plain_count));
    REFL_PROPERTY(int, used);
    REFL_PROPERTY(Item[8], inlined, REFL_COUNT(used));
    REFL_PROPERTY(Boxes, boxed, REFL_CONTAINER(&boxes_ops));
    REFL_PROPERTY(Item *, chosen);
);

static void assert_names(refl_ref ref, const char *key, const char *expected)
{
    size_t count = 0;
    for (refl_cursor at = refl_iterate(ref, key); refl_next(&at); count++) {
        assert_int_equal(at.key.integer, count);
        assert_int_equal(((Item *)at.element.ptr)->name[0], expected[count]);
    }
    assert_int_equal(count, strlen(expected));
    assert_int_equal(refl_length(ref, key), count);
}

static refl_ref element(refl_ref ref, const char *key, size_t index)
{
    const refl_value steps[] = {refl_value_of(key), refl_value_of(index)};
    return refl_at(ref, refl_steps(steps, 2));
}

static refl_status remove_at(refl_ref ref, const char *key, int index)
{
    const refl_value steps[] = {refl_value_of(key), refl_value_of(index)};
    return refl_remove(ref, refl_steps(steps, 2));
}

static void edit_sequence(const char *key)
{
    const refl_ref ref = refl_new(refl_typeof(Sequences));
    Sequences *all = ref.ptr;
    assert_ok(refl_set(refl_append(ref, key), "name", "a"));
    assert_ok(refl_set(refl_append(ref, key), "name", "c"));
    all->chosen = element(ref, key, 1).ptr;
    assert_ok(refl_set(refl_insert(ref, key, 1), "name", "b"));
    assert_ok(refl_append_value(ref, key, element(ref, key, 0)));
    assert_ok(refl_insert_value(ref, key, 0, element(ref, key, 2)));
    assert_ok(refl_resize(ref, key, 7));
    assert_names(ref, key, "cabcatt");
    assert_ptr_equal(all->chosen, element(ref, key, 3).ptr);

    size_t index = 0;
    assert_ptr_equal(refl_find_element(ref, key, element(ref, key, 4), &index).ptr,
                     element(ref, key, 1).ptr);
    assert_int_equal(index, 1);
    assert_null(refl_find_element(ref, key, refl_ref_of(Item, &(Item){0}), NULL).ptr);
    assert_no_ref(refl_insert(ref, key, 8), REFL_ERROR_INDEX, "the length is 7");
    assert_no_ref(element(ref, key, 7), REFL_ERROR_INDEX, "[7]");
    assert_fails(remove_at(ref, key, 7), REFL_ERROR_INDEX, "[7]");
    assert_fails(remove_at(ref, key, -1), REFL_ERROR_INDEX, "[-1]");
    assert_fails(refl_append_value(ref, key, 1), REFL_ERROR_TYPE, "Item");
    assert_int_not_equal(refl_resize(ref, key, SIZE_MAX), REFL_OK);
    assert_int_not_equal(refl_resize(ref, key, SIZE_MAX / sizeof(Item) + 9), REFL_OK);

    const refl_ref clone = refl_clone(ref);
    assert_true(refl_equal(clone, ref) && refl_hash(clone) == refl_hash(ref));
    assert_ok(remove_at(ref, key, 1));
    assert_ok(refl_resize(ref, key, 4));
    assert_names(ref, key, "cbca");
    assert_ptr_equal(all->chosen, element(ref, key, 2).ptr);
    assert_ok(remove_at(ref, key, 2));
    assert_null(all->chosen);
    all->chosen = element(ref, key, 0).ptr;
    assert_ok(refl_clear(ref, key));
    assert_names(ref, key, "");
    assert_null(all->chosen);
    assert_names(clone, key, "cabcatt");
    assert_ptr_equal(((Sequences *)clone.ptr)->chosen, element(clone, key, 3).ptr);
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

TEST(edits_a_vector)
{
    edit_sequence("vector");
}

TEST(edits_a_counted_array)
{
    edit_sequence("counted");
}

TEST(edits_an_inline_array)
{
    edit_sequence("inlined");
}

TEST(edits_the_users_own_sequence)
{
    edit_sequence("boxed");
    Sequences all = {0};
    assert_fails(refl_resize(refl_ref_of(Sequences, &all), "boxed", 9), REFL_ERROR_LIMIT,
                 "boxed: there are only 8 boxes");
}

TEST(works_a_vector_in_typed_c)
{
    Ints numbers = {0};
    for (int i = 0; i < 5; i++)
        *refl_vector_append(Ints, &numbers) = i;
    *refl_vector_insert(Ints, &numbers, 0) = 9;
    assert_ok(refl_vector_remove(Ints, &numbers, 3));
    assert_ok(refl_vector_resize(Ints, &numbers, 6));
    int digits = 0;
    refl_vector_each(number, &numbers)
        digits = digits * 10 + *number;
    assert_int_equal(digits, 901340);
    assert_ptr_equal(refl_vector_find(Ints, &numbers, 3.0), &numbers.items[3]);
    assert_null(refl_vector_find(Ints, &numbers, 2));
    assert_null(refl_vector_insert(Ints, &numbers, 7));
    assert_fails(refl_vector_remove(Ints, &numbers, 6), REFL_ERROR_INDEX, "the length is 6");
    assert_ok(refl_vector_clear(Ints, &numbers));
    assert_true(!numbers.items && numbers.count == 0 && numbers.capacity == 0);
    refl_vector_each(number, &numbers)
        fail();
}

TEST(appends_its_own_elements_as_it_grows)
{
    Names names = {0};
    const refl_ref ref = refl_ref_of(Names, &names);
    assert_ok(refl_append_value(ref, "", "echo"));
    const size_t before = allocation_count();
    for (size_t i = 0; i < 1000; i++)
        assert_ok(refl_append_value(ref, "", refl_at(ref, i)));
    assert_true(allocation_count() - before < 1020);
    assert_string_equal(names.items[1000], "echo");
    assert_ptr_equal(refl_vector_find(Names, &names, "echo"), names.items);
    assert_ok(refl_fini(ref));
}

TEST(works_a_map_in_typed_c)
{
    Prices prices = {0};
    char key[300];
    memset(key, 'k', sizeof key - 1);
    key[sizeof key - 1] = '\0';
    double *first = refl_map_put(Prices, &prices, key);
    *first = 0.5;
    for (int i = 999; i >= 0; i--) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        *refl_map_put(Prices, &prices, name) = i;
    }
    assert_ptr_equal(refl_map_put(Prices, &prices, key), first);
    assert_true(*first == 0.5 && *refl_map_find(Prices, &prices, "17") == 17);
    assert_null(refl_map_find(Prices, &prices, ""));
    assert_ok(refl_map_remove(Prices, &prices, key));
    assert_fails(refl_map_remove(Prices, &prices, key), REFL_ERROR_NOT_FOUND, "no such key");
    int expected = 999;
    refl_map_each(entry, &prices) {
        assert_true(*entry.value == expected);
        if (expected-- % 2)
            assert_ok(refl_map_remove(Prices, &prices, entry.key));
    }
    assert_int_equal(refl_map_length(Prices, &prices), 500);
    assert_ok(refl_map_clear(Prices, &prices));
    assert_null(prices.table);
}

REFL_MAP(ByForm, Form, char *);
REFL_MAP(ByByte, signed char, Item);

TEST(checks_integer_and_enum_keys)
{
    ByForm forms = {0};
    ByByte bytes = {0};
    const refl_ref ref = refl_ref_of(ByByte, &bytes);
    assert_ok(refl_set(refl_ref_of(ByForm, &forms), "[\"WORD\"]", "w"));
    assert_string_equal(*refl_map_find(ByForm, &forms, WORD), "w");
    assert_no_ref(refl_put(refl_ref_of(ByForm, &forms), "", 77), REFL_ERROR_RANGE, "77");
    assert_ok(refl_set(ref, "[-128].weight", 5));
    assert_fails(refl_set(ref, "[128].weight", 5), REFL_ERROR_RANGE, "128");
    assert_fails(refl_set(ref, "[1].weight", 500), REFL_ERROR_RANGE, "[1].weight");
    assert_fails(refl_set(ref, "[\"a\"].weight", 5), REFL_ERROR_TYPE, "a string");
    assert_no_ref(refl_at(ref, "[2]"), REFL_ERROR_NOT_FOUND, "no such key");
    assert_int_equal(refl_length(ref, ""), 1);
    refl_map_each(entry, &bytes) {
        assert_int_equal(entry.key, -128);
        assert_string_equal(entry.value->name, "thing");
    }
    assert_ok(refl_fini(ref));
    assert_ok(refl_fini(refl_ref_of(ByForm, &forms)));
}

TEST(paths_reach_through_any_nesting)
{
    const refl_ref ref = full_scene();
    Scene *scene = ref.ptr;
    assert_ok(refl_set(ref, "shelves[5][0].prices[\"a.b\\\"]\"]", 6));
    Prices *prices = &refl_map_find(Shelves, &scene->shelves, 5)->items[0].prices;
    assert_true(*refl_map_find(Prices, prices, "a.b\"]") == 6);
    refl_cursor at = refl_iterate(ref, "shelves[5][0].prices");
    assert_true(refl_next(&at));
    assert_string_equal(at.key.string.text, "town");
    assert_true(refl_next(&at) && !refl_next(&at) && !refl_next(&at));
    assert_int_equal(refl_length(ref, "bag[1].prices"), 1);
    assert_ok(refl_set(ref, "inner.shelves[9]", refl_at(ref, "stock")));
    assert_int_equal(refl_length(ref, "inner.shelves[9]"), 2);
    assert_ok(refl_remove(ref, "shelves[5]"));
    assert_null(scene->shelves.table);
    assert_ok(refl_delete(ref));
}

TEST(refuses_what_would_corrupt_and_loses_nothing)
{
    const refl_ref scene = full_scene();
    assert_fails(refl_set(scene, "stock_count", 9), REFL_ERROR_READONLY, "resize its array");
    assert_fails(refl_set(scene, "belt_count", 0), REFL_ERROR_READONLY, "resize its array");
    assert_fails(refl_set(scene, "motto", "x"), REFL_ERROR_OWNERSHIP, "add REFL_OWNED");
    assert_fails(refl_set(scene, "bag[3].weight", 1), REFL_ERROR_INDEX, "Scene.bag[3]");
    assert_fails(refl_set(scene, "belt[1].weight", 1), REFL_ERROR_INDEX, "the length is 1");
    assert_fails(refl_resize(scene, "stock", 256), REFL_ERROR_RANGE, "cannot hold 256");
    assert_fails(refl_resize(scene, "belt", 4), REFL_ERROR_RANGE, "room for 3");
    assert_fails(refl_append_value(scene, "scores", 10), REFL_ERROR_RANGE, "10");
    assert_fails(refl_resize(scene, "shelves", 1), REFL_ERROR_TYPE, "not a sequence");
    assert_no_ref(refl_put(scene, "bag", 1), REFL_ERROR_TYPE, "not a map");
    assert_no_ref(refl_append(scene, "title"), REFL_ERROR_TYPE, "not a sequence");
    assert_no_ref(refl_append(scene, "outer.bag"), REFL_ERROR_STATE, "NULL");
    assert_no_ref(refl_emplace(scene, "held", NULL), REFL_ERROR_OWNERSHIP, "REFL_OWNED");
    assert_fails(refl_remove(scene, ""), REFL_ERROR_ARGUMENT, "index or a key");
    assert_fails(refl_remove(scene, "title"), REFL_ERROR_TYPE, "not a sequence");
    assert_no_ref(refl_iterate(scene, "serial").container, REFL_ERROR_TYPE, "not a container");
    assert_untouched(scene);
}

REFL_STRUCT(Views,
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(int *, borrowed, REFL_COUNT(count));
    REFL_PROPERTY(int, pairs);
    REFL_PROPERTY(int *, left, REFL_OWNED, REFL_COUNT(pairs));
    REFL_PROPERTY(int *, right, REFL_OWNED, REFL_COUNT(pairs));
    REFL_PROPERTY(int[2], fixed);
    REFL_PROPERTY(Ints, locked, REFL_READONLY);
);

TEST(some_arrays_keep_their_length)
{
    int numbers[] = {1, 2};
    Views views = {2, numbers, 1, refl_allocate(sizeof(int), sizeof(int)),
                   .right = refl_allocate(sizeof(int), sizeof(int))};
    const refl_ref ref = refl_ref_of(Views, &views);
    assert_ok(refl_set(ref, "borrowed[1]", 5));
    assert_ok(refl_set(ref, "left[0]", 6));
    assert_ok(refl_set(ref, "right[0]", 7));
    assert_no_ref(refl_append(ref, "borrowed"), REFL_ERROR_OWNERSHIP, "add REFL_OWNED");
    assert_fails(refl_clear(ref, "left"), REFL_ERROR_STATE, "shares its count");
    assert_fails(refl_remove(ref, "fixed[0]"), REFL_ERROR_TYPE, "fixed length");
    assert_no_ref(refl_append(ref, "locked"), REFL_ERROR_READONLY, "locked");
    const refl_ref clone = refl_clone(ref);
    assert_ok(refl_fini(ref));
    assert_int_equal(numbers[1], 5);
    assert_ptr_equal(((Views *)clone.ptr)->borrowed, numbers);
    assert_int_equal(number_at(clone, "right[0]"), 7);
    assert_ok(refl_delete(clone));
}

REFL_STRUCT(Wide, REFL_TYPE(REFL_ALIGNED(32)); REFL_PROPERTY(int, n, REFL_DEFAULT(3)););
REFL_VECTOR(Wides, Wide);
REFL_MAP(WideMap, char *, Wide);
REFL_STRUCT(Aligned,
    REFL_PROPERTY(Wides, vector);
    REFL_PROPERTY(WideMap, map);
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(Wide *, counted, REFL_OWNED, REFL_COUNT(count));
    REFL_PROPERTY(Wide *, child, REFL_OWNED);
    REFL_PROPERTY(refl_value, any);
);

static void assert_aligned(const Wide *wide)
{
    assert_non_null(wide);
    assert_int_equal((uintptr_t)wide % 32, 0);
    assert_int_equal(wide->n, 3);
}

TEST(elements_keep_their_alignment)
{
    const refl_ref ref = refl_new(refl_typeof(Aligned));
    for (int i = 0; i < 20; i++) {
        assert_aligned(refl_append(ref, "vector").ptr);
        assert_aligned(refl_insert(ref, "counted", 0).ptr);
        assert_aligned(refl_put(ref, "map", &"abcdefghijklmnopqrst"[i]).ptr);
        assert_aligned(refl_emplace(ref, "child", NULL).ptr);
    }
    assert_ok(refl_set(ref, "any", refl_at(ref, "vector[3]")));
    const refl_ref clone = refl_clone(ref);
    const Aligned *copy = clone.ptr;
    assert_aligned(&copy->vector.items[19]);
    assert_aligned(copy->counted);
    assert_aligned(copy->child);
    assert_aligned(copy->any.ref.ptr);
    refl_map_each(entry, &copy->map)
        assert_aligned(entry.value);
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

REFL_STRUCT(Tight,
    REFL_TYPE(REFL_PACKED);
    REFL_PROPERTY(char, mark);
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("tight"));
    REFL_PROPERTY(Ints, numbers);
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(double *, counted, REFL_OWNED, REFL_COUNT(count));
    REFL_PROPERTY(Tight *, self);
);
REFL_VECTOR(Tights, Tight);

TEST(packed_elements_own_things_too)
{
    const refl_ref ref = refl_new(refl_typeof(Tights));
    assert_ok(refl_resize(ref, "", 3));
    assert_ok(refl_append_value(ref, "[1].numbers", 4));
    assert_ok(refl_append_value(ref, "[1].counted", 5));
    assert_ok(refl_set(ref, "[1].self", refl_at(ref, 1)));
    assert_ok(refl_remove(ref, 0));
    const refl_ref clone = refl_clone(ref);
    assert_true(refl_equal(clone, ref) && refl_hash(clone) == refl_hash(ref));
    assert_ok(refl_delete(ref));
    assert_int_equal(number_at(clone, "[0].self.numbers[0]"), 4);
    assert_int_equal(number_at(clone, "[0].counted[0]"), 5);
    assert_string_equal(text_at(clone, "[1].name"), "tight");
    assert_ok(refl_delete(clone));
}

REFL_VECTOR(Readings, short);

static void a_span_gives_elements_that_lie_side_by_side(void **state)
{
    (void)state;
    Readings readings = {0};
    short fixed[3] = {0};
    const refl_ref ref = refl_ref_of(Readings, &readings);
    assert_null(refl_elements_of(ref).items);
    assert_ok(refl_resize(ref, "", 2));
    assert_true(refl_elements_of(ref).items == readings.items && refl_elements_of(ref).length == 2);
    assert_int_equal(refl_elements_of(refl_ref_of(short[3], &fixed)).length, 3);
    assert_null(refl_elements_of(refl_ref_of(short, fixed)).items);
    assert_null(refl_elements_of((refl_ref){0}).items);
    assert_ok(refl_fini(ref));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(edits_a_vector),
        leak_checked(edits_a_counted_array),
        leak_checked(edits_an_inline_array),
        leak_checked(edits_the_users_own_sequence),
        leak_checked(works_a_vector_in_typed_c),
        leak_checked(appends_its_own_elements_as_it_grows),
        leak_checked(works_a_map_in_typed_c),
        leak_checked(checks_integer_and_enum_keys),
        leak_checked(paths_reach_through_any_nesting),
        leak_checked(refuses_what_would_corrupt_and_loses_nothing),
        leak_checked(some_arrays_keep_their_length),
        leak_checked(elements_keep_their_alignment),
        cmocka_unit_test(a_span_gives_elements_that_lie_side_by_side),
        leak_checked(packed_elements_own_things_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
