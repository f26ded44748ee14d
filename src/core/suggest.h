/// Finds the existing name that a mistyped one is nearest to.
#ifndef REFL_CORE_SUGGEST_H
#define REFL_CORE_SUGGEST_H

#include <refl/error.h>

/// Set `wanted` and `length`, leave the rest zero, and offer every candidate.
typedef struct refl_suggestion {
    const char *wanted;
    size_t length;
    const char *best;
    size_t distance; ///< in edits, ignoring case: 0 means that only the case differs
} refl_suggestion;

REFL_COLD void refl_suggest(refl_suggestion *suggestion, const char *candidate);

/// Fails with REFL_ERROR_NOT_FOUND and `cause; did you mean "best"?`.
REFL_COLD refl_status refl_fail_suggesting(const refl_suggestion *suggestion, const char *cause);

#endif
