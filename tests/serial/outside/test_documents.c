/// Real documents, which lie outside the repository, go through declared structs with no loss.
#include "support/documents.h"
#include "support/testing.h"

#include <stdio.h>

static double real_of(const refl_value *number)
{
    double real = 0;
    assert_ok(refl_value_get(number, &real));
    return real;
}

/// The order of keys is free, and a double gives 47 back as 47.0.
static void assert_same(const refl_value *original, const refl_value *kept)
{
    assert_non_null(kept);
    if (original->kind == REFL_VALUE_INT && kept->kind == REFL_VALUE_FLOAT) {
        assert_true(real_of(original) == kept->real && (int64_t)kept->real == original->integer);
        return;
    }
    assert_int_equal(original->kind, kept->kind);
    if (original->kind == REFL_VALUE_LIST) {
        const refl_list *a = original->ref.ptr, *b = kept->ref.ptr;
        assert_int_equal(a->count, b->count);
        for (size_t i = 0; i < a->count; i++)
            assert_same(&a->items[i], &b->items[i]);
    } else if (original->kind == REFL_VALUE_MAP) {
        const refl_ref a = original->ref, b = kept->ref;
        assert_int_equal(refl_length(a, ""), refl_length(b, ""));
        for (refl_map_item item = {0}; refl_map_ops.next(a.type, a.ptr, &item);)
            assert_same(item.value, refl_map_ops.find(b.type, b.ptr, item.key, item.key_size));
    } else {
        assert_true(refl_equal(refl_value_ref(original), refl_value_ref(kept)));
    }
}

static void check_document(const char *path, const refl_type *type)
{
    const refl_read_options strict = {.strict = true};
    FILE *file = fopen(path, "rb");
    if (!file || fclose(file) != 0)
        skip();
    const refl_ref loaded = refl_new(type), from_cbor = refl_new(type);
    refl_value original = {0}, kept = {0};
    refl_buffer json = {0}, cbor = {0};
    assert_ok(refl_load(refl_value_ref(&original), path, &strict));
    assert_ok(refl_load(loaded, path, &strict));
    assert_ok(refl_cbor_write(loaded, &cbor, NULL));
    assert_ok(refl_cbor_read(from_cbor, cbor.data, cbor.size, NULL));
    assert_true(refl_equal(loaded, from_cbor));
    assert_ok(refl_json_write(from_cbor, &json, NULL));
    assert_ok(refl_json_read(refl_value_ref(&kept), json.data, json.size, &strict));
    assert_same(&original, &kept);
    refl_buffer_free(&json);
    refl_buffer_free(&cbor);
    refl_value_fini(&original);
    refl_value_fini(&kept);
    refl_delete(loaded);
    refl_delete(from_cbor);
}

#define DOCUMENT_TEST(name, T)                                                           \
    static void name##_loses_nothing(void **state)                                       \
    {                                                                                    \
        (void)state;                                                                     \
        check_document(REFL_TEST_DATA "/json-documents/" #name ".json", refl_typeof(T)); \
    }

DOCUMENT_TEST(twitter, Twitter)
DOCUMENT_TEST(citm_catalog, CitmCatalog)
DOCUMENT_TEST(canada, Canada)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twitter_loses_nothing),
        cmocka_unit_test(citm_catalog_loses_nothing),
        cmocka_unit_test(canada_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
