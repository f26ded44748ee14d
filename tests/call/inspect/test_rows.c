/// Which rows a value has, in what order, and what a search leaves of them.
#include "panel.h"

/// The paths of a row's parts, each followed by a space.
typedef struct listing {
    char text[1024];
    size_t count, stop_after;
    refl_page *page;
    bool deep;
    refl_status status;
} listing;

static bool list_parts(void *user, const refl_row *row);

static bool list_row(void *user, const refl_row *row)
{
    listing *list = user;
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s ", row->path,
             row->matches ? "" : "?");
    if (list->deep)
        list_parts(list, row);
    return ++list->count != list->stop_after;
}

static bool list_parts(void *user, const refl_row *row)
{
    listing *list = user;
    const refl_status status = refl_row_parts(row, list->page, list_row, list);
    if (status != REFL_OK)
        list->status = status;
    return true;
}

static const char *parts(listing list, refl_ref ref, const char *path, const char *search)
{
    static listing last;
    last = list;
    assert_ok(refl_inspect(ref, path, search, list_parts, &last));
    assert_ok(last.status);
    return last.text;
}

#define assert_parts(ref, path, expected) \
    assert_string_equal(parts((listing){0}, ref, path, NULL), expected)
#define assert_finds(search, expected) \
    assert_string_equal(parts((listing){.deep = true}, LAMP, "", search), expected)

static void groups_members_by_category_and_leaves_out_hidden_ones(void **state)
{
    (void)state;
    assert_parts(LAMP, "",
                 "title maker is_on mode access notes motto outline items levels prices stock "
                 "floors slots spare favourite extra kind watts bulb power tint position ");
    assert_int_equal(look(LAMP, "secret").row.widget, REFL_WIDGET_NUMBER);
    assert_string_equal(parts((listing){.stop_after = 2}, LAMP, "", NULL), "title maker ");
    assert_parts(LAMP, "power", "");
}

