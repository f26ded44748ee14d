/// Descriptors of types, properties and constants, and the registry that finds them.
///
/// Descriptors and their texts belong to the library, and are never freed or moved. Everything here
/// is safe from any thread, also while another thread registers types. The `refl_find_*` functions
/// record no error for a miss. Members named `detail` are private.
#ifndef REFL_TYPE_H
#define REFL_TYPE_H

#include <refl/detail/name.h>
#include <refl/detail/shape.h>
#include <refl/memory.h>

REFL_BEGIN_DECLARATIONS

typedef struct refl_type refl_type;

typedef enum refl_kind {
    REFL_KIND_OPAQUE, ///< not reflected: only its size is known
    REFL_KIND_BOOL,
    REFL_KIND_INT,  ///< a signed integer
    REFL_KIND_UINT, ///< an unsigned integer
    REFL_KIND_FLOAT,
    REFL_KIND_ENUM,
    REFL_KIND_FLAGS,    ///< an enum whose constants combine
    REFL_KIND_STRING,   ///< `char *`
    REFL_KIND_CHARS,    ///< `char[N]`, holding text
    REFL_KIND_ARRAY,    ///< `T[N]`
    REFL_KIND_STRUCT,   ///< a struct or a union
    REFL_KIND_POINTER,  ///< an owned child or a reference
    REFL_KIND_SEQUENCE, ///< a vector, a counted array or the user's own sequence
    REFL_KIND_MAP,
    REFL_KIND_VALUE, ///< a refl_value
    REFL_KIND_TYPE,  ///< a `const refl_type *`
} refl_kind;

/// The bits of a property's, a type's or a constant's `flags`.
enum {
    REFL_FLAG_READONLY = 1 << 0, ///< also const members, counts, and getters without a setter
    REFL_FLAG_HIDDEN = 1 << 1,
    REFL_FLAG_TRANSIENT = 1 << 2,
    REFL_FLAG_OWNED = 1 << 3, ///< on a type: it owns what it points to
    REFL_FLAG_REQUIRED = 1 << 4,
    REFL_FLAG_OMIT_DEFAULT = 1 << 5,
    REFL_FLAG_REST = 1 << 6,
    REFL_FLAG_AS_NUMBER = 1 << 7,
    REFL_FLAG_ABSTRACT = 1 << 8,
    REFL_FLAG_IDENTITY = 1 << 9, ///< instances live in a world, and cannot be made or moved
    REFL_FLAG_CONST = 1 << 10,   ///< on a pointer or counted array type: it points to const
    REFL_FLAG_ATOMIC = 1 << 11,
    REFL_FLAG_BITS = 1 << 12,     ///< a bit-field: `offset` is the byte with its lowest bit
    REFL_FLAG_ACCESSOR = 1 << 13, ///< has a getter instead of storage
    REFL_FLAG_COUNT = 1 << 14,    ///< holds the length of a counted array
    REFL_FLAG_TAG = 1 << 15,      ///< says which member of a union is live
    REFL_FLAG_OVERLAPS = 1 << 16, ///< shares its bytes with another property, with no tag
    REFL_FLAG_FLEXIBLE = 1 << 17, ///< is, or ends in, a flexible array member
    REFL_FLAG_PARTIAL = 1 << 18,  ///< a struct that has, or may have, plain members
    REFL_FLAG_OUT = 1 << 19,      ///< a parameter that the function writes
    REFL_FLAG_IN = 1 << 20,       ///< with REFL_FLAG_OUT: one that it reads as well
};

/// The attributes of a type, property or constant, as a list. Read it with the macros below.
typedef struct refl_note refl_note;

/// A copy of a REFL_RANGE for tools. Checks use the exact bounds, which a double may not hold.
typedef struct refl_range {
    double minimum, maximum;
} refl_range;

typedef struct refl_property {
    struct {
        refl_name key;
        uint8_t get_tag, set_tag; // the scalar that a plain load or store serves, if any
        uint8_t store_tag;        // like set_tag, but the range still has to be checked
        uint8_t short_length;    // of a name of up to 16 bytes; UINT8_MAX for others, and for paths
        uint32_t generation;     // of the registry, when the type was last resolved
        const refl_type *holder; // the type in whose list it is
        const refl_type *storage; // what refl_ptr may point to without further checks
        const refl_type *type;    // set once it can no longer change
        struct refl_member *member;
    } detail;
    size_t offset, size;
    const refl_type *owner; ///< the struct that declares it
    const char *name;
    refl_kind kind;
    uint32_t flags;
    const refl_range *range; ///< NULL when there is none
    const refl_note *notes;
} refl_property;

typedef struct refl_constant {
    struct {
        refl_name key;
    } detail;
    const char *name;
    int64_t value; ///< of an unsigned 64-bit enum: the same bits
    uint32_t flags;
    const refl_note *notes;
} refl_constant;

