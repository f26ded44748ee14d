#include "gen/options.h"

#include "core/suggest.h"

#include <string.h>

typedef struct option {
    const char *name, *letter;
    const char *value; // what it takes, or NULL for a switch
    bool repeats;
    size_t offset;
    const char *help;
} option;

#define AT(member) offsetof(gen_options, member)
static const option known[] = {
    {"--output", "-o", "FILE", false, AT(output), "write FILE instead of standard output"},
    {"--all", "-a", NULL, false, AT(all), "reflect everything, not only what is marked"},
    {"--match", "-m", "PATTERN", true, AT(matches), "keep only the names that match"},
    {"--exclude", "-x", "PATTERN", true, AT(excludes), "leave out a name, or a Type.member"},
    {"--from", NULL, "PATTERN", true, AT(from), "also take from included files whose paths match"},
    {"--no-functions", NULL, NULL, false, AT(no_functions), "reflect types only"},
    {"--attributes", NULL, "FILE", true, AT(side_files), "add the attributes in a side file"},
    {"--all-comments", NULL, NULL, false, AT(all_comments), "take plain comments as documentation"},
    {"--flags", NULL, "FILE", true, AT(flag_files), "read compiler flags, one on each line"},
    {"--depfile", NULL, "FILE", false, AT(depfile), "list the files that were read, for make"},
    {"--quiet", "-q", NULL, false, AT(quiet), "print only errors"},
    {"--help", "-h", NULL, false, AT(help), "print this help"},
    {"--version", NULL, NULL, false, AT(version), "print the version"},
};

enum {
    KNOWN_COUNT = sizeof known / sizeof *known
};

void gen_print_help(void)
{
    puts("usage: refl-gen [option]... HEADER... [-- compiler flag...]\n\n"
         "Writes a C file that reflects what the headers mark with REFL_EXPOSE. A header is a\n"
         "path, or else a name on the include path, such as sys/stat.h.\n");
    for (const option *it = known; it < known + KNOWN_COUNT; it++)
        printf("  %2s%s %-19s %s\n", it->letter ? it->letter : "", it->letter ? "," : " ",
               gen_format("%s %s", it->name, it->value ? it->value : ""), it->help);
    puts(
        "\nPatterns are the shell's, with *, ? and [a-z]. Options with a pattern may be repeated.\n"
        "The exit status is 0 on success, 1 after an error and 2 for a wrong command line.\n\n"
        "  refl-gen game.h -o game_refl.c -- -Iinclude -DFOO\n"
        "  refl-gen --all --match 'Vk*' vulkan/vulkan_core.h -o vulkan_refl.c");
}

/// The option that `argument` names. A value joined to it goes in `value`.
static const option *find_option(const char *argument, const char **value)
{
    const size_t length = strcspn(argument, "=");
    refl_suggestion nearest = {.wanted = argument, .length = length};
    for (const option *it = known; it < known + KNOWN_COUNT; it++) {
        if (strlen(it->name) == length && gen_starts_with(argument, it->name)) {
            *value = argument[length] ? argument + length + 1 : NULL;
            return it;
        }
        if (it->letter && gen_starts_with(argument, it->letter) && (it->value || !argument[2])) {
            *value = argument[2] ? argument + 2 : NULL;
            return it;
        }
        refl_suggest(&nearest, it->name);
    }
    if (argument[1] == '-' || nearest.distance <= 1)
        gen_error(GEN_NOWHERE, "unknown option %s; did you mean %s?", argument, nearest.best);
    else
        gen_error(GEN_NOWHERE, "unknown option %s; compiler flags go after --", argument);
    return NULL;
}

static bool set_option(gen_options *options, const option *it, const char *value)
{
    void *target = (char *)options + it->offset;
    if (!it->value && value)
        return gen_error(GEN_NOWHERE, "%s takes no value", it->name);
    if (it->value && (!value || !*value))
        return gen_error(GEN_NOWHERE, "%s needs a %s", it->name, it->value);
    if (!it->value)
        *(bool *)target = true;
    else if (it->repeats)
        gen_push(target, value);
    else if (*(const char **)target)
        return gen_error(GEN_NOWHERE, "%s is given twice", it->name);
    else
        *(const char **)target = value;
    return true;
}

static bool check_options(gen_options *options)
{
    if (options->help || options->version)
        return true;
    if (options->output && gen_equal(options->output, "-"))
        options->output = NULL;
    if (options->headers.count == 0)
        return gen_error(GEN_NOWHERE, "no header is named");
    if (options->depfile && !options->output)
        return gen_error(GEN_NOWHERE, "--depfile needs --output");
    return true;
}

bool gen_read_options(gen_options *options, char **arguments)
{
    while (*arguments && !gen_equal(*arguments, "--")) {
        const char *argument = *arguments++;
        if (argument[0] != '-') {
            gen_push(&options->headers, argument);
            continue;
        }
        const char *value = NULL;
        const option *it = find_option(argument, &value);
        if (it && it->value && !value && *arguments && !gen_equal(*arguments, "--"))
            value = *arguments++;
        if (!it || !set_option(options, it, value))
            return false;
    }
    while (*arguments && *++arguments)
        gen_push(&options->flags, *arguments);
    return check_options(options);
}

/// Splits a line into words, honouring quotes and backslashes.
static void split_words(const char *at, gen_list *words)
{
    char *out = gen_allocate(strlen(at) + 1);
    while (*(at += strspn(at, " \t"))) {
        gen_push(words, out);
        for (char quote = 0; *at && (quote || (*at != ' ' && *at != '\t')); at++) {
            if (*at == quote)
                quote = 0;
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
            else if (*at == '\\' && quote != '\'' && at[1])
                *out++ = *++at;
            else
                *out++ = *at;
        }
        out++;
    }
}

bool gen_read_flags(const char *path, gen_list *flags)
{
    static const char shell_prefix[] = "SHELL:"; // as CMake writes it
    size_t size = 0;
    const char *at = gen_read_file(path, &size);
    while (at && *(at += strspn(at, "\r\n"))) {
        const char *line = gen_copy(at, strcspn(at, "\r\n"));
        if (gen_starts_with(line, shell_prefix))
            split_words(line + strlen(shell_prefix), flags);
        else
            gen_push(flags, line);
        at += strlen(line);
    }
    return at != NULL;
}
