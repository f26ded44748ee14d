/// The rarer rows, hints and mistakes.
#include "panel.h"

typedef struct Odd Odd;
static const char *get_word(const Odd *self);
static void set_word(Odd *self, const char *word);
static const refl_type *get_kind(const Odd *self);
static void set_kind(Odd *self, const refl_type *kind);

REFL_ENUM(Fruit, REFL_CONSTANT(APPLE), REFL_CONSTANT(APRICOT));
REFL_FLAGS(Marks, REFL_CONSTANT(NO_MARK) = 0, REFL_CONSTANT(TICK) = 1, REFL_CONSTANT(STAR) = 2);
REFL_STRUCT(Single, REFL_PROPERTY(int, x););
REFL_STRUCT(Masked, REFL_PROPERTY(int, x); REFL_PROPERTY(int, y, REFL_HIDDEN););
REFL_STRUCT(Tagged, REFL_PROPERTY(int, x); REFL_PROPERTY(int, y, REFL_WHEN(x, 0)););
REFL_STRUCT(Named,
    REFL_PROPERTY(int, name);
    REFL_PROPERTY(char[4], title, REFL_HIDDEN, REFL_DEFAULT("no"));
    REFL_PROPERTY(char[4], label);
);
REFL_STRUCT(Tint, REFL_PROPERTY(float, first); REFL_PROPERTY(float, second);
    REFL_PROPERTY(float, third););

REFL_STRUCT(Odd,
    REFL_PROPERTY(Single, single);
    REFL_PROPERTY(Masked, masked);
    REFL_PROPERTY(Tagged, tagged);
    REFL_PROPERTY(Named, named, REFL_UNIT("m"));
    REFL_PROPERTY(int[1], lonely);
    REFL_PROPERTY(int, fixed, REFL_RANGE(3, 3), REFL_DEFAULT(3));
    REFL_PROPERTY(bool, on, REFL_UNIT("m"));
    REFL_PROPERTY(Fruit, fruit);
    REFL_PROPERTY(Marks, marks);
    REFL_PROPERTY(Tint, tint, REFL_COLOR);
    REFL_PROPERTY(uint16_t, no_color, REFL_COLOR);
    REFL_PROPERTY(uint16_t[3], no_channels, REFL_COLOR);
    REFL_PROPERTY(int64_t, wide, REFL_RANGE(-1e30, 1e30));
    REFL_PROPERTY(uint8_t, byte, REFL_RANGE(-2.5, 7.5));
    REFL_PROPERTY(int8_t, small, REFL_RANGE(-2.5, 7.5));
    REFL_PROPERTY(float, vast, REFL_RANGE(-1e300, 1e300));
    REFL_PROPERTY(const refl_type *, none, REFL_DEFAULT(NULL));
    REFL_PROPERTY(const refl_type *, any_type);
    REFL_PROPERTY(Item *, sealed, REFL_OWNED, REFL_READONLY);
    REFL_PROPERTY(const char *[2], mottos);
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(int *, borrowed, REFL_COUNT(count));
    REFL_ACCESSOR(const char *, word, get_word, set_word, REFL_DEFAULT("yes"));
    REFL_ACCESSOR(const refl_type *, kind, get_kind, set_kind, REFL_DEFAULT("Item"));
    union {
        REFL_PROPERTY(int, number, REFL_DEFAULT(6));
        REFL_PROPERTY(Item *, pointer);
    };
    char kept_word[8];
    const refl_type *kept_kind;
);

static const char *get_word(const Odd *self)
{
    return self->kept_word;
}

static void set_word(Odd *self, const char *word)
{
    memmove(self->kept_word, word, strlen(word) + 1);
}

static const refl_type *get_kind(const Odd *self)
{
    return self->kept_kind;
}

static void set_kind(Odd *self, const refl_type *kind)
{
    self->kept_kind = kind;
}

REFL_METHOD(Odd, Single *, find, REFL_PARAM(int *, found, REFL_OUT))
{
    *found = 1;
    return &self->single;
}

REFL_METHOD(Odd, Single, copy)
{
    return self->single;
}

static Odd odd;
#define ODD refl_ref_of(Odd, &odd)

static int make_odd(void **state)
{
    (void)state;
    return (int)refl_init(ODD);
}

static int free_odd(void **state)
{
    (void)state;
    return (int)refl_fini(ODD);
}

