#define _POSIX_C_SOURCE 200809L

#include "saving.h"

static void the_name_or_the_option_gives_the_format(void **state)
{
    (void)state;
    const refl_ref start = refl_ref_of(Spot, &level.start);
    assert_ok(refl_save(start, "a", NULL));
    assert_file("a", "{\n  \"x\": 1.0,\n  \"y\": 2.0\n}\n");
    assert_ok(refl_save(start, "a.cbor", NULL));
    assert_file("a.cbor", "\xA2\x61x");
    assert_ok(refl_save(start, "a.cbor",
                        &(refl_write_options){.format = REFL_FORMAT_JSON, .compact = true}));
    assert_file("a.cbor", "{\"x\":1.0,\"y\":2.0}\n");
    assert_ok(refl_save(saved, "b", &(refl_write_options){.format = REFL_FORMAT_CBOR}));
    assert_ok(refl_load(target, "b", &(refl_read_options){.format = REFL_FORMAT_CBOR}));
    assert_diff(saved, target, "[]");
    assert_int_equal(count_files(), 4);
}

static void errors_name_the_file(void **state)
{
    (void)state;
    assert_fails(refl_load(target, "gone.json", NULL), REFL_ERROR_IO,
                 "gone.json: cannot open the file: ");
    assert_fails(refl_load(target, ".", NULL), REFL_ERROR_IO, ".: cannot ");
    assert_fails(refl_save(saved, ".", NULL), REFL_ERROR_IO, ".: cannot ");
    assert_fails(refl_save(saved, "no/a.json", NULL), REFL_ERROR_IO, "no/a.json: cannot create");
    assert_fails(refl_save(saved, NULL, NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_ok(refl_file_replace("a.json", "{\n \"sed\": 1}", 12));
    assert_fails(refl_load(target, "a.json", NULL), REFL_ERROR_NOT_FOUND, "a.json:2:2: sed: ");
    level.monsters.items[1].health = -1;
    assert_fails(refl_save(saved, "a.json", NULL), REFL_ERROR_RANGE, "a.json: monsters[1].health");
    assert_file("a.json", "{\n \"sed\"");
}

static void sweep_set_up(void *state)
{
    (void)state;
    assert_ok(refl_file_replace("a.json", "{}", 2));
}

static refl_status sweep_save_and_load(void *state)
{
    (void)state;
    const refl_status status = refl_save(saved, "a.json", NULL);
    return status == REFL_OK ? refl_load(target, "a.json", NULL) : status;
}

static void sweep_check(void *state, bool succeeded)
{
    (void)state;
    assert_int_equal(loaded.monsters.count, succeeded ? 3 : 0);
    assert_ok(refl_load(target, "a.json", NULL));
    assert_int_equal(count_files(), 1);
    assert_ok(refl_fini(target));
}

static void running_out_of_memory_leaves_a_whole_file(void **state)
{
    (void)state;
    assert_ok(refl_fini(target));
    assert_true(run_sweep((sweep){sweep_set_up, sweep_save_and_load, sweep_check, NULL, NULL}) > 5);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(the_name_or_the_option_gives_the_format),
        IN_A_FOLDER(errors_name_the_file),
        IN_A_FOLDER(running_out_of_memory_leaves_a_whole_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
