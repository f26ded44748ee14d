#include "call/version.h"

#include "call/frame.h"
#include "call/inlet.h"
#include "call/quick.h"
#include "core/declaration.h"
#include "core/derived.h"
#include "core/lock.h"
#include "core/record.h"
#include "core/resolve.h"
#include "core/spelling.h"

#include <stdio.h>
#include <string.h>

refl_status refl_error_of_function(const refl_function *function)
{
    char subject[2 * REFL_QUOTED_MAX];
    const refl_type *owner = function->owner;
    (void)snprintf(subject, sizeof subject, "%s%s%s", owner ? owner->name : "", owner ? "." : "",
                   function->name);
    return refl_error_of(subject);
}

/// The type of a parameter or result as it was last resolved, which takes no lock.
static const refl_type *resolved(const refl_property *property)
{
    return REFL_LOAD_ACQUIRE(&property->detail.member->provisional);
}

/// An array arrives as a pointer. Pointing that at the whole array lets calls check its length.
static refl_status point_at_array(const refl_property *parameter)
{
    refl_member *member = parameter->detail.member;
    const char *text = member->shape.spelling;
    const char *open = strchr(text, '[');
    const refl_spelling spelling = refl_spelling_read(text, strlen(text));
    if (!open || !spelling.understood)
        return REFL_OK;
    char *spelt = refl_string_copy(text, strlen(text));
    if (!spelt)
        return REFL_ERROR_MEMORY;
    if (!spelling.literal || member->count) // the length is not known: point at one element
        memset(spelt + (open - text), ' ', strcspn(open, "]") + 1);
    refl_resolver resolver = {.scope = member->scope};
    const refl_type *target = refl_resolve_text(&resolver, spelt);
    refl_free(spelt);
    if (!target || target->kind == REFL_KIND_CHARS || resolver.missed)
        return target ? REFL_OK : refl_failure();
    member->given = refl_derive_pointer(target, spelling.to_const >> spelling.stars & 1);
    return member->given ? REFL_OK : refl_failure();
}

static refl_status check_parameter(const refl_property *parameter, const refl_type *type)
{
    const uint32_t special = REFL_FLAG_BITS | REFL_FLAG_ACCESSOR | REFL_FLAG_OVERLAPS |
                             REFL_FLAG_TAG | REFL_FLAG_FLEXIBLE;
    const bool points = type->kind == REFL_KIND_POINTER || type->kind == REFL_KIND_STRING ||
                        refl_recipe_of(type)->layout == REFL_LAYOUT_COUNTED;
    const bool to_const = (type->flags & REFL_FLAG_CONST) ||
                          (parameter->detail.member->shape.word & REFL_TAG_TO_CONST);
    if ((parameter->flags & special) || (refl_is_counted(type) && (type->flags & REFL_FLAG_OWNED)))
        return refl_fail(REFL_ERROR_DECLARATION, "a parameter must be a plain member");
    if ((parameter->flags & REFL_FLAG_OUT) && (!points || to_const))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "REFL_OUT needs a pointer to what is not const, not %s", type->name);
    return REFL_OK;
}

REFL_COLD refl_status refl_check_signature(const refl_type *signature)
{
    for (size_t i = 0; i < signature->property_count; i++) {
        const refl_property *parameter = &signature->properties[i];
        const refl_type *type = refl_resolve_member(parameter, REFL_RESOLVE_ALL);
        if (!type)
            return refl_failure();
        if (check_parameter(parameter, type) != REFL_OK)
            return refl_error_in_name(parameter->name);
    }
    return REFL_OK;
}

REFL_COLD const refl_type *refl_describe_signature(const refl_node *node)
{
    const refl_type *signature = refl_describe_node(node);
    refl_status status = signature ? REFL_OK : refl_failure();
    for (size_t i = 0; status == REFL_OK && i < signature->property_count; i++) {
        const refl_property *parameter = &signature->properties[i];
        status = parameter->flags & REFL_FLAG_OWNED
                     ? refl_fail(REFL_ERROR_DECLARATION,
                                 "arguments are borrowed, so a parameter cannot be REFL_OWNED")
                     : point_at_array(parameter);
        if (status != REFL_OK)
            refl_error_in_name(parameter->name);
    }
    if (status == REFL_OK && refl_check_signature(signature) == REFL_OK)
        return signature;
    if (signature)
        refl_error_of(signature->name);
    return NULL;
}

