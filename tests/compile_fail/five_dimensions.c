// expect: at most four dimensions
#include <refl/refl.h>

REFL_STRUCT(Grid, REFL_PROPERTY(int[2][2][2][2][2], cells););
