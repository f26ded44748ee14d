/// Turns drafts into descriptors, for declarations and for types made at run time alike. These
/// functions need the lock. A draft lives in an arena, which is dropped if any step fails.
#ifndef REFL_CORE_DRAFT_H
#define REFL_CORE_DRAFT_H

#include "core/descriptor.h"

/// A type with no base, properties or constants, or NULL with the error recorded.
refl_type *refl_draft_type(refl_arena *arena, const char *name, size_t length, refl_kind kind,
                           size_t size, size_t align);

/// Starts a property of `owner`. The caller then sets its offset, size and notes, and in its
/// `detail.member` either a shape and a scope or a given type, with the shape's tag.
refl_status refl_draft_property(refl_arena *arena, refl_property *property, const refl_type *owner,
                                const char *name, size_t length);

/// Takes the flags and hooks from `type->notes` and from `base`, which may be NULL.
refl_status refl_finish_type(refl_arena *arena, refl_type *type, const refl_type *base);

/// Gives effect to a property's notes, and resolves its type as far as that can be done yet.
refl_status refl_read_attributes(refl_property *property);
refl_status refl_finish_property(refl_arena *arena, refl_property *property);

/// After refl_finish_type: checks and adopts copies of the struct's own properties.
refl_status refl_finish_struct(refl_arena *arena, refl_type *type, const refl_property *own,
                               size_t count);

/// After refl_finish_type: adopts `constants`, which need a name, a value and notes.
refl_status refl_finish_enum(refl_arena *arena, refl_type *type, refl_constant *constants,
                             size_t count);

/// Links a struct's counts and tags to their members, and marks the members that overlap.
refl_status refl_relate_properties(refl_type *type, refl_property *properties);

/// Indexes a struct's properties, and the short paths into those that are structs.
refl_status refl_index_shortcuts(refl_arena *arena, refl_type *type);

#endif
