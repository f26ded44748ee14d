// Prints and saves the structs of two headers that refl-gen read: one marked, one the C library's.
#include "game.h"

#include <refl/refl.h>
#include <stdio.h>
#include <time.h>

float hurt(Player *player, float amount)
{
    return player->health -= amount;
}

/// Prints a value, saves it, and checks that the file loads.
static bool show_and_save(refl_ref value, const char *path)
{
    const refl_ref loaded = refl_new(value.type);
    const bool ok = loaded.ptr && refl_print(stdout, value) == REFL_OK &&
                    refl_save(value, path, NULL) == REFL_OK &&
                    refl_load(loaded, path, NULL) == REFL_OK;
    if (ok)
        printf("saved %s, which loads as %s value\n\n", path,
               refl_equal(value, loaded) ? "the same" : "another");
    refl_delete(loaded);
    return ok;
}

static bool show_player(void)
{
    Player player;
    const refl_ref hero = refl_ref_of(Player, &player);
    if (refl_init(hero) != REFL_OK)
        return false;
    printf("health: %s\n", refl_doc(refl_find_property(hero.type, "health")));
    const bool ok = refl_set(hero, "team", "TEAM_BLUE") == REFL_OK &&
                    refl_set(hero, "position.x", 2.5) == REFL_OK &&
                    refl_call_function("hurt", NULL, hero, 30) == REFL_OK &&
                    show_and_save(hero, "player.json");
    refl_fini(hero);
    return ok;
}

static bool show_date(void)
{
    struct tm date = {.tm_year = 69, .tm_mon = 6, .tm_mday = 20, .tm_hour = 20, .tm_min = 17};
    const refl_ref landing = refl_ref_of(struct tm, &date);
    if (refl_set(landing, "tm_mon", 12) != REFL_OK)
        puts(refl_last_error()->message);
    return show_and_save(landing, "date.json");
}

int main(void)
{
    if (show_player() && show_date())
        return 0;
    fprintf(stderr, "%s\n", refl_last_error()->message);
    return 1;
}
