/// Finds doc comments among a file's tokens. libclang's own search loses those before a marker
/// with braces in it, and all before a declaration that a macro makes.
#include "gen/model.h"

#include <string.h>

typedef struct token {
    const char *text; // in the file's contents, so not terminated
    unsigned offset, length, line, last_line;
    bool is_comment;
} token;

typedef struct gen_tokens {
    token *items;
    size_t count;
} gen_tokens;

static const gen_tokens *tokens_of(gen_model *model, gen_file *file)
{
    if (file->tokens)
        return file->tokens;
    size_t size = 0;
    const char *contents = clang_getFileContents(model->unit, file->handle, &size);
    CXToken *raw = NULL;
    unsigned count = 0;
    clang_tokenize(
        model->unit,
        clang_getRange(clang_getLocationForOffset(model->unit, file->handle, 0),
                       clang_getLocationForOffset(model->unit, file->handle, (unsigned)size)),
        &raw, &count);
    file->tokens = GEN_NEW(gen_tokens);
    *file->tokens = (gen_tokens){gen_allocate(count * sizeof(token)), count};
    for (unsigned i = 0; i < count; i++) {
        token *it = &file->tokens->items[i];
        const CXSourceRange extent = clang_getTokenExtent(model->unit, raw[i]);
        unsigned end = 0;
        clang_getFileLocation(clang_getRangeStart(extent), NULL, &it->line, NULL, &it->offset);
        clang_getFileLocation(clang_getRangeEnd(extent), NULL, &it->last_line, NULL, &end);
        it->text = contents + it->offset;
        it->length = end - it->offset;
        it->is_comment = clang_getTokenKind(raw[i]) == CXToken_Comment;
    }
    clang_disposeTokens(model->unit, raw, count);
    return file->tokens;
}

