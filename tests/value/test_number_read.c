#include "test_number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_MAX = 2048,
    UNTOUCHED = 77
};

/// A number is read at the very end of its block, and again with room for the wide scanners.
static const size_t paddings[] = {0, REFL_SCAN_WINDOW};

/// A heap block of exactly a text and its padding, so that a sanitizer sees any read beyond it.
typedef struct input {
    char *at;
    const char *stop; ///< the end of the text
    const char *end;
} input;

static input open_input(const char *text, size_t padding)
{
    const size_t length = strlen(text);
    char *at = malloc(length + padding + (length + padding == 0));
    assert_non_null(at);
    // Digits after the comma must not count.
    for (size_t i = 0; i < length + padding; i++)
        at[i] = (char)(i < length ? text[i] : i == length ? ',' : '9');
    return (input){at, at + length, at + length + padding};
}

static void check_double_input(input in, const char *text, uint64_t bits)
{
    const bool finite = (bits << 1) != double_bits(HUGE_VAL) << 1;
    const uint64_t expected = finite ? bits : double_bits(UNTOUCHED);
    double direct = UNTOUCHED;
    double converted = UNTOUCHED;
    refl_decimal number;
    assert_ptr_equal(refl_scan_decimal(in.at, in.end, &number), in.stop);
    assert_int_equal(refl_decimal_to_double(&number, &converted), finite);
    assert_ptr_equal(refl_read_double(in.at, in.end, &direct), finite ? in.stop : NULL);
    if (double_bits(direct) != expected || double_bits(converted) != expected)
        fail_msg("%.900s gave the doubles %a and %a", text, direct, converted);
}

static void check_float_input(input in, const char *text, uint64_t bits)
{
    const bool finite = (uint32_t)(bits << 1) != float_bits(HUGE_VALF) << 1;
    const uint64_t expected = finite ? bits : float_bits(UNTOUCHED);
    float direct = UNTOUCHED;
    float converted = UNTOUCHED;
    refl_decimal number;
    assert_ptr_equal(refl_scan_decimal(in.at, in.end, &number), in.stop);
    assert_int_equal(refl_decimal_to_float(&number, &converted), finite);
    assert_ptr_equal(refl_read_float(in.at, in.end, &direct), finite ? in.stop : NULL);
    if (float_bits(direct) != expected || float_bits(converted) != expected)
        fail_msg("%.900s gave the floats %a and %a", text, (double)direct, (double)converted);
}

/// Checks that `text` reads as `bits`, or is refused if those are infinite.
static void check_bits(const char *text, bool is_float, uint64_t bits)
{
    for (size_t i = 0; i < COUNT_OF(paddings); i++) {
        const input in = open_input(text, paddings[i]);
        (is_float ? check_float_input : check_double_input)(in, text, bits);
        free(in.at);
    }
}

static void check_against_libc(const char *text)
{
    check_bits(text, false, double_bits(strtod(text, NULL)));
    check_bits(text, true, float_bits(strtof(text, NULL)));
}

/// Respells numbers such as ".5", "007" and "1.e3" as JSON.
static void respell(char *out, const char *text)
{
    text += strspn(text, "0");
    if (!refl_is_digit(*text))
        *out++ = '0';
    for (; *text != '\0' && !strchr("\r\n", *text); text++) {
        if (*text != '.' || refl_is_digit(text[1]))
            *out++ = *text;
    }
    *out = '\0';
}

/// Each line has the bits of a half, a float and a double in hexadecimal, then the text.
static void check_corpus_file(FILE *file)
{
    static char line[TEXT_MAX];
    static char text[TEXT_MAX + 1];
    int count = 0;
    for (; fgets(line, sizeof line, file); count++) {
        assert_non_null(strchr(line, '\n'));
        respell(text, line + 31);
        check_bits(text, true, strtoull(line + 5, NULL, 16));
        check_bits(text, false, strtoull(line + 14, NULL, 16));
    }
    assert_true(count > 0);
}

static void the_public_corpus_reads_exactly(void **state)
{
    (void)state;
    static const char *const paths[] = {
        REFL_TEST_DATA "/floats/freetype-2-7.txt",
        REFL_TEST_DATA "/floats/lemire-fast-float.txt",
        REFL_TEST_DATA "/floats/more-test-cases.txt",
        REFL_TEST_DATA "/floats/tencent-rapidjson.txt",
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        FILE *file = fopen(paths[i], "rb");
        if (!file) {
            skip();
            return;
        }
        check_corpus_file(file);
        assert_int_equal(fclose(file), 0);
    }
}

