// Finding, listing and dispatching methods; constants, constructors and interfaces.
#include "game.h"

typedef struct Shape Shape;
static const refl_type *type_of_shape(const Shape *self);

REFL_INTERFACE(Measured);
REFL_INTERFACE_CONST_METHOD(Measured, int, area);
REFL_INTERFACE(Scalable, REFL_IMPLEMENTS(Measured), REFL_DOC("Can change its size"));
REFL_INTERFACE_METHOD(Scalable, void, grow, REFL_PARAM(int, by));

REFL_STRUCT(Shape,
    REFL_TYPE(REFL_DYNAMIC_TYPE(type_of_shape), REFL_IMPLEMENTS(Measured));
    REFL_PROPERTY(const refl_type *, type);
);

REFL_STRUCT(Square,
    REFL_BASE(Shape, shape);
    REFL_TYPE(REFL_IMPLEMENTS(Scalable));
    REFL_PROPERTY(int, side);
);

REFL_STRUCT(Tile, REFL_BASE(Square, square););

static const refl_type *type_of_shape(const Shape *self)
{
    return self->type;
}

REFL_CONST_METHOD(Square, int, area)
{
    return self->side * self->side;
}

REFL_METHOD(Square, void, grow, REFL_PARAM(int, by))
{
    self->side += by;
}

REFL_CONST_METHOD(Shape, int, area)
{
    return 0;
}

REFL_METHOD(Shape, const char *, kind, REFL_HIDDEN, REFL_META("icon", "tag"))
{
    return self->type->name;
}

static int entity_id(const Entity *entity)
{
    return entity->id;
}

REFL_DESCRIBE_CONST_METHOD(Entity, int, id, entity_id);

REFL_STATIC_METHOD(Entity, int, twice, REFL_PARAM(int, n, REFL_DOC("Any number")),
                   REFL_PARAM(bool, negate, REFL_DEFAULT(false)))
{
    return negate ? -2 * n : 2 * n;
}

REFL_TYPE_CONSTANT(Vec3, Vec3, UP, ((Vec3){0, 1, 0}), REFL_DOC("Against gravity"));
REFL_TYPE_CONSTANT(Entity, int, MAX_ID, 4095);

REFL_CONSTRUCTOR_OF(Item, named, REFL_PARAM(const char *, name))
{
    const refl_status status = refl_set(refl_ref_of(Item, self), "name", name);
    return strlen(name) < 2 ? refl_fail(REFL_ERROR_REJECTED, "the name is too short") : status;
}

static bool item_of_weight(Item *item, int weight)
{
    item->weight += weight;
    return weight > 0;
}

REFL_DESCRIBE_CONSTRUCTOR(Item, bool, heavier, item_of_weight, REFL_PARAM(int, weight));

REFL_CONSTRUCTOR_OF(Entity, numbered, REFL_PARAM(int, id))
{
    self->id = id;
    return REFL_OK;
}

static void a_derived_method_overrides_its_bases(void **state)
{
    (void)state;
    Tile tile = {{{refl_typeof(Tile)}, 3}};
    Shape plain = {refl_typeof(Shape)};
    const refl_ref as_shape = refl_ref_of(Shape, &tile.square.shape);
    const refl_function *of_base = refl_find_method(as_shape.type, "area");
    for (int round = 0; round < 2; round++) {
        int by_name = -1, by_handle = -1;
        assert_ok(refl_call(as_shape, "area", &by_name));
        assert_ok(refl_call(as_shape, of_base, &by_handle));
        assert_true(by_name == 9 && by_handle == 9);
        assert_ok(refl_call(refl_ref_of(Shape, &plain), of_base, &by_handle));
        assert_int_equal(by_handle, 0);
    }
    int exact = -1;
    assert_ptr_equal(refl_select_method(as_shape, of_base)->owner, refl_typeof(Square));
    assert_ok(refl_call_packed(of_base, &tile, NULL, &exact));
    assert_int_equal(exact, 0);
    refl_value area = refl_value_of(-1);
    assert_ok(refl_call_exact(of_base, as_shape, &area, NULL, NULL, 0));
    assert_int_equal(area.integer, 0);
    assert_fails(refl_call_exact(of_base, refl_ref_of(int, &exact), NULL, NULL, NULL, 0),
                 REFL_ERROR_TYPE, "Shape.area.self");
    assert_ok(refl_call(as_shape, "grow", NULL, 1));
    assert_int_equal(tile.square.side, 4);
}

