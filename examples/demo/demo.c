// Declares a game's structs once, then lists, reads and writes their members by name.
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE));

REFL_STRUCT(Vec3,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
    REFL_PROPERTY(float, z);
);

REFL_STRUCT(Item,
    REFL_PROPERTY(char[16], name);
    REFL_PROPERTY(int, count, REFL_DEFAULT(1));
);
REFL_VECTOR(Items, Item);

REFL_STRUCT(Player,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("anonymous"));
    REFL_PROPERTY(float, health, REFL_DEFAULT(100), REFL_RANGE(0, 100), REFL_DOC("Dies at 0"));
    int scratch; // plain C: not reflected
    REFL_PROPERTY(unsigned char, level, REFL_DEFAULT(1));
    REFL_PROPERTY(Vec3, position, REFL_DEFAULT({0, 1, 0}), REFL_DOC("In metres"));
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(Items, bag);
    REFL_BITS(bool, alive, 1, REFL_DEFAULT(true));
);

static void check(refl_status status)
{
    if (status != REFL_OK) {
        fprintf(stderr, "demo: %s\n", refl_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

/// Works for any struct: it knows nothing of Player.
static void list_properties(refl_ref ref)
{
    refl_buffer text = {0};
    for (size_t i = 0; i < ref.type->property_count; i++) {
        const refl_property *property = &ref.type->properties[i];
        text.size = 0;
        check(refl_get_text(ref, property, &text));
        printf("  %-14s %-9s = %s", refl_property_type(property)->name, property->name, text.data);
        if (refl_doc(property))
            printf("  // %s", refl_doc(property));
        putchar('\n');
    }
    refl_buffer_free(&text);
}

static void try_setting(refl_ref ref, const char *path, const char *text)
{
    const refl_status status = refl_set_text(ref, path, text);
    printf("  %s = %s\n", path, text);
    if (status != REFL_OK)
        printf("    refused: %s\n", refl_last_error()->message);
}

int main(void)
{
    Player player;
    const refl_ref hero = refl_ref_of(Player, &player);
    check(refl_init(hero));

    puts("A Player's properties, with their defaults:");
    list_properties(hero);

    puts("\nWritten and read by name:");
    double height = 0;
    check(refl_set(hero, "name", "Ada"));
    check(refl_set(hero, "position.y", 2.5));
    check(refl_get(hero, "position.y", &height));
    *refl_ptr(float, hero, "health") -= 25;
    printf("  %s stands at height %g with health %g\n", player.name, height, (double)player.health);

    puts("\nSet from text, as a console or a command line would:");
    try_setting(hero, "team", "TEAM_BLUE");
    try_setting(hero, "bag", "[{rope, 2}, {name: \"old map\"}]");
    try_setting(hero, "bag[0].count", "3");

    puts("\nMistakes change nothing:");
    try_setting(hero, "level", "300");
    try_setting(hero, "health", "250");
    try_setting(hero, "positon.x", "1");
    try_setting(hero, "bag[2].count", "1");

    putchar('\n');
    check(refl_print(stdout, hero));
    check(refl_fini(hero));
    return EXIT_SUCCESS;
}
