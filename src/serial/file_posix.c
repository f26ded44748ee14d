#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64

#include "core/memory.h"
#include "serial/file_stream.h"
#include "serial/file_system.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    LINK_ROOM = 4096,
    NAME_ROOM = 64,
    NAME_ATTEMPTS = 1000,
};

static refl_status fail_system(const char *action)
{
    char reason[128] = "unknown error";
    (void)strerror_r(errno, reason, sizeof reason);
    refl_fail(REFL_ERROR_IO, "cannot %s: %s", action, reason);
    return REFL_ERROR_IO;
}

static refl_status read_some(void *file, char *to, size_t room, size_t *got)
{
    ssize_t count = 0;
    do
        count = read(*(const int *)file, to, room);
    while (count < 0 && errno == EINTR);
    *got = (size_t)count;
    return count < 0 ? fail_system("read the file") : REFL_OK;
}

static refl_status read_all(int file, size_t limit, refl_buffer *out)
{
    struct stat info;
    if (fstat(file, &info) != 0)
        return fail_system("read the file");
    const uintmax_t known = S_ISREG(info.st_mode) ? (uintmax_t)info.st_size : 0;
    return refl_read_to_end(read_some, &file, known, limit, out);
}

refl_status refl_file_read(const char *path, size_t limit, refl_buffer *out)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system("open the file");
    const refl_status status = read_all(file, limit, out);
    close(file);
    return status;
}

static refl_status write_all(int file, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t put = write(file, bytes + done, refl_one_call(size - done));
        if (put < 0 && errno != EINTR)
            return fail_system("write the file");
        done += put > 0 ? (size_t)put : 0;
    }
    return REFL_OK;
}

/// Some file systems report a failed write only here.
static refl_status close_written(int file, refl_status status)
{
    return close(file) != 0 && status == REFL_OK ? fail_system("write the file") : status;
}

static refl_status write_stream(const char *path, const void *bytes, size_t size)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? fail_system("open the file")
                    : close_written(file, write_all(file, bytes, size));
}

/// The length of the path's folder with its last slash.
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/// Unlike realpath, this also follows a link whose target does not exist yet.
static refl_status follow_links(refl_buffer *path)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[LINK_ROOM];
        const ssize_t length = readlink(path->data, target, sizeof target);
        if (length <= 0)
            return REFL_OK;
        path->size = target[0] == '/' ? 0 : folder_length(path->data);
        REFL_TRY(refl_buffer_append(path, target, (size_t)length));
    }
    errno = ELOOP;
    return fail_system("open the file");
}

/// Adds a free name to the folder in `name`. mkstemp would not do, as it ignores the umask.
static int create_temporary(refl_buffer *name, mode_t mode)
{
    int file = -1;
    for (int attempt = 0; file < 0 && attempt < NAME_ATTEMPTS; attempt++) {
        (void)snprintf(name->data + name->size, NAME_ROOM, ".refl-%ld-%d.tmp", (long)getpid(),
                       attempt);
        file = open(name->data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file < 0 && errno != EEXIST)
            break;
    }
    return file;
}

static refl_status fill_temporary(int file, const struct stat *old, const void *bytes, size_t size)
{
    REFL_TRY(write_all(file, bytes, size));
    if (old) {
        // Only root may give a file away. Rights meant for a group go to no other group.
        const bool has_group = fchown(file, old->st_uid, old->st_gid) == 0 ||
                               fchown(file, (uid_t)-1, old->st_gid) == 0;
        // File systems without permissions refuse this, and then there are none to lose.
        (void)fchmod(file, old->st_mode & (has_group ? 07777U : 0707U));
    }
    return fsync(file) == 0 ? REFL_OK : fail_system("write the file");
}

/// Makes the rename last. The file is whole either way, and not every system can do this.
static void sync_folder(const char *path)
{
    const int folder = open(*path ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

static refl_status replace_regular(const char *path, const struct stat *old, refl_buffer *temporary,
                                   const void *bytes, size_t size)
{
    REFL_TRY(refl_buffer_append(temporary, path, folder_length(path)));
    REFL_TRY(refl_buffer_reserve(temporary, NAME_ROOM));
    const int file = create_temporary(temporary, old ? 0600 : 0666);
    if (file < 0)
        return fail_system("create a file in its folder");
    refl_status status = close_written(file, fill_temporary(file, old, bytes, size));
    if (status == REFL_OK && rename(temporary->data, path) != 0)
        status = fail_system("replace the file");
    if (status != REFL_OK) {
        unlink(temporary->data);
        return status;
    }
    temporary->data[temporary->size] = '\0';
    sync_folder(temporary->data);
    return REFL_OK;
}

refl_status refl_file_replace(const char *path, const void *bytes, size_t size)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_stream(path, bytes, size);
    // A rename would go ahead over a file that is read-only.
    if (exists ? faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 : errno != ENOENT)
        return fail_system("open the file");
    refl_buffer real = {0}, temporary = {0};
    refl_status status = refl_buffer_append(&real, path, strlen(path));
    if (status == REFL_OK)
        status = follow_links(&real);
    if (status == REFL_OK)
        status = replace_regular(real.data, exists ? &old : NULL, &temporary, bytes, size);
    refl_buffer_free(&real);
    refl_buffer_free(&temporary);
    return status;
}

refl_status refl_file_resolve(const char *path, refl_buffer *out, refl_file_kind *kind)
{
    char real[PATH_MAX];
    struct stat info;
    *kind = REFL_FILE_MISSING;
    if (lstat(path, &info) != 0 && errno == ENOENT)
        return REFL_OK;
    if (!realpath(path, real) || stat(real, &info) != 0)
        return fail_system("follow the path");
    *kind = S_ISREG(info.st_mode)   ? REFL_FILE_REGULAR
            : S_ISDIR(info.st_mode) ? REFL_FILE_FOLDER
                                    : REFL_FILE_OTHER;
    return refl_buffer_append(out, real, strlen(real));
}

#endif
