/// Going back to defaults, adding to maps, and calling methods with typed text.
#include "panel.h"

static void resets_each_kind_of_member(void **state)
{
    (void)state;
    const char *edits[][2] = {
        {"power", "9"},
        {"title", "torch"},
        {"position", "{5, 5}"},
        {"position.y", "7"},
        {"tint", "[0, 0, 0]"},
        {"is_on", "true"},
        {"mode", "1"},
        {"access", "ACCESS_RUN"},
        {"notes", "long"},
        {"outline.radius", "3"},
        {"outline", "{form: FORM_BOX}"},
        {"items", "[{name: a}]"},
        {"prices", "{a: 1}"},
        {"slots[3]", "0"},
        {"slots", "[0, 0, 0, 0, 0]"},
        {"spare", "{name: a}"},
        {"extra", "[1]"},
        {"kind", "Item"},
        {"watts", "60"},
    };
    const size_t count = sizeof edits / sizeof *edits;
    assert_ok(refl_reset(LAMP, "watts"));
    const refl_ref fresh = refl_clone(LAMP);
    for (size_t i = 0; i < count; i++) {
        assert_true(look(LAMP, edits[i][0]).is_default);
        assert_ok(refl_set_text(LAMP, edits[i][0], edits[i][1]));
        assert_false(look(LAMP, edits[i][0]).is_default || look(LAMP, "").is_default);
        assert_ok(refl_reset(LAMP, edits[i][0]));
        assert_true(refl_equal(LAMP, fresh));
    }
    for (size_t i = 0; i < count; i++)
        assert_ok(refl_set_text(LAMP, edits[i][0], edits[i][1]));
    assert_ok(refl_reset(LAMP, ""));
    assert_true(refl_equal(LAMP, fresh));
    assert_int_equal(lamp.kept_watts, 40);
    refl_delete(fresh);
}

static void an_element_goes_back_to_the_defaults_of_its_type(void **state)
{
    (void)state;
    assert_ok(refl_set_text(LAMP, "items", "[{name: Rope, weight: 4}]"));
    assert_ok(refl_reset(LAMP, "items[0]"));
    assert_null(lamp.items.items[0].name);
    assert_int_equal(lamp.items.items[0].weight, 1);
}

static void a_reset_spares_what_a_panel_cannot_edit(void **state)
{
    (void)state;
    lamp.secret = 3;
    lamp.maker.weight = 4;
    lamp.motto = "shine";
    lamp.power = 1;
    assert_ok(refl_reset(LAMP, ""));
    assert_true(lamp.power == 2.5f && lamp.secret == 3 && lamp.maker.weight == 4);
    assert_string_equal(lamp.motto, "shine");
    assert_fails(refl_reset(LAMP, "maker.weight"), REFL_ERROR_READONLY, "Lamp.maker.weight");
    assert_ok(refl_set_text(LAMP, "extra", "[1]"));
    assert_fails(refl_reset(LAMP, "extra[0]"), REFL_ERROR_STATE, "no default");
    assert_true(refl_row_is_default(NULL));
}

REFL_STRUCT(Shelf,
    REFL_PROPERTY(Outline, outline, REFL_DEFAULT({.form = FORM_BOX, .size = {3, 4}}));
    REFL_PROPERTY(Item, item, REFL_DEFAULT({"tin", 6}));
    REFL_PROPERTY(const refl_type *, kind, REFL_DEFAULT("Item"));
    REFL_BITS(unsigned, bits, 2);
    REFL_PROPERTY(char[4], code);
    REFL_PROPERTY(Item *, chosen);
);

static void the_outermost_default_counts(void **state)
{
    (void)state;
    const refl_ref shelf = refl_new(refl_typeof(Shelf));
    const refl_ref fresh = refl_clone(shelf);
    assert_true(look(shelf, "").is_default);
    assert_ok(refl_set_text(shelf, "",
                            "{outline: {form: FORM_DOT}, item: {name: x, weight: 1}, "
                            "kind: null, bits: 2, code: ab}"));
    assert_ok(refl_set(shelf, "chosen", refl_at(shelf, "item")));
    assert_ok(refl_reset(shelf, "item.weight"));
    assert_text(shelf, "item.weight", "6");
    assert_ok(refl_reset(shelf, ""));
    assert_true(refl_equal(shelf, fresh));
    refl_delete(shelf);
    refl_delete(fresh);
}

