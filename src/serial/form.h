/// What a value looks like in a file, whatever the format: a type, together with the rules of the
/// property that holds it. Forms are built once, last for ever and are safe from any thread.
#ifndef REFL_SERIAL_FORM_H
#define REFL_SERIAL_FORM_H

#include "value/plan.h"

#include <refl/serial.h>

#define REFL_VERSION_KEY "$version"
#define REFL_TYPE_KEY "$type"
#define REFL_VALUE_KEY "$value"

typedef enum refl_form_kind {
    REFL_FORM_OPAQUE, // cannot be in a file
    REFL_FORM_BOOL,
    REFL_FORM_NUMBER,
    REFL_FORM_ENUM, // or flags
    REFL_FORM_STRING,
    REFL_FORM_CHARS,
    REFL_FORM_TYPE,
    REFL_FORM_STRUCT,
    REFL_FORM_ARRAY,
    REFL_FORM_SEQUENCE,
    REFL_FORM_MAP,
    REFL_FORM_CHILD,     // an owned pointer
    REFL_FORM_REFERENCE, // a JSON Pointer to a place in the same value
    REFL_FORM_OBJECT,    // whatever the options' hooks make of it
    REFL_FORM_VALUE,
    REFL_FORM_CODEC,
} refl_form_kind;

/// Values that a format may move between memory and a file with no further rule.
typedef enum refl_leaf {
    REFL_LEAF_NONE,
    REFL_LEAF_BOOL,
    REFL_LEAF_INT8,
    REFL_LEAF_UINT8,
    REFL_LEAF_INT16,
    REFL_LEAF_UINT16,
    REFL_LEAF_INT32,
    REFL_LEAF_UINT32,
    REFL_LEAF_INT64,
    REFL_LEAF_UINT64,
    REFL_LEAF_FLOAT,
    REFL_LEAF_DOUBLE,
    REFL_LEAF_STRING, // owned
} refl_leaf;

typedef struct refl_form refl_form;
typedef struct refl_fields refl_fields;
typedef struct refl_quick_steps refl_quick_steps;
typedef struct refl_quick_names refl_quick_names;

struct refl_form {
    const refl_type *type;
    uint8_t kind;      // a refl_form_kind
    uint8_t leaf;      // a refl_leaf
    uint8_t shortcut;  // a refl_shortcut
    uint8_t bare_leaf; // of a scalar: the leaf that it would be without its rules
    bool as_number;
    bool starts_as_zero; // in a fixed array, which cannot omit it: 0 is accepted out of range
    bool movable;        // reading leaves nothing behind that knows the address
    bool prepares;       // a new instance needs its init hooks or its transient defaults
    uint32_t generation; // as in refl_plan
    uint64_t sure_low, sure_span; // integers from here on, and so many more, are in `range`
    const refl_plan *plan;
    const refl_range *range;
    const refl_hook *encode, *decode;
    const refl_fields *fields;     // of a struct
    const refl_index *constants;   // of an enum: its refl_constant_key items, former ones too
    const refl_quick_names *names; // of an enum, or NULL
    const refl_form *element;      // filled in by refl_element_form
};

/// A saved property.
typedef struct refl_field {
    refl_form form;
    size_t offset;
    refl_string key;
    const refl_property *property;
    const void *fallback; // its REFL_DEFAULT as an instance, or NULL
    bool direct;          // it is only its bytes at `offset`: no tag, flag, count, bits or getter
    bool always;          // it is always written
} refl_field;

typedef enum refl_key_role {
    REFL_ROLE_FIELD,
    REFL_ROLE_FORMER,
    REFL_ROLE_RETIRED,
    REFL_ROLE_VERSION,
    REFL_ROLE_TYPE,
} refl_key_role;

/// A key that a struct knows.
typedef struct refl_known_key {
    refl_name name;
    const refl_field *field; // NULL unless the role is a field's or a former one
    refl_key_role role;
    const struct refl_known_key *same; // another union member with this key
} refl_known_key;

struct refl_fields {
    const refl_field *items; // in the order of writing
    size_t count;
    const refl_known_key *keys;
    size_t key_count;
    refl_index index;              // of `keys`
    const refl_field *rest;        // the REFL_REST member, which is not among the items
    const refl_hook *migrate;      // NULL unless there is a version
    const refl_quick_steps *steps; // or NULL
    unsigned version;
    bool finishes; // there is more to do after a read that found every field
};

/// A name of a constant in files.
typedef struct refl_constant_key {
    refl_name name;
    const refl_constant *constant;
} refl_constant_key;

/// These give NULL with an error.
const refl_form *refl_form_of(const refl_type *type);
const refl_form *refl_element_form_build(const refl_form *holder);

/// The form of an array's, sequence's or map's elements, or of a pointer's target.
REFL_INLINE const refl_form *refl_element_form(const refl_form *holder)
{
    const refl_form *element = REFL_LOAD_ACQUIRE(&holder->element);
    return REFL_LIKELY(element && element->generation == 0) ? element
                                                            : refl_element_form_build(holder);
}

