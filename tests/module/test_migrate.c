/// refl_migrate between two layouts: each kind of change, and each way of losing a value.
#include "support/random_types.h"
#include "support/testing.h"

REFL_FLAGS(OldSenses, REFL_CONSTANT(SEES) = 1, REFL_CONSTANT(HEARS) = 2, REFL_CONSTANT(SMELLS) = 4);
REFL_FLAGS(NewSenses,
    REFL_CONSTANT(HEARING, REFL_FORMERLY("HEARS")) = 1,
    REFL_CONSTANT(SIGHT, REFL_FORMERLY("SEES")) = 8
);
REFL_ENUM(OldForm, REFL_CONSTANT(AS_NUMBER), REFL_CONSTANT(AS_POINT));
REFL_ENUM(NewForm,
    REFL_CONSTANT(IS_POINT, REFL_FORMERLY("AS_POINT")),
    REFL_CONSTANT(IS_NUMBER, REFL_FORMERLY("AS_NUMBER"))
);

REFL_STRUCT(OldPoint,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
    REFL_PROPERTY(char *, note, REFL_OWNED);
    REFL_PROPERTY(OldPoint *, next, REFL_OWNED);
);
REFL_STRUCT(NewPoint,
    REFL_PROPERTY(char *, label, REFL_OWNED, REFL_DEFAULT("none"));
    REFL_PROPERTY(double, y);
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(NewPoint *, next, REFL_OWNED);
);
REFL_VECTOR(OldPoints, OldPoint);
REFL_VECTOR(Counts, int);
REFL_MAP(OldPlaces, short, OldPoint);
REFL_MAP(NewPlaces, int64_t, NewPoint);

REFL_STRUCT(Old,
    REFL_PROPERTY(double, precise);
    REFL_PROPERTY(int64_t, large);
    REFL_PROPERTY(char[8], name);
    REFL_PROPERTY(OldSenses, senses);
    REFL_BITS(int, small, 5);
    REFL_PROPERTY(int[4], slots);
    REFL_PROPERTY(OldPoint[1], corners);
    REFL_PROPERTY(OldPoints, path);
    REFL_PROPERTY(Counts, counts);
    REFL_PROPERTY(OldPlaces, places);
    REFL_PROPERTY(OldPoint *, favourite);
    REFL_PROPERTY(float *, watched);
    REFL_PROPERTY(char **, noted);
    REFL_PROPERTY(OldForm, form);
    union {
        REFL_PROPERTY(int, number, REFL_WHEN(form, AS_NUMBER));
        REFL_PROPERTY(OldPoint, point, REFL_WHEN(form, AS_POINT));
    };
);
REFL_STRUCT(New,
    union {
        REFL_PROPERTY(NewPoint, point, REFL_WHEN(form, IS_POINT));
        REFL_PROPERTY(int64_t, number, REFL_WHEN(form, IS_NUMBER));
    };
    REFL_PROPERTY(NewForm, form);
    REFL_PROPERTY(char **, noted);
    REFL_PROPERTY(float *, watched);
    REFL_PROPERTY(NewPoint *, favourite);
    REFL_PROPERTY(NewPlaces, places);
    REFL_PROPERTY(Counts, counts);
    REFL_PROPERTY(NewPoint *, path, REFL_OWNED, REFL_COUNT(path_length));
    uint8_t path_length;
    REFL_PROPERTY(NewPoint[2], corners);
    REFL_PROPERTY(short[3], slots);
    REFL_BITS(int, small, 3);
    REFL_PROPERTY(NewSenses, senses);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(double, large);
    REFL_PROPERTY(float, precise);
);

static Old old;
static New new;
static uint64_t old_hash;

static void make_old(void *state)
{
    (void)state;
    const refl_ref ref = refl_ref_of(Old, &old);
    assert_ok(refl_init(ref));
    assert_ok(refl_set_text(
        ref, "",
        "{precise: 0.5, large: 1000, name: \"Ada\", senses: \"SEES|HEARS\", small: -4, slots: [1, "
        "2, 3, 0],"
        " corners: [{x: 1, note: \"a\"}], path: [{x: 2, note: \"b\"}, {x: 3, y: 4, next: {x: 5}}],"
        " counts: [7, 8], form: AS_POINT, point: {y: 6, note: \"c\"}}"));
    assert_ok(refl_set(ref, "places[-9].x", 9));
    old.favourite = old.path.items[1].next;
    old.watched = &old.path.items[1].x;
    old.noted = &old.path.items[0].note;
    old_hash = refl_hash(ref);
}

static refl_status migrate(void *state)
{
    (void)state;
    return refl_migrate(refl_ref_of(New, &new), refl_ref_of(Old, &old));
}

static void check(void *state, bool succeeded)
{
    (void)state;
    if (!succeeded) {
        assert_true(refl_hash(refl_ref_of(Old, &old)) == old_hash);
        assert_ptr_equal(old.watched, &old.path.items[1].x);
        return;
    }
    assert_true(new.precise == 0.5F && new.large == 1000 && new.small == -4);
    assert_string_equal(new.name, "Ada");
    assert_int_equal(new.senses, SIGHT | HEARING);
    assert_true(new.slots[0] == 1 && new.slots[2] == 3 && new.corners[0].x == 1);
    assert_string_equal(new.corners[1].label, "none");
    assert_true(new.path_length == 2 && new.path[1].y == 4 && new.path[1].next->x == 5);
    assert_true(new.counts.count == 2 && new.counts.items[1] == 8);
    assert_true(refl_map_find(NewPlaces, &new.places, -9)->x == 9);
    assert_true(new.form == IS_POINT &&new.point.y == 6);
    assert_ptr_equal(new.favourite, new.path[1].next);
    assert_ptr_equal(new.watched, &new.path[1].x);
    assert_null(new.noted);
    assert_null(old.path.items);
}

