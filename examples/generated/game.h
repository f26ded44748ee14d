// Plain C with markers. It compiles as it is, in C or C++.
#ifndef GAME_H
#define GAME_H

#include <refl/expose.h>

/// Not marked: it comes along because a Player holds one.
typedef struct Vec2 {
    float x, y;
} Vec2;

REFL_EXPOSE()
typedef enum Team {
    TEAM_RED,
    TEAM_BLUE
} Team;

REFL_EXPOSE()
typedef struct Player {
    REFL_EXPOSE(REFL_OWNED, REFL_DEFAULT("anonymous")) char *name;
    /// Hit points; the player is out at 0.
    REFL_EXPOSE(REFL_DEFAULT(100), REFL_RANGE(0, 100)) float health;
    REFL_EXPOSE() Team team;
    REFL_EXPOSE() Vec2 position;
    int scratch;
} Player;

/// Takes health away, and gives what is left.
REFL_EXPOSE()
float hurt(Player *player, float amount);

#endif
