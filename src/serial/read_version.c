/// The rules for reading a struct that has a REFL_VERSION.
#include "serial/reader.h"

#include <string.h>

/// A map without a version is of version 0. What is no map is left for the read to refuse.
REFL_NOINLINE static refl_status find_version(refl_reader *r, const refl_form *form,
                                              unsigned *version)
{
    const refl_bookmark start = refl_here(r);
    refl_token token;
    bool found = false;
    REFL_TRY(refl_take(r, &token));
    *version = token.kind == REFL_TOKEN_MAP ? 0 : form->fields->version;
    refl_go_to(r, start);
    REFL_TRY(refl_look_for(r, REFL_VERSION_KEY, &found));
    if (found && (refl_take(r, &token) != REFL_OK ||
                  refl_token_number(&token, REFL_TAG_UINT, version) != REFL_OK))
        return refl_error_in_name(REFL_VERSION_KEY);
    if (*version > form->fields->version)
        return refl_fail(REFL_ERROR_RANGE,
                         "this is version %u of %s, and the program knows only up to version %u",
                         *version, form->type->name, form->fields->version);
    refl_go_to(r, start);
    return REFL_OK;
}

/// Moves a part out of an enclosing migration's document, so that nesting costs no further copy.
static refl_status take_document(refl_reader *r, refl_value *document)
{
    refl_value *part = refl_unconst(refl_next_in_document(r));
    if (!part || !r->may_edit || part->kind != REFL_VALUE_MAP || !part->owned)
        return refl_read_plain(r, document);
    *document = *part;
    *part = (refl_value){0};
    return REFL_OK;
}

REFL_NOINLINE static refl_status migrate(refl_reader *r, const refl_form *form, unsigned version,
                                         refl_value *document)
{
    const char *mark = refl_next_in_document(r) ? r->mark : r->at;
    REFL_TRY(take_document(r, document));
    r->mark = mark;
    refl_value *stamp = refl_map_ops.find(document->ref.type, document->ref.ptr, REFL_VERSION_KEY,
                                          strlen(REFL_VERSION_KEY));
    if (stamp)
        refl_map_ops.erase(document->ref.type, document->ref.ptr, REFL_VERSION_KEY,
                           strlen(REFL_VERSION_KEY));
    if (refl_hook_call(form->fields->migrate, document, &version) == REFL_OK)
        return REFL_OK;
    return refl_fail(refl_failure(), "cannot migrate %s from version %u: %s", form->type->name,
                     version, refl_last_error()->message);
}

refl_status refl_read_versioned(refl_reader *r, const refl_form *form, void *to, const void *base,
                                const bool *kept)
{
    unsigned version = 0;
    REFL_TRY(find_version(r, form, &version));
    if (version == form->fields->version)
        return refl_read_current(r, form, to, base, kept);
    refl_value document = {0};
    refl_status status = migrate(r, form, version, &document);
    if (status == REFL_OK) {
        const refl_syntax *syntax = r->syntax;
        const refl_bookmark end = refl_here(r);
        const bool could_edit = r->may_edit;
        refl_reader_use_document(r, &document);
        r->may_edit = true;
        status = refl_read_current(r, form, to, base, kept);
        r->may_edit &= could_edit;
        r->syntax = syntax;
        refl_go_to(r, end);
    }
    refl_value_fini(&document);
    return status;
}
