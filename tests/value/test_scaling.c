/// Ten times the data takes about ten times the memory, counting every block ever asked for.
#include "support/testing.h"

#include <stdlib.h>

REFL_STRUCT(Unit, REFL_PROPERTY(char *, name, REFL_OWNED); REFL_PROPERTY(Unit *, leader););
REFL_VECTOR(Units, Unit);
REFL_MAP(Posts, int, Unit);
REFL_STRUCT(Army, REFL_PROPERTY(Units, units); REFL_PROPERTY(Posts, posts););

enum {
    BUILD,
    CLONE,
    COMPARE,
    COPY,
    CLEAR,
    STAGES
};

static size_t requested;

static void *allocate(void *user, size_t size, size_t align)
{
    (void)user, (void)align;
    requested += size;
    return malloc(size);
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

static size_t take_requested(void)
{
    const size_t taken = requested;
    requested = 0;
    return taken;
}

static void measure(size_t count, size_t bytes[STAGES])
{
    const refl_ref army = refl_new(refl_typeof(Army));
    take_requested();
    for (size_t i = 0; i < count; i++) {
        const refl_ref unit = refl_append(army, "units");
        assert_ok(refl_set(unit, "name", "recruit"));
        assert_ok(refl_set(unit, "leader", refl_at(army, "units[0]")));
        assert_ok(refl_set(refl_put(army, "posts", i), "name", "guard"));
    }
    bytes[BUILD] = take_requested();
    const refl_ref clone = refl_clone(army);
    bytes[CLONE] = take_requested();
    assert_true(refl_equal(army, clone) && refl_hash(army) == refl_hash(clone));
    bytes[COMPARE] = take_requested();
    assert_ok(refl_copy(army, clone));
    bytes[COPY] = take_requested();
    assert_ok(refl_clear(army, "units"));
    bytes[CLEAR] = take_requested();
    assert_ok(refl_delete(army));
    assert_ok(refl_delete(clone));
}

/// Blocks that double make any one ratio up to twice too large, so this spans two powers of ten.
static void memory_follows_the_data(void **state)
{
    (void)state;
    size_t few[STAGES];
    size_t many[STAGES];
    measure(1, few); // builds the plans
    measure(200, few);
    measure(20000, many);
    for (size_t stage = 0; stage < STAGES; stage++)
        assert_in_range(many[stage], 1, 200 * few[stage]);
}

int main(void)
{
    assert_ok(refl_set_allocator(&(refl_allocator){.allocate = allocate, .release = release}));
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_follows_the_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
