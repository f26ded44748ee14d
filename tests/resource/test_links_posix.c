#define _POSIX_C_SOURCE 200809L

#include "fixture.h"

static void given_link(const char *name, const char *target)
{
    assert_int_equal(symlink(target, in_folder(name)), 0);
}

TEST(no_link_leaves_the_root)
{
    assert_true(make_folder("root") && make_folder("root2"));
    given_part("root2/a.json", "");
    given_part("root/a.json", "'next':'file.json'");
    given_link("root/file.json", "../root2/a.json");
    given_link("root/folder", "../root2");
    given_link("root/dangling.json", "../root2/new.json");
    given_link("root/loop", "loop");
    assert_ok(refl_resource_set_root(world, in_folder("root")));
    assert_refused("a.json", NULL, REFL_ERROR_ARGUMENT, "through a symbolic link");
    assert_refused("folder/a.json", NULL, REFL_ERROR_ARGUMENT, "through a symbolic link");
    assert_refused("loop", NULL, REFL_ERROR_IO, "loop: cannot follow the path");

    Part *part = new_part("part");
    assert_fails(refl_resource_save(part, "file.json", NULL), REFL_ERROR_ARGUMENT, "symbolic link");
    assert_fails(refl_resource_save(part, "folder/new.json", NULL), REFL_ERROR_ARGUMENT,
                 "symbolic link");
    assert_fails(refl_resource_save(part, "dangling.json", NULL), REFL_ERROR_IO, "cannot follow");
    assert_int_not_equal(access(in_folder("root2/new.json"), F_OK), 0);
    assert_string_equal(line_of("root2/a.json"), "{'type':'Part','properties':{}}");
}

TEST(links_to_the_root_and_inside_it_work)
{
    assert_true(make_folder("root") && make_folder("root/real"));
    given_link("way", "root");
    given_link("root/alias", "real");
    given_link("loop", "loop");
    assert_fails(refl_resource_set_root(world, in_folder("loop")), REFL_ERROR_IO, "cannot follow");
    assert_ok(refl_resource_set_root(world, in_folder("way")));
    assert_ok(refl_resource_save(new_part("part"), "alias/a.json", NULL));
    assert_string_equal(load_part("real/a.json", NULL)->name, "part");
}

TEST(only_regular_files_are_opened)
{
    assert_int_equal(mkfifo(in_folder("pipe"), 0600), 0);
    assert_true(make_folder("folder"));
    assert_refused("pipe", NULL, REFL_ERROR_IO, "pipe: it is not a regular file");
    assert_refused("folder", NULL, REFL_ERROR_IO, "folder: it is not a regular file");
    assert_fails(refl_resource_save(new_part("part"), "pipe", NULL), REFL_ERROR_IO,
                 "not a regular");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(no_link_leaves_the_root),
        IN_FOLDER(links_to_the_root_and_inside_it_work),
        IN_FOLDER(only_regular_files_are_opened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
