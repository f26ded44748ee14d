// expect: member name does not have type char
#include <refl/refl.h>

REFL_STRUCT(Player, REFL_PROPERTY(char, name)[32];);
