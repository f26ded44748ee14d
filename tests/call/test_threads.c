// Calls while other threads add functions and change overrides.
#include "game.h"

#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 4,
    ROUNDS = 300
};

static int one = 1, two = 2;

REFL_METHOD(Entity, int, next_id, REFL_PARAM(int, step, REFL_DEFAULT(1)))
{
    return self->id += step;
}

REFL_OVERRIDABLE(int, square)
{
    return 0;
}

// Each of these gives a square only with its own user data.
static refl_status times_one(void *user, void *self, void *arguments, void *result)
{
    (void)self, (void)arguments;
    *(int *)result = *(int *)user;
    return REFL_OK;
}

static refl_status times_two(void *user, void *self, void *arguments, void *result)
{
    (void)self, (void)arguments;
    *(int *)result = *(int *)user * 2;
    return REFL_OK;
}

static bool run_round(Player *player, int thread, int round)
{
    const refl_ref hero = refl_ref_of(Player, player);
    char name[32];
    int id = 0, added = 0;
    snprintf(name, sizeof name, "m%d_%d", thread, round);
    const refl_function *method =
        refl_add_function(&(refl_function_options){.name = name,
                                                   .owner = refl_typeof(Entity),
                                                   .flags = REFL_FUNCTION_METHOD,
                                                   .result = refl_typeof(int),
                                                   .thunk = times_two,
                                                   .user = &two});
    const refl_function *function = refl_find_function("square");
    refl_override(function, round % 2 ? times_one : times_two, round % 2 ? &one : &two);
    const int squared = square();
    refl_remove_override(function);
    return squared != 2 && refl_call(hero, "next_id", &id, 1) == REFL_OK && id == round + 1 &&
           refl_call(hero, name, &added) == REFL_OK && added == 4 &&
           (round % 50 || refl_remove_function(method) == REFL_OK);
}

static void *work(void *thread)
{
    Player player = {0};
    for (int round = 0; round < ROUNDS; round++)
        if (!run_round(&player, *(int *)thread, round))
            return NULL;
    return thread;
}

static void calls_are_safe_while_the_tables_change(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        assert_int_equal(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        void *succeeded = NULL;
        assert_int_equal(pthread_join(threads[i], &succeeded), 0);
        assert_non_null(succeeded);
    }
    assert_int_equal(refl_list_methods(refl_typeof(Player), NULL, 0),
                     1 + THREADS * (ROUNDS - ROUNDS / 50));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_are_safe_while_the_tables_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
