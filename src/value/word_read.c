#include "core/descriptor.h"
#include "value/number.h"
#include "value/word.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NO_DIGIT = 16
};

/// A number split up as it was typed. It has at least one digit.
typedef struct numeral {
    bool negative;
    unsigned base;
    refl_string whole, fraction;
    int64_t exponent;
    bool is_integer; // written with neither point nor exponent
} numeral;

static unsigned digit_value(char c)
{
    if (refl_is_digit(c))
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : NO_DIGIT;
}

/// Whether the word is `lower`, which has only letters, in any case.
static bool spells(refl_string word, const char *lower)
{
    size_t i = 0;
    while (i < word.length && lower[i] && (word.text[i] | 0x20) == lower[i])
        i++;
    return i == word.length && !lower[i];
}

static bool take(refl_string *rest, const char *any_of)
{
    if (rest->length == 0 || !strchr(any_of, *rest->text))
        return false;
    *rest = (refl_string){rest->text + 1, rest->length - 1};
    return true;
}

/// Takes any sign, and says whether it is a minus.
static bool take_sign(refl_string *rest)
{
    return !take(rest, "+") && take(rest, "-");
}

static refl_string take_digits(refl_string *rest, unsigned base)
{
    refl_string digits = {rest->text, 0};
    while (digits.length < rest->length && digit_value(rest->text[digits.length]) < base)
        digits.length++;
    *rest = (refl_string){rest->text + digits.length, rest->length - digits.length};
    return digits;
}

static bool digits_value(refl_string digits, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        const unsigned digit = digit_value(digits.text[i]);
        if (*value > (UINT64_MAX - digit) / base)
            return false;
        *value = *value * base + digit;
    }
    return true;
}

static bool take_exponent(refl_string *rest, int64_t *exponent)
{
    const uint64_t most = INT64_MAX / 4; // more than the digits of any text can make up for
    const bool negative = take_sign(rest);
    const refl_string digits = take_digits(rest, 10);
    uint64_t size = 0;
    if (!digits_value(digits, 10, &size) || size > most)
        size = most;
    *exponent = negative ? -(int64_t)size : (int64_t)size;
    return digits.length > 0;
}

static bool split_numeral(refl_string rest, numeral *n)
{
    *n = (numeral){.negative = take_sign(&rest), .base = 10, .fraction = {"", 0}};
    refl_string after_zero = rest;
    if (take(&after_zero, "0"))
        n->base = take(&after_zero, "xX") ? 16 : take(&after_zero, "bB") ? 2 : 10;
    if (n->base != 10)
        rest = after_zero;
    n->whole = take_digits(&rest, n->base);
    n->is_integer = rest.length == 0;
    if (n->base == 10 && take(&rest, "."))
        n->fraction = take_digits(&rest, 10);
    if (n->base == 10 && take(&rest, "eE") && !take_exponent(&rest, &n->exponent))
        return false;
    return rest.length == 0 && n->whole.length + n->fraction.length > 0;
}

static refl_status fail_fit(refl_string word, const refl_type *type)
{
    return refl_fail(REFL_ERROR_RANGE, "%.*s does not fit %s",
                     refl_quoted_length(word.text, word.length), word.text,
                     type ? type->name : "64 bits");
}

static bool make_integer(bool negative, uint64_t magnitude, refl_value *value)
{
    if (negative && magnitude > (uint64_t)INT64_MAX + 1)
        return false;
    *value = negative ? refl_value_int((int64_t)(0 - magnitude)) : refl_value_uint(magnitude);
    return true;
}

/// Spells a decimal as digits and an exponent, which both JSON and every locale read alike.
static refl_status spell_plainly(const numeral *n, refl_buffer *out, size_t *start)
{
    char exponent[REFL_NUMBER_TEXT_MAX + 1] = "e";
    const char *end = refl_write_int(exponent + 1, n->exponent - (int64_t)n->fraction.length);
    REFL_TRY(refl_buffer_append(out, "0", 1)); // room for the sign
    REFL_TRY(refl_buffer_append(out, n->whole.text, n->whole.length));
    REFL_TRY(refl_buffer_append(out, n->fraction.text, n->fraction.length));
    *start = strspn(out->data, "0");
    *start -= *start == out->size;
    if (n->negative)
        out->data[--*start] = '-';
    return refl_buffer_append(out, exponent, (size_t)(end - exponent));
}

/// Rounds once, straight to the type with that tag.
/// REFL_ERROR_RANGE is left for the caller to word.
static refl_status convert_decimal(refl_string text, unsigned tag, refl_value *value)
{
    refl_decimal decimal;
    refl_scan_any_decimal(text.text, text.text + text.length, &decimal);
    bool fits = false;
    if (tag == REFL_TAG_LDOUBLE) {
        const long double wide = strtold(text.text, NULL);
        if (!isinf(wide))
            return refl_value_set(value, wide);
    } else if (tag == REFL_TAG_FLOAT) {
        float narrow = 0;
        fits = refl_decimal_to_float(&decimal, &narrow);
        *value = refl_value_float(narrow);
    } else if (tag == REFL_TAG_DOUBLE) {
        *value = refl_value_double(0);
        fits = refl_decimal_to_double(&decimal, &value->real);
    } else {
        uint64_t magnitude = 0;
        fits = refl_decimal_to_integer(&decimal, &magnitude) &&
               make_integer(decimal.negative, magnitude, value);
    }
    return fits ? REFL_OK : REFL_ERROR_RANGE;
}

