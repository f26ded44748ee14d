// Finding properties, and is-a.
#include "types.h"

REFL_DESCRIBE_STRUCT(Wide, WIDE_MEMBERS(AS_PROPERTY));

REFL_STRUCT(Thing, REFL_PROPERTY(int, serial););
REFL_STRUCT(Entity, REFL_BASE(Thing, thing););
REFL_STRUCT(Pawn, REFL_BASE(Entity, entity););
REFL_STRUCT(Fighter, REFL_BASE(Pawn, pawn););
REFL_STRUCT(Hero, REFL_BASE(Fighter, fighter););

static bool find_properties(const refl_type *type, const NameOrder *order)
{
    const refl_property *expected = type->properties;
    for (size_t i = 0; i < BATCH; i++) {
        size_t pick = order->picks[i];
        BENCH_HIDE(type);
        if (refl_find_property(type, order->names[pick]) != &expected[pick])
            return false;
    }
    return true;
}

BENCH(find_repeating, refl)
{
    return find_properties(refl_typeof(Actor), &workload.actor_repeating);
}

BENCH(find_random, refl)
{
    return find_properties(refl_typeof(Actor), &workload.actor_random);
}

BENCH(find_wide, refl)
{
    return find_properties(refl_typeof(Wide), &workload.wide_random);
}

BENCH(is_a, refl)
{
    const refl_type *hero = refl_typeof(Hero);
    const refl_type *thing = refl_typeof(Thing);
    for (size_t i = 0; i < BATCH; i++) {
        BENCH_HIDE(hero);
        BENCH_HIDE(thing);
        if (!refl_is_a(hero, thing))
            return false;
    }
    return !refl_is_a(thing, hero);
}
