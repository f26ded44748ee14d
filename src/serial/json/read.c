/// The syntax of JSON (RFC 8259), with comments and trailing commas unless the read is strict.
#include "serial/document.h"
#include "serial/json/syntax.h"
#include "serial/quick/reading.h"

#include <string.h>

REFL_NOINLINE static refl_status skip_comments(refl_reader *r)
{
    const char *end = r->end;
    while (!r->options.strict && end - r->at >= 2 && r->at[0] == '/') {
        const char *at = r->at + 2;
        if (r->at[1] == '/') {
            while (at < end && *at != '\n' && *at != '\r')
                at++;
        } else if (r->at[1] == '*') {
            while (end - at >= 2 && (at[0] != '*' || at[1] != '/'))
                at++;
            if (end - at < 2) {
                r->mark = r->at;
                return refl_fail(REFL_ERROR_SYNTAX, "the comment has no closing */");
            }
            at += 2;
        } else {
            break;
        }
        r->at = refl_json_skip_space(at, end);
    }
    return REFL_OK;
}

/// Moves to the next byte that means something, and gives it; 0 at the end.
REFL_INLINE refl_status peek(refl_reader *r, char *next)
{
    r->at = refl_json_skip_space(r->at, r->end);
    if (REFL_UNLIKELY(r->at < r->end && *r->at == '/'))
        REFL_TRY(skip_comments(r));
    *next = r->at < r->end ? *r->at : '\0';
    return REFL_OK;
}

REFL_INLINE refl_status take_word(refl_reader *r, const char *word)
{
    const size_t length = strlen(word);
    if ((size_t)(r->end - r->at) < length || memcmp(r->at, word, length) != 0)
        return refl_json_fail_at(r, r->at, "a value");
    r->at += length;
    return REFL_OK;
}

static refl_status take_number(refl_reader *r, refl_token *token)
{
    const char *at = r->at;
    const bool begins = at < r->end && (*at == '-' || refl_is_digit(*at));
    const char *stop = begins ? refl_scan_decimal(at, r->end, &token->decimal) : NULL;
    token->kind = REFL_TOKEN_DECIMAL;
    if (REFL_LIKELY(stop && (stop == r->end || *stop != 'x')))
        return r->at = stop, REFL_OK;
    if (begins && r->end - at > 1 && at[0] == '0' && refl_is_digit(at[1]))
        return refl_fail(REFL_ERROR_SYNTAX, "a number cannot have a leading zero");
    return refl_json_fail_at(r, at, begins ? "a number" : "a value");
}

static refl_status take_token(refl_reader *r, refl_token *token)
{
    const char first = r->at < r->end ? *r->at : '\0';
    r->mark = r->at;
    switch (first) {
    case '{':
    case '[':
        token->kind = first == '{' ? REFL_TOKEN_MAP : REFL_TOKEN_LIST;
        token->items = (refl_items){REFL_UNCOUNTED, 0, first == '{', r->at++, NULL};
        return REFL_OK;
    case '"':
        token->kind = REFL_TOKEN_TEXT;
        return refl_json_take_string(r, &token->text);
    case 't':
    case 'f':
        token->kind = REFL_TOKEN_BOOL;
        token->boolean = first == 't';
        return first == 't' ? take_word(r, "true") : take_word(r, "false");
    case 'n':
        token->kind = REFL_TOKEN_NULL;
        return take_word(r, "null");
    default:
        return take_number(r, token);
    }
}

static refl_status take_key(refl_reader *r, char first, refl_token *key)
{
    char next = 0;
    if (first != '"')
        return refl_json_fail_at(r, r->at, "a key in double quotes");
    key->kind = REFL_TOKEN_TEXT;
    REFL_TRY(refl_json_take_string(r, &key->text));
    REFL_TRY(peek(r, &next));
    if (next != ':')
        return refl_json_fail_at(r, r->at, "a colon");
    r->at++;
    return peek(r, &next);
}

static refl_status take_next(refl_reader *r, refl_items *items, refl_token *key, bool *more)
{
    const char close = items->is_map ? '}' : ']';
    char next = 0;
    REFL_TRY(peek(r, &next));
    if (next != close && items->index > 0) {
        if (next != ',')
            return refl_json_fail_at(r, r->at, items->is_map ? "a comma or }" : "a comma or ]");
        r->mark = r->at++;
        REFL_TRY(peek(r, &next));
        if (next == close && r->options.strict)
            return refl_fail(REFL_ERROR_SYNTAX, "strict JSON has no trailing commas");
    }
    *more = next != close;
    if (!*more)
        return r->at++, REFL_OK;
    r->mark = r->at;
    return items->is_map ? take_key(r, next, key) : REFL_OK;
}

static refl_status skip(refl_reader *r, size_t *count)
{
    refl_token token;
    REFL_TRY(refl_take(r, &token));
    if (token.kind < REFL_TOKEN_LIST)
        return REFL_OK;
    refl_items items = token.items;
    for (bool more = true;;) {
        REFL_TRY(refl_advance(r, &items, &token, &more));
        if (!more)
            return *count = items.index, REFL_OK;
        REFL_TRY(skip(r, count));
    }
}

static const refl_syntax rules_alone = {
    .token = take_token,
    .next = take_next,
    .skip = skip,
    .locate = refl_json_locate,
};

static const refl_syntax syntax = {
    .token = take_token,
    .next = take_next,
    .skip = skip,
    .locate = refl_json_locate,
    .quick_struct = refl_json_quick_struct,
    .quick_members = refl_json_quick_members,
    .quick_elements = refl_json_quick_elements,
    .quick_entries = refl_json_quick_entries,
};

static refl_status finish(refl_reader *r)
{
    char next = 0;
    REFL_TRY(peek(r, &next));
    return r->at == r->end ? REFL_OK : refl_json_fail_at(r, r->at, "the end of the input");
}

REFL_INLINE refl_status read_text(bool quick, refl_arena *decimals, refl_ref ref, const char *text,
                                  size_t size, const refl_read_options *options)
{
    refl_reader r;
    refl_quick_state state;
    if (quick && refl_json_quick_message(&r, &state, ref, text, size, options))
        return REFL_OK;
    char first = 0;
    REFL_TRY(refl_reader_open(&r, quick ? &syntax : &rules_alone, text, size, options));
    r.decimals = decimals;
    if (quick)
        refl_allow_shortcuts(&r, &state);
    if (!r.options.strict && size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        r.at += 3;
    if (peek(&r, &first) != REFL_OK || refl_json_check_start(&r) != REFL_OK) {
        refl_json_locate(&r);
        return refl_failure();
    }
    r.mark = r.at;
    return refl_read_root(&r, ref, finish);
}

refl_status refl_json_read_as(bool quick, refl_ref ref, const char *text, size_t size,
                              const refl_read_options *options)
{
    return read_text(quick, NULL, ref, text, size, options);
}

refl_status refl_json_read_exactly(refl_value *document, const char *text, size_t size,
                                   const refl_read_options *options, refl_arena *decimals)
{
    return read_text(false, decimals, refl_value_ref(document), text, size, options);
}

refl_status refl_json_read(refl_ref ref, const char *text, size_t size,
                           const refl_read_options *options)
{
    return refl_json_read_as(true, ref, text, size, options);
}
