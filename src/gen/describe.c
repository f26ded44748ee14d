/// Works out what the output says about each chosen type and function.
#include "gen/model.h"

#include "core/builtin.h"

#include <string.h>

enum {
    MAX_PARAMETERS = 48
};

/// What the user marked must not go missing quietly.
static void skip(gen_model *model, const gen_decl *decl, const char *reason)
{
    if (decl->marker.file) {
        gen_error(decl->marker.place, "cannot reflect %s: %s", gen_label(decl), reason);
        return;
    }
    gen_note(decl->spot.place, "skipped %s: %s", gen_label(decl), reason);
    gen_push(&model->skipped, gen_format("%s: %s", gen_label(decl), reason));
}

static CXType canonical_type(const gen_decl *decl)
{
    return clang_getCanonicalType(clang_getCursorType(decl->cursor));
}

static CXType without_arrays(CXType type, unsigned *rank)
{
    for (*rank = 0; gen_is_array(type); ++*rank)
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    return type;
}

static bool has_too_many_dimensions(const gen_decl *decl)
{
    unsigned rank = 0;
    without_arrays(canonical_type(decl), &rank);
    return rank > REFL_MAX_RANK;
}

static bool is_complete(CXType type)
{
    return type.kind != CXType_Void && clang_Type_getSizeOf(type) >= 0;
}

/// What rules out a declaration of any kind.
static const char *why_not_usable(const gen_decl *decl)
{
    if (gen_is_unavailable(decl))
        return "it is marked unavailable";
    if (gen_is_named_bool(decl))
        return "<stdbool.h> takes that name";
    if (has_too_many_dimensions(decl))
        return "it has more than four dimensions";
    if (clang_Type_getSizeOf(canonical_type(decl)) >= INT32_MAX)
        return "it is not smaller than 2 GiB";
    return NULL;
}

static const char *why_no_alias(const gen_model *model, const gen_decl *alias)
{
    if (gen_is_function(canonical_type(alias)))
        return "it is a function type, which has no values";
    if (!is_complete(canonical_type(alias)))
        return "it is an incomplete type";
    if (gen_is_ambiguous(model, alias))
        return "another type has that name as its tag";
    return refl_builtin_tag(alias->name, strlen(alias->name)) ? "it is built in"
                                                              : why_not_usable(alias);
}

bool gen_can_alias(const gen_model *model, const gen_decl *alias)
{
    return !why_no_alias(model, alias);
}

static void choose_alias(gen_model *model, gen_decl *alias)
{
    const CXType target = clang_getTypedefDeclUnderlyingType(alias->cursor);
    const char *reason = why_no_alias(model, alias);
    if (!reason) {
        alias->type = gen_spell(model, target, GEN_USE_VALUE);
        reason = alias->type ? NULL : "its type needs a compiler extension to spell";
    }
    // An ambiguous typedef may be all that leads to a type without a name.
    if (reason && gen_is_ambiguous(model, alias) && gen_resolve(model, alias) != alias)
        gen_choose(model, gen_resolve(model, alias));
    else if (reason)
        skip(model, alias, reason);
    alias->is_chosen = !reason;
    gen_settle_attributes(model, alias);
}

/// Chooses the enum that REFL_AS names, and says whether what `decl` points to is needed.
static gen_use use_of(gen_model *model, const gen_decl *decl)
{
    const gen_attribute *as = gen_find_attribute(&decl->attributes, "REFL_AS");
    const char *name = as ? gen_attribute_argument(as) : "";
    name += gen_starts_with(name, "enum ") ? strlen("enum ") : 0;
    gen_decl *meaning = gen_get(&model->identifiers, name);
    meaning = meaning ? meaning : gen_get(&model->tags, name);
    if (meaning && gen_resolve(model, meaning)->kind == GEN_ENUM)
        gen_choose(model, meaning);
    else if (as)
        gen_error(as->place, "REFL_AS needs an enum, and the headers declare none named %s", name);

    for (size_t i = 0; i < decl->attributes.count; i++) {
        const gen_attribute *attribute = decl->attributes.items[i];
        if (!*attribute->name || gen_is_among(attribute->name, "REFL_OWNED REFL_COUNT REFL_OUT "
                                                               "REFL_IN_OUT REFL_CONTAINER"))
            return GEN_USE_OWNER;
    }
    return GEN_USE_VALUE;
}

