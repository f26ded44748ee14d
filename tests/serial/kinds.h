/// Types for the rules that a Level has no use for.
#ifndef REFL_TESTS_SERIAL_KINDS_H
#define REFL_TESTS_SERIAL_KINDS_H

#include "level.h"

#include <math.h>

struct Pet;
struct Dog;
static inline const refl_type *type_of_pet(const struct Pet *pet);
static inline void start_dog(struct Dog *dog);

static inline void keep_as_it_is(refl_value *document, unsigned version)
{
    (void)document;
    (void)version;
}

// clang-format off
REFL_STRUCT(Pet,
    REFL_TYPE(REFL_DYNAMIC_TYPE(type_of_pet));
    REFL_PROPERTY(uint8_t, age);
    bool barks;
);
REFL_STRUCT(Dog,
    REFL_BASE(Pet, pet);
    REFL_TYPE(REFL_ON_INIT(start_dog), REFL_KEY("dog"), REFL_FORMERLY("hound"));
    REFL_PROPERTY(bool, leash, REFL_REQUIRED);
);

REFL_STRUCT(Reading,
    REFL_PROPERTY(Form, form, REFL_DEFAULT(FORM_ROUND), REFL_FORMERLY("kind"));
    union {
        REFL_PROPERTY(int, number, REFL_WHEN(form, FORM_ROUND), REFL_KEY("value"), REFL_REQUIRED);
        REFL_PROPERTY(char[4], word, REFL_WHEN(form, FORM_TEXT), REFL_KEY("value"));
    };
);

REFL_STRUCT(Versioned,
    REFL_TYPE(REFL_VERSION(2, keep_as_it_is));
    REFL_PROPERTY(int, count, REFL_REQUIRED, REFL_FORMERLY("n"), REFL_RANGE(1, 9));
);

REFL_STRUCT(Switch,
    REFL_PROPERTY(bool, on);
    union {
        REFL_PROPERTY(uint8_t, power, REFL_WHEN(on, 1), REFL_FORMERLY("n"));
        REFL_PROPERTY(char[4], name, REFL_WHEN(on, 0));
    };
    REFL_BITS(unsigned, notch, 2, REFL_DEFAULT(1));
);

REFL_FLAGS(Styles,
    REFL_CONSTANT(STYLE_CODE, REFL_KEY("c++")) = 1,
    REFL_CONSTANT(STYLE_ODD, REFL_KEY("a.\"b\\"), REFL_FORMERLY("abc")) = 6,
    REFL_CONSTANT(STYLE_FAR) = 128
);
REFL_FLAGS(Keys,
    REFL_CONSTANT(KEY_A) = 1, REFL_CONSTANT(KEY_B) = 2, REFL_CONSTANT(KEY_C) = 4,
    REFL_CONSTANT(KEY_D) = 8, REFL_CONSTANT(KEY_E) = 16, REFL_CONSTANT(KEY_F) = 32,
    REFL_CONSTANT(KEY_G) = 64, REFL_CONSTANT(KEY_H) = 128, REFL_CONSTANT(KEY_I) = 256
);

REFL_MAP(Forecast, Weather, bool);
REFL_MAP(Ledger, int8_t, bool);
REFL_MAP(Looks, Styles, bool);
REFL_VECTOR(Branches, struct Branches);

REFL_STRUCT(Kinds,
    REFL_PROPERTY(Pet *, pet, REFL_OWNED);
    REFL_PROPERTY(const refl_type *, breed, REFL_DERIVED_FROM(Pet));
    REFL_PROPERTY(Reading, reading);
    REFL_PROPERTY(Versioned *, versioned, REFL_OWNED);
    REFL_PROPERTY(Forecast, forecast);
    REFL_PROPERTY(Rules, mask, REFL_AS_NUMBER);
    REFL_PROPERTY(int[3], few, REFL_COUNT(few_count));
    int few_count;
    REFL_PROPERTY(int, level, REFL_RANGE(1, 9));
    REFL_PROPERTY(long double, precise);
    REFL_BITS(int, tilt, 3);
    REFL_PROPERTY(const char *, borrowed);
    REFL_PROPERTY(const char *, motto, REFL_DEFAULT("abc"), REFL_READONLY);
    REFL_PROPERTY(const refl_type *, favourite, REFL_DERIVED_FROM(Pet), REFL_DEFAULT("Dog"));
    REFL_PROPERTY(Switch, lamp, REFL_DEFAULT({.on = true, .power = 3, .notch = 2}));
    REFL_PROPERTY(Switch[3], fans, REFL_DEFAULT({{.on = true}}));
    REFL_PROPERTY(int[3], dice, REFL_RANGE(1, 6));
    REFL_PROPERTY(Styles, styles);
    REFL_PROPERTY(Keys, keys);
    REFL_PROPERTY(Ledger, ledger);
    REFL_PROPERTY(Looks, looks);
    REFL_PROPERTY(Branches, branches);
    REFL_PROPERTY(float, angle, REFL_RANGE(-0.1, 3.14159265358979));
    REFL_PROPERTY(double, reach, REFL_RANGE(0, HUGE_VAL));
    REFL_PROPERTY(uint64_t, serial, REFL_RANGE(0.5, UINT64_MAX - 1), REFL_DEFAULT(1));
    REFL_BITS(unsigned, sky, 2, REFL_AS(Weather));
);
// clang-format on

static inline const refl_type *type_of_pet(const Pet *pet)
{
    return pet->barks ? refl_typeof(Dog) : NULL;
}

static inline void start_dog(Dog *dog)
{
    dog->pet.barks = true;
}

#endif
