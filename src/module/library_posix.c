#ifndef _WIN32
#define _GNU_SOURCE // dlinfo
#include "core/memory.h"
#include "module/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_PATH_SIZE = 4096
};

static refl_status fail_system(const char *action)
{
    return refl_fail(REFL_ERROR_IO, "cannot %s: %s", action, strerror(errno));
}

static refl_stamp stamp_of(const struct stat *status)
{
    const uint64_t billion = 1000000000;
    return (refl_stamp){
        {status->st_ino, (uint64_t)status->st_size,
         (uint64_t)status->st_mtim.tv_sec * billion + (uint64_t)status->st_mtim.tv_nsec,
         (uint64_t)status->st_ctim.tv_sec * billion + (uint64_t)status->st_ctim.tv_nsec}};
}

bool refl_library_stamp(const char *path, refl_stamp *stamp)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *stamp = stamp_of(&status);
    return true;
}

char *refl_library_path(const char *path)
{
    char whole[MAX_PATH_SIZE] = "";
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    if (path[0] != '/' && !getcwd(whole, sizeof whole)) {
        fail_system("find the working folder");
        return NULL;
    }
    const size_t used = strlen(whole);
    if ((size_t)snprintf(whole + used, sizeof whole - used, "%s%s", used > 1 ? "/" : "", path) >=
        sizeof whole - used) {
        refl_fail(REFL_ERROR_LIMIT, "the path is longer than %d bytes", MAX_PATH_SIZE - 1);
        return NULL;
    }
    return refl_string_new(whole);
}

static refl_status read_open_file(int file, refl_buffer *bytes, refl_stamp *stamp)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_system("read it");
    *stamp = stamp_of(&status);
    if (!S_ISREG(status.st_mode))
        return refl_fail_irregular();
    REFL_TRY(refl_buffer_reserve(bytes, (size_t)status.st_size));
    while (bytes->size < (size_t)status.st_size) {
        const ssize_t got =
            read(file, bytes->data + bytes->size, (size_t)status.st_size - bytes->size);
        if (got <= 0 && (got == 0 || errno != EINTR))
            return got == 0 ? refl_fail_incomplete() : fail_system("read it");
        bytes->size += got > 0 ? (size_t)got : 0;
    }
    bytes->data[bytes->size] = '\0';
    if (fstat(file, &status) != 0)
        return fail_system("read it");
    const refl_stamp after = stamp_of(&status);
    return memcmp(stamp, &after, sizeof after) == 0 ? REFL_OK : refl_fail_incomplete();
}

static refl_status read_file(const char *path, refl_buffer *bytes, refl_stamp *stamp)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return fail_system("open it");
    const refl_status status = read_open_file(file, bytes, stamp);
    close(file);
    return status;
}

/// Beside the original, where libraries that it finds by $ORIGIN are,
/// if that folder can be written.
static int create_copy(const char *path, char *copy)
{
    const char *name = strrchr(path, '/') + 1;
    const char *spare = getenv("TMPDIR");
    static unsigned copies; // the loader knows a library by its name, so none may come up twice
    (void)snprintf(copy, MAX_PATH_SIZE, "%.*s.%.64s.%u.XXXXXX", (int)(name - path), path, name,
                   ++copies);
    const int file = mkstemp(copy);
    if (file >= 0)
        return file;
    (void)snprintf(copy, MAX_PATH_SIZE, "%s/%.64s.%u.XXXXXX", spare ? spare : "/tmp", name, copies);
    return mkstemp(copy);
}

static refl_status write_all(int file, const refl_buffer *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        const ssize_t put = write(file, bytes->data + done, bytes->size - done);
        if (put < 0 && errno != EINTR)
            return fail_system("copy it");
        done += put > 0 ? (size_t)put : 0;
    }
    return REFL_OK;
}

static refl_status fail_loading(const char *copy)
{
    const char *reason = dlerror();
    const size_t length = strlen(copy);
    if (!reason)
        reason = "the dynamic loader refused it";
    if (strncmp(reason, copy, length) == 0)
        reason += length + strspn(reason + length, ": ");
    return refl_fail_unresolved(reason, strstr(reason, "symbol: refl_") != NULL);
}

static refl_status open_copy(const char *path, const refl_buffer *bytes, void **library)
{
    char copy[MAX_PATH_SIZE];
    const int file = create_copy(path, copy);
    if (file < 0)
        return fail_system("copy it");
    refl_status status = write_all(file, bytes);
    if (close(file) != 0 && status == REFL_OK)
        status = fail_system("copy it");
    if (status == REFL_OK && !(*library = dlopen(copy, RTLD_NOW | RTLD_LOCAL)))
        status = fail_loading(copy);
    unlink(copy);
    return status;
}

static refl_status open_bytes(refl_library *library, const char *path, const refl_buffer *bytes)
{
    REFL_TRY(refl_library_examine(library, bytes));
    REFL_TRY(open_copy(path, bytes, &library->handle));
    struct link_map *map = NULL;
    if (dlinfo(library->handle, RTLD_DI_LINKMAP, &map) == 0) {
        library->base = map->l_addr;
        library->size = refl_binary_extent(bytes);
    }
    return refl_check_mark(dlsym(library->handle, "refl_registry_mark"));
}

refl_status refl_library_open(refl_library *library, const char *path, refl_stamp *stamp)
{
    refl_buffer bytes = {0};
    refl_status status = read_file(path, &bytes, stamp);
    if (status == REFL_OK)
        status = open_bytes(library, path, &bytes);
    refl_buffer_free(&bytes);
    return status;
}

void *refl_library_symbol(const refl_library *library, const char *name)
{
    return dlsym(library->handle, name);
}
#else
typedef int refl_no_posix_libraries; // a file must declare something
#endif
