/// Bit-fields, and reading any integer property whether it is one or not.
#ifndef REFL_CORE_BITS_H
#define REFL_CORE_BITS_H

#include "core/descriptor.h"

/// Sets a bit-field's offset, size and position by reading it, with `read`, from instances of
/// `owner_size` bytes that have one bit set. Fails unless it has its declared width and sign.
refl_status refl_bits_locate(refl_property *property, refl_hook read, size_t owner_size);

/// The value of a bit-field or of a plain scalar in the instance at `owner`.
refl_number refl_property_number(const refl_property *property, const void *owner);

/// Stores an integer into a bit-field, or fails with REFL_ERROR_RANGE if it does not fit.
refl_status refl_bits_store(const refl_property *property, void *owner, refl_number number);

/// Fails as refl_bits_store would.
refl_status refl_bits_check(const refl_property *property, refl_number number);

/// The offset of a bit-field's byte number `index` (below its `size`), and its bits there.
size_t refl_bits_byte(const refl_property *property, size_t index, uint8_t *mask);

#endif
