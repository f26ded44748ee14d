/// The attributes that properties, constants and types take. One marker takes up to 16.
///
/// Text must be a string literal. A function that an attribute names must be declared before the
/// type, and may return void, a bool (true for success) or a refl_status; see refl_fail. It
/// borrows its arguments, and runs on the thread whose call needs it. An attribute that does not
/// suit its place fails to compile, or gives REFL_ERROR_DECLARATION when the type is first used.
#ifndef REFL_ATTRIBUTES_H
#define REFL_ATTRIBUTES_H

#include <refl/type.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

#define REFL_TEXT_(letter, text) (REFL_NOTE_, REFL_RECORD_ letter text)
#define REFL_FLAG_(flags) (REFL_NUMBERED_, REFL_RECORD_ "f", flags, 0)
#define REFL_CALL_ON_SELF_(type, function) function(refl_it)
#define REFL_CALL_WITH_(type, function) function(refl_it, refl_a)

/* ---- Values ---- */

/// The value after refl_init, and of a key that a file lacks. It must fit, as in refl_set.
#define REFL_DEFAULT(...) (REFL_DATA_, REFL_RECORD_ "v" #__VA_ARGS__, REFL_WIDE_, __VA_ARGS__)

/// Bounds, both included, that every checked write enforces; on a container, for each element.
#define REFL_RANGE(low, high) (REFL_DATA_, REFL_RECORD_ "r", REFL_BOUNDS_, {low, high})
#define REFL_BOUNDS_(type) __typeof__(long double[2])

/// This integer holds the constants of that enum.
#define REFL_AS(Enum) REFL_TEXT_("a", #Enum)

/// This `const refl_type *` holds only `Base` or a type derived from it.
#define REFL_DERIVED_FROM(Base) REFL_TEXT_("b", #Base)

/// Checked writes refuse it.
#define REFL_READONLY REFL_FLAG_(REFL_FLAG_READONLY)

/// Editors do not show it.
#define REFL_HIDDEN REFL_FLAG_(REFL_FLAG_HIDDEN)

/// Files do not hold it.
#define REFL_TRANSIENT REFL_FLAG_(REFL_FLAG_TRANSIENT)

/* ---- Hints for tools, which -DREFL_NO_METADATA leaves out of the binary ---- */

#ifdef REFL_NO_METADATA
#define REFL_HINT_(letter, text) (REFL_NOTE_, "")
#else
#define REFL_HINT_ REFL_TEXT_
#endif

/// Read them with refl_doc, refl_category and refl_meta.
#define REFL_DOC(text) REFL_HINT_("d", text)
#define REFL_CATEGORY(text) REFL_HINT_("c", text)
#define REFL_META(key, text) REFL_HINT_("m", text REFL_FIELD_ key)

/* ---- Ownership ---- */

/// What this pointer points to is copied, saved and freed with its owner.
#define REFL_OWNED REFL_FLAG_(REFL_FLAG_OWNED)

/// This pointer or array has as many elements as the integer `member` says.
#define REFL_COUNT(member) REFL_NAMES_MEMBER_("l", member)
#define REFL_NAMES_MEMBER_(letter, member) \
    (REFL_NUMBERED_, REFL_RECORD_ letter #member, offsetof(refl_self, member), \
     REFL_NUMBER_TAG_(((refl_self *)0)->member))

/// This member is the user's own sequence or map, worked by the static refl_container_ops at `ops`.
#define REFL_CONTAINER(ops) (REFL_DATA_, REFL_RECORD_ "q" #ops, REFL_OPS_, ops)
#define REFL_OPS_(type) const struct refl_container_ops *

/// This union member is the live one when property `tag` has that value. It may be given again.
#define REFL_WHEN(tag, constant) (REFL_DATA_, REFL_RECORD_ "w" #tag, REFL_INTEGER_, (int64_t)(constant))
#define REFL_INTEGER_(type) int64_t

/* ---- Layout and lifetime, in REFL_TYPE ---- */

/// As the compiler's `packed` and `aligned` attributes on the struct.
#define REFL_PACKED (REFL_LAID_, packed)
#define REFL_ALIGNED(n) (REFL_LAID_, aligned(n))

