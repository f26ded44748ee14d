/// Declarations that every file of the test includes.
#ifndef REFL_TESTS_CORE_SHARED_H
#define REFL_TESTS_CORE_SHARED_H

#include <refl/refl.h>

typedef struct Shared Shared;
static inline void shared_init(Shared *shared);

REFL_ENUM(Color, REFL_CONSTANT(RED), REFL_CONSTANT(GREEN));
REFL_VECTOR(SharedList, Shared);
REFL_STRUCT(Shared,
    REFL_TYPE(REFL_ON_INIT(shared_init));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("shared"), REFL_DOC("What it is called"));
    REFL_PROPERTY(Color, color, REFL_DEFAULT(GREEN));
    REFL_PROPERTY(float, size, REFL_DEFAULT(0.5), REFL_RANGE(0, 1));
    REFL_BITS(unsigned, bit, 1);
    REFL_PROPERTY(Shared *, next);
    REFL_PROPERTY(SharedList, children);
    int plain;
);

static inline void shared_init(Shared *shared)
{
    shared->plain = 7;
}

/// What one file sees. All but the first two are that file's own.
typedef struct Seen {
    const refl_type *shared, *color;
    const refl_type *node, *holder, *outer, *link, *nodes, *derived, *level, *uses_level;
    const refl_type *sized, *preset, *named, *ranged, *typed;
} Seen;

Seen seen_on_the_left(void);
Seen seen_on_the_right(void);

#endif
