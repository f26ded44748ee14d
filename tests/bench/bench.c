// Times the registered rows and prints the table. usage: bench [part of a row's name]
#define _POSIX_C_SOURCE 200809L
#include "bench.h"
#include "shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    MIN_ROUNDS = 20
};
static const double row_budget_ns = 3e8;

static BenchRow *rows;
static double started, stopped;
static bool skipped;

void bench_add_row(BenchRow *row)
{
    static BenchRow **end = &rows;
    *end = row;
    end = &row->next;
}

void bench_add_side(BenchRow *row, BenchSide *side)
{
    side->least_ns = INFINITY;
    side->next = row->sides;
    row->sides = side;
}

static double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

// glibc merges freed blocks at the next large request, which would bill one side for another's.
static void settle_heap(void)
{
    void *block = malloc(1 << 20);
    BENCH_USE(block);
    free(block);
}

void bench_start(void)
{
    settle_heap();
    stopped = 0;
    started = now_ns();
}

void bench_stop(void)
{
    if (stopped == 0)
        stopped = now_ns();
}

void bench_skip(void)
{
    skipped = true;
}

// The sides take turns, so that a noisy moment on the machine costs each of them alike.
static bool measure(const BenchRow *row)
{
    double deadline = now_ns() + row_budget_ns;
    skipped = false;
    for (int round = 0; !skipped && (round < MIN_ROUNDS || now_ns() < deadline); round++) {
        for (BenchSide *side = row->sides; side; side = side->next) {
            bench_start();
            bool right = side->run_batch();
            bench_stop();
            if (!right) {
                printf("%-44s %s gave a WRONG RESULT\n", row->name, side->name);
                return false;
            }
            side->least_ns = fmin(side->least_ns, (stopped - started) / (double)row->operations);
        }
    }
    return true;
}

static const BenchSide *find_side(const BenchRow *row, const char *name)
{
    const BenchSide *side = row->sides;
    while (side && strcmp(side->name, name) != 0)
        side = side->next;
    return side;
}

static void print_time(const BenchSide *side)
{
    if (side->least_ns < 1e4)
        printf(" %7.2f ns", side->least_ns);
    else if (side->least_ns < 1e5)
        printf(" %7.2f us", side->least_ns / 1e3);
    else
        printf(" %7.2f ms", side->least_ns / 1e6);
}

static void print_row(const BenchRow *row, const BenchSide *ours)
{
    printf("%-44s", row->name);
    print_time(ours);
    printf("  %-12s", row->peer);

    const BenchSide *peer = find_side(row, row->peer);
    if (peer) {
        double ratio = peer->least_ns / ours->least_ns;
        print_time(peer);
        printf(" %6.2fx %5gx  %s", ratio, row->target, ratio >= row->target ? "met" : "MISSED");
    } else {
        printf(" %10s", "skipped");
    }
    for (const BenchSide *other = row->sides; other; other = other->next) {
        if (other != ours && other != peer)
            printf("  (%s %.2fx)", other->name, other->least_ns / ours->least_ns);
    }
    putchar('\n');
    fflush(stdout);
}

// Otherwise the document rows mostly time the kernel, handing back pages that free gave it.
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
#endif
}

int main(int argc, char **argv)
{
    const char *filter = argc > 1 ? argv[1] : "";
    keep_freed_memory();
    workload_init();
    shapes_init();

    bool all_right = true;
    printf("%-44s %10s  %-12s %10s %7s %6s\n", "Operation", "refl", "Peer", "Its time", "Ratio",
           "Target");
    for (const BenchRow *row = rows; row; row = row->next) {
        const BenchSide *ours = find_side(row, "refl");
        if (!ours || !strstr(row->name, filter))
            continue;
        if (!measure(row))
            all_right = false;
        else if (skipped)
            printf("%-44s skipped: its data is missing\n", row->name);
        else
            print_row(row, ours);
    }
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