static void methods_are_inherited(void **state)
{
    (void)state;
    Player player = {{7}, 0, 0, {0}};
    int id = 0;
    const refl_function *method = refl_find_method(refl_typeof(Entity), "id");
    assert_ptr_equal(refl_find_method(refl_typeof(Player), "id"), method);
    assert_ok(refl_call(refl_ref_of(Player, &player), method, &id));
    assert_int_equal(id, 7);
    assert_null(refl_find_method(refl_typeof(Shape), "grow"));
    assert_null(refl_find_method(NULL, "id"));
    assert_null(refl_find_method(refl_typeof(Entity), NULL));
    assert_null(refl_find_function("id"));
}

static void lists_each_name_once_with_the_bases_first(void **state)
{
    (void)state;
    const refl_function *methods[4] = {0};
    assert_int_equal(refl_list_methods(refl_typeof(Tile), methods, 2), 3);
    assert_null(methods[2]);
    assert_int_equal(refl_list_methods(refl_typeof(Tile), methods, 4), 3);
    assert_declared_as(methods[0], "const char *Shape.kind()");
    assert_declared_as(methods[1], "int Square.area() const");
    assert_declared_as(methods[2], "void Square.grow(int by)");
    assert_int_equal(refl_list_functions(NULL, 0), 0);
}

static void describes_parameters_and_metadata(void **state)
{
    (void)state;
    const refl_function *twice = refl_find_method(refl_typeof(Entity), "twice");
    const refl_function *kind = refl_find_method(refl_typeof(Shape), "kind");
    const refl_type *signature = refl_signature(twice);
    refl_value fallback = {0};
    assert_declared_as(twice, "static int Entity.twice(int n, bool negate = false)");
    assert_int_equal(signature->property_count, 2);
    assert_int_equal(refl_required_count(twice), 1);
    assert_string_equal(refl_doc(&signature->properties[0]), "Any number");
    assert_false(refl_parameter_default(&signature->properties[0], &fallback));
    assert_true(refl_parameter_default(&signature->properties[1], &fallback));
    assert_true(fallback.kind == REFL_VALUE_BOOL && !fallback.boolean);
    assert_ptr_equal(refl_result_type(twice), refl_typeof(int));
    assert_null(refl_result_type(refl_find_method(refl_typeof(Square), "grow")));
    assert_string_equal(refl_function_source(twice), __FILE__);
    assert_string_equal(refl_meta(kind, "icon"), "tag");
    assert_true(refl_function_is_hidden(kind) && !refl_function_is_hidden(twice));
}

static void static_methods_and_constants_need_no_instance(void **state)
{
    (void)state;
    Player player = {0};
    Vec3 up = {0};
    int number = 0;
    assert_ok(refl_call_static(refl_typeof(Player), "twice", &number, 4));
    assert_int_equal(number, 8);
    assert_ok(refl_call(refl_ref_of(Player, &player), "twice", &number, 4, true));
    assert_int_equal(number, -8);
    assert_ok(refl_call_static(refl_typeof(Player), "MAX_ID", &number));
    assert_int_equal(number, 4095);
    assert_ok(refl_call_static(refl_typeof(Vec3), "UP", refl_ref_of(Vec3, &up)));
    assert_true(up.y == 1);
    assert_declared_as(refl_find_method(refl_typeof(Vec3), "UP"), "Vec3 Vec3.UP");
    assert_fails(refl_call_static(refl_typeof(Entity), "id", &number), REFL_ERROR_ARGUMENT,
                 "Entity.id.self");
}

