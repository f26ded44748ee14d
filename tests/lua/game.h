/// The types that the Lua tests script. Their functions are in game.c.
#ifndef REFL_TESTS_LUA_GAME_H
#define REFL_TESTS_LUA_GAME_H

#include <refl/refl.h>

REFL_ENUM(Team, REFL_CONSTANT(RED), REFL_CONSTANT(BLUE, REFL_DOC("The visitors")) = 5);
REFL_FLAGS(Rights, REFL_CONSTANT(READ) = 1, REFL_CONSTANT(WRITE) = 2);
REFL_ENUM(Kind, REFL_CONSTANT(NOTHING), REFL_CONSTANT(WORD), REFL_CONSTANT(THING));

REFL_STRUCT(Vec3,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y, REFL_RANGE(-100, 100));
    REFL_PROPERTY(float, z);
);

REFL_VECTOR(Numbers, int);
REFL_VECTOR(Words, char *);

REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("rope"));
    REFL_PROPERTY(int, count, REFL_RANGE(0, 99), REFL_DEFAULT(1));
    REFL_PROPERTY(Numbers, marks);
    REFL_PROPERTY(struct Item *, inner, REFL_OWNED);
);

REFL_VECTOR(Items, Item);
REFL_MAP(Chest, char *, Item);
REFL_MAP(Spots, int, Vec3);
REFL_MAP(Scores, Team, int);

REFL_STRUCT(Sizes,
    REFL_PROPERTY(int8_t, i8);
    REFL_PROPERTY(int16_t, i16);
    REFL_PROPERTY(int32_t, i32);
    REFL_PROPERTY(int64_t, i64);
    REFL_PROPERTY(uint8_t, u8);
    REFL_PROPERTY(uint16_t, u16);
    REFL_PROPERTY(uint32_t, u32);
    REFL_PROPERTY(uint64_t, u64);
    REFL_PROPERTY(double, real, REFL_RANGE(0, 1));
    REFL_PROPERTY(long double, wide);
    REFL_PROPERTY(int, a_name_that_is_too_long_for_lua_to_keep_only_once);
);

typedef struct Hero Hero;
Vec3 hero_facing(const Hero *self);
void hero_face(Hero *self, Vec3 facing);
Team hero_rival(const Hero *self);
const char *hero_title(const Hero *self);
refl_status hero_get_extra(const Hero *self, const char *name, refl_value *value);
refl_status hero_set_extra(Hero *self, const char *name, const refl_value *value);
refl_status hero_list_extras(const Hero *self, refl_value *names);

REFL_INTERFACE(Named);
REFL_INTERFACE_CONST_METHOD(Named, const char *, describe);

REFL_STRUCT(Entity,
    REFL_BASE(refl_object, object);
    REFL_TYPE(REFL_IMPLEMENTS(Named));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("nobody"));
    REFL_PROPERTY(int, health, REFL_RANGE(0, 100), REFL_DEFAULT(100));
    REFL_PROPERTY(Vec3, position);
    REFL_PROPERTY(Items, bag);
);

REFL_STRUCT(Door,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(bool, open);
    REFL_PROPERTY(refl_id, key);
    REFL_PROPERTY(struct Door *, twin);
    REFL_PROPERTY(Vec3 *, faces);
);

REFL_STRUCT(Hero,
    REFL_TYPE(REFL_DOC("The player"), REFL_DYNAMIC_GET(hero_get_extra),
              REFL_DYNAMIC_SET(hero_set_extra), REFL_DYNAMIC_LIST(hero_list_extras));
    REFL_PROPERTY(Vec3, position);
    REFL_PROPERTY(float, health, REFL_RANGE(0, 100), REFL_DEFAULT(100));
    REFL_PROPERTY(bool, awake);
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("Ann"));
    REFL_PROPERTY(char[4], tag);
    REFL_PROPERTY(Team, team);
    REFL_PROPERTY(Rights, rights);
    REFL_BITS(unsigned, lives, 2);
    REFL_PROPERTY(int, serial, REFL_READONLY, REFL_DEFAULT(7));
    REFL_PROPERTY(Vec3, home, REFL_READONLY);
    REFL_PROPERTY(int, secret, REFL_HIDDEN);
    REFL_PROPERTY(Sizes, sizes);
    REFL_PROPERTY(int[2][3], grid, REFL_RANGE(0, 9));
    REFL_PROPERTY(Items, bag);
    REFL_PROPERTY(Words, words);
    REFL_PROPERTY(Chest, chest);
    REFL_PROPERTY(Spots, spots);
    REFL_PROPERTY(Scores, scores);
    REFL_PROPERTY(Item *, pet, REFL_OWNED);
    REFL_PROPERTY(Item *, held);
    REFL_PROPERTY(Vec3 *, aim);
    REFL_PROPERTY(Entity *, enemy);
    REFL_PROPERTY(refl_value, anything);
    REFL_PROPERTY(const refl_type *, favourite);
    REFL_PROPERTY(Kind, kind);
    union {
        REFL_PROPERTY(char *, word, REFL_WHEN(kind, WORD), REFL_OWNED);
        REFL_PROPERTY(Item, thing, REFL_WHEN(kind, THING));
    };
    REFL_ACCESSOR(Vec3, facing, hero_facing, hero_face);
    REFL_GETTER(Team, rival, hero_rival);
    REFL_GETTER(const char *, title, hero_title);
    Vec3 direction;
    int luck;
);

/// Passed by value, with pointers into other things.
REFL_STRUCT(Finding,
    REFL_PROPERTY(Item *, item);
    REFL_PROPERTY(const char *, text);
    REFL_PROPERTY(Entity *, who);
);

REFL_STRUCT(Chain, REFL_PROPERTY(int, number); REFL_PROPERTY(struct Chain *, next););

REFL_SIGNAL(Entity, hurt, REFL_PARAM(int, by), REFL_PARAM(Team, team, REFL_DEFAULT(BLUE)));
REFL_SIGNAL(Entity, moved, REFL_PARAM(Vec3, to), REFL_PARAM(Entity *, by, REFL_DEFAULT(NULL)));
REFL_SIGNAL(Entity, found, REFL_PARAM(Item *, item));
REFL_SIGNAL(Entity, told, REFL_PARAM(Finding, finding), REFL_PARAM(Item, gift));

/// Scripts have this as `hero`.
extern Hero hero;

int damage(int force);
const char *greeting(Team team);
void Item_use(Item *self);

#endif
