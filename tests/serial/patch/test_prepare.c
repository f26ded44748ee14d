/// Undoing edits to a value that the program changes too.
#include "serial/patch/patch.h"
#include "support/testing.h"

REFL_ENUM(Side, REFL_CONSTANT(SIDE_LEFT, REFL_KEY("left")), REFL_CONSTANT(SIDE_RIGHT));

typedef struct Span Span;
static void keep_in_order(Span *self, const char *property);

REFL_STRUCT(Span,
    REFL_TYPE(REFL_ON_CHANGE(keep_in_order));
    REFL_PROPERTY(int, low);
    REFL_PROPERTY(int, high);
);

static void keep_in_order(Span *self, const char *property)
{
    (void)property;
    self->high = self->high < self->low ? self->low : self->high;
}

REFL_STRUCT(Unit,
    REFL_PROPERTY(int, speed, REFL_KEY("m/s"));
    REFL_PROPERTY(int, rare, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(int, cache, REFL_TRANSIENT);
    REFL_PROPERTY(Span, span);
    REFL_PROPERTY(Side, side);
    union {
        REFL_PROPERTY(int, left, REFL_WHEN(side, SIDE_LEFT));
        REFL_PROPERTY(float, right, REFL_WHEN(side, SIDE_RIGHT));
    };
);

REFL_VECTOR(Units, Unit);
REFL_MAP(Scores, Side, int);

REFL_STRUCT(Game,
    REFL_PROPERTY(int, clock);
    REFL_PROPERTY(Units, units);
    REFL_PROPERTY(Scores, scores);
    REFL_PROPERTY(Unit *, leader);
    REFL_PROPERTY(Unit *, guest, REFL_OWNED);
);

static Game game;
static refl_history *history;
#define GAME refl_ref_of(Game, &game)

static void start(void *state)
{
    (void)state;
    assert_ok(refl_init(GAME));
    assert_ok(refl_set_text(GAME, "", "{units: [{}, {}], guest: {}, scores: {SIDE_LEFT: 1}}"));
    game.leader = &game.units.items[1];
    assert_non_null(history = refl_history_new(GAME, NULL));
}

static void finish(void *state)
{
    (void)state;
    refl_history_free(history);
    refl_fini(GAME);
}

static void looks_at_no_more_than_a_write_can_reach(void **state)
{
    const char *scopes[][2] = {
        {"", ""},
        {"clock", "/clock"},
        {"units[1].speed", "/units/1/m~1s"},
        {"units[1][0]", "/units/1/m~1s"},
        {"units[1].rare", "/units/1"},
        {"units[1].cache", "/units/1"},
        {"units[1].span.low", "/units/1/span"},
        {"units[1].left", "/units/1"},
        {"units[1].side", ""},
        {"scores[0]", "/scores/left"},
        {"scores[1]", "/scores"},
        {"leader.speed", ""},
        {"guest", ""},
        {"guest.speed", "/guest/m~1s"},
    };
    start(state);
    for (size_t i = 0; i < sizeof scopes / sizeof *scopes; i++) {
        refl_buffer pointer = {0};
        assert_ok(refl_patch_scope(GAME, REFL_KEY_OF_(scopes[i][0]), &pointer));
        assert_string_equal(pointer.data ? pointer.data : "", scopes[i][1]);
        refl_buffer_free(&pointer);
    }
    assert_fails(refl_history_prepare(history, "units[2].speed"), REFL_ERROR_INDEX, "2");
    assert_fails(refl_history_prepare(NULL, ""), REFL_ERROR_ARGUMENT, "history");
    finish(state);
}

static void undo_takes_back_the_edit_alone(void **state)
{
    start(state);
    Unit *unit = &game.units.items[0];
    unit->span = (Span){1, 2};
    for (int i = 1; i <= 5; i++) {
        game.clock++;
        assert_ok(refl_history_prepare(history, "units[0].span.low"));
        assert_ok(refl_set(GAME, "units[0].span.low", i * 10));
        assert_ok(refl_history_record(history, &(refl_change){.gesture = 1}));
    }
    assert_ok(refl_history_prepare(history, ""));
    assert_ok(refl_remove(GAME, "units[1]"));
    assert_ok(refl_history_record(history, NULL));
    game.clock++;
    assert_ok(refl_history_undo(history));
    assert_ptr_equal(game.leader, &game.units.items[1]);
    assert_ok(refl_history_undo(history));
    unit = &game.units.items[0];
    assert_true(unit->span.low == 1 && unit->span.high == 2 && game.clock == 6);
    assert_false(refl_history_can_undo(history));
    finish(state);
}

static void only_the_next_record_is_narrowed(void **state)
{
    start(state);
    assert_ok(refl_history_prepare(history, "scores[0]"));
    game.clock = 1;
    assert_ok(refl_history_record(history, NULL));
    assert_false(refl_history_can_undo(history));
    assert_ok(refl_history_record(history, NULL));
    assert_true(refl_history_can_undo(history));
    finish(state);
}

static refl_status prepare_a_score(void *state)
{
    (void)state;
    *refl_map_find(Scores, &game.scores, SIDE_LEFT) = 2;
    return refl_history_prepare(history, "scores[0]");
}

static void check_prepared(void *state, bool succeeded)
{
    (void)state;
    assert_ok(refl_history_record(history, NULL));
    assert_int_equal(refl_history_can_undo(history), !succeeded);
}

static void survives_every_failure_of_the_allocator(void **state)
{
    assert_true(run_sweep((sweep){start, prepare_a_score, check_prepared, finish, state}) > 0);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looks_at_no_more_than_a_write_can_reach),
        cmocka_unit_test(undo_takes_back_the_edit_alone),
        cmocka_unit_test(only_the_next_record_is_narrowed),
        cmocka_unit_test(survives_every_failure_of_the_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
