// Nothing refers to this file, so only refl_link_types gets it out of a static library.
#include <refl/refl.h>

REFL_STRUCT(Potion,
    REFL_PROPERTY(int, strength);
);
