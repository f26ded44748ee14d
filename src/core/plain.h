/// What a struct's plain C, between its markers, says about members that are not reflected.
#ifndef REFL_CORE_PLAIN_H
#define REFL_CORE_PLAIN_H

#include <refl/type.h>

/// 0 if the declaration has no plain members, other than counts and flags that its attributes name.
/// Otherwise a hash of how they are declared.
uint64_t refl_plain_members(const refl_node *node);

#endif
