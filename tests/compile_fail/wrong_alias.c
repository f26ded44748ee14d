// expect: Position is not a typedef of Vec2
#include <refl/refl.h>

REFL_STRUCT(Vec2, REFL_PROPERTY(float, x););
typedef float Position;
REFL_DESCRIBE_ALIAS(Position, Vec2);
