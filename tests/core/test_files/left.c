#define NUMBER 1
#define NODE_MEMBER REFL_PROPERTY(int, left)
typedef int Real;
#include "twins.h"

Seen seen_on_the_left(void)
{
    return seen_here();
}
