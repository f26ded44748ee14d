/// The json-patch-tests suite, which lies outside the repository. Cases that it disables run too.
#include "model.h"
#include "serial/file_system.h"
#include "support/testing.h"

static void check_case(const refl_value *test)
{
    const refl_value *before = model_member(test, "doc"),
                     *expected = model_member(test, "expected");
    refl_value value = {0};
    const refl_ref ref = refl_value_ref(&value);
    refl_buffer text = {0};
    assert_ok(refl_value_copy(&value, before));
    assert_ok(refl_json_write(refl_value_ref(model_member(test, "patch")), &text, NULL));
    const refl_ref modelled = model_patch(ref, text.data, text.size);
    const bool valid = !model_member(test, "error");
    if ((refl_patch(ref, text.data, text.size) == REFL_OK) != valid ||
        !refl_tree_same(&value, expected ? expected : before))
        fail_msg("%s: %s", text.data, refl_last_error()->message);
    assert_true(valid ? model_alike(modelled, ref) : !modelled.ptr);
    text.size = 0;
    assert_ok(refl_diff(ref, refl_value_ref(before), &text));
    assert_ok(refl_patch(ref, text.data, text.size));
    assert_true(refl_tree_same(&value, before));
    refl_buffer_free(&text);
    refl_value_fini(&value);
    refl_delete(modelled);
}

/// Each file has one case with two "op" keys, of which reading the file keeps only the last. So
/// its patch is taken from the text, and then both keys are spoilt.
static void check_repeated_key(char *text)
{
    char *patch = strstr(text, "two 'op' members");
    assert_non_null(patch);
    while (strncmp(patch, "\"patch\"", 7) != 0)
        patch--;
    patch = strchr(patch, '[');
    refl_value value = {0};
    assert_fails(refl_patch(refl_value_ref(&value), patch, strcspn(patch, "]") + 1),
                 REFL_ERROR_SYNTAX, "repeated key");
    strstr(patch, "\"op\"")[1] = 'O';
    strstr(patch, "\"op\"")[2] = 'P';
}

static void check_file(const char *path, size_t count)
{
    refl_buffer text = {0};
    refl_value tests = {0};
    if (refl_file_read(path, SIZE_MAX, &text) != REFL_OK)
        skip();
    check_repeated_key(text.data);
    assert_ok(refl_json_read(refl_value_ref(&tests), text.data, text.size, NULL));
    assert_int_equal(refl_tree_list(&tests)->count, count);
    refl_vector_each(test, refl_tree_list(&tests))
        check_case(test);
    refl_value_fini(&tests);
    refl_buffer_free(&text);
}

static void every_case_passes(void **state)
{
    (void)state;
    check_file(REFL_TEST_DATA "/json-patch/spec_tests.json", 17);
    check_file(REFL_TEST_DATA "/json-patch/tests.json", 95);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
