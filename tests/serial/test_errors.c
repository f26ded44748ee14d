// Input as people really write it: what is accepted, and how the rest is named and placed.
#include "serial/drawing.h"

REFL_STRUCT(Listener,
    REFL_PROPERTY(char *, host, REFL_OWNED);
    REFL_PROPERTY(uint16_t, port);
);
REFL_VECTOR(Listeners, Listener);
REFL_STRUCT(Server, REFL_PROPERTY(Listeners, listeners););

static refl_ref listener(void)
{
    static Listener target;
    return refl_ref_of(Listener, &target);
}

static void an_error_has_file_line_column_path_and_cause(void **state)
{
    (void)state;
    const char *text = "// Where to listen\n{\n  'listeners': [\n    {'port': 80},\n    {\n"
                       "          'host': 'a',\n          'prot': 443\n    }\n  ]\n}\n";
    assert_int_equal(read_with(refl_ref_of(Server, &(Server){0}), text,
                               (refl_read_options){.name = "server.json"}),
                     REFL_ERROR_NOT_FOUND);
    const refl_error *error = refl_last_error();
    assert_string_equal(error->message,
                        "server.json:7:11: listeners[1].prot: unknown key; did you mean \"port\"?");
    assert_string_equal(error->path, "listeners[1].prot");
    assert_string_equal(error->cause, "unknown key; did you mean \"port\"?");
    assert_true(error->line == 7 && error->column == 11);

    assert_fails(read_exactly(listener(), REFL_FORMAT_CBOR, "\xA1\x64port\x20", 7,
                              &(refl_read_options){.name = "a.cbor"}),
                 REFL_ERROR_RANGE, "a.cbor: byte 6: port: -1 does not fit unsigned short");
    assert_fails(read_by(BY_DOCUMENT, listener(), "{'port':-1}", (refl_read_options){0}),
                 REFL_ERROR_RANGE, "Listener.port: -1 does not fit");
}

static void columns_count_characters_and_any_line_end_counts_once(void **state)
{
    (void)state;
    assert_fails(read_json(listener(), "\xEF\xBB\xBF{'x':1}"), REFL_ERROR_NOT_FOUND, "1:2: x");
    assert_fails(read_json(listener(), "{'host':'\xE2\x82\xAC',\t'x':1}"), REFL_ERROR_NOT_FOUND,
                 "1:14: x");
    assert_fails(read_json(listener(), "{\r\n\r\n 'x':1}"), REFL_ERROR_NOT_FOUND, "3:2: x");
    assert_fails(read_json(listener(), "{\r\r 'x':1}"), REFL_ERROR_NOT_FOUND, "3:2: x");
    assert_fails(read_json(listener(), "/*\n*/{'port':\n-1}"), REFL_ERROR_RANGE, "3:1: port");
}