static void a_hint_that_does_not_suit_is_ignored(void **state)
{
    (void)state;
    const struct {
        const char *path;
        refl_widget widget;
    } cases[] = {
        {"single", REFL_WIDGET_STRUCT},      {"masked", REFL_WIDGET_STRUCT},
        {"tagged", REFL_WIDGET_STRUCT},      {"lonely", REFL_WIDGET_LIST},
        {"fixed", REFL_WIDGET_NUMBER},       {"no_color", REFL_WIDGET_NUMBER},
        {"no_channels", REFL_WIDGET_VECTOR}, {"tint", REFL_WIDGET_COLOR},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(look(ODD, cases[i].path).row.widget, cases[i].widget);
    assert_text(ODD, "on", "Off");
    assert_ok(refl_set_color(ODD, "tint", ((float[]){1, 0, 0.5F, 1})));
    assert_true(odd.tint.first == 1 && odd.tint.third == 0.5F);
    assert_false(look(ODD, "borrowed").row.resizable);
    odd.sealed = refl_new(refl_typeof(Item)).ptr;
    assert_false(look(ODD, "sealed").row.optional);
}

static void odd_values_still_have_a_text(void **state)
{
    (void)state;
    assert_text(ODD, "named", "Named");
    strcpy(odd.named.label, "yes");
    assert_text(ODD, "named", "yes");
    assert_text(ODD, "fruit", "Apple");
    odd.fruit = (Fruit)5;
    assert_text(ODD, "fruit", "5");
    odd.marks = (Marks)3;
    assert_text(ODD, "marks", "Tick, Star");
    odd.marks = (Marks)8;
    assert_text(ODD, "marks", "8");

    const refl_type *form = refl_typeof(Form);
    assert_label(refl_constant_label(form, refl_typeof(Fruit)->constants), "Apple");
    assert_label(refl_constant_label(form, NULL), "");
    assert_label(refl_constant_label(refl_typeof(int), form->constants), "");

    refl_value value = refl_value_instance(ODD);
    assert_non_null(strstr(look(refl_value_ref(&value), "").text.text, "Odd at 0x"));
}

static void a_long_text_is_cut_once(void **state)
{
    (void)state;
    char name[200] = "";
    for (size_t i = 0; i + 1 < sizeof name; i++)
        name[i] = i % 2 ? '_' : 'a';
    const refl_label label = refl_label_of(name, NULL);
    assert_int_equal(strlen(label.text), 83);
    assert_string_equal(label.text + 78, "a ...");
}

static refl_value dragged(const char *path, refl_value start, double distance)
{
    const seen row = look(ODD, path);
    return refl_row_drag(&row.row, start, distance);
}

static void a_drag_stops_where_the_range_or_the_type_does(void **state)
{
    (void)state;
    const refl_value zero = refl_value_int(0);
    assert_true(dragged("wide", zero, -1e40).integer == INT64_MIN);
    assert_true(dragged("wide", refl_value_uint(UINT64_MAX), 0).integer == INT64_MAX);
    assert_true(dragged("byte", zero, -9).integer == 0 && dragged("byte", zero, 9).integer == 7);
    assert_true(dragged("small", zero, -9).integer == -2);
    assert_true(dragged("vast", zero, 1e200).real == (double)__FLT_MAX__);
    assert_true(dragged("vast", zero, -1e200).real == (double)-__FLT_MAX__);
    assert_int_equal(dragged("byte", refl_value_string("x"), 1).kind, REFL_VALUE_STRING);
}

static void accessors_of_any_type_go_back_to_their_defaults(void **state)
{
    (void)state;
    const char *edits[][2] = {{"word", "no"},  {"word", "yet"}, {"kind", "Odd"},
                              {"none", "Odd"}, {"number", "7"}, {"named.label", "a"}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_true(look(ODD, "").is_default);
        assert_ok(refl_set_text(ODD, edits[i][0], edits[i][1]));
        assert_false(look(ODD, "").is_default || look(ODD, edits[i][0]).is_default);
        assert_ok(refl_reset(ODD, ""));
    }
    assert_true(odd.kept_kind == refl_typeof(Item) && odd.number == 6 && !odd.none);
    assert_string_equal(odd.kept_word, "yes");
    assert_fails(refl_reset(ODD, "mottos"), REFL_ERROR_STATE, "no default");
}

static void any_type_can_be_chosen_without_a_base(void **state)
{
    (void)state;
    const seen row = look(ODD, "any_type");
    assert_int_equal(refl_row_types(&row.row, NULL, 0), refl_list_types(NULL, NULL, 0));
    assert_true(refl_row_types(NULL, NULL, 0) == 0 && refl_row_methods(NULL, NULL, 0) == 0);
    const seen whole = look(ODD, "");
    assert_int_equal(refl_row_methods(&whole.row, NULL, 0), 2);
    fail_allocation(1, true);
    const size_t count = refl_row_types(&row.row, NULL, 0) + refl_row_methods(&whole.row, NULL, 0);
    assert_true(allocations_recover() && count == 0);
    assert_error(REFL_ERROR_MEMORY, "memory");
}

static void a_call_shows_what_it_gives(void **state)
{
    (void)state;
    const refl_function *copy = refl_find_method(ODD.type, "copy");
    refl_buffer out = {0};
    assert_fails(refl_call_text(ODD, "", copy, NULL, 0, NULL), REFL_ERROR_ARGUMENT, "the output");
    assert_fails(refl_call_text(ODD, "", copy, NULL, 1, &out), REFL_ERROR_ARGUMENT, "the list");
    assert_ok(refl_call_text(ODD, "", copy, NULL, 0, &out));
    assert_string_equal(out.data, "{x: 0}");
    out.size = 0;
    assert_ok(refl_call_text(ODD, "", refl_find_method(ODD.type, "find"), NULL, 0, &out));
    assert_non_null(strstr(out.data, "found = 1"));
    refl_buffer_free(&out);
}

REFL_MAP(Large, uint64_t, int);

static bool keep_part(void *user, const refl_row *row)
{
    assert_ok(refl_row_parts(row, NULL, keep_row, user));
    return true;
}

static void a_key_may_be_huge_or_hold_a_nul(void **state)
{
    (void)state;
    Large large = {0};
    Prices prices = {0};
    seen part = {0};
    assert_non_null(refl_map_put(Large, &large, UINT64_MAX));
    assert_ok(refl_inspect(refl_ref_of(Large, &large), "", NULL, keep_part, &part));
    assert_string_equal(part.row.label.text, "18446744073709551615");
    assert_non_null(refl_put(refl_ref_of(Prices, &prices), "", refl_value_text("a\0b", 3)).ptr);
    assert_ok(refl_inspect(refl_ref_of(Prices, &prices), "", NULL, keep_part, &part));
    assert_true(!part.row.removable && strstr(part.text.text, "its key has a NUL"));
    assert_ok(refl_map_clear(Large, &large));
    assert_ok(refl_map_clear(Prices, &prices));
}

static size_t rows_seen;

static bool open_all(void *status, const refl_row *row)
{
    rows_seen++;
    if (row->widget >= REFL_WIDGET_VECTOR && *(refl_status *)status == REFL_OK) {
        const refl_status inner = refl_row_parts(row, NULL, open_all, status);
        *(refl_status *)status = inner != REFL_OK ? inner : *(refl_status *)status;
    }
    return true;
}

/// A path takes memory only as it grows, so the length of a key decides which step needs more.
static void a_visit_without_memory_shows_all_rows_or_fails(void **state)
{
    (void)state;
    char key[260] = "";
    for (size_t length = 225; length < sizeof key; length++) {
        refl_value root = {0};
        memset(key, 'k', length);
        assert_ok(refl_value_new_map(&root));
        const refl_ref inner = refl_put(root.ref, "", key);
        assert_ok(refl_value_new(inner.ptr, refl_typeof(Lamp)));
        assert_ok(refl_set_text(inner, "prices", "{'a\"b': 1}"));
        size_t all = 0;
        bool starved = true;
        for (size_t nth = 0; starved; nth++) {
            refl_status status = REFL_OK;
            rows_seen = 0;
            fail_allocation(nth ? nth : 100000, true);
            const refl_status outer = refl_inspect(root.ref, "", NULL, open_all, &status);
            starved = allocations_recover() || nth == 0;
            all = nth ? all : rows_seen;
            assert_true(outer == REFL_ERROR_MEMORY || status == REFL_ERROR_MEMORY ||
                        (rows_seen == all && all > 30));
        }
        refl_value_fini(&root);
    }
}

#define odd_test(test) cmocka_unit_test_setup_teardown(test, make_odd, free_odd)

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        odd_test(a_hint_that_does_not_suit_is_ignored),
        odd_test(odd_values_still_have_a_text),
        cmocka_unit_test(a_long_text_is_cut_once),
        odd_test(a_drag_stops_where_the_range_or_the_type_does),
        odd_test(accessors_of_any_type_go_back_to_their_defaults),
        odd_test(any_type_can_be_chosen_without_a_base),
        odd_test(a_call_shows_what_it_gives),
        cmocka_unit_test(a_key_may_be_huge_or_hold_a_nul),
        cmocka_unit_test(a_visit_without_memory_shows_all_rows_or_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
