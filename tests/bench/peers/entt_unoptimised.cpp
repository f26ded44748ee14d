// The build compiles this file with -O0. The linker may still pick optimised copies of EnTT's
// inline functions from other files, which only helps EnTT.
#include "entt_shapes.h"

BENCH(get_unoptimised, EnTT)
{
    return get_floats();
}
