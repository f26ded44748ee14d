/// Assertions that hold in JSON, in CBOR and in documents alike.
#ifndef REFL_TESTS_FORMATS_H
#define REFL_TESTS_FORMATS_H

#include "support/testing.h"

#include <stdlib.h>

/// JSON is written here with single quotes, which this turns into double ones.
static inline const char *json(const char *text)
{
    static char rooms[4][4096];
    static size_t next;
    char *room = rooms[next++ % 4];
    assert_true(strlen(text) < sizeof *rooms);
    for (size_t i = 0; i == 0 || text[i - 1]; i++)
        room[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return room;
}

/// Appends such JSON `count` times.
static inline void repeat(refl_buffer *out, const char *text, size_t count)
{
    const char *piece = json(text);
    const size_t length = strlen(piece);
    assert_ok(refl_buffer_reserve(out, length * count));
    for (size_t i = 0; i < count; i++, out->size += length)
        memcpy(out->data + out->size, piece, length + 1);
}

/// Reads from a block of the exact size, so that a sanitizer sees any access past its end.
static inline refl_status read_exactly(refl_ref ref, refl_format format, const void *bytes,
                                       size_t size, const refl_read_options *options)
{
    char *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    memcpy(copy, bytes, size);
    const refl_status status = format == REFL_FORMAT_CBOR
                                   ? refl_cbor_read(ref, copy, size, options)
                                   : refl_json_read(ref, copy, size, options);
    free(copy);
    return status;
}

static inline refl_status read_with(refl_ref ref, const char *text, refl_read_options options)
{
    return read_exactly(ref, REFL_FORMAT_JSON, json(text), strlen(text), &options);
}

static inline refl_status read_json(refl_ref ref, const char *text)
{
    return read_with(ref, text, (refl_read_options){0});
}

#define read_cbor(ref, literal) \
    read_exactly(ref, REFL_FORMAT_CBOR, literal, sizeof(literal) - 1, NULL)

#define assert_json(ref, text) check_json(ref, text, __FILE__, __LINE__)
static inline void check_json(refl_ref ref, const char *text, const char *file, int line)
{
    refl_buffer out = {0};
    check_status(refl_json_write(ref, &out, NULL), REFL_OK, NULL, file, line);
    _assert_string_equal(out.data, json(text), file, line);
    refl_buffer_free(&out);
}

#define assert_cbor(ref, literal) check_cbor(ref, literal, sizeof(literal) - 1, __FILE__, __LINE__)
static inline void check_cbor(refl_ref ref, const char *bytes, size_t size, const char *file,
                              int line)
{
    refl_buffer out = {0};
    check_status(refl_cbor_write(ref, &out, NULL), REFL_OK, NULL, file, line);
    _assert_int_equal(out.size, size, file, line);
    _assert_memory_equal(out.data, bytes, size, file, line);
    refl_buffer_free(&out);
}

typedef enum route {
    BY_JSON,
    BY_INDENTED_JSON,
    BY_CBOR,
    BY_DOCUMENT,
    ROUTE_COUNT
} route;

/// Writes `from` and reads it into `to`.
static inline refl_status send(route way, refl_ref from, refl_ref to, refl_read_options options)
{
    refl_buffer out = {0};
    refl_value document = {0};
    const refl_write_options style = {.indent = way == BY_INDENTED_JSON ? 2 : 0,
                                      .plain_values = options.plain_values};
    refl_status status = way == BY_DOCUMENT ? refl_document_write(from, &document, &style)
                         : way == BY_CBOR   ? refl_cbor_write(from, &out, &style)
                                            : refl_json_write(from, &out, &style);
    if (status == REFL_OK)
        status = way == BY_DOCUMENT
                     ? refl_document_read(to, &document, &options)
                     : read_exactly(to, way == BY_CBOR ? REFL_FORMAT_CBOR : REFL_FORMAT_JSON,
                                    out.data, out.size, &options);
    refl_value_fini(&document);
    refl_buffer_free(&out);
    return status;
}

/// Asserts that the value is written as `text`, and comes back equal by every route.
#define assert_saved_as(ref, text) check_saved_as(ref, text, __FILE__, __LINE__)
static inline void check_saved_as(refl_ref ref, const char *text, const char *file, int line)
{
    check_json(ref, text, file, line);
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        const refl_ref copy = refl_new(ref.type);
        check_status(send(way, ref, copy, (refl_read_options){.strict = true}), REFL_OK, NULL, file,
                     line);
        check_json(copy, text, file, line);
        _assert_true(refl_equal(ref, copy), "the copy is equal", file, line);
        refl_delete(copy);
    }
}

