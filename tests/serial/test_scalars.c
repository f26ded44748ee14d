// Numbers, text and constants come back exactly, or are refused.
#include "serial/formats.h"

#include <float.h>
#include <locale.h>
#include <math.h>

REFL_STRUCT(Extremes,
    REFL_PROPERTY(int8_t, a);
    REFL_PROPERTY(uint8_t, b);
    REFL_PROPERTY(int16_t, c);
    REFL_PROPERTY(uint16_t, d);
    REFL_PROPERTY(int32_t, e);
    REFL_PROPERTY(uint32_t, f);
    REFL_PROPERTY(int64_t, g);
    REFL_PROPERTY(uint64_t, h);
);

static void integers(void **state)
{
    (void)state;
    Extremes far = {INT8_MIN,  UINT8_MAX,  INT16_MIN, UINT16_MAX,
                    INT32_MIN, UINT32_MAX, INT64_MIN, UINT64_MAX};
    assert_saved_as(refl_ref_of(Extremes, &far),
                    "{'a':-128,'b':255,'c':-32768,'d':65535,'e':-2147483648,'f':4294967295,"
                    "'g':-9223372036854775808,'h':18446744073709551615}");
    assert_reads(int64_t, "9007199254740993", "9007199254740993");
    assert_reads(int, "3.0", "3");
    assert_reads(int, "25e2", "2500");
    assert_reads(unsigned, "-0", "0");
    assert_refuses(Extremes, "{'a':128}", REFL_ERROR_RANGE, "a: 128 does not fit signed char");
    assert_refuses(Extremes, "{'d':65536}", REFL_ERROR_RANGE, "d: 65536 does not fit");
    assert_refuses(Extremes, "{'f':-1}", REFL_ERROR_RANGE, "f: -1 does not fit");
    assert_refuses(Extremes, "{'e':3.5}", REFL_ERROR_RANGE, "e: 3.5 ");
    assert_refuses(int64_t, "9223372036854775808", REFL_ERROR_RANGE, "does not fit");
    assert_refuses(uint64_t, "18446744073709551616", REFL_ERROR_RANGE, "does not fit");
    assert_refuses(int, "true", REFL_ERROR_TYPE, "expected a number, found true");
    assert_refuses(int, "null", REFL_ERROR_TYPE, "expected a number, found null");
    assert_refuses(int, "'NaN'", REFL_ERROR_TYPE, "found the string \"NaN\"");

    // A double would round these to something that fits.
    const refl_ref ref = refl_ref_of(int64_t, &far.g);
    assert_fails(read_json(ref, "-9223372036854775809"), REFL_ERROR_RANGE, "does not fit");
    assert_fails(read_json(ref, "1.00000000000000000001"), REFL_ERROR_RANGE, "does not fit");
    assert_ok(read_json(ref, "9007199254740993.0"));
    assert_true(far.g == INT64_C(9007199254740993));
}

static void a_char_is_read_with_either_sign(void **state)
{
    (void)state;
    const char *native = (char)-1 < 0 ? "-23" : "233";
    assert_reads(char, "-23", native);
    assert_reads(char, "233", native);
    assert_refuses(char, "256", REFL_ERROR_RANGE, "256 does not fit char");
    assert_refuses(char, "-129", REFL_ERROR_RANGE, "-129 does not fit char");
}

static void bools(void **state)
{
    (void)state;
    assert_reads(bool, "true", "true");
    assert_reads(bool, "false", "false");
    assert_refuses(bool, "1", REFL_ERROR_TYPE, "expected true or false, found the number 1");
    assert_refuses(bool, "'true'", REFL_ERROR_TYPE, "the bool is in quotes");
    assert_refuses(bool, "'yes'", REFL_ERROR_TYPE, "found the string \"yes\"");
    assert_refuses(bool, "[]", REFL_ERROR_TYPE, "found an array");
}

static void reals(void **state)
{
    (void)state;
    assert_reads(float, "0.1", "0.1");
    assert_reads(float, "16777217", "16777216.0");
    assert_reads(double, "0.30000000000000004", "0.30000000000000004");
    assert_reads(double, "-0.0", "-0.0");
    assert_reads(float, "-0", "-0.0");
    assert_reads(double, "4.9406564584124654e-324", "5e-324");
    assert_reads(double, "'NaN'", "'NaN'");
    assert_reads(float, "'Infinity'", "'Infinity'");
    assert_reads(double, "'-Infinity'", "'-Infinity'");
    assert_refuses(float, "1e39", REFL_ERROR_RANGE, "does not fit float");
    assert_refuses(double, "'nan'", REFL_ERROR_TYPE, "expected a number");
    assert_refuses(double, "'1.5'", REFL_ERROR_TYPE, "write 1.5 without them");
    double real = 1;
    assert_fails(read_json(refl_ref_of(double, &real), "1e309"), REFL_ERROR_RANGE,
                 "1e309 does not fit double");
}

