// expect: pass a struct as refl_ref_of
#include <refl/refl.h>

REFL_STRUCT(Vec2, REFL_PROPERTY(float, x););

refl_status wrong(refl_ref ref, Vec2 *position)
{
    return refl_get(ref, "position", position);
}
