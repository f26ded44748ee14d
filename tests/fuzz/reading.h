/// What must hold of any input, for the fuzz targets of both readers.
#ifndef REFL_TESTS_FUZZ_READING_H
#define REFL_TESTS_FUZZ_READING_H

#include "../serial/kinds.h"
#include "fuzz.h"

#define REQUIRE(condition) require(condition, #condition)

static inline void require(bool holds, const char *text)
{
    if (!holds) {
        fprintf(stderr, "broken: %s (last error: %s)\n", text, refl_last_error()->message);
        abort();
    }
}

static inline refl_status read_as(refl_format format, refl_ref ref, const void *data, size_t size,
                                  const refl_read_options *options)
{
    return format == REFL_FORMAT_CBOR ? refl_cbor_read(ref, data, size, options)
                                      : refl_json_read(ref, data, size, options);
}

static inline refl_buffer written_as(refl_format format, refl_ref ref)
{
    refl_buffer out = {0};
    REQUIRE((format == REFL_FORMAT_CBOR ? refl_cbor_write : refl_json_write)(ref, &out, NULL) ==
            REFL_OK);
    return out;
}

static inline void require_written(refl_format format, refl_ref ref, const refl_buffer *expected)
{
    refl_buffer now = written_as(format, ref);
    REQUIRE(now.size == expected->size && memcmp(now.data, expected->data, now.size) == 0);
    refl_buffer_free(&now);
}

/// What was read can be written in either format, and then reads back and is written the same.
static inline void require_round_trips(refl_ref ref)
{
    for (refl_format format = REFL_FORMAT_JSON; format <= REFL_FORMAT_CBOR; format++) {
        refl_buffer first = written_as(format, ref);
        const refl_ref again = refl_new(ref.type);
        REQUIRE(read_as(format, again, first.data, first.size,
                        &(refl_read_options){.strict = true}) == REFL_OK);
        require_written(format, again, &first);
        refl_buffer_free(&first);
        refl_delete(again);
    }
}

/// An instance with something in it, so that a read has something to lose.
static inline refl_ref new_sample(const refl_type *type)
{
    static const char hunt[] = "{\"monsters\":[{\"name\":\"a\"},{\"name\":\"b\"}],\"quarry\":\"/"
                               "monsters/1\",\"wind\":[1]}";
    static const char kinds[] =
        "{\"pet\":{\"$type\":\"dog\",\"leash\":true},\"reading\":{\"value\":1}}";
    const refl_ref ref = refl_new(type);
    const char *text = type == refl_typeof(Kinds) ? kinds : hunt;
    REQUIRE(type == refl_typeof(Level) ? fill_level(ref.ptr)
                                       : refl_json_read(ref, text, strlen(text), NULL) == REFL_OK);
    return ref;
}

static inline void check_read(refl_format format, const refl_type *type, const uint8_t *data,
                              size_t size, refl_read_options options)
{
    const refl_ref ref = new_sample(type);
    refl_buffer before = written_as(REFL_FORMAT_CBOR, ref);
    options.max_depth = 100; // a default that is written may lie deeper than anything in the input
    if (read_as(format, ref, data, size, &options) == REFL_OK)
        require_round_trips(ref);
    else
        require_written(REFL_FORMAT_CBOR, ref, &before);
    refl_buffer_free(&before);
    refl_delete(ref);
}

static inline void check_reads(refl_format format, const uint8_t *data, size_t size)
{
    const refl_read_options options = {
        .ignore_unknown = size % 2, .merge = size % 4 >= 2, .strict = size % 3 == 0};
    check_read(format, refl_typeof(refl_value), data, size, options);
    check_read(format, refl_typeof(Level), data, size, options);
    check_read(format, refl_typeof(Hunt), data, size, options);
    check_read(format, refl_typeof(Kinds), data, size, options);
}

#endif
