/// Declarations that C and C++ share, with every marker in them.
#ifndef REFL_TESTS_CORE_CPP_TYPES_H
#define REFL_TESTS_CORE_CPP_TYPES_H

#include <refl/refl.h>

typedef struct Player Player;
typedef struct Foreign {
    long count;
    unsigned bits : 2;
} Foreign;

REFL_BEGIN_DECLARATIONS
int player_doubled(const Player *player);
void player_set_doubled(Player *player, int doubled);
void player_start(Player *player);

/// Defined in C++. The first gives the line of the first thing that went wrong, or 0.
int edit_from_cpp(Player *player);
size_t size_in_cpp(void);
REFL_END_DECLARATIONS

REFL_ENUM(Team, REFL_TYPE(REFL_PACKED), REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE, REFL_DOC("Visitors")) = 5);
REFL_FLAGS(Skills, REFL_CONSTANT(SWIM) = 1, REFL_CONSTANT(FLY) = 2);
REFL_STRUCT(Vec2, REFL_TYPE(REFL_ALIGNED(8)); REFL_PROPERTY(float, x); REFL_PROPERTY(float, y););
REFL_STRUCT(Entity, REFL_PROPERTY(int, id, REFL_DEFAULT(1), REFL_RANGE(0, 50)););
REFL_VECTOR(Route, Vec2);
REFL_MAP(Prices, char *, double);
REFL_DESCRIBE_STRUCT(Foreign, REFL_PROPERTY(long, count); REFL_BITS(unsigned, bits, 2););
typedef Vec2 Position;
REFL_DESCRIBE_ALIAS(Position, Vec2);

REFL_STRUCT(Player,
    REFL_TYPE(REFL_ON_INIT(player_start));
    REFL_BASE(Entity, entity);
    int plain;
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("anonymous"));
    REFL_PROPERTY(char[8], tag, REFL_DEFAULT("none"));
    REFL_PROPERTY(float[2][2], matrix);
    REFL_PROPERTY(Position, position, REFL_DEFAULT({1, 2}));
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(bool, ready);
    REFL_BITS(unsigned, lives, 3);
    REFL_PROPERTY(Route, route);
    REFL_PROPERTY(Prices, prices);
    REFL_PROPERTY(Foreign, foreign);
    REFL_PROPERTY(short *, scores, REFL_OWNED, REFL_COUNT(score_count));
    size_t score_count;
    union {
        REFL_PROPERTY(int, goals, REFL_WHEN(team, TEAM_RED));
        REFL_PROPERTY(double, fee, REFL_WHEN(team, TEAM_BLUE));
    };
    REFL_ACCESSOR(int, doubled, player_doubled, player_set_doubled);
);

#endif
