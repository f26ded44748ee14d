/// Properties of files, patches and histories that hold for any type.
#include "support/random_types.h"
#include "support/testing.h"

enum {
    STATE_COUNT = 4
};

static void assert_alike(refl_ref a, refl_ref b, uint64_t seed)
{
    refl_buffer difference = {0};
    assert_ok(refl_diff(a, b, &difference));
    if (difference.size != 2 || !refl_equal(a, b))
        fail_msg("seed %llu: %.900s", (unsigned long long)seed, difference.data);
    refl_buffer_free(&difference);
}

static void for_each_type(uint64_t count, void (*check)(const refl_ref *states, uint64_t seed))
{
    for (uint64_t seed = 1; seed <= count; seed++) {
        randomness r = {.seed = seed, .saveable = true, .no_references = seed % 2};
        const refl_type *type = random_type(&r);
        refl_ref states[STATE_COUNT];
        for (size_t i = 0; i < STATE_COUNT; i++)
            states[i] = random_instance(&r, type);
        check(states, seed);
        for (size_t i = 0; i < STATE_COUNT; i++)
            refl_delete(states[i]);
    }
}

static void check_round_trips(const refl_ref *states, uint64_t seed)
{
    refl_buffer json = {0}, cbor = {0};
    refl_value document = {0};
    assert_ok(
        refl_json_write(states[0], &json, &(refl_write_options){.indent = (unsigned)(seed % 3)}));
    assert_ok(
        refl_json_read(states[1], json.data, json.size, &(refl_read_options){.strict = true}));
    assert_ok(refl_cbor_write(states[0], &cbor, NULL));
    assert_ok(refl_cbor_read(states[2], cbor.data, cbor.size, NULL));
    assert_ok(refl_document_write(states[0], &document, NULL));
    assert_ok(refl_document_read(states[3], &document, NULL));
    for (size_t i = 1; i < STATE_COUNT; i++)
        assert_alike(states[0], states[i], seed);
    refl_buffer_free(&json);
    refl_buffer_free(&cbor);
    refl_value_fini(&document);
}

static void every_format_gives_the_value_back(void **state)
{
    (void)state;
    for_each_type(300, check_round_trips);
}

static void check_history(const refl_ref *states, uint64_t seed)
{
    const refl_ref edited = refl_clone(states[0]);
    refl_history *history = refl_history_new(edited, NULL);
    uint64_t revisions[STATE_COUNT] = {refl_history_revision(history)};
    for (size_t i = 1; i < STATE_COUNT; i++) {
        refl_buffer patch = {0};
        assert_ok(refl_diff(edited, states[i], &patch));
        assert_ok(refl_patch(edited, patch.data, patch.size));
        assert_alike(edited, states[i], seed);
        assert_ok(refl_history_record(history, NULL));
        revisions[i] = refl_history_revision(history);
        refl_buffer_free(&patch);
    }
    for (size_t i = STATE_COUNT; i-- > 0;) {
        if (refl_history_revision(history) != revisions[i])
            assert_ok(refl_history_undo(history));
        assert_alike(edited, states[i], seed);
    }
    while (refl_history_can_redo(history))
        assert_ok(refl_history_redo(history));
    assert_alike(edited, states[STATE_COUNT - 1], seed);
    refl_history_free(history);
    refl_delete(edited);
}

static void patches_and_steps_lead_to_each_state(void **state)
{
    (void)state;
    for_each_type(80, check_history);
}

static void check_failures(const refl_ref *states, uint64_t seed)
{
    const refl_ref edited = refl_clone(states[0]);
    refl_buffer patch = {0};
    assert_ok(refl_diff(edited, states[1], &patch));
    for (size_t nth = 1;; nth += 1 + nth / 8) {
        fail_allocation(nth, true);
        const refl_status status = refl_patch(edited, patch.data, patch.size);
        allocations_recover();
        assert_alike(edited, states[status == REFL_OK], seed);
        if (status == REFL_OK)
            break;
        assert_int_equal(status, REFL_ERROR_MEMORY);
    }
    refl_buffer_free(&patch);
    refl_delete(edited);
}

static void a_patch_that_fails_midway_changes_nothing(void **state)
{
    (void)state;
    for_each_type(20, check_failures);
}

/// The types are new, so their forms and plans are also built with too little memory.
static void check_starved_files(const refl_ref *states, uint64_t seed)
{
    const refl_ref target = refl_clone(states[1]);
    refl_buffer file = {0};
    refl_status status = REFL_ERROR_MEMORY;
    for (size_t nth = 1; status == REFL_ERROR_MEMORY; nth += 1 + nth / 16) {
        fail_allocation(nth, false);
        status = (seed % 4 < 2 ? refl_json_write : refl_cbor_write)(states[0], &file, NULL);
        allocations_recover();
        assert_int_equal(file.size > 0, status == REFL_OK);
    }
    assert_ok(status);
    for (int merges = 0; merges < 2; merges++) {
        const refl_read_options options = {.merge = merges};
        status = REFL_ERROR_MEMORY;
        for (size_t nth = 1; status == REFL_ERROR_MEMORY; nth += 1 + nth / 16) {
            fail_allocation(nth, false);
            status = seed % 4 < 2 ? refl_json_read(target, file.data, file.size, &options)
                                  : refl_cbor_read(target, file.data, file.size, &options);
            allocations_recover();
            assert_alike(target, states[!merges && status != REFL_OK], seed);
        }
        assert_ok(status);
    }
    refl_buffer_free(&file);
    refl_delete(target);
}

static void files_are_all_or_nothing_without_memory(void **state)
{
    (void)state;
    for_each_type(60, check_starved_files);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_value_back),
        cmocka_unit_test(patches_and_steps_lead_to_each_state),
        cmocka_unit_test(files_are_all_or_nothing_without_memory),
        cmocka_unit_test(a_patch_that_fails_midway_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
