/// The macros that declare reflected types.
///
/// A declaration defines the C type exactly as plain C would, and registers it before main without
/// allocating. It may stand at file scope in a header or a source file. In C++ it defines only the
/// type, and the descriptor comes from a C file that has the same declaration.
///
/// The library owns the descriptor, which any thread may use. A mistake fails to compile, or gives
/// REFL_ERROR_DECLARATION when the type is first used; see refl_check_types.
#ifndef REFL_DECLARE_H
#define REFL_DECLARE_H

#include <refl/attributes.h>
#include <refl/detail/tables.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// Declares `struct T` and `T`. The body is plain C with markers among it.
#define REFL_STRUCT(T, ...) REFL_STRUCT_(T, (REFL_PLAIN_, __VA_ARGS__))

/// Declares `enum T` and `T`. The constants of REFL_FLAGS are bits that combine.
#define REFL_ENUM(T, ...) REFL_ENUM_("E", T, (REFL_PLAIN_, __VA_ARGS__))
#define REFL_FLAGS(T, ...) REFL_ENUM_("F", T, (REFL_PLAIN_, __VA_ARGS__))

/// Reflect a struct, union or enum that is declared already. The body lists any of its members, and
/// one whose type differs from the real member's does not compile.
#define REFL_DESCRIBE_STRUCT(T, ...) REFL_DESCRIBE_("D", T, (REFL_PLAIN_, __VA_ARGS__))
#define REFL_DESCRIBE_ENUM(T, ...) REFL_DESCRIBE_("E", T, (REFL_PLAIN_, __VA_ARGS__))
#define REFL_DESCRIBE_FLAGS(T, ...) REFL_DESCRIBE_("F", T, (REFL_PLAIN_, __VA_ARGS__))

/// Tells refl that `Alias` is a typedef of `T`.
#define REFL_DESCRIBE_ALIAS(Alias, T)                                                          \
    REFL_DESCRIBE_("A", Alias, (REFL_VIRTUAL_, REFL_UNIQUE_, T, "_", )                         \
                   (REFL_CHECK_, , , REFL_SAME_TYPE(Alias, T), "refl: " #Alias " is not a typedef of " #T))

/// REFL_PROPERTY(type, name, attributes...); declares a member. Brackets go with the type.
#define REFL_PROPERTY(type, ...) \
    REFL_MARK_(REFL_IF_SCALAR_(REFL_WORD_##type, REFL_SCALAR_, REFL_MEMBER_), type, \
               REFL_LABEL_(_##__VA_ARGS__, ), __VA_ARGS__, )
#define REFL_MARK_(kind, type, label, name, ...) \
    ) REFL_ATTRIBUTES_(type, __VA_ARGS__) (kind, REFL_UNIQUE_, type, name, label,

/// REFL_BITS(type, name, width, attributes...); declares a bit-field.
#define REFL_BITS(type, name, ...) REFL_MARK_BITS_(type, name, "_" #name, __VA_ARGS__, )
#define REFL_MARK_BITS_(type, name, label, width, ...) \
    ) REFL_ATTRIBUTES_(type, __VA_ARGS__) (REFL_BITS_, REFL_UNIQUE_, type, name, label, width,

/// Declares the first member as the base: its properties become this type's first ones.
#define REFL_BASE(type, name)                                                                     \
    ) (REFL_CHECK_, , , offsetof(refl_self, name) == 0, "refl: REFL_BASE must be the first member") \
    (REFL_NOTE_, , , REFL_RECORD_ "B") \
    (REFL_SECOND_(REFL_BASE_IS_##type, REFL_MEMBER_, ), REFL_UNIQUE_, type, name, "_" #name,

/// REFL_ACCESSOR(type, name, getter, setter, attributes...); declares a property without storage.
///
///     type getter(const Owner *self);          what it returns is borrowed
///     void setter(Owner *self, type value);    `value` is borrowed; may return a bool or a status
#define REFL_ACCESSOR(type, name, getter, ...) REFL_MARK_SETTER_(type, "_" #name, getter, __VA_ARGS__, )
#define REFL_MARK_SETTER_(type, label, getter, setter, ...) \
    REFL_MARK_GETTER_(type, label, getter, (REFL_HOOK_, REFL_HOOK_SET, REFL_CALL_SETTER_, setter), __VA_ARGS__)

/// REFL_GETTER(type, name, getter, attributes...); declares a read-only one, which is not saved.
#define REFL_GETTER(type, name, ...) REFL_MARK_ONLY_GETTER_(type, "_" #name, __VA_ARGS__, )
#define REFL_MARK_ONLY_GETTER_(...) REFL_MARK_GETTER_(__VA_ARGS__)
#define REFL_MARK_GETTER_(type, label, getter, ...)                                         \
    ) REFL_ATTRIBUTES_(type, (REFL_HOOK_, REFL_HOOK_GET, REFL_CALL_GETTER_, getter), __VA_ARGS__) \
    (REFL_VIRTUAL_, REFL_UNIQUE_, type, label,
#define REFL_CALL_GETTER_(type, getter) (void)(*(type *)refl_a = getter(refl_it))
#define REFL_CALL_SETTER_(type, setter) setter(refl_it, *(type *)refl_a)

/// REFL_CONSTANT(name, attributes...) declares a constant. `= value` may follow it.
#define REFL_CONSTANT(...) REFL_MARK_CONSTANT_(REFL_LABEL_(_##__VA_ARGS__, ), __VA_ARGS__, )
#define REFL_MARK_CONSTANT_(label, name, ...) \
    ) REFL_ATTRIBUTES_(int, __VA_ARGS__) (REFL_CONSTANT_, name, label,

/// Gives attributes to the type itself. A semicolon follows it in a struct, a comma in an enum.
#define REFL_TYPE(...) REFL_MARK_TYPE_(__VA_ARGS__, )
#define REFL_MARK_TYPE_(...) ) REFL_ATTRIBUTES_(int, __VA_ARGS__) (REFL_SELF_,

/// Passes a body on from the user's own macro. Note the double parentheses:
///
///     #define COMPONENT(T, ...) REFL_STRUCT(T, REFL_BASE(Entity, entity); REFL_FORWARD((__VA_ARGS__)))
#define REFL_FORWARD(...) ) REFL_LEADING_ __VA_ARGS__ (REFL_PLAIN_,
#define REFL_LEADING_(...) (REFL_PLAIN_, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
