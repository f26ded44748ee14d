/// What the fast paths run on: a struct's fields as a list of steps, with their keys ready to be
/// copied or compared. A fast path does what it can do exactly, and leaves all else to the rules.
#ifndef REFL_SERIAL_QUICK_STEPS_H
#define REFL_SERIAL_QUICK_STEPS_H

#include "serial/form.h"
#include "serial/quick/table.h"

/// How a fast path moves a value. Every refl_leaf is one too.
typedef enum refl_shortcut {
    REFL_QUICK_RULES = REFL_LEAF_NONE,
    REFL_QUICK_RANGED = REFL_LEAF_STRING + 1,
    REFL_QUICK_ENUM,
    REFL_QUICK_CHARS,
    REFL_QUICK_CHILD, // these two only when they are null
    REFL_QUICK_VALUE,
    // From here on, a base would matter.
    REFL_QUICK_STRUCT,
    REFL_QUICK_ARRAY,
    REFL_QUICK_SEQUENCE,
    // These are only ever a step's `shortcut`.
    REFL_QUICK_VERSION,
    REFL_QUICK_ENTANGLED, // the meaning of its key depends on other members
} refl_shortcut;

#define REFL_EACH_SCALAR_LEAF(X) \
    X(BOOL)                      \
    X(INT8) X(UINT8) X(INT16) X(UINT16) X(INT32) X(UINT32) X(INT64) X(UINT64) X(FLOAT) X(DOUBLE)

/// When a writer leaves a member out.
typedef enum refl_omission {
    REFL_OMIT_NEVER,
    REFL_OMIT_NULL,
    REFL_OMIT_UNFLAGGED,
    REFL_OMIT_INITIAL, // a scalar that has the bits of `initial`
    REFL_OMIT_BY_RULES,
} refl_omission;

enum {
    REFL_READY_JSON,
    REFL_READY_CBOR,
    REFL_READY_FORMATS,
    REFL_READY_BLOCK = 16,
    REFL_STEPS_IN_ROOM = 8, // the most that a writer makes room for at once
};

/// Text as a file holds it.
typedef struct refl_ready {
    uint64_t head[2], mask[2]; // its first block, and which of those bytes it has
    size_t length;
    const char *text; // padded to whole blocks
} refl_ready;

typedef struct refl_quick_step {
    uint8_t shortcut;
    uint8_t read_as; // the same, unless there is more to reading it than its value
    uint8_t omission;
    bool flagged;
    bool takes_care; // a writer must make room, or may have to leave it out
    bool repeats;    // the next step has the same shortcut, and takes no care
    size_t offset, flag_offset;
    const refl_field *field;
    uint64_t initial;                    // of a scalar, as refl_load_integer gives it
    uint64_t optional;                   // the field's bit if a writer may leave it out, or 0
    refl_ready keys[REFL_READY_FORMATS]; // in JSON, with the colon
} refl_quick_step;

struct refl_quick_steps {
    const refl_quick_step *first;  // that of the version, if there is one
    const refl_quick_step *fields; // one for each field
    const refl_quick_step *end;
    size_t count; // from `first` to `end`
    size_t longest_key;
    refl_guess_table tables[REFL_READY_FORMATS]; // of `fields`
    // Of the optional fields that are not zero when missing: the scalars, and the others.
    uint64_t need_initial, need_filling;
};

/// The names of an enum's values from `least` up. Values without one have a length of 0.
struct refl_quick_names {
    uint64_t least;
    size_t count, longest;
    refl_guess_table tables[REFL_READY_FORMATS];
    refl_ready names[][REFL_READY_FORMATS];
};

/// The leaf for a bool or a number, were it free of rules.
refl_leaf refl_leaf_of_scalar(const refl_type *type);

/// The bits of a scalar, widened as an integer's.
REFL_INLINE uint64_t refl_load_integer(unsigned leaf, const char *at)
{
    if (leaf == REFL_LEAF_UINT32 || leaf == REFL_LEAF_FLOAT)
        return refl_load32(at);
    if (leaf == REFL_LEAF_INT32)
        return (uint64_t)(int32_t)refl_load32(at);
    if (leaf >= REFL_LEAF_INT64)
        return refl_load64(at);
    if (leaf >= REFL_LEAF_INT16)
        return leaf == REFL_LEAF_INT16 ? (uint64_t)(int16_t)refl_load16(at) : refl_load16(at);
    return leaf == REFL_LEAF_INT8 ? (uint64_t)(int8_t)*at : (uint8_t)*at;
}

REFL_INLINE void refl_store_integer(size_t size, char *to, uint64_t bits)
{
    if (size == 4)
        refl_store32(to, (uint32_t)bits);
    else if (size == 8)
        refl_store64(to, bits);
    else if (size == 2)
        refl_store16(to, (uint16_t)bits);
    else
        *to = (char)bits;
}

/// False may also mean that it takes the rules to tell.
REFL_INLINE bool refl_is_surely_in_range(const refl_form *form, unsigned leaf, const char *at)
{
    const refl_range *range = form->range;
    double real = 0;
    float single = 0;
    if (leaf < REFL_LEAF_FLOAT)
        return refl_load_integer(leaf, at) - form->sure_low <= form->sure_span;
    if (leaf == REFL_LEAF_FLOAT) {
        __builtin_memcpy(&single, at, sizeof single);
        real = single;
    } else {
        __builtin_memcpy(&real, at, sizeof real);
    }
    return real >= range->minimum && real <= range->maximum;
}

/// Sets a form's `shortcut`, and what that needs.
void refl_find_shortcut(refl_form *form);

/// Gives a struct's fields their `steps`, or an enum its `names`, unless they do not lend
/// themselves to that.
refl_status refl_quick_steps_build(refl_fields *fields, refl_arena *arena);
refl_status refl_quick_names_build(refl_form *form, refl_arena *arena);

#endif
