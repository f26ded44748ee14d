/// How a refl_value that needs no conversion becomes an argument. Not part of the API.
#ifndef REFL_DETAIL_INLET_H
#define REFL_DETAIL_INLET_H

#include <refl/value.h>

REFL_BEGIN_DECLARATIONS

/// Says of most arguments that they need no conversion: those of `kind` whose first eight bytes,
/// masked, are at most `span` above `low`.
typedef struct refl_quick_check {
    uint64_t mask, low, span;
    int kind; // -1 if every argument needs a closer look
} refl_quick_check;

REFL_INLINE bool refl_bits_pass(const refl_quick_check *check, refl_value_kind kind, uint64_t bits)
{
    return REFL_LIKELY((int)kind == check->kind) &&
           REFL_LIKELY((bits & check->mask) - check->low <= check->span);
}

REFL_INLINE bool refl_passes(const refl_quick_check *check, const refl_value *value)
{
    return refl_bits_pass(check, value->kind, value->natural);
}

/// What a parameter takes as it is.
typedef struct refl_inlet {
    refl_quick_check number;
    const refl_type *type; // of the instances that it takes; never NULL
    uint32_t copied;       // the size of an instance that is passed by value, or else 0
    uint32_t misalignment; // the bits that an instance's address must not have
    uint8_t shift;         // takes an integer's bytes to the front of a big-endian word
    bool is_float, is_text, writes;
} refl_inlet;

/// memcpy that needs no call for the usual sizes.
REFL_INLINE void refl_copy_small(void *to, const void *from, size_t size)
{
    if (size == 12)
        __builtin_memcpy(to, from, 12);
    else if (size == 8)
        __builtin_memcpy(to, from, 8);
    else if (size == 16)
        __builtin_memcpy(to, from, 16);
    else if (size == 4)
        __builtin_memcpy(to, from, 4);
    else
        __builtin_memcpy(to, from, size);
}

/* These put an argument at its place in the pack, or give false. A number takes up eight bytes
   whatever its size, so arguments must go in from first to last, with room after them. */

REFL_INLINE bool refl_take_ref(const refl_inlet *inlet, char *at, refl_ref ref)
{
    const void *instance = ref.ptr;
    if (REFL_UNLIKELY(ref.type != inlet->type) || REFL_UNLIKELY(!instance))
        return false;
    REFL_OPAQUE(instance); // or the compiler warns of copies that are too long for it
    if (inlet->copied) {
        refl_copy_small(at, instance, inlet->copied);
        return true;
    }
    __builtin_memcpy(at, &instance, sizeof instance);
    return REFL_LIKELY(!((uintptr_t)instance & inlet->misalignment));
}

REFL_INLINE bool refl_take_bits(const refl_inlet *inlet, char *at, refl_value_kind kind,
                                uint64_t bits)
{
    if (!refl_bits_pass(&inlet->number, kind, bits))
        return false;
    if (kind == REFL_VALUE_FLOAT && inlet->is_float) {
        const float narrow = (float)refl_value_uint(bits).real;
        __builtin_memcpy(at, &narrow, sizeof narrow);
    } else {
        refl_store64(at, bits << (REFL_BIG_ENDIAN ? inlet->shift : 0));
    }
    return true;
}

/// An integer for a parameter that is a bool or a floating-point number.
bool refl_take_converted(const refl_inlet *inlet, char *at, int64_t integer);

REFL_INLINE bool refl_take_integer(const refl_inlet *inlet, char *at, int64_t integer)
{
    return refl_take_bits(inlet, at, REFL_VALUE_INT, (uint64_t)integer) ||
           refl_take_converted(inlet, at, integer);
}

REFL_INLINE bool refl_take_natural(const refl_inlet *inlet, char *at, uint64_t natural)
{
    return natural <= INT64_MAX && refl_take_integer(inlet, at, (int64_t)natural);
}

REFL_INLINE bool refl_take_real(const refl_inlet *inlet, char *at, double real)
{
    return refl_take_bits(inlet, at, REFL_VALUE_FLOAT, refl_value_double(real).natural);
}

REFL_INLINE bool refl_take_float(const refl_inlet *inlet, char *at, float real)
{
    return refl_take_real(inlet, at, (double)real);
}

REFL_INLINE bool refl_take_text(const refl_inlet *inlet, char *at, const char *text)
{
    __builtin_memcpy(at, &text, sizeof text);
    return REFL_LIKELY(inlet->is_text) && REFL_LIKELY(text);
}

/// It leaves strings, which may hold NULs, to the library.
REFL_INLINE bool refl_take_given(const refl_inlet *inlet, char *at, const refl_value *value)
{
    if (refl_take_bits(inlet, at, value->kind, value->natural))
        return true;
    if (value->kind == REFL_VALUE_INSTANCE)
        return !(value->read_only && inlet->writes) && refl_take_ref(inlet, at, value->ref);
    return value->kind == REFL_VALUE_INT && refl_take_converted(inlet, at, value->integer);
}

REFL_INLINE bool refl_take_value(const refl_inlet *inlet, char *at, refl_value value)
{
    return refl_take_given(inlet, at, &value);
}

/// Overwrites `*value` with the number at `from`, which has that tag, or with nil for no tag.
/// Setting each member in place spares the caller's first read a wait for the stores.
void refl_number_to_value(refl_value *value, unsigned tag, const void *from);
REFL_INLINE void refl_number_to_value_inline(refl_value *value, unsigned tag, const void *from)
{
    __builtin_memset(value, 0, sizeof *value);
    if (REFL_LIKELY(tag == REFL_TAG_INT)) {
        value->kind = REFL_VALUE_INT;
        value->integer = (int32_t)refl_load32(from);
    } else if (tag == REFL_TAG_FLOAT) {
        float narrow;
        __builtin_memcpy(&narrow, from, sizeof narrow);
        value->kind = REFL_VALUE_FLOAT;
        value->real = (double)narrow;
    } else if (tag != REFL_TAG_NONE) {
        refl_number_to_value(value, tag, from);
    }
}

REFL_END_DECLARATIONS

#endif