static void assert_same_bits(refl_ref from, refl_ref to)
{
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        memset(to.ptr, 0, to.type->size);
        assert_ok(send(way, from, to, (refl_read_options){0}));
        assert_memory_equal(from.ptr, to.ptr, to.type->size);
    }
}

REFL_STRUCT(Bits,
    REFL_PROPERTY(double, real);
    REFL_PROPERTY(int64_t, integer);
    REFL_PROPERTY(uint64_t, natural);
    REFL_PROPERTY(float[2], singles);
);

static void random_bits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned i = 0; i < 2000; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        Bits from = {.integer = (int64_t)seed / (INT64_C(1) << i % 63), .natural = seed >> i % 64};
        Bits to;
        memcpy(&from.real, &seed, sizeof seed);
        memcpy(from.singles, &seed, sizeof seed);
        if (!isnan(from.real) && !isnan(from.singles[0]) && !isnan(from.singles[1]))
            assert_same_bits(refl_ref_of(Bits, &from), refl_ref_of(Bits, &to));
    }
}

/// The nearest double to this text lies halfway between two floats.
static void a_float_is_rounded_once(void **state)
{
    (void)state;
    float from = 0x1.5c87fap-84F; // 7.038531e-26, which some compilers would round twice
    float to = 0;
    assert_same_bits(refl_ref_of(float, &from), refl_ref_of(float, &to));
    assert_ok(
        read_by(BY_DOCUMENT, refl_ref_of(float, &to), "7.038531e-26", (refl_read_options){0}));
    assert_memory_equal(&from, &to, sizeof to);
}

REFL_STRUCT(Wide, REFL_PROPERTY(long double, x, REFL_OMIT_DEFAULT););

static void long_doubles(void **state)
{
    (void)state;
    const long double values[] = {0.5L,     0.1L,          -1.0L / 3,        LDBL_MAX,
                                  LDBL_MIN, LDBL_TRUE_MIN, 1 + LDBL_EPSILON, HUGE_VALL};
    for (size_t i = 0; i < sizeof values / sizeof *values * ROUTE_COUNT; i++) {
        Wide from = {values[i / ROUTE_COUNT]};
        Wide to = {7};
        assert_ok(send((route)(i % ROUTE_COUNT), refl_ref_of(Wide, &from), refl_ref_of(Wide, &to),
                       (refl_read_options){0}));
        assert_true(from.x == to.x);
    }
    assert_reads(Wide, "{'x':'-0x1.8p+1'}", "{'x':-3.0}");
    assert_reads(float, "'0x1.8p-1'", "0.75");
    assert_refuses(Wide, "{'x':'0x1.8p99999'}", REFL_ERROR_TYPE, "expected a number");
    assert_refuses(Wide, "{'x':'0x1.8q1'}", REFL_ERROR_TYPE, "expected a number");
}

static void a_locale_with_a_decimal_comma(void **state)
{
    // musl takes any name, and has a point in every locale.
    if (!setlocale(LC_ALL, "de_DE") || strcmp(localeconv()->decimal_point, ",") != 0)
        skip();
    reals(state);
    long_doubles(state);
    assert_reads(double, "1234.50000000000000000000000000001", "1234.5");
    assert_non_null(setlocale(LC_ALL, "C"));
}

REFL_STRUCT(Texts,
    REFL_PROPERTY(char *, heap, REFL_OWNED);
    REFL_PROPERTY(char[4], fixed);
);

static void text(void **state)
{
    (void)state;
    assert_reads(Texts, "{'heap':'\\u00e9\\u20AC\\ud83d\\ude00\\/','fixed':'\xE2\x82\xAC'}",
                 "{'heap':'\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80/','fixed':'\xE2\x82\xAC'}");
    assert_reads(Texts, "{'heap':'\\'\\\\\\b\\f\\n\\r\\t\\u001F\x7F'}",
                 "{'heap':'\\'\\\\\\b\\f\\n\\r\\t\\u001f\x7F','fixed':''}");
    assert_reads(Texts, "{'heap':''}", "{'heap':'','fixed':''}");
    assert_reads(Texts, "{'h\\u0065ap':null}", "{'fixed':''}");
    assert_refuses(Texts, "{'fixed':'four'}", REFL_ERROR_RANGE, "4 bytes and its terminator");
    assert_refuses(Texts, "{'fixed':null}", REFL_ERROR_TYPE, "expected a string, found null");
    assert_refuses(Texts, "{'heap':'a\\u0000b'}", REFL_ERROR_RANGE, "heap: the string has a NUL");
    assert_refuses(Texts, "{'fixed':'a\\u0000'}", REFL_ERROR_RANGE, "fixed: the string has a NUL");
    assert_refuses(Texts, "{'heap\\u0000':''}", REFL_ERROR_NOT_FOUND, "unknown key");
    assert_reads(refl_value, "{'\\u0000':'a\\u0000b'}", "{'\\u0000':'a\\u0000b'}");

    Texts full = {NULL, {'f', 'o', 'u', 'r'}};
    assert_unwritable(refl_ref_of(Texts, &full), REFL_ERROR_RANGE, "Texts.fixed: the text fills");
    assert_ok(read_json(refl_ref_of(Texts, &full), "{'fixed':'a'}"));
    assert_memory_equal(full.fixed, "a\0\0", 4);
}

