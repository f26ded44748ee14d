/// Keeps callbacks from running a plugin's old code on its new layouts.
#include "call/version.h"
#include "core/builtin.h"
#include "core/lock.h"
#include "module/migration.h"
#include "module/module.h"
#include "object/queue.h"

/// What takes the place of a function: itself unless it is in `old`, and otherwise maybe none.
static uintptr_t redirected(const refl_build *old, const refl_build *next, uintptr_t function)
{
    if (!refl_library_holds(&old->library, function))
        return function;
    return next ? refl_library_counterpart(&old->library, &next->library, function) : 0;
}

#define REDIRECTED(old, next, function) \
    ((__typeof__(function))redirected(old, next, (uintptr_t)(function)))

void refl_redirect_overrides(const refl_build *old, const refl_build *next)
{
    refl_lock();
    for (refl_handle *handle = refl_first_handle(); handle; handle = handle->later) {
        refl_thunk *const thunk = handle->function.detail.override;
        if (refl_library_holds(&old->library, (uintptr_t)thunk))
            refl_set_override(handle, REDIRECTED(old, next, thunk), handle->override_user);
    }
    refl_unlock();
}

typedef struct redirection {
    const refl_build *old, *next;
    refl_migration *migration;
} redirection;

/// What a connection and a task both have beside their function.
typedef struct closure {
    void **user;
    void (**release)(void *user);
    const refl_origin **origin;
} closure;

/// Gives false if the function or its user data has no place in the new build. The closure is then
/// the old build's, and ends with it.
static bool redirect(const redirection *r, bool has_code, closure it)
{
    const refl_ref user = {refl_builtin(REFL_TAG_VOID), *it.user};
    void *moved = refl_migrated_target(r->migration, user).ptr;
    if (!has_code || (user.ptr && !moved)) {
        *it.origin = r->old->origin;
        *it.release = user.ptr == moved ? *it.release : NULL;
        return false;
    }
    void (*release)(void *) = REDIRECTED(r->old, r->next, *it.release);
    *it.user = moved;
    *it.release = release ? release : *it.release;
    if (refl_build_has_origin(r->old, *it.origin))
        *it.origin = r->next->origin;
    return true;
}

static void redirect_link(const redirection *r, refl_link *link)
{
    refl_callback *callback = REDIRECTED(r->old, r->next, link->callback);
    const closure it = {&link->user, &link->release, &link->origin};
    if (redirect(r, callback || !link->callback, it)) {
        link->callback = callback;
        link->direct = link->direct ? callback : NULL;
    }
}

void refl_redirect_callbacks(refl_world *world, const refl_build *old, const refl_build *next,
                             refl_migration *migration)
{
    const redirection r = {old, next, migration};
    // One that has ended may still have deferred runs to come.
    for (size_t slot = 1; slot < world->links.all.count; slot++) {
        refl_link *link = refl_slot_at(&world->links, slot)->item;
        if (link && link->origin && !refl_origin_is_gone(link->origin))
            redirect_link(&r, link);
    }
    for (refl_job *job = world->first_job; job; job = job->next) {
        refl_task *task = REDIRECTED(old, next, job->task);
        if (job->task && !refl_origin_is_gone(job->origin) &&
            redirect(&r, task != NULL, (closure){&job->user, &job->release, &job->origin}))
            job->task = task;
    }
}
