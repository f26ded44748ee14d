#include "core/record.h"

#include <string.h>

static bool is_one_of(char letter, const char *letters)
{
    return letter != '\0' && strchr(letters, letter) != NULL;
}

bool refl_record_has_type(const refl_record *record)
{
    return is_one_of(record->letter, "MWVH");
}

static void split(refl_record *record, const char *at)
{
    record->letter = *at;
    record->whole = (refl_text){at, strcspn(at, REFL_RECORD_)};
    at += record->whole.length > 0;
    for (size_t i = 0; i < 3; i++) {
        record->fields[i] = (refl_text){at, strcspn(at, REFL_RECORD_ REFL_FIELD_)};
        at += record->fields[i].length;
        at += *at == REFL_FIELD_[0];
    }
}

refl_record refl_record_first(const refl_node *node)
{
    refl_record record = {.words = node->words, .word_count = 3};
    split(&record, node->text);
    return record;
}

static size_t words_wanted(const refl_record *record)
{
    if (record->letter == REFL_RECORD_CONSTANT)
        return 3;
    if (!refl_record_has_type(record))
        return is_one_of(record->letter, "fnlpvrwqh") ? 2 : 0;
    const bool has_sizes = record->letter != REFL_RECORD_HELD && record->words[0] != 0 &&
                           (record->words[1] & REFL_SHAPE_DETAILED) != 0;
    return has_sizes ? 4 + REFL_MAX_RANK : 2;
}

REFL_COLD bool refl_record_next(refl_record *record)
{
    const char *end = record->whole.at + record->whole.length;
    if (*end == '\0')
        return false;
    record->words += record->word_count;
    split(record, end + 1);
    const size_t wanted = words_wanted(record);
    for (record->word_count = 0; record->word_count < wanted; record->word_count++)
        if (record->words[record->word_count] == 0)
            return false; // a separator in the user's text has put the records out of step
    return true;
}

static bool next_but_hints(refl_record *record)
{
    while (refl_record_next(record))
        if (!is_one_of(record->letter, "dcm"))
            return true;
    return false;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool data_equal(const refl_record *record, const refl_node *a, const refl_node *b)
{
    const size_t offset = record->words[0] - 1;
    return memcmp((const char *)a->data + offset, (const char *)b->data + offset,
                  record->words[1] - 1) == 0;
}

static const char *default_text(const refl_record *record, const refl_node *node)
{
    const char *text =
        *(const char *const *)(const void *)((const char *)node->data + record->words[0] - 1);
    return text ? text : "";
}

/// Numbers and strings can be compared. Other defaults may hold addresses, which differ by file.
static bool defaults_alike(const refl_record *record, const refl_node *a, const refl_node *b)
{
    refl_record member = *record;
    while (!refl_record_has_type(&member))
        if (!refl_record_next(&member))
            return true;
    const uint32_t word = member.words[1];
    const unsigned tag = (uint8_t)word & ~(unsigned)REFL_TAG_TO_CONST;
    if (!(word & REFL_SHAPE_DETAILED) || (tag != REFL_TAG_NONE && tag <= REFL_TAG_LDOUBLE))
        return data_equal(record, a, b);
    return tag != (REFL_TAG_POINTER | REFL_TAG_CHAR) || (word >> REFL_SHAPE_RANK_SHIFT & 7) != 0 ||
           strcmp(default_text(record, a), default_text(record, b)) == 0;
}

/// Compares what an attribute's text does not show. Static functions of one name in two source
/// files are different functions.
static bool data_alike(const refl_record *record, const refl_node *a, const refl_node *b)
{
    if (is_one_of(record->letter, "hq"))
        return strcmp(file_name(a->source), file_name(b->source)) == 0;
    if (record->letter == REFL_NOTE_DEFAULT)
        return defaults_alike(record, a, b);
    return !is_one_of(record->letter, "rw") || data_equal(record, a, b);
}

REFL_COLD bool refl_nodes_read_alike(const refl_node *a, const refl_node *b)
{
    if (a->text == b->text && a->words == b->words && !a->data)
        return true;
    refl_record left = refl_record_first(a);
    refl_record right = refl_record_first(b);
    for (bool head = true;; head = false) {
        if (left.whole.length != right.whole.length || left.word_count != right.word_count ||
            memcmp(left.whole.at, right.whole.at, left.whole.length) != 0 ||
            memcmp(left.words, right.words, left.word_count * sizeof *left.words) != 0 ||
            (!head && !data_alike(&left, a, b)))
            return false;
        const bool more = next_but_hints(&left);
        if (more != next_but_hints(&right))
            return false;
        if (!more)
            return true;
    }
}

REFL_COLD bool refl_nodes_are_identical(const refl_node *a, const refl_node *b)
{
    if (strcmp(a->text, b->text) != 0)
        return false;
    for (refl_record record = refl_record_first(a); refl_record_next(&record);)
        if (is_one_of(record.letter, "vq") && record.fields[0].at[0] != '"' &&
            !data_equal(&record, a, b))
            return false;
    return true;
}
