/// What every test includes: cmocka, refl, assertions about errors, and a checking allocator.
#ifndef REFL_TESTS_TESTING_H
#define REFL_TESTS_TESTING_H

#include <refl/refl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

REFL_BEGIN_DECLARATIONS
#include <cmocka.h>

/// Asserts that a call succeeds, and shows the error if it does not.
#define assert_ok(call) check_status(call, REFL_OK, NULL, __FILE__, __LINE__)

/// Asserts that a call fails with that code, and with a message that contains `text`.
#define assert_fails(call, code, text) check_status(call, code, text, __FILE__, __LINE__)

/// Asserts the same of the last error, after a call that returned NULL.
#define assert_error(expected, text) assert_fails(refl_last_error()->code, expected, text)

void check_status(refl_status got, refl_status expected, const char *text, const char *file,
                  int line);

/// Installs an allocator that counts blocks, fills them with garbage, honours only the alignment
/// that is asked for, and can fail. Call it first in main. It is not for use from several threads.
void use_test_allocator(void);

/// How many blocks are allocated now, and how many have been in all. Descriptors and plans are
/// never freed, so use a type once before comparing counts.
size_t live_blocks(void);
size_t allocation_count(void);

/// Makes allocation number `nth` from now fail, counting from 1, and with `and_later` all that
/// follow it. allocations_recover ends that, and says whether any did fail.
void fail_allocation(size_t nth, bool and_later);
bool allocations_recover(void);

/// An operation to run under every possible failure of the allocator.
typedef struct sweep {
    void (*set_up)(void *state); ///< may be NULL
    refl_status (*operation)(void *state);
    /// After a failure, asserts that the target is as it was; after a success, that it is right.
    void (*check)(void *state, bool succeeded);
    void (*tear_down)(void *state); ///< may be NULL
    void *state;
} sweep;

/// Fails the first, second, third... allocation, once and from then on. Asserts that each run ends
/// in success or REFL_ERROR_MEMORY and leaks nothing. Returns how many runs failed.
size_t run_sweep(sweep sweep);

REFL_END_DECLARATIONS

#endif
