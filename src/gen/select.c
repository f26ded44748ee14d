/// Decides which types and functions the options and markers ask for.
#include "gen/model.h"

#include <fnmatch.h>
#include <string.h>

static bool excludes(const char *pattern, const gen_decl *decl)
{
    const char *dot = strchr(pattern, '.');
    if (!decl->owner)
        return !dot && gen_matches(decl, pattern);
    return dot && fnmatch(dot + 1, decl->name, 0) == 0 &&
           gen_matches(decl->owner, gen_copy(pattern, (size_t)(dot - pattern)));
}

bool gen_is_excluded(const gen_model *model, const gen_decl *decl)
{
    const gen_list *patterns = &model->options->excludes;
    for (size_t i = 0; i < patterns->count; i++)
        if (excludes(patterns->items[i], decl))
            return true;
    return false;
}

static bool is_in_named_file(gen_model *model, const gen_decl *decl)
{
    const gen_file *home = decl->spot.file;
    if (decl->kind == GEN_STRUCT || decl->kind == GEN_ENUM)
        return home && (home->is_named || (home->is_internal && *gen_label(decl) != '_' &&
                                           (*decl->name || decl->known_as)));
    for (size_t i = 0; i < decl->declarations.count; i++) {
        const CXCursor *cursor = decl->declarations.items[i];
        const gen_file *file = gen_spot_of(model, clang_getCursorLocation(*cursor)).file;
        if (file && file->is_named)
            return true;
    }
    return false;
}

static bool is_candidate(gen_model *model, gen_decl *decl)
{
    if (decl->is_reflected || gen_resolve(model, decl)->known_as == decl)
        return false;
    if (!model->options->all)
        return decl->is_wanted;
    // A type without a name comes with the member or typedef that uses it.
    const bool is_part = decl->declarator && !decl->known_as;
    return decl->is_wanted || (!is_part && is_in_named_file(model, decl));
}

static bool is_matched(const gen_list *patterns, const gen_decl *decl, bool *used)
{
    bool matched = patterns->count == 0;
    for (size_t i = 0; i < patterns->count; i++)
        if (gen_matches(decl, patterns->items[i]))
            matched = used[i] = true;
    return matched;
}

static void report_unused(gen_model *model, const char *pattern)
{
    for (size_t i = 0; i < model->decls.count; i++) {
        const gen_decl *decl = model->decls.items[i];
        if (!decl->spot.file || decl->is_reflected || !gen_matches(decl, pattern))
            continue;
        const char *fix = model->options->all ? gen_format("is in %s; add --from with that path",
                                                           decl->spot.file->path)
                                              : "is not marked in them; add --all";
        gen_error(GEN_NOWHERE, "--match '%s' matches nothing in the named headers: %s %s", pattern,
                  gen_label(decl), fix);
        return;
    }
    gen_error(GEN_NOWHERE, "--match '%s' matches nothing in the named headers", pattern);
}

void gen_select(gen_model *model)
{
    const gen_options *options = model->options;
    bool *used = gen_allocate(options->matches.count * sizeof *used);
    size_t candidates = 0;
    for (size_t i = 0; i < model->decls.count; i++) {
        gen_decl *decl = model->decls.items[i];
        if (!is_candidate(model, decl))
            continue;
        candidates++;
        if (is_matched(&options->matches, decl, used) && !gen_is_excluded(model, decl) &&
            !(options->no_functions && decl->kind == GEN_FUNCTION))
            gen_choose(model, decl);
    }
    for (size_t i = 0; i < options->matches.count; i++)
        if (!used[i])
            report_unused(model, options->matches.items[i]);
    // Not an error: in some configurations a header has nothing to offer.
    if (candidates == 0 && options->matches.count == 0)
        gen_note(GEN_NOWHERE, "the named headers %s; --from takes from those that they include",
                 options->all ? "declare nothing" : "mark nothing; --all needs no markers");
}
