/// Which of a world's types can refer to which, so that freeing an object searches only those.
#ifndef REFL_OBJECT_REFERRERS_H
#define REFL_OBJECT_REFERRERS_H

#include "object/world.h"

/// Sets `is_searched` in each kin that has living objects and may refer to an object of a kin with
/// `has_dead`, or into one, and clears it in the others. Says in `any` whether there is such a kin.
refl_status refl_choose_referrers(refl_world *world, bool *any);

#endif
