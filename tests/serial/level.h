/// A game level that has a member of nearly every kind, for the tests that take whole files.
#ifndef REFL_TESTS_SERIAL_LEVEL_H
#define REFL_TESTS_SERIAL_LEVEL_H

#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
REFL_ENUM(Weather,
    REFL_CONSTANT(WEATHER_SUN, REFL_KEY("sun"), REFL_DOC("Not a cloud")),
    REFL_CONSTANT(WEATHER_RAIN, REFL_KEY("rain"), REFL_FORMERLY("wet")),
    REFL_CONSTANT(WEATHER_FOG) = 7
);
REFL_FLAGS(Rules, REFL_CONSTANT(RULE_TIMED) = 1, REFL_CONSTANT(RULE_DARK) = 2);
REFL_ENUM(Form, REFL_CONSTANT(FORM_NONE), REFL_CONSTANT(FORM_ROUND), REFL_CONSTANT(FORM_TEXT));

REFL_STRUCT(Spot,
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
);

REFL_STRUCT(Marker,
    REFL_PROPERTY(Form, form);
    union {
        REFL_PROPERTY(double, radius, REFL_WHEN(form, FORM_ROUND), REFL_RANGE(0, 50));
        REFL_PROPERTY(char *, text, REFL_WHEN(form, FORM_TEXT), REFL_OWNED);
    };
);

REFL_STRUCT(Monster,
    REFL_TYPE(REFL_DOC("Anything that bites"), REFL_RETIRED("mood"));
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_REQUIRED);
    REFL_PROPERTY(int, health, REFL_DEFAULT(100), REFL_RANGE(0, 100), REFL_FORMERLY("hp"));
    REFL_PROPERTY(Spot, at);
    REFL_PROPERTY(int, frame, REFL_TRANSIENT);
    int handle;
);
REFL_VECTOR(Monsters, Monster);

REFL_STRUCT(Room,
    REFL_PROPERTY(char[8], name);
    REFL_PROPERTY(struct Room *, next, REFL_OWNED);
);

REFL_MAP(Stock, char *, double);
REFL_MAP(Lairs, int, Monster);

static inline refl_status encode_tint(const uint32_t *tint, refl_value *form)
{
    char text[16];
    snprintf(text, sizeof text, "#%06lx", (unsigned long)*tint);
    return refl_value_set(form, text);
}

static inline bool decode_tint(uint32_t *tint, const refl_value *form)
{
    char digits[7] = "";
    if (form->kind != REFL_VALUE_STRING || form->string.length != 7 || form->string.text[0] != '#')
        return false;
    memcpy(digits, form->string.text + 1, 6);
    *tint = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdef") == 6;
}

REFL_STRUCT(Level,
    REFL_PROPERTY(char *, title, REFL_OWNED, REFL_DEFAULT("untitled"), REFL_DOC("Shown on the map"));
    REFL_PROPERTY(uint64_t, seed);
    REFL_PROPERTY(int8_t, floor, REFL_KEY("floor/number"));
    REFL_PROPERTY(bool, secret, REFL_OMIT_DEFAULT);
    REFL_BITS(unsigned, stars, 3);
    REFL_PROPERTY(Weather, weather);
    REFL_PROPERTY(Weather, forecast, REFL_AS_NUMBER);
    REFL_PROPERTY(Rules, rules);
    REFL_PROPERTY(uint32_t, tint, REFL_CODEC(encode_tint, decode_tint));
    REFL_PROPERTY(int, par, REFL_PRESENT(has_par));
    bool has_par;
    REFL_PROPERTY(Spot, start, REFL_DEFAULT({1, 2}));
    REFL_PROPERTY(short[2][2], grid);
    REFL_PROPERTY(float *, heights, REFL_OWNED, REFL_COUNT(height_count), REFL_RANGE(-10, 10));
    REFL_PROPERTY(uint8_t, height_count);
    REFL_PROPERTY(Marker, marker);
    REFL_PROPERTY(Monsters, monsters);
    REFL_PROPERTY(Room *, rooms, REFL_OWNED);
    REFL_PROPERTY(Stock, stock);
    REFL_PROPERTY(Lairs, lairs);
    REFL_PROPERTY(refl_value, notes);
);

/// A level with references into itself, and keys that it does not know.
REFL_STRUCT(Hunt,
    REFL_PROPERTY(Monsters, monsters);
    REFL_PROPERTY(Monster *, quarry);
    REFL_PROPERTY(Monster *, hovered, REFL_TRANSIENT);
    REFL_PROPERTY(int, turn);
    REFL_PROPERTY(refl_value, others, REFL_REST);
);
// clang-format on

/// Fills a level from refl_init without using a reader.
static inline bool fill_level(Level *level)
{
    static const char *const names[] = {"rat", "drag\xC3\xB3n \"Red\"", "bat"};
    const refl_ref ref = refl_ref_of(Level, level);
    level->seed = UINT64_MAX;
    level->floor = -3;
    level->stars = 5;
    level->weather = WEATHER_RAIN;
    level->forecast = WEATHER_FOG;
    level->rules = RULE_TIMED | RULE_DARK;
    level->tint = 0x3288c1;
    level->grid[1][0] = -300;
    bool ok = refl_set(ref, "title", "Cellar\n\xF0\x9F\x90\x80") == REFL_OK &&
              refl_set(ref, "par", 90) == REFL_OK &&
              refl_append_value(ref, "heights", 0.1f) == REFL_OK &&
              refl_append_value(ref, "heights", -2.5) == REFL_OK &&
              refl_set(ref, "marker.form", "FORM_TEXT") == REFL_OK &&
              refl_set(ref, "marker.text", "here") == REFL_OK &&
              refl_emplace(ref, "rooms", NULL).ptr && refl_emplace(ref, "rooms.next", NULL).ptr &&
              refl_set(ref, "rooms.next.name", "vault") == REFL_OK &&
              refl_set(ref, "stock[\"rope\"]", 2.5) == REFL_OK &&
              refl_set(ref, "stock[\"a/b~c\"]", 1e-300) == REFL_OK &&
              refl_set(ref, "lairs[-7].name", "troll") == REFL_OK &&
              refl_value_new_list(&level->notes) == REFL_OK &&
              refl_append_value(ref, "notes", "damp") == REFL_OK &&
              refl_append_value(ref, "notes", 3) == REFL_OK;
    for (int i = 0; ok && i < 3; i++) {
        Monster *monster = refl_vector_append(Monsters, &level->monsters);
        ok = monster && (monster->name = refl_string_new(names[i]));
        if (ok) {
            monster->at.x = (float)i / 4;
            monster->frame = 10 + i;
            monster->handle = 20 + i;
        }
    }
    return ok;
}

#endif
