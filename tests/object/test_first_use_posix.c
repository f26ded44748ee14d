// Whichever allocation fails while objects are first used, the next attempt works.
#define _POSIX_C_SOURCE 200809L
#include "game.h"
#include "support/first_use.h"

REFL_VECTOR(Doors, Door *);
REFL_STRUCT(Hall, REFL_BASE(refl_object, object); REFL_PROPERTY(Doors, doors););

static refl_status count_feature(void *count, const refl_feature *feature)
{
    *(size_t *)count += feature->kind == REFL_FEATURE_METADATA;
    return REFL_OK;
}

static refl_status note_task(void *user, refl_world *its_world)
{
    (void)its_world;
    note("%s", (const char *)user);
    return REFL_OK;
}

static void use_signals(void)
{
    Door *door = NULL;
    size_t count = 0;
    STEP(world = refl_world_new());
    STEP(refl_typeof(Door) && (door = refl_spawn(world, Door)));
    STEP_OK(refl_post(world, note_task, "task", NULL));
    STEP_OK(refl_add_signal(door, "rang", NULL));
    STEP(refl_typeof(Vec2));
    STEP_OK(refl_declare_signal(refl_typeof(Door), "slid", refl_typeof(Vec2)));
    STEP_OK(refl_set_metadata(door, "a", "text"));
    STEP_OK(refl_list_features(door, count_feature, &count));
    STEP(refl_connect_method(door, "opened", door, "damage", 0));
    STEP(refl_connect(door, "slid", record, "slid", 0));
    STEP_OK(refl_emit(door, "slid", 1, 2));
    STEP_OK(refl_emit(door, "opened", 5));
    STEP_OK(refl_world_flush(world));
    assert_trail("slid 1.0 2.0 nobody-5 task ");
    assert_true(count > 0);
}

static void collect(void)
{
    static Doors root;
    Hall *hall = NULL;
    Door *doors[4];
    STEP(world = refl_world_new());
    STEP(hall = refl_spawn_named(world, "Hall"));
    for (size_t i = 0; i < 4; i++) {
        STEP(doors[i] = refl_spawn_named(world, "Door"));
        assert_ok(refl_release(doors[i]));
    }
    STEP(refl_typeof(Doors));
    STEP_OK(refl_world_add_root(world, refl_ref_of(Doors, &root)));
    STEP(refl_append(refl_ref_of(Doors, &root), "").ptr);
    STEP(refl_append(refl_object_ref(hall), "doors").ptr);
    root.items[0] = doors[0];
    hall->doors.items[0] = doors[1];
    STEP_OK(refl_set_metadata(hall, "exit", refl_object_ref(doors[2])));
    STEP_OK(refl_emit_later(doors[0], "entered", refl_object_ref(doors[3])));
    STEP_OK(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 5);
    for (size_t i = 0; i < 4; i++)
        assert_ok(refl_destroy(doors[i]));
    STEP_OK(refl_world_collect(world));
    assert_true(!root.items[0] && !hall->doors.items[0] && !refl_has_metadata(hall, "exit"));
}

TEST(every_first_use_survives_a_lack_of_memory)
{
    assert_true(sweep_first_use(use_signals) > 20);
    assert_true(sweep_first_use(collect) > 20);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_first_use_survives_a_lack_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
