/// Builds descriptors from declarations. These functions need the lock and an updated registry, and
/// give NULL after recording an error. A failure is not remembered, since a type that was missing
/// may register later.
#ifndef REFL_CORE_DECLARATION_H
#define REFL_CORE_DECLARATION_H

#include "core/registry.h"

/// The group's type, built on first use. For an alias, the type that it stands for.
const refl_type *refl_group_type(refl_group *group);

/// Builds the group's type and resolves its members.
refl_status refl_check_group(refl_group *group);

/// A new descriptor for a node that is not in the registry, such as a function's signature.
const refl_type *refl_describe_node(const refl_node *node);

#endif
