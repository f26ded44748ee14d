#include "fixture.h"

TEST(files_share_what_they_both_refer_to)
{
    assert_true(make_folder("art") && make_folder("levels"));
    given("art/stone.json", "{'type':'atlas','properties':{'width':64,'margin':2}}");
    given_part("art/wall.json", "'texture':'stone.json'");
    given_part("levels/one.json",
               "'texture':'..\\\\art\\\\stone.json','next':'./../art//wall.json'");
    Part *level = load_part("levels/one.json", NULL);
    assert_ptr_equal(level->texture, level->next->texture);
    assert_true(refl_cast(Atlas, level->texture)->margin == 2);
    assert_string_equal(refl_resource_path(level->texture), "art/stone.json");
    assert_int_equal(refl_retain_count(level), 1);
    assert_int_equal(refl_retain_count(level->texture), 0);
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 3);

    assert_ok(refl_release(level));
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 0);
    assert_null(refl_find_resource(world, "art/stone.json"));
}

TEST(files_may_form_cycles)
{
    given_part("a.json", "'next':'b.json','parts':['a.json','#']");
    given("b.json", "{'type':'Part','properties':{'next':'#c'},"
                    "'embedded':{'c':{'type':'Part','properties':{'next':'a.json'}}}}");
    const Part *a = load_part("a.json", NULL);
    assert_ptr_equal(a->next->next->next, a);
    assert_true(a->parts.items[0] == a && a->parts.items[1] == a);
    assert_int_equal(refl_world_count(world, NULL), 3);
}

TEST(reads_a_file_as_people_edit_it)
{
    given("a.json",
          "\xEF\xBB\xBF{\r\n// the keys are in any order\r\n"
          "'embedded':{'spare':{'type':'Part'},'t':{'metadata':null,'type':'Sheet'}},\r\n"
          "'properties':{'texture':'#t','next':null,'watched':null,},'type':'Part',}\r\n");
    const Part *part = load_part("a.json", NULL);
    assert_ptr_equal(refl_object_type(part->texture), refl_typeof(Atlas));
    assert_int_equal(part->texture->width, 1);
    assert_int_equal(refl_world_count(world, NULL), 2);
}

TEST(checks_real_types)
{
    given("t.json", "{'type':'Texture'}");
    given_part("a.json", "'next':'t.json'");
    given_part("b.json", "'texture':'#'");
    given("c.json",
          "{'type':'Part','properties':{'parts':['#t']},'embedded':{'t':{'type':'atlas'}}}");
    for (int cached = 0; cached < 2; cached++) {
        assert_refused("t.json", NULL, REFL_ERROR_TYPE,
                       "\"t.json\" has the type Texture, where Part is needed");
        assert_refused("a.json", NULL, REFL_ERROR_TYPE,
                       "a.json: properties.next: \"t.json\" has the type Texture");
        assert_non_null(refl_resource_load(world, refl_object, "t.json", NULL));
    }
    assert_refused("b.json", NULL, REFL_ERROR_TYPE,
                   "\"#\" has the type Part, where Texture is needed");
    assert_refused("c.json", NULL, REFL_ERROR_TYPE,
                   "properties.parts[0]: \"#t\" has the type Atlas");
}

