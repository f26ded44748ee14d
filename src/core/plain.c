#include "core/plain.h"

#include "core/hash.h"
#include "core/record.h"
#include "core/spelling.h"

#include <string.h>

static bool is_text(refl_text text, const char *at, size_t length)
{
    return text.length == length && memcmp(text.at, at, length) == 0;
}

static bool serves_a_property(const refl_node *node, refl_text name)
{
    for (refl_record record = refl_record_first(node); refl_record_next(&record);)
        if ((record.letter == REFL_NOTE_COUNT || record.letter == REFL_NOTE_PRESENT) &&
            is_text(record.fields[0], name.at, name.length))
            return true;
    return false;
}

/// Adds the C before one semicolon, unless it declares nothing or only what serves a property.
static uint64_t add_declaration(uint64_t hash, const refl_node *node, const char *at,
                                const char *end)
{
    const char *const start = at;
    refl_text last = {0};
    while (at < end) {
        const refl_text word = {at, refl_word_length(at, end)};
        if (word.length > 0 && !is_text(word, "union", 5) && !is_text(word, "struct", 6))
            last = word;
        at += word.length > 0 ? word.length : 1;
    }
    const size_t length = (size_t)(end - start);
    if (!last.at || (!memchr(start, ',', length) && serves_a_property(node, last)))
        return hash;
    return refl_hash_bytes(hash, start, length) | 1;
}

REFL_COLD uint64_t refl_plain_members(const refl_node *node)
{
    uint64_t hash = 0;
    for (refl_record record = refl_record_first(node); refl_record_next(&record);) {
        if (record.letter != REFL_RECORD_PLAIN && !refl_record_has_type(&record))
            continue;
        const refl_text text = record.fields[record.letter == REFL_RECORD_PLAIN ? 0 : 2];
        const char *const end = text.at + text.length;
        for (const char *at = text.at; at < end;) {
            const char *semicolon = memchr(at, ';', (size_t)(end - at));
            hash = add_declaration(hash, node, at, semicolon ? semicolon : end);
            at = semicolon ? semicolon + 1 : end;
        }
    }
    return hash;
}
