/// Walks the syntax tree once, and lists what it declares.
#include "gen/model.h"

#include "core/record.h"

#include <fnmatch.h>
#include <string.h>

static const char marker_name[] = "REFL_EXPOSE";

static void index_scope(gen_model *model, CXCursor scope, gen_decl *owner);

static const char *name_of(CXCursor cursor)
{
    // Newer versions of libclang describe a missing name in words.
    const char *name = gen_string(clang_getCursorSpelling(cursor));
    return strchr(name, ' ') ? "" : name;
}

static const char *hash_of(CXCursor cursor)
{
    return gen_format("%x", clang_hashCursor(clang_getCanonicalCursor(cursor)));
}

gen_decl *gen_find(const gen_model *model, CXCursor cursor)
{
    const CXCursor first = clang_getCanonicalCursor(cursor);
    gen_decl *decl = gen_get(&model->by_hash, hash_of(cursor));
    while (decl && !clang_equalCursors(clang_getCanonicalCursor(decl->cursor), first))
        decl = decl->twin;
    return decl;
}

static gen_decl *new_decl(gen_model *model, CXCursor cursor, gen_kind kind)
{
    gen_decl *decl = GEN_NEW(gen_decl);
    decl->kind = kind;
    decl->cursor = cursor;
    decl->name = name_of(cursor);
    decl->spot = gen_spot_of(model, clang_getCursorLocation(cursor));
    return decl;
}

static gen_decl *add_part(gen_model *model, CXCursor cursor, gen_kind kind, gen_decl *owner)
{
    gen_decl *part = new_decl(model, cursor, kind);
    part->owner = owner;
    gen_push(&owner->parts, part);
    gen_claim_markers(model, cursor, part);
    return part;
}

static gen_decl *declare(gen_model *model, const CXCursor *cursor, gen_kind kind)
{
    gen_decl *decl = gen_find(model, *cursor);
    if (!decl) {
        const bool is_tag = kind == GEN_STRUCT || kind == GEN_ENUM;
        const CXCursor definition = clang_getCursorDefinition(*cursor);
        decl = new_decl(model, is_tag && !clang_Cursor_isNull(definition) ? definition : *cursor,
                        kind);
        decl->twin = gen_get(&model->by_hash, hash_of(*cursor));
        gen_put(&model->by_hash, hash_of(*cursor), decl);
        if (*decl->name)
            gen_put(is_tag ? &model->tags : &model->identifiers, decl->name, decl);
        gen_push(&model->decls, decl);
    }
    gen_push(&decl->declarations, cursor);
    gen_claim_markers(model, *cursor, decl);
    return decl;
}

/// The library's macros define a function whose one call passes a letter and the declared name.
static enum CXChildVisitResult find_registration(CXCursor cursor, CXCursor parent,
                                                 CXClientData data)
{
    (void)parent;
    gen_model *model = data;
    if (cursor.kind != CXCursor_StringLiteral)
        return CXChildVisit_Recurse;
    const char *text = gen_string(clang_getCursorSpelling(cursor)); // with quotes and escapes
    const char *name = gen_copy(text + 2, strlen(text) > 2 ? strcspn(text + 2, "\\\"") : 0);
    const char *space = strrchr(name, ' ');
    gen_decl *decl = gen_get(space ? &model->tags : &model->identifiers, space ? space + 1 : name);
    if (decl)
        decl->is_reflected = true;
    if (decl && text[1] != REFL_HEAD_ALIAS)
        gen_resolve(model, decl)->is_reflected = true;
    return CXChildVisit_Break;
}

