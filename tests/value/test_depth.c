/// A million owned nodes, chained through each kind of holder, need no deep stack.
#include "scene.h"

enum {
    MILLION = 1000000,
#ifdef __SANITIZE_ADDRESS__
    LENGTH = MILLION / 5, // allocation is slow here, and frames are large enough for this to tell
#else
    LENGTH = MILLION,
#endif
};

typedef struct InVector InVector;
typedef struct InMap InMap;
REFL_VECTOR(VectorLink, InVector);
REFL_MAP(MapLink, int, InMap);

REFL_STRUCT(InChild, REFL_PROPERTY(int, n); REFL_PROPERTY(InChild *, next, REFL_OWNED);
    REFL_PROPERTY(InChild *, back););
REFL_STRUCT(InVector, REFL_PROPERTY(int, n); REFL_PROPERTY(VectorLink, next););
REFL_STRUCT(InMap, REFL_PROPERTY(int, n); REFL_PROPERTY(MapLink, next););
REFL_STRUCT(InValue, REFL_PROPERTY(int, n); REFL_PROPERTY(refl_value, next););
REFL_STRUCT(InCounted, REFL_PROPERTY(int, n); REFL_PROPERTY(int, count);
    REFL_PROPERTY(InCounted *, next, REFL_OWNED, REFL_COUNT(count)););
REFL_STRUCT(InUnion, REFL_PROPERTY(int, n); REFL_PROPERTY(int, tag);
    REFL_PROPERTY(InUnion *[1], next, REFL_OWNED, REFL_WHEN(tag, 0)););

static refl_ref add_child(refl_ref node)
{
    const refl_ref next = refl_emplace(node, "next", NULL);
    ((InChild *)next.ptr)->back = node.ptr;
    return next;
}

static refl_ref add_element(refl_ref node)
{
    return refl_append(node, "next");
}

static refl_ref add_entry(refl_ref node)
{
    return refl_put(node, "next", 0);
}

static refl_ref add_value(refl_ref node)
{
    refl_value *next = &((InValue *)node.ptr)->next;
    assert_ok(refl_value_new(next, node.type));
    return next->ref;
}

static refl_ref add_member(refl_ref node)
{
    return refl_emplace(node, "next[0]", NULL);
}

static void check_chain(const refl_type *type, refl_ref (*extend)(refl_ref), size_t length)
{
    const refl_ref head = refl_new(type);
    refl_ref tail = head;
    for (size_t i = 1; i < length; i++)
        tail = extend(tail);
    const refl_ref clone = refl_clone(head);
    const uint64_t hash = refl_hash(clone);
    assert_true(refl_equal(clone, head) && hash == refl_hash(head));
    *(int *)tail.ptr = 1;
    assert_true(!refl_equal(clone, head) && hash != refl_hash(head));
    assert_ok(refl_move(clone, head));
    assert_ok(refl_delete(head));
    fail_allocation(1, true);
    const refl_status status = refl_delete(clone);
    allocations_recover();
    assert_ok(status);
}

static void check_chains(const refl_type *type, refl_ref (*extend)(refl_ref), size_t length)
{
    check_chain(type, extend, 100);
    const size_t before = live_blocks();
    check_chain(type, extend, length);
    assert_int_equal(live_blocks(), before);
}

static void through_children(void **state)
{
    (void)state;
    check_chains(refl_typeof(InChild), add_child, MILLION);
}

static void through_vectors(void **state)
{
    (void)state;
    check_chains(refl_typeof(InVector), add_element, LENGTH);
}

static void through_counted_arrays(void **state)
{
    (void)state;
    check_chains(refl_typeof(InCounted), add_element, LENGTH);
}

static void through_values(void **state)
{
    (void)state;
    check_chains(refl_typeof(InValue), add_value, LENGTH);
}

static void through_unions(void **state)
{
    (void)state;
    check_chains(refl_typeof(InUnion), add_member, LENGTH);
}

/// Each map has a table of its own, so a million of them would take gigabytes.
static void through_maps(void **state)
{
    (void)state;
    check_chains(refl_typeof(InMap), add_entry, LENGTH / 10);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(through_children),       cmocka_unit_test(through_vectors),
        cmocka_unit_test(through_counted_arrays), cmocka_unit_test(through_values),
        cmocka_unit_test(through_unions),         cmocka_unit_test(through_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
