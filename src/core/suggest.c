#include "core/suggest.h"

#include <string.h>

enum {
    COMPARED_MAX = 64
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/// Edit distance in which swapping two neighbours counts as one edit.
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][COMPARED_MAX + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const size_t replaced = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void refl_suggest(refl_suggestion *suggestion, const char *candidate)
{
    const size_t edits = distance(suggestion->wanted, least(suggestion->length, COMPARED_MAX),
                                  candidate, least(strlen(candidate), COMPARED_MAX));
    if (!suggestion->best || edits < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = edits;
    }
}

refl_status refl_fail_suggesting(const refl_suggestion *suggestion, const char *cause)
{
    if (!suggestion->best)
        return refl_fail(REFL_ERROR_NOT_FOUND, "%s", cause);
    if (suggestion->distance * 2 > suggestion->length + 1)
        return refl_fail(REFL_ERROR_NOT_FOUND, "%s; the nearest is \"%s\"", cause,
                         suggestion->best);
    return refl_fail(REFL_ERROR_NOT_FOUND, "%s; did you mean \"%s\"?", cause, suggestion->best);
}
