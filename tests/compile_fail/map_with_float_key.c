// expect: key must be a string or an integer
#include <refl/refl.h>

REFL_MAP(Table, float, int);
