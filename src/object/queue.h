/// A world's queue of deferred work.
#ifndef REFL_OBJECT_QUEUE_H
#define REFL_OBJECT_QUEUE_H

#include "object/link.h"

/// One of: `work` on `target`, a deferred run of `link`, or `task`. Its name follows its arguments.
typedef struct refl_job {
    struct refl_job *next;
    refl_work work;
    refl_id target;
    refl_link *link;
    refl_task *task;
    void *user;
    void (*release)(void *user);
    refl_image *image; // of the file that posted the task
    size_t count;
    refl_value arguments[];
} refl_job;

refl_status refl_queue_delivery(refl_world *world, refl_link *link, const refl_value *args,
                                size_t count);

/// Moves what other threads have posted to the end of the queue.
void refl_queue_take_posted(refl_world *world);

/// Runs what is queued now.
void refl_queue_run(refl_world *world, refl_failures *failures);

/// Drops the jobs that `drops` picks. `_clear` drops all.
void refl_queue_drop(refl_world *world, bool (*drops)(const refl_job *job, const void *context),
                     const void *context);
void refl_queue_clear(refl_world *world);

#endif
