#include "patching.h"

/// All that a failed patch must leave: the text of the file, and the addresses and plain members.
typedef struct snapshot {
    Level bytes;
    Monster monsters[3];
    const double *rope;
    refl_buffer text;
} snapshot;

static snapshot take_snapshot(Level *level)
{
    snapshot s = {.rope = refl_map_find(Stock, &level->stock, "rope")};
    memcpy(&s.bytes, level, sizeof *level);
    memcpy(s.monsters, level->monsters.items, sizeof s.monsters);
    assert_ok(refl_json_write(refl_ref_of(Level, level), &s.text, NULL));
    return s;
}

static void assert_untouched(Level *level, const snapshot *before)
{
    snapshot now = take_snapshot(level);
    assert_string_equal(now.text.data, before->text.data);
    assert_memory_equal(&now.bytes, &before->bytes, sizeof now.bytes);
    assert_memory_equal(now.monsters, before->monsters, sizeof now.monsters);
    assert_ptr_equal(now.rope, before->rope);
    refl_buffer_free(&now.text);
}

#define MANY_EDITS                                                 \
    "{'op':'replace','path':'/title','value':'Attic'},"            \
    "{'op':'add','path':'/secret','value':true},"                  \
    "{'op':'replace','path':'/stars','value':7},"                  \
    "{'op':'remove','path':'/par'},"                               \
    "{'op':'replace','path':'/tint','value':'#ffffff'},"           \
    "{'op':'replace','path':'/floor~1number','value':4},"          \
    "{'op':'remove','path':'/rules/0'},"                           \
    "{'op':'replace','path':'/grid/0/1','value':9},"               \
    "{'op':'add','path':'/heights/0','value':3},"                  \
    "{'op':'add','path':'/marker/radius','value':2},"              \
    "{'op':'replace','path':'/marker/form','value':'FORM_ROUND'}," \
    "{'op':'remove','path':'/marker/text'},"                       \
    "{'op':'copy','from':'/monsters/0','path':'/monsters/-'},"     \
    "{'op':'copy','from':'/monsters/0','path':'/monsters/-'},"     \
    "{'op':'add','path':'/monsters/0','value':{'name':'imp'}},"    \
    "{'op':'move','from':'/monsters/2','path':'/lairs/3'},"        \
    "{'op':'move','from':'/rooms/next','path':'/rooms'},"          \
    "{'op':'remove','path':'/stock/rope'},"                        \
    "{'op':'add','path':'/stock/oil','value':1},"                  \
    "{'op':'remove','path':'/lairs/-7'},"                          \
    "{'op':'add','path':'/notes/1','value':{'a':[]}},"             \
    "{'op':'add','path':'/notes/1/a/-','value':null}"

static void assert_many_edits(Level *level)
{
    assert_string_equal(level->title, "Attic");
    assert_true(level->secret && !level->has_par);
    assert_int_equal(level->stars, 7);
    assert_int_equal(level->tint, 0xffffff);
    assert_int_equal(level->floor, 4);
    assert_int_equal(level->rules, RULE_DARK);
    assert_int_equal(level->grid[0][1], 9);
    assert_json(refl_at(refl_ref_of(Level, level), "heights"), "[3.0,0.1,-2.5]");
    assert_json(refl_ref_of(Marker, &level->marker), "{'form':'FORM_ROUND','radius':2.0}");
    assert_int_equal(level->monsters.count, 5);
    assert_string_equal(level->monsters.items[0].name, "imp");
    assert_int_equal(level->monsters.items[0].health, 100);
    assert_int_equal(level->monsters.items[2].handle, 22);
    assert_string_equal(level->monsters.items[4].name, "rat");
    assert_true(refl_map_find(Lairs, &level->lairs, 3)->at.x == 0.25f);
    assert_int_equal(refl_map_length(Lairs, &level->lairs), 1);
    assert_json(refl_ref_of(Room, level->rooms), "{'name':'vault'}");
    assert_json(refl_ref_of(Stock, &level->stock), "{'a/b~c':1e-300,'oil':1.0}");
    assert_json(refl_value_ref(&level->notes), "['damp',{'a':[null]},3]");
}

static void every_kind_of_member_is_patched(void **state)
{
    (void)state;
    Level level;
    const refl_ref ref = new_level(&level);
    assert_ok(patch(ref, "[" MANY_EDITS "]"));
    assert_many_edits(&level);
    refl_fini(ref);
}

