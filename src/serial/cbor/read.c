/// The syntax of CBOR (RFC 8949).
#include "serial/cbor/syntax.h"
#include "serial/quick/reading.h"
#include "serial/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    TAG_SECONDS = 1,
    TAG_BIG_UINT = 2,
    TAG_BIG_NEGATIVE = 3,
    TAG_EMBEDDED = 24,
    TAG_SELF_DESCRIBED = 55799,
};

typedef struct head {
    unsigned initial, major;
    bool indefinite;
    uint64_t argument;
} head;

static refl_status malformed(const char *cause)
{
    return refl_fail(REFL_ERROR_SYNTAX, "%s", cause);
}

static size_t bytes_left(const refl_reader *r)
{
    return (size_t)(r->end - r->at);
}

/// Each item takes a byte or more, so a length can be refused before anything is allocated.
static refl_status check_length(const refl_reader *r, const head *h)
{
    const bool has_length = h->major >= REFL_CBOR_BYTES && h->major <= REFL_CBOR_MAP;
    if (!has_length || h->argument <= bytes_left(r) >> (h->major == REFL_CBOR_MAP))
        return REFL_OK;
    return refl_fail(REFL_ERROR_SYNTAX, "the length is %" PRIu64 ", but only %zu bytes are left",
                     h->argument, bytes_left(r));
}

static refl_status take_head(refl_reader *r, head *h)
{
    r->mark = r->at;
    if (r->at == r->end)
        return malformed("the input ends where a value should be");
    const unsigned initial = (unsigned char)*r->at++;
    const unsigned info = initial & ~(unsigned)REFL_CBOR_MAJOR;
    *h = (head){initial, initial & REFL_CBOR_MAJOR, info == REFL_CBOR_INDEFINITE, 0};
    if (h->indefinite && h->major >= REFL_CBOR_BYTES && h->major <= REFL_CBOR_MAP)
        return REFL_OK;
    if (info > REFL_CBOR_FOLLOWS + 3)
        return refl_fail(REFL_ERROR_SYNTAX, "no value starts with the byte 0x%02X", initial);
    const size_t size = info < REFL_CBOR_FOLLOWS ? 0 : (size_t)1 << (info - REFL_CBOR_FOLLOWS);
    if (size > bytes_left(r))
        return malformed("the input ends inside a value");
    h->argument = size ? 0 : info;
    for (size_t i = 0; i < size; i++)
        h->argument = h->argument << 8 | (unsigned char)*r->at++;
    if (h->major == REFL_CBOR_SIMPLE && size == 1 && h->argument < 32)
        return malformed("a simple value below 32 must be in one byte");
    return check_length(r, h);
}

static bool take_break(refl_reader *r)
{
    const bool found = r->at < r->end && (unsigned char)*r->at == REFL_CBOR_BREAK;
    r->at += found;
    return found;
}

static refl_status take_chunk(refl_reader *r, const head *h, refl_string *text)
{
    *text = (refl_string){r->at, (size_t)h->argument};
    r->at += text->length;
    return h->major != REFL_CBOR_TEXT || refl_is_utf8(text->text, text->length)
               ? REFL_OK
               : refl_fail_utf8(REFL_ERROR_SYNTAX, text->text, text->length);
}

static refl_status take_string(refl_reader *r, const head *h, refl_string *text)
{
    if (!h->indefinite)
        return take_chunk(r, h, text);
    r->text.size = 0;
    REFL_TRY(refl_buffer_reserve(&r->text, 0));
    while (!take_break(r)) {
        head chunk = {0};
        REFL_TRY(take_head(r, &chunk));
        if (chunk.major != h->major || chunk.indefinite)
            return malformed("the chunks of a string must be definite strings of its own kind");
        REFL_TRY(take_chunk(r, &chunk, text));
        REFL_TRY(refl_buffer_append(&r->text, text->text, text->length));
    }
    *text = (refl_string){r->text.data, r->text.size};
    return REFL_OK;
}

static double widen_half(uint64_t bits)
{
    const unsigned exponent = bits >> 10 & 0x1F;
    const unsigned fraction = bits & 0x3FF;
    double magnitude = fraction ? (double)NAN : HUGE_VAL;
    if (exponent < 0x1F)
        magnitude = exponent ? (double)((uint64_t)(fraction + 0x400) << exponent) * 0x1p-25
                             : fraction * 0x1p-24;
    return bits >> 15 ? -magnitude : magnitude;
}