static void constructs_by_name_or_by_arguments(void **state)
{
    (void)state;
    const refl_type *type = refl_typeof(Item);
    const refl_ref named = refl_construct(type, "named", "rope");
    const refl_ref heavy = refl_construct(type, NULL, 4);
    assert_string_equal(((Item *)named.ptr)->name, "rope");
    assert_int_equal(((Item *)named.ptr)->weight, 1);
    assert_int_equal(((Item *)heavy.ptr)->weight, 5);
    assert_ok(refl_construct_in(heavy, NULL, "anvil"));
    assert_string_equal(((Item *)heavy.ptr)->name, "anvil");
    assert_declared_as(refl_find_method(type, "named"), "constructor Item.named(const char *name)");
    assert_ok(refl_delete(named));
    assert_ok(refl_delete(heavy));
}

static void a_failed_construction_leaves_nothing(void **state)
{
    (void)state;
    const refl_type *type = refl_typeof(Item);
    assert_ok(refl_delete(refl_construct(type, NULL, "warm")));
    assert_ok(refl_check_functions());
    const size_t before = live_blocks();
    assert_null(refl_construct(type, "named", "x").ptr);
    assert_error(REFL_ERROR_REJECTED, "Item.named: the name is too short");
    assert_null(refl_construct(type, "heavier", 0).ptr);
    assert_error(REFL_ERROR_REJECTED, "Item.heavier: the function refused");
    assert_null(refl_construct(type, NULL).ptr);
    assert_error(REFL_ERROR_ARGUMENT, "none of the 2 constructors of Item");
    assert_null(refl_construct(type, "named", 1).ptr);
    assert_error(REFL_ERROR_TYPE, "Item.named.name");
    assert_int_equal(live_blocks(), before);
    assert_null(refl_construct(refl_typeof(Player), NULL, 1).ptr);
    assert_error(REFL_ERROR_NOT_FOUND, "Player has no constructor");
    assert_null(refl_find_method(refl_typeof(Player), "numbered"));
    assert_null(refl_construct(refl_typeof(Entity), "id").ptr);
    assert_error(REFL_ERROR_TYPE, "not a constructor");
    assert_null(refl_construct(NULL, NULL).ptr);
    assert_error(REFL_ERROR_ARGUMENT, "the type is NULL");
}

static void interfaces_are_claimed_inherited_and_called(void **state)
{
    (void)state;
    const refl_type *measured = refl_typeof(Measured);
    const refl_type *scalable = refl_typeof(Scalable);
    const refl_type *claimed[3] = {0};
    assert_true(refl_is_interface(measured) && !refl_is_interface(refl_typeof(Shape)));
    assert_true(refl_implements(refl_typeof(Tile), scalable));
    assert_true(refl_implements(refl_typeof(Shape), measured));
    assert_fails(refl_check_implements(refl_typeof(Shape), scalable), REFL_ERROR_TYPE,
                 "Shape does not have REFL_IMPLEMENTS(Scalable)");
    assert_fails(refl_check_implements(refl_typeof(Tile), refl_typeof(Shape)), REFL_ERROR_TYPE,
                 "no REFL_INTERFACE");
    assert_int_equal(refl_list_interfaces(refl_typeof(Tile), claimed, 3), 2);
    assert_true(claimed[0] == measured && claimed[1] == scalable);

    Tile tile = {{{refl_typeof(Tile)}, 3}};
    Vec3 other = {0};
    const refl_function *area = refl_find_method(measured, "area");
    int result = 0;
    assert_ok(refl_call(refl_ref_of(Shape, &tile.square.shape), area, &result));
    assert_int_equal(result, 9);
    assert_fails(refl_call(refl_ref_of(Vec3, &other), area, &result), REFL_ERROR_TYPE,
                 "Measured.area.self");
    assert_fails(refl_call_packed(area, &tile, NULL, &result), REFL_ERROR_STATE, "has no body");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_derived_method_overrides_its_bases),
        cmocka_unit_test(methods_are_inherited),
        cmocka_unit_test(lists_each_name_once_with_the_bases_first),
        cmocka_unit_test(describes_parameters_and_metadata),
        cmocka_unit_test(static_methods_and_constants_need_no_instance),
        cmocka_unit_test(constructs_by_name_or_by_arguments),
        cmocka_unit_test(a_failed_construction_leaves_nothing),
        cmocka_unit_test(interfaces_are_claimed_inherited_and_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