static void edges_match_libc(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "0",
        "-0",
        "-0.0",
        "0e999999999999999999999",
        "-1e-999999999999999999999",
        "1e999999999999999999999",
        "1E+0000000000000000000002",
        "1e0000001",
        "1e00000001",
        "2.4703282292062327e-324",
        "2.4703282292062328e-324",
        "2.2250738585072011e-308",
        "1.7976931348623158e308",
        "-1.7976931348623159e308",
        "3.4028235e38",
        "3.4028236e38",
        "7e-46",
        "7.1e-46",
        "9007199254740993",
        "16777217",
        "1e23",
        "9999999999999999999e-343",
        "1.00000005960464477539062500000001",
        "99999999999999999999",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check_against_libc(texts[i]);
}

static char *add_random_digits(char *out, uint64_t count, uint64_t *seed)
{
    // Runs of zeros and nines sit next to the places where rounding changes.
    static const char alphabets[][11] = {"0123456789", "0123456789", "0000000005", "9999999994"};
    const char *alphabet = alphabets[next_random(seed) % COUNT_OF(alphabets)];
    while (count-- > 0)
        *out++ = alphabet[next_random(seed) % 10];
    return out;
}

static void random_texts_match_libc(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 50000; i++) {
        char text[96];
        const uint64_t shape = next_random(&seed);
        char *at = refl_put_sign(text, shape & 1);
        const uint64_t first = shape & 2 ? next_random(&seed) % 10 : 0;
        *at++ = (char)('0' + first);
        at = add_random_digits(at, first ? next_random(&seed) % (shape & 4 ? 4 : 34) : 0, &seed);
        if (shape & 24) {
            *at++ = '.';
            at = add_random_digits(at, 1 + next_random(&seed) % (shape & 32 ? 18 : 34), &seed);
        }
        *at = '\0';
        const int reach = shape & 64 ? 50 : 350;
        if (shape & 128)
            (void)snprintf(at, 8, shape & 256 ? "e%d" : "E%+d",
                           (int)(next_random(&seed) % (2U * (unsigned)reach)) - reach);
        check_against_libc(text);
    }
}

/// Multiplies a string of `length` digits by one digit in place. Returns the new length.
static size_t multiply_text(char *text, size_t length, int factor)
{
    int carry = 0;
    for (size_t i = length; i-- > 0; carry /= 10) {
        carry += (text[i] - '0') * factor;
        text[i] = (char)('0' + carry % 10);
    }
    if (carry == 0)
        return length;
    memmove(text + 1, text, length);
    text[0] = (char)('0' + carry);
    return length + 1;
}

/// Reads the exact midpoint between `bits` and the next number, and a hair to either side of it.
static void check_tie(uint64_t bits, bool is_float)
{
    const refl_binary value = refl_binary_unpack(bits, is_float ? REFL_BINARY32 : REFL_BINARY64);
    const int twos = value.exponent - 1;
    const int tens = twos < 0 ? twos : 0;
    char text[TEXT_MAX];
    size_t length = (size_t)(refl_write_uint(text, 2 * value.significand + 1) - text);
    for (int i = 0; i < abs(twos); i++)
        length = multiply_text(text, length, twos < 0 ? 5 : 2);

    (void)snprintf(text + length, sizeof text - length, "e%d", tens);
    check_bits(text, is_float, bits + (bits & 1));
    (void)snprintf(text + length, sizeof text - length, ".%0900de%d", 0, tens);
    check_bits(text, is_float, bits + (bits & 1));
    text[length + 900] = '1';
    check_bits(text, is_float, bits + 1);

    memset(text + length + 1, '9', 900);
    size_t last = length - 1;
    for (; text[last] == '0'; last--)
        text[last] = '9';
    text[last]--;
    check_bits(text + (text[0] == '0' && length > 1), is_float, bits);
}

static void ties_go_to_even_and_any_digit_breaks_them(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (uint64_t exponent = 0; exponent < 2047; exponent += 11) {
        check_tie((exponent << 52) + (next_random(&seed) >> 12), false);
        check_tie(((exponent + 1) << 52) - 1, false);
    }
    for (uint64_t exponent = 0; exponent < 255; exponent++) {
        check_tie((exponent << 23) + (next_random(&seed) >> 41), true);
        check_tie(((exponent + 1) << 23) - 1, true);
    }
    for (uint64_t exponent = 1070; exponent < 1090; exponent++)
        check_tie((exponent << 52) + (next_random(&seed) >> 12), false);
    check_tie(0, false);
    check_tie(0, true);
}