TEST(says_what_is_wrong_and_where)
{
    static const struct {
        const char *text;
        refl_status code;
        const char *message;
    } cases[] = {
        {"", REFL_ERROR_SYNTAX, "bad.json:1:1"},
        {"{\n'type' 'Part'}", REFL_ERROR_SYNTAX, "bad.json:2:8"},
        {"[]", REFL_ERROR_TYPE, "bad.json: expected"},
        {"{}", REFL_ERROR_NOT_FOUND, "bad.json: the key \"type\" is missing"},
        {"{'type':3}", REFL_ERROR_TYPE, "bad.json: type: expected"},
        {"{'type':'Prat'}", REFL_ERROR_NOT_FOUND, "\"Part\""},
        {"{'type':'Vec2'}", REFL_ERROR_TYPE, "\"Vec2\" is not what files call a type of object"},
        {"{'type':'Part','propertys':{}}", REFL_ERROR_NOT_FOUND, "\"properties\""},
        {"{'type':'Part','embedded':[]}", REFL_ERROR_TYPE, "bad.json: embedded: expected"},
        {"{'type':'Part','properties':4}", REFL_ERROR_TYPE, "bad.json: properties: "},
        {"{'type':'Part','properties':{'nmae':''}}", REFL_ERROR_NOT_FOUND, "\"name\""},
        {"{'type':'Part','properties':{'name':'a','name':'b'}}", REFL_ERROR_SYNTAX, "repeated key"},
        {"{'type':'Part','properties':{'name':'invalid'}}", REFL_ERROR_REJECTED,
         "that name is taken"},
        {"{'type':'Part','properties':{'next':7}}", REFL_ERROR_TYPE, "a reference is a path"},
        {"{'type':'Part','properties':{'watched':{'slot':1}}}", REFL_ERROR_TYPE,
         "a reference is a path"},
        {"{'type':'Part','properties':{'next':'#x'}}", REFL_ERROR_NOT_FOUND,
         "embeds no object named \"x\""},
        {"{'type':'Part','properties':{'next':'#\\u0000'},'embedded':{'\\u0000':{'type':'Part'}}}",
         REFL_ERROR_NOT_FOUND, "embeds no object"},
        {"{'type':'Part','properties':{'next':'no.json'}}", REFL_ERROR_IO,
         "bad.json: properties.next: no.json: cannot open"},
        {"{'type':'Part','metadata':{'':1}}", REFL_ERROR_ARGUMENT, "metadata needs a name"},
        {"{'type':'Part','metadata':{'m':{'$type':'Vec2','$value':{'x':101}}}}", REFL_ERROR_RANGE,
         "bad.json: metadata[\"m\"].x: "},
        {"{'type':'Part','properties':{'next':'#x'},'embedded':{'x':{'type':'Part','embedded':{}}}"
         "}",
         REFL_ERROR_NOT_FOUND, "an embedded object has only"},
        {"{'type':'Part','properties':{'texture':'#x'},"
         "'embedded':{'x':{'type':'Texture','properties':{'width':0}}}}",
         REFL_ERROR_RANGE, "bad.json: embedded[\"x\"].properties.width: "},
    };
    given("t.json", "{'type':'Texture'}");
    given_part("a.json", "'texture':'t.json','next':'bad.json'");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        given("bad.json", "%s", cases[i].text);
        assert_refused("bad.json", NULL, cases[i].code, cases[i].message);
        assert_refused("a.json", NULL, cases[i].code, cases[i].message);
        assert_memory_equal(refl_last_error()->message, "bad.json", strlen("bad.json"));
        assert_false(refl_find_resource(world, "a.json") || refl_find_resource(world, "t.json") ||
                     refl_find_resource(world, "bad.json"));
    }
    assert_string_equal(refl_last_error()->path, "embedded[\"x\"].properties.width");
}

TEST(follows_its_options)
{
    given_part("a.json", "'next':'b.json'");
    given_part("b.json", "'colour':[['red']],'name':'this file is the longer one'");
    assert_refused("a.json", &(refl_resource_options){.max_size = 60}, REFL_ERROR_LIMIT, "b.json");
    assert_refused("a.json", &(refl_resource_options){.max_depth = 3}, REFL_ERROR_LIMIT, "b.json");
    assert_refused("a.json", &(refl_resource_options){.mode = (refl_cache_mode)3},
                   REFL_ERROR_ARGUMENT, "refl_cache_mode");
    assert_refused("a.json", NULL, REFL_ERROR_NOT_FOUND, "colour");
    load_part("a.json", &(refl_resource_options){.ignore_unknown = true});
}

static void list_unknown(void *list, const char *file, const char *name, const char *path)
{
    (void)snprintf((char *)list + strlen(list), 40, "%s#%s:%s ", file, name, path);
}

TEST(tells_what_it_skips)
{
    char list[128] = "";
    given_part("a.json", "'next':'b.json','size':1");
    given("b.json", "{'type':'Part','properties':{'next':'#x'},"
                    "'embedded':{'x':{'type':'Part','properties':{'hue':2}}}}");
    load_part("a.json", &(refl_resource_options){
                            .ignore_unknown = true, .on_unknown = list_unknown, .user = list});
    assert_string_equal(list, "a.json#:size b.json#x:hue ");
}

