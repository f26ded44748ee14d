/// A scene of emitters, and what moves their sparks.
#ifndef EXAMPLES_INSPECTOR_SCENE_H
#define EXAMPLES_INSPECTOR_SCENE_H

#include "emitter.h"

REFL_BEGIN_DECLARATIONS

REFL_VECTOR(Emitters, Emitter);

REFL_STRUCT(Scene,
    REFL_PROPERTY(char *, notes, REFL_OWNED, REFL_MULTILINE);
    REFL_PROPERTY(Color, sky, REFL_DEFAULT({14, 16, 24}));
    REFL_PROPERTY(Emitters, emitters);
    REFL_PROPERTY(float, gravity, REFL_CATEGORY("Weather"), REFL_RANGE(0, 20), REFL_DEFAULT(9.8),
                  REFL_UNIT("m/s²"));
    REFL_PROPERTY(float, wind, REFL_CATEGORY("Weather"), REFL_RANGE(-10, 10), REFL_DEFAULT(1.2),
                  REFL_UNIT("m/s²"));
);

/// Gives an initialised scene a few emitters.
refl_status scene_fill(Scene *scene);

void scene_advance(Scene *scene, float seconds);

REFL_END_DECLARATIONS

#endif
