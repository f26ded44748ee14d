// expect: pass a struct or a pointer as refl_ref_of
#include <refl/refl.h>

REFL_STRUCT(Vec2, REFL_PROPERTY(float, x););

refl_status wrong(refl_ref ref, Vec2 *position)
{
    return refl_set(ref, "position", position);
}