TEST(rounds_a_number_once)
{
    given("a.json", "{'type':'atlas','properties':{'margin':1.00000005960464477539062499}}");
    const Atlas *atlas = refl_resource_load(world, Atlas, "a.json", NULL);
    assert_true(atlas && atlas->margin == 1);
    given("b.json", "{'type':'atlas','properties':{'width':2.00000000000000000001}}");
    assert_null(refl_resource_load(world, Atlas, "b.json", NULL));
    assert_error(REFL_ERROR_RANGE, "does not fit int");
}

TEST(refuses_wrong_arguments)
{
    assert_refused(NULL, NULL, REFL_ERROR_ARGUMENT, "the path is NULL");
    assert_refused("none/a.json", NULL, REFL_ERROR_IO, "none/a.json: cannot open");
    assert_null(refl_resource_load(NULL, Part, "a.json", NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the world is NULL");
    assert_null(refl_resource_load_type(world, NULL, "a.json", NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the type is NULL");
    assert_null(refl_resource_load(world, Vec2, "a.json", NULL));
    assert_error(REFL_ERROR_TYPE, "Vec2");
}

TEST(announces_an_object_after_those_that_it_points_to)
{
    given_part("a.json", "'name':'a','parts':['b.json','c.json','d.json'],'watched':'w.json'");
    given_part("b.json", "'name':'b','watched':'c.json'");
    given_part("c.json", "'name':'c','parts':['d.json','b.json','a.json']");
    given_part("d.json", "'name':'d'");
    given_part("w.json", "'name':'w','next':'a.json'");
    on_part_event = note_event;
    load_part("a.json", NULL);
    assert_trail("+b +d +c +w +a ");
}

TEST(only_objects_that_were_announced_hear_of_a_failure)
{
    given_part("a.json", "'name':'a','next':'b.json'");
    given_part("b.json", "'name':'stillborn','next':'c.json'");
    given_part("c.json", "'name':'c'");
    on_part_event = note_event;
    assert_refused("a.json", NULL, REFL_ERROR_REJECTED, "b.json: Part: not today");
    assert_trail("+c +stillborn -stillborn -c ");
    given_part("c.json", "'name':'invalid'");
    assert_refused("a.json", NULL, REFL_ERROR_REJECTED, "c.json");
    assert_trail("");
}

static refl_status load_more(Part *part, int event)
{
    if (event != REFL_EVENT_SPAWNED || !part->name)
        return REFL_OK;
    assert_fails(refl_world_collect(world), REFL_ERROR_STATE, "cannot run");
    part->next = refl_resource_load(world, Part, part->name, NULL);
    return part->next ? refl_release(part->next) : refl_last_error()->code;
}

TEST(a_hook_may_load_more)
{
    given_part("a.json", "'name':'b.json'");
    given_part("b.json", "'next':'a.json'");
    given_part("c.json", "'name':'none.json'");
    on_part_event = load_more;
    const Part *a = load_part("a.json", NULL);
    assert_ptr_equal(a->next->next, a);
    assert_refused("c.json", NULL, REFL_ERROR_IO, "none.json");
}

TEST(a_long_chain_of_files_needs_no_stack)
{
    enum {
        LENGTH = 3000
    };
    char name[32];
    for (int i = 0; i < LENGTH; i++) {
        (void)snprintf(name, sizeof name, "%d", i);
        given(name, "{'type':'Part','properties':{'next':'%d'}}", i + 1);
    }
    assert_refused("0", NULL, REFL_ERROR_IO, "2999: properties.next: 3000: cannot open");
    given_part(name, "'next':'0'");
    const Part *first = load_part("0", NULL);
    assert_ptr_equal(((Part *)refl_find_resource(world, name))->next, first);
    assert_int_equal(refl_world_count(world, NULL), LENGTH);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_FOLDER(files_share_what_they_both_refer_to),
        IN_FOLDER(files_may_form_cycles),
        IN_FOLDER(reads_a_file_as_people_edit_it),
        IN_FOLDER(checks_real_types),
        IN_FOLDER(says_what_is_wrong_and_where),
        IN_FOLDER(follows_its_options),
        IN_FOLDER(tells_what_it_skips),
        IN_FOLDER(rounds_a_number_once),
        IN_FOLDER(refuses_wrong_arguments),
        IN_FOLDER(announces_an_object_after_those_that_it_points_to),
        IN_FOLDER(only_objects_that_were_announced_hear_of_a_failure),
        IN_FOLDER(a_hook_may_load_more),
        IN_FOLDER(a_long_chain_of_files_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
