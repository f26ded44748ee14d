/// refl_value: what it holds, what it borrows, and conversions both ways.
#include "scene.h"

TEST(scalars_need_no_memory)
{
    const size_t before = allocation_count();
    refl_value value = {0};
    assert_int_equal(value.kind, REFL_VALUE_NIL);
    assert_ok(refl_value_set(&value, (bool)true));
    assert_true(value.kind == REFL_VALUE_BOOL && value.boolean);
    assert_ok(refl_value_set(&value, 5U));
    assert_true(value.kind == REFL_VALUE_INT && value.integer == 5);
    assert_ok(refl_value_set(&value, UINT64_MAX));
    assert_true(value.kind == REFL_VALUE_UINT && value.natural == UINT64_MAX);
    assert_ok(refl_value_set(&value, 0.5F));
    assert_true(value.kind == REFL_VALUE_FLOAT && value.real == 0.5);
    assert_ok(refl_value_set(&value, NULL));
    assert_int_equal(value.kind, REFL_VALUE_NIL);
    assert_int_equal(allocation_count(), before);
}

TEST(a_conversion_keeps_the_value_or_fails)
{
    int whole = 9;
    unsigned char byte = 9;
    float single = 9;
    const char *text = NULL;
    const refl_value values[] = {refl_value_of(3.0), refl_value_of(3.5),   refl_value_of(-1),
                                 refl_value_of("3"), refl_value_of(1e300), {0}};
    assert_fails(refl_value_get(&values[1], &whole), REFL_ERROR_RANGE, "3.5");
    assert_fails(refl_value_get(&values[2], &byte), REFL_ERROR_RANGE, "-1");
    assert_fails(refl_value_get(&values[3], &whole), REFL_ERROR_TYPE, "a string");
    assert_fails(refl_value_get(&values[4], &single), REFL_ERROR_RANGE, "float");
    assert_fails(refl_value_get(&values[5], &whole), REFL_ERROR_TYPE, "nil");
    assert_fails(refl_value_get(&values[0], &text), REFL_ERROR_TYPE, "a float");
    assert_true(whole == 9 && byte == 9 && single == 9 && !text);
    assert_ok(refl_value_get(&values[0], &whole));
    assert_int_equal(whole, 3);
}

TEST(a_string_is_copied_whole)
{
    char bytes[] = "a\0bc";
    refl_value value = {0};
    assert_ok(refl_value_set(&value, refl_value_text(bytes, 3)));
    bytes[0] = 'z';
    assert_true(value.owned && value.string.length == 3);
    assert_memory_equal(value.string.text, "a\0b", 4);
    const char *text = NULL;
    assert_fails(refl_value_get(&value, &text), REFL_ERROR_RANGE, "NUL");
    assert_ok(refl_value_set(&value, value.string.text + 2));
    assert_string_equal(value.string.text, "b");
    refl_value_fini(&value);
    assert_int_equal(value.kind, REFL_VALUE_NIL);
    refl_value_fini(&value);
    refl_value_fini(NULL);
}

TEST(lists_and_maps_nest)
{
    refl_value list = {0};
    refl_value document = {0};
    refl_value copy = {0};
    const refl_ref ref = refl_value_ref(&document);
    assert_ok(refl_value_new_list(&list));
    assert_ok(refl_append_value(list.ref, "", 1));
    assert_ok(refl_append_value(list.ref, "", "two"));
    assert_ok(refl_value_new_map(&document));
    assert_ok(refl_set(ref, "[\"list\"]", list));
    assert_ok(refl_append_value(ref, "list", document));
    refl_value_fini(&list);
    assert_string_equal(text_at(ref, "list[2].list[1]"), "two");
    assert_int_equal(refl_length(ref, "list[2].list"), 2);
    assert_fails(refl_set(ref, "list[3]", 0), REFL_ERROR_INDEX, "the length is 3");
    assert_fails(refl_set(ref, "list[0].x", 0), REFL_ERROR_TYPE, "an integer");

    assert_ok(refl_value_copy(&copy, &document));
    assert_true(refl_equal(refl_value_ref(&copy), ref));
    assert_true(refl_hash(refl_value_ref(&copy)) == refl_hash(ref));
    assert_ok(refl_remove(ref, "list[0]"));
    assert_false(refl_equal(refl_value_ref(&copy), ref));
    assert_ok(refl_value_copy(&copy, refl_at(refl_value_ref(&copy), "list").ptr));
    assert_int_equal(copy.kind, REFL_VALUE_LIST);
    assert_int_equal(number_at(copy.ref, "[0]"), 1);
    assert_ok(refl_value_copy(&copy, &copy));
    assert_int_equal(refl_length(copy.ref, ""), 3);
    refl_value_fini(&copy);
    refl_value_fini(&document);
}

