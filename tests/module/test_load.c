/// Loading, listing and unloading plugins, and libraries that the user opens without refl.
#define LIVE_NAME "live_load"
#include "plugins.h"

#ifdef _WIN32
#include <windows.h>
#define open_library(name) LoadLibraryA(PLUGINS "/" name PLUGIN_ENDING)
#define close_library(library) (!FreeLibrary(library))
#else
#include <dlfcn.h>
#define open_library(name) dlopen(PLUGINS "/" name PLUGIN_ENDING, RTLD_NOW)
#define close_library(library) dlclose(library)
#endif

static void skip_where_nothing_is_closed(void)
{
#if defined(__linux__) && !defined(__GLIBC__) // musl's dlclose does nothing
    skip();
#endif
}

enum {
    ROOM = 64
};

/// A build for Windows that is made elsewhere names its folder without a drive.
static void assert_has_live_path(const refl_module *module)
{
    assert_string_equal(strchr(refl_module_path(module), '/'), strchr(LIVE_PLUGIN, '/'));
}

static bool has_type(const refl_module *module, const char *name)
{
    const refl_type *types[ROOM];
    const size_t count = refl_module_types(module, types, ROOM);
    assert_in_range(count, 0, ROOM);
    for (size_t i = 0; i < count; i++)
        if (strcmp(types[i]->name, name) == 0)
            return true;
    return false;
}

static bool has_function(const refl_module *module, const char *name)
{
    const refl_function *functions[ROOM];
    const size_t count = refl_module_functions(module, functions, ROOM);
    assert_in_range(count, 0, ROOM);
    for (size_t i = 0; i < count; i++)
        if (strcmp(functions[i]->name, name) == 0)
            return true;
    return false;
}

static void everything_belongs_to_a_module(void **state)
{
    (void)state;
    refl_module *program = refl_program_module();
    refl_module *game = load_version("first");
    refl_module *modules[3] = {0};
    assert_int_equal(refl_list_modules(modules, 3), 2);
    assert_true(modules[0] == program && modules[1] == game);
    assert_has_live_path(game);
    assert_true(has_type(game, "Monster") && has_type(game, "Mood") && !has_type(game, "Shared"));
    assert_true(has_type(program, "Shared") && !has_type(program, "Monster"));
    assert_true(has_function(game, "game_version") && has_function(game, "strength"));
    assert_false(has_function(program, "game_version"));
    assert_ptr_equal(refl_module_of(refl_find_type("Monster")), game);
    assert_ptr_equal(refl_module_of(refl_typeof(int)), program);
    assert_non_null(refl_module_symbol(game, "game_version"));
    assert_null(refl_module_symbol(game, "absent"));
    assert_error(REFL_ERROR_NOT_FOUND, "exports no symbol named absent");
    assert_ok(refl_module_unload(game));
    assert_int_equal(refl_list_modules(NULL, 0), 1);
}

static void a_type_from_a_shared_header_is_one_type(void **state)
{
    (void)state;
    refl_module *game = load_version("first");
    const refl_type *theirs = NULL;
    assert_ok(refl_call_function("shared_type", &theirs));
    assert_ptr_equal(theirs, refl_typeof(Shared));
    assert_ok(refl_module_unload(game));
    assert_ptr_equal(refl_find_type("Shared"), theirs);
}

static void an_unload_retires_names_and_handles(void **state)
{
    (void)state;
    refl_module *game = load_version("first");
    const refl_function *handle = refl_find_function("game_version");
    const refl_type *monster = refl_find_type("Monster");
    int version = 0;
    assert_ok(refl_module_unload(game));
    assert_null(refl_find_type("Monster"));
    assert_null(refl_find_function("game_version"));
    assert_null(refl_module_of(monster));
    assert_string_equal(monster->name, "Monster");
    assert_fails(refl_call_function(handle, &version), REFL_ERROR_STATE, "unloaded");
    assert_fails(refl_module_unload(game), REFL_ERROR_STATE, "has been unloaded");
    assert_fails(refl_module_reload(game, NULL), REFL_ERROR_STATE, "has been unloaded");
    assert_false(refl_module_changed(game));
}

static void an_unload_is_refused_while_objects_live(void **state)
{
    (void)state;
    refl_module *game = load_version("first");
    refl_world *world = refl_world_new();
    void *monster = refl_spawn_named(world, "Monster");
    assert_fails(refl_module_unload(game), REFL_ERROR_STATE, "Monster has 1 object in some world");
    assert_int_equal(running_version(), 1);
    assert_ok(refl_destroy(monster));
    assert_ok(refl_world_flush(world));
    assert_ok(refl_module_unload(game));
    assert_ok(refl_world_free(world));
}

static void assert_not_loaded(refl_status code, const char *text)
{
    assert_null(refl_module_load(LIVE_PLUGIN));
    assert_error(code, text);
    assert_non_null(strstr(refl_last_error()->message, LIVE_NAME PLUGIN_ENDING ": "));
    assert_null(refl_find_type("Monster"));
    assert_null(refl_find_function("game_version"));
    assert_int_equal(refl_list_modules(NULL, 0), 1);
}