static void edited_json_is_accepted_unless_strict(void **state)
{
    (void)state;
    static const char *const edits[][2] = {
        {"\xEF\xBB\xBF{'listeners':[{'port':1}]}", "1:1: a byte order mark"},
        {"// a\r\n{'listeners':[{'port':1}]}", "1:1: strict JSON has no comments"},
        {"{'listeners':[{'port':1}]} // a", "1:28: strict JSON has no comments"},
        {"{/**/'listeners'/**/:/**/[/*]*/{'port'/***/:1/*/*/}/**/]/**/}",
         "1:2: strict JSON has no"},
        {"{'listeners':[{'port':1,}]}", "1:24: listeners[0]: strict JSON has no trailing commas"},
        {"{'listeners':[{'port':1}, \r\n],}",
         "1:25: listeners: strict JSON has no trailing commas"},
    };
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_reads(Server, edits[i][0], "{'listeners':[{'port':1}]}");
        assert_fails(read_with(refl_ref_of(Server, &(Server){0}), edits[i][0],
                               (refl_read_options){.strict = true}),
                     REFL_ERROR_SYNTAX, edits[i][1]);
    }
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"", "1:1: the input is empty"},
        {"\xEF\xBB\xBF", "the input is empty"},
        {" // nothing\n", "empty but for white space or comments"},
        {"```json\n{}\n```", "1:1: this is a Markdown code fence"},
        {"{}\n```", "2:1: this is a Markdown code fence"},
        {"{port:1}", "1:2: expected a key in double quotes, found port"},
        {"{\xE2\x80\x9Cport\xE2\x80\x9D:1}", "1:2: this is a curly quote"},
        {"{'port':\xC2\xA0"
         "1}",
         "1:9: port: this is a no-break space"},
        {"{'port'=1}", "1:8: expected a colon, found ="},
        {"{'port':1\n'host':''}", "2:1: expected a comma or }"},
        {"{'port':1,,}", "1:11: expected a key"},
        {"{,}", "1:2: expected a key"},
        {"{'port':080}", "1:9: port: a number cannot have a leading zero"},
        {"{'port':0x50}", "no hexadecimal numbers"},
        {"{'port':+1}", "found +1"},
        {"{'port':1.}", "expected a number, found 1."},
        {"{'port':NaN}", "go in quotes"},
        {"{'host':None}", "null, not None"},
        {"{'host':True}", "in lower case"},
        {"{'host':'C:\\Users'}", "1:12: host: this is no escape"},
        {"{'host':'\\u12'}", "four hexadecimal digits"},
        {"{'host':'\\ud83d'}", "half of a surrogate pair"},
        {"{'host':'a\tb'}", "1:11: host: a string cannot hold a raw tab"},
        {"{'host':'a\n}", "1:9: host: the string has no closing quote on its line"},
        {"{'host':'caf\xE9'}", "1:13: host: the text is not UTF-8"},
        {"{'port':1", "1:10: the input ends where a comma or } should be"},
        {"{} {}", "1:4: expected the end of the input"},
        {"{} /* a", "1:4: the comment has no closing */"},
        {"# a\n{}", "not with #"},
        {"{\n<<<<<<< HEAD\n}", "2:1: this is the marker of a merge conflict"},
        {"{'port':1,'port':1}", "1:11: port: repeated key"},
        {"\xA1\x64port\x01", "it may be CBOR"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        assert_fails(read_json(listener(), mistakes[i][0]), REFL_ERROR_SYNTAX, mistakes[i][1]);
    assert_fails(refl_json_read(listener(), "{'port':1}", 10, NULL), REFL_ERROR_SYNTAX,
                 "strings need double quotes");
    assert_refuses(Listener, "{'port':'80'}", REFL_ERROR_TYPE,
                   "port: the number is in quotes; write 80 without them");
    assert_refuses(Listener, "{'Port':80}", REFL_ERROR_NOT_FOUND,
                   "Port: unknown key, in the wrong case; did you mean \"port\"?");
}

#define assert_not_json(literal, text)                                                           \
    assert_fails(read_exactly(listener(), REFL_FORMAT_JSON, literal, sizeof(literal) - 1, NULL), \
                 REFL_ERROR_SYNTAX, text)

static void other_encodings_are_named(void **state)
{
    (void)state;
    assert_not_json("\xFF\xFE{\0}\0", "the text is UTF-16; save it as UTF-8");
    assert_not_json("\xFE\xFF\0{\0}", "UTF-16");
    assert_not_json("{\0}\0", "UTF-16");
    assert_not_json("\0\n\0{\0}", "UTF-16");
    assert_not_json("\xFF\xFE\0\0{\0\0\0", "UTF-32");
    assert_not_json("\0\0\0{\0\0\0}", "UTF-32");
    assert_not_json("{}\0", "found the byte 0x00");
}

