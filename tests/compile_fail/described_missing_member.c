// expect: no member named 'y'
#include <refl/refl.h>

struct point {
    int x;
};
REFL_DESCRIBE_STRUCT(struct point, REFL_PROPERTY(int, y););
