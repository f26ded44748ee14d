#include "shared.h"

int subtract(int a, int b)
{
    return a - b;
}

REFL_METHOD(Entity, int, renumber, REFL_PARAM(int, id))
{
    return self->id = id;
}

static REFL_FUNCTION(int, helper)
{
    return 1;
}
