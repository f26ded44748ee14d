#include "game.h"

#include <refl/sequence.h>
#include <stdio.h>
#include <string.h>

Hero hero;

Vec3 hero_facing(const Hero *self)
{
    return self->direction;
}

void hero_face(Hero *self, Vec3 facing)
{
    self->direction = facing;
}

Team hero_rival(const Hero *self)
{
    return self->team == RED ? BLUE : RED;
}

const char *hero_title(const Hero *self)
{
    return self->name;
}

refl_status hero_get_extra(const Hero *self, const char *name, refl_value *value)
{
    return strcmp(name, "luck") == 0 ? refl_value_set(value, self->luck) : REFL_ERROR_NOT_FOUND;
}

refl_status hero_set_extra(Hero *self, const char *name, const refl_value *value)
{
    return strcmp(name, "luck") == 0 ? refl_value_get(value, &self->luck) : REFL_ERROR_NOT_FOUND;
}

refl_status hero_list_extras(REFL_UNUSED const Hero *self, refl_value *names)
{
    return refl_add_name(names, "luck");
}

/* ---- Arguments and results ---- */

static REFL_FUNCTION(int, clamp, REFL_PARAM(int, value), REFL_PARAM(int, low, REFL_DEFAULT(0)),
                     REFL_PARAM(int, high, REFL_DEFAULT(100), REFL_RANGE(0, 1000)),
                     REFL_DOC("Keeps a value between two others"))
{
    return value > high ? high : value < low ? low : value;
}

static REFL_FUNCTION(int, divide, REFL_PARAM(int *, rest, REFL_OUT), REFL_PARAM(int, a),
                     REFL_PARAM(int, b, REFL_RANGE(1, 100)), REFL_PARAM(Team *, team, REFL_OUT))
{
    *rest = a % b;
    *team = BLUE;
    return a / b;
}

static REFL_FUNCTION(void, twice, REFL_PARAM(int *, number, REFL_IN_OUT),
                     REFL_PARAM(Vec3 *, vector, REFL_IN_OUT))
{
    *number *= 2;
    vector->x *= 2;
}

static REFL_FUNCTION(void, spell, REFL_PARAM(char *, text, REFL_OUT, REFL_COUNT(size)),
                     REFL_PARAM(int *, squares, REFL_OUT, REFL_COUNT(size)),
                     REFL_PARAM(size_t, size))
{
    for (size_t i = 0; i < size; i++) {
        text[i] = i + 1 < size ? 'a' : '\0';
        squares[i] = (int)(i * i);
    }
}

static REFL_FUNCTION(int, sum, REFL_PARAM(const int *, numbers, REFL_COUNT(count)),
                     REFL_PARAM(size_t, count))
{
    int total = 0;
    for (size_t i = 0; i < count; i++)
        total += numbers[i];
    return total;
}

static REFL_FUNCTION(char *, shout, REFL_PARAM(const char *, text), REFL_OWNED)
{
    char loud[64];
    (void)snprintf(loud, sizeof loud, "%s!", text);
    return refl_string_new(loud);
}

static REFL_FUNCTION(uint64_t, invert, REFL_PARAM(uint64_t, bits))
{
    return ~bits;
}

static REFL_FUNCTION(refl_value, echo, REFL_PARAM(refl_value, value), REFL_BORROWED)
{
    return value;
}

static int token;

static REFL_FUNCTION(void *, get_token)
{
    return &token;
}

static REFL_FUNCTION(bool, is_token, REFL_PARAM(void *, pointer))
{
    return pointer == &token;
}

static REFL_FUNCTION(Vec3 *, unknown_spot)
{
    static Vec3 spot = {1, 2, 3};
    return &spot;
}

static REFL_FUNCTION(Item *, first_of_hero)
{
    return hero.bag.count > 0 ? hero.bag.items : NULL;
}

static REFL_FUNCTION(void, rob_hero)
{
    refl_clear(refl_ref_of(Hero, &hero), "bag");
}

static REFL_FUNCTION(void, insert_in_bag, REFL_PARAM(size_t, index))
{
    refl_insert(refl_ref_of(Hero, &hero), "bag", index);
}

static REFL_FUNCTION(void, remove_from_bag, REFL_PARAM(size_t, index))
{
    refl_vector_remove(Items, &hero.bag, index);
}

static REFL_FUNCTION(void, swap_in_bag, REFL_PARAM(size_t, a), REFL_PARAM(size_t, b))
{
    refl_swap_elements(refl_ref_of(Hero, &hero), "bag", a, b);
}

