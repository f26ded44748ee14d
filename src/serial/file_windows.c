#include "serial/file_system.h"

#ifdef _WIN32
#include "serial/win32.h"

#include <wchar.h>

enum {
    NAME_ROOM = 64,
    NAME_ATTEMPTS = 1000,
    MOVE_ATTEMPTS = 8, // the waits between them double from 1 ms
    KEPT_ATTRIBUTES =
        FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED,
};

static refl_status fail_folder(const char *action)
{
    SetLastError(REFL_WIN32_IS_FOLDER);
    return refl_win32_fail(action);
}

static refl_status read_path(const wchar_t *path, size_t limit, refl_buffer *out)
{
    HANDLE file = refl_win32_open(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE)
        return refl_win32_fail("open the file");
    const refl_status status = refl_win32_kind(file) == REFL_FILE_FOLDER
                                   ? fail_folder("read the file")
                                   : refl_win32_read(file, limit, out);
    CloseHandle(file);
    return status;
}

refl_status refl_file_read(const char *path, size_t limit, refl_buffer *out)
{
    wchar_t *wide = refl_win32_path(path, 0);
    const refl_status status = wide ? read_path(wide, limit, out) : refl_failure();
    refl_free(wide);
    return status;
}

/// After a failure to open `path`: whether that is because nothing is there, not even a link.
static bool is_missing(const wchar_t *path)
{
    const DWORD error = GetLastError();
    const bool missing = (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) &&
                         GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES;
    SetLastError(error);
    return missing;
}

/// Where an open file is, past any links. It is for refl_free, or NULL with an error.
static wchar_t *real_path(HANDLE file)
{
    const DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, FILE_NAME_NORMALIZED) + 1;
    wchar_t *path = refl_allocate(room * sizeof *path, sizeof *path);
    if (!path)
        return NULL;
    const DWORD length = GetFinalPathNameByHandleW(file, path, room, FILE_NAME_NORMALIZED);
    if (length > 0 && length < room)
        return path;
    refl_win32_fail("follow the path");
    refl_free(path);
    return NULL;
}

/// What a file's replacement takes over from it.
typedef struct inheritance {
    DWORD attributes;
    SECURITY_ATTRIBUTES security;
} inheritance;

