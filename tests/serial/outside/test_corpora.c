/// Public test suites, which lie outside the repository.
#include "serial/file_system.h"
#include "serial/tree.h"
#include "support/testing.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>

static const refl_read_options strict = {.strict = true};

/// Skips the test if the folder is absent.
static void for_each_file(const char *folder, const char *ending, size_t expected,
                          void (*check)(const char *name, const refl_buffer *bytes))
{
    DIR *files = opendir(folder);
    if (!files) {
        skip();
        return;
    }
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(files));) {
        const char *dot = strrchr(entry->d_name, '.');
        if (!dot || strcmp(dot, ending) != 0)
            continue;
        char path[1024];
        refl_buffer bytes = {0};
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        assert_ok(refl_file_read(path, SIZE_MAX, &bytes));
        check(entry->d_name, &bytes);
        refl_buffer_free(&bytes);
        count++;
    }
    closedir(files);
    assert_int_equal(count, expected);
}

/// The copy has no spare byte, so that AddressSanitizer sees a read past the input.
static refl_status read_exactly(refl_ref ref, const char *text, size_t size,
                                const refl_read_options *options)
{
    char *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    const refl_status status = refl_json_read(ref, memcpy(copy, text, size), size, options);
    free(copy);
    return status;
}

static void assert_round_trip(const refl_value *value)
{
    refl_buffer json = {0}, cbor = {0};
    refl_value again = {0};
    assert_ok(refl_json_write(refl_value_ref(value), &json, NULL));
    assert_ok(read_exactly(refl_value_ref(&again), json.data, json.size, &strict));
    assert_true(refl_tree_same(value, &again));
    assert_ok(refl_cbor_write(refl_value_ref(value), &cbor, NULL));
    assert_ok(refl_cbor_read(refl_value_ref(&again), cbor.data, cbor.size, NULL));
    assert_true(refl_tree_same(value, &again));
    refl_buffer_free(&json);
    refl_buffer_free(&cbor);
    refl_value_fini(&again);
}

REFL_STRUCT(Skipper, REFL_PROPERTY(int, known););

/// The same text as the value of a key that is skipped, which takes other code.
static refl_status skip_over(const refl_buffer *bytes)
{
    Skipper skipper = {0};
    refl_buffer text = {0};
    assert_ok(refl_buffer_append(&text, "{\"?\":", 5));
    assert_ok(refl_buffer_append(&text, bytes->data, bytes->size));
    assert_ok(refl_buffer_append(&text, "}", 1));
    const refl_status status =
        read_exactly(refl_ref_of(Skipper, &skipper), text.data, text.size,
                     &(refl_read_options){.strict = true, .ignore_unknown = true});
    refl_buffer_free(&text);
    return status;
}

static void check_parsing(const char *name, const refl_buffer *bytes)
{
    refl_value value = {0};
    const bool skipped = skip_over(bytes) == REFL_OK;
    const refl_status status =
        read_exactly(refl_value_ref(&value), bytes->data, bytes->size, &strict);
    const bool read = status == REFL_OK;
    if (name[0] == 'y' ? !read || !skipped : name[0] == 'n' && (read || skipped))
        fail_msg("%s: read %d, skipped %d: %s", name, read, skipped, refl_last_error()->message);
    if (read)
        assert_round_trip(&value);
    refl_value_fini(&value);
}

static void json_test_suite_is_judged_rightly(void **state)
{
    (void)state;
    for_each_file(REFL_TEST_DATA "/json-parsing", ".json", 318, check_parsing);
}

/// Respells numbers such as ".5", "007" and "1.e3" as JSON.
static size_t as_json(char *out, const char *text)
{
    size_t size = 0;
    text += strspn(text, "0");
    if (*text < '0' || *text > '9')
        out[size++] = '0';
    for (; !strchr("\r\n", *text); text++)
        if (*text != '.' || (text[1] >= '0' && text[1] <= '9'))
            out[size++] = *text;
    return size;
}

/// Reads the text, and then what is written for it, as a float or double with those bytes.
static void check_number(refl_ref number, const char *text, size_t size, const void *bits,
                         bool finite)
{
    refl_buffer written = {0};
    const refl_status status = read_exactly(number, text, size, &strict);
    if (finite ? status != REFL_OK || memcmp(number.ptr, bits, number.type->size) != 0
               : status != REFL_ERROR_RANGE)
        fail_msg("%.*s as %s: status %d", (int)size, text, number.type->name, status);
    if (!finite)
        return;
    assert_ok(refl_json_write(number, &written, NULL));
    memset(number.ptr, 0xFF, number.type->size);
    assert_ok(read_exactly(number, written.data, written.size, &strict));
    assert_memory_equal(number.ptr, bits, number.type->size);
    refl_buffer_free(&written);
}

static void check_floats(const char *name, const refl_buffer *bytes)
{
    (void)name;
    static char text[4096];
    for (const char *line = bytes->data; *line; line += strspn(line, "\r\n")) {
        const uint32_t single = (uint32_t)strtoul(line + 5, NULL, 16);
        const uint64_t twice = strtoull(line + 14, NULL, 16);
        const size_t length = strcspn(line, "\r\n");
        assert_in_range(length, 32, sizeof text);
        const size_t size = as_json(text, line + 31);
        check_number(refl_ref_of(float, &(float){0}), text, size, &single, single != 0x7F800000);
        check_number(refl_ref_of(double, &(double){0}), text, size, &twice,
                     twice != UINT64_C(0x7FF0000000000000));
        line += length;
    }
}

static void floats_are_read_and_written_exactly(void **state)
{
    (void)state;
    for_each_file(REFL_TEST_DATA "/floats", ".txt", 4, check_floats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_test_suite_is_judged_rightly),
        cmocka_unit_test(floats_are_read_and_written_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
