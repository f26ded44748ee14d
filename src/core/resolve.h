/// Finds the types of members, from how they are spelt and what the compiler said about them.
/// These functions need the lock.
#ifndef REFL_CORE_RESOLVE_H
#define REFL_CORE_RESOLVE_H

#include "core/descriptor.h"

typedef enum refl_resolve_mode {
    REFL_RESOLVE_ALL,
    /// While a descriptor is being built: what pointers point to stays opaque until first use,
    /// since it may be the very type that is being built.
    REFL_RESOLVE_BY_VALUE,
} refl_resolve_mode;

/// The state of one resolution.
typedef struct refl_resolver {
    refl_scope scope;
    refl_resolve_mode mode;
    bool missed;   // a name was not found, so the answer may change when more types register
    bool deferred; // a name was not looked up
} refl_resolver;

/// Reads the words of a shape, starting with the one that holds the tag.
refl_shape refl_shape_read(const uint32_t *words, const char *spelling, bool is_held);

/// The plain C type of that shape, or NULL with an error.
const refl_type *refl_resolve_shape(refl_resolver *resolver, const refl_shape *shape);

/// The type with that spelling, which is opaque if unknown, or NULL with an error.
const refl_type *refl_resolve_text(refl_resolver *resolver, const char *text);

/// The type with that spelling, or NULL if any part of it is unknown.
const refl_type *refl_resolve_spelling(const char *text);

/// Resolves a property's type, attributes included, and updates the property. NULL on an error.
const refl_type *refl_resolve_member(const refl_property *property, refl_resolve_mode mode);

/// Sets what the inline paths may do with a property of that type.
void refl_publish_access(refl_property *property, const refl_type *type);

/// Whether a write to the property needs nothing but the write itself and a range check.
bool refl_writes_plainly(const refl_property *property);

#endif
