/// Threads that build and use types at once.
#include "support/testing.h"

#include <pthread.h>

enum {
    THREADS = 4
};

typedef struct outcome {
    const refl_type *contested, *shared;
    size_t copies;
} outcome;

static void *build_and_use(void *result)
{
    outcome *out = result;
    const refl_member_spec members[] = {
        {"words", .type = refl_map_of(refl_typeof(int), refl_typeof(char *))},
        {"next", .type = refl_owned_pointer_to(refl_self_type())}};
    out->shared = members[0].type;
    out->contested =
        refl_build_struct(&(refl_struct_spec){"Contested", members, .member_count = 2});
    for (int i = 0; i < 50; i++) {
        const refl_ref ref =
            refl_new(refl_build_struct(&(refl_struct_spec){.members = members, .member_count = 2}));
        const bool set = refl_set(refl_emplace(ref, "next", NULL), "words[1]", "one") == REFL_OK;
        const refl_ref clone = refl_clone(ref);
        out->copies += set && refl_equal(clone, ref);
        refl_delete(clone);
        refl_delete(ref);
    }
    return NULL;
}

static void one_thread_wins_a_name_and_all_share_derived_types(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    outcome outcomes[THREADS] = {{0}};
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, build_and_use, &outcomes[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    size_t winners = 0;
    for (size_t i = 0; i < THREADS; i++) {
        winners += outcomes[i].contested != NULL;
        assert_ptr_equal(outcomes[i].shared, outcomes[0].shared);
        assert_int_equal(outcomes[i].copies, 50);
    }
    assert_int_equal(winners, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_wins_a_name_and_all_share_derived_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