static enum CXChildVisitResult find_call(CXCursor cursor, CXCursor parent, CXClientData model)
{
    (void)parent;
    if (cursor.kind == CXCursor_CallExpr && gen_starts_with(name_of(cursor), "refl_register"))
        clang_visitChildren(cursor, find_registration, model);
    return cursor.kind == CXCursor_CompoundStmt ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/// A reflected function or method is the one that its thunk calls.
static enum CXChildVisitResult find_callee(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const gen_model *model = data;
    gen_decl *function = cursor.kind == CXCursor_DeclRefExpr
                             ? gen_find(model, clang_getCursorReferenced(cursor))
                             : NULL;
    if (function)
        function->is_reflected = true;
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_strays(CXCursor cursor, CXCursor parent, CXClientData model)
{
    (void)parent;
    if (cursor.kind == CXCursor_AnnotateAttr)
        gen_notice_marker(model, cursor);
    return CXChildVisit_Recurse;
}

static void index_function(gen_model *model, const CXCursor *cursor)
{
    if (gen_starts_with(name_of(*cursor), "refl_")) {
        const bool is_thunk = fnmatch("refl_id_*_thunk", name_of(*cursor), 0) == 0;
        if (gen_starts_with(name_of(*cursor), "refl_id_"))
            clang_visitChildren(*cursor, is_thunk ? find_callee : find_call, model);
        return;
    }
    gen_decl *function = declare(model, cursor, GEN_FUNCTION);
    if (clang_getCanonicalType(clang_getCursorType(function->cursor)).kind != CXType_FunctionProto)
        function->cursor = *cursor;
    for (int i = 0; i < clang_Cursor_getNumArguments(*cursor); i++) {
        const CXCursor parameter = clang_Cursor_getArgument(*cursor, (unsigned)i);
        if ((size_t)i == function->parts.count)
            add_part(model, parameter, GEN_PARAMETER, function);
        gen_decl *part = function->parts.items[i];
        part->name = *part->name ? part->name : name_of(parameter);
        gen_claim_markers(model, parameter, part);
    }
    if (!clang_Location_isInSystemHeader(clang_getCursorLocation(*cursor)))
        clang_visitChildren(*cursor, find_strays, model);
}

/// C lets the members of an anonymous member be used as the owner's own, and so does refl.
static void index_anonymous_member(gen_model *model, CXCursor cursor, gen_decl *owner,
                                   const gen_list *waiting)
{
    const size_t first = owner->parts.count;
    index_scope(model, cursor, owner);
    for (size_t i = first; i < owner->parts.count; i++) {
        gen_claim_markers(model, cursor, owner->parts.items[i]);
        for (size_t j = 0; j < waiting->count; j++)
            gen_offer_marker(model, waiting->items[j], cursor, owner->parts.items[i]);
    }
}

static void index_tagged(gen_model *model, const CXCursor *cursor, gen_decl *owner,
                         const gen_list *waiting)
{
    if (owner && clang_Cursor_isAnonymousRecordDecl(*cursor)) {
        index_anonymous_member(model, *cursor, owner, waiting);
        return;
    }
    gen_decl *decl =
        declare(model, cursor, cursor->kind == CXCursor_EnumDecl ? GEN_ENUM : GEN_STRUCT);
    for (size_t i = 0; i < waiting->count; i++)
        gen_offer_marker(model, waiting->items[i], *cursor, decl);
    if (clang_isCursorDefinition(*cursor))
        index_scope(model, *cursor, decl);
}

/// `#ifdef REFL_EXPOSE` also counts as an expansion, but has no parentheses.
static bool is_marker_expansion(gen_model *model, CXCursor cursor)
{
    if (!gen_equal(name_of(cursor), marker_name))
        return false;
    const CXSourceRange extent = clang_getCursorExtent(cursor);
    return gen_spot_of(model, clang_getRangeEnd(extent)).offset >
           gen_spot_of(model, clang_getRangeStart(extent)).offset + strlen(marker_name);
}

static void index_macro(gen_model *model, CXCursor cursor)
{
    const char *name = name_of(cursor);
    if (gen_equal(name, marker_name)) {
        const gen_place place = gen_spot_of(model, clang_getCursorLocation(cursor)).place;
        if (place.file)
            gen_error(place, "this hides the markers from refl-gen; put it in #ifndef REFL_EXPOSE");
    } else if (!clang_Cursor_isMacroFunctionLike(cursor)) { // only these replace a name on its own
        gen_put(&model->macros, name, model);
    }
}

static void index_directive(gen_model *model, CXCursor cursor)
{
    if (cursor.kind == CXCursor_MacroDefinition) {
        index_macro(model, cursor);
    } else if (cursor.kind == CXCursor_MacroExpansion) {
        if (is_marker_expansion(model, cursor))
            gen_notice_marker(model, cursor);
    } else if (cursor.kind == CXCursor_InclusionDirective) {
        gen_file *includer = gen_spot_of(model, clang_getCursorLocation(cursor)).file;
        gen_file *file = gen_file_of(model, clang_getIncludedFile(cursor));
        if (file && includer) {
            file->is_named |= includer->is_main;
            gen_push(&includer->includes, file);
        }
    }
}

static void index_declaration(gen_model *model, const CXCursor *cursor, gen_decl *owner)
{
    if (cursor->kind == CXCursor_TypedefDecl)
        declare(model, cursor, GEN_TYPEDEF);
    else if (cursor->kind == CXCursor_FunctionDecl)
        index_function(model, cursor);
    else if (cursor->kind == CXCursor_EnumConstantDecl && owner)
        add_part(model, *cursor, GEN_CONSTANT, owner);
    else if (cursor->kind == CXCursor_FieldDecl && owner && *name_of(*cursor))
        add_part(model, *cursor, GEN_MEMBER, owner);
    else if (cursor->kind == CXCursor_VarDecl)
        gen_claim_markers(model, *cursor, NULL);
    else
        index_directive(model, *cursor);
}

static void index_scope(gen_model *model, CXCursor scope, gen_decl *owner)
{
    const gen_list children = gen_children(scope);
    gen_list waiting = {0}; // the markers just before this child
    for (size_t i = 0; i < children.count; i++) {
        const CXCursor *cursor = children.items[i];
        gen_marker *marker = gen_marker_at(model, *cursor);
        if (marker) {
            gen_push(&waiting, marker);
            continue;
        }
        if (cursor->kind == CXCursor_StructDecl || cursor->kind == CXCursor_UnionDecl ||
            cursor->kind == CXCursor_EnumDecl)
            index_tagged(model, cursor, owner, &waiting);
        else
            index_declaration(model, cursor, owner);
        waiting.count = 0;
    }
}

/// glibc and musl define struct stat, struct tm and many more in files that users may not include.
static void adopt_internal_files(const gen_file *file)
{
    for (size_t i = 0; i < file->includes.count; i++) {
        gen_file *included = file->includes.items[i];
        if (!included->is_internal && strstr(included->path, "/bits/")) {
            included->is_internal = true;
            adopt_internal_files(included);
        }
    }
}

static void name_files(gen_model *model, const char *pattern)
{
    const char *ending = gen_format("*/%s", pattern);
    bool matched = false;
    for (size_t i = 0; i < model->files.count; i++) {
        gen_file *file = model->files.items[i];
        if (fnmatch(pattern, file->path, 0) == 0 || fnmatch(ending, file->path, 0) == 0)
            matched = file->is_named = true;
    }
    if (!matched)
        gen_error(GEN_NOWHERE, "--from '%s' matches none of the included files", pattern);
}

void gen_index(gen_model *model)
{
    index_scope(model, clang_getTranslationUnitCursor(model->unit), NULL);
    for (size_t i = 0; i < model->options->from.count; i++)
        name_files(model, model->options->from.items[i]);
    for (size_t i = 0; i < model->files.count; i++) {
        const gen_file *file = model->files.items[i];
        if (file->is_named)
            adopt_internal_files(file);
    }
}
