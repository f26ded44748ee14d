/// Making, copying, moving, comparing and freeing instances.
#include "scene.h"

#include <math.h>

TEST(init_sets_defaults_and_fini_empties)
{
    Item item;
    memset(&item, 0xff, sizeof item);
    const refl_ref ref = refl_ref_of(Item, &item);
    assert_ok(refl_init(ref));
    assert_true(item.weight == 1 && !item.prices.table);
    assert_string_equal(item.name, "thing");
    assert_ok(refl_set(ref, "prices[\"x\"]", 1));
    assert_ok(refl_fini(ref));
    assert_true(!item.name && !item.prices.table);
    assert_ok(refl_fini(ref));
}

TEST(a_clone_is_deep_and_outlives_its_source)
{
    const refl_ref source = full_scene();
    const refl_ref clone = refl_clone(source);
    const Scene *copy = clone.ptr;
    assert_ptr_equal(copy->motto, ((Scene *)source.ptr)->motto);
    assert_ok(refl_delete(source));
    assert_ptr_equal(copy->held, &copy->bag.items[1]);
    assert_ptr_equal(copy->inner->outer, copy);
    assert_untouched(clone);
}

TEST(onto_itself_changes_nothing)
{
    const refl_ref scene = full_scene();
    assert_ok(refl_copy(scene, scene));
    assert_ok(refl_move(scene, scene));
    assert_ok(refl_swap(scene, scene));
    assert_ok(refl_set(scene, "title", text_at(scene, "title")));
    assert_ok(refl_set(scene, "pet", refl_at(scene, "pet")));
    assert_ok(refl_set(scene, "bag", refl_at(scene, "bag")));
    assert_untouched(scene);
}

TEST(copies_onto_its_own_child)
{
    const refl_ref ref = full_scene();
    const Scene *scene = ref.ptr;
    assert_ok(refl_copy(refl_ref_of(Scene, scene->inner), ref));
    assert_string_equal(scene->inner->title, "cave");
    assert_string_equal(scene->inner->inner->title, "nook");
    assert_null(scene->inner->inner->inner);
    assert_ptr_equal(scene->inner->inner->outer, scene->inner);
    assert_ptr_equal(scene->inner->held, &scene->inner->bag.items[1]);
    assert_ok(refl_delete(ref));
}

static void replace_with_child(refl_status (*replace)(refl_ref, refl_ref))
{
    const refl_ref ref = full_scene();
    const Scene *scene = ref.ptr;
    scene->inner->held = scene->pet;
    assert_ok(replace(ref, refl_ref_of(Scene, scene->inner)));
    assert_string_equal(scene->title, "nook");
    assert_true(!scene->inner && scene->bag.count == 0);
    assert_null(scene->held);
    assert_ok(refl_delete(ref));
}

TEST(copies_from_its_own_child)
{
    replace_with_child(refl_copy);
}

TEST(moves_from_its_own_child)
{
    replace_with_child(refl_move);
}

TEST(move_and_swap_take_the_memory_along)
{
    const refl_ref a = full_scene();
    const refl_ref b = refl_new(a.type);
    const Scene *left = a.ptr;
    const Scene *right = b.ptr;
    const char *title = left->title;
    assert_fails(refl_move(refl_ref_of(Scene, left->inner), a), REFL_ERROR_ARGUMENT, "itself");
    assert_fails(refl_swap(a, refl_ref_of(Scene, left->inner)), REFL_ERROR_ARGUMENT, "itself");
    assert_ok(refl_swap(a, b));
    assert_true(right->title == title && right->inner->outer == right && !left->title);
    assert_ok(refl_move(a, b));
    assert_true(left->title == title && left->inner->outer == left && right->serial == 0);
    assert_ok(refl_delete(b));
    assert_untouched(a);
}

