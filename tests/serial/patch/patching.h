/// What the tests of diff, patch and history share. JSON is written with ' for ".
#ifndef REFL_TESTS_SERIAL_PATCHING_H
#define REFL_TESTS_SERIAL_PATCHING_H

#include "../level.h"
#include "support/testing.h"

/// The text lasts until the next call.
static inline const char *quoted(const char *text)
{
    static char json[2048];
    assert_true(strlen(text) < sizeof json);
    snprintf(json, sizeof json, "%s", text);
    for (char *mark = json; (mark = strchr(mark, '\''));)
        *mark = '"';
    return json;
}

static inline refl_status patch(refl_ref ref, const char *text)
{
    return refl_patch(ref, quoted(text), strlen(text));
}

static inline void read_into(refl_ref ref, const char *text)
{
    assert_ok(refl_json_read(ref, quoted(text), strlen(text), NULL));
}

static inline void assert_json(refl_ref ref, const char *expected)
{
    refl_buffer text = {0};
    assert_ok(refl_json_write(ref, &text, NULL));
    assert_string_equal(text.data, quoted(expected));
    refl_buffer_free(&text);
}

static inline void assert_diff(refl_ref before, refl_ref after, const char *expected)
{
    refl_buffer text = {0};
    assert_ok(refl_diff(before, after, &text));
    assert_string_equal(text.data, quoted(expected));
    refl_buffer_free(&text);
}

static inline void repeat(refl_buffer *text, const char *piece, int times)
{
    for (int i = 0; i < times; i++)
        assert_ok(refl_buffer_append(text, quoted(piece), strlen(piece)));
}

static inline refl_ref new_level(Level *level)
{
    const refl_ref ref = refl_ref_of(Level, level);
    assert_ok(refl_init(ref));
    assert_true(fill_level(level));
    return ref;
}

/// An `on_change` that adds each pointer and a space to a refl_buffer.
static inline void collect(void *buffer, const char *pointer)
{
    assert_ok(refl_buffer_append(buffer, pointer, strlen(pointer)));
    assert_ok(refl_buffer_append(buffer, " ", 1));
}

#endif
