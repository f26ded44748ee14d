/// How a list of parameters becomes a prototype, a struct and its tables. Not part of the API.
///
/// A list holds REFL_PARAM items and the function's own attributes in any order, and always ends in
/// an empty argument.
#ifndef REFL_DETAIL_SIGNATURE_H
#define REFL_DETAIL_SIGNATURE_H

#include <refl/detail/for.h>
#include <refl/detail/tables.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// Expands M(REFL_PARAM_, kind, type, label, name, attributes..., ) for each parameter.
#define REFL_PARAMS_(M, ...) REFL_FOR_(REFL_IF_PARAM_, M, __VA_ARGS__)
#define REFL_IF_PARAM_(M, n, item) REFL_SECOND_(REFL_ITEM_PROBE_ item, REFL_NOTHING_, )(M, item)
#define REFL_ITEM_PROBE_(kind, ...) kind##FOUND
#define REFL_PARAM_FOUND , REFL_TAKE_PARAM_,
#define REFL_TAKE_PARAM_(M, item) M item

/// The elements of the attributes that belong to the function, for a result of that type.
#define REFL_OWN_ATTRIBUTES_(type, ...) REFL_FOR_(REFL_IF_ATTRIBUTE_, type, __VA_ARGS__)
#define REFL_IF_ATTRIBUTE_(type, n, item) \
    REFL_SECOND_(REFL_ATTRIBUTE_PROBE_ item, REFL_ATTRIBUTE_, )(type, item)
#define REFL_ATTRIBUTE_PROBE_(kind, ...) kind##SKIPPED
#define REFL_PARAM_SKIPPED , REFL_NOTHING_,

/// What goes between the parentheses of a prototype or a call. `SELF` is `(, something)` or `()`.
#define REFL_DECLARED_(SELF, ...) REFL_LIST_OR_((void), ~ REFL_OPEN_ SELF REFL_PARAMS_(REFL_DECLARE_ONE_, __VA_ARGS__))
#define REFL_PASSING_(M, SELF, ...) REFL_LIST_OR_((), ~ REFL_OPEN_ SELF REFL_PARAMS_(M, __VA_ARGS__))
#define REFL_DECLARE_ONE_(_, kind, type, label, name, ...) , __typeof__(type) name
#define REFL_BY_NAME_(_, kind, type, label, name, ...) , name
#define REFL_FROM_PACK_(_, kind, type, label, name, ...) , refl_pack->name

/// Drops the leading `~,` of a list, and gives `empty` if there is only the `~`.
#define REFL_LIST_OR_(empty, ...) \
    REFL_PICK_LIST_(REFL_SECOND_(__VA_ARGS__, (), ))(empty, __VA_ARGS__)
#define REFL_PICK_LIST_(first) REFL_SECOND_(REFL_NO_ITEMS_ first, REFL_AFTER_TILDE_, )
#define REFL_NO_ITEMS_() , REFL_INSTEAD_,
#define REFL_INSTEAD_(empty, ...) REFL_OPEN_ empty
#define REFL_AFTER_TILDE_(empty, tilde, ...) __VA_ARGS__

#ifdef __cplusplus
#define REFL_SIGNATURE_(...)
#else

/// The type in which an argument arrives: without qualifiers, and a pointer for an array.
#define REFL_ARRIVING_(type) REFL_DECAYED(*(__typeof__(type) *)0)

/// Defines `struct id##_pack`, which has a member for each parameter, and passes its tables to
/// `enlist`, which has refl_register's parameters. `name` is a string. The list's own attributes
/// go to the struct's descriptor.
#define REFL_SIGNATURE_(id, enlist, name, ...) REFL_SIGNATURE_NOW_(id, enlist, name, __VA_ARGS__)
#define REFL_SIGNATURE_NOW_(id, enlist, name, ...) \
    REFL_PACK_(id, __VA_ARGS__) \
    REFL_PACK_TABLES_(id, enlist, name, REFL_OWN_ATTRIBUTES_(int, __VA_ARGS__) (REFL_SELF_, ), __VA_ARGS__)

#define REFL_PACK_(id, ...) __extension__ struct id##_pack { REFL_PARAMS_(REFL_PACK_MEMBER_, __VA_ARGS__) };
#define REFL_PACK_MEMBER_(_, kind, type, label, name, ...) REFL_ARRIVING_(type) name;
#define REFL_PACK_TABLES_(id, enlist, name, last, ...) \
    REFL_TABLES_(id, enlist, "S" name, struct id##_pack, REFL_FOREIGN_, \
                 REFL_PARAMS_(REFL_PARAM_ELEMENTS_, __VA_ARGS__) last)
#define REFL_PARAM_ELEMENTS_(_, kind, type, label, name, ...) \
    REFL_ATTRIBUTES_(REFL_ARRIVING_(type), __VA_ARGS__) (kind, REFL_UNIQUE_, type, name, label, )

/// A parameter of any type. Unlike a member, it may arrive as another type than it is spelt with.
#define REFL_PASSED_CHECKS(id, type, name, ...) REFL_SHAPE_TYPES_(id, ((refl_self *)0)->name)
#define REFL_PASSED_WORDS REFL_MEMBER_WORDS
#define REFL_PASSED_TEXT REFL_MEMBER_TEXT
#define REFL_PASSED_CALLS(...)
#define REFL_PASSED_FIELDS(...)
#define REFL_PASSED_VALUES(...)

/// A function's tables hold two declarations, with a NUL between their texts: the parameters, and a
/// struct whose one member is the result and has the function's attributes. It is empty for void.
#define REFL_RESULT_ELEMENTS_(name, R, ...) \
    (REFL_BREAK_, name, R) REFL_OWN_ATTRIBUTES_(REFL_STORED_(R), __VA_ARGS__) (REFL_RETURNED_, REFL_UNIQUE_, R)
#define REFL_IS_VOID_(R) REFL_SAME_TYPE(R, void)
#define REFL_STORED_(R) REFL_DECAYED(*REFL_CHOOSE(REFL_IS_VOID_(R), (char *)0, (__typeof__(R) *)0))
#define REFL_BREAK_TEXT(name, R) "\0" "S" name
#define REFL_BREAK_WORDS(name, R) \
    !REFL_IS_VOID_(R) * sizeof(REFL_STORED_(R)) + 1, _Alignof(REFL_STORED_(R)), 1,
#define REFL_BREAK_CALLS(...)
#define REFL_BREAK_CHECKS(...)
#define REFL_BREAK_FIELDS(...)
#define REFL_BREAK_VALUES(...)
#define REFL_RETURNED_CHECKS(id, R) REFL_SHAPE_TYPES_(id, REFL_STORED_(R))
#define REFL_RETURNED_WORDS(id, R) REFL_VIRTUAL_WORDS(id, )
#define REFL_RETURNED_TEXT(id, R) REFL_VIRTUAL_TEXT(id, R, "_result", )
#define REFL_RETURNED_CALLS(...)
#define REFL_RETURNED_FIELDS(...)
#define REFL_RETURNED_VALUES(...)

#endif

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