TEST(refuses_wrong_arguments)
{
    const refl_ref scene = full_scene();
    const refl_ref item = refl_at(scene, "bag[0]");
    const refl_ref none = {scene.type, NULL};
    assert_fails(refl_copy(scene, item), REFL_ERROR_TYPE, "Scene and Item");
    assert_fails(refl_move(scene, item), REFL_ERROR_TYPE, "Scene and Item");
    assert_fails(refl_swap(scene, none), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_init(none), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_fini(none), REFL_ERROR_ARGUMENT, "NULL");
    assert_no_ref(refl_new(NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_no_ref(refl_clone(none), REFL_ERROR_ARGUMENT, "NULL");
    assert_no_ref(refl_clone(refl_at(scene, "stock")), REFL_ERROR_TYPE, "counted");
    assert_true(!refl_equal(scene, item) && !refl_equal(none, none) && refl_hash(none) == 0);
    assert_ok(refl_delete(none));
    assert_untouched(scene);
}

REFL_STRUCT(Sample,
    REFL_PROPERTY(char, mark);
    REFL_PROPERTY(double, real);
    int plain;
    REFL_BITS(unsigned, low, 3);
    unsigned plain_bits : 3;
    REFL_PROPERTY(char[8], tag);
    REFL_PROPERTY(long double, wide);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(Prices, prices);
);

static refl_ref start_sample(Sample *sample, int garbage)
{
    memset(sample, garbage, sizeof *sample);
    sample->mark = 'm';
    sample->real = NAN;
    sample->low = 5;
    sample->wide = 2;
    sample->name = NULL;
    sample->prices.table = NULL;
    memcpy(sample->tag, "ab", 3);
    return refl_ref_of(Sample, sample);
}

TEST(equal_and_hash_see_only_the_properties)
{
    Sample left;
    Sample right;
    const refl_ref a = start_sample(&left, 0);
    const refl_ref b = start_sample(&right, 0xff);
    assert_ok(refl_set(a, "prices.x", 1));
    assert_ok(refl_set(a, "prices.y", 2));
    assert_ok(refl_set(b, "prices.y", 2));
    assert_ok(refl_set(b, "prices.x", 1));
    assert_true(refl_equal(a, b) && refl_hash(a) == refl_hash(b));
    assert_ok(refl_set(b, "name", ""));
    assert_true(!refl_equal(a, b) && refl_hash(a) != refl_hash(b));
    assert_ok(refl_copy(a, b));
    assert_true(left.plain == 0 && left.plain_bits == 0 && refl_equal(a, b));
    left.real = 0.0;
    right.real = -0.0;
    assert_false(refl_equal(a, b));
    assert_ok(refl_fini(a));
    assert_ok(refl_fini(b));
}

struct unknown {
    int secret;
};
REFL_STRUCT(Murky, REFL_PROPERTY(char *, name, REFL_OWNED); REFL_PROPERTY(struct unknown, core););

TEST(an_opaque_member_stops_a_copy_but_not_a_move)
{
    Murky from = {refl_string_new("m"), {4}};
    Murky to = {NULL, {0}};
    const refl_ref a = refl_ref_of(Murky, &to);
    const refl_ref b = refl_ref_of(Murky, &from);
    bool equal = false;
    assert_fails(refl_copy(a, b), REFL_ERROR_DECLARATION, "Murky.core: type unknown is not");
    assert_fails(refl_compare(b, b, &equal), REFL_ERROR_DECLARATION, "Murky.core");
    assert_true(refl_hash(b) == 0 && !to.name);
    assert_ok(refl_move(a, b));
    assert_int_equal(to.core.secret, 4);
    assert_ok(refl_fini(a));
}

static const refl_type *shape_type(const void *shape)
{
    return *(const refl_type *const *)shape;
}

static void mark_circle(void *circle)
{
    *(const refl_type **)circle = refl_find_type("Circle");
}

REFL_STRUCT(Shape,
    REFL_TYPE(REFL_ABSTRACT, REFL_DYNAMIC_TYPE(shape_type));
    const refl_type *real;
    REFL_PROPERTY(int, layer);
);
REFL_STRUCT(Circle,
    REFL_TYPE(REFL_ON_INIT(mark_circle));
    REFL_BASE(Shape, shape);
    REFL_PROPERTY(char *, label, REFL_OWNED, REFL_DEFAULT("round"));
);
REFL_STRUCT(Mute, REFL_BASE(Shape, shape); REFL_PROPERTY(int, sides););
REFL_STRUCT(Gem, REFL_BASE(Item, item); REFL_PROPERTY(int, carats););
REFL_VECTOR(Shapes, Shape *, REFL_OWNED);
REFL_VECTOR(Ghosts, Shape);
REFL_STRUCT(Drawing,
    REFL_PROPERTY(Shapes, shapes);
    REFL_PROPERTY(Ghosts, ghosts);
    REFL_PROPERTY(Shape *, front);
    REFL_PROPERTY(Item *, item, REFL_OWNED);
    REFL_PROPERTY(const refl_type *, brush, REFL_DERIVED_FROM(Shape), REFL_DEFAULT("Circle"));
    REFL_PROPERTY(const refl_type *, any);
);

TEST(a_child_keeps_its_derived_type)
{
    const refl_ref ref = refl_new(refl_typeof(Drawing));
    assert_ok(refl_resize(ref, "shapes", 1));
    const refl_ref circle = refl_emplace(ref, "shapes[0]", refl_typeof(Circle));
    assert_ok(refl_set(ref, "shapes[0].label", "wheel"));
    assert_ok(refl_append_value(ref, "shapes", refl_ref_of(Shape, (Shape *)circle.ptr)));
    assert_ok(refl_set(ref, "front", circle));
    const refl_ref clone = refl_clone(ref);
    assert_true(refl_equal(clone, ref) && refl_hash(clone) == refl_hash(ref));
    assert_string_equal(text_at(clone, "shapes[1].label"), "wheel");
    const refl_ref front = refl_ref_of(Shape, ((Drawing *)clone.ptr)->front);
    assert_ptr_equal(front.ptr, ((Drawing *)clone.ptr)->shapes.items[0]);
    assert_ptr_equal(refl_real(front).type, refl_typeof(Circle));
    assert_ok(refl_delete(refl_ref_of(Shape, (Shape *)refl_clone(front).ptr)));
    assert_ok(refl_set(clone, "front.label", "hoop"));
    assert_false(refl_equal(clone, ref));
    assert_ok(refl_remove(clone, "shapes[0]"));
    assert_null(((Drawing *)clone.ptr)->front);
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

TEST(nothing_is_sliced_and_nothing_abstract_is_made)
{
    const refl_ref ref = refl_new(refl_typeof(Drawing));
    const refl_type *shape = refl_typeof(Shape);
    refl_value value = {0};
    assert_ok(refl_resize(ref, "shapes", 1));
    assert_no_ref(refl_new(shape), REFL_ERROR_TYPE, "Shape is abstract");
    assert_fails(refl_init(refl_ref_of(Shape, &(Shape){0})), REFL_ERROR_TYPE, "abstract");
    assert_no_ref(refl_clone(refl_ref_of(Shape, &(Shape){0})), REFL_ERROR_TYPE, "abstract");
    assert_fails(refl_value_new(&value, shape), REFL_ERROR_TYPE, "abstract");
    assert_no_ref(refl_emplace(ref, "shapes[0]", NULL), REFL_ERROR_TYPE, "abstract");
    assert_no_ref(refl_append(ref, "ghosts"), REFL_ERROR_TYPE, "abstract");
    assert_no_ref(refl_emplace(ref, "shapes[0]", refl_typeof(Item)), REFL_ERROR_TYPE, "derive");
    assert_no_ref(refl_emplace(ref, "shapes[0]", refl_typeof(Mute)), REFL_ERROR_TYPE,
                  "REFL_DYNAMIC_TYPE");
    assert_fails(refl_set(ref, "item", refl_ref_of(Gem, &(Gem){0})), REFL_ERROR_TYPE, "cut down");
    assert_ok(refl_delete(ref));
}

TEST(a_property_holds_a_type)
{
    const refl_ref ref = refl_new(refl_typeof(Drawing));
    const Drawing *drawing = ref.ptr;
    assert_true(drawing->brush == refl_typeof(Circle) && !drawing->any);
    assert_ok(refl_set(ref, "brush", "Mute"));
    assert_ok(refl_set(ref, "any", refl_typeof(int[2])));
    assert_fails(refl_set(ref, "brush", refl_typeof(Item)), REFL_ERROR_TYPE, "derive from Shape");
    assert_fails(refl_set(ref, "brush", "Square"), REFL_ERROR_NOT_FOUND, "Square");
    assert_fails(refl_set(ref, "brush", 1), REFL_ERROR_TYPE, "an integer");
    const refl_ref clone = refl_clone(ref);
    const refl_type *brush = NULL;
    assert_ok(refl_get(clone, "brush", &brush));
    assert_ptr_equal(brush, refl_typeof(Mute));
    assert_ok(refl_set(clone, "brush", NULL));
    assert_false(refl_equal(clone, ref));
    assert_ok(refl_delete(clone));
    assert_ok(refl_delete(ref));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        leak_checked(init_sets_defaults_and_fini_empties),
        leak_checked(a_clone_is_deep_and_outlives_its_source),
        leak_checked(onto_itself_changes_nothing),
        leak_checked(copies_onto_its_own_child),
        leak_checked(copies_from_its_own_child),
        leak_checked(moves_from_its_own_child),
        leak_checked(move_and_swap_take_the_memory_along),
        leak_checked(refuses_wrong_arguments),
        leak_checked(equal_and_hash_see_only_the_properties),
        leak_checked(an_opaque_member_stops_a_copy_but_not_a_move),
        leak_checked(a_child_keeps_its_derived_type),
        leak_checked(nothing_is_sliced_and_nothing_abstract_is_made),
        leak_checked(a_property_holds_a_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
