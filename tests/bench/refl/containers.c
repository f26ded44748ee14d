// Vectors and maps, by reflection.
#include "character.h"

static refl_ref full_character(void)
{
    static Character hero;
    for (size_t i = hero.bag.count; i < BAG_SIZE; i++)
        refl_vector_append(Bag, &hero.bag)->count = (int32_t)i;
    for (size_t i = refl_map_length(Prices, &hero.prices); i < PRICE_COUNT; i++)
        *refl_map_put(Prices, &hero.prices, shapes.price_names[i]) = (double)i;
    return refl_ref_of(Character, &hero);
}

BENCH(get_element, refl)
{
    const refl_ref hero = full_character();
    int32_t got = 0;
    REPEAT(hero, refl_get(ref, shapes.bag_paths[i % BAG_SIZE], &got) == REFL_OK &&
                     got == (int32_t)(i % BAG_SIZE));
    return true;
}

static bool get_compiled(refl_ref hero, const refl_path *path)
{
    int32_t got = 0;
    REPEAT(hero, refl_get(ref, path, &got) == REFL_OK && got == 2);
    return true;
}

BENCH(get_element_compiled, refl)
{
    refl_path *path = refl_path_compile(refl_typeof(Character), shapes.bag_paths[2]);
    const bool right = get_compiled(full_character(), path);
    refl_path_free(path);
    return right;
}

BENCH(append, refl)
{
    Character hero = {0};
    const Item item = {3, 1};
    REPEAT(refl_ref_of(Character, &hero),
           refl_append_value(ref, runtime("bag"), refl_ref_of(Item, &item)) == REFL_OK);
    const bool right = hero.bag.count == BATCH && hero.bag.items[BATCH - 1].count == 3;
    return refl_fini(refl_ref_of(Character, &hero)) == REFL_OK && right;
}

BENCH(iterate, refl)
{
    const refl_ref hero = full_character();
    size_t total = 0;
    for (size_t i = 0; i < BATCH / BAG_SIZE; i++)
        for (refl_cursor at = refl_iterate(unknown_ref(hero), runtime("bag")); refl_next(&at);)
            total += at.element.type == refl_typeof(Item)
                         ? (size_t)((const Item *)at.element.ptr)->count
                         : 0;
    return total == (size_t)BATCH * (BAG_SIZE - 1) / 2;
}

BENCH(find_entry, refl)
{
    const refl_ref hero = full_character();
    const double *price = NULL;
    REPEAT(hero, (price = refl_find_element(ref, runtime("prices"),
                                            shapes.price_names[shapes.price_picks[i]], NULL)
                              .ptr) &&
                     *price == shapes.price_picks[i]);
    return true;
}
