/// A type's first use builds its plans. When memory runs out for those, nothing changes either.
#include "support/specs.h"

static refl_status get_seven(void *user, const void *self, void *value)
{
    (void)user, (void)self;
    *(int *)value = 7;
    return REFL_OK;
}

/// Each call gives a type that has never been used, with the same layout.
static const refl_type *new_type(bool refers)
{
    const refl_type *number = refl_typeof(int);
    const refl_type *text = refl_owned_pointer_to(refl_typeof(char));
    const refl_type *leaf =
        STRUCT(MEMBERS({"name", .type = text}, {"level", number, .maximum = refl_value_int(9)}));
    const refl_type *twig = STRUCT(MEMBERS({"leaves", .type = refl_vector_of(leaf)}));
    return STRUCT(MEMBERS(
        {"twigs", .type = refl_vector_of(twig)}, {"table", .type = refl_map_of(number, twig)},
        {"child", .type = refl_owned_pointer_to(twig)},
        {"chosen", .type = refers ? refl_pointer_to(leaf) : number},
        {"pair", .type = refl_array_of(leaf, 2)}, {"tag", number, .bits = 3},
        {"held", twig, .tag = "tag", .when = 0}, {"spare", leaf, .tag = "tag", .when = 1},
        {"got", number, .hooks = &(refl_hooks){.get = get_seven}}));
}

static refl_ref filled(const refl_type *type)
{
    const refl_ref ref = refl_new(type);
    assert_ok(refl_set_text(ref, "",
                            "{twigs: [{[{a, 1}]}, {[{b, 2}]}], table: {1: {[{c, 3}]}}, "
                            "child: {[{d, 4}]}, pair: [{e, 5}, {f, 6}], held: {[{g, 7}]}}"));
    return ref;
}

static refl_status outcome(bool succeeded)
{
    return succeeded ? REFL_OK : refl_last_error()->code;
}

static refl_status clone_and_delete(refl_ref ref)
{
    const refl_ref clone = refl_clone(ref);
    return clone.ptr ? refl_delete(clone) : outcome(false);
}

static refl_status write_text(refl_ref ref)
{
    refl_buffer text = {0};
    const refl_status status = refl_get_text(ref, "", &text);
    refl_buffer_free(&text);
    return status;
}

static refl_status compile(refl_ref ref)
{
    refl_path *path = refl_path_compile(ref.type, "twigs[0].leaves[0].level");
    const refl_status status = path ? refl_set(ref, path, 8) : outcome(false);
    refl_path_free(path);
    return status;
}

static refl_status compare(refl_ref ref)
{
    bool equal = false;
    return refl_compare(refl_at(ref, "twigs[0]"), refl_at(ref, "twigs[1]"), &equal);
}

// clang-format off
#define USES(X) \
    X(hash, outcome(refl_hash(ref) != 0)) \
    X(count, outcome(refl_length(ref, "table") == 1)) \
    X(set_in_a_map, refl_set(ref, "table[2].leaves", refl_at(ref, "pair"))) \
    X(set_a_struct, refl_set(ref, "twigs[0]", refl_at(ref, "held"))) \
    X(set_a_child, refl_set(ref, "child", refl_at(ref, "held"))) \
    X(set_from_text, refl_set_text(ref, "twigs", "[{leaves: [{level: 2}]}]")) \
    X(set_a_tag, refl_set(ref, "tag", 1)) \
    X(append, refl_append_value(ref, "twigs", refl_at(ref, "held"))) \
    X(remove_an_element, refl_remove(ref, "twigs[0]")) \
    X(remove_an_entry, refl_remove(ref, "table[1]")) \
    X(clear, refl_clear(ref, "twigs")) \
    X(emplace, outcome(refl_emplace(ref, "child", NULL).ptr)) \
    X(copy, refl_copy(refl_at(ref, "twigs[0]"), refl_at(ref, "held"))) \
    X(swap, refl_swap(refl_at(ref, "twigs[0]"), refl_at(ref, "held")))
#define DEFINE(name, call) static refl_status name(refl_ref ref) { return call; }
#define LIST(name, call) {#name, run_use, NULL, NULL, &(use){name}},
// clang-format on
USES(DEFINE)

typedef struct use {
    refl_status (*run)(refl_ref ref);
} use;

/// The instance is made, compared and freed as `warm`, so only the use meets the new type.
static void starve(const use *u, bool refers)
{
    const refl_type *warm = new_type(refers);
    const refl_ref before = filled(warm);
    const refl_ref after = filled(warm);
    assert_ok(u->run(after));
    size_t nth = 0;
    for (bool starved = true; starved;) {
        const refl_ref ref = filled(warm);
        const refl_ref cold = {new_type(refers), ref.ptr};
        fail_allocation(++nth, false);
        const refl_status status = u->run(cold);
        starved = allocations_recover();
        if (status != REFL_OK) {
            assert_fails(status, starved ? REFL_ERROR_MEMORY : REFL_OK, "memory");
            assert_true(refl_equal(ref, before));
            assert_ok(u->run(cold));
        }
        assert_true(refl_equal(ref, after));
        assert_ok(refl_delete(ref));
    }
    assert_true(nth > 1);
    assert_ok(refl_delete(before));
    assert_ok(refl_delete(after));
}

/// Only where there may be references does an edit go through all that it is about to free.
static void run_use(void **state)
{
    starve(*state, true);
    starve(*state, false);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {LIST(clone_and_delete, ) LIST(write_text, ) LIST(compile, )
                                           LIST(compare, ) USES(LIST)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
