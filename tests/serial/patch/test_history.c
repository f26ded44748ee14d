#include "patching.h"

typedef struct editor {
    Level level;
    refl_ref ref;
    refl_history *history;
} editor;

static void open_editor(editor *e, const refl_history_options *options)
{
    e->ref = new_level(&e->level);
    e->history = refl_history_new(e->ref, options);
    assert_non_null(e->history);
}

static void close_editor(void *state)
{
    editor *e = state;
    refl_history_free(e->history);
    refl_fini(e->ref);
}

static void steps_are_undone_and_redone(void **state)
{
    (void)state;
    editor e;
    refl_buffer paths = {0};
    open_editor(&e, &(refl_history_options){.patch = {.on_change = collect, .user = &paths}});
    const uint64_t saved = refl_history_revision(e.history);
    assert_ok(refl_history_record(e.history, NULL));
    assert_fails(refl_history_undo(e.history), REFL_ERROR_STATE, "nothing to undo");
    assert_null(refl_history_undo_label(e.history));

    e.level.seed = 1;
    assert_ok(refl_history_record(e.history, &(refl_change){.label = "Reseed"}));
    assert_ok(refl_remove(e.ref, "monsters[0]"));
    assert_ok(refl_history_record(e.history, NULL));
    assert_string_equal(refl_history_undo_label(e.history), "");
    assert_ok(refl_history_undo(e.history));
    assert_string_equal(e.level.monsters.items[0].name, "rat");
    assert_int_equal(e.level.monsters.items[1].handle, 21);
    assert_int_not_equal(refl_history_revision(e.history), saved);
    assert_ok(refl_history_undo(e.history));
    assert_true(e.level.seed == UINT64_MAX && !refl_history_can_undo(e.history));
    assert_int_equal(refl_history_revision(e.history), saved);
    assert_string_equal(refl_history_redo_label(e.history), "Reseed");
    assert_ok(refl_history_redo(e.history));
    assert_string_equal(paths.data, "/monsters/0 /seed /seed ");

    assert_ok(refl_history_record(e.history, NULL));
    assert_true(refl_history_can_redo(e.history));
    e.level.stars = 1;
    assert_ok(refl_history_record(e.history, NULL));
    assert_fails(refl_history_redo(e.history), REFL_ERROR_STATE, "nothing to redo");
    assert_ok(refl_history_clear(e.history));
    assert_true(!refl_history_can_undo(e.history) && refl_history_size(e.history) == 0);
    refl_buffer_free(&paths);
    close_editor(&e);
}

static void a_drag_is_one_step(void **state)
{
    (void)state;
    editor e;
    open_editor(&e, NULL);
    for (int i = 1; i <= 200; i++) {
        *(i % 2 ? &e.level.start.x : &e.level.start.y) += 1;
        const refl_change change = {"Move", 7, i % 2 ? "/start/x" : "/start/y"};
        assert_ok(refl_history_record(e.history, &change));
    }
    assert_true(refl_history_size(e.history) < 600);
    refl_history_end_gesture(e.history);
    const uint64_t dropped = refl_history_revision(e.history);

    // One that ends where it began leaves nothing.
    e.level.start.x = 0;
    assert_ok(refl_history_record(e.history, &(refl_change){.gesture = 7}));
    e.level.start.x = 101;
    assert_ok(refl_history_record(e.history, &(refl_change){.gesture = 7}));
    assert_int_equal(refl_history_revision(e.history), dropped);

    assert_string_equal(refl_history_undo_label(e.history), "Move");
    assert_ok(refl_history_undo(e.history));
    assert_true(e.level.start.x == 1 && e.level.start.y == 2 && !refl_history_can_undo(e.history));
    assert_ok(refl_history_redo(e.history));
    assert_true(e.level.start.x == 101 && e.level.start.y == 102);
    close_editor(&e);
}

static void a_key_that_comes_or_goes_is_recorded(void **state)
{
    (void)state;
    editor e;
    open_editor(&e, NULL);
    e.level.secret = true;
    assert_ok(refl_history_record(e.history, &(refl_change){.within = "/secret"}));
    assert_ok(refl_remove(e.ref, "stock[\"rope\"]"));
    assert_ok(refl_history_record(e.history, &(refl_change){.within = "/stock/rope"}));
    assert_fails(refl_history_record(e.history, &(refl_change){.within = "start.x"}),
                 REFL_ERROR_SYNTAX, "JSON Pointer");
    assert_ok(refl_history_undo(e.history));
    assert_true(e.level.secret && *refl_map_find(Stock, &e.level.stock, "rope") == 2.5);
    assert_ok(refl_history_undo(e.history));
    assert_false(e.level.secret);
    close_editor(&e);
}

static void a_change_that_is_not_recorded_is_never_lost(void **state)
{
    (void)state;
    editor e;
    open_editor(&e, NULL);
    e.level.seed = 1;
    assert_ok(refl_history_record(e.history, NULL));
    e.level.seed = 2;
    e.level.floor = 9;
    assert_fails(refl_history_undo(e.history), REFL_ERROR_STATE, "not recorded");
    assert_int_equal(e.level.seed, 2);
    e.level.seed = 1;
    assert_ok(refl_history_undo(e.history));
    assert_int_equal(e.level.floor, 9);
    assert_ok(refl_history_record(e.history, NULL));
    assert_ok(refl_history_undo(e.history));
    assert_true(e.level.floor == -3);

    // Nor is one under a key that undo would add.
    assert_ok(refl_remove(e.ref, "stock[\"rope\"]"));
    assert_ok(refl_history_record(e.history, NULL));
    assert_ok(refl_set(e.ref, "stock[\"rope\"]", 8));
    assert_fails(refl_history_undo(e.history), REFL_ERROR_STATE, "not recorded");
    assert_true(*refl_map_find(Stock, &e.level.stock, "rope") == 8);
    close_editor(&e);
}

