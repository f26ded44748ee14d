// Declarations that several files, in C and C++, include.
#ifndef REFL_TESTS_CALL_SHARED_H
#define REFL_TESTS_CALL_SHARED_H

#include "../game.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

REFL_FUNCTION(int, subtract, REFL_PARAM(int, a), REFL_PARAM(int, b, REFL_DEFAULT(1)));
REFL_METHOD(Entity, int, renumber, REFL_PARAM(int, id));
REFL_FUNCTION(int, defined_in_cpp, REFL_PARAM(const Vec3 *, v));

static inline REFL_FUNCTION(int, negated, REFL_PARAM(const int, n))
{
    return -n;
}

static inline int apply(int (*function)(int), const float grid[2][2], const char *const words[])
{
    return function((int)grid[1][1] + (int)strlen(words[0]));
}

REFL_DESCRIBE_FUNCTION(int, apply, REFL_PARAM(int (*)(int), function),
                       REFL_PARAM(const float[2][2], grid), REFL_PARAM(const char *const[], words));
REFL_DESCRIBE_FUNCTION(int, isdigit, REFL_DOC("Also a macro"), REFL_PARAM(int, c));
REFL_DESCRIBE_FUNCTION(int, fputs, REFL_PARAM(const char *, text), REFL_PARAM(FILE *, stream));
REFL_DESCRIBE_FUNCTION(void *, malloc, REFL_PARAM(size_t, size));
REFL_DESCRIBE_FUNCTION(void, free, REFL_PARAM(void *, block));
REFL_DESCRIBE_FUNCTION(void, abort);

const refl_function *call_from_cpp(void);

#ifdef __cplusplus
}
#endif

#endif