static enum CXChildVisitResult find_sizeof(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    (void)data;
    return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Break : CXChildVisit_Recurse;
}

/// An extent made with sizeof differs between targets, so the compiler is left to fill it in.
static const char *without_computed_extent(const gen_decl *member)
{
    const char *extent = strchr(member->type, '[');
    if (!extent || !gen_is_array(clang_getCursorType(member->cursor)) ||
        member->attributes.count > 0 || !clang_visitChildren(member->cursor, find_sizeof, NULL))
        return member->type;
    return gen_format("%.*s[%s", (int)(extent - member->type), member->type, strchr(extent, ']'));
}

static void note_if_opaque(const gen_decl *member)
{
    unsigned rank = 0;
    const CXType type = without_arrays(canonical_type(member), &rank);
    const bool is_number = (type.kind >= CXType_Bool && type.kind <= CXType_LongDouble &&
                            type.kind != CXType_Int128 && type.kind != CXType_UInt128);
    const bool has_kind = is_number || type.kind == CXType_Pointer || type.kind == CXType_Record ||
                          type.kind == CXType_Enum || type.kind == CXType_Complex ||
                          type.kind == CXType_Atomic;
    const CXType written = clang_getCursorType(member->cursor);
    if (!has_kind || gen_is_va_list(written))
        gen_note(member->spot.place,
                 "%s is opaque: refl has no kind for %s; --exclude it to copy or save the rest",
                 gen_label(member), gen_string(clang_getTypeSpelling(written)));
}

static void choose_member(gen_model *model, gen_decl *member)
{
    member->type = gen_spell(model, clang_getCursorType(member->cursor), use_of(model, member));
    member->type = member->type ? without_computed_extent(member)
                                : gen_format("__typeof__(%s)", gen_expression(model, member));
    note_if_opaque(member);
}

/// Markers on members say that the others are to stay plain C.
static bool wants_every_member(const gen_model *model, const gen_decl *type)
{
    for (size_t i = 0; i < type->parts.count; i++)
        if (((const gen_decl *)type->parts.items[i])->marker.file)
            return model->options->all || type->kind == GEN_ENUM;
    return true;
}

static void choose_part(gen_model *model, gen_decl *part)
{
    const char *reason = why_not_usable(part);
    if (reason) {
        skip(model, part, reason);
        return;
    }
    part->is_chosen = true;
    if (part->kind == GEN_MEMBER)
        choose_member(model, part);
    gen_settle_attributes(model, part);
}

static void choose_tagged(gen_model *model, gen_decl *type)
{
    if (!clang_isCursorDefinition(type->cursor)) {
        // A tag that only a pointer mentions, such as a handle's, is not worth a line.
        if (type->marker.file || type->known_as)
            skip(model, type, "it is declared but not defined");
        return;
    }
    const char *reason =
        gen_c_name(model, type) ? why_not_usable(type) : "it has no tag and no typedef";
    if (reason) {
        skip(model, type, reason);
        return;
    }
    type->is_chosen = true;
    gen_settle_attributes(model, type);
    if (type->kind == GEN_STRUCT && type->spot.file->is_clangs) {
        type->parts.count = 0; // another compiler gives it other members
        return;
    }
    const bool wants_all = wants_every_member(model, type);
    for (size_t i = 0; i < type->parts.count; i++) {
        gen_decl *part = type->parts.items[i];
        if ((wants_all || part->marker.file || part->attributes.count > 0) &&
            !gen_is_excluded(model, part))
            choose_part(model, part);
    }
}

static const char *spell_passed(gen_model *model, CXType type, gen_use use)
{
    const bool as_declared =
        !gen_is_function(clang_getCanonicalType(type)) && gen_spell(model, type, GEN_USE_NAME);
    return as_declared ? gen_spell(model, type, use) : gen_spell_parameter(model, type, use);
}

static const char *why_not_passed(gen_model *model, CXType type)
{
    const CXType canonical = clang_getCanonicalType(type);
    if (gen_is_va_list(type))
        return "it takes a va_list";
    if (!is_complete(canonical) && !gen_is_array(canonical) && canonical.kind != CXType_Void)
        return "it takes or returns an incomplete type";
    if (!spell_passed(model, type, GEN_USE_NAME))
        return "it takes or returns a type that cannot be spelt outside its prototype";
    return NULL;
}