static void a_bad_operation_names_its_cause_and_changes_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *operation;
        refl_status code;
        const char *message;
    } cases[] = {
        {"{'op':'test','path':'/seed','value':1}", REFL_ERROR_STATE, "operation 23: test /seed"},
        {"{'op':'remove','path':'/titel'}", REFL_ERROR_NOT_FOUND, "did you mean \"title\""},
        {"{'op':'add','path':'/titel','value':''}", REFL_ERROR_NOT_FOUND, "did you mean \"title\""},
        {"{'op':'remove','path':'/monsters/0/frame'}", REFL_ERROR_NOT_FOUND, "no key \"frame\""},
        {"{'op':'remove','path':'/monsters/5'}", REFL_ERROR_INDEX, "the length is 5"},
        {"{'op':'remove','path':'/monsters/01'}", REFL_ERROR_INDEX, "is not an index"},
        {"{'op':'remove','path':'monsters'}", REFL_ERROR_SYNTAX, "starts with \"/\""},
        {"{'op':'remove','path':'/a~b'}", REFL_ERROR_SYNTAX, "~0"},
        {"{'op':'remove','path':''}", REFL_ERROR_ARGUMENT, "whole value"},
        {"{'op':'delete','path':''}", REFL_ERROR_SYNTAX, "\"delete\" is not add"},
        {"{'op':'add','path':'/seed'}", REFL_ERROR_SYNTAX, "\"value\" is missing"},
        {"{'op':'move','from':'/start','path':'/start/x'}", REFL_ERROR_ARGUMENT, "into itself"},
        {"{'op':'add','path':'/monsters/2/health','value':101}", REFL_ERROR_RANGE,
         "Level.monsters[2].health: 101"},
        {"{'op':'add','path':'/heights/-','value':11}", REFL_ERROR_RANGE, "heights[3]: 11"},
        {"{'op':'add','path':'/lairs/3/health','value':-1}", REFL_ERROR_RANGE, "health: -1"},
        {"{'op':'add','path':'/stars','value':8}", REFL_ERROR_RANGE, "stars"},
        {"{'op':'add','path':'/stock/oil','value':'x'}", REFL_ERROR_TYPE, "stock[\"oil\"]"},
    };
    Level level;
    const refl_ref ref = new_level(&level);
    snapshot before = take_snapshot(&level);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[2048];
        snprintf(text, sizeof text, "[" MANY_EDITS ",%s]", cases[i].operation);
        assert_fails(patch(ref, text), cases[i].code, cases[i].message);
        assert_untouched(&level, &before);
    }
    static const char *const unfit[] = {
        "[{'op':'remove','path':'/monsters/0/name'}]",
        "[{'op':'add','path':'/grid/-','value':[0,0]}]",
        "[{'op':'add','path':'/marker/radius','value':1}]",
        "[{'op':'add','path':'/monsters/0/hp','value':1}]",
        "[{'op':'add','path':'/lairs/x','value':{'name':''}}]",
        "[{'op':'add','path':'/tint','value':'red'}]",
        "{}",
        "[",
        "[1]",
        "[{'op':1,'path':''}]",
        "[{'op':'copy','path':'/seed'}]",
        "[{'op':'add','path':'/seed','value':1,'value':2}]",
        "[{'op':'add','path':'/seed/0','value':1}]",
    };
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++) {
        assert_int_not_equal(patch(ref, unfit[i]), REFL_OK);
        assert_untouched(&level, &before);
    }
    refl_buffer_free(&before.text);
    refl_fini(ref);
}

static void untouched_parts_stay_in_place(void **state)
{
    (void)state;
    Level level;
    const refl_ref ref = new_level(&level);
    const Monster *items = level.monsters.items;
    const char *title = level.title, *bat = items[2].name;
    const double *rope = refl_map_find(Stock, &level.stock, "rope");
    assert_ok(patch(ref, "[{'op':'replace','path':'/monsters/0','value':{'name':'cat'}},"
                         "{'op':'remove','path':'/monsters/1'},"
                         "{'op':'remove','path':'/stock/a~1b~0c'},"
                         "{'op':'move','from':'/monsters/1','path':'/monsters/0'},"
                         "{'op':'replace','path':'/monsters/0/at/y','value':0.1},"
                         "{'op':'test','path':'/monsters/0/at','value':{'y':0.1,'x':0.5}},"
                         "{'op':'add','path':'/monsters/-','value':{'name':'elk'}}]"));
    assert_ptr_equal(level.monsters.items, items);
    assert_ptr_equal(level.title, title);
    assert_ptr_equal(items[0].name, bat);
    assert_ptr_equal(refl_map_find(Stock, &level.stock, "rope"), rope);
    assert_true(items[0].handle == 22 && items[0].frame == 12 && items[0].at.y == (float)0.1);
    assert_true(items[1].handle == 20 && items[1].frame == 10);
    assert_string_equal(items[1].name, "cat");
    assert_true(items[2].handle == 0 && items[2].frame == 0);
    refl_fini(ref);
}

