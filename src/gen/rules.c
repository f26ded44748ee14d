/// Gives out the attributes of side files.
#include "gen/model.h"

#include "core/suggest.h"
#include "gen/side_file.h"

#include <fnmatch.h>
#include <string.h>

/// A rule that is being applied, and what to say if it finds nothing.
typedef struct search {
    const gen_rule *rule;
    refl_suggestion owner, member;
    bool found_owner, found;
} search;

static void give(search *it, gen_decl *decl)
{
    it->found = true;
    gen_add_attributes(&decl->attributes, &it->rule->attributes);
}

static void apply_to(search *it, gen_decl *decl)
{
    const gen_rule *rule = it->rule;
    it->found_owner = true;
    if (decl->is_reflected && !strpbrk(rule->owner, "*?[")) {
        it->found = true;
        gen_error(rule->place, "%s is reflected already; its attributes go there", rule->owner);
    } else if (!rule->member && (decl->kind != GEN_TYPEDEF || !strpbrk(rule->owner, "*?["))) {
        give(it, decl);
    }
    for (size_t i = 0; rule->member && i < decl->parts.count; i++) {
        gen_decl *part = decl->parts.items[i];
        const char *bare = part->name + (decl->kind == GEN_FUNCTION ? strspn(part->name, "_") : 0);
        if (fnmatch(rule->member, part->name, 0) == 0 || fnmatch(rule->member, bare, 0) == 0)
            give(it, part);
        else if (!it->found)
            refl_suggest(&it->member, part->name);
    }
}

static void report_miss(const gen_model *model, search *it)
{
    const gen_rule *rule = it->rule;
    for (size_t i = 0; !it->found_owner && i < model->decls.count; i++) {
        const gen_decl *decl = model->decls.items[i];
        const char *tag = strchr(rule->owner, ' ') ? gen_tag_spelling(decl) : NULL;
        if (*decl->name)
            refl_suggest(&it->owner, tag ? tag : decl->name);
    }
    if (it->found_owner && rule->member)
        refl_fail_suggesting(&it->member,
                             gen_format("%s has nothing named %s", rule->owner, rule->member));
    else
        refl_fail_suggesting(
            &it->owner, gen_format("no struct, union, enum or function is named %s", rule->owner));
    gen_error(rule->place, "%s", refl_last_error()->message);
}

static void apply_rule(const gen_model *model, const gen_rule *rule)
{
    search it = {.rule = rule, .owner = {.wanted = rule->owner, .length = strlen(rule->owner)}};
    if (rule->member)
        it.member = (refl_suggestion){.wanted = rule->member, .length = strlen(rule->member)};
    for (size_t i = 0; i < model->decls.count; i++) {
        gen_decl *decl = model->decls.items[i];
        if (gen_matches(decl, rule->owner))
            apply_to(&it, gen_resolve(model, decl));
    }
    if (!it.found)
        report_miss(model, &it);
}

void gen_apply_side_file(gen_model *model, const char *path)
{
    size_t size = 0;
    const char *text = gen_read_file(path, &size);
    gen_list rules = {0};
    gen_place place = {0};
    const char *problem = text ? gen_parse_side_file(path, text, size, &rules, &place) : NULL;
    for (size_t i = 0; i < rules.count; i++)
        apply_rule(model, rules.items[i]);
    if (problem)
        gen_error(place, "%s", problem);
}
