// Sets and gets a member by name, and finds the type named on the command line.
#include <refl/refl.h>

#include <stdio.h>

REFL_STRUCT(Player,
    REFL_PROPERTY(float, health);
    REFL_PROPERTY(int, level);
);

int main(int argc, char **argv)
{
    Player player = {0};
    refl_ref hero = refl_ref_of(Player, &player);
    double level = 0;
    if (refl_set(hero, "level", 12) != REFL_OK || refl_get(hero, "level", &level) != REFL_OK) {
        puts(refl_last_error()->message);
        return 1;
    }
    if (player.level != 12 || level != 12) {
        printf("level is %d and reads as %g, not 12\n", player.level, level);
        return 1;
    }
    if (argc != 2 || !refl_find_type(argv[1])) {
        puts("the type named on the command line is not registered");
        return 1;
    }
    return 0;
}
