/// The inline parts of access.h. Not part of the API.
#ifndef REFL_DETAIL_FAST_ACCESS_H
#define REFL_DETAIL_FAST_ACCESS_H

#include <refl/access.h>

REFL_BEGIN_DECLARATIONS

REFL_INLINE refl_key refl_key_at(refl_key_form form, const void *pointer)
{
    const refl_key key = {form, 0, {pointer}};
    return key;
}

REFL_INLINE refl_key refl_key_text(const char *text)
{
    return refl_key_at(REFL_BY_TEXT, text);
}

REFL_INLINE refl_key refl_key_property(const refl_property *property)
{
    return refl_key_at(REFL_BY_PROPERTY, property);
}

REFL_INLINE refl_key refl_key_path(const refl_path *path)
{
    return refl_key_at(REFL_BY_PATH, path);
}

REFL_INLINE refl_key refl_key_index(int64_t index)
{
    refl_key key = refl_key_at(REFL_BY_INDEX, NULL);
    key.index = index;
    return key;
}

REFL_INLINE refl_key refl_key_unsigned(uint64_t index)
{
    return refl_key_index(index > INT64_MAX ? INT64_MAX : (int64_t)index);
}

REFL_INLINE refl_key refl_key_same(refl_key key)
{
    return key;
}

REFL_INLINE refl_key refl_steps(const refl_value *steps, size_t count)
{
    refl_key key = refl_key_at(REFL_BY_STEPS, steps);
    key.count = count > REFL_MAX_PATH_STEPS ? REFL_MAX_PATH_STEPS + 1 : (uint32_t)count;
    return key;
}

/// The entry of the ref's own type that the key stands for, if it can be had at once.
REFL_INLINE refl_guess refl_guess_key(refl_ref ref, refl_key key)
{
    const refl_property *entry = (const refl_property *)key.pointer; // a path starts with one
    const char *text = (const char *)key.pointer;
    if (REFL_UNLIKELY(!ref.ptr) || key.form == REFL_BY_STEPS)
        return refl_guess_of(&refl_no_entry, 1);
    if (key.form == REFL_BY_TEXT && REFL_LIKELY(ref.type) && REFL_LIKELY(text))
        return refl_guess_name(ref.type, text, REFL_STRLEN(text));
    if (key.form == REFL_BY_INDEX && REFL_LIKELY(ref.type) &&
        REFL_LIKELY((uint64_t)key.index < ref.type->property_count))
        return refl_guess_of(&ref.type->properties[key.index], 0);
    if (key.form >= REFL_BY_PROPERTY && REFL_LIKELY(entry) &&
        REFL_LIKELY(entry->detail.holder == ref.type))
        return refl_guess_of(entry, 0);
    return refl_guess_of(&refl_no_entry, 1);
}

REFL_INLINE const refl_property *refl_entry_if_sure(refl_guess guess)
{
    return guess.doubt == 0 ? guess.entry : NULL;
}

REFL_INLINE const refl_property *refl_entry_of(refl_ref ref, refl_key key)
{
    return refl_entry_if_sure(refl_guess_key(ref, key));
}

/// These do it all. `entry` is the one that the key stands for, or NULL if that is not known.
void *refl_ptr_key(const refl_type *type, refl_ref ref, refl_key key);
refl_status refl_get_key(refl_ref ref, refl_key key, const refl_property *entry,
                         const refl_out *out);
refl_status refl_set_key(refl_ref ref, refl_key key, const refl_property *entry,
                         const refl_value *value);

/// The same for numbers and strings alone, which need much less of the library.
refl_status refl_get_simple(refl_ref ref, refl_key key, const refl_property *entry,
                            const refl_out *out);
refl_status refl_set_integer(refl_ref ref, refl_key key, const refl_property *entry, int64_t x);
refl_status refl_set_real(refl_ref ref, refl_key key, const refl_property *entry, double x);
refl_status refl_set_chars(refl_ref ref, refl_key key, const refl_property *entry,
                           const char *text);
refl_status refl_set_scalar(refl_ref ref, refl_key key, const refl_property *entry, unsigned tag,
                            const void *given);

REFL_INLINE void *refl_ptr_inline(const refl_type *type, refl_ref ref, refl_key key)
{
    const refl_guess guess = refl_guess_key(ref, key);
    const refl_type *storage = REFL_LOAD_RELAXED(&guess.entry->detail.storage);
    if (REFL_LIKELY(type) &&
        REFL_LIKELY((guess.doubt | ((uintptr_t)storage ^ (uintptr_t)type)) == 0))
        return (char *)ref.ptr + guess.entry->offset;
    return refl_ptr_key(type, ref, key);
}

REFL_BEGIN_GUARDED

REFL_INLINE void refl_copy_scalar(unsigned tag, void *to, const void *from)
{
    // A bool in a union may hold any byte.
    if (tag == REFL_TAG_BOOL)
        *(bool *)to = *(const unsigned char *)from != 0;
        // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_COPY_CASE_(T, its_tag)                       \
    if (tag == (its_tag) && (its_tag) != REFL_TAG_BOOL) { \
        T x;                                              \
        __builtin_memcpy(&x, from, sizeof x);             \
        *(T *)to = x;                                     \
    }
    REFL_NUMBERS_(REFL_COPY_CASE_)
    if (tag == REFL_TAG_STRING)
        __builtin_memcpy(to, from, sizeof(char *));
}