/// Texts of up to 13 digits are rounded to a float by way of a double.
static void short_texts_beside_ties_match_libc(void **state)
{
    (void)state;
    for (uint32_t bits = 0x3A000000; bits < 0x54000000; bits += 20011) {
        float pair[2];
        char text[32];
        memcpy(pair, (const uint32_t[]){bits, bits + 1}, sizeof pair);
        (void)snprintf(text, sizeof text, "%.*g", 10 + (int)(bits % 4),
                       ((double)pair[0] + (double)pair[1]) / 2);
        check_against_libc(text);
    }
}

static void a_million_digits_are_read(void **state)
{
    (void)state;
    enum {
        MILLION = 1000000
    };
    static char text[MILLION + 64];
    (void)snprintf(text, sizeof text, "0.%0*de%d", MILLION, 15, MILLION - 1);
    check_bits(text, false, double_bits(1.5));
    (void)snprintf(text, sizeof text, "25%0*de-%d", MILLION, 0, MILLION + 1);
    check_bits(text, true, float_bits(2.5F));
    (void)snprintf(text, sizeof text, "9007199254740993.%0*d", MILLION, 1);
    check_bits(text, false, double_bits(9007199254740994.0));
}

static void check_refused(input in)
{
    refl_decimal number;
    double wide = 0;
    float narrow = 0;
    uint64_t large = 0;
    int32_t small = 0;
    assert_null(refl_scan_decimal(in.at, in.end, &number));
    assert_null(refl_read_double(in.at, in.end, &wide));
    assert_null(refl_read_float(in.at, in.end, &narrow));
    assert_null(refl_read_uint64(in.at, in.end, &large));
    assert_null(refl_read_int32(in.at, in.end, &small));
}

static void malformed_numbers_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",   "-",    "+1",     "--1",       "-+1",
        ".5", "-.5",  "1.",     "1.e3",      "1..2",
        "1e", "1e+",  "1E-",    "1e+-1",     "1.5e",
        "00", "01",   "-01",    "01.5",      "00000000000000000000001",
        " 1", "- 1",  "NaN",    "-Infinity", "/",
        ":",  "\xb1", "1.\xb1", "1e\xb1",
    };
    for (size_t i = 0; i < COUNT_OF(texts) * COUNT_OF(paddings); i++) {
        const input in = open_input(texts[i / 2], paddings[i % 2]);
        check_refused(in);
        free(in.at);
    }
}

static void the_scan_describes_the_text(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int length;
        bool is_integer;
    } cases[] = {
        {"0x10", 1, true},
        {"-12-3", 3, true},
        {"1.5.2", 3, false},
        {"1e2e3", 3, false},
        {"1e2.5", 3, false},
        {"-0.0f", 4, false},
        {"7:", 1, true},
        {"7/", 1, true},
        {"1234567890123456789012345678901234567890]", 40, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(paddings); i++) {
        const input in = open_input(cases[i / 2].text, paddings[i % 2]);
        refl_decimal number;
        assert_ptr_equal(refl_scan_decimal(in.at, in.end, &number), in.at + cases[i / 2].length);
        assert_ptr_equal(number.start, in.at);
        assert_ptr_equal(number.end, in.at + cases[i / 2].length);
        assert_int_equal(number.negative, *in.at == '-');
        assert_int_equal(number.is_integer, cases[i / 2].is_integer);
        free(in.at);
    }
}

/// Checks each reader of integers. `whole` says that the magnitude is an integer of 64 bits.
static void check_integer_input(input in, bool whole, uint64_t magnitude)
{
    refl_decimal number;
    uint64_t u64 = UNTOUCHED;
    assert_ptr_equal(refl_scan_decimal(in.at, in.end, &number), in.stop);
    assert_int_equal(refl_decimal_to_integer(&number, &u64), whole);
    assert_int_equal(u64, whole ? magnitude : UNTOUCHED);

    const bool negative = number.negative && magnitude != 0;
    const uint64_t value = negative ? 0 - magnitude : magnitude;
    bool fits = whole && !negative;
    u64 = UNTOUCHED;
    assert_ptr_equal(refl_read_uint64(in.at, in.end, &u64), fits ? in.stop : NULL);
    assert_int_equal(u64, fits ? value : UNTOUCHED);

    uint32_t u32 = UNTOUCHED;
    fits = fits && magnitude <= UINT32_MAX;
    assert_ptr_equal(refl_read_uint32(in.at, in.end, &u32), fits ? in.stop : NULL);
    assert_int_equal(u32, fits ? value : UNTOUCHED);

    int64_t i64 = UNTOUCHED;
    fits = whole && magnitude - negative <= INT64_MAX;
    assert_ptr_equal(refl_read_int64(in.at, in.end, &i64), fits ? in.stop : NULL);
    assert_int_equal(i64, fits ? value : UNTOUCHED);

    int32_t i32 = UNTOUCHED;
    fits = whole && magnitude - negative <= INT32_MAX;
    assert_ptr_equal(refl_read_int32(in.at, in.end, &i32), fits ? in.stop : NULL);
    assert_int_equal((int64_t)i32, fits ? value : UNTOUCHED);
}

