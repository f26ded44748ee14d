/// How a declaration's body becomes a C type and its tables. Not part of the API.
///
/// A marker such as REFL_PROPERTY closes the parenthesis that the plain C before it is in, and
/// opens another. That turns a body of any length into a sequence of elements, (KIND, ...)(KIND,
/// ...), each ending in the plain C that follows it. Every pass walks the sequence and expands
/// KIND##PASS for each element:
///
///   LAYOUT  attributes that go after `struct`     FIELDS  the members of the data struct
///   BODY    the members themselves                VALUES  their initialisers
///   SHADOW  a copy that exposes misplaced markers WORDS   the numbers that records take
///   CALLS   typed calls of the user's code        TEXT    the records
///   CHECKS  helper types and static assertions
#ifndef REFL_DETAIL_ELEMENTS_H
#define REFL_DETAIL_ELEMENTS_H

#include <refl/detail/preprocessor.h>
#include <refl/type.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// Two macros that name each other walk the sequence; pasting END onto the last name removes it.
#define REFL_WALK_(...) REFL_WALK_NOW_(__VA_ARGS__)
#define REFL_WALK_NOW_(...) __VA_ARGS__##END
#define REFL_LAYOUT_A_(kind, ...) kind##LAYOUT(__VA_ARGS__) REFL_LAYOUT_B_
#define REFL_LAYOUT_B_(kind, ...) kind##LAYOUT(__VA_ARGS__) REFL_LAYOUT_A_
#define REFL_LAYOUT_A_END
#define REFL_LAYOUT_B_END
#define REFL_BODY_A_(kind, ...) kind##BODY(__VA_ARGS__) REFL_BODY_B_
#define REFL_BODY_B_(kind, ...) kind##BODY(__VA_ARGS__) REFL_BODY_A_
#define REFL_BODY_A_END
#define REFL_BODY_B_END
#define REFL_SHADOW_A_(kind, ...) kind##SHADOW(__VA_ARGS__) REFL_SHADOW_B_
#define REFL_SHADOW_B_(kind, ...) kind##SHADOW(__VA_ARGS__) REFL_SHADOW_A_
#define REFL_SHADOW_A_END
#define REFL_SHADOW_B_END
#define REFL_CALLS_A_(kind, ...) kind##CALLS(__VA_ARGS__) REFL_CALLS_B_
#define REFL_CALLS_B_(kind, ...) kind##CALLS(__VA_ARGS__) REFL_CALLS_A_
#define REFL_CALLS_A_END
#define REFL_CALLS_B_END
#define REFL_CHECKS_A_(kind, ...) kind##CHECKS(__VA_ARGS__) REFL_CHECKS_B_
#define REFL_CHECKS_B_(kind, ...) kind##CHECKS(__VA_ARGS__) REFL_CHECKS_A_
#define REFL_CHECKS_A_END
#define REFL_CHECKS_B_END
#define REFL_FIELDS_A_(kind, ...) kind##FIELDS(__VA_ARGS__) REFL_FIELDS_B_
#define REFL_FIELDS_B_(kind, ...) kind##FIELDS(__VA_ARGS__) REFL_FIELDS_A_
#define REFL_FIELDS_A_END
#define REFL_FIELDS_B_END
#define REFL_VALUES_A_(kind, ...) kind##VALUES(__VA_ARGS__) REFL_VALUES_B_
#define REFL_VALUES_B_(kind, ...) kind##VALUES(__VA_ARGS__) REFL_VALUES_A_
#define REFL_VALUES_A_END
#define REFL_VALUES_B_END
#define REFL_WORDS_A_(kind, ...) kind##WORDS(__VA_ARGS__) REFL_WORDS_B_
#define REFL_WORDS_B_(kind, ...) kind##WORDS(__VA_ARGS__) REFL_WORDS_A_
#define REFL_WORDS_A_END
#define REFL_WORDS_B_END
#define REFL_TEXT_A_(kind, ...) kind##TEXT(__VA_ARGS__) REFL_TEXT_B_
#define REFL_TEXT_B_(kind, ...) kind##TEXT(__VA_ARGS__) REFL_TEXT_A_
#define REFL_TEXT_A_END
#define REFL_TEXT_B_END