/// The form of a property's value. For building fields.
refl_status refl_form_of_property(refl_form *form, const refl_property *property);

/// Works out a struct's fields, and what they mean for `form`.
refl_status refl_fields_build(refl_form *form, refl_arena *arena);

/// Whether the property is a count or a flag, which the member that it serves stands for.
bool refl_is_implied(const refl_type *type, const refl_property *property);

/// The key of that name, or NULL.
const refl_known_key *refl_find_key(const refl_fields *fields, refl_string name);

/// The field that a key stands for in the instance at `owner`, or NULL if none is live there.
const refl_field *refl_live_field(const refl_known_key *key, const void *owner);

/// Whether a property is in memory or behind a getter in `owner` now.
REFL_INLINE bool refl_property_is_live(const refl_property *property, const void *owner)
{
    return !property->detail.member->tag || refl_tag_selects(property, owner);
}

/// False if the property has a REFL_PRESENT flag that is not set in `owner`.
REFL_INLINE bool refl_is_present(const refl_property *property, const void *owner)
{
    const refl_note *flag = property->detail.member->present;
    return !flag || ((const char *)owner)[flag->number];
}

/// The REFL_KEY among `notes`, or else `name`.
const char *refl_file_name(const refl_note *notes, const char *name);

/// Whether a sequence of these elements is a byte string in CBOR.
REFL_INLINE bool refl_is_byte(const refl_form *element)
{
    return element->leaf == REFL_LEAF_UINT8 && element->type->detail.tag == REFL_TAG_UCHAR;
}

/* ---- Defaults ---- */

// A `base` is the instance that a missing key takes its value from, such as the REFL_DEFAULT of the
// member around it; NULL stands for the type's own defaults.

/// A property's base, given its owner's.
const void *refl_base_of(const refl_property *property, const void *owner_base);

/// Whether a live field of the instance at `owner` is left out of files.
refl_status refl_is_omitted(const refl_field *field, const void *owner, const void *owner_base,
                            bool *omitted);

/// Fails unless files may hold that scalar: a constant or 0, and in range. An element of a fixed
/// array may also be 0, if it starts so.
refl_status refl_check_scalar(const refl_form *form, const void *scalar);

/* ---- Names ---- */

refl_status refl_constant_keys_build(refl_form *form, refl_arena *arena);

/// The value of a constant's key or, for flags, of `A|B`.
refl_status refl_constant_of_key(const refl_form *form, refl_string text, int64_t *value);

/// The next constant, from `*index` on, that adds to the bits of `value` in `*named`; or NULL.
const refl_constant *refl_next_flag(const refl_type *type, uint64_t value, uint64_t *named,
                                    size_t *index);

/// The one type, derived from `base` unless that is NULL, that has this name in files. `*type` is
/// NULL if there is none. `seen` starts as `{0}`, speeds up later calls, and is freed as a pile.
refl_status refl_type_of_name(refl_pile *seen, refl_string name, const refl_type *base,
                              const refl_type **type);

/// What `{"$type": name, "$value": ...}` stands for in a refl_value.
typedef enum refl_box {
    REFL_BOX_NONE, // an ordinary map
    REFL_BOX_INSTANCE,
    REFL_BOX_MAP, // a map that would otherwise look like a box
    REFL_BOX_TYPE,
    REFL_BOX_OBJECT,
} refl_box;

#define REFL_MAP_BOX "$map"
#define REFL_TYPE_BOX "$type"
#define REFL_OBJECT_BOX "$object"

/// `objects` says whether there is a hook for them. `*type` is an instance's.
refl_status refl_box_of_name(refl_pile *seen, refl_string name, bool objects, refl_box *box,
                             const refl_type **type);

REFL_INLINE refl_string refl_string_of(const char *text)
{
    return (refl_string){text, __builtin_strlen(text)};
}

REFL_INLINE bool refl_string_is(refl_string string, const char *text)
{
    return string.length == __builtin_strlen(text) &&
           __builtin_memcmp(string.text, text, string.length) == 0;
}

/// The arguments of `%.*s` for as much of a string as a message repeats.
#define REFL_QUOTE(string) refl_quoted_length((string).text, (string).length), (string).text

/// Fails, naming the fix, for a form of kind REFL_FORM_OPAQUE.
REFL_COLD refl_status refl_fail_unsaved(const refl_type *type);

REFL_COLD refl_status refl_fail_too_deep(size_t limit);

/// A plain char is signed on some platforms and not on others, and a file may come from either.
/// Stores `number` as the other kind would, if the tag is that of char and the number fits.
REFL_INLINE bool refl_store_foreign_char(unsigned tag, void *to, refl_number number)
{
    const unsigned other = refl_tag_is_signed(REFL_TAG_CHAR) ? REFL_TAG_UCHAR : REFL_TAG_SCHAR;
    return tag == REFL_TAG_CHAR && refl_number_try_store(other, to, number);
}

#endif
