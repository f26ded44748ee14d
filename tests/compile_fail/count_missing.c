// expect: no member named 'cuont'
#include <refl/refl.h>

REFL_STRUCT(Bag, REFL_PROPERTY(int *, items, REFL_COUNT(cuont)); int count;);