TEST(holds_its_own_copy_of_an_instance)
{
    const refl_ref scene = full_scene();
    refl_value value = {0};
    assert_ok(refl_get(scene, "bag[1]", &value));
    assert_true(value.owned && value.kind == REFL_VALUE_INSTANCE);
    assert_ok(refl_set(value.ref, "name", "torch"));
    Item item = {0};
    assert_ok(refl_value_get(&value, refl_ref_of(Item, &item)));
    assert_string_equal(item.name, "torch");
    assert_fails(refl_set(scene, "held", value), REFL_ERROR_OWNERSHIP, "held");
    assert_ok(refl_value_set(&value, refl_at(scene, "stock")));
    assert_int_equal(value.kind, REFL_VALUE_LIST);
    assert_string_equal(text_at(value.ref, "[1].name"), "thing");
    assert_ok(refl_value_new(&value, refl_typeof(Item)));
    assert_int_equal(number_at(value.ref, "weight"), 1);
    refl_value_fini(&value);
    assert_ok(refl_fini(refl_ref_of(Item, &item)));
    assert_untouched(scene);
}

TEST(documents_convert_into_structs_and_containers)
{
    const refl_ref scene = full_scene();
    refl_value list = {0};
    assert_ok(refl_value_new_list(&list));
    assert_ok(refl_value_new_map(refl_append(list.ref, "").ptr));
    assert_ok(refl_set(list.ref, "[0].weight", 101));
    assert_fails(refl_set(scene, "stock", list), REFL_ERROR_RANGE, "stock[0].weight");
    assert_ok(refl_set(list.ref, "[0].weight", 8));
    assert_ok(refl_set(list.ref, "[0].nam", "axe"));
    assert_fails(refl_set(scene, "stock", list), REFL_ERROR_NOT_FOUND, "name");
    assert_int_equal(refl_length(scene, "stock"), 2);
    assert_ok(refl_remove(list.ref, "[0].nam"));
    assert_ok(refl_set(scene, "stock", list));
    assert_int_equal(number_at(scene, "stock_count"), 1);
    assert_int_equal(number_at(scene, "stock[0].weight"), 8);
    assert_string_equal(text_at(scene, "stock[0].name"), "thing");
    refl_value_fini(&list);
    assert_ok(refl_delete(scene));
}

TEST(a_bound_value_writes_to_the_member)
{
    const refl_ref ref = full_scene();
    const Scene *scene = ref.ptr;
    refl_value bound;
    double read = 0;
    assert_ok(refl_bind(ref, "bag[0].weight", &bound));
    assert_ok(refl_value_set(&bound, 42.0));
    assert_fails(refl_value_set(&bound, 101), REFL_ERROR_RANGE, "101");
    assert_int_equal(scene->bag.items[0].weight, 42);
    scene->bag.items[0].weight = 43;
    assert_ok(refl_value_get(&bound, &read));
    assert_true(read == 43);

    refl_value copy = {0};
    assert_ok(refl_value_copy(&copy, &bound));
    assert_ok(refl_value_set(&copy, 1));
    assert_int_equal(scene->bag.items[0].weight, 43);

    assert_ok(refl_bind(ref, "title", &bound));
    assert_ok(refl_value_set(&bound, "hall"));
    refl_value_fini(&bound);
    assert_string_equal(scene->title, "hall");
    assert_ok(refl_bind(ref, "slot.form", &bound));
    assert_ok(refl_value_set(&bound, "THING"));
    assert_string_equal(scene->slot.thing.name, "thing");
    assert_ok(refl_delete(ref));
}

