/// How a function's declaration becomes a thunk and reaches the library. Not part of the API.
#ifndef REFL_DETAIL_THUNKS_H
#define REFL_DETAIL_THUNKS_H

#include <refl/detail/signature.h>
#include <refl/function.h>

REFL_BEGIN_DECLARATIONS

/// More bits of a declaration's flags.
enum {
    REFL_FUNCTION_FALLIBLE_ = 1 << 16 // its thunk is the user's, or passes on the user's status
};

/// Notes without a number: a result that stays the function's, and a type that is an interface.
#define REFL_NOTE_BORROWED_ "u"
#define REFL_NOTE_INTERFACE_ "I"

/// One declaration of a function in one file. Registration fills it in and links it.
typedef struct refl_function_node {
    struct refl_function_node *next;
    const refl_node *tables; // NULL for a function that was added at run time
    refl_thunk *thunk;       // NULL if there is no body
    void (*address)(void);   // tells whether two declarations are of one function; never called
    const char *owner;       // the type's spelling, or empty
    uint32_t flags;
    refl_function *function;    // set once the declaration has been entered
    struct refl_version *draft; // set once it has been read
} refl_function_node;

/// Links a function's declaration. It allocates nothing and takes no lock.
void refl_register_function(refl_function_node *node, const refl_node *tables, refl_thunk *thunk,
                            void (*address)(void), const char *owner, uint32_t flags);

/// What C code's call of an overridable function does, unless it can go straight to the body.
void refl_run_overridable(const refl_function_node *node, const void *self, void *arguments,
                          void *result, size_t result_size);

REFL_INLINE bool refl_is_overridden_node(const refl_function_node *node)
{
    const refl_function *function = REFL_LOAD_ACQUIRE(&node->function);
    return function && REFL_LOAD_RELAXED(&function->detail.override);
}

REFL_END_DECLARATIONS

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

/// The forms of `self`: its declaration, the thunk's argument, and the function's own argument.
#define REFL_NO_SELF_DECLARED(Owner) ()
#define REFL_NO_SELF_GIVEN(self) ()
#define REFL_NO_SELF_POINTER NULL
#define REFL_NO_SELF_FLAGS 0
#define REFL_A_SELF_DECLARED(Owner) (, REFL_UNUSED Owner *self)
#define REFL_A_SELF_GIVEN(self) (, self)
#define REFL_A_SELF_POINTER self
#define REFL_A_SELF_FLAGS REFL_FUNCTION_METHOD
#define REFL_CONST_SELF_DECLARED(Owner) (, REFL_UNUSED const Owner *self)
#define REFL_CONST_SELF_GIVEN(self) (, self)
#define REFL_CONST_SELF_POINTER self
#define REFL_CONST_SELF_FLAGS (REFL_FUNCTION_METHOD | REFL_FUNCTION_CONST)

