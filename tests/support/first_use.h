/// The failing-allocator sweep for what happens only once in a process, such as building a
/// descriptor. Each run is a child process, so this is for POSIX systems.
#ifndef REFL_TESTS_FIRST_USE_H
#define REFL_TESTS_FIRST_USE_H

#include "support/testing.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOTHING_FAILED = 77
};

static bool a_step_has_failed;

static inline void recover_from_step(const char *file, int line)
{
    check_status(refl_last_error()->code, REFL_ERROR_MEMORY, "", file, line);
    assert_false(a_step_has_failed);
    a_step_has_failed = allocations_recover();
    assert_true(a_step_has_failed);
}

/// Asserts that `succeeds` is true, or else runs out of memory and is true at the next attempt.
#define STEP(succeeds)  \
    while (!(succeeds)) \
    recover_from_step(__FILE__, __LINE__)
#define STEP_OK(call) STEP((call) == REFL_OK)

static inline int run_in_child(void (*steps)(void), size_t nth)
{
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        fail_allocation(nth, nth % 2 == 0);
        steps();
        status = allocations_recover() || a_step_has_failed ? 0 : NOTHING_FAILED;
#if defined(__SANITIZE_ADDRESS__) || defined(REFL_ADDRESS_SANITIZER)
        _exit(status); // a search for leaks would take longer than the test
#endif
        exit(status);
    }
    assert_true(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

/// Runs `steps` with each of its allocations failing in turn, and returns how many there are.
static inline size_t sweep_first_use(void (*steps)(void))
{
    for (size_t nth = 1;; nth++) {
        const int status = run_in_child(steps, nth);
        if (status == NOTHING_FAILED)
            return nth - 1;
        assert_int_equal(status, 0);
    }
}

#endif
