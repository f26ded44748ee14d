/// Wrong arguments and declarations get an error that names the cause.
#include "game.h"

#include <stdlib.h>

REFL_STRUCT(Pair, REFL_PROPERTY(Door *, door););
REFL_STRUCT(ByValue, REFL_PROPERTY(Door, door););
REFL_STRUCT(Counted, REFL_PROPERTY(int *, items, REFL_COUNT(count)); size_t count;);
REFL_STRUCT(Sealed, REFL_PROPERTY(div_t, position););

REFL_SIGNAL(Door, toggled, REFL_PARAM(bool, open));
REFL_SIGNAL(Door, named, REFL_PARAM(const char *, name));
REFL_SIGNAL(Door, moved, REFL_PARAM(Vec2, to));

static REFL_METHOD(Door, void, join, REFL_PARAM(Team, team))
{
    note("team%d", (int)team);
}

static REFL_METHOD(Door, void, pair, REFL_PARAM(Door *, other))
{
    self->twin = other;
}

TEST(a_method_is_connected_if_some_arguments_could_fit_and_each_run_checks)
{
    Door *door = refl_spawn(world, Door);
    assert_false(refl_connect_method(door, "named", door, "damage", 0));
    assert_error(REFL_ERROR_TYPE, "takes amount as int");
    assert_false(refl_connect_method(door, "moved", door, "pair", 0));
    assert_error(REFL_ERROR_TYPE, "the signal gives Vec2");

    assert_true(refl_connect_method(door, "named", door, "join", 0));
    assert_ok(refl_emit(door, "named", "TEAM_GUEST"));
    assert_fails(refl_emit(door, "named", "TEAM_GUESS"), REFL_ERROR_NOT_FOUND, "TEAM_GUEST");
    assert_trail("team9 ");

    assert_true(refl_connect_method(door, "entered", door, "pair", 0));
    assert_fails(refl_emit(door, "entered", refl_object_ref(refl_spawn(world, Entity))),
                 REFL_ERROR_TYPE, "Entity");
    assert_null(door->twin);
    assert_ok(refl_emit(door, "entered", refl_object_ref(door)));
    assert_ptr_equal(door->twin, door);
}

TEST(a_bool_parameter_takes_only_what_keeps_its_value)
{
    Door *door = refl_spawn(world, Door);
    assert_true(refl_connect(door, "toggled", record, "t", 0));
    assert_ok(refl_emit(door, "toggled", door->open));
    assert_fails(refl_emit(door, "toggled", 2), REFL_ERROR_RANGE, "open");
    assert_int_equal(strncmp(trail, "t ", 2), 0);
    assert_null(strstr(trail + 1, "t "));
}

TEST(refuses_signals_that_cannot_work)
{
    Door *door = refl_spawn(world, Door);
    assert_fails(refl_add_signal(door, NULL, NULL), REFL_ERROR_ARGUMENT, "name is NULL");
    assert_fails(refl_add_signal(door, "a", refl_typeof(ByValue)), REFL_ERROR_DECLARATION,
                 "an object is passed as a pointer");
    assert_fails(refl_add_signal(door, "a", refl_typeof(Counted)), REFL_ERROR_DECLARATION,
                 "counted");
    assert_fails(refl_add_signal(door, "a", refl_typeof(Sealed)), REFL_ERROR_DECLARATION,
                 "position");
    assert_null(refl_find_object_signal(door, "a"));
    assert_fails(refl_declare_signal(NULL, "a", NULL), REFL_ERROR_ARGUMENT, "the type is NULL");
    assert_fails(refl_declare_signal(refl_typeof(Vec2), "a", NULL), REFL_ERROR_TYPE,
                 "not an object");

    assert_null(refl_find_signal(refl_typeof(Vec2), "opened"));
    assert_false(refl_find_object_signal(NULL, "opened") || refl_find_object_signal(door, NULL));
    assert_int_equal(refl_list_signals(NULL, NULL, 0), 0);
    assert_error(REFL_ERROR_ARGUMENT, "the type is NULL");
    assert_int_equal(refl_list_object_signals(NULL, NULL, 0), 0);
    assert_error(REFL_ERROR_ARGUMENT, "the object is NULL");
}

TEST(refuses_work_that_cannot_be_queued)
{
    static const refl_value many[1025];
    Door *door = refl_spawn(world, Door);
    const refl_id id = refl_id_of(door);
    Pair pair = {door};
    assert_fails(refl_defer(REFL_WORK_CALL, door, NULL, NULL, 0), REFL_ERROR_ARGUMENT, "the name");
    assert_fails(refl_defer(REFL_WORK_CALL, door, "kind", NULL, 1), REFL_ERROR_ARGUMENT,
                 "arguments");
    assert_fails(refl_defer(REFL_WORK_CALL, door, "kind", many, 1025), REFL_ERROR_LIMIT, "1024");
    assert_fails(refl_post_call(NULL, id, "kind"), REFL_ERROR_ARGUMENT, "the world is NULL");
    assert_fails(refl_post(world, NULL, NULL, NULL), REFL_ERROR_ARGUMENT, "the task is NULL");
    assert_fails(refl_post_call(world, id, "pair", refl_ref_of(Pair, &pair)), REFL_ERROR_ARGUMENT,
                 "a Door cannot be posted");
    assert_int_equal(refl_world_pending(world) + refl_world_pending(NULL), 0);

    assert_ok(refl_post_set(world, id, "position", refl_ref_of(Vec2, &((Vec2){3, 4}))));
    assert_ok(refl_world_flush(world));
    assert_true(door->entity.position.y == 4);
}

TEST(refuses_roots_casts_and_strangers)
{
    Door *door = refl_spawn(world, Door);
    Pair pair = {NULL};
    const refl_ref root = refl_ref_of(Pair, &pair);
    assert_fails(refl_world_add_root(NULL, root), REFL_ERROR_ARGUMENT, "the world is NULL");
    assert_fails(refl_world_remove_root(NULL, root), REFL_ERROR_ARGUMENT, "the world is NULL");
    assert_fails(refl_world_add_root(world, refl_object_ref(door)), REFL_ERROR_TYPE, "refl_retain");
    assert_fails(refl_world_flush(NULL), REFL_ERROR_ARGUMENT, "the world is NULL");
    assert_null(refl_cast_to(NULL, door));
    assert_error(REFL_ERROR_ARGUMENT, "the type is NULL");
    assert_null(refl_cast(Door, &(Door){.open = false}));
    assert_error(REFL_ERROR_ARGUMENT, "in no world");

    refl_world *other = refl_world_new();
    assert_null(refl_spawn_with(other, Door, NULL, refl_object_ref(door)));
    assert_error(REFL_ERROR_ARGUMENT, "another world");
    assert_ok(refl_world_free(other));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(a_method_is_connected_if_some_arguments_could_fit_and_each_run_checks),
        IN_WORLD(a_bool_parameter_takes_only_what_keeps_its_value),
        IN_WORLD(refuses_signals_that_cannot_work),
        IN_WORLD(refuses_work_that_cannot_be_queued),
        IN_WORLD(refuses_roots_casts_and_strangers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
