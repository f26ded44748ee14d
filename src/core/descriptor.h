/// The private side of descriptors. All of it is immutable once a descriptor is published, except
/// where a comment says otherwise.
#ifndef REFL_CORE_DESCRIPTOR_H
#define REFL_CORE_DESCRIPTOR_H

#include "core/arena.h"
#include "core/scalar.h"

/// A typed call of the user's code.
typedef struct refl_hook {
    refl_dispatch *dispatch;
    uintptr_t which;
} refl_hook;

/// One attribute, in the order of declaration.
struct refl_note {
    const refl_note *next;
    refl_note_kind kind;
    const char *text, *key; // `key` is a REFL_META's
    uint32_t number;        // flags, a version, a hook's kind or a member's offset
    uint32_t extra;         // the size of `data`, or the tag of the member at that offset
    const void *data;       // a default, two long double bounds, an int64_t or an ops pointer
    refl_hook hook;
};

/// What the compiler said about a member's type; see <refl/detail/shape.h>.
typedef struct refl_shape {
    const char *spelling;
    uint32_t word;
    uint8_t tag; // of the innermost element, if that is a number
    uint8_t rank;
    bool is_held; // the word describes a pointer to the type, and there are no sizes
    size_t align, sizes[REFL_MAX_RANK + 1];
} refl_shape;

/// Where names are looked up first: among one file's declarations, or a group's files'.
typedef struct refl_scope {
    const refl_file *file;
    const struct refl_group *group;
    const refl_image *image; // the file's; both are only compared, as they may have been unmapped
} refl_scope;

REFL_INLINE refl_scope refl_scope_of(const refl_file *file)
{
    return (refl_scope){.file = file, .image = file->image};
}

/// What a property and its inherited copies share.
typedef struct refl_member {
    refl_shape shape;
    refl_scope scope;
    const refl_type *given;       // used instead of the shape, for types made at run time
    const refl_type *provisional; // the type as last resolved; changes under the lock
    uint8_t bit_shift, bit_width;
    bool shares_count;
    const void *fallback;     // the REFL_DEFAULT as the member's type; for a type, its name
    const refl_property *tag; // says whether this member is live
    const refl_note *count, *present;
    const refl_hook *getter, *setter;
} refl_member;

/// Where a sequence keeps its elements.
typedef enum refl_layout {
    REFL_LAYOUT_NONE,
    REFL_LAYOUT_VECTOR,
    REFL_LAYOUT_COUNTED, // behind a pointer, with the count in a neighbouring member
    REFL_LAYOUT_INLINE,  // in an array member, with the count in a neighbouring member
    REFL_LAYOUT_OPS,     // wherever `ops` says; every map is like this
} refl_layout;

/// What makes an array, pointer or container type what it is. Equal recipes give one descriptor.
typedef struct refl_recipe {
    refl_kind kind;
    uint32_t flags;
    size_t size, align, length;
    const refl_type *element, *key;
    const refl_type *storage; // NULL if this is a plain C type
    const refl_type *origin;  // the enum whose constants a REFL_AS integer holds
    const struct refl_container_ops *ops;
    ptrdiff_t count_offset; // from the member itself
    refl_layout layout;
    uint8_t count_tag;
    bool shares_count;
} refl_recipe;

/// Lets the name index find a constant by value: the name is the value's bytes.
typedef struct refl_valued {
    refl_name key;
    const refl_constant *constant;
} refl_valued;

typedef struct refl_traits {
    refl_recipe recipe;
    const refl_property *held_element, *held_key; // of a declared container, resolved lazily
    const refl_hook *hooks[REFL_HOOK_COUNT];      // the nearest of each kind, inherited or not
    refl_index constants, values;                 // of refl_constant and of refl_valued

    const refl_property *shortcuts;
    size_t shortcut_count;
    const char *source;
    uint64_t plain_members;     // of its own: see refl_plain_members
    refl_image *image;          // changes atomically; NULL for a type made at run time, or retired
    const refl_type *successor; // set, atomically, when a reload replaces it
    const refl_type *heir;      // the same while a reload is staged; the type itself if it is to go
} refl_traits;

/// The slots of a type's `detail.caches`. Each is filled and replaced atomically by its layer.
typedef enum refl_cache {
    REFL_CACHE_PLAN,
    REFL_CACHE_REACH,
    REFL_CACHE_METHODS,
    REFL_CACHE_SERIAL,
    REFL_CACHE_OBJECT,
    REFL_CACHE_SCRIPT,
} refl_cache;

