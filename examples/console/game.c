// A small game with a console. Run it and type `help`, or name a file of lines to play.
#include "console.h"

#include <string.h>

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE));

REFL_STRUCT(Vec3,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
    REFL_PROPERTY(float, z);
);

REFL_TYPE_CONSTANT(Vec3, Vec3, UP, ((Vec3){0, 1, 0}));

typedef struct Player Player;
static bool is_alive(const Player *self);

REFL_STRUCT(Player,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("anonymous"));
    REFL_PROPERTY(float, health, REFL_DEFAULT(60), REFL_RANGE(0, 100));
    REFL_PROPERTY(int, gold);
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(Vec3, position);
    REFL_GETTER(bool, alive, is_alive);
);

REFL_STRUCT(Game,
    REFL_PROPERTY(float, gravity, REFL_DEFAULT(9.8), REFL_DOC("In metres a second squared"));
    REFL_PROPERTY(Player, player);
    REFL_PROPERTY(Player, rival);
);

static bool is_alive(const Player *self)
{
    return self->health > 0;
}

REFL_METHOD(Player, float, heal, REFL_DOC("Restores health, and returns how much there is"),
            REFL_PARAM(float, amount, REFL_DEFAULT(10), REFL_RANGE(0, 100)))
{
    return self->health = self->health + amount > 100 ? 100 : self->health + amount;
}

REFL_METHOD(Player, Vec3, move, REFL_PARAM(Vec3, by), REFL_PARAM(float, times, REFL_DEFAULT(1)))
{
    Vec3 *at = &self->position;
    return *at = (Vec3){at->x + by.x * times, at->y + by.y * times, at->z + by.z * times};
}

REFL_METHOD(Player, Team, defect, REFL_DOC("Joins the other team"))
{
    return self->team = self->team == TEAM_RED ? TEAM_BLUE : TEAM_RED;
}

REFL_FUNCTION(void, say, REFL_PARAM(const char *, text, REFL_REQUIRED),
              REFL_PARAM(int, times, REFL_DEFAULT(1), REFL_RANGE(1, 3), REFL_DOC("How often")))
{
    for (int i = 0; i < times; i++)
        puts(text);
}

REFL_FUNCTION(void, swap, REFL_PARAM(int *, a, REFL_IN_OUT), REFL_PARAM(int *, b, REFL_IN_OUT))
{
    const int was = *a;
    *a = *b;
    *b = was;
}

REFL_FUNCTION(void, smite, REFL_PARAM(Player *, victim, REFL_REQUIRED), REFL_HIDDEN)
{
    victim->health = 0;
}

static void play(FILE *input, refl_ref game)
{
    char line[1024];
    while (fgets(line, sizeof line, input)) {
        const bool is_whole = strchr(line, '\n') || feof(input);
        for (int c = 0; !is_whole && c != '\n' && c != EOF;)
            c = getc(input);
        if (input != stdin)
            printf("> %.*s\n", (int)strcspn(line, "\r\n"), line);
        if (is_whole)
            console_run(game, line);
        else
            puts("error: the line is too long");
    }
}

int main(int argc, char **argv)
{
    FILE *input = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!input) {
        perror(argv[1]);
        return 1;
    }
    const refl_ref game = refl_new(refl_typeof(Game));
    if (game.ptr)
        play(input, game);
    else
        fprintf(stderr, "%s\n", refl_last_error()->message);
    refl_delete(game);
    fclose(input);
    return game.ptr ? 0 : 1;
}