static void adds_entries_under_typed_keys(void **state)
{
    (void)state;
    assert_ok(refl_add_entry(LAMP, "prices", "a \"b\""));
    assert_non_null(refl_map_find(Prices, &lamp.prices, "a \"b\""));
    assert_ok(refl_add_entry(LAMP, "stock", "FORM_BOX"));
    assert_non_null(refl_map_find(Stock, &lamp.stock, FORM_BOX));
    assert_ok(refl_add_entry(LAMP, "floors", "-0x10"));
    assert_int_equal(refl_map_find(Floors, &lamp.floors, -16)->weight, 1);
    assert_fails(refl_add_entry(LAMP, "floors", "-16"), REFL_ERROR_STATE, "has that key already");
    assert_int_not_equal(refl_add_entry(LAMP, "floors", "top"), REFL_OK);
    assert_fails(refl_add_entry(LAMP, "items", "a"), REFL_ERROR_TYPE, "not a map");
    assert_fails(refl_add_entry(LAMP, "prices", NULL), REFL_ERROR_ARGUMENT, "text");
    assert_int_equal(refl_length(LAMP, "floors"), 1);
}

REFL_METHOD(Item, float, grow, REFL_PARAM(int, by, REFL_DEFAULT(2), REFL_RANGE(0, 9)))
{
    self->weight += by;
    return (float)self->weight / 10;
}

REFL_CONST_METHOD(Item, Form, measure, REFL_PARAM(const char *, unit),
                  REFL_PARAM(const Point *, from), REFL_PARAM(int *, length, REFL_OUT))
{
    *length = self->weight + (int)strlen(unit) + (from ? (int)from->x : 0);
    return FORM_BOX;
}

REFL_STATIC_METHOD(Item, Point, origin)
{
    return (Point){1, 2};
}

REFL_METHOD(Item, void, drop, REFL_HIDDEN)
{
    self->weight = 0;
}

REFL_METHOD(Item, Item *, itself)
{
    return self;
}

REFL_TYPE_CONSTANT(Item, int, HEAVY, 9);

static refl_buffer said;

static refl_status call(const char *path, const char *method, const char *first, const char *second)
{
    const char *texts[] = {first, second};
    said.size = 0;
    return refl_call_text(LAMP, path, refl_find_method(refl_typeof(Item), method), texts,
                          second ? 2 : first != NULL, &said);
}

static void calls_methods_with_typed_arguments(void **state)
{
    (void)state;
    assert_non_null(refl_append(LAMP, "items").ptr);
    assert_ok(call("items[0]", "grow", NULL, NULL));
    assert_string_equal(said.data, "0.3");
    assert_ok(call("items[0]", "grow", "4", NULL));
    assert_int_equal(lamp.items.items[0].weight, 7);
    assert_ok(call("maker", "measure", "cm", "{x: 10}"));
    assert_string_equal(said.data, "FORM_BOX, length = 13");
    assert_ok(call("maker", "measure", "", "null"));
    assert_string_equal(said.data, "FORM_BOX, length = 1");
    assert_ok(call("maker", "origin", NULL, NULL));
    assert_string_equal(said.data, "{x: 1.0, y: 2.0}");
    assert_ok(call("items[0]", "drop", NULL, NULL));
    assert_int_equal(said.size + (size_t)lamp.items.items[0].weight, 0);
    assert_ok(call("items[0]", "itself", NULL, NULL));
    assert_non_null(strstr(said.data, "Item"));
}

static void refuses_a_call_that_does_not_fit(void **state)
{
    (void)state;
    assert_non_null(refl_append(LAMP, "items").ptr);
    assert_fails(call("items[0]", "grow", "10", NULL), REFL_ERROR_RANGE, "by");
    assert_fails(call("items[0]", "grow", "1.5", NULL), REFL_ERROR_RANGE, "by");
    assert_fails(call("items[0]", "grow", "1", "2"), REFL_ERROR_ARGUMENT, "at most 1");
    assert_fails(call("items[0]", "measure", NULL, NULL), REFL_ERROR_ARGUMENT, "unit");
    assert_fails(call("items[0]", "missing", NULL, NULL), REFL_ERROR_ARGUMENT, "method");
    assert_fails(call("maker", "grow", NULL, NULL), REFL_ERROR_READONLY, "Lamp.maker");
    assert_fails(call("bulb", "grow", NULL, NULL), REFL_ERROR_READONLY, "Lamp.bulb");
    assert_fails(call("position", "grow", NULL, NULL), REFL_ERROR_TYPE, "Point");
    assert_int_equal(lamp.items.items[0].weight + lamp.maker.weight, 2);
}

REFL_STRUCT(Tool,
    REFL_BASE(Item, item);
);

/// Gives the names of the row's methods and types.
static bool name_choices(void *user, const refl_row *row)
{
    const refl_function *methods[8];
    const refl_type *types[8];
    const size_t method_count = refl_row_methods(row, methods, 8);
    const size_t count = method_count + refl_row_types(row, types, 8);
    assert_int_equal(refl_row_methods(row, NULL, 0) + refl_row_types(row, NULL, 0), count);
    char *text = user;
    for (size_t i = 0; i < count; i++)
        text += snprintf(text, 16, "%s ", method_count ? methods[i]->name : types[i]->name);
    return true;
}