static REFL_CONST_METHOD(Vec3, Vec3, plus, REFL_PARAM(Vec3, other))
{
    return (Vec3){self->x + other.x, self->y + other.y, self->z + other.z};
}

static REFL_METHOD(Vec3, Vec3 *, scale, REFL_PARAM(float, by))
{
    *self = (Vec3){self->x * by, self->y * by, self->z * by};
    return self;
}

static REFL_STATIC_METHOD(Vec3, int, dimensions)
{
    return 3;
}

REFL_TYPE_CONSTANT(Vec3, Vec3, UP, ((Vec3){0, 1, 0}));

static REFL_CONSTRUCTOR_OF(Item, stack, REFL_PARAM(int, count))
{
    self->count = count;
    return count > 0 ? REFL_OK : refl_fail(REFL_ERROR_RANGE, "a stack is never empty");
}

static REFL_METHOD(Hero, float, heal, REFL_PARAM(float, amount, REFL_DEFAULT(10)))
{
    return self->health += amount;
}

static REFL_METHOD(Hero, Item *, find, REFL_PARAM(const char *, name))
{
    refl_vector_each(item, &self->bag)
        if (item->name && strcmp(item->name, name) == 0)
            return item;
    return NULL;
}

static REFL_CONST_METHOD(Hero, const Vec3 *, where)
{
    return &self->position;
}

static REFL_CONST_METHOD(Hero, const Items *, bag_of)
{
    return &self->bag;
}

static REFL_METHOD(Hero, void, pick, REFL_PARAM(Item **, item, REFL_OUT),
                   REFL_PARAM(const char **, name, REFL_OUT))
{
    *item = self->pet;
    *name = self->name;
}

static REFL_METHOD(Hero, Finding, search, REFL_PARAM(const char *, name))
{
    return (Finding){Hero_find(self, name), name, NULL};
}

/* ---- Objects ---- */

static REFL_CONSTRUCTOR_OF(Door, hurt_by, REFL_PARAM(int, damage))
{
    self->entity.health -= damage;
    return REFL_OK;
}

static REFL_CONST_METHOD(Entity, const char *, describe)
{
    return self->name;
}

static REFL_CONST_METHOD(Door, const char *, describe)
{
    return self->open ? "an open door" : "a door";
}

static REFL_METHOD(Entity, void, hit, REFL_PARAM(int, by))
{
    self->health -= by;
    refl_emit(self, "hurt", by);
}

static REFL_METHOD(Entity, void, rummage)
{
    if (self->bag.count > 0)
        refl_emit(self, "found", refl_ref_of(Item, &self->bag.items[0]));
}

static REFL_METHOD(Entity, void, drop_all)
{
    refl_clear(refl_object_ref(self), "bag");
}

static REFL_METHOD(Entity, int, end_world)
{
    const refl_status status = refl_world_free(refl_world_of(self));
    return status == REFL_ERROR_STATE ? self->health : -1;
}

static REFL_METHOD(Entity, void, gossip)
{
    char text[] = "psst";
    Item item = {.name = text};
    const Finding finding = {&item, text, self};
    refl_emit(self, "told", refl_ref_of(Finding, &finding), refl_ref_of(Item, &item));
}

/* ---- Overridable ---- */

REFL_OVERRIDABLE(int, damage, REFL_PARAM(int, force))
{
    return force * 2;
}

REFL_OVERRIDABLE(const char *, greeting, REFL_PARAM(Team, team))
{
    return team == RED ? "hello" : "welcome";
}

REFL_OVERRIDABLE_METHOD(Item, void, use)
{
    self->count -= self->count > 0;
}

Item forge(int *cost, Vec3 *at);
// NOLINTNEXTLINE(readability-non-const-parameter): only its overrides write the cost
REFL_EVENT(Item, forge, REFL_PARAM(int *, cost, REFL_OUT, REFL_RANGE(0, 9)),
           REFL_PARAM(Vec3 *, at, REFL_IN_OUT));

/// Goes on using its item after a script has run.
static REFL_METHOD(Item, int, use_up)
{
    Item_use(self);
    return self->count;
}

static REFL_FUNCTION(int, weigh, REFL_PARAM(Items, items))
{
    int total = damage(0);
    refl_vector_each(item, &items)
        total += item->count;
    return total;
}

static REFL_FUNCTION(void, use_first_of_hero)
{
    if (hero.bag.count > 0)
        Item_use(hero.bag.items);
}
