/// A world whose resource root is a fresh folder. In JSON here, ' stands for ".
#ifndef REFL_TESTS_RESOURCE_FIXTURE_H
#define REFL_TESTS_RESOURCE_FIXTURE_H

#include "assets.h"
#include "folder.h"
#include "object/game.h"
#include "serial/file_system.h"

static const refl_write_options one_line = {.compact = true};
REFL_UNUSED static const refl_resource_options ignoring = {.mode = REFL_CACHE_IGNORE},
                                               replacing = {.mode = REFL_CACHE_REPLACE};

static void exchange_quotes(char *text)
{
    for (; *text; text++)
        if (*text == '\'' || *text == '"')
            *text = *text == '"' ? '\'' : '"';
}

REFL_UNUSED REFL_PRINTF(2, 3) static void given(const char *name, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    exchange_quotes(text);
    assert_true(write_bytes(name, text, strlen(text)));
}

#define given_part(name, properties) given(name, "{'type':'Part','properties':{%s}}", properties)

/// The first line of a file. It lasts until the next call.
REFL_UNUSED static const char *line_of(const char *name)
{
    static char line[2048];
    refl_buffer bytes = {0};
    assert_ok(refl_file_read(in_folder(name), sizeof line, &bytes));
    (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(bytes.data, "\n"), bytes.data);
    refl_buffer_free(&bytes);
    exchange_quotes(line);
    return line;
}

#define assert_saves(object, path, expected)                 \
    (assert_ok(refl_resource_save(object, path, &one_line)), \
     assert_string_equal(line_of(path), expected))

REFL_UNUSED static Part *new_part(const char *name)
{
    Part *part = refl_spawn(world, Part);
    assert_ok(refl_set(refl_object_ref(part), "name", name));
    return part;
}

REFL_UNUSED static Part *load_part(const char *path, const refl_resource_options *options)
{
    Part *part = refl_resource_load(world, Part, path, options);
    assert_ok(part ? REFL_OK : refl_last_error()->code);
    return part;
}

/// Asserts that loading a part fails, and leaves no object behind.
#define assert_refused(path, options, code, text)                    \
    do {                                                             \
        const size_t before_ = refl_world_count(world, NULL);        \
        assert_null(refl_resource_load(world, Part, path, options)); \
        assert_error(code, text);                                    \
        assert_int_equal(refl_world_count(world, NULL), before_);    \
    } while (0)

/// Notes `+name` for a spawn, `-name` for a destruction and `=name` for a reload.
REFL_UNUSED static refl_status note_event(Part *part, int event)
{
    note("%c%s", "?+-="[event], part -> name);
    return event == REFL_EVENT_SPAWNED && strcmp(part->name, "stillborn") == 0
               ? refl_fail(REFL_ERROR_REJECTED, "not today")
               : REFL_OK;
}

/// As if the program had been started again.
static void restart(void)
{
    on_part_event = NULL;
    assert_ok(refl_world_free(world));
    assert_int_equal(make_world(NULL), 0);
    assert_ok(refl_resource_set_root(world, folder));
}

static int enter_folder(REFL_UNUSED void **state)
{
    world = NULL;
    assert_true(open_folder());
    restart();
    return 0;
}

static int leave_folder(void **state)
{
    on_part_event = NULL;
    return remove_tree(folder) ? free_world(state) : -1;
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

#endif
