#include "fixture.h"

TEST(writes_the_type_the_properties_and_the_metadata)
{
    Atlas *atlas = refl_spawn(world, Atlas);
    atlas->texture = (Texture){atlas->texture.object, .width = 64, .handle = 7};
    atlas->margin = 0.1F;
    assert_ok(refl_set_metadata(atlas, "_locked", (bool)true));
    assert_saves(
        atlas, "a.json",
        "{'type':'atlas','properties':{'width':64,'margin':0.1},'metadata':{'_locked':true}}");
    assert_string_equal(refl_resource_path(atlas), "a.json");
    assert_ptr_equal(refl_find_resource(world, "./a.json"), atlas);
    assert_ok(refl_resource_save(atlas, NULL, NULL));
    assert_string_equal(line_of("a.json"), "{");
}

TEST(embeds_an_object_without_a_path_once)
{
    Part *root = new_part("root"), *child = new_part("child");
    root->texture = child->texture = refl_spawn(world, Texture);
    root->next = child;
    child->next = root;
    assert_saves(root, "a.json",
                 "{'type':'Part','properties':{'name':'root','texture':'#1','next':'#2'},"
                 "'embedded':{'1':{'type':'Texture','properties':{}},"
                 "'2':{'type':'Part','properties':{'name':'child','texture':'#1','next':'#'}}}}");
    assert_null(refl_resource_path(child));
}

TEST(names_an_object_with_a_path_from_the_files_folder)
{
    static const char *const cases[][3] = {
        {"a.json", "t.json", "t.json"},
        {"a.json", "x/y/t.json", "x/y/t.json"},
        {"x/a.json", "x/t.json", "t.json"},
        {"x/y/a.json", "t.json", "../../t.json"},
        {"x/a.json", "xy/t.json", "../xy/t.json"},
        {"x/y/a.json", "x/yz/t.json", "../yz/t.json"},
        {"x/a.json", "x/#1", "./#1"},
        {"x/a.json", "#1", "../#1"},
    };
    assert_true(make_folder("x") && make_folder("x/y"));
    Part *part = refl_spawn(world, Part);
    part->texture = refl_spawn(world, Texture);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char expected[128];
        (void)snprintf(expected, sizeof expected, "{'type':'Part','properties':{'texture':'%s'}}",
                       cases[i][2]);
        assert_ok(refl_resource_set_path(part->texture, cases[i][1]));
        assert_saves(part, cases[i][0], expected);
        assert_ptr_equal(load_part(cases[i][0], &ignoring)->texture, part->texture);
    }
}

TEST(an_id_names_what_is_saved_anyway_and_embeds_nothing)
{
    Part *root = refl_spawn(world, Part), *other = refl_spawn(world, Part);
    root->watched = refl_id_of(other);
    assert_ok(refl_resource_save(root, "a.json", &one_line));
    assert_null(strstr(line_of("a.json"), "#"));
    root->next = other;
    assert_saves(root, "a.json",
                 "{'type':'Part','properties':{'watched':'#1','next':'#1'},"
                 "'embedded':{'1':{'type':'Part','properties':{}}}}");
    root->next = NULL;
    assert_ok(refl_resource_save(other, "b.json", NULL));
    assert_saves(root, "a.json", "{'type':'Part','properties':{'watched':'b.json'}}");
    restart();
    root = load_part("a.json", NULL);
    assert_ptr_equal(refl_resolve(world, root->watched), refl_find_resource(world, "b.json"));
    assert_non_null(refl_find_resource(world, "b.json"));
}

TEST(outside_a_resource_no_id_or_reference_is_saved)
{
    Part *part = refl_spawn(world, Part);
    refl_id id = refl_id_of(part);
    refl_buffer out = {0};
    assert_ok(refl_json_write(refl_ref_of(refl_id, &id), &out, NULL));
    assert_string_equal(out.data, "null");
    assert_fails(refl_json_read(refl_ref_of(refl_id, &id), "\"#\"", 3, NULL), REFL_ERROR_TYPE,
                 "can only be null");
    part->next = part;
    assert_fails(refl_json_write(refl_object_ref(part), &out, NULL), REFL_ERROR_OWNERSHIP,
                 "save it as a resource");
    refl_buffer_free(&out);
}

TEST(a_destroyed_object_is_saved_as_null)
{
    Part *root = refl_spawn(world, Part);
    root->next = refl_spawn(world, Part);
    root->watched = refl_id_of(root->next);
    assert_ok(refl_set_metadata(root, "gone", refl_object_ref(root->next)));
    assert_ok(refl_destroy(root->next));
    assert_ok(refl_resource_save(root, "a.json", NULL));
    restart();
    root = load_part("a.json", NULL);
    assert_true(!root->next && refl_id_equal(root->watched, (refl_id){0}));
    assert_int_equal(refl_list_metadata(root, NULL, 0), 0);
    assert_int_equal(refl_world_count(world, NULL), 1);
}

