/// Literals. They are parsed into values, which the conversions of refl_set then check and store.
#include "value/assign.h"
#include "value/storage.h"
#include "value/word.h"

#include <refl/text.h>
#include <string.h>

typedef struct parser {
    const char *text, *at;
    unsigned depth;
} parser;

/// Every function here fills a nil value, which the caller finalises even after a failure.
static refl_status parse(parser *p, const refl_type *type, refl_value *value);

static const char *after_blanks(const char *at)
{
    while (refl_is_blank(*at))
        at++;
    return at;
}

static char peek(parser *p)
{
    p->at = after_blanks(p->at);
    return *p->at;
}

REFL_COLD static refl_status fail_expected(const parser *p, const char *expected)
{
    return refl_fail(REFL_ERROR_SYNTAX, "expected %s at character %zu of \"%.*s\"", expected,
                     (size_t)(p->at - p->text) + 1, refl_quoted_length(p->text, strlen(p->text)),
                     p->text);
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/// White space ends a word unless it is beside a `|`.
static const char *word_end(const char *at, bool is_key)
{
    for (const char *start = at;;) {
        at += strcspn(at, is_key ? " \t\n\v\f\r,;()[]{}:=" : " \t\n\v\f\r,;()[]{}");
        const char *next = after_blanks(at);
        if (next == at || at == start || (*next != '|' && at[-1] != '|'))
            return at;
        at = next;
    }
}

static refl_status take_token(parser *p, bool is_key, refl_string *token)
{
    const char *end = is_quote(peek(p)) ? refl_quoted_end(p->at) : word_end(p->at, is_key);
    *token = (refl_string){p->at, end ? (size_t)(end - p->at) : 0};
    if (!end) {
        p->at += strlen(p->at);
        return fail_expected(p, "the closing quote");
    }
    if (end == p->at)
        return fail_expected(p, is_key ? "a name or key" : "a value");
    p->at = end;
    return REFL_OK;
}

static bool at_key(parser *p)
{
    const char *end = is_quote(peek(p)) ? refl_quoted_end(p->at) : word_end(p->at, true);
    return end && (*after_blanks(end) == ':' || *after_blanks(end) == '=');
}

/// A key for a map with keys of that type, or a name or string if it is NULL.
static refl_status parse_key(parser *p, const refl_type *type, refl_value *key)
{
    refl_string token;
    REFL_TRY(take_token(p, true, &token));
    if (peek(p) != ':' && *p->at != '=')
        return fail_expected(p, "':'");
    const bool is_designator = *p->at++ == '=' && *token.text == '.';
    if (is_quote(*token.text))
        return refl_quoted_read(token, key);
    if (type)
        return refl_word_read(token, type, key);
    const refl_value name =
        refl_value_text(token.text + is_designator, token.length - is_designator);
    return refl_value_copy(key, &name);
}

/// The type that guides the parts of a `type`, or NULL if only the conversion can judge them.
static refl_status part_type(const refl_type *type, const refl_value *key, const refl_type **part)
{
    *part = NULL;
    if (type && type->kind == REFL_KIND_STRUCT && key) {
        const refl_property *property = refl_find_property(type, key->string.text);
        if (property && !(*part = refl_property_type(property)))
            return refl_failure();
    } else if (type && (refl_is_sequence(type) || type->kind == REFL_KIND_MAP) &&
               !(*part = refl_element_type(type))) {
        return refl_failure();
    }
    return REFL_OK;
}

static refl_status fail_repeated(void)
{
    return refl_fail(REFL_ERROR_SYNTAX, "it is given twice");
}

static refl_status parse_into_dict(parser *p, const refl_type *type, const refl_value *key,
                                   refl_ref dict)
{
    const refl_string name = key->string;
    const refl_type *part = NULL;
    REFL_TRY(part_type(type, key, &part));
    if (refl_ops_of(dict.type)->find(dict.type, dict.ptr, name.text, name.length))
        return fail_repeated();
    refl_value *entry =
        refl_storage_insert(dict.type, refl_plan_of(dict.type), dict.ptr, name.text, name.length);
    return entry ? parse(p, part, entry) : refl_failure();
}

/// A dict has only string keys, so any other map is built as itself.
static refl_status parse_into_map(parser *p, const refl_value *key, refl_ref map)
{
    const size_t length = refl_storage_length(map.type, map.ptr);
    refl_value element = {0};
    refl_status status = parse(p, refl_element_type(map.type), &element);
    if (status != REFL_OK)
        refl_error_in_path_step(key, REFL_KIND_MAP);
    else
        status = refl_set_within(&(refl_place){.type = map.type, .ptr = map.ptr}, key, &element);
    refl_value_fini(&element);
    if (status != REFL_OK || refl_storage_length(map.type, map.ptr) > length)
        return status;
    fail_repeated();
    return refl_error_in_path_step(key, REFL_KIND_MAP);
}

static refl_status parse_entry(parser *p, const refl_type *type, const refl_value *map)
{
    const bool is_dict = map->kind == REFL_VALUE_MAP;
    refl_value key = {0};
    refl_status status = parse_key(p, is_dict ? NULL : refl_key_type(type), &key);
    if (status == REFL_OK && !is_dict)
        status = parse_into_map(p, &key, map->ref);
    else if (status == REFL_OK && parse_into_dict(p, type, &key, map->ref) != REFL_OK)
        status = refl_error_in_path_step(&key, type ? type->kind : REFL_KIND_MAP);
    refl_value_fini(&key);
    return status;
}

/// Gives a value to the next property from `*next` on that can be written.
static refl_status parse_member(parser *p, const refl_type *type, refl_ref dict, size_t *next)
{
    while (*next < type->property_count && (type->properties[*next].flags & REFL_FLAG_READONLY))
        ++*next;
    if (*next == type->property_count)
        return refl_fail(REFL_ERROR_RANGE, "there are more values than %s has properties to set",
                         type->name);
    const refl_value name = refl_value_string(type->properties[(*next)++].name);
    return parse_into_dict(p, type, &name, dict) == REFL_OK ? REFL_OK
                                                            : refl_error_in_name(name.string.text);
}

static refl_status parse_element(parser *p, const refl_type *type, refl_ref list)
{
    const refl_list *elements = list.ptr;
    const size_t index = elements->count;
    const refl_type *part = NULL;
    REFL_TRY(part_type(type, NULL, &part));
    REFL_TRY(refl_storage_resize(list.type, refl_plan_of(list.type), list.ptr, index + 1));
    return parse(p, part, &elements->items[index]) == REFL_OK ? REFL_OK
                                                              : refl_error_in_index(index);
}

static refl_status start_compound(const refl_type *type, bool keyed, refl_value *value)
{
    if (!keyed)
        return type && type->kind == REFL_KIND_STRUCT ? refl_value_new_map(value)
                                                      : refl_value_new_list(value);
    if (!type || type->kind != REFL_KIND_MAP)
        return refl_value_new_map(value);
    const refl_type *key = refl_key_type(type);
    if (!key)
        return refl_failure();
    return key->kind == REFL_KIND_STRING ? refl_value_new_map(value) : refl_value_new(value, type);
}

static refl_status parse_compound(parser *p, const refl_type *type, refl_value *value)
{
    const char close = *p->at++ == '{' ? '}' : ']';
    if (++p->depth > REFL_MAX_TEXT_DEPTH)
        return refl_fail(REFL_ERROR_LIMIT, "the text is nested more than %d deep",
                         REFL_MAX_TEXT_DEPTH);
    const bool is_empty_map = peek(p) == '}' && !(type && refl_is_sequence(type));
    const bool keyed =
        (type && type->kind == REFL_KIND_MAP) || (close == '}' && (is_empty_map || at_key(p)));
    REFL_TRY(start_compound(type, keyed, value));
    for (size_t next = 0; peek(p) != close; p->at += *p->at == ',') {
        if (keyed)
            REFL_TRY(parse_entry(p, type, value));
        else if (type && type->kind == REFL_KIND_STRUCT)
            REFL_TRY(parse_member(p, type, value->ref, &next));
        else
            REFL_TRY(parse_element(p, type, value->ref));
        if (peek(p) != ',' && *p->at != close)
            return fail_expected(p, close == '}' ? "',' or '}'" : "',' or ']'");
    }
    p->at++;
    p->depth--;
    return REFL_OK;
}

/// `Name{...}`, where `wanted` settles a name that several types have.
static refl_status parse_instance(parser *p, refl_string name, const refl_type *wanted,
                                  refl_value *value)
{
    const refl_value spelled = refl_value_text(name.text, name.length);
    const refl_type *type = wanted;
    if (!type || strlen(type->name) != name.length ||
        memcmp(type->name, name.text, name.length) != 0)
        REFL_TRY(refl_value_get(&spelled, &type));
    refl_value members = {0};
    refl_status status = parse_compound(p, type, &members);
    if (status == REFL_OK && (status = refl_value_new(value, type)) == REFL_OK)
        status = refl_assign(&(refl_place){.type = type, .ptr = value->ref.ptr}, &members);
    refl_value_fini(&members);
    return status;
}

/// What text for a `type` describes: an owned pointer's child, or NULL for anything at all.
static const refl_type *described(const refl_type *type)
{
    while (type && type->kind == REFL_KIND_POINTER && (type->flags & REFL_FLAG_OWNED))
        type = refl_recipe_of(type)->element;
    return type && type->kind != REFL_KIND_VALUE ? type : NULL;
}

static refl_status read_word(refl_string word, const refl_type *type, refl_value *value)
{
    const bool is_pointer = type && type->kind == REFL_KIND_POINTER;
    if (is_pointer && refl_word_is_null(word))
        return REFL_OK;
    type = described(type);
    if (!type || type->kind < REFL_KIND_ARRAY || type->kind == REFL_KIND_TYPE)
        return refl_word_read(word, type, value);
    if (type->kind == REFL_KIND_POINTER)
        return refl_fail(REFL_ERROR_TYPE, "text can set a reference only to null");
    return refl_fail(REFL_ERROR_SYNTAX, "\"%.*s\" is no %s: put its %s",
                     refl_quoted_length(word.text, word.length), word.text, type->name,
                     type->kind == REFL_KIND_STRUCT || type->kind == REFL_KIND_MAP
                         ? "parts in { }"
                         : "elements in [ ]");
}

static refl_status parse(parser *p, const refl_type *type, refl_value *value)
{
    const refl_type *inner = described(type);
    const bool is_reference = inner && inner->kind == REFL_KIND_POINTER;
    if (peek(p) == '{' || *p->at == '[')
        return is_reference ? read_word((refl_string){p->at, 1}, type, value)
                            : parse_compound(p, inner, value);
    refl_string token;
    REFL_TRY(take_token(p, false, &token));
    if (is_quote(*token.text))
        return refl_quoted_read(token, value);
    // An untyped word and a brace with a space between them may be two arguments of a command.
    const bool may_be_spaced = p->depth > 0 || (inner && inner->kind == REFL_KIND_STRUCT);
    const char *next = may_be_spaced ? after_blanks(p->at) : p->at;
    if (*next != '{' || is_reference || !refl_is_name_start(*token.text))
        return read_word(token, type, value);
    p->at = next;
    return parse_instance(p, token, inner, value);
}

refl_status refl_parse_literal(const char *text, const refl_type *type, refl_value *value,
                               const char **end)
{
    if (!text || !value)
        return refl_fail_null(text ? "the value" : "the text");
    parser p = {text, text, 0};
    refl_value parsed = {0};
    refl_status status = parse(&p, type, &parsed);
    if (status == REFL_OK && !end && peek(&p) != '\0')
        status = fail_expected(&p, "the end");
    refl_value_fini(status == REFL_OK ? value : &parsed);
    REFL_TRY(status);
    *value = parsed;
    if (end)
        *end = p.at;
    return REFL_OK;
}

static refl_string trimmed(const char *text)
{
    refl_string word = {after_blanks(text), strlen(after_blanks(text))};
    while (word.length > 0 && refl_is_blank(word.text[word.length - 1]))
        word.length--;
    return word;
}

/// A whole text needs no quotes around a string or a name, whatever is in it.
static refl_status parse_whole(const char *text, const refl_type *type, refl_value *value)
{
    if (type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_CHARS) {
        *value = refl_value_string(text);
        return REFL_OK;
    }
    const refl_string word = trimmed(text);
    const char first = *word.text;
    const refl_type *inner = described(type);
    const bool has_parts = inner && inner->kind >= REFL_KIND_ARRAY && inner->kind <= REFL_KIND_MAP;
    if (is_quote(first) || first == '{' || first == '[' ||
        (has_parts ? strchr(text, '{') != NULL : *word_end(word.text, false) == '{'))
        return refl_parse_literal(text, type, value, NULL);
    return read_word(word, type, value);
}

/// The value outlives the walk, since a setter that borrows it runs after the visit.
typedef struct setting {
    const char *text;
    refl_value value;
} setting;

static refl_status visit_set_text(refl_walk *walk, const refl_place *place)
{
    setting *s = walk->errand->context;
    if (!s->text)
        return refl_fail_null("the text");
    REFL_TRY(parse_whole(s->text, place->type, &s->value));
    return refl_walk_assign(walk, place, &s->value);
}

refl_status refl_set_text_key(refl_ref ref, refl_key key, const char *text)
{
    setting s = {.text = text};
    const refl_errand errand = {
        .visit = visit_set_text, .context = &s, .writes = true, .adds_keys = true};
    const refl_status status = refl_walk_run(&errand, ref, key);
    refl_value_fini(&s.value);
    return status;
}