static void a_removed_key_gets_its_default(void **state)
{
    (void)state;
    Level level;
    const refl_ref ref = new_level(&level);
    level.start.x = level.start.y = 9;
    assert_ok(patch(ref, "[{'op':'remove','path':'/title'},{'op':'remove','path':'/rooms'},"
                         "{'op':'remove','path':'/start'},{'op':'remove','path':'/heights'},"
                         "{'op':'move','from':'/monsters/0/health','path':'/monsters/0/mood'},"
                         "{'op':'add','path':'/monsters/0/hp','value':5}]"));
    assert_string_equal(level.title, "untitled");
    assert_true(!level.rooms && level.start.y == 2 && level.height_count == 0);
    assert_int_equal(level.monsters.items[0].health, 5);
    refl_fini(ref);
}

static void a_small_patch_does_not_visit_the_rest(void **state)
{
    (void)state;
    Level level;
    const refl_ref ref = new_level(&level);
    level.monsters.items[0].health = 1000; // which no file could hold
    assert_ok(patch(ref, "[{'op':'replace','path':'/monsters/1/health','value':1},"
                         "{'op':'add','path':'/secret','value':true},"
                         "{'op':'remove','path':'/monsters/2'}]"));
    assert_int_equal(level.monsters.items[0].health, 1000);
    refl_fini(ref);
}

static void patches_past_the_limits_are_refused(void **state)
{
    (void)state;
    refl_value value = {0};
    const refl_ref ref = refl_value_ref(&value);
    refl_buffer doubling = {0}, nesting = {0};
    read_into(ref, "{'a':[0]}");
    repeat(&doubling, "[", 1);
    repeat(&doubling, "{'op':'copy','from':'/a','path':'/a/-'},", 60);
    repeat(&doubling, "]", 1);
    assert_fails(refl_patch(ref, doubling.data, doubling.size), REFL_ERROR_LIMIT, "copies more");
    repeat(&nesting, "[", 1);
    repeat(&nesting,
           "{'op':'add','path':'/b','value':[]},{'op':'move','from':'/a','path':'/b/0'},"
           "{'op':'move','from':'/b','path':'/a'},",
           5000);
    repeat(&nesting, "]", 1);
    assert_fails(refl_patch(ref, nesting.data, nesting.size), REFL_ERROR_LIMIT, "deep");
    assert_json(ref, "{'a':[0]}");
    refl_buffer_free(&doubling);
    refl_buffer_free(&nesting);
    refl_value_fini(&value);
}

static void tests_cannot_go_through_removed_values_without_end(void **state)
{
    (void)state;
    enum {
        VALUES_PER_TEST = 1 << 14
    };
    refl_value value = {0};
    const refl_ref ref = refl_value_ref(&value);
    refl_buffer text = {0};
    repeat(&text, "['", 1);
    repeat(&text, "thirty-two bytes count as one...", VALUES_PER_TEST);
    repeat(&text, "']", 1);
    assert_ok(refl_json_read(ref, text.data, text.size, NULL));
    text.size = 0;
    repeat(&text, "[{'op':'remove','path':'/0'}", 1);
    repeat(&text, ",{'op':'test','path':'','value':[]}", REFL_MAX_COPIED_VALUES / VALUES_PER_TEST);
    repeat(&text, "]", 1);
    assert_fails(refl_patch(ref, text.data, text.size), REFL_ERROR_LIMIT, "copies more");
    assert_ok(patch(ref, "[{'op':'remove','path':'/0'},{'op':'test','path':'','value':[]}]"));
    refl_buffer_free(&text);
    refl_value_fini(&value);
}

// clang-format off
REFL_STRUCT(Packet,
    REFL_PROPERTY(int, port);
    int length;
    REFL_PROPERTY(int[], words, REFL_COUNT(length));
);
// clang-format on

