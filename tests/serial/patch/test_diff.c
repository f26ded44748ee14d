#include "patching.h"

static void check(const char *before, const char *after, const char *expected)
{
    refl_value a = {0}, b = {0};
    read_into(refl_value_ref(&a), before);
    read_into(refl_value_ref(&b), after);
    assert_diff(refl_value_ref(&a), refl_value_ref(&b), expected);
    assert_ok(patch(refl_value_ref(&a), expected));
    assert_true(refl_equal(refl_value_ref(&a), refl_value_ref(&b)));
    refl_value_fini(&a);
    refl_value_fini(&b);
}

static void diffs_are_short(void **state)
{
    (void)state;
    check("{'a':1,'b':2}", "{'b':2,'a':1}", "[]");
    check("1", "[]", "[{'op':'replace','path':'','value':[]}]");
    check("[0.0,1]", "[-0.0,1]", "[{'op':'replace','path':'/0','value':-0.0}]");
    check("{'':1}", "{'/~':1}",
          "[{'op':'remove','path':'/'},{'op':'add','path':'/~1~0','value':1}]");
    check("[1,2,3]", "[0,1,2,3]", "[{'op':'add','path':'/0','value':0}]");
    check("[1,2,3]", "[]",
          "[{'op':'remove','path':'/0'},{'op':'remove','path':'/0'},{'op':'remove','path':'/0'}]");
    check("[1,2,3,4,5,6]", "[2,3,4,0,5,7]",
          "[{'op':'remove','path':'/0'},{'op':'add','path':'/3','value':0},"
          "{'op':'replace','path':'/5','value':7}]");
    check("[1,2,3,4,5]", "[2,3,4,5,1]",
          "[{'op':'remove','path':'/0'},{'op':'add','path':'/4','value':1}]");
    check("[1,0,0,0,0,1]", "[0,0,0,0,0,0]",
          "[{'op':'replace','path':'/0','value':0},{'op':'replace','path':'/5','value':0}]");
}

static void only_what_a_file_holds_is_compared(void **state)
{
    (void)state;
    Level a, b;
    const refl_ref before = new_level(&a), after = new_level(&b);
    b.monsters.items[0].frame = b.monsters.items[0].handle = -1;
    assert_diff(before, after, "[]");
    b.monsters.items[2].at.y = 0.1f;
    b.secret = true;
    assert_diff(before, after,
                "[{'op':'add','path':'/secret','value':true},"
                "{'op':'replace','path':'/monsters/2/at/y','value':0.1}]");

    refl_buffer paths = {0};
    assert_ok(refl_diff_with(before, after, NULL,
                             &(refl_patch_options){.on_change = collect, .user = &paths}));
    assert_string_equal(paths.data, "/secret /monsters/2/at/y ");
    b.monsters.items[1].health = 101;
    assert_fails(refl_diff(before, after, &paths), REFL_ERROR_RANGE, "monsters[1].health");
    assert_string_equal(paths.data, "/secret /monsters/2/at/y ");
    assert_fails(refl_diff(before, after, NULL), REFL_ERROR_ARGUMENT, "NULL");
    refl_buffer_free(&paths);
    refl_fini(before);
    refl_fini(after);
}

// clang-format off
REFL_VECTOR(Numbers, int);
// clang-format on

static void elements_that_stay_are_lined_up(void **state)
{
    (void)state;
    Numbers a = {0}, b = {0};
    const refl_ref before = refl_ref_of(Numbers, &a), after = refl_ref_of(Numbers, &b);
    read_into(before, "[1,2,3,4,5,6]");
    read_into(after, "[1,3,4,0,5,7]");
    assert_diff(before, after,
                "[{'op':'remove','path':'/1'},{'op':'add','path':'/3','value':0},"
                "{'op':'replace','path':'/5','value':7}]");
    read_into(after, "[1,2,4,5,6]");
    assert_diff(before, after, "[{'op':'remove','path':'/2'}]");

    // A gap that is longer than the search, with another change after it.
    assert_ok(refl_vector_resize(Numbers, &a, 500));
    assert_ok(refl_vector_resize(Numbers, &b, 400));
    for (int i = 0; i < 500; i++)
        a.items[i] = i;
    memcpy(b.items, a.items + 100, 400 * sizeof(int));
    b.items[399] = -1;
    refl_buffer text = {0};
    assert_ok(refl_diff(before, after, &text));
    assert_int_equal(text.size, 100 * strlen("{'op':'remove','path':'/0'},") +
                                    strlen("[{'op':'replace','path':'/399','value':-1}]"));
    refl_buffer_free(&text);
    refl_fini(before);
    refl_fini(after);
}

static void values_of_different_types_are_compared_as_files(void **state)
{
    (void)state;
    Spot spot = {1, 2};
    refl_value map = {0};
    read_into(refl_value_ref(&map), "{'y':2.0,'x':3}");
    assert_diff(refl_ref_of(Spot, &spot), refl_value_ref(&map),
                "[{'op':'replace','path':'/x','value':3}]");
    refl_value_fini(&map);
}

static void what_is_equal_takes_no_memory(void **state)
{
    (void)state;
    Monsters a = {0}, b = {0};
    const refl_ref before = refl_ref_of(Monsters, &a), after = refl_ref_of(Monsters, &b);
    assert_ok(refl_vector_resize(Monsters, &a, 1000));
    assert_ok(refl_vector_resize(Monsters, &b, 1000));
    b.items[500].health = 1;
    const size_t start = allocation_count();
    assert_diff(before, after, "[{'op':'replace','path':'/500/health','value':1}]");
    assert_true(allocation_count() - start < 100);
    refl_fini(before);
    refl_fini(after);
}

typedef struct swept {
    refl_ref before, after;
    refl_buffer out;
} swept;

static refl_status sweep_diff(void *state)
{
    swept *s = state;
    return refl_diff(s->before, s->after, &s->out);
}

static void sweep_check(void *state, bool succeeded)
{
    swept *s = state;
    assert_true(succeeded ? strstr(s->out.data, "/monsters/0") != NULL : s->out.size == 0);
    refl_buffer_free(&s->out);
}

static void running_out_of_memory_writes_nothing(void **state)
{
    (void)state;
    Level a, b;
    swept s = {new_level(&a), new_level(&b), {0}};
    assert_ok(refl_remove(s.before, "monsters[0]"));
    assert_true(run_sweep((sweep){NULL, sweep_diff, sweep_check, NULL, &s}) > 20);
    refl_fini(s.before);
    refl_fini(s.after);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diffs_are_short),
        cmocka_unit_test(only_what_a_file_holds_is_compared),
        cmocka_unit_test(elements_that_stay_are_lined_up),
        cmocka_unit_test(values_of_different_types_are_compared_as_files),
        cmocka_unit_test(what_is_equal_takes_no_memory),
        cmocka_unit_test(running_out_of_memory_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
