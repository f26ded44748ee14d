/// A struct with a member of every kind, for the tests and fuzz targets of paths and text.
#ifndef REFL_TESTS_SAMPLE_H
#define REFL_TESTS_SAMPLE_H

#include <refl/refl.h>

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE) = 5);
REFL_FLAGS(Access, REFL_CONSTANT(READ) = 1, REFL_CONSTANT(WRITE) = 2, REFL_CONSTANT(RUN) = 4);
REFL_STRUCT(Vec2, REFL_PROPERTY(float, x); REFL_PROPERTY(float, y, REFL_DEFAULT(1)););
REFL_VECTOR(Route, Vec2);
REFL_MAP(Prices, char *, double);
REFL_MAP(Names, int, char *);
REFL_MAP(Scores, Team, Route);

typedef struct Sample Sample;
static inline int sample_negated(const Sample *sample);
static inline void sample_set_negated(Sample *sample, int negated);

REFL_STRUCT(Sample,
    REFL_PROPERTY(bool, flag);
    REFL_PROPERTY(int, number, REFL_RANGE(-1000, 1000));
    REFL_PROPERTY(uint8_t, byte);
    REFL_PROPERTY(int64_t, large);
    REFL_PROPERTY(uint64_t, huge);
    REFL_PROPERTY(float, single);
    REFL_PROPERTY(double, real);
    REFL_PROPERTY(long double, wide);
    REFL_BITS(int, bits, 4);
    REFL_PROPERTY(Access, access);
    REFL_PROPERTY(char[8], tag);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(const char *, label, REFL_DEFAULT("fixed"));
    REFL_PROPERTY(int, serial, REFL_READONLY);
    REFL_PROPERTY(const refl_type *, type);
    REFL_PROPERTY(Vec2, position);
    REFL_PROPERTY(short[2][2], grid, REFL_RANGE(0, 9));
    REFL_PROPERTY(Route, route);
    REFL_PROPERTY(Prices, prices);
    REFL_PROPERTY(Names, names);
    REFL_PROPERTY(Scores, scores);
    REFL_PROPERTY(int *, list, REFL_OWNED, REFL_COUNT(length));
    REFL_PROPERTY(size_t, length);
    REFL_PROPERTY(Sample *, child, REFL_OWNED);
    REFL_PROPERTY(int *, optional, REFL_OWNED);
    REFL_PROPERTY(Vec2 *, target);
    REFL_PROPERTY(refl_value, any);
    REFL_PROPERTY(Team, team);
    union {
        REFL_PROPERTY(int, goals, REFL_WHEN(team, TEAM_RED));
        REFL_PROPERTY(char *, motto, REFL_OWNED, REFL_WHEN(team, TEAM_BLUE));
    };
    REFL_ACCESSOR(int, negated, sample_negated, sample_set_negated, REFL_RANGE(-9, 9));
    int behind_accessor;
);

static inline int sample_negated(const Sample *sample)
{
    return -sample->behind_accessor;
}

static inline void sample_set_negated(Sample *sample, int negated)
{
    sample->behind_accessor = -negated;
}

/// Gives something to each container, pointer and union.
#define SAMPLE_TEXT                                                                             \
    "{number: 7, tag: \"a b\", name: \"Ada\", type: Vec2, route: [{1, 2}, {x: 3}], "            \
    "prices: {rope: 2.5, \"a\\\"b\\\\\": 1}, names: {-1: one}, scores: {TEAM_BLUE: [{4, 5}]}, " \
    "list: [1, 2, 3], child: {name: kid}, optional: 4, any: {a: [1, 2.5, null, Vec2{6, 7}]}, "  \
    "motto: onward, team: TEAM_BLUE, negated: 3}"

#endif