static refl_status take_simple(const head *h, refl_token *token)
{
    const uint32_t bits = (uint32_t)h->argument;
    float single = 0;
    memcpy(&single, &bits, sizeof single);
    token->kind = REFL_TOKEN_NUMBER;
    switch (h->initial) {
    case REFL_CBOR_FALSE:
    case REFL_CBOR_TRUE:
        *token = (refl_token){.kind = REFL_TOKEN_BOOL, .boolean = h->initial == REFL_CBOR_TRUE};
        return REFL_OK;
    case REFL_CBOR_NULL:
    case REFL_CBOR_UNDEFINED:
        token->kind = REFL_TOKEN_NULL;
        return REFL_OK;
    case REFL_CBOR_HALF:
    case REFL_CBOR_SINGLE:
        token->number =
            refl_number_of_real(h->initial == REFL_CBOR_HALF ? widen_half(h->argument) : single);
        return REFL_OK;
    case REFL_CBOR_DOUBLE:
        token->number = (refl_number){.kind = REFL_NUMBER_REAL, .natural = h->argument};
        return REFL_OK;
    default:
        return refl_fail(REFL_ERROR_TYPE, "the simple value %" PRIu32 " has no meaning here", bits);
    }
}

REFL_COLD static refl_status fail_too_wide(void)
{
    return refl_fail(REFL_ERROR_TYPE, "the integer does not fit 64 bits");
}

static refl_status take_integer(bool negative, uint64_t argument, refl_token *token)
{
    if (negative && argument > INT64_MAX)
        return fail_too_wide();
    token->kind = REFL_TOKEN_NUMBER;
    token->number =
        negative ? refl_number_of_int(-1 - (int64_t)argument) : refl_number_of_uint(argument);
    return REFL_OK;
}

static refl_status take_big_integer(refl_reader *r, bool negative, refl_token *token)
{
    head h = {0};
    refl_string bytes = {0};
    uint64_t argument = 0;
    REFL_TRY(take_head(r, &h));
    if (h.major != REFL_CBOR_BYTES)
        return refl_fail(REFL_ERROR_TYPE, "a big integer must be a byte string");
    REFL_TRY(take_string(r, &h, &bytes));
    for (size_t i = 0; i < bytes.length; i++) {
        if (argument >> 56)
            return fail_too_wide();
        argument = argument << 8 | (unsigned char)bytes.text[i];
    }
    return take_integer(negative, argument, token);
}

/// Dates, hints for conversion and kinds of text: their contents mean the same without them.
static bool is_only_a_hint(uint64_t tag)
{
    return tag <= 1 || (tag >= 21 && tag <= 24) || (tag >= 32 && tag <= 36) ||
           tag == TAG_SELF_DESCRIBED;
}

static bool suits_hint(uint64_t tag, const head *h)
{
    if (tag == TAG_SECONDS)
        return h->major <= REFL_CBOR_NEGATIVE ||
               (h->initial >= REFL_CBOR_HALF && h->initial <= REFL_CBOR_DOUBLE);
    if (tag == TAG_EMBEDDED)
        return h->major == REFL_CBOR_BYTES;
    return h->major == REFL_CBOR_TEXT || (tag >= 21 && tag <= 23) || tag == TAG_SELF_DESCRIBED;
}

static refl_status take_token(refl_reader *r, refl_token *token)
{
    head h = {0};
    REFL_TRY(take_head(r, &h));
    while (h.major == REFL_CBOR_TAG && is_only_a_hint(h.argument)) {
        const uint64_t tag = h.argument;
        REFL_TRY(take_head(r, &h));
        if (!suits_hint(tag, &h))
            return refl_fail(REFL_ERROR_SYNTAX, "the tag %" PRIu64 " is on the wrong kind of item",
                             tag);
    }
    switch (h.major) {
    case REFL_CBOR_UINT:
    case REFL_CBOR_NEGATIVE:
        return take_integer(h.major == REFL_CBOR_NEGATIVE, h.argument, token);
    case REFL_CBOR_BYTES:
    case REFL_CBOR_TEXT:
        token->kind = h.major == REFL_CBOR_TEXT ? REFL_TOKEN_TEXT : REFL_TOKEN_BYTES;
        return take_string(r, &h, &token->text);
    case REFL_CBOR_LIST:
    case REFL_CBOR_MAP:
        token->kind = h.major == REFL_CBOR_MAP ? REFL_TOKEN_MAP : REFL_TOKEN_LIST;
        token->items = (refl_items){h.indefinite ? REFL_UNCOUNTED : (size_t)h.argument, 0,
                                    h.major == REFL_CBOR_MAP, r->mark, NULL};
        return REFL_OK;
    case REFL_CBOR_TAG:
        if (h.argument == TAG_BIG_UINT || h.argument == TAG_BIG_NEGATIVE)
            return take_big_integer(r, h.argument == TAG_BIG_NEGATIVE, token);
        return refl_fail(REFL_ERROR_TYPE, "the tag %" PRIu64 " has no meaning here", h.argument);
    default:
        return take_simple(&h, token);
    }
}

