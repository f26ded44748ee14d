/// Says what is wrong with text that is not JSON, and where.
#include "serial/json/syntax.h"

#include <string.h>

typedef struct mistake {
    const char *start, *cause;
} mistake;

static bool starts_with(const char *at, const char *end, const char *start)
{
    return (size_t)(end - at) >= strlen(start) && memcmp(at, start, strlen(start)) == 0;
}

static const char *usual_mistake(const char *at, const char *end)
{
    static const char fence[] = "this is a Markdown code fence; remove the lines with ```";
    static const char curly[] = "this is a curly quote; JSON needs straight ones (\")";
    static const char comment[] = "strict JSON has no comments";
    static const char word[] = "JSON writes true, false and null in lower case";
    static const char not_finite[] = "NaN and the infinities go in quotes, as \"NaN\"";
    static const mistake mistakes[] = {
        {"```", fence},
        {"'", "strings need double quotes, not single ones"},
        {"\xE2\x80\x9C", curly},
        {"\xE2\x80\x9D", curly},
        {"\xC2\xA0", "this is a no-break space, which JSON does not count as white space"},
        {"\xEF\xBB\xBF", "a byte order mark is allowed only at the start, and not in strict JSON"},
        {"//", comment},
        {"/*", comment},
        {"#", "a comment starts with // or /*, not with #"},
        {"<<<<<<<", "this is the marker of a merge conflict"},
        {"True", word},
        {"TRUE", word},
        {"False", word},
        {"FALSE", word},
        {"None", "JSON writes null, not None"},
        {"Null", word},
        {"NULL", word},
        {"NaN", not_finite},
        {"Infinity", not_finite},
        {"-Infinity", not_finite},
        {"0x", "JSON has no hexadecimal numbers"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        if (starts_with(at, end, mistakes[i].start))
            return mistakes[i].cause;
    return NULL;
}

static bool is_in_word(char c)
{
    return refl_is_digit(c) || (unsigned char)((c | 0x20) - 'a') < 26 || c == '_' || c == '.' ||
           c == '-' || c == '+';
}

refl_status refl_json_fail_at(refl_reader *r, const char *at, const char *wanted)
{
    r->mark = at;
    if (at == r->end)
        return refl_fail(REFL_ERROR_SYNTAX, "the input ends where %s should be", wanted);
    const char *cause = usual_mistake(at, r->end);
    if (cause)
        return refl_fail(REFL_ERROR_SYNTAX, "%s", cause);
    const unsigned char first = (unsigned char)*at;
    if (first < ' ' || first > '~')
        return refl_fail(REFL_ERROR_SYNTAX, "expected %s, found the byte 0x%02X", wanted, first);
    refl_string found = {at, 1};
    while (is_in_word(*at) && at + found.length < r->end && is_in_word(at[found.length]))
        found.length++;
    return refl_fail(REFL_ERROR_SYNTAX, "expected %s, found %.*s", wanted, REFL_QUOTE(found));
}

static const char *other_encoding(const unsigned char *bytes, size_t size)
{
    if (size >= 4 && bytes[1] + bytes[2] == 0 && (bytes[0] == 0) != (bytes[3] == 0))
        return "UTF-32";
    if (size >= 4 &&
        (memcmp(bytes, "\xFF\xFE\0\0", 4) == 0 || memcmp(bytes, "\0\0\xFE\xFF", 4) == 0))
        return "UTF-32";
    if (size < 2)
        return NULL;
    const bool marked = bytes[0] >= 0xFE && bytes[0] + bytes[1] == 0xFE + 0xFF;
    const bool spread =
        (bytes[0] == 0) != (bytes[1] == 0) && (bytes[0] | bytes[1]) < 0x80 && size % 2 == 0;
    return marked || spread ? "UTF-16" : NULL;
}

refl_status refl_json_check_start(refl_reader *r)
{
    const unsigned char *bytes = (const unsigned char *)r->start;
    const char *encoding = other_encoding(bytes, (size_t)(r->end - r->start));
    if (encoding)
        return refl_fail(REFL_ERROR_SYNTAX, "the text is %s; save it as UTF-8", encoding);
    if (r->at == r->end)
        return refl_fail(REFL_ERROR_SYNTAX, "the input is empty%s",
                         r->start == r->end ? "" : " but for white space or comments");
    if ((bytes[0] & 0xC0) == 0x80 || starts_with(r->start, r->end, "\xD9\xD9\xF7"))
        return refl_fail(REFL_ERROR_SYNTAX, "this is not text; it may be CBOR");
    return REFL_OK;
}

void refl_json_locate(const refl_reader *r)
{
    size_t line = 1;
    size_t column = 1;
    const char *at = r->start + (starts_with(r->start, r->mark, "\xEF\xBB\xBF") ? 3 : 0);
    for (; at < r->mark; at++) {
        const bool breaks = *at == '\n' || (*at == '\r' && (at + 1 == r->end || at[1] != '\n'));
        line += breaks;
        column = breaks ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    refl_error_at(r->options.name, line, column);
}
