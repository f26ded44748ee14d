// Reads and writes from several threads, from the first use of their types on.
#include "serial/drawing.h"

#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 4,
    ROUNDS = 40
};

/// cmocka's assertions are for the main thread, so a worker only counts its good rounds.
typedef struct worker {
    pthread_t thread;
    const char *text;
    int number, good;
} worker;

static bool round_trips(const worker *w, route way)
{
    const refl_ref first = refl_new(refl_typeof(Drawing));
    const refl_ref second = refl_new(refl_typeof(Drawing));
    refl_buffer out = {0};
    const bool same = refl_json_read(first, w->text, strlen(w->text), NULL) == REFL_OK &&
                      send(way, first, second, (refl_read_options){0}) == REFL_OK &&
                      refl_json_write(second, &out, NULL) == REFL_OK &&
                      strcmp(out.data, w->text) == 0;
    refl_buffer_free(&out);
    refl_delete(first);
    refl_delete(second);
    return same;
}

static bool sees_its_own_error(const worker *w)
{
    char text[32];
    const int length = snprintf(text, sizeof text, "%*s", w->number + 1, "x");
    return refl_json_read(refl_ref_of(Pen, &(Pen){0}), text, (size_t)length, NULL) != REFL_OK &&
           refl_last_error()->column == (size_t)length;
}

static void *work(void *argument)
{
    worker *w = argument;
    for (int i = 0; i < ROUNDS; i++)
        w->good += round_trips(w, (route)((w->number + i) % ROUTE_COUNT)) && sees_its_own_error(w);
    return NULL;
}

static void threads_share_types_and_input(void **state)
{
    (void)state;
    worker workers[THREADS];
    const char *text = json(FULL_DRAWING);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.text = text, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        assert_int_equal(workers[i].good, ROUNDS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_types_and_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
