/// Status codes and the last error.
///
/// A call that fails returns a status other than REFL_OK, or NULL, and records why for the calling
/// thread. Only the `refl_find_*` functions return NULL for a miss without recording anything.
/// Everything here is safe from any thread, and the library owns all that it returns.
#ifndef REFL_ERROR_H
#define REFL_ERROR_H

#include <refl/detail/compiler.h>
#include <stddef.h>

REFL_BEGIN_DECLARATIONS

#define REFL_STATUSES_(X)                                                     \
    X(REFL_OK, "success")                                                     \
    X(REFL_ERROR_ARGUMENT, "an argument is NULL or otherwise unusable")       \
    X(REFL_ERROR_NOT_FOUND, "nothing has that name or key")                   \
    X(REFL_ERROR_INDEX, "the index is out of range")                          \
    X(REFL_ERROR_TYPE, "the value has the wrong type")                        \
    X(REFL_ERROR_RANGE, "the value does not fit")                             \
    X(REFL_ERROR_READONLY, "the target is read-only")                         \
    X(REFL_ERROR_OWNERSHIP, "the target does not own its memory")             \
    X(REFL_ERROR_STATE, "the target's present state does not allow it")       \
    X(REFL_ERROR_SYNTAX, "the text or data is malformed")                     \
    X(REFL_ERROR_DECLARATION, "a declaration is wrong or lacks an attribute") \
    X(REFL_ERROR_REJECTED, "a hook or setter refused")                        \
    X(REFL_ERROR_LIMIT, "the input is past a limit")                          \
    X(REFL_ERROR_MEMORY, "out of memory")                                     \
    X(REFL_ERROR_IO, "the system reported an error")

#define REFL_STATUS_ENUMERATOR_(code, text) code,
typedef enum refl_status {
    REFL_STATUSES_(REFL_STATUS_ENUMERATOR_)
} refl_status;

/// Why the calling thread's most recent failing call failed. No member is NULL.
typedef struct refl_error {
    refl_status code;
    const char *message; ///< all of it: `Player.level: 300 does not fit unsigned char`
    const char *path;    ///< where in the value: `level`; empty for the value itself
    const char *cause;   ///< what went wrong: `300 does not fit unsigned char`
    size_t line, column; ///< where in a file, counted from 1; 0 when there is none
} refl_error;

/// The calling thread's last error, valid until its next failure. Success does not clear it.
const refl_error *refl_last_error(void);

/// A static description of a code.
const char *refl_status_text(refl_status code);

/// Records an error with a printf-style cause for the calling thread, and returns `code`. Hooks,
/// setters and containers use it to say why they refuse.
REFL_COLD REFL_PRINTF(2, 3) refl_status refl_fail(refl_status code, const char *format, ...);

REFL_END_DECLARATIONS

#endif
