/// A type with every kind of row, and ways to look at rows after their visit.
#ifndef REFL_TESTS_CALL_INSPECT_PANEL_H
#define REFL_TESTS_CALL_INSPECT_PANEL_H

#include "support/testing.h"

#include <stdio.h>

REFL_ENUM(Form,
    REFL_CONSTANT(FORM_DOT),
    REFL_CONSTANT(FORM_FULL_CIRCLE),
    REFL_CONSTANT(FORM_BOX, REFL_LABEL("Crate")));

REFL_FLAGS(Access,
    REFL_CONSTANT(ACCESS_READ) = 1,
    REFL_CONSTANT(ACCESS_WRITE) = 2,
    REFL_CONSTANT(ACCESS_RUN) = 4);

REFL_STRUCT(Point,
    REFL_TYPE(REFL_DOC("A place"), REFL_STEP(0.5));
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y, REFL_DEFAULT(7));
);

REFL_STRUCT(Item,
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(int, weight, REFL_DEFAULT(1));
);

REFL_STRUCT(Outline,
    REFL_PROPERTY(Form, form, REFL_DEFAULT(FORM_FULL_CIRCLE));
    union {
        REFL_PROPERTY(float, radius, REFL_WHEN(form, FORM_FULL_CIRCLE), REFL_DEFAULT(2));
        REFL_PROPERTY(Point, size, REFL_WHEN(form, FORM_BOX));
    };
);

REFL_VECTOR(Items, Item);
REFL_VECTOR(Levels, int);
REFL_MAP(Prices, char *, double);
REFL_MAP(Stock, Form, int);
REFL_MAP(Floors, int, Item);

typedef struct Secret {
    int code;
} Secret;

typedef struct Lamp Lamp;
static int get_watts(const Lamp *self);
static refl_status set_watts(Lamp *self, int watts);
static Item get_bulb(const Lamp *self);

REFL_STRUCT(Lamp,
    REFL_PROPERTY(float, power, REFL_CATEGORY("Light"), REFL_RANGE(0, 10), REFL_DEFAULT(2.5),
                  REFL_UNIT("lm"), REFL_DOC("How bright"));
    REFL_PROPERTY(char[8], title, REFL_DEFAULT("lamp"));
    REFL_PROPERTY(Point, position, REFL_CATEGORY("Place"), REFL_DEFAULT({1, 2}), REFL_UNIT("m"));
    REFL_PROPERTY(float[3], tint, REFL_CATEGORY("Light"), REFL_COLOR, REFL_DEFAULT({1, 0.5, 0}));
    REFL_PROPERTY(int, secret, REFL_HIDDEN);
    REFL_PROPERTY(Item, maker, REFL_READONLY);
    REFL_PROPERTY(bool, is_on);
    REFL_BITS(unsigned, mode, 3, REFL_DEFAULT(5));
    REFL_PROPERTY(Access, access);
    REFL_PROPERTY(char *, notes, REFL_OWNED, REFL_MULTILINE, REFL_DEFAULT("none"));
    REFL_PROPERTY(const char *, motto);
    REFL_PROPERTY(Outline, outline);
    REFL_PROPERTY(Items, items);
    REFL_PROPERTY(Levels, levels, REFL_RANGE(0, 9));
    REFL_PROPERTY(Prices, prices);
    REFL_PROPERTY(Stock, stock);
    REFL_PROPERTY(Floors, floors);
    REFL_PROPERTY(int[5], slots, REFL_DEFAULT({1, 2, 3, 4, 5}));
    REFL_PROPERTY(Item *, spare, REFL_OWNED);
    REFL_PROPERTY(Item *, favourite);
    REFL_PROPERTY(refl_value, extra);
    REFL_PROPERTY(const refl_type *, kind, REFL_DERIVED_FROM(Item));
    REFL_ACCESSOR(int, watts, get_watts, set_watts, REFL_DEFAULT(40));
    REFL_GETTER(Item, bulb, get_bulb);
    int kept_watts;
);

static int get_watts(const Lamp *self)
{
    return self->kept_watts;
}

static refl_status set_watts(Lamp *self, int watts)
{
    self->kept_watts = watts;
    return REFL_OK;
}

static Item get_bulb(const Lamp *self)
{
    return (Item){.weight = self->kept_watts};
}

static Lamp lamp;
#define LAMP refl_ref_of(Lamp, &lamp)

static inline int make_lamp(void **state)
{
    (void)state;
    return (int)refl_init(LAMP);
}

static inline int free_lamp(void **state)
{
    (void)state;
    return (int)refl_fini(LAMP);
}

#define lamp_test(test) cmocka_unit_test_setup_teardown(test, make_lamp, free_lamp)

/// What is kept of a row. Its `path`, `problem` and `ref.ptr` no longer lead anywhere.
typedef struct seen {
    refl_row row;
    refl_label text;
    bool is_default;
} seen;

static inline bool keep_row(void *user, const refl_row *row)
{
    *(seen *)user = (seen){*row, refl_row_text(row), refl_row_is_default(row)};
    return true;
}

static inline seen look(refl_ref ref, const char *path)
{
    seen kept = {0};
    assert_ok(refl_inspect(ref, path, NULL, keep_row, &kept));
    return kept;
}

#define assert_label(label, expected)            \
    do {                                         \
        const refl_label got = label;            \
        assert_string_equal(got.text, expected); \
    } while (0)
#define assert_text(ref, path, expected) assert_label(look(ref, path).text, expected)

#endif
