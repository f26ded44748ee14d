/// Doing the jobs: one reader reads all of the parts where they are.
#include "serial/patch/job.h"
#include "serial/patch/references.h"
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
    refl_enter_step(r, &frame, child->step);
    return refl_leave(r, &frame, run_job(r, child));
}

static refl_status finish_struct(refl_reader *r, const refl_job *job)
{
    const refl_part *part = &job->part;
    refl_reader_use_document(r, job->document);
    REFL_TRY(job->document
                 ? refl_read_struct_keeping(r, part->form, part->at, part->base, job->kept)
                 : refl_run_load_hooks(r, part->form->type, part->at, 0));
    // The reader refuses a larger type, but a smaller one would be freed as such.
    const refl_type *real = refl_claimed_type(part);
    return real == job->real ? REFL_OK : refl_fail_other_type(job->real, real);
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
    // A setter may free the parts beside it, so their hooks go first.
    for (int setters = 0; setters < 2; setters++)
        for (const refl_job *child = job->first; child; child = child->next)
            if ((child->part.proxied != NULL) == setters)
                REFL_TRY(run_child(r, part, child));
    r->depth--;
    return part->form->kind == REFL_FORM_STRUCT ? finish_struct(r, job) : REFL_OK;
}

static refl_status before_user_code(uintptr_t unused, void *journal, void *nothing)
{
    (void)unused;
    (void)nothing;
    refl_journal *j = journal;
    REFL_TRY(refl_spares_seal(j));
    j->ran_user_code = true;
    return REFL_OK;
}

refl_status refl_jobs_run(refl_journal *j, refl_ref target, const refl_job *root,
                          const refl_value *file, const refl_read_options *options)
{
    refl_reader r;
    refl_status status = refl_reader_begin_in_place(&r, target, options);
    const refl_hook first = {before_user_code, 0};
    if (status == REFL_OK && (status = refl_call_later(&r, &first, j, NULL)) == REFL_OK)
        status = run_job(&r, root);
    if (status == REFL_OK && file)
        status = refl_relink(&r, j, refl_part_of(target), file);
    return refl_reader_end(&r, status);
}

/// Hooks may have moved or removed the child since its job was done. `at` is then NULL.
static refl_part find_again(const refl_part *parent, const refl_job *child)
{
    const refl_string key = {child->step.text, child->step.length};
    refl_part found = {0};
    refl_presence presence = REFL_PRESENCE_ABSENT;
    if (!key.text)
        return key.length < refl_storage_length(parent->form->type, parent->at)
                   ? refl_part_element(parent, key.length)
                   : found;
    const refl_field *field = child->field ? refl_part_field_at(parent, key) : NULL;
    if (field)
        return refl_part_field(parent, field);
    refl_part_find(parent, key, &found, &presence);
    return found;
}

void refl_jobs_notify(const refl_job *job, refl_part part)
{
    if (job->kind == REFL_JOB_NONE || job->is_new || !part.at || part.proxied)
        return;
    if (job->kind != REFL_JOB_INSIDE) {
        refl_notify_changed((refl_ref){part.form->type, part.at}, NULL);
        return;
    }
    refl_outline outline = REFL_OUTLINE_LEAF;
    if (refl_part_open(&part, &outline) != REFL_OK || part.form->type != job->part.form->type)
        return;
    for (const refl_job *child = job->first; child; child = child->next) {
        refl_jobs_notify(child, find_again(&part, child));
        if (child->field)
            refl_notify_changed((refl_ref){part.form->type, part.at}, child->field->property->name);
    }
}
