#include "game.h"

typedef struct Panel Panel;
static refl_status list_knobs(const Panel *self, refl_value *names)
{
    (void)self;
    return refl_add_name(names, "knob");
}

REFL_STRUCT(Panel,
    REFL_TYPE(REFL_DYNAMIC_LIST(list_knobs));
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Team, team, REFL_HIDDEN);
    union {
        REFL_PROPERTY(int, red, REFL_WHEN(team, TEAM_RED));
        REFL_PROPERTY(float, blue, REFL_WHEN(team, TEAM_BLUE));
    };
);
REFL_SIGNAL(Panel, tick, REFL_HIDDEN);

static void note_names(const void *object)
{
    const char *names[8];
    const size_t count = refl_list_metadata(object, names, 8);
    for (size_t i = 0; i < count; i++)
        note("%s", names[i]);
}

TEST(keeps_named_copies)
{
    Door *door = refl_spawn(world, Door);
    char text[] = "oak";
    Vec2 at = {1, 2};
    assert_false(refl_has_metadata(door, "wood"));
    assert_int_equal(refl_get_metadata(door, "wood", 7).integer, 7);
    assert_ok(refl_set_metadata(door, "wood", text));
    assert_ok(refl_set_metadata(door, "_at", refl_ref_of(Vec2, &at)));
    assert_ok(refl_set_metadata(door, "age", 3));
    text[0] = '?';
    assert_ok(refl_set_metadata(door, "wood", refl_get_metadata(door, "wood", NULL)));
    assert_string_equal(refl_get_metadata(door, "wood", "pine").string.text, "oak");
    refl_value view = refl_get_metadata(door, "_at", NULL);
    assert_true(view.ref.ptr != &at && refl_equal(view.ref, refl_ref_of(Vec2, &at)));
    assert_fails(refl_value_set(&view, refl_ref_of(Vec2, &at)), REFL_ERROR_READONLY, "read-only");
    note_names(door);
    assert_trail("wood _at age ");
    assert_false(refl_has_metadata(refl_spawn(world, Door), "wood"));
    assert_fails(refl_set_metadata(door, "", 1), REFL_ERROR_ARGUMENT, "needs a name");
}

TEST(nil_removes_and_only_a_changed_list_is_announced)
{
    Door *door = refl_spawn(world, Door);
    assert_true(refl_connect(door, "property_list_changed", record, "list", 0));
    assert_ok(refl_set_metadata(door, "a", NULL));
    assert_ok(refl_set_metadata(door, "a", 1));
    assert_ok(refl_set_metadata(door, "a", 2));
    assert_ok(refl_set_metadata(door, "b", 1));
    assert_trail("list list ");
    assert_ok(refl_set_metadata(door, "a", NULL));
    assert_ok(refl_remove_metadata(door, "b"));
    assert_fails(refl_remove_metadata(door, "b"), REFL_ERROR_NOT_FOUND, "no metadata named \"b\"");
    assert_trail("list list ");
    assert_int_equal(refl_list_metadata(door, NULL, 0), 0);
}

TEST(an_object_in_metadata_is_shared_and_goes_with_it)
{
    Door *door = refl_spawn(world, Door), *other = refl_spawn(world, Door);
    assert_ok(refl_set_metadata(door, "friend", refl_object_ref(other)));
    assert_ptr_equal(refl_get_metadata(door, "friend", NULL).ref.ptr, other);
    assert_ok(refl_destroy(other));
    assert_ok(refl_world_flush(world));
    assert_false(refl_has_metadata(door, "friend"));
    assert_int_equal(refl_list_metadata(door, NULL, 0), 0);

    refl_world *elsewhere = refl_world_new();
    assert_fails(refl_set_metadata(door, "friend", refl_object_ref(refl_spawn(elsewhere, Door))),
                 REFL_ERROR_ARGUMENT, "another world");
    assert_ok(refl_world_free(elsewhere));
}

static refl_status note_feature(void *object, const refl_feature *feature)
{
    note("%c%s%s", "pdms"[feature->kind], feature -> hidden ? "-" : ":", feature->name);
    assert_true(!feature->signal == (feature->kind != REFL_FEATURE_SIGNAL));
    return feature->kind == REFL_FEATURE_METADATA ? refl_remove_metadata(object, feature->name)
                                                  : REFL_OK;
}

TEST(lists_what_an_instance_has)
{
    Panel *panel = refl_spawn(world, Panel);
    assert_ok(refl_set_metadata(panel, "tip", 1));
    assert_ok(refl_set_metadata(panel, "_folded", 1));
    assert_ok(refl_add_signal(panel, "poked", NULL));
    assert_ok(refl_list_features(panel, note_feature, panel));
    assert_trail("p-team p:red d:knob m:tip m-_folded s:property_changed s:property_list_changed "
                 "s:destroying s-tick s:poked ");
}

REFL_STRUCT(Marker, REFL_BASE(refl_object, object););

TEST(it_is_freed_with_an_object_that_owns_nothing_else)
{
    size_t blocks = 0;
    for (int round = 0; round < 2; round++) {
        blocks = live_blocks();
        Marker *marker = refl_spawn(world, Marker);
        assert_ok(refl_set_metadata(marker, "label", "here"));
        assert_ok(refl_destroy(marker));
        assert_ok(refl_world_flush(world));
    }
    assert_int_equal(live_blocks(), blocks);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(keeps_named_copies),
        IN_WORLD(nil_removes_and_only_a_changed_list_is_announced),
        IN_WORLD(an_object_in_metadata_is_shared_and_goes_with_it),
        IN_WORLD(it_is_freed_with_an_object_that_owns_nothing_else),
        IN_WORLD(lists_what_an_instance_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
