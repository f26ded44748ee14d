/// Building the last error. The code that finds a fault records its cause with refl_fail; each
/// caller on the way out adds the step of the path that it knows, and the outermost the subject.
/// All of these return the recorded code, so that they can end a `return` statement.
#ifndef REFL_CORE_ERROR_H
#define REFL_CORE_ERROR_H

#include "core/format.h"

#include <refl/error.h>

/// Returns from the calling function if `call` fails.
#define REFL_TRY(call)                        \
    do {                                      \
        const refl_status tried_ = (call);    \
        if (REFL_UNLIKELY(tried_ != REFL_OK)) \
            return tried_;                    \
    } while (0)

enum {
    REFL_QUOTED_MAX = 80 ///< the most of a user's text that a message repeats
};

REFL_COLD void refl_record_no_memory(void);
REFL_COLD void refl_record_null(const char *what);
REFL_COLD refl_status refl_recorded_code(void);

/// The code of the failure that was just recorded, for callers of functions that return NULL.
REFL_INLINE refl_status refl_failure(void)
{
    const refl_status code = refl_recorded_code();
    return code != REFL_OK ? code : REFL_ERROR_STATE;
}

REFL_INLINE refl_status refl_fail_memory(void)
{
    refl_record_no_memory();
    return REFL_ERROR_MEMORY;
}

/// "`what` is NULL".
REFL_INLINE refl_status refl_fail_null(const char *what)
{
    refl_record_null(what);
    return REFL_ERROR_ARGUMENT;
}

/// Put `name`, `[index]` or `["key"]` in front of the path. `_step` adds its text as it is.
REFL_COLD refl_status refl_error_in_name(const char *name);
REFL_COLD refl_status refl_error_in_index(size_t index);
REFL_COLD refl_status refl_error_in_key(const char *key, size_t length);
REFL_COLD refl_status refl_error_in_step(const char *text, size_t length);

/// Makes the message `Subject.path: cause`.
REFL_COLD refl_status refl_error_of(const char *subject);

/// Makes the message `file:line:column: path: cause`. `file` may be NULL and `line` 0.
REFL_COLD refl_status refl_error_at(const char *file, size_t line, size_t column);

/// Turns the whole message into the cause, so that a new path and subject can go in front.
REFL_COLD refl_status refl_error_wrap(void);

/// Changes whenever this thread records an error, which shows whether the user's code did.
unsigned refl_error_serial(void);

/// How much of `length` bytes a message should repeat with `%.*s`; it ends on a whole character.
int refl_quoted_length(const char *text, size_t length);

#endif