/// The second of the two declarations in a function's tables.
static refl_node result_node(const refl_node *tables)
{
    refl_node node = *tables;
    refl_record record = refl_record_first(tables);
    while (refl_record_next(&record)) {
    }
    node.text += strlen(node.text) + 1;
    node.words = record.words + record.word_count;
    return node;
}

/// The tag with which a call site passes or takes exactly this type without a check, if any.
static unsigned plain_tag(const refl_type *type)
{
    if (type->kind == REFL_KIND_STRING)
        return type->flags & REFL_FLAG_OWNED ? REFL_TAG_NONE : REFL_TAG_STRING;
    return refl_is_scalar(type) ? type->detail.tag : REFL_TAG_NONE;
}

/// The thunk of a call site that leaves out more arguments than a form's tail holds.
static refl_status call_with_defaults(void *user, void *self, void *arguments, void *result)
{
    const refl_call_form *form = user;
    const refl_version *version = form->version;
    const refl_type *signature = version->signature;
    const size_t given = (size_t)(form - version->code.forms);
    const size_t start = signature->properties[given].offset;
    refl_copy_small((char *)arguments + start, version->defaults.bytes + start,
                    signature->size - start);
    return version->code.thunk(NULL, self, arguments, result);
}

/// How many arguments a call site must pack itself, if the rest come from `version->defaults`.
static size_t gather_defaults(refl_version *version)
{
    const refl_type *signature = version->signature;
    size_t count = signature->property_count;
    while (count > 0 && signature->size <= sizeof version->defaults &&
           signature->align <= REFL_BASIC_ALIGN &&
           refl_bind_plain_default(&signature->properties[count - 1], version->defaults.bytes))
        count--;
    return count;
}

static void open_forms(refl_version *version, bool can_drop_result)
{
    const refl_type *signature = version->signature;
    const size_t required = gather_defaults(version);
    const unsigned tag = version->code.result_tag;
    refl_packing packing = {1, 0};
    for (size_t count = 0; packing.key; count++) {
        const bool is_whole = count == signature->property_count;
        if (count >= required) {
            refl_call_form *form = &version->code.forms[count];
            const bool fits_tail = signature->size - packing.size <= sizeof form->tail;
            *form = (refl_call_form){.key = tag ? packing.key << REFL_KEY_BITS | tag : 0,
                                     .key_without_result = can_drop_result ? packing.key : 0,
                                     .thunk = fits_tail ? version->code.thunk : call_with_defaults,
                                     .version = version};
            memcpy(form->tail, version->defaults.bytes + packing.size, sizeof form->tail);
        }
        if (is_whole)
            return;
        const refl_property *parameter = &signature->properties[count];
        const refl_type *type = resolved(parameter);
        const bool is_checked =
            parameter->range || refl_is_enum(type) ||
            (parameter->flags & (REFL_FLAG_OUT | REFL_FLAG_REQUIRED | REFL_FLAG_COUNT));
        packing = refl_packing_add(packing, is_checked ? REFL_TAG_NONE : plain_tag(type),
                                   parameter->size);
        if (packing.size != parameter->offset + parameter->size)
            return;
    }
}

/// Lets call sites use the inlets of a declared function, if its pack fits their room.
static void offer_inlets(refl_code *code, const refl_type *signature)
{
    if (signature->property_count > REFL_INLINE_MAX ||
        signature->size + sizeof(uint64_t) > sizeof(refl_pack_room))
        return;
    code->arity = signature->property_count + 1;
    for (size_t i = signature->property_count; i > 1; i--)
        code->offsets = code->offsets << 8 | signature->properties[i - 1].offset;
}

static const refl_type *result_as_resolved(const refl_version *version)
{
    if (!version->returns)
        return NULL;
    return version->declared_result ? resolved(version->declared_result) : version->given_result;
}

