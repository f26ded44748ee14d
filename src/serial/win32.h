/// What the layers that open files on Windows share. Paths are UTF-8 everywhere else.
#ifndef REFL_SERIAL_WIN32_H
#define REFL_SERIAL_WIN32_H

#include "core/memory.h"
#include "serial/file_system.h"

#include <windows.h>

enum {
    REFL_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    REFL_WIN32_IS_FOLDER = 336, // ERROR_DIRECTORY_NOT_SUPPORTED, which mingw-w64 10 lacks
};

/// Records "cannot `action`: " and the reason for GetLastError, and gives REFL_ERROR_IO.
REFL_COLD refl_status refl_win32_fail(const char *action);

/// The absolute form of a path, which works at any length, with room for `extra` more characters.
/// It is for refl_free, or NULL with an error.
wchar_t *refl_win32_path(const char *path, size_t extra);

/// Appends such a path as UTF-8, with `/` between its parts.
refl_status refl_win32_append_path(refl_buffer *out, const wchar_t *path);

/// The last part of such a path.
wchar_t *refl_win32_name(wchar_t *path);

/// Opens a file or a folder that exists, without keeping others from it.
HANDLE refl_win32_open(const wchar_t *path, DWORD access);

refl_file_kind refl_win32_kind(HANDLE file);

/// Appends what is left of an open file, as refl_file_read does.
refl_status refl_win32_read(HANDLE file, size_t limit, refl_buffer *out);

/// Fails with GetLastError set.
bool refl_win32_write(HANDLE file, const void *bytes, size_t size);

#endif