/// The index of the first token at or after `offset`.
static size_t token_at(const gen_tokens *tokens, unsigned offset)
{
    size_t low = 0;
    for (size_t high = tokens->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (tokens->items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_one_of(const token *it, const char *punctuation)
{
    return it->length == 1 && *it->text && strchr(punctuation, *it->text);
}

bool gen_has_semicolon(gen_model *model, gen_spot from, gen_spot to)
{
    const gen_tokens *tokens = tokens_of(model, from.file);
    for (size_t i = token_at(tokens, from.offset); i < token_at(tokens, to.offset); i++)
        if (is_one_of(&tokens->items[i], ";"))
            return true;
    return false;
}

/// `///`, `//!`, `/**` or `/*!`, but not a rule made of slashes or stars.
static bool is_doc(const token *it)
{
    if (!it->is_comment || it->length < 3)
        return false;
    return it->text[2] == '!' || (it->text[2] == it->text[1] &&
                                  (it->length == 3 || (it->text[3] != '/' && it->text[3] != '*')));
}

static bool points_back(const token *it)
{
    return is_doc(it) && it->length > 3 && it->text[3] == '<';
}

static bool is_accepted(const gen_model *model, const token *it)
{
    return model->options->all_comments ? it->is_comment : is_doc(it);
}

/// Appends one line of a comment without its margin, and with U+FFFD for what is not UTF-8.
static char *append_line(char *out, const char *at, const char *end, const char *margin)
{
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    at += margin && at < end && *at == *margin && (at + 1 == end || at[1] == ' ' || at[1] == '\t');
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    while (at < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    while (at < end) {
        const size_t valid = gen_valid_utf8(at, strnlen(at, (size_t)(end - at)));
        out = (char *)memcpy(out, at, valid) + valid;
        at += valid;
        if (at < end) {
            out = stpcpy(out, "\xEF\xBF\xBD");
            at++;
        }
    }
    *out++ = '\n';
    return out;
}

static char *append_comment(char *out, const token *it)
{
    const bool is_block = it->text[1] == '*';
    const char *at = it->text + 2 + is_doc(it) + points_back(it);
    const char *end = it->text + it->length - (is_block ? 2 : 0);
    while (at < end && !is_doc(it) && *at == it->text[1])
        at++;
    while (is_block && at < end && end[-1] == '*')
        end--;
    for (const char *margin = NULL;; margin = is_block ? "*" : NULL) {
        const char *stop = at;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        out = append_line(out, at, stop, margin);
        if (stop >= end)
            return out;
        at = stop + 1 + (stop + 1 < end && stop[0] == '\r' && stop[1] == '\n');
    }
}

static const char *text_of(const token *first, const token *end)
{
    size_t size = 1;
    for (const token *it = first; it < end; it++)
        size += (size_t)it->length * 3 + 1;
    char *text = gen_allocate(size);
    char *out = text;
    for (const token *it = first; it < end; it++)
        out = append_comment(out, it);
    while (out > text && out[-1] == '\n')
        *--out = '\0';
    text += strspn(text, "\n");
    if (gen_starts_with(text, "@brief ") || gen_starts_with(text, "\\brief "))
        text += strlen("@brief ");
    const bool is_about_file = gen_starts_with(text, "@file") || gen_starts_with(text, "\\file");
    return *text && !is_about_file ? text : NULL;
}

/// Whether a comment follows code on its line, and so is about that code.
static bool trails_code(const token *all, const token *it)
{
    return it > all && !it[-1].is_comment && it[-1].last_line == it->line &&
           !(it->last_line == it[1].line && is_one_of(&it[-1], "{(,;"));
}

static const char *comment_before(const gen_model *model, const gen_tokens *tokens, unsigned offset)
{
    const token *all = tokens->items;
    const token *end = all + token_at(tokens, offset);
    if (end == all + tokens->count)
        return NULL;
    // `typedef` and macros that expand to nothing are not a part of the declaration's extent.
    while (end > all && !end[-1].is_comment && !is_one_of(&end[-1], ";{}(,") &&
           end[-1].last_line == end->line)
        end--;
    const token *first = end;
    while (first > all && is_accepted(model, &first[-1]) && !points_back(&first[-1]) &&
           first[-1].last_line + 1 >= first->line && !trails_code(all, &first[-1]))
        first--;
    return first < end ? text_of(first, end) : NULL;
}

static const char *comment_after(const gen_model *model, const gen_tokens *tokens, unsigned offset)
{
    const token *stop = tokens->items + tokens->count;
    const token *first = tokens->items + token_at(tokens, offset);
    if (first == tokens->items)
        return NULL;
    // Markers and other attributes may follow what the extent covers.
    for (int depth = 0; first < stop && !first->is_comment && first->line == first[-1].last_line &&
                        (depth > 0 || !is_one_of(first, ";,)}"));
         first++)
        depth += is_one_of(first, "(") - is_one_of(first, ")");
    first += first < stop && is_one_of(first, ";,");
    const token *end = first;
    if (end < stop && is_accepted(model, end) && end->line == end[-1].last_line &&
        (end + 1 == stop || end[1].line > end->last_line || is_one_of(&end[1], ";,)}")))
        end++;
    while (end < stop && points_back(end) && end->line <= end[-1].last_line + 1)
        end++;
    return first < end ? text_of(first, end) : NULL;
}

static gen_spot start_of(gen_model *model, CXCursor cursor)
{
    CXFile handle = NULL;
    gen_spot spot = {0};
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), &handle, NULL,
                               NULL, &spot.offset);
    spot.file = gen_file_of(model, handle);
    return spot;
}

static const char *doc_around(gen_model *model, const gen_decl *decl, CXCursor cursor)
{
    gen_spot start = start_of(model, cursor);
    const gen_spot end = gen_spot_of(model, clang_getRangeEnd(clang_getCursorExtent(cursor)));
    if (!start.file || start.file->is_main)
        return NULL;
    // When one macro declares a whole type, the comment before it is not about each member.
    if (decl->owner && start_of(model, decl->owner->cursor).offset == start.offset)
        start = decl->spot;
    if (!start.file || (decl->owner && start.offset == start_of(model, decl->owner->cursor).offset))
        return NULL;
    const gen_tokens *tokens = tokens_of(model, start.file);
    const char *doc = comment_before(model, tokens, start.offset);
    if (!doc && decl->marker.file == start.file && decl->marker.offset < start.offset)
        doc = comment_before(model, tokens, decl->marker.offset);
    if (!doc && decl->marker.file == start.file && decl->spot.file == start.file)
        doc = comment_before(model, tokens, decl->spot.offset); // between the marker and the name
    return doc || end.file != start.file ? doc : comment_after(model, tokens, end.offset);
}

const char *gen_doc_of(gen_model *model, const gen_decl *decl)
{
    const char *doc = doc_around(model, decl, decl->cursor);
    if (!doc && decl->known_as)
        doc = doc_around(model, decl->known_as, decl->known_as->cursor);
    for (size_t i = 1; !doc && decl->kind == GEN_FUNCTION && i < decl->declarations.count; i++)
        doc = doc_around(model, decl, *(const CXCursor *)decl->declarations.items[i]);
    return doc;
}
