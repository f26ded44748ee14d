/// refl-gen: writes REFL_DESCRIBE_ declarations for existing headers.
#include "gen/model.h"

#include <errno.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

static bool generate(gen_model *model)
{
    if (!gen_parse(model))
        return false;
    gen_index(model);
    gen_name_types(model);
    gen_apply_markers(model);
    const gen_list *side_files = &model->options->side_files;
    for (size_t i = 0; i < side_files->count; i++)
        gen_apply_side_file(model, side_files->items[i]);
    if (gen_error_count() == 0)
        gen_select(model);
    return gen_error_count() == 0 && gen_write_files(model);
}

int main(int argc, char **argv)
{
    static gen_options options;
    static gen_model model = {.options = &options};
    if (!gen_read_options(&options, argv + (argc > 0))) {
        fputs("Try refl-gen --help.\n", stderr);
        return EXIT_USAGE;
    }
    if (options.quiet)
        gen_be_quiet();

    bool succeeded = true;
    if (options.help)
        gen_print_help();
    else if (options.version)
        printf("refl-gen %s (%s)\n", GEN_VERSION, gen_string(clang_getClangVersion()));
    else
        succeeded = generate(&model);
    gen_close(&model);
    if (fflush(stdout) != 0 || ferror(stdout))
        succeeded = gen_error(GEN_NOWHERE, "cannot write the output: %s", strerror(errno));
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
