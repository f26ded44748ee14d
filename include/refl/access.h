/// Reading and writing members by key.
///
/// A key is a name or path such as `bag[2].name` or `prices["rope"]`, an index, a
/// `const refl_property *`, a `refl_path *` or refl_steps(...). The empty path is the value itself.
/// Keys and values are borrowed for the call. A call that fails changes nothing, and its error has
/// the path. Any thread may call these; instances are the user's to lock.
#ifndef REFL_ACCESS_H
#define REFL_ACCESS_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_MAX_PATH_STEPS = 512
};

/// A path that has been parsed and checked once. It is immutable, so threads may share it.
typedef struct refl_path refl_path;

typedef enum refl_key_form {
    REFL_BY_TEXT,
    REFL_BY_INDEX,
    REFL_BY_PROPERTY,
    REFL_BY_PATH,
    REFL_BY_STEPS
} refl_key_form;

/// A key of any form. The macros make one from whatever they are given.
typedef struct refl_key {
    refl_key_form form;
    uint32_t count;
    union {
        const void *pointer;
        int64_t index;
    };
} refl_key;

/// A key that borrows its steps: strings for names and keys, integers for indices and keys.
REFL_INLINE refl_key refl_steps(const refl_value *steps, size_t count);

/// A `T *` to the member, or NULL with an error unless it is an aligned T in memory. Writes through
/// it are not checked, and it lasts as long as the memory that it points to.
#define refl_ptr(T, ref, key) \
    ((__typeof__(T) *)refl_ptr_inline(REFL_TYPEOF_(T, true), ref, REFL_KEY_OF_(key)))

/// A ref to the member, which lasts as that pointer does. Its `ptr` is NULL, with an error, unless
/// the member is in memory. It does not carry the member's range or read-only flag: for checked
/// writes, use a longer path.
#define refl_at(ref, key) refl_at_key(ref, REFL_KEY_OF_(key))
refl_ref refl_at_key(refl_ref ref, refl_key key);

/// Reads a member, converting it if that keeps its value. `out` is one of:
///
///     &number, &flag, &constant    any arithmetic or enum type
///     &text                        a `const char *` that borrows a string or an enum's name
///     &type                        a `const refl_type *`
///     refl_ref_of(T, &instance)    an initialised instance, which gets a deep copy
///     &ref                         a refl_ref, to the member or to a pointer's target (or NULL)
///     &value                       a refl_value, overwritten with a copy to finalise
#define refl_get(ref, key, out) refl_get_inline(ref, REFL_KEY_OF_(key), REFL_OUT_(out))

/// Writes a member, converting `value`, which is anything that refl_value_of takes, if that keeps
/// its value. Ranges and read-only flags hold, and a key that a map lacks is added. Strings,
/// structs and containers are copied; only a reference keeps the address that it is given.
#define refl_set(ref, key, value) REFL_SET_(ref, REFL_KEY_OF_(key), value)

/// Makes `*value` refer to the member in place, so that refl_value_set writes to it as refl_set
/// would. Fails unless the member is in memory. The value owns nothing.
#define refl_bind(ref, key, value) refl_bind_key(ref, REFL_KEY_OF_(key), value)
refl_status refl_bind_key(refl_ref ref, refl_key key, refl_value *value);

/// The bits of refl_direct_access.
enum {
    REFL_DIRECT_READ = 1 << 0,  ///< the member is always at its `offset`, with its declared type
    REFL_DIRECT_WRITE = 1 << 1, ///< and nothing forbids or notices a write to it, or into it
};

/// What a binding that caches offsets may do without refl_get and refl_set, for a property from the
/// list of an instance's real type. A write must still keep to the type and the range, and the
/// member may be misaligned. An object's listeners do not count here; see refl_is_watched. 0 for
/// NULL. Safe from any thread.
unsigned refl_direct_access(const refl_property *property);

/// Compiles a path for instances of `type` and of types derived from it, or gives NULL with an
/// error. What depends on the instance, such as a vector's length, is checked at each use.
/// The caller frees it with refl_path_free, which ignores NULL.
refl_path *refl_path_compile(const refl_type *type, const char *text);
void refl_path_free(refl_path *path);

REFL_END_DECLARATIONS

#include <refl/detail/fast_access.h>

#endif
