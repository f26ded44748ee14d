/// JSON for the fast writer.
#include "serial/json/layout.h"
#include "serial/json/scan.h"
#include "serial/quick/writing.h"
#include "value/number_everyday.h"

#define READY REFL_READY_JSON
#define QUICK(name) refl_json_quick_##name
#define margin_of refl_json_margin
#define put_open refl_json_put_open
#define put_close refl_json_put_close
#define put_gap refl_json_put_gap
#define put_int32 refl_put_int32
#define put_uint32 refl_put_uint32
#define put_int64 refl_write_int
#define put_uint64 refl_write_uint
#define put_float(out, bits) refl_put_binary(out, bits, REFL_BINARY32)
#define put_double(out, bits) refl_put_binary(out, bits, REFL_BINARY64)

REFL_INLINE char *put_after_key(char *out, size_t margin)
{
    if (margin > 0)
        *out++ = ' ';
    return out;
}

REFL_INLINE char *put_null(char *out)
{
    refl_store32(out, refl_load32("null"));
    return out + 4;
}

REFL_INLINE char *put_bool(char *out, bool value)
{
    static const char words[2][8] = {"false", "true"};
    refl_store64(out, refl_load64(words[value]));
    return out + 5 - value;
}

/// Not zero if a byte of the word needs an escape or is beyond ASCII.
REFL_INLINE uint64_t needs_care(uint64_t word)
{
    // As in refl_json_classify; a borrow only ever follows a byte that counts anyway.
    return (((word ^ REFL_EACH_BYTE(2)) - REFL_EACH_BYTE(0x21)) |
            ((word ^ REFL_EACH_BYTE('\\')) - REFL_EACH_BYTE(1)) | word) &
           REFL_TOP_BITS;
}

REFL_INLINE char *put_short_text(char *out, const char *text, size_t length)
{
    if (refl_check_short(text, length, needs_care))
        return NULL;
    refl_copy_text(out + 1, text, length);
    out[0] = out[length + 1] = '"';
    return out + length + 2;
}

#include "serial/quick/write.h"
