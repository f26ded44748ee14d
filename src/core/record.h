/// Reads the records of a declaration; see <refl/detail/record.h>.
#ifndef REFL_CORE_RECORD_H
#define REFL_CORE_RECORD_H

#include <refl/type.h>

/// The letters that start a declaration.
enum {
    REFL_HEAD_STRUCT = 'S',
    REFL_HEAD_DESCRIBED = 'D',
    REFL_HEAD_ENUM = 'E',
    REFL_HEAD_FLAGS = 'F',
    REFL_HEAD_ALIAS = 'A',
    REFL_HEAD_VECTOR = 'V',
    REFL_HEAD_MAP = 'M',
};

/// The letters of records that are not attributes.
enum {
    REFL_RECORD_PLAIN = '.',
    REFL_RECORD_MEMBER = 'M',
    REFL_RECORD_BITS = 'W',
    REFL_RECORD_VIRTUAL = 'V',
    REFL_RECORD_HELD = 'H',
    REFL_RECORD_CONSTANT = 'C',
    REFL_RECORD_SELF = 'T',
    REFL_RECORD_LAYOUT = 'L',
};

typedef struct refl_text {
    const char *at;
    size_t length;
} refl_text;

/// A member's fields are its name, its type's spelling and the plain C after it.
typedef struct refl_record {
    char letter;
    refl_text whole, fields[3];
    const uint32_t *words;
    size_t word_count;
} refl_record;

/// The head of a declaration, whose one field is the type's name, and whose words are its size,
/// alignment and tag.
refl_record refl_record_first(const refl_node *node);

/// Moves on to the next record; false after the last.
bool refl_record_next(refl_record *record);

bool refl_record_has_type(const refl_record *record);

/// Whether two declarations say the same, hints aside. The types that they name may still differ.
bool refl_nodes_read_alike(const refl_node *a, const refl_node *b);

/// Whether two that read alike also have the same hints and data, but for the addresses of strings.
bool refl_nodes_are_identical(const refl_node *a, const refl_node *b);

#endif
