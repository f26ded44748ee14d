/// Puts the passes of elements.h together into whole declarations. Not part of the API.
#ifndef REFL_DETAIL_TABLES_H
#define REFL_DETAIL_TABLES_H

#include <refl/detail/elements.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// Ends a declaration so that it needs its semicolon and takes no trailing attribute, which the
/// compiler would ignore.
#define REFL_END_ REFL_STATIC_ASSERT(1, "")

#define REFL_STRUCT_(T, ...)                                                          \
    typedef struct T T;                                                               \
    __extension__ struct REFL_WALK_(REFL_LAYOUT_A_ __VA_ARGS__) T {                   \
        REFL_WALK_(REFL_BODY_A_ __VA_ARGS__)                                          \
    };                                                                                \
    REFL_TABLES_(REFL_UNIQUE_, refl_register, "S" #T, T, REFL_OWN_, __VA_ARGS__) REFL_END_

#define REFL_ENUM_(head, T, ...)                                                      \
    __extension__ typedef enum REFL_WALK_(REFL_LAYOUT_A_ __VA_ARGS__) T {             \
        REFL_WALK_(REFL_LIST_A_ __VA_ARGS__)                                          \
    } T;                                                                              \
    REFL_DESCRIBE_(head, T, __VA_ARGS__)

#define REFL_DESCRIBE_(head, T, ...) \
    REFL_TABLES_(REFL_UNIQUE_, refl_register, head #T, T, REFL_FOREIGN_, __VA_ARGS__) REFL_END_

/// The markers of a foreign struct are checked against the real members instead of a shadow.
#define REFL_OWN_(...)                                                   \
    struct refl_shadow { char refl_first; REFL_WALK_(REFL_SHADOW_A_ __VA_ARGS__) }; \
    REFL_WALK_(REFL_CALLS_A_ __VA_ARGS__)
#define REFL_FOREIGN_(...) REFL_WALK_(REFL_FOREIGN_A_ __VA_ARGS__)
#define REFL_FOREIGN_A_(kind, ...) REFL_SECOND_(kind##FOREIGN, kind##CALLS, )(__VA_ARGS__) REFL_FOREIGN_B_
#define REFL_FOREIGN_B_(kind, ...) REFL_SECOND_(kind##FOREIGN, kind##CALLS, )(__VA_ARGS__) REFL_FOREIGN_A_
#define REFL_FOREIGN_A_END
#define REFL_FOREIGN_B_END
#define REFL_MEMBER_FOREIGN , REFL_NOTHING_
#define REFL_SCALAR_FOREIGN , REFL_NOTHING_
#define REFL_BITS_FOREIGN , REFL_READ_BITS_

#ifdef __cplusplus
#define REFL_TABLES_(...)
#else

/// An element that needs the dispatcher declares this tag again, which makes it another type.
typedef struct refl_dispatches *refl_no_dispatch;

/// Defines the tables of T and passes them to `enlist`, which has refl_register's parameters. They
/// sit in functions so that the elements can name T.
#define REFL_TABLES_(...) REFL_TABLES_NOW_(__VA_ARGS__)
#define REFL_TABLES_NOW_(id, enlist, head, T, CALLS, ...)                                           \
    REFL_BEGIN_GENERATED                                                                            \
    __extension__ REFL_UNUSED static inline refl_status id##_dispatch(                              \
        REFL_UNUSED uintptr_t refl_which, void *refl_instance, REFL_UNUSED void *refl_a)            \
    {                                                                                               \
        REFL_UNUSED __typeof__(T) *refl_it = refl_instance;                                         \
        CALLS(__VA_ARGS__)                                                                          \
        return REFL_OK;                                                                             \
    }                                                                                               \
    REFL_ORDERED_CONSTRUCTOR(id##_register)                                                         \
    {                                                                                               \
        typedef __typeof__(T) refl_self;                                                            \
        _Static_assert(sizeof(refl_self) < INT32_MAX, "refl: a type must be smaller than 2 GiB");   \
        REFL_WALK_(REFL_CHECKS_A_ __VA_ARGS__)                                                      \
        enum { refl_calls = !REFL_SAME_TYPE(struct refl_dispatches *, refl_no_dispatch) };          \
        static const struct refl_data {                                                             \
            refl_dispatch *dispatch;                                                                \
            REFL_WALK_(REFL_FIELDS_A_ __VA_ARGS__)                                                  \
        } refl_data = {.dispatch = REFL_CHOOSE(refl_calls, id##_dispatch, NULL),                    \
                       REFL_WALK_(REFL_VALUES_A_ __VA_ARGS__)};                                     \
        static const uint32_t refl_words[] REFL_MERGED = {                                          \
            sizeof(refl_self) + 1, _Alignof(refl_self), REFL_NUMBER_TAG_(*(refl_self *)0) + 1,      \
            REFL_WALK_(REFL_WORDS_A_ __VA_ARGS__) 0};                                               \
        static refl_node refl_node;                                                                 \
        enlist(&refl_node, &refl_this_file, head REFL_WALK_(REFL_TEXT_A_ __VA_ARGS__), refl_words,  \
               REFL_CHOOSE(refl_calls || sizeof refl_data > sizeof(void *), &refl_data, NULL),      \
               __FILE__);                                                                           \
    }                                                                                               \
    REFL_END_GENERATED

#endif

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
