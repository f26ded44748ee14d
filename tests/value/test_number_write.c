#include "test_number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A writer's room, then bytes that it must leave alone.
typedef struct room {
    char text[REFL_NUMBER_TEXT_MAX + 16];
} room;

static char *open_room(room *place)
{
    memset(place->text, '#', sizeof place->text);
    return place->text;
}

static const char *close_room(room *place, char *end)
{
    assert_memory_equal(place->text + REFL_NUMBER_TEXT_MAX, "################", 16);
    assert_in_range(end - place->text, 1, REFL_NUMBER_TEXT_MAX - 1);
    *end = '\0';
    return place->text;
}

static const char *double_text(room *place, double value)
{
    return close_room(place, refl_write_double(open_room(place), value));
}

static const char *float_text(room *place, float value)
{
    return close_room(place, refl_write_float(open_room(place), value));
}

static void check_integer(uint64_t value)
{
    room place;
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%" PRIu64, value);
    assert_string_equal(close_room(&place, refl_write_uint(open_room(&place), value)), expected);
    (void)snprintf(expected, sizeof expected, "%" PRId64, (int64_t)value);
    assert_string_equal(close_room(&place, refl_write_int(open_room(&place), (int64_t)value)),
                        expected);
    assert_string_equal(close_room(&place, refl_put_int64(open_room(&place), (int64_t)value)),
                        expected);
    (void)snprintf(expected, sizeof expected, "%" PRIu32, (uint32_t)value);
    assert_string_equal(close_room(&place, refl_put_uint32(open_room(&place), (uint32_t)value)),
                        expected);
    (void)snprintf(expected, sizeof expected, "%" PRId32, (int32_t)value);
    assert_string_equal(close_room(&place, refl_put_int32(open_room(&place), (int32_t)value)),
                        expected);
}

static void check_integers_near(uint64_t value)
{
    for (uint64_t offset = 0; offset < 5; offset++) {
        check_integer(value + offset - 2);
        check_integer(2 - offset - value);
    }
}

static void integers_match_printf(void **state)
{
    (void)state;
    for (int shift = 0; shift < 64; shift++)
        check_integers_near(UINT64_C(1) << shift);
    for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
        check_integers_near(power * 10);
    for (uint64_t value = 0; value < 10000; value++)
        check_integer(value * UINT64_C(1000100010001));
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++)
        check_integer(random_of_any_length(&seed));
}

static void doubles_are_laid_out_as_documented(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "0.0",
        "-0.0",
        "1.0",
        "-1.5",
        "100.0",
        "0.1",
        "0.30000000000000004",
        "0.000123",
        "0.000001",
        "0.0000025",
        "9.999999999999997e-7",
        "1e-7",
        "8388607.999999999",
        "8388608.0",
        "123456789.125",
        "9007199254740992.0",
        "100000000000000000000.0",
        "999999999999999900000.0",
        "1e21",
        "1e23",
        "-1.5e100",
        "5e-324",
        "1e-323",
        "2.225073858507201e-308",
        "-2.2250738585072014e-308",
        "1.7976931348623157e308",
    };
    room place;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(double_text(&place, strtod(texts[i], NULL)), texts[i]);
}

static void floats_are_laid_out_as_documented(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "0.0",        "-0.0",          "1.0",     "0.1",   "0.3",           "-3.1415927",
        "1000.0",     "0.000001",      "0.00001", "1e-7",  "1048575.94",    "1048576.0",
        "16777216.0", "10000000000.0", "1e21",    "1e-45", "1.1754944e-38", "3.4028235e38",
    };
    room place;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(float_text(&place, strtof(texts[i], NULL)), texts[i]);
}

#ifdef __MINGW32__ // its own strtod misrounds just below powers of two, as
                   // at 3.839223843572815e-239
#undef strtod
#define strtod(text, end) _strtod_l(text, end, NULL)
#endif

