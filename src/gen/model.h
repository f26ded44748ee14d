/// What refl-gen knows about the headers, and the stages that fill it in, in the order they run.
#ifndef REFL_GEN_MODEL_H
#define REFL_GEN_MODEL_H

#include "gen/attributes.h"
#include "gen/options.h"

#include <clang-c/Index.h>

/// A file that the compiler read.
typedef struct gen_file {
    CXFile handle;
    const char *path;
    bool is_main;      ///< the one that refl-gen makes up to include the headers
    bool is_named;     ///< on the command line, or by --from
    bool is_internal;  ///< a part of a named header that the C library keeps under bits/
    bool is_clangs;    ///< like stdatomic.h, of which each compiler has its own
    gen_list includes; ///< of gen_file
    struct gen_tokens *tokens;
} gen_file;

/// Where something was written. For what a macro declares, that is where the macro was used.
typedef struct gen_spot {
    gen_file *file; ///< NULL for what the compiler itself declares
    gen_place place;
    unsigned offset;
} gen_spot;

typedef enum gen_kind {
    GEN_STRUCT, ///< or a union
    GEN_ENUM,
    GEN_TYPEDEF,
    GEN_FUNCTION,
    GEN_MEMBER,
    GEN_CONSTANT,
    GEN_PARAMETER,
} gen_kind;

/// One thing, however often it is declared.
typedef struct gen_decl {
    gen_kind kind;
    CXCursor cursor; ///< its definition, if there is one
    gen_spot spot;
    const char *name;            ///< a tag or an identifier; empty if it has none
    struct gen_decl *owner;      ///< of a member, constant or parameter
    gen_list parts;              ///< those; the members of anonymous members are among them
    gen_list declarations;       ///< of CXCursor, for a type or function
    struct gen_decl *twin;       ///< another whose cursor has the same hash
    struct gen_decl *known_as;   ///< the typedef that a struct or enum is described under
    struct gen_decl *declarator; ///< the first member or typedef that uses a type without a tag
    const char *given_name;      ///< the name made up for such a type

    gen_list attributes;
    gen_spot marker;   ///< its first; `file` is NULL without one
    bool is_wanted;    ///< a marker in a named header asks for it
    bool is_reflected; ///< by the headers themselves
    bool is_visited;   ///< by gen_choose
    bool is_spelt;     ///< the output may mention its name
    bool is_chosen;    ///< it is in the output
    const char *type;  ///< how the output spells its type, its target or its result
    gen_list written;  ///< its attributes in the output, as text
} gen_decl;

typedef struct gen_model {
    const gen_options *options;
    CXIndex index;
    CXTranslationUnit unit;
    gen_list includes; ///< how the output names each header, with its quotes or brackets
    gen_list files;
    gen_map files_by_id;

    gen_list decls; ///< types and functions, in the order of their first declarations
    gen_map by_hash, tags, identifiers, macros;
    gen_list markers;
    gen_map markers_by_label, markers_by_spot;

    gen_list unnamed; ///< types that were given a name, each after those that it depends on
    gen_list skipped; ///< lines for the output's closing comment
} gen_model;

/* ---- parse.c ---- */

/// Runs the compiler on the headers. Gives false after printing its errors.
bool gen_parse(gen_model *model);
void gen_close(gen_model *model);

/// Copies and releases a string of libclang's.
const char *gen_string(CXString string);
gen_file *gen_file_of(gen_model *model, CXFile handle);
gen_spot gen_spot_of(gen_model *model, CXSourceLocation location);

/// The children of a cursor, as a list of CXCursor.
gen_list gen_children(CXCursor cursor);

/* ---- index.c ---- */

/// Lists every declaration and marker, and settles which files count as named.
void gen_index(gen_model *model);

/// The type or function that `cursor` declares, or NULL if it is not at file scope.
gen_decl *gen_find(const gen_model *model, CXCursor cursor);

/* ---- markers.c ---- */

typedef struct gen_marker gen_marker;

/// What REFL_EXPOSE is while the headers are read.
extern const char gen_marker_definition[];

/// The marker that `cursor` is the trace of, or NULL for a declaration of the user's.
gen_marker *gen_marker_at(gen_model *model, CXCursor cursor);

/// Gives `decl` the markers among the attributes of `cursor`, one of its declarations.
void gen_claim_markers(gen_model *model, CXCursor cursor, gen_decl *decl);

