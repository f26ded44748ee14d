/// How the macros take values and outputs of any type. Not part of the API.
#ifndef REFL_DETAIL_ARGUMENTS_H
#define REFL_DETAIL_ARGUMENTS_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

REFL_INLINE refl_value refl_value_blank(refl_value_kind kind)
{
    const refl_value value = {kind, false, false, false, false, {{NULL, NULL}}, NULL};
    return value;
}

/// Defines the function that makes a value of one kind from its member.
// NOLINTBEGIN(bugprone-macro-parentheses)
#ifdef __cplusplus
#define REFL_VALUE_MAKER_(name, T, member, kind)   \
    REFL_INLINE refl_value name(T x)               \
    {                                              \
        refl_value value = refl_value_blank(kind); \
        value.member = x;                          \
        return value;                              \
    }
#else // one initialiser lets the compiler build the value where it is wanted
#define REFL_VALUE_MAKER_(name, T, member, its_kind)          \
    REFL_INLINE refl_value name(T x)                          \
    {                                                         \
        return (refl_value){.kind = (its_kind), .member = x}; \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)
REFL_VALUE_MAKER_(refl_value_truth, uint64_t, natural, REFL_VALUE_BOOL)
REFL_VALUE_MAKER_(refl_value_int, int64_t, integer, REFL_VALUE_INT)
REFL_VALUE_MAKER_(refl_value_uint, uint64_t, natural,
                  x > INT64_MAX ? REFL_VALUE_UINT : REFL_VALUE_INT)
REFL_VALUE_MAKER_(refl_value_double, double, real, REFL_VALUE_FLOAT)
REFL_VALUE_MAKER_(refl_value_type, const refl_type *, type, x ? REFL_VALUE_TYPE : REFL_VALUE_NIL)
REFL_VALUE_MAKER_(refl_value_instance, refl_ref, ref, REFL_VALUE_INSTANCE)

/// It fills the whole word, so that a read of that need not wait for two stores to merge.
REFL_INLINE refl_value refl_value_bool(bool x)
{
    return refl_value_truth((uint64_t)x << (REFL_BIG_ENDIAN ? 56 : 0));
}

REFL_INLINE refl_value refl_value_float(float x)
{
    return refl_value_double((double)x);
}

REFL_INLINE refl_value refl_value_span(const char *text, size_t length, bool unterminated)
{
#ifdef __cplusplus
    refl_value value = refl_value_blank(text ? REFL_VALUE_STRING : REFL_VALUE_NIL);
    value.unterminated = unterminated;
    value.string = {text, length};
    return value;
#else
    return (refl_value){.kind = text ? REFL_VALUE_STRING : REFL_VALUE_NIL,
                        .unterminated = unterminated,
                        .string = {text, length}};
#endif
}

REFL_INLINE refl_value refl_value_text(const char *text, size_t length)
{
    return refl_value_span(text, length, true);
}

REFL_INLINE refl_value refl_value_string(const char *text)
{
    return refl_value_span(text, text ? REFL_STRLEN(text) : 0, false);
}

REFL_INLINE refl_value refl_value_same(refl_value value)
{
    return value;
}

REFL_INLINE refl_value refl_value_at(const refl_value *value)
{
    return value ? *value : refl_value_blank(REFL_VALUE_NIL);
}

/// Borrows the builtin scalar, or the void, with that tag. NULL gives nil.
refl_value refl_value_builtin(unsigned tag, const void *pointer);

REFL_INLINE refl_value refl_value_pointer(const void *pointer)
{
    return pointer ? refl_value_builtin(REFL_TAG_VOID, pointer) : refl_value_blank(REFL_VALUE_NIL);
}

/// Where a result goes: a builtin with that tag, or else an instance of `type`.
typedef struct refl_out {
    unsigned tag;
    const refl_type *type;
    void *pointer;
} refl_out;

/// More tags for outputs: a `refl_ref *`, which gets the address, and a `refl_ref`,
/// which gets a copy.
enum {
    REFL_OUT_ADDRESS = REFL_TAG_COUNT,
    REFL_OUT_INSTANCE
};

REFL_INLINE refl_out refl_out_pointer(unsigned tag, void *pointer)
{
    const refl_out out = {tag, NULL, pointer};
    return out;
}

REFL_INLINE refl_out refl_out_instance(unsigned tag, refl_ref ref)
{
    const refl_out out = {tag, ref.type, ref.ptr};
    return out;
}

refl_status refl_value_read(const refl_value *value, const refl_out *out);

/// Stores a number that is known to fit the scalar with that tag.
REFL_INLINE void refl_store_fitting(unsigned tag, void *to, const refl_value *value)
{
    // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_STORE_CASE_(T, its_tag)                                   \
    if (tag == (its_tag)) {                                            \
        const T x = (its_tag) == REFL_TAG_BOOL    ? (T)value->boolean  \
                    : (its_tag) >= REFL_TAG_FLOAT ? (T)value->real     \
                                                  : (T)value->integer; \
        __builtin_memcpy(to, &x, sizeof x);                            \
    }
    REFL_NUMBERS_(REFL_STORE_CASE_)
}

