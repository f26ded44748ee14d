/// Files that users have already saved must go on loading, and new ones must look the same.
#include "patch/patching.h"
#include "serial/file_system.h"

#define GOLDEN REFL_TEST_SOURCE "/serial/golden/"

/// After a change of format that is meant, run the test once with REFL_REWRITE_GOLDEN set.
static void assert_golden(refl_buffer *made, const char *path)
{
    refl_buffer golden = {0};
    if (getenv("REFL_REWRITE_GOLDEN"))
        assert_ok(refl_file_replace(path, made->data, made->size));
    assert_ok(refl_file_read(path, SIZE_MAX, &golden));
    assert_int_equal(made->size, golden.size);
    assert_memory_equal(made->data, golden.data, golden.size);
    refl_buffer_free(&golden);
    refl_buffer_free(made);
}

static void the_same_bytes_are_written(void **state)
{
    (void)state;
    Level level;
    const refl_ref ref = new_level(&level);
    refl_buffer made = {0};
    assert_ok(refl_json_write(ref, &made, &(refl_write_options){.indent = 2}));
    assert_ok(refl_buffer_append(&made, "\n", 1));
    assert_golden(&made, GOLDEN "level.json");
    assert_ok(refl_cbor_write(ref, &made, NULL));
    assert_golden(&made, GOLDEN "level.cbor");
    assert_ok(refl_json_schema(ref.type, &made));
    assert_ok(refl_buffer_append(&made, "\n", 1));
    assert_golden(&made, GOLDEN "level.schema.json");
    refl_fini(ref);
}

static void the_same_value_is_read(void **state)
{
    (void)state;
    Level level, from_json = {0}, from_cbor = {0};
    const refl_ref ref = new_level(&level);
    refl_vector_each(monster, &level.monsters)
        monster->frame = 0;
    assert_ok(refl_load(refl_ref_of(Level, &from_json), GOLDEN "level.json", NULL));
    assert_ok(refl_load(refl_ref_of(Level, &from_cbor), GOLDEN "level.cbor", NULL));
    assert_true(refl_equal(refl_ref_of(Level, &from_json), ref));
    assert_true(refl_equal(refl_ref_of(Level, &from_cbor), ref));
    refl_fini(refl_ref_of(Level, &from_json));
    refl_fini(refl_ref_of(Level, &from_cbor));
    refl_fini(ref);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_bytes_are_written),
        cmocka_unit_test(the_same_value_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