TEST(a_bound_value_obeys_the_members_rules)
{
    const refl_ref scene = full_scene();
    refl_value bound;
    assert_ok(refl_bind(scene, "scores[0]", &bound));
    assert_fails(refl_value_set(&bound, 10), REFL_ERROR_RANGE, "10");
    assert_ok(refl_bind(scene, "serial", &bound));
    assert_fails(refl_value_set(&bound, 1), REFL_ERROR_READONLY, "read-only");
    assert_ok(refl_bind(scene, "stock_count", &bound));
    assert_fails(refl_value_set(&bound, 9), REFL_ERROR_READONLY, "read-only");
    assert_ok(refl_bind(scene, "motto", &bound));
    assert_fails(refl_value_set(&bound, "x"), REFL_ERROR_OWNERSHIP, "REFL_OWNED");
    assert_fails(refl_bind(scene, "slot.number", &bound), REFL_ERROR_STATE, "not live");
    assert_fails(refl_bind(scene, "title", NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_ok(refl_set(scene, "slot.form", NUMBER));
    assert_ok(refl_bind(scene, "slot.number", &bound));
    assert_ok(refl_set(scene, "slot.form", WORD));
    assert_fails(refl_value_set(&bound, 1), REFL_ERROR_STATE, "not live");
    assert_untouched(scene);
}

TEST(a_member_takes_any_value)
{
    const refl_ref ref = full_scene();
    const Scene *scene = ref.ptr;
    assert_ok(refl_set(ref, "extra", refl_at(ref, "extra.note")));
    assert_string_equal(scene->extra.string.text, "damp");
    assert_ok(refl_set(ref, "extra", refl_typeof(Item)));
    assert_ptr_equal(scene->extra.type, refl_typeof(Item));
    assert_ok(refl_set(ref, "extra", ref));
    assert_ok(refl_set(ref, "extra.bag[0].name", "twine"));
    assert_string_equal(scene->bag.items[0].name, "rope");
    assert_string_equal(text_at(ref, "extra.held.name"), "lamp");
    assert_ok(refl_set(ref, "extra", 2));
    assert_int_equal(number_at(ref, "extra"), 2);
    assert_ok(refl_delete(ref));
}

TEST(a_view_is_the_simplest_value)
{
    const refl_ref ref = full_scene();
    const Scene *scene = ref.ptr;
    assert_ptr_equal(refl_value_view(refl_at(ref, "title")).string.text, scene->title);
    assert_int_equal(refl_value_view(refl_at(ref, "slot.form")).integer, WORD);
    assert_ptr_equal(refl_value_view(refl_at(ref, "pet")).ref.ptr, scene->pet);
    assert_int_equal(refl_value_view(refl_at(ref, "outer")).kind, REFL_VALUE_NIL);
    const refl_value extra = refl_value_view(refl_at(ref, "extra"));
    assert_true(extra.kind == REFL_VALUE_MAP && !extra.owned);
    assert_string_equal(refl_value_kind_name(extra.kind), "a map");
    assert_ok(refl_delete(ref));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(scalars_need_no_memory),
        leak_checked(a_conversion_keeps_the_value_or_fails),
        leak_checked(a_string_is_copied_whole),
        leak_checked(lists_and_maps_nest),
        leak_checked(holds_its_own_copy_of_an_instance),
        leak_checked(documents_convert_into_structs_and_containers),
        leak_checked(a_bound_value_writes_to_the_member),
        leak_checked(a_bound_value_obeys_the_members_rules),
        leak_checked(a_member_takes_any_value),
        leak_checked(a_view_is_the_simplest_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
