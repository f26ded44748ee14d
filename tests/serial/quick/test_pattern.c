// The fast paths against the rules, on many JSON objects that are alike and have unknown keys.
#include "mutations.h"

REFL_STRUCT(Inner,
    REFL_PROPERTY(int, n);
);
REFL_STRUCT(Row,
    REFL_PROPERTY(int, id, REFL_OMIT_DEFAULT, REFL_FORMERLY("number"));
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(double, weight, REFL_RANGE(-1e9, 1e9), REFL_DEFAULT(2));
    REFL_PROPERTY(bool, seen);
    REFL_PROPERTY(Inner, inner);
);
REFL_VECTOR(Rows, Row);

REFL_STRUCT(Brief,
    REFL_PROPERTY(int, id);
    REFL_PROPERTY(char *, name, REFL_OWNED);
);
REFL_VECTOR(Briefs, Brief);

// In these, # stands for any number, % for a natural one, $ for a string and ? for a bool.
// clang-format off
static const char *const members[] = {
    "\"id\":%", "\"name\":$", "\"weight\":#", "\"seen\":?", "\"inner\":{\"a\":#,\"n\":%}",
    "\"a\":#", "\"b\": #", "\"c\":$", "\"d\":?", "\"e\":null", "\"f\":[#,#,{\"g\":$}]", "\"h\":{}",
    "\"i\":{\"x\":#,\"y\":{\"z\":#} }", "\"j, with a comma\":%", "\"k\\u00e9\":#", "\"l\":{\"m\" :1}",
    "\"a key that takes up more than two of the pieces that a pattern is made of\":#",
};
// clang-format on

static void append_digits(randomness *r, refl_buffer *text, size_t most)
{
    for (size_t count = 1 + random_below(r, most); count > 0; count--)
        assert_ok(refl_buffer_append(text, &"123456789"[random_below(r, 9)], 1));
}

static void append_number(randomness *r, refl_buffer *text)
{
    append_text(text, random_below(r, 2) ? "-" : "");
    if (random_below(r, 4))
        append_digits(r, text, 6);
    else
        append_text(text, "0");
    if (random_below(r, 3)) {
        append_text(text, ".");
        append_digits(r, text, random_below(r, 30) ? 9 : 40);
    }
    append_text(text, random_below(r, 30) ? "" : "e-2");
}

static void append_filled(randomness *r, refl_buffer *text, const char *outline)
{
    static const char *const strings[] = {
        "\"\"",     "\"plain\"",
        "\"a, b\"", "\"\\\"\xC3\xA9\"",
        "null",     "\"one that is too long to be taken at a glance\""};
    for (; *outline; outline++) {
        if (*outline == '#')
            append_number(r, text);
        else if (*outline == '%')
            append_digits(r, text, 8);
        else if (*outline == '$')
            append_text(text, ONE_OF(r, strings));
        else if (*outline == '?')
            append_text(text, random_below(r, 2) ? "true" : "false");
        else
            assert_ok(refl_buffer_append(text, outline, 1));
    }
}

static refl_buffer random_outline(randomness *r)
{
    static const char *const gaps[] = {"", "", " ", "\n    ", "\r\n\t"};
    const size_t count = sizeof members / sizeof *members;
    const size_t stride = 1 + random_below(r, count - 1); // `count` is prime
    const char *gap = ONE_OF(r, gaps);
    refl_buffer outline = {0};
    for (size_t i = 0, left = 1 + random_below(r, count); left > 0; left--) {
        append_text(&outline, outline.size ? "," : "{");
        append_text(&outline, gap);
        append_text(&outline, members[(i += stride) % count]);
    }
    append_text(&outline, gap);
    append_text(&outline, "}");
    return outline;
}

static refl_buffer list_of(randomness *r, const char *outline, size_t count)
{
    refl_buffer text = {0};
    for (size_t i = 0; i < count || text.size < 1400; i++) {
        append_text(&text, i ? "," : "[");
        append_filled(r, &text, outline);
    }
    append_text(&text, "]");
    return text;
}

static refl_status compare(const refl_type *type, const refl_buffer *text, size_t max_depth)
{
    return read_both_ways(false, (refl_ref){type, NULL}, (refl_string){text->data, text->size},
                          (refl_read_options){.ignore_unknown = true, .max_depth = max_depth});
}

static void mutations_agree(void **state)
{
    (void)state;
    randomness r = {.seed = 1};
    size_t good = 0;
    for (size_t round = 0; round < scaled(900); round++) {
        refl_buffer outline = random_outline(&r);
        refl_buffer text = list_of(&r, outline.data, 12);
        const refl_type *type = round % 2 ? refl_typeof(Rows) : refl_typeof(Briefs);
        if (round % 9 == 0)
            assert_ok(compare(type, &text, 0));
        mutate_bytes(&r, false, &text);
        good += compare(type, &text, round % 16 ? 0 : 2 + random_below(&r, 3)) == REFL_OK;
        refl_buffer_free(&text);
        refl_buffer_free(&outline);
    }
    assert_in_range(good, scaled(150), scaled(700));
}