struct refl_type {
    struct {
        refl_index properties;
        const refl_type *const *ancestors; // from the root down to this type
        uint32_t depth;
        uint8_t tag;              // the scalar that holds it, if any
        const refl_type *storage; // the same C type without attributes
        struct refl_traits *traits;
        void *caches[6]; // what higher layers derive from it
    } detail;
    const char *name;
    size_t size, align;
    refl_kind kind;
    uint32_t flags;
    const refl_type *base;           ///< NULL when there is none
    const refl_property *properties; ///< inherited ones first
    size_t property_count;
    size_t inherited_count; ///< start here to leave the inherited ones out
    const refl_constant *constants;
    size_t constant_count;
    size_t length; ///< the extent of an array
    const refl_note *notes;
};

/// A typed address. It owns nothing. `ptr` is NULL in the result of a call that failed.
typedef struct refl_ref {
    const refl_type *type;
    void *ptr;
} refl_ref;

/// The descriptor of a C type as this file sees it: `refl_typeof(Player)`, `refl_typeof(int[3])`.
/// NULL, with an error, if it is a struct that is not reflected or its declaration is wrong.
#define refl_typeof(T) REFL_TYPEOF_(T, false)

/// A ref to the T at `pointer`, which must have type `T *` or `const T *`.
#define refl_ref_of(T, pointer) refl_ref_from(refl_typeof(T), REFL_POINTER_TO_(T, pointer))

/// A ref to the instance of `type` at `pointer`. Do not write through it if that is const.
REFL_INLINE refl_ref refl_ref_from(const refl_type *type, const void *pointer)
{
    const refl_ref ref = {type, (void *)(uintptr_t)pointer};
    return ref;
}

/// The type of that name, with or without its `struct` or `enum`. NULL if there is none, or if
/// several different types have it. A wrong declaration gives NULL and records the error.
const refl_type *refl_find_type(const char *name);

/// Stores up to `capacity` of the declared and built types, in the order of their registration,
/// and returns how many there are. With a `base`, only those derived from it.
size_t refl_list_types(const refl_type *base, const refl_type **types, size_t capacity);

/// Builds every descriptor now, and fails with the first wrong declaration.
refl_status refl_check_types(void);

/// The file that declares `type`, as the compiler named it, or NULL if no file does.
const char *refl_source_file(const refl_type *type);

/// Whether `type` is `base` or derives from it. False if either is NULL.
REFL_INLINE bool refl_is_a(const refl_type *type, const refl_type *base)
{
    return type && base && base->detail.depth <= type->detail.depth &&
           type->detail.ancestors[base->detail.depth] == base;
}

/// The property of that name, inherited or not, or NULL.
REFL_INLINE const refl_property *refl_find_property(const refl_type *type, const char *name);

/// The type of a property. NULL, with an error, if memory runs out or that type is declared wrong.
REFL_INLINE const refl_type *refl_property_type(const refl_property *property);

/// What an array or sequence holds, a map's values, a pointer's target, or the base to which a
/// type-valued property is limited. NULL, with an error, for other kinds.
const refl_type *refl_element_type(const refl_type *type);

/// The type of a map's keys. NULL, with an error, for other kinds.
const refl_type *refl_key_type(const refl_type *type);

/// The tag that says whether a union member is live, or NULL if `property` has no REFL_WHEN.
const refl_property *refl_property_tag(const refl_property *property);

/// Whether `property` can be reached in `owner` now: false for a union member that is not live.
bool refl_is_live(refl_ref owner, const refl_property *property);

/// The constant of an enum with that name, or the first with that value; NULL if there is none.
const refl_constant *refl_find_constant(const refl_type *type, const char *name);
const refl_constant *refl_find_constant_by_value(const refl_type *type, int64_t value);

/// The value of a constant's name or, for flags, of `A|B` (and 0 for an empty string).
/// Fails with REFL_ERROR_NOT_FOUND and the nearest name, leaving `value` as it was.
refl_status refl_enum_value(const refl_type *type, const char *text, int64_t *value);

/// Appends the name of `value` or, for flags, its names joined by `|` (nothing for 0, unless a
/// constant is 0). Fails with REFL_ERROR_RANGE if the constants cannot express it.
refl_status refl_enum_text(const refl_type *type, int64_t value, refl_buffer *out);

/// The REFL_DOC, REFL_CATEGORY or REFL_META of a type, property, constant or function, or NULL.
#define refl_doc(described) refl_note_text((described)->notes, REFL_NOTE_DOC, NULL)
#define refl_category(described) refl_note_text((described)->notes, REFL_NOTE_CATEGORY, NULL)
#define refl_meta(described, key) refl_note_text((described)->notes, REFL_NOTE_META, key)

/// Gives the key and text of REFL_META number `index` among `notes`; false past the last one.
bool refl_meta_at(const refl_note *notes, size_t index, const char **key, const char **text);

REFL_END_DECLARATIONS

#include <refl/detail/lookup.h>

#endif
