// expect: brackets go with the type
#include <refl/refl.h>

REFL_STRUCT(Player, REFL_PROPERTY(float, scores[1]););
