/// Runs libclang on a file that includes the headers, as the output will.
#include "gen/model.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

static const char main_file[] = "<refl-gen>";

const char *gen_string(CXString string)
{
    const char *text = clang_getCString(string);
    const char *copy = text ? gen_copy(text, strlen(text)) : "";
    clang_disposeString(string);
    return copy;
}

gen_file *gen_file_of(gen_model *model, CXFile handle)
{
    if (!handle)
        return NULL;
    // One file can go by several paths, so the key is its identity.
    CXFileUniqueID id = {{0}};
    clang_getFileUniqueID(handle, &id);
    char key[40];
    snprintf(key, sizeof key, "%llx %llx", id.data[0], id.data[1]);
    gen_file *file = gen_get(&model->files_by_id, key);
    if (!file) {
        file = GEN_NEW(gen_file);
        file->handle = handle;
        file->path = gen_string(clang_getFileName(handle));
        file->path += gen_starts_with(file->path, "./") ? 2 : 0;
        // Patterns would miss `x/../y.h`, and build tools shorten it even where x is a link.
        const char *real = strstr(file->path, "/../") ? gen_real_path(file->path) : NULL;
        file->path = real ? real : file->path;
        file->is_main = gen_equal(file->path, main_file);
        file->is_clangs = fnmatch("*/clang/[0-9]*/include/*", file->path, 0) == 0;
        gen_put(&model->files_by_id, gen_copy(key, strlen(key)), file);
        gen_push(&model->files, file);
    }
    return file;
}

gen_spot gen_spot_of(gen_model *model, CXSourceLocation location)
{
    gen_spot spot = {0};
    CXFile handle = NULL;
    clang_getFileLocation(location, &handle, &spot.place.line, &spot.place.column, &spot.offset);
    spot.file = gen_file_of(model, handle);
    spot.place.file = spot.file && !spot.file->is_main ? spot.file->path : NULL;
    return spot;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData list)
{
    (void)parent;
    gen_push(list, memcpy(GEN_NEW(CXCursor), &cursor, sizeof cursor));
    return CXChildVisit_Continue;
}

gen_list gen_children(CXCursor cursor)
{
    gen_list children = {0};
    clang_visitChildren(cursor, collect, &children);
    return children;
}

/// Gives the #include line that finds `header` from here, and notes the one for the output.
static const char *include_line(gen_model *model, const char *header)
{
    struct stat status;
    const size_t length = strlen(header);
    const bool bracketed = length > 2 && header[0] == '<' && header[length - 1] == '>';
    const bool is_path = !bracketed && stat(header, &status) == 0;
    const char *name = bracketed ? gen_copy(header + 1, length - 2) : header;
    const char *output = model->options->output;
    const char *seen = is_path && output && *name != '/' ? gen_path_from(output, name) : name;
    if (!seen)
        return "";
    if (is_path && !S_ISREG(status.st_mode))
        gen_error(GEN_NOWHERE, "%s is not a file", header);
    else if (strpbrk(seen, is_path ? "\"\r\n" : ">\r\n") || strstr(seen, "??") || length == 0)
        gen_error(GEN_NOWHERE, "an #include line cannot hold the name '%s'", seen);
    gen_push(&model->includes, gen_format(is_path ? "\"%s\"" : "<%s>", seen));
    return gen_format(is_path ? "#include \"%s\"\n" : "#include <%s>\n", name);
}

/// Whether a flag only makes the compiler write files, and if so how many words it has.
static size_t words_to_drop(const char *flag)
{
    if (gen_is_among(flag, "-o -MF -MT -MQ -MJ"))
        return 2;
    return gen_is_among(flag, "-c -M -MM -MD -MMD -MP") || gen_starts_with(flag, "-save-temps") ||
           gen_starts_with(flag, "-Wp,-M");
}

/// Every version of Clang knows C23 by its working name.
static const char *in_clangs_words(const char *flag)
{
    return gen_is_among(flag, "-std=c23 -std=gnu23")
               ? gen_format("%.*s2x", (int)strlen(flag) - 2, flag)
               : flag;
}

