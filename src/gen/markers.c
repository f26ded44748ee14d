/// Finds out what each REFL_EXPOSE marks.
///
/// Here the marker is an attribute, so the compiler's own preprocessor and parser place it. But C
/// drops an attribute that comes before `struct T {...};`. So its argument also defines a struct,
/// the trace, which stays in the tree just ahead of whatever follows the marker.
#include "gen/model.h"

#include <string.h>

#define MARKER_PREFIX "refl_expose "
#define TRACE_PREFIX "refl_trace "

const char gen_marker_definition[] =
    "#define REFL_EXPOSE(...) REFL_EXPOSE_AS_(__COUNTER__, #__VA_ARGS__)\n"
    "#define REFL_EXPOSE_AS_(number, text) REFL_EXPOSE_NOW_(number, text)\n"
    "#define REFL_EXPOSE_NOW_(number, text) __attribute__((__annotate__(\"" MARKER_PREFIX
    "\" #number \" \" text, sizeof(struct __attribute__((__annotate__(\"" TRACE_PREFIX
    "\" #number \" \" text))) { char refl_trace; }))))\n";

struct gen_marker {
    gen_spot spot;
    const char *text; // NULL for an expansion, which only shows that a marker was written there
    bool is_claimed;
    gen_list claimants, followers; // of gen_decl
};

static const char *key_of(gen_spot spot)
{
    return gen_format("%p %u", (void *)spot.file, spot.offset);
}

static gen_marker *add_marker(gen_model *model, CXCursor cursor)
{
    gen_marker *marker = GEN_NEW(gen_marker);
    marker->spot = gen_spot_of(model, clang_getCursorLocation(cursor));
    gen_push(&model->markers, marker);
    return marker;
}

static gen_marker *marker_of(gen_model *model, CXCursor attribute, const char *prefix)
{
    if (attribute.kind != CXCursor_AnnotateAttr)
        return NULL;
    const char *label = gen_string(clang_getCursorSpelling(attribute));
    if (!gen_starts_with(label, prefix))
        return NULL;
    label += strlen(prefix);
    gen_marker *marker = gen_get(&model->markers_by_label, label);
    if (!marker) {
        marker = add_marker(model, attribute);
        marker->text = label + strspn(label, "0123456789");
        gen_put(&model->markers_by_label, label, marker);
        gen_put(&model->markers_by_spot, key_of(marker->spot), marker);
    }
    return marker;
}

gen_marker *gen_marker_at(gen_model *model, CXCursor cursor)
{
    if (cursor.kind != CXCursor_StructDecl || !clang_Cursor_hasAttrs(cursor))
        return NULL;
    const gen_list children = gen_children(cursor);
    gen_marker *marker = NULL;
    for (size_t i = 0; i < children.count && !marker; i++)
        marker = marker_of(model, *(CXCursor *)children.items[i], TRACE_PREFIX);
    return marker;
}

void gen_claim_markers(gen_model *model, CXCursor cursor, gen_decl *decl)
{
    const gen_list children = clang_Cursor_hasAttrs(cursor) ? gen_children(cursor) : (gen_list){0};
    for (size_t i = 0; i < children.count; i++) {
        gen_marker *marker = marker_of(model, *(CXCursor *)children.items[i], MARKER_PREFIX);
        if (!marker)
            continue;
        marker->is_claimed = true;
        bool is_new = decl != NULL; // a second declaration inherits the first one's attributes
        for (size_t j = 0; j < marker->claimants.count; j++)
            is_new &= marker->claimants.items[j] != decl;
        if (is_new)
            gen_push(&marker->claimants, decl);
    }
}

void gen_offer_marker(gen_model *model, gen_marker *marker, CXCursor next, gen_decl *decl)
{
    const gen_spot start = gen_spot_of(model, clang_getRangeStart(clang_getCursorExtent(next)));
    if (start.file == marker->spot.file && !gen_has_semicolon(model, marker->spot, start))
        gen_push(&marker->followers, decl);
}

void gen_notice_marker(gen_model *model, CXCursor cursor)
{
    if (cursor.kind == CXCursor_MacroExpansion)
        add_marker(model, cursor);
    else
        marker_of(model, cursor, MARKER_PREFIX);
}

static bool read_attributes(const gen_marker *marker, gen_list *attributes)
{
    const size_t length = strlen(marker->text);
    if (gen_valid_utf8(marker->text, length) < length)
        return gen_error(marker->spot.place, "this marker is not UTF-8; save the file as UTF-8");
    gen_scanner in = {.at = marker->text};
    if (!gen_read_attributes(&in, attributes))
        return gen_error(marker->spot.place, "in REFL_EXPOSE: %s", in.problem);
    for (size_t i = 0; i < attributes->count; i++)
        ((gen_attribute *)attributes->items[i])->place = marker->spot.place;
    return true;
}

static void mark(const gen_model *model, const gen_marker *marker, gen_decl *marked,
                 const gen_list *attributes)
{
    gen_decl *decl = gen_resolve(model, marked);
    gen_decl *whole = decl->owner ? decl->owner : decl;
    if (whole->is_reflected)
        gen_error(marker->spot.place, "REFL_EXPOSE means nothing here: %s is reflected already",
                  gen_label(whole));
    const bool is_wanted = marker->spot.file && marker->spot.file->is_named;
    whole->is_wanted |= is_wanted;
    marked->is_wanted |= is_wanted;
    if (!decl->marker.file)
        decl->marker = marker->spot;
    if (!marked->marker.file)
        marked->marker = marker->spot;
    gen_add_attributes(&decl->attributes, attributes);
}

/// In `typedef struct {...} T, *Pointer;` the attributes are the struct's alone.
static void mark_each(const gen_model *model, const gen_marker *marker, const gen_list *marked,
                      const gen_list *attributes)
{
    bool has_taker = false;
    for (size_t i = 0; i < marked->count; i++)
        has_taker |= gen_resolve(model, marked->items[i])->kind != GEN_TYPEDEF;
    for (size_t i = 0; i < marked->count; i++) {
        const bool is_spared =
            has_taker && gen_resolve(model, marked->items[i])->kind == GEN_TYPEDEF;
        mark(model, marker, marked->items[i], is_spared ? &(gen_list){0} : attributes);
    }
}

void gen_apply_markers(gen_model *model)
{
    for (size_t i = 0; i < model->markers.count; i++) {
        const gen_marker *marker = model->markers.items[i];
        if (!marker->text && gen_get(&model->markers_by_spot, key_of(marker->spot)))
            continue;
        const gen_list *marked = marker->is_claimed ? &marker->claimants : &marker->followers;
        gen_list attributes = {0};
        if (marked->count == 0 || !marker->text)
            gen_error(marker->spot.place,
                      "REFL_EXPOSE means nothing here; it goes before a struct, "
                      "union, enum, member, function or parameter");
        else if (read_attributes(marker, &attributes))
            mark_each(model, marker, marked, &attributes);
    }
}
