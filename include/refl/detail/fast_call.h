/// The inline parts of call.h. Not part of the API.
///
/// A call site packs scalar and string arguments as a struct of their own types would hold them,
/// and its types fold into one constant key. If the function has the same key, nothing is left to
/// check, and the site calls a thunk itself.
#ifndef REFL_DETAIL_FAST_CALL_H
#define REFL_DETAIL_FAST_CALL_H

#include <refl/call.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_KEY_BITS = 5,
    REFL_PACKED_MAX = 11,  // arguments whose tags fit a key
    REFL_METHODS_SLOT = 2, // of a type's caches
};

/// How to call a function with some number of arguments. A key that is 0 matches no site. The
/// thunk's `user` is the form.
typedef struct refl_call_form {
    uint64_t key, key_without_result;
    refl_thunk *thunk;
    const struct refl_version *version;
} refl_call_form;

/// The part of a function's code that call sites read.
typedef struct refl_code {
    refl_call_form forms[REFL_PACKED_MAX + 1];
} refl_code;

/// The start of the table of a type's methods, or of all plain functions.
typedef struct refl_methods {
    refl_index index;
    bool is_final; // instances cannot have another real type
} refl_methods;

extern uint32_t refl_pending_functions; // how many declarations the tables lack
extern const refl_methods *refl_plain_functions;
#ifdef _WIN32 // a DLL cannot import a thread-local variable
bool *refl_calling_place(void);
#define refl_calling (*refl_calling_place())
#else
extern REFL_THREAD_LOCAL bool refl_calling;
#endif

REFL_INLINE bool refl_call_is_running(void)
{
    return refl_calling;
}

/// A function, by name or by descriptor.
typedef struct refl_callee {
    bool by_name;
    const void *pointer;
} refl_callee;

REFL_INLINE refl_callee refl_callee_named(const char *name)
{
    const refl_callee callee = {true, name};
    return callee;
}

REFL_INLINE refl_callee refl_callee_given(const refl_function *function)
{
    const refl_callee callee = {false, function};
    return callee;
}

/// These give NULL after recording an error, and refl_call_selected passes that on.
const refl_function *refl_select_named(const refl_type *type, void *self, const char *name);
const refl_function *refl_select_for(const refl_type *type, void *self,
                                     const refl_function *method);
const refl_function *refl_select_static(const refl_type *type, refl_callee callee);
refl_status refl_call_selected(const refl_function *function, void *self, const refl_out *out,
                               const refl_value *arguments, size_t count);

REFL_INLINE const refl_methods *refl_methods_ready(const refl_type *type)
{
    if (REFL_UNLIKELY(REFL_LOAD_ACQUIRE(&refl_pending_functions)))
        return NULL;
    return type ? (const refl_methods *)REFL_LOAD_ACQUIRE(&type->detail.caches[REFL_METHODS_SLOT])
                : REFL_LOAD_ACQUIRE(&refl_plain_functions);
}

/// Whether a table is at once seen to have this very method, so that nothing overrides it.
REFL_INLINE bool refl_methods_hold(const refl_methods *methods, const refl_function *method)
{
    const refl_index *index = &methods->index;
    const size_t home = (size_t)(method->detail.hash * index->seed >> index->shift);
    return REFL_LOAD_ACQUIRE(&index->slots[home]) == &method->detail.key;
}

/// The function of that name, if it is in the first slot that is tried.
REFL_INLINE const refl_function *refl_guess_function(const refl_type *type, const char *name)
{
    const refl_methods *methods = refl_methods_ready(type);
    if (REFL_UNLIKELY(!name || !methods || !methods->is_final))
        return NULL;
    const size_t length = REFL_STRLEN(name);
    if (!__builtin_constant_p(length) && REFL_UNLIKELY(length > REFL_SHORT_NAME))
        return NULL;
    const refl_name key = refl_name_of(name, length);
    const refl_index *index = &methods->index;
    const refl_name *first = REFL_LOAD_ACQUIRE(&index->slots[refl_index_home(index, &key)]);
    return REFL_LIKELY(refl_name_equal(first, &key)) ? (const refl_function *)first : NULL;
}