/// Instances exist only as the base of another type.
#define REFL_ABSTRACT REFL_FLAG_(REFL_FLAG_ABSTRACT)

/// `f(T *self)` runs after the defaults are set, a base's hook first.
#define REFL_ON_INIT(f) (REFL_HOOK_, REFL_HOOK_INIT, REFL_CALL_ON_SELF_, f)

/// `f(T *self)` runs before owned members are freed, a base's hook last. It cannot fail, and must
/// accept an instance whose plain members are all zero because no init hook has run.
#define REFL_ON_FINI(f) (REFL_HOOK_, REFL_HOOK_FINI, REFL_CALL_ON_SELF_, f)

/// `f(T *self, const T *source)` copies plain members. `self` is initialised and already has the
/// source's properties; if `f` fails, they are put back.
#define REFL_ON_COPY(f) (REFL_HOOK_, REFL_HOOK_COPY, REFL_CALL_WITH_, f)

/// `const refl_type *f(const T *self)` tells the real type of an instance that starts with a T, so
/// that an owned pointer to T keeps it. NULL stands for T.
#define REFL_DYNAMIC_TYPE(f) (REFL_HOOK_, REFL_HOOK_DYNAMIC_TYPE, REFL_CALL_FOR_TYPE_, f)
#define REFL_CALL_FOR_TYPE_(type, f) (void)(*(const refl_type **)refl_a = f(refl_it))

/// `f(T *self, const char *property)` runs after a checked write to a property or to anything in
/// it. After a write to the whole instance, such as a copy or a load, `property` is NULL.
#define REFL_ON_CHANGE(f) (REFL_HOOK_, REFL_HOOK_CHANGED, REFL_CALL_WITH_, f)

/* ---- Files ---- */

/// The name in files, and an old name that is still read. Both also go on constants and types.
#define REFL_KEY(text) REFL_TEXT_("k", text)
#define REFL_FORMERLY(text) REFL_TEXT_("o", text)

/// On a type: a key that old files may hold, and that loading skips.
#define REFL_RETIRED(text) REFL_TEXT_("x", text)

/// Must be in the file. On a parameter: must not be NULL.
#define REFL_REQUIRED REFL_FLAG_(REFL_FLAG_REQUIRED)

/// Is not written when it has its default.
#define REFL_OMIT_DEFAULT REFL_FLAG_(REFL_FLAG_OMIT_DEFAULT)

/// Is in the file exactly when the bool `member` is set. A checked write sets it too.
#define REFL_PRESENT(member) REFL_NAMES_MEMBER_("p", member)

/// This refl_value keeps the keys that no property claims, and they are written back inline.
#define REFL_REST REFL_FLAG_(REFL_FLAG_REST)

/// On an enum or a property: saved as its number.
#define REFL_AS_NUMBER REFL_FLAG_(REFL_FLAG_AS_NUMBER)

/// On a type or a property: the user's own form in files.
///
///     encode(const T *value, refl_value *form);    `form` starts as nil, and is then refl's to free
///     decode(T *value, const refl_value *form);    `value` is initialised
#define REFL_CODEC(encode, decode)                                     \
    (REFL_HOOK_, REFL_HOOK_ENCODE, REFL_CALL_ON_ANY_, encode),         \
    (REFL_HOOK_, REFL_HOOK_DECODE, REFL_CALL_ON_ANY_, decode)
#define REFL_CALL_ON_ANY_(type, f) f(refl_instance, refl_a)

/// On a type: `f(T *self)` runs after an instance is loaded, and can reject it.
#define REFL_ON_LOAD(f) (REFL_HOOK_, REFL_HOOK_LOAD, REFL_CALL_ON_SELF_, f)

/// On a type: files carry version `n`, and `migrate(refl_value *document, unsigned version)` edits
/// one of an older version before it is read.
#define REFL_VERSION(n, migrate)                                       \
    (REFL_NUMBERED_, REFL_RECORD_ "n", n, 0),                          \
    (REFL_HOOK_, REFL_HOOK_MIGRATE, REFL_CALL_MIGRATE_, migrate)
#define REFL_CALL_MIGRATE_(type, f) f(refl_instance, *(const unsigned *)refl_a)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
