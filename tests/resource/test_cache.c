#include "fixture.h"

TEST(reusing_reads_nothing)
{
    given_part("a.json", "'name':'old'");
    Part *part = load_part("a.json", NULL);
    assert_int_equal(remove(in_folder("a.json")), 0);
    assert_ptr_equal(load_part("x/../a.json", NULL), part);
    assert_int_equal(refl_retain_count(part), 2);

    given_part("a.json", "'name':'new'");
    assert_ok(refl_destroy(part));
    assert_null(refl_resource_path(part));
    assert_string_equal(load_part("a.json", NULL)->name, "new");
}

TEST(ignoring_gives_a_new_object_that_shares_other_files)
{
    given("t.json", "{'type':'Texture'}");
    given("a.json", "{'type':'Part','properties':{'texture':'t.json','next':'#n'},"
                    "'embedded':{'n':{'type':'Part','properties':{'next':'#'}}}}");
    const Part *first = load_part("a.json", &ignoring);
    assert_null(refl_find_resource(world, "a.json"));
    const Part *cached = load_part("a.json", NULL), *copy = load_part("a.json", &ignoring);
    assert_true(copy != cached && copy != first && copy->next != cached->next);
    assert_true(copy->texture == cached->texture && copy->texture == first->texture);
    assert_ptr_equal(copy->next->next, copy);
    assert_null(refl_resource_path(copy));
    assert_ptr_equal(refl_find_resource(world, "a.json"), cached);
}

TEST(replacing_keeps_the_address_the_id_and_the_connections)
{
    given("t.json", "{'type':'Texture','properties':{'width':2}}");
    given("a.json",
          "{'type':'Part','properties':{'name':'old','texture':'t.json','next':'#n'},"
          "'metadata':{'old':1},'embedded':{'n':{'type':'Part','properties':{'name':'n'}}}}");
    Part *part = load_part("a.json", &replacing);
    const refl_id id = refl_id_of(part), old_next = refl_id_of(part->next);
    assert_true(refl_connect(part, "property_changed", record, "changed", 0));
    on_part_event = note_event;

    given("t.json", "{'type':'Texture'}");
    given("a.json", "{'type':'Part','properties':{'name':'new','texture':'t.json','parts':['#m']},"
                    "'metadata':{'new':2},"
                    "'embedded':{'m':{'type':'Part','properties':{'name':'m','next':'#'}}}}");
    assert_ptr_equal(load_part("a.json", &replacing), part);
    assert_trail("+m changed nil =new ");
    assert_true(refl_resolve(world, id) == part && !part->next &&
                part->parts.items[0]->next == part);
    assert_true(refl_has_metadata(part, "new") && !refl_has_metadata(part, "old"));
    assert_int_equal(part->texture->width, 2);
    assert_ok(refl_world_collect(world));
    assert_null(refl_find_object(world, old_next));

    part->texture->handle = 7;
    assert_ptr_equal(refl_resource_load(world, Texture, "t.json", &replacing), part->texture);
    assert_true(part->texture->width == 1 && part->texture->handle == 7);
}

TEST(a_failed_replacement_leaves_the_object_as_it_was)
{
    static const char *const properties[] = {"'name':'new','next':'good.json','colour':1",
                                             "'name':'new','parts':['good.json','bad.json']",
                                             "'name':'new','next':'stillborn.json'",
                                             "'name':'invalid','next':'good.json'"};
    given("a.json", "{'type':'Part','properties':{'name':'old'},'metadata':{'old':1}}");
    given_part("good.json", "'name':'good','next':'a.json'");
    given_part("bad.json", "'next':'none.json'");
    given_part("stillborn.json", "'name':'stillborn'");
    Part *part = load_part("a.json", NULL);
    assert_true(refl_connect(part, "property_changed", record, "changed", 0));
    on_part_event = note_event;
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        given("a.json", "{'type':'Part','metadata':{'new':2},'properties':{%s}}", properties[i]);
        assert_null(refl_resource_load(world, Part, "a.json", &replacing));
        assert_string_equal(part->name, "old");
        assert_true(!part->next && part->parts.count == 0 && !strstr(trail, "changed"));
        assert_true(refl_has_metadata(part, "old") && !refl_has_metadata(part, "new"));
        assert_true(refl_world_count(world, NULL) == 1 && refl_retain_count(part) == 1);
        assert_null(refl_find_resource(world, "good.json"));
    }
    given("a.json", "{'type':'Texture'}");
    assert_refused("a.json", &replacing, REFL_ERROR_TYPE, "cannot replace a Part in place");
    given("a.json", "{");
    assert_refused("a.json", &replacing, REFL_ERROR_SYNTAX, "a.json:1:");
    assert_ptr_equal(refl_find_resource(world, "a.json"), part);
}

static refl_status refuse_reload(REFL_UNUSED Part *part, int event)
{
    return event == REFL_EVENT_RELOADED ? refl_fail(REFL_ERROR_STATE, "late") : REFL_OK;
}

static void note_failure(REFL_UNUSED void *user, const refl_error *error)
{
    note("%s", error->cause);
}

