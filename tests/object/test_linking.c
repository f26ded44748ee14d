/// This program calls nothing of the object layer, whose types its declarations must link.
#include "support/testing.h"

REFL_STRUCT(Crate, REFL_BASE(refl_object, object); REFL_PROPERTY(int, size););

static void deriving_links_the_base(REFL_UNUSED void **state)
{
    const refl_type *type = refl_typeof(Crate);
    assert_non_null(type);
    assert_string_equal(type->base->name, "refl_object");
    assert_true(type->flags & REFL_FLAG_IDENTITY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(deriving_links_the_base)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