#define REFL_PROTOTYPE_(SELF, Owner, R, function, ...) \
    __typeof__(R) function(REFL_DECLARED_(SELF##DECLARED(Owner), __VA_ARGS__))

/// These split the name, of which a string is made, from the list.
#define REFL_NAMED_(M, SELF, Owner, R, name, ...) REFL_RENAMED_(M, SELF, Owner, R, #name, name, __VA_ARGS__)
#define REFL_MEMBER_NAMED_(M, SELF, Owner, R, name, ...) \
    REFL_RENAMED_(M, SELF, Owner, R, #name, Owner##_##name, __VA_ARGS__)
#define REFL_RENAMED_(M, ...) REFL_WITH_ID_(M, REFL_UNIQUE_, __VA_ARGS__)
#define REFL_WITH_ID_(M, ...) M(__VA_ARGS__)

#ifdef __cplusplus

#define REFL_DEFINED_(id, SELF, Owner, R, name, function, ...) REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__)
#define REFL_CONSTRUCTING_ REFL_DEFINED_
#define REFL_OVERRIDABLE_ REFL_DEFINED_
#define REFL_EVENT_ REFL_DEFINED_
#define REFL_DESCRIBED_(...) REFL_END_
#define REFL_DESCRIBED_CONSTRUCTOR_(...) REFL_END_
#define REFL_CUSTOM_(...) REFL_END_
#define REFL_REQUIRED_METHOD_(...) REFL_END_
#define REFL_TYPE_CONSTANT_(...) REFL_END_

#else

/// Registers a function whose pack and thunk are defined already.
#define REFL_ENLIST_(id, flags, Owner, R, name, thunk, address, ...)                             \
    static refl_function_node id##_node;                                                         \
    static inline void id##_enlist(refl_node *refl_tables, const refl_file *refl_its_file,       \
        const char *refl_its_text, const uint32_t *refl_its_words, const void *refl_its_data,    \
        const char *refl_source)                                                                 \
    {                                                                                            \
        *refl_tables = (refl_node){NULL, refl_its_file, refl_its_text, refl_its_words,           \
                                   refl_its_data, refl_source, NULL};                            \
        refl_register_function(&id##_node, refl_tables, thunk, (void (*)(void))address, #Owner, flags); \
    }                                                                                            \
    REFL_PACK_TABLES_(id, id##_enlist, name, REFL_RESULT_ELEMENTS_(name, R, __VA_ARGS__), __VA_ARGS__)

/// Defines a thunk. FINISH(R, call) makes the call and returns a status.
#define REFL_THUNK_(id, FINISH, R, call)                                                         \
    __extension__ static refl_status id##_thunk(REFL_UNUSED void *refl_user,                     \
        REFL_UNUSED void *refl_instance, void *refl_arguments, REFL_UNUSED void *refl_result)    \
    {                                                                                            \
        REFL_UNUSED struct id##_pack *refl_pack = refl_arguments;                                \
        FINISH(R, call)                                                                          \
    }
#define REFL_STORE_RESULT_(R, call)                                                              \
    REFL_STORED_(R) refl_returned = REFL_CHOOSE(REFL_IS_VOID_(R), ((void)(call), '\0'), call);   \
    if (!REFL_IS_VOID_(R))                                                                       \
        __builtin_memcpy(refl_result, &refl_returned, sizeof refl_returned);                     \
    return REFL_OK;
#define REFL_PASS_STATUS_(R, call) return REFL_STATUS_OF_(call);

/// Reflects a declared function. The parentheses keep a macro of the same name from expanding.
#define REFL_BIND_(id, flags, FINISH, SELF, Owner, R, name, function, ...)                       \
    REFL_PACK_(id, __VA_ARGS__)                                                                  \
    REFL_THUNK_(id, FINISH, R,                                                                   \
                (function)(REFL_PASSING_(REFL_FROM_PACK_, SELF##GIVEN(refl_instance), __VA_ARGS__))) \
    REFL_ENLIST_(id, SELF##FLAGS | (flags), Owner, R, name, id##_thunk, function, __VA_ARGS__)

#define REFL_MATCHES_(SELF, Owner, R, function, ...)                                             \
    _Static_assert(REFL_SAME_TYPE(__typeof__(function), REFL_PROTOTYPE_(SELF, Owner, R, , __VA_ARGS__)), \
                   "refl: " #function " does not have the result and parameters that describe it")

/// The first prototype takes any `static` before the macro, and the second the body or `;` after it.
#define REFL_DEFINED_(id, SELF, Owner, R, name, function, ...)                                   \
    REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__);                                      \
    REFL_BIND_(id, 0, REFL_STORE_RESULT_, SELF, Owner, R, name, function, __VA_ARGS__)           \
    REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__)

#define REFL_DESCRIBED_(id, SELF, Owner, R, name, function, ...)                                 \
    REFL_BIND_(id, 0, REFL_STORE_RESULT_, SELF, Owner, R, name, function, __VA_ARGS__)           \
    REFL_MATCHES_(SELF, Owner, R, function, __VA_ARGS__)

#define REFL_BIND_CONSTRUCTOR_(id, SELF, Owner, name, function, ...)                             \
    REFL_BIND_(id, REFL_FUNCTION_CONSTRUCTOR | REFL_FUNCTION_FALLIBLE_, REFL_PASS_STATUS_, SELF, \
               Owner, void, name, function, __VA_ARGS__)
#define REFL_CONSTRUCTING_(id, SELF, Owner, R, name, function, ...)                              \
    REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__);                                      \
    REFL_BIND_CONSTRUCTOR_(id, SELF, Owner, name, function, __VA_ARGS__)                         \
    REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__)
#define REFL_DESCRIBED_CONSTRUCTOR_(id, SELF, Owner, R, name, function, ...)                     \
    _Static_assert(REFL_IS_VOID_(R) || REFL_SAME_TYPE(R, bool) || REFL_SAME_TYPE(R, refl_status), \
                   "refl: a constructor returns void, a bool or a refl_status");                 \
    REFL_BIND_CONSTRUCTOR_(id, SELF, Owner, name, function, __VA_ARGS__)                         \
    REFL_MATCHES_(SELF, Owner, R, function, __VA_ARGS__)

#define REFL_WITHOUT_CODE_(id, flags, Owner, R, name, thunk, ...) \
    REFL_PACK_(id, __VA_ARGS__) REFL_ENLIST_(id, flags, Owner, R, name, thunk, thunk, __VA_ARGS__)
#define REFL_CUSTOM_(id, SELF, Owner, R, name, thunk, ...) \
    REFL_WITHOUT_CODE_(id, SELF##FLAGS | REFL_FUNCTION_FALLIBLE_, Owner, R, name, thunk, __VA_ARGS__) REFL_END_
#define REFL_REQUIRED_METHOD_(id, SELF, Owner, R, name, unused, ...) \
    REFL_WITHOUT_CODE_(id, SELF##FLAGS | REFL_FUNCTION_ABSTRACT, Owner, R, name, 0, __VA_ARGS__) REFL_END_

#define REFL_TYPE_CONSTANT_(id, SELF, Owner, R, name, value, ...)                                \
    REFL_PACK_(id, __VA_ARGS__)                                                                  \
    REFL_THUNK_(id, REFL_STORE_RESULT_, R, value)                                                \
    REFL_ENLIST_(id, REFL_FUNCTION_CONSTANT, Owner, R, name, id##_thunk, 0, __VA_ARGS__) REFL_END_

/// The body of an overridable function as C code calls it.
#define REFL_RUN_OVERRIDABLE_(id, SELF, R, ...)                                                  \
    struct id##_pack refl_pack = {REFL_PASSING_(REFL_BY_NAME_, (), __VA_ARGS__)};                \
    REFL_STORED_(R) refl_returned;                                                               \
    refl_run_overridable(&id##_node, SELF##POINTER, &refl_pack, &refl_returned, sizeof refl_returned); \
    return REFL_CHOOSE(REFL_IS_VOID_(R), (void)0, refl_returned);

#define REFL_OVERRIDABLE_(id, SELF, Owner, R, name, function, ...)                               \
    REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__);                                      \
    static REFL_PROTOTYPE_(SELF, Owner, R, function##_native, __VA_ARGS__);                      \
    REFL_BIND_(id, REFL_FUNCTION_OVERRIDABLE, REFL_STORE_RESULT_, SELF, Owner, R, name,          \
               function##_native, __VA_ARGS__)                                                   \
    __extension__ REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__)                         \
    {                                                                                            \
        if (REFL_LIKELY(!refl_is_overridden_node(&id##_node)))                                   \
            return function##_native(REFL_PASSING_(REFL_BY_NAME_, SELF##GIVEN(self), __VA_ARGS__)); \
        REFL_RUN_OVERRIDABLE_(id, SELF, R, __VA_ARGS__)                                          \
    }                                                                                            \
    static REFL_PROTOTYPE_(SELF, Owner, R, function##_native, __VA_ARGS__)

#define REFL_EVENT_(id, SELF, Owner, R, name, function, ...)                                     \
    REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__);                                      \
    REFL_WITHOUT_CODE_(id, SELF##FLAGS | REFL_FUNCTION_OVERRIDABLE, Owner, R, name, 0, __VA_ARGS__) \
    __extension__ REFL_PROTOTYPE_(SELF, Owner, R, function, __VA_ARGS__)                         \
    {                                                                                            \
        REFL_RUN_OVERRIDABLE_(id, SELF, R, __VA_ARGS__)                                          \
    }                                                                                            \
    REFL_END_

#endif

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
