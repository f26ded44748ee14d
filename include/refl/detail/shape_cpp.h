/// The shapes of shape.h for C++, which has templates where C has _Generic. Not part of the API.
#ifndef REFL_DETAIL_SHAPE_CPP_H
#define REFL_DETAIL_SHAPE_CPP_H

#include <refl/detail/shape.h>

extern "C++" {

#include <type_traits>

template <class Qualified> constexpr uint32_t refl_tag_for()
{
    using T = std::remove_cv_t<Qualified>;
    using Target = std::remove_pointer_t<T>;
    if constexpr (std::is_enum_v<T>) {
        return refl_tag_for<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, const refl_type *>) {
        return REFL_TAG_TYPE;
    } else if constexpr (std::is_pointer_v<T> && !std::is_pointer_v<Target>) {
        constexpr uint32_t tag = refl_tag_for<Target>();
        return tag ? tag | REFL_TAG_POINTER | (std::is_const_v<Target> ? REFL_TAG_TO_CONST : 0) : 0;
    } else {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFL_TAG_IF_SAME_(type, tag) std::is_same_v<T, type> ? tag:
        return REFL_NUMBERS_(REFL_TAG_IF_SAME_) std::is_void_v<T> ? REFL_TAG_VOID : REFL_TAG_NONE;
    }
}

template <class T> struct refl_shape_for {
    using T1 = std::remove_extent_t<T>;
    using T2 = std::remove_extent_t<T1>;
    using T3 = std::remove_extent_t<T2>;
    using T4 = std::remove_extent_t<T3>;
    static constexpr uint32_t category = std::is_pointer_v<T4> ? REFL_CLASS_POINTER : 0;
    static constexpr uint32_t words[] = {REFL_SHAPE_DETAILED | refl_tag_for<T4>() |
                                             category << REFL_SHAPE_CLASS_SHIFT |
                                             std::rank_v<T> << REFL_SHAPE_RANK_SHIFT,
                                         alignof(T4),
                                         sizeof(T) + 1,
                                         sizeof(T1) + 1,
                                         sizeof(T2) + 1,
                                         sizeof(T3) + 1,
                                         sizeof(T4) + 1};
};
}

#endif
