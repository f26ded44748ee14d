/// Every operation that allocates, under an allocator that fails at each point in turn.
#include "scene.h"

#include <stdio.h>

static refl_status outcome(refl_ref made)
{
    return made.ptr ? REFL_OK : refl_last_error()->code;
}

static refl_ref inner_of(refl_ref scene)
{
    return refl_ref_of(Scene, ((Scene *)scene.ptr)->inner);
}

static refl_status make_and_keep(refl_ref scene)
{
    const refl_ref made = refl_new(refl_typeof(Item));
    const refl_status status = made.ptr ? refl_swap(refl_at(scene, "bag[0]"), made) : outcome(made);
    assert_ok(refl_delete(made));
    return status;
}

static refl_status clone_and_keep(refl_ref scene)
{
    const refl_ref clone = refl_clone(scene);
    if (clone.ptr)
        ((Scene *)scene.ptr)->inner->inner = clone.ptr;
    return outcome(clone);
}

static refl_status compare_and_mark(refl_ref scene)
{
    Scene *root = scene.ptr;
    const refl_ref clone = refl_clone(scene);
    bool equal = false;
    const refl_status status = clone.ptr ? refl_compare(scene, clone, &equal) : outcome(clone);
    root->serial += equal;
    assert_ok(refl_delete(clone));
    return status;
}

// clang-format off
#define EDITS(X) \
    X(set_a_string, refl_set(scene, "title", "new")) \
    X(set_a_struct, refl_set(scene, "bag[0]", refl_at(scene, "bag[1]"))) \
    X(set_a_child, refl_set(scene, "inner", scene)) \
    X(set_a_vector, refl_set(scene, "bag", refl_at(scene, "shelves[5]"))) \
    X(convert_a_vector, refl_set(scene, "stock", refl_at(scene, "bag"))) \
    X(convert_a_map, refl_set(scene, "extra", refl_at(scene, "stock"))) \
    X(set_a_new_key, refl_set(scene, "pet.prices[\"a\\\\b\"]", 1)) \
    X(set_a_value, refl_set(scene, "extra.copy", scene)) \
    X(set_a_tag, refl_set(scene, "slot.form", THING)) \
    X(append, outcome(refl_append(scene, "bag"))) \
    X(insert_an_element, refl_insert_value(scene, "bag", 0, refl_at(scene, "bag[1]"))) \
    X(insert_into_counted, outcome(refl_insert(scene, "stock", 1))) \
    X(append_inline, refl_append_value(scene, "belt", refl_at(scene, "bag[1]"))) \
    X(grow, refl_resize(scene, "bag", 9)) \
    X(shrink, refl_resize(scene, "bag", 1)) \
    X(put, outcome(refl_put(scene, "inner.shelves", 1))) \
    X(remove_an_element, refl_remove(scene, "bag[0]")) \
    X(remove_an_entry, refl_remove(scene, "shelves[5]")) \
    X(clear, refl_clear(scene, "bag")) \
    X(emplace, outcome(refl_emplace(scene, "inner", NULL))) \
    X(copy_from_a_child, refl_copy(scene, inner_of(scene))) \
    X(copy_onto_a_child, refl_copy(inner_of(scene), scene)) \
    X(move_from_a_child, refl_move(scene, inner_of(scene))) \
    X(new_value, refl_value_new(&((Scene *)scene.ptr)->extra, refl_typeof(Item))) \
    X(new_list, refl_value_new_list(&((Scene *)scene.ptr)->extra)) \
    X(write_a_value, refl_value_set(&((Scene *)scene.ptr)->extra, "text")) \
    X(get_an_instance, refl_get(scene, "bag[1]", refl_at(scene, "stock[0]")))
#define DEFINE(name, call) static refl_status name(refl_ref scene) { return call; }
#define LIST(name, call) {#name, run_edit, NULL, NULL, &(trial){.edit = (name)}},
// clang-format on
EDITS(DEFINE)

typedef struct trial {
    refl_status (*edit)(refl_ref scene);
    refl_ref scene, before, after;
} trial;

static void set_up(void *state)
{
    ((trial *)state)->scene = full_scene();
}

static refl_status attempt(void *state)
{
    const trial *t = state;
    return t->edit(t->scene);
}

static void check(void *state, bool succeeded)
{
    const trial *t = state;
    assert_true(refl_equal(t->scene, succeeded ? t->after : t->before));
    assert_ok(refl_delete(t->scene));
}

static void run_edit(void **state)
{
    trial *t = *state;
    t->before = full_scene();
    t->after = full_scene();
    assert_ok(t->edit(t->after));
    assert_false(refl_equal(t->before, t->after));
    assert_true(run_sweep((sweep){set_up, attempt, check, NULL, t}) > 0);
    assert_ok(refl_delete(t->before));
    assert_ok(refl_delete(t->after));
}

/// A table that outgrows its buckets allocates twice for one key.
static void a_map_grows_or_stays(void **state)
{
    (void)state;
    Prices prices = {0};
    size_t failures = 0;
    for (size_t i = 0; i < 2000; i++) {
        char key[16];
        (void)snprintf(key, sizeof key, "%u", (unsigned)i);
        const double *added = refl_map_find(Prices, &prices, key);
        for (size_t nth = 1; !added; nth++) {
            assert_int_equal(refl_map_length(Prices, &prices), i);
            fail_allocation(nth, false);
            added = refl_map_put(Prices, &prices, key);
            failures += allocations_recover();
        }
    }
    assert_true(failures > 2002);
    assert_non_null(refl_map_find(Prices, &prices, "0"));
    assert_ok(refl_map_clear(Prices, &prices));
}

REFL_STRUCT(Fresh,
    REFL_PROPERTY(Item[2], items);
    REFL_PROPERTY(Slot, slot);
    REFL_PROPERTY(Fresh *, next, REFL_OWNED);
);

/// The first use of a type builds its plans, which may fail as well.
static void first_use_can_be_tried_again(void **state)
{
    (void)state;
    Fresh fresh;
    refl_status status = REFL_ERROR_MEMORY;
    size_t nth = 0;
    while (status != REFL_OK) {
        assert_int_equal(status, REFL_ERROR_MEMORY);
        fail_allocation(++nth, true);
        const refl_type *type = refl_typeof(Fresh);
        status = type ? refl_init(refl_ref_from(type, &fresh)) : refl_last_error()->code;
        allocations_recover();
    }
    assert_true(nth > 3);
    assert_string_equal(fresh.items[1].name, "thing");
    assert_ok(refl_fini(refl_ref_of(Fresh, &fresh)));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_use_can_be_tried_again), cmocka_unit_test(a_map_grows_or_stays),
        LIST(make_and_keep, ) LIST(clone_and_keep, ) LIST(compare_and_mark, ) EDITS(LIST)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