/// Offers a marker the struct or enum after it, or the members of an anonymous member.
void gen_offer_marker(gen_model *model, gen_marker *marker, CXCursor next, gen_decl *decl);

/// Notes an attribute, or an expansion of REFL_EXPOSE, that is an error unless it gets claimed.
void gen_notice_marker(gen_model *model, CXCursor cursor);

/// Hands each marker's attributes to what it marks, and reports those that mark nothing.
void gen_apply_markers(gen_model *model);

/* ---- names.c ---- */

/// Settles the name that each struct and enum is described under.
void gen_name_types(gen_model *model);

/// The struct or enum that `type` is, through any typedefs, or NULL.
gen_decl *gen_tagged_type(const gen_model *model, CXType type);

/// The struct or enum that a typedef stands for; for anything else, `decl` itself.
gen_decl *gen_resolve(const gen_model *model, gen_decl *decl);

/// `struct tag`, `union tag` or `enum tag`; NULL for what has no tag.
const char *gen_tag_spelling(const gen_decl *decl);

/// How C spells a type or function; NULL if it cannot. A type without a name gets one, for which
/// the output declares a typedef.
const char *gen_c_name(gen_model *model, gen_decl *decl);

/// The name in messages and patterns, such as `Player` or `Player.health`.
const char *gen_label(const gen_decl *decl);

/// An expression that has the type of a member or typedef, or of a type without a name.
const char *gen_expression(gen_model *model, gen_decl *decl);

/// Whether a typedef's name is also the tag of another type. refl knows both by one name.
bool gen_is_ambiguous(const gen_model *model, const gen_decl *alias);

/// Whether it is named `bool`. The output includes <stdbool.h>, which takes that name.
bool gen_is_named_bool(const gen_decl *decl);

/// Whether an attribute forbids any mention of it.
bool gen_is_unavailable(const gen_decl *decl);

/// Whether a type or function goes by a name that the pattern matches.
bool gen_matches(const gen_decl *decl, const char *pattern);

/* ---- rules.c ---- */

/// Reads a side file and gives out its attributes.
void gen_apply_side_file(gen_model *model, const char *path);

/* ---- select.c ---- */

/// Chooses what the options and markers ask for.
void gen_select(gen_model *model);

/// Whether --exclude names a type, function, member or constant.
bool gen_is_excluded(const gen_model *model, const gen_decl *decl);

/* ---- describe.c ---- */

/// Puts `decl` in the output with all that it holds by value, or says why it cannot be.
void gen_choose(gen_model *model, gen_decl *decl);

/// Whether REFL_DESCRIBE_ALIAS can take a typedef.
bool gen_can_alias(const gen_model *model, const gen_decl *alias);

/* ---- check.c ---- */

/// Reports attributes that `decl` cannot take, and gives it the list that the output will hold.
void gen_settle_attributes(gen_model *model, gen_decl *decl);

/* ---- spell.c ---- */

/// How a type is used, which decides what has to be described with it.
typedef enum gen_use {
    GEN_USE_NAME,    ///< only its spelling matters
    GEN_USE_POINTED, ///< typedefs are needed, so that refl finds the type if it is reflected
    GEN_USE_VALUE,   ///< it comes along
    GEN_USE_OWNER,   ///< what it points to comes along too
} gen_use;

/// A type as a macro argument, such as `const char *[4]`, or NULL if C has no portable spelling for
/// it. It chooses the types that the use needs.
const char *gen_spell(gen_model *model, CXType type, gen_use use);

/// The same, with an array or function as the pointer that a parameter of that type is.
const char *gen_spell_parameter(gen_model *model, CXType type, gen_use use);

bool gen_is_va_list(CXType type);
bool gen_is_array(CXType type);
bool gen_is_function(CXType type);

/* ---- comments.c ---- */

/// The text of the doc comment of `decl`, as UTF-8, or NULL.
const char *gen_doc_of(gen_model *model, const gen_decl *decl);

/// Whether a semicolon stands between two spots of one file.
bool gen_has_semicolon(gen_model *model, gen_spot from, gen_spot to);

/* ---- write.c and output.c ---- */

void gen_write_source(gen_model *model, FILE *out);

/// Writes the output and the depfile, each whole or not at all. Gives false after an error.
bool gen_write_files(gen_model *model);

/// The path of `file` as seen from the folder of `output`, or NULL after an error.
const char *gen_path_from(const char *output, const char *file);

/// `path` without links, dots or a relative start, or NULL if there is no such file.
const char *gen_real_path(const char *path);

#endif
