/// Assertions that compare a descriptor with what the compiler says.
#ifndef REFL_TESTS_CORE_LAYOUT_H
#define REFL_TESTS_CORE_LAYOUT_H

#include "support/testing.h"

/// The property of T with that name, which must exist.
#define property_of(T, name) existing_property(refl_typeof(T), name, __FILE__, __LINE__)
#define type_of(T, name) refl_property_type(property_of(T, name))

static inline const refl_property *existing_property(const refl_type *type, const char *name,
                                                     const char *file, int line)
{
    check_status(type ? REFL_OK : refl_last_error()->code, REFL_OK, NULL, file, line);
    const refl_property *property = refl_find_property(type, name);
    _assert_true(property != NULL, name, file, line);
    return property;
}

#define assert_member(T, member, its_kind)                                         \
    do {                                                                           \
        assert_int_equal(property_of(T, #member)->offset, offsetof(T, member));    \
        assert_int_equal(property_of(T, #member)->size, sizeof(((T *)0)->member)); \
        assert_int_equal(type_of(T, #member)->size, sizeof(((T *)0)->member));     \
        assert_int_equal(type_of(T, #member)->kind, its_kind);                     \
        assert_int_equal(property_of(T, #member)->kind, its_kind);                 \
    } while (0)

/// Asserts that T is laid out as `Plain`, and that its descriptor says so.
#define assert_layout(T, Plain)                                   \
    do {                                                          \
        assert_int_equal(sizeof(T), sizeof(Plain));               \
        assert_int_equal(_Alignof(T), _Alignof(Plain));           \
        assert_non_null(refl_typeof(T));                          \
        assert_int_equal(refl_typeof(T)->size, sizeof(Plain));    \
        assert_int_equal(refl_typeof(T)->align, _Alignof(Plain)); \
    } while (0)

/// Asserts what refl_get_text gives.
#define assert_text(ref, key, expected)             \
    do {                                            \
        refl_buffer text_ = {0};                    \
        assert_ok(refl_get_text(ref, key, &text_)); \
        assert_string_equal(text_.data, expected);  \
        refl_buffer_free(&text_);                   \
    } while (0)

#endif
