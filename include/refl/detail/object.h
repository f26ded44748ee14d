/// The inline parts of object.h. Not part of the API.
#ifndef REFL_DETAIL_OBJECT_H
#define REFL_DETAIL_OBJECT_H

#include <refl/object.h>

REFL_BEGIN_DECLARATIONS

REFL_INLINE const refl_home *refl_home_of(const void *object)
{
    return object ? ((const refl_object *)object)->detail.home : NULL;
}

REFL_INLINE refl_world *refl_world_of(const void *object)
{
    const refl_home *home = refl_home_of(object);
    return home ? home->world : NULL;
}

REFL_INLINE const refl_type *refl_object_type(const void *object)
{
    const refl_home *home = refl_home_of(object);
    return home ? home->type : NULL;
}

REFL_INLINE refl_ref refl_object_ref(const void *object)
{
    return refl_ref_from(refl_object_type(object), object);
}

REFL_INLINE refl_value refl_object_value(const void *object)
{
    return object ? refl_value_instance(refl_object_ref(object)) : refl_value_blank(REFL_VALUE_NIL);
}

REFL_COLD void refl_record_bad_cast(const refl_type *type, const void *object);

REFL_INLINE void *refl_cast_to(const refl_type *type, const void *object)
{
    if (REFL_LIKELY(refl_is_a(refl_object_type(object), type)))
        return (void *)(uintptr_t)object;
    if (object)
        refl_record_bad_cast(type, object);
    return NULL;
}

/// Does nothing, in the file that describes refl_object and refl_id: a call to it links that file.
void refl_link_objects(void);

REFL_END_DECLARATIONS

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

#define REFL_CALL_WITH_EVENT_(type, f) f(refl_it, *(const int *)refl_a)

/// Lets REFL_WITH_VALUES_ call a function with more leading arguments, as `(function, leading...)`.
#define REFL_SPREAD_(call, ...) REFL_SPREAD_NOW_(REFL_OPEN_ call, __VA_ARGS__)
#define REFL_SPREAD_NOW_(...) REFL_SPREAD_CALL_(__VA_ARGS__)
#define REFL_SPREAD_CALL_(function, ...) function(__VA_ARGS__)

/// A base that is refl_object, and a property that is a refl_id, are members that make that call.
#define REFL_BASE_IS_refl_object , REFL_LINKING_
#define REFL_WORD_refl_id(found) , REFL_LINKING_, REFL_NOTHING_
#define REFL_LINKING_CHECKS(...) REFL_MEMBER_CHECKS(__VA_ARGS__) refl_link_objects();
#define REFL_LINKING_LAYOUT REFL_MEMBER_LAYOUT
#define REFL_LINKING_BODY REFL_MEMBER_BODY
#define REFL_LINKING_SHADOW REFL_MEMBER_SHADOW
#define REFL_LINKING_CALLS REFL_MEMBER_CALLS
#define REFL_LINKING_FOREIGN REFL_MEMBER_FOREIGN
#define REFL_LINKING_FIELDS REFL_MEMBER_FIELDS
#define REFL_LINKING_VALUES REFL_MEMBER_VALUES
#define REFL_LINKING_WORDS REFL_MEMBER_WORDS
#define REFL_LINKING_TEXT REFL_MEMBER_TEXT

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
