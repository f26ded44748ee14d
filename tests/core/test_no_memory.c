/// Building descriptors when memory runs out. That happens once in a process, so each attempt runs
/// in a child of its own.
#define _POSIX_C_SOURCE 200809L
#include "core/layout.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <process.h>
#else
#include <sys/wait.h>
#include <unistd.h>
#endif

REFL_FLAGS(Traits, REFL_CONSTANT(BRAVE) = 1, REFL_CONSTANT(WISE, REFL_DOC("Reads")) = 2);
REFL_STRUCT(Vec2, REFL_PROPERTY(float, x, REFL_DEFAULT(1)); REFL_PROPERTY(float, y););
typedef Vec2 Position;
REFL_DESCRIBE_ALIAS(Position, Vec2);
REFL_VECTOR(Route, Position);
REFL_MAP(Prices, char *, double);
REFL_STRUCT(Entity, REFL_PROPERTY(int, id, REFL_RANGE(0, 9), REFL_META("unit", "none")););
REFL_STRUCT(Player,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("anonymous"));
    REFL_PROPERTY(Position[2][1], ends);
    REFL_PROPERTY(uint8_t, traits, REFL_AS(Traits), REFL_DEFAULT(BRAVE | WISE));
    REFL_BITS(unsigned, alive, 1, REFL_DEFAULT(1));
    REFL_PROPERTY(Player *, pet, REFL_OWNED);
    REFL_PROPERTY(Route, route);
    REFL_PROPERTY(Prices, prices);
    REFL_PROPERTY(refl_value, extra);
);

enum {
    EXIT_STARVED = 10,
    EXIT_HAD_ENOUGH
};

static refl_status find(void)
{
    return refl_find_type("Player") ? REFL_OK : refl_last_error()->code;
}

static refl_status name_the_type(void)
{
    return refl_typeof(Player) ? REFL_OK : refl_last_error()->code;
}

static refl_status list(void)
{
    const size_t count = refl_list_types(NULL, NULL, 0);
    const refl_status status = refl_last_error()->code;
    allocations_recover();
    return count == refl_list_types(NULL, NULL, 0) ? REFL_OK : status ? status : REFL_ERROR_STATE;
}

static refl_status use(void)
{
    const refl_type *type = refl_typeof(Player);
    const refl_ref ref = type ? refl_new(type) : (refl_ref){0};
    if (!ref.ptr)
        return refl_last_error()->code;
    const refl_status status =
        refl_set_text(ref, "", "{pet: {id: 1}, route: [{2, 3}], prices: {rope: 1}, extra: [{}]}");
    refl_delete(ref);
    return status;
}

static void assert_types_are_whole(void)
{
    assert_ok(refl_check_types());
    assert_ptr_equal(refl_find_type("Player"), refl_typeof(Player));
    assert_int_equal(refl_list_types(refl_typeof(Entity), NULL, 0), 1);
    assert_ok(use());
    const refl_ref ref = refl_new(refl_typeof(Player));
    assert_text(ref, "",
                "{id: 0, name: \"anonymous\", ends: [[{x: 1.0, y: 0.0}], [{x: 1.0, y: 0.0}]], "
                "traits: BRAVE|WISE, alive: 1, pet: null, route: [], prices: {}, extra: null}");
    assert_ok(refl_delete(ref));
}

static int attempt(refl_status (*first_use)(void), size_t nth, bool and_later)
{
    fail_allocation(nth, and_later);
    const refl_status status = first_use();
    const bool starved = allocations_recover();
    if (status != REFL_OK)
        assert_fails(status, starved ? REFL_ERROR_MEMORY : REFL_OK, "out of memory");
    assert_types_are_whole();
    return starved ? EXIT_STARVED : EXIT_HAD_ENOUGH;
}

#ifdef _WIN32
static refl_status (*const first_uses[])(void) = {find, name_the_type, list, refl_check_types, use};

/// There is no fork, so the program runs again, with one argument that says what to attempt.
static int outcome_in_a_child(refl_status (*first_use)(void), size_t nth, bool and_later)
{
    size_t which = 0;
    while (first_uses[which] != first_use)
        which++;
    char order[32];
    (void)snprintf(order, sizeof order, "%zu%d%zu", which, and_later, nth);
    return (int)_spawnl(_P_WAIT, _pgmptr, "child", order, NULL);
}

static void obey_the_parent(void)
{
    const char *order = __argv[1];
    if (order)
        exit(attempt(first_uses[order[0] - '0'], strtoul(order + 2, NULL, 10), order[1] == '1'));
}
#else
static int outcome_in_a_child(refl_status (*first_use)(void), size_t nth, bool and_later)
{
    int outcome = 0;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        _exit(attempt(first_use, nth, and_later));
    }
    assert_int_equal(waitpid(child, &outcome, 0), child);
    return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -1;
}
#endif

static bool starves_in_a_child(refl_status (*first_use)(void), size_t nth, bool and_later)
{
    const int outcome = outcome_in_a_child(first_use, nth, and_later);
    if (outcome != EXIT_STARVED && outcome != EXIT_HAD_ENOUGH)
        fail_msg("allocation %zu failed%s", nth, and_later ? ", and all later ones" : "");
    return outcome == EXIT_STARVED;
}

static void starve(refl_status (*first_use)(void))
{
    assert_int_equal(allocation_count(), 0); // registration takes nothing
    for (int and_later = 0; and_later < 2; and_later++) {
        size_t nth = 1;
        while (starves_in_a_child(first_use, nth, and_later))
            nth++;
        assert_true(nth > 10);
    }
}

static void finding_a_type(void **state)
{
    (void)state;
    starve(find);
}

static void naming_a_type(void **state)
{
    (void)state;
    starve(name_the_type);
}

static void listing_types(void **state)
{
    (void)state;
    starve(list);
}

static void checking_types(void **state)
{
    (void)state;
    starve(refl_check_types);
}

static void using_a_type(void **state)
{
    (void)state;
    starve(use);
}

static void *never_allocate(void *user, size_t size, size_t align)
{
    fail_msg("%p was asked for %zu bytes aligned to %zu", user, size, align);
    return NULL;
}

static void never_release(void *user, void *block)
{
    fail_msg("%p was given %p", user, block);
}

static void the_allocator_is_fixed_once_it_is_used(void **state)
{
    (void)state;
    assert_non_null(refl_typeof(Player));
    assert_true(allocation_count() > 0);
    assert_fails(refl_set_allocator(NULL), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_set_allocator(&(refl_allocator){never_allocate, never_release, NULL, NULL}),
                 REFL_ERROR_STATE, "");
    assert_ok(use());
}

int main(void)
{
    use_test_allocator();
#ifdef _WIN32
    obey_the_parent();
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finding_a_type), cmocka_unit_test(naming_a_type),
        cmocka_unit_test(listing_types),  cmocka_unit_test(checking_types),
        cmocka_unit_test(using_a_type),   cmocka_unit_test(the_allocator_is_fixed_once_it_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