static void a_failed_load_publishes_nothing(void **state)
{
    (void)state;
    (void)remove(LIVE_PLUGIN);
    assert_not_loaded(REFL_ERROR_IO, "No such file");
    for (size_t percent = 0; percent < 100; percent += 9) {
        install_part("first", percent, percent % 2 != 0);
        assert_not_loaded(REFL_ERROR_SYNTAX, "incomplete");
    }
    install("missing_symbol");
    assert_not_loaded(REFL_ERROR_IO, "nowhere_to_be_found");
    install("wrong_declaration");
    assert_not_loaded(REFL_ERROR_DECLARATION, "Wrong.count: wrong default");
#ifdef HAS_SECOND_COPY
    install("second_copy");
    assert_not_loaded(REFL_ERROR_DECLARATION, "a second copy of refl");
#endif
}

static void bad_arguments_are_named(void **state)
{
    (void)state;
    assert_null(refl_module_load(NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the path is NULL");
    assert_null(refl_module_load(PLUGINS));
    assert_error(REFL_ERROR_IO, "not a regular file");
    assert_null(refl_module_load(REFL_TEST_SOURCE "/module/fixtures/game.c"));
    assert_error(REFL_ERROR_SYNTAX, "not a shared library");
    assert_fails(refl_module_unload(NULL), REFL_ERROR_ARGUMENT, "the module is NULL");
    assert_fails(refl_module_unload(refl_program_module()), REFL_ERROR_ARGUMENT, "not a plugin");
    refl_module *game = load_version("first");
    assert_null(refl_module_load(LIVE_PLUGIN));
    assert_error(REFL_ERROR_STATE, "loaded already");
    assert_ok(refl_module_unload(game));
}

static void note_event(void *user, refl_module *module, refl_module_event event)
{
    char *events = user;
    assert_has_live_path(module);
    assert_int_equal(refl_find_type("Monster") == NULL, event == REFL_MODULE_UNLOADED);
    events[strlen(events)] = "LRU"[event];
}

static void listeners_hear_of_each_change(void **state)
{
    (void)state;
    char events[8] = "";
    assert_ok(refl_watch_modules(note_event, events));
    refl_module *game = load_version("first");
    install("missing_symbol");
    assert_int_not_equal(refl_module_reload(game, NULL), REFL_OK);
    install("second");
    assert_ok(refl_module_reload(game, NULL));
    assert_ok(refl_module_unload(game));
    refl_unwatch_modules(note_event, events);
    assert_ok(refl_module_unload(load_version("first")));
    assert_string_equal(events, "LRU");
}

static void a_change_of_the_file_shows_until_it_is_tried(void **state)
{
    (void)state;
    refl_module *game = load_version("first");
    assert_false(refl_module_changed(game));
    install_part("second", 50, false);
    assert_true(refl_module_changed(game));
    assert_fails(refl_module_reload(game, NULL), REFL_ERROR_SYNTAX, "incomplete");
    assert_false(refl_module_changed(game));
    install("second");
    assert_true(refl_module_changed(game));
    assert_ok(refl_module_reload(game, NULL));
    assert_false(refl_module_changed(game));
    assert_int_equal(remove(LIVE_PLUGIN), 0);
    assert_false(refl_module_changed(game));
    assert_ok(refl_module_unload(game));
}

static void many_cycles_leave_one_of_everything(void **state)
{
    (void)state;
    const size_t types = refl_list_types(NULL, NULL, 0);
    for (int cycle = 0; cycle < 40; cycle++) {
        refl_module *game = load_version(cycle % 2 ? "second" : "first");
        assert_int_equal(running_version(), 1 + cycle % 2);
        assert_non_null(refl_find_type("Monster"));
        assert_ok(refl_module_unload(game));
        assert_int_equal(refl_list_types(NULL, NULL, 0), types);
    }
}

static void a_library_may_be_opened_and_closed_without_refl(void **state)
{
    (void)state;
    skip_where_nothing_is_closed();
    for (int cycle = 0; cycle < 3; cycle++) {
        void *library = open_library("first");
        assert_non_null(library);
        const refl_type *lamp = refl_find_type("Lamp");
        const refl_function *handle = refl_find_function("game_version");
        const refl_type *theirs = NULL;
        int lit = 0;
        assert_ok(refl_call_function("shared_type", &theirs));
        assert_ptr_equal(theirs, refl_typeof(Shared));
        assert_ptr_equal(refl_module_of(lamp), refl_program_module());
        assert_ok(refl_init(refl_ref_from(lamp, &lit)));
        assert_int_equal(lit, 1);
        assert_int_equal(close_library(library), 0);
        assert_null(refl_find_type("Lamp"));
        assert_fails(refl_init(refl_ref_from(lamp, &lit)), REFL_ERROR_STATE, "has been closed");
        assert_fails(refl_call_function(handle, &lit), REFL_ERROR_STATE, "unloaded");
        assert_ptr_equal(refl_find_type("Shared"), theirs);
    }
}

static void a_library_may_be_closed_before_anything_is_looked_up(void **state)
{
    (void)state;
    skip_where_nothing_is_closed();
    assert_int_equal(close_library(open_library("second")), 0);
    assert_null(refl_find_type("Loot"));
    assert_null(refl_find_function("newcomer"));
    assert_ok(refl_check_types());
}

static void a_type_outlives_the_first_library_that_declared_it(void **state)
{
    (void)state;
    skip_where_nothing_is_closed();
    void *first = open_library("first");
    void *second = open_library("same");
    const refl_type *lamp = refl_find_type("Lamp");
    int lit = 0;
    assert_int_equal(close_library(first), 0);
    assert_ptr_equal(refl_find_type("Lamp"), lamp);
    assert_ok(refl_init(refl_ref_from(lamp, &lit)));
    assert_int_equal(lit, 1);
    assert_int_equal(running_version(), 3);
    assert_int_equal(close_library(second), 0);
}

int host_event(void);
REFL_EVENT(int, host_event, REFL_DEFAULT(-1));

static void assert_gives(const refl_function *function, int expected)
{
    int given = 0;
    assert_ok(refl_call_function(function, &given));
    assert_int_equal(given, expected);
}

static void assert_removed(const refl_function *function)
{
    assert_null(refl_find_function(function->name));
    assert_fails(refl_call_function(function, NULL), REFL_ERROR_STATE, "removed");
}

static void added_functions_come_and_go_with_their_build(void **state)
{
    (void)state;
    refl_module *plugin = load_version("adder1");
    const refl_function *added = refl_find_function("added");
    const refl_function *old = refl_find_function("only_in_first");
    assert_true(has_function(plugin, "added") && !has_function(refl_program_module(), "added"));
    assert_null(refl_find_function("taken_back"));
    assert_int_equal(*(int *)refl_module_symbol(plugin, "nested_load"), REFL_ERROR_STATE);
    assert_int_equal(refl_module_types(plugin, NULL, 0), 1);
    refl_module *first[1];
    assert_int_equal(refl_list_modules(first, 1), 2);
    const int *events = refl_module_symbol(plugin, "events");

    refl_world *world = refl_world_new();
    assert_non_null(refl_spawn_type(world, refl_find_type("Horn")));
    install("adder2");
    assert_fails(refl_module_reload(plugin, world), REFL_ERROR_STATE, "Horn still has instances");
    refl_world_free(world);
    assert_gives(added, 1);
    assert_gives(old, 1);
    assert_null(refl_find_function("only_in_second"));

    assert_ok(refl_module_reload(plugin, NULL));
    assert_gives(added, 2);
    assert_gives(refl_find_function("only_in_second"), 2);
    assert_removed(old);
    assert_int_equal(*events, 1); // the old build's listener has ended
    assert_ok(refl_module_unload(plugin));
    assert_removed(added);
    assert_int_equal(host_event(), -1);
}

static void a_plugin_that_declares_nothing_loses_what_it_added(void **state)
{
    (void)state;
    refl_module *plugin = load_version("bare1");
    const refl_function *(*add_late)(const refl_type *) =
        (const refl_function *(*)(const refl_type *))(uintptr_t)refl_module_symbol(plugin,
                                                                                   "add_late");
    const refl_function *late = add_late(refl_typeof(int));
    assert_gives(late, 1);
    assert_ok(refl_module_unload(plugin));
    assert_removed(late);
}

static void closing_a_library_removes_its_functions_and_overrides(void **state)
{
    (void)state;
    skip_where_nothing_is_closed();
    void *library = open_library("adder2");
    const refl_function *added = refl_find_function("added");
    assert_gives(added, 2);
    assert_int_equal(host_event(), 2);
    assert_int_equal(close_library(library), 0);
    assert_removed(added);
    assert_int_equal(host_event(), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_belongs_to_a_module),
        cmocka_unit_test(a_type_from_a_shared_header_is_one_type),
        cmocka_unit_test(an_unload_retires_names_and_handles),
        cmocka_unit_test(an_unload_is_refused_while_objects_live),
        cmocka_unit_test(a_failed_load_publishes_nothing),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(listeners_hear_of_each_change),
        cmocka_unit_test(a_change_of_the_file_shows_until_it_is_tried),
        cmocka_unit_test(many_cycles_leave_one_of_everything),
        cmocka_unit_test(a_library_may_be_opened_and_closed_without_refl),
        cmocka_unit_test(a_library_may_be_closed_before_anything_is_looked_up),
        cmocka_unit_test(a_type_outlives_the_first_library_that_declared_it),
        cmocka_unit_test(added_functions_come_and_go_with_their_build),
        cmocka_unit_test(a_plugin_that_declares_nothing_loses_what_it_added),
        cmocka_unit_test(closing_a_library_removes_its_functions_and_overrides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
