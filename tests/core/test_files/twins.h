/// Declarations that read the same in two files, and differ through what each declares first.
#ifndef REFL_TESTS_CORE_TWINS_H
#define REFL_TESTS_CORE_TWINS_H

#include "shared.h"

typedef struct Node Node;
typedef enum Level {
    LEVEL_TOP = NUMBER
} Level;

REFL_STRUCT(Link, REFL_PROPERTY(Node *, node););
REFL_STRUCT(Node, NODE_MEMBER;);
REFL_STRUCT(Holder, REFL_PROPERTY(Node, node););
REFL_STRUCT(Outer, REFL_PROPERTY(Holder[2], holders); REFL_PROPERTY(Shared, shared););
REFL_STRUCT(Derived, REFL_BASE(Node, node););
REFL_VECTOR(Nodes, Node);
REFL_DESCRIBE_ENUM(Level, REFL_CONSTANT(LEVEL_TOP));
REFL_STRUCT(UsesLevel, REFL_PROPERTY(int, level, REFL_AS(Level)););

enum {
    AMOUNT = NUMBER
};
static const char label[] = {'0' + NUMBER, '\0'};
REFL_STRUCT(Sized, REFL_PROPERTY(char[AMOUNT], text); int rest;);
REFL_STRUCT(Preset, REFL_PROPERTY(int, value, REFL_DEFAULT(AMOUNT)););
REFL_STRUCT(Named, REFL_PROPERTY(const char *, name, REFL_DEFAULT(label)););
REFL_STRUCT(Ranged, REFL_PROPERTY(int, value, REFL_RANGE(0, AMOUNT)););
REFL_STRUCT(Typed, REFL_PROPERTY(Real, value););

static inline Seen seen_here(void)
{
    return (Seen){refl_typeof(Shared),    refl_typeof(Color),   refl_typeof(Node),
                  refl_typeof(Holder),    refl_typeof(Outer),   refl_typeof(Link),
                  refl_typeof(Nodes),     refl_typeof(Derived), refl_typeof(Level),
                  refl_typeof(UsesLevel), refl_typeof(Sized),   refl_typeof(Preset),
                  refl_typeof(Named),     refl_typeof(Ranged),  refl_typeof(Typed)};
}

#endif
