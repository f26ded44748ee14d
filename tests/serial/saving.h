/// What the tests of refl_save and refl_load share: each runs in a folder of its own.
#ifndef REFL_TESTS_SERIAL_SAVING_H
#define REFL_TESTS_SERIAL_SAVING_H

#include "../resource/folder.h"
#include "patch/patching.h"
#include "serial/file_system.h"

static Level level, loaded;
static refl_ref saved, target;

static int count_files(void)
{
    DIR *listing = opendir(".");
    int count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    return listing && closedir(listing) == 0 ? count : -1;
}

/// The folder starts with one file, a.json.
static int set_up(void **state)
{
    (void)state;
    saved = new_level(&level);
    target = refl_ref_of(Level, &loaded);
    assert_ok(refl_init(target));
    return open_folder() && write_bytes("a.json", "old", 3) ? chdir(folder) : -1;
}

static int tear_down(void **state)
{
    (void)state;
    refl_fini(saved);
    refl_fini(target);
    return chdir("..") == 0 && remove_tree(folder) ? 0 : -1;
}

static void assert_file(const char *path, const char *start)
{
    refl_buffer bytes = {0};
    assert_ok(refl_file_read(path, SIZE_MAX, &bytes));
    assert_true(bytes.size >= strlen(start));
    assert_memory_equal(bytes.data, start, strlen(start));
    refl_buffer_free(&bytes);
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

#endif
