/// What things are called: in C, in refl and in patterns.
#include "gen/model.h"

#include <fnmatch.h>
#include <string.h>

gen_decl *gen_tagged_type(const gen_model *model, CXType type)
{
    type = clang_getCanonicalType(type);
    const bool is_tagged = type.kind == CXType_Record || type.kind == CXType_Enum;
    return is_tagged ? gen_find(model, clang_getTypeDeclaration(type)) : NULL;
}

gen_decl *gen_resolve(const gen_model *model, gen_decl *decl)
{
    gen_decl *tagged = decl->kind == GEN_TYPEDEF
                           ? gen_tagged_type(model, clang_getCursorType(decl->cursor))
                           : NULL;
    return tagged ? tagged : decl;
}

bool gen_is_ambiguous(const gen_model *model, const gen_decl *alias)
{
    const gen_decl *tagged = gen_get(&model->tags, alias->name);
    return tagged && tagged != gen_tagged_type(model, clang_getCursorType(alias->cursor));
}

bool gen_is_named_bool(const gen_decl *decl)
{
    return gen_equal(decl->name, "bool");
}

bool gen_is_unavailable(const gen_decl *decl)
{
    return clang_getCursorAvailability(decl->cursor) == CXAvailability_NotAvailable;
}

/// Takes the arrays and pointers off a type, and counts them.
static CXType innermost(CXType type, unsigned *levels)
{
    type = clang_getCanonicalType(type);
    for (*levels = 0; type.kind == CXType_Pointer || gen_is_array(type); ++*levels)
        type = gen_is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    return type;
}

static void note_declarator(const gen_model *model, gen_decl *declarator)
{
    unsigned levels = 0;
    gen_decl *type =
        gen_tagged_type(model, innermost(clang_getCursorType(declarator->cursor), &levels));
    // A typedef is preferred: whatever else can name the type does so through it.
    if (type && !*type->name &&
        (!type->declarator || (type->declarator->owner && !declarator->owner)))
        type->declarator = declarator;
}

/// The tag's own name is best, and a reserved one worst.
static int merit(const gen_decl *alias, const gen_decl *type)
{
    if (!alias)
        return *type->name && *type->name != '_';
    if (gen_equal(alias->name, type->name))
        return 3;
    return *alias->name == '_' ? 1 : 2;
}

/// Only a typedef that is seen wherever the definition is may name a type. Otherwise outputs for
/// different headers would disagree on the name.
static void offer_name(const gen_model *model, gen_decl *alias, gen_decl *type)
{
    const CXType written = clang_getTypedefDeclUnderlyingType(alias->cursor);
    const CXType canonical = clang_getCanonicalType(written);
    const bool is_direct = clang_getTypeDeclaration(written).kind != CXCursor_TypedefDecl;
    const bool is_plain =
        !clang_isConstQualifiedType(canonical) && !clang_isVolatileQualifiedType(canonical);
    const bool is_near = alias->spot.file == type->spot.file ||
                         gen_equal(alias->name, type->name) ||
                         !clang_isCursorDefinition(*(CXCursor *)type->declarations.items[0]);
    if (is_direct && (is_plain || !*type->name) && is_near && !gen_is_ambiguous(model, alias) &&
        merit(alias, type) > merit(type->known_as, type))
        type->known_as = alias;
}

void gen_name_types(gen_model *model)
{
    for (size_t i = 0; i < model->decls.count; i++) {
        gen_decl *decl = model->decls.items[i];
        if (gen_is_named_bool(decl) || gen_is_unavailable(decl))
            continue;
        gen_decl *type = gen_resolve(model, decl);
        if (type != decl)
            offer_name(model, decl, type);
        if (decl->kind == GEN_TYPEDEF)
            note_declarator(model, decl);
        for (size_t j = 0; decl->kind == GEN_STRUCT && j < decl->parts.count; j++)
            note_declarator(model, decl->parts.items[j]);
        decl->is_reflected |= gen_starts_with(decl->name, "refl_");
        type->is_reflected |= decl->is_reflected && type->known_as == decl;
    }
}

const char *gen_tag_spelling(const gen_decl *decl)
{
    if (!*decl->name || (decl->kind != GEN_STRUCT && decl->kind != GEN_ENUM))
        return NULL;
    const char *record = decl->cursor.kind == CXCursor_UnionDecl ? "union" : "struct";
    return gen_format("%s %s", decl->kind == GEN_ENUM ? "enum" : record, decl->name);
}

static const char *made_up_name(const gen_decl *type)
{
    const gen_decl *declarator = type->declarator;
    if (declarator->owner)
        return gen_format("%s_%s", gen_label(declarator->owner), declarator->name);
    return gen_format("%s_type", declarator->name);
}

const char *gen_label(const gen_decl *decl)
{
    if (decl->owner)
        return gen_format("%s.%s", gen_label(decl->owner), decl->name);
    if (decl->known_as)
        return decl->known_as->name;
    if (*decl->name)
        return decl->name;
    if (decl->declarator)
        return made_up_name(decl);
    if (decl->parts.count == 0)
        return "an unnamed type";
    return gen_format("the type that holds %s", ((const gen_decl *)decl->parts.items[0])->name);
}

const char *gen_expression(gen_model *model, gen_decl *decl)
{
    if (decl->kind == GEN_TYPEDEF)
        return gen_format("(*(%s *)0)", decl->name);
    if (decl->owner) {
        const char *owner = gen_c_name(model, decl->owner);
        return owner ? gen_format("((%s *)0)->%s", owner, decl->name) : NULL;
    }
    unsigned levels = 0;
    innermost(clang_getCursorType(decl->declarator->cursor), &levels);
    const char *expression = gen_expression(model, decl->declarator);
    for (; expression && levels > 0; levels--)
        expression = gen_format("%s[0]", expression);
    return expression;
}

const char *gen_c_name(gen_model *model, gen_decl *decl)
{
    decl->is_spelt = true;
    if (decl->known_as) {
        decl->known_as->is_spelt = true;
        return decl->known_as->name;
    }
    if (*decl->name)
        return gen_tag_spelling(decl) ? gen_tag_spelling(decl) : decl->name;
    if (decl->given_name || !decl->declarator || !gen_expression(model, decl))
        return decl->given_name;
    const char *name = made_up_name(decl);
    while (gen_get(&model->identifiers, name) || gen_get(&model->tags, name) ||
           gen_get(&model->macros, name))
        name = gen_format("%s_", name);
    gen_put(&model->identifiers, name, decl);
    gen_push(&model->unnamed, decl);
    return decl->given_name = name;
}

bool gen_matches(const gen_decl *decl, const char *pattern)
{
    if (strchr(pattern, ' '))
        return gen_tag_spelling(decl) && fnmatch(pattern, gen_tag_spelling(decl), 0) == 0;
    return fnmatch(pattern, gen_label(decl), 0) == 0 ||
           (*decl->name && fnmatch(pattern, decl->name, 0) == 0);
}
