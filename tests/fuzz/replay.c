// For builds without libFuzzer: runs a fuzz target on every file in a folder, and on mutants of
// each that are the same on every run.
#include "fuzz.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MUTANTS = 100
};

static size_t random_below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)((*state >> 33) % limit);
}

// Changes a byte, repeats a stretch elsewhere, or removes one. Gives the new size.
static size_t mutate(uint64_t *state, uint8_t *data, size_t size)
{
    const size_t at = random_below(state, size);
    const size_t from = random_below(state, size);
    const size_t later = at > from ? at : from;
    const size_t length = 1 + random_below(state, size - later < 16 ? size - later : 16);
    switch (random_below(state, 4)) {
    case 0:
        data[at] ^= (uint8_t)(1u << random_below(state, 8));
        return size;
    case 1:
        memmove(data + at, data + from, length);
        return size;
    case 2:
        memmove(data + at, data + at + length, size - at - length);
        return size - length;
    default:
        return at;
    }
}

// The block has no spare byte, so that AddressSanitizer sees a read past the input.
static bool run_on_copy(const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy)
        return false;
    LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
    free(copy);
    return true;
}

static bool run_mutants(const uint8_t *data, size_t size)
{
    uint64_t state = size;
    uint8_t *mutant = malloc(size ? size : 1);
    bool ran = mutant != NULL;
    for (int i = 0; ran && size > 0 && i < MUTANTS; i++) {
        size_t left = mutate(&state, memcpy(mutant, data, size), size);
        if (left > 0 && i % 2)
            left = mutate(&state, mutant, left);
        ran = run_on_copy(mutant, left);
    }
    free(mutant);
    return ran;
}

static bool replay_stream(FILE *file)
{
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0 || fseek(file, 0, SEEK_SET) != 0)
        return false;

    size_t size = (size_t)length;
    uint8_t *data = malloc(size ? size : 1);
    bool ran = data && fread(data, 1, size, file) == size && run_on_copy(data, size) &&
               run_mutants(data, size);
    free(data);
    return ran;
}

static bool replay_file(const char *folder, const char *name)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    fprintf(stderr, "%s\n", path);

    FILE *file = fopen(path, "rb");
    bool replayed = file && replay_stream(file);
    if (!replayed)
        perror(path);
    if (file)
        fclose(file);
    return replayed;
}

int main(int argc, char **argv)
{
    DIR *folder = argc == 2 ? opendir(argv[1]) : NULL;
    if (!folder) {
        fprintf(stderr, "usage: %s CORPUS_FOLDER (which must exist)\n", argv[0]);
        return EXIT_FAILURE;
    }

    size_t count = 0;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder)) != NULL;) {
        if (entry->d_name[0] != '.') {
            ok = replay_file(argv[1], entry->d_name);
            count++;
        }
    }
    closedir(folder);

    if (count == 0)
        fprintf(stderr, "%s holds no input\n", argv[1]);
    return ok && count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
