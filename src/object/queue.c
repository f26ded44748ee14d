#include "object/queue.h"

#include "object/arguments.h"
#include "object/origin.h"
#include "object/signals.h"
#include "value/reference.h"

#include <refl/access.h>
#include <string.h>

enum {
    MAX_ARGUMENTS = 1024
};

static char *name_of(refl_job *job)
{
    return (char *)&job->arguments[job->count];
}

static void free_job(refl_job *job)
{
    for (size_t i = 0; i < job->count; i++)
        refl_value_fini(&job->arguments[i]);
    refl_free(job);
}

static refl_job *new_job(const char *name, const refl_value *args, size_t count)
{
    const size_t size = strlen(name) + 1;
    refl_job *job =
        refl_allocate(sizeof *job + count * sizeof *args + size, REFL_ALIGNOF(refl_job));
    if (!job)
        return NULL;
    *job = (refl_job){.count = count};
    memset(job->arguments, 0, count * sizeof *args);
    memcpy(name_of(job), name, size);
    for (size_t i = 0; i < count; i++) {
        if (refl_value_copy(&job->arguments[i], &args[i]) != REFL_OK) {
            free_job(job);
            return NULL;
        }
    }
    return job;
}

static void append(refl_world *world, refl_job *job)
{
    job->next = NULL;
    *(world->first_job ? &world->last_job->next : &world->first_job) = job;
    world->last_job = job;
    world->job_count++;
}

void refl_queue_take_posted(refl_world *world)
{
    if (!REFL_LOAD_RELAXED(&world->posted))
        return;
    refl_job *oldest = NULL;
    for (refl_job *job = REFL_EXCHANGE(&world->posted, NULL), *next = NULL; job; job = next) {
        next = job->next;
        job->next = oldest;
        oldest = job;
    }
    for (refl_job *next = NULL; oldest; oldest = next) {
        next = oldest->next;
        append(world, oldest);
    }
}

/// What was posted earlier, perhaps by this same thread, stays ahead.
static void enqueue(refl_world *world, refl_job *job)
{
    refl_queue_take_posted(world);
    append(world, job);
}

static void post(refl_world *world, refl_job *job)
{
    refl_job *newest = REFL_LOAD_RELAXED(&world->posted);
    do
        job->next = newest;
    while (!REFL_REPLACE(&world->posted, &newest, job));
}

refl_status refl_queue_delivery(refl_world *world, refl_link *link, const refl_value *args,
                                size_t count)
{
    refl_job *job = new_job("", args, count);
    if (!job)
        return refl_failure();
    job->link = link;
    link->pending++;
    enqueue(world, job);
    return REFL_OK;
}

static refl_status check_work(refl_work work, const char *name, const refl_value *args,
                              size_t count)
{
    if (!name || (count > 0 && !args))
        return refl_fail_null(name ? "the array of arguments" : "the name");
    if ((unsigned)work > REFL_WORK_EMIT || (work == REFL_WORK_SET && count != 1))
        return refl_fail(REFL_ERROR_ARGUMENT, "work is a set of one value, a call or an emit");
    if (count > MAX_ARGUMENTS)
        return refl_fail(REFL_ERROR_LIMIT, "there are more than %d arguments", MAX_ARGUMENTS);
    return REFL_OK;
}

static refl_status check_emit(const refl_object *object, const char *name, const refl_value *args,
                              size_t count)
{
    const refl_signal *signal = refl_signal_named(object, name);
    if (!signal)
        return refl_failure();
    refl_arguments arguments;
    const refl_status status = refl_arguments_open(&arguments, object, signal, args, count);
    refl_frame_close(&arguments.frame);
    return status;
}

refl_status refl_defer(refl_work work, void *object, const char *name, const refl_value *args,
                       size_t count)
{
    REFL_TRY(refl_check_alive(object));
    REFL_TRY(check_work(work, name, args, count));
    refl_world *world = refl_world_of(object);
    for (size_t i = 0; i < count; i++)
        REFL_TRY(refl_check_native(world, &args[i]));
    if (work == REFL_WORK_EMIT)
        REFL_TRY(check_emit(object, name, args, count));
    if (work == REFL_WORK_CALL && !refl_require_function(refl_object_type(object), name))
        return refl_failure();
    refl_job *job = new_job(name, args, count);
    if (!job)
        return refl_failure();
    job->work = work;
    job->target = refl_id_of(object);
    enqueue(world, job);
    return REFL_OK;
}

static refl_status refuse_object(const refl_type *type)
{
    return type && (type->flags & REFL_FLAG_IDENTITY)
               ? refl_fail(REFL_ERROR_ARGUMENT, "a %s cannot be posted; pass its id", type->name)
               : REFL_OK;
}

