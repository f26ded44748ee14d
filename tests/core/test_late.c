/// A miss is never cached: a type may register after its first use.
#include "core/late.h"
#include "core/layout.h"

#define refl_register hold_back
REFL_STRUCT(Gem, REFL_PROPERTY(int, carats, REFL_DEFAULT(3)); REFL_PROPERTY(char *, name, REFL_OWNED););
REFL_ENUM(Cut, REFL_CONSTANT(CUT_ROUND), REFL_CONSTANT(CUT_OVAL));
#undef refl_register

REFL_VECTOR(Gems, Gem);
REFL_STRUCT(Ring,
    REFL_PROPERTY(Gem, gem);
    REFL_PROPERTY(Gem *, twin);
    REFL_PROPERTY(Gems, spares);
    REFL_PROPERTY(Cut, cut);
);
REFL_STRUCT(SignetRing, REFL_BASE(Ring, ring););
REFL_STRUCT(Diamond, REFL_BASE(Gem, gem););

/// One call site, which has a cache of its own.
static const refl_type *gem_type(void)
{
    return refl_typeof(Gem);
}

static void before_it_registers(void **state)
{
    (void)state;
    SignetRing ring;
    const refl_ref ref = refl_ref_of(SignetRing, &ring);
    assert_null(gem_type());
    assert_null(refl_find_type("Gem"));
    assert_null(refl_find_type("Diamond"));
    assert_member(Ring, gem, REFL_KIND_OPAQUE);
    assert_member(Ring, cut, REFL_KIND_UINT);
    assert_ok(refl_init(ref));
    assert_int_equal(ring.ring.gem.carats, 0);
    assert_fails(refl_set(ref, "gem.carats", 1), REFL_ERROR_DECLARATION, "Gem");
    assert_null(refl_append(ref, "spares").ptr);
    assert_null(refl_path_compile(ref.type, "gem.carats"));
    assert_ok(refl_set(ref, "cut", 7));
    assert_ok(refl_fini(ref));
}

static void after_it_registers(void **state)
{
    (void)state;
    const refl_type *before = refl_typeof(Ring);
    refl_path *cut = refl_path_compile(before, "cut");
    const size_t allocations = allocation_count();
    register_late(0);
    register_late(1);
    assert_int_equal(allocation_count(), allocations);

    SignetRing ring;
    const refl_ref ref = refl_ref_of(SignetRing, &ring);
    assert_non_null(gem_type());
    assert_fails(refl_set(ref, "cut", 7), REFL_ERROR_RANGE, "not a constant of Cut");
    assert_fails(refl_set(refl_ref_of(Ring, &ring.ring), cut, 7), REFL_ERROR_RANGE, "Cut");
    refl_path_free(cut);
    assert_ptr_equal(refl_find_type("Gem"), gem_type());
    assert_ptr_equal(refl_find_type("Ring"), before);
    assert_ptr_equal(refl_find_type("Diamond")->base, gem_type());
    assert_member(Ring, gem, REFL_KIND_STRUCT);
    assert_ptr_equal(refl_element_type(type_of(SignetRing, "twin")), gem_type());

    assert_ok(refl_init(ref));
    assert_int_equal(ring.ring.gem.carats, 3);
    assert_ok(refl_set_text(ref, "", "{gem: {name: ruby}, spares: [{name: jet}], cut: CUT_OVAL}"));
    assert_string_equal(ring.ring.spares.items[0].name, "jet");
    assert_ok(refl_fini(ref));
    assert_null(ring.ring.gem.name);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(before_it_registers),
        cmocka_unit_test(after_it_registers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
