#define NUMBER 2
#define NODE_MEMBER REFL_PROPERTY(float, right)
typedef float Real;
#include "twins.h"

Seen seen_on_the_right(void)
{
    return seen_here();
}
