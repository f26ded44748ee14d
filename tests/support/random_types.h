/// Seeded random types from the builder, and random instances of them, for property tests. One seed
/// gives the same results on every run. A failure inside these functions fails the test.
#ifndef REFL_TESTS_RANDOM_TYPES_H
#define REFL_TESTS_RANDOM_TYPES_H

#include <refl/refl.h>

REFL_BEGIN_DECLARATIONS

/// Start it as `{.seed = n}`.
typedef struct randomness {
    uint64_t seed;
    /// Keep to what a file gives back exactly: UTF-8 text, no NaN, nothing transient or borrowed,
    /// only documents in a refl_value, and references only to structs inside the instance.
    bool saveable;
    bool no_references;
} randomness;

uint64_t random_bits(randomness *r);
size_t random_below(randomness *r, size_t limit);

/// An anonymous struct with members of any kind, nested a few levels deep.
const refl_type *random_type(randomness *r);

/// A new instance of a type from random_type, for refl_delete to free.
refl_ref random_instance(randomness *r, const refl_type *type);

/// Calls `visit` for the instance and for everything in it that has an address: live members,
/// elements and owned children, each before its own parts. References are not followed.
void visit_parts(refl_ref ref, void (*visit)(void *context, refl_ref part), void *context);

/// The parts of an instance, in the order of visit_parts. The caller frees `items` with free.
typedef struct parts {
    refl_ref *items;
    size_t count;
} parts;
parts parts_of(refl_ref ref);

REFL_END_DECLARATIONS

#endif