static refl_status take_next(refl_reader *r, refl_items *items, refl_token *key, bool *more)
{
    *more = items->count == REFL_UNCOUNTED ? !take_break(r) : items->index < items->count;
    if (!*more || !items->is_map)
        return REFL_OK;
    REFL_TRY(take_token(r, key));
    if (key->kind == REFL_TOKEN_TEXT ||
        (key->kind == REFL_TOKEN_NUMBER && key->number.kind != REFL_NUMBER_REAL))
        return REFL_OK;
    return refl_fail_found("a string or an integer as the key", key);
}

/// Accepts any item that is well formed, whatever its tags and keys.
static refl_status skip(refl_reader *r, size_t *count)
{
    head h = {0};
    refl_string text;
    do
        REFL_TRY(take_head(r, &h));
    while (h.major == REFL_CBOR_TAG);
    if (h.major == REFL_CBOR_BYTES || h.major == REFL_CBOR_TEXT)
        return take_string(r, &h, &text);
    if (h.major != REFL_CBOR_LIST && h.major != REFL_CBOR_MAP)
        return REFL_OK;
    if (r->depth++ >= r->options.max_depth)
        return refl_fail_too_deep(r->options.max_depth);
    size_t done = 0;
    for (; h.indefinite ? !take_break(r) : done < h.argument; done++) {
        REFL_TRY(skip(r, count));
        if (h.major == REFL_CBOR_MAP)
            REFL_TRY(skip(r, count));
    }
    r->depth--;
    *count = done;
    return REFL_OK;
}

static bool looks_like_json(const refl_reader *r)
{
    const char *at = r->start;
    while (at < r->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return r->end - at > 1 && (*at == '{' || *at == '[') && at[1] != '\0' &&
           refl_is_utf8(at, (size_t)(r->end - at));
}

static void locate(const refl_reader *r)
{
    enum {
        NAME_SHOWN = 160
    };
    const char *name = r->options.name ? r->options.name : "";
    const size_t length = strlen(name);
    char place[NAME_SHOWN + 32];
    if (refl_failure() != REFL_ERROR_MEMORY && looks_like_json(r))
        refl_fail(REFL_ERROR_SYNTAX, "this is not CBOR; it may be JSON");
    (void)snprintf(place, sizeof place, "%s%sbyte %zu",
                   name + (length > NAME_SHOWN ? length - NAME_SHOWN : 0), length ? ": " : "",
                   (size_t)(r->mark - r->start));
    refl_error_at(place, 0, 0);
}

static const refl_syntax rules_alone = {
    .token = take_token,
    .next = take_next,
    .skip = skip,
    .locate = locate,
};

static const refl_syntax syntax = {
    .token = take_token,
    .next = take_next,
    .skip = skip,
    .locate = locate,
    .quick_struct = refl_cbor_quick_struct,
    .quick_members = refl_cbor_quick_members,
    .quick_elements = refl_cbor_quick_elements,
    .quick_entries = refl_cbor_quick_entries,
};

static refl_status finish(refl_reader *r)
{
    r->mark = r->at;
    return r->at == r->end ? REFL_OK : malformed("the input goes on after its value");
}

refl_status refl_cbor_read_as(bool quick, refl_ref ref, const void *bytes, size_t size,
                              const refl_read_options *options)
{
    refl_reader r;
    refl_quick_state state;
    if (quick && refl_cbor_quick_message(&r, &state, ref, bytes, size, options))
        return REFL_OK;
    REFL_TRY(refl_reader_open(&r, quick ? &syntax : &rules_alone, bytes, size, options));
    if (quick)
        refl_allow_shortcuts(&r, &state);
    if (size > 0)
        return refl_read_root(&r, ref, finish);
    malformed("the input is empty");
    return refl_error_at(r.options.name, 0, 0);
}

refl_status refl_cbor_read(refl_ref ref, const void *bytes, size_t size,
                           const refl_read_options *options)
{
    return refl_cbor_read_as(true, ref, bytes, size, options);
}