static void malformed_cbor_is_named(void **state)
{
    (void)state;
    assert_fails(read_cbor(listener(), ""), REFL_ERROR_SYNTAX, "the input is empty");
    assert_fails(read_cbor(listener(), "{\"port\": 1}"), REFL_ERROR_SYNTAX, "it may be JSON");
    assert_fails(read_cbor(listener(), "\xA0\x00"), REFL_ERROR_SYNTAX, "byte 1: the input goes on");
    assert_fails(read_cbor(listener(), "\xA2\x64port\x01\x64port\x01"), REFL_ERROR_SYNTAX,
                 "byte 7: port: repeated key");
    assert_fails(read_cbor(listener(), "\xA1\x64host\x41x"), REFL_ERROR_TYPE,
                 "found a byte string");
    assert_fails(read_cbor(listener(), "\xA1\x07\x00"), REFL_ERROR_NOT_FOUND, "7: unknown key");
    assert_fails(read_cbor(listener(), "\xA1\xF6\x00"), REFL_ERROR_TYPE, "as the key");
    assert_fails(read_cbor(listener(), "\xA1\x64port\xC4\x01"), REFL_ERROR_TYPE, "the tag 4");
}

static void arguments_are_checked(void **state)
{
    (void)state;
    const refl_ref none = {0};
    refl_buffer out = {0};
    assert_unwritable(none, REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(read_json(none, "{}"), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(read_cbor(none, "\xA0"), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_json_read(listener(), NULL, 1, NULL), REFL_ERROR_ARGUMENT,
                 "the input is NULL");
    assert_fails(refl_json_read(listener(), NULL, 0, NULL), REFL_ERROR_SYNTAX, "empty");
    assert_fails(refl_json_write(listener(), NULL, NULL), REFL_ERROR_ARGUMENT,
                 "the buffer is NULL");
    assert_fails(refl_document_read(listener(), NULL, NULL), REFL_ERROR_ARGUMENT, "the document");
    assert_fails(refl_document_write(listener(), NULL, NULL), REFL_ERROR_ARGUMENT, "the document");
    assert_fails(refl_json_write(listener(), &out, &(refl_write_options){.indent = 17}),
                 REFL_ERROR_ARGUMENT, "the indent");
}

/// A read of damaged input either gives something that can be saved, or changes nothing.
static void assert_all_or_nothing(refl_ref ref, refl_format format, const char *bytes, size_t size,
                                  bool merge)
{
    const Drawing before = *(Drawing *)ref.ptr;
    const refl_read_options options = {.merge = merge};
    if (read_exactly(ref, format, bytes, size, &options) != REFL_OK) {
        const size_t blocks = live_blocks(); // the first attempt may have built descriptors
        assert_int_not_equal(read_exactly(ref, format, bytes, size, &options), REFL_OK);
        assert_memory_equal(&before, ref.ptr, sizeof before);
        assert_int_equal(live_blocks(), blocks);
        assert_json(ref, FULL_DRAWING);
        return;
    }
    assert_ok(send(BY_CBOR, ref, ref, (refl_read_options){0}));
    assert_ok(read_json(ref, FULL_DRAWING));
}

static void damage_anywhere_leaves_the_target_untouched(void **state)
{
    (void)state;
    const refl_ref ref = refl_new(refl_typeof(Drawing));
    assert_ok(read_json(ref, FULL_DRAWING));
    for (refl_format format = REFL_FORMAT_JSON; format <= REFL_FORMAT_CBOR; format++) {
        refl_buffer out = {0};
        assert_ok(
            (format == REFL_FORMAT_JSON ? refl_json_write : refl_cbor_write)(ref, &out, NULL));
        for (size_t i = 0; i < out.size; i++) {
            assert_all_or_nothing(ref, format, out.data, i, i % 2);
            out.data[i] ^= 1;
            assert_all_or_nothing(ref, format, out.data, out.size, i % 2);
            out.data[i] ^= 1;
        }
        refl_buffer_free(&out);
    }
    refl_delete(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_file_line_column_path_and_cause),
        cmocka_unit_test(columns_count_characters_and_any_line_end_counts_once),
        cmocka_unit_test(edited_json_is_accepted_unless_strict),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(other_encodings_are_named),
        cmocka_unit_test(malformed_cbor_is_named),
        cmocka_unit_test(arguments_are_checked),
        cmocka_unit_test(damage_anywhere_leaves_the_target_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
