/// CBOR for the fast writer.
#include "serial/cbor/syntax.h"
#include "serial/quick/writing.h"

#define READY REFL_READY_CBOR
#define QUICK(name) refl_cbor_quick_##name
#define margin_of(w) ((size_t)0)
#define put_int32 refl_cbor_put_int
#define put_int64 refl_cbor_put_int
#define put_uint32 put_uint64

/// A length, which unlike a number is nearly always small.
REFL_INLINE char *put_length(char *out, unsigned major, size_t length)
{
    if (REFL_UNLIKELY(length >= REFL_CBOR_FOLLOWS))
        return refl_cbor_put_head(out, major, length);
    *out = (char)(major | length);
    return out + 1;
}

REFL_INLINE char *put_open(refl_writer *w, char *out, refl_nest *nest)
{
    nest->start = (size_t)(out - w->out->data);
    return put_length(out, nest->is_map ? REFL_CBOR_MAP : REFL_CBOR_LIST, nest->most);
}

REFL_INLINE char *put_close(refl_writer *w, char *out, const refl_nest *nest, size_t margin)
{
    (void)margin;
    if (REFL_LIKELY(nest->count == nest->most))
        return out;
    const refl_nest copy = *nest; // lets the nest itself stay in registers
    return refl_after(w, w->sink->close(refl_from(w, out), &copy));
}

REFL_INLINE char *put_gap(char *out, const refl_nest *nest, size_t margin)
{
    (void)nest;
    (void)margin;
    return out;
}

REFL_INLINE char *put_after_key(char *out, size_t margin)
{
    (void)margin;
    return out;
}

REFL_INLINE char *put_null(char *out)
{
    *out = (char)REFL_CBOR_NULL;
    return out + 1;
}

REFL_INLINE char *put_bool(char *out, bool value)
{
    *out = (char)(REFL_CBOR_FALSE + value);
    return out + 1;
}

REFL_INLINE char *put_uint64(char *out, uint64_t value)
{
    return refl_cbor_put_head(out, REFL_CBOR_UINT, value);
}

REFL_INLINE char *put_float(char *out, uint32_t bits)
{
    *out = (char)REFL_CBOR_SINGLE;
    refl_store32(out + 1, refl_big32(bits));
    return out + 5;
}

REFL_INLINE char *put_double(char *out, uint64_t bits)
{
    *out = (char)REFL_CBOR_DOUBLE;
    refl_store64(out + 1, refl_big64(bits));
    return out + 9;
}

REFL_INLINE char *put_short_text(char *out, const char *text, size_t length)
{
    if (refl_check_short(text, length, refl_nul_or_high))
        return NULL;
    out = put_length(out, REFL_CBOR_TEXT, length);
    refl_copy_text(out, text, length);
    return out + length;
}

#include "serial/quick/write.h"
