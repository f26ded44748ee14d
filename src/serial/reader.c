/// The course of a read: its transaction, what waits for its end, and the places of its errors.
#include "serial/reader.h"

#include "value/reach.h"
#include "value/storage.h"

#include <string.h>

/// Where in the input something was asked for that happens only at the end.
typedef struct refl_origin {
    const refl_frame *path;
    const char *mark;
    const refl_hook *hook; // NULL if it only precedes a setter
    void *argument;
} refl_origin;

typedef struct pending_link {
    const refl_origin *origin;
    const refl_form *form;
    void *slot;
    refl_string pointer;
} pending_link;

refl_status refl_error_in_frame(const refl_frame *frame)
{
    if (!frame->text)
        return refl_error_in_index(frame->length);
    if (frame->in_map || frame->length == 0)
        return refl_error_in_key(frame->text, frame->length);
    return refl_error_in_step(frame->text, (size_t)refl_quoted_length(frame->text, frame->length));
}

static refl_status append_path(refl_buffer *out, const refl_frame *frame)
{
    if (frame->parent)
        REFL_TRY(append_path(out, frame->parent));
    const refl_number_label index = refl_label_number(refl_number_of_uint(frame->length));
    const char *before = !frame->text ? "[" : frame->in_map ? "[\"" : frame->parent ? "." : "";
    const char *after = !frame->text ? "]" : frame->in_map ? "\"]" : "";
    const refl_string step =
        frame->text ? (refl_string){frame->text, frame->length} : refl_string_of(index.text);
    REFL_TRY(refl_buffer_append(out, before, strlen(before)));
    REFL_TRY(refl_buffer_append(out, step.text, step.length));
    return refl_buffer_append(out, after, strlen(after));
}

refl_status refl_report_unknown(refl_reader *r)
{
    r->text.size = 0;
    REFL_TRY(append_path(&r->text, r->frame));
    r->options.on_unknown(r->options.user, r->text.data);
    return REFL_OK;
}

/// Copies each frame once, however many origins lie under it.
static bool make_lasting(refl_reader *r, refl_frame *frame)
{
    if (!frame || frame->lasting)
        return true;
    refl_frame copy = *frame;
    if (!make_lasting(r, frame->parent) ||
        (copy.text && !(copy.text = refl_arena_copy(&r->arena, copy.text, copy.length))))
        return false;
    copy.parent = frame->parent ? frame->parent->lasting : NULL;
    frame->lasting = refl_arena_copy(&r->arena, &copy, sizeof copy);
    return frame->lasting != NULL;
}

static refl_origin *new_origin(refl_reader *r)
{
    refl_origin *origin = make_lasting(r, r->frame) ? REFL_ARENA_NEW(&r->arena, refl_origin) : NULL;
    if (origin)
        *origin = (refl_origin){.path = r->frame ? r->frame->lasting : NULL, .mark = r->mark};
    return origin;
}

static refl_status run_from_origin(uintptr_t reader, void *instance, void *argument)
{
    const refl_origin *origin = argument;
    ((refl_reader *)reader)->running = origin;
    return origin->hook ? refl_hook_call(origin->hook, instance, origin->argument) : REFL_OK;
}

refl_status refl_call_later(refl_reader *r, const refl_hook *hook, void *instance, void *argument)
{
    refl_origin *origin = new_origin(r);
    if (!origin)
        return REFL_ERROR_MEMORY;
    origin->hook = hook;
    origin->argument = argument;
    r->runner = (refl_hook){run_from_origin, (uintptr_t)r};
    return refl_transaction_call(&r->transaction, &r->runner, instance, origin);
}

refl_status refl_set_later(refl_reader *r, const refl_property *property, void *owner,
                           refl_value value)
{
    const refl_status status = refl_call_later(r, NULL, owner, NULL);
    if (status == REFL_OK)
        return refl_transaction_set(&r->transaction, property, owner, value);
    refl_value_fini(&value);
    return status;
}

