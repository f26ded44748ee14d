#include "serial/patch/patch.h"

#include "serial/patch/diff.h"
#include "serial/patch/references.h"
#include "serial/tree.h"
#include "value/storage.h"

#include <stdio.h>

typedef struct patcher {
    refl_ref target;
    refl_patch_options options;
    bool guarded, spares_all;
    refl_overlay overlay;
    refl_journal journal;
    refl_value before, after; // the whole file, if it is needed
} patcher;

static refl_status lay_over(patcher *p, const refl_value *file, const refl_value *operations)
{
    refl_overlay_close(&p->overlay);
    REFL_TRY(refl_overlay_open(&p->overlay, p->target, file, &p->options.write));
    p->overlay.guarded = p->guarded;
    return refl_overlay_run(&p->overlay, operations);
}

/// `*whole` says whether the overlay ends up lying on the whole file.
static refl_status run_operations(patcher *p, const refl_value *operations, bool *whole)
{
    REFL_TRY(lay_over(p, NULL, operations));
    REFL_TRY(refl_disturbs_references(&p->overlay, &p->journal.watches));
    if (!p->journal.watches)
        return REFL_OK;
    p->spares_all = refl_meets_user_code(p->overlay.root, p->options.write.max_depth);
    REFL_TRY(refl_has_references(p->target, whole));
    if (!*whole)
        return REFL_OK;
    REFL_TRY(refl_document_write(p->target, &p->before, &p->options.write));
    return lay_over(p, &p->before, operations);
}

static refl_status edit(patcher *p, bool whole, refl_job *jobs)
{
    if (whole)
        REFL_TRY(refl_overlay_render(&p->overlay, p->overlay.root, &p->after));
    REFL_TRY(refl_jobs_prepare(&p->overlay, &p->journal, p->spares_all, jobs));
    REFL_TRY(refl_journal_follow(&p->journal, p->target));
    return refl_jobs_run(&p->journal, p->target, jobs, whole ? &p->after : NULL, &p->options.read);
}

/// Going back runs the user's code, whose errors must not take the place of the first.
static refl_status go_back(patcher *p, refl_status status)
{
    char path[REFL_QUOTED_MAX * 4], cause[REFL_QUOTED_MAX * 8];
    (void)snprintf(path, sizeof path, "%s", refl_last_error()->path);
    (void)snprintf(cause, sizeof cause, "%s", refl_last_error()->cause);
    refl_journal_end(&p->journal, p->target, status);
    refl_fail(status, "%s", cause);
    refl_error_in_step(path, strlen(path));
    return refl_error_of(p->target.type->name);
}

static refl_status apply(patcher *p, const refl_value *operations)
{
    bool whole = false, replaces = false;
    REFL_TRY(run_operations(p, operations, &whole));
    refl_patch_node *root = p->overlay.root;
    if (!root->changed)
        return REFL_OK;
    REFL_TRY(refl_needs_replacing(root, &root->part, &replaces));
    if (replaces) {
        REFL_TRY(refl_overlay_flatten(&p->overlay, root));
        return refl_document_read(p->target, root->document, &p->options.read);
    }
    refl_job jobs = {0};
    const refl_status status = edit(p, whole, &jobs);
    if (status != REFL_OK)
        return go_back(p, status);
    refl_journal_end(&p->journal, p->target, REFL_OK);
    refl_jobs_notify(&jobs, refl_part_of(p->target));
    return REFL_OK;
}

refl_status refl_patch_apply(refl_ref target, const refl_value *operations, bool guarded,
                             const refl_patch_options *options)
{
    patcher p = {.target = {refl_real_type(target.type, target.ptr), target.ptr},
                 .options = *options,
                 .guarded = guarded};
    p.options.read.merge = false;
    p.options.read.name = NULL;
    p.options.read.max_depth = p.options.write.max_depth = refl_value_depth(options);
    const refl_status status = apply(&p, operations);
    refl_overlay_close(&p.overlay);
    refl_arena_close(&p.journal.arena, false);
    refl_value_fini(&p.before);
    refl_value_fini(&p.after);
    return status;
}

static refl_status read_operations(const char *text, size_t size, const refl_patch_options *given,
                                   refl_value *operations, refl_arena *decimals)
{
    refl_read_options options = given->read;
    options.merge = false;
    options.plain_values = options.unique_keys = true;
    options.max_depth = refl_patch_depth(given);
    return refl_json_read_exactly(operations, text, size, &options, decimals);
}

refl_status refl_patch_with(refl_ref ref, const char *text, size_t size,
                            const refl_patch_options *options)
{
    REFL_TRY(refl_check_ref(ref));
    const refl_patch_options given = options ? *options : (refl_patch_options){0};
    refl_value operations = {0};
    refl_arena decimals = {0};
    refl_status status = read_operations(text, size, &given, &operations, &decimals);
    if (status == REFL_OK)
        status = refl_patch_apply(ref, &operations, false, &given);
    if (status == REFL_OK)
        refl_report_operations(&operations, &given);
    refl_value_fini(&operations);
    refl_arena_close(&decimals, false);
    return status;
}

refl_status refl_patch(refl_ref ref, const char *text, size_t size)
{
    return refl_patch_with(ref, text, size, NULL);
}

refl_status refl_patch_excerpt(refl_ref target, refl_string *pointer, refl_value *document,
                               const refl_write_options *options)
{
    if (pointer->length == 0)
        return refl_document_write(target, document, options);
    refl_overlay o;
    refl_patch_node *node = NULL;
    refl_status status = refl_overlay_open(&o, target, NULL, options);
    if (status == REFL_OK && (status = refl_overlay_find(&o, *pointer, &node)) == REFL_OK)
        status = refl_overlay_render(&o, node, document);
    refl_overlay_close(&o);
    if (node || (status != REFL_ERROR_NOT_FOUND && status != REFL_ERROR_INDEX))
        return status;
    *pointer = refl_pointer_parent(*pointer);
    return refl_patch_excerpt(target, pointer, document, options);
}