static refl_status inherit_from(const wchar_t *path, inheritance *old)
{
    DWORD size = 0;
    const DWORD attributes = GetFileAttributesW(path);
    if (attributes & FILE_ATTRIBUTE_READONLY) { // which a privileged user can still open
        SetLastError(ERROR_ACCESS_DENIED);
        return refl_win32_fail("open the file");
    }
    old->attributes = attributes & KEPT_ATTRIBUTES;
    GetFileSecurityW(path, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    if (size == 0) // this file system has no permissions to lose
        return REFL_OK;
    void *rights = old->security.lpSecurityDescriptor = refl_allocate(size, REFL_BASIC_ALIGN);
    if (!rights)
        return REFL_ERROR_MEMORY;
    return GetFileSecurityW(path, DACL_SECURITY_INFORMATION, rights, size, &size)
               ? REFL_OK
               : refl_win32_fail("read the file's permissions");
}

/// Changes the last part of `path` to a free name.
static HANDLE create_temporary(wchar_t *path, inheritance *old)
{
    wchar_t *name = refl_win32_name(path);
    HANDLE file = INVALID_HANDLE_VALUE;
    for (int attempt = 0; file == INVALID_HANDLE_VALUE && attempt < NAME_ATTEMPTS; attempt++) {
        (void)swprintf(name, NAME_ROOM, L".refl-%lu-%d.tmp", GetCurrentThreadId(), attempt);
        file = CreateFileW(path, GENERIC_WRITE, 0, &old->security, CREATE_NEW,
                           old->attributes | FILE_ATTRIBUTE_ARCHIVE, NULL);
        if (file == INVALID_HANDLE_VALUE && GetLastError() != ERROR_FILE_EXISTS)
            break;
    }
    return file;
}

/// Nothing replaces a file that is open, and virus scanners open new ones for a moment.
static refl_status move_over(const wchar_t *from, const wchar_t *to)
{
    for (int attempt = 0;; attempt++) {
        if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return REFL_OK;
        const DWORD error = GetLastError();
        if (attempt == MOVE_ATTEMPTS ||
            (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION))
            return refl_win32_fail("replace the file");
        Sleep(1U << attempt);
    }
}

static refl_status write_beside(const wchar_t *path, wchar_t *temporary, inheritance *old,
                                const void *bytes, size_t size)
{
    HANDLE file = create_temporary(wcscpy(temporary, path), old);
    if (file == INVALID_HANDLE_VALUE)
        return refl_win32_fail("create a file in its folder");
    refl_status status = refl_win32_write(file, bytes, size) && FlushFileBuffers(file)
                             ? REFL_OK
                             : refl_win32_fail("write the file");
    CloseHandle(file);
    if (status == REFL_OK)
        status = move_over(temporary, path);
    if (status != REFL_OK)
        DeleteFileW(temporary);
    return status;
}

static refl_status replace_regular(const wchar_t *path, bool exists, const void *bytes, size_t size)
{
    inheritance old = {.security.nLength = sizeof old.security};
    wchar_t *temporary = refl_allocate((wcslen(path) + NAME_ROOM) * sizeof *path, sizeof *path);
    refl_status status = !temporary ? REFL_ERROR_MEMORY
                         : exists   ? inherit_from(path, &old)
                                    : REFL_OK;
    if (status == REFL_OK)
        status = write_beside(path, temporary, &old, bytes, size);
    refl_free(old.security.lpSecurityDescriptor);
    refl_free(temporary);
    return status;
}

static refl_status replace_path(const wchar_t *path, const void *bytes, size_t size)
{
    // Asking to write shows whether the user may.
    HANDLE file = refl_win32_open(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE)
        return is_missing(path) ? replace_regular(path, false, bytes, size)
                                : refl_win32_fail("open the file");
    const refl_file_kind kind = refl_win32_kind(file);
    const bool is_link = GetFileAttributesW(path) & FILE_ATTRIBUTE_REPARSE_POINT;
    wchar_t *real = NULL;
    refl_status status = REFL_OK;
    if (kind == REFL_FILE_FOLDER)
        status = fail_folder("open the file");
    else if (kind == REFL_FILE_OTHER && !refl_win32_write(file, bytes, size))
        status = refl_win32_fail("write the file");
    else if (kind == REFL_FILE_REGULAR && is_link && !(real = real_path(file)))
        status = refl_failure();
    CloseHandle(file);
    if (status == REFL_OK && kind == REFL_FILE_REGULAR)
        status = replace_regular(real ? real : path, true, bytes, size);
    refl_free(real);
    return status;
}

refl_status refl_file_replace(const char *path, const void *bytes, size_t size)
{
    wchar_t *wide = refl_win32_path(path, NAME_ROOM);
    const refl_status status = wide ? replace_path(wide, bytes, size) : refl_failure();
    refl_free(wide);
    return status;
}

static refl_status resolve_path(const wchar_t *path, refl_buffer *out, refl_file_kind *kind)
{
    HANDLE file = refl_win32_open(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE)
        return is_missing(path) ? REFL_OK : refl_win32_fail("follow the path");
    *kind = refl_win32_kind(file);
    wchar_t *real = *kind == REFL_FILE_OTHER ? NULL : real_path(file);
    CloseHandle(file);
    const refl_status status = real || *kind == REFL_FILE_OTHER
                                   ? refl_win32_append_path(out, real ? real : path)
                                   : refl_failure();
    refl_free(real);
    return status;
}

refl_status refl_file_resolve(const char *path, refl_buffer *out, refl_file_kind *kind)
{
    *kind = REFL_FILE_MISSING;
    wchar_t *wide = refl_win32_path(path, 0);
    const refl_status status = wide ? resolve_path(wide, out, kind) : refl_failure();
    refl_free(wide);
    return status;
}
#endif
