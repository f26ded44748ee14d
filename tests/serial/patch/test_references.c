#include "patching.h"
#include "shop.h"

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

// clang-format off
REFL_VECTOR(Scores, int);
REFL_STRUCT(Chase,
    REFL_BASE(Hunt, hunt);
    REFL_PROPERTY(Scores, scores);
    REFL_PROPERTY(bool, paused, REFL_OMIT_DEFAULT);
);
// clang-format on

static void edits_that_move_no_target_do_not_write_the_file(void **state)
{
    (void)state;
    Chase chase = {0};
    const refl_ref ref = refl_ref_of(Chase, &chase);
    read_into(ref, "{'monsters':[{'name':'a'},{'name':'b'},{'name':'c'}],'quarry':'/monsters/1'}");
    Monster *monsters = chase.hunt.monsters.items;
    monsters[0].health = 1000; // which no file could hold
    refl_buffer text = {0};
    repeat(&text, "[", 1);
    repeat(&text, "{'op':'test','path':'/quarry','value':'/monsters/1'},", 100);
    repeat(&text,
           "{'op':'add','path':'/monsters/1/name','value':'x'},"
           "{'op':'add','path':'/paused','value':true},{'op':'add','path':'/scores/-','value':4},"
           "{'op':'replace','path':'/quarry','value':'/monsters/2'}]",
           1);
    assert_ok(refl_patch(ref, text.data, text.size));
    assert_string_equal(monsters[1].name, "x");
    assert_true(chase.paused && chase.scores.items[0] == 4 && chase.hunt.quarry == &monsters[2]);
    assert_fails(patch(ref, "[{'op':'replace','path':'/quarry','value':'/monsters/3'}]"),
                 REFL_ERROR_NOT_FOUND, "leads nowhere");
    assert_ptr_equal(chase.hunt.quarry, &monsters[2]);
    refl_buffer_free(&text);
    refl_fini(ref);
}

static void references_follow_into_the_users_containers(void **state)
{
    (void)state;
    const refl_ref ref = new_filled(refl_typeof(Shop), false);
    Shop *shop = ref.ptr;
    shop->favourite = &shop->bins.bins[2].part;
    const void *block = shop->favourite->block;
    assert_ok(
        patch(ref, "[{'op':'remove','path':'/bins/1'},{'op':'add','path':'/bins/9','value':{}}]"));
    assert_ptr_equal(shop->favourite, refl_at(ref, "bins[3]").ptr);
    assert_ptr_equal(shop->favourite->block, block);
    assert_fails(patch(ref, "[{'op':'remove','path':'/bins/3'}]"), REFL_ERROR_NOT_FOUND, "nowhere");
    assert_ptr_equal(shop->favourite->block, block);
    refl_delete(ref);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_mean_what_the_file_says),
        cmocka_unit_test(edits_that_move_no_target_do_not_write_the_file),
        cmocka_unit_test(references_follow_into_the_users_containers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
