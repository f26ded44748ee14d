/// Seeded changes to documents, of the kinds that people, other programs and faults make.
#ifndef REFL_TESTS_MUTATIONS_H
#define REFL_TESTS_MUTATIONS_H

#include "both_ways.h"

#define PIECE(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }
#define ONE_OF(r, array) (array)[random_below(r, sizeof(array) / sizeof *(array))]

static inline void splice(refl_buffer *text, size_t at, size_t removed, refl_string piece)
{
    refl_buffer made = {0};
    assert_ok(refl_buffer_append(&made, text->data, at));
    assert_ok(refl_buffer_append(&made, piece.text, piece.length));
    assert_ok(refl_buffer_append(&made, text->data + at + removed, text->size - at - removed));
    refl_buffer_free(text);
    *text = made;
}

// clang-format off
static const refl_string json_values[] = {
    PIECE("null"), PIECE("true"), PIECE("false"), PIECE("0"), PIECE("-0"), PIECE("-0.0"), PIECE("1"),
    PIECE("-1"), PIECE("3.0"), PIECE("1e2"), PIECE("127"), PIECE("128"), PIECE("-129"), PIECE("256"),
    PIECE("65536"), PIECE("-32769"), PIECE("2147483648"), PIECE("-2147483649"), PIECE("4294967296"),
    PIECE("9007199254740993"), PIECE("9223372036854775808"), PIECE("-9223372036854775809"),
    PIECE("18446744073709551615"), PIECE("18446744073709551616"), PIECE("1e39"), PIECE("1e400"),
    PIECE("1e-400"), PIECE("0.1000000000000000055511151231257827021181583404541015625000000000001"),
    PIECE("0x1F"), PIECE("01"), PIECE("1."), PIECE("-"), PIECE("\"NaN\""), PIECE("\"\""), PIECE("[]"),
    PIECE("{}"), PIECE("[ ]"), PIECE("[1,]"), PIECE("[1,2]"), PIECE("[[[[1]]]]"), PIECE("{\"a\":1,}"),
    PIECE("\"a\\u0000b\""), PIECE("\"\\ud83d\\ude00 \\u00e9\\n\\/ and more than a block\\t\""),
    PIECE("\"\\ud83d\""), PIECE("\"\xC3\xA9\""), PIECE("\"\xED\xA0\x80\""), PIECE("/**/1"), PIECE("  2"),
    PIECE("-1.25"), PIECE("12345678.5"), PIECE("1.2.3"), PIECE("-.5"), PIECE("00.5"), PIECE("16777217"),
    PIECE("1.00000005960"), PIECE("0.123456789012345678901234"), PIECE("\"calm\""), PIECE("\"calms\""),
};
static const refl_string json_pieces[] = {
    PIECE(""), PIECE(" "), PIECE("\t"), PIECE("\r\n"), PIECE(","), PIECE(":"), PIECE("\""), PIECE("\\"),
    PIECE("{"), PIECE("}"), PIECE("["), PIECE("]"), PIECE("x"), PIECE("e"), PIECE("."), PIECE("-"),
    PIECE("0"), PIECE("\0"), PIECE("\x0b"), PIECE("\xFF"), PIECE("/* , */"), PIECE("// }\n"),
    PIECE("                                                                      "),
};
static const refl_string cbor_pieces[] = {
    PIECE(""), PIECE("\0"), PIECE("\x17"), PIECE("\x18"), PIECE("\x19"), PIECE("\x1A"), PIECE("\x1B"),
    PIECE("\x1C"), PIECE("\x20"), PIECE("\x38\x80"), PIECE("\x3B"), PIECE("\x41"), PIECE("\x60"),
    PIECE("\x78"), PIECE("\x7F"), PIECE("\x80"), PIECE("\x82"), PIECE("\x9F"), PIECE("\xA0"),
    PIECE("\xB8"), PIECE("\xBF"), PIECE("\xC0"), PIECE("\xC2\x41"), PIECE("\xF4"), PIECE("\xF6"),
    PIECE("\xF7"), PIECE("\xF8"), PIECE("\xF9"), PIECE("\xFA\x7F\x81"), PIECE("\xFB\x7F\xF1"),
    PIECE("\xFF"),
};
// clang-format on

/// Replaces what follows the next colon, bracket or comma, up to the end of a scalar.
static inline void replace_json_value(randomness *r, refl_buffer *text, size_t at)
{
    at += strcspn(text->data + at, ":[");
    at += at < text->size;
    splice(text, at, strcspn(text->data + at, ",]}"), ONE_OF(r, json_values));
}

static inline void mutate_bytes(randomness *r, bool cbor, refl_buffer *text)
{
    const size_t at = random_below(r, text->size + 1);
    const size_t kind = random_below(r, 8);
    const refl_string piece = cbor ? ONE_OF(r, cbor_pieces) : ONE_OF(r, json_pieces);
    const char nudged = (char)(text->data[at] + (kind == 0 ? 1 : -1));
    if (kind < 2 && at < text->size)
        splice(text, at, 1, (refl_string){&nudged, 1});
    else if (kind < 5 && !cbor)
        replace_json_value(r, text, at);
    else
        splice(text, at, kind % 2 && piece.length <= text->size - at ? piece.length : 0, piece);
}

