/// Members to and from text as people type it, the same in every locale.
///
///     12  -0x1F  0b101  .5  +1e3  nan  -inf      numbers; leading zeros do not mean octal
///     true  false  null  TEAM_BLUE  READ|WRITE   and the names of types
///     "two\nlines"  'it'                         with \n \r \t \b \f \0 \xHH and \uHHHH
///     [1, 2]  {1, 2}  {x: 1, y: 2}  {.x = 1}     structs, arrays and containers
///     Circle{radius: 2}                          a new instance of that type
///
/// Text is borrowed for the call. Any thread may call these; instances are the user's to lock.
#ifndef REFL_TEXT_H
#define REFL_TEXT_H

#include <refl/access.h>
#include <stdio.h>

REFL_BEGIN_DECLARATIONS

enum {
    REFL_MAX_TEXT_DEPTH = 64 ///< how deep brackets nest
};

/// Parses `text` by the member's type and writes it as refl_set would, all or nothing. A string
/// takes the text as it is, and a refl_value what the text looks like. A struct keeps the members
/// that the text leaves out; a container or an owned child is replaced.
#define refl_set_text(ref, key, text) refl_set_text_key(ref, REFL_KEY_OF_(key), text)
refl_status refl_set_text_key(refl_ref ref, refl_key key, const char *text);

/// Appends the member to `out` as text that refl_set_text reads back, with the shortest exact
/// numbers. A NULL string on its own gives no text. A struct's text leaves out the members that
/// text cannot set: read-only, borrowed, opaque and absent ones, and references that are not NULL.
/// Anywhere else such a reference or an opaque value is an error, which leaves `out` as it was.
#define refl_get_text(ref, key, out) refl_get_text_key(ref, REFL_KEY_OF_(key), out)
refl_status refl_get_text_key(refl_ref ref, refl_key key, refl_buffer *out);

/// Parses one literal, after any white space, and replaces `*value` with it for the caller to
/// finalise. A word ends at white space or one of `,;()[]{}`, and is a string if it is nothing
/// else. `type`, which may be NULL, is what the value will be converted to: it makes `12` a string,
/// or `{1, 2}` a map by property name. `*end` gets the first byte after the literal; if `end` is
/// NULL only white space may follow. On failure nothing changes.
refl_status refl_parse_literal(const char *text, const refl_type *type, refl_value *value,
                               const char **end);

/// Writes all of the value for people to read, indented and ending in a newline, and flushes the
/// stream. References show their address. Fails with REFL_ERROR_IO if the stream does, and
/// otherwise as refl_visit does; some of the text may have been written by then.
refl_status refl_print(FILE *stream, refl_ref ref);

REFL_END_DECLARATIONS

#endif
