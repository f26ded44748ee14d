/// Paths under a resource root. A tidy one has parts joined by `/`, none of them empty,
/// `.` or `..`.
#ifndef REFL_RESOURCE_PATH_H
#define REFL_RESOURCE_PATH_H

#include <refl/value.h>

enum {
    REFL_MAX_RESOURCE_PATH = 1024 ///< with the terminator
};

typedef struct refl_tidy_path {
    char text[REFL_MAX_RESOURCE_PATH];
} refl_tidy_path;

/// Where `path` leads from the folder of the tidy path `from`, which is empty for the root itself.
refl_status refl_path_tidy(refl_tidy_path *out, const char *from, refl_string path);

/// Appends the opposite: how the file `from` names the file `to`. It never starts with `#`.
refl_status refl_path_relative(refl_buffer *out, const char *from, const char *to);

/// Appends the absolute path, without symbolic links, of a folder that exists, and a `/`.
refl_status refl_path_of_folder(refl_buffer *out, const char *folder);

/// Appends the path to give the system for a tidy one. Fails if a symbolic link leads out of
/// `root`, which refl_path_of_folder gave, or if anything but a regular file is there.
refl_status refl_path_in_root(refl_buffer *out, const char *root, const char *path);

#endif
