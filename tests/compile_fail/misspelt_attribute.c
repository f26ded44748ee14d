// expect: REFL_READ_ONLY is not an attribute
#include <refl/refl.h>

REFL_STRUCT(Player, REFL_PROPERTY(int, id, REFL_READ_ONLY););