/// Plain C at the start of a body.
#define REFL_PLAIN_BODY(...) __VA_ARGS__
#define REFL_PLAIN_SHADOW(...) __VA_ARGS__
#define REFL_PLAIN_TEXT(...) REFL_RECORD_ "." #__VA_ARGS__
#define REFL_PLAIN_LAYOUT(...)
#define REFL_PLAIN_CALLS(...)
#define REFL_PLAIN_CHECKS(...)
#define REFL_PLAIN_FIELDS(...)
#define REFL_PLAIN_VALUES(...)
#define REFL_PLAIN_WORDS(...)

/// A member of any type.
#define REFL_MEMBER_BODY(id, type, name, label, ...) __typeof__(type) name __VA_ARGS__
#define REFL_MEMBER_SHADOW(id, type, name, label, ...) \
    char id##_is_in_a_named_nested_struct, name __VA_ARGS__
#define REFL_MEMBER_CALLS(id, type, name, ...) \
    _Static_assert(offsetof(struct refl_shadow, name) - \
                   offsetof(struct refl_shadow, id##_is_in_a_named_nested_struct) <= \
               __alignof__(((struct refl_shadow *)0)->name), \
                   "refl: brackets go with the type, as in REFL_PROPERTY(char[32], name)");
#define REFL_MEMBER_CHECKS(id, type, name, ...) \
    REFL_SCALAR_CHECKS(id, type, name, ) REFL_SHAPE_TYPES_(id, ((refl_self *)0)->name)
#define REFL_MEMBER_WORDS(id, type, name, ...) offsetof(refl_self, name) + 1, REFL_SHAPE_WORDS_(id)
#define REFL_MEMBER_TEXT(id, type, name, label, ...) \
    REFL_RECORD_ "M" label REFL_FIELD_ #type REFL_FIELD_ #__VA_ARGS__
#define REFL_MEMBER_LAYOUT(...)
#define REFL_MEMBER_FIELDS(...)
#define REFL_MEMBER_VALUES(...)

/// A member whose type is one well-known word, which says all that a shape would.
#define REFL_SCALAR_BODY REFL_MEMBER_BODY
#define REFL_SCALAR_SHADOW REFL_MEMBER_SHADOW
#define REFL_SCALAR_CALLS REFL_MEMBER_CALLS
#define REFL_SCALAR_CHECKS(id, type, name, ...) \
    _Static_assert(REFL_SAME_TYPE(type, __typeof__(((refl_self *)0)->name)), \
                   "refl: member " #name " does not have type " #type "; any brackets go with the type");
#define REFL_SCALAR_WORDS(id, type, name, ...) offsetof(refl_self, name) + 1, \
    REFL_SAME_TYPE(__typeof__(&((refl_self *)0)->name), const type *) ? REFL_SHAPE_CONST : 1,
#define REFL_SCALAR_TEXT REFL_MEMBER_TEXT
#define REFL_SCALAR_LAYOUT(...)
#define REFL_SCALAR_FIELDS(...)
#define REFL_SCALAR_VALUES(...)

/// A bit-field. It has no offset, so the library finds it by reading it from probe instances.
#define REFL_BITS_BODY(id, type, name, label, width, ...) __typeof__(type) name : width __VA_ARGS__
#define REFL_BITS_SHADOW(id, type, name, label, width, ...) REFL_MEMBER_SHADOW(id, type, name, label, __VA_ARGS__)
#define REFL_BITS_CALLS(id, type, name, ...) REFL_MEMBER_CALLS(id, type, name, ) REFL_READ_BITS_(id, type, name, )
#define REFL_READ_BITS_(id, type, name, ...) \
    if (refl_which-- == 0) return *(uint64_t *)refl_a = (uint64_t)refl_it->name, REFL_OK;
#define REFL_BITS_CHECKS(id, type, ...) struct refl_dispatches; REFL_SHAPE_TYPES_(id, type)
#define REFL_BITS_WORDS(id, type, name, label, width, ...) (width) + 1, REFL_SHAPE_WORDS_(id)
#define REFL_BITS_TEXT(id, type, name, label, width, ...) \
    REFL_RECORD_ "W" label REFL_FIELD_ #type REFL_FIELD_ #__VA_ARGS__
#define REFL_BITS_LAYOUT(...)
#define REFL_BITS_FIELDS(...)
#define REFL_BITS_VALUES(...)

/// A property without storage.
#define REFL_VIRTUAL_BODY(id, type, label, ...) REFL_STATIC_ASSERT(1, "") __VA_ARGS__
#define REFL_VIRTUAL_SHADOW REFL_VIRTUAL_BODY
#define REFL_VIRTUAL_CHECKS(id, type, ...) REFL_SHAPE_TYPES_(id, type)
#define REFL_VIRTUAL_WORDS(id, ...) 1, REFL_SHAPE_WORDS_(id)
#define REFL_VIRTUAL_TEXT(id, type, label, ...) \
    REFL_RECORD_ "V" label REFL_FIELD_ #type REFL_FIELD_ #__VA_ARGS__
#define REFL_VIRTUAL_LAYOUT(...)
#define REFL_VIRTUAL_CALLS(...)
#define REFL_VIRTUAL_FIELDS(...)
#define REFL_VIRTUAL_VALUES(...)

/// What a container holds. It may be incomplete still, so only a pointer to it is examined.
#define REFL_HELD_WORDS(type, ...) 1, REFL_SHAPE_DETAILED | REFL_TAG_((__typeof__(type) *)0),
#define REFL_HELD_TEXT(type, ...) REFL_RECORD_ "H_" REFL_FIELD_ #type
#define REFL_HELD_LAYOUT(...)
#define REFL_HELD_BODY(...)
#define REFL_HELD_SHADOW(...)
#define REFL_HELD_CALLS(...)
#define REFL_HELD_CHECKS(...)
#define REFL_HELD_FIELDS(...)
#define REFL_HELD_VALUES(...)

/// An enum's constant, in three words of 22 bits.
#define REFL_CONSTANT_BODY(name, label, ...) name __VA_ARGS__
#define REFL_CONSTANT_WORDS(name, ...) (uint32_t)((uint64_t)(name) >> 44) + 1, \
    (uint32_t)((uint64_t)(name) >> 22 & 0x3FFFFF) + 1, (uint32_t)((uint64_t)(name) & 0x3FFFFF) + 1,
#define REFL_CONSTANT_TEXT(name, label, ...) REFL_RECORD_ "C" label
#define REFL_CONSTANT_LAYOUT(...)
#define REFL_CONSTANT_SHADOW(...)
#define REFL_CONSTANT_CALLS(...)
#define REFL_CONSTANT_CHECKS(...)
#define REFL_CONSTANT_FIELDS(...)
#define REFL_CONSTANT_VALUES(...)

/// The type itself, which takes the attributes before it.
#define REFL_SELF_BODY(...) REFL_STATIC_ASSERT(1, "") __VA_ARGS__
#define REFL_SELF_SHADOW REFL_SELF_BODY
#define REFL_SELF_TEXT(...) REFL_RECORD_ "T" REFL_PLAIN_TEXT(__VA_ARGS__)
#define REFL_SELF_LAYOUT(...)
#define REFL_SELF_CALLS(...)
#define REFL_SELF_CHECKS(...)
#define REFL_SELF_FIELDS(...)
#define REFL_SELF_VALUES(...)
#define REFL_SELF_WORDS(...)

/// An attribute that is only text.
#define REFL_NOTE_TEXT(id, type, text) text
#define REFL_NOTE_LAYOUT(...)
#define REFL_NOTE_BODY(...)
#define REFL_NOTE_SHADOW(...)
#define REFL_NOTE_CALLS(...)
#define REFL_NOTE_CHECKS(...)
#define REFL_NOTE_FIELDS(...)
#define REFL_NOTE_VALUES(...)
#define REFL_NOTE_WORDS(...)

/// An attribute with text and two numbers, which are stored plus one.
#define REFL_NUMBERED_CHECKS(id, type, text, first, ...) \
    if ((text)[1] == REFL_NOTE_FLAGS && (first) & REFL_FLAG_OWNED && !REFL_SAME_TYPE(type, char *)) \
        refl_link_composites();
#define REFL_NUMBERED_WORDS(id, type, text, first, second) (uint32_t)(first) + 1, (uint32_t)(second) + 1,
#define REFL_NUMBERED_TEXT(id, type, text, ...) text
#define REFL_NUMBERED_LAYOUT(...)
#define REFL_NUMBERED_BODY(...)
#define REFL_NUMBERED_SHADOW(...)
#define REFL_NUMBERED_CALLS(...)
#define REFL_NUMBERED_FIELDS(...)
#define REFL_NUMBERED_VALUES(...)

/// An attribute with text and a value. FIELD(type) gives the value's type.
#define REFL_DATA_CHECKS(id, type, text, ...) \
    if ((text)[1] == REFL_NOTE_WHEN || (text)[1] == REFL_NOTE_CONTAINER) refl_link_composites();
#define REFL_DATA_FIELDS(id, type, text, FIELD, ...) FIELD(__typeof__(type)) id;
#define REFL_DATA_VALUES(id, type, text, FIELD, ...) .id = __VA_ARGS__,
#define REFL_DATA_WORDS(id, ...) offsetof(struct refl_data, id) + 1, sizeof refl_data.id + 1,
#define REFL_DATA_TEXT(id, type, text, ...) text
#define REFL_DATA_LAYOUT(...)
#define REFL_DATA_BODY(...)
#define REFL_DATA_SHADOW(...)
#define REFL_DATA_CALLS(...)

/// An attribute that calls the user's code: CALL(type, function), on `refl_it` and `refl_a`.
#define REFL_HOOK_CALLS(id, type, hook, CALL, function) \
    if (refl_which-- == 0) return REFL_STATUS_OF_(CALL(__typeof__(type), function));
#define REFL_HOOK_CHECKS(...) struct refl_dispatches; refl_link_composites();
#define REFL_HOOK_WORDS(id, type, hook, ...) hook + 1, 1,
#define REFL_HOOK_TEXT(id, type, hook, CALL, function) REFL_RECORD_ "h" #function
#define REFL_HOOK_LAYOUT(...)
#define REFL_HOOK_BODY(...)
#define REFL_HOOK_SHADOW(...)
#define REFL_HOOK_FIELDS(...)
#define REFL_HOOK_VALUES(...)

/// An attribute that changes the layout.
#define REFL_LAID_LAYOUT(id, type, ...) __attribute__((__VA_ARGS__))
#define REFL_LAID_TEXT(...) REFL_RECORD_ "L"
#define REFL_LAID_BODY(...)
#define REFL_LAID_SHADOW(...)
#define REFL_LAID_CALLS(...)
#define REFL_LAID_CHECKS(...)
#define REFL_LAID_FIELDS(...)
#define REFL_LAID_VALUES(...)
#define REFL_LAID_WORDS(...)

/// A static assertion.
#define REFL_CHECK_CHECKS(id, type, condition, message) _Static_assert(condition, message);
#define REFL_CHECK_LAYOUT(...)
#define REFL_CHECK_BODY(...)
#define REFL_CHECK_SHADOW(...)
#define REFL_CHECK_CALLS(...)
#define REFL_CHECK_FIELDS(...)
#define REFL_CHECK_VALUES(...)
#define REFL_CHECK_WORDS(...)
#define REFL_CHECK_TEXT(...)

/// An enum's body is a list, where a struct's is a series of declarations.
#define REFL_LIST_A_(kind, ...) kind##LIST(__VA_ARGS__) REFL_LIST_B_
#define REFL_LIST_B_(kind, ...) kind##LIST(__VA_ARGS__) REFL_LIST_A_
#define REFL_LIST_A_END
#define REFL_LIST_B_END
#define REFL_PLAIN_LIST(...) __VA_ARGS__
#define REFL_CONSTANT_LIST REFL_CONSTANT_BODY
/// Drops the comma after REFL_TYPE(...).
#define REFL_SELF_LIST(before_comma, ...) before_comma __VA_ARGS__
#define REFL_NOTE_LIST(...)
#define REFL_NUMBERED_LIST(...)
#define REFL_HOOK_LIST(...)
#define REFL_LAID_LIST(...)
#define REFL_CHECK_LIST(...)
#define REFL_DATA_LIST(...)

/// A hook may return nothing, a bool (true for success) or a status.
#define REFL_RESULT_OF_(call) REFL_CHOOSE(REFL_SAME_TYPE(__typeof__(call), void), ((void)(call), 0), call)
#define REFL_STATUS_OF_(call) \
    REFL_CHOOSE(REFL_SAME_TYPE(__typeof__(call), bool), \
                REFL_RESULT_OF_(call) ? REFL_OK : REFL_ERROR_REJECTED, (refl_status)REFL_RESULT_OF_(call))

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
