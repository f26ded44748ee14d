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

static void references_mean_what_the_file_says(void **state)
{
    (void)state;
    Hunt hunt = {0};
    const refl_ref ref = refl_ref_of(Hunt, &hunt);
    read_into(ref, "{'monsters':[{'name':'a'},{'name':'b'}],'wind':[1]}");
    hunt.quarry = hunt.hovered = &hunt.monsters.items[1];
    hunt.quarry->handle = 5;
    assert_ok(patch(ref, "[{'op':'add','path':'/monsters/0','value':{'name':'c'}},"
                         "{'op':'add','path':'/wind/-','value':2},"
                         "{'op':'add','path':'/rain','value':true}]"));
    assert_ptr_equal(hunt.quarry, &hunt.monsters.items[1]);
    assert_ptr_equal(hunt.hovered, &hunt.monsters.items[2]);
    assert_int_equal(hunt.hovered->handle, 5);
    assert_json(refl_value_ref(&hunt.others), "{'wind':[1,2],'rain':true}");

    assert_int_not_equal(patch(ref, "[{'op':'remove','path':'/monsters/0'},"
                                    "{'op':'remove','path':'/monsters/0'}]"),
                         REFL_OK);
    assert_ptr_equal(hunt.quarry, &hunt.monsters.items[1]);
    assert_ptr_equal(hunt.hovered, &hunt.monsters.items[2]);
    assert_ok(patch(ref, "[{'op':'remove','path':'/monsters/2'}]"));
    assert_null(hunt.hovered);
    refl_fini(ref);
}

struct Dial;
struct Desk;
static int volume_of(const struct Dial *dial);
static bool set_volume(struct Dial *dial, int volume);
static void dial_changed(struct Dial *dial, const char *property);
static void desk_changed(struct Desk *desk, const char *property);
static refl_status desk_loaded(struct Desk *desk);

// clang-format off
REFL_STRUCT(Dial,
    REFL_TYPE(REFL_ON_CHANGE(dial_changed));
    REFL_ACCESSOR(int, volume, volume_of, set_volume);
    int tenths;
);
REFL_STRUCT(Desk,
    REFL_TYPE(REFL_ON_CHANGE(desk_changed), REFL_ON_LOAD(desk_loaded));
    REFL_PROPERTY(int, low);
    REFL_PROPERTY(int, high);
    REFL_PROPERTY(Dial, dial);
    REFL_PROPERTY(Stock, stock);
    size_t kinds;
);
// clang-format on

static refl_buffer heard;

static int volume_of(const Dial *dial)
{
    return dial->tenths / 10;
}

static bool set_volume(Dial *dial, int volume)
{
    if (volume <= 11)
        dial->tenths = volume * 10;
    return volume <= 11;
}

static void dial_changed(Dial *dial, const char *property)
{
    (void)dial;
    collect(&heard, property ? property : "dial:all");
}

static void desk_changed(Desk *desk, const char *property)
{
    (void)desk;
    collect(&heard, property ? property : "desk:all");
}

static refl_status desk_loaded(Desk *desk)
{
    desk->kinds = refl_map_length(Stock, &desk->stock);
    return desk->low <= desk->high ? REFL_OK : refl_fail(REFL_ERROR_REJECTED, "low is above high");
}

static void hooks_see_only_the_outcome(void **state)
{
    (void)state;
    Desk desk = {0};
    const refl_ref ref = refl_ref_of(Desk, &desk);
    const char *text = "[{'op':'replace','path':'/low','value':5},"
                       "{'op':'test','path':'/high','value':0},"
                       "{'op':'replace','path':'/high','value':6},"
                       "{'op':'add','path':'/stock/a','value':1},"
                       "{'op':'replace','path':'/dial/volume','value':3}]";
    assert_ok(refl_patch_with(ref, quoted(text), strlen(text),
                              &(refl_patch_options){.on_change = collect, .user = &heard}));
    assert_string_equal(heard.data, "low high stock volume dial /low /high /stock/a /dial/volume ");
    assert_true(desk.dial.tenths == 30 && desk.kinds == 1);

    heard.size = 0;
    assert_fails(patch(ref, "[{'op':'replace','path':'/dial/volume','value':4},"
                            "{'op':'remove','path':'/stock/a'},"
                            "{'op':'replace','path':'/low','value':7}]"),
                 REFL_ERROR_REJECTED, "low is above high");
    assert_fails(patch(ref, "[{'op':'replace','path':'/low','value':1},"
                            "{'op':'replace','path':'/dial','value':{'volume':12}}]"),
                 REFL_ERROR_REJECTED, "volume");
    assert_true(desk.low == 5 && desk.dial.tenths == 30 && desk.kinds == 1);
    assert_json(refl_ref_of(Stock, &desk.stock), "{'a':1.0}");
    assert_int_equal(heard.size, 0);

    assert_ok(patch(ref, "[{'op':'remove','path':'/stock/a'}]"));
    assert_int_equal(desk.kinds, 0);
    refl_buffer_free(&heard);
    refl_fini(ref);
}

static void repeat(refl_buffer *text, const char *piece, int times)
{
    for (int i = 0; i < times; i++)
        assert_ok(refl_buffer_append(text, quoted(piece), strlen(piece)));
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
        cmocka_unit_test(references_mean_what_the_file_says),
        cmocka_unit_test(hooks_see_only_the_outcome),
        cmocka_unit_test(patches_past_the_limits_are_refused),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
