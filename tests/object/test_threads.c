#include "game.h"

#include <pthread.h>

enum {
    THREADS = 4,
    POSTS = 2000
};

REFL_STRUCT(Tally, REFL_BASE(refl_object, object); int next[THREADS]; int total;);

static REFL_METHOD(Tally, void, count, REFL_PARAM(int, thread), REFL_PARAM(int, number))
{
    assert_int_equal(number, self->next[thread]++);
    self->total++;
}

typedef struct worker {
    pthread_t thread;
    int number, failures;
    refl_id target;
} worker;

static void *post_counts(void *argument)
{
    worker *self = argument;
    for (int i = 0; i < POSTS; i++)
        self->failures += refl_post_call(world, self->target, "count", self->number, i) != REFL_OK;
    return NULL;
}

static void add(void *total, const refl_value *args, REFL_UNUSED size_t count)
{
    *(int64_t *)total += args[0].integer;
}

static void *play_alone(void *argument)
{
    worker *self = argument;
    refl_world *own = refl_world_new();
    int64_t total = 0;
    char name[] = {'s', (char)('a' + self->number), '\0'};
    self->failures += refl_declare_signal(refl_typeof(Door), name, NULL) != REFL_OK;
    for (int i = 0; i < 200; i++) {
        Door *door = refl_spawn(own, Door);
        self->failures += !refl_connect(door, "opened", add, &total, 0) ||
                          refl_emit(door, "opened", 1) || refl_emit(door, name) ||
                          refl_release(door) || refl_world_collect(own);
    }
    self->failures += total != 200 || refl_world_free(own);
    return NULL;
}

static void start(worker *workers, void *(*work)(void *), refl_id target)
{
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.number = i, .target = target};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
}

static void join(worker *workers)
{
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        assert_int_equal(workers[i].failures, 0);
    }
}

TEST(each_thread_can_have_a_world)
{
    worker workers[THREADS];
    start(workers, play_alone, (refl_id){0});
    join(workers);
}

TEST(posts_arrive_in_order_while_the_world_runs)
{
    worker workers[THREADS];
    Tally *tally = refl_spawn(world, Tally);
    start(workers, post_counts, refl_id_of(tally));
    for (int frame = 0; frame < 2000; frame++) {
        assert_ok(refl_release(refl_spawn(world, Door)));
        assert_ok(refl_world_collect(world));
        assert_ok(refl_world_flush(world));
    }
    join(workers);
    assert_ok(refl_world_flush(world));
    assert_int_equal(tally->total, THREADS * POSTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_WORLD(each_thread_can_have_a_world),
        IN_WORLD(posts_arrive_in_order_while_the_world_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
