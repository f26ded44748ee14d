#include "../workload.h"

#include <rttr/type>

extern const std::vector<rttr::type> rttr_types;

namespace
{

struct Thing {
    virtual ~Thing() = default;
    RTTR_ENABLE()
};
struct Entity : Thing {
    RTTR_ENABLE(Thing)
};
struct Pawn : Entity {
    RTTR_ENABLE(Entity)
};
struct Character : Pawn {
    RTTR_ENABLE(Pawn)
};
struct Hero : Character {
    RTTR_ENABLE(Character)
};

bool find_types(const NameOrder &order)
{
    for (uint16_t pick : order.picks) {
        const char *name = order.names[pick];
        if (rttr::type::get_by_name({name, strlen(name)}) != rttr_types[pick])
            return false;
    }
    return true;
}

} // namespace

BENCH(type_repeating, RTTR)
{
    return find_types(workload.type_repeating);
}

BENCH(type_random, RTTR)
{
    return find_types(workload.type_random);
}

BENCH(is_a, RTTR)
{
    const rttr::type hero = rttr::type::get<Hero>();
    const rttr::type thing = rttr::type::get<Thing>();
    for (size_t i = 0; i < BATCH; i++) {
        BENCH_USE(&hero);
        if (!hero.is_derived_from(thing))
            return false;
    }
    return !thing.is_derived_from(hero);
}