/// Whether `*value` is of the kind that the scalar with that tag has, and plainly fits it.
REFL_INLINE bool refl_plainly_fits(unsigned tag, const refl_value *value)
{
    if (tag == REFL_TAG_BOOL)
        return value->kind == REFL_VALUE_BOOL;
    if (tag == REFL_TAG_FLOAT)
        return value->kind == REFL_VALUE_FLOAT &&
               __builtin_fabs(value->real) <= (double)__FLT_MAX__;
    if (tag == REFL_TAG_DOUBLE)
        return value->kind == REFL_VALUE_FLOAT;
        // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_FITS_CASE_(T, its_tag)                                                             \
    if (tag == (its_tag) && (its_tag) < REFL_TAG_FLOAT)                                         \
        return value->kind == REFL_VALUE_INT && (int64_t)(T)value->integer == value->integer && \
               ((T)-1 < (T)1 || value->integer >= 0);
    REFL_NUMBERS_(REFL_FITS_CASE_)
    return false;
}

REFL_INLINE refl_status refl_value_get_inline(const refl_value *value, refl_out out)
{
    if (REFL_LIKELY(value && out.pointer && refl_plainly_fits(out.tag, value))) {
        refl_store_fitting(out.tag, out.pointer, value);
        return REFL_OK;
    }
    const refl_out in_memory = out;
    return refl_value_read(value, &in_memory);
}

REFL_END_DECLARATIONS

#ifdef __cplusplus
#include <refl/detail/arguments_cpp.h>
#else

// clang-format off
/// An expression that does not compile unless `condition` holds.
#define REFL_REQUIRE_(condition, message) \
    __extension__({ _Static_assert(condition, message); })

/// Integers are the default because a bit-field matches no named type.
#define REFL_MAKER_FOR_(x)                                                                  \
    _Generic((x), bool: refl_value_bool, float: refl_value_float, double: refl_value_double, \
        unsigned long: refl_value_uint, unsigned long long: refl_value_uint,                \
        char *: refl_value_string, const char *: refl_value_string,                         \
        refl_ref: refl_value_instance, const refl_type *: refl_value_type,                  \
        refl_value: refl_value_same, refl_value *: refl_value_at, const refl_value *: refl_value_at, \
        void *: refl_value_pointer, const void *: refl_value_pointer,                       \
        long double: refl_value_wide, default: refl_value_int)
#define REFL_IS_VALUE_(x) \
    (REFL_CLASS_OF(x) < REFL_CLASS_POINTER || \
     !REFL_SAME_TYPE(__typeof__(REFL_MAKER_FOR_(x)), __typeof__(refl_value_int)))

/// A long double is too wide for a value, so the value borrows a copy in the caller's block.
refl_value refl_value_wide(long double x); // only its type is used
#define REFL_VALUE_OF_(x)                                                                      \
    (REFL_REQUIRE_(REFL_IS_VALUE_(x), "refl: pass a struct or a pointer as refl_ref_of(T, pointer)"), \
     _Generic((x), long double: refl_value_builtin(REFL_TAG_LDOUBLE,                           \
                       &(long double){_Generic((x), long double: (x), default: 0)}),           \
              default: REFL_MAKER_FOR_(x)(x)))

/// The address of that value, which lasts for a call and is made in place, with no copy. The
/// second literal stops GCC from blaming this initialiser for the braces that a `{0}` in `x` omits.
#define REFL_VALUE_AT_(x) ((const refl_value[1]){REFL_CHOOSE(1, REFL_VALUE_OF_(x), (int){0})})

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_OUT_CASE_(T, tag) T *: tag,
#define REFL_OUT_TAG_(out)                                                                     \
    _Generic((out), REFL_NUMBERS_(REFL_OUT_CASE_) const char **: REFL_TAG_STRING,              \
        char **: REFL_TAG_STRING, const refl_type **: REFL_TAG_TYPE, refl_value *: REFL_TAG_VALUE, \
        refl_ref *: REFL_OUT_ADDRESS, refl_ref: REFL_OUT_INSTANCE, default: REFL_TAG_NONE)

/// NULL passes, with REFL_TAG_NONE, so that callers can allow it or report it.
#define REFL_OUT_(out)                                                                         \
    (REFL_REQUIRE_(REFL_OUT_TAG_(out) + _Generic((out), void *: 1, default: 0),                \
                   "refl: the output must point to a number or a string; pass a struct as refl_ref_of(T, pointer)"), \
     _Generic((out), refl_ref: refl_out_instance, default: refl_out_pointer)(REFL_OUT_TAG_(out), (out)))
// clang-format on

#endif

#endif
