/// Memory, text and messages for refl-gen. Everything allocated lasts until gen_free_all, and
/// running out of memory ends the program, so nothing here returns NULL for want of it.
#ifndef REFL_GEN_SUPPORT_H
#define REFL_GEN_SUPPORT_H

#include "core/table.h"

#include <stdio.h>

/// Zeroed memory.
void *gen_allocate(size_t size);
#define GEN_NEW(T) ((T *)gen_allocate(sizeof(T)))
void gen_free_all(void);

char *gen_copy(const char *text, size_t length);
REFL_PRINTF(1, 2) char *gen_format(const char *format, ...);

bool gen_equal(const char *a, const char *b);
bool gen_starts_with(const char *text, const char *prefix);

/// Whether `word` is one of the space-separated `words`.
bool gen_is_among(const char *word, const char *words);

/// How many bytes from the start of `text` are UTF-8.
size_t gen_valid_utf8(const char *text, size_t length);

/// A growing list of pointers. It starts as `{0}`.
typedef struct gen_list {
    void **items;
    size_t count, capacity;
} gen_list;

void gen_push(gen_list *list, const void *item);

/// A table from strings to pointers. It starts as `{0}`, and keeps the keys it is given.
typedef struct gen_map {
    refl_keyed *table;
} gen_map;

void *gen_get(const gen_map *map, const char *key);
void gen_put(gen_map *map, const char *key, const void *value);

/// A position in a file. A line of 0 stands for the whole file, and no file for the command.
typedef struct gen_place {
    const char *file;
    unsigned line, column;
} gen_place;

#define GEN_NOWHERE ((gen_place){0})

/// Print a message as a compiler does. gen_error also counts it, and returns false.
REFL_PRINTF(2, 3) bool gen_error(gen_place place, const char *format, ...);
REFL_PRINTF(2, 3) void gen_note(gen_place place, const char *format, ...);
size_t gen_error_count(void);

/// Leaves notes out from now on.
void gen_be_quiet(void);

/// A file's bytes with a zero after them, or NULL after an error.
char *gen_read_file(const char *path, size_t *size);

#endif
