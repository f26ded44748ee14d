/// What holds for every type, tried on random ones.
#include "support/random_types.h"
#include "support/testing.h"

#include <stdlib.h>

enum {
    SEEDS = 300
};

typedef void property(randomness *r, const refl_type *type);

/// Runs twice from one seed, since the first run builds plans, which stay.
static void for_seeds(property *check, uint64_t count)
{
    for (uint64_t seed = 0; seed < count; seed++) {
        randomness first = {.seed = seed, .saveable = seed % 4 == 0};
        const refl_type *type = random_type(&first);
        randomness second = first;
        check(&first, type);
        const size_t before = live_blocks();
        check(&second, type);
        if (live_blocks() != before)
            fail_msg("seed %u leaks", (unsigned)seed);
    }
}

static void assert_alike(refl_ref a, refl_ref b)
{
    bool equal = false;
    assert_ok(refl_compare(a, b, &equal));
    assert_true(equal && refl_equal(b, a));
    assert_true(refl_hash(a) != 0 && refl_hash(a) == refl_hash(b));
}

static bool is_reference(refl_ref part)
{
    return part.type->kind == REFL_KIND_POINTER && !(part.type->flags & REFL_FLAG_OWNED);
}

static void *pointer_in(refl_ref part)
{
    void *pointer = NULL;
    memcpy((void *)&pointer, part.ptr, sizeof pointer);
    return pointer;
}

/// The first part at `address`, or `all.count`.
static size_t index_at(parts all, const void *address)
{
    size_t i = 0;
    while (i < all.count && all.items[i].ptr != address)
        i++;
    return i;
}

/// Compares part by part, without refl_equal.
static void assert_deep_copy(refl_ref copy, refl_ref source)
{
    const parts from = parts_of(source);
    const parts to = parts_of(copy);
    assert_int_equal(to.count, from.count);
    for (size_t i = 0; i < to.count; i++) {
        const refl_ref a = from.items[i];
        const refl_ref b = to.items[i];
        const refl_value left = refl_value_view(a);
        const refl_value right = refl_value_view(b);
        assert_true(a.type == b.type && a.ptr != b.ptr && left.kind == right.kind);
        if (is_reference(a)) {
            const size_t target = index_at(from, pointer_in(a));
            assert_ptr_equal(pointer_in(b),
                             target < to.count ? to.items[target].ptr : pointer_in(a));
        } else if (left.kind == REFL_VALUE_STRING) {
            const bool borrowed =
                a.type->kind == REFL_KIND_STRING && !(a.type->flags & REFL_FLAG_OWNED);
            assert_string_equal(left.string.text, right.string.text);
            assert_true((left.string.text == right.string.text) == borrowed);
        } else if (left.kind >= REFL_VALUE_INT && left.kind <= REFL_VALUE_FLOAT) {
            assert_true(left.natural == right.natural);
        }
    }
    free(from.items);
    free(to.items);
    assert_alike(copy, source);
}

static void check_clone(randomness *r, const refl_type *type)
{
    const refl_ref source = random_instance(r, type);
    const refl_ref clone = refl_clone(source);
    assert_non_null(clone.ptr);
    assert_deep_copy(clone, source);
    const uint64_t hash = refl_hash(source);
    assert_ok(refl_delete(source));
    assert_true(refl_hash(clone) == hash);
    assert_ok(refl_delete(clone));
}

static void a_clone_equals_its_source_and_shares_nothing(void **state)
{
    (void)state;
    for_seeds(check_clone, SEEDS);
}

static void check_copy(randomness *r, const refl_type *type)
{
    const refl_ref source = random_instance(r, type);
    const refl_ref target = random_instance(r, type);
    const refl_ref other = random_instance(r, type);
    assert_ok(refl_copy(target, source));
    assert_deep_copy(target, source);
    assert_ok(refl_set(other, "", source));
    assert_deep_copy(other, source);
    assert_ok(refl_delete(source));
    assert_ok(refl_delete(target));
    assert_ok(refl_delete(other));
}

static void a_copy_replaces_whatever_was_there(void **state)
{
    (void)state;
    for_seeds(check_copy, SEEDS);
}

static void check_move_and_swap(randomness *r, const refl_type *type)
{
    const refl_ref a = random_instance(r, type);
    const refl_ref b = random_instance(r, type);
    const refl_ref old_a = refl_clone(a);
    const refl_ref old_b = refl_clone(b);
    assert_ok(refl_swap(a, b));
    assert_deep_copy(a, old_b);
    assert_deep_copy(b, old_a);
    assert_ok(refl_move(a, b));
    assert_deep_copy(a, old_a);
    for (size_t i = 0; i < type->size; i++)
        assert_int_equal(((char *)b.ptr)[i], 0);
    const refl_ref all[] = {a, b, old_a, old_b};
    for (size_t i = 0; i < 4; i++)
        assert_ok(refl_delete(all[i]));
}

static void move_and_swap_keep_the_values(void **state)
{
    (void)state;
    for_seeds(check_move_and_swap, SEEDS);
}

static void check_difference(randomness *r, const refl_type *type)
{
    const refl_ref source = random_instance(r, type);
    const refl_ref clone = refl_clone(source);
    const parts all = parts_of(clone);
    for (size_t tries = 0; tries < 20; tries++) {
        const refl_ref part = all.items[random_below(r, all.count)];
        const refl_value text = refl_value_view(part);
        unsigned char *byte = part.type->kind == REFL_KIND_FLOAT ? part.ptr : NULL;
        if (text.kind == REFL_VALUE_STRING && text.string.length > 0 &&
            strcmp(text.string.text, "borrowed") != 0 && strcmp(text.string.text, "default") != 0)
            byte = (unsigned char *)(uintptr_t)text.string.text;
        if (!byte)
            continue;
        *byte ^= 4;
        assert_false(refl_equal(clone, source));
        assert_true(refl_hash(clone) != refl_hash(source));
        *byte ^= 4;
    }
    assert_alike(clone, source);
    free(all.items);
    assert_ok(refl_delete(source));
    assert_ok(refl_delete(clone));
}

