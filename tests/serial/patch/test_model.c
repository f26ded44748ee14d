/// Random patches and random types, against the model.
#include "model.h"
#include "shop.h"
#include "support/random_types.h"
#include "support/testing.h"

enum {
    TYPE_COUNT = 24,
    PATCH_COUNT = 48, // for each declared type
};

/// How many times as many seeds to try, for a long run by hand.
static uint64_t effort = 1;

/* ---- Patches that mostly make sense ---- */

typedef struct author {
    randomness r;
    refl_value file;  // as the operations so far have left it
    refl_value other; // of the same type, to take keys and values from
    refl_buffer path;
} author;

/// Adds a random step to the path, and gives what is there, or NULL if there are no steps.
static const refl_value *random_child(author *a, const refl_value *parent)
{
    const size_t count = parent->kind >= REFL_VALUE_LIST ? refl_length(parent->ref, "") : 0;
    if (count == 0)
        return NULL;
    size_t index = random_below(&a->r, count);
    if (parent->kind == REFL_VALUE_LIST) {
        assert_ok(refl_pointer_add_index(&a->path, index));
        return &refl_tree_list(parent)->items[index];
    }
    refl_map_item item = {0};
    while (refl_tree_next(parent, &item) && index > 0)
        index--;
    assert_ok(refl_pointer_add_key(&a->path, refl_item_key(&item)));
    return item.value;
}

static const refl_value *random_place(author *a, const refl_value *at)
{
    a->path.size = 0;
    for (size_t left = random_below(&a->r, 40) ? 1 + random_below(&a->r, 4) : 0; left > 0; left--) {
        const refl_value *child = random_child(a, at);
        at = child ? child : at;
    }
    return at;
}

static void set_path(author *a, const refl_value *operation, const char *key)
{
    const refl_string path = refl_buffer_text(&a->path);
    assert_ok(refl_tree_set(operation, key, refl_value_text(path.text, path.length)));
}

/// Goes to a sibling of the present place, or else anywhere.
static void wander(author *a)
{
    char *slash = a->path.size > 0 ? strrchr(a->path.data, '/') : NULL;
    const size_t choice = random_below(&a->r, 4);
    if (!slash || choice == 0) {
        random_place(a, &a->file);
        return;
    }
    refl_pointer_cut(&a->path, (size_t)(slash - a->path.data));
    const refl_value parent = refl_value_text(a->path.data, a->path.size);
    const refl_value *holder = model_at(&a->file, &parent, MODEL_FIND);
    if (!holder || choice == 1 || !random_child(a, holder))
        assert_ok(refl_pointer_add_index(&a->path, random_below(&a->r, 4)));
}

static void write_operation(author *a, refl_value *operation)
{
    static const char *const names[] = {"remove", "move", "copy", "test", "add", "add", "replace"};
    const size_t kind = random_below(&a->r, sizeof names / sizeof *names);
    const refl_value *value = random_place(a, kind < 4 ? &a->file : &a->other);
    assert_ok(refl_value_new_map(operation));
    assert_ok(refl_tree_set(operation, "op", refl_value_string(names[kind])));
    set_path(a, operation, "from");
    if (kind == 1 || kind == 2 || (kind > 3 && random_below(&a->r, 2)))
        wander(a);
    set_path(a, operation, "path");
    if (kind >= 3)
        assert_ok(refl_tree_set(operation, "value", *value));
}

/// Keeps an operation that leaves a file which loads, and now and then one that does not.
static bool keep_operation(author *a, const refl_type *type, const refl_value *operation)
{
    refl_value tried = {0};
    const refl_ref loaded = refl_new(type);
    assert_ok(refl_value_copy(&tried, &a->file));
    const bool applies = model_operate(&tried, operation);
    const bool keeps = (applies && refl_document_read(loaded, &tried, NULL) == REFL_OK) ||
                       random_below(&a->r, applies ? 8 : 40) == 0;
    if (keeps && applies)
        assert_ok(refl_value_copy(&a->file, &tried));
    refl_value_fini(&tried);
    refl_delete(loaded);
    return keeps;
}

static refl_buffer random_patch(uint64_t seed, refl_ref target, refl_ref other)
{
    author a = {.r = {.seed = seed}};
    refl_value operations = {0}, operation = {0};
    refl_buffer text = {0};
    assert_ok(refl_document_write(target, &a.file, NULL));
    assert_ok(refl_document_write(other, &a.other, NULL));
    assert_ok(refl_value_new_list(&operations));
    for (size_t left = 1 + random_below(&a.r, 12); left > 0; left--) {
        write_operation(&a, &operation);
        if (keep_operation(&a, target.type, &operation))
            assert_ok(refl_tree_append(&operations, operation));
    }
    assert_ok(refl_json_write(refl_value_ref(&operations), &text,
                              &(refl_write_options){.plain_values = true}));
    refl_value_fini(&operations);
    refl_value_fini(&operation);
    refl_value_fini(&a.file);
    refl_value_fini(&a.other);
    refl_buffer_free(&a.path);
    return text;
}

/* ---- What must hold ---- */

typedef struct trial {
    uint64_t seed;
    refl_ref edited, original; // alike at first
    refl_buffer patch;
    refl_ref expected;
} trial;

