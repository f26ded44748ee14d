/// Types that are made from others: arrays, pointers, counted arrays and so on. Each is made once
/// and then shared. These functions need the lock, give NULL after recording an error, and pass a
/// NULL argument on as NULL.
#ifndef REFL_CORE_DERIVED_H
#define REFL_CORE_DERIVED_H

#include "core/descriptor.h"

/// The type with this recipe, which must have started as all zero bytes, padding included.
const refl_type *refl_derive(const refl_recipe *recipe);

/// A recipe for a type with the same bytes as `type`, to be given another meaning.
void refl_recipe_over(refl_recipe *recipe, const refl_type *type);

const refl_type *refl_derive_opaque(const char *name, size_t length, size_t size, size_t align);

/// A `length` of 0 gives a flexible array.
const refl_type *refl_derive_array(const refl_type *element, size_t length);

const refl_type *refl_derive_pointer(const refl_type *target, bool to_const);

/// The owning form of a string or a pointer.
const refl_type *refl_derive_owned(const refl_type *type);

#endif
