/// Checks attributes where that gives a better message than the compiler would, and adds REFL_DOC.
#include "gen/model.h"

#include "core/suggest.h"

#include <string.h>

enum {
    MAX_ATTRIBUTES = 16,
    MAX_FUNCTION_ITEMS = 48
};

/// `REFL_DOC("text")`, with a new literal after each line of the text.
static const char *doc_attribute(const char *text)
{
    char *const escaped = gen_allocate(strlen(text) * 5 + 1);
    char *out = escaped;
    for (const char *at = text; *at; at++) {
        if (*at == '\n')
            out = stpcpy(out, "\\n\"\n\"");
        else if (*at == '"' || *at == '\\' || (*at == '?' && out > escaped && out[-1] == '?'))
            out += sprintf(out, "\\%c", *at);
        else
            *out++ = *at;
    }
    return gen_format("REFL_DOC(\"%s\")", escaped);
}

/// These name another member or parameter first.
static void check_sibling(const gen_decl *decl, const gen_attribute *attribute)
{
    const char *argument = gen_attribute_argument(attribute);
    const char *name = gen_copy(argument, strcspn(argument, ", .["));
    refl_suggestion nearest = {.wanted = name, .length = strlen(name)};
    for (size_t i = 0; decl->owner && i < decl->owner->parts.count; i++) {
        const gen_decl *sibling = decl->owner->parts.items[i];
        if (gen_equal(sibling->name, name))
            return;
        if (sibling != decl)
            refl_suggest(&nearest, sibling->name);
    }
    refl_fail_suggesting(&nearest, gen_format("%s: %s has no neighbour named %s", attribute->name,
                                              gen_label(decl), name));
    gen_error(attribute->place, "%s", refl_last_error()->message);
}

static bool can_be_base(const gen_model *model, const gen_decl *decl)
{
    const gen_decl *type = gen_tagged_type(model, clang_getCursorType(decl->cursor));
    return decl->kind == GEN_MEMBER && decl->owner->parts.items[0] == decl && type &&
           type->kind == GEN_STRUCT && decl->attributes.count == 1;
}

/// Gives false for an attribute that is not written as one, or is wrong.
static bool is_written(const gen_model *model, const gen_decl *decl, const gen_attribute *attribute)
{
    if (decl->kind == GEN_TYPEDEF)
        return gen_error(attribute->place, "%s is only a typedef, so it takes no attributes",
                         decl->name);
    if (gen_is_among(attribute->name, "REFL_PACKED REFL_ALIGNED"))
        return gen_error(attribute->place, "%s cannot change the layout of an existing type",
                         attribute->name);
    if (gen_equal(attribute->name, "REFL_FLAGS") && decl->kind != GEN_ENUM)
        return gen_error(attribute->place, "REFL_FLAGS goes on an enum, and %s is none",
                         gen_label(decl));
    if (gen_equal(attribute->name, "REFL_BASE") && !can_be_base(model, decl))
        return gen_error(attribute->place,
                         "REFL_BASE goes alone on a first member that is a struct");
    if (gen_is_among(attribute->name, "REFL_COUNT REFL_PRESENT REFL_WHEN"))
        check_sibling(decl, attribute);
    return !gen_is_among(attribute->name, "REFL_FLAGS REFL_BASE");
}

void gen_settle_attributes(gen_model *model, gen_decl *decl)
{
    size_t room = MAX_ATTRIBUTES;
    if (decl->kind == GEN_FUNCTION)
        room = MAX_FUNCTION_ITEMS - decl->parts.count;
    size_t used = 0;
    for (size_t i = 0; i < decl->attributes.count; i++) {
        const gen_attribute *attribute = decl->attributes.items[i];
        if (!is_written(model, decl, attribute))
            continue;
        gen_push(&decl->written, attribute->text);
        used += gen_is_among(attribute->name, "REFL_CODEC REFL_VERSION") ? 2 : 1;
        if (used > room) {
            gen_error(attribute->place, "%s has more than %zu attributes", gen_label(decl), room);
            return;
        }
    }
    if (decl->kind == GEN_TYPEDEF || gen_find_attribute(&decl->attributes, "REFL_DOC"))
        return;
    const char *doc = gen_doc_of(model, decl);
    if (doc && used < room)
        gen_push(&decl->written, doc_attribute(doc));
    else if (doc)
        gen_note(decl->spot.place, "skipped the comment of %s: it has %zu attributes already",
                 gen_label(decl), room);
}