static void a_flexible_array_never_grows(void **state)
{
    (void)state;
    Packet *packet = calloc(1, sizeof *packet + 2 * sizeof(int));
    const refl_ref ref = refl_ref_of(Packet, packet);
    packet->length = 2;
    assert_int_not_equal(patch(ref, "[{'op':'add','path':'/words/-','value':1}]"), REFL_OK);
    assert_int_not_equal(patch(ref, "[{'op':'add','path':'/words','value':[1,2,3]}]"), REFL_OK);
    assert_ok(patch(ref, "[{'op':'replace','path':'/port','value':80}]"));
    assert_true(packet->port == 80 && packet->length == 2);
    free(packet);
}

static void an_element_may_return_to_an_array_that_was_replaced(void **state)
{
    (void)state;
    refl_value value = {0};
    const refl_ref ref = refl_value_ref(&value);
    read_into(ref, "{'a':[1,2,3]}");
    assert_ok(patch(ref, "[{'op':'move','from':'/a/2','path':'/b'},"
                         "{'op':'replace','path':'/a','value':[7]},"
                         "{'op':'move','from':'/b','path':'/a/0'}]"));
    assert_json(ref, "{'a':[3,7]}");
    refl_value_fini(&value);
}

static void the_depth_limit_can_be_set(void **state)
{
    (void)state;
    enum {
        ROOMS = REFL_DEFAULT_MAX_DEPTH + 50
    };
    const refl_ref a = refl_new(refl_typeof(Room)), b = refl_new(refl_typeof(Room));
    Room *left = a.ptr, *right = b.ptr;
    for (int i = 0; i < ROOMS; i++) {
        left = refl_emplace(refl_ref_of(Room, left), "next", NULL).ptr;
        right = refl_emplace(refl_ref_of(Room, right), "next", NULL).ptr;
    }
    right->name[0] = 'x';
    refl_buffer text = {0};
    const refl_patch_options deep = {.read = {.max_depth = ROOMS + 1}};
    assert_fails(refl_diff(a, b, &text), REFL_ERROR_LIMIT, "deep");
    assert_ok(refl_diff_with(a, b, &text, &deep));
    assert_fails(refl_patch(a, text.data, text.size), REFL_ERROR_LIMIT, "deep");
    assert_fails(
        refl_patch_with(a, text.data, text.size, &(refl_patch_options){.read = {.max_size = 10}}),
        REFL_ERROR_LIMIT, "max_size");
    assert_string_equal(left->name, "");
    assert_ok(refl_patch_with(a, text.data, text.size, &deep));
    assert_string_equal(left->name, "x");

    refl_history *history = refl_history_new(a, &(refl_history_options){.patch = deep});
    left->name[0] = 'y';
    assert_ok(refl_history_record(history, NULL));
    assert_ok(refl_history_undo(history));
    assert_string_equal(left->name, "x");
    refl_history_free(history);
    refl_buffer_free(&text);
    refl_delete(a);
    refl_delete(b);
}

typedef struct swept {
    Level level;
    snapshot before;
} swept;

static void sweep_set_up(void *state)
{
    swept *s = state;
    new_level(&s->level);
    s->before = take_snapshot(&s->level);
}

static refl_status sweep_patch(void *state)
{
    return patch(refl_ref_of(Level, &((swept *)state)->level), "[" MANY_EDITS "]");
}

static void sweep_check(void *state, bool succeeded)
{
    swept *s = state;
    if (succeeded)
        assert_many_edits(&s->level);
    else
        assert_untouched(&s->level, &s->before);
}

static void sweep_tear_down(void *state)
{
    swept *s = state;
    refl_buffer_free(&s->before.text);
    refl_fini(refl_ref_of(Level, &s->level));
}

static void running_out_of_memory_changes_nothing(void **state)
{
    (void)state;
    swept s;
    assert_true(run_sweep((sweep){sweep_set_up, sweep_patch, sweep_check, sweep_tear_down, &s}) >
                50);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_member_is_patched),
        cmocka_unit_test(a_bad_operation_names_its_cause_and_changes_nothing),
        cmocka_unit_test(untouched_parts_stay_in_place),
        cmocka_unit_test(a_removed_key_gets_its_default),
        cmocka_unit_test(a_small_patch_does_not_visit_the_rest),
        cmocka_unit_test(an_element_may_return_to_an_array_that_was_replaced),
        cmocka_unit_test(tests_cannot_go_through_removed_values_without_end),
        cmocka_unit_test(a_flexible_array_never_grows),
        cmocka_unit_test(the_depth_limit_can_be_set),
        cmocka_unit_test(patches_past_the_limits_are_refused),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
