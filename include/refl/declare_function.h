/// The macros that declare reflected functions, methods and interfaces.
///
/// After its name, each takes a list of up to 48 items: a REFL_PARAM for each parameter, and
/// anywhere among them the function's own attributes, such as REFL_DOC. A declaration registers
/// before main without allocating. In C++ it declares or defines only the plain function.
///
/// The library owns the descriptor, which any thread may use. A mistake fails to compile, or gives
/// REFL_ERROR_DECLARATION when the function is first used; see refl_check_functions.
#ifndef REFL_DECLARE_FUNCTION_H
#define REFL_DECLARE_FUNCTION_H

#include <refl/declare.h>
#include <refl/detail/thunks.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// REFL_PARAM(type, name, attributes...) is a parameter. Brackets go with the type.
#define REFL_PARAM(type, ...) \
    (REFL_PARAM_, REFL_IF_SCALAR_(REFL_WORD_##type, REFL_SCALAR_, REFL_PASSED_), type, \
     REFL_LABEL_(_##__VA_ARGS__, ), __VA_ARGS__, )

/// On a pointer parameter: the function writes, or reads and writes, the caller's variable.
#define REFL_OUT REFL_FLAG_(REFL_FLAG_OUT)
#define REFL_IN_OUT REFL_FLAG_(REFL_FLAG_OUT | REFL_FLAG_IN)

/// On a function that returns a struct or a container: what that holds stays the function's, and
/// the caller gets a copy. REFL_OWNED is the opposite, for a string or a pointer.
#define REFL_BORROWED REFL_TEXT_(REFL_NOTE_BORROWED_, "")

/* ---- Declaring: a body follows, or a semicolon. `static` may come first. ---- */

/// REFL_FUNCTION(result, name, list...) declares `result name(parameters)`.
#define REFL_FUNCTION(R, ...) REFL_NAMED_(REFL_DEFINED_, REFL_NO_SELF_, , R, __VA_ARGS__, )

/// REFL_METHOD(Owner, result, name, list...) declares `result Owner_name(Owner *self, parameters)`.
/// The other two have a `const Owner *self`, and none.
#define REFL_METHOD(Owner, R, ...) REFL_MEMBER_NAMED_(REFL_DEFINED_, REFL_A_SELF_, Owner, R, __VA_ARGS__, )
#define REFL_CONST_METHOD(Owner, R, ...) \
    REFL_MEMBER_NAMED_(REFL_DEFINED_, REFL_CONST_SELF_, Owner, R, __VA_ARGS__, )
#define REFL_STATIC_METHOD(Owner, R, ...) \
    REFL_MEMBER_NAMED_(REFL_DEFINED_, REFL_NO_SELF_, Owner, R, __VA_ARGS__, )

/// REFL_CONSTRUCTOR_OF(Owner, name, list...) declares a method that returns a refl_status. It
/// finishes an instance that already has its defaults, or refuses.
#define REFL_CONSTRUCTOR_OF(Owner, ...) \
    REFL_MEMBER_NAMED_(REFL_CONSTRUCTING_, REFL_A_SELF_, Owner, refl_status, __VA_ARGS__, )

/* ---- Describing what is declared already. A list that differs from it does not compile. ---- */

/// REFL_DESCRIBE_FUNCTION(result, name, list...);
#define REFL_DESCRIBE_FUNCTION(R, ...) REFL_NAMED_(REFL_DESCRIBED_, REFL_NO_SELF_, , R, __VA_ARGS__, )

/// REFL_DESCRIBE_METHOD(Owner, result, name, function, list...); the list leaves `self` out.
#define REFL_DESCRIBE_METHOD(Owner, R, name, ...) \
    REFL_RENAMED_(REFL_DESCRIBED_, REFL_A_SELF_, Owner, R, #name, __VA_ARGS__, )
#define REFL_DESCRIBE_CONST_METHOD(Owner, R, name, ...) \
    REFL_RENAMED_(REFL_DESCRIBED_, REFL_CONST_SELF_, Owner, R, #name, __VA_ARGS__, )
#define REFL_DESCRIBE_STATIC_METHOD(Owner, R, name, ...) \
    REFL_RENAMED_(REFL_DESCRIBED_, REFL_NO_SELF_, Owner, R, #name, __VA_ARGS__, )

/// The same for a constructor, whose result is void, a bool (true for success) or a refl_status.
#define REFL_DESCRIBE_CONSTRUCTOR(Owner, R, name, ...) \
    REFL_RENAMED_(REFL_DESCRIBED_CONSTRUCTOR_, REFL_A_SELF_, Owner, R, #name, __VA_ARGS__, )

/// REFL_TYPE_CONSTANT(Owner, type, name, expression, attributes...); gives a type a named value.
/// Put an expression with commas in parentheses.
#define REFL_TYPE_CONSTANT(Owner, R, name, ...) \
    REFL_RENAMED_(REFL_TYPE_CONSTANT_, REFL_NO_SELF_, Owner, R, #name, __VA_ARGS__, )

/// REFL_CUSTOM_FUNCTION(result, name, thunk, list...); has a refl_thunk instead of a C function.
/// The thunk's `user` is the `const refl_function *`, so that one thunk can serve many.
#define REFL_CUSTOM_FUNCTION(R, name, ...) REFL_RENAMED_(REFL_CUSTOM_, REFL_NO_SELF_, , R, #name, __VA_ARGS__, )
#define REFL_CUSTOM_METHOD(Owner, R, name, ...) \
    REFL_RENAMED_(REFL_CUSTOM_, REFL_A_SELF_, Owner, R, #name, __VA_ARGS__, )

/* ---- Overridable: these define the function, so headers take a plain prototype. ---- */

/// Like REFL_FUNCTION and REFL_METHOD, but any call runs the refl_override if there is one. The
/// body that follows becomes the static function `name_native` or `Owner_name_native`.
#define REFL_OVERRIDABLE(R, ...) REFL_NAMED_(REFL_OVERRIDABLE_, REFL_NO_SELF_, , R, __VA_ARGS__, )
#define REFL_OVERRIDABLE_METHOD(Owner, R, ...) \
    REFL_MEMBER_NAMED_(REFL_OVERRIDABLE_, REFL_A_SELF_, Owner, R, __VA_ARGS__, )

/// The same without a body: a semicolon follows. With no override, it returns the function's
/// REFL_DEFAULT, or else the result type's defaults.
#define REFL_EVENT(R, ...) REFL_NAMED_(REFL_EVENT_, REFL_NO_SELF_, , R, __VA_ARGS__, )
#define REFL_EVENT_METHOD(Owner, R, ...) REFL_MEMBER_NAMED_(REFL_EVENT_, REFL_A_SELF_, Owner, R, __VA_ARGS__, )

/* ---- Interfaces ---- */

/// REFL_INTERFACE(Name, attributes...); declares an abstract type that stands for a set of methods.
/// With REFL_IMPLEMENTS among the attributes, it extends another.
#define REFL_INTERFACE(...) REFL_INTERFACE_(__VA_ARGS__, REFL_ABSTRACT, REFL_TEXT_(REFL_NOTE_INTERFACE_, ""))
#define REFL_INTERFACE_(Name, ...) REFL_STRUCT(Name, char refl_nothing; REFL_TYPE(__VA_ARGS__);)

/// REFL_INTERFACE_METHOD(Name, result, name, list...); adds a method to that set. Only a const
/// method can implement a const one.
#define REFL_INTERFACE_METHOD(Name, R, ...) \
    REFL_NAMED_(REFL_REQUIRED_METHOD_, REFL_A_SELF_, Name, R, __VA_ARGS__, )
#define REFL_INTERFACE_CONST_METHOD(Name, R, ...) \
    REFL_NAMED_(REFL_REQUIRED_METHOD_, REFL_CONST_SELF_, Name, R, __VA_ARGS__, )

/// In REFL_TYPE: the type, and those derived from it, have that interface's methods.
#define REFL_IMPLEMENTS(Name) REFL_TEXT_("i", #Name)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
