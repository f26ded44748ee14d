/// The course of a read: its transaction, and the paths of its errors.
#include "serial/reader.h"

#include "value/reach.h"
#include "value/storage.h"

#include <string.h>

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

refl_status refl_reader_end(refl_reader *r, refl_status status)
{
    status =
        r->later ? refl_end_with_chores(r, status) : refl_transaction_end(&r->transaction, status);
    if (r->asides)
        refl_end_asides(r, status != REFL_OK);
    for (size_t i = 0; i < r->kept.count; i++)
        refl_value_fini(((refl_value **)r->kept.items)[i]);
    refl_pile_free(&r->kept);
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

refl_status refl_list_moved(refl_transaction *t, size_t first, refl_pile *moved)
{
    REFL_TRY(refl_transaction_catch_up(t));
    const refl_pile *all = &t->relocations;
    for (size_t i = first; i < all->count; i++) {
        const refl_relocation *one = (const refl_relocation *)all->items + i;
        REFL_TRY(refl_relocation_add(moved, (const void *)one->from, one->size, one->to));
    }
    return REFL_OK;
}

refl_status refl_copy_saved(refl_spot from, void *to, size_t max_depth, refl_pile *moved)
{
    const refl_type *type = from.form->type;
    refl_reader r;
    refl_reader_open(&r, NULL, NULL, 0,
                     &(refl_read_options){.merge = true, .max_depth = max_depth});
    refl_status status = refl_transaction_begin(&r.transaction, (refl_ref){type, to});
    r.transaction.extent = REFL_EXTENT_SAVED;
    r.makes_spare = true;
    r.root = (refl_spot){from.form, r.transaction.staged};
    if (status == REFL_OK && (status = refl_fill(&r, type, r.root.at, from.at, false)) == REFL_OK)
        status = refl_list_moved(&r.transaction, 0, moved);
    return refl_reader_end(&r, status);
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
        status = refl_list_moved(&r->transaction, 0, &moved);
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
