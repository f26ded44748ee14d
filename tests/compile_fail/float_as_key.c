// expect: a key is
#include <refl/refl.h>

refl_status wrong(refl_ref ref)
{
    return refl_set(ref, 1.5, 2);
}