static void one_changed_bit_shows_in_equal_and_hash(void **state)
{
    (void)state;
    for_seeds(check_difference, SEEDS);
}

/// Every reference that led inside must still lead to a part of its own type, or be NULL.
static void assert_no_dangling(refl_ref root)
{
    const parts all = parts_of(root);
    for (size_t i = 0; i < all.count; i++) {
        const void *target = is_reference(all.items[i]) ? pointer_in(all.items[i]) : NULL;
        bool found = !target;
        for (size_t j = 0; !found && j < all.count; j++)
            found = all.items[j].ptr == target &&
                    refl_is_a(all.items[j].type, refl_element_type(all.items[i].type));
        assert_true(found);
    }
    free(all.items);
}

/// Walks down at random, and makes one edit of whatever it arrives at.
static void edit_somewhere(randomness *r, refl_ref root)
{
    refl_value steps[16];
    size_t count = 0;
    refl_ref at = root;
    for (; count < 15 && at.ptr; at = refl_at(root, refl_steps(steps, ++count))) {
        const refl_key key = refl_steps(steps, count);
        const refl_kind kind = at.type->kind;
        const refl_type *opened = kind == REFL_KIND_POINTER ? refl_element_type(at.type) : at.type;
        if (is_reference(at))
            return;
        if (kind == REFL_KIND_POINTER && (!pointer_in(at) || random_below(r, 3) == 0)) {
            assert_non_null(refl_emplace(root, key, NULL).ptr);
            return;
        }
        if (opened->kind == REFL_KIND_STRUCT) {
            const refl_property *member =
                &opened->properties[random_below(r, opened->property_count)];
            steps[count] = refl_value_of(member->name);
            if (member->flags & REFL_FLAG_TAG)
                assert_ok(
                    refl_set(root, refl_steps(steps, count + 1), random_below(r, 2) ? "A" : "B"));
            continue;
        }
        if (kind != REFL_KIND_SEQUENCE && kind != REFL_KIND_MAP)
            return;
        const size_t length = refl_length(root, key);
        const size_t index = random_below(r, length + 1);
        const size_t choice = random_below(r, 8);
        refl_cursor cursor = refl_iterate(root, key);
        for (size_t i = 0; i <= index && refl_next(&cursor); i++)
            steps[count] = cursor.key;
        if (choice == 0)
            assert_ok(refl_clear(root, key));
        else if (choice < 3 && length > 0)
            assert_ok(refl_remove(root, refl_steps(steps, count + 1)));
        else if (choice < 5 && length > 0 && length < 4 && kind == REFL_KIND_SEQUENCE &&
                 cursor.element.type != refl_typeof(char *)) // a borrowed string cannot be set
            assert_ok(refl_insert_value(root, key, index, cursor.element));
        if (choice < 5 || length == 0)
            return;
    }
}

static void check_edits(randomness *r, const refl_type *type)
{
    r->saveable = true; // no reference leads outside
    const refl_ref root = random_instance(r, type);
    for (size_t i = 0; i < 30; i++) {
        edit_somewhere(r, root);
        assert_no_dangling(root);
    }
    assert_ok(refl_delete(root));
}

static void no_edit_leaves_a_reference_dangling(void **state)
{
    (void)state;
    for_seeds(check_edits, SEEDS);
}

typedef struct copying {
    refl_ref source, before, target;
} copying;

static void restore(void *state)
{
    copying *c = state;
    c->target = refl_clone(c->before);
}

static refl_status copy(void *state)
{
    const copying *c = state;
    return refl_copy(c->target, c->source);
}

static void check_outcome(void *state, bool succeeded)
{
    const copying *c = state;
    assert_true(refl_equal(c->target, succeeded ? c->source : c->before));
    assert_ok(refl_delete(c->target));
}

static void check_starved_copy(randomness *r, const refl_type *type)
{
    copying c = {.source = random_instance(r, type)};
    c.before = random_instance(r, type);
    run_sweep((sweep){restore, copy, check_outcome, NULL, &c});
    assert_ok(refl_delete(c.source));
    assert_ok(refl_delete(c.before));
}

static void a_copy_without_memory_changes_nothing(void **state)
{
    (void)state;
    for_seeds(check_starved_copy, 40);
}

static void count_kind(void *counts, refl_ref part)
{
    ((size_t *)counts)[part.type->kind]++;
    ((size_t *)counts)[REFL_KIND_OPAQUE] += is_reference(part) && pointer_in(part);
}

static void the_instances_have_every_kind_and_references(void **state)
{
    (void)state;
    size_t counts[REFL_KIND_TYPE + 1] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        randomness r = {.seed = seed};
        const refl_ref ref = random_instance(&r, random_type(&r));
        visit_parts(ref, count_kind, counts);
        assert_ok(refl_delete(ref));
    }
    for (size_t kind = 0; kind <= REFL_KIND_TYPE; kind++)
        assert_true(counts[kind] > 20);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_instances_have_every_kind_and_references),
        cmocka_unit_test(a_clone_equals_its_source_and_shares_nothing),
        cmocka_unit_test(a_copy_replaces_whatever_was_there),
        cmocka_unit_test(move_and_swap_keep_the_values),
        cmocka_unit_test(one_changed_bit_shows_in_equal_and_hash),
        cmocka_unit_test(no_edit_leaves_a_reference_dangling),
        cmocka_unit_test(a_copy_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
