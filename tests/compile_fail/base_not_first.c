// expect: REFL_BASE must be the first member
#include <refl/refl.h>

REFL_STRUCT(Entity, REFL_PROPERTY(int, id););
REFL_STRUCT(Player, int plain; REFL_BASE(Entity, entity););
