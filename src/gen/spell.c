/// Spells types so that both the compiler and refl understand them.
#include "gen/model.h"

#include "core/builtin.h"

#include <string.h>

enum {
    CONST = 1,
    VOLATILE = 2,
    RESTRICT = 4,
    ATOMIC = 8
};

/// A spelling is built from the outside in.
typedef struct speller {
    gen_model *model;
    gen_use use;
    unsigned qualifiers;    // that the next type gets from an array or typedef around it
    unsigned stars;         // how many pointers lead here
    const char *declarator; // what goes after the innermost type's name
} speller;

static const char *spell(speller at, CXType type);

bool gen_is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

bool gen_is_function(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

/// A va_list is another kind of type on every target, but always comes from the same typedef.
bool gen_is_va_list(CXType type)
{
    for (CXCursor cursor; (cursor = clang_getTypeDeclaration(type)).kind == CXCursor_TypedefDecl;) {
        if (gen_equal(gen_string(clang_getCursorSpelling(cursor)), "__builtin_va_list"))
            return true;
        type = clang_getTypedefDeclUnderlyingType(cursor);
    }
    return false;
}

static unsigned qualifiers_of(CXType type)
{
    return (clang_isConstQualifiedType(type) ? CONST : 0) |
           (clang_isVolatileQualifiedType(type) ? VOLATILE : 0) |
           (clang_isRestrictQualifiedType(type) ? RESTRICT : 0);
}

/// Each word is followed by a space.
static const char *words_of(unsigned qualifiers)
{
    return gen_format(
        "%s%s%s%s", qualifiers & CONST ? "const " : "", qualifiers & VOLATILE ? "volatile " : "",
        qualifiers & RESTRICT ? "restrict " : "", qualifiers & ATOMIC ? "_Atomic " : "");
}

static const char *finish(speller at, const char *name)
{
    if (!name)
        return NULL;
    const bool joins = *at.declarator == '\0' || *at.declarator == '[';
    char *text =
        gen_format("%s%s%s%s", words_of(at.qualifiers), name, joins ? "" : " ", at.declarator);
    const size_t length = strlen(text);
    if (text[length - 1] == ' ')
        text[length - 1] = '\0';
    return text;
}

static const char *with_suffix(const char *declarator, const char *suffix)
{
    return gen_format(*declarator == '*' ? "(%s)%s" : "%s%s", declarator, suffix);
}

static const char *spell_pointer(speller at, CXType target, unsigned of_target)
{
    at.declarator = gen_format("*%s%s", words_of(at.qualifiers), at.declarator);
    at.qualifiers = of_target;
    at.stars++;
    if (at.use == GEN_USE_VALUE)
        at.use = GEN_USE_POINTED;
    return spell(at, target);
}

static const char *spell_array(speller at, CXType type)
{
    const bool is_sized = type.kind == CXType_ConstantArray;
    if (!is_sized && *at.declarator != '\0' && *at.declarator != '*')
        return NULL;
    const char *extent = is_sized ? gen_format("[%lld]", clang_getArraySize(type)) : "[]";
    at.declarator = with_suffix(at.declarator, extent);
    return type.kind == CXType_VariableArray ? NULL : spell(at, clang_getArrayElementType(type));
}

static const char *spell_function(speller at, CXType type)
{
    const char *as_printed = gen_string(clang_getTypeSpelling(clang_getCanonicalType(type)));
    if (type.kind == CXType_FunctionNoProto || strstr(as_printed, "__attribute__"))
        return NULL;
    const char *list = "void";
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        const char *parameter =
            gen_spell_parameter(at.model, clang_getArgType(type, (unsigned)i), GEN_USE_NAME);
        if (!parameter)
            return NULL;
        list = i == 0 ? parameter : gen_format("%s, %s", list, parameter);
    }
    list = gen_format(clang_isFunctionTypeVariadic(type) ? "(%s, ...)" : "(%s)", list);
    const speller result = {at.model, GEN_USE_NAME, 0, 0, with_suffix(at.declarator, list)};
    return spell(result, clang_getResultType(type));
}