/// Reads `text` by one route into `to`, going through a refl_value for those that are not JSON.
static inline refl_status read_by(route way, refl_ref to, const char *text,
                                  refl_read_options options)
{
    if (way == BY_JSON)
        return read_with(to, text, options);
    refl_value document = {0};
    refl_buffer out = {0};
    const refl_write_options style = {.indent = 2, .plain_values = true};
    assert_ok(
        read_with(refl_value_ref(&document), text, (refl_read_options){.plain_values = true}));
    assert_ok((way == BY_CBOR ? refl_cbor_write : refl_json_write)(refl_value_ref(&document), &out,
                                                                   &style));
    const refl_status status =
        way == BY_DOCUMENT ? refl_document_read(to, &document, &options)
                           : read_exactly(to, way == BY_CBOR ? REFL_FORMAT_CBOR : REFL_FORMAT_JSON,
                                          out.data, out.size, &options);
    refl_value_fini(&document);
    refl_buffer_free(&out);
    return status;
}

/// Asserts that a new T that reads `text`, by any route, is then written as `expected`.
#define assert_reads(T, text, expected) \
    check_reads(refl_typeof(T), text, expected, __FILE__, __LINE__)
static inline void check_reads(const refl_type *type, const char *text, const char *expected,
                               const char *file, int line)
{
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        const refl_ref made = refl_new(type);
        check_status(read_by(way, made, text, (refl_read_options){0}), REFL_OK, NULL, file, line);
        check_saved_as(made, expected, file, line);
        refl_delete(made);
    }
}

/// Asserts that every route refuses `text` so, and leaves a new T as it was.
#define assert_refuses(T, text, code, message) \
    check_refuses(refl_typeof(T), text, code, message, __FILE__, __LINE__)
static inline void check_refuses(const refl_type *type, const char *text, refl_status code,
                                 const char *message, const char *file, int line)
{
    check_status(type ? REFL_OK : refl_last_error()->code, REFL_OK, NULL, file, line);
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        const refl_ref made = refl_new(type);
        void *before = malloc(type->size);
        assert_non_null(before);
        memcpy(before, made.ptr, type->size);
        check_status(read_by(way, made, text, (refl_read_options){0}), code, message, file, line);
        _assert_memory_equal(before, made.ptr, type->size, file, line);
        free(before);
        refl_delete(made);
    }
}

/// Asserts that no format writes the value.
#define assert_unwritable(ref, code, message) \
    check_unwritable(ref, code, message, __FILE__, __LINE__)
static inline void check_unwritable(refl_ref ref, refl_status code, const char *message,
                                    const char *file, int line)
{
    refl_buffer out = {0};
    refl_value document = refl_value_of(7);
    assert_ok(refl_buffer_append(&out, "kept", 4));
    check_status(refl_json_write(ref, &out, NULL), code, message, file, line);
    check_status(refl_cbor_write(ref, &out, NULL), code, message, file, line);
    check_status(refl_document_write(ref, &document, NULL), code, message, file, line);
    _assert_string_equal(out.data, "kept", file, line);
    _assert_int_equal(out.size, 4, file, line);
    _assert_true(document.integer == 7, "the document is as it was", file, line);
    refl_buffer_free(&out);
}

#endif
