// expect: REFL_DEFALT(1) is not an attribute
#include <refl/refl.h>

REFL_STRUCT(Player, REFL_PROPERTY(int, id, REFL_HIDDEN, REFL_DEFALT(1)););
