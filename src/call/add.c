/// Functions that are added at run time.
#include "call/methods.h"
#include "call/version.h"
#include "core/derived.h"
#include "core/draft.h"
#include "core/image.h"
#include "core/lock.h"
#include "core/spelling.h"

#include <string.h>

static const char *what_is_wrong(const refl_function_options *options)
{
    const uint32_t flags = options->flags;
    const uint32_t of_methods = REFL_FUNCTION_CONST | REFL_FUNCTION_CONSTRUCTOR;
    const size_t length = strlen(options->name);
    const refl_type *result = options->result;
    if (length == 0 || refl_word_length(options->name, options->name + length) != length)
        return "a function's name must be an identifier";
    if (flags >= REFL_FUNCTION_ABSTRACT)
        return "it has a flag that cannot be given";
    if (!options->thunk && !(flags & REFL_FUNCTION_OVERRIDABLE))
        return "only an overridable function can do without a thunk";
    if (!options->owner && (flags & ~(uint32_t)REFL_FUNCTION_OVERRIDABLE))
        return "its flags need an owner";
    if ((flags & of_methods) && !(flags & REFL_FUNCTION_METHOD))
        return "its flags need REFL_FUNCTION_METHOD";
    if (options->signature && options->signature->kind != REFL_KIND_STRUCT)
        return "its signature must be a struct";
    if (result && (result->size == 0 || refl_is_counted(result)))
        return "its result cannot stand on its own; for void, give NULL";
    if (options->result_is_owned &&
        !(result && (result->kind == REFL_KIND_STRING || result->kind == REFL_KIND_POINTER)))
        return "only a string or a pointer can be marked as owned";
    return NULL;
}

static const refl_note *doc_note(refl_arena *arena, const char *doc)
{
    refl_note *note = REFL_ARENA_NEW(arena, refl_note);
    if (!note || !(note->text = refl_arena_copy(arena, doc, strlen(doc))))
        return NULL;
    note->kind = REFL_NOTE_DOC;
    return note;
}

static refl_version *draft_version(refl_arena *arena, const refl_function_options *options)
{
    refl_version draft = {.body = options->thunk,
                          .body_user = options->user,
                          .signature = options->signature,
                          .given_result = options->result,
                          .returns = options->result != NULL,
                          .is_fallible = true};
    if (!draft.signature)
        draft.signature =
            refl_draft_type(arena, options->name, strlen(options->name), REFL_KIND_STRUCT, 0, 1);
    if (!draft.signature || refl_check_signature(draft.signature) != REFL_OK ||
        (options->doc && !(draft.notes = doc_note(arena, options->doc))) ||
        (options->result_is_owned && !(draft.given_result = refl_derive_owned(options->result))))
        return NULL;
    return refl_version_new(arena, draft);
}

/// Whether `image` cannot add a function in the handle's place. A plugin's new build takes over
/// from its old one.
static bool is_taken(const refl_handle *handle, const refl_image *image)
{
    const bool is_leaving =
        handle->added_by && refl_image_is_staged(image) && handle->added_by == image->replaces;
    return handle->staged.image || (refl_handle_is_live(handle) && !is_leaving);
}

/// A retired handle to use again or a new one; NULL with an error.
static refl_handle *free_handle(const refl_image *image, const refl_function_options *options)
{
    const size_t length = strlen(options->name);
    refl_handle *retired = NULL;
    for (refl_handle *it = refl_handles_named(options->name, length); it; it = it->rival) {
        if (it->function.owner == options->owner && is_taken(it, image)) {
            refl_fail(REFL_ERROR_STATE, "a function of that name exists already");
            return NULL;
        }
        if (it->function.owner == options->owner && it->function.flags == options->flags)
            retired = it;
    }
    return retired ? retired
                   : refl_handle_new(options->name, length, options->owner, options->flags);
}

static const refl_function *add_locked(refl_image *image, const refl_function_options *options)
{
    refl_arena arena = {0};
    refl_follow_image(image);
    refl_version *version =
        refl_functions_update() == REFL_OK ? draft_version(&arena, options) : NULL;
    refl_handle *handle = version ? free_handle(image, options) : NULL;
    refl_arena_close(&arena, handle != NULL);
    if (!handle)
        return NULL;
    refl_version_finish(version, handle);
    if (refl_image_is_staged(image)) {
        handle->staged.image = image;
        handle->staged.version = version;
    } else {
        refl_set_added(handle, image, version);
    }
    return &handle->function;
}

const refl_function *refl_add_function_from(refl_image *image, const refl_function_options *options)
{
    if (!options || !options->name) {
        refl_record_null(options ? "the name" : "the options");
        return NULL;
    }
    const char *wrong = what_is_wrong(options);
    const refl_function *function = NULL;
    if (wrong) {
        refl_fail(REFL_ERROR_ARGUMENT, "%s", wrong);
    } else {
        refl_lock();
        function = add_locked(image, options);
        refl_unlock();
    }
    if (!function)
        refl_error_of_function(&(refl_function){.name = options->name, .owner = options->owner});
    return function;
}

refl_status refl_remove_function(const refl_function *function)
{
    if (!function)
        return refl_fail_null("the function");
    refl_handle *handle = refl_handle_of(function);
    refl_lock();
    const bool was_added = handle->added_by || handle->staged.image;
    handle->staged.image = NULL;
    if (handle->added_by)
        refl_set_added(handle, NULL, NULL);
    refl_unlock();
    if (was_added)
        return REFL_OK;
    refl_fail(REFL_ERROR_STATE, "it is declared, or has been removed already");
    return refl_error_of_function(function);
}