REFL_INLINE void **refl_cache_slot(const refl_type *type, refl_cache cache)
{
    return (void **)refl_unconst(&type->detail.caches[cache]);
}

REFL_INLINE const refl_recipe *refl_recipe_of(const refl_type *type)
{
    return &type->detail.traits->recipe;
}

REFL_INLINE const refl_hook *refl_hook_of(const refl_type *type, refl_hook_kind kind)
{
    return type->detail.traits->hooks[kind];
}

/// Whether the type is a bool, a number, an enum or flags.
REFL_INLINE bool refl_is_scalar(const refl_type *type)
{
    return type->kind >= REFL_KIND_BOOL && type->kind <= REFL_KIND_FLAGS;
}

/// What a plain load of an instance gives: a number with that tag, a string, or else nothing.
REFL_INLINE uint8_t refl_get_tag(const refl_type *type)
{
    return type->kind == REFL_KIND_STRING ? REFL_TAG_STRING : type->detail.tag;
}

REFL_INLINE bool refl_is_enum(const refl_type *type)
{
    return type->kind == REFL_KIND_ENUM || type->kind == REFL_KIND_FLAGS;
}

/// More values of a property's `set_tag`: a write needs nothing from the property or its holder,
/// but is more than a store.
enum {
    REFL_SET_CONSTANT = UINT8_MAX - 1,
    REFL_SET_CONTENTS
};

REFL_INLINE uint8_t refl_set_tag(const refl_type *type, bool is_aligned)
{
    if (refl_is_scalar(type) && !refl_is_enum(type))
        return type->detail.tag;
    if (type->kind == REFL_KIND_ENUM)
        return REFL_SET_CONSTANT;
    return is_aligned ? REFL_SET_CONTENTS : 0;
}

/// Whether the type is a counted array, which cannot exist apart from the struct with its count.
REFL_INLINE bool refl_is_counted(const refl_type *type)
{
    return refl_recipe_of(type)->count_tag != REFL_TAG_NONE;
}

/// The first note of that kind, starting at `notes`, or NULL.
const refl_note *refl_note_find(const refl_note *notes, refl_note_kind kind);

/// The hook of that kind among `notes`, or NULL. A type's own notes leave inherited hooks out.
const refl_hook *refl_note_hook(const refl_note *notes, refl_hook_kind kind);

/// Calls a hook. If it fails without saying why, the error says that it refused.
refl_status refl_hook_call(const refl_hook *hook, void *instance, void *a);

/// Whether the tag in the instance at `owner` makes a REFL_WHEN member live.
bool refl_tag_selects(const refl_property *property, const void *owner);

/// Fails with the nearest of a struct's properties to a name that it lacks.
REFL_COLD refl_status refl_fail_no_property(const refl_type *type, const char *name, size_t length);

/// Whether `value` is that of the constant with that index, as in an enum that counts up from 0.
REFL_INLINE bool refl_is_own_index(const refl_type *type, int64_t value)
{
    return (uint64_t)value < type->constant_count && type->constants[value].value == value;
}

/// Fails unless `value` is one of an enum's constants or, for flags, made of their bits.
refl_status refl_check_constant(const refl_type *type, int64_t value);

/// refl_enum_value for text that is not terminated.
refl_status refl_enum_parse(const refl_type *type, const char *text, size_t length, int64_t *value);

/// An enum's value as a number of the enum's own sign.
REFL_INLINE refl_number refl_number_of_constant(const refl_type *type, int64_t value)
{
    const refl_type *origin = refl_recipe_of(type)->origin;
    return refl_tag_is_signed((origin ? origin : type)->detail.tag)
               ? refl_number_of_int(value)
               : refl_number_of_uint((uint64_t)value);
}

/// Fails, naming the fix, because something needs more of an opaque type than its size.
REFL_COLD refl_status refl_fail_opaque(const refl_type *type);

/// Fails unless `ref` has a type and an address.
REFL_COLD void refl_record_bad_ref(refl_ref ref);
REFL_INLINE refl_status refl_check_ref(refl_ref ref)
{
    if (REFL_LIKELY(ref.type && ref.ptr))
        return REFL_OK;
    refl_record_bad_ref(ref);
    return REFL_ERROR_ARGUMENT;
}

/// Whether one tag keeps the two from being live together.
bool refl_are_exclusive(const refl_property *a, const refl_property *b);

#endif
