/// References inside a value follow its copies and edits, and never dangle.
#include "scene.h"

typedef struct Node Node;
REFL_VECTOR(Nodes, Node);
REFL_MAP(NodeMap, int, Node);
REFL_STRUCT(Node,
    REFL_PROPERTY(int, n);
    REFL_PROPERTY(Node *, peer);
    REFL_PROPERTY(int *, number);
    REFL_PROPERTY(Nodes, nodes);
    REFL_PROPERTY(NodeMap, map);
    REFL_PROPERTY(Node *, child, REFL_OWNED);
);

TEST(shared_and_cyclic_references_lead_into_the_copy)
{
    static Node outside;
    const refl_ref ref = refl_new(refl_typeof(Node));
    assert_ok(refl_resize(ref, "nodes", 3));
    assert_ok(refl_set(ref, "map[1].peer", refl_at(ref, "nodes[0]")));
    assert_ok(refl_set(ref, "nodes[0].peer", refl_at(ref, "map[1]")));
    assert_ok(refl_set(ref, "nodes[1].peer", refl_at(ref, "map[1]")));
    assert_ok(refl_set(ref, "nodes[2].peer", refl_ref_of(Node, &outside)));
    assert_ok(refl_set(ref, "number", refl_at(ref, "nodes[2].n")));
    assert_ok(refl_set(ref, "peer", ref));
    Node copy = {0};
    assert_ok(refl_copy(refl_ref_of(Node, &copy), ref));
    Node *entry = refl_map_find(NodeMap, &copy.map, 1);
    assert_true(copy.peer == &copy && entry->peer == copy.nodes.items);
    assert_true(copy.nodes.items[0].peer == entry && copy.nodes.items[1].peer == entry);
    assert_true(copy.nodes.items[2].peer == &outside && copy.number == &copy.nodes.items[2].n);
    assert_true(refl_equal(refl_ref_of(Node, &copy), ref));
    copy.number = &copy.nodes.items[1].n;
    assert_false(refl_equal(refl_ref_of(Node, &copy), ref));
    assert_ok(refl_fini(refl_ref_of(Node, &copy)));
    assert_ok(refl_delete(ref));
}

TEST(they_follow_a_vector_that_grows)
{
    const refl_ref ref = refl_new(refl_typeof(Node));
    Node *root = ref.ptr;
    for (size_t i = 0; i < 100; i++) {
        Node *added = refl_append(ref, "nodes").ptr;
        added->peer = i > 0 ? added - 1 : root;
        root->number = root->number ? root->number : &added->n;
    }
    for (size_t i = 1; i < 100; i++)
        assert_ptr_equal(root->nodes.items[i].peer, &root->nodes.items[i - 1]);
    assert_ptr_equal(root->number, &root->nodes.items[0].n);
    assert_ok(refl_delete(ref));
}

TEST(they_become_null_when_their_target_goes)
{
    const refl_ref ref = refl_new(refl_typeof(Node));
    Node *root = ref.ptr;
    root->peer = refl_put(ref, "map", 1).ptr;
    root->number = &((Node *)refl_append(ref, "map[1].nodes").ptr)->n;
    assert_ok(refl_remove(ref, "map[1]"));
    assert_true(!root->peer && !root->number);
    root->peer = refl_emplace(ref, "child", NULL).ptr;
    assert_non_null(refl_emplace(ref, "child", NULL).ptr);
    assert_null(root->peer);
    root->peer = refl_append(ref, "child.nodes").ptr;
    assert_ok(refl_set(ref, "child", NULL));
    assert_null(root->peer);
    root->peer = refl_append(ref, "nodes").ptr;
    assert_ok(refl_set(ref, "nodes", refl_ref_of(Nodes, &(Nodes){0})));
    assert_null(root->peer);
    assert_ok(refl_delete(ref));

    const refl_ref scene = full_scene();
    assert_ok(refl_set(scene, "slot.form", THING));
    assert_ok(refl_set(scene, "held", refl_at(scene, "slot.thing")));
    assert_ok(refl_set(scene, "slot.form", NUMBER));
    assert_null(((Scene *)scene.ptr)->held);
    assert_ok(refl_delete(scene));
}