static void long_text_with_escapes(void **state)
{
    (void)state;
    refl_buffer all = {0};
    repeat(&all, "{'heap':'", 1);
    repeat(&all, "line\\n", 300);
    repeat(&all, "','fixed':'\\t'}", 1);
    assert_reads(Texts, all.data, all.data);
    assert_reads(refl_value, all.data, all.data);
    refl_buffer_free(&all);
}

static void assert_not_utf8(char *bad)
{
    const size_t length = strlen(bad);
    char input[80] = {0x78, (char)length};
    Texts texts = {bad, ""};
    refl_value value = {0};
    const refl_ref target = refl_value_ref(&value);
    assert_unwritable(refl_ref_of(Texts, &texts), REFL_ERROR_RANGE, "not UTF-8");
    memcpy(input + 2, bad, length + 1);
    assert_fails(read_exactly(target, REFL_FORMAT_CBOR, input, length + 2, NULL), REFL_ERROR_SYNTAX,
                 "not UTF-8");
    input[1] = input[length + 2] = '"';
    assert_fails(read_json(target, input + 1), REFL_ERROR_SYNTAX, "not UTF-8");
    const refl_value document = refl_value_of(bad);
    assert_fails(refl_document_read(target, &document, NULL), REFL_ERROR_SYNTAX, "not UTF-8");

    assert_ok(refl_value_new_map(&value));
    assert_non_null(refl_put(value.ref, "", bad).ptr);
    assert_unwritable(target, REFL_ERROR_RANGE, "not UTF-8");
    assert_fails(refl_document_read(refl_ref_of(Texts, &texts), &value, NULL), REFL_ERROR_SYNTAX,
                 "not UTF-8");
    refl_value_fini(&value);
}

static void malformed_utf8_at_every_offset(void **state)
{
    (void)state;
    static const char *const faults[] = {
        "\x80",         "\xE9",         "\xC0\x80",         "\xC1\xBF",         "\xE0\x9F\xBF",
        "\xED\xA0\x80", "\xE2\x82",     "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xF5\x80\x80\x80",
        "\xFF",         "\xF0\x9F\x98", "\xC3\xA9\xA9"};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        for (size_t offset = 0; offset < 36; offset++) {
            char bad[64] = {0};
            memset(bad, 'a', offset % 2 ? 48 : offset);
            memcpy(bad + offset, faults[i], strlen(faults[i]));
            assert_not_utf8(bad);
        }
    }
    assert_reads(
        refl_value, "'\\u0080\\u07ff\\u0800\\ud7ff\\ue000\\uffff\\udbff\\udfff'",
        "'\xC2\x80\xDF\xBF\xE0\xA0\x80\xED\x9F\xBF\xEE\x80\x80\xEF\xBF\xBF\xF4\x8F\xBF\xBF'");
}

REFL_ENUM(Level, REFL_CONSTANT(LOW) = -1, REFL_CONSTANT(HIGH, REFL_KEY("high")) = 5);
REFL_ENUM(Code, REFL_TYPE(REFL_AS_NUMBER), REFL_CONSTANT(FOUND) = 200, REFL_CONSTANT(GONE) = 410);
REFL_FLAGS(Mode,
    REFL_CONSTANT(READ) = 1,
    REFL_CONSTANT(WRITE) = 2,
    REFL_CONSTANT(BOTH) = 3,
    REFL_CONSTANT(RUN, REFL_KEY("run")) = 1 << 30
);
REFL_MAP(ByMode, Mode, int);
REFL_MAP(ByCode, Code, int);

REFL_STRUCT(Stored,
    REFL_PROPERTY(int8_t, small, REFL_AS(Level));
    REFL_PROPERTY(Level, number, REFL_AS_NUMBER);
    REFL_PROPERTY(Mode[2], modes, REFL_AS_NUMBER);
);