static uint64_t oldest_seed_kept(refl_history_options options)
{
    editor e;
    open_editor(&e, &options);
    for (e.level.seed = 1; e.level.seed <= 100; e.level.seed++) {
        assert_ok(refl_history_record(e.history, NULL));
        assert_true(options.max_size < 1000 || refl_history_size(e.history) <= options.max_size);
    }
    e.level.seed = 100;
    while (refl_history_can_undo(e.history))
        assert_ok(refl_history_undo(e.history));
    close_editor(&e);
    return e.level.seed;
}

static void the_oldest_steps_go_past_a_limit(void **state)
{
    (void)state;
    assert_int_equal(oldest_seed_kept((refl_history_options){.max_steps = 3}), 97);
    assert_int_equal(oldest_seed_kept((refl_history_options){.max_size = 1}), 99);
    assert_in_range(oldest_seed_kept((refl_history_options){.max_size = 2000}), 85, 95);
}

static void sweep_set_up(void *state)
{
    editor *e = state;
    open_editor(e, NULL);
    assert_ok(refl_set(e->ref, "title", "Attic"));
    assert_ok(refl_history_record(e->history, &(refl_change){.gesture = 1}));
    assert_ok(refl_remove(e->ref, "monsters[1]"));
}

static refl_status sweep_record_and_undo(void *state)
{
    const editor *e = state;
    const refl_status status = refl_history_record(e->history, &(refl_change){.gesture = 1});
    return status == REFL_OK ? refl_history_undo(e->history) : status;
}

static void sweep_check(void *state, bool succeeded)
{
    editor *e = state;
    if (!succeeded)
        assert_ok(sweep_record_and_undo(e));
    Level original;
    assert_diff(new_level(&original), e->ref, "[]");
    assert_true(!refl_history_can_undo(e->history) && refl_history_can_redo(e->history));
    refl_fini(refl_ref_of(Level, &original));
}

static void running_out_of_memory_loses_no_step(void **state)
{
    (void)state;
    editor e;
    assert_true(run_sweep((sweep){sweep_set_up, sweep_record_and_undo, sweep_check, close_editor,
                                  &e}) > 50);
}

static refl_status sweep_start(void *state)
{
    const editor *e = state;
    refl_history *another = refl_history_new(e->ref, NULL);
    refl_history_free(another);
    return another ? refl_history_clear(e->history) : refl_last_error()->code;
}

static void sweep_check_start(void *state, bool succeeded)
{
    const editor *e = state;
    assert_true(refl_history_can_undo(e->history) != succeeded);
}

static void running_out_of_memory_clears_nothing(void **state)
{
    (void)state;
    editor e;
    assert_true(run_sweep((sweep){sweep_set_up, sweep_start, sweep_check_start, close_editor, &e}) >
                50);
}

static void a_null_history_is_harmless(void **state)
{
    (void)state;
    assert_null(refl_history_new((refl_ref){0}, NULL));
    assert_fails(refl_history_record(NULL, NULL), REFL_ERROR_ARGUMENT, "the history");
    assert_fails(refl_history_undo(NULL), REFL_ERROR_ARGUMENT, "the history");
    assert_fails(refl_history_clear(NULL), REFL_ERROR_ARGUMENT, "the history");
    assert_true(!refl_history_can_undo(NULL) && !refl_history_redo_label(NULL));
    assert_int_equal(refl_history_revision(NULL) + refl_history_size(NULL), 0);
    refl_history_end_gesture(NULL);
    refl_history_free(NULL);
}

struct Note;
static void note_changed(struct Note *note, const char *property);

// clang-format off
REFL_STRUCT(Note,
    REFL_TYPE(REFL_ON_CHANGE(note_changed));
    REFL_PROPERTY(int, pitch);
    refl_history *history;
    refl_status cleared;
    bool clears;
);
// clang-format on

static void note_changed(Note *note, const char *property)
{
    assert_ok(refl_history_record(note->history, &(refl_change){.label = property}));
    if (note->clears)
        note->cleared = refl_history_clear(note->history);
}

static void a_change_hook_may_record(void **state)
{
    (void)state;
    Note note = {0};
    const refl_ref ref = refl_ref_of(Note, &note);
    note.history = refl_history_new(ref, NULL);
    assert_ok(refl_set(ref, "pitch", 60));
    note.clears = true;
    assert_ok(refl_history_undo(note.history));
    assert_true(note.pitch == 0 && note.cleared == REFL_ERROR_STATE);
    assert_string_equal(refl_history_redo_label(note.history), "pitch");
    refl_history_free(note.history);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_undone_and_redone),
        cmocka_unit_test(a_drag_is_one_step),
        cmocka_unit_test(a_key_that_comes_or_goes_is_recorded),
        cmocka_unit_test(a_change_that_is_not_recorded_is_never_lost),
        cmocka_unit_test(the_oldest_steps_go_past_a_limit),
        cmocka_unit_test(running_out_of_memory_loses_no_step),
        cmocka_unit_test(running_out_of_memory_clears_nothing),
        cmocka_unit_test(a_null_history_is_harmless),
        cmocka_unit_test(a_change_hook_may_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
