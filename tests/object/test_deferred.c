#include "game.h"

static REFL_METHOD(Entity, void, multiply)
{
    self->position.y++;
    assert_ok(refl_call_later(self, "multiply"));
    assert_ok(refl_call_later(self, "multiply"));
}

static void note_failure(void *user, const refl_error *error)
{
    note("%s:%s", (const char *)user, error->path);
}

static void note_release(void *user)
{
    note("release:%s", (const char *)user);
}

static refl_status run_task(void *user, refl_world *its_world)
{
    assert_ptr_equal(its_world, world);
    assert_fails(refl_world_flush(world), REFL_ERROR_STATE, "during a flush");
    note("task");
    return strcmp(user, "bad") == 0 ? REFL_ERROR_IO : REFL_OK;
}

TEST(runs_in_order_with_its_own_copies)
{
    Door *door = refl_spawn(world, Door);
    char text[] = "first", path[] = "position";
    Vec2 to = {1, 2};
    assert_true(refl_connect(door, "entered", record, "e", 0));
    assert_ok(refl_set_later(door, "name", text));
    assert_ok(refl_call_later(door, "damage", 3));
    assert_ok(refl_post(world, run_task, "t", note_release));
    assert_ok(refl_emit_later(door, "entered", refl_object_ref(door), text));
    assert_ok(refl_set_later(door, path, refl_ref_of(Vec2, &to)));
    text[0] = path[0] = '?';
    to.y = 0;
    assert_int_equal(refl_world_pending(world), 5);
    assert_trail("");
    assert_ok(refl_world_flush(world));
    assert_trail("first-3 task release:t e Door first ");
    assert_true(door->entity.position.y == 2);
    assert_int_equal(refl_world_pending(world), 0);
}

TEST(drops_work_whose_target_has_died)
{
    Door *door = refl_spawn(world, Door);
    assert_ok(refl_call_later(door, "damage", 3));
    assert_ok(refl_destroy(door));
    assert_ok(refl_world_collect(world));
    assert_non_null(refl_spawn(world, Door));
    assert_ok(refl_world_flush(world));
    assert_trail("");
}

TEST(refuses_at_once_what_it_can)
{
    Door *door = refl_spawn(world, Door);
    refl_world *elsewhere = refl_world_new();
    Door *stranger = refl_spawn(elsewhere, Door);
    assert_fails(refl_call_later(door, "damge", 3), REFL_ERROR_NOT_FOUND, "damage");
    assert_fails(refl_emit_later(door, "opend", 3), REFL_ERROR_NOT_FOUND, "opened");
    assert_fails(refl_emit_later(door, "opened", "x"), REFL_ERROR_TYPE, "Door.opened.by");
    assert_fails(refl_set_later(door, "twin", refl_object_ref(stranger)), REFL_ERROR_ARGUMENT,
                 "another world");
    assert_fails(refl_post_call(world, refl_id_of(stranger), "kind"), REFL_ERROR_ARGUMENT,
                 "another world");
    assert_fails(refl_post_set(world, refl_id_of(door), "twin", refl_object_ref(door)),
                 REFL_ERROR_ARGUMENT, "pass its id");
    assert_fails(refl_defer(REFL_WORK_SET, door, "open", NULL, 0), REFL_ERROR_ARGUMENT,
                 "one value");
    assert_int_equal(refl_world_pending(world), 0);
    assert_ok(refl_world_free(elsewhere));
}

TEST(reports_every_failure_and_carries_on)
{
    Door *door = refl_spawn(world, Door);
    refl_world_on_failure(world, note_failure, "failed");
    assert_ok(refl_set_later(door, "health", 500));
    assert_ok(refl_call_later(door, "damage", 51));
    assert_ok(refl_call_later(door, "damage", 1));
    assert_fails(refl_world_flush(world), REFL_ERROR_RANGE, "Door.health");
    assert_error(REFL_ERROR_RANGE, "the first of 2 failures");
    assert_trail("failed:health failed:amount nobody-1 ");
    assert_ok(refl_post(world, run_task, "bad", NULL));
    assert_fails(refl_world_flush(world), REFL_ERROR_IO, "a posted task failed");
}

TEST(work_that_queues_work_waits_for_the_next_flush)
{
    Entity *entity = refl_spawn(world, Entity);
    assert_ok(refl_call_later(entity, "multiply"));
    for (int flush = 1; flush <= 4; flush++) {
        assert_ok(refl_world_flush(world));
        assert_int_equal((int)entity->position.y, (1 << flush) - 1);
        assert_int_equal(refl_world_pending(world), 1 << flush);
    }
}

TEST(a_deferred_listener_outlasts_its_sender)
{
    Door *door = refl_spawn(world, Door);
    Entity *entity = refl_spawn(world, Entity);
    const refl_listener once = {record, "once", note_release,
                                NULL,   NULL,   REFL_DEFERRED | REFL_ONE_SHOT};
    assert_true(refl_connect_listener(door, "opened", &once));
    assert_true(refl_connect_method(door, "opened", entity, "damage", REFL_DEFERRED));
    assert_ok(refl_emit(door, "opened", 1));
    assert_ok(refl_emit(door, "opened", 2));
    assert_ok(refl_destroy(door));
    assert_ok(refl_world_collect(world));
    assert_trail("");
    assert_ok(refl_world_flush(world));
    assert_trail("once 1 release:once nobody-1 nobody-2 ");
}

TEST(disconnecting_or_destroying_the_receiver_drops_deferred_runs)
{
    Door *door = refl_spawn(world, Door);
    Entity *entity = refl_spawn(world, Entity);
    const refl_connection once =
        refl_connect(door, "opened", record, "a", REFL_DEFERRED | REFL_ONE_SHOT);
    const refl_listener tied = {record, "b", NULL, entity, NULL, REFL_DEFERRED | REFL_ONE_SHOT};
    assert_true(refl_connect_listener(door, "opened", &tied));
    assert_true(refl_connect_method(door, "opened", entity, "damage", REFL_DEFERRED));
    assert_ok(refl_emit(door, "opened", 1));
    assert_ok(refl_disconnect(door, once));
    assert_fails(refl_disconnect(door, once), REFL_ERROR_NOT_FOUND, "ended");
    assert_ok(refl_destroy(entity));
    assert_ok(refl_world_flush(world));
    assert_trail("");
}

TEST(freeing_the_world_releases_what_is_queued)
{
    Door *door = refl_spawn(world, Door);
    const refl_listener later = {record, "l", note_release, NULL, NULL, REFL_DEFERRED};
    assert_true(refl_connect_listener(door, "opened", &later));
    assert_ok(refl_emit(door, "opened", 1));
    assert_ok(refl_post(world, run_task, "t", note_release));
    assert_ok(refl_world_free(world));
    world = NULL;
    assert_trail("release:t release:l ");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(runs_in_order_with_its_own_copies),
        IN_WORLD(drops_work_whose_target_has_died),
        IN_WORLD(refuses_at_once_what_it_can),
        IN_WORLD(reports_every_failure_and_carries_on),
        IN_WORLD(work_that_queues_work_waits_for_the_next_flush),
        IN_WORLD(a_deferred_listener_outlasts_its_sender),
        IN_WORLD(disconnecting_or_destroying_the_receiver_drops_deferred_runs),
        IN_WORLD(freeing_the_world_releases_what_is_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