static refl_status refuse_reference(void *context, const refl_type *type, void *slot)
{
    (void)context;
    return refuse_object(type->kind == REFL_KIND_VALUE ? ((const refl_value *)slot)->ref.type
                                                       : refl_recipe_of(type)->element);
}

static refl_status check_postable(const refl_value *value)
{
    if (value->kind < REFL_VALUE_LIST)
        return REFL_OK;
    REFL_TRY(refl_check_ref(value->ref));
    REFL_TRY(refuse_object(value->ref.type));
    return refl_trace(value->ref.type, value->ref.ptr, 1,
                      &(refl_tracer){.reference = refuse_reference});
}

refl_status refl_post_work(refl_work work, refl_world *world, refl_id id, const char *name,
                           const refl_value *args, size_t count)
{
    REFL_TRY(refl_check_id(world, id));
    REFL_TRY(check_work(work, name, args, count));
    for (size_t i = 0; i < count; i++)
        REFL_TRY(check_postable(&args[i]));
    refl_job *job = new_job(name, args, count);
    if (!job)
        return refl_failure();
    job->work = work;
    job->target = id;
    post(world, job);
    return REFL_OK;
}

refl_status refl_post_from(refl_image *image, refl_world *world, refl_task *task, void *user,
                           void (*release)(void *user))
{
    if (!world || !task)
        return refl_fail_null(world ? "the task" : "the world");
    const refl_origin *origin = refl_origin_of(image);
    refl_job *job = origin ? new_job("", NULL, 0) : NULL;
    if (!job)
        return REFL_ERROR_MEMORY;
    job->task = task;
    job->user = user;
    job->release = release;
    job->origin = origin;
    post(world, job);
    return REFL_OK;
}

size_t refl_world_pending(refl_world *world)
{
    if (!world)
        return 0;
    refl_queue_take_posted(world);
    return world->job_count;
}

static refl_status run_task(refl_world *world, const refl_job *job)
{
    const unsigned serial = refl_error_serial();
    const refl_status status = job->task(job->user, world);
    if (status != REFL_OK && (refl_error_serial() == serial || refl_failure() != status))
        return refl_fail(status, "a posted task failed: %s", refl_status_text(status));
    return status;
}

static bool is_void(const refl_job *job)
{
    return job->link ? job->link->cancelled || refl_origin_is_gone(job->link->origin)
                     : refl_origin_is_gone(job->origin);
}

static refl_status run(refl_world *world, refl_job *job)
{
    if (is_void(job))
        return REFL_OK;
    if (job->task)
        return run_task(world, job);
    if (job->link)
        return refl_link_run(world, job->link, job->arguments, job->count);
    void *target = refl_find_object(world, job->target);
    if (!target)
        return REFL_OK;
    if (job->work == REFL_WORK_SET)
        return refl_set(refl_object_ref(target), name_of(job), job->arguments[0]);
    if (job->work == REFL_WORK_EMIT)
        return refl_emit_values(target, name_of(job), job->arguments, job->count);
    const refl_function *method = refl_require_function(refl_object_type(target), name_of(job));
    return method
               ? refl_call_values(method, refl_object_ref(target), NULL, job->arguments, job->count)
               : refl_failure();
}

static void finish(refl_world *world, refl_job *job)
{
    if (job->link)
        refl_link_settle(world, job->link);
    refl_origin_release(job->origin, job->release, job->user);
    free_job(job);
}

/// Empties the queue, and gives what was in it.
static refl_job *take_all(refl_world *world)
{
    refl_queue_take_posted(world);
    refl_job *first = world->first_job;
    world->first_job = world->last_job = NULL;
    world->job_count = 0;
    return first;
}

void refl_queue_run(refl_world *world, refl_failures *failures)
{
    for (refl_job *job = take_all(world), *next = NULL; job; job = next) {
        next = job->next;
        world->depth++;
        if (run(world, job) != REFL_OK)
            refl_failures_report(failures, world);
        finish(world, job);
        refl_world_leave(world);
    }
}

static void drop(refl_world *world, bool all)
{
    refl_job *dropped = NULL;
    for (refl_job *job = take_all(world), *next = NULL; job; job = next) {
        next = job->next;
        if (!all && !is_void(job)) {
            append(world, job);
        } else {
            job->next = dropped;
            dropped = job;
        }
    }
    for (refl_job *next = NULL; dropped; dropped = next) {
        next = dropped->next;
        finish(world, dropped);
    }
}

void refl_queue_prune(refl_world *world)
{
    drop(world, false);
}

void refl_queue_clear(refl_world *world)
{
    while (refl_world_pending(world) > 0)
        drop(world, true);
}
