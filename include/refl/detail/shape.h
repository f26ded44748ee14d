/// What the compiler can tell about a type, packed into 32-bit words. Not part of the API.
#ifndef REFL_DETAIL_SHAPE_H
#define REFL_DETAIL_SHAPE_H

#include <refl/detail/compiler.h>
#include <stdbool.h>
#include <stddef.h>

struct refl_type;
struct refl_value;

/// The arithmetic types: X(type, tag).
#define REFL_NUMBERS_(X)                   \
    X(bool, REFL_TAG_BOOL)                 \
    X(char, REFL_TAG_CHAR)                 \
    X(signed char, REFL_TAG_SCHAR)         \
    X(unsigned char, REFL_TAG_UCHAR)       \
    X(short, REFL_TAG_SHORT)               \
    X(unsigned short, REFL_TAG_USHORT)     \
    X(int, REFL_TAG_INT)                   \
    X(unsigned int, REFL_TAG_UINT)         \
    X(long, REFL_TAG_LONG)                 \
    X(unsigned long, REFL_TAG_ULONG)       \
    X(long long, REFL_TAG_LLONG)           \
    X(unsigned long long, REFL_TAG_ULLONG) \
    X(float, REFL_TAG_FLOAT)               \
    X(double, REFL_TAG_DOUBLE)             \
    X(long double, REFL_TAG_LDOUBLE)

#define REFL_TAG_ENUMERATOR_(type, tag) tag,
typedef enum refl_tag {
    REFL_TAG_NONE,
    REFL_NUMBERS_(REFL_TAG_ENUMERATOR_) REFL_TAG_STRING,
    REFL_TAG_TYPE,
    REFL_TAG_VALUE,
    REFL_TAG_VOID,
    REFL_TAG_COUNT,
    REFL_TAG_MASK = 31,
    REFL_TAG_POINTER = 32, ///< added for a pointer to the tagged type
    REFL_TAG_TO_CONST = 64 ///< added for a pointer to const
} refl_tag;

/// A shape is an offset, a word of these fields, an alignment, and the size of each array level.
enum {
    REFL_MAX_RANK = 4,
    REFL_SHAPE_CLASS_SHIFT = 8,
    REFL_SHAPE_RANK_SHIFT = 16,
    REFL_SHAPE_CONST = 1 << 20,
    REFL_SHAPE_ATOMIC = 1 << 21,
    REFL_SHAPE_FLEXIBLE = 1 << 22,
    REFL_SHAPE_DETAILED = 1 << 23, ///< the alignment and sizes follow; otherwise the tag says all
};

#ifndef __cplusplus

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define REFL_NUMBER_CASE_(type, tag) \
    type:                            \
    tag,
#define REFL_POINTER_CASES_(type, tag) \
    type * : REFL_TAG_POINTER | tag, type const * : REFL_TAG_POINTER | REFL_TAG_TO_CONST | tag,

#define REFL_NUMBER_TAG_(x) _Generic((x), REFL_NUMBERS_(REFL_NUMBER_CASE_) default : REFL_TAG_NONE)

#define REFL_TAG_(x) \
    _Generic((x), REFL_NUMBERS_(REFL_NUMBER_CASE_) REFL_NUMBERS_(REFL_POINTER_CASES_)         \
                      REFL_POINTER_CASES_(void, REFL_TAG_VOID)                                \
                          const struct refl_type *: REFL_TAG_TYPE, default: REFL_TAG_NONE)

/// Names T and its array levels `id##0` to `id##4`. A level that is no array repeats.
#define REFL_PEELED_(T) __typeof__(**REFL_CHOOSE(REFL_NOT_ARRAY(T), (T **)0, (T *)0))
#define REFL_SHAPE_TYPES_(id, T)                                            \
    typedef __typeof__(T) id##0;                                            \
    typedef REFL_PEELED_(id##0) id##1;                                      \
    typedef REFL_PEELED_(id##1) id##2;                                      \
    typedef REFL_PEELED_(id##2) id##3;                                      \
    typedef REFL_PEELED_(id##3) id##4;                                      \
    struct id##0                                                            \
    {                                                                       \
        char first;                                                         \
        id##0 last;                                                         \
    };                                                                      \
    enum {                                                                  \
        id##flexible = sizeof(struct id##0) == offsetof(struct id##0, last) \
    };                                                                      \
    _Static_assert(REFL_NOT_ARRAY(id##4), "refl: an array may have at most four dimensions");

/// The words of a shape. Sizes are stored plus one, so that no word is zero.
#define REFL_SHAPE_WORDS_(id)                                                           \
    REFL_SHAPE_DETAILED | REFL_TAG_(*(id##4 *)0) |                                      \
        REFL_CLASS_OF(*(id##4 *)0) << REFL_SHAPE_CLASS_SHIFT |                          \
        (4 - REFL_SAME_TYPE(id##0, id##4) - REFL_SAME_TYPE(id##1, id##4) -              \
         REFL_SAME_TYPE(id##2, id##4) - REFL_SAME_TYPE(id##3, id##4))                   \
            << REFL_SHAPE_RANK_SHIFT |                                                  \
        REFL_SAME_TYPE(id##4 *, const id##4 *) * REFL_SHAPE_CONST |                     \
        REFL_SAME_TYPE(const volatile id##4 *,                                          \
                       const volatile _Atomic REFL_DECAYED(*(id##4 *)0) *) *            \
            REFL_SHAPE_ATOMIC |                                                         \
        id##flexible * REFL_SHAPE_FLEXIBLE,                                             \
        _Alignof(id##4), sizeof(*REFL_CHOOSE(id##flexible, (char *)0, (id##0 *)0)) + 1, \
        sizeof(id##1) + 1, sizeof(id##2) + 1, sizeof(id##3) + 1, sizeof(id##4) + 1,

/// The type in which a default for T is kept. Numbers stay wide and text gets one more byte, so
/// that a default which does not fit can be noticed. A type is named by a string.
#define REFL_WIDE_(T) \
    __typeof__(*REFL_CHOOSE(                                                                  \
        REFL_IS_WIDENED_(REFL_NUMBER_TAG_(*(T *)0), sizeof(T)), (long double *)0,             \
        REFL_CHOOSE(REFL_SAME_TYPE(T, char[]), (char(*)[sizeof(T) + 1])0,                     \
                    _Generic(*(T *)0, char *: (const char **)0,                               \
                             const struct refl_type *: (const char **)0, default: (T *)0))))
// NOLINTEND(bugprone-macro-parentheses)

/// Where long double cannot hold every 64-bit integer, such a default keeps its own type.
#define REFL_IS_WIDENED_(tag, size) \
    ((tag) >= REFL_TAG_FLOAT || ((tag) != REFL_TAG_NONE && (size)*8 <= __LDBL_MANT_DIG__))

#endif

#endif
