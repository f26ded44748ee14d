/// What must hold of any input, for the fuzz targets of both readers.
#ifndef REFL_TESTS_FUZZ_READING_H
#define REFL_TESTS_FUZZ_READING_H

#include "../serial/kinds.h"
#include "fuzz.h"

// clang-format off
REFL_VECTOR(Spots, Spot);
REFL_VECTOR(Counts, int64_t);

/// Members with no rules, which are the ones that the formats have short cuts for.
REFL_STRUCT(Plain,
    REFL_PROPERTY(bool, b);
    REFL_PROPERTY(int8_t, i);
    REFL_PROPERTY(uint32_t, u);
    REFL_PROPERTY(double, a_rather_long_key_for_a_double);
    REFL_PROPERTY(char *, s, REFL_OWNED);
    REFL_PROPERTY(Spot, at);
    REFL_PROPERTY(uint16_t[3], few);
    REFL_PROPERTY(Counts, counts);
    REFL_PROPERTY(Spots, spots);
);
REFL_VECTOR(Plains, Plain);
// clang-format on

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

/// Whether a document has a double that could stand for another integer or float than its text.
static inline bool may_be_rounded(const refl_value *document)
{
    if (document->kind == REFL_VALUE_FLOAT) {
        uint64_t bits = 0;
        memcpy(&bits, &document->real, sizeof bits);
        const bool is_between_floats = (bits & 0x1FFFFFFF) == 0x10000000;
        return is_between_floats || document->real >= 0x1p53 || document->real <= -0x1p53;
    }
    if (document->kind != REFL_VALUE_LIST && document->kind != REFL_VALUE_MAP)
        return false;
    for (refl_cursor at = refl_iterate(document->ref, ""); refl_next(&at);)
        if (may_be_rounded(at.element.ptr))
            return true;
    return false;
}

/// Reading through a document takes none of a format's short cuts, and must give the same.
static inline void check_short_cuts(refl_format format, const uint8_t *data, size_t size)
{
    const refl_ref direct = refl_new(refl_typeof(Plains)), indirect = refl_new(direct.type);
    refl_value document = {0};
    const refl_read_options options = {.ignore_unknown = size % 2, .plain_values = true};
    if (read_as(format, direct, data, size, &options) == REFL_OK) {
        // What is skipped must be well formed, but need not fit a refl_value.
        const refl_status whole = read_as(format, refl_value_ref(&document), data, size, &options);
        REQUIRE(whole == REFL_OK || (options.ignore_unknown && whole != REFL_ERROR_SYNTAX));
        REQUIRE(whole != REFL_OK || may_be_rounded(&document) ||
                (refl_document_read(indirect, &document, &options) == REFL_OK &&
                 refl_equal(direct, indirect)));
        require_round_trips(direct);
    }
    refl_value_fini(&document);
    refl_delete(direct);
    refl_delete(indirect);
}

static inline void check_reads(refl_format format, const uint8_t *data, size_t size)
{
    const refl_read_options options = {
        .ignore_unknown = size % 2, .merge = size % 4 >= 2, .strict = size % 3 == 0};
    check_read(format, refl_typeof(refl_value), data, size, options);
    check_read(format, refl_typeof(Level), data, size, options);
    check_read(format, refl_typeof(Hunt), data, size, options);
    check_read(format, refl_typeof(Kinds), data, size, options);
    check_short_cuts(format, data, size);
}

#endif