static const char *spell_tagged(speller at, gen_decl *type)
{
    if (!type || !type->spot.file)
        return NULL;
    // A pointer to an enum would otherwise show integers,
    // and no pattern can ask for what has no name.
    const bool follows = type->kind == GEN_ENUM || (!*type->name && !type->known_as);
    if (at.use >= GEN_USE_VALUE || (at.use == GEN_USE_POINTED && follows))
        gen_choose(at.model, type);
    return finish(at, gen_c_name(at.model, type));
}

/// Whether refl can tell what a typedef is without being told. Not telling it keeps the output
/// right for targets on which the typedef is another number.
static bool is_evident(CXType type, unsigned stars)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Pointer)
        return gen_is_function(clang_getPointeeType(type));
    return type.kind >= CXType_FirstBuiltin && type.kind <= CXType_LastBuiltin && stars <= 1;
}

/// An enum as the integer type that it is compatible with.
static CXType as_number(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Enum ? clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))
                                    : type;
}

static const char *spell_typedef(speller at, CXType type)
{
    const CXCursor cursor = clang_getTypeDeclaration(type);
    const CXType target = clang_getTypedefDeclUnderlyingType(cursor);
    const char *name = gen_string(clang_getCursorSpelling(cursor));
    gen_decl *alias = gen_find(at.model, cursor);
    if (alias && gen_is_named_bool(alias))
        return spell(at, as_number(target));
    if (!alias || refl_builtin_tag(name, strlen(name)))
        return finish(at, name);
    if (gen_is_ambiguous(at.model, alias))
        return spell(at, target);
    alias->is_spelt = true;
    if (at.use == GEN_USE_NAME || is_evident(type, at.stars))
        return finish(at, name);
    if (gen_resolve(at.model, alias)->known_as != alias && gen_can_alias(at.model, alias) &&
        !alias->is_reflected && !alias->is_chosen) {
        alias->type = gen_spell(at.model, target, GEN_USE_POINTED);
        alias->is_chosen = alias->type != NULL;
    }
    spell(at, target); // for the types that it chooses
    return finish(at, name);
}

static const char *spell(speller at, CXType type)
{
    at.qualifiers |= qualifiers_of(type);
    if (gen_is_array(type))
        return spell_array(at, type);
    if (gen_is_function(type))
        return spell_function(at, type);
    const CXType canonical = clang_getCanonicalType(type);
    switch (type.kind) {
    case CXType_Pointer:
        return spell_pointer(at, clang_getPointeeType(type), 0);
    case CXType_Elaborated:
        return spell(at, clang_Type_getNamedType(type));
    case CXType_Typedef:
        return spell_typedef(at, type);
    case CXType_Record:
    case CXType_Enum:
        return spell_tagged(at, gen_tagged_type(at.model, type));
    case CXType_Atomic:
        at.qualifiers |= ATOMIC;
        return spell(at, clang_Type_getValueType(type));
    case CXType_Complex:
        at.declarator = gen_format("_Complex%s%s", *at.declarator ? " " : "", at.declarator);
        return spell(at, clang_getElementType(type));
    case CXType_Bool:
        return finish(at, "bool");
    default:
        break;
    }
    if (type.kind < CXType_FirstBuiltin || type.kind > CXType_LastBuiltin)
        return canonical.kind == type.kind ? NULL : spell(at, canonical);
    at.qualifiers &= ~qualifiers_of(type); // the compiler's spelling has these
    return finish(at, gen_string(clang_getTypeSpelling(type)));
}

const char *gen_spell(gen_model *model, CXType type, gen_use use)
{
    return spell((speller){.model = model, .use = use, .declarator = ""}, type);
}

const char *gen_spell_parameter(gen_model *model, CXType type, gen_use use)
{
    const speller at = {.model = model, .use = use, .declarator = ""};
    const CXType canonical = clang_getCanonicalType(type);
    if (gen_is_function(canonical))
        return spell_pointer(at, type, 0);
    if (!gen_is_array(canonical) || gen_is_va_list(type))
        return spell(at, type);
    unsigned qualifiers = qualifiers_of(type);
    while (!gen_is_array(type)) {
        const CXCursor cursor = clang_getTypeDeclaration(type);
        type = cursor.kind == CXCursor_TypedefDecl ? clang_getTypedefDeclUnderlyingType(cursor)
                                                   : canonical;
        qualifiers |= qualifiers_of(type);
    }
    return spell_pointer(at, clang_getArrayElementType(type), qualifiers);
}
