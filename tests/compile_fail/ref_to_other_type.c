// expect: the pointer does not point to a Player
#include <refl/refl.h>

REFL_STRUCT(Player, REFL_PROPERTY(int, id););

refl_ref wrong(int *number)
{
    return refl_ref_of(Player, number);
}
