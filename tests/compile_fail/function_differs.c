// expect: scale does not have the result and parameters that describe it
#include <refl/refl.h>

double scale(double x, int by);

REFL_DESCRIBE_FUNCTION(double, scale, REFL_PARAM(double, x), REFL_PARAM(long, by));