REFL_INLINE refl_status refl_get_scalar(refl_ref ref, refl_key key, refl_out out)
{
    const refl_guess guess = refl_guess_key(ref, key);
    const uint64_t tag = REFL_LOAD_RELAXED(&guess.entry->detail.get_tag);
    if (REFL_LIKELY((guess.doubt | (tag ^ out.tag)) == 0)) {
        refl_copy_scalar(out.tag, out.pointer, (const char *)ref.ptr + guess.entry->offset);
        return REFL_OK;
    }
    // Keeping the caller's variable out of the call lets it live in a register.
    long double room;
    const refl_out spare = {out.tag, NULL, &room};
    const refl_status status = refl_get_simple(ref, key, refl_entry_if_sure(guess), &spare);
    if (status == REFL_OK)
        refl_copy_scalar(out.tag, out.pointer, &room);
    return status;
}

REFL_INLINE refl_status refl_get_inline(refl_ref ref, refl_key key, refl_out out)
{
    if (out.tag != REFL_TAG_NONE && out.tag <= REFL_TAG_STRING && REFL_LIKELY(out.pointer))
        return refl_get_scalar(ref, key, out);
    const refl_out in_memory = {out.tag, out.type, out.pointer};
    return out.tag <= REFL_TAG_STRING ? refl_get_simple(ref, key, NULL, &in_memory)
                                      : refl_get_key(ref, key, refl_entry_of(ref, key), &in_memory);
}

/// Defines refl_set for one arithmetic type.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_DEFINE_SET_(T, tag)                                                   \
    REFL_INLINE refl_status refl_set_##tag(refl_ref ref, refl_key key, T x)        \
    {                                                                              \
        const refl_guess guess = refl_guess_key(ref, key);                         \
        const uint64_t its_tag = REFL_LOAD_RELAXED(&guess.entry->detail.set_tag);  \
        if (REFL_LIKELY((guess.doubt | (its_tag ^ (tag))) == 0)) {                 \
            __builtin_memcpy((char *)ref.ptr + guess.entry->offset, &x, sizeof x); \
            return REFL_OK;                                                        \
        }                                                                          \
        const refl_property *entry = refl_entry_if_sure(guess);                    \
        if ((tag) == REFL_TAG_FLOAT || (tag) == REFL_TAG_DOUBLE)                   \
            return refl_set_real(ref, key, entry, (double)x);                      \
        if ((tag) != REFL_TAG_BOOL && (tag) < REFL_TAG_FLOAT &&                    \
            ((T)-1 < (T)1 || !((uint64_t)x >> 63)))                                \
            return refl_set_integer(ref, key, entry, (int64_t)x);                  \
        const T in_memory = x;                                                     \
        return refl_set_scalar(ref, key, entry, tag, &in_memory);                  \
    }
REFL_NUMBERS_(REFL_DEFINE_SET_)

REFL_END_GUARDED

REFL_INLINE refl_status refl_set_string(refl_ref ref, refl_key key, const char *text)
{
    return refl_set_chars(ref, key, refl_entry_of(ref, key), text);
}

REFL_INLINE refl_status refl_set_value(refl_ref ref, refl_key key, const refl_value *value)
{
    return refl_set_key(ref, key, refl_entry_of(ref, key), value);
}

REFL_END_DECLARATIONS

#ifdef __cplusplus

extern "C++" {
template <class T> static inline refl_key refl_key_from(const T &key)
{
    if constexpr (std::is_same_v<T, refl_key>)
        return key;
    else if constexpr (std::is_convertible_v<T, const char *>)
        return refl_key_text(key);
    else if constexpr (std::is_convertible_v<T, const refl_property *>)
        return refl_key_property(key);
    else if constexpr (std::is_convertible_v<T, const refl_path *>)
        return refl_key_path(key);
    else if constexpr (std::is_unsigned_v<T>)
        return refl_key_unsigned(key);
    else
        return refl_key_index(key);
}

template <class T> static inline refl_status refl_set_from(refl_ref ref, refl_key key, const T &x)
{
    // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_SET_IF_SAME_(type, tag)        \
    if constexpr (std::is_same_v<T, type>)  \
        return refl_set_##tag(ref, key, x); \
    else
    REFL_NUMBERS_(REFL_SET_IF_SAME_) return refl_set_value(ref, key, REFL_VALUE_AT_(x));
}
}
#define REFL_KEY_OF_(key) refl_key_from(key)
#define REFL_SET_ refl_set_from

#else

// clang-format off
#define REFL_KEY_OF_(key)                                                                     \
    (REFL_REQUIRE_(REFL_CLASS_OF(key) != REFL_CLASS_REAL, "refl: a key is a name, path, index or property"), \
    _Generic((key), char *: refl_key_text, const char *: refl_key_text, void *: refl_key_text, \
        const refl_property *: refl_key_property, refl_property *: refl_key_property,         \
        const refl_path *: refl_key_path, refl_path *: refl_key_path, refl_key: refl_key_same, \
        unsigned long: refl_key_unsigned, unsigned long long: refl_key_unsigned,              \
        default: refl_key_index)(key))

/// A number or a string is passed as it is, and anything else as a value.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_SET_CASE_(T, tag) T: refl_set_##tag,
#define REFL_SETTER_FOR_(x)                                                           \
    _Generic((x), REFL_NUMBERS_(REFL_SET_CASE_) char *: refl_set_string,              \
             const char *: refl_set_string, default: refl_set_value)
#define REFL_SET_(ref, key, x)                                                        \
    REFL_SETTER_FOR_(x)(ref, key, REFL_CHOOSE(                                        \
        REFL_SAME_TYPE(__typeof__(REFL_SETTER_FOR_(x)), __typeof__(refl_set_value)), REFL_VALUE_AT_(x), (x)))
// clang-format on

#endif

#endif
