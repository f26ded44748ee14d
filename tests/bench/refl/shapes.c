// Checked access to members that are not plain floats, and through other keys.
#include "character.h"

REFL_DESCRIBE_STRUCT(LongNames, LONG_MEMBERS(AS_PROPERTY));

REFL_STRUCT(Level0, REFL_PROPERTY(float, health););
#define LEVEL(n, base) \
    REFL_STRUCT(Level##n, REFL_BASE(Level##base, up); REFL_PROPERTY(int, own##n);)
LEVEL(1, 0);
LEVEL(2, 1);
LEVEL(3, 2);
LEVEL(4, 3);
LEVEL(5, 4);
LEVEL(6, 5);
LEVEL(7, 6);
LEVEL(8, 7);

BENCH(get_long, refl)
{
    LongNames all = {float_value(0), float_value(1), float_value(2), float_value(3)};
    float got = 0;
    REPEAT(refl_ref_of(LongNames, &all),
           refl_get(ref, shapes.long_names[i % FLOAT_NAME_COUNT], &got) == REFL_OK &&
               got == float_value(i));
    return true;
}

BENCH(get_inherited, refl)
{
    Level8 leaf = {.up.up.up.up.up.up.up.up.health = 5};
    float got = 0;
    REPEAT(refl_ref_of(Level8, &leaf),
           refl_get(ref, runtime("health"), &got) == REFL_OK && got == 5);
    return true;
}

BENCH(get_inherited_cached, refl)
{
    Level8 leaf = {.up.up.up.up.up.up.up.up.health = 5};
    const refl_property *health = refl_find_property(refl_typeof(Level0), "health");
    float got = 0;
    REPEAT(refl_ref_of(Level8, &leaf), refl_get(ref, health, &got) == REFL_OK && got == 5);
    return true;
}

/// A type of its own with Actor's members.
static const refl_type *twin_of_actor(void)
{
    const refl_type *actor = refl_typeof(Actor);
    refl_member_spec members[ACTOR_MEMBER_COUNT];
    for (size_t i = 0; i < ACTOR_MEMBER_COUNT; i++) {
        const refl_property *property = &actor->properties[i];
        members[i] =
            (refl_member_spec){.name = property->name, .type = refl_property_type(property)};
    }
    return refl_build_struct(
        &(refl_struct_spec){.members = members, .member_count = ACTOR_MEMBER_COUNT});
}

BENCH(get_many_types, refl)
{
    static const refl_type *types[MANY_TYPES];
    for (size_t i = 0; i < MANY_TYPES; i++)
        types[i] = types[i] ? types[i] : twin_of_actor();
    Actor actor = sample_actor();
    float got = 0;
    bench_start();
    REPEAT(refl_ref_from(types[shapes.type_picks[i]], &actor),
           refl_get(ref, workload.float_names[i % FLOAT_NAME_COUNT], &got) == REFL_OK &&
               got == float_value(i));
    return true;
}

BENCH(get_two_threads, refl)
{
    return on_two_threads(get_floats);
}

BENCH(get_converted, refl)
{
    Character hero = {.health = 75};
    double got = 0;
    REPEAT(refl_ref_of(Character, &hero),
           refl_get(ref, runtime("health"), &got) == REFL_OK && got == 75);
    return true;
}

BENCH(set_converted, refl)
{
    Character hero = {0};
    REPEAT(refl_ref_of(Character, &hero),
           refl_set(ref, runtime("health"), (int)(i % 64)) == REFL_OK);
    return hero.health == 63;
}

BENCH(get_value, refl)
{
    Character hero = {.speed = 75};
    refl_value got = {0};
    REPEAT(refl_ref_of(Character, &hero), refl_get(ref, runtime("speed"), &got) == REFL_OK &&
                                              got.kind == REFL_VALUE_FLOAT && got.real == 75);
    return true;
}

BENCH(set_value, refl)
{
    Character hero = {0};
    const refl_value given = refl_value_of(75.0F);
    const refl_value *value = &given;
    BENCH_USE(value);
    REPEAT(refl_ref_of(Character, &hero), refl_set(ref, runtime("speed"), *value) == REFL_OK);
    return hero.speed == 75;
}

BENCH(set_enum, refl)
{
    Character hero = {0};
    REPEAT(refl_ref_of(Character, &hero), refl_set(ref, runtime("team"), (Team)(i % 2)) == REFL_OK);
    return hero.team == TEAM_BLUE;
}

BENCH(set_enum_named, refl)
{
    Character hero = {0};
    REPEAT(refl_ref_of(Character, &hero),
           refl_set(ref, runtime("team"), shapes.team_names[i % 2]) == REFL_OK);
    return hero.team == TEAM_BLUE;
}

BENCH(get_string, refl)
{
    Character hero = {.name = shapes.long_names[0]};
    const char *got = NULL;
    REPEAT(refl_ref_of(Character, &hero),
           refl_get(ref, runtime("name"), &got) == REFL_OK && got == hero.name);
    return true;
}

BENCH(set_string, refl)
{
    Character hero = {0};
    REPEAT(refl_ref_of(Character, &hero),
           refl_set(ref, runtime("name"), shapes.price_names[i % PRICE_COUNT]) == REFL_OK);
    const bool right = strcmp(hero.name, shapes.price_names[(BATCH - 1) % PRICE_COUNT]) == 0;
    return refl_fini(refl_ref_of(Character, &hero)) == REFL_OK && right;
}

BENCH(get_struct, refl)
{
    Character hero = {.position = {1, 2, 3}};
    Vec3 got = {0};
    REPEAT(refl_ref_of(Character, &hero),
           refl_get(ref, runtime("position"), refl_ref_of(Vec3, &got)) == REFL_OK && got.z == 3);
    return true;
}

BENCH(set_struct, refl)
{
    Character hero = {0};
    const Vec3 given = {1, 2, 3};
    REPEAT(refl_ref_of(Character, &hero),
           refl_set(ref, runtime("position"), refl_ref_of(Vec3, &given)) == REFL_OK);
    return hero.position.z == 3;
}

static float get_celsius(const Thermometer *self)
{
    return self->kelvin - 273;
}

static void set_celsius(Thermometer *self, float celsius)
{
    self->kelvin = celsius + 273;
}

REFL_DESCRIBE_STRUCT(Thermometer, REFL_ACCESSOR(float, celsius, get_celsius, set_celsius););

BENCH(get_computed, refl)
{
    Thermometer meter = {300};
    float got = 0;
    REPEAT(refl_ref_of(Thermometer, &meter),
           refl_get(ref, runtime("celsius"), &got) == REFL_OK && got == 27);
    return true;
}

BENCH(set_computed, refl)
{
    Thermometer meter = {0};
    REPEAT(refl_ref_of(Thermometer, &meter), refl_set(ref, runtime("celsius"), 27.0F) == REFL_OK);
    return meter.kelvin == 300;
}

REFL_STRUCT(Runner, REFL_BASE(refl_object, object); REFL_PROPERTY(float, speed););

BENCH(set_object, refl)
{
    refl_world *world = refl_world_new();
    Runner *runner = refl_spawn(world, Runner);
    REPEAT(refl_ref_of(Runner, runner), refl_set(ref, runtime("speed"), 75.0F) == REFL_OK);
    const bool right = runner->speed == 75;
    return refl_world_free(world) == REFL_OK && right;
}