static void enums(void **state)
{
    (void)state;
    assert_reads(Level, "'LOW'", "'LOW'");
    assert_reads(Level, "5", "'high'");
    assert_reads(Level, "0", "0");
    assert_reads(Code, "'GONE'", "410");
    assert_reads(ByCode, "{'GONE':1,'200':2}", "{'410':1,'200':2}");
    assert_reads(Stored, "{'small':'LOW','number':'high','modes':[['READ'],3]}",
                 "{'small':'LOW','number':5,'modes':[1,3]}");
    assert_refuses(Level, "'HIGH'", REFL_ERROR_NOT_FOUND, "did you mean \"high\"?");
    assert_refuses(Level, "4", REFL_ERROR_RANGE, "4 is not a constant of Level");
    assert_refuses(Level, "['LOW']", REFL_ERROR_TYPE, "expected the name of a constant");
    assert_refuses(Code, "'200'", REFL_ERROR_TYPE, "the number is in quotes");
    Level stray = (Level)2;
    assert_unwritable(refl_ref_of(Level, &stray), REFL_ERROR_RANGE, "2 is not a constant");
}

static void flags(void **state)
{
    (void)state;
    assert_reads(Mode, "[]", "[]");
    assert_reads(Mode, "''", "[]");
    assert_reads(Mode, "['run','BOTH']", "['READ','WRITE','run']");
    assert_reads(Mode, "'WRITE | run'", "['WRITE','run']");
    assert_reads(Mode, "2", "['WRITE']");
    assert_reads(ByMode, "{'run|READ':1,'0':2,'3':3}", "{'READ|run':1,'0':2,'BOTH':3}");
    assert_refuses(Mode, "['READ','WRIT']", REFL_ERROR_NOT_FOUND, "did you mean \"WRITE\"?");
    assert_refuses(Mode, "'READ|'", REFL_ERROR_NOT_FOUND, "\"\" is not a constant of Mode");
    assert_refuses(Mode, "[1]", REFL_ERROR_TYPE, "expected the name of a flag");
    assert_refuses(Mode, "{}", REFL_ERROR_TYPE, "expected an array of flags, found an object");
    assert_refuses(Mode, "8", REFL_ERROR_RANGE, "Mode");
    Mode stray = (Mode)5;
    assert_unwritable(refl_ref_of(Mode, &stray), REFL_ERROR_RANGE, "Mode");
}

REFL_STRUCT(Packed,
    REFL_TYPE(REFL_PACKED);
    REFL_BITS(unsigned, small, 3, REFL_DEFAULT(5));
    unsigned plain : 2;
    REFL_BITS(signed int, offset, 4, REFL_OMIT_DEFAULT);
    REFL_BITS(bool, on, 1);
    REFL_BITS(signed int, level, 4, REFL_AS(Level), REFL_DEFAULT(LOW));
    REFL_PROPERTY(uint8_t, byte);
    REFL_PROPERTY(double, real);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(int[2], pair);
);

static void bit_fields_and_packed_members(void **state)
{
    (void)state;
    assert_reads(Packed, "{}",
                 "{'small':5,'on':false,'level':'LOW','byte':0,'real':0.0,'pair':[0,0]}");
    const char *all = "{'small':7,'offset':-8,'on':true,'level':'high','byte':1,'real':2.5,"
                      "'name':'x','pair':[3,4]}";
    assert_reads(Packed, all, all);
    assert_refuses(Packed, "{'small':8}", REFL_ERROR_RANGE, "small: 8 does not fit");
    assert_refuses(Packed, "{'offset':8}", REFL_ERROR_RANGE, "offset: 8 does not fit");

    Packed packed = {.plain = 3, .offset = 2};
    assert_ok(
        read_with(refl_ref_of(Packed, &packed), "{'on':true}", (refl_read_options){.merge = true}));
    assert_true(packed.plain == 3 && packed.on && packed.offset == 2 && packed.small == 0);
    assert_ok(read_json(refl_ref_of(Packed, &packed), "{}"));
    assert_true(packed.plain == 3 && !packed.on && packed.offset == 0 && packed.small == 5);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),
        cmocka_unit_test(a_char_is_read_with_either_sign),
        cmocka_unit_test(bools),
        cmocka_unit_test(reals),
        cmocka_unit_test(random_bits),
        cmocka_unit_test(a_float_is_rounded_once),
        cmocka_unit_test(long_doubles),
        cmocka_unit_test(a_locale_with_a_decimal_comma),
        cmocka_unit_test(text),
        cmocka_unit_test(long_text_with_escapes),
        cmocka_unit_test(malformed_utf8_at_every_offset),
        cmocka_unit_test(enums),
        cmocka_unit_test(flags),
        cmocka_unit_test(bit_fields_and_packed_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