REFL_INLINE const refl_function *refl_method_for(refl_ref self, refl_callee callee)
{
    if (callee.by_name) {
        const char *name = (const char *)callee.pointer;
        const refl_function *found =
            self.type && self.ptr ? refl_guess_function(self.type, name) : NULL;
        return found ? found : refl_select_named(self.type, self.ptr, name);
    }
    const refl_function *method = (const refl_function *)callee.pointer;
    if (REFL_LIKELY(method && self.ptr && method->detail.direct == self.type))
        return method;
    const refl_methods *methods =
        method && self.ptr && self.type ? refl_methods_ready(self.type) : NULL;
    if (methods && methods->is_final && refl_methods_hold(methods, method))
        return method;
    return refl_select_for(self.type, self.ptr, method);
}

REFL_INLINE const refl_function *refl_static_for(refl_ref self, refl_callee callee)
{
    const refl_function *found = callee.by_name
                                     ? refl_guess_function(self.type, (const char *)callee.pointer)
                                     : (const refl_function *)callee.pointer;
    if (REFL_LIKELY(found && !(found->flags & REFL_FUNCTION_METHOD)))
        return found;
    return refl_select_static(self.type, callee);
}

/// The key of the arguments so far, or 0 if one cannot be packed, and where the next would go.
typedef struct refl_packing {
    uint64_t key;
    size_t size;
} refl_packing;

typedef union refl_pack_room {
    max_align_t aligned;
    char bytes[REFL_PACKED_MAX * 8];
} refl_pack_room;

/// The size of what a site packs for that tag, or 0.
REFL_INLINE size_t refl_packed_size(unsigned tag)
{
#define REFL_SIZE_CASE_(T, its_tag)                        \
    if (tag == (its_tag) && (its_tag) != REFL_TAG_LDOUBLE) \
        return sizeof(T);
    REFL_NUMBERS_(REFL_SIZE_CASE_)
    return tag == REFL_TAG_STRING ? sizeof(char *) : 0;
}

REFL_INLINE refl_packing refl_packing_add(refl_packing packing, unsigned tag)
{
    const size_t size = refl_packed_size(tag);
    const bool fits = size && packing.key && !(packing.key >> REFL_KEY_BITS * REFL_PACKED_MAX);
    packing.key = fits ? packing.key << REFL_KEY_BITS | tag : 0;
    packing.size = fits ? (packing.size + size - 1) / size * size + size : 0;
    return packing;
}

REFL_INLINE refl_packing refl_pack_one(refl_packing packing, refl_pack_room *room, unsigned tag,
                                       const void *argument)
{
    const size_t size = refl_packed_size(tag);
    packing = refl_packing_add(packing, tag);
    if (packing.key)
        __builtin_memcpy(room->bytes + packing.size - size, argument, size);
    return packing;
}

/// Makes the call if the keys match.
REFL_INLINE bool refl_call_plainly(const refl_function *function, void *self, refl_out out,
                                   uint64_t key, size_t count, refl_pack_room *room)
{
    const bool wanted = out.tag != REFL_TAG_NONE;
    if (!key || wanted != (out.pointer != NULL) || (wanted && !refl_packed_size(out.tag)) ||
        REFL_UNLIKELY(!function))
        return false;
    const refl_call_form *form = &REFL_LOAD_ACQUIRE(&function->detail.code)->forms[count];
    if (REFL_UNLIKELY(wanted ? form->key != (key << REFL_KEY_BITS | out.tag)
                             : form->key_without_result != key))
        return false;
    max_align_t unwanted;
    const bool was_calling = refl_calling;
    refl_calling = true;
    form->thunk((void *)(uintptr_t)form, self, room, wanted ? out.pointer : &unwanted);
    refl_calling = was_calling;
    return true;
}

REFL_END_DECLARATIONS

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and pieces of C.

