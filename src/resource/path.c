#include "resource/path.h"

#include "core/memory.h"
#include "resource/format.h"
#include "serial/file_system.h"

#include <string.h>

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static refl_status refuse(refl_string path, const char *reason)
{
    return refl_fail(REFL_ERROR_ARGUMENT, "the path \"%.*s\" %s",
                     refl_quoted_length(path.text, path.length), path.text, reason);
}

/// The length of the folder in the first `length` bytes of a tidy path, with its final slash.
static size_t folder_length(const char *path, size_t length)
{
    while (length > 0 && path[length - 1] != '/')
        length--;
    return length;
}

static refl_status check_spelling(refl_string path)
{
    if (memchr(path.text, '\0', path.length))
        return refuse(path, "has a NUL in it");
    if (path.length > 0 && is_separator(path.text[0]))
        return refuse(path, "is absolute; it must be relative, and inside the resource root");
    if (memchr(path.text, ':', path.length)) // on Windows, it names a drive or a stream
        return refuse(path, "has a colon in it; it must be relative, and inside the resource root");
    return REFL_OK;
}

refl_status refl_path_tidy(refl_tidy_path *out, const char *from, refl_string path)
{
    REFL_TRY(check_spelling(path));
    size_t used = folder_length(from, strlen(from)); // each part is followed by a slash for now
    bool names_file = false;
    memcpy(out->text, from, used);
    for (size_t start = 0, end = 0; start <= path.length; start = ++end) {
        while (end < path.length && !is_separator(path.text[end]))
            end++;
        const size_t length = end - start;
        names_file = length > 2 || memcmp(path.text + start, "..", length) != 0;
        if (names_file && used + length >= sizeof out->text)
            return refuse(path, "is too long");
        if (names_file) {
            memcpy(out->text + used, path.text + start, length);
            used += length;
            out->text[used++] = '/';
        } else if (length == 2 && used == 0) {
            return refuse(path, "leads outside the resource root");
        } else if (length == 2) {
            used = folder_length(out->text, used - 1);
        }
    }
    if (!names_file)
        return refuse(path, "names no file");
    out->text[used - 1] = '\0';
    return REFL_OK;
}

static refl_status append(refl_buffer *out, const char *text)
{
    return refl_buffer_append(out, text, strlen(text));
}

refl_status refl_path_relative(refl_buffer *out, const char *from, const char *to)
{
    size_t shared = 0;
    while (from[shared] && from[shared] == to[shared])
        shared++;
    shared = folder_length(from, shared);
    for (const char *at = strchr(from + shared, '/'); at; at = strchr(at + 1, '/'))
        REFL_TRY(append(out, "../"));
    to += shared;
    if (!strchr(from + shared, '/') && to[0] == REFL_LOCAL_MARK)
        REFL_TRY(append(out, "./"));
    return append(out, to);
}

refl_status refl_path_of_folder(refl_buffer *out, const char *folder)
{
    refl_file_kind kind = REFL_FILE_MISSING;
    if (refl_file_resolve(folder, out, &kind) != REFL_OK)
        return refl_error_at(folder, 0, 0);
    if (kind != REFL_FILE_FOLDER)
        return refl_fail(REFL_ERROR_IO, "there is no folder \"%s\"", folder);
    return out->data[out->size - 1] == '/' ? REFL_OK : append(out, "/");
}

/// A file that does not exist yet is where its folder is. With no such folder, `real` stays empty.
static refl_status resolve(char *whole, refl_buffer *real, refl_file_kind *kind)
{
    REFL_TRY(refl_file_resolve(whole, real, kind));
    if (*kind != REFL_FILE_MISSING)
        return REFL_OK;
    refl_file_kind of_folder = REFL_FILE_MISSING;
    char *name = whole + folder_length(whole, strlen(whole));
    const char first = *name;
    *name = '\0';
    const refl_status status = refl_file_resolve(whole, real, &of_folder);
    *name = first;
    return status;
}

static refl_status check_place(char *whole, const char *root, const char *path, refl_buffer *real)
{
    refl_file_kind kind = REFL_FILE_MISSING;
    if (resolve(whole, real, &kind) != REFL_OK)
        return refl_error_at(path, 0, 0);
    if (real->size == 0)
        return REFL_OK; // opening it will say what is missing
    REFL_TRY(append(real, "/"));
    if (strncmp(real->data, root, strlen(root)) != 0)
        return refuse((refl_string){path, strlen(path)},
                      "leads outside the resource root through a symbolic link");
    if (kind == REFL_FILE_MISSING || kind == REFL_FILE_REGULAR)
        return REFL_OK;
    refl_fail(REFL_ERROR_IO, "it is not a regular file"); // reading a pipe might never end
    return refl_error_at(path, 0, 0);
}

refl_status refl_path_in_root(refl_buffer *out, const char *root, const char *path)
{
    const size_t start = out->size;
    REFL_TRY(append(out, root));
    REFL_TRY(append(out, path));
    refl_buffer real = {0};
    const refl_status status = check_place(out->data + start, root, path, &real);
    refl_buffer_free(&real);
    return status;
}