static void chooses_a_widget_for_each_kind(void **state)
{
    (void)state;
    const struct {
        const char *path;
        refl_widget widget;
    } rows[] = {
        {"", REFL_WIDGET_STRUCT},         {"power", REFL_WIDGET_SLIDER},
        {"title", REFL_WIDGET_TEXT},      {"position", REFL_WIDGET_VECTOR},
        {"tint", REFL_WIDGET_COLOR},      {"is_on", REFL_WIDGET_CHECKBOX},
        {"mode", REFL_WIDGET_NUMBER},     {"access", REFL_WIDGET_FLAGS},
        {"notes", REFL_WIDGET_MULTILINE}, {"outline.form", REFL_WIDGET_CHOICE},
        {"items", REFL_WIDGET_LIST},      {"prices", REFL_WIDGET_MAP},
        {"spare", REFL_WIDGET_ABSENT},    {"favourite", REFL_WIDGET_REFERENCE},
        {"extra", REFL_WIDGET_TEXT},      {"kind", REFL_WIDGET_TYPE},
        {"slots", REFL_WIDGET_LIST},      {"bulb.weight", REFL_WIDGET_NUMBER},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_int_equal(look(LAMP, rows[i].path).row.widget, rows[i].widget);
}

static void passes_hints_on(void **state)
{
    (void)state;
    const refl_row power = look(LAMP, "power").row;
    assert_string_equal(power.doc, "How bright");
    assert_string_equal(power.category, "Light");
    assert_true(power.range->maximum == 10 && power.step == (double)0.1);
    assert_string_equal(look(LAMP, "position").row.doc, "A place");
    assert_string_equal(look(LAMP, "position.x").row.unit, "m");
    assert_true(look(LAMP, "position.x").row.step == 0.5);
    assert_int_equal(look(LAMP, "position.x").row.depth, 2);
    assert_ok(refl_resize(LAMP, "levels", 1));
    assert_int_equal(look(LAMP, "levels[0]").row.widget, REFL_WIDGET_SLIDER);
}

static void says_what_may_be_edited(void **state)
{
    (void)state;
    assert_true(look(LAMP, "maker.weight").row.read_only);
    assert_true(look(LAMP, "bulb.weight").row.read_only);
    assert_true(look(LAMP, "motto").row.read_only);
    assert_false(look(LAMP, "watts").row.read_only);
    assert_true(look(LAMP, "items").row.resizable);
    assert_false(look(LAMP, "slots").row.resizable || look(LAMP, "slots[0]").row.removable);
    assert_non_null(refl_append(LAMP, "items").ptr);
    assert_true(look(LAMP, "items[0]").row.removable);
    assert_false(look(LAMP, "items[0].name").row.removable);
}

static void shows_only_the_live_member_of_a_union(void **state)
{
    (void)state;
    assert_parts(LAMP, "outline", "outline.form outline.radius ");
    assert_ok(refl_set(LAMP, "outline.form", FORM_BOX));
    assert_parts(LAMP, "outline", "outline.form outline.size ");
    seen kept;
    assert_fails(refl_inspect(LAMP, "outline.radius", NULL, keep_row, &kept), REFL_ERROR_STATE,
                 "radius");
}

static void opens_what_is_owned_and_never_a_reference(void **state)
{
    (void)state;
    assert_non_null(refl_emplace(LAMP, "spare", NULL).ptr);
    assert_true(look(LAMP, "spare").row.optional);
    assert_parts(LAMP, "spare", "spare.name spare.weight ");
    assert_ok(refl_set_text(LAMP, "extra", "{a: [1, 2]}"));
    assert_string_equal(parts((listing){.deep = true}, LAMP, "extra", NULL),
                        "extra[\"a\"] extra[\"a\"][0] extra[\"a\"][1] ");

    lamp.favourite = lamp.spare;
    assert_parts(LAMP, "favourite", "");
    seen kept;
    assert_fails(refl_inspect(LAMP, "favourite.weight", NULL, keep_row, &kept), REFL_ERROR_TYPE,
                 "Lamp.favourite: rows do not follow a reference");
}

static bool follow_path(void *user, const refl_row *row)
{
    assert_ptr_equal(refl_at(row->root, row->path).ptr, row->ref.ptr);
    assert_string_equal(look(row->root, row->path).row.label.text, row->label.text);
    ++*(int *)user;
    return true;
}

static bool follow_paths(void *user, const refl_row *row)
{
    assert_ok(refl_row_parts(row, NULL, follow_path, user));
    return true;
}

static void gives_paths_that_lead_back_whatever_the_key(void **state)
{
    (void)state;
    const char *keys[] = {"", "a.b", "say \"hi\"", "back\\", "]", "two\nlines", "%s##", "\xC3\xA9"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        assert_non_null(refl_put(LAMP, "prices", keys[i]).ptr);
    assert_non_null(refl_put(LAMP, "floors", -3).ptr);
    assert_non_null(refl_put(LAMP, "stock", FORM_BOX).ptr);
    int count = 0;
    assert_ok(refl_inspect(LAMP, "prices", NULL, follow_paths, &count));
    assert_ok(refl_inspect(LAMP, "floors", NULL, follow_paths, &count));
    assert_ok(refl_inspect(LAMP, "stock", NULL, follow_paths, &count));
    assert_int_equal(count, 10);
    assert_label(look(LAMP, "stock[2]").row.label, "Crate");
    assert_label(look(LAMP, "stock[\"FORM_BOX\"]").row.label, "Crate");
}

static void pages_through_containers(void **state)
{
    (void)state;
    assert_ok(refl_resize(LAMP, "levels", 100000));
    refl_page page = {.first = 70000, .count = 2};
    const listing paged = {.page = &page};
    assert_string_equal(parts(paged, LAMP, "levels", NULL), "levels[70000] levels[70001] ");
    assert_int_equal(page.next, 70002);
    page.first = SIZE_MAX;
    assert_string_equal(parts(paged, LAMP, "levels", NULL), "");
    assert_int_equal(page.next, 100000);

    assert_ok(refl_set_text(LAMP, "prices", "{a: 1, b: 2, c: 3, d: 4}"));
    page.first = 1;
    assert_string_equal(parts(paged, LAMP, "prices", NULL), "prices[\"b\"] prices[\"c\"] ");
}

static void searches_names_labels_categories_and_titles(void **state)
{
    (void)state;
    assert_ok(refl_set_text(LAMP, "items", "[{name: Rope}, {name: Nail}]"));
    assert_ok(refl_set(LAMP, "prices[\"rope\"]", 2));
    assert_finds("RADI", "outline? outline.radius ");
    assert_finds("light", "power tint ");
    assert_finds("is_on", "is_on ");
    assert_finds("rope", "items? items[0] items[0].name items[0].weight prices? prices[\"rope\"] ");
    assert_finds("  weight\tnail ", "items? items[1]? items[1].weight ");
    assert_finds("secret", "");
    assert_finds("0", "");
}

static void a_search_of_a_long_list_goes_on_page_by_page(void **state)
{
    (void)state;
    assert_ok(refl_resize(LAMP, "items", 5000));
    assert_ok(refl_set(LAMP, "items[4999].name", "needle"));
    assert_string_equal(parts((listing){0}, LAMP, "", "needle"), "items? ");
    refl_page page = {.count = 10};
    int pages = 0;
    const char *found = "";
    for (; page.next < 5000; page.first = page.next, pages++) {
        found = parts((listing){.page = &page}, LAMP, "items", "needle");
        assert_true(page.next > page.first);
        assert_true(page.next == 5000 || !*found);
    }
    assert_string_equal(found, "items[4999] ");
    assert_in_range(pages, 2, 5);
}

REFL_STRUCT(Link,
    REFL_PROPERTY(struct Link *, next, REFL_OWNED);
);

static bool go_down(void *user, const refl_row *row)
{
    keep_row(user, row);
    assert_ok(refl_row_parts(row, NULL, go_down, user));
    return true;
}

static void stops_at_the_depth_limit(void **state)
{
    (void)state;
    Link chain[100] = {0};
    for (size_t i = 0; i < 99; i++)
        chain[i].next = &chain[i + 1];
    seen last;
    assert_ok(refl_inspect(refl_ref_of(Link, chain), "", NULL, go_down, &last));
    assert_int_equal(last.row.depth, REFL_MAX_ROW_DEPTH);
    assert_string_equal(last.text.text, "it is nested too deeply to show");
}

typedef struct Odd Odd;
static bool get_any(const Odd *self, const char *name, refl_value *value);
static refl_status list_any(const Odd *self, refl_value *names);

REFL_STRUCT(Odd,
    REFL_TYPE(REFL_DYNAMIC_GET(get_any), REFL_DYNAMIC_LIST(list_any));
    REFL_PROPERTY(Secret, sealed);
    union {
        REFL_PROPERTY(char *, text);
        REFL_PROPERTY(intptr_t, number);
    };
);

static bool get_any(const Odd *self, const char *name, refl_value *value)
{
    (void)self;
    *value = refl_value_int(7);
    return strcmp(name, "lucky.number") == 0;
}

static refl_status list_any(const Odd *self, refl_value *names)
{
    (void)self;
    return refl_add_name(names, "lucky.number");
}

static bool count_problem(void *user, const refl_row *row)
{
    *(int *)user += row->problem && !row->ref.ptr && row->read_only;
    return true;
}

static bool count_problems(void *user, const refl_row *row)
{
    return refl_row_parts(row, NULL, count_problem, user) == REFL_OK;
}

static void shows_dynamic_opaque_and_unreadable_members(void **state)
{
    (void)state;
    Odd odd = {.number = 1};
    const refl_ref ref = refl_ref_of(Odd, &odd);
    assert_parts(ref, "", "sealed text number [\"lucky.number\"] ");
    assert_text(ref, "[\"lucky.number\"]", "7");
    assert_true(look(ref, "[\"lucky.number\"]").row.read_only);
    assert_int_equal(look(ref, "sealed").row.widget, REFL_WIDGET_LABEL);
    assert_text(ref, "sealed", "Secret");
    int problems = 0;
    assert_ok(refl_inspect(ref, "", NULL, count_problems, &problems));
    assert_int_equal(problems, 1);
}

static void refuses_what_is_null_or_leads_nowhere(void **state)
{
    (void)state;
    seen kept;
    assert_fails(refl_inspect(LAMP, "", NULL, NULL, NULL), REFL_ERROR_ARGUMENT, "visitor");
    assert_fails(refl_inspect((refl_ref){0}, "", NULL, keep_row, &kept), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_inspect(LAMP, "powr", NULL, keep_row, &kept), REFL_ERROR_NOT_FOUND, "power");
    assert_fails(refl_inspect(LAMP, "items[0]", NULL, keep_row, &kept), REFL_ERROR_INDEX, "items");
    assert_fails(refl_row_parts(NULL, NULL, keep_row, &kept), REFL_ERROR_ARGUMENT, "row");
    assert_fails(refl_row_parts(&(refl_row){0}, NULL, NULL, NULL), REFL_ERROR_ARGUMENT, "visitor");
    assert_ok(refl_inspect(LAMP, 1, NULL, keep_row, &kept));
    assert_string_equal(kept.text.text, "lamp");
}

static refl_status search_all(void *state)
{
    listing *list = state;
    *list = (listing){.deep = true};
    const refl_status status = refl_inspect(LAMP, "", "rope", list_parts, list);
    return status == REFL_OK ? list->status : status;
}

static void check_search(void *state, bool succeeded)
{
    if (succeeded)
        assert_string_equal(((listing *)state)->text, "prices? prices[\"rope\"] ");
}

static void survives_every_failure_of_the_allocator(void **state)
{
    (void)state;
    listing list;
    assert_ok(refl_set(LAMP, "prices[\"rope\"]", 2));
    assert_true(run_sweep((sweep){.operation = search_all, .check = check_search, .state = &list}));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        lamp_test(groups_members_by_category_and_leaves_out_hidden_ones),
        lamp_test(chooses_a_widget_for_each_kind),
        lamp_test(passes_hints_on),
        lamp_test(says_what_may_be_edited),
        lamp_test(shows_only_the_live_member_of_a_union),
        lamp_test(opens_what_is_owned_and_never_a_reference),
        lamp_test(gives_paths_that_lead_back_whatever_the_key),
        lamp_test(pages_through_containers),
        lamp_test(searches_names_labels_categories_and_titles),
        lamp_test(a_search_of_a_long_list_goes_on_page_by_page),
        cmocka_unit_test(stops_at_the_depth_limit),
        cmocka_unit_test(shows_dynamic_opaque_and_unreadable_members),
        lamp_test(refuses_what_is_null_or_leads_nowhere),
        lamp_test(survives_every_failure_of_the_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
