/// Single values as text: the words and quoted strings of a literal.
#ifndef REFL_VALUE_WORD_H
#define REFL_VALUE_WORD_H

#include "core/scalar.h"

#include <refl/value.h>

/// Reads a word as what `type`, which may be NULL, needs. `*value` must be nil, and ends up owned.
refl_status refl_word_read(refl_string word, const refl_type *type, refl_value *value);

bool refl_word_is_null(refl_string word);

/// The end of the quoted string that starts at `at`, or NULL if its closing quote is missing.
const char *refl_quoted_end(const char *at);

/// Makes `*value`, which must be nil, the string that `quoted` spells with its quotes.
refl_status refl_quoted_read(refl_string quoted, refl_value *value);

refl_status refl_integer_write(refl_number number, refl_buffer *out);

/// Appends a bool, a number, an enum or flags.
refl_status refl_scalar_write(refl_ref scalar, refl_buffer *out);

/// Appends a string in quotes. With `bare`, one that is a C identifier goes without them.
refl_status refl_quoted_write(refl_string text, bool bare, refl_buffer *out);

/// The classes of ASCII, which unlike <ctype.h> ignore the locale.
REFL_INLINE bool refl_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

REFL_INLINE bool refl_is_name_start(char c)
{
    return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

#endif
