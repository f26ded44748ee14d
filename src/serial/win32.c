#include "serial/file_stream.h"

#ifdef _WIN32
#include "serial/win32.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

enum {
    REASON_ROOM = 200,
    LONGEST_PLAIN_PATH = MAX_PATH - 13, // a folder must leave room for a short name
};

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX LONG_PREFIX L"UNC\\"

/// The commonest causes read as they do on other systems. 0 for the rest.
static int errno_for(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case REFL_WIN32_IS_FOLDER:
        return EISDIR;
    case ERROR_DISK_FULL:
        return ENOSPC;
    default:
        return 0;
    }
}

refl_status refl_win32_fail(const char *action)
{
    const DWORD error = GetLastError();
    if (errno_for(error))
        return refl_fail(REFL_ERROR_IO, "cannot %s: %s", action, strerror(errno_for(error)));
    wchar_t wide[REASON_ROOM];
    char reason[3 * REASON_ROOM];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  error, 0, wide, REASON_ROOM, NULL);
    while (length > 0 && wcschr(L". \r\n", wide[length - 1]))
        length--;
    const int size =
        WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, reason, sizeof reason, NULL, NULL);
    return refl_fail(REFL_ERROR_IO, "cannot %s: %.*s (error %lu)", action, size, reason, error);
}

static wchar_t *new_characters(size_t count)
{
    return refl_reallocate(NULL, 0, count, sizeof(wchar_t), REFL_ALIGNOF(wchar_t));
}

static wchar_t *widen(const char *text)
{
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    if (count == 0) {
        refl_fail(REFL_ERROR_ARGUMENT, "the path is not UTF-8");
        return NULL;
    }
    wchar_t *wide = new_characters((size_t)count);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

/// `path` is absolute, and has room for the prefix.
static void lift_length_limit(wchar_t *path)
{
    if (starts_with(path, LONG_PREFIX) || starts_with(path, L"\\\\.\\"))
        return;
    const bool is_share = starts_with(path, L"\\\\");
    const wchar_t *prefix = is_share ? LONG_SHARE_PREFIX : LONG_PREFIX;
    const wchar_t *rest = is_share ? path + 2 : path;
    wmemmove(path + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(path, prefix, wcslen(prefix));
}

static wchar_t *make_absolute(const wchar_t *path, size_t extra)
{
    // The second call is repeated if another thread changes the working folder meanwhile.
    for (DWORD room = GetFullPathNameW(path, 0, NULL, NULL); room > 0;) {
        wchar_t *whole = new_characters(room + wcslen(LONG_SHARE_PREFIX) + extra);
        if (!whole)
            return NULL;
        const DWORD length = GetFullPathNameW(path, room, whole, NULL);
        if (length > 0 && length < room) {
            if (length + extra > LONGEST_PLAIN_PATH)
                lift_length_limit(whole);
            return whole;
        }
        refl_free(whole);
        room = length;
    }
    SetLastError(ERROR_PATH_NOT_FOUND);
    refl_win32_fail("follow the path");
    return NULL;
}

wchar_t *refl_win32_path(const char *path, size_t extra)
{
    wchar_t *wide = widen(path);
    wchar_t *whole = wide ? make_absolute(wide, extra) : NULL;
    refl_free(wide);
    return whole;
}

refl_status refl_win32_append_path(refl_buffer *out, const wchar_t *path)
{
    if (starts_with(path, LONG_SHARE_PREFIX)) {
        REFL_TRY(refl_buffer_append(out, "//", 2));
        path += wcslen(LONG_SHARE_PREFIX);
    } else if (starts_with(path, LONG_PREFIX)) {
        path += wcslen(LONG_PREFIX);
    }
    const int size =
        WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, path, -1, NULL, 0, NULL, NULL);
    if (size == 0)
        return refl_win32_fail("follow the path");
    REFL_TRY(refl_buffer_reserve(out, (size_t)size));
    WideCharToMultiByte(CP_UTF8, 0, path, -1, out->data + out->size, size, NULL, NULL);
    for (; out->data[out->size]; out->size++)
        if (out->data[out->size] == '\\')
            out->data[out->size] = '/';
    return REFL_OK;
}

wchar_t *refl_win32_name(wchar_t *path)
{
    wchar_t *separator = wcsrchr(path, L'\\');
    return separator ? separator + 1 : path;
}

HANDLE refl_win32_open(const wchar_t *path, DWORD access)
{
    return CreateFileW(path, access, REFL_SHARE_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

refl_file_kind refl_win32_kind(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &info))
        return REFL_FILE_OTHER;
    return info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? REFL_FILE_FOLDER : REFL_FILE_REGULAR;
}

static refl_status read_some(void *file, char *to, size_t room, size_t *got)
{
    DWORD count = 0;
    // A pipe ends when its writer closes it.
    if (!ReadFile(file, to, (DWORD)room, &count, NULL) && GetLastError() != ERROR_BROKEN_PIPE)
        return refl_win32_fail("read the file");
    *got = count;
    return REFL_OK;
}

refl_status refl_win32_read(HANDLE file, size_t limit, refl_buffer *out)
{
    LARGE_INTEGER size = {0};
    if (GetFileType(file) == FILE_TYPE_DISK && !GetFileSizeEx(file, &size))
        return refl_win32_fail("read the file");
    return refl_read_to_end(read_some, file, (uintmax_t)size.QuadPart, limit, out);
}

bool refl_win32_write(HANDLE file, const void *bytes, size_t size)
{
    DWORD put = 0;
    for (size_t done = 0; done < size; done += put)
        if (!WriteFile(file, (const char *)bytes + done, (DWORD)refl_one_call(size - done), &put,
                       NULL))
            return false;
    return true;
}
#endif