REFL_COLD void refl_version_finish(refl_version *version, refl_handle *handle)
{
    const bool is_overridable = handle->function.flags & REFL_FUNCTION_OVERRIDABLE;
    version->code.thunk = is_overridable ? refl_overridable_thunk : version->body;
    version->user = is_overridable ? handle : version->body_user;
    version->is_fallible |= is_overridable;
    version->keeps_result |= (handle->function.flags & REFL_FUNCTION_CONSTANT) != 0;
    const refl_type *signature = version->signature;
    const refl_type *result = result_as_resolved(version);
    const unsigned tag = version->code.result_tag = result ? plain_tag(result) : REFL_TAG_NONE;
    // An inlet may spill into a plain member, which must arrive as zero.
    if ((version->declared_result || !(signature->flags & REFL_FLAG_PARTIAL)) &&
        refl_open_inlets(signature, version->inlets))
        version->code.inlets = version->inlets;
    if (version->is_fallible || !version->body)
        return;
    version->is_quick = !result || (tag && tag < REFL_TAG_LDOUBLE);
    if (version->is_quick && version->code.inlets)
        offer_inlets(&version->code, signature);
    open_forms(version, !result || tag);
}

REFL_COLD refl_version *refl_version_new(refl_arena *arena, refl_version draft)
{
    draft.inlets = refl_arena_array(arena, draft.signature->property_count + 1, sizeof(refl_inlet));
    return draft.inlets ? refl_arena_copy(arena, &draft, sizeof draft) : NULL;
}

REFL_COLD refl_version *refl_version_draft(refl_function_node *node)
{
    if (node->draft)
        return node->draft;
    const refl_node second = result_node(node->tables);
    const refl_type *signature = refl_describe_signature(node->tables);
    const refl_type *holder = signature ? refl_describe_node(&second) : NULL;
    if (!holder || !refl_resolve_member(holder->properties, REFL_RESOLVE_ALL))
        return NULL;
    const refl_note *notes = holder->properties->notes;
    const refl_version draft = {
        .body = node->thunk,
        .signature = signature,
        .declared_result = holder->properties,
        .notes = notes,
        .returns = holder->size > 0,
        .keeps_result = refl_note_find(notes, (refl_note_kind)REFL_NOTE_BORROWED_[0]) != NULL,
        .is_fallible = (node->flags & REFL_FUNCTION_FALLIBLE_) != 0,
        .source = signature->detail.traits->source};
    refl_arena arena = {0};
    refl_version *version = refl_version_new(&arena, draft);
    refl_arena_close(&arena, version != NULL);
    REFL_STORE_RELEASE(&node->draft, version);
    return version;
}

bool refl_versions_agree(const refl_version *a, const refl_version *b)
{
    if (!a->signature || !b->signature || result_as_resolved(a) != result_as_resolved(b) ||
        a->signature->property_count != b->signature->property_count)
        return false;
    for (size_t i = 0; i < a->signature->property_count; i++) {
        const refl_property *left = &a->signature->properties[i];
        const refl_property *right = &b->signature->properties[i];
        if (resolved(left) != resolved(right) ||
            ((left->flags ^ right->flags) & (REFL_FLAG_OUT | REFL_FLAG_IN)))
            return false;
    }
    return true;
}

REFL_COLD const refl_version *refl_version_locked(refl_handle *handle)
{
    const refl_version *version = (const refl_version *)handle->function.detail.code;
    if (version->signature)
        return version;
    if (!handle->nodes) {
        if (handle->is_ambiguous)
            refl_fail(REFL_ERROR_NOT_FOUND, "several different functions have that name");
        else
            refl_fail(REFL_ERROR_STATE, "it has been removed, or its module has been unloaded");
        refl_error_of_function(&handle->function);
        return NULL;
    }
    refl_version *draft = refl_version_draft(handle->nodes);
    if (!draft) {
        refl_error_of_function(&handle->function);
        return NULL;
    }
    draft->body_user = handle;
    refl_version_finish(draft, handle);
    if (handle->previous && !refl_versions_agree(handle->previous, draft))
        refl_set_override(handle, NULL, NULL);
    refl_publish_version(handle, draft);
    return draft;
}

REFL_COLD const refl_version *refl_version_first(const refl_function *function)
{
    refl_lock();
    const refl_version *version =
        refl_functions_update() == REFL_OK ? refl_version_locked(refl_handle_of(function)) : NULL;
    refl_unlock();
    return version;
}
