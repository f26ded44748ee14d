/// Prints the C file.
#include "gen/model.h"

#include <string.h>

enum {
    COLUMN_LIMIT = 100
};

/// Characters that reorder the text around them. Compilers warn about those in source code.
static bool is_direction_control(const unsigned char *at)
{
    return at[0] == 0xE2 && ((at[1] == 0x80 && at[2] >= 0xAA && at[2] <= 0xAE) ||
                             (at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9));
}

/// Control characters can only be inside a literal, so they are written as escapes.
static void write_attribute(FILE *out, const char *text, size_t indent)
{
    size_t octal_bytes = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        octal_bytes = is_direction_control(at) ? 3 : octal_bytes - (octal_bytes > 0);
        if (*at == '\n')
            fprintf(out, "\n%*s", (int)(indent + strlen("REFL_DOC(")), "");
        else if (*at < ' ' || *at == 0x7F || octal_bytes > 0)
            fprintf(out, "\\%03o", *at);
        else
            fputc(*at, out);
    }
}

/// Prints `head`, the attributes and `)`: on one line if they fit, and otherwise one on each.
static void write_marker(FILE *out, const char *head, const gen_list *attributes)
{
    size_t width = strlen("    );") + strlen(head);
    for (size_t i = 0; i < attributes->count; i++)
        width +=
            strchr(attributes->items[i], '\n') ? COLUMN_LIMIT : strlen(attributes->items[i]) + 2;
    fprintf(out, "\n    %s", head);
    for (size_t i = 0; i < attributes->count; i++) {
        if (i > 0 || head[strlen(head) - 1] != '(')
            fputs(width > COLUMN_LIMIT ? ",\n        " : ", ", out);
        write_attribute(out, attributes->items[i], 8);
    }
    fputc(')', out);
}

static const char *head_of(const gen_decl *part)
{
    if (part->kind == GEN_CONSTANT)
        return gen_format("REFL_CONSTANT(%s", part->name);
    if (part->kind == GEN_PARAMETER)
        return gen_format("REFL_PARAM(%s, %s", part->type, part->name);
    if (clang_Cursor_isBitField(part->cursor))
        return gen_format("REFL_BITS(%s, %s, %d", part->type, part->name,
                          clang_getFieldDeclBitWidth(part->cursor));
    const bool is_base = gen_find_attribute(&part->attributes, "REFL_BASE") != NULL;
    return gen_format("%s(%s, %s", is_base ? "REFL_BASE" : "REFL_PROPERTY", part->type, part->name);
}

static bool is_flags(const gen_decl *type)
{
    const gen_list children = gen_children(type->cursor);
    for (size_t i = 0; i < children.count; i++)
        if (((const CXCursor *)children.items[i])->kind == CXCursor_FlagEnum)
            return true;
    return gen_find_attribute(&type->attributes, "REFL_FLAGS") != NULL;
}

static void write_tagged(gen_model *model, FILE *out, gen_decl *type)
{
    const bool is_struct = type->kind == GEN_STRUCT;
    const char *name = gen_c_name(model, type);
    if (is_struct)
        fprintf(out, "REFL_DESCRIBE_STRUCT(%s,", name);
    else
        fprintf(out, "REFL_DESCRIBE_%s(%s,", is_flags(type) ? "FLAGS" : "ENUM", name);
    if (type->written.count > 0) {
        write_marker(out, "REFL_TYPE(", &type->written);
        fputc(is_struct ? ';' : ',', out);
    }
    for (size_t i = 0; i < type->parts.count; i++) {
        const gen_decl *part = type->parts.items[i];
        if (!part->is_chosen) {
            fprintf(out, "\n    // %s is not reflected", part->name);
            continue;
        }
        const bool is_base = gen_find_attribute(&part->attributes, "REFL_BASE") != NULL;
        write_marker(out, head_of(part), is_base ? &(gen_list){0} : &part->written);
        fputc(is_struct ? ';' : ',', out);
    }
    fputs("\n);\n", out);
    if (type->known_as && *type->name && !gen_equal(type->name, name))
        fprintf(out, "REFL_DESCRIBE_ALIAS(%s, %s);\n", gen_tag_spelling(type), name);
}

static void write_function(FILE *out, const gen_decl *function)
{
    fprintf(out, "REFL_DESCRIBE_FUNCTION(%s, %s", function->type, function->name);
    for (size_t i = 0; i < function->parts.count; i++) {
        const gen_decl *parameter = function->parts.items[i];
        fputc(',', out);
        write_marker(out, head_of(parameter), &parameter->written);
    }
    for (size_t i = 0; i < function->written.count; i++) {
        fputs(",\n    ", out);
        write_attribute(out, function->written.items[i], 4);
    }
    fputs(");\n", out);
}

/// Lists the macros that hide a name in the output. glibc, for one, defines sa_handler as a path to
/// the member of that name.
static void find_hiding_macros(gen_model *model, const gen_list *decls, gen_list *names)
{
    for (size_t i = 0; i < decls->count; i++) {
        const gen_decl *decl = decls->items[i];
        if ((decl->is_chosen || decl->is_spelt) && gen_get(&model->macros, decl->name)) {
            gen_push(names, decl->name);
            gen_put(&model->macros, decl->name, NULL);
        }
        find_hiding_macros(model, &decl->parts, names);
    }
}

static void write_preamble(gen_model *model, FILE *out)
{
    fputs("// Written by refl-gen. Edits are lost when it runs again.\n// clang-format off\n", out);
    for (size_t i = 0; i < model->includes.count; i++)
        fprintf(out, "#include %s\n", (const char *)model->includes.items[i]);
    fputs("\n#include <refl/refl.h>\n\n"
          "// What follows repeats the headers' types, whatever those are.\n"
          "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n"
          "#pragma GCC diagnostic ignored \"-Wignored-qualifiers\"\n"
          "#pragma GCC diagnostic ignored \"-Wpedantic\"\n",
          out);
    gen_list hidden = {0};
    find_hiding_macros(model, &model->decls, &hidden);
    if (hidden.count > 0)
        fputs("\n// These macros would hide names that are described below.\n", out);
    for (size_t i = 0; i < hidden.count; i++)
        fprintf(out, "#undef %s\n", (const char *)hidden.items[i]);
    for (size_t i = 0; i < model->unnamed.count; i++) {
        gen_decl *type = model->unnamed.items[i];
        fprintf(out, "%sREFL_DESCRIBE_TYPEOF(%s, %s);\n", i == 0 ? "\n" : "", type->given_name,
                gen_expression(model, type));
    }
}

void gen_write_source(gen_model *model, FILE *out)
{
    write_preamble(model, out);
    bool after_alias = false;
    for (size_t i = 0; i < model->decls.count; i++) {
        gen_decl *decl = model->decls.items[i];
        if (!decl->is_chosen)
            continue;
        if (!after_alias || decl->kind != GEN_TYPEDEF)
            fputc('\n', out);
        after_alias = decl->kind == GEN_TYPEDEF;
        if (decl->kind == GEN_TYPEDEF)
            fprintf(out, "REFL_DESCRIBE_ALIAS(%s, %s);\n", decl->name, decl->type);
        else if (decl->kind == GEN_FUNCTION)
            write_function(out, decl);
        else
            write_tagged(model, out, decl);
    }
    for (size_t i = 0; i < model->skipped.count; i++)
        fprintf(out, "%s// Skipped %s.\n", i == 0 ? "\n" : "",
                (const char *)model->skipped.items[i]);
}
