// The types that the tests of calls share.
#ifndef REFL_TESTS_CALL_GAME_H
#define REFL_TESTS_CALL_GAME_H

#include "support/testing.h"

REFL_ENUM(Team, REFL_CONSTANT(TEAM_RED), REFL_CONSTANT(TEAM_BLUE) = 5);

REFL_STRUCT(Vec3,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
    REFL_PROPERTY(float, z);
);

REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(int, weight, REFL_DEFAULT(1), REFL_RANGE(0, 99));
);

REFL_STRUCT(Entity, REFL_PROPERTY(int, id););

REFL_STRUCT(Player,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(float, health, REFL_DEFAULT(100));
    REFL_PROPERTY(int, level, REFL_READONLY);
    REFL_PROPERTY(Item, item);
);

static inline void assert_declared_as(const refl_function *function, const char *expected)
{
    refl_buffer text = {NULL, 0, 0};
    assert_ok(refl_function_text(function, &text));
    assert_string_equal(text.data, expected);
    refl_buffer_free(&text);
}

#endif