refl_status refl_link_later(refl_reader *r, const refl_form *form, void *slot, refl_string pointer)
{
    const refl_origin *origin = new_origin(r);
    const char *text = origin ? refl_arena_copy(&r->arena, pointer.text, pointer.length) : NULL;
    pending_link *link = text ? refl_pile_push(&r->links, sizeof *link) : NULL;
    if (link)
        *link = (pending_link){origin, form, slot, {text, pointer.length}};
    return link ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_value *refl_keep(refl_reader *r, refl_value value)
{
    refl_value *kept = refl_arena_copy(&r->arena, &value, sizeof value);
    void *entry = kept ? refl_pile_push(&r->kept, sizeof(refl_value *)) : NULL;
    if (entry)
        refl_store_pointer(entry, kept);
    else
        refl_value_fini(&value);
    return entry ? kept : NULL;
}

static refl_status point_links(refl_reader *r)
{
    REFL_TRY(refl_transaction_catch_up(&r->transaction));
    for (size_t i = 0; i < r->links.count; i++) {
        const pending_link *link = (const pending_link *)r->links.items + i;
        void *target = NULL;
        r->running = link->origin;
        REFL_TRY(refl_link_follow(r->root, link->pointer, link->form->plan->element, &target));
        refl_store_pointer(link->slot, target);
        REFL_TRY(refl_transaction_refer(&r->transaction, link->form->type, link->slot));
    }
    r->running = NULL;
    return REFL_OK;
}

refl_status refl_reader_end(refl_reader *r, refl_status status)
{
    if (status == REFL_OK && r->links.count > 0)
        status = point_links(r);
    status = refl_transaction_end(&r->transaction, status);
    if (status != REFL_OK && r->running) {
        r->mark = r->running->mark;
        for (const refl_frame *frame = r->running->path; frame; frame = frame->parent)
            refl_error_in_frame(frame);
    }
    if (r->asides)
        refl_end_asides(r, status != REFL_OK);
    for (size_t i = 0; i < r->kept.count; i++)
        refl_value_fini(((refl_value **)r->kept.items)[i]);
    refl_pile_free(&r->kept);
    refl_pile_free(&r->links);
    refl_pile_free(&r->spans);
    refl_pile_free(&r->type_names);
    if (r->text.data)
        refl_buffer_free(&r->text);
    if (r->arena.chunks)
        refl_arena_close(&r->arena, false);
    return status;
}

refl_status refl_reader_open(refl_reader *r, const refl_syntax *syntax, const void *input,
                             size_t size, const refl_read_options *options)
{
    memset(r, 0, offsetof(refl_reader, transaction));
    if (options)
        r->options = *options;
    r->options.max_depth = r->options.max_depth ? r->options.max_depth : REFL_DEFAULT_MAX_DEPTH;
    r->options.max_size = r->options.max_size ? r->options.max_size : REFL_DEFAULT_MAX_SIZE;
    r->syntax = syntax;
    r->budget = size;
    r->start = r->at = r->mark = input ? input : "";
    if (!input && size > 0)
        return refl_fail_null("the input");
    if (size > r->options.max_size) {
        refl_fail(REFL_ERROR_LIMIT, "the input has %zu bytes, and max_size is %zu", size,
                  r->options.max_size);
        return refl_error_at(r->options.name, 0, 0);
    }
    r->end = r->start + size;
    return REFL_OK;
}

refl_status refl_reader_begin_in_place(refl_reader *r, refl_ref root,
                                       const refl_read_options *options)
{
    // The transaction replaces nothing, and serves only for its references and actions.
    refl_reader_open(r, NULL, NULL, 0, options);
    r->placeholder = 0;
    REFL_TRY(refl_transaction_begin(&r->transaction, refl_ref_of(int, &r->placeholder)));
    r->root = (refl_spot){refl_form_of(refl_real_type(root.type, root.ptr)), root.ptr};
    return r->root.form ? REFL_OK : refl_failure();
}

/// Lists the memory that the read will free, if a reference that stays may lead into it.
static refl_status list_doomed(refl_ref ref, const refl_plan *plan, refl_pile *doomed)
{
    if (!plan->owns || !plan->refers)
        return REFL_OK;
    const refl_reach *reach = refl_reach_of(ref.type);
    if (!reach)
        return refl_failure();
    if (reach->target_count == 0 && !reach->open)
        return REFL_OK;
    refl_scratch scratch;
    void *saved = refl_scratch_open(&scratch, ref.type);
    if (saved)
        refl_move_members(ref.type, saved, ref.ptr, REFL_EXTENT_SAVED);
    const refl_status status = saved ? refl_doom(doomed, ref.type, saved, 1) : REFL_ERROR_MEMORY;
    refl_scratch_close(&scratch);
    return status;
}

/// Lists where a merge has moved that memory, so that such references can follow it.
static refl_status list_moved(refl_reader *r, refl_pile *moved)
{
    REFL_TRY(refl_transaction_catch_up(&r->transaction));
    const refl_pile *all = &r->transaction.relocations;
    for (size_t i = 0; i < all->count; i++) {
        const refl_relocation *one = (const refl_relocation *)all->items + i;
        REFL_TRY(refl_relocation_add(moved, (const void *)one->from, one->size, one->to));
    }
    return REFL_OK;
}

static refl_status stage(refl_reader *r, refl_ref ref, refl_pile *doomed)
{
    refl_transaction *t = &r->transaction;
    t->extent = REFL_EXTENT_SAVED;
    if (refl_is_counted(ref.type) && refl_recipe_of(ref.type)->shares_count)
        return refl_check_resizable(ref.type);
    r->root = (refl_spot){refl_form_of(ref.type), t->staged};
    if (!r->root.form)
        return refl_failure();
    r->last_key_wins = r->root.form->kind == REFL_FORM_VALUE;
    REFL_TRY(list_doomed(ref, r->root.form->plan, doomed));
    return refl_read_form(r, r->root.form, t->staged, r->options.merge ? ref.ptr : NULL);
}

refl_status refl_read_root(refl_reader *r, refl_ref ref, refl_status (*finish)(refl_reader *r))
{
    REFL_TRY(refl_check_ref(ref));
    ref.type = refl_real_type(ref.type, ref.ptr);
    const refl_syntax *syntax = r->syntax;
    refl_pile doomed = {0};
    refl_pile moved = {0};
    refl_status status = refl_transaction_begin(&r->transaction, ref);
    if (status == REFL_OK && (status = stage(r, ref, &doomed)) == REFL_OK && finish)
        status = finish(r);
    if (status == REFL_OK && r->options.merge && doomed.count > 0)
        status = list_moved(r, &moved);
    status = refl_reader_end(r, status);
    if (status == REFL_OK && doomed.count > 0) {
        refl_retarget(ref, &moved);
        refl_retarget(ref, &doomed);
    }
    refl_pile_free(&moved);
    refl_pile_free(&doomed);
    if (status == REFL_OK)
        refl_notify_changed(ref, NULL);
    else
        syntax->locate(r);
    return status;
}