/// libclang names few attributes, but prints them all.
static bool has_attribute(const gen_decl *function, const char *start)
{
    if (!clang_Cursor_hasAttrs(function->cursor))
        return false;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function->cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const char *text = gen_string(clang_getCursorPrettyPrinted(function->cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    return strstr(text, gen_format("__attribute__((%s", start)) != NULL;
}

static const char *why_not_callable(gen_model *model, const gen_decl *function)
{
    const CXType type = clang_getCursorType(function->cursor);
    const CXType canonical = canonical_type(function);
    if (canonical.kind != CXType_FunctionProto)
        return "it has no prototype; write (void) for no parameters";
    if (clang_isFunctionTypeVariadic(canonical))
        return "it is variadic";
    if (clang_getFunctionTypeCallingConv(canonical) != CXCallingConv_C)
        return "it has a calling convention of its own";
    if (has_attribute(function, "error(") || has_attribute(function, "warning("))
        return "the compiler is told to complain of any call to it";
    if (has_attribute(function, "always_inline") && has_attribute(function, "target("))
        return "only code for a certain processor can call it";
    if (clang_getCursorLinkage(function->cursor) == CXLinkage_Internal &&
        clang_Cursor_isNull(clang_getCursorDefinition(function->cursor)))
        return "it is static and has no body";
    if (function->parts.count > MAX_PARAMETERS)
        return "it has more than 48 parameters";
    const char *reason = why_not_usable(function);
    reason = reason ? reason : why_not_passed(model, clang_getResultType(type));
    for (size_t i = 0; !reason && i < function->parts.count; i++)
        reason = why_not_passed(
            model, clang_getCursorType(((const gen_decl *)function->parts.items[i])->cursor));
    return reason;
}

static bool is_free_name(const gen_model *model, const gen_decl *function, const char *name)
{
    static const char keywords[] =
        "asm auto bool break case char const continue default do double else enum errno extern "
        "false float for goto if inline int long register restrict return short signed sizeof "
        "static struct switch true typedef typeof union unsigned void volatile while";
    const gen_decl *other = gen_get(&model->identifiers, name);
    if (!*name || (*name >= '0' && *name <= '9') || gen_is_among(name, keywords) ||
        gen_get(&model->macros, name) || (other && other->kind == GEN_TYPEDEF))
        return false;
    for (size_t i = 0; i < function->parts.count; i++)
        if (gen_equal(((const gen_decl *)function->parts.items[i])->name, name))
            return false;
    return true;
}

/// Callers see these names, so a C library's `__timer` becomes `timer`.
static void name_parameter(const gen_model *model, gen_decl *parameter, size_t position)
{
    if (gen_is_named_bool(parameter))
        parameter->name = "";
    const char *bare = parameter->name + strspn(parameter->name, "_");
    if (is_free_name(model, parameter->owner, bare))
        parameter->name = bare;
    for (bare = gen_format("arg%zu", position); !*parameter->name; bare = gen_format("%s_", bare))
        if (is_free_name(model, parameter->owner, bare))
            parameter->name = bare;
}

static void choose_function(gen_model *model, gen_decl *function)
{
    const char *reason = why_not_callable(model, function);
    if (reason) {
        skip(model, function, reason);
        return;
    }
    function->is_chosen = true;
    function->type = gen_spell(model, clang_getResultType(clang_getCursorType(function->cursor)),
                               use_of(model, function));
    for (size_t i = 0; i < function->parts.count; i++)
        name_parameter(model, function->parts.items[i], i + 1);
    gen_settle_attributes(model, function);
    for (size_t i = 0; i < function->parts.count; i++) {
        gen_decl *parameter = function->parts.items[i];
        parameter->is_chosen = true;
        parameter->type =
            spell_passed(model, clang_getCursorType(parameter->cursor), use_of(model, parameter));
        gen_settle_attributes(model, parameter);
    }
}

void gen_choose(gen_model *model, gen_decl *decl)
{
    if (gen_resolve(model, decl)->known_as == decl)
        decl = gen_resolve(model, decl);
    if (decl->is_visited || decl->is_reflected)
        return;
    decl->is_visited = true;
    if (decl->kind == GEN_TYPEDEF)
        choose_alias(model, decl);
    else if (decl->kind == GEN_FUNCTION)
        choose_function(model, decl);
    else
        choose_tagged(model, decl);
}
