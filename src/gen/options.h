/// The command line.
#ifndef REFL_GEN_OPTIONS_H
#define REFL_GEN_OPTIONS_H

#include "gen/support.h"

/// Each list holds strings.
typedef struct gen_options {
    gen_list headers, matches, excludes, from, side_files, flag_files, flags;
    const char *output; ///< NULL for standard output
    const char *depfile;
    bool all, all_comments, no_functions, quiet, help, version;
} gen_options;

/// Gives false after an error.
bool gen_read_options(gen_options *options, char **arguments);

void gen_print_help(void);

/// Appends the compiler flags in a --flags file. Gives false after an error.
bool gen_read_flags(const char *path, gen_list *flags);

#endif
