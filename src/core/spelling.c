#include "core/spelling.h"

#include <string.h>

enum {
    MAX_STARS = 31
};

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (unsigned char)c >= 0x80;
}

size_t refl_word_length(const char *text, const char *end)
{
    const char *at = text;
    while (at < end && is_word_character(*at))
        at++;
    return (size_t)(at - text);
}

static void read_word(refl_spelling *spelling, const char *word, size_t length)
{
    static const char skipped[][11] = {"const",   "volatile", "restrict", "__restrict",
                                       "_Atomic", "struct",   "union",    "enum"};
    for (size_t i = 0; i < sizeof skipped / sizeof *skipped; i++) {
        if (strlen(skipped[i]) == length && memcmp(skipped[i], word, length) == 0) {
            spelling->to_const |= (uint32_t)(i == 0) << spelling->stars;
            return;
        }
    }
    if (spelling->length == 0)
        spelling->name = word;
    spelling->length = (size_t)(word + length - spelling->name);
}

/// Reads from after a `[` to after its `]`.
static const char *read_extent(refl_spelling *spelling, const char *at, const char *end)
{
    size_t extent = 0;
    for (unsigned open = 1; at < end && (open += (unsigned)(*at == '[') - (*at == ']')) > 0; at++) {
        if (*at >= '0' + (extent == 0) && *at <= '9' && extent < INT32_MAX / 10)
            extent = extent * 10 + (size_t)(*at - '0');
        else if (*at != ' ')
            spelling->literal = false;
    }
    if (extent == 0 || at == end || spelling->rank == REFL_MAX_RANK)
        spelling->literal = false;
    else
        spelling->extents[spelling->rank++] = extent;
    return at + (at < end);
}

REFL_COLD refl_spelling refl_spelling_read(const char *text, size_t length)
{
    refl_spelling spelling = {.name = text, .understood = true, .literal = true};
    const char *end = text + length;
    while (text < end && spelling.understood) {
        const size_t word = refl_word_length(text, end);
        if (word > 0) {
            read_word(&spelling, text, word);
            text += word;
        } else if (*text == '[') {
            text = read_extent(&spelling, text + 1, end);
        } else if (*text == '*' && spelling.stars < MAX_STARS) {
            spelling.stars++;
            text++;
        } else {
            spelling.understood = *text++ == ' ';
        }
    }
    return spelling;
}
