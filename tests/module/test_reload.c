/// Reloading a plugin under live objects.
#define LIVE_NAME "live_reload"
#include "plugins.h"

static refl_module *game;
static refl_world *world;
static refl_id troll, ogre, native;

static refl_ref at(refl_id id)
{
    return refl_object_ref(refl_resolve(world, id));
}

static int64_t integer(refl_ref ref, const char *path)
{
    int64_t value = 0;
    assert_ok(refl_get(ref, path, &value));
    return value;
}

static const char *text(refl_ref ref, const char *path)
{
    const char *value = NULL;
    assert_ok(refl_get(ref, path, &value));
    return value;
}

static void *target(refl_ref ref, const char *path)
{
    refl_ref found = {0};
    assert_ok(refl_get(ref, path, &found));
    return found.ptr;
}

static int exchange_handle(int handle)
{
    int old = 0;
    assert_ok(refl_call(at(native), "exchange", &old, handle));
    return old;
}

static int set_up(void **state)
{
    (void)state;
    game = load_version("first");
    world = refl_world_new();
    troll = refl_id_of(refl_spawn_named(world, "Monster"));
    ogre = refl_id_of(refl_spawn_named(world, "Monster"));
    native = refl_id_of(refl_spawn_named(world, "Native"));
    assert_ok(refl_set(at(troll), "health", 300));
    assert_ok(refl_set(at(troll), "mood", "MOOD_ANGRY"));
    assert_ok(refl_set_text(at(troll), "bag", "[{name: \"club\", weight: 2.5}, {name: \"rock\"}]"));
    assert_ok(refl_set(at(troll), "rival", at(ogre)));
    assert_ok(refl_set(at(ogre), "rival", at(troll)));
    assert_ok(refl_set(at(ogre), "held", refl_at(at(troll), "bag[1]")));
    exchange_handle(7);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    assert_ok(refl_world_free(world));
    assert_ok(refl_module_unload(game));
    return 0;
}

static refl_status reload(const char *version)
{
    install(version);
    return refl_module_reload(game, world);
}

static void assert_is_second(void)
{
    double weight = 0;
    assert_int_equal(running_version(), 2);
    assert_ptr_equal(at(troll).type, refl_find_type("Monster"));
    assert_int_equal(integer(at(troll), "hit_points"), 300);
    assert_int_equal(integer(at(troll), "armor"), 5);
    assert_string_equal(text(at(troll), "mood"), "MOOD_FURIOUS");
    assert_string_equal(text(at(ogre), "mood"), "MOOD_CALM");
    assert_string_equal(text(at(troll), "bag[0].name"), "club");
    assert_string_equal(text(at(troll), "bag[1].maker"), "nobody");
    assert_ok(refl_get(at(troll), "bag[0].weight", &weight));
    assert_true(weight == 2.5);
    assert_ptr_equal(target(at(troll), "rival"), at(ogre).ptr);
    assert_ptr_equal(target(at(ogre), "held"), refl_at(at(troll), "bag[1]").ptr);
    assert_int_equal(exchange_handle(7), 7);
}

static void assert_is_first(void)
{
    assert_int_equal(running_version(), 1);
    assert_ptr_equal(at(troll).type, refl_find_type("Monster"));
    assert_ptr_equal(refl_successor(at(troll).type), at(troll).type);
    assert_int_equal(integer(at(troll), "health"), 300);
    assert_string_equal(text(at(ogre), "held.name"), "rock");
    assert_ptr_equal(target(at(ogre), "rival"), at(troll).ptr);
    assert_int_equal(refl_world_count(world, NULL), 3);
    assert_null(refl_find_type("Loot"));
    assert_null(refl_find_function("newcomer"));
}

static void objects_move_to_the_new_layout_by_name(void **state)
{
    (void)state;
    const refl_type *monster = at(troll).type;
    const refl_type *item = refl_find_type("Item");
    assert_ok(refl_retain(at(troll).ptr));
    assert_ok(reload("second"));
    assert_is_second();
    assert_ptr_equal(refl_successor(monster), at(troll).type);
    assert_ptr_equal(refl_successor(item), refl_find_type("Loot"));
    assert_null(refl_find_type("Item"));
    assert_int_equal(refl_retain_count(at(troll).ptr), 2);
    assert_null(refl_spawn_named(world, "Being"));
    assert_error(REFL_ERROR_TYPE, "abstract");
}