TEST(a_failure_after_replacing_goes_to_the_worlds_handler)
{
    given_part("a.json", "");
    const Part *part = load_part("a.json", NULL);
    on_part_event = refuse_reload;
    refl_world_on_failure(world, note_failure, NULL);
    assert_ptr_equal(load_part("a.json", &replacing), part);
    assert_trail("late ");
}

TEST(paths_can_be_given_and_taken_without_files)
{
    Part *a = new_part("a"), *b = new_part("b");
    assert_null(refl_find_resource(world, "a.json"));
    assert_ok(refl_resource_set_path(a, NULL));
    assert_ok(refl_resource_set_path(a, "x\\.\\a.json"));
    assert_ok(refl_resource_set_path(a, refl_resource_path(a)));
    assert_ptr_equal(load_part("x/a.json", NULL), a);
    assert_fails(refl_resource_set_path(b, "x/a.json"), REFL_ERROR_STATE,
                 "another Part has the path");
    assert_ok(refl_resource_set_path(a, "y.json"));
    assert_ok(refl_resource_set_path(b, "x/a.json"));
    assert_ok(refl_resource_set_path(a, NULL));
    assert_false(refl_resource_path(a) || refl_find_resource(world, "y.json"));
    assert_false(refl_resource_path(NULL) || refl_find_resource(NULL, "a") ||
                 refl_find_resource(world, NULL));
    assert_ok(refl_destroy(b));
    assert_fails(refl_resource_set_path(b, "b.json"), REFL_ERROR_STATE, "destroyed");
}

TEST(each_world_has_its_own_cache_and_root)
{
    given_part("a.json", "");
    const Part *part = load_part("a.json", NULL);
    refl_world *other = refl_world_new();
    const Part *twin = refl_resource_load(other, Part, in_folder("a.json"), NULL);
    assert_true(twin && twin != part && !refl_find_resource(other, "a.json"));
    assert_ok(refl_world_free(other));

    assert_fails(refl_resource_set_root(world, in_folder("none")), REFL_ERROR_IO, "no folder");
    assert_fails(refl_resource_set_root(world, in_folder("a.json")), REFL_ERROR_IO, "no folder");
    assert_fails(refl_resource_set_root(world, NULL), REFL_ERROR_ARGUMENT, "the folder is NULL");
    assert_fails(refl_resource_set_root(NULL, "."), REFL_ERROR_ARGUMENT, "the world is NULL");
    load_part("a.json", &ignoring);
}

TEST(no_path_leaves_the_root)
{
    static const char *const cases[][2] = {
        {"../outside.json", "leads outside"},
        {"x/../../outside.json", "leads outside"},
        {"../root/a.json", "leads outside"},
        {"/outside.json", "is absolute"},
        {"c:outside.json", "has a colon"},
        {"", "names no file"},
        {"x/", "names no file"},
        {"x/..", "names no file"},
    };
    assert_true(make_folder("root"));
    given_part("outside.json", "");
    assert_ok(refl_resource_set_root(world, in_folder("root")));
    Part *part = new_part("part");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = cases[i][0], *reason = cases[i][1];
        given("root/a.json", "{'type':'Part','properties':{'next':'%s'}}", path);
        assert_refused("a.json", NULL, REFL_ERROR_ARGUMENT, reason);
        assert_refused(path, NULL, REFL_ERROR_ARGUMENT, reason);
        assert_fails(refl_resource_save(part, path, NULL), REFL_ERROR_ARGUMENT, reason);
        assert_fails(refl_resource_set_path(part, path), REFL_ERROR_ARGUMENT, reason);
        assert_null(refl_find_resource(world, path));
    }
    assert_refused("..\\outside.json", NULL, REFL_ERROR_ARGUMENT, "leads outside");
    given_part("root/a.json", "'next':'a.json\\u0000x'");
    assert_refused("a.json", NULL, REFL_ERROR_ARGUMENT, "has a NUL");
    assert_string_equal(line_of("outside.json"), "{'type':'Part','properties':{}}");
}

TEST(a_path_has_at_most_1023_bytes)
{
    char path[1025] = "";
    Part *part = new_part("part");
    memset(path, 'a', 1023);
    assert_ok(refl_resource_set_path(part, path));
    assert_string_equal(refl_resource_path(part), path);
    path[1023] = 'a';
    assert_fails(refl_resource_set_path(part, path), REFL_ERROR_ARGUMENT, "is too long");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(reusing_reads_nothing),
        IN_FOLDER(ignoring_gives_a_new_object_that_shares_other_files),
        IN_FOLDER(replacing_keeps_the_address_the_id_and_the_connections),
        IN_FOLDER(a_failed_replacement_leaves_the_object_as_it_was),
        IN_FOLDER(a_failure_after_replacing_goes_to_the_worlds_handler),
        IN_FOLDER(paths_can_be_given_and_taken_without_files),
        IN_FOLDER(each_world_has_its_own_cache_and_root),
        IN_FOLDER(no_path_leaves_the_root),
        IN_FOLDER(a_path_has_at_most_1023_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
