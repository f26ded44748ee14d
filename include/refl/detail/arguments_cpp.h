/// arguments.h for C++, which has templates where C has _Generic. Not part of the API.
#ifndef REFL_DETAIL_ARGUMENTS_CPP_H
#define REFL_DETAIL_ARGUMENTS_CPP_H

#include <refl/detail/arguments.h>

extern "C++" {

template <class T> static inline refl_value refl_value_from(const T &x)
{
    if constexpr (std::is_same_v<T, bool>)
        return refl_value_bool(x);
    else if constexpr (std::is_same_v<T, long double>)
        return refl_value_builtin(REFL_TAG_LDOUBLE, &x);
    else if constexpr (std::is_floating_point_v<T>)
        return refl_value_double(static_cast<double>(x));
    else if constexpr (std::is_enum_v<T>)
        return refl_value_from(static_cast<std::underlying_type_t<T>>(x));
    else if constexpr (std::is_unsigned_v<T>)
        return refl_value_uint(x);
    else if constexpr (std::is_integral_v<T>)
        return refl_value_int(x);
    else if constexpr (std::is_same_v<T, refl_ref>)
        return refl_value_instance(x);
    else if constexpr (std::is_same_v<T, refl_value>)
        return x;
    else if constexpr (std::is_convertible_v<T, const char *>)
        return refl_value_string(x);
    else if constexpr (std::is_convertible_v<T, const refl_type *>)
        return refl_value_type(x);
    else if constexpr (std::is_convertible_v<T, const refl_value *>)
        return refl_value_at(x);
    else {
        static_assert(std::is_void_v<std::remove_pointer_t<T>>,
                      "refl: pass a struct or a pointer as refl_ref_of(T, pointer)");
        return refl_value_pointer(x);
    }
}

template <class T> static inline refl_out refl_out_from(T *out)
{
    constexpr unsigned tag = std::is_same_v<T, refl_ref>              ? +REFL_OUT_ADDRESS
                             : std::is_same_v<T, refl_value>          ? +REFL_TAG_VALUE
                             : std::is_convertible_v<T, const char *> ? +REFL_TAG_STRING
                                                                      : refl_tag_for<T>();
    static_assert(tag != REFL_TAG_NONE && tag <= REFL_OUT_ADDRESS,
                  "refl: pass a struct as refl_ref_of(T, pointer)");
    return refl_out_pointer(tag, out);
}

static inline refl_out refl_out_from(refl_ref out)
{
    return refl_out_instance(REFL_OUT_INSTANCE, out);
}

static inline refl_out refl_out_from(decltype(nullptr))
{
    return refl_out_pointer(REFL_TAG_NONE, nullptr);
}
}

#define REFL_VALUE_OF_(x) refl_value_from(x)
#define REFL_VALUE_AT_(x) (&static_cast<const refl_value &>(REFL_VALUE_OF_(x)))
#define REFL_OUT_(out) refl_out_from(out)

#endif
