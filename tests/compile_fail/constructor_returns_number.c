// expect: a constructor returns void, a bool or a refl_status
#include <refl/refl.h>

REFL_STRUCT(Door, REFL_PROPERTY(int, angle););
long door_init(Door *door);

REFL_DESCRIBE_CONSTRUCTOR(Door, long, closed, door_init);
