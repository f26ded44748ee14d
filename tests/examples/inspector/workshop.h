/// The kinds of rows that the example's scene lacks.
#ifndef REFL_TESTS_EXAMPLES_INSPECTOR_WORKSHOP_H
#define REFL_TESTS_EXAMPLES_INSPECTOR_WORKSHOP_H

#include <refl/refl.h>

REFL_BEGIN_DECLARATIONS

REFL_STRUCT(Tool,
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(int, wear);
);
REFL_VECTOR(Tools, Tool);
REFL_MAP(Prices, char *, int);

REFL_ENUM(Metal, REFL_CONSTANT(METAL_TIN), REFL_CONSTANT(METAL_IRON));
REFL_MAP(Ingots, Metal, int);

REFL_STRUCT(Workshop,
    REFL_PROPERTY(int, heat, REFL_DOC("100%s hot ##really"));
    REFL_PROPERTY(char[4], code);
    REFL_PROPERTY(int, secret, REFL_HIDDEN);
    REFL_PROPERTY(bool, licensed, REFL_READONLY);
    REFL_PROPERTY(int, founded, REFL_READONLY);
    REFL_PROPERTY(char *, diary, REFL_OWNED, REFL_MULTILINE);
    REFL_PROPERTY(Tool *, spare, REFL_OWNED);
    REFL_PROPERTY(const refl_type *, makes, REFL_DERIVED_FROM(Tool));
    REFL_PROPERTY(Prices, prices);
    REFL_PROPERTY(Ingots, ingots);
    REFL_PROPERTY(Tools, tools);
);

REFL_METHOD(Workshop, int, stoke, REFL_PARAM(int, logs, REFL_DEFAULT(1)));

/// It cannot be saved, and so has no history.
REFL_STRUCT(Kiln,
    REFL_PROPERTY(bool, lit);
    REFL_PROPERTY(max_align_t, sealed);
);

REFL_END_DECLARATIONS

#endif
