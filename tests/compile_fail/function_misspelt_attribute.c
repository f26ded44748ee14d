// expect: is not an attribute
#include <refl/refl.h>

REFL_FUNCTION(int, twice, REFL_PARAM(int, n), REFL_DOCS("Doubles"));
