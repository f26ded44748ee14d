/// A struct whose containers are stb_ds's. The program goes on using them with stb_ds's macros, and
/// refl edits, copies, compares and frees them too.
#include "stb_ops.h"

#include <stb_ds.h>
#include <stdio.h>
#include <stdlib.h>

REFL_STRUCT(Song,
    REFL_PROPERTY(char *, title, REFL_OWNED);
    REFL_PROPERTY(int *, plays, REFL_CONTAINER(&stb_array_ops));
);

REFL_STRUCT(Playlist,
    REFL_PROPERTY(Song *, songs, REFL_CONTAINER(&stb_array_ops));
    REFL_PROPERTY(Song *, playing);
    REFL_PROPERTY(Rating *, ratings, REFL_CONTAINER(&stb_ratings_ops), REFL_RANGE(0, 5));
);

static void check(refl_status status)
{
    if (status != REFL_OK) {
        (void)fprintf(stderr, "%s\n", refl_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

static void show(const char *label, const Playlist *list)
{
    printf("%s:", label);
    for (ptrdiff_t i = 0; i < arrlen(list->songs); i++)
        printf(" %s%s(%d plays)", list->songs[i].title, &list->songs[i] == list->playing ? "*" : "",
               (int)arrlen(list->songs[i].plays));
    for (ptrdiff_t i = 0; i < shlen(list->ratings); i++)
        printf(" %s=%d", list->ratings[i].key, list->ratings[i].value);
    puts("");
}

int main(void)
{
    Playlist list = {0};
    arrput(list.songs, ((Song){.title = refl_string_new("Dawn")}));
    arrput(list.songs, ((Song){.title = refl_string_new("Noon")}));
    arrput(list.songs[1].plays, 2024);
    list.playing = &list.songs[1];
    sh_new_strdup(list.ratings);
    shput(list.ratings, "Ann", 4);
    shput(list.ratings, "Bo", 2);

    Playlist copy = {0};
    const refl_ref original = refl_ref_of(Playlist, &list);
    const refl_ref edited = refl_ref_of(Playlist, &copy);
    check(refl_copy(edited, original));
    printf("equal: %d, same hash: %d\n", refl_equal(edited, original),
           refl_hash(edited) == refl_hash(original));

    for (int i = 0; i < 4; i++)
        check(refl_append_value(edited, "songs", refl_at(edited, "songs[1]")));
    check(refl_resize(edited, "songs", 3));
    check(refl_remove(edited, "songs[0]"));
    check(refl_set(edited, "songs[1].title", "Dusk"));
    check(refl_append_value(edited, "playing.plays", 2025));
    check(refl_set(edited, "ratings[\"Cy\"]", 5));
    check(refl_remove(edited, "ratings[\"Ann\"]"));
    if (refl_set(edited, "ratings[\"Di\"]", 6) != REFL_OK)
        puts(refl_last_error()->message);

    show("original", &list);
    show("edited", &copy);
    check(refl_fini(original));
    check(refl_fini(edited));
    return 0;
}
