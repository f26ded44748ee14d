#include "fixture.h"

static const char whole[] =
    "{'type':'Part','properties':{'name':'a','watched':'#1','texture':'t.json','next':'b.json',"
    "'parts':['#1']},'metadata':{'self':{'$type':'$object','$value':'#'}},"
    "'embedded':{'1':{'type':'Part','properties':{'name':'inner'},'metadata':{'n':[1]}}}}";

static Part *subject;

static void open_world(REFL_UNUSED void *state)
{
    world = NULL;
    restart();
}

static void close_world(REFL_UNUSED void *state)
{
    assert_ok(refl_world_free(world));
    world = NULL;
}

static void sweep_world(void (*set_up)(void *), refl_status (*operation)(void *),
                        void (*check)(void *, bool), const refl_resource_options *options)
{
    refl_resource_options state = options ? *options : (refl_resource_options){0};
    given("a.json", "%s", whole);
    given_part("b.json", "'next':'a.json'");
    given("t.json", "{'type':'Sheet'}");
    close_world(NULL);
    assert_true(run_sweep((sweep){set_up, operation, check, close_world, &state}) > 0);
}

static refl_status load(void *options)
{
    return refl_resource_load(world, Part, "a.json", options) ? REFL_OK : refl_last_error()->code;
}

static void check_loaded(REFL_UNUSED void *state, bool succeeded)
{
    const Part *a = refl_find_resource(world, "a.json");
    assert_int_equal(refl_world_count(world, NULL), succeeded ? 4 : 0);
    if (succeeded)
        assert_true(a->next->next == a && refl_resolve(world, a->watched) == a->parts.items[0] &&
                    refl_has_metadata(a, "self") && refl_has_metadata(a->parts.items[0], "n"));
    else
        assert_false(a || refl_find_resource(world, "b.json") ||
                     refl_find_resource(world, "t.json"));
}

TEST(loading)
{
    sweep_world(open_world, load, check_loaded, NULL);
}

static void make_old(void *state)
{
    open_world(state);
    subject = new_part("old");
    assert_ok(refl_resource_set_path(subject, "a.json"));
    assert_ok(refl_set_metadata(subject, "old", 1));
}

static void check_replaced(void *state, bool succeeded)
{
    assert_ptr_equal(refl_find_resource(world, "a.json"), subject);
    assert_string_equal(subject->name, succeeded ? "a" : "old");
    assert_int_equal(refl_has_metadata(subject, "old"), !succeeded);
    assert_int_equal(refl_world_count(world, NULL), succeeded ? 4 : 1);
    if (succeeded)
        check_loaded(state, true);
}

TEST(replacing_in_place)
{
    sweep_world(make_old, load, check_replaced, &replacing);
}

static void load_whole(void *state)
{
    open_world(state);
    subject = load_part("a.json", NULL);
    given("copy.json", "old");
}

static refl_status save(REFL_UNUSED void *state)
{
    return refl_resource_save(subject, "copy.json", &one_line);
}

static void check_saved(REFL_UNUSED void *state, bool succeeded)
{
    assert_string_equal(line_of("copy.json"), succeeded ? whole : "old");
    assert_string_equal(refl_resource_path(subject), succeeded ? "copy.json" : "a.json");
}

TEST(saving)
{
    sweep_world(load_whole, save, check_saved, NULL);
}

static void make_bare(REFL_UNUSED void *state)
{
    world = refl_world_new();
    subject = new_part("bare");
}

static refl_status set_root(REFL_UNUSED void *state)
{
    return refl_resource_set_root(world, folder);
}

static void check_root(void *state, bool succeeded)
{
    assert_int_equal(load(state), succeeded ? REFL_OK : REFL_ERROR_IO);
}

static refl_status set_path(REFL_UNUSED void *state)
{
    return refl_resource_set_path(subject, "a.json");
}

static void check_path(REFL_UNUSED void *state, bool succeeded)
{
    assert_ptr_equal(refl_find_resource(world, "a.json"), succeeded ? subject : NULL);
}

TEST(setting_the_root_and_a_path)
{
    sweep_world(make_bare, set_root, check_root, NULL);
    sweep_world(make_bare, set_path, check_path, NULL);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(loading),
        IN_FOLDER(replacing_in_place),
        IN_FOLDER(saving),
        IN_FOLDER(setting_the_root_and_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
