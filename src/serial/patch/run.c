/// Doing the jobs: one reader reads all of the parts where they are.
#include "serial/patch/job.h"
#include "serial/tree.h"
#include "value/storage.h"

const refl_type *refl_claimed_type(const refl_part *part)
{
    const refl_type *type = part->form->type;
    if (!refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE))
        return NULL;
    while (type->base && refl_hook_of(type->base, REFL_HOOK_DYNAMIC_TYPE))
        type = type->base;
    return refl_dynamic_type(type, part->at);
}

static void enter(refl_reader *r, refl_frame *frame, refl_frame step)
{
    refl_enter(r, frame, step.text, step.length);
    frame->in_map = step.in_map;
}

static refl_status run_job(refl_reader *r, const refl_job *job);

static refl_status run_child(refl_reader *r, const refl_part *owner, const refl_job *child)
{
    if (child->kind == REFL_JOB_NONE)
        return REFL_OK;
    if (child->kind == REFL_JOB_FIELD) {
        refl_reader_use_document(r, child->document);
        return refl_read_field(r, child->field, owner->at, owner->base);
    }
    refl_frame frame;
    enter(r, &frame, child->step);
    return refl_leave(r, &frame, run_job(r, child));
}

static refl_status finish_struct(refl_reader *r, const refl_job *job)
{
    const refl_part *part = &job->part;
    refl_reader_use_document(r, job->document);
    REFL_TRY(job->document
                 ? refl_read_struct_keeping(r, part->form, part->at, part->base, job->kept)
                 : refl_run_load_hooks(r, part->form->type, part->at, 0));
    // An instance must not claim to be of a type that it has no room for.
    const refl_type *real = refl_claimed_type(part);
    return real == job->real ? REFL_OK
                             : refl_fail(REFL_ERROR_TYPE, "a %s would say that it is a %s",
                                         job->real->name, real->name);
}

static refl_status run_job(refl_reader *r, const refl_job *job)
{
    const refl_part *part = &job->part;
    if (job->kind == REFL_JOB_PART) {
        refl_reader_use_document(r, job->document);
        return refl_read_form(r, part->form, part->at, part->base);
    }
    if (r->depth++ >= r->options.max_depth)
        return refl_fail_too_deep(r->options.max_depth);
    for (const refl_job *child = job->first; child; child = child->next)
        REFL_TRY(run_child(r, part, child));
    r->depth--;
    return part->form->kind == REFL_FORM_STRUCT ? finish_struct(r, job) : REFL_OK;
}

/* ---- A reference that the patch leaves alone still means the path that its file shows ---- */

static refl_status relink(refl_reader *r, refl_journal *j, refl_part part, const refl_value *file);

static refl_status relink_at(refl_reader *r, refl_journal *j, refl_frame step, refl_part part,
                             const refl_value *file)
{
    refl_frame frame;
    enter(r, &frame, step);
    return refl_leave(r, &frame, relink(r, j, part, file));
}

static refl_status relink_object(refl_reader *r, refl_journal *j, const refl_part *object,
                                 const refl_value *file)
{
    const bool is_map = object->form->kind == REFL_FORM_MAP;
    for (refl_map_item item = {0}; refl_tree_next(file, &item);) {
        const refl_string key = refl_item_key(&item);
        const refl_field *field = is_map ? NULL : refl_part_field_at(object, key);
        refl_part child = field ? refl_part_field(object, field) : (refl_part){0};
        refl_presence presence = REFL_PRESENCE_ABSENT;
        if (is_map)
            REFL_TRY(refl_part_find(object, key, &child, &presence));
        const refl_frame step = {.text = key.text, .length = key.length, .in_map = is_map};
        if (child.at)
            REFL_TRY(relink_at(r, j, step, child, item.value));
    }
    return REFL_OK;
}

static refl_status relink(refl_reader *r, refl_journal *j, refl_part part, const refl_value *file)
{
    if (part.proxied || !part.form->plan->refers)
        return REFL_OK;
    if (part.form->kind == REFL_FORM_REFERENCE && file->kind == REFL_VALUE_STRING) {
        REFL_TRY(refl_journal_point(j, part.form->type, part.at, NULL));
        return refl_link_later(r, part.form, part.at, file->string);
    }
    refl_outline outline = REFL_OUTLINE_LEAF;
    REFL_TRY(refl_part_open(&part, &outline));
    if (outline == REFL_OUTLINE_OBJECT && file->kind == REFL_VALUE_MAP)
        return relink_object(r, j, &part, file);
    if (outline != REFL_OUTLINE_ARRAY || file->kind != REFL_VALUE_LIST)
        return REFL_OK;
    const refl_list *list = refl_tree_list(file);
    for (size_t i = 0; i < list->count && i < refl_storage_length(part.form->type, part.at); i++)
        REFL_TRY(relink_at(r, j, (refl_frame){.length = i}, refl_part_element(&part, i),
                           &list->items[i]));
    return REFL_OK;
}

refl_status refl_jobs_run(refl_journal *j, refl_ref target, const refl_job *root,
                          const refl_value *file, const refl_read_options *options)
{
    refl_reader r;
    refl_status status = refl_reader_begin_in_place(&r, target, options);
    if (status == REFL_OK)
        status = run_job(&r, root);
    if (status == REFL_OK && file)
        status = relink(&r, j, refl_part_of(target), file);
    j->ran_user_code = status == REFL_OK;
    return refl_reader_end(&r, status);
}

void refl_jobs_notify(const refl_job *job)
{
    const refl_part *part = &job->part;
    if (job->kind == REFL_JOB_NONE || job->is_new || part->proxied)
        return;
    const refl_ref changed = {part->form->type, part->at};
    if (job->kind != REFL_JOB_INSIDE)
        refl_notify_changed(changed, NULL);
    for (const refl_job *child = job->first; child; child = child->next) {
        refl_jobs_notify(child);
        if (child->field)
            refl_notify_changed(changed, child->field->property->name);
    }
}
