#include "core/format.h"

#ifdef REFL_MENDS_FORMATS
#undef vsnprintf

#include <string.h>

enum {
    FORMAT_ROOM = 256
};

REFL_STATIC_ASSERT(sizeof(size_t) == sizeof(long), "%lu must be able to stand for %zu");

/// Copies a format with `l` for `z` and `t`. One that is too long ends before a conversion.
static void mend(char *mended, const char *format)
{
    size_t at = 0;
    while (format[at]) {
        const size_t flags =
            format[at] == '%' ? 1 + strspn(format + at + 1, "-+ #0123456789.*") : 0;
        const size_t modifiers = flags ? strspn(format + at + flags, "hlLzt") : 0;
        const size_t length = flags + modifiers + (format[at + flags + modifiers] != '\0');
        if (at + length >= FORMAT_ROOM)
            break;
        memcpy(mended + at, format + at, length);
        if (modifiers > 0 && strchr("zt", format[at + flags]))
            mended[at + flags] = 'l';
        at += length;
    }
    mended[at] = '\0';
}

int refl_vsnprintf(char *out, size_t size, const char *format, va_list arguments)
{
    char mended[FORMAT_ROOM];
    mend(mended, format);
    return vsnprintf(out, size, mended, arguments);
}

int refl_snprintf(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = refl_vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length;
}
#endif
