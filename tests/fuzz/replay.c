// Runs a fuzz target on every file in a folder, for builds without libFuzzer.
#include "fuzz.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool replay_stream(FILE *file)
{
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0 || fseek(file, 0, SEEK_SET) != 0)
        return false;

    // The block has no spare byte, so that AddressSanitizer sees a read past the input.
    size_t size = (size_t)length;
    uint8_t *data = malloc(size ? size : 1);
    bool loaded = data && fread(data, 1, size, file) == size;
    if (loaded)
        LLVMFuzzerTestOneInput(data, size);
    free(data);
    return loaded;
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
