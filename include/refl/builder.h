/// Types made at run time: structs, enums, and arrays, pointers and containers of any type.
///
/// They work wherever declared types do and, like them, are never freed. Every function here is
/// safe from any thread, copies what it is given unless a comment says otherwise, and gives NULL
/// with an error on failure. In a spec, zero is the default for every member.
#ifndef REFL_BUILDER_H
#define REFL_BUILDER_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

/// The rarer texts of a type, member or constant. Each list ends with NULL.
typedef struct refl_labels {
    const char *category;
    const char *const *meta;     ///< a key, its text, the next key...
    const char *key;             ///< the name in files
    const char *const *formerly; ///< old names that are still read
} refl_labels;

/// The user's code, with the meanings that <refl/attributes.h> gives it. Each function is passed
/// `user`, which must last as long as the type is used, and may say why it fails with refl_fail.
typedef struct refl_hooks {
    void *user;
    /// On a struct.
    refl_status (*init)(void *user, void *self);
    void (*fini)(void *user, void *self);
    refl_status (*copy)(void *user, void *self, const void *source);
    refl_status (*load)(void *user, void *self);
    void (*change)(void *user, void *self, const char *property);
    const refl_type *(*dynamic_type)(void *user, const void *self);
    refl_status (*migrate)(void *user, refl_value *document, unsigned version);
    /// On a type or a member, and only as a pair.
    refl_status (*encode)(void *user, const void *value, refl_value *form);
    refl_status (*decode)(void *user, void *value, const refl_value *form);
    /// On a member, which then has no storage. `value` points to an instance of the member's type,
    /// and what that instance points to is borrowed. Without `set` the member is read-only.
    refl_status (*get)(void *user, const void *self, void *value);
    refl_status (*set)(void *user, void *self, const void *value);
} refl_hooks;

typedef struct refl_member_spec {
    const char *name;
    const refl_type *type;
    size_t offset; ///< only in a struct whose `size` is given
    const char *doc;
    uint32_t flags; ///< REFL_FLAG_OWNED, _READONLY, _HIDDEN, _TRANSIENT, _REQUIRED...

    /// The default: a number, string, constant's name or registered type, or a ref to an instance
    /// of the member's type. Only that instance's own bytes are copied, so what they point to must
    /// last for ever.
    refl_value initial;
    refl_value minimum, maximum; ///< numbers; nil leaves that side open

    const char *count;   ///< the member that holds the length of this pointer or array
    const char *present; ///< the bool member that says whether files hold this one

    /// The member that makes this one live when it has the value `when`, or one of `also_when`.
    /// Neighbours with one tag form a union, and those with one `when` a struct in it.
    const char *tag;
    int64_t when;
    const int64_t *also_when;
    size_t also_when_count;

    unsigned bits;       ///< the width of a bit-field
    unsigned bit_offset; ///< with `offset`: the bits before it, in the compiler's order of filling
    size_t align;        ///< as _Alignas

    /// Instead of `type`: a pointer to the type of this name, which may register later.
    const char *points_to;
    const struct refl_container_ops *container; ///< as REFL_CONTAINER; it must last for ever
    refl_labels labels;
    const refl_hooks *hooks;
} refl_member_spec;

typedef struct refl_struct_spec {
    const char *name; ///< NULL implies `anonymous`
    const refl_member_spec *members;
    size_t member_count;
    const refl_type *base;
    /// The size of an existing struct, whose members then give their offsets. If it is 0, the
    /// members are laid out as the C compiler would.
    size_t size;
    size_t align;   ///< of an existing struct, or the least for a new one; 0: as the members need
    bool packed;    ///< members need no alignment
    bool anonymous; ///< not registered: `name` is only for messages, and need not be unique
    const char *doc;
    uint32_t flags; ///< REFL_FLAG_ABSTRACT, _HIDDEN
    unsigned version;
    const char *const *retired; ///< keys that loading skips; the list ends with NULL
    refl_labels labels;
    const refl_hooks *hooks;
} refl_struct_spec;

typedef struct refl_constant_spec {
    const char *name;
    int64_t value; ///< if all of several are 0, they count up from 0, or for flags are 1, 2, 4...
    const char *doc;
    uint32_t flags; ///< REFL_FLAG_HIDDEN
    refl_labels labels;
} refl_constant_spec;

typedef struct refl_enum_spec {
    const char *name; ///< NULL implies `anonymous`
    const refl_constant_spec *constants;
    size_t constant_count;
    const refl_type *storage; ///< the integer type that holds it; NULL: as for a C enum
    bool is_flags;            ///< the constants are bits that combine
    bool anonymous;
    const char *doc;
    uint32_t flags; ///< REFL_FLAG_AS_NUMBER, _HIDDEN
    refl_labels labels;
    const refl_hooks *hooks;
} refl_enum_spec;

/// Make a type and, unless it is anonymous, register it under its name, which must be new. They
/// fail with REFL_ERROR_DECLARATION for a wrong spec, such as members that overlap, are misaligned
/// or lie outside the struct, and with REFL_ERROR_LIMIT for a type of 2 GiB or more.
const refl_type *refl_build_struct(const refl_struct_spec *spec);
const refl_type *refl_build_enum(const refl_enum_spec *spec);

/* ---- Types made from others ---- */

// Equal arguments give the same descriptor. A NULL argument gives NULL and keeps the error that
// came with it, so calls can nest.

/// Stands for the struct that is being built, behind a pointer or in a vector or map.
const refl_type *refl_self_type(void);

/// `T[length]`, which for `char` holds text.
const refl_type *refl_array_of(const refl_type *element, size_t length);

/// `T *`: a reference, or for `char` a borrowed string.
const refl_type *refl_pointer_to(const refl_type *target);

/// `T *` with REFL_OWNED: an optional child, or for `char` an owned string.
const refl_type *refl_owned_pointer_to(const refl_type *target);

/// As REFL_VECTOR and REFL_MAP, and with their layouts. `key` is `char *`, an integer or an enum.
const refl_type *refl_vector_of(const refl_type *element);
const refl_type *refl_map_of(const refl_type *key, const refl_type *element);

/// As REFL_AS: an `integer` that holds the constants of `meaning`, an enum or flags.
const refl_type *refl_integer_as(const refl_type *integer, const refl_type *meaning);

/// As REFL_DERIVED_FROM: a `const refl_type *` that holds only `base` or a type derived from it.
const refl_type *refl_type_derived_from(const refl_type *base);

REFL_END_DECLARATIONS

#endif