TEST(references_come_back_wherever_they_are)
{
    for (int cbor = 0; cbor < 2; cbor++) {
        const char *path = cbor ? "a.cbor" : "a.json";
        Part *root = new_part("root"), *child = new_part("child");
        Atlas *atlas = refl_spawn(world, Atlas);
        const refl_ref ref = refl_object_ref(root);
        atlas->margin = 0.1F;
        assert_ok(refl_append_value(ref, "parts", refl_object_ref(child)));
        assert_non_null(refl_append(ref, "parts").ptr);
        *refl_map_put(Skins, &root->skins, "night") = &atlas->texture;
        assert_ok(refl_value_new_list(&root->extra));
        assert_ok(refl_append_value(root->extra.ref, "", refl_object_ref(child)));
        assert_ok(refl_set_metadata(child, "owner", refl_object_ref(root)));
        assert_ok(refl_set_metadata(child, "at", refl_ref_of(Vec2, &((Vec2){1, 2}))));
        assert_ok(refl_resource_save(root, path, NULL));

        restart();
        root = load_part(path, NULL);
        assert_ok(refl_world_collect(world));
        assert_int_equal(refl_world_count(world, NULL), 3);
        child = root->parts.items[0];
        assert_string_equal(child->name, "child");
        assert_true(root->parts.count == 2 && !root->parts.items[1]);
        assert_true(refl_cast(Atlas, *refl_map_find(Skins, &root->skins, "night"))->margin ==
                    (float)0.1);
        assert_ptr_equal(((refl_list *)root->extra.ref.ptr)->items[0].ref.ptr, child);
        assert_ptr_equal(refl_get_metadata(child, "owner", 0).ref.ptr, root);
        assert_ptr_equal(refl_get_metadata(child, "at", 0).ref.type, refl_typeof(Vec2));
    }
}

TEST(saving_takes_the_path_from_the_object_that_had_it)
{
    Part *old = new_part("old"), *young = new_part("young");
    assert_ok(refl_resource_save(old, "a.json", NULL));
    assert_ok(refl_resource_save(young, "b.json", NULL));
    young->next = old;
    assert_saves(young, "a.json",
                 "{'type':'Part','properties':{'name':'young','next':'#1'},"
                 "'embedded':{'1':{'type':'Part','properties':{'name':'old'}}}}");
    assert_null(refl_resource_path(old));
    assert_null(refl_find_resource(world, "b.json"));
    assert_ptr_equal(refl_find_resource(world, "a.json"), young);
}

TEST(a_failed_save_changes_neither_files_nor_paths)
{
    Part *holder = refl_spawn(world, Part), *part = refl_spawn(world, Part);
    assert_saves(holder, "a.json", "{'type':'Part','properties':{}}");
    assert_fails(refl_resource_save(part, NULL, NULL), REFL_ERROR_STATE, "has no path");
    assert_fails(refl_resource_save(part, "none/a.json", NULL), REFL_ERROR_IO, "none/a.json");
    assert_fails(refl_resource_save(NULL, "a.json", NULL), REFL_ERROR_ARGUMENT, "NULL");

    part->texture = refl_spawn(world, Texture);
    part->texture->width = 0;
    assert_fails(refl_resource_save(part, "a.json", NULL), REFL_ERROR_RANGE,
                 "a.json: Texture.width");
    part->texture = NULL;
    assert_ok(refl_set_metadata(part, "text", "\xff"));
    assert_fails(refl_resource_save(part, "a.json", NULL), REFL_ERROR_RANGE, "metadata[\"text\"]");
    assert_ok(refl_remove_metadata(part, "text"));

    refl_world *other = refl_world_new();
    part->next = refl_spawn(other, Part);
    assert_fails(refl_resource_save(part, "a.json", NULL), REFL_ERROR_ARGUMENT, "world");
    part->watched = refl_id_of(part->next);
    part->next = NULL;
    assert_fails(refl_resource_save(part, "a.json", NULL), REFL_ERROR_ARGUMENT, "world");
    assert_ok(refl_world_free(other));

    assert_string_equal(line_of("a.json"), "{'type':'Part','properties':{}}");
    assert_ptr_equal(refl_find_resource(world, "a.json"), holder);
    assert_null(refl_resource_path(part));
}

REFL_STRUCT(Left, REFL_TYPE(REFL_KEY("twin")); REFL_BASE(refl_object, object););
REFL_STRUCT(Right, REFL_TYPE(REFL_KEY("twin")); REFL_BASE(refl_object, object););

TEST(refuses_a_type_that_could_not_be_found_again)
{
    assert_fails(refl_resource_save(refl_spawn(world, Left), "a.json", NULL),
                 REFL_ERROR_DECLARATION, "several types are named \"twin\"");
}

TEST(a_long_chain_of_objects_needs_no_stack)
{
    enum {
        LENGTH = 20000
    };
    Part *first = NULL;
    for (int i = 0; i < LENGTH; i++) {
        Part *part = refl_spawn(world, Part);
        part->next = first;
        first = part;
    }
    assert_ok(refl_resource_save(first, "a.cbor", NULL));
    restart();
    int length = 0;
    for (const Part *part = load_part("a.cbor", NULL); part; part = part->next)
        length++;
    assert_int_equal(length, LENGTH);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(writes_the_type_the_properties_and_the_metadata),
        IN_FOLDER(embeds_an_object_without_a_path_once),
        IN_FOLDER(names_an_object_with_a_path_from_the_files_folder),
        IN_FOLDER(an_id_names_what_is_saved_anyway_and_embeds_nothing),
        IN_FOLDER(outside_a_resource_no_id_or_reference_is_saved),
        IN_FOLDER(a_destroyed_object_is_saved_as_null),
        IN_FOLDER(references_come_back_wherever_they_are),
        IN_FOLDER(saving_takes_the_path_from_the_object_that_had_it),
        IN_FOLDER(a_failed_save_changes_neither_files_nor_paths),
        IN_FOLDER(refuses_a_type_that_could_not_be_found_again),
        IN_FOLDER(a_long_chain_of_objects_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