static gen_list compiler_flags(const gen_options *options)
{
    gen_list given = {0};
    for (size_t i = 0; i < options->flag_files.count; i++)
        gen_read_flags(options->flag_files.items[i], &given);
    for (size_t i = 0; i < options->flags.count; i++)
        gen_push(&given, options->flags.items[i]);

    gen_list flags = {0};
    for (size_t i = 0; i < given.count;) {
        const size_t dropped = words_to_drop(given.items[i]);
        if (dropped == 0)
            gen_push(&flags, in_clangs_words(given.items[i]));
        i += dropped > 0 ? dropped : 1;
    }
    gen_push(&flags, "-xc");
    gen_push(&flags, "-w"); // warnings are for the user's own compiler to give
    // Debian's libclang finds its own stddef.h and the like only for Linux targets.
    gen_push(&flags, "-idirafter" GEN_CLANG_HEADERS);
    const char *self = gen_real_path("/proc/self/exe");
    if (self) // an installed refl-gen finds the headers that were installed with it
        gen_push(&flags, gen_format("-idirafter%.*s/%s", (int)(strrchr(self, '/') - self), self,
                                    GEN_PATH_TO_HEADERS));
    return flags;
}

static void print_diagnostic(gen_model *model, CXDiagnostic diagnostic)
{
    const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    const char *text = gen_string(clang_getDiagnosticSpelling(diagnostic));
    if (clang_equalLocations(location, clang_getNullLocation()) &&
        clang_getDiagnosticSeverity(diagnostic) != CXDiagnostic_Fatal) {
        gen_note(GEN_NOWHERE, "ignoring a flag: %s", text); // it may well be one of GCC's
        return;
    }
    gen_error(gen_spot_of(model, location).place, "%s", text);
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        const gen_place at = gen_spot_of(model, clang_getDiagnosticLocation(note)).place;
        if (at.file)
            gen_note(at, "%s", gen_string(clang_getDiagnosticSpelling(note)));
        clang_disposeDiagnostic(note);
    }
}

static bool run_compiler(gen_model *model, const char *source, const gen_list *flags)
{
    struct CXUnsavedFile unsaved = {main_file, source, strlen(source)};
    return clang_parseTranslationUnit2(model->index, main_file, (const char *const *)flags->items,
                                       (int)flags->count, &unsaved, 1,
                                       CXTranslationUnit_DetailedPreprocessingRecord,
                                       &model->unit) == CXError_Success;
}

/// Clang does not start with the name of a processor that only GCC, or a newer Clang, knows.
static bool run_for_any_processor(gen_model *model, const char *source, const gen_list *flags)
{
    gen_list kept = {0};
    gen_list dropped = {0};
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        const char *name = gen_copy(flag, strcspn(flag, "="));
        gen_push(gen_is_among(name, "-march -mcpu -mtune -mfpu -mfpmath") ? &dropped : &kept, flag);
    }
    if (!run_compiler(model, source, &kept))
        return false;
    for (size_t i = 0; i < dropped.count; i++)
        gen_note(GEN_NOWHERE, "ignoring %s: Clang does not know this processor",
                 (const char *)dropped.items[i]);
    return true;
}

bool gen_parse(gen_model *model)
{
    // This takes a marker that ends a header, which would otherwise reach into the next one.
    static const char end_of_header[] = "extern char refl_end_of_header;\n";
    const gen_list *headers = &model->options->headers;
    const char *source = gen_marker_definition;
    for (size_t i = 0; i < headers->count; i++)
        source =
            gen_format("%s%s%s", source, include_line(model, headers->items[i]), end_of_header);
    const gen_list flags = compiler_flags(model->options);
    if (gen_error_count() > 0)
        return false;

    model->index = clang_createIndex(0, 0);
    if (!run_compiler(model, source, &flags) && !run_for_any_processor(model, source, &flags))
        return gen_error(GEN_NOWHERE, "the compiler cannot run with these flags; check each with "
                                      "clang -fsyntax-only, and name no source file after --");
    for (unsigned i = 0; i < clang_getNumDiagnostics(model->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(model->unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            print_diagnostic(model, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    return gen_error_count() == 0;
}

void gen_close(gen_model *model)
{
    if (model->unit)
        clang_disposeTranslationUnit(model->unit);
    if (model->index)
        clang_disposeIndex(model->index);
}
