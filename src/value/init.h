/// Giving instances their defaults.
#ifndef REFL_VALUE_INIT_H
#define REFL_VALUE_INIT_H

#include "value/plan.h"

/// Works out the parts of a plan that concern defaults.
refl_status refl_plan_defaults(refl_plan *plan, refl_arena *arena, const refl_type *type);

/// Initialises `count` instances, abstract or not. On failure they are all zero.
refl_status refl_init_all(const refl_type *type, void *instances, size_t count);

/// The rest of refl_init_all, for instances that hold their plan's image. On failure, release them.
refl_status refl_finish_instances(const refl_type *type, char *instances, size_t count);

/// Gives one property its default, in an owner where it is all zero. On failure it may hold some
/// memory, which releasing it frees.
refl_status refl_init_property(const refl_property *property, void *owner);

/// Fails, with the reason, unless an instance of the type can stand on its own on the heap.
refl_status refl_check_creatable(const refl_type *type);

/// A zeroed block for one instance of a type that passes that check, or NULL with an error.
void *refl_allocate_instance(const refl_type *type);

#endif
