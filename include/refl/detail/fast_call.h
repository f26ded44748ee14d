/// The inline parts of call.h. Not part of the API.
///
/// A call site packs scalar and string arguments as a struct of their own types would hold them,
/// and its types fold into one constant key. If the function has the same key, nothing is left to
/// check, and the site calls a thunk itself. Otherwise, and for an array of values, the site checks
/// each argument against its parameter's inlet. What is left goes to the library.
#ifndef REFL_DETAIL_FAST_CALL_H
#define REFL_DETAIL_FAST_CALL_H

#include <refl/call.h>
#include <refl/detail/inlet.h>
#include <refl/detail/object_header.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_KEY_BITS = 5,
    REFL_PACKED_MAX = 11,  // arguments whose tags fit a key
    REFL_TAIL_SIZE = 16,   // of the defaults that a site copies itself
    REFL_INLINE_MAX = 9,   // parameters whose offsets fit a word
    REFL_TRIED_MAX = 4,    // arguments for which a site has code to try the inlets
    REFL_METHODS_SLOT = 2, // of a type's caches
};

/// How to call a function with some number of arguments. A key that is 0 matches no site. The
/// thunk's `user` is the form.
typedef struct refl_call_form {
    uint64_t key, key_without_result;
    refl_thunk *thunk;
    const struct refl_version *version;
    char tail[REFL_TAIL_SIZE]; // what follows the arguments in the pack
} refl_call_form;