static void kept_handles_call_the_new_code(void **state)
{
    (void)state;
    const refl_function *version = refl_find_function("game_version");
    const refl_function *veteran = refl_find_function("veteran");
    const refl_function *strength = refl_find_method(at(troll).type, "strength");
    int64_t result = 0;
    assert_ok(reload("second"));
    assert_ok(refl_call_function(version, &result));
    assert_int_equal(result, 2);
    assert_ok(refl_call(at(troll), strength, &result));
    assert_int_equal(result, 600);
    assert_ok(refl_call_function("newcomer", &result));
    assert_fails(refl_call_function(veteran, &result), REFL_ERROR_STATE, "removed");
}

static void count_roars(void *user, const refl_value *args, size_t count)
{
    *(int64_t *)user += args[count - 1].integer;
}

static void connections_and_function_pointers_follow_the_code(void **state)
{
    (void)state;
    int64_t heard = 0;
    bool connected = false;
    int (*brain)(void) = NULL;
    assert_ok(refl_call(at(ogre), "wake", &connected));
    assert_true(connected);
    const refl_connection link = refl_connect(at(ogre).ptr, "roared", count_roars, &heard, 0);
    assert_ok(reload("second"));
    assert_true(refl_is_connected(at(ogre).ptr, link));
    assert_ok(refl_emit(at(ogre).ptr, "roared", 4));
    assert_int_equal(heard, 4);
    assert_int_equal(integer(at(ogre), "hit_points"), 8);
    memcpy(&brain, refl_at(at(ogre), "brain").ptr, sizeof brain);
    assert_int_equal(brain(), 2);
}

static void what_holds_changed_types_loosely_is_migrated_in_place(void **state)
{
    (void)state;
    Crate *crate = refl_spawn(world, Crate);
    const refl_ref ref = refl_object_ref(crate);
    assert_ok(refl_value_new_list(&crate->contents));
    assert_ok(refl_append_value(ref, "contents", refl_at(at(troll), "bag[0]")));
    assert_ok(refl_append_value(ref, "contents", at(ogre)));
    assert_ok(refl_set(ref, "owner", at(troll)));
    assert_ok(refl_set(ref, "kind", "Item"));
    assert_ok(refl_set_metadata(at(troll).ptr, "gift", refl_at(at(troll), "bag[1]")));
    assert_ok(refl_set_metadata(at(troll).ptr, "title", "chief"));
    assert_ok(reload("second"));
    assert_ptr_equal(refl_resolve(world, refl_id_of(crate)), crate);
    assert_string_equal(text(ref, "contents[0].maker"), "nobody");
    assert_string_equal(text(ref, "contents[0].name"), "club");
    assert_int_equal(integer(ref, "contents[1].armor"), 5);
    assert_ptr_equal(crate->owner, at(troll).ptr);
    assert_ptr_equal(crate->kind, refl_find_type("Loot"));
    assert_ptr_equal(refl_get_metadata(at(troll).ptr, "gift", NULL).ref.type, crate->kind);
    assert_string_equal(refl_get_metadata(at(troll).ptr, "title", NULL).string.text, "chief");
}

static void a_change_of_code_alone_moves_nothing(void **state)
{
    (void)state;
    const refl_ref before = at(troll);
    const refl_ref steady = refl_object_ref(refl_spawn_named(world, "Steady"));
    assert_ok(reload("same"));
    assert_int_equal(running_version(), 3);
    assert_true(at(troll).ptr == before.ptr && at(troll).type == before.type);
    assert_int_equal(integer(steady, "made_by"), 1);
    assert_int_equal(integer(steady, "reloaded_by"), 3);
    assert_int_equal(integer(refl_object_ref(refl_spawn_type(world, steady.type)), "made_by"), 3);
    assert_ptr_equal(refl_module_of(steady.type), game);
}

static void a_kept_instance_moves_with_the_world(void **state)
{
    (void)state;
    refl_ref kept = refl_clone(refl_at(at(troll), "bag[0]"));
    refl_ref late = refl_clone(kept);
    assert_ok(refl_module_keep(game, &kept));
    assert_ok(refl_world_add_root(world, kept));
    assert_ok(refl_set(at(troll), "held", kept));
    assert_ok(reload("second"));
    assert_ptr_equal(kept.type, refl_find_type("Loot"));
    assert_string_equal(text(kept, "name"), "club");
    assert_ptr_equal(target(at(troll), "held"), kept.ptr);
    assert_ok(refl_world_remove_root(world, kept));

    const refl_ref moved =
        refl_ref_from(kept.type, refl_allocate(kept.type->size, kept.type->align));
    assert_ok(refl_migrate(refl_ref_from(refl_successor(late.type), moved.ptr), late));
    assert_true(refl_equal(moved, kept));
    refl_module_forget(game, &kept);
    refl_delete(kept);
    refl_delete(late);
    refl_delete(moved);
}

