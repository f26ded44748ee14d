// The scanners that take many bytes at a time, against ones that take one.
#include "mutations.h"
#include "serial/json/wide.h"

#include <stdio.h>

static void utf8_is_judged_alike_in_every_place(void **state)
{
    (void)state;
    static const unsigned char edges[] = {0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF,
                                          0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED,
                                          0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF};
    const size_t count = sizeof edges;
    randomness r = {.seed = 1};
    size_t good = 0;
    for (size_t pick = 0; pick < count * count * count * count; pick++) {
        const size_t length = 4 + random_below(&r, 60);
        char *text = malloc(length);
        assert_non_null(text);
        memset(text, 'a', length);
        char *at = text + random_below(&r, length - 3);
        for (size_t i = 0, rest = pick; i < 4; i++, rest /= count)
            at[i] = (char)edges[rest % count];
        const bool valid = refl_utf8_prefix(text, length) == length;
        assert_int_equal(refl_is_utf8(text, length), valid);
        good += valid;
        free(text);
    }
    // 12 characters of two bytes, 108 of three and 432 of four, with 0x7F around them.
    assert_int_equal(good, 1 + 3 * 12 + 12 * 12 + 2 * 108 + 432);
}

REFL_STRUCT(Text,
    REFL_PROPERTY(char *, s, REFL_OWNED);
);

static void strings_of_every_length_come_back(void **state)
{
    (void)state;
    static const struct {
        const char *text, *written, *other;
    } pieces[] = {
        {"a", "a", "\\u0061"},
        {"\"", "\\\"", "\\u0022"},
        {"\\", "\\\\", "\\u005C"},
        {"\n", "\\n", "\\n"},
        {"\x1F", "\\u001f", "\\u001F"},
        {"/", "/", "\\/"},
        {"!", "!", "!"},
        {"\xC3\xA9", "\xC3\xA9", "\\u00e9"},
        {"\xF0\x9F\x98\x80", "\xF0\x9F\x98\x80", "\\ud83d\\uDE00"},
    };
    randomness r = {.seed = 2};
    for (size_t round = 0; round < 3000; round++) {
        refl_buffer text = {0};
        refl_buffer written = {0};
        refl_buffer other = {0};
        refl_buffer out = {0};
        append_text(&text, "");
        append_text(&written, "{\"s\":\"");
        append_text(&other, written.data);
        for (size_t i = 0; i < (round < 2900 ? round % 70 : round + 1000); i++) {
            const size_t pick = random_below(&r, 1 + round % 37) ? 0 : random_below(&r, 9);
            append_text(&text, pieces[pick].text);
            append_text(&written, pieces[pick].written);
            append_text(&other, random_below(&r, 4) ? pieces[pick].written : pieces[pick].other);
        }
        append_text(&written, "\"}");
        append_text(&other, "\"}");
        Text value = {0};
        const refl_ref ref = refl_ref_of(Text, &value);
        assert_ok(refl_json_read(ref, other.data, other.size, NULL));
        assert_string_equal(value.s, text.data);
        assert_ok(refl_json_write(ref, &out, NULL));
        assert_string_equal(out.data, written.data);
        out.size = 0;
        assert_ok(refl_cbor_write(ref, &out, NULL));
        assert_ok(refl_cbor_read(ref, out.data, out.size, NULL));
        assert_string_equal(value.s, text.data);
        refl_fini(ref);
        refl_buffer_free(&text);
        refl_buffer_free(&written);
        refl_buffer_free(&other);
        refl_buffer_free(&out);
    }
}

REFL_STRUCT(Integers,
    REFL_PROPERTY(int32_t, a);
    REFL_PROPERTY(uint32_t, b);
    REFL_PROPERTY(int16_t, c);
);

static void integers_of_every_length_agree(void **state)
{
    (void)state;
    static const char *const numbers[] = {"21474836470123", "2147483648",  "2147483649",
                                          "4294967295",     "4294967296",  "9999999999",
                                          "10000000000",    "01234567890", "32768"};
    static const char *const ends[] = {"", " ", ".0", ".5", "e1", "E0", "x", "\xFF", ":", "-"};
    size_t good = 0;
    for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) {
        for (int length = 0; length <= (int)strlen(numbers[n]); length++) {
            for (size_t pick = 0; pick < 6 * sizeof ends / sizeof *ends; pick++) {
                char text[64];
                (void)snprintf(text, sizeof text, "{\"%c\":%s%.*s%s}", "abc"[pick % 3],
                               pick / 3 % 2 ? "-" : "", length, numbers[n], ends[pick / 6]);
                good += read_both_ways(false, (refl_ref){refl_typeof(Integers), NULL},
                                       refl_string_of(text), (refl_read_options){0}) == REFL_OK;
            }
        }
    }
    assert_in_range(good, 1000, 2000);
}

static void each_byte_is_classified_in_each_place(void **state)
{
    (void)state;
    for (unsigned byte = 0; byte < 256; byte++) {
        for (unsigned place = 0; place < REFL_JSON_BLOCK; place++) {
            char block[REFL_JSON_BLOCK];
            memset(block, ' ', sizeof block);
            block[place] = (char)byte;
            assert_int_equal(refl_json_non_blanks(block), !refl_json_is_space((char)byte) << place);
            assert_int_equal(refl_json_classify(block).stops, refl_json_is_stop((char)byte)
                                                                  << place);
            assert_int_equal(refl_json_classify(block).high, (byte >> 7) << place);
        }
    }
}

static void assert_masks_are_right(refl_json_masks masks)
{
    char digits[REFL_JSON_WIDE];
    memset(digits, '7', sizeof digits);
    for (unsigned place = 0; place < REFL_JSON_WIDE; place++) {
        for (unsigned byte = 0; byte < 256; byte++) {
            char block[REFL_JSON_WIDE];
            memcpy(block, digits, sizeof block);
            block[place] = (char)byte;
            assert_int_equal((uint32_t)~masks.same(block, digits), (uint32_t)(byte != '7')
                                                                       << place);
            assert_int_equal(masks.commas(block), (uint32_t)(byte == ',') << place);
            assert_int_equal(masks.non_digits(block), (uint32_t)(byte - '0' > 9) << place);
        }
        assert_int_equal(masks.lowest32(UINT32_MAX << place), place);
        assert_int_equal(masks.lowest64(UINT64_MAX << 2 * place), 2 * place);
    }
    assert_int_equal(masks.lowest32(0), 32);
    assert_int_equal(masks.lowest64(0), 64);
}

static void wide_masks_are_right_on_any_processor(void **state)
{
    (void)state;
    assert_masks_are_right(REFL_JSON_PORTABLE_MASKS);
#ifdef REFL_FOR_AVX2
    if (REFL_HAS_AVX2())
        assert_masks_are_right(REFL_JSON_AVX2_MASKS);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_is_judged_alike_in_every_place),
        cmocka_unit_test(strings_of_every_length_come_back),
        cmocka_unit_test(integers_of_every_length_agree),
        cmocka_unit_test(each_byte_is_classified_in_each_place),
        cmocka_unit_test(wide_masks_are_right_on_any_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
