#include "shared.h"

REFL_FUNCTION(int, defined_in_cpp, REFL_PARAM(const Vec3 *, v))
{
    return static_cast<int>(v->y);
}

const refl_function *call_from_cpp()
{
    Entity entity{};
    int result = 0;
    assert_ok(refl_call_function("subtract", &result, 5, 3));
    assert_int_equal(result, subtract(5, 3));
    assert_ok(refl_call(refl_ref_of(Entity, &entity), "renumber", nullptr, 4.0));
    assert_int_equal(entity.id, 4);
    assert_ok(refl_call_function("isdigit", NULL, 'x'));
    assert_null(refl_construct(refl_typeof(Entity), nullptr, "text").ptr);
    return refl_find_function("negated");
}
