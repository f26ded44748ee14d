#include "core/image.h"

#include "core/declaration.h"
#include "core/lock.h"
#include "core/resolve.h"

static refl_image_watcher *watchers;

static REFL_THREAD_LOCAL struct {
    bool is_open;
    const refl_image *replaced;
    refl_image *images;
} staging;

static void close_image(refl_image *image)
{
    refl_lock();
    refl_image_replace(image, NULL, true);
    refl_unlock();
}

static void meet(refl_image *image)
{
    image->is_known = true;
    if (image != &refl_this_image) // the library cannot outlive its own image
        image->on_close = close_image;
    if (staging.is_open) {
        image->replaces = staging.replaced;
        image->next_staged = staging.images;
        staging.images = image;
        REFL_STORE_RELEASE(&image->is_staged, true);
    }
}

void refl_image_enter(refl_image *image, refl_image_watcher *watcher)
{
    if (!image->is_known)
        meet(image);
    if (watcher && !REFL_LOAD_RELAXED(&watcher->is_linked) &&
        !REFL_EXCHANGE(&watcher->is_linked, true)) {
        watcher->next = REFL_LOAD_RELAXED(&watchers);
        while (!REFL_REPLACE(&watchers, &watcher->next, watcher)) {
        }
    }
}

void refl_staging_begin(const refl_image *replaced)
{
    staging.is_open = true;
    staging.replaced = replaced;
    staging.images = NULL;
}

refl_image *refl_staging_end(void)
{
    staging.is_open = false;
    return staging.images;
}

refl_status refl_image_check(const refl_image *staged)
{
    REFL_TRY(refl_registry_update());
    for (refl_group *group = refl_registry_groups(); group; group = group->later)
        if (refl_group_node_in(group, staged))
            REFL_TRY(refl_check_group(group));
    for (const refl_image_watcher *it = REFL_LOAD_ACQUIRE(&watchers); it; it = it->next)
        REFL_TRY(it->check(staged));
    return REFL_OK;
}

static refl_status disarmed(uintptr_t which, void *instance, void *a)
{
    (void)which;
    (void)instance;
    (void)a;
    return refl_fail(REFL_ERROR_STATE, "the library that declared the type has been closed");
}

static void point_hooks(const refl_note *notes, refl_dispatch *dispatch)
{
    for (const refl_note *note = notes; note; note = note->next)
        if (note->kind == REFL_NOTE_HOOK)
            ((refl_note *)refl_unconst(note))->hook.dispatch = dispatch;
}

/// Declarations that read alike number their calls alike, so only the dispatcher differs.
static void hand_over(const refl_type *type, const refl_node *survivor, bool unmaps)
{
    REFL_STORE_RELEASE(&type->detail.traits->image, survivor ? survivor->file->image : NULL);
    if (survivor ? !survivor->data : !unmaps)
        return;
    refl_dispatch *dispatch = survivor ? *(refl_dispatch *const *)survivor->data : disarmed;
    point_hooks(type->notes, dispatch);
    for (size_t i = type->inherited_count; i < type->property_count; i++)
        point_hooks(type->properties[i].notes, dispatch);
}

void refl_image_replace(refl_image *gone, refl_image *next, bool unmaps)
{
    if (next)
        REFL_STORE_RELEASE(&next->is_staged, false);
    for (refl_group *group = refl_registry_groups(); gone && group; group = group->later)
        if (group->type && group->type->detail.traits->image == gone)
            hand_over(group->type, refl_group_node_outside(group, gone), unmaps);
    refl_registry_replace(gone);
    for (const refl_image_watcher *it = REFL_LOAD_ACQUIRE(&watchers); it; it = it->next)
        it->replace(gone, next);
    if (gone)
        gone->on_close = NULL;
}
