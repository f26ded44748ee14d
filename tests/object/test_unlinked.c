/// This program includes all of refl's headers and uses no objects, so it must not get their code.
#include "support/testing.h"

REFL_STRUCT(Crate, REFL_PROPERTY(int, size););

static void the_object_layer_is_absent(REFL_UNUSED void **state)
{
    if (REFL_IS_SHARED) // a shared library brings all of its layers
        skip();
    assert_non_null(refl_typeof(Crate));
    assert_null(refl_find_type("refl_object"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_object_layer_is_absent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
