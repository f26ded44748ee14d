#include "core/builtin.h"

#include "core/descriptor.h"
#include "core/index.h"

#include <refl/variant.h>
#include <string.h>

static refl_traits no_traits = {.constants = REFL_EMPTY_INDEX, .values = REFL_EMPTY_INDEX};

// A type that has no base is its own only ancestor, and `storage` happens to say just that.
#define BUILTIN(tag_, name_, size_, align_, kind_)                         \
    [tag_] = {.detail = {.properties = REFL_EMPTY_INDEX,                   \
                         .ancestors = &refl_builtins[tag_].detail.storage, \
                         .tag = (tag_) <= REFL_TAG_LDOUBLE ? (tag_) : 0,   \
                         .storage = &refl_builtins[tag_],                  \
                         .traits = &no_traits},                            \
              .name = (name_),                                             \
              .size = (size_),                                             \
              .align = (align_),                                           \
              .kind = (kind_)},
#define TYPED(T, tag, kind) BUILTIN(tag, #T, sizeof(T), _Alignof(T), kind)
#define KIND_OF(T, tag)                          \
    ((tag) == REFL_TAG_BOOL    ? REFL_KIND_BOOL  \
     : (tag) >= REFL_TAG_FLOAT ? REFL_KIND_FLOAT \
     : (T)-1 < (T)1            ? REFL_KIND_INT   \
                               : REFL_KIND_UINT)
#define NUMBER(T, tag) BUILTIN(tag, #T, sizeof(T), _Alignof(T), KIND_OF(T, tag))

// clang-format off
refl_type refl_builtins[REFL_TAG_COUNT] = {
    REFL_NUMBERS_(NUMBER)
    TYPED(char *, REFL_TAG_STRING, REFL_KIND_STRING)
    TYPED(const refl_type *, REFL_TAG_TYPE, REFL_KIND_TYPE)
    TYPED(refl_value, REFL_TAG_VALUE, REFL_KIND_VALUE)
    BUILTIN(REFL_TAG_VOID, "void", 0, 1, REFL_KIND_OPAQUE)
};

#define TYPEDEF(T) {#T, REFL_NUMBER_TAG_((T)0)}
static const struct {
    char name[11];
    uint8_t tag;
} single_words[] = {
    TYPEDEF(float), TYPEDEF(bool), TYPEDEF(_Bool), TYPEDEF(size_t), TYPEDEF(ptrdiff_t),
    TYPEDEF(int8_t), TYPEDEF(int16_t), TYPEDEF(int32_t), TYPEDEF(int64_t), TYPEDEF(intptr_t),
    TYPEDEF(uint8_t), TYPEDEF(uint16_t), TYPEDEF(uint32_t), TYPEDEF(uint64_t), TYPEDEF(uintptr_t),
    {"void", REFL_TAG_VOID}, {"refl_value", REFL_TAG_VALUE},
};
// clang-format on

enum {
    CHAR,
    SHORT,
    INT,
    LONG,
    DOUBLE,
    SIGNED,
    UNSIGNED,
    KEYWORD_COUNT
};

static bool is_word(const char *word, const char *text, size_t length)
{
    return strlen(word) == length && memcmp(word, text, length) == 0;
}

/// Counts each keyword, and gives false if `name` holds any other word.
static bool count_keywords(const char *name, const char *end, unsigned counts[KEYWORD_COUNT])
{
    static const char keywords[KEYWORD_COUNT][9] = {"char",   "short",  "int",     "long",
                                                    "double", "signed", "unsigned"};
    while (name < end) {
        const char *space = memchr(name, ' ', (size_t)(end - name));
        const size_t length = (size_t)((space ? space : end) - name);
        size_t keyword = 0;
        while (keyword < KEYWORD_COUNT && !is_word(keywords[keyword], name, length))
            keyword++;
        if (keyword == KEYWORD_COUNT)
            return false;
        counts[keyword]++;
        name += length + (space != NULL);
    }
    return true;
}

static unsigned tag_of_keywords(const unsigned counts[KEYWORD_COUNT])
{
    const unsigned is_unsigned = counts[UNSIGNED] > 0; // each unsigned tag follows its signed one
    if (counts[DOUBLE])
        return counts[LONG] ? REFL_TAG_LDOUBLE : REFL_TAG_DOUBLE;
    if (counts[CHAR])
        return counts[SIGNED] || is_unsigned ? REFL_TAG_SCHAR + is_unsigned : REFL_TAG_CHAR;
    if (counts[LONG])
        return (counts[LONG] > 1 ? REFL_TAG_LLONG : REFL_TAG_LONG) + is_unsigned;
    return (counts[SHORT] ? REFL_TAG_SHORT : REFL_TAG_INT) + is_unsigned;
}

REFL_COLD unsigned refl_builtin_tag(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof single_words / sizeof *single_words; i++)
        if (is_word(single_words[i].name, name, length))
            return single_words[i].tag;
    unsigned counts[KEYWORD_COUNT] = {0};
    if (length == 0 || !count_keywords(name, name + length, counts))
        return REFL_TAG_NONE;
    return tag_of_keywords(counts);
}
