#include "types.h"

REFL_STRUCT(BenchDoor, REFL_BASE(refl_object, object); REFL_PROPERTY(bool, open););
REFL_SIGNAL(BenchDoor, opened, REFL_PARAM(int, by));

REFL_STRUCT(BenchNode,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(BenchNode *, next);
    REFL_PROPERTY(BenchNode *, other);
    REFL_PROPERTY(float, weight);
);

enum {
    SMALL_WORLD = 100000,
    LARGE_WORLD = 1000000,
    FRAMES = 1000
};

// Time for each object, half of which are garbage. The peer knows its one type's pointers.
BENCH_ROW(collect_small, "collect 100,000 objects, each", SMALL_WORLD, by_hand, 0.5);
BENCH_ROW(collect_large, "collect 1,000,000 objects, each", LARGE_WORLD, by_hand, 0.5);

// Spawn, destroy and flush beside 100,000 objects that cannot refer to the dead one, or that can.
BENCH_ROW(frame_unrelated, "flush one object among unrelated ones", FRAMES, empty_world, 0.7);
BENCH_ROW(frame_related, "flush one object among 100,000 referrers", 10, by_hand, 0.25);

static void add(void *total, const refl_value *args, size_t count)
{
    int by = 0;
    if (count == 1 && refl_value_get(&args[0], &by) == REFL_OK)
        *(int *)total += by;
}

static bool emit_to(int listeners)
{
    refl_world *world = refl_world_new();
    BenchDoor *door = refl_spawn(world, BenchDoor);
    int total = 0;
    for (int i = 0; i < listeners; i++)
        refl_connect(door, "opened", add, &total, 0);

    bench_start();
    for (size_t i = 0; i < BATCH; i++) {
        BENCH_HIDE(door);
        refl_emit(door, "opened", 1);
    }
    bench_stop();
    return refl_world_free(world) == REFL_OK && total == listeners * BATCH;
}

BENCH(emit_1, refl)
{
    return emit_to(1);
}

BENCH(emit_8, refl)
{
    return emit_to(8);
}

/// The flushes, which free the objects, are timed too.
BENCH(spawn, refl)
{
    refl_world *world = refl_world_new();
    bool right = true;
    bench_start();
    for (size_t i = 1; i <= BATCH && right; i++) {
        BenchDoor *door = refl_spawn(world, BenchDoor);
        right = door && !door->open && refl_destroy(door) == REFL_OK;
        if (i % 64 == 0 || i == BATCH)
            right &= refl_world_flush(world) == REFL_OK;
    }
    bench_stop();
    return refl_world_free(world) == REFL_OK && right;
}

static size_t earlier_in_chain(size_t i)
{
    return (size_t)(refl_mix(i) % (i / 2 + 1)) * 2 + i % 2;
}

/// Two interleaved chains, of which only the first is retained. Each node also refers to a random
/// earlier one of its chain.
static refl_world *two_chains(size_t count)
{
    refl_world *world = refl_world_new();
    BenchNode **nodes = refl_allocate(count * sizeof *nodes, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = refl_spawn(world, BenchNode);
        nodes[i]->other = nodes[earlier_in_chain(i)];
        if (i >= 2)
            nodes[i - 2]->next = nodes[i];
        if (i > 0)
            refl_release(nodes[i]);
    }
    refl_free((void *)nodes);
    return world;
}

static bool collect(size_t count)
{
    refl_world *world = two_chains(count);
    bench_start();
    const refl_status status = refl_world_collect(world);
    bench_stop();
    const bool right = status == REFL_OK && refl_world_count(world, NULL) == count / 2;
    return refl_world_free(world) == REFL_OK && right;
}

BENCH(collect_small, refl)
{
    return collect(SMALL_WORLD);
}

BENCH(collect_large, refl)
{
    return collect(LARGE_WORLD);
}

static bool run_frames(refl_world *world, const refl_type *type, size_t frames)
{
    bool right = true;
    bench_start();
    for (size_t i = 0; i < frames; i++)
        right &= !refl_destroy(refl_spawn_type(world, type)) && !refl_world_flush(world);
    bench_stop();
    return refl_world_free(world) == REFL_OK && right;
}

BENCH(frame_unrelated, refl)
{
    return run_frames(two_chains(SMALL_WORLD), refl_typeof(BenchDoor), FRAMES);
}

BENCH(frame_unrelated, empty_world)
{
    return run_frames(refl_world_new(), refl_typeof(BenchDoor), FRAMES);
}

BENCH(frame_related, refl)
{
    return run_frames(two_chains(SMALL_WORLD), refl_typeof(BenchNode), 10);
}

typedef struct PlainNode {
    struct PlainNode *next, *other, *below; // `below` is in the marking stack
    float weight;
    bool reached;
} PlainNode;

static PlainNode **plain_chains(size_t count)
{
    PlainNode **nodes = refl_allocate(count * sizeof *nodes, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = refl_allocate(sizeof(PlainNode), sizeof *nodes);
        *nodes[i] = (PlainNode){.other = nodes[earlier_in_chain(i)]};
        if (i >= 2)
            nodes[i - 2]->next = nodes[i];
    }
    return nodes;
}

static void free_plain(PlainNode **nodes, size_t count)
{
    while (count-- > 0)
        refl_free(nodes[count]);
    refl_free((void *)nodes);
}

static PlainNode *reach_plain(PlainNode *node, PlainNode *top)
{
    if (!node || node->reached)
        return top;
    node->reached = true;
    node->below = top;
    return node;
}

static bool collect_by_hand(size_t count)
{
    PlainNode **nodes = plain_chains(count);
    size_t kept = 0;
    bench_start();
    for (PlainNode *top = reach_plain(nodes[0], NULL); top;)
        top = reach_plain(top->other, reach_plain(top->next, top->below));
    for (size_t i = 0; i < count; i++) {
        if (nodes[i]->reached)
            (nodes[kept++] = nodes[i])->reached = false;
        else
            refl_free(nodes[i]);
    }
    bench_stop();
    free_plain(nodes, kept);
    return kept == count / 2;
}

BENCH(collect_small, by_hand)
{
    return collect_by_hand(SMALL_WORLD);
}

BENCH(collect_large, by_hand)
{
    return collect_by_hand(LARGE_WORLD);
}

BENCH(frame_related, by_hand)
{
    PlainNode **nodes = plain_chains(SMALL_WORLD);
    bench_start();
    for (size_t frame = 0; frame < 10; frame++) {
        PlainNode *dead = refl_allocate(sizeof *dead, sizeof *nodes);
        for (PlainNode **at = nodes; at < nodes + SMALL_WORLD; at++) {
            if ((*at)->next == dead)
                (*at)->next = NULL;
            if ((*at)->other == dead)
                (*at)->other = NULL;
        }
        refl_free(dead);
    }
    bench_stop();
    const bool right = nodes[0]->next == nodes[2];
    free_plain(nodes, SMALL_WORLD);
    return right;
}
