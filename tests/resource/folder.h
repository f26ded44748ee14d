/// A scratch folder for resource files, inside the current one.
#ifndef REFL_TESTS_RESOURCE_FOLDER_H
#define REFL_TESTS_RESOURCE_FOLDER_H

#include <dirent.h>
#include <refl/refl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[64];

/// The path of something in the folder. It lasts until the next call.
static const char *in_folder(const char *name)
{
    static char path[512];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static bool make_folder(const char *name)
{
#ifdef _WIN32
    return mkdir(in_folder(name)) == 0;
#else
    return mkdir(in_folder(name), 0777) == 0;
#endif
}

/// A link is removed, and not followed.
static bool remove_tree(const char *path)
{
    if (remove(path) == 0)
        return true;
    DIR *listing = opendir(path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char inner[1024];
        (void)snprintf(inner, sizeof inner, "%.500s/%.500s", path, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(inner);
    }
    return listing && closedir(listing) == 0 && rmdir(path) == 0;
}

static bool open_folder(void)
{
    (void)snprintf(folder, sizeof folder, "refl-resources-%ld", (long)getpid());
    remove_tree(folder); // of a run that crashed
    return make_folder("");
}

static bool write_bytes(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(in_folder(name), "wb");
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

#endif