static void lists_the_methods_and_types_on_offer(void **state)
{
    (void)state;
    assert_non_null(refl_append(LAMP, "items").ptr);
    const char *cases[][2] = {{"items[0]", "grow measure origin itself "},
                              {"maker", "measure origin "},
                              {"kind", "Item Tool "},
                              {"spare", "Item "},
                              {"power", ""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char names[128] = "";
        assert_ok(refl_inspect(LAMP, cases[i][0], NULL, name_choices, names));
        assert_string_equal(names, cases[i][1]);
    }
}

static bool name_choices_of_parts(void *user, const refl_row *row)
{
    return refl_row_parts(row, NULL, name_choices, user) == REFL_OK;
}

static void a_search_finds_methods(void **state)
{
    (void)state;
    char names[128] = "";
    assert_non_null(refl_append(LAMP, "items").ptr);
    assert_ok(refl_inspect(LAMP, "items", "GRO", name_choices_of_parts, names));
    assert_string_equal(names, "grow ");
}

REFL_STRUCT(Door,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(char[8], label);
    REFL_PROPERTY(struct Door *, twin);
    REFL_PROPERTY(float *, width, REFL_OWNED, REFL_RANGE(0, 4));
    REFL_PROPERTY(Shelf, shelf, REFL_DEFAULT({.bits = 3}));
);

REFL_METHOD(Door, void, knock, REFL_PARAM(const char **, answer, REFL_OUT))
{
    *answer = self->label;
}

static void edits_objects(void **state)
{
    (void)state;
    refl_world *world = refl_world_new();
    Door *front = refl_spawn(world, Door), *back = refl_spawn(world, Door);
    const refl_ref door = refl_ref_of(Door, front);
    strcpy(back->label, "back");
    front->twin = back;
    assert_text(door, "twin", "back");
    assert_ok(refl_reset(door, "twin"));
    assert_null(front->twin);
    assert_fails(refl_reset(door, ""), REFL_ERROR_STATE, "no default");

    assert_non_null(refl_emplace(door, "width", NULL).ptr);
    assert_int_equal(look(door, "width").row.widget, REFL_WIDGET_SLIDER);
    assert_ok(refl_set(door, "width", 1.5));
    assert_ok(refl_set_text(door, "width", "2.5"));
    assert_text(door, "width", "2.5");
    front->shelf.bits = 0;
    assert_ok(refl_reset(door, "shelf.bits"));
    assert_int_equal(front->shelf.bits, 3);

    char names[128] = "";
    assert_ok(refl_check_functions());
    assert_ok(refl_inspect(door, "", NULL, name_choices, names));
    assert_string_equal(names, "knock ");
    said.size = 0;
    assert_ok(refl_call_text(refl_ref_of(Door, back), "", refl_find_method(door.type, "knock"),
                             NULL, 0, &said));
    assert_string_equal(said.data, "answer = back");
    refl_world_free(world);
}

typedef struct attempt {
    int which;
    refl_ref before;
} attempt;

static void prepare(void *state)
{
    assert_ok(refl_init(LAMP));
    assert_ok(refl_set_text(LAMP, "", "{notes: old, items: [{name: a}], prices: {a: 1}}"));
    ((attempt *)state)->before = refl_clone(LAMP);
}

static refl_status edit(void *state)
{
    switch (((attempt *)state)->which) {
    case 0:
        return refl_reset(LAMP, "");
    case 1:
        return refl_set_color(LAMP, "tint", ((float[4]){0, 0, 1, 1}));
    case 2:
        return refl_add_entry(LAMP, "floors", "3");
    default:
        return call("maker", "measure", "cm", "{x: 10}");
    }
}

static void check_edit(void *state, bool succeeded)
{
    const attempt *it = state;
    assert_int_equal(refl_equal(LAMP, it->before), !succeeded || it->which == 3);
    if (it->which == 0 && succeeded)
        assert_true(look(LAMP, "").is_default);
    if (it->which == 3)
        assert_int_equal(said.size, succeeded ? strlen("FORM_BOX, length = 13") : 0);
}

static void clean_up(void *state)
{
    refl_delete(((attempt *)state)->before);
    refl_fini(LAMP);
    refl_buffer_free(&said);
}

static void survives_every_failure_of_the_allocator(void **state)
{
    (void)state;
    refl_buffer_free(&said);
    for (attempt it = {0}; it.which < 4; it.which++)
        assert_true(run_sweep((sweep){prepare, edit, check_edit, clean_up, &it}) > 0);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        lamp_test(resets_each_kind_of_member),
        lamp_test(an_element_goes_back_to_the_defaults_of_its_type),
        lamp_test(a_reset_spares_what_a_panel_cannot_edit),
        cmocka_unit_test(the_outermost_default_counts),
        lamp_test(adds_entries_under_typed_keys),
        lamp_test(calls_methods_with_typed_arguments),
        lamp_test(refuses_a_call_that_does_not_fit),
        lamp_test(a_search_finds_methods),
        lamp_test(lists_the_methods_and_types_on_offer),
        cmocka_unit_test(edits_objects),
        cmocka_unit_test(survives_every_failure_of_the_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
