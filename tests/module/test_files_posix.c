/// Plugins in odd places and damaged files, and loading them for the first time without memory.
#define _POSIX_C_SOURCE 200809L
#define LIVE_NAME "live_files"
#include "plugins.h"
#include "support/first_use.h"

#include <link.h>

#define TEST(name) static void name(REFL_UNUSED void **state)

static void count_event(void *events, refl_module *module, refl_module_event event)
{
    (void)module;
    (void)event;
    ++*(int *)events;
}

static void load_and_reload(void)
{
    int events = 0;
    refl_module *game = NULL;
    refl_world *world = NULL;
    refl_ref item = {0};
    void *monster = NULL;
    install("first");
    STEP_OK(refl_watch_modules(count_event, &events));
    STEP(game = refl_module_load(LIVE_PLUGIN));
    STEP(world = refl_world_new());
    STEP(monster = refl_spawn_named(world, "Monster"));
    STEP(refl_spawn_named(world, "Crate"));
    STEP((item = refl_new(refl_find_type("Item"))).ptr);
    STEP_OK(refl_module_keep(game, &item));
    STEP_OK(refl_set_metadata(monster, "prize", item));
    install("second");
    STEP_OK(refl_module_reload(game, world));
    assert_string_equal(item.type->name, "Loot");
    STEP_OK(refl_call_function("newcomer", NULL));
    assert_int_equal(events, 2);
}

static void load_bare(void)
{
    refl_module *plugin = NULL;
    install("bare1");
    STEP(plugin = refl_module_load(LIVE_PLUGIN));
    STEP_OK(refl_module_unload(plugin));
}

TEST(a_first_load_survives_a_lack_of_memory)
{
    assert_true(sweep_first_use(load_and_reload) > 20);
    assert_true(sweep_first_use(load_bare) > 3);
}

TEST(a_relative_path_starts_in_the_working_folder)
{
    install("first");
    assert_int_equal(chdir(PLUGINS), 0);
    refl_module *game = refl_module_load("././" LIVE_NAME PLUGIN_ENDING);
    assert_non_null(game);
    assert_int_equal(chdir("/"), 0);
    assert_ok(refl_module_reload(game, NULL));
    refl_module *other = refl_module_load(&(PLUGINS "/bare1" PLUGIN_ENDING)[1]);
    assert_string_equal(refl_module_path(other), PLUGINS "/bare1" PLUGIN_ENDING);
    assert_ok(refl_module_unload(other));
    assert_ok(refl_module_unload(game));

    static char long_path[9000];
    memset(long_path, 'a', sizeof long_path - 1);
    assert_null(refl_module_load(long_path));
    assert_null(refl_module_load(PLUGINS));
    assert_error(REFL_ERROR_IO, "");
}

/// Overwrites bytes of a good plugin with ones, and asserts that it is refused.
static void assert_damage_is_found(size_t offset, size_t size)
{
    install("bare1");
    FILE *file = fopen(LIVE_PLUGIN, "r+b");
    assert_true(file && fseek(file, (long)offset, SEEK_SET) == 0);
    assert_int_equal(fwrite("\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f", 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    assert_null(refl_module_load(LIVE_PLUGIN));
}

#define DAMAGE(start, T, member) \
    assert_damage_is_found((start) + offsetof(ElfW(T), member), sizeof((ElfW(T)){0}.member))

TEST(damaged_headers_are_refused)
{
    DAMAGE(0, Ehdr, e_phentsize);
    DAMAGE(0, Ehdr, e_phoff);
    DAMAGE(0, Ehdr, e_phnum);
    DAMAGE(0, Ehdr, e_shoff);
    DAMAGE(0, Ehdr, e_shnum);
    DAMAGE(0, Ehdr, e_machine);
    DAMAGE(sizeof(ElfW(Ehdr)), Phdr, p_offset);
    DAMAGE(sizeof(ElfW(Ehdr)), Phdr, p_filesz);
    install_part("bare1", 0, true);
    assert_null(refl_module_load(LIVE_PLUGIN));
}

TEST(null_is_named_or_ignored)
{
    const refl_type *types[1];
    const refl_function *functions[1];
    refl_module *game = load_version("first");
    int events[2] = {0};
    assert_true(!refl_module_path(NULL) && !refl_module_of(NULL) && !refl_successor(NULL));
    assert_false(refl_module_changed(NULL) || refl_module_functions(NULL, NULL, 0));
    assert_false(refl_module_symbol(game, NULL) || refl_module_symbol(NULL, "game_version"));
    assert_fails(refl_watch_modules(NULL, NULL), REFL_ERROR_ARGUMENT, "listener");
    assert_int_equal(refl_list_modules(NULL, 0), 2);
    assert_int_equal(refl_module_types(game, types, 1), refl_module_types(game, NULL, 0));
    assert_int_equal(refl_module_functions(game, functions, 1),
                     refl_module_functions(game, NULL, 0));
    assert_ok(refl_watch_modules(count_event, &events[0]));
    assert_ok(refl_watch_modules(count_event, &events[1]));
    refl_unwatch_modules(count_event, &events[0]);
    assert_ok(refl_module_unload(game));
    refl_unwatch_modules(count_event, &events[1]);
    assert_true(events[0] == 0 && events[1] == 1);
}

/// Sets every byte of one member of each symbol table's header, or of its names' header.
static void damage_symbols(size_t offset, size_t size, bool of_names)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) section;
    install("bare1");
    FILE *file = fopen(LIVE_PLUGIN, "r+b");
    assert_true(file && fread(&header, sizeof header, 1, file) == 1);
    for (size_t i = 0; i < header.e_shnum; i++) {
        assert_int_equal(fseek(file, (long)(header.e_shoff + i * sizeof section), SEEK_SET), 0);
        assert_int_equal(fread(&section, sizeof section, 1, file), 1);
        if (section.sh_type != SHT_SYMTAB)
            continue;
        const size_t index = of_names ? section.sh_link : i;
        assert_int_equal(
            fseek(file, (long)(header.e_shoff + index * sizeof section + offset), SEEK_SET), 0);
        assert_int_equal(fwrite("\x7f\x7f\x7f\x7f", 1, size, file), size);
    }
    assert_int_equal(fclose(file), 0);
}

TEST(a_damaged_symbol_table_is_never_followed)
{
    static const size_t offsets[] = {offsetof(ElfW(Shdr), sh_offset),
                                     offsetof(ElfW(Shdr), sh_size)};
    for (size_t i = 0; i < 4; i++) {
        damage_symbols(offsets[i % 2], 4, i >= 2);
        assert_null(refl_module_load(LIVE_PLUGIN));
        assert_error(REFL_ERROR_SYNTAX, "incomplete");
    }
    damage_symbols(offsetof(ElfW(Shdr), sh_link), 4, false);
    assert_ok(refl_module_unload(refl_module_load(LIVE_PLUGIN)));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_load_survives_a_lack_of_memory),
        cmocka_unit_test(a_relative_path_starts_in_the_working_folder),
        cmocka_unit_test(damaged_headers_are_refused),
        cmocka_unit_test(null_is_named_or_ignored),
        cmocka_unit_test(a_damaged_symbol_table_is_never_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
