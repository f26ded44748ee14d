// The benchmark harness, for C and C++. Rows and their sides register themselves.
#ifndef REFL_BENCH_H
#define REFL_BENCH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#define BENCH_EXTERN extern "C"
#else
#define BENCH_EXTERN extern
#endif

/// One library's way of doing a row's job.
typedef struct BenchSide {
    const char *name;
    bool (*run_batch)(void); ///< does the row's operations; false when a result was wrong
    double least_ns;
    struct BenchSide *next;
} BenchSide;

/// One line of the table.
typedef struct BenchRow {
    const char *name;
    size_t operations; ///< in one batch
    const char *peer;
    double target; ///< the peer's time divided by refl's
    BenchSide *sides;
    struct BenchRow *next;
} BenchRow;

BENCH_EXTERN void bench_add_row(BenchRow *row);
BENCH_EXTERN void bench_add_side(BenchRow *row, BenchSide *side);

/// A batch is timed whole, unless it calls these to leave its set-up or its checks out.
BENCH_EXTERN void bench_start(void);
BENCH_EXTERN void bench_stop(void);

/// Says that the row lacks its data, and cannot be measured.
BENCH_EXTERN void bench_skip(void);

/// Defines a row. `id` is how its sides name it; a misspelt one fails to link.
#define BENCH_ROW(id, name, operations, peer, target)                        \
    BenchRow bench_row_##id = {name, operations, #peer, target, NULL, NULL}; \
    __attribute__((constructor)) static void bench_add_##id(void)            \
    {                                                                        \
        bench_add_row(&bench_row_##id);                                      \
    }                                                                        \
    extern BenchRow bench_row_##id

/// Starts the function that runs one batch of row `id` with `library`: refl, or a peer.
#define BENCH(id, library)                                                    \
    BENCH_EXTERN BenchRow bench_row_##id;                                     \
    static bool bench_##id##_##library(void);                                 \
    __attribute__((constructor)) static void bench_add_##id##_##library(void) \
    {                                                                         \
        static BenchSide side = {#library, bench_##id##_##library, 0, NULL};  \
        bench_add_side(&bench_row_##id, &side);                               \
    }                                                                         \
    static bool bench_##id##_##library(void)

/// Makes the compiler forget what a pointer variable holds, so it cannot hoist work out of a loop.
#define BENCH_HIDE(pointer) __asm__ volatile("" : "+r"(pointer))

/// Makes the compiler assume that the memory behind a pointer is read and written here.
#define BENCH_USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#endif