static void require(const trial *t, bool holds, const char *what)
{
    if (!holds)
        fail_msg("%s seed %llu: %s (%s): %s", t->edited.type->name, (unsigned long long)t->seed,
                 what, refl_last_error()->message, t->patch.data);
}

/// Fails allocation `nth`, unless that is 0. After any failure each part is at its old address.
static refl_status attempt(const trial *t, size_t nth)
{
    const parts before = parts_of(t->edited);
    if (nth > 0)
        fail_allocation(nth, true);
    const refl_status status = refl_patch(t->edited, t->patch.data, t->patch.size);
    allocations_recover();
    if (status != REFL_OK) {
        const parts after = parts_of(t->edited);
        require(t, model_alike(t->edited, t->original), "a failure changed the value");
        require(t,
                before.count == after.count &&
                    memcmp(before.items, after.items, after.count * sizeof *after.items) == 0,
                "a failure moved a part");
        free(after.items);
    }
    free(before.items);
    return status;
}

/// The patch has made a value near the original, which tests how arrays are lined up.
static void check_diff(const trial *t)
{
    refl_buffer diff = {0};
    assert_ok(refl_diff(t->original, t->edited, &diff));
    const refl_ref outcome = model_patch(t->original, diff.data, diff.size);
    // JSON gives a refl_value an infinity as a string.
    require(t, outcome.ptr && model_files_match(outcome, t->edited, refl_tree_equivalent),
            diff.data);
    require(t, (diff.size == 2) == model_alike(t->original, t->edited), diff.data);
    refl_delete(outcome);
    refl_buffer_free(&diff);
}

static void check_steps(const trial *t, refl_history *history)
{
    require(t, refl_history_record(history, NULL) == REFL_OK, "record");
    require(t, refl_history_can_undo(history) != model_alike(t->edited, t->original), "a step");
    if (!refl_history_can_undo(history))
        return;
    require(t, refl_history_undo(history) == REFL_OK && model_alike(t->edited, t->original),
            "undo");
    require(t, refl_history_redo(history) == REFL_OK && model_alike(t->edited, t->expected),
            "redo");
}

/// Ends the trial, and says whether its patch was valid.
static bool check_trial(trial *t)
{
    t->expected = model_patch(t->original, t->patch.data, t->patch.size);
    const bool valid = t->expected.ptr != NULL;
    refl_history *history = refl_history_new(t->edited, NULL);
    refl_status status = REFL_ERROR_MEMORY;
    for (size_t nth = 1 + t->seed % 64; t->seed % 4 == 0 && status == REFL_ERROR_MEMORY;
         nth += 1 + nth / 6)
        status = attempt(t, nth);
    if (status == REFL_ERROR_MEMORY)
        status = attempt(t, 0);
    require(t, valid == (status == REFL_OK), valid ? "refused" : "accepted");
    require(t, !valid || model_alike(t->edited, t->expected), "a wrong result");
    check_diff(t);
    check_steps(t, history);
    refl_history_free(history);
    refl_buffer_free(&t->patch);
    refl_delete(t->edited);
    refl_delete(t->original);
    refl_delete(t->expected);
    return valid;
}

static void declared_types_take_random_patches(void **state)
{
    (void)state;
    const refl_type *const types[] = {refl_typeof(Level), refl_typeof(Hunt), refl_typeof(Shop),
                                      refl_typeof(Kinds), refl_typeof(refl_value)};
    for (size_t i = 0; i < sizeof types / sizeof(const refl_type *); i++) {
        size_t valid = 0;
        for (uint64_t seed = 1; seed <= PATCH_COUNT * effort; seed++) {
            const bool linked = seed % 3 == 0;
            trial t = {seed, new_filled(types[i], linked),
                       .original = new_filled(types[i], linked)};
            assert_non_null(t.edited.ptr);
            t.patch = random_patch(seed, t.edited, t.original);
            valid += check_trial(&t);
        }
        assert_true(valid > PATCH_COUNT * effort / 2);
    }
}

static void try_random_types(bool diffs)
{
    for (uint64_t seed = 1; seed <= TYPE_COUNT * effort; seed++) {
        randomness r = {.seed = seed, .saveable = true, .no_references = seed % 3 == 0};
        const refl_type *type = random_type(&r);
        const refl_ref first = random_instance(&r, type), other = random_instance(&r, type);
        trial t = {seed, first, .original = refl_clone(first)};
        if (diffs) {
            assert_ok(refl_diff(first, other, &t.patch));
            const refl_ref patched = refl_clone(first);
            require(&t, refl_patch(patched, t.patch.data, t.patch.size) == REFL_OK, "a diff");
            require(&t, refl_equal(patched, other), "a diff leads elsewhere");
            refl_delete(patched);
        } else {
            t.patch = random_patch(seed, first, other);
        }
        check_trial(&t);
        refl_delete(other);
    }
}

static void a_diff_leads_to_the_other_value(void **state)
{
    (void)state;
    try_random_types(true);
}

static void random_types_take_random_patches(void **state)
{
    (void)state;
    try_random_types(false);
}

int main(int argc, char **argv)
{
    use_test_allocator();
    effort = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declared_types_take_random_patches),
        cmocka_unit_test(a_diff_leads_to_the_other_value),
        cmocka_unit_test(random_types_take_random_patches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
