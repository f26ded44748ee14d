/// A type behind a getter and a setter, whose default is a name.
#include "support/testing.h"

REFL_STRUCT(Goblin, REFL_PROPERTY(int, teeth););

typedef struct Nest Nest;
static const refl_type *get_kind(const Nest *self);
static void set_kind(Nest *self, const refl_type *kind);

REFL_STRUCT(Nest,
    const refl_type *held;
    REFL_ACCESSOR(const refl_type *, kind, get_kind, set_kind, REFL_DEFAULT("Goblin"));
);

static const refl_type *get_kind(const Nest *self)
{
    return self->held;
}

static void set_kind(Nest *self, const refl_type *kind)
{
    self->held = kind;
}

static void a_missing_key_gives_the_default(void **state)
{
    (void)state;
    Nest nest = {refl_typeof(Nest)};
    refl_buffer text = {0};
    const refl_ref ref = refl_ref_of(Nest, &nest);
    assert_ok(refl_json_read(ref, "{}", 2, NULL));
    assert_ptr_equal(nest.held, refl_typeof(Goblin));

    nest.held = NULL;
    assert_ok(refl_json_write(ref, &text, NULL));
    nest.held = refl_typeof(Nest);
    assert_ok(refl_json_read(ref, text.data, text.size, NULL));
    assert_null(nest.held);
    refl_buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_key_gives_the_default)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
