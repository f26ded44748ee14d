#include "gen/attributes.h"

#include <string.h>

void gen_advance(gen_scanner *in, size_t count)
{
    for (; count > 0; count--) {
        const bool ends_line = *in->at == '\n' || (*in->at == '\r' && in->at[1] != '\n');
        in->place.line += ends_line;
        in->place.column = ends_line ? 1 : in->place.column + 1;
        in->at++;
    }
}

bool gen_refuse(gen_scanner *in, gen_place place, const char *problem)
{
    if (!in->problem) {
        in->problem = problem;
        in->place = place;
    }
    return false;
}

static bool at_end_of_line(const gen_scanner *in)
{
    return *in->at == '\0' || *in->at == '\n' || *in->at == '\r';
}

static size_t blank_length(gen_scanner *in, bool lines)
{
    if (*in->at == '#' || gen_starts_with(in->at, "//"))
        return strcspn(in->at, "\r\n");
    if (gen_starts_with(in->at, "\xC2\xA0")) // the no-break space of text pasted from a web page
        return 2;
    if (!gen_starts_with(in->at, "/*"))
        return strspn(in->at, lines ? " \t\f\v\r\n" : " \t\f\v");
    for (const char *end = in->at + 2; *end; end++)
        if (end[0] == '*' && end[1] == '/')
            return (size_t)(end + 2 - in->at);
    gen_refuse(in, in->place, "this comment does not end");
    return 0;
}

void gen_skip_blanks(gen_scanner *in, bool lines)
{
    for (size_t length; !in->problem && (length = blank_length(in, lines)) > 0;)
        gen_advance(in, length);
}

/// The length of the string or character at `text`, or 0 if it does not end on its line.
static size_t literal_length(const char *text)
{
    for (size_t i = 1; text[i] && text[i] != '\n' && text[i] != '\r'; i++) {
        if (text[i] == text[0])
            return i + 1;
        i += text[i] == '\\' && text[i + 1] && strchr("\"'\\", text[i + 1]);
    }
    return 0;
}

/// Copies one character of a token. In a literal, `??` would start a trigraph in the output.
static size_t copy_character(const char *at, bool follows_another, char *out)
{
    const bool splits = follows_another && at[0] == '?' && at[-1] == '?';
    if (out && splits)
        *out++ = '\\';
    if (out)
        *out = *at;
    return 1 + splits;
}

/// Reads a literal or one other character, and gives its length in `out`, which may be NULL.
static size_t read_token(gen_scanner *in, char *out)
{
    const bool is_literal = *in->at == '"' || *in->at == '\'';
    const size_t length = is_literal ? literal_length(in->at) : 1;
    if (length == 0)
        gen_refuse(in, in->place, "this quote is not closed on its line");
    else if (!is_literal && (unsigned char)*in->at >= 0x80)
        gen_refuse(in, in->place, "this character is not ASCII; text goes in straight quotes");
    else if (*in->at == ';' || *in->at == '\\' || gen_starts_with(in->at, "?\?"))
        gen_refuse(in, in->place, "an attribute cannot hold this character; is a ) missing?");
    if (in->problem)
        return 0;
    size_t size = 0;
    for (size_t i = 0; i < length; i++)
        size += copy_character(in->at + i, i > 0, out ? out + size : NULL);
    gen_advance(in, length);
    return size;
}

/// Reads from a `(` to its `)`, and gives the length of the text in `out`, which may be NULL.
static size_t read_parentheses(gen_scanner *in, char *out)
{
    const gen_place opening = in->place;
    size_t size = 0;
    for (size_t depth = 0; !in->problem;) {
        if (*in->at == '\0') {
            gen_refuse(in, opening, "this parenthesis is not closed");
            break;
        }
        depth += (size_t)(*in->at == '(') - (*in->at == ')');
        size += read_token(in, out ? out + size : NULL);
        if (depth == 0)
            break;
        const char *before = in->at;
        gen_skip_blanks(in, true);
        if (in->at != before && out)
            out[size] = ' ';
        size += in->at != before;
    }
    return size;
}

static const char *read_arguments(gen_scanner *in)
{
    gen_scanner ahead = *in;
    char *text = gen_allocate(read_parentheses(&ahead, NULL) + 1);
    read_parentheses(in, text);
    return text;
}

static bool read_attribute(gen_scanner *in, gen_list *attributes)
{
    gen_attribute *attribute = GEN_NEW(gen_attribute);
    const size_t length = strspn(in->at, GEN_WORD_CHARACTERS);
    if ((*in->at >= '0' && *in->at <= '9') || (length == 0 && *in->at != '('))
        return gen_refuse(in, in->place, "expected an attribute, such as REFL_RANGE(0, 1)");
    attribute->place = in->place;
    attribute->text = attribute->name = gen_copy(in->at, length);
    gen_advance(in, length);
    gen_skip_blanks(in, false);
    if (*in->at == '(')
        attribute->text = gen_format("%s%s", attribute->name, read_arguments(in));
    gen_skip_blanks(in, false);
    gen_push(attributes, attribute);
    return !in->problem;
}

bool gen_read_attributes(gen_scanner *in, gen_list *attributes)
{
    gen_skip_blanks(in, false);
    if (in->problem || at_end_of_line(in))
        return !in->problem;
    while (read_attribute(in, attributes)) {
        if (at_end_of_line(in))
            return true;
        if (*in->at != ',')
            return gen_refuse(in, in->place, "expected a comma between attributes");
        gen_advance(in, 1);
        gen_skip_blanks(in, true);
        if (*in->at == '\0') // a macro leaves a last comma when it has no attributes to add
            break;
    }
    return !in->problem;
}

void gen_add_attributes(gen_list *held, const gen_list *given)
{
    if (held->count > 0 && given->count > 0 &&
        held->items[held->count - 1] == given->items[given->count - 1])
        return;
    for (size_t i = 0; i < given->count; i++)
        gen_push(held, given->items[i]);
}

const gen_attribute *gen_find_attribute(const gen_list *attributes, const char *name)
{
    for (size_t i = 0; i < attributes->count; i++) {
        const gen_attribute *attribute = attributes->items[i];
        if (gen_equal(attribute->name, name))
            return attribute;
    }
    return NULL;
}

const char *gen_attribute_argument(const gen_attribute *attribute)
{
    const char *start = attribute->text + strlen(attribute->name);
    if (*start != '(')
        return "";
    start += 1 + (start[1] == ' ');
    const size_t length = strlen(start) - 1;
    return gen_copy(start, length - (length > 0 && start[length - 1] == ' '));
}