/// Checks `text` with and without a minus sign.
static void check_integer(const char *text, bool whole, uint64_t magnitude)
{
    char negated[96];
    (void)snprintf(negated, sizeof negated, "-%s", text);
    for (size_t i = 0; i < 2 * COUNT_OF(paddings); i++) {
        const input in = open_input(i / 2 ? negated : text, paddings[i % 2]);
        check_integer_input(in, whole, magnitude);
        free(in.at);
    }
}

static void check_spellings(uint64_t value)
{
    static const char *const suffixes[] = {"", ".0", "e0", ".000000000000000000000000"};
    char text[64];
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        (void)snprintf(text, sizeof text, "%" PRIu64 "%s", value, suffixes[i]);
        check_integer(text, true, value);
    }
    (void)snprintf(text, sizeof text, "0.%025" PRIu64 "e25", value);
    check_integer(text, true, value);
    (void)snprintf(text, sizeof text, "%" PRIu64 ".5", value);
    check_integer(text, false, 0);
    (void)snprintf(text, sizeof text, "%" PRIu64 ".000000000000000000000001", value);
    check_integer(text, false, 0);
}

static void integers_are_exact_in_any_spelling(void **state)
{
    (void)state;
    for (uint64_t offset = 0; offset < 3; offset++) {
        for (int shift = 0; shift < 64; shift++)
            check_spellings((UINT64_C(1) << shift) + offset - 1);
        for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
            check_spellings(power * 10 + offset - 1);
        check_spellings(UINT64_MAX - offset);
    }
    uint64_t seed = 6;
    for (int i = 0; i < 2000; i++)
        check_spellings(random_of_any_length(&seed));
    check_integer("1e3", true, 1000);
    check_integer("1500E-2", true, 15);
    check_integer("1e19", true, UINT64_C(10000000000000000000));
    check_integer("0e99999999999", true, 0);
}

static void other_numbers_are_not_integers(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "18446744073709551616",
        "18446744073709551620",
        "18450000000000000000",
        "36893488147419103233",
        "99999999999999999999",
        "100000000000000000001",
        "2e19",
        "1e20",
        "1e99999999999",
        "1e-99999999999",
        "15e-1",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check_integer(texts[i], false, 0);
}

static void every_amount_of_room_is_respected(void **state)
{
    (void)state;
    const char *text = "-1234567890123456.789e-0000012";
    for (size_t length = 2; length <= strlen(text); length++) {
        char prefix[64] = {0};
        memcpy(prefix, text, length);
        for (size_t padding = 0; padding <= REFL_SCAN_WINDOW; padding++) {
            const input in = open_input(prefix, padding);
            if (refl_is_digit(prefix[length - 1])) {
                check_double_input(in, prefix, double_bits(strtod(prefix, NULL)));
                check_float_input(in, prefix, float_bits(strtof(prefix, NULL)));
            } else {
                check_refused(in);
            }
            free(in.at);
        }
    }
}

static void written_numbers_come_back(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 20000; i++) {
        char text[REFL_NUMBER_TEXT_MAX];
        const uint64_t bits = next_random(&seed);
        double wide = (double)(int64_t)bits / 1e16;
        float narrow = (float)wide;
        if (i % 2) {
            refl_store64(&wide, bits % double_bits(HUGE_VAL));
            refl_store32(&narrow, (uint32_t)bits % float_bits(HUGE_VALF));
        }
        *refl_write_double(text, wide) = '\0';
        check_bits(text, false, double_bits(wide));
        *refl_write_float(text, narrow) = '\0';
        check_bits(text, true, float_bits(narrow));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_corpus_reads_exactly),
        cmocka_unit_test(edges_match_libc),
        cmocka_unit_test(random_texts_match_libc),
        cmocka_unit_test(ties_go_to_even_and_any_digit_breaks_them),
        cmocka_unit_test(short_texts_beside_ties_match_libc),
        cmocka_unit_test(a_million_digits_are_read),
        cmocka_unit_test(malformed_numbers_are_refused),
        cmocka_unit_test(the_scan_describes_the_text),
        cmocka_unit_test(integers_are_exact_in_any_spelling),
        cmocka_unit_test(other_numbers_are_not_integers),
        cmocka_unit_test(every_amount_of_room_is_respected),
        cmocka_unit_test(written_numbers_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
