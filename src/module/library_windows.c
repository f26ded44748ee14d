#include "module/library.h"

#ifdef _WIN32
#include "serial/win32.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

enum {
    NAME_ROOM = 64,
    TEXT_ROOM = 200,
};

#define COPY_PREFIX L".refl-plugin-"

static bool stamp_of(HANDLE file, refl_stamp *stamp)
{
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &info) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return false;
    *stamp =
        (refl_stamp){{(uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                      (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
                      (uint64_t)times.LastWriteTime.QuadPart, (uint64_t)times.ChangeTime.QuadPart}};
    return true;
}

bool refl_library_stamp(const char *path, refl_stamp *stamp)
{
    wchar_t *wide = refl_win32_path(path, 0);
    HANDLE file = wide ? refl_win32_open(wide, FILE_READ_ATTRIBUTES) : INVALID_HANDLE_VALUE;
    refl_free(wide);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool found = stamp_of(file, stamp);
    CloseHandle(file);
    return found;
}

char *refl_library_path(const char *path)
{
    refl_buffer whole = {0};
    wchar_t *wide = refl_win32_path(path, 0);
    if (wide && refl_win32_append_path(&whole, wide) != REFL_OK)
        refl_buffer_free(&whole);
    refl_free(wide);
    return whole.data;
}

static refl_status read_open_file(HANDLE file, refl_buffer *bytes, refl_stamp *stamp)
{
    refl_stamp after;
    if (!stamp_of(file, stamp))
        return refl_win32_fail("read it");
    REFL_TRY(refl_win32_read(file, PTRDIFF_MAX, bytes));
    if (!stamp_of(file, &after))
        return refl_win32_fail("read it");
    return memcmp(stamp, &after, sizeof after) == 0 ? REFL_OK : refl_fail_incomplete();
}

static refl_status read_file(const wchar_t *path, refl_buffer *bytes, refl_stamp *stamp)
{
    HANDLE file = refl_win32_open(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE) // a linker keeps others from the file that it is writing
        return GetLastError() == ERROR_SHARING_VIOLATION ? refl_fail_incomplete()
                                                         : refl_win32_fail("open it");
    const refl_status status = refl_win32_kind(file) == REFL_FILE_REGULAR
                                   ? read_open_file(file, bytes, stamp)
                                   : refl_fail_irregular();
    CloseHandle(file);
    return status;
}

static void *symbol_in(HMODULE module, const char *name)
{
    return (void *)(uintptr_t)GetProcAddress(module, name);
}

/// Windows would not say which symbol is missing, and would load another program for its refl.
/// `user` gets the name of a file that is not loaded yet, in case that turns out to be missing.
static refl_status check_import(void *user, const char *file, const char *name)
{
    HMODULE source = GetModuleHandleA(file);
    const char *ending = strrchr(file, '.');
    if (!source && ending && _stricmp(ending, ".exe") == 0)
        return refl_fail(REFL_ERROR_IO, "it was built for %s, which is not this program", file);
    if (!source)
        *(const char **)user = file;
    if (!source || symbol_in(source, name))
        return REFL_OK;
    char reason[TEXT_ROOM];
    (void)snprintf(reason, sizeof reason, "%s lacks the symbol %s", file, name);
    return refl_fail_unresolved(reason, strncmp(name, "refl_", strlen("refl_")) == 0);
}

/// Windows cannot delete a library that is loaded, so each load clears up after ended processes.
static void delete_old_copies(wchar_t *path)
{
    wchar_t *name = wcscpy(refl_win32_name(path), COPY_PREFIX L"*.tmp");
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(path, &found);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (wcslen(found.cFileName) < NAME_ROOM) {
            wcscpy(name, found.cFileName);
            DeleteFileW(path);
        }
    } while (FindNextFileW(search, &found));
    FindClose(search);
}

/// Changes the last part of `path` to the copy's name.
static HANDLE create_copy_in(wchar_t *path)
{
    static unsigned copies; // the loader knows a library by its name, so none may come up twice
    delete_old_copies(path);
    (void)swprintf(refl_win32_name(path), NAME_ROOM, COPY_PREFIX L"%lu-%u.tmp",
                   GetCurrentProcessId(), ++copies);
    return CreateFileW(path, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_NEW,
                       FILE_ATTRIBUTE_HIDDEN, NULL);
}

static refl_status load_copy(const wchar_t *copy, const char *needed, void **library)
{
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); // no message box
    *library = LoadLibraryExW(copy, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    const DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (*library)
        return REFL_OK;
    char action[TEXT_ROOM] = "load it";
    if (needed && error == ERROR_MOD_NOT_FOUND)
        (void)snprintf(action, sizeof action, "load %s, or another library that it needs", needed);
    SetLastError(error);
    return refl_win32_fail(action);
}

/// The copy goes beside the original, where the libraries that it needs are looked for first, if
/// that folder can be written. `path` has room for its name.
static refl_status open_copy(wchar_t *path, const refl_buffer *bytes, const char *needed,
                             void **library)
{
    wchar_t spare[MAX_PATH + 1 + NAME_ROOM];
    HANDLE file = create_copy_in(path);
    if (file == INVALID_HANDLE_VALUE && GetTempPathW(MAX_PATH + 1, spare) - 1 < MAX_PATH)
        file = create_copy_in(path = spare);
    if (file == INVALID_HANDLE_VALUE)
        return refl_win32_fail("copy it");
    refl_status status =
        refl_win32_write(file, bytes->data, bytes->size) ? REFL_OK : refl_win32_fail("copy it");
    // The loader refuses a file that has a writer, and other processes delete one that is not open.
    HANDLE guard = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                               OPEN_EXISTING, 0, NULL);
    CloseHandle(file);
    if (status == REFL_OK)
        status = load_copy(path, needed, library);
    if (guard != INVALID_HANDLE_VALUE)
        CloseHandle(guard);
    if (status != REFL_OK)
        DeleteFileW(path);
    return status;
}

/// A shared refl shows in what the library imports.
static refl_status check_same_refl(void *user, const char *file, const char *name)
{
    (void)user;
    (void)name;
    HMODULE source = GetModuleHandleA(file);
    return source ? refl_check_mark(symbol_in(source, "refl_registry_mark")) : REFL_OK;
}

static refl_status open_bytes(refl_library *library, wchar_t *path, const refl_buffer *bytes)
{
    const char *needed = NULL;
    REFL_TRY(refl_library_examine(library, bytes));
    REFL_TRY(refl_binary_imports(bytes, check_import, &needed));
    REFL_TRY(open_copy(path, bytes, needed, &library->handle));
    library->base = (uintptr_t)library->handle;
    library->size = refl_binary_extent(bytes);
    return refl_binary_imports(bytes, check_same_refl, NULL);
}

refl_status refl_library_open(refl_library *library, const char *path, refl_stamp *stamp)
{
    refl_buffer bytes = {0};
    wchar_t *wide = refl_win32_path(path, NAME_ROOM);
    refl_status status = wide ? read_file(wide, &bytes, stamp) : refl_failure();
    if (status == REFL_OK)
        status = open_bytes(library, wide, &bytes);
    refl_buffer_free(&bytes);
    refl_free(wide);
    return status;
}

void *refl_library_symbol(const refl_library *library, const char *name)
{
    return symbol_in(library->handle, name);
}
#endif