#ifdef __cplusplus
extern "C++" {
static inline refl_callee refl_callee_from(const char *name) { return refl_callee_named(name); }
static inline refl_callee refl_callee_from(const refl_function *f) { return refl_callee_given(f); }
}
#define REFL_CALLEE_(x) refl_callee_from(x)
#define REFL_TYPE_FOR_(x) auto
#define REFL_ARGUMENT_TAG_(x) \
    (std::is_arithmetic_v<std::decay_t<decltype(x)>> ? refl_tag_for<std::decay_t<decltype(x)>>() : 0)
#else
#define REFL_TYPE_FOR_ REFL_DECAYED
#define REFL_CALLEE_(x) \
    _Generic((x), char *: refl_callee_named, const char *: refl_callee_named, default: refl_callee_given)(x)
#define REFL_ARGUMENT_TAG_(x) \
    _Generic((x), char *: REFL_TAG_STRING, const char *: REFL_TAG_STRING, default: REFL_NUMBER_TAG_(x))
#endif

/// Each argument is evaluated once, and only the slow path makes a refl_value of it.
#define REFL_CALL_(...) REFL_CALL_NOW_(__VA_ARGS__)
#define REFL_CALL_NOW_(id, select, self, callee, result, ...)                                      \
    __extension__({                                                                                \
        const refl_ref id##_self = self;                                                           \
        const refl_callee id##_callee = REFL_CALLEE_(callee);                                      \
        const refl_out id##_out = REFL_OUT_(result);                                               \
        refl_pack_room id##_room;                                                                  \
        refl_packing id##_packing = {1, 0};                                                        \
        REFL_FOR_(REFL_TAKE_ARGUMENT_, id, __VA_ARGS__)                                            \
        const refl_function *id##_function = select(id##_self, id##_callee);                       \
        refl_status id##_status = REFL_OK;                                                         \
        if (!refl_call_plainly(id##_function, id##_self.ptr, id##_out, id##_packing.key,           \
                               REFL_COUNT_ITEMS_(__VA_ARGS__), &id##_room)) {                      \
            const refl_out id##_in_memory = {id##_out.tag, id##_out.type, id##_out.pointer};       \
            const refl_value id##_values[] = {REFL_FOR_(REFL_LIST_ARGUMENT_, id, __VA_ARGS__) REFL_LAST_VALUE_(__VA_ARGS__)}; \
            id##_status = refl_call_selected(id##_function, id##_self.ptr, &id##_in_memory,        \
                                             id##_values, REFL_COUNT_ITEMS_(__VA_ARGS__));         \
        }                                                                                          \
        id##_status;                                                                               \
    })
#define REFL_TAKE_ARGUMENT_(id, n, x)      \
    REFL_TYPE_FOR_(x) const id##_##n = (x); \
    id##_packing = refl_pack_one(id##_packing, &id##_room, REFL_ARGUMENT_TAG_(id##_##n), &id##_##n);
#define REFL_LIST_ARGUMENT_(id, n, x) refl_value_of(id##_##n),
#define REFL_COUNT_ITEMS_(...) (0 REFL_FOR_(REFL_ONE_MORE_, , __VA_ARGS__))
#define REFL_ONE_MORE_(context, n, x) +1

/// An array cannot be empty, so a call without arguments has one that it does not count.
#define REFL_LAST_VALUE_(...) REFL_SECOND_(REFL_FOR_(REFL_NEEDS_NONE_, , __VA_ARGS__), refl_value_blank(REFL_VALUE_NIL), )
#define REFL_NEEDS_NONE_(context, n, x) , ,

/// Calls function(first, second, values, count).
#define REFL_WITH_VALUES_(...) REFL_WITH_VALUES_AS_(REFL_UNIQUE_, __VA_ARGS__)
#define REFL_WITH_VALUES_AS_(id, function, first, second, ...)                                     \
    __extension__({                                                                                \
        const refl_value id[] = {REFL_FOR_(REFL_MAKE_VALUE_, , __VA_ARGS__) REFL_LAST_VALUE_(__VA_ARGS__)}; \
        function(first, second, id, REFL_COUNT_ITEMS_(__VA_ARGS__));                               \
    })
#define REFL_MAKE_VALUE_(context, n, x) refl_value_of(x),

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