TEST(overwriting_a_union_ends_references_to_its_member)
{
    const refl_ref scene = full_scene();
    assert_ok(refl_set(scene, "slot.form", THING));
    assert_ok(refl_set(scene, "held", refl_at(scene, "slot.thing")));
    assert_ok(refl_set(scene, "slot", refl_at(scene, "inner.slot")));
    assert_null(((Scene *)scene.ptr)->held);
    assert_ok(refl_set(scene, "held", refl_at(scene, "belt[0]")));
    assert_ok(refl_set(scene, "belt", refl_at(scene, "inner.belt")));
    assert_null(((Scene *)scene.ptr)->held);
    assert_ok(refl_delete(scene));
}

TEST(an_inserted_element_keeps_its_reference_to_itself)
{
    const refl_ref ref = refl_new(refl_typeof(Node));
    const Node *root = ref.ptr;
    Node model = {0};
    model.peer = &model;
    for (size_t i = 0; i < 8; i++)
        assert_ok(refl_insert_value(ref, "nodes", 0, refl_ref_of(Node, &model)));
    refl_vector_each(node, &root->nodes)
        assert_ptr_equal(node->peer, node);
    assert_ok(refl_set(ref, "map[1]", refl_ref_of(Node, &model)));
    const Node *entry = refl_at(ref, "map[1]").ptr;
    assert_ptr_equal(entry->peer, entry);
    assert_ok(refl_delete(ref));
}

REFL_STRUCT(Untyped, REFL_PROPERTY(Items, bag); REFL_PROPERTY(void *, any););

TEST(a_copy_with_a_reference_into_a_string_equals_its_source)
{
    const refl_ref ref = refl_new(refl_typeof(Untyped));
    ((Untyped *)ref.ptr)->any = ((Item *)refl_append(ref, "bag").ptr)->name + 1;
    const refl_ref clone = refl_clone(ref);
    assert_ptr_equal(((Untyped *)clone.ptr)->any, text_at(clone, "bag[0].name") + 1);
    assert_true(refl_equal(clone, ref));
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

REFL_STRUCT(Quoted, REFL_PROPERTY(Items, bag); REFL_PROPERTY(const char *, quote););

TEST(a_borrowed_string_follows_a_copy)
{
    const refl_ref ref = refl_new(refl_typeof(Quoted));
    Quoted *root = ref.ptr;
    root->quote = ((Item *)refl_append(ref, "bag").ptr)->name;
    const refl_ref clone = refl_clone(ref);
    assert_ptr_equal(text_at(clone, "quote"), text_at(clone, "bag[0].name"));
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

REFL_STRUCT(Bound, REFL_PROPERTY(Ints, numbers); REFL_PROPERTY(refl_value, cursor););

TEST(a_bound_value_follows_a_copy)
{
    const refl_ref ref = refl_new(refl_typeof(Bound));
    Bound *root = ref.ptr;
    assert_ok(refl_append_value(ref, "numbers", 1));
    assert_ok(refl_bind(ref, "numbers[0]", &root->cursor));
    const refl_ref clone = refl_clone(ref);
    assert_ptr_equal(((Bound *)clone.ptr)->cursor.ref.ptr, ((Bound *)clone.ptr)->numbers.items);
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

static void close_ring(void *ring)
{
    *(void **)ring = ring;
}

REFL_STRUCT(Ring, REFL_TYPE(REFL_ON_INIT(close_ring)); REFL_PROPERTY(Ring *, next););
REFL_VECTOR(Rings, Ring);
REFL_STRUCT(Hand,
    REFL_PROPERTY(Rings, rings);
    REFL_PROPERTY(bool, wears);
    REFL_PROPERTY(Ring, ring, REFL_WHEN(wears, true));
);

TEST(a_reference_that_an_init_hook_sets_follows_the_instance)
{
    const refl_ref ref = refl_new(refl_typeof(Hand));
    const Hand *hand = ref.ptr;
    assert_ok(refl_resize(ref, "rings", 3));
    refl_vector_each(ring, &hand->rings)
        assert_ptr_equal(ring->next, ring);
    assert_ok(refl_set(ref, "wears", true));
    assert_ptr_equal(hand->ring.next, &hand->ring);
    assert_ok(refl_delete(ref));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(shared_and_cyclic_references_lead_into_the_copy),
        leak_checked(they_follow_a_vector_that_grows),
        leak_checked(they_become_null_when_their_target_goes),
        leak_checked(overwriting_a_union_ends_references_to_its_member),
        leak_checked(an_inserted_element_keeps_its_reference_to_itself),
        leak_checked(a_copy_with_a_reference_into_a_string_equals_its_source),
        leak_checked(a_borrowed_string_follows_a_copy),
        leak_checked(a_bound_value_follows_a_copy),
        leak_checked(a_reference_that_an_init_hook_sets_follows_the_instance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
