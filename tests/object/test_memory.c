/// Each operation that allocates, under every failure of the allocator.
#include "game.h"

typedef struct trial {
    refl_status (*operation)(Door *door);
    size_t (*measure)(Door *door); // is one more after a success, and the same after a failure
    Door *door;
    size_t before;
} trial;

REFL_STRUCT(Knock, REFL_PROPERTY(int, times););

static refl_status status_of(bool succeeded)
{
    return succeeded ? REFL_OK : refl_last_error()->code;
}

static refl_status spawn(REFL_UNUSED Door *door)
{
    return status_of(refl_spawn_named(world, "Entity"));
}

static size_t objects(REFL_UNUSED Door *door)
{
    return refl_world_count(world, NULL);
}

static refl_status connect(Door *door)
{
    return status_of(refl_connect_method(door, "opened", door->twin, "damage", 0));
}

static size_t connections(Door *door)
{
    return refl_connection_count(door, "opened");
}

static refl_status add_signal(Door *door)
{
    return refl_add_signal(door, "knocked", refl_typeof(Knock));
}

static size_t signals(Door *door)
{
    return refl_list_object_signals(door, NULL, 0);
}

static refl_status set_metadata(Door *door)
{
    return refl_set_metadata(door, "wood", "oak");
}

static size_t names(Door *door)
{
    return refl_list_metadata(door, NULL, 0);
}

static refl_status defer(Door *door)
{
    return refl_emit_later(door, "entered", refl_object_ref(door), "a word");
}

static refl_status post(Door *door)
{
    return refl_post_set(world, refl_id_of(door), "name", "a word");
}

static size_t jobs(REFL_UNUSED Door *door)
{
    return refl_world_pending(world);
}

static refl_status destroy_and_flush(Door *door)
{
    assert_ok(refl_destroy(door->twin));
    return refl_world_flush(world);
}

static size_t is_cleared(Door *door)
{
    return door->twin == NULL;
}

static refl_status count_feature(void *door, REFL_UNUSED const refl_feature *feature)
{
    return status_of(door);
}

static refl_status list(Door *door)
{
    const refl_status status = refl_list_features(door, count_feature, door);
    door->open = status == REFL_OK;
    return status;
}

static size_t is_open(Door *door)
{
    return door->open;
}

static void set_up(void *state)
{
    trial *t = state;
    world = refl_world_new();
    t->door = refl_spawn(world, Door);
    t->door->twin = refl_spawn(world, Door);
    t->before = t->measure(t->door);
}

static refl_status operate(void *state)
{
    const trial *t = state;
    return t->operation(t->door);
}

static void check(void *state, bool succeeded)
{
    const trial *t = state;
    assert_int_equal(t->measure(t->door), t->before + succeeded);
}

static void tear_down(REFL_UNUSED void *state)
{
    assert_ok(refl_world_free(world));
}

static void changes_nothing_when_memory_runs_out(REFL_UNUSED void **state)
{
    trial trials[] = {{.operation = spawn, .measure = objects},
                      {.operation = connect, .measure = connections},
                      {.operation = add_signal, .measure = signals},
                      {.operation = set_metadata, .measure = names},
                      {.operation = defer, .measure = jobs},
                      {.operation = post, .measure = jobs},
                      {.operation = destroy_and_flush, .measure = is_cleared},
                      {.operation = list, .measure = is_open}};
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++)
        assert_true(run_sweep((sweep){set_up, operate, check, tear_down, &trials[i]}) > 0);
}

/// It comes first, while no descriptor or table has been built.
static void first_use_survives_running_out_of_memory(REFL_UNUSED void **state)
{
    bool done = false;
    for (size_t nth = 1; !done; nth++) {
        fail_allocation(nth, false);
        const refl_type *type = refl_typeof(Door);
        world = type ? refl_world_new() : NULL;
        Door *door = world ? refl_spawn_type(world, type) : NULL;
        done =
            door && refl_connect(door, "opened", record, "o", 0) && !refl_emit(door, "opened", 1);
        assert_true(allocations_recover() || done);
        if (!done)
            assert_error(REFL_ERROR_MEMORY, "out of memory");
        assert_ok(refl_world_free(world));
    }
    assert_trail("o 1 ");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {cmocka_unit_test(first_use_survives_running_out_of_memory),
                                       cmocka_unit_test(changes_nothing_when_memory_runs_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