static refl_status read_numeral(refl_string word, const numeral *n, const refl_type *type,
                                refl_value *value)
{
    const unsigned untyped = n->is_integer ? REFL_TAG_LLONG : REFL_TAG_DOUBLE;
    const unsigned tag = type ? type->detail.tag : untyped;
    if (n->base != 10 || (n->is_integer && !refl_tag_is_real(tag))) {
        uint64_t magnitude = 0;
        return digits_value(n->whole, n->base, &magnitude) &&
                       make_integer(n->negative, magnitude, value)
                   ? REFL_OK
                   : fail_fit(word, type);
    }
    refl_buffer plain = {0};
    size_t start = 0;
    refl_status status = spell_plainly(n, &plain, &start);
    if (status == REFL_OK)
        status = convert_decimal((refl_string){plain.data + start, plain.size - start}, tag, value);
    refl_buffer_free(&plain);
    return status == REFL_ERROR_RANGE ? fail_fit(word, type) : status;
}

static bool read_non_finite(refl_string word, refl_value *value)
{
    const bool negative = take_sign(&word);
    const bool is_nan = spells(word, "nan");
    if (!is_nan && !spells(word, "inf") && !spells(word, "infinity"))
        return false;
    const double magnitude = is_nan ? (double)NAN : (double)INFINITY;
    *value = refl_value_double(negative ? -magnitude : magnitude);
    return true;
}

static bool read_bool(refl_string word, refl_value *value)
{
    if (!spells(word, "true") && !spells(word, "false"))
        return false;
    *value = refl_value_bool(spells(word, "true"));
    return true;
}

bool refl_word_is_null(refl_string word)
{
    return spells(word, "null");
}

refl_status refl_word_read(refl_string word, const refl_type *type, refl_value *value)
{
    const refl_value text = refl_value_text(word.text, word.length);
    const bool is_scalar = type && refl_is_scalar(type);
    numeral n;
    if ((!type || is_scalar) && split_numeral(word, &n))
        return read_numeral(word, &n, type, value);
    if (!is_scalar && refl_word_is_null(word))
        return REFL_OK;
    if (type && (!is_scalar || refl_is_enum(type)))
        return refl_value_copy(value, &text);
    const bool is_bool = type && type->kind == REFL_KIND_BOOL;
    if (((!type || is_bool) && read_bool(word, value)) ||
        (!is_bool && read_non_finite(word, value)))
        return REFL_OK;
    if (!type)
        return refl_value_copy(value, &text);
    return refl_fail(REFL_ERROR_SYNTAX, "\"%.*s\" is not %s",
                     refl_quoted_length(word.text, word.length), word.text,
                     is_bool ? "true or false" : "a number");
}

const char *refl_quoted_end(const char *at)
{
    for (const char quote = *at++; *at != quote; at++) {
        at += *at == '\\';
        if (*at == '\0')
            return NULL;
    }
    return at + 1;
}

static bool take_hex(refl_string *rest, size_t count, uint64_t *code)
{
    refl_string digits = {rest->text, count};
    if (rest->length < count || take_digits(&digits, 16).length < count)
        return false;
    digits_value((refl_string){rest->text, count}, 16, code);
    *rest = (refl_string){digits.text, rest->length - count};
    return true;
}

/// Takes what follows a `\u`, and the second half of a surrogate pair.
static bool take_code_point(refl_string *rest, uint64_t *code)
{
    if (!take_hex(rest, 4, code) || (*code & 0xFC00) == 0xDC00)
        return false;
    if ((*code & 0xFC00) != 0xD800)
        return true;
    uint64_t low = 0;
    if (!take(rest, "\\") || !take(rest, "u") || !take_hex(rest, 4, &low))
        return false;
    *code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
    return (low & 0xFC00) == 0xDC00;
}

static char *put_utf8(char *to, uint64_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

/// Takes what follows a backslash and writes what it stands for. NULL if it is no escape.
static char *put_escaped(char *to, refl_string *rest)
{
    static const char letters[] = "nrtbf0\\\"'/";
    static const char meanings[] = "\n\r\t\b\f\0\\\"'/";
    const char *letter = strchr(letters, *rest->text);
    uint64_t code = 0;
    if (take(rest, "u"))
        return take_code_point(rest, &code) ? put_utf8(to, code) : NULL;
    if (letter && take(rest, letters))
        code = (unsigned char)meanings[letter - letters];
    else if (!take(rest, "x") || !take_hex(rest, 2, &code))
        return NULL;
    *to = (char)code;
    return to + 1;
}

refl_status refl_quoted_read(refl_string quoted, refl_value *value)
{
    refl_string rest = {quoted.text + 1, quoted.length - 2};
    char *const text = refl_string_copy(rest.text, rest.length); // escapes only shrink it
    if (!text)
        return REFL_ERROR_MEMORY;
    char *to = text;
    while (rest.length > 0) {
        const char *const at = rest.text++;
        rest.length--;
        if (*at != '\\') {
            *to++ = *at;
        } else if (!(to = put_escaped(to, &rest))) {
            refl_free(text);
            return refl_fail(REFL_ERROR_SYNTAX,
                             "the escape \\%c is unknown or incomplete; a backslash is \\\\",
                             at[1]);
        }
    }
    *to = '\0';
    *value = (refl_value){
        .kind = REFL_VALUE_STRING, .owned = true, .string = {text, (size_t)(to - text)}};
    return REFL_OK;
}
