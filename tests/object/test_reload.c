#include "core/image.h"
#include "core/lock.h"
#include "game.h"
#include "object/reclaim.h"
#include "object/reload.h"
#include "object/signals.h"

REFL_STRUCT(Gate, REFL_BASE(Door, door); REFL_PROPERTY(double[16], bars););

/// Moves the members as they are, where a reload would convert them.
static Gate *grow(Door *door)
{
    assert_ok(refl_world_begin(world, "reload"));
    assert_ok(refl_reclaim(world));
    refl_object *cell = refl_cell_new(world, refl_typeof(Gate));
    assert_int_equal(refl_world_count(world, refl_typeof(Gate)), 0);
    memcpy(cell + 1, &door->entity.object + 1, sizeof *door - sizeof *cell);
    refl_object_replace(&door->entity.object, cell);
    refl_world_rebind(world);
    refl_cell_free(&door->entity.object);
    refl_world_end(world);
    return (Gate *)cell;
}

TEST(an_object_keeps_all_it_has_in_new_storage)
{
    Door *door = refl_spawn(world, Door), *other = refl_spawn(world, Door);
    const refl_id id = refl_id_of(door);
    assert_ok(refl_retain(door));
    assert_ok(refl_set_metadata(door, "keeper", refl_object_ref(other)));
    const refl_connection link = refl_connect(door, "entered", record, "e", 0);
    assert_true(refl_connect_method(other, "opened", door, "damage", 0));
    assert_ok(refl_emit_later(door, "entered", refl_object_ref(other)));

    Gate *gate = grow(door);
    assert_ptr_equal(refl_resolve(world, id), gate);
    assert_int_equal(refl_retain_count(gate), 2);
    assert_ptr_equal(refl_get_metadata(gate, "keeper", NULL).ref.ptr, other);
    assert_true(refl_is_connected(gate, link));
    assert_ok(refl_emit(other, "opened", 4));
    assert_ok(refl_world_flush(world));
    assert_trail("nobody-4 e Door hi ");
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

static void note_release(void *user)
{
    note("release:%s", (const char *)user);
}

static void replace(refl_image *gone, refl_image *next)
{
    refl_lock();
    refl_image_replace(gone, next, false);
    refl_unlock();
}

TEST(drops_the_callbacks_and_tasks_of_an_image)
{
    static refl_image plugin, library;
    plugin.module = (struct refl_module *)&plugin; // which stays mapped
    Door *door = refl_spawn(world, Door);
    const refl_listener later = {record, "plugin", note_release, NULL, NULL, REFL_DEFERRED};
    const refl_listener now = {record, "library", note_release, NULL, NULL, 0};
    const refl_listener method = {.receiver = door, .method = "damage"};
    assert_true(refl_connect_from(&plugin, door, "opened", &later));
    assert_true(refl_connect_from(&plugin, door, "opened", &method));
    assert_true(refl_connect_from(&library, door, "hurt", &now));
    assert_true(refl_connect(door, "opened", record, "host", REFL_DEFERRED));
    assert_ok(refl_post_from(&plugin, world, never, NULL, NULL));
    assert_ok(refl_emit(door, "opened", 1));
    replace(&plugin, NULL);
    replace(&library, NULL);
    assert_ok(refl_emit(door, "hurt", 1));
    assert_ok(refl_emit(door, "opened", 2));
    assert_ok(refl_world_flush(world));
    assert_trail("nobody-1 nobody-2 release:plugin host 1 host 2 ");
}

/// Registers a signal of Door, with no parameters, as a plugin's constructor would.
typedef struct version {
    refl_image image;
    refl_file file;
    refl_node tables;
    refl_signal_node node;
} version;

static refl_status stage(version *v, const char *text, const version *replaced)
{
    static const uint32_t words[] = {1, 1, 1, 0};
    v->file.image = &v->image;
    v->tables = (refl_node){.file = &v->file, .text = text, .words = words, .source = "plugin.c"};
    refl_staging_begin(replaced ? &replaced->image : NULL);
    refl_register_signal(&v->node, &v->tables, "Door");
    refl_staging_end();
    refl_lock();
    const refl_status status = refl_image_check(&v->image);
    refl_unlock();
    return status;
}

TEST(signals_come_and_go_with_their_images)
{
    static version first, second, clashing;
    Door *door = refl_spawn(world, Door);
    assert_ok(stage(&first, "Screaked", NULL));
    assert_null(refl_find_object_signal(door, "creaked"));
    replace(NULL, &first.image);
    const refl_connection link = refl_connect(door, "creaked", record, "c", 0);

    assert_fails(stage(&clashing, "Shurt", &first), REFL_ERROR_DECLARATION,
                 "Door.hurt: Entity already");
    replace(&clashing.image, NULL);
    assert_ok(stage(&second, "Screaked", &first));
    replace(&first.image, &second.image);
    refl_world_rebind(world);
    assert_ptr_equal(refl_find_object_signal(door, "creaked")->detail.image, &second.image);
    assert_ok(refl_emit(door, "creaked"));
    assert_trail("c ");

    replace(&second.image, NULL);
    assert_ok(refl_world_flush(world));
    assert_false(refl_is_connected(door, link));
    assert_fails(refl_emit(door, "creaked"), REFL_ERROR_NOT_FOUND, "no such signal");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(an_object_keeps_all_it_has_in_new_storage),
        IN_WORLD(counts_objects_in_all_worlds_until_they_are_freed),
        IN_WORLD(drops_the_callbacks_and_tasks_of_an_image),
        IN_WORLD(signals_come_and_go_with_their_images),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
