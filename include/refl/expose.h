/// The marker that refl-gen looks for. This header needs no other, and serves C and C++ alike.
#ifndef REFL_EXPOSE_H
#define REFL_EXPOSE_H

/// REFL_EXPOSE(attributes...) goes before a struct, union, enum, member, function or parameter, or
/// after the name of an enum's constant. It expands to nothing, except while refl-gen reads it.
///
/// Besides the usual attributes it takes a bare REFL_FLAGS on an enum whose constants combine, and
/// a bare REFL_BASE on a struct's first member.
#ifndef REFL_EXPOSE
#define REFL_EXPOSE(...)
#endif

/// Declares `Name` as the type of `expression`, so that a type without a name can be described.
#define REFL_DESCRIBE_TYPEOF(Name, expression) typedef __typeof__(expression) Name

#endif
