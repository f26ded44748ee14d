/// The inline parts of type.h. Not part of the API.
#ifndef REFL_DETAIL_LOOKUP_H
#define REFL_DETAIL_LOOKUP_H

#include <refl/detail/record.h>
#include <refl/type.h>

REFL_BEGIN_DECLARATIONS

/// What one use of refl_typeof remembers.
typedef struct refl_site {
    const refl_type *type;        // set once it can no longer change
    const refl_type *provisional; // the answer until more types register
    uint32_t generation;
} refl_site;

const refl_type *refl_resolve_site(refl_site *site, const refl_file *file, const char *spelling,
                                   const uint32_t *shape, bool allow_opaque);
const refl_type *refl_resolve_property(const refl_property *property);
const char *refl_note_text(const refl_note *notes, refl_note_kind kind, const char *key);

/// The entry for a property's name or for a short path of plain members, such as `position.x`.
const refl_property *refl_find_entry(const refl_type *type, const char *name, size_t length);

/// Marks an entry that stands for a path.
enum {
    REFL_FLAG_SHORTCUT_ = 1 << 30
};

/// An entry that is the wanted one if `doubt` is zero, and can be read either way. Callers fold
/// their own tests into the doubt, so that one branch decides.
typedef struct refl_guess {
    const refl_property *entry;
    uint64_t doubt;
} refl_guess;

/// What an empty slot of any index points to.
extern const refl_property refl_no_entry;

REFL_INLINE refl_guess refl_guess_of(const refl_property *entry, uint64_t doubt)
{
    const refl_guess guess = {entry, doubt};
    return guess;
}

REFL_INLINE const refl_property *refl_first_entry(const refl_type *type, const refl_name *key)
{
    const refl_index *index = &type->detail.properties;
    return (const refl_property *)index->slots[refl_index_home(index, key)];
}

REFL_INLINE refl_guess refl_guess_name(const refl_type *type, const char *name, size_t length)
{
    const bool is_long = length > REFL_SHORT_NAME;
    if (!__builtin_constant_p(length) && REFL_UNLIKELY(is_long)) {
        const refl_property *entry = refl_find_entry(type, name, length);
        return entry ? refl_guess_of(entry, 0) : refl_guess_of(&refl_no_entry, 1);
    }
    const refl_name key = refl_name_of(name, length);
    const refl_property *first = refl_first_entry(type, &key);
    return refl_guess_of(first, is_long ? !refl_name_equal(&first->detail.key, &key)
                                        : refl_name_difference(&first->detail.key, &key));
}

REFL_INLINE const refl_property *refl_find_property(const refl_type *type, const char *name)
{
    if (REFL_UNLIKELY(!type) || REFL_UNLIKELY(!name))
        return NULL;
    const size_t length = REFL_STRLEN(name);
    if (REFL_LIKELY(length <= REFL_SHORT_NAME)) {
        const refl_name key = refl_name_of(name, length);
        const refl_property *first = refl_first_entry(type, &key);
        const refl_name stored = {first->detail.key.ends, first->detail.key.middle,
                                  first->detail.short_length, NULL};
        if (REFL_LIKELY(refl_name_difference(&stored, &key) == 0))
            return first;
    }
    const refl_property *entry = refl_find_entry(type, name, length);
    return entry && !(entry->flags & REFL_FLAG_SHORTCUT_) ? entry : NULL;
}

REFL_INLINE const refl_type *refl_property_type(const refl_property *property)
{
    const refl_type *type = property ? REFL_LOAD_ACQUIRE(&property->detail.type) : NULL;
    return REFL_LIKELY(type) ? type : refl_resolve_property(property);
}

/// `prepare` defines `refl_shape_`, which only the first use needs.
#define REFL_CACHED_TYPE_(spelling, allow_opaque, prepare)                                      \
    __extension__({                                                                             \
        static refl_site refl_site_;                                                            \
        const refl_type *refl_type_ = REFL_LOAD_ACQUIRE(&refl_site_.type);                      \
        if (REFL_UNLIKELY(!refl_type_)) {                                                       \
            prepare;                                                                            \
            refl_type_ = refl_resolve_site(&refl_site_, &refl_this_file, spelling, refl_shape_, \
                                           allow_opaque);                                       \
        }                                                                                       \
        refl_type_;                                                                             \
    })

REFL_END_DECLARATIONS

#ifndef __cplusplus

#define REFL_DEFINE_SHAPE_(T)         \
    REFL_SHAPE_TYPES_(refl_level_, T) \
    static const uint32_t refl_shape_[] = {REFL_SHAPE_WORDS_(refl_level_)}
#define REFL_TYPEOF_(T, allow_opaque) REFL_CACHED_TYPE_(#T, allow_opaque, REFL_DEFINE_SHAPE_(T))

// Inside a struct, Clang would want a compound literal in `pointer` to be constant.
#define REFL_POINTER_TO_(T, pointer)                                         \
    (__extension__({                                                         \
         _Static_assert(REFL_SAME_TYPE(__typeof__(*(pointer)), T),           \
                        "refl_ref_of: the pointer does not point to a " #T); \
     }),                                                                     \
     (const void *)(pointer))

#else

#include <refl/detail/shape_cpp.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_DEFINE_SHAPE_(T) const uint32_t *refl_shape_ = refl_shape_for<T>::words
/// The lambda lets it stand outside a function, as in a member's initialiser.
#define REFL_TYPEOF_(T, allow_opaque) \
    ([] { return REFL_CACHED_TYPE_(#T, allow_opaque, REFL_DEFINE_SHAPE_(T)); }())
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_POINTER_TO_(T, pointer) static_cast<std::add_const_t<T> *>(pointer)

#endif

#endif
