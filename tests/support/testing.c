#include "support/testing.h"

#include <stdlib.h>

enum {
    GARBAGE = 0xA5,
    MARK = 0x7E57B10C
};

/// Lies just before each block.
typedef struct header {
    void *start;
    size_t size, mark;
} header;

static struct {
    size_t live, count, failing;
    bool and_later, failed;
} heap;

void check_status(refl_status got, refl_status expected, const char *text, const char *file,
                  int line)
{
    const refl_error *error = refl_last_error();
    if (got == expected && (!text || (error->code == expected && strstr(error->message, text))))
        return;
    print_error("expected \"%s\"%s%s\n     got \"%s\": %s\n", refl_status_text(expected),
                text ? " with: " : "", text ? text : "", refl_status_text(got),
                got == REFL_OK ? "" : error->message);
    _fail(file, line);
}

static void *allocate(void *user, size_t size, size_t align)
{
    (void)user;
    heap.count++;
    if (heap.failing > 0 &&
        (heap.count == heap.failing || (heap.and_later && heap.count > heap.failing))) {
        heap.failed = true;
        return NULL;
    }
    // An odd multiple of the alignment, so that code which needs more than it asked for shows.
    char *start = size <= (size_t)1 << 30 ? malloc(sizeof(header) + 2 * align + size) : NULL;
    if (!start)
        return NULL;
    char *block = start + sizeof(header);
    block += (align - (uintptr_t)block) & (2 * align - 1);
    memcpy(block - sizeof(header), &(header){start, size, MARK}, sizeof(header));
    heap.live++;
    return memset(block, GARBAGE, size);
}

static void release(void *user, void *block)
{
    (void)user;
    header found;
    memcpy(&found, (char *)block - sizeof found, sizeof found);
    assert_int_equal(found.mark, MARK);
    memset((char *)block - sizeof found, GARBAGE, sizeof found + found.size);
    heap.live--;
    free(found.start);
}

void use_test_allocator(void)
{
    assert_ok(refl_set_allocator(&(refl_allocator){.allocate = allocate, .release = release}));
}

size_t live_blocks(void)
{
    return heap.live;
}

size_t allocation_count(void)
{
    return heap.count;
}

void fail_allocation(size_t nth, bool and_later)
{
    heap.failing = heap.count + nth;
    heap.and_later = and_later;
    heap.failed = false;
}

bool allocations_recover(void)
{
    heap.failing = 0;
    return heap.failed;
}

/// Runs once with allocation `nth` failing, or none if it is 0. Gives false if it needed fewer.
static bool run_once(const sweep *s, size_t nth, bool and_later, size_t *failures)
{
    if (s->set_up)
        s->set_up(s->state);
    if (nth > 0)
        fail_allocation(nth, and_later);
    const refl_status status = s->operation(s->state);
    const bool starved = nth > 0 && allocations_recover();
    if (status != REFL_OK && starved)
        assert_fails(status, REFL_ERROR_MEMORY, "");
    else
        assert_ok(status);
    *failures += status != REFL_OK;
    s->check(s->state, status == REFL_OK);
    if (s->tear_down)
        s->tear_down(s->state);
    return starved;
}

size_t run_sweep(sweep s)
{
    size_t failures = 0;
    run_once(&s, 0, false, &failures); // builds the descriptors and plans, which stay
    for (int and_later = 0; and_later < 2; and_later++) {
        bool starved = true;
        for (size_t nth = 1; starved; nth++) {
            size_t before = heap.live;
            starved = run_once(&s, nth, and_later, &failures);
            if (heap.live != before) { // a path that only failure takes may have built a plan
                size_t repeated = 0;
                before = heap.live;
                run_once(&s, nth, and_later, &repeated);
                assert_int_equal(heap.live, before);
            }
        }
    }
    return failures;
}