static void a_failed_reload_leaves_everything_running(void **state)
{
    (void)state;
    static const struct {
        const char *version;
        refl_status code;
        const char *cause;
    } failures[] = {
        {"missing_symbol", REFL_ERROR_IO, "nowhere_to_be_found"},
        {"wrong_declaration", REFL_ERROR_DECLARATION, "Wrong.count"},
        {"narrowed", REFL_ERROR_RANGE, "Monster.health: 300 does not fit signed char"},
        {"constant_removed", REFL_ERROR_NOT_FOUND,
         "Monster.mood: Mood no longer has the constant MOOD_ANGRY"},
        {"type_removed", REFL_ERROR_STATE, "Monster still has instances, but no longer exists"},
        {"plain_changed", REFL_ERROR_DECLARATION, "the layout of Native has changed"},
        {"shared_changed", REFL_ERROR_STATE, "Shared has changed, but the program"},
    };
    const void *address = at(troll).ptr;
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        assert_fails(reload(failures[i].version), failures[i].code, failures[i].cause);
        assert_is_first();
    }
    install_part("second", 60, false);
    assert_fails(refl_module_reload(game, world), REFL_ERROR_SYNTAX, "incomplete");
    assert_int_equal(remove(LIVE_PLUGIN), 0);
    assert_fails(refl_module_reload(game, world), REFL_ERROR_IO, "No such file");
    exchange_handle(-1);
    assert_fails(reload("second"), REFL_ERROR_REJECTED, "the handle is closed");
    exchange_handle(7);
    assert_is_first();
    assert_ptr_equal(at(troll).ptr, address);
    assert_ok(reload("second"));
    assert_is_second();
}

static void nothing_is_left_behind_in_its_old_layout(void **state)
{
    (void)state;
    refl_world *other = refl_world_new();
    assert_non_null(refl_spawn_named(other, "Monster"));
    assert_fails(reload("second"), REFL_ERROR_STATE, "Monster has 1 object in another world");
    assert_ok(refl_world_free(other));
    assert_fails(refl_module_reload(game, NULL), REFL_ERROR_STATE, "objects in some world");

    const refl_ref outside = refl_new(refl_find_type("Item"));
    assert_ok(refl_set(at(troll), "held", outside));
    assert_fails(reload("second"), REFL_ERROR_STATE, "leads to a Loot that is not being migrated");
    assert_ok(refl_set(at(troll), "held", NULL));
    assert_ok(refl_world_add_root(world, outside));
    assert_fails(reload("second"), REFL_ERROR_STATE, "pass that to refl_module_keep");
    assert_ok(refl_world_remove_root(world, outside));
    refl_delete(outside);
    assert_is_first();
}

static void queued_work_follows_the_code_or_is_dropped(void **state)
{
    (void)state;
    int marks[3] = {0};
    bool planned = false;
    assert_ok(refl_call(at(troll), "plan", &planned, refl_ref_of(int[3], &marks)));
    assert_true(planned);
    assert_ok(refl_set_later(at(ogre).ptr, "bag", refl_at(at(troll), "bag")));
    assert_true(
        refl_connect_method(at(troll).ptr, "roared", at(native).ptr, "exchange", REFL_DEFERRED));
    assert_ok(refl_add_signal(at(troll).ptr, "fled", NULL));
    assert_ok(reload("second"));
    assert_ok(refl_emit(at(troll).ptr, "roared", 5));
    assert_ok(refl_world_flush(world));
    assert_memory_equal(marks, ((int[]){22, 10, 10}), sizeof marks);
    assert_string_equal(text(at(ogre), "bag[0].maker"), "nobody");
    assert_int_equal(exchange_handle(7), 5);
    assert_ok(refl_emit(at(troll).ptr, "fled"));
}