/// Every text of up to four of these characters, in the place of a number that is skipped.
static void skipped_numbers_are_checked(void **state)
{
    (void)state;
    static const char characters[] = "-01.e";
    randomness r = {.seed = 2};
    size_t good = 0;
    for (size_t pick = 0; pick < 1 + 5 + 25 + 125 + 625; pick++) {
        char number[8] = "";
        for (size_t i = 0, rest = pick; rest > 0; rest = (rest - 1) / 5)
            number[i++] = characters[(rest - 1) % 5];
        refl_buffer text = list_of(&r, "{\"a\":7,\"b\":7,\"id\":1,\"c\":7}", 0);
        const char *place = strchr(text.data + 500 + pick % 28, '7');
        splice(&text, (size_t)(place - text.data), 1, refl_string_of(number));
        good += compare(refl_typeof(Briefs), &text, 0) == REFL_OK;
        refl_buffer_free(&text);
    }
    // Without a sign: 16 integers, 16 with a point and 20 with an exponent. With one: 8, 4 and 4.
    assert_int_equal(good, 16 + 16 + 20 + 8 + 4 + 4);
}

static void a_change_of_pattern_is_followed(void **state)
{
    (void)state;
    randomness r = {.seed = 3};
    refl_buffer text = {0};
    for (size_t kind = 0; kind < 12; kind++) {
        refl_buffer outline = random_outline(&r);
        for (size_t i = 0; i < 150; i++) {
            append_text(&text, text.size ? "," : "[");
            append_filled(&r, &text, outline.data);
        }
        refl_buffer_free(&outline);
    }
    append_text(&text, "]");
    assert_ok(compare(refl_typeof(Rows), &text, 0));
    refl_buffer_free(&text);
}

static void objects_too_large_for_a_pattern_agree(void **state)
{
    (void)state;
    randomness r = {.seed = 4};
    for (size_t count = 75; count < 85; count++) {
        refl_buffer outline = {0};
        append_text(&outline, "{");
        for (size_t i = 0; i < count; i++)
            append_text(&outline, "\"a\":%,");
        append_text(&outline, "\"name\":$,\"b\":0,\"id\":%}");
        refl_buffer text = list_of(&r, outline.data, 8);
        assert_ok(compare(refl_typeof(Briefs), &text, 0));
        refl_buffer_free(&text);
        refl_buffer_free(&outline);
    }
}

static void truncations_agree(void **state)
{
    (void)state;
    randomness r = {.seed = 5};
    refl_buffer text = list_of(&r, "{\"a\":#,\"name\":$,\"c\":$,\"i\":{\"x\":#},\"id\":%}", 0);
    for (const size_t least = text.size - 300; --text.size > least;)
        assert_int_not_equal(compare(refl_typeof(Briefs), &text, 0), REFL_OK);
    refl_buffer_free(&text);
}

static void readers_run_out_of_memory_alike(void **state)
{
    (void)state;
    randomness r = {.seed = 6};
    refl_buffer text = list_of(&r, "{\"a\":#,\"name\":\"x\",\"id\":%}", 0);
    assert_ok(compare(refl_typeof(Briefs), &text, 0));
    refl_status status = REFL_ERROR_MEMORY;
    for (size_t nth = 1; status == REFL_ERROR_MEMORY; nth++) {
        refl_buffer logs[2] = {{0}};
        for (int quick = 0; quick < 2; quick++) {
            const size_t before = live_blocks();
            Briefs briefs = {0};
            fail_allocation(nth, true);
            status = refl_json_read_as(quick, refl_ref_of(Briefs, &briefs), text.data, text.size,
                                       &(refl_read_options){.ignore_unknown = true});
            allocations_recover();
            assert_int_equal(briefs.count > 0, status == REFL_OK);
            refl_fini(refl_ref_of(Briefs, &briefs));
            assert_int_equal(live_blocks(), before);
            append_outcome(&logs[quick], status);
        }
        assert_same_logs(logs, refl_string_of("the list"));
    }
    assert_ok(status);
    refl_buffer_free(&text);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mutations_agree),
        cmocka_unit_test(skipped_numbers_are_checked),
        cmocka_unit_test(a_change_of_pattern_is_followed),
        cmocka_unit_test(objects_too_large_for_a_pattern_agree),
        cmocka_unit_test(truncations_agree),
        cmocka_unit_test(readers_run_out_of_memory_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
