/// What the panel edits. No other file of the example says how any of it is shown.
#ifndef EXAMPLES_INSPECTOR_EMITTER_H
#define EXAMPLES_INSPECTOR_EMITTER_H

#include <refl/refl.h>

REFL_BEGIN_DECLARATIONS

REFL_STRUCT(Vec2,
    REFL_TYPE(REFL_UNIT("m"));
    REFL_PROPERTY(float, x);
    REFL_PROPERTY(float, y);
);

REFL_STRUCT(Color,
    REFL_TYPE(REFL_COLOR);
    REFL_PROPERTY(uint8_t, r, REFL_DEFAULT(255));
    REFL_PROPERTY(uint8_t, g, REFL_DEFAULT(255));
    REFL_PROPERTY(uint8_t, b, REFL_DEFAULT(255));
);
REFL_VECTOR(Colors, Color);

REFL_ENUM(Form, REFL_CONSTANT(FORM_POINT), REFL_CONSTANT(FORM_RING), REFL_CONSTANT(FORM_BOX));

REFL_STRUCT(Shape,
    REFL_PROPERTY(Form, form);
    union {
        REFL_PROPERTY(float, radius, REFL_WHEN(form, FORM_RING), REFL_RANGE(0, 1.5),
                      REFL_DEFAULT(0.5), REFL_UNIT("m"));
        REFL_PROPERTY(Vec2, size, REFL_WHEN(form, FORM_BOX), REFL_DEFAULT({2, 1}));
    };
);

REFL_FLAGS(Forces,
    REFL_CONSTANT(FORCE_GRAVITY) = 1,
    REFL_CONSTANT(FORCE_WIND) = 2,
    REFL_CONSTANT(FORCE_SWIRL, REFL_DOC("Bends each path into a spiral")) = 4);

typedef struct Spark {
    Vec2 position, velocity;
    float age, size; // its age goes from 0 to 1
} Spark;

enum {
    MAX_SPARKS = 4096
};

typedef struct Sparks {
    Spark items[MAX_SPARKS];
    float due; // how many are yet to be emitted
    uint32_t random;
} Sparks;

// clang-format off
#define MOTION REFL_CATEGORY("Motion")
#define LOOK REFL_CATEGORY("Look")

REFL_STRUCT(Emitter,
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("Emitter"));
    REFL_PROPERTY(bool, enabled, REFL_DEFAULT(true));
    REFL_PROPERTY(Vec2, position);
    REFL_PROPERTY(Shape, shape);
    REFL_PROPERTY(int, rate, REFL_RANGE(0, 800), REFL_DEFAULT(200),
                  REFL_DOC("How many sparks it emits in a second"));
    REFL_PROPERTY(float, speed, MOTION, REFL_RANGE(0, 15),
                  REFL_DEFAULT(10), REFL_UNIT("m/s"));
    REFL_PROPERTY(float, spread, MOTION, REFL_RANGE(0, 360),
                  REFL_DEFAULT(25), REFL_UNIT("°"));
    REFL_PROPERTY(Forces, forces, MOTION, REFL_DEFAULT(FORCE_GRAVITY));
    REFL_PROPERTY(Colors, colors, LOOK);
    REFL_PROPERTY(int, alive, LOOK, REFL_READONLY, REFL_TRANSIENT);
    Sparks sparks; // plain C: not shown, not saved
);

REFL_METHOD(Emitter, void, burst, REFL_PARAM(int, count, REFL_DEFAULT(500)));
// clang-format on

REFL_END_DECLARATIONS

#endif
