/// Files that refl-gen writes. Each appears whole or not at all.
#include "gen/model.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void writer(gen_model *model, FILE *out);

const char *gen_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = real ? gen_copy(real, strlen(real)) : NULL;
    free(real);
    return copy;
}

/// The real path of the folder that holds `file`, ending in a slash, or NULL.
static const char *folder_of(const char *file)
{
    const char *slash = strrchr(file, '/');
    const char *folder = gen_real_path(slash ? gen_copy(file, (size_t)(slash - file) + 1) : ".");
    return !folder || gen_equal(folder, "/") ? folder : gen_format("%s/", folder);
}

static bool fail_to_write(const char *path)
{
    return gen_error(GEN_NOWHERE, "cannot write %s: %s", path, strerror(errno));
}

/// Whether `path` is something like /dev/stdout, which cannot be replaced.
static bool is_special(const char *path)
{
    struct stat status;
    return gen_starts_with(path, "/dev/fd/") || gen_equal(path, "/dev/stdout") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

const char *gen_path_from(const char *output, const char *file)
{
    if (is_special(output))
        return file;
    const char *to = folder_of(file);
    const char *from = folder_of(output);
    if (!from || !to) {
        fail_to_write(output);
        return NULL;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    const char *slash = strrchr(file, '/');
    const char *path = gen_format("%s%s", to + shared, slash ? slash + 1 : file);
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        path = gen_format("../%s", path);
    return path;
}

static void write_make_path(FILE *out, const char *path)
{
    for (; *path; path++) {
        if (*path == ' ' || *path == '#')
            fputc('\\', out);
        if (*path == '$')
            fputc('$', out);
        fputc(*path, out);
    }
}

/// Every file that the output was made from.
static gen_list inputs_of(const gen_model *model)
{
    gen_list paths = {0};
    for (size_t i = 0; i < model->files.count; i++) {
        const gen_file *file = model->files.items[i];
        if (!file->is_main)
            gen_push(&paths, file->path);
    }
    const gen_list *lists[] = {&model->options->side_files, &model->options->flag_files};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            gen_push(&paths, lists[i]->items[j]);
    return paths;
}

static void write_dependencies(gen_model *model, FILE *out)
{
    const gen_list inputs = inputs_of(model);
    write_make_path(out, model->options->output);
    fputc(':', out);
    for (size_t i = 0; i < inputs.count; i++) {
        fputs(" \\\n  ", out);
        write_make_path(out, inputs.items[i]);
    }
    fputc('\n', out);
}

static bool is_input(const gen_model *model, const char *path)
{
    struct stat output;
    struct stat input;
    const gen_list inputs = stat(path, &output) == 0 ? inputs_of(model) : (gen_list){0};
    for (size_t i = 0; i < inputs.count; i++)
        if (stat(inputs.items[i], &input) == 0 && S_ISREG(input.st_mode) &&
            input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return true;
    return false;
}

static bool write_stream(gen_model *model, const char *path, writer *write)
{
    FILE *out = fopen(path, "w");
    if (!out)
        return false;
    write(model, out);
    const bool failed = ferror(out) != 0;
    return fclose(out) == 0 && !failed;
}

static bool write_file(gen_model *model, const char *path, writer *write)
{
    if (is_special(path))
        return write_stream(model, path, write) || fail_to_write(path);
    const char *real = gen_real_path(path); // a link stays a link
    const char *target = real ? real : path;
    const char *temporary = gen_format("%s.%ld.tmp", target, (long)getpid());
    if (write_stream(model, temporary, write) && rename(temporary, target) == 0)
        return true;
    fail_to_write(path);
    remove(temporary);
    return false;
}

bool gen_write_files(gen_model *model)
{
    const char *output = model->options->output;
    const char *depfile = model->options->depfile;
    if (!output) {
        gen_write_source(model, stdout);
        return true;
    }
    if (is_input(model, output) || (depfile && is_input(model, depfile)))
        return gen_error(GEN_NOWHERE, "%s is an input, and will not be overwritten",
                         is_input(model, output) ? output : depfile);
    return (!depfile || write_file(model, depfile, write_dependencies)) &&
           write_file(model, output, gen_write_source);
}
