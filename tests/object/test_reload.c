#include "game.h"
#include "object/reclaim.h"
#include "object/reload.h"
#include "object/signals.h"
#include "value/reference.h"

REFL_STRUCT(Gate, REFL_BASE(Door, door); REFL_PROPERTY(double[16], bars););

/// Moves the members as they are, where a reload would convert them.
static Gate *grow(Door *door)
{
    refl_pile moves = {0};
    assert_ok(refl_world_begin(world, "reload"));
    assert_ok(refl_reclaim(world));
    refl_object *cell = refl_cell_new(world, refl_typeof(Gate));
    assert_int_equal(refl_world_count(world, refl_typeof(Gate)), 0);
    memcpy(cell + 1, &door->entity.object + 1, sizeof *door - sizeof *cell);
    assert_ok(refl_relocation_add(&moves, door, sizeof *door, cell));
    refl_object_replace(&door->entity.object, cell);
    assert_ok(refl_world_retarget(world, &moves));
    refl_world_rebind(world, NULL);
    refl_cell_free(&door->entity.object);
    refl_world_end(world);
    refl_pile_free(&moves);
    return (Gate *)cell;
}

TEST(an_object_keeps_all_it_has_in_new_storage)
{
    Door *door = refl_spawn(world, Door), *other = refl_spawn(world, Door);
    const refl_id id = refl_id_of(door);
    door->twin = other->twin = door;
    assert_ok(refl_retain(door));
    assert_ok(refl_set_metadata(door, "self", refl_object_ref(door)));
    const refl_connection link = refl_connect(door, "entered", record, "e", 0);
    assert_true(refl_connect_method(other, "opened", door, "damage", 0));
    assert_ok(refl_emit_later(door, "entered", refl_object_ref(door)));

    Gate *gate = grow(door);
    assert_ptr_equal(refl_resolve(world, id), gate);
    assert_true(other->twin == &gate->door && gate->door.twin == &gate->door);
    assert_int_equal(refl_retain_count(gate), 2);
    assert_ptr_equal(refl_get_metadata(gate, "self", NULL).ref.type, refl_typeof(Gate));
    assert_true(refl_is_connected(gate, link));
    assert_ok(refl_emit(other, "opened", 4));
    assert_ok(refl_world_flush(world));
    assert_trail("nobody-4 e Gate hi ");
    assert_int_equal(refl_count_everywhere(refl_typeof(Door)), 1);
    assert_int_equal(refl_count_everywhere(refl_typeof(Gate)), 1);
}

TEST(counts_objects_in_all_worlds_until_they_are_freed)
{
    refl_world *elsewhere = refl_world_new();
    assert_non_null(refl_spawn(elsewhere, Door));
    assert_ok(refl_destroy(refl_spawn(world, Door)));
    assert_int_equal(refl_count_everywhere(refl_typeof(Door)), 2);
    assert_ok(refl_world_flush(world));
    assert_int_equal(refl_count_everywhere(refl_typeof(Door)), 1);
    assert_ok(refl_world_free(elsewhere));
    assert_int_equal(refl_count_everywhere(refl_typeof(Door)), 0);
}

static refl_status never(REFL_UNUSED void *user, REFL_UNUSED refl_world *its_world)
{
    return REFL_ERROR_STATE;
}

TEST(drops_the_callbacks_and_tasks_of_an_image)
{
    refl_image plugin = {0};
    Door *door = refl_spawn(world, Door);
    const refl_listener callback = {.callback = record, .user = "plugin", .flags = REFL_DEFERRED};
    const refl_listener method = {.receiver = door, .method = "damage"};
    assert_true(refl_connect_from(&plugin, door, "opened", &callback));
    assert_true(refl_connect_from(&plugin, door, "opened", &method));
    assert_true(refl_connect(door, "opened", record, "host", REFL_DEFERRED));
    assert_ok(refl_post_from(&plugin, world, never, NULL, NULL));
    assert_ok(refl_emit(door, "opened", 1));
    refl_world_rebind(world, &plugin);
    assert_ok(refl_emit(door, "opened", 2));
    assert_ok(refl_world_flush(world));
    assert_trail("nobody-1 nobody-2 host 1 host 2 ");
}

TEST(ends_the_connections_of_a_retired_signal)
{
    Door *door = refl_spawn(world, Door);
    const refl_connection link = refl_connect(door, "opened", record, "o", 0);
    refl_retire_signals(&refl_this_image);
    refl_world_rebind(world, NULL);
    assert_false(refl_is_connected(door, link));
    assert_fails(refl_emit(door, "opened", 1), REFL_ERROR_NOT_FOUND, "no such signal");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(an_object_keeps_all_it_has_in_new_storage),
        IN_WORLD(counts_objects_in_all_worlds_until_they_are_freed),
        IN_WORLD(drops_the_callbacks_and_tasks_of_an_image),
        IN_WORLD(ends_the_connections_of_a_retired_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
