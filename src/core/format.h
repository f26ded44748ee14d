/// snprintf and vsnprintf as the library uses them. Most builds of newlib do not know the `z` of
/// `%zu`, and would take the arguments after it for others.
#ifndef REFL_CORE_FORMAT_H
#define REFL_CORE_FORMAT_H

#include <refl/detail/compiler.h>
#include <stdarg.h>
#include <stdio.h> // before <inttypes.h>, which in newlib otherwise lacks PRId64

#if defined(_NEWLIB_VERSION) && !defined(_WANT_IO_C99_FORMATS)
#define REFL_MENDS_FORMATS
REFL_PRINTF(3, 0) int refl_vsnprintf(char *out, size_t size, const char *format, va_list arguments);
REFL_PRINTF(3, 4) int refl_snprintf(char *out, size_t size, const char *format, ...);
#define vsnprintf refl_vsnprintf
#define snprintf refl_snprintf
#endif

#endif
