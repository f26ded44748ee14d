/// Types, listeners and fixtures that the tests of objects share.
#ifndef REFL_TESTS_OBJECT_GAME_H
#define REFL_TESTS_OBJECT_GAME_H

#include "object/world.h"
#include "support/testing.h"

#include <stdio.h>

/// What listeners and hooks have done, as words with a space after each.
static char trail[1024];

REFL_UNUSED REFL_PRINTF(1, 2) static void note(const char *format, ...)
{
    char word[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(word, sizeof word, format, arguments);
    va_end(arguments);
    const size_t used = strlen(trail);
    (void)snprintf(trail + used, sizeof trail - used, "%s ", word);
}

/// Asserts what has happened since the last time.
#define assert_trail(expected) (assert_string_equal(trail, expected), trail[0] = '\0')

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE), REFL_CONSTANT(TEAM_GUEST) = 9);

REFL_STRUCT(Vec2,
    REFL_PROPERTY(float, x, REFL_RANGE(-100, 100));
    REFL_PROPERTY(float, y);
);

REFL_STRUCT(Entity,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("nobody"));
    REFL_PROPERTY(int, health, REFL_DEFAULT(100), REFL_RANGE(0, 100));
    REFL_PROPERTY(Vec2, position);
);
REFL_SIGNAL(Entity, hurt, REFL_PARAM(int, by), REFL_DOC("After damage"));

REFL_STRUCT(Door,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(bool, open);
    REFL_PROPERTY(refl_id, key);
    REFL_PROPERTY(Door *, twin);
);
REFL_SIGNAL(Door, opened, REFL_PARAM(int, by));
REFL_SIGNAL(Door, entered, REFL_PARAM(Entity *, who),
            REFL_PARAM(const char *, word, REFL_DEFAULT("hi")));

static REFL_METHOD(Entity, void, damage, REFL_PARAM(int, amount, REFL_RANGE(0, 50)))
{
    self->health -= amount;
    note("%s-%d", self->name, amount);
}

static REFL_METHOD(Entity, const char *, kind)
{
    note("entity");
    return "entity";
}

static REFL_METHOD(Door, const char *, kind)
{
    note("door");
    return "door";
}

/// A listener that notes its `user` text and its arguments.
REFL_UNUSED static void record(void *user, const refl_value *args, size_t count)
{
    note("%s", (const char *)user);
    for (const refl_value *arg = args; arg < args + count; arg++) {
        if (arg->kind == REFL_VALUE_INT)
            note("%d", (int)arg->integer);
        else if (arg->kind == REFL_VALUE_FLOAT)
            note("%.1f", arg->real);
        else if (arg->kind == REFL_VALUE_STRING)
            note("%.*s", (int)arg->string.length, arg->string.text);
        else
            note("%s", arg->kind == REFL_VALUE_INSTANCE ? arg->ref.type->name
                                                        : refl_value_kind_name(arg->kind));
    }
}

static refl_world *world;

REFL_UNUSED static int make_world(void **state)
{
    (void)state;
    trail[0] = '\0';
    world = refl_world_new();
    return world ? 0 : -1;
}

REFL_UNUSED static int free_world(void **state)
{
    (void)state;
    return (int)refl_world_free(world);
}

#define TEST(name) static void name(REFL_UNUSED void **state)
#define IN_WORLD(test) cmocka_unit_test_setup_teardown(test, make_world, free_world)

#endif
