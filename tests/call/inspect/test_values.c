/// Labels, values in brief, dragging and colours.
#include "panel.h"

#include <float.h>
#include <math.h>

static void turns_names_into_words(void **state)
{
    (void)state;
    const char *pairs[][2] = {
        {"max_speed", "Max speed"},
        {"maxSpeed", "Max speed"},
        {"MAX_SPEED", "Max speed"},
        {"HTTPPort", "HTTP port"},
        {"_x__y_", "X y"},
        {"useGPU", "Use GPU"},
        {"__", "__"},
        {"uv2", "Uv2"},
        {NULL, ""},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        assert_label(refl_label_of(pairs[i][0], NULL), pairs[i][1]);
    const refl_type *form = refl_typeof(Form);
    assert_label(refl_constant_label(form, &form->constants[1]), "Full circle");
    assert_label(refl_constant_label(form, &form->constants[2]), "Crate");
    assert_label(refl_constant_label(form, NULL), "");
}

static void cuts_long_text_at_a_whole_character(void **state)
{
    (void)state;
    char text[200] = "", expected[200] = "";
    memset(text, 'x', 80);
    assert_ok(refl_set(LAMP, "notes", text));
    assert_text(LAMP, "notes", text);
    memcpy(text + 77, "\xF0\x9F\x98\x80", 5);
    snprintf(expected, sizeof expected, "%.77s...", text);
    assert_ok(refl_set(LAMP, "notes", text));
    assert_text(LAMP, "notes", expected);
    memset(text, 'x', 199);
    assert_int_equal(strlen(refl_label_of(text, NULL).text), 83);
}

static void gives_values_in_brief(void **state)
{
    (void)state;
    const char *cases[][3] = {
        {"power", "2.5", "2.5 lm"},
        {"is_on", "true", "On"},
        {"is_on", "false", "Off"},
        {"access", "0", "None"},
        {"access", "ACCESS_RUN", "Run"},
        {"access", "ACCESS_READ|ACCESS_WRITE", "Read, Write"},
        {"outline.form", "FORM_DOT", "Dot"},
        {"tint", "[1, 0.5, 0]", "#FF8000"},
        {"levels", "[1]", "1 item"},
        {"prices", "{a: 1, b: 2}", "2 items"},
        {"spare", "null", "None"},
        {"spare", "{weight: 2}", "Item"},
        {"spare", "{name: Fuse}", "Fuse"},
        {"extra", "18446744073709551615", "18446744073709551615"},
        {"kind", "Item", "Item"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ok(refl_set_text(LAMP, cases[i][0], cases[i][1]));
        assert_text(LAMP, cases[i][0], cases[i][2]);
    }
    lamp.access = (Access)9;
    lamp.outline.form = (Form)3;
    assert_text(LAMP, "access", "Read, 8");
    assert_text(LAMP, "outline.form", "3");
    assert_text(LAMP, "", "lamp");
    assert_label(refl_row_text(NULL), "");
}

static void does_not_read_through_a_reference(void **state)
{
    (void)state;
    assert_text(LAMP, "favourite", "None");
    lamp.favourite = (Item *)(uintptr_t)0x40;
    assert_text(LAMP, "favourite", "Item at 0x40");
}

REFL_STRUCT(Dials,
    REFL_PROPERTY(float, loose);
    REFL_PROPERTY(double, ratio, REFL_RANGE(0, 1), REFL_STEP(0.1));
    REFL_PROPERTY(double, far, REFL_RANGE(-5000, 5000));
    REFL_PROPERTY(int, fives, REFL_STEP(5), REFL_RANGE(-20, 20));
    REFL_PROPERTY(int8_t, small);
    REFL_PROPERTY(int64_t, wide);
    REFL_PROPERTY(uint64_t, natural, REFL_RANGE(1, UINT64_MAX - 1));
    REFL_BITS(signed, bits, 3);
    REFL_PROPERTY(float, angle, REFL_UNIT("\xC2\xB0"), REFL_STEP(oops));
    REFL_PROPERTY(bool, flag);
);

typedef struct drag {
    refl_value value;
    double distance;
} drag;

static bool drag_row(void *user, const refl_row *row)
{
    drag *it = user;
    it->value = refl_row_drag(row, it->value, it->distance);
    return true;
}

/// Whatever a drag gives must also be accepted.
static refl_value dragged(const char *path, refl_value start, double distance)
{
    Dials dials = {0};
    drag it = {start, distance};
    assert_ok(refl_inspect(refl_ref_of(Dials, &dials), path, NULL, drag_row, &it));
    assert_ok(refl_set(refl_ref_of(Dials, &dials), path, it.value));
    return it.value;
}

#define DRAG(path, start, distance) dragged(path, refl_value_of(start), distance)

static void drags_in_whole_steps_within_range_and_type(void **state)
{
    (void)state;
    assert_true(DRAG("ratio", 0.0, 0.31).real == (double)0.3);
    assert_true(DRAG("ratio", 0.5, 9).real == 1 && DRAG("ratio", 0.5, -9).real == 0);
    assert_true(DRAG("far", 0.0, -149).real == -100);
    assert_true(DRAG("loose", 0.0, 1e300).real == (double)FLT_MAX);
    assert_int_equal(DRAG("fives", 1, 8).integer, 11);
    assert_int_equal(DRAG("fives", 1, -99).integer, -20);
    assert_int_equal(DRAG("small", 100, 100).integer, 127);
    assert_int_equal(DRAG("small", 100, -1e30).integer, -128);
    assert_int_equal(DRAG("bits", 0, 99).integer, 3);
    assert_int_equal(DRAG("bits", 0, -99).integer, -4);
    assert_int_equal(DRAG("wide", INT64_MAX - 5, 2).integer, INT64_MAX - 3);
    assert_int_equal(DRAG("wide", INT64_MIN + 1, -9).integer, INT64_MIN);
    assert_int_equal(DRAG("natural", UINT64_MAX - 3, 9).natural, UINT64_MAX - 1);
    assert_int_equal(DRAG("natural", 3, -9).natural, 1);
}

static void leaves_alone_what_cannot_be_dragged(void **state)
{
    (void)state;
    assert_true(isnan(DRAG("loose", (double)NAN, 1).real));
    assert_true(DRAG("loose", 2.0, (double)INFINITY).real == 2);
    assert_int_equal(DRAG("flag", 0, 1).integer, 0);
    assert_int_equal(refl_row_drag(NULL, refl_value_int(4), 1).integer, 4);
    Dials dials = {.angle = 90};
    assert_true(look(refl_ref_of(Dials, &dials), "angle").row.step == (double)0.01);
    assert_text(refl_ref_of(Dials, &dials), "angle", "90\xC2\xB0");
    assert_int_equal(look(refl_ref_of(Dials, &dials), "natural").row.widget, REFL_WIDGET_NUMBER);
}

REFL_STRUCT(Bgra,
    REFL_TYPE(REFL_COLOR);
    REFL_PROPERTY(uint8_t, b);
    REFL_PROPERTY(uint8_t, g);
    REFL_PROPERTY(uint8_t, r);
    REFL_PROPERTY(uint8_t, a);
);

REFL_STRUCT(Palette,
    REFL_PROPERTY(Bgra, pixel);
    REFL_PROPERTY(uint32_t, packed, REFL_COLOR);
    REFL_PROPERTY(double[3], dim, REFL_COLOR, REFL_RANGE(0, 0.5));
    REFL_PROPERTY(float[2][4], pair, REFL_COLOR);
    REFL_PROPERTY(int[3], wrong, REFL_COLOR);
    REFL_PROPERTY(uint32_t, fixed, REFL_COLOR, REFL_READONLY);
);

static void reads_and_writes_colours_in_each_layout(void **state)
{
    (void)state;
    Palette palette = {0};
    const refl_ref ref = refl_ref_of(Palette, &palette);
    const float orange[4] = {2, 0.5f, -1, 0.2f};
    assert_ok(refl_set_color(ref, "pixel", orange));
    assert_memory_equal(&palette.pixel, "\x00\x80\xFF\x33", 4);
    assert_text(ref, "pixel", "#FF800033");
    assert_ok(refl_set_color(ref, "packed", orange));
    assert_int_equal(palette.packed, 0xFF800033);
    assert_text(ref, "packed", "#FF800033");
    assert_ok(refl_set_color(ref, "pair[1]", orange));
    assert_memory_equal(palette.pair[1], orange, sizeof orange);

    const float bright[4] = {0.25f, 0.25f, 1, 1};
    assert_fails(refl_set_color(ref, "dim", bright), REFL_ERROR_RANGE, "dim");
    assert_true(palette.dim[0] == 0);
    assert_fails(refl_set_color(ref, "wrong", orange), REFL_ERROR_TYPE, "not a colour");
    assert_fails(refl_set_color(ref, "fixed", orange), REFL_ERROR_READONLY, "fixed");
    assert_fails(refl_set_color(ref, "pixel", NULL), REFL_ERROR_ARGUMENT, "colour");
    assert_fails(refl_row_color(NULL, (float[4]){0}), REFL_ERROR_ARGUMENT, "row");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_names_into_words),
        lamp_test(cuts_long_text_at_a_whole_character),
        lamp_test(gives_values_in_brief),
        lamp_test(does_not_read_through_a_reference),
        cmocka_unit_test(drags_in_whole_steps_within_range_and_type),
        cmocka_unit_test(leaves_alone_what_cannot_be_dragged),
        cmocka_unit_test(reads_and_writes_colours_in_each_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
