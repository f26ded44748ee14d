/// Matching rows against the words in a search box.
#include "call/inspect/row.h"

#include <string.h>

/// Moves `*rest` past its next word. The word is empty at the end.
static refl_string take_word(const char **rest)
{
    static const char spaces[] = " \t\r\n";
    const char *start = *rest + strspn(*rest, spaces);
    const size_t length = strcspn(start, spaces);
    *rest = start + length;
    return (refl_string){start, length};
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static bool contains(refl_value value, refl_string word)
{
    const refl_string text = value.string;
    for (size_t at = 0; value.kind == REFL_VALUE_STRING && at + word.length <= text.length; at++) {
        size_t same = 0;
        while (same < word.length && folded(text.text[at + same]) == folded(word.text[same]))
            same++;
        if (same == word.length)
            return true;
    }
    return false;
}

uint32_t refl_search_words(const char *search)
{
    uint32_t words = 0;
    for (unsigned i = 0; search && i < REFL_MAX_SEARCH_WORDS && take_word(&search).length; i++)
        words |= UINT32_C(1) << i;
    return words;
}

uint32_t refl_search_missing(const refl_row *row, uint32_t words)
{
    if (!words)
        return 0;
    const refl_value texts[] = {
        row->detail.name,
        refl_value_string(row->detail.name.kind == REFL_VALUE_NIL ? NULL : row->label.text),
        refl_value_string(row->category),
        row->widget == REFL_WIDGET_STRUCT ? refl_title_of(row->ref) : (refl_value){0},
    };
    const char *rest = row->detail.search;
    for (unsigned i = 0; i < REFL_MAX_SEARCH_WORDS && words >> i; i++) {
        const refl_string word = take_word(&rest);
        for (size_t t = 0; t < sizeof texts / sizeof *texts && (words >> i & 1); t++)
            if (contains(texts[t], word))
                words &= ~(UINT32_C(1) << i);
    }
    return words;
}
