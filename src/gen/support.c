#include "gen/support.h"

#include "core/arena.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <string.h>

enum {
    MAX_FILE_SIZE = 64 << 20
};

typedef struct entry {
    refl_keyed keyed;
    void *value;
} entry;

static refl_arena arena;
static size_t error_count;
static bool is_quiet;

_Noreturn static void give_up(const char *cause)
{
    fprintf(stderr, "refl-gen: error: %s\n", cause);
    exit(EXIT_FAILURE);
}

void *gen_allocate(size_t size)
{
    void *block = refl_arena_array(&arena, size > 0 ? size : 1, 1);
    if (!block)
        give_up("out of memory");
    return block;
}

void gen_free_all(void)
{
    refl_arena_close(&arena, false);
    arena = (refl_arena){0};
}

char *gen_copy(const char *text, size_t length)
{
    return memcpy(gen_allocate(length + 1), text, length);
}

char *gen_format(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    if (length < 0)
        give_up("a text is too long");
    char *text = gen_allocate((size_t)length + 1);
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}

bool gen_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool gen_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gen_is_among(const char *word, const char *words)
{
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

size_t gen_valid_utf8(const char *text, size_t length)
{
    static iconv_t decoder;
    if (!decoder)
        decoder = iconv_open("UTF-32LE", "UTF-8");
    if ((intptr_t)decoder == -1)
        give_up("the C library cannot decode UTF-8");
    char *in = refl_unconst(text);
    size_t converted = 0;
    do {
        char decoded[1024];
        char *out = decoded;
        size_t room = sizeof decoded;
        converted = iconv(decoder, &in, &length, &out, &room);
    } while (converted == (size_t)-1 && errno == E2BIG);
    return (size_t)(in - text);
}

void gen_push(gen_list *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 4;
        void **items = gen_allocate(list->capacity * sizeof *items);
        if (list->count > 0)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = refl_unconst(item);
}

void *gen_get(const gen_map *map, const char *key)
{
    const entry *found = (entry *)refl_table_find(map->table, key, strlen(key));
    return found ? found->value : NULL;
}

void gen_put(gen_map *map, const char *key, const void *value)
{
    entry *item = (entry *)refl_table_find(map->table, key, strlen(key));
    if (!item) {
        item = GEN_NEW(entry);
        if (refl_table_add(&map->table, &item->keyed, key, strlen(key)) != REFL_OK)
            give_up("out of memory");
    }
    item->value = refl_unconst(value);
}

REFL_PRINTF(3, 0)
static void report(gen_place place, const char *severity, const char *format, va_list values)
{
    fputs(place.file ? place.file : "refl-gen", stderr);
    if (place.file && place.line > 0)
        fprintf(stderr, ":%u:%u", place.line, place.column);
    fprintf(stderr, ": %s: ", severity);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

bool gen_error(gen_place place, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(place, "error", format, values);
    va_end(values);
    error_count++;
    return false;
}

void gen_note(gen_place place, const char *format, ...)
{
    if (is_quiet)
        return;
    va_list values;
    va_start(values, format);
    report(place, "note", format, values);
    va_end(values);
}

size_t gen_error_count(void)
{
    return error_count;
}

void gen_be_quiet(void)
{
    is_quiet = true;
}

/// Gives 0 or the cause of the failure.
static int read_stream(FILE *file, refl_buffer *bytes)
{
    char block[BUFSIZ];
    size_t count = 0;
    do {
        count = fread(block, 1, sizeof block, file);
        if (ferror(file))
            return errno;
        if (refl_buffer_append(bytes, block, count) != REFL_OK)
            return ENOMEM;
    } while (count > 0 && bytes->size <= MAX_FILE_SIZE);
    return count > 0 ? EFBIG : 0;
}

char *gen_read_file(const char *path, size_t *size)
{
    refl_buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    const int cause = file ? read_stream(file, &bytes) : errno;
    if (file)
        fclose(file);
    char *text = cause == 0 && bytes.data ? gen_copy(bytes.data, bytes.size) : NULL;
    *size = bytes.size;
    refl_buffer_free(&bytes);
    if (!text)
        gen_error(GEN_NOWHERE, "cannot read %s: %s", path, strerror(cause));
    return text;
}