static bool reads_back(const char *text, double value, bool is_float)
{
    return double_bits(is_float ? (double)strtof(text, NULL) : strtod(text, NULL)) ==
           double_bits(value);
}

/// The digits of `text` without the zeros at either end.
static uint64_t significant_digits(const char *text)
{
    const char *end = text + strcspn(text, "e");
    while (end > text && strchr("0.", end[-1]))
        end--;
    uint64_t digits = 0;
    for (; text < end; text++)
        digits = refl_is_digit(*text) ? digits * 10 + (uint64_t)(*text - '0') : digits;
    return digits;
}

/// Checks that neither decimal of `count` digits next to `value` reads back as it.
static void check_too_few_digits(double value, bool is_float, int count)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, fabs(value));
    uint64_t digits = 0;
    const char *at = text;
    for (; *at != 'e'; at++)
        digits = *at == '.' ? digits : digits * 10 + (uint64_t)(*at - '0');
    const long exponent = strtol(at + 1, NULL, 10) - (count - 1);
    for (uint64_t other = digits - 1; other <= digits + 1; other++) {
        (void)snprintf(text, sizeof text, "%" PRIu64 "e%ld", other, exponent);
        if (reads_back(text, fabs(value), is_float))
            fail_msg("%s is shorter", text);
    }
}

static void check_shortest(const char *text, double value, bool is_float)
{
    refl_decimal number;
    const char *end = text + strlen(text);
    if (refl_scan_decimal(text, end, &number) != end || number.is_integer ||
        !reads_back(text, value, is_float))
        fail_msg("%s is not %a", text, value);

    const int count = snprintf(NULL, 0, "%" PRIu64, significant_digits(text));
    char nearest[64];
    (void)snprintf(nearest, sizeof nearest, "%.*e", count - 1, value);
    if (reads_back(nearest, value, is_float))
        assert_int_equal(significant_digits(text), significant_digits(nearest));
    if (count > 1)
        check_too_few_digits(value, is_float, count - 1);
}

static void check_double(uint64_t bits)
{
    double value = 0;
    refl_store64(&value, bits);
    room place;
    if (isfinite(value))
        check_shortest(double_text(&place, value), value, false);
}

static void check_float(uint64_t bits)
{
    float value = 0;
    refl_store32(&value, (uint32_t)bits);
    room place;
    if (isfinite(value))
        check_shortest(float_text(&place, value), (double)value, true);
}

static void powers_of_two_and_their_neighbours_are_shortest(void **state)
{
    (void)state;
    for (uint64_t offset = 0; offset < 3; offset++) {
        for (uint64_t exponent = 0; exponent < 2048; exponent++)
            check_double((exponent << 52) + offset - 1);
        for (uint64_t exponent = 0; exponent < 256; exponent++)
            check_float((exponent << 23) + offset - 1);
    }
}

static void random_numbers_are_shortest(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        const uint64_t bits = next_random(&seed);
        check_double(bits);
        check_float(bits);
        check_double(random_of_any_length(&seed) >> 12);
        check_float(random_of_any_length(&seed) >> 41);
    }
}

static void everyday_numbers_are_shortest(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 10000; i++) {
        // Few significant bits make exact ties in the last digit likely.
        const double whole = (double)random_of_any_length(&seed);
        const double binary = ldexp(whole, -(int)(next_random(&seed) % 80));
        const double decimal = whole / pow(10, (double)(next_random(&seed) % 23));
        check_double(double_bits(binary));
        check_double(double_bits(-decimal));
        check_float(float_bits((float)-binary));
        check_float(float_bits((float)decimal));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_printf),
        cmocka_unit_test(doubles_are_laid_out_as_documented),
        cmocka_unit_test(floats_are_laid_out_as_documented),
        cmocka_unit_test(powers_of_two_and_their_neighbours_are_shortest),
        cmocka_unit_test(random_numbers_are_shortest),
        cmocka_unit_test(everyday_numbers_are_shortest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