static void free_both(void *state)
{
    (void)state;
    refl_fini(refl_ref_of(Old, &old));
    refl_fini(refl_ref_of(New, &new));
}

static void every_kind_of_change_is_all_or_nothing(void **state)
{
    (void)state;
    assert_true(run_sweep((sweep){make_old, migrate, check, free_both, NULL}) > 20);
}

static void what_keeps_its_type_keeps_its_memory(void **state)
{
    make_old(state);
    const int *items = old.counts.items;
    assert_ok(migrate(state));
    assert_ptr_equal(new.counts.items, items);
    free_both(state);
}

static void a_value_is_never_lost(void **state)
{
    static const char *const cases[][3] = {
        {"precise", "0.1", "New.precise: 0.10000000000000001 would be rounded in a float"},
        {"large", "9007199254740993", "would be rounded in a double"},
        {"senses", "SEES|SMELLS", "no longer has the constant SMELLS"},
        {"small", "9", "New.small: 9 does not fit a bit-field of 3 bits"},
        {"slots[3]", "4", "New.slots: element 3 would not fit short[3]"},
        {"slots[1]", "40000", "New.slots[1]: 40000 does not fit short"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        make_old(state);
        assert_ok(refl_set_text(refl_ref_of(Old, &old), cases[i][0], cases[i][1]));
        old_hash = refl_hash(refl_ref_of(Old, &old));
        const refl_status status = migrate(state);
        assert_int_not_equal(status, REFL_OK);
        assert_error(status, cases[i][2]);
        check(state, false);
        free_both(state);
    }
    make_old(state);
    assert_ok(refl_resize(refl_ref_of(Old, &old), "path", 256));
    assert_fails(migrate(state), REFL_ERROR_RANGE, "New.path: its count cannot hold 256");
    free_both(state);
}

static void a_long_list_needs_no_stack(void **state)
{
    (void)state;
    enum {
        LENGTH = 200000
    };
    OldPoint first = {0};
    NewPoint moved;
    OldPoint *last = &first;
    for (int i = 1; i < LENGTH; i++) {
        last = last->next = refl_new(refl_typeof(OldPoint)).ptr;
        last->x = (float)i;
    }
    assert_ok(refl_migrate(refl_ref_of(NewPoint, &moved), refl_ref_of(OldPoint, &first)));
    int count = 0;
    for (const NewPoint *point = &moved; point && point->x == (float)count; point = point->next)
        count++;
    assert_int_equal(count, LENGTH);
    refl_fini(refl_ref_of(NewPoint, &moved));
}

static char *json_of(refl_ref ref)
{
    refl_buffer out = {0};
    assert_ok(refl_json_write(ref, &out, NULL));
    return out.data;
}

/// One seed builds two types that are alike in all but identity, so nothing moves as it is.
static void a_random_value_survives_a_move_to_its_twin_type(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        randomness first = {.seed = seed, .saveable = true};
        randomness second = first;
        const refl_ref from = random_instance(&first, random_type(&first));
        const refl_type *twin = random_type(&second);
        const refl_ref to = {twin, refl_allocate(twin->size, twin->align)};
        char *before = json_of(from);
        assert_ok(refl_migrate(to, from));
        refl_delete(from);
        char *after = json_of(to);
        assert_string_equal(after, before);
        refl_free(before);
        refl_free(after);
        refl_delete(to);
    }
}

REFL_STRUCT(WithPlain, REFL_PROPERTY(int, shown); int hidden;);
REFL_STRUCT(Renamed, REFL_PROPERTY(int, visible, REFL_FORMERLY("shown")); int hidden;);
REFL_STRUCT(Grown, REFL_PROPERTY(int, shown); REFL_PROPERTY(int, added); int hidden;);

static void plain_members_move_only_where_the_layout_stays(void **state)
{
    (void)state;
    WithPlain plain = {1, 2};
    Renamed renamed;
    Grown grown;
    assert_fails(refl_migrate(refl_ref_of(Grown, &grown), refl_ref_of(WithPlain, &plain)),
                 REFL_ERROR_DECLARATION, "give it a REFL_ON_RELOAD");
    assert_ok(refl_migrate(refl_ref_of(Renamed, &renamed), refl_ref_of(WithPlain, &plain)));
    assert_true(renamed.visible == 1 && renamed.hidden == 2);
    assert_fails(refl_migrate(refl_ref_of(WithPlain, &plain), refl_ref_of(WithPlain, &plain)),
                 REFL_ERROR_ARGUMENT, "overlap");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_change_is_all_or_nothing),
        cmocka_unit_test(what_keeps_its_type_keeps_its_memory),
        cmocka_unit_test(a_value_is_never_lost),
        cmocka_unit_test(a_long_list_needs_no_stack),
        cmocka_unit_test(a_random_value_survives_a_move_to_its_twin_type),
        cmocka_unit_test(plain_members_move_only_where_the_layout_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
