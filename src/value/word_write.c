#include "core/descriptor.h"
#include "value/number.h"
#include "value/word.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDE_TEXT_MAX = 80
};

static refl_status append(refl_buffer *out, const char *text)
{
    return refl_buffer_append(out, text, strlen(text));
}

/// Puts a full stop in place of the locale's decimal point, which may be several bytes.
static refl_status append_with_point(refl_buffer *out, const char *text)
{
    const size_t whole = strspn(text, "-0123456789");
    const size_t point = strcspn(text + whole, "0123456789e");
    REFL_TRY(refl_buffer_append(out, text, whole));
    REFL_TRY(append(out, point > 0 ? "." : text[whole] ? "" : ".0"));
    return append(out, text + whole + point);
}

REFL_COLD static refl_status write_wide(long double wide, refl_buffer *out)
{
    char text[WIDE_TEXT_MAX];
    // %g drops trailing zeros, and only a subnormal has a shorter form that this precision misses.
    int digits = wide > -LDBL_MIN && wide < LDBL_MIN ? 1 : LDBL_DIG;
    do
        (void)snprintf(text, sizeof text, "%.*Lg", digits, wide);
    while (strtold(text, NULL) != wide && ++digits <= DECIMAL_DIG);
    return append_with_point(out, text);
}

static refl_status write_real(refl_ref scalar, double real, refl_buffer *out)
{
    const unsigned tag = scalar.type->detail.tag;
    if (tag == REFL_TAG_LDOUBLE) {
        long double wide = 0;
        memcpy(&wide, scalar.ptr, sizeof wide);
        if (isfinite(wide))
            return write_wide(wide, out);
    }
    if (!isfinite(real)) {
        REFL_TRY(refl_buffer_append(out, "-", signbit(real) != 0));
        return append(out, isnan(real) ? "nan" : "inf");
    }
    char text[REFL_NUMBER_TEXT_MAX];
    const char *end =
        tag == REFL_TAG_FLOAT ? refl_write_float(text, (float)real) : refl_write_double(text, real);
    return refl_buffer_append(out, text, (size_t)(end - text));
}

refl_status refl_integer_write(refl_number number, refl_buffer *out)
{
    char text[REFL_NUMBER_TEXT_MAX];
    const char *end = number.kind == REFL_NUMBER_UINT ? refl_write_uint(text, number.natural)
                                                      : refl_write_int(text, number.integer);
    return refl_buffer_append(out, text, (size_t)(end - text));
}

refl_status refl_scalar_write(refl_ref scalar, refl_buffer *out)
{
    const refl_type *type = scalar.type;
    const refl_number number = refl_number_load(type->detail.tag, scalar.ptr);
    if (number.kind == REFL_NUMBER_REAL)
        return write_real(scalar, number.real, out);
    if (type->kind == REFL_KIND_BOOL)
        return append(out, number.integer ? "true" : "false");
    if (refl_find_constant_by_value(type, number.integer) ||
        (type->kind == REFL_KIND_FLAGS && number.integer != 0 &&
         refl_check_constant(type, number.integer) == REFL_OK))
        return refl_enum_text(type, number.integer, out);
    return refl_integer_write(number, out);
}

static bool is_identifier(refl_string text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!refl_is_name_start(text.text[i]) && (i == 0 || !refl_is_digit(text.text[i])))
            return false;
    return text.length > 0;
}

static bool needs_escape(char c)
{
    return (unsigned char)c < ' ' || c == 0x7F || c == '"' || c == '\\';
}

static refl_status append_escape(refl_buffer *out, char c)
{
    static const char meanings[] = "\n\r\t\\\"";
    static const char letters[] = "nrt\\\"";
    const char *meaning = c ? strchr(meanings, c) : NULL;
    char text[sizeof "\\xFF"] = "\\";
    if (meaning)
        text[1] = letters[meaning - meanings];
    else
        (void)snprintf(text, sizeof text, "\\x%02X", (unsigned char)c);
    return append(out, text);
}

refl_status refl_quoted_write(refl_string text, bool bare, refl_buffer *out)
{
    if (bare && is_identifier(text))
        return refl_buffer_append(out, text.text, text.length);
    REFL_TRY(append(out, "\""));
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (needs_escape(text.text[i])) {
            REFL_TRY(refl_buffer_append(out, text.text + start, i - start));
            REFL_TRY(append_escape(out, text.text[i]));
            start = i + 1;
        }
    }
    REFL_TRY(refl_buffer_append(out, text.text + start, text.length - start));
    return append(out, "\"");
}
