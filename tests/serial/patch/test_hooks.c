#include "patching.h"
#include "shop.h"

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
static const Dial *last_dial;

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
    last_dial = dial;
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

struct Panel;
static refl_status panel_loaded(struct Panel *panel);

// clang-format off
REFL_VECTOR(Dials, Dial);
REFL_STRUCT(Panel,
    REFL_TYPE(REFL_ON_LOAD(panel_loaded));
    REFL_PROPERTY(Dials, dials);
    REFL_PROPERTY(size_t, wanted);
);
// clang-format on

static refl_status panel_loaded(Panel *panel)
{
    return refl_vector_resize(Dials, &panel->dials, panel->wanted);
}

static void change_hooks_are_told_of_parts_where_load_hooks_left_them(void **state)
{
    (void)state;
    Panel panel = {0};
    const refl_ref ref = refl_ref_of(Panel, &panel);
    read_into(ref, "{'wanted':2}");
    heard.size = 0;
    assert_ok(patch(ref, "[{'op':'replace','path':'/dials/1/volume','value':3},"
                         "{'op':'replace','path':'/wanted','value':100}]"));
    assert_string_equal(heard.data, "volume ");
    assert_ptr_equal(last_dial, &panel.dials.items[1]);
    heard.size = 0;
    assert_ok(patch(ref, "[{'op':'replace','path':'/dials/1/volume','value':4},"
                         "{'op':'replace','path':'/wanted','value':1}]"));
    assert_int_equal(heard.size, 0);
    refl_buffer_free(&heard);
    refl_fini(ref);
}

static void a_child_cannot_claim_another_type(void **state)
{
    (void)state;
    const refl_ref ref = new_filled(refl_typeof(Shop), false);
    const Shop *shop = ref.ptr;
    assert_fails(patch(ref, "[{'op':'replace','path':'/tools/0/cuts','value':true}]"),
                 REFL_ERROR_TYPE, "says that it is a Saw");
    assert_fails(patch(ref, "[{'op':'replace','path':'/tools/1/cuts','value':false}]"),
                 REFL_ERROR_TYPE, "says that it is a Tool");
    assert_true(!shop->tools.items[0]->cuts && shop->tools.items[1]->cuts);
    assert_ok(patch(ref, "[{'op':'replace','path':'/tools/0/cuts','value':true},"
                         "{'op':'add','path':'/tools/0/$type','value':'Saw'}]"));
    assert_string_equal(((const Saw *)shop->tools.items[0])->blade.name, "nut");
    assert_int_equal(shop->tools.items[0]->weight, 2);
    refl_delete(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_see_only_the_outcome),
        cmocka_unit_test(change_hooks_are_told_of_parts_where_load_hooks_left_them),
        cmocka_unit_test(a_child_cannot_claim_another_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