static void any_instance_may_be_kept(void **state)
{
    (void)state;
    refl_ref steady = refl_new(refl_typeof(Shared));
    refl_ref holder = refl_new(refl_typeof(refl_value));
    refl_ref emptied = refl_new(refl_typeof(Shared));
    refl_ref object = at(troll);
    assert_ok(refl_value_new(holder.ptr, refl_find_type("Item")));
    refl_ref *const kept[] = {&steady, &holder, &emptied, &steady};
    for (size_t i = 0; i < 4; i++)
        assert_ok(refl_module_keep(game, kept[i]));
    assert_ok(refl_world_add_root(world, steady));
    refl_delete(emptied);
    emptied.ptr = NULL;
    assert_fails(refl_module_keep(game, &emptied), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_module_keep(game, NULL), REFL_ERROR_ARGUMENT, "the instance");
    assert_fails(refl_module_keep(NULL, &steady), REFL_ERROR_ARGUMENT, "the module");
    assert_fails(refl_module_keep(game, &object), REFL_ERROR_TYPE, "is an object");
    assert_ok(refl_destroy(refl_spawn_named(world, "Monster")));
    assert_ok(reload("second"));
    assert_int_equal(integer(steady, "level"), 3);
    assert_string_equal(text(holder, "maker"), "nobody");
    assert_ok(refl_world_remove_root(world, steady));
    for (size_t i = 0; i < 4; i++)
        refl_module_forget(game, kept[i]);
    refl_module_forget(NULL, &steady);
    refl_delete(steady);
    refl_delete(holder);
}

static void try_from_inside(void *user, const refl_value *args, size_t count)
{
    (void)args;
    (void)count;
    assert_fails(reload("second"), REFL_ERROR_STATE, "reload");
    *(bool *)user = true;
}

static void a_reload_waits_until_the_world_is_idle(void **state)
{
    (void)state;
    bool tried = false;
    assert_true(refl_connect(at(troll).ptr, "roared", try_from_inside, &tried, 0));
    assert_ok(refl_emit(at(troll).ptr, "roared", 1));
    assert_true(tried);
    assert_is_first();
}

static void running_out_of_memory_changes_nothing(void **state)
{
    assert_ok(refl_set_metadata(at(troll).ptr, "prize", refl_at(at(troll), "bag[0]")));
    assert_ok(refl_set_later(at(ogre).ptr, "bag", refl_at(at(troll), "bag")));
    install("second");
    size_t nth = 0;
    for (bool has_failed = true; has_failed;) {
        nth++;
        fail_allocation(nth, nth % 2 == 0);
        const refl_status status = refl_module_reload(game, world);
        has_failed = allocations_recover();
        if (status != REFL_OK) {
            assert_fails(status, REFL_ERROR_MEMORY, "");
            assert_is_first();
        } else if (has_failed) { // it could do without that block
            assert_is_second();
            assert_int_equal(tear_down(state) | set_up(state), 0);
            install("second");
        }
    }
    assert_true(nth > 20);
    assert_is_second();
}

static void a_plugin_that_declares_nothing_has_its_callbacks_follow(void **state)
{
    (void)state;
    int heard = 0;
    refl_connection (*listen)(void *object, int *heard) = NULL;
    assert_ok(refl_world_free(world));
    assert_ok(refl_module_unload(game));
    game = load_version("bare1");
    world = refl_world_new();
    Crate *crate = refl_spawn(world, Crate);
    void *symbol = refl_module_symbol(game, "listen_to");
    memcpy(&listen, &symbol, sizeof listen);
    const refl_connection link = listen(crate, &heard);
    assert_ok(refl_set(refl_object_ref(crate), "kind", "Crate"));
    assert_int_equal(heard, 1);
    assert_ok(reload("bare2"));
    assert_ok(refl_set(refl_object_ref(crate), "kind", "Shared"));
    assert_int_equal(heard, 2);

    heard = 0;
    assert_ok(refl_module_unload(game));
    assert_ok(refl_set(refl_object_ref(crate), "kind", "Crate"));
    assert_int_equal(heard, 0);
    assert_false(refl_is_connected(crate, link));
    game = load_version("first");
}

static void many_reloads_keep_the_objects(void **state)
{
    (void)state;
    for (int cycle = 0; cycle < 20; cycle++)
        assert_ok(reload(cycle % 2 ? "first" : "same"));
    assert_is_first();
    for (int cycle = 0; cycle < 5; cycle++)
        assert_ok(reload("second"));
    assert_is_second();
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        TEST(objects_move_to_the_new_layout_by_name),
        TEST(kept_handles_call_the_new_code),
        TEST(connections_and_function_pointers_follow_the_code),
        TEST(what_holds_changed_types_loosely_is_migrated_in_place),
        TEST(a_change_of_code_alone_moves_nothing),
        TEST(a_kept_instance_moves_with_the_world),
        TEST(a_failed_reload_leaves_everything_running),
        TEST(nothing_is_left_behind_in_its_old_layout),
        TEST(queued_work_follows_the_code_or_is_dropped),
        TEST(any_instance_may_be_kept),
        TEST(a_reload_waits_until_the_world_is_idle),
        TEST(running_out_of_memory_changes_nothing),
        TEST(a_plugin_that_declares_nothing_has_its_callbacks_follow),
        TEST(many_reloads_keep_the_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
