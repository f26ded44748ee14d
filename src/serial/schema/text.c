/// The text of a schema.
#include "serial/schema/schema.h"
#include "value/assign.h"

#include <stdarg.h>
#include <string.h>

enum {
    INDENT = 2,
    MAX_DEPTH = 4 * REFL_DEFAULT_MAX_DEPTH, // a level of a file takes a few in its schema
};

static refl_status put_value(refl_buffer *out, refl_value value)
{
    return refl_json_write(refl_value_ref(&value), out,
                           &(refl_write_options){.plain_values = true});
}

/// Escapes for a regular expression, and then for the JSON string that is open.
static refl_status put_literal(refl_buffer *out, const char *text)
{
    refl_buffer quoted = {0};
    refl_status status = put_value(&quoted, refl_value_string(text));
    for (size_t i = 1; status == REFL_OK && i + 1 < quoted.size; i++) {
        const char *at = quoted.data + i;
        const size_t length = *at == '\\' ? 2 : 1;
        if (*at == '\\' ? at[1] == '\\' : strchr("^$.*+?()[]{}|", *at) != NULL)
            status = refl_buffer_append(out, "\\\\", 2);
        if (status == REFL_OK)
            status = refl_buffer_append(out, at, length);
        i += length - 1;
    }
    refl_buffer_free(&quoted);
    return status;
}

static refl_status put_argument(refl_buffer *out, char letter, va_list *arguments)
{
    if (letter == 'n')
        return put_value(out, refl_value_of_number(va_arg(*arguments, refl_number)));
    if (letter == 'z')
        return put_value(out, refl_value_uint(va_arg(*arguments, size_t)));
    if (letter == 'v')
        return put_value(out, *va_arg(*arguments, const refl_value *));
    const char *text = va_arg(*arguments, const char *);
    if (letter == 'r')
        return refl_buffer_append(out, text, strlen(text));
    return letter == 'p' ? put_literal(out, text) : put_value(out, refl_value_string(text));
}

void refl_schema_put(refl_schema *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at && s->status == REFL_OK; at++)
        s->status = *at == '%' ? put_argument(&s->text, *++at, &arguments)
                               : refl_buffer_append(&s->text, *at == '\'' ? "\"" : at, 1);
    va_end(arguments);
}

void refl_schema_doc(refl_schema *s, const refl_note *notes)
{
    const refl_note *doc = refl_note_find(notes, REFL_NOTE_DOC);
    if (doc)
        refl_schema_put(s, "'description':%s,", doc->text);
}

refl_status refl_schema_tidy(const refl_schema *s, refl_buffer *out)
{
    refl_value document = {0};
    const refl_ref ref = refl_value_ref(&document);
    refl_status status =
        refl_json_read(ref, s->text.data, s->text.size,
                       &(refl_read_options){.plain_values = true, .max_depth = MAX_DEPTH});
    if (status == REFL_OK)
        status = refl_json_write(
            ref, out,
            &(refl_write_options){.indent = INDENT, .plain_values = true, .max_depth = MAX_DEPTH});
    refl_value_fini(&document);
    return status;
}