/// Writes a document with some keys moved, dropped, repeated or made unknown, and in CBOR some
/// lengths indefinite.
static inline void write_disturbed(randomness *r, refl_writer *w, const refl_value *value)
{
    enum {
        MOST = 256
    };
    if (value->kind != REFL_VALUE_MAP && value->kind != REFL_VALUE_LIST) {
        const bool narrows = value->kind == REFL_VALUE_FLOAT && random_below(r, 2) &&
                             value->real > -1e30 && value->real < 1e30;
        assert_ok(narrows ? w->sink->single(w, (float)value->real) : refl_write_plain(w, value));
        return;
    }
    refl_cursor items[MOST];
    refl_nest nest = {.is_map = value->kind == REFL_VALUE_MAP};
    for (refl_cursor at = refl_iterate(value->ref, ""); nest.most + 2 < MOST && refl_next(&at);) {
        const size_t fate = nest.is_map ? random_below(r, 400) : 100;
        if (fate < 12) {
            items[nest.most] = at;
            items[nest.most++].key = fate ? refl_value_string("unknown") : at.key;
        }
        if (fate < 390)
            items[nest.most++] = at;
    }
    for (size_t swaps = nest.is_map && nest.most ? random_below(r, 5) : 0; swaps > 2; swaps--) {
        refl_cursor *a = &items[random_below(r, nest.most)];
        refl_cursor *b = &items[random_below(r, nest.most)];
        const refl_cursor moved = *a;
        *a = *b;
        *b = moved;
    }
    const bool indefinite = w->sink->bytes && random_below(r, 8) == 0;
    assert_ok(indefinite ? refl_buffer_append(w->out, nest.is_map ? "\xBF" : "\x9F", 1)
                         : w->sink->open(w, &nest));
    for (size_t i = 0; i < nest.most; i++) {
        assert_ok(refl_next_in_nest(w, &nest, items[i].key.string));
        write_disturbed(r, w, items[i].element.ptr);
    }
    assert_ok(indefinite ? refl_buffer_append(w->out, "\xFF", 1) : w->sink->close(w, &nest));
}

/// A file of `instance`: as refl writes it, or with its structure disturbed.
static inline refl_buffer random_file(randomness *r, bool cbor, refl_ref instance)
{
    const refl_write_options style = {.indent = (unsigned)random_below(r, 2) * 3};
    refl_buffer text = {0};
    if (random_below(r, 2)) {
        assert_ok(write_as(false, cbor, instance, &text, &style));
        return text;
    }
    refl_value document = {0};
    refl_writer w = {.sink = cbor ? &refl_cbor_sink : &refl_json_sink, .out = &text};
    assert_ok(refl_document_write(instance, &document, NULL));
    assert_ok(refl_writer_open(&w, instance, &style));
    write_disturbed(r, &w, &document);
    assert_ok(refl_buffer_append(&text, "", 0));
    refl_writer_close(&w);
    refl_value_fini(&document);
    return text;
}

static inline refl_read_options random_options(randomness *r)
{
    refl_read_options options = {0};
    options.ignore_unknown = random_below(r, 4) > 0;
    options.on_unknown = random_below(r, 4) ? NULL : note_unknown;
    options.merge = random_below(r, 6) == 0;
    options.strict = random_below(r, 4) == 0;
    options.max_depth = random_below(r, 8) ? 0 : 1 + random_below(r, 5);
    return options;
}

/// Compares the readers on changed files of `instance`, and gives how many of them were good.
static inline size_t compare_on_mutations(randomness *r, refl_ref instance, size_t rounds)
{
    size_t good = 0;
    for (size_t round = 0; round < rounds; round++) {
        const bool cbor = round % 2;
        refl_buffer text = random_file(r, cbor, instance);
        for (size_t changes = random_below(r, 3); changes > 0; changes--)
            mutate_bytes(r, cbor, &text);
        const refl_read_options options = random_options(r);
        const refl_ref start = {instance.type, options.merge ? instance.ptr : NULL};
        good +=
            read_both_ways(cbor, start, (refl_string){text.data, text.size}, options) == REFL_OK;
        refl_buffer_free(&text);
    }
    return good;
}

/// Compares the readers on every prefix of a file that has `least` bytes or more.
static inline void compare_on_truncations(randomness *r, bool cbor, refl_ref instance, size_t least)
{
    refl_buffer text = random_file(r, cbor, instance);
    for (size_t size = least; size < text.size; size++)
        assert_int_not_equal(read_both_ways(cbor, (refl_ref){instance.type, NULL},
                                            (refl_string){text.data, size},
                                            (refl_read_options){.ignore_unknown = true}),
                             REFL_OK);
    refl_buffer_free(&text);
}

/// REFL_TEST_ROUNDS multiplies the work, for a long run.
static inline size_t scaled(size_t rounds)
{
    const char *factor = getenv("REFL_TEST_ROUNDS");
    return factor ? rounds * strtoul(factor, NULL, 10) : rounds;
}

#endif
