// expect: member x does not have type float
#include <refl/refl.h>

struct point {
    int x;
};
REFL_DESCRIBE_STRUCT(struct point, REFL_PROPERTY(float, x););
