/// Checking UTF-8. Nothing here reads past the text.
#ifndef REFL_SERIAL_UTF8_H
#define REFL_SERIAL_UTF8_H

#include "core/error.h"

#include <stdbool.h>

#define REFL_TOP_BITS UINT64_C(0x8080808080808080)

/// How many bytes at the start of the text are whole, well-formed characters.
size_t refl_utf8_prefix(const char *text, size_t length);

bool refl_is_utf8(const char *text, size_t length);

/// Fails, naming the first byte that is not UTF-8.
REFL_COLD refl_status refl_fail_utf8(refl_status code, const char *text, size_t length);

#endif
