/// Builds a nested scene with references, clones it, edits the clone by path, and frees both. The
/// declarations are all of its memory management.
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>

REFL_ENUM(Use, REFL_CONSTANT(USE_NONE), REFL_CONSTANT(USE_WEAPON), REFL_CONSTANT(USE_BOOK));
REFL_MAP(Prices, char *, double);

REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(Prices, prices);
    REFL_PROPERTY(Use, use);
    union {
        REFL_PROPERTY(int, damage, REFL_WHEN(use, USE_WEAPON), REFL_DEFAULT(5), REFL_RANGE(1, 99));
        REFL_PROPERTY(char *, text, REFL_WHEN(use, USE_BOOK), REFL_OWNED, REFL_DEFAULT("blank"));
    };
);
REFL_VECTOR(Items, Item);

REFL_STRUCT(Hero,
    REFL_PROPERTY(Items, bag);
    REFL_PROPERTY(Item *, held); // leads into the bag
    REFL_PROPERTY(Hero *, ally);
);
REFL_MAP(Heroes, char *, Hero);

REFL_STRUCT(Scene,
    REFL_PROPERTY(char *, title, REFL_OWNED, REFL_DEFAULT("camp"));
    REFL_PROPERTY(Heroes, heroes);
);

static void require(bool succeeded)
{
    if (!succeeded) {
        (void)fprintf(stderr, "%s\n", refl_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

static void check(refl_status status)
{
    require(status == REFL_OK);
}

static refl_ref give(refl_ref hero, const char *name, double price)
{
    const refl_ref item = refl_append(hero, "bag");
    require(item.ptr != NULL);
    check(refl_set(item, "name", name));
    check(refl_set(item, "prices[\"town\"]", price));
    return item;
}

static refl_ref build_scene(void)
{
    const refl_ref scene = refl_new(refl_typeof(Scene));
    const refl_ref ann = refl_put(scene, "heroes", "Ann");
    const refl_ref bo = refl_put(scene, "heroes", "Bo");
    require(ann.ptr && bo.ptr);
    give(ann, "rope", 2.5);
    const refl_ref sword = give(ann, "sword", 30);
    check(refl_set(sword, "use", USE_WEAPON));
    check(refl_set(ann, "held", sword));
    check(refl_set(give(bo, "diary", 4), "use", USE_BOOK));
    check(refl_set(ann, "ally", bo));
    check(refl_set(bo, "ally", ann));
    return scene;
}

static void show_item(Item *item, bool is_held)
{
    const double *price = refl_map_find(Prices, &item->prices, "town");
    printf("    %s, %g coins", item->name, price ? *price : 0);
    if (item->use == USE_WEAPON)
        printf(", damage %d", item->damage);
    if (item->use == USE_BOOK)
        printf(", reads \"%s\"", item->text);
    puts(is_held ? " (held)" : "");
}

static void show(const Scene *scene)
{
    puts(scene->title);
    refl_map_each(hero, &scene->heroes) {
        printf("  %s%s\n", hero.key, hero.value->ally ? ", with an ally" : ", alone");
        refl_vector_each(item, &hero.value->bag)
            show_item(item, item == hero.value->held);
    }
}

int main(void)
{
    const refl_ref scene = build_scene();
    const refl_ref clone = refl_clone(scene);
    require(clone.ptr != NULL);
    printf("equal after cloning: %s\n", refl_equal(scene, clone) ? "yes" : "no");

    // The clone's references lead into the clone, and follow what moves or goes.
    check(refl_set(clone, "title", "a day later"));
    check(refl_set(clone, "heroes[\"Bo\"].ally.held.damage", 12));
    check(refl_remove(clone, "heroes[\"Ann\"].bag[0]"));
    check(refl_append_value(clone, "heroes[\"Ann\"].bag", refl_at(clone, "heroes[\"Bo\"].bag[0]")));
    check(refl_set(clone, "heroes[\"Ann\"].bag[1].text", "Bo has left"));
    check(refl_remove(clone, "heroes[\"Bo\"]"));
    if (refl_set(clone, "heroes[\"Ann\"].held.text", "sharp") != REFL_OK)
        puts(refl_last_error()->message);

    printf("equal after editing: %s\n", refl_equal(scene, clone) ? "yes" : "no");
    show(scene.ptr);
    show(clone.ptr);
    check(refl_delete(scene));
    check(refl_delete(clone));
    return 0;
}
