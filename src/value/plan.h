/// A type flattened into the steps that every traversal of an instance runs.
#ifndef REFL_VALUE_PLAN_H
#define REFL_VALUE_PLAN_H

#include "core/descriptor.h"

typedef enum refl_op {
    // Plain data. Outside unions these come first, so tags and counts precede what they govern.
    REFL_OP_BYTES,
    REFL_OP_BITS, // the bits of one byte that are set in `mask`
    REFL_OP_CHARS,
    // Pointers to what has no parts.
    REFL_OP_STRING,    // owned
    REFL_OP_TEXT,      // a borrowed string
    REFL_OP_REFERENCE, // a pointer that is not owned
    REFL_OP_SLICE,     // a borrowed counted array
    // Holders of further instances.
    REFL_OP_ARRAY,  // inline elements that are part of their owner
    REFL_OP_WHOLE,  // a union's member, which lives and dies on its own, plain members and all
    REFL_OP_HOLDER, // an owned child, a sequence, a map or a value
    // These have no storage of their own; `offset` is the struct's.
    REFL_OP_GUARD, // skips `size` steps unless `property` is live
    REFL_OP_ACCESSOR,
    REFL_OP_ON_FINI,
    REFL_OP_ON_COPY,
    REFL_OP_OPAQUE, // what can only be moved
} refl_op;

typedef struct refl_step {
    uint8_t op;
    uint8_t mask;
    bool transient;
    ptrdiff_t offset; // negative for the count of a counted array that is traversed on its own
    size_t size;
    const refl_type *type;
    union {
        const refl_property *property; // NULL where the step is the whole type
        const refl_hook *hook;
    };
} refl_step;

enum {
    REFL_FLAT_STRINGS = 8, // the most strings that a flat type has
    REFL_DEFER_DEPTH = 64, // how deep traversals recurse before they put work on a list
};

/// A stretch of an instance's bytes.
typedef struct refl_span {
    uint32_t offset, size;
} refl_span;

/// The commonest types are simple, have spans and at most one string, and need no loop over steps.
typedef enum refl_usual {
    REFL_UNUSUAL,
    REFL_NO_STRING,
    REFL_ONE_STRING
} refl_usual;

typedef struct refl_plan {
    uint32_t generation;    // 0, or the registry's when the plan met a type that may register later
    bool dense;             // every byte is plain data, and none is transient
    bool flat;              // only plain data and a few owned strings, whose steps come last
    bool whole;             // there are no plain members, so a copy may take the padding along
    bool owns;              // finalising has something to do
    bool refers;            // it has, or holds what may have, a borrowed pointer
    bool has_init_hooks;    // somewhere in its own bytes
    bool finishes;          // initialising takes more than copying `image`
    bool needs_alignment;   // it cannot lie in a packed struct
    bool is_simple;         // making one takes only malloc and a copy of `image`
    bool has_ranges;        // among its own bytes
    uint8_t usual;          // a refl_usual
    uint32_t string_offset; // with REFL_ONE_STRING
    const refl_step *steps, *end;
    const refl_step *strings; // of a flat type: its first step that is not plain data
    const void *image;        // the defaults that are plain data; NULL if large and all zero
    const uint8_t *mask;      // of a small, flat type: its bits of plain data
    const refl_span *spans;   // of a flat type, if whole bytes cover its members; ends with size 0
    const refl_type *element, *key;        // of an array, pointer or container
    const refl_property *const *to_finish; // NULL-terminated; the properties `image` cannot set
} refl_plan;

const refl_plan *refl_plan_build(const refl_type *type);

/// The plan as it was last built, which may be stale, or NULL. A flat plan is never stale.
REFL_INLINE const refl_plan *refl_plan_ready(const refl_type *type)
{
    return REFL_LOAD_ACQUIRE(refl_cache_slot(type, REFL_CACHE_PLAN));
}

/// The type's plan, or NULL with an error. Safe from any thread that does not hold the lock.
REFL_INLINE const refl_plan *refl_plan_of(const refl_type *type)
{
    const refl_plan *plan = refl_plan_ready(type);
    return REFL_LIKELY(plan && plan->generation == 0) ? plan : refl_plan_build(type);
}

/// The last step that a guard lets a traversal of the instance at `base` skip; itself if none.
REFL_INLINE const refl_step *refl_guard_last(const refl_step *step, const char *base)
{
    return refl_tag_selects(step->property, base + step->offset) ? step : step + step->size;
}

/// Copies the plain data of a step.
REFL_INLINE void refl_copy_plain(const refl_step *step, char *to, const char *from)
{
    if (REFL_UNLIKELY(step->op == REFL_OP_BITS))
        *to = (char)((*to & ~step->mask) | (*from & step->mask));
    else
        refl_copy_bytes(to, from, step->size);
}

REFL_INLINE refl_status refl_fail_lengthless(void)
{
    return refl_fail(REFL_ERROR_DECLARATION, "the flexible array has no length; add REFL_COUNT");
}

/// Fails for an opaque step, naming the member and the fix.
REFL_COLD refl_status refl_fail_step(const refl_step *step);

/// Adds the step's member to the path of the last error.
REFL_COLD refl_status refl_error_in_member(const refl_step *step);

/// Members of packed structs may be misaligned, so pointers in instances go through these.
REFL_INLINE void *refl_load_pointer(const void *slot)
{
    void *pointer = NULL;
    __builtin_memcpy(&pointer, slot, sizeof pointer);
    return pointer;
}

REFL_INLINE void refl_store_pointer(void *slot, const void *pointer)
{
    __builtin_memcpy(slot, &pointer, sizeof pointer);
}

#endif
