/// The inline parts of signal.h, and how a declaration reaches the library. Not part of the API.
#ifndef REFL_DETAIL_SIGNAL_H
#define REFL_DETAIL_SIGNAL_H

#include <refl/signal.h>

REFL_BEGIN_DECLARATIONS

/// One declaration of a signal in one file. Registration fills it in and links it.
typedef struct refl_signal_node {
    struct refl_signal_node *next;
    const refl_node *tables; // NULL for a signal that was declared at run time
    const char *spelling;    // of the owner
    const refl_type *owner;  // set once it is known
    const refl_signal *signal;
} refl_signal_node;

/// Links a signal's declaration. It allocates nothing and takes no lock.
void refl_register_signal(refl_signal_node *node, const refl_node *tables, const char *owner);

refl_status refl_emit_named(void *object, const char *name, const refl_value *args, size_t count);

/// Emits a signal that has a short name and a connection, if the arguments need no conversion, and
/// gives the status. Otherwise it does nothing, and gives REFL_NOT_QUICK_.
enum {
    REFL_NOT_QUICK_ = -1
};
int refl_emit_quickly(refl_object *sender, uint64_t ends, uint64_t middle, const refl_value *args,
                      size_t count, size_t length);

REFL_INLINE refl_status refl_emit_values(void *object, const char *signal, const refl_value *args,
                                         size_t count)
{
    const size_t length = signal ? REFL_STRLEN(signal) : 0;
    if (length > REFL_SHORT_NAME || (count > 0 && !args))
        return refl_emit_named(object, signal, args, count);
    const refl_name name = refl_name_of(signal, length);
    const int status =
        refl_emit_quickly((refl_object *)object, name.ends, name.middle, args, count, length);
    return REFL_LIKELY(status != REFL_NOT_QUICK_) ? (refl_status)status
                                                  : refl_emit_named(object, signal, args, count);
}

refl_connection refl_connect_from(refl_image *image, void *object, const char *signal,
                                  const refl_listener *listener);

REFL_INLINE refl_connection refl_connect_listener(void *object, const char *signal,
                                                  const refl_listener *listener)
{
    return refl_connect_from(&refl_this_image, object, signal, listener);
}

REFL_INLINE refl_connection refl_connect(void *object, const char *signal, refl_callback *callback,
                                         void *user, unsigned flags)
{
    const refl_listener listener = {callback, user, NULL, NULL, NULL, flags};
    return refl_connect_listener(object, signal, &listener);
}

REFL_INLINE refl_connection refl_connect_method(void *object, const char *signal, void *receiver,
                                                const char *method, unsigned flags)
{
    const refl_listener listener = {NULL, NULL, NULL, receiver, method, flags};
    return refl_connect_listener(object, signal, &listener);
}

REFL_END_DECLARATIONS

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and pieces of C.

#ifdef __cplusplus
#define REFL_SIGNAL_(...) REFL_END_
#else
#define REFL_SIGNAL_(T, name, ...) REFL_SIGNAL_AS_(REFL_UNIQUE_, T, #name, __VA_ARGS__)
#define REFL_SIGNAL_AS_(...) REFL_SIGNAL_NOW_(__VA_ARGS__)
#define REFL_SIGNAL_NOW_(id, T, name, ...)                                                       \
    static inline void id##_enlist(refl_node *refl_tables, const refl_file *refl_its_file,       \
        const char *refl_its_text, const uint32_t *refl_its_words, const void *refl_its_data,    \
        const char *refl_source)                                                                 \
    {                                                                                            \
        static refl_signal_node refl_declared;                                                   \
        *refl_tables = (refl_node){NULL, refl_its_file, refl_its_text, refl_its_words,           \
                                   refl_its_data, refl_source, NULL};                            \
        refl_register_signal(&refl_declared, refl_tables, #T);                                   \
    }                                                                                            \
    REFL_SIGNATURE_(id, id##_enlist, name, __VA_ARGS__)                                          \
    _Static_assert(sizeof(T) >= sizeof(refl_object),                                             \
                   "refl: only an object has signals; start " #T " with REFL_BASE(refl_object, object)")
#endif

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