/// The part of a function's code that call sites read.
typedef struct refl_code {
    refl_thunk *thunk;        // the one that calls run
    const refl_inlet *inlets; // NULL if every call needs a frame
    size_t arity;             // one more than the number of inlets; 0 unless a site may use them
    uint64_t offsets;         // if so: a byte for each parameter after the first, whose is 0
    unsigned result_tag;      // if it returns a number or a borrowed string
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
const refl_function *refl_method_for_outline(refl_ref self, refl_callee callee);
const refl_function *refl_static_for_outline(refl_ref self, refl_callee callee);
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

/// Whether the function of that name is in the first slot that is tried, which `*first` gets.
REFL_INLINE bool refl_guess_function(const refl_methods *methods, const char *name,
                                     const refl_function **first)
{
    if (REFL_UNLIKELY(!name))
        return false;
    const size_t length = REFL_STRLEN(name);
    if (!__builtin_constant_p(length) && REFL_UNLIKELY(length > REFL_SHORT_NAME))
        return false;
    const refl_name key = refl_name_of(name, length);
    const refl_index *index = &methods->index;
    const refl_name *stored = REFL_LOAD_ACQUIRE(&index->slots[refl_index_home(index, &key)]);
    *first = (const refl_function *)stored;
    return refl_name_equal(stored, &key);
}

/// The methods of `self`, if they are ready and its real type is at once seen to be the ref's.
REFL_INLINE const refl_methods *refl_methods_for(refl_ref self)
{
    if (REFL_UNLIKELY(!self.type) || REFL_UNLIKELY(!self.ptr))
        return NULL;
    const refl_methods *methods = refl_methods_ready(self.type);
    return REFL_LIKELY(methods) && (REFL_LIKELY(methods->is_final) || refl_is_whole_object(self))
               ? methods
               : NULL;
}

REFL_INLINE const refl_function *refl_method_for_named(refl_ref self, const char *name)
{
    const refl_function *method = NULL;
    const refl_methods *methods = refl_methods_for(self);
    if (REFL_LIKELY(methods) && REFL_LIKELY(refl_guess_function(methods, name, &method)))
        return method;
    return refl_select_named(self.type, self.ptr, name);
}

REFL_INLINE const refl_function *refl_method_for_given(refl_ref self, const refl_function *method)
{
    if (REFL_LIKELY(method) && REFL_LIKELY(self.ptr)) {
        if (REFL_LIKELY(method->detail.direct == self.type))
            return method;
        if (method->owner == self.type && self.type && refl_is_whole_object(self))
            return method;
        const refl_methods *methods = refl_methods_for(self);
        if (REFL_LIKELY(methods && refl_methods_hold(methods, method)))
            return method;
    }
    return refl_select_for(self.type, self.ptr, method);
}

REFL_INLINE const refl_function *refl_method_for(refl_ref self, refl_callee callee)
{
    return callee.by_name ? refl_method_for_named(self, (const char *)callee.pointer)
                          : refl_method_for_given(self, (const refl_function *)callee.pointer);
}

REFL_INLINE const refl_function *refl_static_for(refl_ref self, refl_callee callee)
{
    const refl_function *found = (const refl_function *)callee.pointer;
    const refl_methods *methods = callee.by_name ? refl_methods_ready(self.type) : NULL;
    const bool is_found =
        callee.by_name
            ? methods && refl_guess_function(methods, (const char *)callee.pointer, &found)
            : found != NULL;
    if (REFL_LIKELY(is_found) && REFL_LIKELY(!(found->flags & REFL_FUNCTION_METHOD)))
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
    char bytes[REFL_PACKED_MAX * 8 + REFL_TAIL_SIZE];
} refl_pack_room;

/// Whether a site packs what has that tag: any number but a long double, or a string.
#define REFL_IS_PACKED_(tag) \
    ((tag) != REFL_TAG_NONE && (tag) != REFL_TAG_LDOUBLE && (tag) <= REFL_TAG_STRING)

REFL_INLINE refl_packing refl_packing_add(refl_packing packing, unsigned tag, size_t size)
{
    const bool fits =
        REFL_IS_PACKED_(tag) && packing.key && !(packing.key >> REFL_KEY_BITS * REFL_PACKED_MAX);
    packing.key = fits ? packing.key << REFL_KEY_BITS | tag : 0;
    packing.size = fits ? ((packing.size + size - 1) & (0 - size)) + size : 0;
    return packing;
}

REFL_INLINE refl_packing refl_pack_one(refl_packing packing, refl_pack_room *room, unsigned tag,
                                       const void *argument, size_t size)
{
    packing = refl_packing_add(packing, tag, size);
    if (packing.key)
        __builtin_memcpy(room->bytes + packing.size - size, argument, size);
    return packing;
}

REFL_INLINE refl_status refl_run(refl_thunk *thunk, void *user, void *self, void *arguments,
                                 void *result)
{
    const bool was_calling = refl_calling;
    refl_calling = true;
    const refl_status status = thunk(user, self, arguments, result);
    if (REFL_LIKELY(!was_calling)) // storing it back would make each call wait for the one before
        refl_calling = false;
    return status;
}

/// Makes the call if the keys match.
REFL_INLINE bool refl_call_plainly(const refl_function *function, void *self, refl_out out,
                                   refl_packing packing, size_t count, refl_pack_room *room)
{
    const uint64_t key = packing.key;
    const bool wanted = out.tag != REFL_TAG_NONE;
    if (!key || wanted != (out.pointer != NULL) || (wanted && !REFL_IS_PACKED_(out.tag)) ||
        REFL_UNLIKELY(!function))
        return false;
    const refl_call_form *form = &REFL_LOAD_ACQUIRE(&function->detail.code)->forms[count];
    if (REFL_UNLIKELY(wanted ? form->key != (key << REFL_KEY_BITS | out.tag)
                             : form->key_without_result != key))
        return false;
    max_align_t unwanted;
    __builtin_memcpy(room->bytes + packing.size, form->tail, sizeof form->tail);
    refl_run(form->thunk, (void *)(uintptr_t)form, self, room, wanted ? out.pointer : &unwanted);
    return true;
}

/// Whether the number with that tag, or for no tag nothing, goes into `out` as it is.
REFL_INLINE bool refl_out_takes(refl_out out, unsigned tag)
{
    if (!out.pointer)
        return out.tag != REFL_OUT_INSTANCE;
    return out.tag == REFL_TAG_VALUE || (out.tag == tag && out.tag != REFL_TAG_NONE);
}

/// Runs code that cannot fail, and whose result `out` takes.
REFL_INLINE void refl_run_into(const refl_code *code, void *self, void *arguments, refl_out out)
{
    max_align_t number;
    const bool is_exact = out.pointer && out.tag != REFL_TAG_VALUE;
    refl_run(code->thunk, NULL, self, arguments, is_exact ? out.pointer : &number);
    if (out.pointer && !is_exact)
        refl_number_to_value_inline((refl_value *)out.pointer, code->result_tag, &number);
}

/// The function's code, if a site may try its inlets on that many arguments.
REFL_INLINE const refl_code *refl_code_for(const refl_function *function, refl_out out,
                                           size_t count)
{
    if (REFL_UNLIKELY(!function))
        return NULL;
    const refl_code *code = REFL_LOAD_ACQUIRE(&function->detail.code);
    return REFL_LIKELY(code->arity > count && code->arity - 1 == count &&
                       refl_out_takes(out, code->result_tag))
               ? code
               : NULL;
}

/// Where argument number `index` goes. With all offsets in one word, no store waits for a load of
/// its own address.
REFL_INLINE char *refl_place_in(refl_pack_room *room, uint64_t offsets, size_t index)
{
    return room->bytes + (index ? offsets >> 8 * (index - 1) & 0xFF : 0);
}

/// For an argument of any type that only the library takes. NOLINTNEXTLINE(cert-dcl50-cpp)
REFL_UNUSED static inline bool refl_take_nothing(REFL_UNUSED const refl_inlet *inlet, ...)
{
    return false;
}

REFL_INLINE bool refl_take_all(const refl_code *code, refl_pack_room *room,
                               const refl_value *arguments, size_t count)
{
    const refl_inlet *inlet = code->inlets;
    uint64_t offsets = code->offsets;
    char *at = room->bytes;
    for (size_t i = 0; i < count; i++, offsets >>= 8) {
        if (REFL_UNLIKELY(!refl_take_given(inlet++, at, &arguments[i])))
            return false;
        at = refl_place_in(room, offsets, 1);
    }
    return true;
}

/// For a method or, ignoring `self`, any other function.
REFL_INLINE const refl_function *refl_function_for(refl_ref self, const refl_function *function)
{
    if (REFL_LIKELY(function) && (REFL_LIKELY(function->detail.direct == self.type && self.ptr) ||
                                  !(function->flags & REFL_FUNCTION_METHOD)))
        return function;
    return refl_method_for_given(self, function);
}

REFL_INLINE refl_status refl_call_values(const refl_function *function, refl_ref self,
                                         refl_value *result, const refl_value *arguments,
                                         size_t count)
{
    if (!REFL_OPTIMIZING || REFL_UNLIKELY(!arguments && count > 0))
        return refl_call_named(function, self, result, arguments, NULL, count);
    function = refl_function_for(self, function);
    const refl_out out = {REFL_TAG_VALUE, NULL, result};
    const refl_code *code = refl_code_for(function, out, count);
    refl_pack_room room;
    if (REFL_LIKELY(code && refl_take_all(code, &room, arguments, count))) {
        refl_run_into(code, self.ptr, &room, out);
        return REFL_OK;
    }
    const refl_out in_memory = {REFL_TAG_VALUE, NULL, result};
    return refl_call_selected(function, self.ptr, &in_memory, arguments, count);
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
#define REFL_TAKE_(inlet, at, x) refl_take_value(inlet, at, refl_value_of(x))
#define REFL_ARGUMENT_TAG_(x) \
    (std::is_arithmetic_v<std::decay_t<decltype(x)>> ? refl_tag_for<std::decay_t<decltype(x)>>() : 0)
#else
#define REFL_TYPE_FOR_ REFL_DECAYED
#define REFL_TAKE_(inlet, at, x)                                                                   \
    _Generic(REFL_MAKER_FOR_(x), refl_value (*)(bool): refl_take_integer,                          \
             refl_value (*)(int64_t): refl_take_integer, refl_value (*)(uint64_t): refl_take_natural, \
             refl_value (*)(float): refl_take_float, refl_value (*)(double): refl_take_real,       \
             refl_value (*)(const char *): refl_take_text, refl_value (*)(refl_ref): refl_take_ref, \
             refl_value (*)(refl_value): refl_take_value, default: refl_take_nothing)(inlet, at, x)
#define REFL_CALLEE_(x) \
    _Generic((x), char *: refl_callee_named, const char *: refl_callee_named, default: refl_callee_given)(x)
#define REFL_ARGUMENT_TAG_(x) \
    _Generic((x), char *: REFL_TAG_STRING, const char *: REFL_TAG_STRING, default: REFL_NUMBER_TAG_(x))
#endif

/// Each argument is evaluated once, and only the slow path makes a refl_value of it.
#define REFL_CALL_(...) REFL_CALL_NOW_(__VA_ARGS__)
#if !REFL_OPTIMIZING
#define REFL_CALL_NOW_(id, select, self, callee, result, ...)                                      \
    __extension__({                                                                                \
        const refl_ref id##_self = self;                                                           \
        const refl_callee id##_callee = REFL_CALLEE_(callee);                                      \
        const refl_out id##_out = REFL_OUT_(result);                                               \
        const refl_value id##_values[] = {REFL_FOR_(REFL_MAKE_VALUE_, , __VA_ARGS__) REFL_LAST_VALUE_(__VA_ARGS__)}; \
        refl_call_selected(select##_outline(id##_self, id##_callee), id##_self.ptr, &id##_out,     \
                           id##_values, REFL_COUNT_ITEMS_(__VA_ARGS__));                           \
    })
#else
#define REFL_CALL_NOW_(id, select, self, callee, result, ...)                                      \
    __extension__({                                                                                \
        const refl_ref id##_self = self;                                                           \
        const refl_callee id##_callee = REFL_CALLEE_(callee);                                      \
        const refl_out id##_out = REFL_OUT_(result);                                               \
        const size_t id##_count = REFL_COUNT_ITEMS_(__VA_ARGS__);                                  \
        refl_pack_room id##_room;                                                                  \
        refl_packing id##_packing = {1, 0};                                                        \
        REFL_FOR_(REFL_TAKE_ARGUMENT_, id, __VA_ARGS__)                                            \
        const refl_function *id##_function = select(id##_self, id##_callee);                       \
        refl_status id##_status = REFL_OK;                                                         \
        if (!refl_call_plainly(id##_function, id##_self.ptr, id##_out, id##_packing,               \
                               id##_count, &id##_room)) {                                          \
            const refl_code *id##_code =                                                           \
                id##_count <= REFL_TRIED_MAX ? refl_code_for(id##_function, id##_out, id##_count) : NULL; \
            if (id##_code REFL_FOR_(REFL_TRY_INLET_, id, __VA_ARGS__)) {                           \
                refl_run_into(id##_code, id##_self.ptr, &id##_room, id##_out);                     \
            } else {                                                                               \
                const refl_out id##_in_memory = {id##_out.tag, id##_out.type, id##_out.pointer};   \
                const refl_value id##_values[] = {REFL_FOR_(REFL_LIST_ARGUMENT_, id, __VA_ARGS__) REFL_LAST_VALUE_(__VA_ARGS__)}; \
                id##_status = refl_call_selected(id##_function, id##_self.ptr, &id##_in_memory,    \
                                                 id##_values, id##_count);                         \
            }                                                                                      \
        }                                                                                          \
        id##_status;                                                                               \
    })
#endif
#define REFL_TAKE_ARGUMENT_(id, n, x)      \
    REFL_TYPE_FOR_(x) const id##_##n = (x); \
    id##_packing = refl_pack_one(id##_packing, &id##_room, REFL_ARGUMENT_TAG_(id##_##n), &id##_##n, sizeof id##_##n);
#define REFL_TRY_INLET_(id, n, x)                                                                 \
    && REFL_TAKE_(&id##_code->inlets[id##_count - n],                                             \
                  refl_place_in(&id##_room, id##_code->offsets, id##_count - n), id##_##n)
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
