// The build compiles this file with -O0.
#include "character.h"

BENCH(get_unoptimised, refl)
{
    return get_floats();
}
