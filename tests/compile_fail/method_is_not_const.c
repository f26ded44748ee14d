// expect: door_open does not have the result and parameters that describe it
#include <refl/refl.h>

REFL_STRUCT(Door, REFL_PROPERTY(int, angle););
void door_open(Door *door);

REFL_DESCRIBE_CONST_METHOD(Door, void, open, door_open);
